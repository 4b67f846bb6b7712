//! A client's weapons: firing, detecting hits on what is drawn, and claiming them.

use std::collections::VecDeque;
use std::sync::Arc;

use hitreg::View;
use hitreg::nalgebra::Point3;
use hitreg::referee::{Armoury, Drawn, Foul};
use hitreg::unreal::NetQuantize;

use super::events::{ClientEvent, Shot};
use super::markers::Markers;
use super::screen::Screen;
use crate::protocol::{
    BulletHit, Claimed, Command, Facing, Picture, PlayerId, Request, ShotId, Sighting, Trigger, WeaponId,
};
use crate::rules::Rules;
use crate::weapons::{FireError, FireMode, Flight, Hands, Mark, Outcome};

/// Marks that are kept for a caller who does not take them. Older ones make way.
const MAX_MARKS: usize = 1024;
/// In one command, which must fit a call. More wait for the next.
const MAX_SIGHTINGS: usize = 8;
const MAX_SIGHTED_HITS: usize = 64;

pub(super) struct Gun {
    rules: Arc<Rules>,
    pub(super) scatter_seed: u64,
    pub(super) armoury: Armoury,
    pub(super) markers: Markers,
    pub(super) marks: VecDeque<Mark>,
    resupplies: u8,
    hands: Hands,
    flights: Vec<OwnShot>,
    /// The weapon that will fire when its trigger is let go.
    charging: Option<WeaponId>,
    /// The semi-automatic weapon whose trigger has been held since it fired.
    spent_pull: Option<WeaponId>,
    /// Score requests, which must follow the command that fired or flew their shot.
    pub(super) claims: Vec<Request>,
    sightings: VecDeque<Sighting>,
}

struct OwnShot {
    shot: Shot,
    flight: Flight,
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
            markers: Markers::default(),
            marks: VecDeque::new(),
            resupplies: 0,
            hands: Hands::default(),
            flights: Vec::new(),
            charging: None,
            spent_pull: None,
            claims: Vec::new(),
            sightings: VecDeque::new(),
        }
    }

    /// The weapon to fire in `command` if it is ready, given whose trigger is `held`.
    pub(super) fn wants(&mut self, command: u32, held: Option<WeaponId>) -> Option<WeaponId> {
        let charging = held.filter(|&weapon| self.charges(weapon));
        let was_charging = std::mem::replace(&mut self.charging, charging);
        let pulled = if held.is_some() { held.filter(|_| charging.is_none()) } else { was_charging };
        let bursting = self.armoury.burst_due(command).map(|weapon| WeaponId(weapon as u8));
        bursting.or(pulled).filter(|&weapon| self.check(command, weapon).is_ok())
    }

    pub(super) fn charges(&self, weapon: WeaponId) -> bool {
        self.rules.weapons.at(weapon.index()).fire_mode == FireMode::Charge
    }

    /// Notes whose trigger is down, even in a tick that cannot fire.
    pub(super) fn feel(&mut self, held: Option<WeaponId>) {
        self.spent_pull = self.spent_pull.filter(|&spent| held == Some(spent));
    }

    pub(super) fn check(&self, command: u32, weapon: WeaponId) -> Result<(), FireError> {
        match self.armoury.check(command, weapon.index()) {
            Err(Foul::NoAmmunition) if self.is_empty(weapon) => Err(FireError::Empty),
            Err(Foul::NoAmmunition) => Err(FireError::Reloading),
            Ok(()) if self.spent_pull != Some(weapon) => Ok(()),
            _ => Err(FireError::TooSoon),
        }
    }

    /// With nothing to reload, now or later.
    fn is_empty(&self, weapon: WeaponId) -> bool {
        self.armoury.ammunition(u32::MAX, weapon.index()) == Some(0)
    }

    /// Ends command `number`, after any shot of it. `resupplies` is from the newest snapshot.
    pub(super) fn end_command(&mut self, number: u32, command: &Command, resupplies: u8) {
        if std::mem::replace(&mut self.resupplies, resupplies) != resupplies {
            self.armoury.resupply();
        }
        self.armoury.hold(number, command.held.map(WeaponId::index));
        let (share, seconds) = self.rules.unsteadiness(command.movement.stride());
        self.armoury.note_movement(number, share, seconds);
        if let Some(weapon) = command.reload {
            self.armoury.reload(number, weapon.index());
        }
    }

    /// Moves the shots that move with their shooter, and returns the muzzle if there are any.
    pub(super) fn carry(&mut self, muzzle: impl FnOnce() -> Option<NetQuantize>) -> Option<NetQuantize> {
        if !self.flights.iter().any(|shot| shot.flight.is_carried()) {
            return None;
        }
        let muzzle = muzzle()?;
        self.flights.iter_mut().for_each(|shot| shot.flight.carry_to(|| Some(muzzle.point())));
        Some(muzzle)
    }

    pub(super) fn fire(&mut self, pull: Pull, screen: &mut Screen, events: &mut VecDeque<ClientEvent>) {
        let Pull { id, trigger, picture, .. } = pull;
        let held = self.armoury.held(id.0, trigger.weapon.index());
        let Ok(volley) = self.armoury.fire(id.0, &trigger.aimed(pull.facing)) else { return };
        let weapon = self.rules.weapons.at(trigger.weapon.index());
        self.spent_pull = (weapon.fire_mode == FireMode::Semi).then_some(trigger.weapon);
        let shot = Shot::new(id, trigger.muzzle, &volley, picture.reported);
        events.push_back(ClientEvent::Fired(shot.clone()));

        let flight = self.hands.fire(&self.rules, id, trigger, volley, held);
        let is_claimed = !pull.claim_by_hand && self.rules.is_claimed(weapon, picture.reported);
        let mut shot = OwnShot { shot, flight, stepped_in: None, is_claimed };
        if weapon.profile.lasts() {
            self.flights.push(shot);
        } else {
            self.step(&mut shot, picture, screen, events);
        }
    }

    /// Where each projectile is, `share` of the way through its next step. One that has yet to fly is at the muzzle.
    pub(super) fn projectiles(&self, share: f32) -> impl Iterator<Item = Point3<f32>> {
        let flights = self.flights.iter().map(|shot| &shot.flight);
        let projectiles = flights.filter(|flight| flight.weapon(&self.rules).profile.speed.is_some());
        projectiles.map(move |flight| flight.location + flight.stride * share)
    }

    /// Steps each shot that lasts through the view of the command that has just been made.
    pub(super) fn fly(&mut self, picture: Picture, screen: &mut Screen, events: &mut VecDeque<ClientEvent>) {
        let mut flights = std::mem::take(&mut self.flights);
        flights.retain_mut(|shot| self.step(shot, picture, screen, events));
        self.flights = flights;
    }

    /// Returns whether the shot goes on.
    fn step(
        &mut self,
        own: &mut OwnShot,
        picture: Picture,
        screen: &mut Screen,
        events: &mut VecDeque<ClientEvent>,
    ) -> bool {
        let stepped_from = std::mem::replace(&mut own.stepped_in, screen.playback.view());
        let stepped_from = stepped_from.filter(|_| own.flight.pull.path().is_some());
        let Some((past, stage)) = screen.draw(picture.ride, stepped_from) else { return true };
        let last_step = own.flight.steps_taken;
        let outcome = own.flight.step(&self.rules, stage, &past);
        let outcome = outcome.unwrap_or_else(|_| Outcome { is_finished: true, ..Outcome::default() });
        self.marks.extend(outcome.all_marks());
        self.marks.drain(..self.marks.len().saturating_sub(MAX_MARKS));
        if outcome.is_finished && outcome.has_impact() && own.flight.pull.path().is_some() {
            events.push_back(ClientEvent::Landed { shot: own.shot.id, last_step, hit_time: picture.reported });
        }
        let hits = stage.bullet_hits(&outcome.strikes);
        self.note_sighting(own, &hits, outcome.is_finished);
        if !hits.is_empty() {
            if own.is_claimed {
                self.claim(own, &hits, last_step, picture.reported);
            }
            let denial = self.markers.note_seen(own.shot.id, &hits);
            events.push_back(ClientEvent::Seen(own.shot.id, hits));
            events.extend(denial);
        }
        !outcome.is_finished
    }

    /// A shot that takes one step is over with its command, so its hits cannot wait, and its miss goes without saying.
    fn note_sighting(&mut self, own: &OwnShot, hits: &[BulletHit], is_over: bool) {
        let sighting = || Sighting { shot: own.shot.id, hits: hits.to_vec(), is_over };
        match own.flight.weapon(&self.rules).profile.lasts() {
            true if is_over || !hits.is_empty() => self.sightings.push_back(sighting()),
            false if !hits.is_empty() => self.sightings.push_front(sighting()),
            _ => {}
        }
    }

    /// Those for the command that is being made.
    pub(super) fn take_sightings(&mut self) -> Vec<Sighting> {
        let mut hits = 0;
        let fitting = self.sightings.iter().take(MAX_SIGHTINGS).take_while(|sighting| {
            hits += sighting.hits.len();
            hits <= MAX_SIGHTED_HITS
        });
        let count = fitting.count();
        self.sightings.drain(..count).collect()
    }

    /// Queues whichever of the three score requests fits what the shot issued.
    fn claim(&mut self, own: &OwnShot, hits: &[BulletHit], last_step: u32, hit_time: Drawn) {
        let Shot { id, trace_start, initial_velocity, ref hit_locations, .. } = own.shot;
        let profile = own.flight.weapon(&self.rules).profile;
        let victim = hits[0].victim;
        let claimed = if profile.speed.is_some() {
            Claimed::Projectile { victim, velocity: initial_velocity, last_step }
        } else if profile.pellets.is_some() {
            let mut victims: Vec<PlayerId> = hits.iter().map(|hit| hit.victim).collect();
            victims.sort_unstable();
            victims.dedup();
            Claimed::Shotgun { victims, locations: hit_locations.clone() }
        } else {
            Claimed::Hitscan { victim, location: hit_locations[0] }
        };
        self.claims.push(Request { shot: id, trace_start, hit_time, claimed });
    }
}
