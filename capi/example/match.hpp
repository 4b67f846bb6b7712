// A server, its clients and their links, on one virtual clock.
#pragma once

#include <functional>

#include "client.hpp"
#include "server.hpp"

// It may change the calls of one tick on their way out, and says how many lies it has told.
using Forge = std::function<int(std::vector<Call>&)>;

class Match {
public:
    static constexpr double FRAME_RATE = 144;

    struct Seat {
        Client client;
        Link<CallPacket> up;
        Link<Snapshot> down;
        CallPacket unacknowledged;
    };

    Server server;
    std::vector<Seat> seats;
    Forge forge;
    int lies = 0;

    Match() {
        for (int id = 0; id < PLAYERS; ++id) {
            const uint64_t seed = Server::ScatterSeed(id);
            seats.push_back({Client(id, seed), Link<CallPacket>(seed + 100), Link<Snapshot>(seed + 200), {0, {}}});
        }
    }

    size_t Shots() const {
        size_t shots = 0;
        for (const Seat& seat : seats) shots += seat.client.shots;
        return shots;
    }

    void Tick() {
        const double now = tick / TICK_RATE;
        for (int id = 0; id < PLAYERS; ++id) {
            while (const std::optional<CallPacket> packet = seats[id].up.Receive(now)) server.Receive(id, *packet);
        }
        server.Tick(tick);
        for (int id = 0; id < PLAYERS; ++id) {
            if (const std::optional<Snapshot> snapshot = server.SnapshotFor(id)) seats[id].down.Send(now, *snapshot);
            TickClient(seats[id], now);
        }
        ++tick;
        for (; frame / FRAME_RATE < tick / TICK_RATE; ++frame) {
            for (Seat& seat : seats) seat.client.DrawFrame(frame / FRAME_RATE - now);
        }
    }

    // Lets every bullet land, and every call arrive.
    void CeaseFire() {
        for (Seat& seat : seats) seat.client.holds_fire = true;
        for (int left = 0; left < 2 * TICK_RATE; ++left) Tick();
    }

private:
    uint32_t tick = 0;
    uint32_t frame = 0;

    void TickClient(Seat& seat, double now) {
        CallPacket& packet = seat.unacknowledged;
        while (const std::optional<Snapshot> snapshot = seat.down.Receive(now)) {
            seat.client.Receive(*snapshot);
            for (; packet.first < snapshot->calls_received; ++packet.first) packet.calls.erase(packet.calls.begin());
        }
        std::vector<Call> calls = seat.client.Tick(now - Link<Snapshot>::TRIP);
        if (forge && &seat == &seats[0]) lies += forge(calls);
        packet.calls.insert(packet.calls.end(), calls.begin(), calls.end());
        seat.up.Send(now, packet);
    }
};
