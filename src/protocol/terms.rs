//! What a client must have in common with its server.

use serde::{Deserialize, Serialize};

use crate::referee::{Rulebook, Terms};
use crate::settings::Sampling;

/// The version of the calls. It changes whenever an older peer would misread them.
pub const VERSION: u32 = 4;

/// Why a client is no longer in its match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Ending {
    /// The server speaks this version of the protocol.
    #[error("the server speaks version {0} of the protocol, and this client version {VERSION}")]
    WrongVersion(u32),
    /// The server has another [rig](Terms::rig).
    #[error("the server has another rig")]
    WrongRig,
    /// The server has another weapon table.
    #[error("the server has another weapon table")]
    WrongWeapons,
    /// The server has another tick rate, unit, method of rewinding, rule of a trace or bound on the delay, or other
    /// [rules of its game](Terms::rules).
    #[error(
        "the server has other rules: its walls, units, tick rate, method of rewinding, movement, traces or delay differ"
    )]
    WrongRules,
    /// Nothing was heard for [`Rulebook::timeout`].
    #[error("the server has fallen silent")]
    TimedOut,
    /// The transport closed, or too many calls went unacknowledged.
    #[error("the connection was closed")]
    Closed,
    /// The server has another [level](Terms::level).
    #[error("the server has another level, or the same at another scale")]
    WrongLevel,
    /// The server has [dropped](crate::ServerEnd::kick) it.
    #[error("the server has kicked this player")]
    Kicked,
}

/// What a server plays by, for a client to compare with its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    terms: Terms,
    weapons: u64,
    /// A client's may be less.
    max_delay: f64,
}

/// What a client finds that it does not have in common with its server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mismatch {
    /// The server's.
    Version(u32),
    Rig,
    Weapons,
    Rules,
    Level,
}

impl Mismatch {
    pub(crate) fn for_server(self) -> &'static str {
        match self {
            Self::Version(_) => "it speaks another version of the protocol",
            Self::Rig => "it has another rig",
            Self::Weapons => "it has another weapon table",
            Self::Level => "it has another level",
            Self::Rules => "it has other rules",
        }
    }

    pub(crate) fn for_client(self) -> Ending {
        match self {
            Self::Version(version) => Ending::WrongVersion(version),
            Self::Rig => Ending::WrongRig,
            Self::Weapons => Ending::WrongWeapons,
            Self::Level => Ending::WrongLevel,
            Self::Rules => Ending::WrongRules,
        }
    }
}

impl Offer {
    pub(crate) fn of(rulebook: &Rulebook) -> Self {
        let Rulebook { tick_rate, rewind_by, opt_out, history, up, ignore_behind_muzzle, limbs_shield, terms, .. } =
            rulebook;
        let timing = (tick_rate, rewind_by, opt_out, history.max_view_gap, history.max_extrapolation);
        let tracing =
            (history.sampling == Sampling::InRootFrame, ignore_behind_muzzle, limbs_shield, rulebook.teammates);
        let rules = format!("{:?}", (timing, tracing, rulebook.units(), up, terms.rules));
        Self {
            terms: Terms { rules: Terms::digest(rules.bytes()), ..*terms },
            weapons: Terms::digest(format!("{:?}", (&rulebook.weapons, &rulebook.abilities)).bytes()),
            max_delay: rulebook.max_delay(),
        }
    }

    pub(crate) fn check_against(&self, server: &Self) -> Result<(), Mismatch> {
        match self {
            ours if ours.terms.rig != server.terms.rig => Err(Mismatch::Rig),
            ours if ours.weapons != server.weapons => Err(Mismatch::Weapons),
            ours if ours.terms.level != server.terms.level => Err(Mismatch::Level),
            ours if ours.terms.rules != server.terms.rules || ours.max_delay > server.max_delay => Err(Mismatch::Rules),
            _ => Ok(()),
        }
    }
}
