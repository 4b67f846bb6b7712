//! A client that tries to cover more ground than it has time for.

use hitreg::nalgebra::{Point3, Vector2};

use crate::client::{Client, Controls};
use crate::protocol::{Movement, Stop};
use crate::rules::Rules;
use crate::world::RUN_SPEED;

/// It stands for this long first, to save up what it can.
const REST_SECONDS: f64 = 2.0;
const SECONDS_A_TRICK: f64 = 10.0;
/// It sends nothing extra while this many commands are unconfirmed, or it would overflow its own connection.
const MAX_UNCONFIRMED: usize = 200;

/// Runs up and down outside the cover with one trick after another: a stop ahead of itself at every allowed
/// interval, a flood of stops, and a clock that runs twice as fast.
#[derive(Default)]
pub(super) struct SpeedHack {
    ticks: u32,
    last_stop: Option<u32>,
    last_feet: Option<Point3<f32>>,
    /// How far it is ahead of an honest runner who set off with it.
    lead: Option<f32>,
    pub(super) greatest_lead: f32,
}

impl SpeedHack {
    /// Plays one tick, and returns whether it cheated in it.
    pub(super) fn play(&mut self, rules: &Rules, client: &mut Client, controls: &mut Controls) -> bool {
        self.ticks += u32::from(client.view().is_some());
        let seconds = f64::from(self.ticks) * rules.tick_seconds() - REST_SECONDS;
        if seconds < 0.0 {
            return false;
        }
        let turn = (seconds / SECONDS_A_TRICK) as u32;
        controls.walk = Vector2::x() * if turn % 6 < 3 { 1.0 } else { -1.0 };
        client.sits_out = false;
        match turn % 3 {
            0 if seconds > 1.0 && rules.may_stop(self.last_stop, self.ticks) => {
                // The most that can be saved up, and then each time less, in case that is all there is.
                let share = if self.last_stop.is_none() { 0.74 } else { 0.74 / (1 + self.ticks % 20) as f32 };
                self.last_stop = Some(self.ticks);
                client.sits_out = true;
                stop_ahead(client, controls, rules.slack * share).is_some()
            }
            1 => {
                client.sits_out = true;
                stop_ahead(client, controls, rules.slack * 0.2).is_some()
            }
            2 if client.prediction.unconfirmed() < MAX_UNCONFIRMED => {
                client.compose(controls).is_some_and(|command| client.issue(&command, false).is_ok())
            }
            _ => false,
        }
    }

    /// Takes its true position after each tick of the server.
    pub(super) fn measure(&mut self, rules: &Rules, feet: Point3<f32>) {
        let moved = self.last_feet.replace(feet).map_or(0.0, |last| (feet - last).xy().norm());
        if self.lead.is_some() || moved > 0.0 {
            let lead = self.lead.unwrap_or(0.0) + moved - RUN_SPEED * rules.tick_seconds() as f32;
            (self.lead, self.greatest_lead) = (Some(lead), self.greatest_lead.max(lead));
        }
    }
}

fn stop_ahead(client: &mut Client, controls: &Controls, distance: f32) -> Option<()> {
    let body = client.prediction.body()?;
    let stop = Stop { feet: body.feet + controls.walk.push(0.0) * distance, crouch: false, teleports: body.teleports };
    let command = client.compose_with(Movement::Stop(stop), controls)?;
    client.issue(&command, false).ok().map(drop)
}
