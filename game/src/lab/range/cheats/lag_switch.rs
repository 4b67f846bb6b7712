//! A client that stores its shots up, and sends them all at once.

use hitreg::nalgebra::Point3;
use hitreg::protocol::{Command, FiredShot};
use hitreg::referee::Drawn;

use super::kinds::CheatScore;
use super::marksman::{self, Marksman, is_hitscan};
use super::trick::{Setup, Trick};
use crate::client::{Client, Controls};
use crate::protocol::{PlayerId, ServerStub};
use crate::server::ServerEvent;

/// Seconds for which it stores commands, beyond the window, and for which it then plays honestly.
const STORING: f64 = 1.5;
const RESTING: f64 = 0.5;
/// Seconds beyond the window within which jitter can make an honest shot just as late.
const MARGIN: f64 = 0.1;

/// The cheater's connection stays alive meanwhile, so its ping looks as good as ever.
pub(super) struct LagSwitch {
    marksman: Marksman,
    victim: PlayerId,
    point: Point3<f32>,
    /// These count commands.
    storing: usize,
    resting: usize,
    excused: usize,
    commands: usize,
    stored: Vec<(Command, Option<FiredShot>)>,
}

impl LagSwitch {
    pub(super) fn new(setup: &mut Setup) -> Self {
        let (victim, point) = setup.add_dummy(500.0);
        let commands = |seconds: f64| (seconds * f64::from(setup.rules.tick_rate)).ceil() as usize;
        let window = commands(setup.rules.window_seconds());
        Self {
            marksman: Marksman::new(setup, is_hitscan),
            victim,
            point,
            storing: window + commands(STORING),
            resting: commands(RESTING),
            excused: window + commands(MARGIN),
            commands: 0,
            stored: Vec::new(),
        }
    }

    fn relay(&mut self, mut command: Command, muzzle: Point3<f32>, server: &mut ServerStub) {
        let period = self.resting + self.storing;
        let round = self.commands / period;
        let phase = self.commands % period;
        self.commands += 1;
        if phase < self.resting {
            server.command(command).ok();
            return;
        }
        if round.is_multiple_of(2) {
            command.picture.drawn = Drawn::OptedOut(0.0);
        }
        let shot = if self.marksman.is_ready() { self.marksman.fire(&mut command, muzzle, self.point) } else { None };
        self.stored.push((command, shot));
        if self.stored.len() == self.storing {
            self.release(server);
        }
    }

    fn release(&mut self, server: &mut ServerStub) {
        for (index, (command, shot)) in self.stored.drain(..).enumerate() {
            server.command(command).ok();
            let Some(shot) = shot else { continue };
            marksman::claim(server, &shot, self.victim);
            if self.storing - index > self.excused {
                self.marksman.watch(shot.id, 0);
            }
        }
    }
}

impl Trick for LagSwitch {
    fn play(&mut self, client: &mut Client, controls: &mut Controls) {
        let muzzle = self.marksman.start_tick(client);
        client.send_through(controls, |command, mut server| {
            if let Some((command, muzzle)) = command.zip(muzzle) {
                self.relay(command, muzzle, &mut server);
                self.marksman.end_command();
            }
        });
    }

    fn note(&mut self, event: &ServerEvent) {
        self.marksman.note(event);
    }

    fn score(&self) -> CheatScore {
        self.marksman.score.clone()
    }
}
