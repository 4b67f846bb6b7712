// The little that a C++ host puts around the header.
#pragma once

#include <hitreg.h>

#include <memory>
#include <stdexcept>

#include "maths.hpp"

// A refusal, or a call that is early, is part of play. Any other failure is a mistake in the program.
inline bool Passed(HitregStatus status) {
    if (status == HITREG_STATUS_OK) return true;
    if (status == HITREG_STATUS_REFUSED || status == HITREG_STATUS_NOT_YET) return false;
    throw std::runtime_error(hitreg_last_message());
}

inline void Check(HitregStatus status) {
    if (status != HITREG_STATUS_OK) throw std::runtime_error(hitreg_last_message());
}

template <class T>
using Owned = std::unique_ptr<T, HitregStatus (*)(T*)>;

template <class T, class Create, class... Arguments>
Owned<T> Make(Create create, HitregStatus (*destroy)(T*), Arguments... arguments) {
    T* object = nullptr;
    Check(create(arguments..., &object));
    return {object, destroy};
}

inline HitregVec3 ToHitreg(Vector v) { return {v.x, v.y, v.z}; }
inline Vector FromHitreg(HitregVec3 v) { return {v.x, v.y, v.z}; }

inline HitregTransform ToHitreg(Vector location, Rotation rotation) {
    return {ToHitreg(location), {rotation.axis.x, rotation.axis.y, rotation.axis.z, rotation.w}};
}
