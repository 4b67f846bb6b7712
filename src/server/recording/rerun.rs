//! A shot run once more on the server, in the views that its client named.

use nalgebra::Point3;

use super::way::{Moment, Way};
use crate::past::Hit;
use crate::scene::{Scene, Shooter};
use crate::time::{HitTime, View};
use crate::weapons::{Flight, Outcome};

/// A rerun keeps pace with the client's commands, and goes on where the server has refused the shot itself.
pub(super) struct Rerun {
    /// `None` once it has ended.
    flight: Option<Flight>,
    view_before: Option<View>,
    pub(super) way: Way,
    /// `None` once a step's view was not named, or was too old. It then flies on through the present, to be drawn.
    pub(super) hits: Option<Vec<Hit>>,
}

impl Rerun {
    pub(super) fn new(flight: Flight) -> Self {
        Self { flight: Some(flight), view_before: None, way: Way::default(), hits: Some(Vec::new()) }
    }

    pub(super) fn step(&mut self, scene: Scene, shooter: Shooter, muzzle: Option<Point3<f32>>, view: Option<View>) {
        let Some(mut flight) = self.flight.take() else { return };
        flight.carry_to(muzzle);
        let view_before = if flight.is_carried() { None } else { self.view_before };
        self.view_before = view;
        let hit_time = view.map_or(HitTime::Present, HitTime::from);
        let moment = Moment::new(scene, shooter, hit_time, view_before.map(HitTime::from));
        let moment = moment.in_step(Some(flight.steps_taken));
        let own = if view.is_some() { moment.past(scene).ok() } else { None };
        if own.is_none() {
            self.hits = None;
        }

        let past = own.or_else(|| scene.past(shooter, HitTime::Present).ok());
        let outcome = past.and_then(|past| scene.step(&mut flight, &past).ok());
        let outcome = outcome.unwrap_or_else(|| Outcome { is_finished: true, ..Outcome::default() });
        self.way.add(moment, &outcome);
        if let Some(hits) = &mut self.hits {
            hits.extend(outcome.strikes.into_iter().filter(|strike| !strike.is_splash).map(|strike| strike.hit));
        }
        self.flight = (!outcome.is_finished).then_some(flight);
    }
}
