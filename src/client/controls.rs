//! What a player does with their weapons, and what those have left.

use nalgebra::{Point3, Vector3};

/// Where a player aims, and which trigger they hold. The default holds none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls<'a> {
    /// Where a shot would start, as the client predicts it.
    pub muzzle: Point3<f32>,
    /// The direction to look and fire in, of any length. With none, the last one stays.
    pub aim: Vector3<f32>,
    /// The player's eye, if the muzzle is elsewhere. A gun that pokes through something is drawn back towards it,
    /// which the server must [allow](crate::referee::MuzzleZone::reached_from).
    pub eye: Option<Point3<f32>>,
    /// How far the eye is above the feet, for the player's own blast. It must be what the
    /// [server has](crate::server::Whereabouts::eye_height). Default: 155 cm.
    pub eye_height: Option<f32>,
    /// The name of the weapon to hold. With none, a trigger that is held switches to its own weapon.
    pub weapon: Option<&'a str>,
    /// Whether to aim down the sights.
    pub aims: bool,
    /// The name of an ability to use if it is ready. [`modifiers`](super::ClientEnd::modifiers) says whether it is.
    pub ability: Option<&'a str>,
    /// The name of the weapon whose trigger is held.
    pub trigger: Option<&'a str>,
    /// The name of a weapon to reload before it is empty.
    pub reload: Option<&'a str>,
    /// Opts out of lag compensation. See [`Rulebook::correct_opted_out`](crate::referee::Rulebook::correct_opted_out).
    pub opt_out: bool,
    /// Leaves this shot's score request to you, as for a hit test of your own. See [`claim`](super::ClientEnd::claim).
    pub claim_by_hand: bool,
}

/// One weapon, as the next command would find it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeaponState {
    /// The shots that it has left: 0 while a whole magazine is reloaded, and `None` if they are endless.
    pub ammunition: Option<u32>,
    /// The shots that it has besides its magazine. `None` if they are endless.
    pub reserve: Option<u32>,
    /// The degrees up and to the right by which recoil would turn its shot, for a crosshair or a camera.
    pub recoil: [f32; 2],
    /// The [`Pull::held`](crate::weapons::Pull::held) that its shot would have.
    pub held: f64,
    /// Whether the player holds it, or is switching to it.
    pub is_in_hand: bool,
    /// How far its sights are up, from 0 to 1.
    pub aim: f32,
}

/// Why a trigger pull would not fire.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FireError {
    /// The rulebook has no weapon of this name.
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
    /// The weapon is not in the player's [loadout](crate::ServerEnd::set_loadout).
    #[error("the player does not have that weapon")]
    NotOwned,
    /// The player must first [switch](Controls::weapon) to it, or that switch is not over.
    #[error("the weapon is not raised")]
    NotRaised,
}
