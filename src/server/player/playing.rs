//! What a player's commands and claims do, once they are due.

use std::sync::Arc;

use nalgebra::Point3;

use super::{Player, Presence};
use crate::protocol::{Command, Modifiers, ShotId, TriggerPull};
use crate::referee::{self, Claim, Drawn, Foul, Step};
use crate::refusal::Refusal;
use crate::scene::{Scenery, Shooter};
use crate::server::context::Context;
use crate::server::events::Sight;
use crate::server::whereabouts::Whereabouts;
use crate::time::{HitTime, Tick};
use crate::unreal::NetQuantize;
use crate::weapons::{Flight, Owner, PlayerKinds, Pull};

impl Player {
    /// Starts the cooldown of any `ability`, and returns what bears on the movement of the turn that is due.
    pub(in crate::server) fn take_modifiers(&mut self, context: &mut Context, ability: Option<u8>) -> Modifiers {
        let mut ability = ability.map(usize::from);
        if let Some(Err(foul)) = ability.map(|ability| self.referee.handle_ability(ability)) {
            self.note_refusal(context, foul);
            ability = None;
        }
        let push = std::mem::take(&mut self.push);
        Modifiers { speed: self.referee.armoury().speed(), push, ability, facing: self.facing }
    }

    /// Runs all of a command but its movement. `unsteadiness` is the game's speed and airtime for its input.
    pub(in crate::server) fn play(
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
    pub(in crate::server) fn remove_shot(&mut self, context: &mut Context, command: u32) -> Option<Flight> {
        self.referee.withdraw(command);
        self.own_blasts.remove(command);
        self.shots.remove(context, command)
    }

    /// Sends a projectile that they have reflected along their aim.
    pub(in crate::server) fn take_over(&mut self, context: &mut Context, scenery: &dyn Scenery, flight: &Flight) {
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

    pub(super) fn run_claim(
        &mut self,
        context: &mut Context,
        scenery: &dyn Scenery,
        command: u32,
        mut claim: Claim,
        drawn: Drawn,
    ) {
        let _span = tracing::trace_span!("claims").entered();
        for hit in std::mem::take(&mut self.named) {
            if let Some(victim) = context.stage.entity(hit.victim) {
                claim = claim.naming(hit.pellet, victim, hit.hitbox.into());
            }
        }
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
    pub(in crate::server) fn end_calls(&mut self, context: &mut Context, scenery: &dyn Scenery) {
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
}
