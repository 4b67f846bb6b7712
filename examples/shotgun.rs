//! Defines a sawn-off shotgun, and shows what its pellets do at three distances over a laggy link.

use hitreg_game::protocol::Reply;
use hitreg_game::{Harness, Link, Rules};

const SAWN_OFF: &str = r#"
[[weapon]]
name = "sawn-off"
kind = "shotgun"
pellets = 12
scatter = 110
damage = 5
head_damage = 8
fire_delay = 0.8
magazine = 2
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for metres in [3.0, 8.0, 20.0] {
        let mut rules = Rules::default();
        rules.weapons.add(SAWN_OFF)?;

        let mut game = Harness::new(rules, 1)?;
        let link = Link::with_ping_ms(150.0).jitter_ms(20.0).loss_percent(5.0);
        let shooter = game.join(link.clone(), [0.0, 0.0, 0.0]);
        let target = game.join(link, [metres * 100.0, -250.0, 0.0]);
        game.controls(target).walk.y = 1.0;
        game.aim_at(shooter, target, "spine_03");
        game.run(1.0);

        let shot = game.fire(shooter, "sawn-off")?;
        game.run(0.5);
        let confirmed = match game.reply(shooter, shot.id) {
            Some(Reply::Hit(pellets)) => pellets,
            _ => Vec::new(),
        };
        let in_head = confirmed.iter().filter(|pellet| game.hitbox_name(pellet.hit) == "head").count();
        let damage = confirmed.iter().fold(0.0, |sum, pellet| sum + pellet.amount);
        let seen = game.seen(shooter, shot.id).len();
        println!(
            "{metres:>2} m: {seen} pellets seen, {} confirmed ({in_head} in the head), {damage} damage",
            confirmed.len()
        );
    }
    Ok(())
}
