//! One run of a search: a liar, an honest player who fires at them, and a dummy.

use std::collections::BTreeSet;
use std::time::Duration;

use hitreg::Refusal;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::referee::{Foul, RewindBy};
use hitreg::weapons::{Authority, Weapon};
use hitreg_net::Link;

use super::dice::Dice;
use super::liar::Liar;
use super::lies::Lie;
use super::oracle::{Breach, Invariant, Oracle};
use super::plan::{Happening, Plan, RUN_SECONDS};
use crate::client::{Client, ClientEvent, Controls};
use crate::lab::harness::{Harness, Pilot};
use crate::lab::range::bot::Bot;
use crate::protocol::{PlayerId, Reply, ShotId};
use crate::rules::{MAX_HEALTH, Rules};
use crate::server::Server;

/// Places that are tried for the liar and the dummy, before any will do.
const TRIES: u32 = 12;

pub(super) struct Bout<'a> {
    plan: &'a Plan,
    link: &'a Link,
    game: Harness,
    players: Players,
    oracle: Oracle,
    dummy: PlayerId,
    /// The honest player's shots that have hit on their screen, if the rules promise that those count.
    seen: Option<BTreeSet<ShotId>>,
}

struct Players {
    tick: u32,
    liar: (PlayerId, Liar),
    honest: (PlayerId, Bot),
}

impl Pilot for Players {
    fn end_tick(&mut self, player: PlayerId, client: &mut Client, controls: &mut Controls) {
        if player == self.liar.0 {
            return self.liar.1.play(self.tick, client);
        }
        self.honest.1.steer(client, controls);
        self.honest.1.shoot(client, controls, true);
        client.send(controls);
    }
}

impl<'a> Bout<'a> {
    /// `game` has no players yet.
    pub(super) fn new(plan: &'a Plan, link: &'a Link, mut game: Harness) -> Self {
        let rules = game.server().rules().clone();
        let oracle = Oracle::new(&mut game);
        let mut dice = Dice::new(!plan.seed);
        let [feet, dummy_feet] = places(&mut dice, &mut game, &oracle);
        let liar = game.join(link.clone(), feet);
        let honest_feet = game.server().spawn_point(dice.below(1000) as u32);
        let honest = game.join(link.clone(), honest_feet);
        let dummy = game.server().add_target(dummy_feet).expect("the match has room");

        let victim = if plan.is_duel { honest } else { dummy };
        let weapon = rules.weapons.iter().nth(plan.weapons[1]).expect("the plan is for these rules");
        let players = Players {
            tick: 0,
            liar: (liar, Liar::new(&rules, plan.spells.clone(), plan.weapons[0], victim)),
            honest: (honest, Bot::new(&rules, weapon.clone(), Vec::new(), plan.seed)),
        };
        Self { plan, link, game, players, oracle, dummy, seen: is_judged_as_seen(&rules, weapon).then(BTreeSet::new) }
    }

    /// Plays until an invariant is broken.
    pub(super) fn run(mut self) -> Option<Breach> {
        let ticks = RUN_SECONDS * self.game.server().rules().tick_rate;
        (0..ticks).find_map(|tick| {
            self.players.tick = tick;
            self.direct(tick);
            self.game.tick_piloted(&mut self.players);
            let breach = self.oracle.watch(&mut self.game).into_iter().next().map(|(_, breach)| breach);
            breach.or_else(|| self.honest_loss())
        })
    }

    /// Does what the plan has for this tick, apart from the liar's commands.
    fn direct(&mut self, tick: u32) {
        self.steer_link(tick);
        let (liar, honest) = (self.players.liar.0, self.players.honest.0);
        let server = self.game.server();
        let kept_alive: &[PlayerId] = if self.plan.is_lethal { &[self.dummy] } else { &[self.dummy, liar, honest] };
        kept_alive.iter().for_each(|&player| server.set_health(player, MAX_HEALTH));
        for &(_, happening) in self.plan.happenings.iter().filter(|&&(at, _)| at == tick) {
            match happening {
                Happening::TeleportsLiar(spawn) => Self::teleport(server, liar, spawn),
                Happening::PushesLiar(velocity) => server.push(liar, velocity),
                Happening::ArmsLiar(bits) => Self::arm(server, liar, bits),
                Happening::KillsLiar => server.set_health(liar, 0.0),
                Happening::TeleportsHonest(spawn) => Self::teleport(server, honest, spawn),
                Happening::KillsHonest => server.set_health(honest, 0.0),
            }
        }
        self.players.liar.1.see_victim(server);
    }

    fn arm(server: &mut Server, player: PlayerId, bits: u32) {
        let weapons = server.rules().weapons.clone();
        let chosen = weapons.names().zip((0..16).cycle()).filter(|(_, bit)| bits >> bit & 1 == 1);
        server.set_loadout(player, &Vec::from_iter(chosen.map(|(name, _)| name))).expect("they are from the table");
    }

    fn teleport(server: &mut Server, player: PlayerId, spawn: u32) {
        let feet = server.spawn_point(spawn);
        server.teleport(player, feet);
    }

    fn steer_link(&mut self, tick: u32) {
        let mut link = self.link.clone();
        for spell in self.plan.spells.iter().filter(|spell| spell.ticks.contains(&tick)) {
            match spell.lie {
                Lie::HearsLate(ticks) => {
                    link.down.latency += Duration::from_secs(ticks.into()) / self.game.server().rules().tick_rate;
                }
                Lie::Rejoins if tick == spell.ticks.start => self.rejoin(),
                _ => {}
            }
        }
        self.game.link(self.players.liar.0).set(link);
    }

    fn rejoin(&mut self) {
        let (old, liar) = &self.players.liar;
        self.game.leave(*old);
        let server = self.game.server();
        let feet = server.position(*old).unwrap_or(server.spawn_point(0));
        let liar = Liar::new(server.rules(), self.plan.spells.clone(), self.plan.weapons[0], liar.victim());
        self.players.liar = (self.game.join(self.link.clone(), feet), liar);
    }

    /// A hit may be lost only to the honest player's own link or death, or to the game's rules.
    fn honest_loss(&mut self) -> Option<Breach> {
        const EXCUSES: [Foul; 4] =
            [Foul::Rewind(Refusal::TooOld), Foul::DeadShooter, Foul::BehindCover, Foul::Overruled];
        let seen = self.seen.as_mut()?;
        self.game.events(self.players.honest.0).drain(..).find_map(|event| {
            let what = match event {
                ClientEvent::Seen(shot, _) => {
                    seen.insert(shot);
                    return None;
                }
                ClientEvent::Judged(_, Reply::Refused(foul)) if EXCUSES.contains(&foul) => return None,
                ClientEvent::Judged(_, Reply::Refused(foul)) => format!("the honest player's shot was refused: {foul}"),
                ClientEvent::Judged(shot, Reply::Miss | Reply::Blocked) if seen.contains(&shot) => {
                    "a hit on the honest player's screen did not count".to_owned()
                }
                _ => return None,
            };
            Some(Breach { invariant: Invariant::HonestHits, what })
        })
    }
}

fn is_judged_as_seen(rules: &Rules, weapon: &Weapon) -> bool {
    let is_rewound = rules.rewind_by == RewindBy::Snapshots && !rules.opt_out && rules.max_ping.is_none();
    is_rewound && matches!(weapon.authority, Authority::Claim | Authority::View)
}

/// The feet of the liar and of the dummy. Most often they can see each other.
fn places(dice: &mut Dice, game: &mut Harness, oracle: &Oracle) -> [Point3<f32>; 2] {
    let server = game.server();
    let arena = &server.rules().arena;
    // Such a level has its spawns in a ring, and its cover inside that.
    let is_flat = arena.mesh().is_none() && arena.movers().is_empty();
    let waist = Vector3::z() * server.rules().movement.height / 2.0;
    let wants_sight = dice.chance(0.75);
    let mut tried = (0..TRIES).map(|_| {
        let spawn = server.spawn_point(dice.below(1000) as u32);
        let inner = spawn * dice.between(0.05..=1.0) as f32;
        let feet = if is_flat && oracle.walls.has_room(inner + waist) { inner } else { spawn };
        [feet, feet + dice.heading() * dice.of_any_size(150..=1200) as f32]
    });
    let first = tried.next().expect("there are several tries");
    tried.find(|[from, to]| oracle.walls.blocks(from + waist, to + waist) != wants_sight).unwrap_or(first)
}
