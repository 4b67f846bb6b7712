//! What a referee is told about the game.

use std::ops::RangeInclusive;

use nalgebra::Vector3;

use super::weapon::Weapon;
use crate::limits::{MAX_COORDINATE, MAX_WINDOW_SECONDS};
use crate::settings::{Settings, SettingsError, Window};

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
    pub method: Method,
    /// Whether a client that has opted out still has its interpolation delay corrected. Default: true.
    pub correct_opted_out: bool,
    /// The round trip above which a client's shots are traced in the present. Default: none.
    pub max_ping: Option<f64>,
    /// Which checks are on. Default: all.
    pub checks: Checks,
}

/// How the moment of a shot is chosen, and so which kind of [`Drawn`](super::Drawn) a client must send.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The two snapshots and the fraction that the client drew. Only this is exact.
    #[default]
    View,
    /// A time that the client names.
    Time,
    /// The round trip, plus the interpolation delay that the client reports.
    Ping,
    /// Every client is opted out of lag compensation.
    OptedOut,
    /// The newest frame, whatever the client says.
    Present,
}

/// Which of the referee's checks are on. Turn one off only to see what it stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// A command that is ahead of the server's clock waits.
    pub pacing: bool,
    /// A view is one that its client could have drawn, and a claim names the view of its shot.
    pub view: bool,
    /// A shot is no older than the history window, however its moment is chosen.
    pub age: bool,
    /// A shot starts where the shooter's muzzle can be.
    pub muzzle: bool,
    /// A shot needs ammunition, and waits for the weapon's delay.
    pub rate_of_fire: bool,
    /// A shot is claimed once.
    pub once: bool,
    /// A claim is of the kind that its weapon makes.
    pub kind: bool,
    /// A claim's bullets are those that the seed gives: as many, as scattered, and no longer.
    pub scatter: bool,
    /// A projectile's velocity is its shot's, and its flight has had the time.
    pub velocity: bool,
    /// A projectile is not claimed beyond what stopped it.
    pub flight: bool,
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            pacing: true,
            view: true,
            age: true,
            muzzle: true,
            rate_of_fire: true,
            once: true,
            kind: true,
            scatter: true,
            velocity: true,
            flight: true,
        }
    }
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
            method: Method::default(),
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

    pub(super) fn window_seconds(&self) -> f64 {
        match self.history.max_record_time {
            Window::Seconds(seconds) => seconds,
            Window::Ticks(ticks) => f64::from(ticks) * self.tick_seconds(),
        }
    }
}
