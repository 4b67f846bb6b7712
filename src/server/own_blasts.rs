//! What a player's blasts do to that player.
//!
//! Their client must predict it, so it follows from their commands alone. Each such shot has a twin that takes a step with
//! each command as the client's does, however the shot itself is flown, and that strikes nobody else.

use crate::referee::Shot;
use crate::scene::{Scene, Shooter};
use crate::time::HitTime;
use crate::weapons::{Flight, Owner, Strike};

/// Seconds for which a shot that came too late can still push its owner, who has not heard of that yet.
const UNHEARD: f64 = 0.25;

#[derive(Default)]
pub(super) struct OwnBlasts(Vec<Twin>);

struct Twin {
    shot: Shot,
    flight: Flight,
    stepped_in: Option<HitTime>,
    is_refused: bool,
}

impl OwnBlasts {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, shot: &Shot, flight: &Flight, is_refused: bool) {
        self.0.push(Twin { shot: shot.clone(), flight: flight.clone(), stepped_in: None, is_refused });
    }

    pub(super) fn remove(&mut self, command: u32) {
        self.0.retain(|twin| twin.shot.command != command);
    }

    /// Takes the step of a command that drew `hit_time`, and returns each strike on the `owner` with its shot.
    pub(super) fn step(
        &mut self,
        scene: Scene,
        shooter: Shooter,
        hit_time: HitTime,
        owner: Owner,
    ) -> Vec<(Shot, Strike)> {
        let mut strikes: Vec<(Shot, Strike)> = Vec::new();
        self.0.retain_mut(|twin| {
            let seen = scene.past_of_step(shooter, hit_time, twin.stepped_in.replace(hit_time));
            let Ok(past) = seen.or_else(|_| scene.past(shooter, HitTime::Present)) else { return true };
            twin.shot.last_step = Some(twin.flight.steps_taken);
            twin.flight.owner = Some(owner);
            let Ok(outcome) = scene.step(&mut twin.flight, &past) else { return false };
            let own = outcome.strikes.into_iter().filter(|strike| strike.hit.victim == shooter.entity);
            strikes.extend(own.map(|strike| (twin.shot.clone(), strike)));
            let is_heard_of =
                twin.is_refused && f64::from(twin.flight.steps_taken) > UNHEARD * scene.rulebook.tick_rate;
            !outcome.is_finished && !is_heard_of
        });
        strikes
    }
}
