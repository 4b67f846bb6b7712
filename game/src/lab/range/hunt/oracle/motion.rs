//! How fast a player goes, and how they fall.

use super::breach::{Breach, Invariant};
use super::whereabouts::{Pose, window};
use crate::protocol::{Body, CharacterState};
use crate::rules::Rules;

/// Seconds of running that a link which has stalled can bring at once.
const BURST: f32 = 0.7;
/// The share of the true rate at which a player must fall, once the window is spent.
const LEAST_FALL: f32 = 0.75;
/// Centimetres a second, near which a fall gets no faster.
const FASTEST_FALL: f32 = 3900.0;

#[derive(Default)]
pub(super) struct Motion {
    /// How far they are ahead of someone who always moves at the speed of the stance that is shown.
    lead: f32,
    /// When they were last on the ground or thrown upwards, and how fast they then rose.
    took_off: Option<(f64, f32)>,
    /// Whether a step of this tick has touched the ground.
    has_landed: bool,
}

impl Motion {
    pub(super) fn add_step(&mut self, rules: &Rules, [before, after]: [Body; 2], is_shoved: bool) {
        self.has_landed |= after.grounded;
        // A rider's feet are on their vehicle, so a step on or off has no length.
        if before.ride == after.ride && !is_shoved {
            // An ability or their own blast adds to it as the step begins, and the ground brakes it as the step ends.
            let drift = before.drift.norm().max(1.1 * after.drift.norm()) * rules.tick_seconds() as f32;
            self.lead += ((after.feet - before.feet).xy().norm() - drift).max(0.0);
        }
    }

    /// `sent` is what the others were last sent.
    pub(super) fn check_speed(&mut self, rules: &Rules, sent: CharacterState) -> Result<(), Breach> {
        let movement = &rules.movement;
        let speed = movement.speed(sent.crouch(), sent.tilt.prone_share());
        self.lead = (self.lead - speed * rules.tick_seconds() as f32).max(0.0);
        let lead = self.lead;
        let checked = Invariant::Speed.check(lead > BURST * movement.run_speed + rules.slack, || {
            format!("a player got {lead:.0} cm ahead of the speed of the stance that the others saw")
        });
        checked.inspect_err(|_| self.lead = 0.0)
    }

    pub(super) fn check_fall(&mut self, rules: &Rules, last: Option<&Pose>, pose: &Pose) -> Result<(), Breach> {
        let Pose { time, body, .. } = *pose;
        let is_same_fall = last.is_some_and(|last| body.rise <= last.body.rise && body.jolts == last.body.jolts);
        if std::mem::take(&mut self.has_landed)
            || !is_same_fall
            || body.grounded
            || body.dead
            || body.rise < -FASTEST_FALL
        {
            self.took_off = None;
        }
        let (since, rise) = *self.took_off.get_or_insert((time, body.rise));
        let fallen_for = (rise - body.rise) / rules.movement.gravity;
        let seconds = time - since;
        let checked = Invariant::Hover.check(fallen_for < LEAST_FALL * (seconds - 1.2 * window(rules)) as f32, || {
            format!("a player was in the air for {seconds:.2} s, and fell as if for {fallen_for:.2} s")
        });
        checked.inspect_err(|_| self.took_off = None)
    }
}
