//! The referee of a server that has only Unreal's three score requests.

use hitreg::nalgebra::Vector3;
use hitreg::referee::{Claim, Foul, MuzzleZone, Referee, Rulebook, Weapon};
use hitreg::{Ballistics, Viewpoint};

use super::*;

const MUZZLE: Point3<f32> = Point3::new(0.0, -1000.0, 0.0);

/// One second in, with a target 10 m along Y from the shooter.
struct Match {
    server: Fixture,
    referee: Referee,
    shooter: Entity,
    target: Entity,
}

impl Match {
    fn new(weapon: Weapon) -> Self {
        let mut server = Fixture::default();
        let shooter = server.spawn(&head(), MUZZLE.into());
        let target = server.spawn(&head(), [0.0; 3]);
        server.idle_to(60);
        let referee = Referee::new(&Rulebook::new(60.0, 0.0..=0.15, [weapon]), 1, ServerTime(0.0)).unwrap();
        Self { server, referee, shooter, target }
    }

    /// How many of its bullets hit, for a time `ago` seconds before the newest frame.
    fn request(&mut self, claim: Claim, ago: f64) -> Result<usize, Foul> {
        let Self { server, referee, shooter, .. } = self;
        let now = server.timeline.now().unwrap();
        let past = |hit_time| server.timeline.past(Viewpoint::of(*shooter, hit_time), &server.physics);
        let zones = [MuzzleZone::around(MUZZLE, 50.0)];
        let shot = referee.handle_request(now, 0, claim, ServerTime(now.0 - ago), zones, past)?;
        let mut rewind = server.timeline.rewind(Viewpoint::of(*shooter, shot.hit_time), &server.physics)?;
        Ok(shot.confirm(&mut rewind)?.iter().filter_map(Verdict::hit).count())
    }

    fn bullet(&self) -> Claim {
        Claim::hitscan(self.target, MUZZLE, Point3::origin())
    }
}

#[test]
fn a_request_is_held_to_its_weapons_numbers_its_muzzle_and_the_window() {
    let pistol = Weapon::hitscan(2000.0, 0.1);
    let shotgun = Weapon::shotgun(2000.0, 3, 1.0);
    let rifle = Weapon::projectile(15_000.0, Ballistics::UNREAL, 0.1);
    let target = Match::new(pistol.clone()).target;
    let bullet = Claim::hitscan(target, MUZZLE, Point3::origin());
    let pellets = |count| Claim::shotgun(vec![target], MUZZLE, vec![Point3::origin(); count]);
    let flight = |speed| Claim::projectile(target, MUZZLE, Vector3::y() * speed, None);
    for (weapon, claim, ago, expected) in [
        (&pistol, bullet.clone(), 0.1, Ok(1)),
        (&shotgun, pellets(3), 0.1, Ok(3)),
        (&rifle, flight(15_000.0), 0.1, Ok(1)),
        (&pistol, bullet.clone(), 0.6, Err(Refusal::TooOld.into())),
        (&pistol, Claim::hitscan(target, point(0.0, -900.0, 0.0), Point3::origin()), 0.1, Err(Foul::FarMuzzle)),
        (&pistol, pellets(1), 0.1, Err(Foul::WrongWeapon)),
        (&shotgun, pellets(4), 0.1, Err(Foul::ExtraPellets)),
        (&rifle, flight(16_000.0), 0.1, Err(Foul::WrongVelocity)),
        (&Weapon::hitscan(900.0, 0.1), bullet, 0.1, Ok(0)),
        (&pistol, Claim::hitscan(target, MUZZLE, point(0.0, 80_000.0, 0.0)), 0.1, Ok(1)),
        // A confirmation traces a quarter further than the hit location, which would reach the target.
        (&Weapon::hitscan(900.0, 0.1), Claim::hitscan(target, MUZZLE, point(0.0, -110.0, 0.0)), 0.1, Ok(0)),
    ] {
        assert_eq!(Match::new(weapon.clone()).request(claim.clone(), ago), expected, "{claim:?}");
    }
}

#[test]
fn an_exact_copy_of_a_request_is_refused() {
    let mut game = Match::new(Weapon::hitscan(2000.0, 0.1));
    let answers = [0.2, 0.1, 0.2].map(|ago| game.request(game.bullet(), ago));
    assert_eq!(answers, [Ok(1), Ok(1), Err(Foul::AlreadyClaimed)]);
}

#[test]
fn hits_come_no_faster_than_the_weapon_fires_and_reloads_give_or_take_one_window() {
    // From half a second before the first request to 9.9 s after it: 104 delays, or 5 whole magazines of 2 s and 5 shots.
    for (magazine, most) in [(None, 105), (Some(11), 60)] {
        let mut weapon = Weapon::hitscan(2000.0, 0.0999);
        (weapon.magazine, weapon.reload_time) = (magazine, 1.0);
        let mut game = Match::new(weapon);
        let hits = (61..=655).filter(|&tick| {
            game.server.idle_to(tick);
            game.request(game.bullet(), 0.1).is_ok()
        });
        assert_eq!(hits.count(), most);
    }
}

#[test]
fn above_max_ping_a_request_is_judged_in_the_present() {
    let mut rulebook = Rulebook::new(60.0, 0.0..=0.15, [Weapon::hitscan(2000.0, 0.1)]);
    rulebook.max_ping = Some(0.2);
    for (ping, hits) in [(0.19, 1), (0.21, 0)] {
        let mut game = Match::new(rulebook.weapons[0].clone());
        game.referee = Referee::new(&rulebook, 1, ServerTime(0.0)).unwrap();
        game.referee.handle_ping(ping);
        game.server.move_to_x(game.target, 500.0);
        game.server.idle_to(61);
        assert_eq!(game.request(game.bullet(), 0.1), Ok(hits));
    }
}

/// How many of four different requests in each of `ticks` are accepted.
fn flood(game: &mut Match, ticks: u32) -> usize {
    let accepted = |_| {
        game.server.idle_to(game.server.next_tick);
        [0.0, 0.001, 0.002, 0.003].into_iter().filter(|&ago| game.request(game.bullet(), ago).is_ok()).count()
    };
    (0..ticks).map(accepted).sum()
}

#[test]
fn requests_keep_the_pause_between_bursts() {
    let mut weapon = Weapon::hitscan(2000.0, 0.05);
    (weapon.burst_shots, weapon.burst_pause) = (3, 0.5);
    // A burst starts every 0.6 s, in 10 s and one window.
    assert_eq!(flood(&mut Match::new(weapon), 600), 54);
}

#[test]
fn requests_end_with_the_reserve_until_a_refill_or_a_new_life() {
    let mut weapon = Weapon::hitscan(2000.0, 0.05);
    (weapon.magazine, weapon.reserve) = (Some(5), Some(5));
    let mut game = Match::new(weapon);
    assert_eq!(flood(&mut game, 3600), 10);
    game.referee.handle_resupply();
    assert_eq!(flood(&mut game, 600), 10);
    game.server.component(game.shooter).respawn();
    assert_eq!(flood(&mut game, 600), 10);
}

#[test]
fn projectiles_cannot_be_saved_up_for_longer_than_they_have_flown() {
    let mut game = Match::new(Weapon::projectile(15_000.0, Ballistics::UNREAL, 0.15));
    let claim = Claim::projectile(game.target, MUZZLE, Vector3::y() * 15_000.0, None);
    // The window and a flight of 10 m are 0.57 s, which holds three delays.
    assert_eq!((0..40).filter(|&index| game.request(claim.clone(), f64::from(index) / 1000.0).is_ok()).count(), 4);
}

#[test]
fn a_request_for_a_weapon_that_is_judged_in_the_present_is_not_rewound() {
    let mut weapon = Weapon::hitscan(2000.0, 0.1);
    weapon.authority = hitreg::weapons::Authority::Present(0.0);
    let mut game = Match::new(weapon);
    game.server.move_to_x(game.target, 500.0);
    game.server.idle_to(61);
    assert_eq!(game.request(game.bullet(), 0.1), Ok(0));
}
