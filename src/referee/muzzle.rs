//! Where a shot may start.

use nalgebra::Point3;

use super::foul::Foul;
use crate::past::Past;

/// Where a shooter's muzzle can be: near a point or a line, with no wall between.
///
/// For a first-person game, that is the eye. For a socket on a third-person gun, it is a point inside the body and the
/// gun's reach, which keeps the gun from firing from the far side of a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MuzzleZone {
    from: Point3<f32>,
    to: Point3<f32>,
    radius: f32,
}

impl MuzzleZone {
    /// Within `radius` of `point`.
    pub fn around(point: impl Into<Point3<f32>>, radius: f32) -> Self {
        let point = point.into();
        Self::along(point, point, radius)
    }

    /// Within `radius` of the way that a point went in the latest command, since a frame lies between two commands.
    pub fn along(from: impl Into<Point3<f32>>, to: impl Into<Point3<f32>>, radius: f32) -> Self {
        Self { from: from.into(), to: to.into(), radius }
    }

    pub(crate) fn end(&self) -> Point3<f32> {
        self.to
    }

    pub(crate) fn nearest_to(&self, point: Point3<f32>) -> Point3<f32> {
        let way = self.to - self.from;
        let share = (point - self.from).dot(&way) / way.norm_squared().max(f32::MIN_POSITIVE);
        self.from + way * share.clamp(0.0, 1.0)
    }
}

/// Moving cover does not count, since a player may stand in a doorway.
pub(super) fn check(muzzle: Point3<f32>, zones: impl IntoIterator<Item = MuzzleZone>, past: &Past) -> Result<(), Foul> {
    let mut foul = Foul::FarMuzzle;
    for zone in zones {
        let anchor = zone.nearest_to(muzzle);
        if (muzzle - anchor).norm() <= zone.radius {
            if !past.has_wall_between(anchor, muzzle) {
                return Ok(());
            }
            foul = Foul::MuzzleBehindWall;
        }
    }
    Err(foul)
}
