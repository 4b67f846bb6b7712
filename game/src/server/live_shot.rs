//! A shot that has passed the referee, until its reply.

use hitreg::ProjectilePath;
use hitreg::referee::{Foul, Shot};

use super::judge::Dealt;
use super::state::Match;
use crate::protocol::{BulletHit, Damage, Launch, PlayerId, Reply, ShotId, WeaponId};
use crate::weapons::Flight;

/// Centimetres by which a projectile may leave the path that the other players draw it on, before they get a new one.
/// It may be off by one step more.
const MAX_STRAY: f32 = 15.0;
/// Centimetres a second up or down, below which one that has failed to fall is taken to lie or roll.
const LEVEL: f32 = 50.0;

pub(super) struct LiveShot {
    pub(super) flight: Flight,
    pub(super) effects: Effects,
    /// The path that the others were last given, and the steps that it had taken then.
    announced: Option<(ProjectilePath, u32)>,
}

/// What a shot has done so far.
#[derive(Default)]
pub(super) struct Effects {
    damage: Vec<Damage>,
    pub(super) overruled: Vec<BulletHit>,
    pub(super) refusal: Option<Foul>,
    pub(super) is_blocked: bool,
}

impl Effects {
    pub(super) fn add(&mut self, game: &Match, dealt: &Dealt) {
        self.overruled
            .extend(dealt.overruled.iter().filter_map(|strike| game.stage.bullet_hit(strike.pellet, &strike.hit)));
        self.damage.extend(dealt.damage.iter().map(|&(_, damage)| damage));
        self.refusal = dealt.refusal.or(self.refusal);
    }

    pub(super) fn into_reply(self) -> Reply {
        match self.refusal {
            _ if !self.damage.is_empty() => Reply::Hit(self.damage),
            Some(reason) => Reply::Refused(reason),
            None if self.is_blocked => Reply::Blocked,
            None => Reply::Miss,
        }
    }
}

impl LiveShot {
    pub(super) fn new(flight: Flight) -> Self {
        Self { flight, effects: Effects::default(), announced: None }
    }

    /// Has the other players told of a projectile that the server flies: as it starts, and whenever it strays.
    pub(super) fn announce(&mut self, game: &mut Match, owner: PlayerId, shot: &Shot) {
        let Some(issued) = self.flight.pull.path().filter(|_| !shot.is_claimed) else { return };
        let Flight { location, stride, steps_taken, .. } = self.flight;
        let (velocity, falls) = match self.announced {
            None => (issued.initial_velocity(), true),
            Some((path, since)) => {
                let expected = path.location(f64::from(steps_taken - since) * game.rules.tick_seconds());
                if (expected - location).norm() <= MAX_STRAY + stride.norm() {
                    return;
                }
                let velocity = stride * game.rules.tick_rate as f32;
                (velocity, velocity.z.abs() > LEVEL || location.z < expected.z)
            }
        };
        let launch = Launch {
            owner,
            shot: ShotId(shot.command),
            weapon: WeaponId(shot.weapon as u8),
            tick: game.tick,
            start: location.into(),
            velocity: velocity.into(),
            falls,
        };
        let Some(path) = launch.path(&game.rules) else { return };
        self.announced = Some((path, steps_taken));
        game.launched.push(launch);
    }

    pub(super) fn announce_end(&self, game: &mut Match, owner: PlayerId, shot: ShotId) {
        if self.announced.is_some() {
            game.landed.push((owner, shot));
        }
    }
}
