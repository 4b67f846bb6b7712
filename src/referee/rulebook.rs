//! What a referee is told about the game.

use std::ops::RangeInclusive;

use nalgebra::Vector3;

use super::checks::Checks;
use super::rewind_by::RewindBy;
use super::weapon::Weapon;
use crate::limits::{MAX_COORDINATE, MAX_WINDOW_SECONDS};
use crate::settings::{Settings, SettingsError, Window};
use crate::time::ServerTime;

/// What a referee is told about the game. Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rulebook {
    /// How many commands a client sends in a second, from 1 to 1,000.
    pub tick_rate: f64,
    /// How late a client may draw others. Give its [`Playback`](crate::Playback) the same.
    pub interpolation_delay: RangeInclusive<f64>,
    /// Every weapon. A [`Trigger`](super::Trigger) names one by its position here.
    pub weapons: Vec<Weapon>,
    /// The settings of the server's timeline. Default: its defaults.
    pub history: Settings,
    /// How far your wire format can move a point or a velocity of a claim, in your world's units. The referee judges
    /// its own line, so a claim gains nothing from this. Default: 0, for plain `f32`s.
    pub rounding: f32,
    /// The way that recoil and elevation turn the aim. Default: Z.
    pub up: Vector3<f32>,
    /// How the moment of a shot is chosen. Default: by the view that the client drew.
    pub rewind_by: RewindBy,
    /// Whether every client is opted out of lag compensation. Default: false.
    pub opt_out: bool,
    /// Whether a client that has opted out still has its interpolation delay corrected. Default: true.
    pub correct_opted_out: bool,
    /// The round trip above which a client's shots are traced in the present. Default: none.
    pub max_ping: Option<f64>,
    /// Which checks are on. Default: all.
    pub checks: Checks,
}

impl Rulebook {
    /// The three things that have no default.
    pub fn new(
        tick_rate: f64,
        interpolation_delay: RangeInclusive<f64>,
        weapons: impl IntoIterator<Item = Weapon>,
    ) -> Self {
        Self {
            tick_rate,
            interpolation_delay,
            weapons: weapons.into_iter().collect(),
            history: Settings::default(),
            rounding: 0.0,
            up: Vector3::z(),
            rewind_by: RewindBy::default(),
            opt_out: false,
            correct_opted_out: true,
            max_ping: None,
            checks: Checks::default(),
        }
    }

    pub(super) fn check(&self) -> Result<(), SettingsError> {
        let min_delay = *self.interpolation_delay.start();
        SettingsError::check("tick_rate", self.tick_rate, 1.0..=1000.0)?;
        SettingsError::check("interpolation_delay", min_delay, 0.0..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("interpolation_delay", self.max_delay(), min_delay..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("rounding", self.rounding.into(), 0.0..=MAX_COORDINATE.into())?;
        SettingsError::check("max_ping", self.max_ping.unwrap_or(0.0), 0.0..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("up", self.up.norm().into(), 1e-6..=1e6)?;
        self.history.check()?;
        self.weapons.iter().try_for_each(|weapon| weapon.check(self.tick_rate))
    }

    pub(super) fn tick_seconds(&self) -> f64 {
        1.0 / self.tick_rate
    }

    pub(super) fn max_delay(&self) -> f64 {
        *self.interpolation_delay.end()
    }

    pub(crate) fn nearest_tick(&self, time: ServerTime) -> ServerTime {
        ServerTime((time.0 * self.tick_rate).round() / self.tick_rate)
    }

    /// The seconds by which the time that a client names can lie before what it drew.
    pub(super) fn rounded_by(&self) -> f64 {
        if self.rewind_by == RewindBy::Tick { self.tick_seconds() / 2.0 } else { 0.0 }
    }

    pub(super) fn window_seconds(&self) -> f64 {
        match self.history.max_record_time {
            Window::Seconds(seconds) => seconds,
            Window::Ticks(ticks) => f64::from(ticks) * self.tick_seconds(),
        }
    }
}
