//! The rules that a server and its clients share.

use std::ops::RangeInclusive;
#[cfg(feature = "weapon-file")]
use std::path::Path;
use std::time::Duration;

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::foul::Foul;
use super::rewind_by::Drawn;
use super::rewind_by::RewindBy;
use crate::limits::{MAX_COORDINATE, MAX_WINDOW_SECONDS};
use crate::settings::{Settings, SettingsError, Window};
use crate::time::{ServerTime, Tick, View};
use crate::units::Units;
use crate::weapons::{Teammates, Weapon};

/// The rules that a server and its clients share. Times are in seconds.
///
/// A [`Referee`](super::Referee) reads the fields up to `checks`. The two ends read them all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rulebook {
    /// How many commands a client sends in a second, from 1 to 1,000.
    pub tick_rate: f64,
    /// How late a client may draw others. Give its [`Playback`](crate::Playback) the same.
    pub interpolation_delay: RangeInclusive<f64>,
    /// Every weapon. A [`Trigger`](super::Trigger) names one by its position here.
    pub weapons: Vec<Weapon>,
    /// What else a player can do now and then, such as a dash. A command names one by its position here. Default: none.
    pub abilities: Vec<Cooldown>,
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
    /// Whether a shot counts that was fired before its shooter died, and arrives after. Default: true.
    pub trades: bool,
    /// The ticks from one snapshot to the next. Default: 2.
    pub ticks_a_snapshot: u32,
    /// How far a claimed bullet or pellet may miss its hitbox and still count, in your world's units. It is for a client
    /// whose own hit test cannot be exact, and it makes every hitbox that much larger for a cheat. Default: 0.
    pub leeway: f32,
    /// Which checks are on. Default: all.
    pub checks: Checks,
    /// How long a victim may have been behind cover and still be hit. Default: no limit but the history's.
    pub cover_limit: Option<f64>,
    /// Whether a shot passes out of a hitbox that it starts in if its owner stands behind it, as when someone walks
    /// through the shooter. Default: true.
    pub ignore_behind_muzzle: bool,
    /// Whether a hitbox in the group `limb` takes a shot that would go on into its owner's head or body. Default: true.
    pub limbs_shield: bool,
    /// What a shot does to those on its shooter's [team](crate::ServerEnd::set_team). Default: they take hits.
    pub teammates: Teammates,
    /// The silence after which either end gives the other up. Default: 15.
    pub timeout: f64,
    /// Whether the server also traces, without damage, the shots that it leaves clients to claim. That finds shots which
    /// missed on the screen and would have hit. Default: false.
    pub audit_shots: bool,
    /// Whether the server end starts by keeping a record of every shot. Default: false.
    pub keeps_records: bool,
    /// The damage that a record takes for a kill, in its times to kill. Default: 100.
    pub full_health: f32,
    /// The ping of a test run in milliseconds, by which a report sorts records into rows. Default: none.
    pub test_ping_ms: Option<f64>,
    /// What else a client must have in common with its server. Default: nothing.
    pub terms: Terms,
    /// The two ends refuse a rulebook that has none, since a guess would be wrong without a sign.
    pub(crate) units: Option<Units>,
}

/// An ability as the referee knows it. What it does is for the game to say.
#[derive(Clone, Debug, PartialEq)]
pub struct Cooldown {
    /// What controls call it. Names ignore ASCII case.
    pub name: String,
    /// From one use to the next. A new life starts with none.
    pub seconds: f64,
}

/// Digests of what a game's two ends must have in common besides their [`Rulebook`]. A client whose own differ leaves,
/// and says which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// The characters' hitboxes and clips.
    pub rig: u64,
    /// The walls.
    pub level: u64,
    /// Anything else, such as speeds.
    pub rules: u64,
}

impl Terms {
    /// A digest of `bytes`, by FNV-1a. It catches mistakes, and need not resist a cheat, who could lie anyway.
    pub fn digest(bytes: impl IntoIterator<Item = u8>) -> u64 {
        bytes
            .into_iter()
            .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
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
            abilities: Vec::new(),
            history: Settings::default(),
            rounding: 0.0,
            up: Vector3::z(),
            rewind_by: RewindBy::default(),
            opt_out: false,
            correct_opted_out: true,
            max_ping: None,
            trades: true,
            ticks_a_snapshot: 2,
            leeway: 0.0,
            checks: Checks::default(),
            cover_limit: None,
            ignore_behind_muzzle: true,
            limbs_shield: true,
            teammates: Teammates::default(),
            timeout: 15.0,
            audit_shots: false,
            keeps_records: false,
            full_health: 100.0,
            test_ping_ms: None,
            terms: Terms::default(),
            units: None,
        }
    }

    /// The default rules for the weapons of a file, which are converted to a world in `units`.
    #[cfg(feature = "weapon-file")]
    pub fn load(path: impl AsRef<Path>, tick_rate: f64, units: Units) -> Result<Self, crate::FileError> {
        let mut weapons = crate::weapons::Weapons::new(units);
        weapons.add_file(path)?;
        Ok(Self::of(&weapons, tick_rate))
    }

    /// The default rules for a table of weapons, in its units. Clients draw others from 0.05 to 0.15 s late.
    #[cfg(feature = "weapon-file")]
    pub fn of(weapons: &crate::weapons::Weapons, tick_rate: f64) -> Self {
        Self::new(tick_rate, 0.05..=0.15, weapons.rows.clone()).in_units(weapons.units().clone())
    }

    /// Names the world's unit and axes, for weapons that are made in code. That also sets `up`.
    #[must_use]
    pub fn in_units(self, units: Units) -> Self {
        Self { up: units.up(), units: Some(units), ..self }
    }

    /// The position of the weapon that has `name`.
    pub fn weapon_named(&self, name: &str) -> Option<usize> {
        self.weapons.iter().position(|weapon| weapon.name.eq_ignore_ascii_case(name))
    }

    /// Whether a client claims the hits of a shot of `weapon` that it fires at `drawn`. If not, the server finds them.
    pub fn is_claimed(&self, weapon: &Weapon, drawn: Drawn) -> bool {
        weapon.is_claimed() && self.rewind_by != RewindBy::None && !matches!(drawn, Drawn::OptedOut(_))
    }

    pub(super) fn weapon(&self, index: usize) -> Result<&Weapon, Foul> {
        self.weapons.get(index).ok_or(Foul::WrongWeapon)
    }

    pub(crate) fn check(&self) -> Result<(), SettingsError> {
        let min_delay = *self.interpolation_delay.start();
        SettingsError::check("tick_rate", self.tick_rate, 1.0..=1000.0)?;
        SettingsError::check("interpolation_delay", min_delay, 0.0..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("interpolation_delay", self.max_delay(), min_delay..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("rounding", self.rounding.into(), 0.0..=MAX_COORDINATE.into())?;
        SettingsError::check("leeway", self.leeway.into(), 0.0..=MAX_COORDINATE.into())?;
        SettingsError::check("max_ping", self.max_ping.unwrap_or(0.0), 0.0..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("up", self.up.norm().into(), 1e-6..=1e6)?;
        SettingsError::check("ticks_a_snapshot", self.ticks_a_snapshot.into(), 1.0..=self.tick_rate)?;
        SettingsError::check("cover_limit", self.cover_limit.unwrap_or(0.0), 0.0..=MAX_WINDOW_SECONDS)?;
        SettingsError::check("timeout", self.timeout, 0.1..=f64::INFINITY)?;
        SettingsError::check("abilities", self.abilities.len() as f64, 0.0..=256.0)?;
        self.abilities.iter().try_for_each(|ability| SettingsError::check("cooldown", ability.seconds, 0.0..=1e9))?;
        self.history.check()?;
        self.weapons.iter().try_for_each(|weapon| weapon.check(self.tick_rate))
    }

    pub(crate) fn tick_seconds(&self) -> f64 {
        1.0 / self.tick_rate
    }

    pub(crate) fn max_delay(&self) -> f64 {
        *self.interpolation_delay.end()
    }

    pub(crate) fn units(&self) -> &Units {
        static UNREAL: Units = Units::UNREAL;
        self.units.as_ref().unwrap_or(&UNREAL)
    }

    /// The time of a tick between the two ends.
    pub(crate) fn time_of(&self, tick: Tick) -> ServerTime {
        ServerTime(f64::from(tick.0) / self.tick_rate)
    }

    /// The time that a view shows between the two ends.
    pub(crate) fn time_of_view(&self, view: View) -> ServerTime {
        view.time(self.time_of(view.older()), self.time_of(view.newer()))
    }

    pub(crate) fn clock_at(&self, tick: Tick) -> Duration {
        Duration::from_secs_f64(self.time_of(tick).0)
    }

    pub(crate) fn nearest_tick(&self, time: ServerTime) -> ServerTime {
        ServerTime((time.0 * self.tick_rate).round() / self.tick_rate)
    }

    /// The seconds by which the time that a client names can lie before what it drew.
    pub(super) fn rounded_by(&self) -> f64 {
        if self.rewind_by == RewindBy::Tick { self.tick_seconds() / 2.0 } else { 0.0 }
    }

    pub(crate) fn window_seconds(&self) -> f64 {
        match self.history.max_record_time {
            Window::Seconds(seconds) => seconds,
            Window::Ticks(ticks) => f64::from(ticks) * self.tick_seconds(),
        }
    }
}
