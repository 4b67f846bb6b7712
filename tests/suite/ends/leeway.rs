//! Claims that miss their hitbox by a little.

use hitreg::protocol::BulletHit;

use super::*;

const HEAD: u8 = 0;
const BODY: u8 = 1;

/// Bob is 10 m ahead. He has a head of radius 10 cm on a body that reaches 30 cm each way, and 0.5 m before that an arm
/// of radius 10 cm. Returns the hitbox that counts for a level shot at `height` above his neck and `aside` to the right.
fn judged(leeway: f32, [aside, height]: [f32; 2], named: Option<u8>, has_wall: bool) -> Option<String> {
    let rifle = "name = 'rifle', kind = 'hitscan', damage = 20, fire_delay = 1";
    let mut bout = Bout::with(Space::godot(), &[rifle], |rulebook| rulebook.leeway = leeway);
    let hitboxes = [
        Hitbox::sphere("head", 0.1).at([0.0, 0.1, 0.0]),
        Hitbox::cuboid("body", [0.3; 3]).at([0.0, -0.3, 0.0]),
        Hitbox::sphere("arm", 0.1).at([0.0, -0.3, 0.8]),
    ];
    bout.game.layout = Layout::new(hitboxes).unwrap();
    if has_wall {
        bout.game
            .physics
            .insert_collider(ColliderBuilder::cuboid(9.0, 9.0, 0.001).translation([0.0, 0.0, -9.89].into()), None);
        bout.game.physics.step();
    }
    bout.join(ALICE, ping(60.0), [0.0, aside, 1.5 + height]).claims_by_hand = true;
    bout.put(BOB, [10.0, 0.0, 1.5]);
    bout.run(1.5);
    bout.tap(ALICE, "rifle");
    let seat = bout.seat(ALICE);
    let fired =
        seat.events.iter().find_map(|event| if let client::Event::Fired(shot) = event { Some(shot.id) } else { None });
    match named {
        Some(hitbox) => {
            seat.client.claim_hits(fired.unwrap(), &[BulletHit { pellet: 0, victim: BOB, hitbox }]).unwrap()
        }
        None => seat.client.claim(fired.unwrap(), &[BOB]).unwrap(),
    }
    bout.run(0.3);
    bout.hits.pop().map(|(_, hit)| hit.hitbox)
}

#[test]
fn a_claim_counts_if_it_misses_by_less_than_the_leeway_which_is_none_by_default() {
    assert_eq!(Bout::new(&[]).rulebook.leeway, 0.0);
    for named in [Some(HEAD), None] {
        let results = [(0.0, 0.11), (0.015, 0.11), (0.015, 0.12)]
            .map(|(leeway, aside)| judged(leeway, [aside, 0.1], named, false));
        assert_eq!(results.each_ref().map(Option::as_deref), [None, Some("head"), None]);
    }
}

#[test]
fn leeway_gives_the_named_hitbox_only_past_what_the_ray_barely_enters() {
    let hitbox = |place, named| judged(0.015, place, named, false).unwrap();
    assert_eq!(hitbox([0.0, -0.01], Some(HEAD)), "head");
    assert_eq!(hitbox([0.0, -0.01], None), "body");
    assert_eq!(hitbox([0.0, -0.02], Some(HEAD)), "body");
    assert_eq!(hitbox([0.09, -0.3], Some(BODY)), "body");
    assert_eq!(hitbox([0.08, -0.3], Some(BODY)), "arm");
    assert_eq!(hitbox([0.08, -0.3], Some(200)), "arm");
}

#[test]
fn leeway_does_not_reach_through_a_thin_wall_that_the_head_is_just_behind() {
    assert_eq!(judged(0.02, [0.0, 0.1], Some(HEAD), true), None);
}
