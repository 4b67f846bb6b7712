//! A client's claim of a hit, and how it must fit its shot.

use hecs::Entity;
use nalgebra::{Point3, Vector3};

use super::foul::Foul;
use super::rulebook::Rulebook;
use super::shot::{NamedHitbox, Shot};
use crate::geometry::Trace;
use crate::weapons::{Issue, Profile, Volley};

/// More than `f32` can be wrong by, as a share of a coordinate.
const PRECISION: f32 = 1e-5;

/// A client's claim that a shot hit, with the arguments of one of Unreal's three score requests.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub(super) victims: Vec<Entity>,
    pub(super) trace_start: Point3<f32>,
    pub(super) trace: ClaimedTrace,
    pub(crate) named: Vec<NamedHitbox>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ClaimedTrace {
    Hitscan(Point3<f32>),
    Shotgun(Vec<Point3<f32>>),
    Projectile { initial_velocity: Vector3<f32>, last_step: Option<u32> },
}

impl Claim {
    /// `hit_location` is any point on the bullet's line, within its range.
    #[doc(alias = "ServerScoreRequest")]
    pub fn hitscan(victim: Entity, trace_start: Point3<f32>, hit_location: Point3<f32>) -> Self {
        Self::new(vec![victim], trace_start, ClaimedTrace::Hitscan(hit_location))
    }

    /// `hit_locations` has a point for every pellet in order, whether it hit or not.
    #[doc(alias = "ShotgunServerScoreRequest")]
    pub fn shotgun(victims: Vec<Entity>, trace_start: Point3<f32>, hit_locations: Vec<Point3<f32>>) -> Self {
        Self::new(victims, trace_start, ClaimedTrace::Shotgun(hit_locations))
    }

    /// `last_step` is the step of the flight that hit, counted from 0. A server with no commands needs none.
    #[doc(alias = "ProjectileServerScoreRequest")]
    pub fn projectile(
        victim: Entity,
        trace_start: Point3<f32>,
        initial_velocity: Vector3<f32>,
        last_step: Option<u32>,
    ) -> Self {
        Self::new(vec![victim], trace_start, ClaimedTrace::Projectile { initial_velocity, last_step })
    }

    fn new(victims: Vec<Entity>, trace_start: Point3<f32>, trace: ClaimedTrace) -> Self {
        Self { victims, trace_start, trace, named: Vec::new() }
    }

    /// Names the hitbox of one pellet by its position in the victim's layout, for [`Rulebook::leeway`]. A bullet is
    /// pellet 0.
    #[must_use]
    pub fn naming(mut self, pellet: u8, victim: Entity, hitbox: usize) -> Self {
        if self.named.iter().all(|named| named.pellet != pellet) {
            self.named.push(NamedHitbox { pellet, victim, hitbox });
        }
        self
    }

    pub(crate) fn victims(&self) -> &[Entity] {
        &self.victims
    }

    pub(super) fn has_pellets(&self) -> bool {
        matches!(self.trace, ClaimedTrace::Shotgun(_))
    }

    /// Returns the start and the rays, unless the claim is of a projectile.
    pub(crate) fn rays(&self) -> Option<(Point3<f32>, Volley)> {
        match &self.trace {
            ClaimedTrace::Hitscan(location) => Some((self.trace_start, Volley::Rays(vec![*location]))),
            ClaimedTrace::Shotgun(locations) => Some((self.trace_start, Volley::Rays(locations.clone()))),
            ClaimedTrace::Projectile { .. } => None,
        }
    }

    /// The volley that it describes, if it is of the kind that the weapon makes.
    pub(super) fn volley(&self, profile: &Profile, rulebook: &Rulebook) -> Result<Volley, Foul> {
        let takes_any = !rulebook.checks.weapon;
        match (&self.trace, profile.issue) {
            (&ClaimedTrace::Projectile { initial_velocity, .. }, Issue::Projectile { .. }) => {
                Ok(Volley::Projectile(profile.path(rulebook.tick_rate, self.trace_start, initial_velocity)?))
            }
            (ClaimedTrace::Hitscan(location), _) if takes_any || matches!(profile.issue, Issue::Ray { .. }) => {
                Ok(Volley::Rays(vec![*location]))
            }
            (ClaimedTrace::Shotgun(locations), _) if takes_any || matches!(profile.issue, Issue::Pellets { .. }) => {
                Ok(Volley::Rays(locations.clone()))
            }
            _ => Err(Foul::WrongWeapon),
        }
    }

    /// The shot to judge. Where the claim fits, it keeps the shot's own lines, so that no tolerance is a gain.
    pub(super) fn fit(&self, fired: &Shot, profile: &Profile, rulebook: &Rulebook) -> Result<Shot, Foul> {
        let checks = rulebook.checks;
        let mut shot = fired.clone();
        if !is_near(self.trace_start.coords, fired.muzzle.coords, rulebook) {
            if checks.muzzle {
                return Err(Foul::FarMuzzle);
            }
            shot.muzzle = self.trace_start;
        }
        let claimed = self.volley(profile, rulebook)?;
        let is_same_kind = matches!(
            (&self.trace, profile.issue),
            (ClaimedTrace::Hitscan(_), Issue::Ray { .. }) | (ClaimedTrace::Shotgun(_), Issue::Pellets { .. })
        );
        match (&claimed, &mut shot.volley) {
            (Volley::Rays(claimed), Volley::Rays(issued)) if checks.scatter && is_same_kind => {
                if claimed.len().max(self.victims.len()) > issued.len() {
                    return Err(Foul::ExtraPellets);
                }
                issued.truncate(claimed.len());
                for (claimed, issued) in claimed.iter().zip(issued) {
                    check_line(fired.muzzle, *claimed, *issued, rulebook)?;
                }
            }
            (Volley::Projectile(claimed), Volley::Projectile(issued)) if checks.projectile => {
                if !is_near(claimed.initial_velocity(), issued.initial_velocity(), rulebook) {
                    return Err(Foul::WrongVelocity);
                }
            }
            (_, volley) => *volley = claimed,
        }
        if let ClaimedTrace::Projectile { last_step, .. } = self.trace {
            shot.last_step = Some(last_step.ok_or(Foul::WrongFlightTime)?);
        }
        shot.has_pellets = self.has_pellets();
        shot.victims.clone_from(&self.victims);
        shot.named.clone_from(&self.named);
        shot.leeway = rulebook.leeway;
        Ok(shot)
    }
}

/// How far rounding can move a point or velocity whose coordinates are up to `size`.
pub(super) fn tolerance(size: f32, rulebook: &Rulebook) -> f32 {
    rulebook.rounding + PRECISION * size
}

/// False for NaN.
fn is_near(claimed: Vector3<f32>, issued: Vector3<f32>, rulebook: &Rulebook) -> bool {
    (claimed - issued).norm() <= tolerance(issued.amax(), rulebook)
}

fn check_line(muzzle: Point3<f32>, claimed: Point3<f32>, issued: Point3<f32>, rulebook: &Rulebook) -> Result<(), Foul> {
    let offset = claimed - muzzle;
    let line = issued - muzzle;
    let tolerance = tolerance(muzzle.coords.amax() + line.norm(), rulebook);
    if offset.norm() > line.norm() * Trace::OVERSHOOT + tolerance {
        return Err(Foul::OutOfRange);
    }
    let on_line = line * (offset.dot(&line) / line.norm_squared()).max(0.0);
    if (offset - on_line).norm() <= tolerance { Ok(()) } else { Err(Foul::WrongScatter) }
}
