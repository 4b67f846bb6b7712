//! Where a client may still predict itself to be, while it has not heard of a correction.

use std::collections::VecDeque;

use hitreg::Tick;

use crate::protocol::{Body, Move, Movement};
use crate::rules::Rules;
use crate::world::Terrain;

/// Corrections that may await acknowledgement. The oldest is kept, since a stalled client is still there.
const MAX_PREDICTIONS: usize = 32;
/// Steps that following them may cost in each tick, on average. A second's worth of commands can be saved up.
const STEPS_A_TICK: u64 = 4;

#[derive(Default)]
pub(super) struct Predictions {
    /// Oldest first.
    all: VecDeque<Prediction>,
    /// Steps that have been run and not yet paid off.
    debt: u64,
}

struct Prediction {
    /// The predicted body before and after the last command. `None` once following it has cost too much, or lasted too long.
    way: Option<[Body; 2]>,
    /// The first snapshot that shows the correction, once it has been sent.
    until: Option<Tick>,
    /// The ticks since the correction.
    age: u32,
}

pub(super) struct Stepped {
    pub(super) steps: u64,
    /// The body that came to rest where the command's stop says.
    pub(super) stopped: Option<AgedBody>,
}

/// A body with the age of its prediction. Without the age, each stop would renew the place that a teleport has left.
pub(super) struct AgedBody {
    body: Body,
    age: u32,
}

impl Predictions {
    /// The client goes on from `body`, which the server is about to leave.
    pub(super) fn add(&mut self, body: Body) {
        self.add_aged(AgedBody { body, age: 0 });
    }

    pub(super) fn add_aged(&mut self, AgedBody { body, age }: AgedBody) {
        // A state that no snapshot has shown is one that the client cannot predict from.
        if self.has_told_all() {
            if self.all.len() == MAX_PREDICTIONS {
                self.all.remove(1);
            }
            self.all.push_back(Prediction { way: Some([body; 2]), until: None, age });
        }
    }

    /// As [`add`](Self::add), for the server's own decision. The client does not pay for those, however many they are.
    pub(super) fn add_correction(&mut self, body: Body) {
        if self.has_told_all() {
            self.debt = 0;
        }
        self.add(body);
    }

    pub(super) fn step(&mut self, rules: &Rules, terrain: &Terrain, step: Move) -> Stepped {
        let stop = if let Movement::Stop(stop) = step.movement { Some(stop) } else { None };
        let steps = self.ways().count() as u64 * if stop.is_some() { 2 } else { 1 };
        if rules.checks.cost && self.debt + steps > rules.tick_rate.into() {
            self.all.iter_mut().for_each(|prediction| prediction.way = None);
            return Stepped { steps: 0, stopped: None };
        }
        self.debt += steps;
        for way in self.ways_mut() {
            *way = [way[1], terrain.step(&way[1], step)];
        }
        let mut bodies =
            self.all.iter().filter_map(|prediction| Some(AgedBody { body: prediction.way?[1], age: prediction.age }));
        let stopped = stop.and_then(|stop| bodies.find(|stopped| stopped.body.feet == stop.feet));
        if stopped.is_some()
            && let Some(stop) = stop
        {
            for [_, body] in self.ways_mut() {
                *body = terrain.stop(body, &stop, rules.slack).unwrap_or(*body);
            }
        }
        Stepped { steps, stopped }
    }

    pub(super) fn tell(&mut self, snapshot: Tick) {
        if let Some(newest) = self.all.back_mut() {
            newest.until.get_or_insert(snapshot);
        }
    }

    pub(super) fn acknowledge(&mut self, snapshot: Tick) {
        self.all.retain(|prediction| prediction.until.is_none_or(|until| snapshot < until));
        self.ways_mut().for_each(|[_, body]| body.acknowledge(snapshot));
    }

    /// Silence extends nothing: after one window the news has reached any client that can still hit.
    pub(super) fn end_tick(&mut self, rules: &Rules) {
        for prediction in &mut self.all {
            prediction.age = prediction.age.saturating_add(1);
            if f64::from(prediction.age) * rules.tick_seconds() > rules.window_seconds() {
                prediction.way = None;
            }
        }
        self.debt = self.debt.saturating_sub(STEPS_A_TICK);
    }

    pub(super) fn ways(&self) -> impl Iterator<Item = [Body; 2]> {
        self.all.iter().filter_map(|prediction| prediction.way)
    }

    pub(super) fn has_lost_track(&self) -> bool {
        self.all.iter().any(|prediction| prediction.way.is_none())
    }

    fn has_told_all(&self) -> bool {
        self.all.back().is_none_or(|newest| newest.until.is_some())
    }

    fn ways_mut(&mut self) -> impl Iterator<Item = &mut [Body; 2]> {
        self.all.iter_mut().filter_map(|prediction| prediction.way.as_mut())
    }
}

#[cfg(test)]
mod tests {
    use hitreg::nalgebra::{Point3, Vector2};

    use super::*;
    use crate::protocol::Stride;
    use crate::world::standing_at;

    #[test]
    fn a_prediction_is_followed_for_a_second_of_commands_at_once_and_kept_until_its_correction_is_acknowledged() {
        let rules = Rules::default();
        let terrain = rules.terrain();
        let walk = Movement::Stride(Stride::new(Vector2::x(), false, false)).into();
        let mut predictions = Predictions::default();
        predictions.add(standing_at(Point3::origin()));
        predictions.tell(Tick(10));
        assert_eq!((0..64).map(|_| predictions.step(&rules, &terrain, walk).steps).sum::<u64>(), 64);
        assert_eq!(predictions.ways().map(|[_, body]| body.feet.x).collect::<Vec<_>>(), [600.0]);

        assert_eq!(predictions.step(&rules, &terrain, walk).steps, 0);
        predictions.acknowledge(Tick(8));
        assert!(predictions.has_lost_track());
        predictions.acknowledge(Tick(10));
        assert!(!predictions.has_lost_track());
    }
}
