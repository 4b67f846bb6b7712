//! A client that flies its projectiles on through whoever stops them.

use hitreg::nalgebra::Point3;
use hitreg::protocol::FiredShot;
use hitreg::referee::Volley;
use hitreg::{Impact, Past, ProjectilePath, Stage};

use super::kinds::CheatScore;
use super::marksman::Marksman;
use super::trick::{Setup, Trick};
use crate::client::{Client, Controls};
use crate::protocol::PlayerId;
use crate::server::ServerEvent;

/// Fires at a dummy 10 m away, past another at 5 m.
pub(super) struct ThroughCover {
    marksman: Marksman,
    victim: PlayerId,
    point: Point3<f32>,
    flights: Vec<Flight>,
}

struct Flight {
    shot: FiredShot,
    path: ProjectilePath,
    /// The step that the coming command flies.
    step: u32,
    was_stopped: bool,
    reaches_victim: bool,
}

impl ThroughCover {
    pub(super) fn new(setup: &mut Setup) -> Self {
        setup.add_dummy(500.0);
        let (victim, point) = setup.add_dummy(1000.0);
        let marksman = Marksman::new(setup, |profile| profile.speed().is_some());
        Self { marksman, victim, point, flights: Vec::new() }
    }
}

impl Flight {
    /// Returns whether there is anything left to claim.
    fn fly_step(&mut self, past: &Past, stage: &Stage, victim: PlayerId) -> bool {
        let Some(step) = self.path.step(self.step) else { return false };
        match past.trace(&step) {
            Some(Impact::Character(hit)) if stage.player(hit.victim) == Some(victim) => {
                self.reaches_victim = true;
                return self.was_stopped;
            }
            Some(_) => self.was_stopped = true,
            None => {}
        }
        true
    }
}

impl Trick for ThroughCover {
    fn play(&mut self, client: &mut Client, controls: &mut Controls) {
        let muzzle = self.marksman.start_tick(client);
        if let Some((past, stage)) = client.draw() {
            self.flights.retain_mut(|flight| flight.fly_step(&past, stage, self.victim));
        }
        client.send_through(controls, |command, mut server| {
            let Some((mut command, muzzle)) = command.zip(muzzle) else { return };
            let drawn = command.picture.drawn;
            let fired =
                if self.marksman.is_ready() { self.marksman.fire(&mut command, muzzle, self.point) } else { None };
            server.command(command).ok();
            for Flight { shot, step, .. } in self.flights.extract_if(.., |flight| flight.reaches_victim) {
                let FiredShot { id, trace_start, initial_velocity, .. } = shot;
                server.projectile_score_request(id, self.victim, trace_start, initial_velocity, step, drawn).ok();
                self.marksman.watch(id, 0);
            }
            if let Some(shot) = fired
                && let Volley::Projectile(path) = shot.volley
            {
                self.flights.push(Flight { shot, path, step: 0, was_stopped: false, reaches_victim: false });
            }
            self.flights.iter_mut().for_each(|flight| flight.step += 1);
            self.marksman.end_command();
        });
    }

    /// Where the server traces the shot itself, it hurts whoever stopped it, which is no success.
    fn note(&mut self, event: &ServerEvent) {
        if let ServerEvent::Judged { reply: crate::protocol::Reply::Hit(damage), .. } = event
            && damage.iter().any(|damage| damage.hit.victim == self.victim)
        {
            self.marksman.note(event);
        }
    }

    fn score(&self) -> CheatScore {
        self.marksman.score.clone()
    }
}
