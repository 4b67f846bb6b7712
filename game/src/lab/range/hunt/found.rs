//! Each gain that a search has found, as the lies that it shrank to.

use super::lies::{Lie, Spell};
use super::plan::Plan;
use super::search::Hunt;

/// Tells `lies` with each weapon, from a few places.
#[track_caller]
fn assert_no_gain(weapons: &[&str], lies: impl Fn(u32) -> Vec<Lie>, beats: &[u32]) {
    let hunt = Hunt::default();
    for (&beat, seed) in beats.iter().zip(1..) {
        for name in weapons {
            let weapon = hunt.rules.weapons.names().position(|other| other == *name).unwrap();
            let spells = lies(beat).into_iter().map(Spell::lasting).collect();
            let plan =
                Plan { seed, spells, happenings: vec![], weapons: [weapon, 0], is_duel: false, is_lethal: false };
            let breach = hunt.play(&plan);
            assert!(breach.is_none(), "{name}, {beat}: {breach:?}");
        }
    }
}

#[test]
fn a_burst_of_commands_cannot_step_out_fire_and_step_back_unseen() {
    assert_no_gain(&["pistol"], |beat| vec![Lie::Peeks(beat), Lie::HoldsCommands(2 * beat)], &[10, 12, 14, 15]);
}

#[test]
fn a_shot_from_where_dropped_commands_would_have_gone_is_seen_there() {
    assert_no_gain(&["smg"], |beat| vec![Lie::Runs, Lie::HoldsCommands(beat)], &[53, 60, 64, 98]);
}

#[test]
fn a_runner_cannot_look_crouched_by_crouching_at_the_end_of_each_burst() {
    let lies =
        |every| vec![Lie::Runs, Lie::HoldsFire, Lie::HoldsCommands(every), Lie::CrouchesBriefly { every, phase: 0 }];
    assert_no_gain(&["smg"], lies, &[6, 10, 20]);
}

#[test]
fn posing_as_a_distant_player_saves_up_no_shots() {
    let lies = |beat| vec![Lie::OptsOut, Lie::HoldsCommands(beat)];
    assert_no_gain(&["pistol", "rifle", "knife"], lies, &[79, 83, 85, 113, 177, 183]);
}

#[test]
fn several_stops_in_one_burst_take_back_no_more_than_one_does() {
    let lies = |beat| vec![Lie::Runs, Lie::HoldsCommands(beat), Lie::ReportsStops { every: 11, ahead: 8.5 }];
    assert_no_gain(&["sniper"], lies, &[80, 87, 87, 87, 100, 120]);
}

#[test]
fn late_commands_do_not_hold_a_player_in_the_air() {
    assert_no_gain(&["pistol"], |beat| vec![Lie::Jumps, Lie::HoldsCommands(beat)], &[57, 63, 136]);
}
