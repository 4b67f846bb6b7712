//! One player: their calls go through the referee, and a reply goes back.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use hecs::Entity;
use hitreg_net::{Call, Channel, DecodeError};
use nalgebra::{Point3, Vector3};

use super::allowance::Allowance;
use super::cadence::Cadence;
use super::context::Context;
use super::events::Sight;
use super::grants::{Grants, Loadouts};
use super::idling::Idling;
use super::inbox::{Inbox, Message};
use super::own_blasts::OwnBlasts;
use super::refusals::Refusals;
use super::rides::Rides;
use super::settling::{Effects, Seat, Settlement};
use super::shots::Shots;
use super::whereabouts::{Trail, Whereabouts};
use crate::protocol::{ClientStub, Command, Facing, Modifiers, Picture, PlayerId, Reply, Ride, ShotId, TriggerPull};
use crate::referee::{self, Claim, Drawn, Foul, Referee, Step};
use crate::refusal::Refusal;
use crate::scene::{Scenery, Shooter};
use crate::time::{HitTime, Tick};
use crate::unreal::NetQuantize;
use crate::weapons::{Flight, Owner, PlayerKinds, Pull};

/// Calls that are run for one player in one tick. The rest wait.
const MAX_CALLS_A_TICK: usize = 256;
/// Bytes of a user's own calls that are run for one player in a burst, and in each second. A game may send each on to
/// every client, whose connections must keep up.
const OWN_BURST: f64 = 2048.0;
const OWN_RATE: f64 = 4096.0;
/// What each counts for at least.
const LEAST_CALL_BYTES: usize = 16;

pub(super) struct Player {
    pub(super) id: PlayerId,
    /// Their character, once that has been posed. It outlasts their departure.
    pub(super) entity: Option<Entity>,
    pub(super) channel: Channel,
    pub(super) inbox: Inbox,
    pub(super) referee: Referee,
    pub(super) shots: Shots,
    pub(super) presence: Presence,
    pub(super) cadence: Cadence,
    pub(super) refusals: Refusals,
    pub(super) commands_run: u32,
    /// The newest snapshot that they have acknowledged.
    pub(super) known: Option<Tick>,
    pub(super) respawns: Grants,
    pub(super) resupplies: Grants,
    pub(super) loadouts: Loadouts,
    /// What their own blasts have added to their velocity since their last turn.
    push: Vector3<f32>,
    own_blasts: OwnBlasts,
    pub(super) trail: Trail,
    pub(super) idling: Idling,
    /// Where they looked in their latest command.
    pub(super) facing: Facing,
    /// What they drew in their latest command.
    pub(super) sight: Sight,
    /// The same, or the frame that they have named since.
    picture: Picture,
    rides: Rides,
    kinds: PlayerKinds,
    /// By the number of the command that fired, for shots that have had strikes and have not ended.
    effects: BTreeMap<u32, Effects>,
    own_calls: Allowance,
    calls_run: usize,
    /// Whether the latest turn had a shot that passed.
    pub(super) has_fired: bool,
    /// The first tick that has waited for them.
    joined_at: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Playing,
    /// They are told so at the end of this tick.
    Kicked,
    /// They are dropped for this reason as soon as their calls have run.
    Leaving(&'static str),
    /// Only their projectiles are left.
    Gone,
}

/// A call that the game has a part in.
pub(super) enum Due {
    Command(Command, referee::Turn),
    Own(Call, Sight),
}

impl Player {
    pub(super) fn new(seat: Seat, id: PlayerId, context: &Context, scatter_seed: u64) -> Self {
        Self {
            id,
            entity: None,
            channel: Channel::default(),
            inbox: Inbox::default(),
            referee: Referee::in_end(Arc::clone(&context.rulebook), scatter_seed, context.now()),
            shots: Shots::new(seat, id),
            presence: Presence::Playing,
            cadence: Cadence::default(),
            refusals: Refusals::default(),
            commands_run: 0,
            known: None,
            respawns: Grants::default(),
            resupplies: Grants::default(),
            loadouts: Loadouts::default(),
            push: Vector3::zeros(),
            own_blasts: OwnBlasts::default(),
            trail: Trail::default(),
            idling: Idling::default(),
            facing: Facing::default(),
            sight: Sight::PRESENT,
            picture: Picture::default(),
            rides: Rides::default(),
            kinds: PlayerKinds::default(),
            effects: BTreeMap::new(),
            own_calls: Allowance::new(OWN_BURST, OWN_RATE),
            calls_run: 0,
            has_fired: false,
            joined_at: None,
        }
    }

    /// Returns `None` while they may stay.
    pub(super) fn why_gone(&mut self, context: &Context) -> Option<&'static str> {
        let now = context.clock;
        let joined_at = *self.joined_at.get_or_insert(now);
        let silence = now.saturating_sub(self.channel.last_heard().unwrap_or(joined_at));
        match self.presence {
            Presence::Leaving(why) => Some(why),
            Presence::Playing if self.channel.has_overflowed() => Some("too many calls went unacknowledged"),
            Presence::Playing if silence.as_secs_f64() > context.rulebook.timeout => Some("it fell silent"),
            _ => None,
        }
    }

    /// Runs the calls that have arrived and are due, up to the next one that the game has a part in.
    pub(super) fn next_due(&mut self, context: &mut Context, scenery: &dyn Scenery) -> Option<Due> {
        if let (0, Some(ping)) = (self.calls_run, self.channel.clock().full_round_trip_time()) {
            self.referee.handle_ping(ping.as_secs_f64());
        }
        while self.calls_run < MAX_CALLS_A_TICK && self.presence == Presence::Playing {
            self.calls_run += 1;
            let message = match self.inbox.poll(&mut self.channel, &context.stage, context.rulebook.units()) {
                Ok(message) => message?,
                Err(error) => {
                    self.note_malformed(context, error);
                    continue;
                }
            };
            match message {
                Message::Command(command) if self.trail.hides_a_shot(&context.rulebook) => {
                    return self.wait(Message::Command(command));
                }
                Message::Command(command) => {
                    match self.referee.handle_command(context.now(), &command.acknowledged, command.picture.drawn) {
                        Some(turn) => return Some(Due::Command(command, turn)),
                        None => return self.wait(Message::Command(command)),
                    }
                }
                Message::Claim(shot, claim, drawn) => self.run_claim(context, scenery, shot.0, claim, drawn),
                Message::Goodbye(mismatch) => self.presence = Presence::Leaving(mismatch.for_server()),
                Message::Frame(picture) => self.picture = picture,
                Message::Own(call) if self.can_afford(context, &call) => return Some(self.own_call(context, call)),
                Message::Own(call) if call.is_reliable() => return self.wait(Message::Own(call)),
                Message::Own(_) => {}
            }
        }
        None
    }

    fn wait(&mut self, message: Message) -> Option<Due> {
        self.inbox.put_back(message);
        None
    }

    fn can_afford(&mut self, context: &Context, call: &Call) -> bool {
        self.own_calls.spend(context.now().0, call.size().max(LEAST_CALL_BYTES) as f64)
    }

    fn own_call(&self, context: &Context, call: Call) -> Due {
        let hit_time = self.referee.check_frame(context.now(), self.picture.drawn);
        // A frame lies in the tick before its command's ride.
        let is_in_step = |(frame, checked): (Ride, Ride)| {
            (frame.vehicle, frame.tick.wrapping_add(1)) == (checked.vehicle, checked.tick)
        };
        let ride = if self.picture.ride.zip(self.sight.ride).is_some_and(is_in_step) {
            self.picture.ride
        } else {
            self.sight.ride
        };
        Due::Own(call, Sight { hit_time, ride })
    }

    /// Starts the cooldown of any `ability`, and returns what bears on the movement of the turn that is due.
    pub(super) fn take_modifiers(&mut self, context: &mut Context, ability: Option<u8>) -> Modifiers {
        let mut ability = ability.map(usize::from);
        if let Some(Err(foul)) = ability.map(|ability| self.referee.handle_ability(ability)) {
            self.note_refusal(context, foul);
            ability = None;
        }
        let push = std::mem::take(&mut self.push);
        Modifiers { speed: self.referee.armoury().speed(), push, ability, facing: self.facing }
    }

    /// Runs all of a command but its movement. `unsteadiness` is the game's speed and airtime for its input.
    pub(super) fn play(
        &mut self,
        context: &mut Context,
        scenery: &dyn Scenery,
        (command, turn): (&Command, referee::Turn),
        unsteadiness: (f32, f64),
        whereabouts: &dyn Whereabouts,
    ) {
        self.commands_run = turn.command.saturating_add(1);
        self.cadence.note_view(&context.rulebook, context.tick, command.picture.view());
        self.picture = command.picture;
        self.facing = command.facing;
        self.has_fired = false;
        if !turn.is_late {
            self.idling.note_movement();
        }
        self.sight = Sight { hit_time: turn.hit_time, ride: whereabouts.checked_ride(command.picture.ride) };
        let firing = self.shooter(command.trigger.and_then(|trigger| trigger.frame.unwrap_or(command.picture).ride));
        self.rides.note(turn.command, self.sight.ride, firing.ride);
        self.shots.recorder.hear_command(context, scenery, firing, command, turn.command);

        // A frame was drawn before its client took this command's snapshots in.
        let fires_at_frame = command.trigger.is_some_and(|trigger| trigger.frame.is_some());
        if !fires_at_frame {
            self.acknowledge(turn.acknowledged);
        }
        if let Some(trigger) = command.trigger {
            self.pull_trigger(context, scenery, firing, (command, turn.command), trigger, whereabouts);
        }
        self.acknowledge(turn.acknowledged);
        self.referee.handle_weapon(command.switch_to.map(usize::from), command.aims);
        self.referee.handle_hold(command.held.map(usize::from));
        self.referee.handle_movement(unsteadiness.0, unsteadiness.1);
        if let Some(weapon) = command.reload {
            self.referee.handle_reload(weapon.into());
        }

        let shooter = self.shooter(self.sight.ride);
        let checked = |player: &Self, point| player.checked_muzzle(context, scenery, point, whereabouts);
        let muzzle = if self.shots.has_carried() { checked(self, command.muzzle) } else { None };
        let eye = if self.own_blasts.is_empty() { None } else { checked(self, command.eye) };
        if let Some(eye) = eye {
            let units = context.rulebook.units();
            let owner = Owner::new(units.to_wire(eye.coords), whereabouts.eye_height(), units);
            self.step_own_blasts(context, scenery, turn.hit_time.unwrap_or(HitTime::Present), owner);
        }
        self.shots.carry_to(muzzle);
        let scene = context.scene(scenery);
        self.shots.recorder.rerun_flights(scene, shooter, muzzle, command.picture.view());
        let steps = self.referee.fly_with_command(|hit_time| scene.past(shooter, hit_time));
        self.follow(context, scenery, shooter, &steps);
    }

    fn step_own_blasts(&mut self, context: &mut Context, scenery: &dyn Scenery, hit_time: HitTime, owner: Owner) {
        let shooter = self.shooter(self.sight.ride);
        for (shot, mut strike) in self.own_blasts.step(context.scene(scenery), shooter, hit_time, owner) {
            self.push += std::mem::take(&mut strike.push);
            self.shots.settle_own_blast(context, &shot, strike);
        }
    }

    /// Ends a shot that is in flight, and returns it.
    pub(super) fn remove_shot(&mut self, context: &mut Context, command: u32) -> Option<Flight> {
        self.referee.withdraw(command);
        self.own_blasts.remove(command);
        self.shots.remove(context, command)
    }

    /// Sends a projectile that they have reflected along their aim.
    pub(super) fn take_over(&mut self, context: &mut Context, scenery: &dyn Scenery, flight: &Flight) {
        let rulebook = Arc::clone(&context.rulebook);
        let profile = rulebook.weapons[flight.weapon].profile;
        let velocity = self.facing.direction(rulebook.units()) * profile.speed().unwrap_or(0.0);
        let Ok(path) = profile.path(rulebook.tick_rate, flight.location, velocity) else { return };
        let ShotId(number) = ShotId::of_reflection(context.count_missile());
        let shot = self.referee.adopt(number, flight.weapon, path, context.now());
        let pull = Pull::new(shot.muzzle, shot.volley.clone(), shot.held, 0.0);
        let flight = PlayerKinds::default().fire(&rulebook.weapons, shot.weapon, pull);
        self.shots.fire(context, scenery, self.shooter(None), &shot, flight);
    }

    fn acknowledge(&mut self, snapshot: Option<Tick>) {
        let Some(snapshot) = snapshot else { return };
        self.known = self.known.max(Some(snapshot));
        if let Some(weapons) = self.loadouts.acknowledge(snapshot) {
            self.referee.set_loadout(weapons.into_iter().map(usize::from));
        }
        if self.respawns.acknowledge(snapshot) {
            self.referee.handle_new_life();
            self.kinds = PlayerKinds::default();
        }
        if self.resupplies.acknowledge(snapshot) {
            self.referee.handle_resupply();
        }
    }

    fn pull_trigger(
        &mut self,
        context: &mut Context,
        scenery: &dyn Scenery,
        shooter: Shooter,
        (command, number): (&Command, u32),
        trigger: TriggerPull,
        whereabouts: &dyn Whereabouts,
    ) {
        context.counts.shots += 1;
        let scene = context.scene(scenery);
        let pull = trigger.aimed(command.facing, scene.rulebook.units());
        let zones = whereabouts.muzzles(shooter.ride);
        let checked = self.referee.handle_trigger(&pull, zones, |hit_time| scene.past(shooter, hit_time));

        // Its client has fired it even if it is refused, and the weapon's own state must follow.
        let flight = self.referee.shot(number).map(|shot| {
            let time = f64::from(number) * scene.rulebook.tick_seconds();
            let pull = Pull::new(shot.muzzle, shot.volley.clone(), shot.held, time);
            let flight = self.kinds.fire(&scene.rulebook.weapons, shot.weapon, pull);
            self.shots.recorder.hear_shot(scene, shot, &flight, trigger.frame.unwrap_or(command.picture).view());
            flight
        });
        let window = (scene.rulebook.window_seconds() * scene.rulebook.tick_rate) as u32;
        let is_lost = self.loadouts.has_lost(trigger.weapon, Tick(context.tick.0.saturating_sub(window)));
        let checked = if is_lost { Err(Foul::NotOwned) } else { checked };
        if let (Some(shot), Some(flight), Ok(_) | Err(Foul::Rewind(Refusal::TooOld))) =
            (self.referee.shot(number), &flight, &checked)
            && scene.rulebook.weapons[shot.weapon].profile.strikes_owner
        {
            self.own_blasts.add(shot, flight, checked.is_err());
        }
        let foul = match (checked, flight) {
            (Ok(shot), Some(flight)) if self.entity.is_some() => {
                self.has_fired = true;
                context.news.fired.push_back((self.id, ShotId(number), shot.weapon));
                return self.shots.fire(context, scenery, shooter, &shot, flight);
            }
            // Only the dead can be left out of every snapshot.
            (Ok(_), _) => Foul::DeadShooter,
            (Err(Foul::FarMuzzle), _) if whereabouts.has_lost_track() => Refusal::TooOld.into(),
            (Err(foul), _) => foul,
        };
        self.referee.withdraw(number);
        self.shots.refuse(context, number, foul, false);
    }

    /// The muzzle or the eye that a command gives, if it can have been there, and else the true eye.
    fn checked_muzzle(
        &self,
        context: &Context,
        scenery: &dyn Scenery,
        given: Option<NetQuantize>,
        whereabouts: &dyn Whereabouts,
    ) -> Option<Point3<f32>> {
        let zones = whereabouts.muzzles(self.sight.ride);
        let true_eye = zones.first()?.eye();
        let Some(muzzle) = given else { return Some(true_eye) };
        let muzzle = context.rulebook.units().of_wire(muzzle);
        let past = |hit_time: HitTime| context.scene(scenery).past(self.shooter(self.sight.ride), hit_time).ok();
        let seen = self.sight.hit_time.ok().and_then(past).or_else(|| past(HitTime::Present))?;
        Some(if self.referee.check_muzzle(muzzle, zones, &seen).is_ok() { muzzle } else { true_eye })
    }

    fn run_claim(&mut self, context: &mut Context, scenery: &dyn Scenery, command: u32, claim: Claim, drawn: Drawn) {
        let _span = tracing::trace_span!("claims").entered();
        let awaiting = self.referee.shot(command).filter(|shot| shot.is_claimed);
        let awaited_it = awaiting.is_some();
        if let Some(shot) = awaiting {
            let shooter = self.shooter(self.rides.of(shot));
            self.shots.recorder.hear_claim(context.scene(scenery), shooter, shot, &claim);
        }
        match self.referee.handle_claim(context.now(), command, claim, drawn) {
            Ok(shot) => self.shots.confirm(context, scenery, self.shooter(self.rides.of(&shot)), &shot),
            Err(Foul::AlreadyJudged) => {}
            Err(foul) => self.shots.refuse(context, command, foul, !awaited_it || foul == Foul::AlreadyClaimed),
        }
    }

    /// Flies the shots that keep pace with the server, once this tick's calls have run.
    pub(super) fn end_calls(&mut self, context: &mut Context, scenery: &dyn Scenery) {
        self.calls_run = 0;
        self.inbox.end_tick();
        if self.presence == Presence::Gone {
            self.referee.handle_departure();
            self.shots.drop_carried();
        }
        let shooter = self.shooter(None);
        loop {
            let scene = context.scene(scenery);
            let steps = self.referee.fly_with_tick(scene.now, |hit_time| scene.past(shooter, hit_time));
            if steps.is_empty() {
                break;
            }
            self.follow(context, scenery, shooter, &steps);
        }
    }

    fn follow(&mut self, context: &mut Context, scenery: &dyn Scenery, shooter: Shooter, steps: &[Step]) {
        for step in steps {
            self.shots.follow(context, scenery, shooter, step);
            if !step.shot.is_claimed && !self.shots.is_live(step.shot.command) {
                self.referee.end_flight(step.shot.command);
            }
        }
    }

    /// Notes what a settlement has done, and replies if that ends its shot.
    pub(super) fn conclude(&mut self, context: &mut Context, scenery: &dyn Scenery, settlement: &Settlement) {
        let command = settlement.command;
        let is_stray = settlement.close.is_some_and(|close| close.is_stray);
        let earlier = if is_stray { None } else { self.effects.remove(&command) };
        let mut effects = earlier.unwrap_or_default();
        effects.add(settlement, &context.stage);
        self.shots.recorder.hear_damage(context.scene(scenery), settlement);
        let Some(close) = settlement.close else {
            if !settlement.is_after_reply {
                self.effects.insert(command, effects);
            }
            return;
        };
        let reply = effects.take_reply(close);
        if let Some(foul) = effects.refusal
            && (matches!(reply, Reply::Hit(_)) || !effects.overruled.is_empty())
        {
            ClientStub(&mut self.channel).hits_refused(ShotId(command), foul, effects.overruled).ok();
        }
        if !is_stray {
            self.shots.recorder.hear_reply(command, effects.refusal);
        }
        self.reply(context, ShotId(command), reply, close.time.map(|time| context.now().0 - time.0));
    }

    /// One refusal too many is only counted.
    fn reply(&mut self, context: &mut Context, shot: ShotId, reply: Reply, rewound: Option<f64>) {
        if let Reply::Refused(foul) = reply
            && !self.note_refusal(context, foul)
        {
            return;
        }
        context.counts.hits += u64::from(matches!(reply, Reply::Hit(_)));
        if let Some(watch) = context.watched.get_mut(self.id, shot) {
            watch.has_reply = true;
        }
        // An overflow drops the player in the next tick.
        ClientStub(&mut self.channel).shot_judged(shot, reply.clone()).ok();
        context.news.judged.push_back((self.id, shot, reply, rewound));
    }

    fn note_refusal(&mut self, context: &mut Context, foul: Foul) -> bool {
        *context.counts.refused.entry(foul.code()).or_default() += 1;
        self.refusals.note(foul, context.now())
    }

    pub(super) fn note_malformed(&mut self, context: &mut Context, error: DecodeError) {
        if self.note_refusal(context, Foul::Malformed) {
            context.news.malformed.push_back((self.id, error));
        }
    }

    pub(super) fn shooter(&self, ride: Option<Ride>) -> Shooter {
        Shooter { entity: self.entity.unwrap_or(Entity::DANGLING), ride }
    }
}
