//! The match: our own, with bots on a simulated link, or a real server's.

use std::error::Error;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hitreg::nalgebra::Point3;
use hitreg::record::ShotRecord;
use hitreg::unreal::Rotator;
use hitreg::{Hitbox, Layout};
use hitreg_game::protocol::PlayerId;
use hitreg_game::range::Range;
use hitreg_game::{
    Ability, Aim, Arena, Client, ClientEvent, Controls, Harness, Link, RewindBy, Rules, ServerEvent, TargetKind,
    Teammates, Weapons,
};
use hitreg_net::quic::{Endpoint, Fingerprint};

use crate::placing;

/// Where each bot strafes in the yard, and the seconds of each sweep.
const BOTS: [([f32; 3], f64); 4] = [
    ([-750.0, -190.0, 0.0], 1.3),
    ([-300.0, 350.0, 0.0], 1.9),
    ([350.0, -300.0, 0.0], 2.3),
    ([-350.0, -800.0, 0.0], 1.6),
];

pub(crate) struct Options {
    pub(crate) ping: f64,
    pub(crate) loss: f64,
    pub(crate) rewind_by: RewindBy,
    pub(crate) remote: Option<(SocketAddr, Fingerprint)>,
    /// In place of the yard.
    pub(crate) level: Option<Arena>,
}

pub(crate) struct Game {
    pub(crate) rules: Rules,
    /// The way to look at the start, which is towards the bots.
    pub(crate) first_aim: Rotator,
    kind: Kind,
}

enum Kind {
    Local { harness: Box<Harness>, player: PlayerId, bots: Vec<PlayerId> },
    Remote { endpoint: Box<Endpoint>, client: Box<Client>, clock: Duration },
}

impl Options {
    fn link(&self) -> Link {
        Link::with_ping_ms(self.ping).jitter_ms(self.ping / 20.0).loss_percent(self.loss)
    }
}

impl Game {
    pub(crate) fn new(options: &Options, weapons: &Weapons, feet: Option<Point3<f32>>) -> Result<Self, Box<dyn Error>> {
        let mut rules = Range::default().rules;
        rules.weapons = weapons.clone();
        rules.rewind_by = options.rewind_by;
        rules.arena = options.level.clone().unwrap_or(rules.arena);
        let mut first_aim = Rotator::default();
        let kind = if let Some((address, fingerprint)) = options.remote {
            let secret = std::env::var("HITREG_SECRET").unwrap_or_default();
            let (mut endpoint, transport) = Endpoint::connect(address, fingerprint, secret.trim(), Instant::now())?;
            endpoint.impair(options.link(), 1);
            Kind::Remote {
                endpoint: endpoint.into(),
                client: Client::new(rules.clone(), transport)?.into(),
                clock: Duration::ZERO,
            }
        } else {
            rules.abilities.push(Ability::dash());
            rules.teammates = Teammates::LetThrough;
            let body = Hitbox::cuboid("body", [50.0, 70.0, 110.0]).at([0.0, 0.0, 110.0]);
            let head = Hitbox::cuboid("head", [30.0; 3]).at([20.0, 0.0, 250.0]);
            rules.targets.push(TargetKind::new("ogre", Layout::new([body, head])?, 300.0));
            let mut harness = Box::new(Harness::new(rules.clone(), 1)?);
            harness.server().keep_records(true);
            let in_yard = Point3::new(-1300.0, 0.0, 0.0);
            let first = if options.level.is_some() { harness.server().spawn_point(0) } else { in_yard };
            let player = harness.join(options.link(), feet.unwrap_or(first));
            let places = match options.level {
                Some(_) => start_on_level(&mut harness, player, feet)?,
                None => BOTS.map(|(place, _)| place.into()).to_vec(),
            };
            if options.level.is_some() {
                let to_bot = places[0] - harness.server().position(player).unwrap_or(first);
                first_aim = Rotator::facing(to_bot);
            }
            let places = places.into_iter().cycle().take(BOTS.len());
            let bots = places.map(|place| harness.join(Link::with_ping_ms(30.0), place)).collect();
            Kind::Local { harness, player, bots }
        };
        Ok(Self { rules, first_aim, kind })
    }

    pub(crate) fn tick_seconds(&self) -> f32 {
        1.0 / self.rules.tick_rate as f32
    }

    pub(crate) fn client(&mut self) -> &mut Client {
        match &mut self.kind {
            Kind::Local { harness, player, .. } => harness.client(*player),
            Kind::Remote { client, .. } => client,
        }
    }

    /// Gives the player full health and reserves, in a match of our own.
    pub(crate) fn restore(&mut self) {
        if let Kind::Local { harness, player, .. } = &mut self.kind {
            harness.server().set_health(*player, self.rules.health);
            harness.server().resupply(*player);
        }
    }

    /// Puts a monster 8 m ahead, in a match of our own.
    pub(crate) fn spawn_monster(&mut self) {
        let Kind::Local { harness, player, .. } = &mut self.kind else { return };
        let server = harness.server();
        if let Some((feet, aim)) = server.position(*player).zip(server.aim(*player)) {
            server.spawn_target("ogre", feet + Rotator::new(0.0, aim.yaw, 0.0).forward() * 800.0).ok();
        }
    }

    /// Puts the player on a team with the first bot, or takes both off it.
    pub(crate) fn swap_teams(&mut self) {
        let Kind::Local { harness, player, bots } = &mut self.kind else { return };
        let team = harness.server().state(*player).team().xor(Some(1));
        [*player, bots[0]].into_iter().for_each(|member| harness.server().set_team(member, team));
    }

    pub(crate) fn set_link(&mut self, options: &Options) {
        match &mut self.kind {
            Kind::Local { harness, player, .. } => harness.link(*player).set(options.link()),
            Kind::Remote { endpoint, .. } => endpoint.impair(options.link(), 1),
        }
    }

    /// Why a real server can no longer be played on.
    pub(crate) fn failure(&self) -> Option<String> {
        let Kind::Remote { endpoint, client, .. } = &self.kind else { return None };
        let mismatch = client.ending().filter(|&ending| ending != hitreg_game::protocol::Ending::Closed);
        mismatch.map(|ending| ending.to_string()).or(endpoint.failure().map(ToString::to_string))
    }

    /// Returns what the client noticed, and the record of any shot that our own server finished with.
    pub(crate) fn tick(&mut self, controls: &Controls) -> (Vec<ClientEvent>, Option<Box<ShotRecord>>) {
        let tick = Duration::from_secs(1) / self.rules.tick_rate;
        match &mut self.kind {
            Kind::Local { harness, player, bots } => {
                harness.controls(*player).clone_from(controls);
                for (&bot, (_, period)) in bots.iter().zip(BOTS) {
                    let sweeps = harness.now().as_secs_f64() / period;
                    let steering = harness.controls(bot);
                    steering.walk.y = if sweeps.fract() < 0.5 { 1.0 } else { -1.0 };
                    steering.aim = Aim::Along(Rotator::new(0.0, 180.0, 0.0));
                    // One fires into the air now and then, so that there is another's tracer to see.
                    if bot == bots[1] {
                        steering.aim = Aim::Along(Rotator::new(20.0, 150.0, 0.0));
                        steering.trigger = (sweeps.fract() < 0.15).then(|| "smg".to_owned());
                    }
                    harness.events(bot).clear();
                }
                harness.tick();
                let records = std::iter::from_fn(|| harness.server().poll_event());
                let record = records
                    .filter_map(|event| if let ServerEvent::Recorded(record) = event { Some(record) } else { None })
                    .filter(|record| record.shooter() == Some(&format!("player{}", player.0)))
                    .last();
                (std::mem::take(harness.events(*player)), record)
            }
            Kind::Remote { endpoint, client, clock } => {
                *clock += tick;
                endpoint.receive(Instant::now());
                client.receive(*clock);
                client.send(controls);
                endpoint.flush(Instant::now());
                (std::iter::from_fn(|| client.poll_event()).collect(), None)
            }
        }
    }
}

/// Moves the player to a good place unless they have `feet` to keep, and returns at least one place for bots.
fn start_on_level(
    harness: &mut Harness,
    player: PlayerId,
    feet: Option<Point3<f32>>,
) -> Result<Vec<Point3<f32>>, Box<dyn Error>> {
    // The level can be traced only once the server has a history.
    harness.tick();
    let server = harness.server();
    let spawns: Vec<Point3<f32>> = (0..200).map(|index| server.spawn_point(index)).collect();
    let level = server.past_of(player).map_err(|reason| reason.to_string())?;
    let stand = feet.or_else(|| placing::best_stand(&level, &spawns)).unwrap_or(spawns[0]);
    let places = placing::for_bots(&level, &spawns, stand);
    if feet.is_none() {
        server.teleport(player, stand);
    }
    Ok(if places.is_empty() { vec![stand] } else { places })
}
