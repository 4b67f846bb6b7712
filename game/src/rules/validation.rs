//! Refusing rules that are out of range.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use hitreg::referee::Armoury;
use hitreg::{Sampling, SettingsError};

use super::{MAX_HEALTH, Rules};
use crate::protocol::{Terms, digest};
use crate::world::{Animator, MAX_MUZZLE_OFFSET};

/// A rule that is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// A number is outside its range.
    #[error("`{key}` is {value}, but must be from {} to {}", .range.start(), .range.end())]
    #[non_exhaustive]
    OutOfRange {
        /// The field's name.
        key: &'static str,
        /// What it was.
        value: f64,
        /// What it may be.
        range: RangeInclusive<f64>,
    },
    /// Snapshots would not fall on ticks.
    #[error("`snapshot_rate` must divide `tick_rate`")]
    UnevenSnapshots,
    /// The history's settings are out of range.
    #[error(transparent)]
    History(#[from] SettingsError),
    /// The rig's clips put a hitbox out of range.
    #[error("the rig cannot be posed: {0}")]
    Rig(#[from] hitreg::PoseError),
    /// A weapon has a multiplier for a hit group that no hitbox is in.
    #[error("weapon {weapon:?} has a multiplier for {group:?}, but the rig's hit groups are {}", .known.join(", "))]
    #[non_exhaustive]
    UnknownGroup {
        /// The weapon's name.
        weapon: String,
        /// The group that it names.
        group: String,
        /// The groups that there are.
        known: Vec<String>,
    },
    /// This wall or door is not finite, or has a negative size.
    #[error("piece {0} of the arena is not finite, or has a negative size or period")]
    BadArena(usize),
}

impl Rules {
    /// Returns what a client must have in common with its server.
    pub(crate) fn check(&self) -> Result<Terms, RulesError> {
        for (key, value, range) in [
            ("tick_rate", f64::from(self.tick_rate), 10.0..=256.0),
            ("snapshot_rate", f64::from(self.snapshot_rate), 1.0..=f64::from(self.tick_rate)),
            ("interpolation_delay", *self.interpolation_delay.start(), 0.0..=1.0),
            ("interpolation_delay", self.max_delay(), *self.interpolation_delay.start()..=1.0),
            ("slack", self.slack.into(), 0.0..=10_000.0),
            ("stop_interval", self.stop_interval, 0.0..=60.0),
            ("skip_correction", self.skip_correction, 0.0..=0.5),
            ("max_ping", self.max_ping.unwrap_or(0.0), 0.0..=60.0),
            ("cover_limit", self.cover_limit.unwrap_or(0.0), 0.0..=60.0),
            ("timeout", self.timeout, 0.1..=f64::INFINITY),
            ("respawn_delay", self.respawn_delay, 0.0..=f64::INFINITY),
            ("health", self.health.into(), 1.0..=MAX_HEALTH.into()),
            ("muzzle", self.muzzle.map_or(0.0, |offset| offset.norm().into()), 0.0..=MAX_MUZZLE_OFFSET.into()),
        ]
        .into_iter()
        .chain(self.movement.ranges())
        .chain(self.weapons.iter().flat_map(|weapon| weapon.profile.ranges()))
        {
            if !range.contains(&value) {
                return Err(RulesError::OutOfRange { key, value, range });
            }
        }
        if !self.tick_rate.is_multiple_of(self.snapshot_rate) {
            return Err(RulesError::UnevenSnapshots);
        }
        Armoury::new(&self.rulebook(), 0)?;
        self.check_groups()?;
        if let Some(index) = self.arena.first_bad_piece() {
            return Err(RulesError::BadArena(index));
        }
        let timing = (self.tick_rate, self.rewind_by, self.opt_out, self.history.max_view_gap);
        let drawing = (self.history.max_extrapolation, self.history.sampling == Sampling::InRootFrame);
        Ok(Terms {
            rig: digest(&Animator::new(&self.rig).samples()?),
            weapons: digest(&format!("{:?}", self.weapons.iter().collect::<Vec<_>>())),
            level: self.arena.scenery_digest(),
            rules: digest(&(
                timing,
                drawing,
                self.slack,
                self.stop_interval,
                self.arena.pieces(),
                self.movement.terms(),
                (self.muzzle, self.ignore_behind_muzzle, self.limbs_shield),
            )),
            max_delay: self.max_delay(),
        })
    }

    fn check_groups(&self) -> Result<(), RulesError> {
        let known: BTreeSet<String> =
            self.rig.layout().hitboxes().iter().map(|hitbox| hitbox.group().to_ascii_lowercase()).collect();
        for weapon in self.weapons.iter() {
            if let Some(group) = weapon.multipliers.keys().find(|&group| !known.contains(group)) {
                let weapon = weapon.name().to_owned();
                let known = known.into_iter().collect();
                return Err(RulesError::UnknownGroup { weapon, group: group.clone(), known });
            }
        }
        Ok(())
    }
}
