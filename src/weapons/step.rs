//! What a kind of weapon is given, and what it gives back.

use std::fmt;

use nalgebra::{Point3, Vector3};

use super::damage::{DamageTable, Strike};
use super::profile::Profile;
use super::teams::Side;
use super::volley::Volley;
use crate::evidence::Mark;
use crate::flight::FreeFlight;
use crate::geometry::{ProjectilePath, Trace};
use crate::past::{Hit, Impact, Past};
use crate::units::Units;
use crate::unreal::NetQuantize;

/// Says what the things in a world are made of.
pub(crate) trait Surfaces {
    fn surface(&self, impact: &Impact) -> Option<&str>;
}

/// One trigger pull, as both ends know it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pull {
    /// Where the shot starts.
    pub muzzle: Point3<f32>,
    /// The unit direction after scatter. With several pellets, it is the first one's.
    pub direction: Vector3<f32>,
    /// For how many seconds the trigger had been held. Unless its `fire_mode` is `charge`, that counts from the first
    /// shot since the weapon last rested for 0.25 s.
    pub held: f64,
    /// Seconds since the player joined. Like `held`, it counts commands, so no client can choose it.
    pub time: f64,
    volley: Volley,
}

impl Pull {
    pub(crate) fn new(muzzle: Point3<f32>, volley: Volley, held: f64, time: f64) -> Self {
        let way = match &volley {
            Volley::Rays(locations) => locations.first().map(|location| (location - muzzle).normalize()),
            Volley::Projectile(path) => Some(path.initial_velocity().normalize()),
            Volley::Direction(direction) => Some(*direction),
        };
        Self { muzzle, direction: way.unwrap_or_else(Vector3::x), held, time, volley }
    }

    /// The ray of each bullet or pellet, if its [`Profile`](super::Profile) has any.
    pub fn rays(&self) -> impl Iterator<Item = Trace> {
        let locations = if let Volley::Rays(locations) = &self.volley { &locations[..] } else { &[] };
        locations.iter().filter_map(|&location| Trace::through(self.muzzle, location).ok())
    }

    /// The parabola of a [projectile](super::Profile::projectile), which has a chord for each [`Step::number`].
    pub fn path(&self) -> Option<ProjectilePath> {
        if let Volley::Projectile(path) = self.volley { Some(path) } else { None }
    }
}

/// One step of one shot.
#[non_exhaustive]
pub struct Step<'a> {
    /// The trigger pull that fired it.
    pub pull: &'a Pull,
    /// The world as the shooter sees it, without the shooter. Ask it anything that is not the shot's own way.
    pub past: &'a Past<'a>,
    /// Counted from 0.
    pub number: u32,
    /// How long each step lasts.
    pub seconds: f32,
    /// Whether the shot's lifetime ends with this step.
    pub is_last: bool,
    /// Where the shooter's muzzle is in this step, for a swing or a ray that lasts. For any other it is the pull's.
    pub muzzle: Point3<f32>,
    /// What the file's damage is multiplied by, for its charge or because it is for each second.
    pub strength: f32,
    pub(super) tick_rate: f64,
    pub(super) units: &'a Units,
    pub(super) surfaces: &'a dyn Surfaces,
    pub(super) profile: &'a Profile,
    pub(super) damage: &'a DamageTable,
    pub(super) side: Side,
    pub(super) owner: Option<Owner>,
    /// In earlier steps.
    pub(super) struck: usize,
    pub(super) outcome: Outcome,
}

/// Where a shooter stands in one command, for their own blast. Both ends have the same bits of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Owner {
    pub(super) eye: Point3<f32>,
    pub(super) height: f32,
}

impl Owner {
    pub(crate) fn new(eye: NetQuantize, eye_height: Option<f32>, units: &Units) -> Self {
        let centimetres = eye_height.map_or(155.0, |height| units.to_unreal().length(height).round());
        Self { eye: units.of_wire(eye), height: units.of_centimetres(centimetres) }
    }
}

/// What came of a step.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) strikes: Vec<Strike>,
    /// The strikes on teammates, which the rule for those has taken out.
    pub(crate) spared: Vec<Strike>,
    pub(crate) legs: Vec<Leg>,
    /// Besides those of its legs.
    pub(crate) marks: Vec<Mark>,
    /// Where a projectile is that has been carried there, and not flown.
    pub(crate) rests_at: Option<Point3<f32>>,
    pub(crate) is_finished: bool,
}

/// One trace of a shot.
#[derive(Clone)]
pub(crate) struct Leg {
    pub(crate) trace: Trace,
    pub(crate) impact: Option<Impact>,
}

impl Leg {
    pub(crate) fn end(&self) -> Point3<f32> {
        self.impact.as_ref().map_or(self.trace.end(), Impact::location)
    }
}

impl Outcome {
    pub(crate) fn all_marks(&self) -> impl Iterator<Item = Mark> {
        let line = |leg: &Leg| Mark::Line { from: leg.trace.start(), to: leg.end() };
        let of_legs = self.legs.iter().flat_map(move |leg| [Some(line(leg)), leg.impact.as_ref().map(Mark::from)]);
        of_legs.flatten().chain(self.marks.iter().copied())
    }

    pub(crate) fn has_impact(&self) -> bool {
        !self.strikes.is_empty() || self.legs.iter().any(|leg| leg.impact.is_some())
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Step").field("pull", self.pull).field("number", &self.number).finish_non_exhaustive()
    }
}

impl<'a> Step<'a> {
    /// The first thing on `trace`, which becomes a part of the shot's way: it is drawn, recorded and explained.
    pub fn trace(&mut self, trace: &Trace) -> Option<Impact> {
        self.trace_in(self.past, trace)
    }

    pub(super) fn trace_in(&mut self, past: &Past, trace: &Trace) -> Option<Impact> {
        let impact = past.trace(trace);
        self.outcome.legs.push(Leg { trace: *trace, impact: impact.clone() });
        impact
    }

    /// Strikes someone, and returns the strike for you to change. The first 48 of a shot count.
    pub fn strike(&mut self, hit: Hit) -> &mut Strike {
        let number = self.outcome.strikes.len();
        let from = self.outcome.legs.last().map_or(self.muzzle, |leg| leg.trace.start());
        self.outcome.strikes.push(self.damage.strike(self.struck + number, hit, self.muzzle, from, self.strength));
        &mut self.outcome.strikes[number]
    }

    /// Has something drawn and recorded besides the shot's traces. A miss is measured from a cone, an arc or a blast.
    pub fn mark(&mut self, mark: Mark) {
        self.outcome.marks.push(mark);
    }

    /// What `impact` is made of: the surface that the game names, or else the name of a piece of cover. Otherwise it
    /// is empty.
    pub fn surface(&self, impact: &Impact) -> &'a str {
        let of_cover = || {
            let &Impact::Cover { entity, hitbox_index, .. } = impact else { return None };
            Some(self.past.sample(entity)?.layout().hitboxes().get(hitbox_index)?.name())
        };
        self.surfaces.surface(impact).or_else(of_cover).unwrap_or_default()
    }

    /// A [projectile](super::Profile::projectile) as it leaves the muzzle, to keep and to step.
    pub fn free_flight(&self) -> Option<FreeFlight> {
        let velocity = self.pull.path()?.initial_velocity();
        self.profile.free_flight(self.tick_rate, self.pull.muzzle, velocity)
    }

    /// Ends the shot with this step, before its lifetime is over.
    pub fn finish(&mut self) {
        self.outcome.is_finished = true;
    }
}
