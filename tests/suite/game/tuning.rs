//! What designers tune in a weapon file.

use super::*;

/// The commands in which a trigger that is held for `seconds` fires, counted from the first.
fn fired_at(duel: &mut Duel, seconds: f64) -> Vec<u32> {
    duel.game.controls(duel.shooter).trigger = Some("custom".into());
    duel.game.run(seconds);
    duel.game.controls(duel.shooter).trigger = None;
    assert_eq!(duel.refusals(), []);
    let ids: Vec<u32> = shots(duel).iter().map(|shot| shot.id.0).collect();
    ids.iter().map(|id| id - ids[0]).collect()
}

fn shots(duel: &mut Duel) -> Vec<Shot> {
    let fired = |event: &ClientEvent| if let ClientEvent::Fired(shot) = event { Some(shot.clone()) } else { None };
    duel.game.events(duel.shooter).iter().filter_map(fired).collect()
}

fn hitscan(keys: &str) -> Duel {
    Duel::new(rules_with_weapon(&format!("kind = 'hitscan'\n{keys}")))
}

#[test]
fn damage_falls_off_with_distance() {
    // The face is 987 cm away.
    for (range, health) in [((1000, 2000), 60.0), ((487, 1487), 75.0), ((100, 500), 90.0)] {
        let mut duel = hitscan(&format!(
            "damage = 40\nfalloff_start = {}\nfalloff_end = {}\nfalloff_damage = 0.25",
            range.0, range.1
        ));
        duel.fire("custom");
        assert!((duel.health() - health).abs() < 0.1, "{range:?}");
    }
}

#[test]
fn a_bullet_penetrates_as_many_players_as_it_may_and_weakens_with_each() {
    let mut duel = hitscan("damage = 40\npenetration = 1\npenetration_damage = 0.25");
    let behind = [1100.0, 1200.0].map(|x| duel.game.server().add_target([x, 0.0, 0.0]).unwrap());
    duel.game.run(0.5);
    duel.fire("custom");
    assert_eq!((duel.health(), behind.map(|target| duel.game.server().health(target).unwrap())), (60.0, [90.0, 100.0]));
}

#[test]
fn a_semi_automatic_fires_once_for_each_pull_and_a_burst_finishes_by_itself() {
    assert_eq!(fired_at(&mut hitscan("damage = 1\nfire_mode = 'semi'"), 1.0), [0]);
    let burst = "damage = 1\nfire_mode = 'burst'\nburst_pause = 0.5";
    assert_eq!(fired_at(&mut hitscan(burst), 0.02), [0, 7, 13]);
    assert_eq!(fired_at(&mut hitscan(burst), 0.75), [0, 7, 13, 45, 52, 58]);
}

#[test]
fn a_burst_ends_when_its_shooter_reloads_or_dies() {
    let burst = "damage = 1\nfire_mode = 'burst'\nburst_shots = 9\nmagazine = 30";
    let mut reloads = hitscan(burst);
    reloads.fire("custom");
    reloads.game.controls(reloads.shooter).reload = Some("custom".into());
    reloads.game.run(5.0);
    assert_eq!(shots(&mut reloads).len(), 1);

    let mut dies = hitscan(burst);
    dies.game.aim_at(dies.target, dies.shooter, "head");
    dies.fire("custom");
    dies.game.fire(dies.target, "sniper").unwrap();
    dies.game.run(1.0);
    let before_respawn = shots(&mut dies).len();
    dies.game.run(5.0);
    assert_eq!(dies.game.server().health(dies.shooter), Some(100.0));
    assert!(before_respawn <= 2 && shots(&mut dies).len() == before_respawn);
}

#[test]
fn reloading_early_refills_the_magazine_on_both_ends() {
    let mut duel = hitscan("damage = 1\nmagazine = 3\nreload_time = 0.5");
    duel.fire("custom");
    duel.game.controls(duel.shooter).reload = Some("custom".into());
    duel.game.tick();
    duel.game.controls(duel.shooter).reload = None;
    assert_eq!(fired_at(&mut duel, 0.9), [0, 33, 40, 46]);
}

#[test]
fn spread_blooms_through_a_string_of_shots_up_to_its_limit_and_recovers() {
    let mut duel = hitscan("damage = 0\nbloom = 10\nmax_scatter = 40");
    duel.game.controls(duel.shooter).aim = Aim::default();
    fired_at(&mut duel, 3.0);
    duel.fire("custom");
    let off = |shot: &Shot| {
        Some(shot.hit_locations[0].point() - shot.trace_start.point())
            .map(|line| line.yz().norm() / line.norm() * 800.0)
            .unwrap()
    };
    let off: Vec<f32> = shots(&mut duel).iter().map(off).collect();
    assert!(
        off.iter().zip(0..).all(|(&off, index)| off <= (index as f32 * 10.0).min(40.0) + 0.1)
            && off.iter().any(|&off| off > 25.0)
    );
    assert_eq!(off.last(), Some(&0.0));
}
