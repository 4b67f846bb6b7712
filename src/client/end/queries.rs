//! What a game can ask of its client end.

use hitreg_net::Channel;
use nalgebra::{Point3, Vector3};

use super::ClientEnd;
use crate::client::controls::WeaponState;
use crate::client::screen::{Frame, Received};
use crate::evidence::Mark;
use crate::game::Game;
use crate::past::Past;
use crate::protocol::{Ending, Facing, Modifiers, PlayerId};
use crate::referee::Armoury;
use crate::scene::Scene;
use crate::stage::Stage;
use crate::time::ServerTime;

impl<G: Game> ClientEnd<G> {
    /// Who the client is, once the server has said.
    pub fn player(&self) -> Option<PlayerId> {
        self.player
    }

    /// Why it is no longer in the match, if it is not. To rejoin, make a new one.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// What the latest tick or [frame](Self::frame) shows, without moving on.
    pub fn drawn(&self) -> Option<Frame<'_, G>> {
        self.screen.frame()
    }

    /// The same as hitboxes to query or to draw, without the player's own, and the stage that says whose they are.
    pub fn past<'a>(&'a mut self, game: &'a G) -> Option<(Past<'a>, &'a Stage)> {
        self.screen.pose(&self.rulebook, game);
        let view = self.screen.playback.view()?;
        let stage = &self.screen.stage;
        let scene = Scene { rulebook: &self.rulebook, stage, scenery: game, now: self.rulebook.time_of_view(view) };
        Some((scene.past(self.shooter(), view.into()).ok()?, stage))
    }

    /// The newest snapshot, for correcting the player's own prediction.
    pub fn newest(&self) -> Option<&Received<G>> {
        self.screen.playback.newest()
    }

    /// The time on the server's clock now, by the client's own estimate.
    #[doc(alias = "GetServerTime")]
    pub fn server_time(&self) -> Option<ServerTime> {
        self.channel.clock().peer_time(self.pace.now).map(ServerTime)
    }

    /// The seconds by which it aims to draw others late, on top of its latency.
    pub fn interpolation_delay(&self) -> f64 {
        self.screen.playback.delay()
    }

    /// The ping and the traffic.
    pub fn channel(&self) -> &Channel {
        &self.channel
    }

    /// The state of the weapon called `name`.
    pub fn weapon(&self, name: &str) -> Option<WeaponState> {
        let weapon = self.rulebook.weapon_named(name)?;
        let (armoury, command) = self.armoury();
        let [up, side] = armoury.recoil(command, weapon);
        let is_in_hand = armoury.in_hand() == Some(weapon);
        Some(WeaponState {
            ammunition: armoury.ammunition(command, weapon),
            reserve: armoury.reserve(weapon),
            recoil: [up, side * self.rulebook.units().mirror()],
            held: armoury.held(command, weapon),
            is_in_hand,
            aim: if is_in_hand { armoury.aim() } else { 0.0 },
        })
    }

    /// What bears on the movement of the next command, if that asks for `ability`. Predict with it, and keep it to replay.
    pub fn modifiers(&self, ability: Option<&str>) -> Modifiers {
        let ready = ability.filter(|name| self.cooldown(name) == Some(0.0));
        let ability = ready.and_then(|name| self.rulebook.find_ability(name).ok());
        Modifiers { speed: self.gun.armoury.speed(), push: self.gun.push, ability, facing: self.sent.facing }
    }

    /// The [aim](crate::server::Turn::aim) that the server's turn will have if the next command is given `aim`. It is
    /// rounded, and a shot at a frame has fixed it. Predict with it if the aim steers the player.
    pub fn aim_of_turn(&self, aim: Vector3<f32>) -> Vector3<f32> {
        let units = self.rulebook.units();
        let given = if self.draft.trigger.is_none() { Facing::along(aim, units) } else { None };
        given.unwrap_or(self.draft.facing).direction(units)
    }

    /// The seconds until the ability called `name` is ready, if there is one.
    pub fn cooldown(&self, name: &str) -> Option<f64> {
        self.gun.armoury.cooldown(self.sent.commands, self.rulebook.find_ability(name).ok()?)
    }

    /// The state of all weapons, and the number of the next command.
    pub fn armoury(&self) -> (&Armoury, u32) {
        (&self.gun.armoury, self.sent.commands)
    }

    /// The owner and location of each projectile in flight: the player's own, and any of another that is no mere tracer.
    /// Others' are extrapolated to the server's present, so that they can be dodged. One that can be shot is in the picture's
    /// own time instead, where shots meet it.
    pub fn projectiles(&self) -> Vec<(PlayerId, Point3<f32>)> {
        let since_tick = self.pace.now.saturating_sub(self.pace.ticked_at).as_secs_f64();
        let share = if self.pace.sits_out { 1.0 } else { (since_tick * self.rulebook.tick_rate).min(1.0) };
        let own = self.gun.projectiles(share as f32).filter_map(|location| Some((self.player?, location)));
        let others = self.server_time().into_iter().flat_map(|now| self.projectiles.at(now));
        own.chain(others).chain(self.missiles()).collect()
    }

    fn missiles(&self) -> Vec<(PlayerId, Point3<f32>)> {
        let Some(Frame { older, newer, fraction, .. }) = self.drawn() else { return Vec::new() };
        let shown = older.missiles.iter().filter(|missile| Some(missile.owner) != self.player || !missile.is_predicted);
        let blended = shown.map(|missile| {
            let later = newer.missiles.iter().find(|later| later.id == missile.id).unwrap_or(missile);
            let [from, to] = [missile, later].map(|missile| self.rulebook.units().of_wire(missile.location));
            (missile.owner, from.lerp(&to, fraction))
        });
        blended.collect()
    }

    /// What the player's own shots have left to be drawn since the last call, or the latest 1,024 of those marks.
    pub fn take_marks(&mut self) -> Vec<Mark> {
        std::mem::take(&mut self.gun.marks).into()
    }
}
