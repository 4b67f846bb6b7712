//! A client that tries to cover more ground than it has time for.

use std::sync::Arc;

use hitreg::nalgebra::{Point3, Vector2};

use super::kinds::CheatScore;
use super::trick::{Setup, Trick};
use crate::client::{Client, Controls, Prediction};
use crate::lab::harness::Harness;
use crate::protocol::{Movement, PlayerId, Stop, Stride};
use crate::rules::Rules;

/// The cheater stands for this long first, to save up what it can.
const REST_SECONDS: f64 = 2.0;
const SECONDS_A_TRICK: f64 = 10.0;
/// The cheater sends nothing extra while this many commands are unconfirmed, or it would overflow its own connection.
const MAX_UNCONFIRMED: usize = 200;

/// Runs up and down outside the cover with one trick after another: a stop ahead of itself at every allowed
/// interval, a flood of stops, and a clock that runs twice as fast.
pub(super) struct SpeedHack {
    rules: Arc<Rules>,
    player: PlayerId,
    /// The prediction of its own commands, which are not the honest client's.
    prediction: Prediction,
    ticks: u32,
    attempts: u64,
    last_stop: Option<u32>,
    last_feet: Option<Point3<f32>>,
    /// How far it is ahead of an honest runner who set off with it.
    lead: Option<f32>,
    greatest_lead: f32,
}

impl SpeedHack {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            rules: Arc::clone(&setup.rules),
            player: setup.cheater,
            prediction: Prediction::new(&setup.rules),
            ticks: 0,
            attempts: 0,
            last_stop: None,
            last_feet: None,
            lead: None,
            greatest_lead: 0.0,
        }
    }

    /// The movement of each command that it sends in this tick.
    fn plan(&mut self) -> Vec<Movement> {
        let Some(body) = self.prediction.body() else { return Vec::new() };
        self.ticks += 1;
        let seconds = f64::from(self.ticks) * self.rules.tick_seconds() - REST_SECONDS;
        if seconds < 0.0 {
            return vec![Movement::Stride(Stride::default())];
        }
        let turn = (seconds / SECONDS_A_TRICK) as u32;
        let walk = Vector2::x() * if turn % 6 < 3 { 1.0 } else { -1.0 };
        let run = Movement::Stride(Stride::new(walk, false, false));
        let stop_ahead = |share: f32| {
            let feet = body.feet + walk.push(0.0) * self.rules.slack * share;
            vec![Movement::Stop(Stop { feet, stride: Stride::default(), jolts: body.jolts })]
        };
        let forged = match turn % 3 {
            0 if seconds > 1.0 && self.rules.may_stop(self.last_stop, self.ticks) => {
                // The most that can be saved up, and then each time less, in case that is all there is.
                let share = if self.last_stop.is_none() { 0.74 } else { 0.74 / (1 + self.ticks % 20) as f32 };
                self.last_stop = Some(self.ticks);
                stop_ahead(share)
            }
            1 => stop_ahead(0.2),
            2 if self.prediction.unconfirmed() < MAX_UNCONFIRMED => vec![run; 2],
            _ => return vec![run],
        };
        self.attempts += 1;
        forged
    }
}

impl Trick for SpeedHack {
    fn play(&mut self, client: &mut Client, controls: &mut Controls) {
        if let Some(newest) = client.end.newest() {
            self.prediction.reconcile(newest);
        }
        client.send_through(controls, |honest, mut server| {
            let mut command = honest.unwrap_or_default();
            for movement in self.plan() {
                self.prediction.step(movement.into());
                command.input = hitreg_net::to_bytes(&movement).expect("it is plain data");
                server.command(command.clone()).ok();
                command.acknowledged.clear();
            }
        });
    }

    fn watch(&mut self, game: &mut Harness) {
        let Some(feet) = game.server().position(self.player) else { return };
        let moved = self.last_feet.replace(feet).map_or(0.0, |last| (feet - last).xy().norm());
        if self.lead.is_some() || moved > 0.0 {
            let lead =
                self.lead.unwrap_or(0.0) + moved - self.rules.movement.run_speed * self.rules.tick_seconds() as f32;
            self.lead = Some(lead);
            self.greatest_lead = self.greatest_lead.max(lead);
        }
    }

    fn score(&self) -> CheatScore {
        let slacks = (self.greatest_lead / self.rules.slack.max(100.0)).ceil() as u64;
        let gained_cm = self.greatest_lead.round();
        CheatScore { attempts: self.attempts, succeeded: slacks.saturating_sub(1), gained_cm, gained_ms: 0.0 }
    }
}
