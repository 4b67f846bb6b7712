//! The weapons of `examples/arsenal.toml` in other worlds than Unreal's. The values are worked out from that file.

use hitreg::weapons::Weapon;
use hitreg::{RulebookError, protocol::Ending};

use super::*;

#[test]
fn every_seen_hit_of_every_weapon_confirms_in_any_unit_and_up_axis() {
    let pellets = "name = 'pump', kind = 'shotgun', pellets = 8, scatter = 60, damage = 5, fire_delay = 0.5";
    for space in Space::all() {
        for weapon in ["gun", "pump", "carbine", "grenade", "beam", "bow", "longshot", "seeker", "sword"] {
            let mut bout = Bout::with(space.clone(), &[GUN, pellets], |_| {}).duel(bad_link(), 1.8);
            bout.strafer = Some(BOB);
            for _ in 0..8 {
                bout.hold(ALICE, weapon, 0.9);
                bout.run(0.4);
            }
            bout.run(2.5);
            let [seen, confirmed] = bout.agreement(ALICE);
            assert!(seen >= 3 && seen == confirmed, "{weapon} in {}: {confirmed} of {seen}", space.units.name());
            assert_eq!((bout.refusals(ALICE), &bout.errors), (vec![], &vec![]), "{weapon}");
        }
    }
}

#[test]
fn a_hit_has_the_files_damage_for_its_distance_in_any_unit() {
    for space in Space::all() {
        // Its surface is at 32.5 m, which is halfway from 15 m to the 50 m at which 70% is left.
        let mut bout = Bout::with(space.clone(), &[], |_| {}).duel(ping(60.0), 32.8);
        bout.tap(ALICE, "carbine");
        bout.run(0.5);
        let [(_, hit)] = &bout.hits[..] else { panic!("{:?}", bout.hits) };
        assert_eq!((hit.shooter, hit.victim, &*hit.weapon, &*hit.hitbox), (ALICE, BOB, "carbine", "body"));
        assert!((hit.damage - 26.0 * 0.85).abs() < 0.01, "{}", hit.damage);
        assert!((space.metres(hit.location)[0] - 32.5).abs() < 0.02);
    }
}

#[test]
fn an_arrow_falls_and_a_zeroed_bullet_comes_back_to_the_aim_in_any_unit() {
    for space in Space::all() {
        // At 60 m/s, 30 m take 0.5 s, in which it falls 1.225 m.
        for (weapon, target) in [("bow", [30.0, 0.0, 3.775]), ("longshot", [100.0, 0.0, 5.0])] {
            let mut bout = Bout::with(space.clone(), &[], |_| {});
            bout.join(ALICE, ping(60.0), [0.0, 0.0, 5.0]);
            bout.put(BOB, [target[0] + 0.3, 0.0, target[2]]);
            bout.run(1.0);
            bout.hold(ALICE, weapon, 1.0);
            bout.run(1.0);
            let height = space.metres(bout.hits[0].1.location)[2];
            assert!((height - target[2]).abs() < 0.01, "{weapon} in {}: {height}", space.units.name());
        }
    }
}

#[test]
fn a_sword_swings_from_the_left_and_recoil_goes_up_and_to_the_right_in_either_handedness() {
    let kicker = "name = 'kicker', kind = 'hitscan', damage = 1, fire_delay = 0.1, recoil = [[10, 20]]";
    for space in Space::all() {
        let [left, right, kicked] = [2, 3, 4].map(PlayerId);
        let mut bout = Bout::with(space.clone(), &[kicker], |_| {});
        bout.join(ALICE, ping(60.0), [0.0, 0.0, 1.5]);
        bout.put(right, [1.0, 1.0, 1.5]);
        bout.put(left, [1.0, -1.0, 1.5]);
        // The tangents of 20 and 10 degrees.
        bout.put(kicked, [10.0, 3.64, 1.5 + 1.76]);
        bout.run(1.0);
        bout.tap(ALICE, "sword");
        bout.run(1.0);
        bout.hold(ALICE, "kicker", 0.15);
        assert_eq!(bout.seat(ALICE).client.weapon("kicker").unwrap().recoil, [10.0, 20.0]);
        bout.run(0.5);
        assert_eq!(Vec::from_iter(bout.hits.iter().map(|(_, hit)| hit.victim)), [left, right, kicked]);
    }
}

#[test]
fn a_blast_falls_off_and_pushes_in_the_worlds_own_units() {
    for space in Space::all() {
        let mut bout = Bout::with(space.clone(), &[], |_| {});
        bout.join(ALICE, ping(60.0), [0.0, 0.0, 8.0]).aim = Aim::Along([0.0, 0.0, -1.0]);
        // The grenade hits the first, whose top is at 3 m, with its centre 5 cm higher. The second's surface is 2.75 m
        // from there, which is halfway from 90 at 1 m to 10 at 4.5 m.
        bout.put(BOB, [0.0, 0.0, 2.7]);
        bout.put(PlayerId(3), [3.05, 0.0, 3.05]);
        bout.run(1.0);
        bout.tap(ALICE, "grenade");
        bout.run(1.0);
        assert_eq!(bout.damage_to(BOB), 90.0);
        let (_, splash) = bout.hits.last().unwrap();
        assert!(splash.strike.is_splash && (splash.damage - 50.0).abs() < 0.5, "{splash:?}");
        assert!((space.metres(splash.strike.push.into())[0] - 7.0 * 50.0 / 90.0).abs() < 0.05);
    }
}

#[test]
fn a_runner_scatters_alike_on_both_ends() {
    let wild = "name = 'wild', kind = 'hitscan', damage = 1, fire_delay = 0.1, moving_scatter = 60";
    let [still, running] = [false, true].map(|runs| {
        let mut bout = Bout::new(&[wild]).duel(bad_link(), 20.0);
        bout.seat(ALICE).runs = runs;
        bout.hold(ALICE, "wild", 10.0);
        bout.run(1.0);
        bout.agreement(ALICE)
    });
    assert!(still[0] >= 100 && still[0] == still[1], "{still:?}");
    assert!((5..60).contains(&running[0]) && running[0] == running[1], "{running:?}");
}

#[test]
fn snapshots_can_come_by_the_games_own_transport() {
    let mut bout = Bout::new(&[GUN]);
    bout.has_own_transport = true;
    let mut bout = bout.duel(bad_link(), 10.0);
    bout.strafer = Some(BOB);
    bout.hold(ALICE, "gun", 5.0);
    bout.run(1.0);
    let [seen, confirmed] = bout.agreement(ALICE);
    assert!(seen >= 45 && seen == confirmed, "{confirmed} of {seen}");
}

#[test]
fn a_snapshot_of_many_datagrams_arrives_whole_and_one_over_the_limit_is_an_error() {
    let mut bout = Bout::new(&[GUN]);
    (3..300).for_each(|id| bout.put(PlayerId(id), [-5.0, id as f32, 1.5]));
    let mut bout = bout.duel(ping(60.0), 10.0);
    bout.tap(ALICE, "gun");
    bout.run(0.3);
    assert_eq!((bout.damage_to(BOB), bout.seat(ALICE).client.newest().unwrap().snapshot.len()), (20.0, 299));

    (300..5000).for_each(|id| bout.put(PlayerId(id), [-5.0, id as f32, 1.5]));
    bout.run(0.05);
    assert!(matches!(bout.errors[..], [EndError::TooLarge { what: "the snapshot", .. }, ..]), "{:?}", bout.errors);
}

#[test]
fn a_hit_test_of_ones_own_claims_by_hand() {
    let mut bout = Bout::new(&[GUN]).duel(ping(60.0), 10.0);
    bout.seat(ALICE).claims_by_hand = true;
    bout.tap(ALICE, "gun");
    let client::Event::Fired(shot) = bout.seat(ALICE).events.remove(0) else { panic!() };
    bout.run(0.1);
    assert_eq!(bout.seat(ALICE).client.claim(shot.id, &[BOB]), Ok(()));
    assert_eq!(bout.seat(ALICE).client.claim(shot.id, &[BOB]), Err(EndError::UnknownShot(shot.id)));
    assert_eq!(bout.damage_to(BOB), 0.0);
    bout.run(0.2);
    assert_eq!(bout.damage_to(BOB), 20.0);
}

#[test]
fn weapons_that_are_made_in_code_need_units_and_names() {
    let made = |rulebook: Rulebook| ClientEnd::<Balls>::new(&rulebook).map(drop);
    let with = |weapon: Weapon| Rulebook::new(60.0, 0.05..=0.15, [weapon]);
    let pistol = || Weapon::hitscan(300.0, 0.1);
    assert_eq!(made(with(pistol().named("pistol", 1.0, 2.0))), Err(RulebookError::NoUnits));
    assert_eq!(made(with(pistol()).in_units(Units::METRES_Y_UP)), Err(RulebookError::Unnamed(0)));

    let add = |rulebook: &mut Rulebook| rulebook.weapons.push(pistol().named("pistol", 7.0, 9.0));
    let mut bout = Bout::with(Space::godot(), &[], add).duel(ping(60.0), 10.0);
    bout.tap(ALICE, "pistol");
    bout.run(0.3);
    assert_eq!(bout.damage_to(BOB), 7.0);
}

#[test]
fn a_client_with_another_rulebook_ends_and_says_why() {
    type Change = fn(&mut Rulebook);
    let cases: [(Change, _); 3] = [
        (|rulebook| rulebook.weapons[0].fire_delay = 0.2, Ending::WrongWeapons),
        (|rulebook| rulebook.tick_rate = 64.0, Ending::WrongRules),
        (|rulebook| rulebook.terms.level = 1, Ending::WrongLevel),
    ];
    for (change, ending) in cases {
        let mut bout = Bout::new(&[]);
        change(&mut bout.rulebook);
        let mut bout = bout.duel(ping(60.0), 10.0);
        assert_eq!(bout.seat(ALICE).client.ending(), Some(ending));
        assert!(bout.server.channel(ALICE).is_none());
    }
}
