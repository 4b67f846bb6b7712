// Every kind of bad argument is an error that names its cause, and changes nothing.

#include <math.h>
#include <string.h>

#include "fixture.h"

// Room for whatever a call gives.
static HitregLayout* layout;
static HitregWorld* world;
static HitregReferee* referee;
static HitregPlayback* playback;
static HitregArmoury* armoury;
static HitregRecordWriter* writer;
static HitregNotes* notes;
static HitregVerdict verdict;
static HitregImpact impact;
static HitregSampledBox sampled[2];
static HitregTurn turn;
static HitregShot shot;
static HitregStep step;
static HitregView view;
static HitregVec3 points[4];
static uint32_t numbers[3];
static size_t count;
static bool is_kept;

// Of the pointers that are marked with P in a call, the one that is NULL this time, and how many there were.
static int null_pointer;
static int pointers_seen;

static bool is_null_now(void) { return pointers_seen++ == null_pointer; }

#define P(pointer) (is_null_now() ? NULL : (pointer))
#define EACH_NULL(call)                 \
    null_pointer = 0;                   \
    do {                                \
        pointers_seen = 0;              \
        FAILS(NULL, "` is NULL", call); \
    } while (++null_pointer < pointers_seen)

static bool is_in_all(void* context, uint32_t tick) {
    (void)context;
    (void)tick;
    return true;
}

static HitregHitbox good_hitbox(void) {
    HitregHitbox hitbox = hitreg_default_hitbox();
    hitbox.name = "head";
    hitbox.extent = (HitregVec3){10, 10, 20};
    return hitbox;
}

static HitregStatus claim(Match* m, size_t capacity) {
    return hitreg_referee_handle_claim(m->referee, m->world, &m->viewpoint, NOW, 0, &m->claim, m->notes, &verdict,
                                       capacity, &count);
}

static HitregStatus pull(Match* m) {
    return hitreg_referee_handle_trigger(m->referee, m->world, &m->viewpoint, &m->trigger, &m->zone, 1, m->notes,
                                         &shot);
}

static void expect_that_a_shot_still_hits(Match* m) {
    OK(pull(m));
    OK(claim(m, 1));
    EXPECT(verdict.kind == HITREG_VERDICT_KIND_HIT && verdict.impact.is_on_current_life);
}

static void null_pointers(Match* m) {
    const HitregViewpoint* seen = &m->viewpoint;
    const HitregHitbox hitbox = good_hitbox();
    const HitregBallistics ballistics = hitreg_default_ballistics();
    const HitregArea area = hitreg_default_area();
    const HitregRecordSettings record = hitreg_default_record_settings();
    const HitregSeenHit seen_hit = {TARGET, "head", 0};
    const HitregId id = TARGET;
    HitregTransform root = standing_at(0, 0);
    const HitregBox boxes[2] = {{root, {1, 1, 1}}, {root, {1, 1, 1}}};

    EACH_NULL(hitreg_layout_create(P(&hitbox), 1, P(&layout)));
    EACH_NULL(hitreg_world_create(P(&m->rulebook.settings), P(&world)));
    EACH_NULL(hitreg_world_record(P(m->world), 30, 0.5));
    EACH_NULL(hitreg_character_add(P(m->world), 1, P(m->layout)));
    EACH_NULL(hitreg_character_remove(P(m->world), TARGET));
    EACH_NULL(hitreg_character_place(P(m->world), TARGET, P(&root)));
    EACH_NULL(hitreg_character_pose(P(m->world), TARGET, P(&root), P(boxes), 2));
    EACH_NULL(hitreg_character_teleport(P(m->world), TARGET));
    EACH_NULL(hitreg_character_die(P(m->world), TARGET));
    EACH_NULL(hitreg_character_respawn(P(m->world), TARGET));
    EACH_NULL(hitreg_character_set_team(P(m->world), TARGET, 1));
    EACH_NULL(hitreg_character_set_vehicle(P(m->world), TARGET, SHOOTER));
    EACH_NULL(hitreg_character_set_layout(P(m->world), TARGET, P(m->layout)));
    EACH_NULL(hitreg_character_set_enabled(P(m->world), TARGET, P("head"), false));
    EACH_NULL(hitreg_world_set_triangles(P(m->world), P(points), 4, P(numbers), 1));
    EACH_NULL(hitreg_world_set_trace(P(m->world), NULL, NULL));
    EACH_NULL(hitreg_confirm_hit(P(m->world), P(seen), TARGET, m->eye, m->head, P(&verdict)));
    EACH_NULL(
        hitreg_confirm_shotgun(P(m->world), P(seen), P(&id), 1, m->eye, P(&m->head), 1, P(&verdict), 1, P(&count)));
    EACH_NULL(hitreg_confirm_projectile(P(m->world), P(seen), TARGET, m->eye, m->trigger.aim, P(&ballistics), 0,
                                        P(&verdict)));
    EACH_NULL(hitreg_past_trace(P(m->world), P(seen), m->eye, m->head, 0, P(&impact)));
    EACH_NULL(hitreg_past_trace_all(P(m->world), P(seen), m->eye, m->head, 0, P(&impact), 1, P(&count)));
    EACH_NULL(hitreg_past_sweep(P(m->world), P(seen), P(&area), P(&impact), 1, P(&count)));
    EACH_NULL(hitreg_past_sample(P(m->world), P(seen), TARGET, P(&root), P(sampled), 2, P(&count)));
    EACH_NULL(hitreg_referee_create(P(&m->rulebook), 1, 0, P(&referee)));
    EACH_NULL(hitreg_referee_handle_snapshot(P(m->referee), 30, 0.5));
    EACH_NULL(hitreg_referee_handle_ping(P(m->referee), 0.1));
    EACH_NULL(hitreg_referee_handle_pause(P(m->referee), 0.1));
    EACH_NULL(hitreg_referee_handle_command(P(m->referee), NOW, P(numbers), 1, seen->time, P(&turn)));
    EACH_NULL(hitreg_referee_handle_reload(P(m->referee), RIFLE));
    EACH_NULL(hitreg_referee_check_entity_view(P(m->referee), m->view, m->view, P(is_in_all), NULL));
    EACH_NULL(hitreg_referee_handle_trigger(P(m->referee), P(m->world), P(seen), P(&m->trigger), P(&m->zone), 1, NULL,
                                            P(&shot)));
    EACH_NULL(hitreg_referee_trace_shot(P(m->referee), P(m->world), P(seen), NULL, P(&impact), 1, P(&count)));
    EACH_NULL(hitreg_referee_withdraw(P(m->referee), 0));
    EACH_NULL(hitreg_referee_handle_claim(P(m->referee), P(m->world), P(seen), NOW, 0, P(&m->claim), NULL, P(&verdict),
                                          1, P(&count)));
    EACH_NULL(hitreg_referee_handle_request(P(m->referee), P(m->world), P(seen), NOW, RIFLE, P(&m->claim), P(&m->zone),
                                            1, NULL, P(&verdict), 1, P(&count)));
    EACH_NULL(hitreg_referee_fly_with_command(P(m->referee), P(m->world), P(seen), P(&count)));
    EACH_NULL(hitreg_referee_fly_with_tick(P(m->referee), P(m->world), P(seen), NOW, P(&count)));
    EACH_NULL(hitreg_referee_get_step(P(m->referee), P(m->world), 0, NULL, P(&step)));
    EACH_NULL(hitreg_playback_create(P(&m->rulebook), P(&playback)));
    EACH_NULL(hitreg_playback_insert(P(m->playback), 0, 0, P(&is_kept)));
    EACH_NULL(hitreg_playback_advance(P(m->playback), 0.01, 0, P(&view)));
    EACH_NULL(hitreg_playback_frame(P(m->playback), 0, P(&view)));
    EACH_NULL(hitreg_playback_entity_view(P(m->playback), P(is_in_all), NULL, P(&view)));
    EACH_NULL(hitreg_armoury_create(P(&m->rulebook), 1, P(&armoury)));
    EACH_NULL(hitreg_armoury_fire(P(m->armoury), 0, P(&m->trigger), P(points), 4, P(&count)));
    EACH_NULL(hitreg_armoury_reload(P(m->armoury), 0, RIFLE));
    EACH_NULL(hitreg_armoury_ammunition(P(m->armoury), 0, RIFLE, P(numbers)));
    EACH_NULL(hitreg_record_writer_create(P(&record), P(&writer)));
    EACH_NULL(hitreg_record_writer_write(P(m->writer), P(m->world), P(seen), P(m->notes)));
    EACH_NULL(hitreg_notes_create(P(m->writer), P("rifle"), SHOOTER, NOW, P(&notes)));
    EACH_NULL(hitreg_notes_damage(P(m->notes), P(m->world), TARGET, 1));
    EACH_NULL(hitreg_notes_seen(P(m->notes), P(m->world), P(&seen_hit), 1));
    EACH_NULL(hitreg_notes_refusal(P(m->notes), P("code"), P("words")));
    expect_that_a_shot_still_hits(m);
}

static void null_pointers_in_structs(Match* m) {
    const HitregHitbox nameless = hitreg_default_hitbox();
    layout = m->layout;
    FAILS(NULL, "hitboxes[0]: `name`", hitreg_layout_create(&nameless, 1, &layout));
    EXPECT(layout == NULL);
    const HitregRecordSettings pathless = hitreg_default_record_settings();
    FAILS(NULL, "`path`", hitreg_record_writer_create(&pathless, &writer));
    const HitregSeenHit seen = {TARGET, NULL, 0};
    FAILS(NULL, "hits[0]: `hitbox`", hitreg_notes_seen(m->notes, m->world, &seen, 1));
    m->rulebook.weapons = NULL;
    FAILS(NULL, "`weapons`", hitreg_referee_create(&m->rulebook, 0, 0, &referee));
    m->claim.kind = HITREG_CLAIM_KIND_SHOTGUN;
    m->claim.victim_count = 1;
    FAILS(NULL, "`victims`", claim(m, 1));
    m->viewpoint.entity_view_count = 1;
    FAILS(NULL, "`entity_views`", pull(m));

    OK(hitreg_layout_destroy(NULL));
    OK(hitreg_world_destroy(NULL));
    OK(hitreg_referee_destroy(NULL));
    OK(hitreg_playback_destroy(NULL));
    OK(hitreg_armoury_destroy(NULL));
    OK(hitreg_record_writer_destroy(NULL));
    OK(hitreg_notes_destroy(NULL));
}

static void structs_of_zeros(Match* m) {
    static const HitregHitbox hitbox;
    static const HitregSettings settings;
    static const HitregViewpoint viewpoint;
    static const HitregBallistics ballistics;
    static const HitregArea area;
    static const HitregRulebook rulebook;
    static const HitregRecordSettings record;
    FAILS(BAD_ARGUMENT, "hitreg_default_hitbox()", hitreg_layout_create(&hitbox, 1, &layout));
    FAILS(BAD_ARGUMENT, "hitreg_default_settings()", hitreg_world_create(&settings, &world));
    FAILS(BAD_ARGUMENT, "hitreg_default_viewpoint()",
          hitreg_past_trace(m->world, &viewpoint, m->eye, m->head, 0, &impact));
    FAILS(BAD_ARGUMENT, "hitreg_default_ballistics()",
          hitreg_confirm_projectile(m->world, &m->viewpoint, TARGET, m->eye, m->head, &ballistics, 0, &verdict));
    FAILS(BAD_ARGUMENT, "hitreg_default_area()", hitreg_past_sweep(m->world, &m->viewpoint, &area, &impact, 1, &count));
    FAILS(BAD_ARGUMENT, "hitreg_default_rulebook()", hitreg_playback_create(&rulebook, &playback));
    FAILS(BAD_ARGUMENT, "hitreg_default_record_settings()", hitreg_record_writer_create(&record, &writer));
    memset(&m->weapons[2], 0, sizeof(HitregWeapon));
    FAILS(BAD_ARGUMENT, "weapons[2]: `weapon` did not", hitreg_armoury_create(&m->rulebook, 0, &armoury));
    memset(&m->trigger, 0, sizeof m->trigger);
    FAILS(BAD_ARGUMENT, "hitreg_default_trigger()", pull(m));
    memset(&m->claim, 0, sizeof m->claim);
    FAILS(BAD_ARGUMENT, "hitreg_default_claim()", claim(m, 1));
}

static void expect_unknown(Match* m, HitregId id) {
    HitregTransform root = standing_at(0, 0);
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_remove(m->world, id));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_place(m->world, id, &root));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_pose(m->world, id, &root, NULL, 0));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_teleport(m->world, id));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_die(m->world, id));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_respawn(m->world, id));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_set_team(m->world, id, 0));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_set_vehicle(m->world, id, HITREG_NOBODY));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_set_vehicle(m->world, SHOOTER, id));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_set_layout(m->world, id, m->layout));
    FAILS(UNKNOWN_ID, "has the id", hitreg_character_set_enabled(m->world, id, "head", true));
    FAILS(UNKNOWN_ID, "has the id", hitreg_notes_damage(m->notes, m->world, id, 1));

    HitregViewpoint now = hitreg_default_viewpoint();
    FAILS(UNKNOWN_ID, "has the id", hitreg_past_sample(m->world, &now, id, &root, sampled, 2, &count));
    // A victim's id comes from a client, so a wrong one is a refusal.
    FAILS(REFUSED, "unknown-character", hitreg_confirm_hit(m->world, &now, id, m->eye, m->head, &verdict));
    now.shooter = id;
    FAILS(UNKNOWN_ID, "has the id", hitreg_past_trace(m->world, &now, m->eye, m->head, 0, &impact));
}

static void stale_ids(Match* m) {
    expect_unknown(m, STRANGER);
    FAILS(BAD_ARGUMENT, "in use", hitreg_character_add(m->world, TARGET, m->layout));
    FAILS(BAD_ARGUMENT, "in use", hitreg_character_add(m->world, HITREG_NOBODY, m->layout));
    OK(hitreg_character_remove(m->world, TARGET));
    for (uint32_t tick = 30; tick < 90; ++tick) OK(hitreg_world_record(m->world, tick, tick / 60.0));
    expect_unknown(m, TARGET);
}

// Puts each number that cannot be used into `place` in turn, and then puts back what was there.
#define EACH_WILD(place, status, call)                      \
    for (int wild = 0; wild < 3; ++wild) {                  \
        const double good = place;                          \
        place = (double[]){NAN, INFINITY, -INFINITY}[wild]; \
        FAILS(status, "", call);                            \
        place = good;                                       \
    }

static void wild_numbers_in_what_is_created(Match* m) {
    HitregHitbox hitbox = good_hitbox();
    for (int kind = 0; kind < 6; ++kind) {
        hitbox.shape = kind % 3;
        hitbox.is_cover = kind >= 3;
        EACH_WILD(hitbox.extent.x, BAD_ARGUMENT, hitreg_layout_create(&hitbox, 1, &layout));
        EACH_WILD(hitbox.offset.location.y, BAD_ARGUMENT, hitreg_layout_create(&hitbox, 1, &layout));
        EACH_WILD(hitbox.offset.rotation.w, BAD_ARGUMENT, hitreg_layout_create(&hitbox, 1, &layout));
    }

    HitregSettings* s = &m->rulebook.settings;
    double* settings[] = {&s->origin.z,     &s->max_record_time,   &s->future_tolerance,
                          &s->max_view_gap, &s->max_extrapolation, &s->max_entity_gap};
    for (size_t index = 0; index < sizeof settings / sizeof *settings; ++index) {
        EACH_WILD(*settings[index], BAD_ARGUMENT, hitreg_world_create(s, &world));
        EACH_WILD(*settings[index], BAD_ARGUMENT, hitreg_playback_create(&m->rulebook, &playback));
    }

    HitregRulebook* r = &m->rulebook;
    HitregWeapon* gun = &m->weapons[RIFLE];
    HitregBallistics* flight = &m->weapons[ROCKET].ballistics;
    gun->burst_shots = 3;
    double* rules[] = {&r->tick_rate,
                       &r->min_delay,
                       &r->max_delay,
                       &r->rounding,
                       &r->max_ping,
                       &gun->range,
                       &gun->fire_delay,
                       &gun->burst_pause,
                       &gun->reload_time,
                       &gun->scatter,
                       &gun->bloom,
                       &gun->max_scatter,
                       &m->weapons[ROCKET].speed,
                       &flight->gravity.x,
                       &flight->radius,
                       &flight->max_sim_time};
    for (size_t index = 0; index < sizeof rules / sizeof *rules; ++index) {
        EACH_WILD(*rules[index], BAD_ARGUMENT, hitreg_referee_create(r, 0, 0, &referee));
        EACH_WILD(*rules[index], BAD_ARGUMENT, hitreg_armoury_create(r, 0, &armoury));
    }

    HitregRecordSettings record = hitreg_default_record_settings();
    record.path = "never-made.jsonl";
    EACH_WILD(record.centimetres, BAD_ARGUMENT, hitreg_record_writer_create(&record, &writer));
    EACH_WILD(record.up.x, BAD_ARGUMENT, hitreg_record_writer_create(&record, &writer));
}

static void wild_numbers_from_the_host(Match* m) {
    const HitregViewpoint* seen = &m->viewpoint;
    double time = NOW;
    EACH_WILD(time, BAD_ARGUMENT, hitreg_world_record(m->world, 30, time));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_referee_create(&m->rulebook, 0, time, &referee));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_referee_handle_snapshot(m->referee, 30, time));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_referee_handle_ping(m->referee, time));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_referee_handle_pause(m->referee, time));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_referee_handle_command(m->referee, time, NULL, 0, seen->time, &turn));
    EACH_WILD(time, BAD_ARGUMENT,
              hitreg_referee_handle_claim(m->referee, m->world, seen, time, 0, &m->claim, NULL, &verdict, 1, &count));
    EACH_WILD(time, BAD_ARGUMENT,
              hitreg_referee_handle_request(m->referee, m->world, seen, time, 0, &m->claim, &m->zone, 1, NULL, &verdict,
                                            1, &count));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_referee_fly_with_tick(m->referee, m->world, seen, time, &count));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_playback_insert(m->playback, 0, time, &is_kept));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_playback_advance(m->playback, time, 0, &view));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_playback_advance(m->playback, 0, time, &view));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_playback_frame(m->playback, time, &view));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_notes_create(m->writer, "rifle", SHOOTER, time, &notes));
    EACH_WILD(time, BAD_ARGUMENT, hitreg_notes_damage(m->notes, m->world, TARGET, time));

    HitregTransform root = standing_at(0, 0);
    HitregBox boxes[2] = {{root, {1, 1, 1}}, {root, {1, 1, 1}}};
    EACH_WILD(root.location.x, BAD_ARGUMENT, hitreg_character_place(m->world, TARGET, &root));
    EACH_WILD(root.rotation.y, BAD_ARGUMENT, hitreg_character_pose(m->world, TARGET, &root, boxes, 2));
    EACH_WILD(boxes[1].extent.z, BAD_ARGUMENT, hitreg_character_pose(m->world, TARGET, &root, boxes, 2));
    EACH_WILD(boxes[1].transform.location.z, BAD_ARGUMENT, hitreg_character_pose(m->world, TARGET, &root, boxes, 2));
    HitregVec3 corners[3] = {at(0, 0, 0), at(1, 0, 0), at(0, 1, 0)};
    EACH_WILD(corners[2].y, BAD_ARGUMENT, hitreg_world_set_triangles(m->world, corners, 3, (uint32_t[]){0, 1, 2}, 1));
    EACH_WILD(m->zone.radius, BAD_ARGUMENT, pull(m));
    EACH_WILD(m->zone.to.x, BAD_ARGUMENT, pull(m));
    expect_that_a_shot_still_hits(m);
}

// These may come from a client, so they are refusals.
static void wild_numbers_in_a_trace(Match* m) {
    HitregViewpoint* seen = &m->viewpoint;
    const HitregId id = TARGET;
    HitregBallistics ballistics = hitreg_default_ballistics();
    HitregArea area = hitreg_default_area();
    double radius = 0;
    EACH_WILD(m->eye.x, REFUSED, hitreg_confirm_hit(m->world, seen, TARGET, m->eye, m->head, &verdict));
    EACH_WILD(m->head.y, REFUSED,
              hitreg_confirm_shotgun(m->world, seen, &id, 1, m->eye, &m->head, 1, &verdict, 1, &count));
    HitregVec3 velocity = {1000, 0, 0};
    double* flight[] = {&velocity.z,
                        &m->eye.z,
                        &ballistics.gravity.z,
                        &ballistics.radius,
                        &ballistics.sim_frequency,
                        &ballistics.max_sim_time};
    for (size_t index = 0; index < sizeof flight / sizeof *flight; ++index) {
        EACH_WILD(*flight[index], REFUSED,
                  hitreg_confirm_projectile(m->world, seen, TARGET, m->eye, velocity, &ballistics, 0, &verdict));
    }
    EACH_WILD(radius, REFUSED, hitreg_past_trace(m->world, seen, m->eye, m->head, radius, &impact));
    EACH_WILD(m->head.x, REFUSED, hitreg_past_trace_all(m->world, seen, m->eye, m->head, 0, &impact, 1, &count));
    area.start = m->eye;
    area.end = m->head;
    for (area.kind = 0; area.kind < 4; ++area.kind) {
        EACH_WILD(area.radius, REFUSED, hitreg_past_sweep(m->world, seen, &area, &impact, 1, &count));
        EACH_WILD(area.start.x, REFUSED, hitreg_past_sweep(m->world, seen, &area, &impact, 1, &count));
    }
    EACH_WILD(m->trigger.aim.y, REFUSED, hitreg_armoury_fire(m->armoury, 0, &m->trigger, points, 4, &count));
    OK(hitreg_armoury_fire(m->armoury, 0, &m->trigger, points, 4, &count));

    seen->time.view.fraction = NAN;
    FAILS(REFUSED, "bad-time", hitreg_past_trace(m->world, seen, m->eye, m->head, 0, &impact));
    FAILS(REFUSED, "bad-time", hitreg_referee_check_entity_view(m->referee, m->view, seen->time.view, is_in_all, NULL));
    OK(hitreg_referee_handle_command(m->referee, NOW + 0.02, NULL, 0, seen->time, &turn));
    EXPECT(turn.refusal[0] != 0);
    seen->time = hitreg_time_of_seconds(0);
    EACH_WILD(seen->time.seconds, REFUSED, hitreg_past_trace(m->world, seen, m->eye, m->head, 0, &impact));

    seen->time = m->claim.time;
    seen->vehicle = TARGET;
    EACH_WILD(seen->vehicle_root.location.x, REFUSED, hitreg_past_trace(m->world, seen, m->eye, m->head, 0, &impact));
}

static void a_wild_trigger_is_refused_and_recorded(Match* m) {
    m->trigger.muzzle.x = NAN;
    FAILS(REFUSED, "bad-trace", pull(m));
    OK(hitreg_record_writer_write(m->writer, m->world, &m->viewpoint, m->notes));
}

static void a_wild_claim_is_refused_and_recorded(Match* m) {
    OK(pull(m));
    m->claim.hit_location.z = INFINITY;
    FAILS(REFUSED, "out-of-range", claim(m, 1));
    OK(hitreg_record_writer_write(m->writer, m->world, &m->viewpoint, m->notes));
}

static void short_buffers(Match* m) {
    const HitregViewpoint* seen = &m->viewpoint;
    const HitregId id = TARGET;
    const HitregVec3 pellets[2] = {m->head, m->head};
    FAILS(SHORT_BUFFER, "room for 1",
          hitreg_confirm_shotgun(m->world, seen, &id, 1, m->eye, pellets, 2, &verdict, 1, &count));
    EXPECT(count == 2);
    FAILS(SHORT_BUFFER, "room for 0", hitreg_past_trace_all(m->world, seen, m->eye, m->head, 0, NULL, 0, &count));
    EXPECT(count == 1);
    HitregArea area = hitreg_default_area();
    area.start = m->head;
    area.radius = 1;
    FAILS(SHORT_BUFFER, "room for 0", hitreg_past_sweep(m->world, seen, &area, NULL, 0, &count));
    HitregTransform root;
    FAILS(SHORT_BUFFER, "2 are needed", hitreg_past_sample(m->world, seen, TARGET, &root, sampled, 1, &count));

    // None of these spends the round or the claim.
    FAILS(SHORT_BUFFER, "room for 0", hitreg_armoury_fire(m->armoury, 0, &m->trigger, NULL, 0, &count));
    OK(hitreg_armoury_fire(m->armoury, 0, &m->trigger, points, 1, &count));
    OK(pull(m));
    FAILS(SHORT_BUFFER, "room for 0", claim(m, 0));
    OK(claim(m, 1));

    // Requests need a referee that has had no commands.
    OK(hitreg_referee_destroy(m->referee));
    OK(hitreg_referee_create(&m->rulebook, 42, 0, &m->referee));
    FAILS(SHORT_BUFFER, "room for 0",
          hitreg_referee_handle_request(m->referee, m->world, seen, NOW, RIFLE, &m->claim, &m->zone, 1, NULL, NULL, 0,
                                        &count));
    OK(hitreg_referee_handle_request(m->referee, m->world, seen, NOW, RIFLE, &m->claim, &m->zone, 1, NULL, &verdict, 1,
                                     &count));
}

static void values_out_of_range(Match* m) {
    HitregHitbox two[2] = {good_hitbox(), good_hitbox()};
    FAILS(BAD_ARGUMENT, "head", hitreg_layout_create(two, 2, &layout));
    FAILS(BAD_ARGUMENT, "at most 128", hitreg_layout_create(two, SIZE_MAX, &layout));
    two[1].name = "\xff";
    FAILS(BAD_ARGUMENT, "hitboxes[1]: `name` is not UTF-8", hitreg_layout_create(two, 2, &layout));
    char long_name[1000] = {0};
    two[1].name = memset(long_name, 'x', sizeof long_name - 1);
    FAILS(BAD_ARGUMENT, "over 63 bytes", hitreg_layout_create(two, 2, &layout));
    two[0].shape = 3;
    FAILS(BAD_ARGUMENT, "`shape` is 3", hitreg_layout_create(two, 1, &layout));

    HitregTransform root = standing_at(0, 0);
    FAILS(BAD_ARGUMENT, "", hitreg_character_pose(m->world, TARGET, &root, NULL, 0));
    root.rotation.w = 0;
    FAILS(BAD_ARGUMENT, "", hitreg_character_place(m->world, TARGET, &root));
    FAILS(BAD_ARGUMENT, "not 256", hitreg_character_set_team(m->world, TARGET, 256));
    FAILS(BAD_ARGUMENT, "tail", hitreg_character_set_enabled(m->world, TARGET, "tail", false));
    FAILS(BAD_ARGUMENT, "", hitreg_world_record(m->world, 29, 1));
    const HitregVec3 corners[3] = {at(500, 246, 170), at(500, 246, 170), at(500, 246, 170)};
    FAILS(BAD_ARGUMENT, "indices[2]", hitreg_world_set_triangles(m->world, corners, 3, (uint32_t[]){0, 1, 3}, 1));
    // A triangle with no area is no error, and a ray can pass beside it.
    OK(hitreg_world_set_triangles(m->world, corners, 3, (uint32_t[]){0, 1, 2}, 1));

    const HitregId id = TARGET;
    FAILS(REFUSED, "too-large",
          hitreg_confirm_shotgun(m->world, &m->viewpoint, &id, 1, m->eye, points, SIZE_MAX, &verdict, 1, &count));
    FAILS(BAD_ARGUMENT, "`time.kind` is 9",
          hitreg_referee_handle_command(m->referee, NOW, NULL, 0, (HitregTime){9, m->view, 0}, &turn));
    FAILS(BAD_ARGUMENT, "there are 0 steps", hitreg_referee_get_step(m->referee, m->world, 0, NULL, &step));
    FAILS(BAD_ARGUMENT, "no shot",
          hitreg_referee_trace_shot(m->referee, m->world, &m->viewpoint, NULL, &impact, 1, &count));
    FAILS(BAD_ARGUMENT, "the rulebook has 4", hitreg_armoury_reload(m->armoury, 0, UINT32_MAX));
    FAILS(BAD_ARGUMENT, "the rulebook has 4", hitreg_armoury_ammunition(m->armoury, 0, 4, numbers));
    OK(hitreg_referee_handle_reload(m->referee, UINT32_MAX));
    FAILS(NOT_YET, "nothing to draw", hitreg_playback_frame(m->playback, 0, &view));

    HitregRecordSettings record = hitreg_default_record_settings();
    record.path = m->record;
    FAILS(IO, m->record, hitreg_record_writer_create(&record, &writer));
    const HitregSettings elsewhere = hitreg_default_settings();
    OK(hitreg_world_create(&elsewhere, &world));
    FAILS(BAD_ARGUMENT, "different origins", hitreg_referee_fly_with_command(m->referee, world, &m->viewpoint, &count));
    OK(hitreg_world_destroy(world));
    expect_that_a_shot_still_hits(m);
}

static bool call_back_in(void* context, HitregVec3 start, HitregVec3 end, double radius, HitregWallHit* hit) {
    const Match* m = context;
    EXPECT(is_near(start, m->eye) && end.x >= m->head.x && radius == 0 && hit);
    FAILS(BUSY, "the world", hitreg_character_remove(m->world, TARGET));
    FAILS(BUSY, "the world", hitreg_world_set_trace(m->world, NULL, NULL));
    FAILS(BUSY, "the world", hitreg_world_destroy(m->world));
    ++count;
    return false;
}

static void a_callback_cannot_change_what_is_in_use(Match* m) {
    count = 0;
    OK(hitreg_world_set_trace(m->world, call_back_in, m));
    OK(hitreg_past_trace(m->world, &m->viewpoint, m->eye, m->head, 0, &impact));
    OK(hitreg_confirm_hit(m->world, &m->viewpoint, TARGET, m->eye, m->head, &verdict));
    EXPECT(count == 2 && verdict.kind == HITREG_VERDICT_KIND_HIT);
}

static bool give_wild_wall(void* context, HitregVec3 start, HitregVec3 end, double radius, HitregWallHit* hit) {
    *hit = (HitregWallHit){0, *(double*)context + radius, {start.x * NAN, end.y, 0}};
    return true;
}

static void a_wild_wall_is_no_crash(Match* m) {
    for (int wild = 0; wild < 4; ++wild) {
        double distance = (double[]){NAN, INFINITY, -INFINITY, 5}[wild];
        OK(hitreg_world_set_trace(m->world, give_wild_wall, &distance));
        OK(hitreg_past_trace(m->world, &m->viewpoint, m->eye, m->head, 0, &impact));
        EXPECT(isfinite(impact.location.x) && isfinite(impact.normal.x));
    }
}

void test_bad_arguments(void) {
    run_test(null_pointers);
    run_test(null_pointers_in_structs);
    run_test(structs_of_zeros);
    run_test(stale_ids);
    run_test(wild_numbers_in_what_is_created);
    run_test(wild_numbers_from_the_host);
    run_test(wild_numbers_in_a_trace);
    run_test(a_wild_trigger_is_refused_and_recorded);
    run_test(a_wild_claim_is_refused_and_recorded);
    run_test(short_buffers);
    run_test(values_out_of_range);
    run_test(a_callback_cannot_change_what_is_in_use);
    run_test(a_wild_wall_is_no_crash);
}
