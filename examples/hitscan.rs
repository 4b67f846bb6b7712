//! Defines a revolver, and fires it at a running head over a laggy link, with and without lag compensation.

use hitreg_game::{Harness, Link, RewindBy, Rules};

const REVOLVER: &str = r#"
[[weapon]]
name = "revolver"
kind = "hitscan"
damage = 25
head_damage = 60
fire_delay = 0.4
magazine = 6
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for method in [RewindBy::Snapshots, RewindBy::None] {
        let mut rules = Rules::default();
        rules.weapons.add(REVOLVER)?;
        rules.rewind_by = method;

        let mut game = Harness::new(rules, 1)?;
        let link = Link::with_ping_ms(150.0).jitter_ms(20.0).loss_percent(5.0);
        let shooter = game.join(link.clone(), [0.0, 0.0, 0.0]);
        let target = game.join(link, [1500.0, -400.0, 0.0]);
        game.controls(target).walk.y = 1.0;
        game.aim_at(shooter, target, "head");
        game.run(1.0);

        let shot = game.fire(shooter, "revolver")?;
        game.run(0.5);
        let seen: Vec<String> = game.seen(shooter, shot.id).into_iter().map(|hit| game.hitbox_name(hit)).collect();
        let health = game.server().health(target).ok_or("the target has left")?;
        println!("rewind by {method:?}: the shooter saw a hit on {seen:?}, and the target has {health} health");
    }
    Ok(())
}
