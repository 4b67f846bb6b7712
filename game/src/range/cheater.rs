//! The client that cheats, and the measure of its success.

use super::cheat::{Cheat, CheatScore};
use super::forger::Forger;
use super::speed_hack::SpeedHack;
use crate::client::{Client, Controls};
use crate::harness::Harness;
use crate::protocol::PlayerId;
use crate::rules::Rules;

pub(super) struct Cheater {
    player: PlayerId,
    method: Method,
    attempts: u64,
}

enum Method {
    Speed(SpeedHack),
    Shots(Box<Forger>),
}

impl Cheater {
    pub(super) fn new(player: PlayerId, cheat: Cheat, rules: &Rules) -> Self {
        let method = match cheat {
            Cheat::SpeedHack => Method::Speed(SpeedHack::default()),
            _ => Method::Shots(Box::new(Forger::new(cheat, rules))),
        };
        Self { player, method, attempts: 0 }
    }

    pub(super) fn play(&mut self, rules: &Rules, client: &mut Client, controls: &mut Controls) {
        self.attempts += u64::from(match &mut self.method {
            Method::Speed(hack) => hack.play(rules, client, controls),
            Method::Shots(forger) => forger.play(rules, client, controls).is_some(),
        });
    }

    /// Looks at the effects of the last tick.
    pub(super) fn watch(&mut self, rules: &Rules, game: &mut Harness) {
        let (events, feet) = (std::mem::take(game.events(self.player)), game.server().position(self.player));
        match &mut self.method {
            Method::Speed(hack) => feet.into_iter().for_each(|feet| hack.measure(rules, feet)),
            Method::Shots(forger) => events.iter().for_each(|event| forger.note(event)),
        }
    }

    pub(super) fn score(&self, rules: &Rules) -> CheatScore {
        let (succeeded, gained) = match &self.method {
            Method::Speed(SpeedHack { greatest_lead, .. }) => {
                (((greatest_lead / rules.slack.max(100.0)).ceil() as u64).saturating_sub(1), *greatest_lead)
            }
            Method::Shots(forger) => (forger.succeeded, 0.0),
        };
        CheatScore { attempts: self.attempts, succeeded, gained_cm: gained.round() }
    }
}
