// What both ends know of the game: its level, its characters and its weapons. Centimetres, with Z up.
#pragma once

#include <array>

#include "bindings.hpp"

constexpr int PLAYERS = 4;
constexpr double TICK_RATE = 60;
constexpr double MAX_STEP = 600 / TICK_RATE;
constexpr Vector UP = {0, 0, 1};
constexpr Vector EYE = {0, 0, 165};
// The match is 100 km from the world's zero, where a float is only exact to a centimetre.
constexpr Vector MIDDLE = {8000000, -6000000, 2500};

inline const std::array<Box, 4> WALLS = {{
    {MIDDLE + Vector{0, 0, -50}, {}, {4000, 4000, 50}},
    {MIDDLE + Vector{0, 0, 150}, Rotation::About(UP, 0.3), {40, 40, 150}},
    {MIDDLE + Vector{520, 480, 55}, Rotation::About(UP, 0.9), {15, 160, 55}},
    {MIDDLE + Vector{-500, -560, 120}, Rotation::About(UP, 2.0), {90, 10, 120}},
}};

inline Vector Home(int player) { return MIDDLE + Rotation::About(UP, player * 2 * PI / PLAYERS) * Vector{1100, 0, 0}; }

// What a snapshot says of a character.
struct Stance {
    Vector location;
    double yaw = 0;
    double stride = 0;
};

// A hitbox that swings about a joint as its character walks.
struct Limb {
    const char* name;
    Vector joint;
    Vector centre;
    Vector extent;
    double swing;
};

// No two have a face in one plane. A ray meets such faces at one distance, and rounding would choose between them.
constexpr std::array<Limb, 12> LIMBS = {{
    {"head", {0, 0, 152}, {0, 0, 166}, {10, 9, 12}, 0.15},
    {"spine_03", {0, 0, 100}, {0, 0, 136}, {12, 19.5, 18}, 0.1},
    {"spine_02", {0, 0, 100}, {0, 0, 112}, {11, 16, 10}, 0.05},
    {"pelvis", {0, 0, 95}, {0, 0, 94}, {12, 17, 11}, -0.05},
    {"upperarm_l", {0, -25, 148}, {0, -25, 132}, {6, 6, 17}, 0.6},
    {"upperarm_r", {0, 25, 148}, {0, 25, 132}, {6, 6, 17}, -0.6},
    {"lowerarm_l", {0, -25, 148}, {4, -25, 100}, {5, 4.5, 17}, 0.7},
    {"lowerarm_r", {0, 25, 148}, {4, 25, 100}, {5, 4.5, 17}, -0.7},
    {"thigh_l", {0, -10, 90}, {0, -10, 67}, {8, 8, 22}, -0.5},
    {"thigh_r", {0, 10, 90}, {0, 10, 67}, {8, 8, 22}, 0.5},
    {"calf_l", {0, -10, 90}, {-3, -11, 24}, {7, 6.5, 23}, -0.55},
    {"calf_r", {0, 10, 90}, {-3, 11, 24}, {7, 6.5, 23}, 0.55},
}};

using Body = std::array<Box, LIMBS.size()>;

inline Body Animate(const Stance& stance) {
    const Rotation facing = Rotation::About(UP, stance.yaw);
    Body body;
    for (size_t index = 0; index < LIMBS.size(); ++index) {
        const Limb& limb = LIMBS[index];
        const Rotation swing = Rotation::About({0, 1, 0}, limb.swing * std::sin(stance.stride));
        const Vector centre = limb.joint + swing * (limb.centre - limb.joint);
        body[index] = {stance.location + facing * centre, facing * swing, limb.extent};
    }
    return body;
}

// The structs are sent as they lie in memory. A real game would round and pack them.
using Snapshot = std::array<Stance, PLAYERS>;

struct Input {
    Vector step;
    double yaw = 0;
};

constexpr std::array<const char*, 3> WEAPONS = {"rifle", "shotgun", "bolt"};
constexpr double BOLT_RADIUS = 3;
constexpr double BOLT_LIFE = 1;
constexpr Vector GRAVITY = {0, 0, -980};
