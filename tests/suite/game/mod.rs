mod abuse;
mod arsenal;
mod cheats;
mod contacts;
mod damage;
mod damaged_records;
mod disputes;
mod explanations;
mod fairness;
mod flights;
mod frames;
mod joining;
mod kinds;
mod lag_switches;
mod levels;
mod links;
mod loadouts;
mod modes;
mod movement;
mod pauses;
mod pictures;
mod range;
mod records;
mod requests;
mod samples;
mod scenes;
mod status;
mod teams;
mod timing;
mod tuning;
mod victims;
mod walking;
mod weapon_files;

use std::time::Duration;

use hitreg::record::ShotRecord;
use hitreg::referee::Foul;
use hitreg::unreal::Rotator;
use hitreg_game::protocol::{PlayerId, Reply};
use hitreg_game::{Aim, ClientEvent, Harness, Link, Rules, ServerEvent, Shot};

use crate::saved;

fn rules(change: impl FnOnce(&mut Rules)) -> Rules {
    let mut rules = Rules::default();
    change(&mut rules);
    rules
}

/// The default rules with one more weapon, called `custom`.
fn rules_with_weapon(keys: &str) -> Rules {
    rules(|rules| drop(rules.weapons.add(&format!("[[weapon]]\nname = 'custom'\nfire_delay = 0.1\n{keys}")).unwrap()))
}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A shooter at the origin who aims at the head of a target 10 m along X, both in play.
struct Duel {
    game: Harness,
    shooter: PlayerId,
    target: PlayerId,
}

impl Duel {
    fn new(rules: Rules) -> Self {
        Self::over(Link::with_ping_ms(120.0), rules)
    }

    fn over(link: Link, rules: Rules) -> Self {
        let mut game = Harness::new(rules, 1).unwrap();
        let shooter = game.join(link, [0.0; 3]);
        let target = game.join(Link::default(), [1000.0, 0.0, 0.0]);
        game.controls(target).aim = Aim::Along(Rotator::new(0.0, 180.0, 0.0));
        game.aim_at(shooter, target, "head");
        game.run(2.0);
        Self { game, shooter, target }
    }

    /// The target is running along Y.
    fn strafing(mut self) -> Self {
        self.game.controls(self.target).walk.y = 1.0;
        self.game.run(0.6);
        self
    }

    fn fire(&mut self, weapon: &str) -> Shot {
        self.game.fire(self.shooter, weapon).unwrap()
    }

    fn fire_unclaimed(&mut self, weapon: &str) -> Shot {
        self.game.controls(self.shooter).claim_by_hand = true;
        self.fire(weapon)
    }

    fn claim(&mut self, shot: &Shot) {
        let mut server = self.game.client(self.shooter).server();
        server.score_request(shot.id, self.target, shot.trace_start, shot.hit_locations[0], shot.hit_time).unwrap();
    }

    /// The target's health once all that is in flight has landed.
    fn health(&mut self) -> f32 {
        self.game.run(1.5);
        self.game.server().health(self.target).unwrap()
    }

    /// Once all that is in flight has landed.
    fn records(&mut self) -> Vec<ShotRecord> {
        self.game.run(5.5);
        let events = std::iter::from_fn(|| self.game.server().poll_event());
        events
            .filter_map(|event| if let ServerEvent::Recorded(record) = event { Some(*record) } else { None })
            .collect()
    }

    fn refusals(&mut self) -> Vec<Foul> {
        self.game.run(1.5);
        let reason = |event: &ClientEvent| match event {
            ClientEvent::Judged(_, Reply::Refused(reason)) => Some(*reason),
            _ => None,
        };
        self.game.events(self.shooter).iter().filter_map(reason).collect()
    }
}
