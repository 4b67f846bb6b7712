use hitreg_game::{FireError, ServerEvent};

use super::*;

#[test]
fn damage_comes_from_the_weapon_that_fired() {
    let mut duel = Duel::new(Rules::default());
    duel.game.controls(duel.target).aim = Aim::Along(Rotator::new(0.0, 170.0, 0.0));
    duel.game.fire(duel.target, "sniper").unwrap();
    let shot = duel.fire_unclaimed("pistol");
    duel.game.run(0.11);
    duel.fire_unclaimed("sniper");
    duel.claim(&shot);
    assert_eq!(duel.health(), 70.0);
}

#[test]
fn a_claimed_projectile_does_damage_once_although_the_server_flies_a_copy() {
    let mut duel = Duel::new(rules(|rules| rules.audit_shots = true));
    duel.fire("rifle");
    assert_eq!(duel.health(), 60.0);
}

#[test]
fn a_weapon_that_opts_out_is_traced_in_the_present_and_a_claim_adds_nothing() {
    for kind in ["kind = 'hitscan'", "kind = 'projectile'\nspeed = 15000"] {
        let rules = || rules_with_weapon(&format!("{kind}\ndamage = 10\nserver_side_rewind = false"));
        let mut running = Duel::new(rules()).strafing();
        running.fire("custom");
        assert_eq!(running.health(), 100.0);

        let mut standing = Duel::new(rules());
        let shot = standing.fire("custom");
        if !shot.hit_locations.is_empty() {
            standing.claim(&shot);
        }
        assert_eq!(standing.health(), 90.0);
    }
}

#[test]
fn a_corpse_cannot_be_killed_again_and_stops_blocking() {
    let mut duel = Duel::new(rules_with_weapon("kind = 'hitscan'\ndamage = 100"));
    duel.fire("custom");
    duel.game.run(0.11);
    let second = duel.fire("custom");
    assert_eq!(duel.health(), 0.0);
    assert!(matches!(duel.game.reply(duel.shooter, second.id), Some(Reply::Hit(damage)) if damage[0].gone));
    let third = duel.fire("custom");
    assert_eq!(duel.game.seen(duel.shooter, third.id), []);
    let events: Vec<_> = std::iter::from_fn(|| duel.game.server().poll_event()).collect();
    assert_eq!(events.iter().filter(|event| matches!(event, ServerEvent::Died { .. })).count(), 1);
    duel.game.run(1.0);
    assert_eq!(duel.health(), 100.0);
}

#[test]
fn a_shot_at_one_life_never_hurts_the_next() {
    let mut duel = Duel::new(Rules::default());
    let shot = duel.fire("pistol");
    duel.game.run(0.05);
    duel.game.server().respawn(duel.target, [1000.0, 0.0, 0.0]);
    assert_eq!(duel.health(), 100.0);
    assert!(matches!(duel.game.reply(duel.shooter, shot.id), Some(Reply::Hit(damage)) if damage[0].gone));
}

#[test]
fn a_shot_at_a_player_who_has_just_left_is_judged_and_hurts_nobody() {
    let mut duel = Duel::new(Rules::default());
    duel.game.leave(duel.target);
    let shot = duel.fire("pistol");
    duel.game.run(0.5);
    assert_eq!(duel.game.server().poll_event(), Some(ServerEvent::Left(duel.target)));
    assert!(matches!(duel.game.reply(duel.shooter, shot.id), Some(Reply::Hit(damage)) if damage[0].gone));
    assert_eq!(duel.game.client(duel.shooter).drawn_hitbox(duel.target, "head"), None);
}

#[test]
fn a_held_trigger_fires_at_the_weapons_rate_and_an_empty_magazine_reloads_in_one_and_a_half_seconds() {
    let mut duel = Duel::new(Rules::default());
    duel.game.controls(duel.shooter).trigger = Some("pistol".into());
    duel.game.run(2.0);
    assert_eq!(duel.game.client(duel.shooter).can_fire("pistol"), Err(FireError::Reloading));
    duel.game.run(1.0);
    let fired = |event: &ClientEvent| if let ClientEvent::Fired(shot) = event { Some(shot.id.0) } else { None };
    let ticks: Vec<u32> = duel.game.events(duel.shooter).iter().filter_map(fired).collect();
    // Fourteen delays of 6.4 ticks, then 96 ticks.
    assert_eq!((ticks[14] - ticks[0], ticks[15] - ticks[14]), (90, 96));
    assert_eq!(duel.refusals(), []);
}

#[test]
fn a_hit_groups_multiplier_scales_its_damage_and_an_unknown_group_is_refused() {
    let rules =
        |group: &str| rules_with_weapon(&format!("kind = 'hitscan'\ndamage = 40\nmultipliers = {{ {group} = 0.25 }}"));
    for (hitbox, health) in [("calf_l", 90.0), ("pelvis", 60.0)] {
        let mut duel = Duel::new(rules("Limb"));
        duel.game.aim_at(duel.shooter, duel.target, hitbox);
        duel.fire("custom");
        assert_eq!(duel.health(), health);
    }
    let error = Harness::new(rules("limbs"), 1).err().unwrap().to_string();
    assert!(error.ends_with("\"limbs\", but the rig's hit groups are body, head, limb"), "{error}");
}
