//! A small team game: a medic and a runner against an ogre, with a pickup, a healing beam and a dash.
//!
//! ```sh
//! cargo run --example team_game
//! ```

use std::error::Error;

use hitreg::nalgebra::Point3;
use hitreg::unreal::Rotator;
use hitreg::{Hitbox, Layout};
use hitreg_game::protocol::PlayerId;
use hitreg_game::{Ability, Aim, ClientEvent, GameMode, Harness, Link, Match, Rules, TargetKind, Teammates};

const WEAPONS: &str = r#"
[[weapon]]
name = "medigun"
kind = "hitscan"
damage_per_second = 0
heal = 60
range = 1500

[[weapon]]
name = "cannon"
kind = "hitscan"
damage = 70
head_damage = 140
fire_delay = 0.6
equip_time = 0.4
"#;
const CANNON_AT: Point3<f32> = Point3::new(0.0, 600.0, 0.0);
const HEROES: u8 = 1;
/// The ogre's centimetres and damage in one tick.
const STRIDE: f32 = 3.0;
const BITE: f32 = 1.0;

#[derive(Default)]
struct Siege {
    ogre: Option<PlayerId>,
    is_cannon_taken: bool,
    winner: Option<PlayerId>,
}

impl GameMode for Siege {
    fn on_spawn(&mut self, game: &mut Match, player: PlayerId) {
        if game.is_player(player) {
            game.set_team(player, Some(HEROES));
            game.set_loadout(player, &["medigun", "pistol"]).expect("the rules have both");
        }
    }

    fn on_tick(&mut self, game: &mut Match) {
        let heroes = game.characters().filter(|&character| game.is_player(character));
        let heroes: Vec<(PlayerId, Point3<f32>)> = heroes.filter_map(|id| Some((id, game.position(id)?))).collect();
        for &(hero, feet) in &heroes {
            if !self.is_cannon_taken && (feet - CANNON_AT).norm() < 80.0 {
                self.is_cannon_taken = true;
                game.give(hero, "cannon").expect("the rules have it");
                self.ogre = game.spawn_target("ogre", [500.0, 700.0, 0.0]).ok();
            }
        }
        // The ogre walks up to the nearest hero, and bites.
        let Some((ogre, lair)) = self.ogre.and_then(|ogre| Some((ogre, game.position(ogre)?))) else { return };
        let ways = heroes.iter().map(|&(hero, feet)| (hero, feet - lair));
        match ways.min_by(|(_, one), (_, other)| one.norm().total_cmp(&other.norm())) {
            Some((hero, way)) if way.norm() < 200.0 => game.hurt(hero, ogre, BITE),
            Some((_, way)) => game.move_target(ogre, lair + way.cap_magnitude(STRIDE), Rotator::facing(way)),
            None => {}
        }
    }

    fn on_death(&mut self, _game: &mut Match, victim: PlayerId, killer: PlayerId) {
        if Some(victim) == self.ogre {
            self.winner = Some(killer);
        }
    }
}

fn rules() -> Result<Rules, Box<dyn Error>> {
    let mut rules = Rules::default();
    rules.weapons.add(WEAPONS)?;
    rules.teammates = Teammates::LetThrough;
    rules.abilities.push(Ability::dash());
    let body = Hitbox::cuboid("body", [50.0, 70.0, 110.0]).at([0.0, 0.0, 110.0]);
    let head = Hitbox::sphere("head", 35.0).at([20.0, 0.0, 250.0]);
    rules.targets.push(TargetKind::new("ogre", Layout::new([body, head])?, 1000.0));
    Ok(rules)
}

fn siege(game: &mut Harness) -> &mut Siege {
    game.server().mode().expect("it has been set")
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Harness::new(rules()?, 1)?;
    game.server().set_mode(Siege::default());
    let link = Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0);
    let runner = game.join(link.clone(), [0.0, 250.0, 0.0]);
    let medic = game.join(link, [-700.0, 0.0, 0.0]);
    game.controls(runner).aim = Aim::Along(Rotator::new(0.0, 90.0, 0.0));
    game.run(1.0);

    game.controls(runner).ability = Some("dash".to_owned());
    game.run_until(|game| siege(game).ogre.is_some());
    game.controls(runner).ability = None;
    println!("{:.2} s: the runner has dashed to the cannon, and woken the ogre.", game.now().as_secs_f64());

    let ogre = siege(&mut game).ogre.ok_or("there is no ogre")?;
    game.aim_at(runner, ogre, "head");
    game.controls(runner).trigger = Some("cannon".to_owned());
    game.aim_at(medic, runner, "spine_03");
    game.controls(medic).trigger = Some("medigun".to_owned());
    game.run_until(|game| siege(game).winner.is_some());
    let health = game.server().health(runner).ok_or("the runner has left")?;
    println!("{:.2} s: the ogre is dead, and the runner has {health:.0} health.", game.now().as_secs_f64());

    let events = game.events(runner);
    let from_ogre = events.iter().filter_map(|event| match *event {
        ClientEvent::Hurt { by, amount, .. } if by == ogre => Some(amount),
        _ => None,
    });
    let bitten: f32 = from_ogre.sum();
    let corrections = events.iter().filter(|event| matches!(event, ClientEvent::Corrected { .. })).count();
    println!("The ogre's bites cost {bitten:.0} health, and the runner's place was corrected {corrections} times.");
    assert!(siege(&mut game).winner == Some(runner) && bitten > 100.0 && corrections == 0);
    Ok(())
}
