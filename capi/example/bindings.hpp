// The little that a C++ host puts around the header.
#pragma once

#include <hitreg.h>

#include <cstring>
#include <memory>
#include <stdexcept>

#include "maths.hpp"

// A call that is early is part of play. Any other failure is a mistake in the program.
inline bool IsReady(HitregStatus status) {
    if (status != HITREG_STATUS_OK && status != HITREG_STATUS_NOT_YET) throw std::runtime_error(hitreg_last_message());
    return status == HITREG_STATUS_OK;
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

template <class T>
const uint8_t* BytesOf(const T& value) {
    return reinterpret_cast<const uint8_t*>(&value);
}

// A peer can send any number of bytes.
template <class T>
T Read(const uint8_t* bytes, size_t size) {
    T value = {};
    if (size == sizeof value) std::memcpy(&value, bytes, size);
    return value;
}

inline HitregVec3 ToHitreg(Vector v) { return {v.x, v.y, v.z}; }
inline Vector FromHitreg(HitregVec3 v) { return {v.x, v.y, v.z}; }

inline HitregTransform ToHitreg(Vector location, Rotation rotation) {
    return {ToHitreg(location), {rotation.axis.x, rotation.axis.y, rotation.axis.z, rotation.w}};
}
