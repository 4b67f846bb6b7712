//! The client that cheats, and what it is measured against.

use std::sync::Arc;

use hitreg::nalgebra::{Point3, Vector3};
use hitreg_net::Link;

use super::flood::Flood;
use super::forger::Forger;
use super::kinds::{Cheat, CheatScore};
use super::lag_switch::LagSwitch;
use super::speed_hack::SpeedHack;
use super::stale_view::StaleView;
use super::through_cover::ThroughCover;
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

pub(in crate::lab::range) struct Cheater {
    player: PlayerId,
    twin: Option<PlayerId>,
    trick: Box<dyn Trick>,
}

/// What a trick may add to the match, outside the bots' cover.
pub(super) struct Setup<'a> {
    pub(super) rules: Arc<Rules>,
    pub(super) cheater: PlayerId,
    pub(super) game: &'a mut Harness,
    link: Link,
    twin: Option<PlayerId>,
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

impl Cheater {
    /// `player` stands at the first spawn point.
    pub(in crate::lab::range) fn new(cheat: Cheat, player: PlayerId, link: Link, game: &mut Harness) -> Self {
        let rules = Arc::new(game.server().rules().clone());
        let mut setup = Setup { rules, cheater: player, game, link, twin: None };
        let trick: Box<dyn Trick> = match cheat {
            Cheat::SpeedHack => Box::new(SpeedHack::new(&setup)),
            Cheat::LagSwitch => Box::new(LagSwitch::new(&mut setup)),
            Cheat::ThroughCover => Box::new(ThroughCover::new(&mut setup)),
            Cheat::Flood => Box::new(Flood::new(&mut setup)),
            Cheat::HoldView | Cheat::DragView => Box::new(StaleView::new(cheat == Cheat::HoldView, &mut setup)),
            _ => Box::new(Forger::new(cheat, &setup)),
        };
        Self { player, twin: setup.twin, trick }
    }

    /// Ends a tick of the cheater or of its twin.
    pub(in crate::lab::range) fn play(&mut self, player: PlayerId, client: &mut Client, controls: &mut Controls) {
        if player == self.player { self.trick.play(client, controls) } else { client.send(controls) }
    }

    pub(in crate::lab::range) fn watch(&mut self, game: &mut Harness) {
        self.twin.into_iter().chain([self.player]).for_each(|player| game.events(player).clear());
        self.trick.watch(game);
    }

    pub(in crate::lab::range) fn note(&mut self, event: &ServerEvent) {
        self.trick.note(event);
    }

    pub(in crate::lab::range) fn score(&self) -> CheatScore {
        self.trick.score()
    }
}
