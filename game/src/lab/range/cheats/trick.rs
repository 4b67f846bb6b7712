//! What each way to cheat has in common.

use std::sync::Arc;

use hitreg::nalgebra::{Point3, Vector3};
use hitreg_net::Link;

use super::kinds::CheatScore;
use crate::client::{Client, Controls};
use crate::lab::harness::Harness;
use crate::protocol::PlayerId;
use crate::rules::Rules;
use crate::server::ServerEvent;

/// One way to cheat.
pub(super) trait Trick {
    /// Ends one tick of the cheater's client.
    fn play(&mut self, client: &mut Client, controls: &mut Controls);

    /// Looks at the effects of the last tick.
    fn watch(&mut self, _game: &mut Harness) {}

    fn note(&mut self, _event: &ServerEvent) {}

    fn score(&self) -> CheatScore;
}

/// What a trick may add to the match, outside the bots' cover.
pub(super) struct Setup<'a> {
    pub(super) rules: Arc<Rules>,
    pub(super) cheater: PlayerId,
    pub(super) game: &'a mut Harness,
    pub(super) link: Link,
    pub(super) twin: Option<PlayerId>,
}

impl Setup<'_> {
    /// A target that stands `distance` centimetres from the cheater, and the point to aim at on it.
    pub(super) fn add_dummy(&mut self, distance: f32) -> (PlayerId, Point3<f32>) {
        let feet = self.game.server().spawn_point(0) + Vector3::x() * distance;
        let dummy = self.game.server().add_target(feet).expect("a range leaves room");
        (dummy, feet + Vector3::z() * 100.0)
    }

    /// An honest client beside the cheater, on the same kind of link.
    pub(super) fn add_twin(&mut self) -> PlayerId {
        let feet = self.game.server().spawn_point(0) + Vector3::y() * 100.0;
        *self.twin.insert(self.game.join(self.link.clone(), feet))
    }
}
