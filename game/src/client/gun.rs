//! Firing, detecting hits on what is drawn, and claiming them.

use std::collections::VecDeque;
use std::sync::Arc;

use hitreg::ProjectilePath;
use hitreg::nalgebra::Point3;
use hitreg_net::SendError;

use super::events::{ClientEvent, Shot};
use super::screen::Screen;
use crate::protocol::{Command, ReportedTime, ServerStub, ShotId, Trigger, WeaponId};
use crate::rules::Rules;
use crate::weapons::{Armoury, FireError, FireMode, Kind, Volley};

pub(super) struct Gun {
    rules: Arc<Rules>,
    pub(super) armoury: Armoury,
    pub(super) scatter_seed: u64,
    flights: Vec<Flight>,
    /// The weapon of a burst that is not finished.
    bursting: Option<WeaponId>,
    /// The semi-automatic weapon whose trigger has been held since it fired.
    spent_pull: Option<WeaponId>,
}

struct Flight {
    shot: Shot,
    path: ProjectilePath,
    next_step: u32,
    claims: bool,
}

/// Where a gun looks, and whom it tells.
pub(super) struct Surroundings<'a> {
    pub(super) screen: &'a mut Screen,
    pub(super) server: ServerStub<'a>,
    pub(super) events: &'a mut VecDeque<ClientEvent>,
}

impl Gun {
    pub(super) fn new(rules: &Arc<Rules>) -> Self {
        let armoury = Armoury::new(&rules.weapons, rules.tick_rate);
        Self {
            rules: Arc::clone(rules),
            armoury,
            scatter_seed: 0,
            flights: Vec::new(),
            bursting: None,
            spent_pull: None,
        }
    }

    /// The weapon to fire if it is ready, given whose trigger is `held` in this tick.
    pub(super) fn wants(&mut self, held: Option<WeaponId>) -> Option<WeaponId> {
        self.spent_pull = self.spent_pull.filter(|&spent| held == Some(spent));
        self.bursting.or(held.filter(|_| self.spent_pull.is_none()))
    }

    pub(super) fn awaits_release(&self, weapon: WeaponId) -> bool {
        self.spent_pull == Some(weapon)
    }

    /// Fires the shot of a command that has just been sent.
    pub(super) fn fire(
        &mut self,
        id: ShotId,
        trigger: Trigger,
        command: &Command,
        by_hand: bool,
        around: &mut Surroundings,
    ) -> Result<Option<Shot>, SendError> {
        let Some(weapon) = self.rules.weapons.by_id(trigger.weapon) else { return Ok(None) };
        let round = self.armoury.spend(trigger.weapon, weapon, id.0);
        let has_rounds = self.armoury.check(trigger.weapon, id.0) != Err(FireError::Reloading);
        let bursts_on =
            matches!(weapon.fire_mode, FireMode::Burst { shots, .. } if round.in_string % shots < shots - 1);
        self.bursting = (bursts_on && has_rounds).then_some(trigger.weapon);
        self.spent_pull = (weapon.fire_mode == FireMode::Semi).then_some(trigger.weapon);
        let claims = !by_hand && self.rules.is_claimed(weapon, command.reported);
        let mut shot = Shot {
            id,
            trace_start: trigger.muzzle,
            hit_locations: Vec::new(),
            initial_velocity: Default::default(),
            hit_time: command.reported,
        };
        let volley = Volley::new(weapon, trigger.muzzle, command.facing, self.scatter_seed, round);
        match volley {
            Volley::Rays(ref hit_locations) => shot.hit_locations.clone_from(hit_locations),
            Volley::Swing(_) => {}
            Volley::Projectile(velocity) => {
                shot.initial_velocity = velocity;
                let path = weapon.path(trigger.muzzle, velocity, self.rules.tick_rate);
                self.flights.extend(path.map(|path| Flight { shot: shot.clone(), path, next_step: 0, claims }));
            }
        }
        around.events.push_back(ClientEvent::Fired(shot.clone()));

        let Some((past, stage)) = around.screen.draw() else { return Ok(Some(shot)) };
        let hits = stage.bullet_hits(&weapon.strikes(&past, shot.trace_start, &volley));
        let mut victims: Vec<_> = hits.iter().map(|hit| hit.victim).collect();
        victims.sort_unstable();
        victims.dedup();
        if !hits.is_empty() {
            around.events.push_back(ClientEvent::Seen(id, hits));
        }
        let (server, Shot { trace_start, hit_locations, hit_time, .. }) = (&mut around.server, &shot);
        match weapon.kind {
            _ if victims.is_empty() || !claims => {}
            Kind::Shotgun { .. } => {
                server.shotgun_score_request(id, victims, *trace_start, hit_locations.clone(), *hit_time)?
            }
            _ => server.score_request(id, victims[0], *trace_start, hit_locations[0], *hit_time)?,
        }
        Ok(Some(shot))
    }

    pub(super) fn projectiles(&self) -> impl Iterator<Item = Point3<f32>> {
        self.flights.iter().filter_map(|flight| Some(flight.path.step(flight.next_step)?.start()))
    }

    /// Flies one step of each projectile through the present view.
    pub(super) fn fly(&mut self, reported: ReportedTime, around: &mut Surroundings) -> Result<(), SendError> {
        if self.flights.is_empty() {
            return Ok(());
        }
        let Some((past, stage)) = around.screen.draw() else { return Ok(()) };
        let mut sent = Ok(());
        self.flights.retain_mut(|Flight { shot, path, next_step, claims }| {
            let Some(step) = path.step(*next_step) else { return false };
            let Some(impact) = past.trace(&step) else {
                *next_step += 1;
                return true;
            };
            around.events.push_back(ClientEvent::Landed { shot: shot.id, last_step: *next_step, hit_time: reported });
            if let Some(hit) = impact.into_hit().and_then(|hit| stage.bullet_hit(0, &hit)) {
                around.events.push_back(ClientEvent::Seen(shot.id, vec![hit]));
                if *claims {
                    sent = around.server.projectile_score_request(
                        shot.id,
                        hit.victim,
                        shot.trace_start,
                        shot.initial_velocity,
                        *next_step,
                        reported,
                    );
                }
            }
            false
        });
        sent
    }
}
