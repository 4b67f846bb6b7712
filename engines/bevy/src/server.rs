//! The server end, over the world's characters.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Real, Time};
use hitreg::record::RecordWriter;
use hitreg::referee::Rulebook;
use hitreg::server::{Event, HitEvent, Turn};
use hitreg::{BoxInformation, EndError, PlayerId, RulebookError, ServerEnd};

use crate::cast::{Cast, Walls, for_puppets};
use crate::figure::{Figure, in_bevy};
use crate::parts::{Dead, Incoming, Outgoing, Rules, Step, Teleported};

/// Insert it to serve a match.
#[derive(Resource)]
pub struct Server<R: Rules> {
    end: ServerEnd<Cast<R>>,
    cast: Cast<R>,
    players: BTreeSet<PlayerId>,
    /// The body of each id that the end takes to be alive.
    living: BTreeMap<PlayerId, Option<Entity>>,
    record: Option<RecordWriter<Box<dyn Write + Send + Sync>>>,
}

/// Observe it on the server, and insert [`Dead`] if it kills. It is final, and comes before the next hit is settled.
#[derive(EntityEvent, Debug)]
pub struct Hit {
    /// The victim's body.
    pub entity: Entity,
    /// Who fired. They may have left.
    pub shooter: PlayerId,
    /// The weapon's name.
    pub weapon: String,
    /// The hitbox's name.
    pub hitbox: String,
    /// Where, in the world that the shooter saw.
    pub location: Vec3,
    /// The velocity that knockback adds.
    pub push: Vec3,
    /// Change it for armour, or set it to `None` to refuse the hit. The shooter's reply and the record then say so.
    pub damage: Option<f32>,
    /// The victim's hitboxes as they were rewound, to draw with gizmos.
    pub rewound: Vec<BoxInformation>,
}

/// The server has dropped a player, for a reason that is fit for a log.
#[derive(Message, Debug)]
pub struct Left(pub PlayerId, pub &'static str);

impl<R: Rules> Server<R> {
    /// `seed` decides the scatter, so keep it from the clients.
    pub fn new(rulebook: &Rulebook, walls: Walls, seed: u64) -> Result<Self, RulebookError> {
        let end = ServerEnd::new(&for_puppets(rulebook), seed, Duration::ZERO)?;
        Ok(Self { end, cast: Cast::new(walls), players: BTreeSet::new(), living: BTreeMap::new(), record: None })
    }

    /// Adds a client, who plays the [`Character`](crate::Character) of that id whenever there is one.
    pub fn join(&mut self, player: PlayerId) -> Result<(), EndError> {
        self.end.join(player)?;
        self.players.insert(player);
        self.living.remove(&player);
        Ok(())
    }

    /// Removes a client whose connection has closed.
    pub fn leave(&mut self, player: PlayerId) -> Result<(), EndError> {
        self.players.remove(&player);
        self.end.leave(player)
    }

    /// The end itself, for teams, loadouts and queries. Deaths and teleports go by components.
    pub fn end(&mut self) -> &mut ServerEnd<impl hitreg::Game + use<R>> {
        &mut self.end
    }

    /// Writes every shot from now on, for `hitreg explain`.
    pub fn record_to(&mut self, output: impl Write + Send + Sync + 'static) -> std::io::Result<()> {
        self.record = Some(RecordWriter::new(Box::new(output) as Box<dyn Write + Send + Sync>)?);
        self.end.keep_records(true);
        Ok(())
    }

    /// Tells the end what systems have done to one character. A player who has none is dead to it.
    fn follow(&mut self, world: &mut World, id: PlayerId) {
        let body = self.cast.figure(world, id).map(|figure| figure.body);
        let living = body.filter(|&body| world.get::<Dead>(body).is_none());
        match living {
            _ if self.living.insert(id, living) == Some(living) => {}
            Some(_) => self.end.respawn(id),
            None => self.end.die(id),
        }
        if body.is_some_and(|body| world.entity_mut(body).take::<Teleported>().is_some()) {
            self.end.teleport(id);
        }
    }

    fn follow_all(&mut self, world: &mut World) -> Result {
        self.cast.refresh(world)?;
        let ids: BTreeSet<PlayerId> = self.cast.figures.keys().chain(&self.players).copied().collect();
        self.living.retain(|id, _| ids.contains(id));
        ids.into_iter().for_each(|id| self.follow(world, id));
        Ok(())
    }

    fn play(&mut self, world: &mut World, turn: Turn<R::Input>) -> Result<(), EndError> {
        if let Some(&Figure { body: entity, .. }) = self.cast.figure(world, turn.player) {
            let (input, aim) = (turn.input.clone(), in_bevy(turn.aim()));
            Step::<R> { entity, input, aim, modifiers: turn.modifiers, is_replay: false }.run(world);
        }
        self.follow(world, turn.player);
        let eye = self.cast.figure(world, turn.player).map(|figure| figure.eye(world));
        self.end.play(turn, eye.unwrap_or_default(), &self.cast)
    }

    fn hit(&mut self, world: &mut World, event: HitEvent) -> Result<(), EndError> {
        let victim = event.victim;
        let Some(figure) = self.cast.figure(world, victim) else { return self.end.rule_on(event, None) };
        let rewound = self.end.rewound(&event.strike.hit);
        let mut hit = Hit {
            entity: figure.body,
            shooter: event.shooter,
            weapon: event.weapon.clone(),
            hitbox: event.hitbox.clone(),
            location: in_bevy(event.location),
            push: in_bevy(event.strike.push),
            damage: Some(event.damage),
            rewound: rewound.iter().flat_map(|sample| sample.hitboxes()).map(|(_, placed)| placed).collect(),
        };
        world.trigger_ref(&mut hit);
        world.flush();
        self.end.rule_on(event, hit.damage)?;
        self.follow(world, victim);
        Ok(())
    }

    fn run(&mut self, world: &mut World) -> Result {
        let now = world.resource::<Time<Real>>().elapsed();
        for Incoming(player, datagram) in world.resource_mut::<Messages<Incoming>>().drain() {
            self.end.receive(player, &datagram, now);
        }
        self.follow_all(world)?;
        while let Some(event) = self.end.poll(now, &self.cast)? {
            match event {
                Event::Turn(turn) => self.play(world, turn)?,
                Event::Hit(hit) => self.hit(world, hit)?,
                Event::Snapshot(due) => {
                    self.follow_all(world)?;
                    let figures = &self.cast.figures;
                    let stances = figures.iter().map(|(&id, figure)| (id, figure.capture(world))).collect();
                    let motion = |id: PlayerId| world.get::<R::Motion>(figures.get(&id)?.body).cloned();
                    self.end.send(due, &stances, motion, &self.cast)?;
                }
                Event::Datagram(player, datagram) => _ = world.write_message(Outgoing(Some(player), datagram)),
                Event::Left(player, why) => {
                    self.players.remove(&player);
                    world.write_message(Left(player, why));
                }
                Event::Recorded(shot) => self.record.iter_mut().try_for_each(|record| record.write(&shot))?,
                _ => {}
            }
        }
        Ok(())
    }
}

pub(crate) fn run<R: Rules>(world: &mut World) -> Result {
    world.try_resource_scope(|world, mut server: Mut<Server<R>>| server.run(world)).unwrap_or(Ok(()))
}
