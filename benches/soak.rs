//! The memory of a match of 64 players, one of whom is replaced every second and opens fire, over an hour of virtual time.

#[path = "support/allocator.rs"]
mod allocator;

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use hitreg_game::{Aim, Arena, Harness, Link, Rules, ServerEvent};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rules = Rules::default();
    // A low rate, so that the hour takes minutes.
    (rules.tick_rate, rules.snapshot_rate) = (16, 16);
    rules.arena = Arena::with_cover();
    let weapons: Vec<String> = rules.weapons.names().map(str::to_owned).collect();
    let mut game = Harness::new(rules, 1)?;
    let mut players = VecDeque::new();
    let mut deaths = 0;
    for second in 1..=3600_usize {
        let angle = second as f32;
        let link = Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0);
        let newcomer = game.join(link, [angle.cos() * 1300.0, angle.sin() * 1300.0, 0.0]);
        game.controls(newcomer).trigger = Some(weapons[second % weapons.len()].clone());
        game.controls(newcomer).walk = [angle.sin() * 0.05, angle.cos() * 0.05].into();
        game.controls(newcomer).aim =
            Aim::At([(angle - 19.0).cos() * 1300.0, (angle - 19.0).sin() * 1300.0, 120.0].into());
        players.back().into_iter().for_each(|&last| game.controls(last).trigger = None);
        players.push_back(newcomer);
        players.drain(..players.len().saturating_sub(64)).for_each(|oldest| game.leave(oldest));

        game.run(1.0);
        players.iter().for_each(|&player| game.events(player).clear());
        deaths += std::iter::from_fn(|| game.server().poll_event())
            .filter(|event| matches!(event, ServerEvent::Died { .. }))
            .count();
        if second % 300 == 0 {
            let mebibytes = allocator::LIVE_BYTES.load(Relaxed) as f64 / f64::from(1 << 20);
            println!("minute {:2}: {mebibytes:.1} MiB for the server and its clients, {deaths} deaths", second / 60);
        }
    }
    Ok(())
}
