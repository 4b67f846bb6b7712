// The game as hitreg's two ends are told it. The server and each client make one.
#pragma once

#include <vector>

#include "game.hpp"

class Host {
public:
    HitregGame game = hitreg_default_game();

    Host() {
        HandOverWalls();
        game.world = world.get();
        game.weapon_file = WEAPON_FILE;
        game.tick_rate = TICK_RATE;
        game.context = layout.get();
        game.pose = Pose;
        game.name_of = [](void*, HitregId id) { return std::array{"red", "green", "blue", "gold"}[id % PLAYERS]; };
    }

private:
    Owned<HitregWorld> world = MakeWorld();
    Owned<HitregLayout> layout = MakeLayout();

    // As Unreal's SaveFramePackage. If a pose fails, the end says so.
    static void Pose(void* layout, const uint8_t* bytes, size_t size, const HitregStage* stage) {
        const Snapshot snapshot = Read<Snapshot>(bytes, size);
        for (uint32_t id = 0; id < PLAYERS; ++id) {
            std::vector<HitregBox> boxes;
            for (const Box& box : Animate(snapshot[id])) {
                boxes.push_back({ToHitreg(box.centre, box.rotation), ToHitreg(box.extent)});
            }
            const HitregTransform root = ToHitreg(snapshot[id].location, Rotation::About(UP, snapshot[id].yaw));
            hitreg_stage_pose(stage, id, static_cast<HitregLayout*>(layout), &root, boxes.data(), boxes.size());
        }
    }

    static Owned<HitregWorld> MakeWorld() {
        HitregSettings settings = hitreg_default_settings();
        settings.origin = ToHitreg(MIDDLE);
        return Make(hitreg_world_create, hitreg_world_destroy, &settings);
    }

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
};
