// The messages. A real game would serialize them.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "game.hpp"

struct Snapshot {
    uint32_t tick;
    double time;
    std::array<Stance, PLAYERS> stances;
    size_t calls_received;
};

// A trigger pull, as the frame on the screen showed it.
struct Pull {
    uint32_t weapon;
    Vector muzzle;
    Vector aim;
    HitregView frame;
};

// One for each of the client's ticks, as Unreal's ServerMove.
struct Command {
    std::vector<uint32_t> acknowledged;
    std::optional<HitregView> view;
    Vector step;
    double yaw;
    std::optional<Pull> pull;
};

// The three RPCs have Unreal's arguments, with a view in place of HitTime, and the command that fired the shot.
struct ScoreRequest {
    uint32_t command;
    HitregId hit_character;
    Vector trace_start;
    Vector hit_location;
    HitregView view;
};

struct ShotgunScoreRequest {
    uint32_t command;
    std::vector<HitregId> hit_characters;
    Vector trace_start;
    std::vector<Vector> hit_locations;
    HitregView view;
};

struct ProjectileScoreRequest {
    uint32_t command;
    HitregId hit_character;
    Vector trace_start;
    Vector initial_velocity;
    uint32_t last_step;
    HitregView view;
};

using Call = std::variant<Command, ScoreRequest, ShotgunScoreRequest, ProjectileScoreRequest>;

// Every call that has not been acknowledged. Resending on a timeout would push a lost shot out of the history.
struct CallPacket {
    size_t first;
    std::vector<Call> calls;
};

inline HitregTrigger ToHitreg(const Pull& pull) {
    HitregTrigger trigger = hitreg_default_trigger();
    trigger.weapon = pull.weapon;
    trigger.muzzle = ToHitreg(pull.muzzle);
    trigger.aim = ToHitreg(pull.aim);
    trigger.frame = hitreg_time_of_view(pull.frame);
    return trigger;
}
