//! The score requests of a liar, who claims every shot whatever stood in its way.

use hitreg::nalgebra::Point3;
use hitreg::protocol::{Facing, FiredShot};
use hitreg::referee::Drawn;
use hitreg::weapons::Volley;
use hitreg_net::Call;

use super::lies::Lie;
use crate::protocol::{PlayerId, ServerStub};

const TIGHT_PELLETS: usize = 12;

pub(super) struct Claim {
    shot: FiredShot,
    victim: PlayerId,
    has_pellets: bool,
    /// The step in which a projectile reaches its victim.
    last_step: u32,
    /// The number of the command that it follows.
    pub(super) due: u32,
    copies: u32,
}

impl Claim {
    /// Claims that `shot`, which has `facing`, hit `victim` at `point`.
    pub(super) fn new(
        (shot, facing): (FiredShot, Facing),
        (victim, point): (PlayerId, Point3<f32>),
        liar: PlayerId,
        lies: &[Lie],
        tick_rate: u32,
    ) -> Self {
        let step_length = shot.initial_velocity.vector().norm() / tick_rate as f32;
        let flies = matches!(shot.volley, Volley::Projectile(_));
        let last_step = if flies { ((point - shot.muzzle).norm() / step_length) as u32 } else { 0 };
        let due = shot.id.0.saturating_add(last_step);
        let mut claim = Self { has_pellets: shot.hit_locations.len() > 1, shot, victim, last_step, due, copies: 1 };
        for &lie in lies {
            match lie {
                Lie::RepeatsClaims => claim.copies = 3,
                Lie::ClaimsLate(ticks) => claim.due = claim.due.saturating_add(ticks),
                Lie::ClaimsItself => claim.victim = liar,
                Lie::ClaimsTightVolleys => {
                    let ahead = claim.shot.muzzle + facing.rotator().forward() * 2000.0;
                    claim.shot.hit_locations = vec![ahead.into(); TIGHT_PELLETS];
                    claim.has_pellets = true;
                }
                _ => {}
            }
        }
        claim
    }

    /// `drawn` is the moment of the latest command.
    pub(super) fn send(&self, calls: &mut Vec<Call>, drawn: Drawn) {
        let FiredShot { id, trace_start: start, hit_time, initial_velocity, ref hit_locations, .. } = self.shot;
        let mut server = ServerStub(calls);
        for _ in 0..self.copies {
            let sent = match hit_locations[..] {
                [] => server.projectile_score_request(id, self.victim, start, initial_velocity, self.last_step, drawn),
                [location] if !self.has_pellets => server.score_request(id, self.victim, start, location, hit_time),
                _ => server.shotgun_score_request(id, vec![self.victim], start, hit_locations.clone(), hit_time),
            };
            sent.expect("a claim fits a call");
        }
    }
}
