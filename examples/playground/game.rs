//! The match: our own, with bots on a simulated link, or a real server's.

use std::error::Error;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hitreg::nalgebra::Point3;
use hitreg::unreal::Rotator;
use hitreg_game::protocol::PlayerId;
use hitreg_game::range::Range;
use hitreg_game::record::ShotRecord;
use hitreg_game::{Aim, Arena, Client, ClientEvent, Controls, Harness, Link, RewindBy, Rules, ServerEvent, Weapons};
use hitreg_net::quic::{Endpoint, Fingerprint};

/// Where each bot strafes, and the seconds of each sweep.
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
        (rules.weapons, rules.rewind_by) = (weapons.clone(), options.rewind_by);
        rules.arena = options.level.clone().unwrap_or(rules.arena);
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
            let mut harness = Box::new(Harness::new(rules.clone(), 1)?);
            harness.server().keep_records(true);
            let spawn = |index: usize, in_yard: [f32; 3], harness: &mut Harness| match options.level {
                Some(_) => harness.server().spawn_point(index as u32),
                None => in_yard.into(),
            };
            let feet = feet.unwrap_or(spawn(0, [-1300.0, 0.0, 0.0], &mut harness));
            let player = harness.join(options.link(), feet);
            let mut bots = Vec::new();
            for (index, (in_yard, _)) in BOTS.into_iter().enumerate() {
                let feet = spawn(index + 1, in_yard, &mut harness);
                bots.push(harness.join(Link::with_ping_ms(30.0), feet));
            }
            Kind::Local { harness, player, bots }
        };
        Ok(Self { rules, kind })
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
                    harness.events(bot).clear();
                }
                harness.tick();
                let records = std::iter::from_fn(|| harness.server().poll_event());
                let record = records
                    .filter_map(|event| if let ServerEvent::Recorded(record) = event { Some(record) } else { None })
                    .last();
                (std::mem::take(harness.events(*player)), record)
            }
            Kind::Remote { endpoint, client, clock } => {
                *clock += tick;
                endpoint.poll(Instant::now());
                client.receive(*clock);
                client.send(controls);
                endpoint.poll(Instant::now());
                (std::iter::from_fn(|| client.poll_event()).collect(), None)
            }
        }
    }
}
