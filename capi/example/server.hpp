// The server: it runs each player's calls in order, records a tick, and sends every other one.
#pragma once

#include <deque>

#include "lag_compensation.hpp"

class Server {
public:
    // For whoever keeps score.
    std::vector<Ruling> rulings;

    // A real server picks these at random, and tells each client its own.
    static uint64_t ScatterSeed(int player) { return 1000 + static_cast<uint64_t>(player); }

    Server() {
        HandOverWalls();
        const Owned<HitregLayout> layout = MakeLayout();
        for (int id = 0; id < PLAYERS; ++id) {
            players.push_back({{world.get(), layout.get(), id, ScatterSeed(id)}, {Home(id)}, {}, 0});
        }
    }

    void RecordTo(HitregRecordWriter* writer) {
        for (Player& player : players) player.component.writer = writer;
    }

    void Receive(int id, const CallPacket& packet) {
        Player& player = players[id];
        if (packet.first > player.calls_received) return;
        for (size_t index = player.calls_received - packet.first; index < packet.calls.size(); ++index) {
            player.inbox.push_back(packet.calls[index]);
            ++player.calls_received;
        }
    }

    void Tick(uint32_t new_tick) {
        tick = new_tick;
        now = tick / TICK_RATE;
        for (Player& player : players) {
            while (!player.inbox.empty() && Run(player, player.inbox.front())) player.inbox.pop_front();
            player.component.FlyWithTick(now);
            player.component.SaveFramePackage(player.stance);
        }
        Check(hitreg_world_record(world.get(), tick, now));
    }

    std::optional<Snapshot> SnapshotFor(int id) {
        if (tick % 2 != 0) return std::nullopt;
        Snapshot snapshot = {tick, now, {}, players[id].calls_received};
        for (int other = 0; other < PLAYERS; ++other) snapshot.stances[other] = players[other].stance;
        players[id].component.NoteSent(snapshot);
        return snapshot;
    }

private:
    struct Player {
        LagCompensationComponent component;
        Stance stance;
        std::deque<Call> inbox;
        size_t calls_received;
    };

    Owned<HitregWorld> world = Make(hitreg_world_create, hitreg_world_destroy, &RULEBOOK.settings);
    std::vector<Player> players;
    uint32_t tick = 0;
    double now = 0;

    static Owned<HitregLayout> MakeLayout() {
        std::vector<HitregHitbox> hitboxes;
        for (const Limb& limb : LIMBS) {
            HitregHitbox hitbox = hitreg_default_hitbox();
            hitbox.name = limb.name;
            hitbox.extent = ToHitreg(limb.extent);
            hitboxes.push_back(hitbox);
        }
        return Make(hitreg_layout_create, hitreg_layout_destroy, hitboxes.data(), hitboxes.size());
    }

    // An engine would more likely give its own trace to hitreg_world_set_trace().
    void HandOverWalls() {
        // Bits 0, 1 and 2 of a corner's number are its sides along X, Y and Z.
        constexpr uint32_t FACES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                          {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
        std::vector<HitregVec3> vertices;
        std::vector<uint32_t> indices;
        for (const Box& wall : WALLS) {
            for (const auto& face : FACES) {
                for (const int corner : {0, 1, 2, 0, 2, 3})
                    indices.push_back(static_cast<uint32_t>(vertices.size()) + face[corner]);
            }
            for (int corner = 0; corner < 8; ++corner) {
                const auto [x, y, z] = wall.extent;
                const Vector local = {corner & 1 ? x : -x, corner & 2 ? y : -y, corner & 4 ? z : -z};
                vertices.push_back(ToHitreg(wall.centre + wall.rotation * local));
            }
        }
        Check(hitreg_world_set_triangles(world.get(), vertices.data(), vertices.size(), indices.data(),
                                         indices.size() / 3));
    }

    // False if the call must wait.
    bool Run(Player& player, const Call& call) {
        if (const auto* command = std::get_if<Command>(&call)) return RunCommand(player, *command);
        if (const auto* request = std::get_if<ScoreRequest>(&call)) {
            rulings.push_back(player.component.ServerScoreRequest(now, *request));
        }
        if (const auto* request = std::get_if<ShotgunScoreRequest>(&call)) {
            rulings.push_back(player.component.ShotgunServerScoreRequest(now, *request));
        }
        if (const auto* request = std::get_if<ProjectileScoreRequest>(&call)) {
            rulings.push_back(player.component.ProjectileServerScoreRequest(now, *request));
        }
        return true;
    }

    bool RunCommand(Player& player, const Command& command) {
        const std::optional<HitregTurn> turn = player.component.BeginCommand(now, command);
        if (!turn) return false;

        Stance& stance = player.stance;
        const Vector eye_before = stance.location + EYE;
        // A real game would also send the client a correction, when it drops a move.
        if (!turn->is_late && Length(command.step) <= MAX_STEP && std::isfinite(command.yaw)) {
            stance = {stance.location + command.step, command.yaw, stance.stride + Length(command.step) / 40};
        }

        if (command.pull) {
            const HitregMuzzleZone zone = {ToHitreg(eye_before), ToHitreg(stance.location + EYE), 10};
            if (auto refused = player.component.Fire(now, turn->command, *command.pull, zone))
                rulings.push_back(*refused);
        }
        player.component.FlyWithCommand();
        return true;
    }
};
