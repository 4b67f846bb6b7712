#define _POSIX_C_SOURCE 200809L

#include "fixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int checks;
static int failures;

HitregVec3 at(double x, double y, double z) { return (HitregVec3){x + 1e7, y, z}; }

HitregTransform standing_at(double x, double y) { return (HitregTransform){at(x, y, 0), {0, 0, 0, 1}}; }

bool is_near(HitregVec3 a, HitregVec3 b) { return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.z - b.z) < 0.01; }

void expect(bool is_true, const char* file, int line) {
    ++checks;
    if (is_true) return;
    ++failures;
    printf("%s:%d: failed; the latest message is \"%s\"\n", file, line, hitreg_last_message());
}

void expect_status(HitregStatus got, HitregStatus wanted, const char* words, const char* file, int line) {
    expect(got == wanted && (strstr(hitreg_last_message(), words) || strcmp(hitreg_last_code(), words) == 0), file,
           line);
}

static void write_rulebook(Match* m) {
    for (int weapon = 0; weapon < WEAPON_COUNT; ++weapon) m->weapons[weapon] = hitreg_default_weapon();
    m->weapons[RIFLE].magazine = 3;
    m->weapons[SHOTGUN].kind = HITREG_WEAPON_KIND_SHOTGUN;
    m->weapons[SHOTGUN].pellets = 4;
    m->weapons[ROCKET].kind = HITREG_WEAPON_KIND_PROJECTILE;
    m->weapons[ROCKET].speed = 120000;
    m->weapons[ROCKET].ballistics.gravity.z = 0;
    m->weapons[ROCKET].is_claimed = false;
    m->weapons[TRACED].is_claimed = false;
    m->rulebook = hitreg_default_rulebook();
    m->rulebook.settings.origin = at(0, 0, 0);
    m->rulebook.settings.max_entity_gap = 0.125;
    m->rulebook.weapons = m->weapons;
    m->rulebook.weapon_count = WEAPON_COUNT;
}

static void play(Match* m) {
    HitregHitbox hitboxes[2] = {hitreg_default_hitbox(), hitreg_default_hitbox()};
    hitboxes[0].name = "head";
    hitboxes[0].shape = HITREG_SHAPE_SPHERE;
    hitboxes[0].extent.x = 10;
    hitboxes[0].offset.location.z = 170;
    hitboxes[1].name = "body";
    hitboxes[1].group = "torso";
    hitboxes[1].extent = (HitregVec3){20, 20, 40};
    hitboxes[1].offset.location.z = 100;
    OK(hitreg_layout_create(hitboxes, 2, &m->layout));
    OK(hitreg_world_create(&m->rulebook.settings, &m->world));
    OK(hitreg_referee_create(&m->rulebook, 42, 0, &m->referee));
    OK(hitreg_character_add(m->world, SHOOTER, m->layout));
    OK(hitreg_character_add(m->world, TARGET, m->layout));
    for (uint32_t tick = 0; tick < 30; ++tick) {
        const HitregTransform shooter = standing_at(0, 0);
        const HitregTransform target = standing_at(1000, tick * 10);
        OK(hitreg_character_place(m->world, SHOOTER, &shooter));
        OK(hitreg_character_place(m->world, TARGET, &target));
        OK(hitreg_world_record(m->world, tick, tick / 60.0));
        OK(hitreg_referee_handle_snapshot(m->referee, tick, tick / 60.0));
    }
}

static void take_aim(Match* m) {
    m->view = (HitregView){24, 25, 0.5f};
    m->viewpoint = hitreg_default_viewpoint();
    m->viewpoint.shooter = SHOOTER;
    m->viewpoint.time = hitreg_time_of_view(m->view);
    m->eye = at(0, 245, 170);
    m->head = at(1000, 245, 170);
    m->zone = (HitregMuzzleZone){m->eye, m->eye, 10};
    m->trigger = hitreg_default_trigger();
    m->trigger.muzzle = m->eye;
    m->trigger.aim.x = 1;
    m->claim = hitreg_default_claim();
    m->claim.time = m->viewpoint.time;
    m->claim.trace_start = m->eye;
    m->claim.victim = TARGET;
    m->claim.hit_location = m->head;

    const uint32_t acknowledged[] = {24, 25, 26, 27, 28};
    HitregTurn turn;
    OK(hitreg_referee_handle_command(m->referee, NOW, acknowledged, 5, m->viewpoint.time, &turn));
    EXPECT(turn.command == 0 && !turn.is_late && turn.refusal[0] == 0 && turn.time.view.older == 24);
}

void run_test(void (*test)(Match*)) {
    Match match;
    write_rulebook(&match);
    play(&match);
    take_aim(&match);
    HitregRecordSettings settings = hitreg_default_record_settings();
    snprintf(match.record, sizeof match.record, "hitreg-test-%ld.jsonl", (long)getpid());
    settings.path = match.record;
    OK(hitreg_record_writer_create(&settings, &match.writer));
    OK(hitreg_notes_create(match.writer, "rifle", SHOOTER, NOW, &match.notes));
    OK(hitreg_playback_create(&match.rulebook, &match.playback));
    OK(hitreg_armoury_create(&match.rulebook, 42, &match.armoury));

    test(&match);

    // Each goes before those that were made from it, since any order must do.
    OK(hitreg_layout_destroy(match.layout));
    OK(hitreg_world_destroy(match.world));
    OK(hitreg_record_writer_destroy(match.writer));
    OK(hitreg_notes_destroy(match.notes));
    OK(hitreg_referee_destroy(match.referee));
    OK(hitreg_playback_destroy(match.playback));
    OK(hitreg_armoury_destroy(match.armoury));
    EXPECT(remove(match.record) == 0);
}

int main(void) {
    EXPECT(hitreg_version() == HITREG_VERSION);
    test_answers();
    test_bad_arguments();
    test_ends();
    printf("%d of %d checks failed\n", failures, checks);
    return failures > 0;
}
