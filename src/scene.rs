//! A stage among its game's walls, which is all that a shot is traced through. Both ends open the past with this code.

use hecs::Entity;
use nalgebra::Isometry3;

use crate::game::Game;
use crate::past::{Impact, Level, Past, Viewpoint};
use crate::protocol::Ride;
use crate::record::Names;
use crate::referee::Rulebook;
use crate::refusal::Refusal;
use crate::stage::{Actor, Stage};
use crate::time::{HitTime, ServerTime};
use crate::weapons::{Flight, Outcome, Side, Surfaces};

/// The part of a [`Game`] that does not depend on its types, so that most of each end is compiled once.
pub(crate) trait Scenery {
    fn walls(&self) -> Level<'_>;
    fn surface(&self, actor: Option<Actor>, impact: &Impact) -> Option<&str>;
    fn name(&self, actor: Actor) -> String;
    fn wall_name(&self, impact: &Impact) -> Option<String>;
    fn vehicle(&self, ride: Ride) -> Option<(Actor, Isometry3<f32>)>;
}

impl<G: Game> Scenery for G {
    fn walls(&self) -> Level<'_> {
        Game::walls(self)
    }

    fn surface(&self, actor: Option<Actor>, impact: &Impact) -> Option<&str> {
        Game::surface(self, actor, impact)
    }

    fn name(&self, actor: Actor) -> String {
        Game::name(self, actor)
    }

    fn wall_name(&self, impact: &Impact) -> Option<String> {
        Game::wall_name(self, impact)
    }

    fn vehicle(&self, ride: Ride) -> Option<(Actor, Isometry3<f32>)> {
        Game::vehicle(self, ride)
    }
}

/// Who fires, and what they drew themselves riding.
#[derive(Clone, Copy)]
pub(crate) struct Shooter {
    pub(crate) entity: Entity,
    pub(crate) ride: Option<Ride>,
}

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) rulebook: &'a Rulebook,
    pub(crate) stage: &'a Stage,
    pub(crate) scenery: &'a dyn Scenery,
    pub(crate) now: ServerTime,
}

impl<'a> Scene<'a> {
    pub(crate) fn viewpoint(&self, shooter: Shooter, hit_time: HitTime) -> Viewpoint<'static> {
        let mut viewpoint =
            if self.rulebook.checks.self_hit { Viewpoint::of(shooter.entity, hit_time) } else { hit_time.into() };
        if self.stage.has_teams {
            let seen =
                self.stage.timeline.past(hit_time, Level::EMPTY).ok().and_then(|past| past.sample(shooter.entity));
            Side { team: seen.and_then(|seen| seen.team()), rule: self.rulebook.teammates }.aim(&mut viewpoint);
        }
        if self.rulebook.ignore_behind_muzzle {
            viewpoint = viewpoint.ignoring_behind_start(self.rulebook.up);
        }
        if !self.rulebook.limbs_shield {
            viewpoint = viewpoint.seeing_through("limb");
        }
        if let Some((vehicle, pose)) = shooter.ride.and_then(|ride| self.scenery.vehicle(ride))
            && let Some(entity) = self.stage.entity(vehicle)
        {
            viewpoint = viewpoint.riding(entity, pose);
            let before =
                shooter.ride.and_then(|ride| self.scenery.vehicle(Ride { tick: ride.tick.checked_sub(1)?, ..ride }));
            viewpoint.ride_before = before.map(|(_, pose)| pose);
        }
        viewpoint
    }

    pub(crate) fn past(&self, shooter: Shooter, hit_time: HitTime) -> Result<Past<'a>, Refusal> {
        self.stage.timeline.past(self.viewpoint(shooter, hit_time), self.scenery.walls())
    }

    /// The same, with the targets moving from where they were at the step before.
    pub(crate) fn past_of_step(
        &self,
        shooter: Shooter,
        hit_time: HitTime,
        stepped_from: Option<HitTime>,
    ) -> Result<Past<'a>, Refusal> {
        let mut past = self.past(shooter, hit_time)?;
        past.step_from(stepped_from);
        Ok(past)
    }

    /// Runs the next step of a shot's kind.
    pub(crate) fn step(&self, flight: &mut Flight, past: &Past) -> Result<Outcome, Refusal> {
        let weapon = &self.rulebook.weapons[flight.weapon];
        flight.step(weapon, (self.rulebook.tick_rate, self.rulebook.teammates), self.rulebook.units(), past, self)
    }
}

impl Surfaces for Scene<'_> {
    fn surface(&self, impact: &Impact) -> Option<&str> {
        let actor = match *impact {
            Impact::Character(ref hit) => self.stage.actor(hit.victim),
            Impact::Cover { entity, .. } => self.stage.actor(entity),
            Impact::Wall { .. } | Impact::HostWall { .. } => None,
        };
        self.scenery.surface(actor, impact)
    }
}

impl Names for Scene<'_> {
    fn entity(&self, entity: Entity) -> String {
        match self.stage.actor(entity) {
            Some(Actor::Character(id)) if id.is_projectile() => "a projectile".to_owned(),
            Some(actor) => self.scenery.name(actor),
            None => "the unknown character".to_owned(),
        }
    }

    fn wall(&self, impact: &Impact) -> Option<String> {
        self.scenery.wall_name(impact)
    }
}
