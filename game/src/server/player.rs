//! What the server keeps for one connection.

use std::collections::VecDeque;

use hitreg::ProjectilePath;
use hitreg::hecs::Entity;
use hitreg::unreal::NetQuantize;
use hitreg_net::Connection;

use crate::protocol::{PlayerId, ShotId, WeaponId};
use crate::weapons::Armoury;

pub(super) struct Player {
    pub(super) id: PlayerId,
    pub(super) entity: Entity,
    pub(super) connection: Connection,
    pub(super) commands_run: u32,
    pub(super) armoury: Armoury,
    pub(super) scatter_seed: u64,
    /// Oldest first.
    pub(super) open_shots: VecDeque<OpenShot>,
    pub(super) flights: Vec<Flight>,
}

/// A trigger pull for which one score request may still come.
pub(super) struct OpenShot {
    pub(super) id: ShotId,
    /// The last command after which it may come.
    pub(super) expires: u32,
    /// `None` if the shot was refused or traced by the server, so that a request for it is ignored.
    pub(super) claimable: Option<Fired>,
}

/// A shot that passed its checks.
#[derive(Clone)]
pub(super) struct Fired {
    pub(super) weapon: WeaponId,
    pub(super) muzzle: NetQuantize,
}

/// A projectile that the server flies.
pub(super) struct Flight {
    pub(super) shot: ShotId,
    pub(super) weapon: WeaponId,
    pub(super) path: ProjectilePath,
    pub(super) next_step: u32,
    pub(super) purpose: Purpose,
}

/// Why the server traces a shot itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Damage,
    Audit,
}
