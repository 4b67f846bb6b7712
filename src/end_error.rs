//! Why an end was not made, or refused a call.

use std::sync::Arc;

use hitreg_net::{DecodeError, SendError};

use crate::component::PoseError;
use crate::limits::{MAX_STRIKES, MAX_WEAPONS};
use crate::protocol::{PlayerId, ShotId};
use crate::referee::Rulebook;
use crate::settings::SettingsError;

/// Centimetres by which a point of a score request may be off, since it is rounded to whole ones.
const CLAIM_ROUNDING: f32 = 2.0;

/// Why a rulebook does not serve the two ends.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RulebookError {
    /// A number is out of range.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The rulebook does not say which unit and axes the world has.
    #[error("the rulebook has no units; make it with `Rulebook::load`, or call `in_units`")]
    NoUnits,
    /// The weapon in this position has no name, or that of an earlier one.
    #[error("weapon {0} of the rulebook needs a name of its own; call `Weapon::named`")]
    Unnamed(usize),
}

/// A mistake of the program that drives an end. The end goes on, without what the call would have done.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EndError {
    /// An event was not answered by a call of this name before the next `poll`.
    #[error("an event was not answered by `{0}` before the next `poll`")]
    Unanswered(&'static str),
    /// This call was given an event after a later `poll`.
    #[error("`{0}` was given an event that is no longer the latest")]
    Stale(&'static str),
    /// [`Game::pose`](crate::Game::pose) failed.
    #[error("the snapshot cannot be posed: {0}")]
    Pose(#[from] PoseError),
    /// [`Game::pose`](crate::Game::pose) left out a living player, who could then shoot and not be shot.
    #[error("player {} is alive, but the snapshot does not pose them", .0.0)]
    NotPosed(PlayerId),
    /// A value of the game's own types cannot be encoded.
    #[error(transparent)]
    Unencodable(#[from] SendError),
    /// The header that came with a snapshot cannot be read.
    #[error(transparent)]
    Undecodable(#[from] DecodeError),
    /// A value of the game's own types is over its limit.
    #[error("{what} has {bytes} bytes, which is over the limit of {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What it is.
        what: &'static str,
        /// The payload's size.
        bytes: usize,
        /// The greatest size.
        limit: usize,
    },
    /// No player has this id.
    #[error("player {} has not joined, or has left", .0.0)]
    UnknownPlayer(PlayerId),
    /// A player has this id already.
    #[error("player {} has joined already", .0.0)]
    IdInUse(PlayerId),
    /// The rulebook has no weapon of this name.
    #[error("there is no weapon named {0:?}")]
    UnknownWeapon(String),
    /// The rulebook has no ability of this name.
    #[error("there is no ability named {0:?}")]
    UnknownAbility(String),
    /// This shot was not left to be [claimed by hand](crate::client::Controls::claim_by_hand), or has no step to claim.
    #[error("shot {} is not waiting to be claimed by hand", .0.0)]
    UnknownShot(ShotId),
    /// A [drawing](crate::evidence::Drawing) cannot be reported.
    #[error("the drawing has a number that is not finite or is out of range, or its stop names none of its boxes")]
    BadDrawing,
    /// The numbers of the ticks have run out, which takes over two years at 60 Hz.
    #[error("the match has run out of ticks")]
    OutOfTicks,
}

impl EndError {
    pub(crate) fn check_size(what: &'static str, bytes: Vec<u8>, limit: usize) -> Result<Vec<u8>, Self> {
        if bytes.len() <= limit { Ok(bytes) } else { Err(Self::TooLarge { what, bytes: bytes.len(), limit }) }
    }
}

impl Rulebook {
    /// Checks what the wire needs besides what a referee does, and allows for its rounding.
    pub(crate) fn for_end(&self) -> Result<Arc<Self>, RulebookError> {
        self.check()?;
        let units = self.units.as_ref().ok_or(RulebookError::NoUnits)?;
        SettingsError::check("weapons", self.weapons.len() as f64, 0.0..=MAX_WEAPONS as f64)?;
        for (index, weapon) in self.weapons.iter().enumerate() {
            let pellets = weapon.profile.pellet_count().unwrap_or(1);
            SettingsError::check("pellets", pellets.into(), 1.0..=MAX_STRIKES as f64)?;
            if weapon.name.is_empty() || self.weapon_named(&weapon.name) != Some(index) {
                return Err(RulebookError::Unnamed(index));
            }
        }
        let mut rulebook = self.clone();
        rulebook.rounding = units.of_centimetres(CLAIM_ROUNDING);
        Ok(Arc::new(rulebook))
    }

    pub(crate) fn find_ability(&self, name: &str) -> Result<usize, EndError> {
        let position = self.abilities.iter().position(|ability| ability.name.eq_ignore_ascii_case(name));
        position.ok_or_else(|| EndError::UnknownAbility(name.to_owned()))
    }

    pub(crate) fn find_weapon(&self, name: &str) -> Result<u8, EndError> {
        self.weapon_named(name).map(|index| index as u8).ok_or_else(|| EndError::UnknownWeapon(name.to_owned()))
    }
}
