// The server: it moves the players, and hitreg does the rest.
#pragma once

#include <string>

#include "host.hpp"
#include "link.hpp"

class Server {
public:
    // For whoever keeps score: the code of each refusal, and how often it was given.
    std::map<std::string, size_t> refusals;

    Server() {
        for (uint32_t id = 0; id < PLAYERS; ++id) {
            Check(hitreg_server_join(end.get(), id));
            stances[id].location = Home(static_cast<int>(id));
        }
    }

    void KeepRecords(const char* path) { Check(hitreg_server_keep_records(end.get(), path)); }

    void Run(double now, std::vector<Link>& up, std::vector<Link>& down) {
        for (uint32_t id = 0; id < PLAYERS; ++id) {
            while (const auto datagram = up[id].Receive(now)) {
                Check(hitreg_server_receive(end.get(), id, datagram->data(), datagram->size(), now));
            }
        }
        HitregServerEvent event;
        while (IsReady(hitreg_server_poll(end.get(), now, &event))) {
            switch (event.kind) {
                case HITREG_SERVER_EVENT_KIND_TURN:
                    Move(stances[event.player], Read<Input>(event.bytes, event.size));
                    Check(hitreg_server_play(end.get(), ToHitreg(stances[event.player].location + EYE)));
                    break;
                case HITREG_SERVER_EVENT_KIND_SNAPSHOT:
                    Check(hitreg_server_send(end.get(), BytesOf(stances), sizeof stances));
                    break;
                case HITREG_SERVER_EVENT_KIND_DATAGRAM:
                    down[event.player].Send(now, {event.bytes, event.bytes + event.size});
                    break;
                case HITREG_SERVER_EVENT_KIND_REFUSED:
                    ++refusals[event.why];
                    break;
                // A game with health would apply each hit here, and call hitreg_server_die().
                default:
                    break;
            }
        }
    }

private:
    Host host;
    // A real server picks its seed at random.
    Owned<HitregServer> end = Make(hitreg_server_create, hitreg_server_destroy, &host.game, uint64_t{1000}, 0.0);
    Snapshot stances;

    static void Move(Stance& stance, const Input& input) {
        if (Length(input.step) <= MAX_STEP && std::isfinite(input.yaw)) {
            stance = {stance.location + input.step, input.yaw, stance.stride + Length(input.step) / 40};
        }
    }
};
