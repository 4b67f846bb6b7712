// An engine that animates and traces by itself, and makes one slip. Usage: hitreg-engine SLIP RECORD [LEEWAY]
//
// Player 1 fires from the origin at a target 1,000 along X, who strafes, rests and swings two limbs. A snapshot is its
// time.

#include <hitreg.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call)                                     \
    if ((call) != HITREG_STATUS_OK) {                   \
        fprintf(stderr, "%s\n", hitreg_last_message()); \
        exit(1);                                        \
    }

enum { SHOOTER = 1, TARGET = 2, PARTS = 4, FRAMES_A_SECOND = 144, SECONDS = 60 };
static const double TICK = 1 / 60.0;
static const char* const NAMES[PARTS] = {"head", "chest", "arm", "leg"};
static const HitregVec3 EYE = {0, 0, 150};

typedef struct {
    HitregTransform root;
    HitregBox boxes[PARTS];
} Figure;

static const char* slip;
static HitregLayout* layout;
static HitregServer* server;
static HitregClient* client;
// The moments that the last two frames and the last two ticks have shown, newest first.
static double frames[2], ticks[2];
static int seen_hits, same_box;
static int seen_in[SECONDS * 61];

static bool slips(const char* name) { return strcmp(slip, name) == 0; }

static double mix(double from, double to, double share) { return from + (to - from) * share; }

static HitregVec3 between(HitregVec3 from, HitregVec3 to, double share) {
    return (HitregVec3){mix(from.x, to.x, share), mix(from.y, to.y, share), mix(from.z, to.z, share)};
}

static double apart(HitregVec3 from, HitregVec3 to) {
    return hypot(hypot(to.x - from.x, to.y - from.y), to.z - from.z);
}

// A capsule that hangs from a joint at `height`, and is turned about X.
static HitregBox limb(double aside, double height, double radius, double half_height, double angle) {
    const HitregVec3 centre = {0, aside + half_height * sin(angle), height - half_height * cos(angle)};
    return (HitregBox){{centre, {sin(angle / 2), 0, 0, cos(angle / 2)}}, {radius, radius, half_height}};
}

// In a snapshot, with the boxes relative to the root.
static Figure posed(double time) {
    const double swing = sin(time * 9);
    const HitregTransform root = {{1000, fmax(300 * sin(time * 1.7), -200), 0}, {0, 0, 0, 1}};
    return (Figure){root,
                    {limb(3 * swing, 182, 12, 12, 0), limb(0, 155, 17, 32, 0.1 * swing),
                     limb(24, 150, 6, 30, 0.9 + 0.6 * swing), limb(0, 92, 9, 46, 0.5 * swing)}};
}

// Between two snapshots, which are two ticks apart.
static Figure blended(double time) {
    const double older_time = floor(time / (2 * TICK)) * 2 * TICK, share = (time - older_time) / (2 * TICK);
    Figure figure = posed(older_time);
    const Figure newer = posed(older_time + 2 * TICK);
    figure.root.location = between(figure.root.location, newer.root.location, share);
    for (int part = 0; part < PARTS; ++part) {
        HitregTransform* from = &figure.boxes[part].transform;
        const HitregTransform to = newer.boxes[part].transform;
        const double x = mix(from->rotation.x, to.rotation.x, share), w = mix(from->rotation.w, to.rotation.w, share);
        from->location = between(from->location, to.location, share);
        from->rotation = (HitregQuat){x / hypot(x, w), 0, 0, w / hypot(x, w)};
    }
    return figure;
}

static Figure on_root(Figure figure, HitregTransform root) {
    figure.root = root;
    for (int part = 0; part < PARTS; ++part) {
        HitregVec3* at = &figure.boxes[part].transform.location;
        *at = (HitregVec3){at->x + root.location.x, at->y + root.location.y, at->z + root.location.z};
    }
    return figure;
}

static Figure in_world(double root_time, double clip_time) {
    return on_root(blended(clip_time), blended(root_time).root);
}

static void pose(void* context, const uint8_t* snapshot, size_t size, const HitregStage* stage) {
    (void)context;
    double time;
    memcpy(&time, snapshot, size);
    const Figure target = on_root(posed(time), posed(time).root);
    const HitregTransform origin = {{-50, 0, 0}, {0, 0, 0, 1}};
    CHECK(hitreg_stage_place(stage, SHOOTER, layout, &origin));
    CHECK(hitreg_stage_pose(stage, TARGET, layout, &target.root, target.boxes, PARTS));
}

static Figure on_screen(void) {
    const double now = frames[0];
    if (slips("stale-reported")) return in_world(ticks[1], ticks[1]);
    if (slips("extrapolated")) return in_world(now + TICK, now + TICK);
    if (slips("attachment")) return in_world(now, frames[1]);
    if (slips("free-clips")) return in_world(now, now * 1.1 + 0.3);
    Figure figure = blended(now);
    HitregTransform root = figure.root;
    if (slips("floating")) root.location.z += 5;
    if (slips("misplaced")) figure.boxes[0].transform.location.z += 6;
    if (slips("turned-capsules")) figure.boxes[1].transform.rotation = (HitregQuat){sqrt(0.5), 0, 0, sqrt(0.5)};
    return on_root(figure, root);
}

// A collider that is moved is found there after the next physics step, and a kinematic one a step later still.
static Figure colliders(void) {
    if (slips("stale")) return in_world(ticks[0], ticks[0]);
    if (slips("kinematic")) return in_world(ticks[1], ticks[1]);
    return on_screen();
}

static double distance_to(HitregBox box, HitregVec3 point) {
    const HitregVec3 centre = box.transform.location;
    const double angle = 2 * atan2(box.transform.rotation.x, box.transform.rotation.w);
    const double y = point.y - centre.y, z = point.z - centre.z;
    double local[3] = {point.x - centre.x, y * cos(angle) + z * sin(angle), z * cos(angle) - y * sin(angle)};
    const int axis = slips("y-capsules") || slips("declared-y-capsules") ? 1 : 2;
    local[axis] = fmax(fabs(local[axis]) - (box.extent.z - box.extent.x), 0);
    const double radius = box.extent.x + (slips("larger") ? 2 : 0) - (slips("smaller") ? 2 : 0);
    return hypot(hypot(local[0], local[1]), local[2]) - radius;
}

// Marches along the ray, and notes where it stops.
static void trace(const Figure* figure, HitregVec3 from, HitregVec3 to, HitregDrawing* drawing) {
    for (double gone = 0, step = 0; gone < 1300; gone += step) {
        const HitregVec3 point = between(from, to, gone / apart(from, to));
        step = 1000;
        for (uint32_t part = 0; part < PARTS; ++part) {
            step = fmin(step, distance_to(figure->boxes[part], point));
            if (step < 1e-5) {
                drawing->stop = HITREG_STOP_KIND_HITBOX;
                drawing->hitbox_index = part;
                drawing->location = point;
                return;
            }
        }
    }
}

static void claim_and_report(const HitregClientEvent* fired) {
    const Figure drawn = on_screen(), solid = colliders();
    HitregDrawing drawing = hitreg_default_drawing();
    drawing.victim = TARGET;
    drawing.root = drawn.root;
    drawing.boxes = drawn.boxes;
    drawing.box_count = PARTS;
    trace(&solid, fired->muzzle, fired->locations[0], &drawing);
    CHECK(hitreg_client_report_drawing(client, fired->command, &drawing));
    if (drawing.stop == HITREG_STOP_KIND_HITBOX) {
        const HitregBulletHit hit = {.victim = TARGET, .hitbox_index = (uint8_t)drawing.hitbox_index};
        CHECK(hitreg_client_claim_hits(client, fired->command, &hit, 1));
        seen_in[fired->command] = hit.hitbox_index;
        seen_hits += 1;
    }
}

static void serve(double now) {
    static int tick;
    HitregServerEvent event;
    while (hitreg_server_poll(server, now, &event) == HITREG_STATUS_OK) {
        if (event.kind == HITREG_SERVER_EVENT_KIND_TURN) {
            CHECK(hitreg_server_play(server, EYE));
        } else if (event.kind == HITREG_SERVER_EVENT_KIND_SNAPSHOT) {
            const double time = tick++ * TICK;
            CHECK(hitreg_server_send(server, (const uint8_t*)&time, sizeof time));
        } else if (event.kind == HITREG_SERVER_EVENT_KIND_DATAGRAM) {
            CHECK(hitreg_client_receive(client, event.bytes, event.size, now));
        }
    }
}

// Moves on to the moment that is shown `now`, and keeps the one before.
static bool show(double now, double moments[2]) {
    HitregFrame frame;
    if (hitreg_client_frame(client, now, &frame) != HITREG_STATUS_OK) return false;
    moments[1] = moments[0];
    moments[0] = mix(frame.view.older, frame.view.newer, frame.view.fraction) * TICK;
    return true;
}

static void poll_client(double now, HitregControls controls) {
    if (!slips("tick-view")) controls.trigger = NULL;
    HitregClientEvent event;
    while (hitreg_client_poll(client, now, &event) == HITREG_STATUS_OK) {
        if (event.kind == HITREG_CLIENT_EVENT_KIND_COMMAND) {
            show(now, ticks);
            CHECK(hitreg_client_command(client, NULL, 0, &controls));
        } else if (event.kind == HITREG_CLIENT_EVENT_KIND_DATAGRAM) {
            CHECK(hitreg_server_receive(server, SHOOTER, event.bytes, event.size, now));
        } else if (event.kind == HITREG_CLIENT_EVENT_KIND_FIRED) {
            claim_and_report(&event);
        } else if (event.kind == HITREG_CLIENT_EVENT_KIND_JUDGED && event.hit_count == 1) {
            same_box += event.hits[0].hitbox_index == seen_in[event.command];
        }
    }
}

static bool low_wall(void* context, HitregVec3 start, HitregVec3 end, double radius, HitregWallHit* hit) {
    (void)context, (void)radius;
    const double share = (800 - start.x) / (end.x - start.x);
    hit->distance = share * apart(start, end);
    return share >= 0 && share <= 1 && mix(start.z, end.z, share) < 110;
}

static void start(const char* record, double leeway) {
    HitregHitbox hitboxes[PARTS];
    for (int part = 0; part < PARTS; ++part) {
        hitboxes[part] = hitreg_default_hitbox();
        hitboxes[part].name = NAMES[part];
        hitboxes[part].shape = HITREG_SHAPE_CAPSULE;
        hitboxes[part].extent = posed(0).boxes[part].extent;
        if (slips("declared-y-capsules")) hitboxes[part].axis = HITREG_AXIS_Y;
    }
    CHECK(hitreg_layout_create(hitboxes, PARTS, &layout));
    HitregWorld* world;
    const HitregSettings settings = hitreg_default_settings();
    CHECK(hitreg_world_create(&settings, &world));
    if (slips("missing-wall")) CHECK(hitreg_world_set_trace(world, low_wall, NULL));
    HitregGame game = hitreg_default_game();
    game.world = world;
    game.weapon_file = REPOSITORY "/capi/example/weapons.toml";
    game.pose = pose;
    game.leeway = leeway;
    CHECK(hitreg_server_create(&game, 1, 0, &server));
    CHECK(hitreg_server_keep_records(server, record));
    CHECK(hitreg_server_join(server, SHOOTER));
    CHECK(hitreg_client_create(&game, &client));
    CHECK(hitreg_world_destroy(world));
}

int main(int count, char** arguments) {
    if (count < 3) return 2;
    slip = arguments[1];
    start(arguments[2], count > 3 ? atof(arguments[3]) : 0);
    HitregControls controls = hitreg_default_controls();
    controls.muzzle = EYE;
    controls.claim_by_hand = true;
    for (int frame = 0; frame < SECONDS * FRAMES_A_SECOND; ++frame) {
        const double now = (double)frame / FRAMES_A_SECOND;
        serve(now);
        poll_client(now, controls);
        if (!show(now, frames)) continue;
        const HitregVec3 part = on_screen().boxes[frame % 7 % PARTS].transform.location;
        controls.aim = (HitregVec3){part.x, part.y + 12 * sin(frame * 1.3), part.z - EYE.z + 20 * sin(frame * 0.7)};
        controls.trigger = now > 1 && now < SECONDS - 1 ? "rifle" : NULL;
        if (slips("tick-view")) continue;
        CHECK(hitreg_client_fire(client, &controls, NULL));
        poll_client(now, controls);
    }
    printf("%s: %d of %d seen hits confirmed in the same hitbox\n", slip, same_box, seen_hits);
    CHECK(hitreg_server_destroy(server));
    CHECK(hitreg_client_destroy(client));
    CHECK(hitreg_layout_destroy(layout));
    const bool is_exact = slips("none") || slips("declared-y-capsules");
    return is_exact && same_box != seen_hits;
}
