//! The cheats that are a few of the search's lies together. Its oracle says whether they gain.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::weapons::{Authority, Weapon};

use super::kinds::{Cheat, CheatScore};
use super::marksman::is_hitscan;
use super::trick::{Setup, Trick};
use crate::client::{Client, Controls};
use crate::lab::harness::Harness;
use crate::lab::range::hunt::{Liar, Lie, Oracle, Spell};
use crate::protocol::PlayerId;

/// The seconds of each round, and the second of it in which the server teleports or kills the cheater.
const ROUND: u32 = 7;
const BLOW_AT: u32 = 3;
/// Centimetres from the bots at which a cheater dies, so that none of their hits is on a life that has ended.
const APART: f32 = 40_000.0;

pub(super) struct Scripted {
    cheat: Cheat,
    player: PlayerId,
    home: Point3<f32>,
    liar: Liar,
    oracle: Oracle,
    tick_rate: u32,
    tick: u32,
    succeeded: u64,
}

/// `second` is the tick rate.
fn spells(cheat: Cheat, second: u32) -> Vec<Spell> {
    let lasting = |lies: &[Lie]| lies.iter().copied().map(Spell::lasting).collect::<Vec<Spell>>();
    let late = Lie::AcknowledgesLate(2 * second);
    match cheat {
        Cheat::GhostMuzzle => lasting(&[Lie::OptsOut, late, Lie::KeepsOldMuzzle(2 * second)]),
        Cheat::DeadTrade => {
            // A client that starts late, and stays that far behind, looks like a distant one.
            let silence = Spell { lie: Lie::SendsOneCommandIn(u32::MAX), ticks: 0..5 * second / 2 };
            [lasting(&[Lie::OptsOut, late, Lie::FiresAlways]), vec![silence]].concat()
        }
        Cheat::StopWalk => lasting(&[Lie::Crouches, Lie::ReportsStops { every: second.div_ceil(4), ahead: 140.0 }]),
        Cheat::SeedHunt => lasting(&[Lie::SpendsBadPatterns]),
        Cheat::Hover => lasting(&[Lie::Jumps, Lie::SendsOneCommandIn(second)]),
        _ => lasting(&[Lie::StandsBriefly { every: 10, phase: 1 }]),
    }
}

impl Scripted {
    pub(super) fn new(cheat: Cheat, setup: &mut Setup) -> Self {
        let server = setup.game.server();
        let stands_apart = cheat == Cheat::DeadTrade && server.rules().arena.has_floor();
        let home = server.spawn_point(0) + Vector3::x() * if stands_apart { APART } else { 0.0 };
        server.teleport(setup.cheater, home);
        let victim = server.add_target(home + Vector3::x() * 500.0).expect("a range leaves room");
        let suits = |weapon: &Weapon| match cheat {
            Cheat::SeedHunt => weapon.profile().pellet_count().is_some(),
            _ => weapon.authority == Authority::Claim && is_hitscan(*weapon.profile()),
        };
        let rules = &setup.rules;
        let weapon = rules.weapons.iter().position(suits).unwrap_or(0);
        Self {
            cheat,
            player: setup.cheater,
            home,
            liar: Liar::new(rules, spells(cheat, rules.tick_rate), weapon, victim),
            oracle: Oracle::new(setup.game),
            tick_rate: rules.tick_rate,
            tick: 0,
            succeeded: 0,
        }
    }
}

impl Trick for Scripted {
    fn play(&mut self, client: &mut Client, _controls: &mut Controls) {
        self.liar.play(self.tick, client);
    }

    fn watch(&mut self, game: &mut Harness) {
        let gains = self.oracle.watch(game).into_iter().filter(|&(player, _)| player == self.player);
        self.succeeded += gains.count() as u64;
        self.tick += 1;
        let server = game.server();
        self.liar.see_victim(server);
        // In a deathmatch the dummy would die, and respawn elsewhere.
        let health = server.rules().health;
        server.set_health(self.liar.victim(), health);
        let phase = self.tick % (ROUND * self.tick_rate);
        let is_struck = phase == BLOW_AT * self.tick_rate;
        match self.cheat {
            Cheat::GhostMuzzle if is_struck => server.teleport(self.player, self.home + Vector3::y() * 600.0),
            Cheat::DeadTrade if is_struck => server.set_health(self.player, 0.0),
            _ if phase == 0 => server.teleport(self.player, self.home),
            _ => {}
        }
    }

    fn score(&self) -> CheatScore {
        CheatScore { attempts: self.liar.attempts, succeeded: self.succeeded, ..CheatScore::default() }
    }
}
