// Right answers from the calls that the example and the scenes do not make.

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "fixture.h"

static HitregImpact trace(const Match* m, const HitregViewpoint* viewpoint) {
    HitregImpact impact = {0};
    OK(hitreg_past_trace(m->world, viewpoint, m->eye, at(2000, 245, 170), 0, &impact));
    return impact;
}

// Puts the target back in the line of fire at tick 30, and looks at that.
static HitregImpact trace_next_tick(Match* m) {
    const HitregTransform root = standing_at(1000, 245);
    OK(hitreg_character_place(m->world, TARGET, &root));
    OK(hitreg_world_record(m->world, 30, 0.5));
    m->viewpoint.time = hitreg_time_of_seconds(0.5);
    return trace(m, &m->viewpoint);
}

static void queries_keep_their_precision_far_out(Match* m) {
    const HitregImpact hit = trace(m, &m->viewpoint);
    EXPECT(hit.kind == HITREG_IMPACT_KIND_CHARACTER && hit.id == TARGET && hit.is_head && hit.is_on_current_life);
    EXPECT(is_near(hit.location, at(990, 245, 170)) && is_near(hit.normal, (HitregVec3){-1, 0, 0}));

    // Floats are 1 apart here, so only an origin can tell these two rays apart.
    HitregImpact impacts[2];
    size_t count;
    OK(hitreg_past_trace(m->world, &m->viewpoint, at(1009.98, 0, 170), at(1009.98, 900, 170), 0, &impacts[0]));
    OK(hitreg_past_trace(m->world, &m->viewpoint, at(1010.02, 0, 170), at(1010.02, 900, 170), 0, &impacts[1]));
    EXPECT(impacts[0].kind == HITREG_IMPACT_KIND_CHARACTER && impacts[1].kind == HITREG_IMPACT_KIND_NOTHING);

    OK(hitreg_past_trace_all(m->world, &m->viewpoint, at(1000, 245, 300), at(1000, 245, 0), 5, impacts, 2, &count));
    EXPECT(count == 2 && is_near(impacts[0].location, at(1000, 245, 185)) &&
           is_near(impacts[1].location, at(1000, 245, 145)));
    EXPECT(strcmp(impacts[1].hitbox, "body") == 0 && strcmp(impacts[1].group, "torso") == 0);

    HitregTransform root;
    HitregSampledBox boxes[2];
    OK(hitreg_past_sample(m->world, &m->viewpoint, TARGET, &root, boxes, 2, &count));
    EXPECT(count == 2 && is_near(root.location, at(1000, 245, 0)) &&
           is_near(boxes[0].placed.transform.location, m->head));
}

static void an_area_finds_the_nearest_first_and_the_shooter_last(Match* m) {
    HitregArea area = hitreg_default_area();
    area.start = at(100, 0, 100);
    area.radius = 1000;
    area.includes_shooter = true;
    HitregImpact impacts[2];
    size_t count;
    OK(hitreg_past_sweep(m->world, &m->viewpoint, &area, impacts, 2, &count));
    EXPECT(count == 2 && impacts[0].id == TARGET && impacts[1].id == SHOOTER);

    area.kind = HITREG_AREA_KIND_CONE;
    area.end = at(2000, 0, 100);
    area.degrees = 10;
    OK(hitreg_past_sweep(m->world, &m->viewpoint, &area, impacts, 2, &count));
    EXPECT(count == 0);
    area.degrees = 40;
    OK(hitreg_past_sweep(m->world, &m->viewpoint, &area, impacts, 2, &count));
    EXPECT(count == 1);
}

// A wall across X, at the place that `context` points to.
static bool trace_wall(void* context, HitregVec3 start, HitregVec3 end, double radius, HitregWallHit* hit) {
    const double face = *(double*)context - radius;
    if (start.x > face || end.x <= face) return false;
    const double length = hypot(hypot(end.x - start.x, end.y - start.y), end.z - start.z);
    *hit = (HitregWallHit){77, length * (face - start.x) / (end.x - start.x), {-1, 0, 0}};
    return true;
}

static void the_hosts_wall_blocks_only_in_front(Match* m) {
    double wall = at(500, 0, 0).x;
    OK(hitreg_world_set_trace(m->world, trace_wall, &wall));
    HitregVerdict verdict;
    OK(hitreg_confirm_hit(m->world, &m->viewpoint, TARGET, m->eye, m->head, &verdict));
    EXPECT(verdict.kind == HITREG_VERDICT_KIND_BLOCKED && verdict.impact.kind == HITREG_IMPACT_KIND_WALL);
    EXPECT(verdict.impact.id == 77 && is_near(verdict.impact.location, at(500, 245, 170)));
    wall += 600;
    OK(hitreg_confirm_hit(m->world, &m->viewpoint, TARGET, m->eye, m->head, &verdict));
    EXPECT(verdict.kind == HITREG_VERDICT_KIND_HIT);
}

static void cover_blocks_where_it_was_seen(Match* m) {
    HitregHitbox door = hitreg_default_hitbox();
    door.name = "door";
    door.is_cover = true;
    door.extent = (HitregVec3){5, 50, 200};
    HitregLayout* layout;
    OK(hitreg_layout_create(&door, 1, &layout));
    OK(hitreg_character_add(m->world, 1, layout));
    OK(hitreg_layout_destroy(layout));
    const HitregTransform root = standing_at(500, 245);
    OK(hitreg_character_place(m->world, 1, &root));
    const HitregViewpoint earlier = m->viewpoint;
    const HitregImpact met = trace_next_tick(m);
    EXPECT(met.kind == HITREG_IMPACT_KIND_COVER && met.id == 1 && is_near(met.location, at(495, 245, 170)));
    EXPECT(trace(m, &earlier).id == TARGET);
}

static bool is_not_target(void* context, HitregId id) { return !context && id != TARGET; }

static void a_viewpoint_leaves_out_what_it_is_told(Match* m) {
    HitregViewpoint blind = m->viewpoint;
    blind.is_visible = is_not_target;
    EXPECT(trace(m, &blind).kind == HITREG_IMPACT_KIND_NOTHING);

    OK(hitreg_character_set_team(m->world, TARGET, 3));
    OK(hitreg_character_die(m->world, TARGET));
    EXPECT(!trace(m, &m->viewpoint).is_on_current_life);
    EXPECT(trace_next_tick(m).kind == HITREG_IMPACT_KIND_NOTHING);
    m->viewpoint.includes_dead = true;
    EXPECT(trace(m, &m->viewpoint).id == TARGET);
    m->viewpoint.ignored_team = 3;
    EXPECT(trace(m, &m->viewpoint).kind == HITREG_IMPACT_KIND_NOTHING);
}

static void a_hitbox_can_be_switched_off(Match* m) {
    OK(hitreg_character_set_enabled(m->world, TARGET, "HEAD", false));
    EXPECT(trace_next_tick(m).kind == HITREG_IMPACT_KIND_NOTHING);
}

static void an_earlier_life_takes_no_damage(Match* m) {
    OK(hitreg_character_respawn(m->world, TARGET));
    EXPECT(!trace(m, &m->viewpoint).is_on_current_life);
    EXPECT(trace_next_tick(m).is_on_current_life);
}

static void an_id_that_is_used_again_takes_no_damage_for_the_one_who_left(Match* m) {
    const HitregViewpoint earlier = m->viewpoint;
    OK(hitreg_character_remove(m->world, TARGET));
    OK(hitreg_character_add(m->world, TARGET, m->layout));
    EXPECT(trace_next_tick(m).is_on_current_life);
    const HitregImpact old = trace(m, &earlier);
    EXPECT(old.id == TARGET && !old.is_on_current_life);
}

static void a_rider_is_met_where_the_shooter_drew_the_vehicle(Match* m) {
    OK(hitreg_character_add(m->world, 1, m->layout));
    const HitregTransform vehicle = standing_at(3000, 0);
    OK(hitreg_character_place(m->world, 1, &vehicle));
    OK(hitreg_character_set_vehicle(m->world, TARGET, 1));
    trace_next_tick(m);
    m->viewpoint.vehicle = 1;
    m->viewpoint.vehicle_root = standing_at(3100, 0);
    EXPECT(is_near(trace(m, &m->viewpoint).location, at(1090, 245, 170)));
}

static bool is_even(void* context, uint32_t tick) { return !context && tick % 2 == 0; }

static void a_character_can_have_a_view_of_its_own(Match* m) {
    bool is_kept;
    for (uint32_t tick = 20; tick < 30; ++tick) OK(hitreg_playback_insert(m->playback, tick, tick / 60.0, &is_kept));
    HitregView view;
    // The first delay is 6 ticks.
    OK(hitreg_playback_advance(m->playback, 1 / 60.0, 30.5 / 60, &view));
    EXPECT(view.older == 24 && view.newer == 25 && fabs(view.fraction - 0.5) < 0.01);
    HitregEntityView own = {TARGET, {0, 0, 0}};
    OK(hitreg_playback_entity_view(m->playback, is_even, NULL, &own.view));
    EXPECT(own.view.older == 24 && own.view.newer == 26 && fabs(own.view.fraction - 0.25) < 0.01);
    own.view.fraction = 0.25f;
    OK(hitreg_referee_check_entity_view(m->referee, m->view, own.view, is_even, NULL));

    own.view = (HitregView){10, 12, 0};
    FAILS(REFUSED, "", hitreg_referee_check_entity_view(m->referee, m->view, own.view, is_even, NULL));
    m->viewpoint.entity_views = &own;
    m->viewpoint.entity_view_count = 1;
    EXPECT(trace(m, &m->viewpoint).kind == HITREG_IMPACT_KIND_NOTHING);
}

static void a_request_with_no_commands_counts_once(Match* m) {
    HitregVerdict verdict;
    size_t count;
    OK(hitreg_referee_destroy(m->referee));
    OK(hitreg_referee_create(&m->rulebook, 42, 0, &m->referee));
    OK(hitreg_referee_handle_ping(m->referee, 0.05));
    OK(hitreg_referee_handle_pause(m->referee, 0));
    m->claim.time = hitreg_time_of_seconds(24.5 / 60);
    OK(hitreg_referee_handle_request(m->referee, m->world, &m->viewpoint, NOW, RIFLE, &m->claim, &m->zone, 1, m->notes,
                                     &verdict, 1, &count));
    EXPECT(count == 1 && verdict.kind == HITREG_VERDICT_KIND_HIT && verdict.impact.is_head);
    FAILS(REFUSED, "already-claimed",
          hitreg_referee_handle_request(m->referee, m->world, &m->viewpoint, NOW, RIFLE, &m->claim, &m->zone, 1, NULL,
                                        &verdict, 1, &count));
}

static HitregShot pull(Match* m, uint32_t weapon) {
    HitregShot shot = {0};
    m->trigger.weapon = weapon;
    OK(hitreg_referee_handle_trigger(m->referee, m->world, &m->viewpoint, &m->trigger, &m->zone, 1, m->notes, &shot));
    return shot;
}

static void the_server_traces_what_is_not_claimed(Match* m) {
    EXPECT(!pull(m, TRACED).is_claimed);
    HitregImpact impact;
    size_t count;
    OK(hitreg_referee_trace_shot(m->referee, m->world, &m->viewpoint, m->notes, &impact, 1, &count));
    EXPECT(count == 1 && is_near(impact.location, at(990, 245, 170)));
}

static void the_server_flies_a_rocket(Match* m) {
    EXPECT(is_near(pull(m, ROCKET).direction, (HitregVec3){120000, 0, 0}));
    size_t count;
    HitregStep step;
    OK(hitreg_referee_fly_with_command(m->referee, m->world, &m->viewpoint, &count));
    OK(hitreg_referee_get_step(m->referee, m->world, 0, m->notes, &step));
    EXPECT(count == 1 && step.progress == HITREG_PROGRESS_LANDED && is_near(step.impact.location, at(985, 245, 170)));
}

static void a_withdrawn_shot_cannot_be_claimed(Match* m) {
    OK(hitreg_referee_withdraw(m->referee, pull(m, RIFLE).command));
    HitregVerdict verdict;
    size_t count;
    FAILS(
        REFUSED, "already-judged",
        hitreg_referee_handle_claim(m->referee, m->world, &m->viewpoint, NOW, 0, &m->claim, NULL, &verdict, 1, &count));
    const HitregSeenHit seen = {TARGET, "head", 0};
    OK(hitreg_notes_seen(m->notes, m->world, &seen, 1));
    OK(hitreg_notes_refusal(m->notes, "dead-shooter", "the shooter was dead"));
    OK(hitreg_record_writer_write(m->writer, m->world, &m->viewpoint, m->notes));
}

static void an_armoury_counts_rounds_and_commands(Match* m) {
    HitregVec3 volley;
    size_t count;
    uint32_t left;
    OK(hitreg_armoury_fire(m->armoury, 0, &m->trigger, &volley, 1, &count));
    EXPECT(count == 1 && is_near(volley, at(80000 / 1.25, 245, 170)));
    FAILS(REFUSED, "rate-of-fire", hitreg_armoury_fire(m->armoury, 3, &m->trigger, &volley, 1, &count));
    OK(hitreg_armoury_ammunition(m->armoury, 6, RIFLE, &left));
    EXPECT(left == 2);
    OK(hitreg_armoury_reload(m->armoury, 6, RIFLE));
    FAILS(REFUSED, "no-ammunition", hitreg_armoury_fire(m->armoury, 60, &m->trigger, &volley, 1, &count));
    OK(hitreg_armoury_ammunition(m->armoury, 100, RIFLE, &left));
    EXPECT(left == 3);
    OK(hitreg_armoury_ammunition(m->armoury, 100, SHOTGUN, &left));
    EXPECT(left == HITREG_ENDLESS);
}

// It gives its argument back if every ray hit.
static void* trace_often(void* match) {
    const Match* m = match;
    for (int ray = 0; ray < 500; ++ray) {
        HitregImpact impact;
        if (hitreg_past_trace(m->world, &m->viewpoint, m->eye, m->head, 0, &impact) || impact.id != TARGET) return NULL;
    }
    return match;
}

static void threads_share_a_world_to_read_it(Match* m) {
    pthread_t other;
    void* result = NULL;
    EXPECT(pthread_create(&other, NULL, trace_often, m) == 0);
    EXPECT(trace_often(m) == m);
    EXPECT(pthread_join(other, &result) == 0 && result == m);
}

void test_answers(void) {
    run_test(queries_keep_their_precision_far_out);
    run_test(an_area_finds_the_nearest_first_and_the_shooter_last);
    run_test(the_hosts_wall_blocks_only_in_front);
    run_test(cover_blocks_where_it_was_seen);
    run_test(a_viewpoint_leaves_out_what_it_is_told);
    run_test(a_hitbox_can_be_switched_off);
    run_test(an_earlier_life_takes_no_damage);
    run_test(an_id_that_is_used_again_takes_no_damage_for_the_one_who_left);
    run_test(a_rider_is_met_where_the_shooter_drew_the_vehicle);
    run_test(a_character_can_have_a_view_of_its_own);
    run_test(a_request_with_no_commands_counts_once);
    run_test(the_server_traces_what_is_not_claimed);
    run_test(the_server_flies_a_rocket);
    run_test(a_withdrawn_shot_cannot_be_claimed);
    run_test(an_armoury_counts_rounds_and_commands);
    run_test(threads_share_a_world_to_read_it);
}
