// A client and its bot. hitreg chooses its views and scatters its bullets; the blending and the hit test are its own.
#pragma once

#include <map>
#include <set>
#include <utility>

#include "hit_test.hpp"
#include "link.hpp"
#include "protocol.hpp"

// One bullet as its shooter saw it.
struct Bullet {
    std::vector<Leg> legs;
    // The hitbox that it hit.
    std::optional<Part> hit;
};

class Client {
public:
    bool holds_fire = false;
    size_t shots = 0;
    // By command, for whoever keeps score.
    std::map<uint32_t, std::vector<Bullet>> claimed;

    Client(int id, uint64_t seed)
        : player(id),
          dice(seed),
          armoury(Make(hitreg_armoury_create, hitreg_armoury_destroy, &RULEBOOK, seed)),
          location(Home(id)) {}

    void Receive(const Snapshot& snapshot) {
        bool is_kept = false;
        Check(hitreg_playback_insert(playback.get(), snapshot.tick, snapshot.time, &is_kept));
        if (!is_kept) return;
        unacknowledged.push_back(snapshot.tick);
        Posed& posed = snapshots[snapshot.tick];
        posed.time = snapshot.time;
        for (int other = 0; other < PLAYERS; ++other) posed.bodies[other] = Animate(snapshot.stances[other]);
    }

    // `arriving` is its estimate of the server's clock, less one trip.
    std::vector<Call> Tick(double arriving) {
        HitregView view;
        const bool has_view = Passed(hitreg_playback_advance(playback.get(), 1 / TICK_RATE, arriving, &view));
        Command next = {std::exchange(unacknowledged, {}), std::nullopt, step, yaw, std::exchange(pull, std::nullopt)};
        if (has_view) next.view = view;

        std::vector<Call> calls = {next};
        if (request) calls.push_back(*std::exchange(request, std::nullopt));
        if (has_view) FlyBolts(view, calls);
        ++command;
        location = location + step;
        ChooseStep();
        return calls;
    }

    void DrawFrame(double since_tick) {
        HitregView view;
        if (!Passed(hitreg_playback_frame(playback.get(), since_tick, &view))) return;
        snapshots.erase(snapshots.begin(), snapshots.find(view.older));
        const Picture picture = Draw(view);
        if (!holds_fire && !pull) Fire(picture, location + step * (since_tick * TICK_RATE) + EYE);
    }

private:
    struct Posed {
        double time;
        std::array<Body, PLAYERS> bodies;
    };

    struct Picture {
        HitregView view;
        double time;
        // The hitboxes come first.
        std::vector<Solid> solids;
    };

    struct Bolt {
        uint32_t command;
        Vector muzzle;
        Vector velocity;
        Bullet bullet;

        Vector After(size_t steps) const {
            const double seconds = static_cast<double>(steps) / TICK_RATE;
            return muzzle + velocity * seconds + GRAVITY * (seconds * seconds / 2);
        }
    };

    int player;
    Dice dice;
    Owned<HitregArmoury> armoury;
    Owned<HitregPlayback> playback = Make(hitreg_playback_create, hitreg_playback_destroy, &RULEBOOK);
    std::map<uint32_t, Posed> snapshots;
    std::optional<Picture> last_commands_picture;
    std::vector<Bolt> bolts;
    Vector location;

    // All of these leave with the next command.
    uint32_t command = 0;
    std::vector<uint32_t> unacknowledged;
    Vector step;
    double yaw = 0;
    std::optional<Pull> pull;
    std::optional<Call> request;

    Picture Draw(HitregView view) const {
        const Posed& older = snapshots.at(view.older);
        const Posed& newer = snapshots.at(view.newer);
        Picture picture = {view, older.time + (newer.time - older.time) * view.fraction, {}};
        for (int other = 0; other < PLAYERS; ++other) {
            if (other == player) continue;
            for (int limb = 0; limb < static_cast<int>(LIMBS.size()); ++limb) {
                const Box box = Lerp(older.bodies[other][limb], newer.bodies[other][limb], view.fraction);
                picture.solids.push_back({{other, limb}, box, {}});
            }
        }
        for (int wall = 0; wall < static_cast<int>(WALLS.size()); ++wall) {
            picture.solids.push_back({{Part::WALL, wall}, WALLS[wall], {}});
        }
        return picture;
    }

    // The bot darts about near its home.
    void ChooseStep() {
        if (command % 20 != 0) return;
        const Vector way = Home(player) + Vector{dice.Between(-250, 250), dice.Between(-250, 250), 0} - location;
        step = way * (0.9 * MAX_STEP / Length(way));
    }

    void Fire(const Picture& picture, Vector muzzle) {
        const auto hitboxes = static_cast<double>(picture.solids.size() - WALLS.size());
        const Vector target = picture.solids[static_cast<size_t>(dice.Between(0, hitboxes))].box.centre;
        const Vector error = {dice.Between(-15, 15), dice.Between(-15, 15), dice.Between(-15, 15)};
        const Pull wanted = {static_cast<uint32_t>(shots % WEAPON_COUNT), muzzle, target + error - muzzle,
                             picture.view};

        const HitregTrigger trigger = ToHitreg(wanted);
        HitregVec3 volley[PELLETS];
        size_t count = 0;
        if (!Passed(hitreg_armoury_fire(armoury.get(), command, &trigger, volley, PELLETS, &count))) return;
        ++shots;
        pull = wanted;
        yaw = std::atan2(wanted.aim.y, wanted.aim.x);
        if (wanted.weapon == BOLT) {
            bolts.push_back({command, muzzle, FromHitreg(volley[0]), {}});
            return;
        }
        std::vector<Vector> locations;
        for (size_t pellet = 0; pellet < count; ++pellet) locations.push_back(FromHitreg(volley[pellet]));
        TraceRays(wanted, locations, picture);
    }

    void TraceRays(const Pull& fired, const std::vector<Vector>& locations, const Picture& picture) {
        std::vector<Bullet> bullets;
        std::set<HitregId> victims;
        for (const Vector through : locations) {
            Bullet bullet = {{{fired.muzzle, Lerp(fired.muzzle, through, 1.25), 0, picture.solids}}, std::nullopt};
            const std::optional<Part> met = Trace(bullet.legs[0]);
            if (met && met->player != Part::WALL) {
                bullet.hit = met;
                victims.insert(static_cast<HitregId>(met->player));
            }
            bullets.push_back(std::move(bullet));
        }
        if (victims.empty()) return;
        claimed[command] = std::move(bullets);
        if (fired.weapon == SHOTGUN) {
            request =
                ShotgunScoreRequest{command, {victims.begin(), victims.end()}, fired.muzzle, locations, fired.frame};
        } else {
            request = ScoreRequest{command, *victims.begin(), fired.muzzle, locations[0], fired.frame};
        }
    }

    // A projectile flies one step with each command, and meets each box as it has moved since the command before.
    void FlyBolts(HitregView view, std::vector<Call>& calls) {
        const Picture picture = Draw(view);
        std::vector<Solid> moving = picture.solids;
        const std::optional<Picture> before = std::exchange(last_commands_picture, picture);
        if (before && picture.time - before->time <= RULEBOOK.settings.max_view_gap) {
            for (size_t index = 0; index < moving.size(); ++index) {
                moving[index].moved = moving[index].box.centre - before->solids[index].box.centre;
            }
        }
        for (Bolt& bolt : std::exchange(bolts, {})) {
            std::vector<Leg>& legs = bolt.bullet.legs;
            const auto number = static_cast<uint32_t>(legs.size());
            legs.push_back(
                {bolt.After(number), bolt.After(number + 1), BOLT_RADIUS, number == 0 ? picture.solids : moving});
            const std::optional<Part> met = Trace(legs.back());
            if (!met && number + 1 < BOLT_LIFE * TICK_RATE) {
                bolts.push_back(std::move(bolt));
            } else if (met && met->player != Part::WALL) {
                const auto victim = static_cast<HitregId>(met->player);
                calls.push_back(ProjectileScoreRequest{bolt.command, victim, bolt.muzzle, bolt.velocity, number, view});
                claimed[bolt.command] = {{std::move(legs), met}};
            }
        }
    }
};
