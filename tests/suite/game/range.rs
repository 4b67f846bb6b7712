use hitreg_game::RewindBy;
use hitreg_game::range::{Range, RangeError, Score};

use super::*;

pub(super) fn run(weapon: &str, shots: u64, change: impl FnOnce(&mut Range)) -> Score {
    let mut range = Range::default();
    range.shots = shots;
    change(&mut range);
    range.run(weapon, |_| {}).unwrap()
}

#[track_caller]
pub(super) fn assert_agrees(score: &Score) {
    assert!(score.seen_hits > score.shots / 5, "{score:?}");
    assert!(score.confirmed == score.seen_hits && score.phantom == 0 && score.refused.is_empty(), "{score:?}");
}

#[test]
fn every_seen_hit_is_confirmed_in_its_box_with_no_phantom() {
    for (weapon, shots) in [("smg", 1500), ("shotgun", 150), ("rifle", 1000)] {
        let score = run(weapon, shots, |_| {});
        assert_eq!(score.shots, shots);
        assert_agrees(&score);
    }
}

#[test]
fn agreement_holds_at_other_rates_and_with_duplicated_and_reordered_datagrams() {
    for rates in [(30, 10), (128, 128)] {
        assert_agrees(&run("smg", 400, |range| {
            (range.rules.tick_rate, range.rules.snapshot_rate) = rates;
            range.link =
                Link::with_ping_ms(60.0).jitter_ms(10.0).each_way(|way| (way.duplication, way.reordering) = (0.2, 0.2));
        }));
    }
}

#[test]
fn without_the_view_most_hits_are_lost_and_phantoms_appear() {
    for method in [RewindBy::None, RewindBy::SingleTrip] {
        for weapon in ["smg", "rifle"] {
            let score = run(weapon, 300, |range| range.rules.rewind_by = method);
            assert!(score.confirmed < score.seen_hits / 3 && score.phantom > 0, "{score:?}");
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_score() {
    let score = |seed| run("shotgun", 40, |range| range.seed = seed);
    assert_eq!(score(5), score(5));
    assert_ne!(score(5), score(6));
}

#[test]
fn a_dead_link_ends_the_range_with_an_error() {
    let mut range = Range::default();
    range.link = Link::default().loss_percent(100.0);
    assert_eq!(range.run("smg", |_| {}), Err(RangeError::LinkTooBad));
}

#[test]
fn the_range_plays_a_users_rig() {
    let rig = "hitbox = [{ bone = 'ball', shape = 'sphere', radius = 30, group = 'head' }, \
        { bone = 'ball', name = 'stick', shape = 'capsule', radius = 9, length = 90, location = [0, 0, -70] }]\n\
        bone = [{ name = 'ball', location = [0, 0, 140] }]\n\
        clip = [{ name = 'run', rotation.ball = [[40, 0, 0], [-40, 0, 20]] }]";
    assert_agrees(&run("pistol", 400, |range| range.rules.rig = hitreg::rig::Rig::from_toml(rig).unwrap()));
}

const PIERCER: &str = "weapon = { name = 'piercer', kind = 'hitscan', damage = 5, fire_delay = 0.1, penetration = 4 }";

#[test]
fn bots_that_share_a_spawn_are_hit_in_the_same_order_on_both_ends() {
    let level = "floor = true\nspawn = [{ location = [0, 0, 0] }, { location = [900, 0, 0] }]";
    for weapon in ["pistol", "piercer"] {
        assert_agrees(&run(weapon, 100, |range| {
            range.players = 24;
            range.rules.arena = hitreg_game::Arena::from_toml(level).unwrap();
            range.rules.weapons.add(PIERCER).unwrap();
        }));
    }
}
