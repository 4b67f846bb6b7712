//! Kinds of weapon that a user writes.

#[allow(dead_code)]
#[path = "../../../examples/custom_weapon.rs"]
mod custom_weapon;

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::record::{ShotRecord, VerdictKind};
use hitreg::{Area, Impact, Refusal, Trace};
use hitreg_game::protocol::Ending;
use hitreg_game::range::Range;
use hitreg_game::{Arena, Client, Profile, Pull, Server, Step, WeaponKind};
use hitreg_net::VirtualClock;

use super::*;

/// With a weapon called `custom`, of that kind.
fn rules_with_kind(kind: impl WeaponKind + Clone, keys: &str) -> Rules {
    rules(|rules| {
        rules.weapons.add_kind("own", kind);
        rules.weapons.add(&format!("[[weapon]]\nname = 'custom'\nkind = 'own'\ndamage = 1\n{keys}")).unwrap();
    })
}

/// The records of a run in which every seen hit has confirmed.
fn run_exactly(rules: &Rules, weapon: &str) -> Vec<ShotRecord> {
    let mut range = Range::default();
    let mut records = Vec::new();
    range.rules.weapons = rules.weapons.clone();
    range.shots = 300;
    let score = range.run_recorded(weapon, |_| {}, |record| records.push(record)).unwrap();
    assert!(score.seen_hits > 50 && score.confirmed == score.seen_hits && score.phantom == 0, "{score:?}");
    assert!(score.refused.is_empty() && records.len() == 300 && !records.iter().any(ShotRecord::is_disputed));
    records
}

#[test]
fn a_ricochet_is_exact_in_the_range_and_its_records_have_its_bounces() {
    let rules = rules(|rules| drop(custom_weapon::add_ricochet(&mut rules.weapons).unwrap()));
    let records = run_exactly(&rules, "ricochet");
    assert!(records.iter().any(|record| record.paths()[0].len() > 2 && record.verdict().kind == VerdictKind::Hit));
}

#[test]
fn a_bank_shot_does_half_damage_and_a_forged_claim_of_it_is_refused() {
    let mut duel = Duel::new(rules(|rules| {
        custom_weapon::add_ricochet(&mut rules.weapons).unwrap();
        let screen = Arena::default().wall([500.0, 0.0, 150.0], [10.0, 200.0, 150.0], 0.0);
        rules.arena = screen.wall([500.0, 510.0, 150.0], [500.0, 10.0, 150.0], 0.0);
    }));
    duel.game.server().keep_records(true);
    duel.game.controls(duel.shooter).aim = Aim::At([500.0, 500.0, 140.0].into());
    let shot = duel.fire("ricochet");
    duel.claim(&shot);
    assert_eq!((duel.health(), duel.refusals()), (70.0, vec![Foul::WrongWeapon]));
    let corner = duel.records()[0].paths()[0][1];
    // Its second leg starts a centimetre off the wall.
    assert!((corner - Point3::new(500.0, 499.0, 140.0)).norm() < 0.5, "{corner}");
}

/// Its damage is whatever it makes of its trigger pulls.
#[derive(Clone, Debug)]
struct Meter {
    measure: fn(f32, &Pull) -> f32,
    damage: f32,
}

impl WeaponKind for Meter {
    fn fire(&mut self, pull: &Pull) {
        self.damage = (self.measure)(self.damage, pull);
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let ray = step.pull.rays().next().unwrap();
        if let Some(Impact::Character(hit)) = step.trace(&ray) {
            step.strike(hit).damage = self.damage;
        }
        Ok(())
    }
}

fn damages(duel: &mut Duel) -> Vec<f32> {
    duel.game.run(1.5);
    let damage = |event: &ClientEvent| match event {
        ClientEvent::Judged(_, Reply::Hit(damage)) => Some(damage[0].amount),
        _ => None,
    };
    duel.game.events(duel.shooter).iter().filter_map(damage).collect()
}

#[test]
fn each_player_has_their_own_state_which_counts_a_refused_shot_too() {
    let mut duel = Duel::new(rules_with_kind(Meter { measure: |shots, _| shots + 1.0, damage: 0.0 }, "fire_delay = 0"));
    duel.game.fire(duel.target, "custom").unwrap();
    duel.fire("custom");
    duel.game.run(0.5);
    duel.game.link(duel.shooter).stall(ms(1000));
    duel.fire("custom");
    duel.game.run(3.0);
    duel.fire("custom");
    assert_eq!((damages(&mut duel), duel.refusals()), (vec![1.0, 3.0], vec![Refusal::TooOld.into()]));
}

#[test]
fn a_weapon_knows_how_long_its_trigger_was_held_and_one_that_charges_fires_when_it_is_let_go() {
    let ticks_held = Meter { measure: |_, pull| pull.held as f32 * 64.0, damage: 0.0 };
    for (mode, expected) in [("auto", &[0.0, 16.0, 0.0][..]), ("semi", &[0.0, 0.0]), ("charge", &[24.0, 8.0])] {
        let link = Link::with_ping_ms(120.0).jitter_ms(40.0).loss_percent(20.0);
        let keys = format!("fire_delay = 0.25\nfire_mode = '{mode}'");
        let mut duel = Duel::over(link, rules_with_kind(ticks_held.clone(), &keys));
        for ticks in [24, 8] {
            duel.game.controls(duel.shooter).trigger = Some("custom".to_owned());
            (0..ticks).for_each(|_| duel.game.tick());
            duel.game.controls(duel.shooter).trigger = None;
            duel.game.run(0.5);
        }
        assert_eq!(damages(&mut duel), expected, "{mode}");
    }
    run_exactly(&rules_with_kind(ticks_held, "fire_delay = 0.1\nfire_mode = 'charge'"), "custom");
}

/// A slow wave along the aim, which strikes each player that it passes once.
#[derive(Clone, Debug, Default)]
struct Wave(Vec<hitreg::hecs::Entity>);

impl WeaponKind for Wave {
    fn profile(&self) -> Profile {
        Profile::ray(2000.0).lasting(0.5)
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let front = step.pull.muzzle + step.pull.direction * (4000.0 * step.seconds * step.number as f32);
        for hit in step.past.sweep(&Area::sphere(front, 100.0)?) {
            if !self.0.contains(&hit.victim) {
                self.0.push(hit.victim);
                step.strike(hit);
            }
        }
        Ok(())
    }
}

#[test]
fn a_shot_that_strikes_in_several_steps_has_one_reply_and_one_record() {
    let rules = rules_with_kind(Wave::default(), "fire_delay = 0.3");
    run_exactly(&rules, "custom");
    let mut duel = Duel::new(rules);
    duel.game.server().keep_records(true);
    let [near, _beyond_its_life] = [500.0, 2200.0].map(|x| duel.game.server().add_target([x, 0.0, 0.0]).unwrap());
    duel.game.run(0.5);
    let shot = duel.fire("custom");
    assert_eq!(duel.health(), 99.0);
    let Some(Reply::Hit(damage)) = duel.game.reply(duel.shooter, shot.id) else { panic!("it missed") };
    let hits: Vec<_> = damage.iter().map(|damage| damage.hit).collect();
    assert_eq!(hits.iter().map(|hit| (hit.pellet, hit.victim)).collect::<Vec<_>>(), [(0, near), (1, duel.target)]);
    assert_eq!(duel.game.seen(duel.shooter, shot.id), hits);
    assert_eq!(duel.records().iter().map(|record| record.verdict().hits.len()).collect::<Vec<_>>(), [2]);
}

/// It flies 5 m along its aim, and then along Y.
#[derive(Clone, Debug, Default)]
struct Dogleg(Point3<f32>);

impl WeaponKind for Dogleg {
    fn profile(&self) -> Profile {
        Profile::projectile(1000.0, 0.0, 5.0, 2.0)
    }

    fn fire(&mut self, pull: &Pull) {
        self.0 = pull.muzzle;
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let way = if step.number < 32 { step.pull.direction } else { Vector3::y() };
        let chord = Trace::sphere(self.0, self.0 + way * 1000.0 * step.seconds, 5.0)?;
        self.0 = chord.end();
        if let Some(Impact::Character(hit)) = step.trace(&chord) {
            step.strike(hit);
            step.finish();
        }
        Ok(())
    }
}

#[test]
fn everyone_draws_a_projectile_wherever_its_code_takes_it() {
    let mut duel = Duel::new(rules_with_kind(Dogleg::default(), "fire_delay = 1"));
    duel.fire("custom");
    duel.game.run(1.0);
    for player in [duel.shooter, duel.target] {
        let [(owner, at)] = duel.game.client(player).projectiles()[..] else { panic!("{player:?} draws none") };
        assert!(owner == duel.shooter && (at.x - 500.0).abs() < 2.0 && (400.0..520.0).contains(&at.y), "{at}");
    }
    assert_eq!(duel.health(), 100.0);
    assert_eq!(duel.game.client(duel.target).projectiles(), []);
}

#[test]
fn a_kind_with_other_numbers_or_impossible_ones_is_refused_by_name() {
    let [ours, theirs] = [0.0, 1.0].map(|x| rules_with_kind(Dogleg([x; 3].into()), "fire_delay = 1"));
    let (client_end, server_end, _) = Link::default().connect(&VirtualClock::default(), 1);
    let mut server = Server::new(ours, 1).unwrap();
    let mut client = Client::new(theirs, client_end).unwrap();
    server.accept(server_end).unwrap();
    server.catch_up(server.next_tick_at());
    client.receive(ms(0));
    assert_eq!(client.ending(), Some(Ending::WrongWeapons));

    #[derive(Clone, Debug)]
    struct Hail;
    impl WeaponKind for Hail {
        fn profile(&self) -> Profile {
            Profile::pellets(200, 1000.0)
        }

        fn step(&mut self, _: &mut Step) -> Result<(), Refusal> {
            Ok(())
        }
    }
    let error = Harness::new(rules_with_kind(Hail, "fire_delay = 1"), 1).unwrap_err();
    assert_eq!(error.to_string(), "`pellets` is 200, but must be from 1 to 48");
}

/// In each step it checks its trace against one that takes everyone where they are drawn.
#[derive(Clone, Debug)]
struct SlowBeam;

impl WeaponKind for SlowBeam {
    fn profile(&self) -> Profile {
        Profile::ray(30_000.0).lasting(0.25)
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let ray = step.pull.rays().next().unwrap();
        let impact = step.trace(&ray);
        assert_eq!(impact, step.past.trace_all(&ray).first().cloned());
        if let Some(Impact::Character(hit)) = impact {
            step.strike(hit);
        }
        Ok(())
    }
}

#[test]
fn a_ray_that_lasts_meets_a_runner_where_they_are_drawn() {
    let mut duel = Duel::new(rules_with_kind(SlowBeam, "fire_delay = 1")).strafing();
    let head = duel.game.client(duel.shooter).drawn_hitbox(duel.target, "head").unwrap().location;
    duel.game.controls(duel.shooter).aim = Aim::At(head + Vector3::y() * 75.0);
    let shot = duel.fire("custom");
    assert!(duel.game.expect_hit(duel.shooter, shot.id, duel.target) >= 2.0);
}
