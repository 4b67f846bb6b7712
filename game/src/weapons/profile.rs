//! What a trigger pull issues.

use std::ops::RangeInclusive;

use hitreg::nalgebra::Vector3;
use hitreg::{Ballistics, Drag};

use super::step::MAX_STRIKES;

/// So that a flight stays within `MAX_PROJECTILE_STEPS` at the highest tick rate.
pub(super) const MAX_LIFETIME: f64 = 15.0;

/// What a trigger pull of a [`WeaponKind`](crate::WeaponKind) issues, and who judges it. The range's bots aim by it.
///
/// A shot with no lifetime takes one step, in the frame that it was fired at. One with a lifetime, of up to 15 s, takes
/// a step with each of its owner's commands, in that command's view. Units are centimetres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Profile {
    pub(crate) range: f32,
    pub(crate) pellets: Option<u32>,
    pub(crate) is_swing: bool,
    pub(crate) speed: Option<f32>,
    pub(crate) gravity: f32,
    radius: f32,
    pub(super) drag: Option<Drag>,
    pub(crate) lifetime: f64,
    pub(super) judge: Judge,
    /// False for one that only ever hurts by its blast.
    pub(super) hits_directly: bool,
}

/// Who finds a shot's hits, and in which moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Judge {
    /// Its client, which claims them.
    Claim,
    /// The server, in its owner's view.
    View,
    /// The server, one snapshot behind the present.
    Present,
}

impl Profile {
    pub(super) const USUAL_RANGE: f32 = 30_000.0;

    /// One [ray](crate::Pull::rays).
    pub fn ray(range: f32) -> Self {
        Self {
            range,
            pellets: None,
            is_swing: false,
            speed: None,
            gravity: 0.0,
            radius: 0.0,
            drag: None,
            lifetime: 0.0,
            judge: Judge::View,
            hits_directly: true,
        }
    }

    /// Up to 48 [rays](crate::Pull::rays), each scattered by itself.
    pub fn pellets(count: u32, range: f32) -> Self {
        Self { pellets: Some(count), ..Self::ray(range) }
    }

    /// Only a direction. Bots come within `reach` to use it.
    pub fn swing(reach: f32) -> Self {
        Self { is_swing: true, ..Self::ray(reach) }
    }

    /// A [path](crate::Pull::path), with `gravity` downwards. A shot may leave that: everyone draws it wherever its
    /// [traces](crate::Step::trace) take it. Those meet the targets as they move during the step.
    pub fn projectile(speed: f32, gravity: f32, radius: f32, lifetime: f64) -> Self {
        Self { speed: Some(speed), gravity, radius, ..Self::ray(0.0).lasting(lifetime) }
    }

    /// Gives a projectile's [free flight](crate::Step::free_flight) drag, which its sight then allows for.
    pub fn with_drag(self, drag: Drag) -> Self {
        Self { drag: Some(drag), ..self }
    }

    /// Gives it a lifetime.
    pub fn lasting(self, seconds: f64) -> Self {
        Self { lifetime: seconds, ..self }
    }

    /// Has the server step it one snapshot behind the present, whatever its owner sees. That is fair to one who dodges.
    pub fn in_present(self) -> Self {
        Self { judge: Judge::Present, ..self }
    }

    /// Has the client claim its hits with one of Unreal's three score requests. The server confirms those along the
    /// issued rays or path, with the file's damage, so this is only for a kind whose step does no more than that.
    /// It does nothing to a swing, or to rays that last.
    pub fn claimed(self) -> Self {
        Self { judge: Judge::Claim, ..self }
    }

    pub(crate) fn is_claimed(&self) -> bool {
        self.judge == Judge::Claim && !self.is_swing && (self.speed.is_some() || !self.lasts())
    }

    pub(crate) fn lasts(&self) -> bool {
        self.lifetime > 0.0
    }

    /// A projectile's, with one step a tick.
    pub(crate) fn ballistics(&self, tick_rate: u32) -> Option<Ballistics> {
        let mut ballistics = Ballistics::new(Vector3::z() * -self.gravity, self.radius, tick_rate.into());
        ballistics.max_sim_time = self.lifetime;
        self.speed.map(|_| ballistics)
    }

    /// Each number's name and value, and what it may be.
    pub(crate) fn ranges(&self) -> [(&'static str, f64, RangeInclusive<f64>); 6] {
        let least_lifetime = if self.speed.is_some() { 0.01 } else { 0.0 };
        [
            ("Profile::range", self.range.into(), if self.speed.is_some() { 0.0 } else { 1.0 }..=1e6),
            ("Profile::pellets", self.pellets.unwrap_or(1).into(), 1.0..=MAX_STRIKES as f64),
            ("Profile::speed", self.speed.unwrap_or(1.0).into(), 1.0..=1e6),
            ("Profile::gravity", self.gravity.into(), -1e5..=1e5),
            ("Profile::radius", self.radius.into(), 0.0..=1e4),
            ("Profile::lifetime", self.lifetime, least_lifetime..=MAX_LIFETIME),
        ]
    }
}
