//! How much history is kept, and how it is read.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::limits::{MAX_WINDOW_SECONDS, MAX_WINDOW_TICKS};

/// How much history a [`Timeline`](crate::Timeline) keeps, and how it is read.
///
/// It deserializes from a section of your own config file, in which every key is optional.
///
/// ```
/// use hitreg::{Settings, Timeline, Window};
///
/// let mut settings = Settings::default();
/// settings.max_record_time = Window::Seconds(0.3);
/// let timeline = Timeline::new(settings)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// How far back a request may reach. Default: 0.5 s.
    #[doc(alias = "MaxRecordTime")]
    pub max_record_time: Window,
    /// How a time between two frames is read. Default: blended.
    pub sampling: Sampling,
    /// What happens to a time outside the window. Default: it is refused.
    pub outside_window: OutsideWindow,
    /// Seconds past the newest frame within which a plain time uses that frame. Default: 0.05.
    pub future_tolerance: f64,
    /// The most seconds between the two snapshots of a view. Default: 0.125.
    pub max_view_gap: f64,
    /// The most seconds past its newest snapshot that a client may draw, up to `max_view_gap`. Default: 0, so a client
    /// holds.
    pub max_extrapolation: f64,
    /// The most seconds for which an entity may be left out of snapshots and still have
    /// [a view of its own](crate::Playback::entity_view). Both ends remember snapshots for that much longer. Default: 0.
    pub max_entity_gap: f64,
}

/// The length of the history.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Window {
    /// Seconds before the newest frame.
    Seconds(f64),
    /// Ticks before the newest frame.
    Ticks(u32),
}

/// How a time between two frames is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sampling {
    /// Blend each hitbox of the two frames in world space.
    #[default]
    Interpolate,
    /// Take the nearer frame.
    Nearest,
    /// Blend the root at an even rate of turn, and each hitbox relative to it, as a client that hangs a mesh on a
    /// smoothed root does. A hitbox then follows the arc of a turn, and not its chord.
    InRootFrame,
}

/// What happens to a time outside the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OutsideWindow {
    /// Refuse the request.
    #[default]
    Refuse,
    /// Use the nearer end of the window, and say so in [`Past::is_clamped`](crate::Past::is_clamped).
    Clamp,
}

/// A setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` is {value}, but must be from {least} to {most}")]
pub struct SettingsError {
    key: &'static str,
    value: f64,
    least: f64,
    most: f64,
}

impl SettingsError {
    pub(crate) fn check(key: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<(), Self> {
        if range.contains(&value) {
            Ok(())
        } else {
            Err(Self { key, value, least: *range.start(), most: *range.end() })
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_record_time: Window::Seconds(0.5),
            sampling: Sampling::default(),
            outside_window: OutsideWindow::default(),
            future_tolerance: 0.05,
            max_view_gap: 0.125,
            max_extrapolation: 0.0,
            max_entity_gap: 0.0,
        }
    }
}

impl Settings {
    /// The most seconds by which a view's older snapshot can precede its time.
    pub(crate) fn view_reach(&self) -> f64 {
        self.max_view_gap + self.max_extrapolation
    }

    pub(crate) fn check(&self) -> Result<(), SettingsError> {
        let (window, longest) = match self.max_record_time {
            Window::Seconds(seconds) => (seconds, MAX_WINDOW_SECONDS),
            Window::Ticks(ticks) => (f64::from(ticks), f64::from(MAX_WINDOW_TICKS)),
        };
        SettingsError::check("max_record_time", window, 0.0..=longest)?;
        SettingsError::check("future_tolerance", self.future_tolerance, 0.0..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("max_view_gap", self.max_view_gap, 0.0..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("max_extrapolation", self.max_extrapolation, 0.0..=self.max_view_gap)?;
        SettingsError::check("max_entity_gap", self.max_entity_gap, 0.0..=MAX_WINDOW_SECONDS)
    }
}
