//! A client's weapons: firing, detecting hits on what is drawn, and claiming them.

use std::collections::VecDeque;
use std::sync::Arc;

use nalgebra::{Point3, Vector3};

use super::controls::FireError;
use super::events::Event;
use super::markers::Markers;
use crate::end_error::EndError;
use crate::evidence::Mark;
use crate::protocol::{BulletHit, Facing, FiredShot, Picture, PlayerId, Request, ShotId, Sighting, TriggerPull};
use crate::referee::{Armoury, Drawn, Foul, Rulebook};
use crate::scene::{Scene, Shooter};
use crate::time::{HitTime, View};
use crate::weapons::{Flight, Outcome, Owner, PlayerKinds, Pull, Volley};

/// Marks that are kept for a caller who does not take them. Older ones make way.
const MAX_MARKS: usize = 1024;
/// The sightings and hits in one command, which must fit a call. More wait for the next.
const MAX_SIGHTINGS: usize = 8;
const MAX_SIGHTED_HITS: usize = 64;
/// The latest shots that can be claimed by hand.
const MAX_UNCLAIMED: usize = 1024;

pub(super) struct Gun {
    rulebook: Arc<Rulebook>,
    pub(super) armoury: Armoury,
    /// What the player's own blasts have added to their velocity in the latest command.
    pub(super) push: Vector3<f32>,
    /// Whether a shot has ended in that command whose blast can reach them.
    pub(super) has_blasted: bool,
    pub(super) markers: Markers,
    pub(super) marks: VecDeque<Mark>,
    /// Score requests, which must follow the command that fired or flew their shot. Each has the hitboxes that it names.
    pub(super) claims: Vec<(Vec<BulletHit>, Request)>,
    kinds: PlayerKinds,
    flights: Vec<OwnShot>,
    /// The weapon that will fire when its trigger is let go.
    charging: Option<u8>,
    /// The semi-automatic weapon whose trigger has been held since it fired.
    spent_pull: Option<u8>,
    /// Each with its weapon.
    left_to_hand: VecDeque<(FiredShot, usize)>,
    sightings: VecDeque<Sighting>,
}

struct OwnShot {
    shot: FiredShot,
    flight: Flight,
    /// The view of its last step.
    stepped_in: Option<View>,
    is_claimed: bool,
}

/// What is on the screen, to trace shots through.
#[derive(Clone, Copy)]
pub(super) struct OnScreen<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) shooter: Shooter,
    pub(super) view: View,
    pub(super) picture: Picture,
}

impl Gun {
    pub(super) fn new(rulebook: &Arc<Rulebook>, scatter_seed: u64) -> Self {
        Self {
            rulebook: Arc::clone(rulebook),
            armoury: Armoury::of_checked(Arc::clone(rulebook), scatter_seed),
            push: Vector3::zeros(),
            has_blasted: false,
            markers: Markers::default(),
            marks: VecDeque::new(),
            claims: Vec::new(),
            kinds: PlayerKinds::default(),
            flights: Vec::new(),
            charging: None,
            spent_pull: None,
            left_to_hand: VecDeque::new(),
            sightings: VecDeque::new(),
        }
    }

    pub(super) fn start_life(&mut self) {
        self.armoury.start_life();
        self.kinds = PlayerKinds::default();
        self.charging = None;
    }

    pub(super) fn charges(&self, weapon: u8) -> bool {
        self.rulebook.weapons[usize::from(weapon)].charges
    }

    /// Notes whose trigger is down, even in a tick that cannot fire.
    pub(super) fn note_trigger(&mut self, held: Option<u8>) {
        if self.spent_pull != held {
            self.spent_pull = None;
        }
    }

    /// The weapon to fire in `command` if it is ready, given whose trigger is `held`.
    pub(super) fn weapon_to_fire(&mut self, command: u32, held: Option<u8>) -> Option<u8> {
        let charging = held.filter(|&weapon| self.charges(weapon));
        let was_charging = std::mem::replace(&mut self.charging, charging);
        let pulled = match held {
            None => was_charging,
            Some(_) if charging.is_some() => None,
            held => held,
        };
        let bursting = self.armoury.burst_due(command).map(|weapon| weapon as u8);
        bursting.or(pulled).filter(|&weapon| self.check(command, weapon).is_ok())
    }

    pub(super) fn check(&self, command: u32, weapon: u8) -> Result<(), FireError> {
        let is_spent = || self.armoury.ammunition(u32::MAX, weapon.into()) == Some(0);
        match self.armoury.check(command, weapon.into()) {
            Err(Foul::NotOwned) => Err(FireError::NotOwned),
            Err(Foul::NotHeld | Foul::NotRaised) => Err(FireError::NotRaised),
            Err(Foul::NoAmmunition) if is_spent() => Err(FireError::Empty),
            Err(Foul::NoAmmunition) => Err(FireError::Reloading),
            Ok(()) if self.spent_pull != Some(weapon) => Ok(()),
            _ => Err(FireError::TooSoon),
        }
    }

    pub(super) fn fire(
        &mut self,
        id: ShotId,
        (trigger, facing): (TriggerPull, Facing),
        is_claimed_by_hand: bool,
        screen: OnScreen,
        events: &mut VecDeque<Event>,
    ) {
        let rulebook = screen.scene.rulebook;
        let aimed = trigger.aimed(facing, rulebook.units());
        let held = self.armoury.held(id.0, aimed.weapon);
        let Ok(volley) = self.armoury.fire(id.0, &aimed) else { return };
        let weapon = &rulebook.weapons[aimed.weapon];
        self.spent_pull = weapon.is_semi_automatic.then_some(trigger.weapon);

        let mut shot = FiredShot::new(id, aimed.muzzle, volley.clone(), screen.picture.drawn, rulebook.units());
        shot.trace_start = trigger.muzzle;
        shot.charge = held.min(weapon.charge_time);
        events.push_back(Event::Fired(shot.clone()));
        let has_request = rulebook.is_claimed(weapon, screen.picture.drawn);
        if has_request && is_claimed_by_hand {
            self.left_to_hand.truncate(MAX_UNCLAIMED - 1);
            self.left_to_hand.push_front((shot.clone(), aimed.weapon));
        }

        let pull = Pull::new(aimed.muzzle, volley, held, f64::from(id.0) * rulebook.tick_seconds());
        let flight = self.kinds.fire(&rulebook.weapons, aimed.weapon, pull);
        let mut own = OwnShot { shot, flight, stepped_in: None, is_claimed: has_request && !is_claimed_by_hand };
        if weapon.flies() {
            self.flights.push(own);
        } else {
            self.step(&mut own, screen, events);
        }
    }

    /// Takes a shot that the server has refused off the screen, before it can show a hit.
    pub(super) fn end_flight(&mut self, shot: ShotId) {
        let ended = self.flights.extract_if(.., |own| own.shot.id == shot);
        self.sightings.extend(ended.map(|_| Sighting { shot, hits: Vec::new(), is_over: true }));
    }

    pub(super) fn has_flights(&self) -> bool {
        !self.flights.is_empty()
    }

    /// Whether any shot moves with its shooter's muzzle.
    pub(super) fn has_carried(&self) -> bool {
        self.flights.iter().any(|own| own.flight.is_carried())
    }

    pub(super) fn carry_to(&mut self, muzzle: Option<Point3<f32>>) {
        self.flights.iter_mut().for_each(|own| own.flight.carry_to(muzzle));
    }

    /// Where each projectile is, `share` of the way through its next step. One that has yet to fly is at the muzzle.
    pub(super) fn projectiles(&self, share: f32) -> impl Iterator<Item = Point3<f32>> {
        let projectiles = self.flights.iter().map(|own| &own.flight).filter(|flight| !flight.is_carried());
        projectiles.map(move |flight| flight.location + flight.stride * share)
    }

    /// Steps each shot that lasts through the view of the command that is being made.
    pub(super) fn fly(&mut self, screen: OnScreen, owner: Owner, events: &mut VecDeque<Event>) {
        let mut flights = std::mem::take(&mut self.flights);
        flights.retain_mut(|own| {
            own.flight.owner = self.rulebook.weapons[own.flight.weapon].profile.strikes_owner.then_some(owner);
            self.step(own, screen, events)
        });
        self.flights = flights;
    }

    /// Returns whether the shot goes on.
    fn step(&mut self, own: &mut OwnShot, screen: OnScreen, events: &mut VecDeque<Event>) -> bool {
        let OnScreen { scene, shooter, view, picture } = screen;
        let is_projectile = !own.flight.is_carried();
        let view_before = own.stepped_in.replace(view);
        let stepped_from = if is_projectile { view_before.map(HitTime::from) } else { None };
        let Ok(past) = scene.past_of_step(shooter, view.into(), stepped_from) else { return true };
        let last_step = own.flight.steps_taken;
        let outcome = scene.step(&mut own.flight, &past).unwrap_or(Outcome { is_finished: true, ..Outcome::default() });
        self.marks.extend(outcome.all_marks());
        self.marks.drain(..self.marks.len().saturating_sub(MAX_MARKS));
        if outcome.is_finished && outcome.has_impact() && is_projectile {
            events.push_back(Event::Landed { shot: own.shot.id, last_step, hit_time: picture.drawn });
        }

        if own.flight.owner.is_some() {
            let on_owner = outcome.strikes.iter().filter(|strike| strike.hit.victim == shooter.entity);
            on_owner.for_each(|strike| self.push += strike.push);
            self.has_blasted |= outcome.is_finished;
        }
        let hits = scene.stage.bullet_hits(&outcome.strikes);
        self.note_sighting(own, &hits, outcome.is_finished);
        if !hits.is_empty() {
            if own.is_claimed {
                let victims = hits.iter().map(|hit| hit.victim).collect();
                self.claim(own.shot.clone(), own.flight.weapon, victims, &[], (last_step, picture.drawn));
            }
            let denial = self.markers.note_seen(own.shot.id, &hits);
            events.push_back(Event::Seen(own.shot.id, hits));
            events.extend(denial);
        }
        !outcome.is_finished
    }

    /// A shot that takes one step is over with its command, so its hits cannot wait, and its miss goes without saying.
    fn note_sighting(&mut self, own: &OwnShot, hits: &[BulletHit], is_over: bool) {
        let sighting = || Sighting { shot: own.shot.id, hits: hits.to_vec(), is_over };
        match self.rulebook.weapons[own.flight.weapon].flies() {
            true if is_over || !hits.is_empty() => self.sightings.push_back(sighting()),
            false if !hits.is_empty() => self.sightings.push_front(sighting()),
            _ => {}
        }
    }

    /// Takes the sightings for the command that is being made.
    pub(super) fn take_sightings(&mut self) -> Vec<Sighting> {
        let mut hits = 0;
        let fitting = self.sightings.iter().take(MAX_SIGHTINGS).take_while(|sighting| {
            hits += sighting.hits.len();
            hits <= MAX_SIGHTED_HITS
        });
        let count = fitting.count();
        self.sightings.drain(..count).collect()
    }

    /// `latest` is the number of the last command that was sent, and what that drew.
    pub(super) fn claim_by_hand(
        &mut self,
        id: ShotId,
        victims: &[PlayerId],
        named: &[BulletHit],
        latest: Option<(u32, Drawn)>,
    ) -> Result<(), EndError> {
        let unknown = || EndError::UnknownShot(id);
        let position = self.left_to_hand.iter().position(|(shot, _)| shot.id == id).ok_or_else(unknown)?;
        let step = match self.left_to_hand[position].0.volley {
            Volley::Projectile(_) => latest.and_then(|(number, drawn)| Some((number.checked_sub(id.0)?, drawn))),
            _ => Some((0, Drawn::Nothing)),
        };
        let step = step.ok_or_else(unknown)?;
        let (shot, weapon) = self.left_to_hand.remove(position).ok_or_else(unknown)?;
        if !victims.is_empty() {
            self.claim(shot, weapon, victims.to_vec(), named, step);
        }
        Ok(())
    }

    /// `step` is the number and the moment of the step that hit, if the shot is a projectile.
    fn claim(
        &mut self,
        mut shot: FiredShot,
        weapon: usize,
        mut victims: Vec<PlayerId>,
        named: &[BulletHit],
        step: (u32, Drawn),
    ) {
        victims.sort_unstable();
        victims.dedup();
        let is_projectile = matches!(shot.volley, Volley::Projectile(_));
        if is_projectile {
            shot.hit_time = step.1;
        }
        let has_pellets = self.rulebook.weapons[weapon].profile.pellet_count().is_some();
        let named = named.iter().copied().take(shot.hit_locations.len().max(1)).collect();
        self.claims.push((named, Request { shot, victims, has_pellets, last_step: is_projectile.then_some(step.0) }));
    }
}
