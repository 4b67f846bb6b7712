//! Where a shot may start.

use nalgebra::Point3;

use super::foul::Foul;
use crate::past::Past;

/// Where a shooter's muzzle can be: near a point or a line, with no wall between.
///
/// For a first-person game, that is the eye. A socket on a third-person gun is [reached from](Self::reached_from) the eye,
/// which keeps the gun from firing from the far side of a wall or a door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MuzzleZone {
    from: Point3<f32>,
    to: Point3<f32>,
    radius: f32,
    /// Where the eye is at each end.
    eyes: [Point3<f32>; 2],
}

impl MuzzleZone {
    /// Within `radius` of `point`.
    pub fn around(point: impl Into<Point3<f32>>, radius: f32) -> Self {
        let point = point.into();
        Self::along(point, point, radius)
    }

    /// Within `radius` of the way that a point went in the latest command, since a frame lies between two commands.
    pub fn along(from: impl Into<Point3<f32>>, to: impl Into<Point3<f32>>, radius: f32) -> Self {
        let [from, to] = [from.into(), to.into()];
        Self { from, to, radius, eyes: [from, to] }
    }

    /// Gives the way that the eye went meanwhile. The muzzle can then be anywhere between that and its own way, since a
    /// client [draws it back](crate::client::Controls::eye), but not beyond cover.
    #[must_use]
    pub fn reached_from(self, eye_from: impl Into<Point3<f32>>, eye_to: impl Into<Point3<f32>>) -> Self {
        Self { eyes: [eye_from.into(), eye_to.into()], ..self }
    }

    /// Where the eye is once the command has run.
    pub(crate) fn eye(&self) -> Point3<f32> {
        self.eyes[1]
    }

    pub(crate) fn nearest_to(&self, point: Point3<f32>) -> Point3<f32> {
        self.nearest_with_eye(point)[0]
    }

    /// Goes along the way and along the gun in turn, which is exact when there is no gun.
    fn nearest_with_eye(&self, point: Point3<f32>) -> [Point3<f32>; 2] {
        let mut reach = 1.0;
        let mut found = [self.to; 2];
        for _ in 0..if self.eyes == [self.from, self.to] { 1 } else { 4 } {
            let along = share_of(point, self.eyes[0].lerp(&self.from, reach), self.eyes[1].lerp(&self.to, reach));
            let (eye, muzzle) = (self.eyes[0].lerp(&self.eyes[1], along), self.from.lerp(&self.to, along));
            reach = share_of(point, eye, muzzle);
            found = [eye.lerp(&muzzle, reach), eye];
        }
        found
    }
}

/// How far along a line the point is that is nearest to `point`, from 0 to 1.
fn share_of(point: Point3<f32>, from: Point3<f32>, to: Point3<f32>) -> f32 {
    let way = to - from;
    ((point - from).dot(&way) / way.norm_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// Moving cover does not count near the eye, since a player may stand in a doorway.
pub(super) fn check(muzzle: Point3<f32>, zones: impl IntoIterator<Item = MuzzleZone>, past: &Past) -> Result<(), Foul> {
    let mut foul = Foul::FarMuzzle;
    for zone in zones {
        let [anchor, eye] = zone.nearest_with_eye(muzzle);
        if (muzzle - anchor).norm() <= zone.radius {
            let is_in_sight = |eye: &Point3<f32>| past.is_in_sight(eye.coords.cast(), muzzle.coords.cast());
            let is_reached = (muzzle - eye).norm() <= zone.radius || zone.eyes.iter().chain([&eye]).any(is_in_sight);
            if is_reached && !past.has_wall_between(anchor, muzzle) {
                return Ok(());
            }
            foul = Foul::MuzzleBehindWall;
        }
    }
    Err(foul)
}
