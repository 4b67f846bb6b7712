//! Defines a crossbow, and fires it at a running target over a laggy link.
//! The shooter must lead the bolt's flight, but never the ping.

use hitreg::nalgebra::Vector3;
use hitreg_game::{Aim, Harness, Link, Rules};

const CROSSBOW: &str = r#"
[[weapon]]
name = "crossbow"
kind = "projectile"
speed = 5000
gravity = 980
damage = 55
fire_delay = 1.0
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // 20 m takes 0.4 s, in which the target runs 240 cm and the bolt drops 78 cm.
    for (ping, lead) in [(20.0, 0.0), (20.0, 240.0), (200.0, 0.0), (200.0, 240.0)] {
        let mut rules = Rules::default();
        rules.weapons.add(CROSSBOW)?;

        let mut game = Harness::new(rules, 1)?;
        let shooter = game.join(Link::with_ping_ms(ping).jitter_ms(5.0).loss_percent(5.0), [0.0, 0.0, 0.0]);
        let target = game.join(Link::default(), [2000.0, -800.0, 0.0]);
        game.controls(target).walk.y = 1.0;
        game.run(1.5);

        let chest = game.client(shooter).drawn_hitbox(target, "spine_03").ok_or("the target is not drawn")?;
        game.controls(shooter).aim = Aim::At(chest.location + Vector3::new(0.0, lead, 78.0));
        game.fire(shooter, "crossbow")?;
        game.run(1.0);
        let health = game.server().health(target).ok_or("the target has left")?;
        println!("{ping:>3} ms ping, leading by {lead:>3} cm: the target has {health} health");
    }
    Ok(())
}
