//! A ball that may have drag, bounce, stick, home and explode.

use nalgebra::{Point3, Vector3};

use super::anchor::{self, Anchor};
use super::blast::Blast;
use super::homing::Homing;
use crate::flight::FreeFlight;
use crate::geometry::{Area, Trace};
use crate::past::Impact;
use crate::refusal::Refusal;
use crate::weapons::kind::WeaponKind;
use crate::weapons::profile::Profile;
use crate::weapons::step::Step;

/// Centimetres from a surface at which a projectile sticks, since a surface hides everything from a point on it.
const STANDOFF: f32 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Projectile {
    pub(in crate::weapons) profile: Profile,
    pub(in crate::weapons) blast: Option<Blast>,
    /// Whether it explodes at the end of its life.
    pub(in crate::weapons) has_fuse: bool,
    pub(in crate::weapons) bouncing: Option<Bouncing>,
    pub(in crate::weapons) homing: Option<Homing>,
    /// The flight of a shot that can leave its parabola, from its first step on.
    pub(in crate::weapons) flight: Option<FreeFlight>,
    pub(in crate::weapons) sticks: bool,
    /// What it is stuck to or has come to rest on, and whether it has struck anyone directly.
    pub(in crate::weapons) anchor: Option<Anchor>,
    pub(in crate::weapons) has_struck: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bouncing {
    pub(in crate::weapons) times: u32,
    pub(in crate::weapons) restitution: f32,
    pub(in crate::weapons) friction: f32,
    pub(in crate::weapons) bounce_friction: Option<f32>,
    pub(in crate::weapons) off_players: bool,
}

impl Projectile {
    /// A ball that keeps to its parabola, and stops at the first thing.
    pub(crate) fn plain(profile: Profile) -> Self {
        Self {
            profile,
            blast: None,
            has_fuse: false,
            bouncing: None,
            homing: None,
            flight: None,
            sticks: false,
            anchor: None,
            has_struck: false,
        }
    }

    pub(crate) fn flies_freely(&self) -> bool {
        self.profile.drag.is_some() || self.bouncing.is_some() || self.homing.is_some() || self.sticks
    }

    fn launch(&mut self, step: &Step) -> Option<FreeFlight> {
        let mut flight = step.free_flight()?;
        if let Some(bouncing) = self.bouncing {
            flight.bounces = bouncing.times;
            flight.restitution = bouncing.restitution;
            flight.friction = bouncing.friction;
            flight.bounce_friction = bouncing.bounce_friction;
            flight.bounces_off_characters = bouncing.off_players;
        }
        if let Some(homing) = &mut self.homing {
            homing.lock(step, flight.velocity().norm() * self.profile.lifetime as f32);
        }
        Some(flight)
    }

    /// Returns its last chord, and what has stopped it there.
    fn fly(&mut self, step: &mut Step) -> Result<(Trace, Option<Impact>), Refusal> {
        if !self.flies_freely() {
            let chord = step.pull.path().and_then(|path| path.step(step.number)).ok_or(Refusal::BadTrace)?;
            return Ok((chord, step.trace(&chord)));
        }
        let mut flight = self.flight.or_else(|| self.launch(step)).ok_or(Refusal::BadTrace)?;
        if let Some(homing) = &mut self.homing {
            homing.steer(step, &mut flight);
        }
        let [way, velocity] = self.motion_of_surface(step, flight).unwrap_or_default();
        // It meets moving cover in that cover's own frame, where the cover stands still.
        let mut past = step.past.clone();
        if way != Vector3::zeros() {
            past.step_from(None);
        }
        flight.shift(way, -velocity);
        let mut from = flight.location();
        let impact = flight.step(|chord| {
            from = chord.start();
            step.trace_in(&past, chord)
        })?;
        let support = step.outcome.legs.iter().find_map(|leg| leg.impact.as_ref());
        if let (Some(cover @ Impact::Cover { .. }), true) = (support, flight.velocity() == Vector3::zeros()) {
            self.anchor = Some(Anchor::new(&past, cover, flight.location()));
        }
        flight.shift(Vector3::zeros(), velocity);
        self.flight = Some(flight);
        Ok((Trace::ray(from, flight.location())?, impact))
    }

    /// The motion of any cover that it would bounce off in this step.
    fn motion_of_surface(&self, step: &Step, mut flight: FreeFlight) -> Option<[Vector3<f32>; 2]> {
        let start = flight.location();
        if std::mem::take(&mut flight.bounces) == 0 {
            return None;
        }
        anchor::motion_of(step.past, &flight.step(|chord| step.past.trace(chord)).ok()??, start)
    }

    fn rest(&mut self, step: &mut Step, location: Point3<f32>) -> Result<(), Refusal> {
        step.outcome.rests_at = Some(location);
        if let Some(flight) = &mut self.flight {
            flight.shift(location - flight.location(), -flight.velocity());
        }
        if let (Some(blast), true) = (self.blast, step.is_last && self.has_fuse) {
            blast.explode(step, &Area::sphere(location, blast.radius())?.in_line_of_sight(), None);
        }
        Ok(())
    }

    fn stick(&mut self, step: &mut Step, impact: Impact) -> Result<(), Refusal> {
        let location = impact.location() + impact.normal() * step.units.of_centimetres(STANDOFF);
        self.anchor = Some(Anchor::new(step.past, &impact, location));
        if let (Impact::Character(hit), false) = (impact, self.has_struck) {
            self.has_struck = true;
            step.strike(hit);
        }
        self.rest(step, location)
    }
}

impl WeaponKind for Projectile {
    fn profile(&self) -> Profile {
        self.profile
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        if let Some(location) = self.anchor.and_then(|anchor| anchor.location(step.past)) {
            return self.rest(step, location);
        }
        // It falls from a host who is gone.
        self.anchor = None;
        let (chord, impact) = match self.fly(step)? {
            (_, Some(impact)) if self.sticks => return self.stick(step, impact),
            flown => flown,
        };
        let explodes = impact.is_some() || (step.is_last && self.has_fuse);
        if !explodes {
            return Ok(());
        }
        step.finish();
        let location = impact.as_ref().map_or(chord.end(), Impact::location);
        let direct_victim = impact.and_then(Impact::into_hit).map(|hit| step.strike(hit).hit.victim);
        if let Some(blast) = self.blast {
            blast.explode(step, &Area::blast(&chord, location, blast.radius())?, direct_victim);
        }
        Ok(())
    }
}
