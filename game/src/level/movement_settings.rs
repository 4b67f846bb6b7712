//! How players move.

use std::ops::RangeInclusive;

/// How players move, in centimetres and seconds. The capsule is only for movement: shots meet the rig.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MovementSettings {
    /// Default: 600.
    pub run_speed: f32,
    /// Crawling is half as fast. Default: 300.
    pub crouch_speed: f32,
    /// Upwards, at the start of a jump. Default: 420.
    pub jump_speed: f32,
    /// Default: 980.
    pub gravity: f32,
    /// The highest step that is walked up or down. Slopes are walked up to 45 degrees. Default: 45.
    pub step_height: f32,
    /// The capsule's radius. Default: 34.
    pub radius: f32,
    /// The capsule's whole height, crouched too. Default: 176.
    pub height: f32,
}

impl Default for MovementSettings {
    fn default() -> Self {
        Self {
            run_speed: 600.0,
            crouch_speed: 300.0,
            jump_speed: 420.0,
            gravity: 980.0,
            step_height: 45.0,
            radius: 34.0,
            height: 176.0,
        }
    }
}

impl MovementSettings {
    pub(crate) fn eye_height(&self, is_crouched: bool) -> f32 {
        (if is_crouched { 110.0 } else { 155.0 }) * (self.height / 176.0)
    }

    /// The speed of someone who is partly crouched and partly prone.
    pub(crate) fn speed(&self, crouch: f32, prone: f32) -> f32 {
        let upright = self.run_speed * (1.0 - crouch) + self.crouch_speed * crouch;
        upright * (1.0 - prone) + self.crouch_speed / 2.0 * prone
    }

    /// Each setting's name and value, and what it may be.
    pub(crate) fn ranges(&self) -> [(&'static str, f64, RangeInclusive<f64>); 7] {
        [
            ("movement.run_speed", self.run_speed.into(), 1.0..=5000.0),
            ("movement.crouch_speed", self.crouch_speed.into(), 0.0..=self.run_speed.into()),
            ("movement.jump_speed", self.jump_speed.into(), 0.0..=5000.0),
            ("movement.gravity", self.gravity.into(), 0.0..=20_000.0),
            ("movement.radius", self.radius.into(), 10.0..=500.0),
            ("movement.height", self.height.into(), 2.0 * f64::from(self.radius)..=2000.0),
            ("movement.step_height", self.step_height.into(), 0.0..=f64::from(self.height) / 2.0),
        ]
    }

    pub(crate) fn terms(&self) -> impl serde::Serialize + use<> {
        self.ranges().map(|(_, value, _)| value)
    }
}
