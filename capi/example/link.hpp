// One direction of a simulated link: 120 ms of ping, 20 ms of jitter, and 5% loss.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <vector>

// The standard's distributions differ between libraries, and its engines do not.
class Dice {
public:
    explicit Dice(uint64_t seed) : engine(seed) {}

    double Between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine() >> 11) * 0x1p-53;
    }

private:
    std::mt19937_64 engine;
};

class Link {
public:
    using Packet = std::vector<uint8_t>;

    explicit Link(uint64_t seed) : dice(seed) {}

    void Send(double now, Packet packet) {
        if (dice.Between(0, 1) < 0.05) return;
        on_the_way.emplace(now + TRIP + dice.Between(-0.02, 0.02), std::move(packet));
    }

    std::optional<Packet> Receive(double now) {
        if (on_the_way.empty() || on_the_way.begin()->first > now) return std::nullopt;
        return std::move(on_the_way.extract(on_the_way.begin()).mapped());
    }

private:
    static constexpr double TRIP = 0.06;

    Dice dice;
    std::multimap<double, Packet> on_the_way;
};
