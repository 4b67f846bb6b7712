//! What a client draws, in a form that it can trace through.

use std::sync::Arc;

use hitreg::{Past, Playback, Sampling, Settings, Tick, Timeline, View, Viewpoint, Window};

use crate::protocol::{Ride, Snapshot};
use crate::rules::{Rules, RulesError};
use crate::world::Stage;

pub(super) struct Screen {
    rules: Arc<Rules>,
    pub(super) playback: Playback<Snapshot>,
    stage: Stage,
    posed: Option<Tick>,
}

impl Screen {
    pub(super) fn new(rules: &Arc<Rules>) -> Result<Self, RulesError> {
        // Only the view's own two frames are ever needed, and for a projectile those of the view before.
        let mut history = Settings::default();
        history.max_view_gap = rules.history.max_view_gap;
        history.max_record_time = Window::Seconds(2.0 * history.max_view_gap);
        history.max_extrapolation = rules.history.max_extrapolation;
        if rules.history.sampling == Sampling::InRootFrame {
            history.sampling = Sampling::InRootFrame;
        }
        let stage = Stage::new(rules, Timeline::new(history)?);
        let playback = Playback::new(&rules.history, rules.interpolation_delay.clone());
        Ok(Self { rules: Arc::clone(rules), playback, stage, posed: None })
    }

    /// The present view. Snapshots are posed here and not on arrival, since a bot looks at few of them.
    pub(super) fn draw(&mut self, ride: Option<Ride>, stepping_from: Option<View>) -> Option<(Past<'_>, &Stage)> {
        for snapshot in self.playback.drawn()? {
            if self.posed < Some(snapshot.tick) {
                self.posed = Some(snapshot.tick);
                self.stage.retain(|id| snapshot.others.iter().any(|state| state.id == id));
                for state in &snapshot.others {
                    self.stage.show(state, self.rules.time_of(snapshot.tick));
                }
                self.stage.cover.show(&mut self.stage.world, &snapshot.cover);
                self.stage.record(snapshot.tick, self.rules.time_of(snapshot.tick));
            }
        }
        let viewpoint = self.stage.viewpoint(self.playback.view()?.into(), ride);
        let viewpoint = stepping_from.into_iter().fold(viewpoint, Viewpoint::stepping_from);
        Some((self.stage.timeline.past(viewpoint, &self.stage.physics).ok()?, &self.stage))
    }
}
