// The server's component for one player, shaped like Unreal's ULagCompensationComponent.
#pragma once

#include <map>
#include <string>

#include "protocol.hpp"

// What the server made of a trigger pull that it refused, or of a score request.
struct Ruling {
    int shooter;
    uint32_t command;
    // Empty unless it was refused.
    std::string refusal;
    std::vector<HitregVerdict> verdicts;
};

class LagCompensationComponent {
public:
    // Shots are written here while it is not null.
    HitregRecordWriter* writer = nullptr;

    LagCompensationComponent(HitregWorld* match, const HitregLayout* layout, int owner, uint64_t seed)
        : world(match),
          player(owner),
          referee(Make(hitreg_referee_create, hitreg_referee_destroy, &RULEBOOK, seed, 0.0)) {
        viewpoint.shooter = static_cast<HitregId>(player);
        Check(hitreg_character_add(world, viewpoint.shooter, layout));
    }

    // hitreg_world_record() then saves everyone's at once.
    void SaveFramePackage(const Stance& stance) {
        std::vector<HitregBox> boxes;
        for (const Box& box : Animate(stance))
            boxes.push_back({ToHitreg(box.centre, box.rotation), ToHitreg(box.extent)});
        const HitregTransform root = ToHitreg(stance.location, Rotation::About(UP, stance.yaw));
        Check(hitreg_character_pose(world, viewpoint.shooter, &root, boxes.data(), boxes.size()));
    }

    void NoteSent(const Snapshot& snapshot) {
        Check(hitreg_referee_handle_snapshot(referee.get(), snapshot.tick, snapshot.time));
    }

    // With no answer the command is early, and must be offered again.
    std::optional<HitregTurn> BeginCommand(double now, const Command& command) {
        WriteFinishedShots();
        const HitregTime drawn = command.view ? hitreg_time_of_view(*command.view) : HitregTime{};
        const std::vector<uint32_t>& ticks = command.acknowledged;
        HitregTurn turn;
        if (!Passed(hitreg_referee_handle_command(referee.get(), now, ticks.data(), ticks.size(), drawn, &turn)))
            return {};
        return turn;
    }

    // There is a ruling only if it is refused.
    std::optional<Ruling> Fire(double now, uint32_t command, const Pull& pull, HitregMuzzleZone zone) {
        if (writer && pull.weapon < WEAPON_COUNT) {
            const char* weapon = WEAPON_NAMES[pull.weapon];
            Owned<HitregNotes> notes =
                Make(hitreg_notes_create, hitreg_notes_destroy, writer, weapon, viewpoint.shooter, now);
            open_shots.emplace(command, OpenShot{std::move(notes), false});
        }
        const HitregTrigger trigger = ToHitreg(pull);
        HitregShot shot;
        if (Passed(hitreg_referee_handle_trigger(referee.get(), world, &viewpoint, &trigger, &zone, 1, Notes(command),
                                                 &shot)))
            return {};
        return Ruling{player, command, hitreg_last_code(), {}};
    }

    void FlyWithCommand() {
        size_t count = 0;
        Check(hitreg_referee_fly_with_command(referee.get(), world, &viewpoint, &count));
        NoteSteps(count);
    }

    void FlyWithTick(double now) {
        size_t count = 0;
        Check(hitreg_referee_fly_with_tick(referee.get(), world, &viewpoint, now, &count));
        NoteSteps(count);
    }

    Ruling ServerScoreRequest(double now, const ScoreRequest& request) {
        HitregClaim claim = NewClaim(HITREG_CLAIM_KIND_HITSCAN, request.trace_start, request.view);
        claim.victim = request.hit_character;
        claim.hit_location = ToHitreg(request.hit_location);
        return Judge(now, request.command, claim);
    }

    Ruling ShotgunServerScoreRequest(double now, const ShotgunScoreRequest& request) {
        std::vector<HitregVec3> locations;
        for (const Vector location : request.hit_locations) locations.push_back(ToHitreg(location));
        HitregClaim claim = NewClaim(HITREG_CLAIM_KIND_SHOTGUN, request.trace_start, request.view);
        claim.victims = request.hit_characters.data();
        claim.victim_count = request.hit_characters.size();
        claim.hit_locations = locations.data();
        claim.location_count = locations.size();
        return Judge(now, request.command, claim);
    }

    Ruling ProjectileServerScoreRequest(double now, const ProjectileScoreRequest& request) {
        HitregClaim claim = NewClaim(HITREG_CLAIM_KIND_PROJECTILE, request.trace_start, request.view);
        claim.victim = request.hit_character;
        claim.initial_velocity = ToHitreg(request.initial_velocity);
        claim.last_step = request.last_step;
        return Judge(now, request.command, claim);
    }

private:
    struct OpenShot {
        Owned<HitregNotes> notes;
        bool is_flying;
    };

    HitregWorld* world;
    int player;
    Owned<HitregReferee> referee;
    HitregViewpoint viewpoint = hitreg_default_viewpoint();
    std::map<uint32_t, OpenShot> open_shots;

    static HitregClaim NewClaim(HitregClaimKind kind, Vector trace_start, HitregView view) {
        HitregClaim claim = hitreg_default_claim();
        claim.kind = kind;
        claim.trace_start = ToHitreg(trace_start);
        claim.time = hitreg_time_of_view(view);
        return claim;
    }

    HitregNotes* Notes(uint32_t command) const {
        const auto found = open_shots.find(command);
        return found == open_shots.end() ? nullptr : found->second.notes.get();
    }

    Ruling Judge(double now, uint32_t command, const HitregClaim& claim) {
        HitregNotes* notes = Notes(command);
        // Room for any claim, so that one with too many pellets is refused like any other lie.
        HitregVerdict verdicts[HITREG_MAX_PELLETS];
        size_t count = 0;
        if (!Passed(hitreg_referee_handle_claim(referee.get(), world, &viewpoint, now, command, &claim, notes, verdicts,
                                                HITREG_MAX_PELLETS, &count))) {
            return {player, command, hitreg_last_code(), {}};
        }
        const Ruling ruling = {player, command, "", {verdicts, verdicts + count}};
        for (const HitregVerdict& verdict : ruling.verdicts) {
            if (verdict.kind == HITREG_VERDICT_KIND_HIT && verdict.impact.is_on_current_life)
                ApplyDamage(verdict.impact, notes);
        }
        return ruling;
    }

    // Nobody dies in this game, so damage only goes into the record.
    void ApplyDamage(const HitregImpact& hit, HitregNotes* notes) {
        if (notes) Check(hitreg_notes_damage(notes, world, hit.id, hit.is_head ? 40 : 20));
    }

    void NoteSteps(size_t count) {
        for (size_t index = 0; index < count; ++index) {
            HitregStep step;
            Check(hitreg_referee_get_step(referee.get(), world, index, nullptr, &step));
            const auto open = open_shots.find(step.shot.command);
            if (open == open_shots.end()) continue;
            Check(hitreg_referee_get_step(referee.get(), world, index, open->second.notes.get(), &step));
            open->second.is_flying = step.progress == HITREG_PROGRESS_FLYING;
        }
    }

    // A claim follows the command in which its bullet landed, so by the next command a shot is over.
    void WriteFinishedShots() {
        for (auto open = open_shots.begin(); open != open_shots.end();) {
            if (open->second.is_flying) {
                ++open;
                continue;
            }
            if (writer) Check(hitreg_record_writer_write(writer, world, &viewpoint, open->second.notes.get()));
            open = open_shots.erase(open);
        }
    }
};
