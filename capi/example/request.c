// Judges one of Unreal's score requests. The defaults are in Unreal's units: centimetres, with Z up.
#include <hitreg.h>
#include <stdio.h>

#define CHECK(call)                       \
    if ((call) != HITREG_STATUS_OK) {     \
        puts(hitreg_last_message());      \
        return 1;                         \
    }

enum { SHOOTER = 1, VICTIM = 7 };

int main(void) {
    // Once a match: the weapons, the hitboxes and the world.
    HitregWeapon rifle = hitreg_default_weapon();
    HitregRulebook rulebook = hitreg_default_rulebook();
    rulebook.weapons = &rifle;
    rulebook.weapon_count = 1;
    rulebook.takes_seconds = true;  // Unreal's HitTime. Send views once you can, since only those are exact.
    rulebook.rounding = 1;          // FVector_NetQuantize
    HitregHitbox head = hitreg_default_hitbox();
    head.name = "head";
    head.extent = (HitregVec3){12, 12, 12};
    head.offset.location.z = 170;
    HitregLayout* layout;
    HitregWorld* world;
    CHECK(hitreg_layout_create(&head, 1, &layout));
    CHECK(hitreg_world_create(&rulebook.settings, &world));

    // For each player: a character, and a referee for their requests.
    HitregReferee* referee;
    CHECK(hitreg_character_add(world, SHOOTER, layout));
    CHECK(hitreg_character_add(world, VICTIM, layout));
    CHECK(hitreg_referee_create(&rulebook, 42, 0, &referee));

    // Once a tick, in place of SaveFramePackage: pose everyone, and record.
    double now = 0;
    for (uint32_t tick = 0; tick < 30; ++tick) {
        HitregTransform shooter = {{0, 0, 0}, {0, 0, 0, 1}};
        HitregTransform victim = {{1000, tick * 10.0, 0}, {0, 0, 0, 1}};
        now = tick / 60.0;
        CHECK(hitreg_character_place(world, SHOOTER, &shooter));
        CHECK(hitreg_character_place(world, VICTIM, &victim));
        CHECK(hitreg_world_record(world, tick, now));
    }

    // In ServerScoreRequest_Implementation. The other two requests set `kind` and their own fields.
    HitregClaim claim = hitreg_default_claim();
    claim.victim = VICTIM;
    claim.trace_start = (HitregVec3){0, 0, 170};
    claim.hit_location = (HitregVec3){1000, 205, 170};
    claim.time = hitreg_time_of_seconds(20.5 / 60);
    HitregViewpoint viewpoint = hitreg_default_viewpoint();
    viewpoint.shooter = SHOOTER;
    // The way that the server has had the shooter's muzzle go lately. Take the weapon from the server too.
    HitregMuzzleZone muzzle = {{-50, 0, 170}, {0, 0, 170}, 30};
    uint32_t weapon = 0;
    HitregVerdict verdict;  // A shotgun needs one for each pellet.
    size_t count;
    CHECK(hitreg_referee_handle_request(referee, world, &viewpoint, now, weapon, &claim, &muzzle, 1, NULL, &verdict, 1,
                                        &count));
    puts(verdict.kind == HITREG_VERDICT_KIND_HIT ? verdict.impact.hitbox : "no hit");

    hitreg_referee_destroy(referee);
    hitreg_world_destroy(world);
    hitreg_layout_destroy(layout);
    return verdict.kind != HITREG_VERDICT_KIND_HIT;
}
