//! What the server end does for any game against a client that hides or hangs.

use super::*;

fn duel() -> Bout {
    Bout::with(Space::godot(), &[GUN], |rulebook| rulebook.ticks_a_snapshot = 2).duel(ping(60.0), 10.0)
}

/// Alice's places, in metres, in the snapshots that Bob is sent in the next `seconds`.
fn seen_by_bob(bout: &mut Bout, seconds: f64) -> Vec<[f32; 3]> {
    let mut seen = BTreeMap::new();
    for _ in 0..(seconds * 144.0) as u32 {
        bout.run(1.0 / 144.0);
        let newest = bout.seats[&BOB].client.newest().unwrap();
        seen.insert(newest.tick, bout.space.metres(newest.snapshot[&ALICE]));
    }
    seen.into_values().collect()
}

fn watched_duel() -> Bout {
    let mut bout = duel();
    bout.join(BOB, ping(0.0), [10.0, 0.0, 1.5]);
    bout.run(1.0);
    bout
}

#[test]
fn a_player_whose_commands_stop_has_a_turn_in_every_tick_after_one_window() {
    let mut bout = duel();
    bout.seat(ALICE).link.stall(Duration::from_secs(2));
    bout.run(0.45);
    assert_eq!(bout.idle_turns, 0);
    bout.run(1.55);
    // The last command arrives 30 ms into the stall.
    assert!(bout.idle_turns.abs_diff(88) <= 2, "{}", bout.idle_turns);
    bout.run(0.2);
    let idle_turns = bout.idle_turns;
    bout.hold(ALICE, "gun", 3.0);
    assert!(bout.idle_turns == idle_turns && bout.damage_to(BOB) > 400.0);
}

#[test]
fn a_player_who_stands_only_in_the_command_that_fires_is_sent_standing_for_each_shot() {
    for wait in [0.0, 1.0 / 60.0] {
        let mut bout = watched_duel();
        bout.run(wait);
        bout.route = Some(Box::new(|_, fires| [0.0, 0.0, if fires { 1.95 } else { 1.5 }]));
        bout.seat(ALICE).trigger = Some("gun");
        let standing = seen_by_bob(&mut bout, 2.0).into_iter().filter(|place| place[2] > 1.9).count();
        assert!(bout.hits.len() >= 19 && standing + 1 >= bout.hits.len(), "{standing} {}", bout.hits.len());
    }
}

#[test]
fn a_player_who_steps_out_fires_and_steps_back_in_one_burst_is_sent_near_where_they_fired() {
    let mut bout = watched_duel();
    let peak = bout.seat(ALICE).client.armoury().1 + 8;
    bout.route = Some(Box::new(move |command, _| [0.0, (0.8 - 0.1 * command.abs_diff(peak) as f32).max(0.0), 1.5]));
    bout.seat(ALICE).link.stall(Duration::from_millis(300));
    while bout.seat(ALICE).client.armoury().1 < peak {
        bout.run(1.0 / 144.0);
    }
    bout.tap(ALICE, "gun");
    let furthest = seen_by_bob(&mut bout, 1.0).into_iter().map(|place| place[1]).fold(0.0, f32::max);
    // It may turn back by 15 cm and a step.
    assert!(bout.damage_to(BOB) == 20.0 && furthest >= 0.55, "{furthest}");
}
