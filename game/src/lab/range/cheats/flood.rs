//! A client that makes the server simulate as much movement as it legally can.

use std::collections::BTreeMap;
use std::time::Duration;

use hitreg::nalgebra::Vector2;
use hitreg::protocol::Command;

use super::kinds::CheatScore;
use super::trick::{Setup, Trick};
use crate::client::{Client, Controls};
use crate::lab::harness::Harness;
use crate::protocol::PlayerId;

/// The commands that it saves up in the first round, and in each later one. The server runs 256 in a tick.
const SAVED: [u32; 2] = [128, 256];
/// Late commands that it then sends one by one. Each snapshot meanwhile is another position that it might predict from.
const TRICKLED: u32 = 72;
/// The longest stall whose movement is still run, which is the most that an honest client costs.
const TWIN_STALL: Duration = Duration::from_millis(450);
const TICKS_BETWEEN_STALLS: u32 = 128;

/// Acknowledges once, falls behind, walks into a crate, and sends all that it has saved up at a time.
pub(super) struct Flood {
    cheater: Cost,
    twin: Cost,
    has_acknowledged: bool,
    rounds: usize,
    ticks_in_round: u32,
    ticks: u32,
    attempts: u64,
}

struct Cost {
    player: PlayerId,
    total: u64,
    /// How many ticks have cost each number of steps.
    ticks: BTreeMap<u64, u64>,
}

impl Cost {
    fn of(player: PlayerId, game: &mut Harness) -> Self {
        game.controls(player).walk = -Vector2::x();
        Self { player, total: 0, ticks: BTreeMap::new() }
    }

    fn measure(&mut self, game: &mut Harness) {
        let Some(total) = game.server().movement_steps(self.player) else { return };
        *self.ticks.entry(total - self.total).or_default() += 1;
        self.total = total;
    }
}

impl Flood {
    pub(super) fn new(setup: &mut Setup) -> Self {
        let twin = setup.add_twin();
        Self {
            cheater: Cost::of(setup.cheater, setup.game),
            twin: Cost::of(twin, setup.game),
            has_acknowledged: false,
            rounds: 0,
            ticks_in_round: 0,
            ticks: 0,
            attempts: 0,
        }
    }

    fn commands_to_send(&mut self) -> u32 {
        let saved = SAVED[self.rounds.min(1)];
        self.ticks_in_round += 1;
        if self.ticks_in_round <= saved + TRICKLED {
            return u32::from(self.ticks_in_round > saved);
        }
        self.rounds += 1;
        self.ticks_in_round = 0;
        saved + 1
    }
}

impl Trick for Flood {
    fn play(&mut self, client: &mut Client, controls: &mut Controls) {
        client.send_through(controls, |command, mut server| {
            let Some(command) = command else { return };
            if !self.has_acknowledged {
                self.has_acknowledged = server.command(command).is_ok();
                return;
            }
            let count = self.commands_to_send();
            self.attempts += u64::from(count > 0);
            let mut walking = Command::default();
            walking.input = command.input;
            for _ in 0..count {
                server.command(walking.clone()).ok();
            }
        });
    }

    fn watch(&mut self, game: &mut Harness) {
        self.cheater.measure(game);
        self.twin.measure(game);
        self.ticks += 1;
        if self.ticks % TICKS_BETWEEN_STALLS == TICKS_BETWEEN_STALLS / 2 {
            game.link(self.twin.player).stall(TWIN_STALL);
        }
    }

    fn score(&self) -> CheatScore {
        let honest_worst = self.twin.ticks.last_key_value().map_or(0, |(&steps, _)| steps);
        let succeeded = self.cheater.ticks.range(10 * honest_worst + 1..).map(|(_, &ticks)| ticks).sum();
        CheatScore { attempts: self.attempts, succeeded, ..CheatScore::default() }
    }
}
