// A client and its bot. hitreg chooses its views and scatters its bullets; the blending and the hit test are its own.
#pragma once

#include <utility>

#include "hit_test.hpp"
#include "host.hpp"
#include "link.hpp"

// One bullet as its shooter saw it, and as the server ruled.
struct Bullet {
    std::vector<Leg> legs;
    std::optional<Part> seen;
    std::optional<Part> ruled;
};

enum class Lie { NONE, FAR_MUZZLE, CLAIM_MISSES };

class Client {
public:
    bool holds_fire = false;
    Lie lie = Lie::NONE;
    size_t shots = 0;
    // For whoever keeps score: the shots that await a reply by their commands, and the bullets that have had one.
    std::map<uint32_t, std::vector<Bullet>> claimed;
    std::vector<Bullet> judged;

    Client(int id, uint64_t seed) : player(id), dice(seed), location(Home(id)) {}

    void Run(double now, Link& up, Link& down) {
        while (const auto datagram = down.Receive(now)) {
            Check(hitreg_client_receive(end.get(), datagram->data(), datagram->size(), now));
        }
        Poll(now, up);
        if (Draw(now) && !holds_fire) Fire(now);
        // A shot is traced while its frame is still on the screen.
        Poll(now, up);
    }

private:
    struct Picture {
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
    Host host;
    Owned<HitregClient> end = Make(hitreg_client_create, hitreg_client_destroy, &host.game);
    Picture picture;
    std::optional<Picture> last_commands_picture;
    std::vector<Bolt> bolts;
    Vector location;
    double commanded_at = 0;
    // For the next command.
    Input input;

    void Poll(double now, Link& up) {
        HitregClientEvent event;
        while (IsReady(hitreg_client_poll(end.get(), now, &event))) {
            switch (event.kind) {
                case HITREG_CLIENT_EVENT_KIND_COMMAND:
                    Command(now, event.command);
                    break;
                case HITREG_CLIENT_EVENT_KIND_DATAGRAM:
                    up.Send(now, {event.bytes, event.bytes + event.size});
                    break;
                case HITREG_CLIENT_EVENT_KIND_FIRED:
                    Follow(event);
                    break;
                case HITREG_CLIENT_EVENT_KIND_JUDGED:
                    NoteRuling(event);
                    break;
                default:
                    break;
            }
        }
    }

    void Command(double now, uint32_t number) {
        Draw(now);
        location = location + input.step;
        commanded_at = now;
        HitregControls controls = hitreg_default_controls();
        controls.muzzle = ToHitreg(location + EYE);
        Check(hitreg_client_command(end.get(), BytesOf(input), sizeof input, &controls));
        FlyBolts();
        if (number % 20 == 0) ChooseStep();
    }

    bool Draw(double now) {
        HitregFrame frame;
        if (!IsReady(hitreg_client_frame(end.get(), now, &frame))) return false;
        const auto older = Read<Snapshot>(frame.older.bytes, frame.older.size);
        const auto newer = Read<Snapshot>(frame.newer.bytes, frame.newer.size);
        const double fraction = frame.view.fraction;
        picture = {(frame.view.older + (frame.view.newer - frame.view.older) * fraction) / TICK_RATE, {}};
        for (int other = 0; other < PLAYERS; ++other) {
            if (other == player) continue;
            const Body from = Animate(older[other]);
            const Body to = Animate(newer[other]);
            for (int limb = 0; limb < static_cast<int>(LIMBS.size()); ++limb) {
                picture.solids.push_back({{other, limb}, Lerp(from[limb], to[limb], fraction), {}});
            }
        }
        for (int wall = 0; wall < static_cast<int>(WALLS.size()); ++wall) {
            picture.solids.push_back({{Part::WALL, wall}, WALLS[wall], {}});
        }
        return true;
    }

    // The bot darts about near its home.
    void ChooseStep() {
        const Vector way = Home(player) + Vector{dice.Between(-250, 250), dice.Between(-250, 250), 0} - location;
        input.step = way * (0.9 * MAX_STEP / Length(way));
    }

    void Fire(double now) {
        const auto hitboxes = static_cast<double>(picture.solids.size() - WALLS.size());
        const Vector target = picture.solids[static_cast<size_t>(dice.Between(0, hitboxes))].box.centre;
        const Vector error = {dice.Between(-15, 15), dice.Between(-15, 15), dice.Between(-15, 15)};
        const Vector muzzle = location + input.step * ((now - commanded_at) * TICK_RATE) + EYE;
        const Vector aim = target + error - muzzle;

        HitregControls controls = hitreg_default_controls();
        controls.muzzle = ToHitreg(lie == Lie::FAR_MUZZLE ? muzzle + aim * 0.5 : muzzle);
        controls.aim = ToHitreg(aim);
        controls.trigger = WEAPONS[shots % WEAPONS.size()];
        controls.claim_by_hand = true;
        bool has_fired = false;
        Check(hitreg_client_fire(end.get(), &controls, &has_fired));
        if (has_fired) input.yaw = std::atan2(aim.y, aim.x);
    }

    void Follow(const HitregClientEvent& shot) {
        ++shots;
        const Vector muzzle = FromHitreg(shot.muzzle);
        if (shot.location_count == 0) {
            bolts.push_back({shot.command, muzzle, FromHitreg(shot.direction), {}});
            return;
        }
        std::vector<Bullet> bullets;
        for (size_t pellet = 0; pellet < shot.location_count; ++pellet) {
            const Leg ray = {muzzle, FromHitreg(shot.locations[pellet]), 0, picture.solids};
            const std::optional<Part> met = Trace(ray);
            bullets.push_back({{ray}, met && met->player != Part::WALL ? met : std::nullopt, {}});
        }
        Claim(shot.command, std::move(bullets));
    }

    // A projectile flies one step with each command, and meets each box as it has moved since the command before.
    void FlyBolts() {
        std::vector<Solid> moving = picture.solids;
        const std::optional<Picture> before = std::exchange(last_commands_picture, picture);
        if (before && picture.time - before->time <= hitreg_default_settings().max_view_gap) {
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
                bolt.bullet.seen = met;
                Claim(bolt.command, {std::move(bolt.bullet)});
            }
        }
    }

    void Claim(uint32_t command, std::vector<Bullet> bullets) {
        std::vector<uint32_t> victims;
        for (const Bullet& bullet : bullets) {
            if (bullet.seen) victims.push_back(static_cast<uint32_t>(bullet.seen->player));
        }
        if (victims.empty() && lie == Lie::CLAIM_MISSES) victims.push_back(static_cast<uint32_t>(player + 1) % PLAYERS);
        if (victims.empty()) return;
        Check(hitreg_client_claim(end.get(), command, victims.data(), victims.size()));
        claimed[command] = std::move(bullets);
    }

    void NoteRuling(const HitregClientEvent& reply) {
        auto shot = claimed.extract(reply.command);
        if (!shot) return;
        for (size_t index = 0; index < reply.hit_count; ++index) {
            const HitregBulletHit& hit = reply.hits[index];
            shot.mapped().at(hit.pellet).ruled = Part{static_cast<int>(hit.victim), hit.hitbox_index};
        }
        judged.insert(judged.end(), shot.mapped().begin(), shot.mapped().end());
    }
};
