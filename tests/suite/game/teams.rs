//! Teams, healing, monsters, projectiles that can be shot, and what other clients are told.

use hitreg::nalgebra::Point3;
use hitreg::protocol::Sighted;
use hitreg::{Hitbox, Layout};
use hitreg_game::{ConfirmedHit, GameMode, Mark, Match, SpawnError, TargetKind, Teammates};

use super::*;

const WEAPONS: &str = "weapon = [
    { name = 'bolt', kind = 'projectile', damage = 20, fire_delay = 0.1, speed = 5000, gravity = 0 },
    { name = 'slow', kind = 'projectile', damage = 20, fire_delay = 0.1, speed = 500, gravity = 0, lifetime = 6, flight = 'owner-view', health = 30 },
    { name = 'bomb', kind = 'projectile', damage = 20, fire_delay = 0.1, speed = 1000, gravity = 0, fuse = 0.3, blast_inner = 900, blast_outer = 901 },
    { name = 'homer', kind = 'projectile', damage = 20, fire_delay = 0.1, speed = 2000, gravity = 0, turn_rate = 720, lock_angle = 90 },
    { name = 'pierce', kind = 'hitscan', damage = 20, fire_delay = 0.1, penetration = 1, penetration_damage = 1 },
    { name = 'medic', kind = 'hitscan', damage = 5, heal = 30, fire_delay = 0.1 },
    { name = 'bat', kind = 'hitscan', damage = 0, fire_delay = 0.1, reflects = true },
]";

/// The shooter aims at a foe's chest 10 m away, and their friend stands halfway.
fn squad(teammates: Teammates) -> (Duel, PlayerId) {
    let mut duel = Duel::new(rules(|rules| {
        rules.weapons.add(WEAPONS).unwrap();
        rules.teammates = teammates;
        rules.targets.push(TargetKind::new(
            "ogre",
            Layout::new([Hitbox::sphere("head", 80.0).at([0.0, 0.0, 140.0])]).unwrap(),
            70.0,
        ));
    }));
    let friend = duel.game.server().add_target([500.0, 0.0, 0.0]).unwrap();
    for (player, team) in [(duel.shooter, 1), (friend, 1), (duel.target, 2)] {
        duel.game.server().set_team(player, Some(team));
    }
    duel.game.aim_at(duel.shooter, duel.target, "spine_03");
    duel.game.run(0.5);
    (duel, friend)
}

/// Without the friend.
fn foes() -> Duel {
    let (mut duel, friend) = squad(Teammates::LetThrough);
    duel.game.server().remove_target(friend);
    duel.game.run(0.5);
    duel
}

fn denials(duel: &mut Duel) -> usize {
    duel.game.events(duel.shooter).iter().filter(|event| matches!(event, ClientEvent::Denied { .. })).count()
}

#[test]
fn teammates_take_a_shot_block_it_or_let_it_through() {
    use Teammates::*;
    let line = [(TakeHits, [20.0, 0.0]), (Block, [0.0, 0.0]), (LetThrough, [0.0, 20.0])];
    let all = [(TakeHits, [20.0, 20.0]), (Block, [0.0, 20.0]), (LetThrough, [0.0, 20.0])];
    for (weapon, cases) in [("pistol", line), ("bolt", line), ("homer", line), ("pierce", all), ("bomb", all)] {
        for (rule, damage) in cases {
            let (mut duel, friend) = squad(rule);
            duel.fire(weapon);
            let foe = duel.health();
            let got = [duel.game.server().health(friend).unwrap(), foe].map(|health| 100.0 - health);
            assert_eq!((got, denials(&mut duel), duel.refusals()), (damage, 0, vec![]), "{weapon} {rule:?}");
        }
    }
}

#[test]
fn a_shot_that_a_teammate_stops_is_explained_as_blocked_by_them() {
    for weapon in ["pistol", "shotgun", "bolt", "homer"] {
        let (mut duel, friend) = squad(Teammates::Block);
        duel.game.server().keep_records(true);
        let shot = duel.fire(weapon);
        let record = duel.records().remove(0);
        let words = record.explain().join(" ");
        let name = format!("player{}", friend.0);
        assert!(words.contains(&format!("It met {name}, who is a teammate")), "{weapon}: {words}");
        assert!(!words.contains("Its line leads") && !record.is_disputed(), "{weapon}: {words}");
        assert_eq!(record.id(), Some(shot.id.0));
        if weapon != "shotgun" {
            assert_eq!(record.verdict().blocked_by.as_ref(), Some(&name), "{weapon}: {words}");
        }
        if weapon == "homer" {
            let is_told = |event: &ClientEvent| matches!(event, ClientEvent::Judged(_, Reply::Blocked));
            assert!(duel.game.events(duel.shooter).iter().any(is_told));
        }
    }
}

#[test]
fn homing_locks_on_no_teammate_whom_it_cannot_hurt() {
    for (rule, foe_health) in [(Teammates::TakeHits, 100.0), (Teammates::Block, 80.0), (Teammates::LetThrough, 80.0)] {
        let (mut duel, friend) = squad(rule);
        duel.game.server().teleport(friend, [900.0, 400.0, 0.0]);
        duel.game.aim_at(duel.shooter, friend, "spine_03");
        duel.game.run(0.5);
        duel.fire("homer");
        assert_eq!(duel.health(), foe_health);
    }
}

#[test]
fn a_hit_heals_a_teammate_up_to_full_health_whatever_the_rule_and_hurts_a_foe() {
    for rule in [Teammates::TakeHits, Teammates::Block, Teammates::LetThrough] {
        let (mut duel, friend) = squad(rule);
        duel.game.server().set_health(friend, 50.0);
        let mut heal = || {
            let shot = duel.fire("medic");
            duel.game.expect_hit(duel.shooter, shot.id, friend)
        };
        assert_eq!([heal(), heal()], [-30.0, -20.0]);
    }
    let mut duel = foes();
    duel.fire("medic");
    assert_eq!(duel.health(), 95.0);
}

#[test]
fn cover_lets_its_owners_team_through_and_nobody_else() {
    let (mut duel, friend) = squad(Teammates::LetThrough);
    let shield =
        duel.game.server().spawn_cover("shield", [700.0, 0.0, 100.0], [5.0, 200.0, 200.0], Rotator::default()).unwrap();
    duel.game.aim_at(duel.target, friend, "head");
    for owner in [duel.shooter, friend] {
        duel.game.server().set_cover_owner(shield, owner);
        duel.game.run(0.5);
        let shot = duel.fire("pistol");
        duel.game.expect_hit(duel.shooter, shot.id, duel.target);
        let shot = duel.game.fire(duel.target, "pistol").unwrap();
        duel.game.expect_blocked(duel.target, shot.id, "shield");
    }
}

#[derive(Default)]
struct Log(Vec<String>);

impl GameMode for Log {
    fn on_fire(&mut self, _: &mut Match, shooter: PlayerId, weapon: &str) {
        self.0.push(format!("{} fired {weapon}", shooter.0));
    }

    fn on_hit(&mut self, _: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
        self.0.push(format!("{} hit {} for {:?}", hit.shooter.id.0, hit.victim.id.0, hit.strike.team));
        Some(hit.strike.damage)
    }
}

#[test]
fn a_projectile_keeps_the_team_that_fired_it_and_a_mode_hears_of_each_pull_before_its_hit() {
    for weapon in ["slow", "bolt"] {
        let (mut duel, friend) = squad(Teammates::LetThrough);
        duel.game.server().set_mode(Log::default());
        duel.fire(weapon);
        duel.game.server().set_team(duel.shooter, Some(2));
        duel.game.run(3.0);
        assert_eq!(duel.game.server().health(friend), Some(100.0));
        assert_eq!(
            duel.game.server().mode::<Log>().unwrap().0,
            [format!("0 fired {weapon}"), "0 hit 1 for Some(1)".into()]
        );
    }
}

#[test]
fn a_mode_can_remove_the_projectiles_of_a_round() {
    for weapon in ["slow", "rocket"] {
        let mut duel = foes();
        duel.fire(weapon);
        duel.game.run(0.25);
        duel.game.server().remove_projectiles(|_, name| name == "bolt");
        assert_eq!([duel.shooter, duel.target].map(|player| duel.game.client(player).projectiles().len()), [1, 1]);
        duel.game.server().remove_projectiles(|_, _| true);
        duel.game.run(0.25);
        assert_eq!([duel.shooter, duel.target].map(|player| duel.game.client(player).projectiles().len()), [0, 0]);
        assert_eq!((duel.refusals(), duel.health()), (vec![Foul::Overruled], 100.0));
    }
}

#[test]
fn a_monster_has_its_own_layout_and_health_and_is_gone_when_it_dies() {
    let mut duel = foes();
    assert_eq!(duel.game.server().spawn_target("troll", [0.0; 3]), Err(SpawnError::UnknownKind("troll".into())));
    let ogre = duel.game.server().spawn_target("Ogre", [500.0, 900.0, 0.0]).unwrap();
    // Only its edge is on the line to the foe.
    duel.game.server().move_target(ogre, [500.0, 70.0, 0.0], Rotator::default());
    duel.game.run(0.5);
    for left in [Some(40.0), Some(10.0), None] {
        let shot = duel.fire("pistol");
        assert_eq!((duel.game.expect_hit(duel.shooter, shot.id, ogre), duel.game.server().health(ogre)), (30.0, left));
    }
    duel.game.run(0.5);
    duel.fire("pistol");
    assert_eq!((duel.health(), duel.game.server().characters().count()), (80.0, 2));
}

/// Has the target fire `weapon` at the projectile that it draws.
fn fire_at_projectile(duel: &mut Duel, weapon: &str) {
    duel.game.run(0.3);
    let [(_, at)] = duel.game.client(duel.target).projectiles()[..] else { panic!() };
    duel.game.controls(duel.target).aim = Aim::At(at);
    duel.game.fire(duel.target, weapon).unwrap();
}

#[test]
fn a_projectile_with_health_can_be_shot_down_but_not_by_its_owner() {
    for (shots, health) in [(1, 80.0), (2, 100.0)] {
        let mut duel = foes();
        duel.fire("slow");
        duel.game.run(0.4);
        let shot = duel.fire("pistol");
        duel.game.expect_hit(duel.shooter, shot.id, duel.target);
        duel.game.server().set_health(duel.target, 100.0);
        (0..shots).for_each(|_| fire_at_projectile(&mut duel, "pistol"));
        assert_eq!((duel.health(), duel.game.server().health(duel.shooter)), (health, Some(100.0)));
    }
}

#[test]
fn a_reflected_projectile_belongs_to_its_reflector() {
    let mut duel = foes();
    duel.game.server().set_mode(Log::default());
    duel.fire("slow");
    duel.game.run(0.3);
    fire_at_projectile(&mut duel, "bat");
    duel.game.run(0.3);
    for player in [duel.shooter, duel.target] {
        assert!(matches!(duel.game.client(player).projectiles()[..], [(owner, _)] if owner == duel.target));
    }
    assert_eq!(duel.health(), 100.0);
    assert_eq!(duel.game.server().mode::<Log>().unwrap().0, ["0 fired slow", "1 fired bat", "1 hit 0 for Some(2)"]);
}

fn sighted(game: &mut Harness, player: PlayerId) -> Vec<Sighted> {
    let events = game.events(player).drain(..);
    events.filter_map(|event| if let ClientEvent::Sighted(sighted) = event { Some(sighted) } else { None }).collect()
}

#[test]
fn others_hear_of_a_shot_and_its_impact_when_their_picture_reaches_it() {
    let mut duel = foes();
    let watcher = duel.game.join(Link::with_ping_ms(150.0), [0.0, 900.0, 0.0]);
    duel.game.controls(duel.shooter).aim = Aim::At([465.0, 0.0, 0.0].into());
    duel.game.server().set_mode(Log::default());
    duel.game.run(1.5);
    duel.fire("pistol");
    duel.game.run_until(|game| !game.server().mode::<Log>().unwrap().0.is_empty());
    let fired_at = duel.game.now().as_secs_f64();
    duel.game.run_until(|game| game.events(watcher).iter().any(|event| matches!(event, ClientEvent::Sighted(_))));
    assert!((0.0..1.1 / 64.0).contains(&(duel.game.client(watcher).view_time().unwrap().0 - fired_at)));
    duel.game.run(1.0);
    let [shot] = &sighted(&mut duel.game, watcher)[..] else { panic!() };
    let (muzzle, floor) = (Point3::new(0.0, 0.0, 155.0), Point3::new(465.0, 0.0, 0.0));
    assert_eq!((shot.shooter, shot.weapon.as_str(), shot.muzzle), (duel.shooter, "pistol", Some(muzzle)));
    assert_eq!(
        shot.marks,
        [Mark::Line { from: muzzle, to: floor }, Mark::Impact { location: floor, normal: [0.0, 0.0, 1.0].into() }]
    );
    assert_eq!(sighted(&mut duel.game, duel.shooter), []);
}

#[test]
fn on_a_lossy_link_every_blast_is_heard_once_and_nearly_every_shot() {
    let mut duel = Duel::new(rules(|rules| drop(rules.weapons.add(WEAPONS))));
    let watcher = duel.game.join(Link::with_ping_ms(150.0).loss_percent(20.0), [0.0, 5000.0, 0.0]);
    duel.game.controls(duel.shooter).aim = Aim::Along(Rotator::new(0.0, 180.0, 0.0));
    duel.game.run(2.0);
    duel.game.controls(duel.shooter).trigger = Some("bomb".into());
    duel.game.run(19.95);
    duel.game.controls(duel.shooter).trigger = None;
    duel.game.run(2.0);
    let sighted = sighted(&mut duel.game, watcher);
    let blasts =
        sighted.iter().flat_map(|shot| &shot.marks).filter(|mark| matches!(mark, Mark::Blast { radius: 901.0, .. }));
    // Both of a shot's two copies are lost with a chance of 4%.
    let shots = sighted.iter().filter(|shot| shot.muzzle.is_some()).count();
    assert!(blasts.count() == 200 && (183..=200).contains(&shots), "{shots}");
}

#[test]
fn a_late_joiner_sees_a_claimed_projectile_that_is_in_flight_and_hears_it_land() {
    let mut duel =
        Duel::new(rules_with_weapon("kind = 'projectile'\ndamage = 1\nspeed = 300\ngravity = 0\nlifetime = 5"));
    duel.fire("custom");
    duel.game.run(1.0);
    let newcomer = duel.game.join(Link::with_ping_ms(60.0), [0.0, 900.0, 0.0]);
    duel.game.run(1.0);
    let [(_, at)] = duel.game.client(newcomer).projectiles()[..] else { panic!() };
    duel.game.run(2.0);
    let [landing] = &sighted(&mut duel.game, newcomer)[..] else { panic!() };
    assert!((at.x - 580.0).abs() < 20.0 && matches!(landing.marks[..], [Mark::Impact { .. }]), "{at}");
    assert_eq!(duel.game.client(newcomer).projectiles(), []);
}
