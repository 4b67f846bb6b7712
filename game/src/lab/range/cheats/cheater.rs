//! The client that cheats, and what it is measured against.

use std::sync::Arc;

use hitreg_net::Link;

use super::flood::Flood;
use super::forger::Forger;
use super::kinds::{Cheat, CheatScore};
use super::lag_switch::LagSwitch;
use super::scripted::Scripted;
use super::speed_hack::SpeedHack;
use super::stale_view::StaleView;
use super::through_cover::ThroughCover;
use super::trick::{Setup, Trick};
use crate::client::{Client, Controls};
use crate::lab::harness::Harness;
use crate::protocol::PlayerId;
use crate::server::ServerEvent;

pub(in crate::lab::range) struct Cheater {
    player: PlayerId,
    twin: Option<PlayerId>,
    trick: Box<dyn Trick>,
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
            Cheat::GhostMuzzle
            | Cheat::DeadTrade
            | Cheat::StopWalk
            | Cheat::SeedHunt
            | Cheat::Hover
            | Cheat::CrouchTap => Box::new(Scripted::new(cheat, &mut setup)),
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
