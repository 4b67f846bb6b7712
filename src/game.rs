//! What a game tells its two ends.

use nalgebra::Isometry3;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::component::PoseError;
use crate::past::{Impact, Level};
use crate::protocol::{PlayerId, Ride};
use crate::stage::{Actor, Stage};

/// Your game's types, poses and walls. The [server end](crate::ServerEnd) and the [client end](crate::ClientEnd) each
/// take one, and because both pose by the same code, what a client draws is what the server rewinds to.
///
/// The wire has no field names, so the three types cannot use serde's `untagged`, `tag`, `flatten` or
/// `skip_serializing_if`.
pub trait Game {
    /// What a player does in one tick, besides aiming and firing, in up to 256 bytes. A client can send any value of
    /// it, so bound each number where you use it. One that cannot be read counts as the default.
    type Input: Serialize + DeserializeOwned + Default;
    /// What every client is told of one tick, in up to 60 kB. It must hold all that [`pose`](Self::pose) needs.
    type Snapshot: Serialize + DeserializeOwned;
    /// What each client alone is told with that, such as its health. Make it `()` if there is nothing.
    type Own: Serialize + DeserializeOwned;

    /// Poses every character and prop of a snapshot. It must depend on nothing that differs between the two ends.
    fn pose(&self, snapshot: &Self::Snapshot, stage: &mut Stage) -> Result<(), PoseError>;

    /// What stops shots and stands still: your rapier world, [your engine's](Level::hosted), or [nothing](Level::EMPTY).
    fn walls(&self) -> Level<'_>;

    /// The share of full speed, from 0 to 1, at which `input` moves a player. A weapon's `moving_scatter` goes by it.
    fn speed(&self, input: &Self::Input) -> f32;

    /// The seconds for which that speed is kept whatever follows, as in a jump. By default there are none.
    fn airtime(&self, _input: &Self::Input) -> f64 {
        0.0
    }

    /// What `impact` is made of, for a weapon's `surface_penetration`. `actor` is `None` for a wall.
    fn surface(&self, _actor: Option<Actor>, _impact: &Impact) -> Option<&str> {
        None
    }

    /// What records call an actor, who may have left. By default that is `player7` or `prop 3`.
    fn name(&self, actor: Actor) -> String {
        match actor {
            Actor::Character(PlayerId(number)) => format!("player{number}"),
            Actor::Prop(number) => format!("prop {number}"),
        }
    }

    /// What records call a wall, if you have a better name for it than `wall` and its number.
    fn wall_name(&self, _impact: &Impact) -> Option<String> {
        None
    }

    /// The prop that a [rider](crate::ClientEnd::set_ride) names, and where they drew it. Those who
    /// [ride it](crate::LagCompensation::set_vehicle) too are then judged relative to that.
    fn vehicle(&self, _ride: Ride) -> Option<(Actor, Isometry3<f32>)> {
        None
    }
}
