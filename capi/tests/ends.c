// The two ends, with a rig and weapons from files. Player 1 stands at the origin, and a target 1,000 along X.

#include <math.h>
#include <string.h>

#include "fixture.h"

typedef struct {
    HitregRig* rig;
    HitregGame game;
    HitregServer* server;
    HitregClient* client;
    HitregControls controls;
    double now;
    bool poses_bones;
    double target_x;
    int hits;
    HitregServerEvent hit;
    double told_damage;
} Duel;

static HitregTransform bone_of(void* context, const char* bone) {
    HitregTransform place = standing_at(((Duel*)context)->target_x, 0);
    place.location.z += strcmp(bone, "head") == 0 ? 300 : 100;
    return place;
}

static void pose(void* context, const uint8_t* snapshot, size_t size, const HitregStage* stage) {
    Duel* d = context;
    const HitregTransform shooter = standing_at(0, 0);
    const HitregTransform target = standing_at(d->target_x, 0);
    EXPECT(size == 2 && snapshot[1] == 'k');
    hitreg_stage_animate(stage, 1, d->rig, &shooter, NULL, 0, 0);
    if (d->poses_bones) {
        OK(hitreg_stage_pose_bones(stage, 2, d->rig, &target, bone_of, d));
    } else {
        FAILS(BAD_ARGUMENT, "no clip named", hitreg_stage_animate(stage, 2, d->rig, &target, "dance", 0, 0));
        hitreg_stage_animate(stage, 2, d->rig, &target, "run", 0, 0);
    }
}

static float speed(void* context, const uint8_t* input, size_t size) {
    (void)context;
    return size == 1 ? input[0] : 0;
}

static void start(Duel* d, Match* m) {
    *d = (Duel){.game = hitreg_default_game(), .controls = hitreg_default_controls(), .target_x = 1000};
    OK(hitreg_rig_load(REPOSITORY "/game/src/world/character.toml", &d->rig));
    d->game.world = m->world;
    d->game.weapon_file = REPOSITORY "/examples/arsenal.toml";
    d->game.pose = pose;
    d->game.speed = speed;
    d->game.context = d;
    d->controls.muzzle = at(0, 0, 100);
    d->controls.aim.x = 1;
    OK(hitreg_server_create(&d->game, 1, 0, &d->server));
    OK(hitreg_client_create(&d->game, &d->client));
    OK(hitreg_server_join(d->server, 1));
}

static void finish(Duel* d) {
    OK(hitreg_server_destroy(d->server));
    OK(hitreg_client_destroy(d->client));
    OK(hitreg_rig_destroy(d->rig));
}

static void serve(Duel* d) {
    HitregServerEvent event;
    while (hitreg_server_poll(d->server, d->now, &event) == HITREG_STATUS_OK) {
        if (event.kind == HITREG_SERVER_EVENT_KIND_TURN) {
            EXPECT(event.player == 1 && event.size == 1);
            OK(hitreg_server_play(d->server, at(0, 0, 100)));
            FAILS(OUT_OF_TURN, "play", hitreg_server_play(d->server, at(0, 0, 100)));
        } else if (event.kind == HITREG_SERVER_EVENT_KIND_SNAPSHOT) {
            OK(hitreg_server_send(d->server, (const uint8_t*)"ok", 2));
        } else if (event.kind == HITREG_SERVER_EVENT_KIND_DATAGRAM) {
            OK(hitreg_client_receive(d->client, event.bytes, event.size, d->now));
        } else if (event.kind == HITREG_SERVER_EVENT_KIND_HIT) {
            d->hit = event;
            d->hits += 1;
            OK(hitreg_server_rule_on(d->server, true, event.damage / 2));
        }
    }
    EXPECT(strcmp(hitreg_last_code(), "not-yet") == 0);
}

static void play(Duel* d, int ticks) {
    for (const uint8_t still = 0; ticks > 0; --ticks, d->now += 1 / 60.0) {
        serve(d);
        HitregClientEvent event;
        while (hitreg_client_poll(d->client, d->now, &event) == HITREG_STATUS_OK) {
            if (event.kind == HITREG_CLIENT_EVENT_KIND_COMMAND) {
                OK(hitreg_client_command(d->client, &still, 1, &d->controls));
                d->controls.trigger = NULL;
            } else if (event.kind == HITREG_CLIENT_EVENT_KIND_DATAGRAM) {
                OK(hitreg_server_receive(d->server, 1, event.bytes, event.size, d->now));
            } else if (event.kind == HITREG_CLIENT_EVENT_KIND_JUDGED && event.hit_count > 0) {
                d->told_damage = event.hits[0].damage;
            }
        }
    }
}

static void shoot(Duel* d, const char* weapon) {
    play(d, 30);
    d->controls.trigger = weapon;
    play(d, 15);
}

static void a_hit_has_the_damage_of_the_weapon_file(Match* m) {
    Duel d;
    start(&d, m);
    OK(hitreg_server_set_own(d.server, 1, (const uint8_t*)"abc", 3));
    shoot(&d, "carbine");
    EXPECT(d.hits == 1 && d.hit.player == 1 && d.hit.victim == 2 && strcmp(d.hit.weapon, "carbine") == 0);
    EXPECT(d.hit.damage == 26 && d.told_damage == 13 && fabs(d.hit.location.x - at(1000, 0, 0).x) < 30);

    uint32_t magazine, reserve;
    OK(hitreg_client_ammunition(d.client, "carbine", &magazine, &reserve));
    EXPECT(magazine == 29);
    HitregFrame frame;
    OK(hitreg_client_frame(d.client, d.now, &frame));
    EXPECT(frame.player == 1 && frame.older.size == 2 && frame.own.size == 3 && frame.own.bytes[2] == 'c');
    finish(&d);
}

static void a_rig_follows_the_hosts_own_bones(Match* m) {
    Duel d;
    start(&d, m);
    d.poses_bones = true;
    d.controls.aim = (HitregVec3){1000, 0, 205};
    shoot(&d, "carbine");
    EXPECT(d.hits == 1 && strcmp(d.hit.hitbox, "head") == 0);
    finish(&d);
}

static void the_dead_take_no_hits_and_a_loadout_holds(Match* m) {
    Duel d;
    start(&d, m);
    OK(hitreg_server_die(d.server, 2));
    shoot(&d, "carbine");
    float fraction;
    bool is_dead = false;
    OK(hitreg_client_drawn_character(d.client, 2, &fraction, &is_dead));
    EXPECT(d.hits == 0 && is_dead);

    OK(hitreg_server_respawn(d.server, 2));
    shoot(&d, "carbine");
    const char* grenade = "grenade";
    OK(hitreg_server_set_loadout(d.server, 1, &grenade, 1));
    shoot(&d, "carbine");
    shoot(&d, "grenade");
    HitregVec3 location;
    size_t count = 0;
    OK(hitreg_client_projectiles(d.client, &location, 1, &count));
    EXPECT(d.hits == 1 && count == 1 && location.x > at(100, 0, 0).x);

    OK(hitreg_server_kick(d.server, 1));
    play(&d, 2);
    HitregClientEvent event;
    FAILS(ENDED, "kicked", hitreg_client_poll(d.client, d.now, &event));
    finish(&d);
}

static void mistakes_are_named(Match* m) {
    Duel d;
    start(&d, m);
    HitregServerEvent event;
    OK(hitreg_server_poll(d.server, 0, &event));
    FAILS(OUT_OF_TURN, "`send`", hitreg_server_poll(d.server, 0, &event));
    FAILS(OUT_OF_TURN, "command", hitreg_client_command(d.client, NULL, 0, &d.controls));
    FAILS(BAD_ARGUMENT, "`now`", hitreg_server_poll(d.server, NAN, &event));
    FAILS(BAD_ARGUMENT, "`now`", hitreg_client_receive(d.client, NULL, 0, 1e300));
    FAILS(BAD_ARGUMENT, "joined already", hitreg_server_join(d.server, 1));
    FAILS(UNKNOWN_ID, "player 7", hitreg_server_set_own(d.server, 7, NULL, 0));
    FAILS(BAD_ARGUMENT, "shot 3", hitreg_client_claim(d.client, 3, NULL, 0));
    d.controls.trigger = "carbide";
    FAILS(BAD_ARGUMENT, "carbide", hitreg_client_fire(d.client, &d.controls, NULL));

    // The callback has not looked at this failure.
    d.target_x = NAN;
    while (hitreg_server_poll(d.server, 0.1, &event) == HITREG_STATUS_OK) {
        if (event.kind == HITREG_SERVER_EVENT_KIND_SNAPSHOT) break;
    }
    FAILS(BAD_ARGUMENT, "cannot be posed", hitreg_server_send(d.server, (const uint8_t*)"ok", 2));

    HitregClient* client;
    HitregRig* rig;
    FAILS(BAD_ARGUMENT, "absent.toml", hitreg_rig_load("absent.toml", &rig));
    d.game.speed = NULL;
    FAILS(BAD_ARGUMENT, "moving_scatter", hitreg_client_create(&d.game, &client));
    d.game.world = NULL;
    FAILS(NULL, "`world`", hitreg_client_create(&d.game, &client));
    finish(&d);
}

void test_ends(void) {
    run_test(a_hit_has_the_damage_of_the_weapon_file);
    run_test(a_rig_follows_the_hosts_own_bones);
    run_test(the_dead_take_no_hits_and_a_loadout_holds);
    run_test(mistakes_are_named);
}
