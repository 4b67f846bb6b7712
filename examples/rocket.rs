//! Fires a rocket at a target who sidesteps at the last moment: flown in its owner's view, and in the present.

use hitreg_game::protocol::Reply;
use hitreg_game::{Arena, Harness, Link, Rules};

const BAZOOKA: &str = r#"
[[weapon]]
name = "bazooka"
kind = "projectile"
damage = 90
fire_delay = 1.0
speed = 1500
gravity = 0
blast_inner = 100
blast_outer = 500
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for flight in ["owner-view", "present"] {
        let mut rules = Rules::default();
        rules.weapons.add(&format!("{BAZOOKA}flight = '{flight}'"))?;
        rules.arena = Arena::default().wall([1700.0, 0.0, 150.0], [10.0, 600.0, 150.0], 0.0);

        let mut game = Harness::new(rules, 1)?;
        let shooter = game.join(Link::with_ping_ms(150.0).jitter_ms(20.0).loss_percent(5.0), [0.0, 0.0, 0.0]);
        let target = game.join(Link::with_ping_ms(40.0), [1500.0, 0.0, 0.0]);
        game.aim_at(shooter, target, "spine_03");
        game.run(1.0);

        let shot = game.fire(shooter, "bazooka")?;
        while game.client(target).projectiles().iter().all(|(_, rocket)| rocket.x < 1200.0) {
            game.tick();
        }
        game.controls(target).walk.y = 1.0;
        game.run(1.0);
        let Some(Reply::Hit(hits)) = game.reply(shooter, shot.id) else { return Err("nobody was hurt".into()) };
        for hit in hits {
            println!(
                "flight {flight}: {:.0} damage from {}",
                hit.amount,
                if hit.splash { "the blast" } else { "a direct hit" }
            );
        }
    }
    Ok(())
}
