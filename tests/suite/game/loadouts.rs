//! Holding, switching, sights, stances, reloading by the round, and abilities.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::protocol::{Command, TriggerPull};
use hitreg_game::range::Range;
use hitreg_game::{Ability, FireError};

use super::*;

const WEAPONS: &str = "weapon = [
    { name = 'a', kind = 'hitscan', damage = 1, fire_delay = 0.1, magazine = 2, reload_time = 1, holster_time = 0.25 },
    { name = 'b', kind = 'hitscan', damage = 10, fire_delay = 0.1, equip_time = 0.5 },
    { name = 'dagger', kind = 'hitscan', damage = 3, fire_delay = 0.1, quick = true },
    { name = 'rail', kind = 'hitscan', damage = 100, fire_delay = 0.1, charge_time = 1, uncharged_damage = 0 },
    { name = 'tube', kind = 'hitscan', damage = 1, fire_delay = 0.1, magazine = 4, reserve = 9, round_reload_time = 0.5 },
    { name = 'scope', kind = 'shotgun', pellets = 8, damage = 1, fire_delay = 1, scatter = 80, recoil = [[4, 0]], \
      recoil_recovery = 60, aim_time = 0.5, aimed_scatter = 0.25, aimed_recoil = 0.5, aimed_speed = 0.5 },
]";

fn armed_rules() -> Rules {
    rules(|rules| {
        rules.weapons.add(WEAPONS).unwrap();
        rules.abilities.push(Ability::dash());
        rules.health = 1000.0;
    })
}

fn armed(loadout: &[&str]) -> Duel {
    let mut duel = Duel::over(Link::with_ping_ms(200.0), armed_rules());
    duel.game.server().set_loadout(duel.shooter, loadout).unwrap();
    duel.game.run(1.0);
    duel
}

impl Duel {
    fn ticks_until_ready(&mut self, weapon: &str) -> usize {
        (0..)
            .find(|_| {
                self.game.client(self.shooter).can_fire(weapon).is_ok() || {
                    self.game.tick();
                    false
                }
            })
            .unwrap()
    }

    fn corrections(&mut self) -> usize {
        self.game.events(self.shooter).iter().filter(|event| matches!(event, ClientEvent::Corrected { .. })).count()
    }

    /// Sends these between the honest client's commands.
    fn forge(&mut self, commands: impl IntoIterator<Item = Command>) -> Vec<(Foul, u64)> {
        commands.into_iter().for_each(|command| self.game.client(self.shooter).server().command(command).unwrap());
        self.game.run(1.0);
        self.game.server().refusals(self.shooter).collect()
    }
}

#[test]
fn a_switch_takes_the_holster_time_and_the_equip_time_and_a_quick_weapon_needs_none() {
    let mut duel = armed(&["dagger", "a", "b"]);
    let client = duel.game.client(duel.shooter);
    assert_eq!(client.in_hand(), Some("a"));
    let can_fire = ["a", "b", "dagger", "pistol"].map(|name| client.can_fire(name));
    assert_eq!(can_fire, [Ok(()), Err(FireError::NotRaised), Ok(()), Err(FireError::NotOwned)]);
    duel.fire("dagger");
    duel.game.controls(duel.shooter).weapon = Some("b".into());
    assert_eq!(duel.ticks_until_ready("b"), 48);
    duel.fire("b");
    assert_eq!((duel.health(), duel.refusals()), (987.0, vec![]));
    assert_eq!(duel.game.server().in_hand(duel.shooter), Some("b"));
}

#[test]
fn a_shot_from_a_weapon_that_is_not_owned_not_held_or_not_raised_is_refused_and_so_is_an_early_dash() {
    let mut duel = armed(&["a", "b"]);
    let position = |name: &str| armed_rules().weapons.names().position(|other| other == name).unwrap() as u8;
    let command = |weapon: Option<&str>, switch_to: Option<&str>, ability| {
        let mut command = Command::default();
        command.trigger =
            weapon.map(|name| TriggerPull { weapon: position(name), muzzle: [0.0, 0.0, 155.0].into(), frame: None });
        command.input = vec![0; 7];
        (command.switch_to, command.ability) = (switch_to.map(position), ability);
        command
    };
    let forged = [
        command(Some("pistol"), None, Some(0)),
        command(Some("b"), Some("b"), Some(0)),
        command(Some("b"), None, Some(9)),
    ];
    let refusals = duel.forge(forged);
    assert_eq!(refusals, [(Foul::NotOwned, 1), (Foul::NotHeld, 1), (Foul::NotRaised, 1), (Foul::Cooldown, 2)]);
    // One dash of 1,200 cm/s, braked by 2,000 in each second, goes 360 cm and half a tick's worth.
    assert!((duel.game.server().position(duel.shooter).unwrap().x - 369.4).abs() < 1.0);
}

#[test]
fn a_change_of_loadout_that_is_still_on_its_way_refuses_no_shot_and_a_stall_keeps_no_weapon() {
    let mut duel = armed(&["b"]);
    duel.game.controls(duel.shooter).trigger = Some("b".into());
    duel.game.run(0.5);
    duel.game.server().set_loadout(duel.shooter, &["a"]).unwrap();
    duel.game.run(1.0);
    let fired = duel.game.events(duel.shooter).iter().filter(|event| matches!(event, ClientEvent::Fired(_))).count();
    assert_eq!((duel.health(), duel.refusals()), (1000.0 - 10.0 * fired as f32, vec![]));
    assert_eq!((fired, duel.game.client(duel.shooter).in_hand()), (6, Some("a")));

    let mut duel = armed(&["b"]);
    (duel.game.controls(duel.shooter).trigger, duel.game.controls(duel.shooter).opt_out) = (Some("b".into()), true);
    let mut deaf = Link::with_ping_ms(200.0);
    deaf.down.loss = 1.0;
    duel.game.link(duel.shooter).set(deaf);
    duel.game.server().set_loadout(duel.shooter, &["a"]).unwrap();
    duel.game.run(0.55);
    assert_eq!(duel.game.server().health(duel.target), Some(duel.health()));
}

#[test]
fn a_switch_cancels_a_reload_and_a_charge() {
    let mut duel = armed(&["a", "rail"]);
    duel.game.controls(duel.shooter).trigger = Some("a".into());
    duel.game.run(0.9);
    duel.game.controls(duel.shooter).trigger = Some("rail".into());
    duel.game.run(2.0);
    assert_eq!(duel.game.client(duel.shooter).ammunition("a"), Some(0));
    duel.game.controls(duel.shooter).weapon = Some("a".into());
    assert_eq!(duel.ticks_until_ready("a"), 64);
    duel.game.controls(duel.shooter).weapon = Some("rail".into());
    duel.game.run(0.75);
    duel.game.controls(duel.shooter).trigger = None;
    // It has charged for the half second since the other was put away.
    assert_eq!((duel.health(), duel.refusals()), (1000.0 - 2.0 - 50.0, vec![]));
}

#[test]
fn with_no_loadout_weapons_that_take_no_time_reload_while_another_fires() {
    let mut duel = Duel::new(rules(|rules| rules.health = 1000.0));
    duel.fire("sniper");
    duel.game.controls(duel.shooter).trigger = Some("pistol".into());
    duel.game.run(1.5);
    assert_eq!(duel.game.client(duel.shooter).ammunition("sniper"), Some(1));
}

#[test]
fn rounds_go_in_one_by_one_until_a_shot_interrupts_that() {
    let mut duel = armed(&["tube"]);
    duel.game.controls(duel.shooter).trigger = Some("tube".into());
    duel.game.run(0.33);
    duel.game.controls(duel.shooter).trigger = None;
    let mut loaded_after = |seconds| {
        duel.game.run(seconds);
        duel.game.client(duel.shooter).ammunition("tube").unwrap()
    };
    assert_eq!([0.4, 0.2, 0.5].map(&mut loaded_after), [0, 1, 2]);
    duel.fire("tube");
    assert_eq!((duel.health(), duel.refusals()), (995.0, vec![]));
    let client = duel.game.client(duel.shooter);
    assert_eq!((client.ammunition("tube"), client.reserve("tube")), (Some(1), Some(7)));
}

#[test]
fn sights_take_their_time_and_change_scatter_recoil_and_speed() {
    let [hip, half, aimed] = [0.0, 0.25, 1.0].map(|seconds| {
        let mut duel = armed(&["scope"]);
        duel.game.controls(duel.shooter).aim = Aim::Along(Rotator::default());
        duel.game.controls(duel.shooter).aims = seconds > 0.0;
        duel.game.run(seconds);
        let spread: f32 = duel
            .fire("scope")
            .hit_locations
            .iter()
            .map(|to| (to.point().yz() - Point3::new(0.0, 0.0, 155.0).yz()).norm())
            .sum();
        duel.game.controls(duel.shooter).walk.y = 1.0;
        duel.game.run(1.0);
        let client = duel.game.client(duel.shooter);
        let (recoil, before) = (client.recoil("scope").pitch, client.position().unwrap().y);
        duel.game.run(1.0);
        let speed = duel.game.client(duel.shooter).position().unwrap().y - before;
        assert_eq!((duel.refusals(), duel.corrections()), (vec![], 0));
        [spread, recoil, speed]
    });
    let near = |got: f32, wanted: f32| (got / wanted - 1.0).abs() < 0.01;
    assert!(near(half[0] / hip[0], 0.625) && near(aimed[0] / hip[0], 0.25), "{hip:?} {half:?} {aimed:?}");
    assert!(near(hip[1], 4.0) && near(aimed[1], 2.0) && near(hip[2], 600.0) && near(aimed[2], 300.0));
}

#[test]
fn a_lean_and_lying_down_move_the_head_with_the_muzzle() {
    // A lean takes the eye 90% of the capsule's 34 cm aside. Prone, it is 155 cos 82 degrees and 15.5 cm up.
    for (lean, prone, eye) in
        [(1, false, [0.0, 30.6, 152.0]), (-1, false, [0.0, -30.6, 152.0]), (0, true, [0.0, 0.0, 37.1])]
    {
        let mut duel = Duel::new(Rules::default());
        let controls = duel.game.controls(duel.shooter);
        (controls.lean, controls.prone, controls.aim) = (lean, prone, Aim::Along(Rotator::default()));
        duel.game.run(1.0);
        let muzzle = duel.game.server().muzzle(duel.shooter).unwrap();
        let head = duel.game.client(duel.target).drawn_hitbox(duel.shooter, "head").unwrap().location;
        assert!((muzzle - Point3::from(eye)).norm() < 0.5 && (head - muzzle).norm() < 12.0, "{muzzle} {head}");
        duel.game.aim_at(duel.shooter, duel.target, "head");
        duel.fire("pistol");
        assert_eq!((duel.health(), duel.corrections()), (70.0, 0));
    }
}

#[test]
fn a_dash_starts_at_once_needs_no_correction_and_waits_for_its_cooldown() {
    let mut duel = Duel::over(Link::with_ping_ms(250.0).jitter_ms(20.0).loss_percent(10.0), armed_rules());
    duel.game.set_frame_rate(duel.shooter, 144.0);
    let controls = duel.game.controls(duel.shooter);
    (controls.aim, controls.ability) = (Aim::Along(Rotator::new(0.0, 90.0, 0.0)), None);
    duel.game.run(0.1);
    let controls = duel.game.controls(duel.shooter);
    (controls.ability, controls.trigger) = (Some("dash".into()), Some("pistol".into()));
    duel.game.tick();
    assert!((duel.game.client(duel.shooter).position().unwrap() - Point3::new(0.0, 18.75, 0.0)).norm() < 0.01);
    duel.game.run(4.9);
    duel.game.controls(duel.shooter).ability = None;
    assert_eq!((duel.refusals(), duel.corrections()), (vec![], 0));
    assert!((duel.game.server().position(duel.shooter).unwrap().coords - Vector3::y() * 3.0 * 369.4).norm() < 3.0);
}

#[test]
fn a_dash_in_the_first_command_has_its_cooldown_and_a_short_stall_in_the_first_jump_is_not_corrected() {
    let mut game = Harness::new(armed_rules(), 1).unwrap();
    let player = game.join(Link::with_ping_ms(300.0), [0.0, 0.0, 0.0]);
    let controls = game.controls(player);
    (controls.ability, controls.jump) = (Some("dash".into()), true);
    game.run_until(|game| game.server().position(player).unwrap().z > 0.0);
    game.link(player).stall(ms(250));
    game.run(3.0);
    assert!(!game.events(player).iter().any(|event| matches!(event, ClientEvent::Corrected { .. })));
}

#[test]
fn bots_with_a_loadout_lose_no_hit_and_need_no_correction() {
    for link in [Range::default().link, Link::with_ping_ms(250.0).jitter_ms(20.0).loss_percent(20.0)] {
        let mut range = Range::default();
        range.rules.weapons.add(include_str!("../../../examples/arsenal.toml")).unwrap();
        range.rules.abilities.push(Ability::dash());
        (range.link, range.rules.lethal) = (link, true);
        let score = range.run_loadout(&["scout", "pump", "sticky", "rocket"], |_| {}).unwrap();
        let loadout = score.loadout.unwrap();
        assert!(
            score.confirmed > 200 && score.lost == score.ruled_out && score.wrong_box + score.phantom == 0,
            "{score:?}"
        );
        assert!(score.refused.keys().all(|&reason| reason == "dead-shooter"), "{score:?}");
        assert!(loadout.switches > 50 && loadout.dashes > 50 && loadout.corrections == 0, "{score:?}");
    }
}
