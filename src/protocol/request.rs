//! The arguments of a client's score requests, and the short form of the commonest.

use nalgebra::Point3;
use serde::{Deserialize, Serialize};

use super::difference::LastShot;
use super::ids::{PlayerId, ShotId};
use crate::referee::Drawn;
use crate::units::Units;
use crate::unreal::{NetQuantize, NetQuantize100};
use crate::weapons::Volley;

/// A shot that a client fired. The fields after `volley` are the arguments of its score request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FiredShot {
    /// The name of the shot in requests and replies.
    pub id: ShotId,
    /// Where it starts, in the world's units.
    pub muzzle: Point3<f32>,
    /// Where its bullets go, in the world's units.
    pub volley: Volley,
    /// The muzzle.
    pub trace_start: NetQuantize,
    /// A point on the ray of each bullet or pellet. A projectile or a swing has none.
    pub hit_locations: Vec<NetQuantize>,
    /// A projectile's velocity. Otherwise zero.
    pub initial_velocity: NetQuantize100,
    /// The moment that the client was drawing. A projectile is claimed at the moment of the step that hit.
    pub hit_time: Drawn,
    /// The seconds of charge that it has, up to its weapon's `charge_time`.
    pub charge: f64,
}

impl FiredShot {
    /// A shot that an [`Armoury`](crate::referee::Armoury) has scattered.
    pub fn new(id: ShotId, muzzle: Point3<f32>, volley: Volley, hit_time: Drawn, units: &Units) -> Self {
        let (hit_locations, initial_velocity) = match &volley {
            Volley::Rays(locations) => {
                (locations.iter().map(|to| units.to_wire(to.coords)).collect(), Default::default())
            }
            Volley::Projectile(path) => (Vec::new(), units.to_wire(path.initial_velocity())),
            Volley::Direction(_) => Default::default(),
        };
        Self {
            id,
            charge: 0.0,
            muzzle,
            volley,
            trace_start: units.to_wire(muzzle.coords),
            hit_locations,
            initial_velocity,
            hit_time,
        }
    }
}

/// A client's claim of a hit, which becomes whichever of the three score requests fits its shot.
pub(crate) struct Request {
    pub(crate) shot: FiredShot,
    /// In order, and at least one.
    pub(crate) victims: Vec<PlayerId>,
    pub(crate) has_pellets: bool,
    /// The step that hit, for a projectile.
    pub(crate) last_step: Option<u32>,
}

/// A request for the one bullet of the latest shot, without all that its command has said.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ShortRequest {
    pub(crate) victim: PlayerId,
    /// From the muzzle to the hit location, in 16 bits an axis.
    way: [[u8; 2]; 3],
    /// A weapon that scatters makes a shotgun's request, even for one bullet.
    pub(crate) has_pellets: bool,
}

impl Request {
    /// Returns `None` unless the short form says the same.
    pub(crate) fn shortened(&self, last: LastShot) -> Option<ShortRequest> {
        let (&[victim], &[location]) = (&self.victims[..], &self.shot.hit_locations[..]) else { return None };
        let [from, to] = [last.muzzle, location].map(NetQuantize::steps);
        let way = std::array::from_fn(|axis| (to[axis].wrapping_sub(from[axis]) as i16).to_le_bytes());
        let short = ShortRequest { victim, way, has_pellets: self.has_pellets };
        let is_last = LastShot { id: self.shot.id, muzzle: self.shot.trace_start, drawn: self.shot.hit_time } == last;
        (is_last && short.location(last) == location).then_some(short)
    }
}

impl ShortRequest {
    pub(crate) fn location(self, last: LastShot) -> NetQuantize {
        let from = last.muzzle.steps();
        let way = self.way.map(i16::from_le_bytes);
        NetQuantize::from_steps(std::array::from_fn(|axis| from[axis].wrapping_add(way[axis].into())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_request_that_the_short_form_can_say_is_shortened() {
        let last = LastShot { id: ShotId(7), muzzle: [100.0, 0.0, 0.0].into(), drawn: Drawn::Nothing };
        let comes_back = |id, start: f32, x: f32| {
            let volley = Volley::Rays(vec![[x, -5.0, 9.0].into()]);
            let shot = FiredShot::new(ShotId(id), [start, 0.0, 0.0].into(), volley, Drawn::Nothing, &Units::UNREAL);
            let request = Request { shot, victims: vec![PlayerId(2)], has_pellets: false, last_step: None };
            request.shortened(last).map(|short| short.location(last).steps())
        };
        assert_eq!(comes_back(7, 100.0, 32_867.0), Some([32_867, -5, 9]));
        assert_eq!([comes_back(7, 100.0, 32_868.0), comes_back(6, 100.0, 0.0), comes_back(7, 101.0, 0.0)], [None; 3]);
    }
}
