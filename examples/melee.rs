//! Defines a sword, and swings it at a player who runs past, with and without lag compensation.

use hitreg_game::{Harness, Link, RewindBy, Rules};

const SWORD: &str = r#"
[[weapon]]
name = "sword"
kind = "melee"
damage = 60
fire_delay = 0.8
range = 180
angle = 70
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for method in [RewindBy::Snapshots, RewindBy::None] {
        let mut rules = Rules::default();
        rules.weapons.add(SWORD)?;
        rules.rewind_by = method;

        let mut game = Harness::new(rules, 1)?;
        let attacker = game.join(Link::with_ping_ms(200.0).jitter_ms(20.0), [0.0, 0.0, 0.0]);
        let runner = game.join(Link::with_ping_ms(40.0), [150.0, -900.0, 0.0]);
        game.controls(runner).walk.y = 1.0;
        while game.client(attacker).drawn_hitbox(runner, "pelvis").is_none_or(|pelvis| pelvis.location.y < 0.0) {
            game.tick();
        }

        game.fire(attacker, "sword")?;
        game.run(0.5);
        let health = game.server().health(runner).ok_or("the runner has left")?;
        println!("rewind by {method}: the runner was straight ahead on the screen, and has {health} health");
    }
    Ok(())
}
