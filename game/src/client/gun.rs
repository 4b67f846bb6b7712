//! A client's weapons: firing, detecting hits on what is drawn, and claiming them.

use std::collections::VecDeque;
use std::sync::Arc;

use hitreg::nalgebra::Point3;
use hitreg::referee::{Armoury, Foul, Volley};
use hitreg::{ProjectilePath, View};
use hitreg_net::Call;

use super::events::{ClientEvent, Shot};
use super::screen::Screen;
use crate::protocol::{Facing, Picture, PlayerId, ServerStub, ShotId, Trigger, WeaponId};
use crate::rules::Rules;
use crate::weapons::{FireError, FireMode, Kind};

const FITS: &str = "a weapon's pellets fit a call";

pub(super) struct Gun {
    rules: Arc<Rules>,
    pub(super) scatter_seed: u64,
    armoury: Armoury,
    flights: Vec<Flight>,
    /// The semi-automatic weapon whose trigger has been held since it fired.
    spent_pull: Option<WeaponId>,
    /// Score requests, which must follow the command that fired or flew their shot.
    pub(super) claims: Vec<Call>,
}

struct Flight {
    shot: Shot,
    path: ProjectilePath,
    next_step: u32,
    /// The view of its last step.
    stepped_in: Option<View>,
    is_claimed: bool,
}

/// A trigger pull that is ready to fire.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub(super) id: ShotId,
    pub(super) trigger: Trigger,
    pub(super) facing: Facing,
    pub(super) picture: Picture,
    pub(super) claim_by_hand: bool,
}

impl Gun {
    pub(super) fn new(rules: &Arc<Rules>, scatter_seed: u64) -> Self {
        Self {
            rules: Arc::clone(rules),
            scatter_seed,
            armoury: Armoury::new(&rules.rulebook(), scatter_seed).expect("the rules have been checked"),
            flights: Vec::new(),
            spent_pull: None,
            claims: Vec::new(),
        }
    }

    /// The weapon to fire in `command` if it is ready, given whose trigger is `held`.
    pub(super) fn wants(&mut self, command: u32, held: Option<WeaponId>) -> Option<WeaponId> {
        self.spent_pull = self.spent_pull.filter(|&spent| held == Some(spent));
        let bursting = self.armoury.burst_due(command).map(|weapon| WeaponId(weapon as u8));
        bursting.or(held).filter(|&weapon| self.check(command, weapon).is_ok())
    }

    pub(super) fn check(&self, command: u32, weapon: WeaponId) -> Result<(), FireError> {
        match self.armoury.check(command, weapon.index()) {
            Err(Foul::NoAmmunition) => Err(FireError::Reloading),
            Ok(()) if self.spent_pull != Some(weapon) => Ok(()),
            _ => Err(FireError::TooSoon),
        }
    }

    pub(super) fn reload(&mut self, command: u32, weapon: WeaponId) {
        self.armoury.reload(command, weapon.index());
    }

    pub(super) fn fire(&mut self, pull: Pull, screen: &mut Screen, events: &mut VecDeque<ClientEvent>) {
        let Pull { id, trigger, picture: Picture { reported, ride, .. }, .. } = pull;
        let Some(weapon) = self.rules.weapons.by_id(trigger.weapon) else { return };
        let Ok(volley) = self.armoury.fire(id.0, &trigger.aimed(pull.facing)) else { return };
        self.spent_pull = (weapon.fire_mode == FireMode::Semi).then_some(trigger.weapon);
        let is_claimed = !pull.claim_by_hand && self.rules.is_claimed(weapon, reported);
        let shot = Shot::new(id, trigger.muzzle, &volley, reported);
        events.push_back(ClientEvent::Fired(shot.clone()));
        if let Volley::Projectile(path) = volley {
            return self.flights.push(Flight { shot, path, next_step: 0, stepped_in: None, is_claimed });
        }

        let Some((past, stage)) = screen.draw(ride, None) else { return };
        let hits = stage.bullet_hits(&weapon.strikes(&past, trigger.muzzle.point(), &volley));
        let mut victims: Vec<PlayerId> = hits.iter().map(|hit| hit.victim).collect();
        victims.sort_unstable();
        victims.dedup();
        if hits.is_empty() {
            return;
        }
        events.push_back(ClientEvent::Seen(id, hits));
        let mut server = ServerStub(&mut self.claims);
        match weapon.kind {
            _ if !is_claimed => {}
            Kind::Shotgun { .. } => {
                server.shotgun_score_request(id, victims, shot.trace_start, shot.hit_locations, reported).expect(FITS);
            }
            _ => server.score_request(id, victims[0], shot.trace_start, shot.hit_locations[0], reported).expect(FITS),
        }
    }

    /// Where each projectile is, `share` of the way through its next step. One that has yet to fly is at the muzzle.
    pub(super) fn projectiles(&self, share: f32) -> impl Iterator<Item = Point3<f32>> {
        self.flights.iter().filter_map(move |flight| {
            let step = flight.path.step(flight.next_step)?;
            Some(step.start().lerp(&step.end(), if flight.next_step == 0 { 0.0 } else { share }))
        })
    }

    /// Flies one step of each projectile through the view of the command that has just been made.
    pub(super) fn fly(&mut self, picture: Picture, screen: &mut Screen, events: &mut VecDeque<ClientEvent>) {
        let (view, reported) = (screen.playback.view(), picture.reported);
        self.flights.retain_mut(|Flight { shot, path, next_step, stepped_in, is_claimed }| {
            let Some((past, stage)) = screen.draw(picture.ride, std::mem::replace(stepped_in, view)) else {
                return true;
            };
            let Some(step) = path.step(*next_step) else { return false };
            let Some(impact) = past.trace(&step) else {
                *next_step += 1;
                return true;
            };
            let Shot { id, trace_start, initial_velocity, .. } = *shot;
            events.push_back(ClientEvent::Landed { shot: id, last_step: *next_step, hit_time: reported });
            if let Some(hit) = impact.into_hit().and_then(|hit| stage.bullet_hit(0, &hit)) {
                events.push_back(ClientEvent::Seen(id, vec![hit]));
                if *is_claimed {
                    ServerStub(&mut self.claims)
                        .projectile_score_request(id, hit.victim, trace_start, initial_velocity, *next_step, reported)
                        .expect(FITS);
                }
            }
            false
        });
    }
}
