//! What movement slack does for a player on a bad link, and what the guard does to a speed hack.

use std::time::Duration;

use hitreg_game::range::{Cheat, Range};
use hitreg_game::{ClientEvent, Harness, Link, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("Walking for a minute at 600 ms, with a stall of 0.75 s every 3 s:");
    for slack in [200.0, 0.0] {
        let mut rules = Rules::default();
        rules.slack = slack;
        let mut game = Harness::new(rules, 1)?;
        let walker = game.join(Link::with_ping_ms(600.0).jitter_ms(20.0), [0.0, 0.0, 0.0]);
        game.controls(walker).walk.x = 1.0;
        game.run(3.0);
        for _ in 0..20 {
            game.link(walker).stall(Duration::from_millis(750));
            game.run(3.0);
        }
        let is_snap = |event: &&ClientEvent| matches!(event, ClientEvent::Corrected { snapped: true, .. });
        println!("  with a slack of {slack} cm: {} snaps", game.events(walker).iter().filter(is_snap).count());
    }

    println!("A speed hack, for about a minute:");
    for (label, guard) in [("on", true), ("off", false)] {
        let mut range = Range::default();
        (range.players, range.shots, range.cheat) = (2, 300, Some(Cheat::SpeedHack));
        range.rules.checks.speed = guard;
        let cheat = range.run("pistol", |_| {})?.cheat.ok_or("nobody cheated")?;
        println!("  with the guard {label}: {} cm gained", cheat.gained_cm);
    }
    Ok(())
}
