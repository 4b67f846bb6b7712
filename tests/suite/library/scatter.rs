//! Scatter is not worth choosing.

use hitreg::referee::{Armoury, Rulebook, Trigger, Volley, Weapon};

use super::*;

/// A shotgun, and a pistol that scatters too.
fn armoury(pellets: u32, seed: u64) -> Armoury {
    let mut weapons = [Weapon::shotgun(5000.0, pellets, 0.0), Weapon::hitscan(5000.0, 0.0)];
    weapons.iter_mut().for_each(|weapon| weapon.scatter = 75.0 / 800.0);
    Armoury::new(&Rulebook::new(60.0, 0.05..=0.15, weapons), seed).unwrap()
}

/// Where each pellet passes 10 m along X.
fn pattern(armoury: &mut Armoury, command: u32, weapon: usize) -> Vec<Point3<f32>> {
    let Ok(Volley::Rays(rays)) = armoury.fire(command, &Trigger::new(weapon, [0.0; 3], [1.0, 0.0, 0.0])) else {
        panic!()
    };
    rays.into_iter().map(|ray| ray * (1000.0 / ray.x)).collect()
}

#[test]
fn one_weapons_shots_do_not_use_up_anothers_patterns() {
    let (mut plain, mut choosy) = (armoury(10, 1), armoury(10, 1));
    let pistol = pattern(&mut choosy, 0, 1);
    let first = pattern(&mut plain, 1, 0);
    assert_eq!(pattern(&mut choosy, 1, 0), first);
    assert!(pattern(&mut plain, 2, 0) != first && pistol[0] != first[0]);
}

#[test]
fn the_best_of_a_hundred_patterns_lands_at_most_15_percent_more_pellets_on_a_torso() {
    // The torso is 40 cm wide and 60 cm tall, and the aim points cover it evenly.
    let aims = Vec::from_iter((0..600).map(|index| [index % 20 * 2 - 19, index / 20 * 2 - 29].map(|part| part as f32)));
    let landed = |pellet: Point3<f32>| {
        aims.iter().filter(|[y, z]| (pellet.y + y).abs() <= 20.0 && (pellet.z + z).abs() <= 30.0).count() as f64
    };
    for (pellets, seed) in [(6, 1), (10, 2), (10, 3), (20, 4)] {
        let mut armoury = armoury(pellets, seed);
        let scores = (0..100).map(|command| pattern(&mut armoury, command, 0).into_iter().map(landed).sum());
        let scores: Vec<f64> = scores.collect();
        let gain = scores.iter().copied().fold(0.0, f64::max) / (scores.iter().sum::<f64>() / 100.0);
        assert!(gain <= 1.15, "{pellets} pellets: {gain}");
    }
}

#[test]
fn pellets_spread_as_far_as_single_bullets_do() {
    // A random direction lies pi/4 across the aim on average, and a random length is a half.
    let expected = 1000.0 * 75.0 / 800.0 * std::f32::consts::PI / 8.0;
    for weapon in [0, 1] {
        let mut armoury = armoury(10, 1);
        let pellets = Vec::from_iter((0..4000).flat_map(|command| pattern(&mut armoury, command, weapon)));
        let mean = pellets.iter().map(|pellet| pellet.yz().coords.norm()).sum::<f32>() / pellets.len() as f32;
        assert!((mean / expected - 1.0).abs() < 0.03, "{mean} of {expected}");
    }
}
