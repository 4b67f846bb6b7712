//! Why a trigger pull did not fire.

/// Why a trigger pull did not fire.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FireError {
    /// The table has no weapon of this name.
    #[error("there is no weapon named {0:?}")]
    UnknownWeapon(String),
    /// The delay after the last shot has not passed, or the trigger must first be let go.
    #[error("the delay after the last shot has not passed, or the trigger must first be let go")]
    TooSoon,
    /// The magazine is being reloaded.
    #[error("the magazine is being reloaded")]
    Reloading,
    /// The client has too few snapshots to draw, or its character is dead.
    #[error("the client is not in play: it has nothing to draw yet, or is dead")]
    NotInPlay,
    /// The magazine and the reserve are both spent.
    #[error("the weapon is out of ammunition")]
    Empty,
}
