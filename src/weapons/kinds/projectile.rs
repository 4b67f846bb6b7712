//! A ball that may have drag, bounce, home and explode.

use super::blast::Blast;
use super::homing::Homing;
use crate::flight::FreeFlight;
use crate::geometry::{Area, Trace};
use crate::past::Impact;
use crate::refusal::Refusal;
use crate::weapons::kind::WeaponKind;
use crate::weapons::profile::Profile;
use crate::weapons::step::Step;

#[derive(Clone, Debug)]
pub(crate) struct Projectile {
    pub(in crate::weapons) profile: Profile,
    pub(in crate::weapons) blast: Option<Blast>,
    /// Whether it explodes at the end of its life.
    pub(in crate::weapons) has_fuse: bool,
    pub(in crate::weapons) bouncing: Option<Bouncing>,
    pub(in crate::weapons) homing: Option<Homing>,
    /// Of a shot that can leave its parabola, from its first step on.
    pub(in crate::weapons) flight: Option<FreeFlight>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bouncing {
    pub(in crate::weapons) times: u32,
    pub(in crate::weapons) restitution: f32,
    pub(in crate::weapons) friction: f32,
    pub(in crate::weapons) off_players: bool,
}

impl Projectile {
    /// A ball that keeps to its parabola, and stops at the first thing.
    pub(crate) fn plain(profile: Profile) -> Self {
        Self { profile, blast: None, has_fuse: false, bouncing: None, homing: None, flight: None }
    }

    pub(crate) fn flies_freely(&self) -> bool {
        self.profile.drag.is_some() || self.bouncing.is_some() || self.homing.is_some()
    }

    fn launch(&mut self, step: &Step) -> Option<FreeFlight> {
        let mut flight = step.free_flight()?;
        if let Some(bouncing) = self.bouncing {
            flight.bounces = bouncing.times;
            flight.restitution = bouncing.restitution;
            flight.friction = bouncing.friction;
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
        let mut from = flight.location();
        let impact = flight.step(|chord| {
            from = chord.start();
            step.trace(chord)
        })?;
        self.flight = Some(flight);
        Ok((Trace::ray(from, flight.location())?, impact))
    }
}

impl WeaponKind for Projectile {
    fn profile(&self) -> Profile {
        self.profile
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let (chord, impact) = self.fly(step)?;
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
