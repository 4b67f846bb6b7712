//! What belongs to a life, and what to the match.

use super::*;

#[test]
fn the_dead_fire_no_more_but_for_a_trade() {
    for (trades, respawns) in [(true, false), (true, true), (false, false), (false, true)] {
        // A shot takes 100 ms to arrive, and so does the news of the death.
        let damage = [-0.06, 0.05].map(|after_death: f64| {
            let mut bout =
                Bout::with(Space::godot(), &[GUN], |rulebook| rulebook.trades = trades).duel(ping(200.0), 10.0);
            if after_death < 0.0 {
                bout.tap(ALICE, "gun");
                bout.run(-after_death - 0.03);
            }
            bout.server.die(ALICE);
            if respawns {
                bout.server.respawn(ALICE);
            }
            if after_death > 0.0 {
                bout.run(after_death);
                bout.tap(ALICE, "gun");
            }
            bout.run(1.0);
            assert_eq!(bout.agreement(ALICE)[0], 1);
            bout.damage_to(BOB)
        });
        assert_eq!(damage, [if trades { 20.0 } else { 0.0 }, 0.0], "{trades} {respawns}");
    }
}

#[test]
fn the_dead_may_be_left_out_of_snapshots_and_still_cannot_fire() {
    let mut bout = Bout::new(&[GUN]).duel(ping(200.0), 10.0);
    let place = bout.places.remove(&ALICE).unwrap();
    bout.server.die(ALICE);
    bout.run(0.05);
    bout.tap(ALICE, "gun");
    bout.run(1.0);
    assert_eq!((bout.damage_to(BOB), bout.refusals(ALICE)), (0.0, vec![Foul::DeadShooter]));
    assert_eq!(bout.seat(ALICE).client.can_fire("gun"), Err(client::FireError::NotInPlay));

    bout.server.respawn(ALICE);
    bout.places.insert(ALICE, place);
    bout.run(0.5);
    bout.tap(ALICE, "gun");
    bout.run(0.5);
    assert_eq!((bout.damage_to(BOB), &bout.errors), (20.0, &vec![]));
}

#[test]
fn no_hit_reaches_a_life_that_has_ended_or_the_next_or_a_newcomer_with_the_same_id() {
    type Ending = fn(&mut ServerEnd<Balls>);
    let endings: [Ending; 3] =
        [|server| server.die(BOB), |server| server.respawn(BOB), |server| server.join(BOB).unwrap()];
    for end in endings {
        let mut bout = Bout::new(&[GUN]).duel(ping(200.0), 10.0);
        bout.tap(ALICE, "gun");
        end(&mut bout.server);
        bout.run(1.0);
        assert_eq!((bout.hits.len(), bout.agreement(ALICE)), (0, [1, 1]));
    }
}

#[test]
fn a_client_sees_through_the_dead_however_late_it_joins_and_whatever_it_loses() {
    let mut bout = Bout::new(&[GUN]);
    bout.put(PlayerId(3), [5.0, 0.0, 1.5]);
    bout.server.die(PlayerId(3));
    bout.run(70.0);
    let mut bout = bout.duel(ping(60.0).jitter_ms(25.0).loss_percent(30.0), 10.0);
    bout.run(1.0);
    bout.tap(ALICE, "gun");
    bout.server.resupply(ALICE).unwrap();
    bout.run(0.5);
    bout.server.respawn(PlayerId(3));
    bout.run(0.5);
    bout.tap(ALICE, "gun");
    bout.run(0.5);
    assert_eq!([bout.damage_to(BOB), bout.damage_to(PlayerId(3))], [20.0; 2]);
}

#[test]
fn ammunition_bloom_and_a_charge_end_with_their_life() {
    let revolver = "name = 'revolver', kind = 'hitscan', damage = 1, fire_delay = 0.1, magazine = 6, bloom = 1";
    let rail =
        "name = 'rail', kind = 'hitscan', damage = 100, fire_delay = 0.1, charge_time = 1, uncharged_damage = 0.2";
    let mut bout = Bout::new(&[revolver, rail]).duel(bad_link(), 10.0);
    bout.hold(ALICE, "revolver", 0.35);
    let ammunition = |bout: &mut Bout| bout.seat(ALICE).client.weapon("revolver").unwrap().ammunition;
    assert_eq!(ammunition(&mut bout), Some(2));
    bout.run(0.5);
    bout.server.respawn(ALICE);
    bout.run(0.3);
    assert_eq!(ammunition(&mut bout), Some(6));
    bout.hold(ALICE, "revolver", 1.0);
    assert_eq!((bout.damage_to(BOB), bout.refusals(ALICE)), (10.0, vec![]));

    bout.seat(ALICE).trigger = Some("rail");
    bout.run(2.0);
    bout.server.die(ALICE);
    bout.run(1.0);
    bout.server.respawn(ALICE);
    bout.hold(ALICE, "rail", 0.25);
    bout.run(0.5);
    // A quarter of a second charges a quarter of the 80 that are missing.
    assert!((30.0..=50.0).contains(&bout.damage_to(BOB)), "{}", bout.damage_to(BOB));
}

#[test]
fn without_trades_the_earlier_shot_wins_whoever_joined_first_and_a_tie_kills_both() {
    for (first, second) in [(ALICE, BOB), (BOB, ALICE)] {
        for (pings, lead, deaths) in [([60.0; 2], 0, 2), ([160.0, 60.0], 7, 1)] {
            let mut bout = Bout::with(Space::godot(), &[GUN], |rulebook| rulebook.trades = false);
            bout.is_lethal = true;
            for (id, other) in [(ALICE, BOB), (BOB, ALICE)] {
                bout.join(id, ping(pings[usize::from(id == second)]), [id.0 as f32 * 5.0, 0.0, 1.5]).aim =
                    Aim::At(other);
            }
            bout.run(1.0);
            // The distant player fires 49 ms earlier, so that both shots arrive together.
            bout.seat(first).trigger = Some("gun");
            bout.run(f64::from(lead) / 144.0);
            bout.hold(second, "gun", 1.0);
            assert!(
                bout.hits.len() == deaths && bout.damage_to(second) == 20.0,
                "{first:?} {pings:?}: {:?}",
                bout.hits
            );
        }
    }
}

#[test]
fn a_grenade_explodes_on_time_whatever_becomes_of_its_thrower() {
    type Fate = fn(&mut Bout);
    let stall: Fate = |bout| bout.seat(ALICE).link.stall(Duration::from_millis(350));
    let fates: [(f64, Fate); 7] = [
        (0.5, |_| {}),
        (1.85, stall),
        (1.97, stall),
        (0.5, |bout| bout.seat(ALICE).link.stall(Duration::from_secs(5))),
        (0.5, |bout| bout.server.die(ALICE)),
        (0.5, |bout| bout.server.kick(ALICE).unwrap()),
        (0.5, |bout| {
            bout.server.leave(ALICE).unwrap();
            bout.places.remove(&ALICE);
        }),
    ];
    for (index, (after, fate)) in fates.into_iter().enumerate() {
        let mut bout = Bout::new(&[GRENADE]).duel(ping(60.0), 2.0);
        bout.seat(ALICE).aim = Aim::Along([0.0, 0.0, -1.0]);
        let thrown = bout.now();
        bout.tap(ALICE, "grenade");
        bout.run(after - 0.03);
        fate(&mut bout);
        bout.run(3.0);
        let [(at, hit)] = &bout.hits[..] else { panic!("{index}: {:?}", bout.hits) };
        assert!(
            (hit.shooter, hit.damage) == (ALICE, 50.0) && (at - thrown - 2.05).abs() < 0.15,
            "{index}: {}",
            at - thrown
        );
    }
}

#[test]
fn a_bullet_whose_owner_has_left_flies_on_and_a_late_joiner_sees_what_is_in_flight() {
    let slow = "kind = 'projectile', damage = 30, fire_delay = 1, speed = 300, gravity = 0, lifetime = 5";
    for flight in ["claimed", "owner-view"] {
        let mut bout = Bout::new(&[&format!("name = 'slow', {slow}, flight = '{flight}'")]).duel(ping(60.0), 10.0);
        bout.tap(ALICE, "slow");
        bout.run(0.5);
        bout.server.leave(ALICE).unwrap();
        bout.run(0.5);
        bout.join(PlayerId(3), ping(60.0), [0.0, 9.0, 1.5]);
        bout.run(1.0);
        let [(ALICE, at)] = bout.seat(PlayerId(3)).client.projectiles()[..] else { panic!("{flight}") };
        assert!((bout.space.metres(at)[0] - 6.0).abs() < 0.3, "{at}");
        bout.run(2.0);
        assert_eq!((bout.damage_to(BOB), bout.seat(PlayerId(3)).client.projectiles()), (30.0, vec![]));
    }
}

#[test]
fn a_shot_from_where_a_player_was_counts_until_they_can_have_heard_of_their_teleport() {
    for (declares, damage) in [(true, 20.0), (false, 0.0)] {
        let mut bout = Bout::new(&[GUN]).duel(ping(200.0), 10.0);
        bout.put(ALICE, [0.0, 20.0, 1.5]);
        if declares {
            bout.server.teleport(ALICE);
        }
        bout.tap(ALICE, "gun");
        bout.run(1.0);
        assert_eq!((bout.damage_to(BOB), bout.refusals(ALICE).is_empty()), (damage, declares));
    }
}

#[test]
fn a_player_whom_a_platform_carries_fires_from_where_their_client_has_them() {
    for (declares, millis) in [(true, 30.0), (true, 300.0), (false, 300.0)] {
        let mut bout = Bout::new(&[GUN]).duel(ping(millis), 5.0);
        bout.seat(ALICE).trigger = Some("gun");
        for frame in 0..300 {
            bout.put(ALICE, [0.0, frame as f32 * 0.04, 1.5]);
            if declares {
                bout.server.shove(ALICE);
            }
            bout.run(1.0 / 144.0);
        }
        bout.seat(ALICE).trigger = None;
        bout.run(1.0);
        let [seen, confirmed] = bout.agreement(ALICE);
        assert!(seen > 15);
        assert_eq!((confirmed == seen, bout.refusals(ALICE).is_empty()), (declares, declares), "{millis}");
    }
}

#[test]
fn a_shot_that_arrives_over_a_window_after_its_shooters_death_is_no_trade() {
    for (arrives_after, damage) in [(0.3, 20.0), (1.0, 0.0)] {
        // To the server this is a client that acknowledges 4 s late.
        let mut bout = Bout::with(Space::godot(), &[GUN], |rulebook| rulebook.opt_out = true).duel(ping(4000.0), 10.0);
        bout.run(10.0);
        bout.tap(ALICE, "gun");
        bout.run(2.0 - arrives_after);
        bout.server.die(ALICE);
        bout.run(2.0);
        assert_eq!(bout.damage_to(BOB), damage, "{arrives_after}");
    }
}

fn running() -> Bout {
    let mut bout = Bout::new(&[GUN]).duel(ping(200.0), 10.0);
    bout.stride = bout.space.point([0.0, 0.1, 0.0]).coords;
    bout.seat(ALICE).runs = true;
    bout.run(0.5);
    bout
}

#[test]
fn a_runner_whom_death_stops_still_trades() {
    let mut bout = running();
    bout.tap(ALICE, "gun");
    bout.server.die(ALICE);
    bout.stopped = Some(ALICE);
    bout.run(0.5);
    assert_eq!((bout.damage_to(BOB), bout.refusals(ALICE)), (20.0, vec![]));
}

#[test]
fn a_runner_who_loses_movement_in_a_stall_is_not_taken_for_a_cheat() {
    let mut bout = running();
    bout.seat(ALICE).link.stall(Duration::from_millis(1200));
    bout.hold(ALICE, "gun", 3.0);
    assert_eq!(bout.refusals(ALICE), [Foul::Rewind(hitreg::Refusal::TooOld)]);
}

#[test]
fn a_player_who_has_just_left_is_no_victim() {
    for frames in 0..24 {
        let mut bout = Bout::new(&[GUN]);
        bout.join(BOB, ping(60.0), [10.0, 0.0, 1.5]);
        let mut bout = bout.duel(ping(200.0), 10.0);
        bout.tap(ALICE, "gun");
        bout.run(f64::from(frames) / 144.0);
        let hits = bout.hits.len();
        bout.server.leave(BOB).unwrap();
        bout.places.remove(&BOB);
        bout.run(0.3);
        assert_eq!(bout.hits.len(), hits, "{frames}");
    }
}

#[test]
fn a_projectile_outlasts_a_pause_of_the_server() {
    let slow = "kind = 'projectile', damage = 30, fire_delay = 1, speed = 300, gravity = 0, lifetime = 9";
    for flight in ["present", "owner-view"] {
        let mut bout = Bout::new(&[&format!("name = 'slow', {slow}, flight = '{flight}'")]).duel(ping(60.0), 20.0);
        bout.tap(ALICE, "slow");
        bout.pause = Some((bout.now() + 0.5..bout.now() + 3.5, false));
        bout.run(12.0);
        assert_eq!((bout.damage_to(BOB), bout.refusals(ALICE)), (30.0, vec![]), "{flight}");
    }
}

#[test]
fn a_datagram_of_an_earlier_connection_does_not_keep_a_player_from_rejoining() {
    let mut bout = Bout::new(&[GUN]).duel(ping(60.0), 10.0);
    bout.run(10.0);
    bout.clock.advance_to(bout.clock.now() + Duration::from_millis(40));
    let [down, up] = bout.seat(ALICE).transports.each_mut().map(|transport| transport.receive().unwrap());
    bout.frames += 6;
    bout.server.leave(ALICE).unwrap();
    bout.join(ALICE, ping(60.0), [0.0, 0.0, 1.5]).client.receive(&down, Duration::from_secs(1010));
    bout.server.receive(ALICE, &up, bout.clock.now());
    bout.run(1.0);
    bout.tap(ALICE, "gun");
    bout.run(0.5);
    assert_eq!(bout.damage_to(BOB), 20.0);
}

fn count(bout: &mut Bout, is_counted: fn(&client::Event) -> bool) -> usize {
    bout.seat(ALICE).events.iter().filter(|event| is_counted(event)).count()
}

#[test]
fn the_pellets_after_a_killing_one_keep_their_hit_markers() {
    let pump = "name = 'pump', kind = 'shotgun', pellets = 8, scatter = 5, damage = 5, fire_delay = 0.5";
    let mut bout = Bout::new(&[pump]).duel(ping(60.0), 5.0);
    bout.is_lethal = true;
    bout.tap(ALICE, "pump");
    bout.run(0.5);
    assert_eq!((bout.hits.len(), bout.agreement(ALICE)), (1, [8, 8]));
    assert_eq!(count(&mut bout, |event| matches!(event, client::Event::Denied { .. })), 0);
    let Some(client::Event::Judged(_, Reply::Hit(damage))) = bout.seat(ALICE).events.last() else { panic!() };
    assert_eq!(damage.iter().map(|damage| damage.amount).sum::<f32>(), 5.0);
}

#[test]
fn a_projectile_that_is_refused_leaves_its_shooters_screen() {
    let slow = "name = 'slow', kind = 'projectile', damage = 30, fire_delay = 1, speed = 1000, gravity = 0";
    let mut bout = Bout::new(&[slow]).duel(ping(200.0), 10.0);
    bout.server.die(ALICE);
    bout.run(0.05);
    bout.tap(ALICE, "slow");
    bout.run(1.5);
    assert_eq!((bout.refusals(ALICE), bout.agreement(ALICE)), (vec![Foul::DeadShooter], [0, 0]));
}
