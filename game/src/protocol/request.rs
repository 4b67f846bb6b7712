//! A client's own score requests, and the short form of the commonest.

use hitreg::referee::Drawn;
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg_net::SendError;
use serde::{Deserialize, Serialize};

use super::ServerStub;
use super::difference::LastShot;
use super::ids::{PlayerId, ShotId};

/// Any of the three.
pub(crate) struct Request {
    pub(crate) shot: ShotId,
    pub(crate) trace_start: NetQuantize,
    pub(crate) hit_time: Drawn,
    pub(crate) claimed: Claimed,
}

pub(crate) enum Claimed {
    Hitscan { victim: PlayerId, location: NetQuantize },
    Shotgun { victims: Vec<PlayerId>, locations: Vec<NetQuantize> },
    Projectile { victim: PlayerId, velocity: NetQuantize100, last_step: u32 },
}

/// A request for the one bullet of the latest shot, without all that its command has said.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ShortRequest {
    victim: PlayerId,
    /// From the muzzle to the hit location, in 16 bits an axis.
    way: [[u8; 2]; 3],
    /// A weapon that scatters makes a shotgun's request, even for one bullet.
    is_pellet: bool,
}

impl Request {
    pub(crate) fn send(self, server: &mut ServerStub) -> Result<(), SendError> {
        let Self { shot, trace_start, hit_time, claimed } = self;
        match claimed {
            Claimed::Hitscan { victim, location } => {
                server.score_request(shot, victim, trace_start, location, hit_time)
            }
            Claimed::Shotgun { victims, locations } => {
                server.shotgun_score_request(shot, victims, trace_start, locations, hit_time)
            }
            Claimed::Projectile { victim, velocity, last_step } => {
                server.projectile_score_request(shot, victim, trace_start, velocity, last_step, hit_time)
            }
        }
    }

    /// `None` unless the short form says the same.
    pub(crate) fn shortened(&self, last: LastShot) -> Option<ShortRequest> {
        let (victim, location, is_pellet) = match &self.claimed {
            &Claimed::Hitscan { victim, location } => (victim, location, false),
            Claimed::Shotgun { victims, locations } => match (&victims[..], &locations[..]) {
                (&[victim], &[location]) => (victim, location, true),
                _ => return None,
            },
            Claimed::Projectile { .. } => return None,
        };
        let [from, to] = [last.muzzle, location].map(NetQuantize::steps);
        let way = std::array::from_fn(|axis| (to[axis].wrapping_sub(from[axis]) as i16).to_le_bytes());
        let short = ShortRequest { victim, way, is_pellet };
        let is_last = LastShot { id: self.shot, muzzle: self.trace_start, reported: self.hit_time } == last;
        (is_last && short.location(last) == location).then_some(short)
    }
}

impl ShortRequest {
    fn location(self, last: LastShot) -> NetQuantize {
        let from = last.muzzle.steps();
        let way = self.way.map(i16::from_le_bytes);
        NetQuantize::from_steps(std::array::from_fn(|axis| from[axis].wrapping_add(way[axis].into())))
    }

    pub(crate) fn whole(self, last: LastShot) -> Request {
        let location = self.location(last);
        let claimed = if self.is_pellet {
            Claimed::Shotgun { victims: vec![self.victim], locations: vec![location] }
        } else {
            Claimed::Hitscan { victim: self.victim, location }
        };
        Request { shot: last.id, trace_start: last.muzzle, hit_time: last.reported, claimed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_request_that_the_short_form_can_say_is_shortened() {
        let last = LastShot { id: ShotId(7), muzzle: [100.0, 0.0, 0.0].into(), reported: Drawn::Nothing };
        let comes_back = |shot, start: f32, x: f32| {
            let claimed = Claimed::Hitscan { victim: PlayerId(2), location: [x, -5.0, 9.0].into() };
            let trace_start = [start, 0.0, 0.0].into();
            let request = Request { shot: ShotId(shot), trace_start, hit_time: Drawn::Nothing, claimed };
            request.shortened(last).map(|short| short.location(last).steps())
        };
        assert_eq!(comes_back(7, 100.0, 32_867.0), Some([32_867, -5, 9]));
        assert_eq!([comes_back(7, 100.0, 32_868.0), comes_back(6, 100.0, 0.0), comes_back(7, 101.0, 0.0)], [None; 3]);
    }
}
