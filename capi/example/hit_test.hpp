// The client's own hit test. It searches on distances, where hitreg solves for planes, so they share no method.
#pragma once

#include <optional>
#include <vector>

#include "game.hpp"

// A hitbox of a player, or a wall.
struct Part {
    static constexpr int WALL = -1;

    int player;
    int index;

    bool operator==(const Part& other) const { return player == other.player && index == other.index; }
    bool operator!=(const Part& other) const { return !(*this == other); }
};

struct Solid {
    Part part;
    Box box;
    // How far it came during a projectile's step.
    Vector moved;
};

// A ray, or one step of a projectile, and all that was drawn at the time.
struct Leg {
    Vector start;
    Vector end;
    double radius;
    std::vector<Solid> solids;
};

// The share of the way from `start` to `end` at which a ball first touches `box`.
inline std::optional<double> Cast(Vector start, Vector end, double radius, const Box& box) {
    const Vector from = box.ToLocal(start);
    const Vector way = box.ToLocal(end) - from;
    const Vector nearest_to_centre = from + way * std::clamp(-Dot(from, way) / Dot(way, way), 0.0, 1.0);
    if (Length(nearest_to_centre) > Length(box.extent) + radius) return std::nullopt;

    // The distance to a box has one minimum along a line, so a third of the line can be dropped at a time.
    const auto gap = [&](double share) { return box.DistanceToLocal(from + way * share) - radius; };
    if (gap(0) <= 0) return 0;
    double low = 0;
    double high = 1;
    while (gap((low + high) / 2) > 0) {
        if (high - low < 1e-10) return std::nullopt;
        const double third = (high - low) / 3;
        if (gap(low + third) < gap(high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }

    double outside = 0;
    double inside = (low + high) / 2;
    while (inside - outside > 1e-10) {
        const double middle = (outside + inside) / 2;
        (gap(middle) > 0 ? outside : inside) = middle;
    }
    return inside;
}

// What `leg` meets first, if the part `changed` is thicker by `growth` all round.
inline std::optional<Part> Trace(const Leg& leg, std::optional<Part> changed = std::nullopt, double growth = 0) {
    std::optional<Part> first;
    std::pair<double, double> nearest = {2, 0};
    for (const Solid& solid : leg.solids) {
        const Vector start = leg.start + solid.moved;
        const double radius = leg.radius + (solid.part == changed ? growth : 0);
        const std::optional<double> share = Cast(start, leg.end, radius, solid.box);
        if (!share) continue;
        // A step can start inside several things. hitreg then takes a wall, or else the box whose centre is nearest.
        const std::pair rank = {*share, solid.part.player == Part::WALL ? -1 : Length(solid.box.centre - start)};
        if (rank < nearest) {
            nearest = rank;
            first = solid.part;
        }
    }
    return first;
}

// The least that one part must grow or shrink for a bullet to meet something else, up to 10 cm.
inline double DistanceToEdge(const std::vector<Leg>& legs) {
    const auto is_changed_by = [&](double change) {
        for (const Leg& leg : legs) {
            const std::optional<Part> seen = Trace(leg);
            for (const Solid& solid : leg.solids) {
                if (Trace(leg, solid.part, change) != seen || Trace(leg, solid.part, -change) != seen) return true;
            }
        }
        return false;
    };
    double too_little = 0;
    double enough = 10;
    while (enough - too_little > 1e-5) {
        const double middle = (too_little + enough) / 2;
        (is_changed_by(middle) ? enough : too_little) = middle;
    }
    return enough;
}
