// A server, its clients and their links, on one virtual clock.
#pragma once

#include "client.hpp"
#include "server.hpp"

class Match {
public:
    static constexpr double FRAME_RATE = 144;

    Server server;
    std::vector<Client> clients;

    Match() {
        for (int id = 0; id < PLAYERS; ++id) {
            const auto seed = static_cast<uint64_t>(id);
            clients.emplace_back(id, seed);
            up.emplace_back(seed + 100);
            down.emplace_back(seed + 200);
        }
    }

    size_t Shots() const {
        size_t shots = 0;
        for (const Client& client : clients) shots += client.shots;
        return shots;
    }

    void Frame() {
        const double now = frame++ / FRAME_RATE;
        server.Run(now, up, down);
        for (size_t id = 0; id < PLAYERS; ++id) clients[id].Run(now, up[id], down[id]);
    }

    // Lets every bullet land, and every call arrive.
    void CeaseFire() {
        for (Client& client : clients) client.holds_fire = true;
        for (int left = 0; left < 2 * FRAME_RATE; ++left) Frame();
    }

private:
    std::vector<Link> up;
    std::vector<Link> down;
    uint32_t frame = 0;
};
