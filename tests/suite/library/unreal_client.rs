//! A client that sends the three requests as the original component's weapons do. It uses none of our code.

use hitreg::nalgebra::Vector3;
use hitreg::referee::{Claim, MuzzleZone, Referee, Rulebook, Weapon};
use hitreg::{Ballistics, Viewpoint};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

type Vec3 = [f64; 3];

const TRACE_LENGTH: f64 = 80_000.0;
const RANGE: f32 = 30_000.0;
const MUZZLE: Vec3 = [-2000.4, 31.7, 150.2];
const VICTIM: Vec3 = [-700.0, 400.0, 120.0];
const VICTIM_RADIUS: f64 = 60.0;
const DELAYS: [f64; 3] = [0.1, 0.5, 0.15];

enum Request {
    Hitscan(Vec3),
    Shotgun(Vec<Vec3>),
    Projectile(Vec3),
}

fn along(start: Vec3, way: Vec3, distance: f64) -> Vec3 {
    let length = way.iter().map(|part| part * part).sum::<f64>().sqrt();
    [0, 1, 2].map(|axis| start[axis] + way[axis] / length * distance)
}

/// As `FVector_NetQuantize` does with a scale of 1, and `FVector_NetQuantize100` with 100.
fn quantized(vector: Vec3, scale: f64) -> Vec3 {
    vector.map(|part| (part * scale).round() / scale)
}

/// Returns it with the seconds from the shot to the hit. Each ray and flight is well within the victim.
fn request(kind: usize, speed: f64, dice: &mut Pcg64Mcg) -> (Request, f64) {
    let mut way = || [0, 1, 2].map(|axis| VICTIM[axis] - MUZZLE[axis] + dice.random_range(-25.0..25.0));
    match kind {
        // The crosshair is on the victim, on a wall behind them, or on the sky.
        0 => {
            let way = way();
            let distance = [1320.0, 5000.0, TRACE_LENGTH][dice.random_range(0..3)];
            (Request::Hitscan(quantized(along(MUZZLE, way, distance), 1.0)), 0.0)
        }
        1 => (Request::Shotgun((0..10).map(|_| quantized(along(MUZZLE, way(), TRACE_LENGTH), 1.0)).collect()), 0.0),
        _ => (Request::Projectile(quantized(along([0.0; 3], way(), speed), 100.0)), 1290.0 / speed),
    }
}

#[test]
fn no_honest_request_of_the_original_is_refused_under_the_default_settings() {
    let mut dice = Pcg64Mcg::seed_from_u64(30);
    let single = |vector: Vec3| Point3::from(vector).cast::<f32>();
    let mut confirmed = 0;
    for round in 0..60 {
        let (kind, ping) = (round % 3, [0.002, 0.03, 0.12, 0.25][round / 3 % 4]);
        let speed = [700.0, 3000.0, 15_000.0, 35_000.0, 90_000.0][round / 12];
        let mut weapon = match kind {
            0 => Weapon::hitscan(RANGE, DELAYS[0]),
            1 => Weapon::shotgun(TRACE_LENGTH as f32, 10, DELAYS[1]),
            _ => Weapon::projectile(speed as f32, Ballistics::new(Vector3::zeros(), 5.0, 15.0), DELAYS[2]),
        };
        (weapon.magazine, weapon.reload_time) = (Some(30), 1.5);
        let mut server = Fixture::default();
        let shooter = server.spawn(&head(), single(MUZZLE).into());
        let body = Layout::new([Hitbox::sphere("body", VICTIM_RADIUS as f32)]).unwrap();
        let victim = server.spawn(&body, single(VICTIM).into());
        let mut referee = Referee::new(&Rulebook::new(60.0, 0.0..=0.15, [weapon]), 1, ServerTime(0.0)).unwrap();

        let (mut fired_at, mut arrival) = (1.0, 0.0);
        for shot in 1..=334 {
            let (request, flight) = request(kind, speed, &mut dice);
            // Its clock is off by what one ping's two trips differ by. Reliable calls keep their order, and some are resent.
            let hit_time = (fired_at + flight - ping / 2.0 + ping * dice.random_range(-0.1..0.1)) as f32;
            let resending = if dice.random_bool(0.05) { ping.min(0.15) } else { 0.0 };
            arrival = f64::max(arrival, fired_at + flight + ping * dice.random_range(0.45..0.6) + resending);
            fired_at += if shot % 30 == 0 { 1.5 } else { DELAYS[kind] };

            // The server reads its calls before it records the tick.
            server.idle_to((arrival * 60.0) as u32);
            let start = single(quantized(MUZZLE, 1.0));
            let claim = match request {
                Request::Hitscan(target) => Claim::hitscan(victim, start, single(target)),
                Request::Shotgun(targets) => {
                    Claim::shotgun(vec![victim], start, targets.into_iter().map(single).collect())
                }
                Request::Projectile(velocity) => Claim::projectile(victim, start, single(velocity).coords, None),
            };
            let now = server.timeline.now().unwrap();
            let past = |hit_time| server.timeline.past(Viewpoint::of(shooter, hit_time), &server.physics);
            let zones = [MuzzleZone::around(single(MUZZLE), 50.0)];
            let shot = referee.handle_request(now, 0, claim, ServerTime(hit_time.into()), zones, past);
            let shot = shot.unwrap_or_else(|foul| panic!("round {round}, at {arrival} s: {foul}"));
            let mut rewind = server.timeline.rewind(Viewpoint::of(shooter, shot.hit_time), &server.physics).unwrap();
            confirmed += usize::from(shot.confirm(&mut rewind).unwrap().iter().all(|verdict| verdict.hit().is_some()));
        }
    }
    assert_eq!(confirmed, 20_040);
}
