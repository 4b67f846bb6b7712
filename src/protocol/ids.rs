//! Names for characters and shots.

use serde::{Deserialize, Serialize};

/// A character, and the client who plays it if there is one. The server's game chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

/// One trigger pull, named by the number of the command that carried it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ShotId(pub u32);

/// The highest numbers of both kinds are the server's own, and it uses them in turn.
const RESERVED: u32 = 1 << 16;

impl PlayerId {
    /// Whether it names a projectile that can be shot. The highest 65,536 ids do, so give none to a character.
    pub fn is_projectile(self) -> bool {
        self.0 > u32::MAX - RESERVED
    }

    pub(crate) fn of_projectile(count: u32) -> Self {
        Self(u32::MAX - count % RESERVED)
    }
}

impl ShotId {
    /// Whether it names a projectile that its owner has reflected, and that no command has fired.
    pub fn is_reflected(self) -> bool {
        self.0 > u32::MAX - RESERVED
    }

    pub(crate) fn of_reflection(count: u32) -> Self {
        Self(u32::MAX - count % RESERVED)
    }
}
