//! What a client must have in common with its server.

use serde::{Deserialize, Serialize};

/// The version of the calls. It changes whenever an older peer would misread them.
pub const VERSION: u32 = 4;

/// Why a client is no longer in its match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Ending {
    /// The server speaks this version of the protocol.
    #[error("the server speaks version {0} of the protocol, and this client version {VERSION}")]
    WrongVersion(u32),
    /// The server has another rig.
    #[error("the server has another rig")]
    WrongRig,
    /// The server has another weapon table.
    #[error("the server has another weapon table")]
    WrongWeapons,
    /// The server has other walls, or another tick rate, method of rewinding, movement, rules of a trace, slack or bound on the delay.
    #[error(
        "the server has other rules: its walls, tick rate, method of rewinding, movement, traces, slack or delay differ"
    )]
    WrongRules,
    /// Nothing was heard for [`Rules::timeout`](crate::Rules::timeout).
    #[error("the server has fallen silent")]
    TimedOut,
    /// The transport closed, or too many calls went unacknowledged.
    #[error("the connection was closed")]
    Closed,
    /// The server has another mesh, scale, surfaces or movers.
    #[error("the server has another level, or the same at another scale")]
    WrongLevel,
    /// The server has [dropped](crate::Match::kick) it, or one of its calls failed validation.
    #[error("the server has kicked this player")]
    Kicked,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) rig: u64,
    pub(crate) weapons: u64,
    pub(crate) level: u64,
    pub(crate) rules: u64,
    /// A client's may be less.
    pub(crate) max_delay: f64,
}

/// What a client finds that it does not have in common with its server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Mismatch {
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

impl Terms {
    pub(crate) fn check_against(&self, server: &Self) -> Result<(), Mismatch> {
        match self {
            ours if ours.rig != server.rig => Err(Mismatch::Rig),
            ours if ours.weapons != server.weapons => Err(Mismatch::Weapons),
            ours if ours.level != server.level => Err(Mismatch::Level),
            ours if ours.rules != server.rules || ours.max_delay > server.max_delay => Err(Mismatch::Rules),
            _ => Ok(()),
        }
    }
}

/// FNV-1a of the JSON. It catches mistakes, and need not resist a cheat, who could lie anyway.
pub(crate) fn digest(value: &impl Serialize) -> u64 {
    digest_bytes(serde_json::to_vec(value).expect("plain data").into_iter())
}

pub(crate) fn digest_bytes(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
