//! A weapon that data cannot express: a bullet that ricochets, with half the damage after each bounce.

use hitreg::{Impact, Refusal, Trace};
use hitreg_game::{Aim, Arena, Harness, Link, Rules, Step, WeaponKind, Weapons};

#[derive(Clone, Debug)]
struct Ricochet {
    bounces: u32,
}

impl WeaponKind for Ricochet {
    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let mut from = step.pull.muzzle;
        let mut direction = step.pull.direction;
        let mut share = 1.0;
        for _ in 0..=self.bounces {
            let Some(impact) = step.trace(&Trace::ray(from, from + direction * 5000.0)?) else { break };
            if let Impact::Character(hit) = impact {
                step.strike(hit).damage *= share;
                break;
            }
            // A centimetre off the wall, or the next leg would start in it.
            from = impact.location() + impact.normal();
            direction -= impact.normal() * 2.0 * direction.dot(&impact.normal());
            share /= 2.0;
        }
        Ok(())
    }
}

pub(crate) fn add_ricochet(weapons: &mut Weapons) -> Result<Vec<String>, hitreg::FileError> {
    weapons.add_kind("ricochet", Ricochet { bounces: 3 });
    weapons.add("weapon = { name = 'ricochet', kind = 'ricochet', damage = 60, fire_delay = 0.2, magazine = 8 }")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rules = Rules::default();
    add_ricochet(&mut rules.weapons)?;
    // One wall hides the target, and another runs alongside.
    let screen = Arena::default().wall([500.0, 0.0, 150.0], [10.0, 200.0, 150.0], 0.0);
    rules.arena = screen.wall([500.0, 510.0, 150.0], [500.0, 10.0, 150.0], 0.0);

    let mut game = Harness::new(rules, 1)?;
    let link = Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0);
    let shooter = game.join(link.clone(), [0.0, 0.0, 0.0]);
    let target = game.join(link, [1000.0, 0.0, 0.0]);
    game.controls(shooter).aim = Aim::At([500.0, 500.0, 140.0].into());
    game.run(1.0);

    let shot = game.fire(shooter, "ricochet")?;
    assert_eq!(game.expect_hit(shooter, shot.id, target), 30.0);
    println!("{}", game.explain(shooter, shot.id));
    Ok(())
}
