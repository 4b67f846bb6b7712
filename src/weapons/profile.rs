//! What a trigger pull issues, and who judges it.

use nalgebra::{Point3, Vector3};

use crate::flight::Drag;
use crate::geometry::{Ballistics, ProjectilePath};
use crate::limits::{MAX_COORDINATE, MAX_PELLETS};
use crate::refusal::Refusal;
use crate::settings::SettingsError;

/// The range of a ray that is given none, in centimetres.
pub(super) const USUAL_RANGE: f32 = 30_000.0;

/// What a trigger pull of a [`WeaponKind`](super::WeaponKind) issues, and who judges it. The range's bots aim by it.
///
/// A shot with no lifetime takes one step, in the frame that it was fired at. One with a lifetime takes a step with
/// each of its owner's commands, in that command's view. Lengths are in your world's units, and times in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Profile {
    pub(crate) issue: Issue,
    pub(super) drag: Option<Drag>,
    pub(super) lifetime: f64,
    pub(super) authority: Authority,
    /// False for a projectile that only ever hurts by its blast.
    pub(super) hits_directly: bool,
    /// Whether its blast reaches its owner, whose client then predicts that.
    pub(crate) strikes_owner: bool,
}

/// What leaves the muzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Issue {
    Ray { range: f32 },
    Pellets { range: f32, count: u32 },
    Projectile { speed: f32, gravity: Vector3<f32>, radius: f32 },
    Direction { reach: f32 },
}

/// Who finds a weapon's hits, and in which moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Authority {
    /// The client, which sends a [`Claim`](crate::referee::Claim). The server still traces for one that is not rewound.
    Claim,
    /// The server, in the shooter's view.
    View,
    /// The server, this many seconds behind its own clock, whatever the shooter saw.
    Present(f64),
    /// The server, one snapshot behind its own clock. That is fair to one who dodges.
    LastSnapshot,
}

impl Profile {
    pub(super) fn new(issue: Issue) -> Self {
        Self { issue, drag: None, lifetime: 0.0, authority: Authority::View, hits_directly: true, strikes_owner: false }
    }

    /// One [ray](super::Pull::rays).
    pub fn ray(range: f32) -> Self {
        Self::new(Issue::Ray { range })
    }

    /// Up to 48 [rays](super::Pull::rays), each scattered by itself.
    pub fn pellets(count: u32, range: f32) -> Self {
        Self::new(Issue::Pellets { range, count })
    }

    /// Only a direction. Bots come within `reach` to use it.
    pub fn swing(reach: f32) -> Self {
        Self::new(Issue::Direction { reach })
    }

    /// A [path](super::Pull::path), with `gravity` downwards. A shot may leave that: everyone draws it wherever its
    /// [traces](super::Step::trace) take it. Those meet the targets as they move during the step.
    pub fn projectile(speed: f32, gravity: f32, radius: f32, lifetime: f64) -> Self {
        Self::new(Issue::Projectile { speed, gravity: Vector3::z() * -gravity, radius }).lasting(lifetime)
    }

    /// Gives a projectile's [free flight](super::Step::free_flight) drag, which its sight then allows for.
    pub fn with_drag(self, drag: Drag) -> Self {
        Self { drag: Some(drag), ..self }
    }

    /// Gives it a lifetime.
    pub fn lasting(self, seconds: f64) -> Self {
        Self { lifetime: seconds, ..self }
    }

    /// Has the server step it [one snapshot behind the present](Authority::LastSnapshot), whatever its owner sees.
    pub fn in_present(self) -> Self {
        Self { authority: Authority::LastSnapshot, ..self }
    }

    /// Has the client claim its hits with one of Unreal's three score requests. The server confirms those along the
    /// issued rays or path, with the file's damage, so this is only for a kind whose step does no more than that.
    /// It does nothing to a swing, or to rays that last.
    pub fn claimed(self) -> Self {
        Self { authority: Authority::Claim, ..self }
    }

    /// The seconds for which a shot is stepped. They are 0 for a shot of one step.
    pub fn lifetime(&self) -> f64 {
        self.lifetime
    }

    /// The pellets in a shot, if it is a shotgun's.
    pub fn pellet_count(&self) -> Option<u32> {
        if let Issue::Pellets { count, .. } = self.issue { Some(count) } else { None }
    }

    /// The reach of a swing.
    pub fn reach(&self) -> Option<f32> {
        if let Issue::Direction { reach } = self.issue { Some(reach) } else { None }
    }

    /// A projectile's speed at the muzzle, at full charge.
    pub fn speed(&self) -> Option<f32> {
        if let Issue::Projectile { speed, .. } = self.issue { Some(speed) } else { None }
    }

    /// A projectile's gravity, radius and lifetime, flown in `tick_rate` steps a second.
    pub fn ballistics(&self, tick_rate: f64) -> Option<Ballistics> {
        let Issue::Projectile { gravity, radius, .. } = self.issue else { return None };
        Some(Ballistics { gravity, radius, sim_frequency: tick_rate, max_sim_time: self.lifetime })
    }

    pub(crate) fn path(
        &self,
        tick_rate: f64,
        start: Point3<f32>,
        velocity: Vector3<f32>,
    ) -> Result<ProjectilePath, Refusal> {
        self.ballistics(tick_rate).ok_or(Refusal::BadTrace)?.path(start, velocity)
    }

    pub(crate) fn lasts(&self) -> bool {
        self.lifetime > 0.0
    }

    /// Whether one of the three score requests can describe its hits.
    pub(super) fn has_request(&self) -> bool {
        match self.issue {
            Issue::Ray { .. } | Issue::Pellets { .. } => !self.lasts(),
            Issue::Projectile { .. } => true,
            Issue::Direction { .. } => false,
        }
    }

    /// The same with a projectile's speed multiplied by `share`.
    pub(crate) fn slowed(mut self, share: f32) -> Self {
        if let Issue::Projectile { speed, .. } = &mut self.issue {
            *speed *= share;
        }
        self
    }

    /// The same with [a projectile's](Self::projectile) gravity turned from Z to another axis.
    #[cfg(feature = "weapon-file")]
    pub(super) fn upright(mut self, up: Vector3<f32>) -> Self {
        if let Issue::Projectile { gravity, .. } = &mut self.issue {
            *gravity = up * gravity.z;
        }
        self
    }

    pub(super) fn check(&self) -> Result<(), SettingsError> {
        let length = |key, length: f32| SettingsError::check(key, length.into(), 0.0..=MAX_COORDINATE.into());
        match self.issue {
            Issue::Ray { range } | Issue::Direction { reach: range } => length("range", range),
            Issue::Pellets { range, count } => {
                length("range", range)?;
                SettingsError::check("pellets", count.into(), 1.0..=MAX_PELLETS as f64)
            }
            Issue::Projectile { speed, gravity, radius } => {
                length("speed", speed)?;
                length("gravity", gravity.norm())?;
                length("radius", radius)
            }
        }
    }
}
