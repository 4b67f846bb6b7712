//! Refusing rules that are out of range.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use hitreg::referee::{Rulebook, Terms};
use hitreg::{Layout, RulebookError, Units};

use super::{MAX_HEALTH, Rules};
use crate::digest::digest;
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
    /// A weapon, the history or another rule of the library's is out of range.
    #[error(transparent)]
    Rulebook(#[from] RulebookError),
    /// The weapons were read for a world in other units than this game's.
    #[error("the weapons must be in Unreal's units")]
    WrongUnits,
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
    /// Returns the rulebook for an end, which checks the rest.
    pub(crate) fn check(&self) -> Result<Rulebook, RulesError> {
        for (key, value, range) in [
            ("tick_rate", f64::from(self.tick_rate), 10.0..=256.0),
            ("snapshot_rate", f64::from(self.snapshot_rate), 1.0..=f64::from(self.tick_rate)),
            ("interpolation_delay", *self.interpolation_delay.start(), 0.0..=1.0),
            ("interpolation_delay", self.max_delay(), *self.interpolation_delay.start()..=1.0),
            ("slack", self.slack.into(), 0.0..=10_000.0),
            ("stop_interval", self.stop_interval, 0.0..=60.0),
            ("skip_correction", self.skip_correction, 0.0..=0.5),
            ("respawn_delay", self.respawn_delay, 0.0..=f64::INFINITY),
            ("health", self.health.into(), 1.0..=MAX_HEALTH.into()),
            ("muzzle", self.muzzle.map_or(0.0, |offset| offset.norm().into()), 0.0..=MAX_MUZZLE_OFFSET.into()),
            ("targets", self.targets.len() as f64, 0.0..=256.0),
        ]
        .into_iter()
        .chain(self.targets.iter().map(|kind| ("targets.health", kind.health.into(), 1.0..=MAX_HEALTH.into())))
        .chain(self.movement.ranges())
        {
            if !range.contains(&value) {
                return Err(RulesError::OutOfRange { key, value, range });
            }
        }
        if !self.tick_rate.is_multiple_of(self.snapshot_rate) {
            return Err(RulesError::UnevenSnapshots);
        }
        if *self.weapons.units() != Units::UNREAL {
            return Err(RulesError::WrongUnits);
        }
        self.check_groups()?;
        if let Some(index) = self.arena.first_bad_piece() {
            return Err(RulesError::BadArena(index));
        }
        let targets: Vec<String> = self.targets.iter().map(|kind| format!("{:?}", kind.layout.hitboxes())).collect();
        let mut rulebook = self.rulebook();
        rulebook.terms = Terms {
            rig: digest(&(Animator::new(&self.rig).samples()?, targets)),
            level: self.arena.scenery_digest(),
            rules: digest(&(self.slack, self.stop_interval, self.arena.pieces(), self.movement.terms(), self.muzzle)),
        };
        Ok(rulebook)
    }

    fn check_groups(&self) -> Result<(), RulesError> {
        let layouts = self.targets.iter().map(|kind| &kind.layout).chain([self.rig.layout()]);
        let known: BTreeSet<String> =
            layouts.flat_map(Layout::hitboxes).map(|hitbox| hitbox.group().to_ascii_lowercase()).collect();
        for weapon in self.weapons.iter() {
            if let Some(group) = weapon.named_groups().find(|&group| !known.contains(group)) {
                let weapon = weapon.name.clone();
                let known = known.into_iter().collect();
                return Err(RulesError::UnknownGroup { weapon, group: group.to_owned(), known });
            }
        }
        Ok(())
    }
}
