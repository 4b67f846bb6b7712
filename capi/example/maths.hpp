// The game's own vectors and boxes, in doubles. Nothing here comes from hitreg.
#pragma once

#include <algorithm>
#include <cmath>

constexpr double PI = 3.14159265358979323846;

struct Vector {
    double x = 0, y = 0, z = 0;
};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(Vector a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline double Dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector Cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double Length(Vector a) { return std::sqrt(Dot(a, a)); }
inline Vector Lerp(Vector a, Vector b, double share) { return a + (b - a) * share; }

struct Rotation {
    Vector axis;
    double w = 1;

    static Rotation About(Vector unit, double radians) { return {unit * std::sin(radians / 2), std::cos(radians / 2)}; }
    Rotation Inverse() const { return {axis * -1, w}; }
};

inline Vector operator*(Rotation turn, Vector v) {
    const Vector twice = Cross(turn.axis, v) * 2;
    return v + twice * turn.w + Cross(turn.axis, twice);
}

inline Rotation operator*(Rotation a, Rotation b) {
    return {b.axis * a.w + a.axis * b.w + Cross(a.axis, b.axis), a.w * b.w - Dot(a.axis, b.axis)};
}

// A normalised lerp along the shorter arc, as Unreal's FQuat::FastLerp. It is the blend that hitreg expects.
inline Rotation Lerp(Rotation a, Rotation b, double share) {
    const double to_b = Dot(a.axis, b.axis) + a.w * b.w < 0 ? -share : share;
    const Vector axis = a.axis * (1 - share) + b.axis * to_b;
    const double w = a.w * (1 - share) + b.w * to_b;
    const double length = std::sqrt(Dot(axis, axis) + w * w);
    return {axis * (1 / length), w / length};
}

struct Box {
    Vector centre;
    Rotation rotation;
    Vector extent;

    Vector ToLocal(Vector point) const { return rotation.Inverse() * (point - centre); }

    // It is negative inside.
    double DistanceToLocal(Vector point) const {
        const Vector beyond = Vector{std::abs(point.x), std::abs(point.y), std::abs(point.z)} - extent;
        const Vector outside = {std::max(beyond.x, 0.0), std::max(beyond.y, 0.0), std::max(beyond.z, 0.0)};
        return Length(outside) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
    }
};

inline Box Lerp(const Box& a, const Box& b, double share) {
    return {Lerp(a.centre, b.centre, share), Lerp(a.rotation, b.rotation, share), Lerp(a.extent, b.extent, share)};
}
