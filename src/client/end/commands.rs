//! Firing, and making and sending a client's commands.

use hecs::Entity;
use hitreg_net::{Call, MAX_PENDING_CALLS, Outbox, SendError, to_bytes};
use nalgebra::Vector3;

use super::ClientEnd;
use crate::client::controls::{Controls, FireError};
use crate::client::events::{CommandDue, Event};
use crate::client::gun::{Gun, OnScreen};
use crate::end_error::EndError;
use crate::evidence::Drawing;
use crate::game::Game;
use crate::geometry::Trace;
use crate::protocol::{
    BulletHit, Command, Ending, Facing, MAX_INPUT_BYTES, MAX_PAYLOAD_BYTES, Picture, Piece, PlayerId, Request, Ride,
    ServerStub, ShotId, TriggerPull,
};
use crate::referee::{Drawn, RewindBy};
use crate::scene::{Scene, Shooter};
use crate::time::Tick;
use crate::unreal::NetQuantize;
use crate::weapons::Owner;

/// Centimetres between a muzzle that is drawn back and its obstacle, which is more than rounding moves it.
const CLEARANCE: f32 = 2.0;

impl<G: Game> ClientEnd<G> {
    /// Fires at the [frame](Self::frame) that is on the screen, if `controls` hold a trigger whose weapon is ready, and
    /// returns whether it has. Call it once for each frame, as soon as you have read the input.
    ///
    /// The shot leaves with the next command. A trigger that is still held there fires in the tick's own view if no
    /// frame has fired it, so the rate of fire does not depend on the frame rate.
    pub fn fire(&mut self, controls: &Controls, game: &G) -> Result<bool, EndError> {
        let held = self.find_weapon(controls.trigger)?;
        if self.sent.commands == 0 || self.draft.trigger.is_some() {
            self.gun.note_trigger(held);
            return Ok(false);
        }
        let Some(weapon) = self.weapon_to_fire(held) else { return Ok(false) };
        self.aim(controls);
        let trigger = self.pull(weapon, controls, game);
        self.draft.trigger = Some(TriggerPull { frame: self.picture(), ..trigger });
        Ok(true)
    }

    /// Ends a tick with its command. `controls` have the muzzle as `input` leaves it.
    pub fn command(
        &mut self,
        due: CommandDue,
        input: &G::Input,
        controls: &Controls,
        game: &G,
    ) -> Result<(), EndError> {
        let number = due.number;
        let command = self.compose(due, input, controls, game)?;
        let (drift, differences) = self.sent.baseline.describe(number, &command);
        let mut server = ServerStub(&mut self.channel);
        let sent = match &differences[..] {
            [] => server.usual_command(drift),
            [only] => server.nearly_usual_command(drift, only.clone()),
            _ => server.changed_command(drift, differences),
        };
        self.finish_command(sent);
        Ok(())
    }

    /// As [`command`](Self::command), but `relay` is handed the command to do with as it likes. It is for testing a
    /// server against a client that lies.
    pub fn relay_command(
        &mut self,
        due: CommandDue,
        input: &G::Input,
        controls: &Controls,
        game: &G,
        relay: impl FnOnce(Command, ServerStub),
    ) -> Result<(), EndError> {
        let command = self.compose(due, input, controls, game)?;
        relay(command, ServerStub(&mut self.channel));
        self.finish_command(Ok(()));
        Ok(())
    }

    /// Claims that a shot which was [left to you](Controls::claim_by_hand) has hit `victims`. For a projectile, that is in
    /// the step that the latest command flew. The request leaves with the next command.
    pub fn claim(&mut self, shot: ShotId, victims: &[PlayerId]) -> Result<(), EndError> {
        self.gun.claim_by_hand(shot, victims, &[], self.latest_command())
    }

    /// As [`claim`](Self::claim), with the hitbox of each bullet or pellet. The server's
    /// [leeway](crate::referee::Rulebook::leeway) then applies to that hitbox, and its record has it.
    pub fn claim_hits(&mut self, shot: ShotId, hits: &[BulletHit]) -> Result<(), EndError> {
        let victims: Vec<PlayerId> = hits.iter().map(|hit| hit.victim).collect();
        self.gun.claim_by_hand(shot, &victims, hits, self.latest_command())
    }

    /// Tells the server's record how your engine drew the `victim` of a bullet, or whoever it was aimed at. From such
    /// reports a [`Diagnosis`](crate::record::Diagnosis) says why an engine disagrees. They change no verdict.
    ///
    /// Call it before the next command. A report takes 40 bytes for each hitbox, and is not sent again if it is lost.
    pub fn report_drawing(&mut self, shot: ShotId, victim: PlayerId, drawing: &Drawing) -> Result<(), EndError> {
        if !drawing.is_sound() {
            return Err(EndError::BadDrawing);
        }
        let bytes = EndError::check_size("the drawing", to_bytes(&(victim, drawing.clone()))?, MAX_PAYLOAD_BYTES)?;
        Ok(Piece::cut(Tick(shot.0), bytes).try_for_each(|piece| ServerStub(&mut self.channel).drawing(piece))?)
    }

    fn latest_command(&self) -> Option<(u32, Drawn)> {
        self.sent.commands.checked_sub(1).map(|number| (number, self.sent.drawn))
    }

    /// The three score requests, to call with any arguments. They leave with the next tick.
    pub fn server(&mut self) -> ServerStub<'_> {
        ServerStub(&mut self.channel)
    }

    /// Says what the player is drawn riding from now on. See [`Game::vehicle`].
    pub fn set_ride(&mut self, ride: Option<Ride>) {
        self.draft.ride = ride;
    }

    /// Whether holding the trigger of the weapon called `name` would fire now.
    pub fn can_fire(&self, name: &str) -> Result<(), FireError> {
        let weapon = self.rulebook.weapon_named(name).ok_or_else(|| FireError::UnknownWeapon(name.to_owned()))?;
        if !self.is_in_play() {
            return Err(FireError::NotInPlay);
        }
        if self.pace.sits_out {
            return Err(FireError::TooSoon);
        }
        self.gun.check(self.sent.commands, weapon as u8)
    }

    fn compose(
        &mut self,
        due: CommandDue,
        input: &G::Input,
        controls: &Controls,
        game: &G,
    ) -> Result<Command, EndError> {
        if due.serial != self.pace.serial || !std::mem::take(&mut self.pace.is_asking) {
            return Err(EndError::Stale("command"));
        }
        let bytes = EndError::check_size("the input", to_bytes(input)?, MAX_INPUT_BYTES)?;
        let held = self.find_weapon(controls.trigger)?;
        let reload = self.find_weapon(controls.reload)?;
        let wanted = self.find_weapon(controls.weapon)?.or(held);
        let ability = controls.ability.map(|name| self.rulebook.find_ability(name)).transpose()?;
        let ability = ability.filter(|&ability| self.gun.armoury.use_ability(due.number, ability).is_ok());
        self.gun.push = Vector3::zeros();

        // A shot at a frame was fired before this command's snapshots could change the armoury, and one at the tick is
        // fired after. The server does the same.
        self.take_grants();
        let mut trigger = self.draft.trigger.take();
        if trigger.is_none() {
            self.aim(controls);
            trigger = self.weapon_to_fire(held).map(|weapon| self.pull(weapon, controls, game));
        }
        let muzzle = self.gun.has_carried().then(|| self.muzzle(controls, 0.0, game));
        self.gun.carry_to(muzzle.map(|muzzle| self.rulebook.units().of_wire(muzzle)));
        let eye = self.rulebook.units().to_wire(controls.eye.unwrap_or(controls.muzzle).coords);
        if self.gun.has_flights() {
            let owner = Owner::new(eye, controls.eye_height, self.rulebook.units());
            self.with_screen(game, |gun, screen, events| gun.fly(screen, owner, events));
        }

        let in_hand = self.gun.armoury.in_hand();
        self.gun.armoury.handle(due.number, wanted.map(usize::from), controls.aims);
        let has_switched = self.gun.armoury.in_hand() != in_hand;
        let charging = held.filter(|&weapon| self.gun.charges(weapon));
        self.gun.armoury.hold(due.number, charging.map(usize::from));
        self.gun.armoury.note_movement(due.number, game.speed(input), game.airtime(input));
        if let Some(weapon) = reload {
            self.gun.armoury.reload(due.number, weapon.into());
        }
        let picture = self.picture().unwrap_or_default();
        self.sent.commands = due.number.saturating_add(1);
        self.sent.drawn = picture.drawn;
        self.sent.facing = self.draft.facing;
        Ok(Command {
            input: bytes,
            facing: self.draft.facing,
            picture,
            trigger,
            acknowledged: std::mem::take(&mut self.screen.to_acknowledge),
            switch_to: if has_switched { wanted } else { None },
            ability: ability.map(|ability| ability as u8),
            aims: controls.aims,
            eye: std::mem::take(&mut self.gun.has_blasted).then_some(eye),
            held: charging,
            reload,
            muzzle,
            sightings: self.gun.take_sightings(),
        })
    }

    /// Sends what must follow a command. The order cannot be kept if a call fails, so that ends the client.
    fn finish_command(&mut self, mut sent: Result<(), SendError>) {
        for (named, request) in std::mem::take(&mut self.gun.claims) {
            if !named.is_empty() {
                sent = sent.and(ServerStub(&mut self.channel).hitboxes(named));
            }
            sent = sent.and(self.send_request(request));
        }
        self.draft.own_picture = None;
        for call in self.draft.own_calls.drain(..) {
            sent = sent.and(self.channel.send(call));
        }
        self.flush();
        if sent.is_err() {
            self.end(Ending::Closed);
        }
    }

    fn send_request(&mut self, request: Request) -> Result<(), SendError> {
        let mut server = ServerStub(&mut self.channel);
        if let Some(short) = request.shortened(self.sent.baseline.last_shot) {
            return server.short_score_request(short);
        }
        let Request { shot, mut victims, has_pellets, last_step } = request;
        let start = shot.trace_start;
        victims.truncate(shot.hit_locations.len().max(1));
        match last_step {
            Some(step) => {
                server.projectile_score_request(shot.id, victims[0], start, shot.initial_velocity, step, shot.hit_time)
            }
            None if has_pellets => {
                server.shotgun_score_request(shot.id, victims, start, shot.hit_locations, shot.hit_time)
            }
            None => server.score_request(shot.id, victims[0], start, shot.hit_locations[0], shot.hit_time),
        }
    }

    /// Applies the loadout, the respawn or the refill that the newest snapshot tells of.
    fn take_grants(&mut self) {
        let Some((newest, player)) = self.screen.playback.newest().zip(self.player) else { return };
        if let Some(weapons) = &newest.loadout {
            self.gun.armoury.set_loadout(weapons.iter().copied().map(usize::from));
        }
        let respawns = newest.status(player).respawns;
        if self.sent.respawns.replace(respawns).is_some_and(|known| known != respawns) {
            self.gun.start_life();
        }
        if std::mem::replace(&mut self.sent.resupplies, newest.resupplies) != newest.resupplies {
            self.gun.armoury.resupply();
        }
    }

    /// Whether the player lives, in the life that their commands have acknowledged.
    fn is_in_play(&self) -> bool {
        let Some((newest, player)) = self.screen.playback.newest().zip(self.player) else { return false };
        let status = newest.status(player);
        let is_known = self.sent.respawns.is_none_or(|respawns| respawns == status.respawns);
        self.screen.playback.view().is_some() && self.ending.is_none() && !status.is_dead && is_known
    }

    fn find_weapon(&self, name: Option<&str>) -> Result<Option<u8>, EndError> {
        name.map(|name| self.rulebook.find_weapon(name)).transpose()
    }

    fn weapon_to_fire(&mut self, held: Option<u8>) -> Option<u8> {
        self.gun.note_trigger(held);
        // A charge that is let go in a tick with no command fires in the next.
        if self.pace.sits_out {
            return None;
        }
        let weapon = self.gun.weapon_to_fire(self.sent.commands, held)?;
        self.is_in_play().then_some(weapon)
    }

    fn aim(&mut self, controls: &Controls) {
        self.draft.facing = Facing::along(controls.aim, self.rulebook.units()).unwrap_or(self.draft.facing);
        self.draft.opts_out = controls.opt_out;
    }

    fn pull(&mut self, weapon: u8, controls: &Controls, game: &G) -> TriggerPull {
        let id = ShotId(self.sent.commands);
        let ballistics = self.rulebook.weapons[usize::from(weapon)].profile.ballistics(1.0);
        let muzzle = self.muzzle(controls, ballistics.map_or(0.0, |ballistics| ballistics.radius), game);
        let trigger = TriggerPull { weapon, muzzle, frame: None };
        let aimed = (trigger, self.draft.facing);
        self.with_screen(game, |gun, screen, events| gun.fire(id, aimed, controls.claim_by_hand, screen, events));
        trigger
    }

    /// Where a ball of `radius` starts. A gun that pokes through a wall, cover or someone is drawn back to this side of it.
    fn muzzle(&mut self, controls: &Controls, radius: f32, game: &G) -> NetQuantize {
        let clearance = radius + self.rulebook.units().of_centimetres(CLEARANCE);
        let eye = controls.eye.filter(|&eye| eye != controls.muzzle);
        let reach = eye.and_then(|eye| Trace::sphere(eye, controls.muzzle, clearance).ok());
        let obstacle = reach.and_then(|reach| self.past(game)?.0.trace(&reach));
        self.rulebook.units().to_wire(obstacle.map_or(controls.muzzle, |obstacle| obstacle.location()).coords)
    }

    fn with_screen(&mut self, game: &G, act: impl FnOnce(&mut Gun, OnScreen, &mut std::collections::VecDeque<Event>)) {
        self.screen.pose(&self.rulebook, game);
        let Some((view, picture)) = self.screen.playback.view().zip(self.picture()) else { return };
        let shooter = self.shooter();
        let now = self.rulebook.time_of_view(view);
        let scene = Scene { rulebook: &self.rulebook, stage: &self.screen.stage, scenery: game, now };
        act(&mut self.gun, OnScreen { scene, shooter, view, picture }, &mut self.events);
    }

    pub(super) fn shooter(&self) -> Shooter {
        let entity = self.player.and_then(|player| self.screen.stage.entity(player));
        Shooter { entity: entity.unwrap_or(Entity::DANGLING), ride: self.draft.ride }
    }

    /// What it says of the view that it is drawing.
    fn picture(&self) -> Option<Picture> {
        let view = self.screen.playback.view()?;
        let ride = self.draft.ride;
        // In whole milliseconds, so that few commands have to carry it.
        let delay = (self.screen.playback.delay() * 1000.0).round() / 1000.0;
        let drawn = match self.rulebook.rewind_by {
            RewindBy::None => Drawn::Nothing,
            _ if self.draft.opts_out || self.rulebook.opt_out => Drawn::OptedOut(delay),
            RewindBy::Snapshots => return Some(Picture { drawn: view.into(), audited: None, ride }),
            RewindBy::Timestamp => self.rulebook.time_of_view(view).into(),
            RewindBy::Tick => self.rulebook.nearest_tick(self.rulebook.time_of_view(view)).into(),
            RewindBy::Ping => Drawn::Delay(delay),
            RewindBy::SingleTrip => self.one_trip_before(self.pace.now)?.into(),
        };
        Some(Picture { drawn, audited: self.rulebook.audit_shots.then_some(view), ride })
    }
}

/// Give a client end to the stub of an [`rpc!`](hitreg_net::rpc) of your own, and the call becomes an
/// [event](crate::server::Event::Call) on the server. A reliable one names the frame that is on the screen.
impl<G: Game> Outbox for ClientEnd<G> {
    fn send(&mut self, call: Call) -> Result<(), SendError> {
        let (true, Some(picture)) = (call.is_reliable(), self.picture()) else { return self.channel.send(call) };
        if self.draft.own_calls.len() >= MAX_PENDING_CALLS {
            self.end(Ending::Closed);
            return Err(SendError::Overflow);
        }
        if self.draft.own_picture.replace(picture) != Some(picture) {
            ServerStub(&mut self.draft.own_calls).frame(picture)?;
        }
        self.draft.own_calls.send(call)
    }
}
