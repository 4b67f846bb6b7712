// Lies that a client can tell within the protocol, and the refusal that each must get.
#pragma once

#include "match.hpp"

struct Forgery {
    const char* name;
    const char* refusal;
    Forge forge;
};

// Changes each call of one kind.
template <class Kind, class Change>
Forge ChangeEach(Change change) {
    return [change](std::vector<Call>& calls) {
        int lies = 0;
        for (Call& call : calls) {
            if (Kind* found = std::get_if<Kind>(&call)) {
                change(*found);
                ++lies;
            }
        }
        return lies;
    };
}

inline int MoveMuzzle(std::vector<Call>& calls) {
    std::optional<Pull>& pull = std::get<Command>(calls[0]).pull;
    if (pull) pull->muzzle = pull->muzzle + pull->aim * 0.5;
    return pull ? 1 : 0;
}

inline Forge FireTwice() {
    return [last = std::optional<Pull>()](std::vector<Call>& calls) mutable {
        Command& command = std::get<Command>(calls[0]);
        const std::optional<Pull> again = std::exchange(last, command.pull);
        if (!again) return 0;
        command.pull = Pull{again->weapon, again->muzzle, again->aim, *command.view};
        return 1;
    };
}

inline int ClaimTwice(std::vector<Call>& calls) {
    const std::vector<Call> claims(calls.begin() + 1, calls.end());
    calls.insert(calls.end(), claims.begin(), claims.end());
    return static_cast<int>(claims.size());
}

inline std::vector<Forgery> Forgeries() {
    const auto backtrack = [](ScoreRequest& request) {
        request.view = {request.view.older - 2, request.view.older, 0.5};
    };
    const auto tighten = [](ShotgunScoreRequest& request) {
        request.hit_locations.assign(PELLETS, request.hit_locations[0]);
    };
    const auto speed_up = [](ProjectileScoreRequest& request) {
        request.initial_velocity = request.initial_velocity * 1.1;
    };
    return {
        {"a muzzle halfway to its target", "far-muzzle", MoveMuzzle},
        {"a second shot in the next tick", "rate-of-fire", FireTwice()},
        {"a claim that is sent twice", "already-claimed", ClaimTwice},
        {"a claim in an earlier view", "changed-time", ChangeEach<ScoreRequest>(backtrack)},
        {"pellets that all fly one way", "wrong-scatter", ChangeEach<ShotgunScoreRequest>(tighten)},
        {"a faster bolt", "wrong-velocity", ChangeEach<ProjectileScoreRequest>(speed_up)},
    };
}
