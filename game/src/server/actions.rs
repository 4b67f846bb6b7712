//! What server code can ask of a match and do to its players.

use std::net::IpAddr;

use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::referee::Foul;
use hitreg::unreal::Rotator;
use hitreg::{EndError, Past, ServerTime};
use hitreg_net::{Outbox, SendError, host_of};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::character::Character;
use super::events::ServerEvent;
use super::facts::Fact;
use super::state::{Match, Notice};
use crate::protocol::{Body, MAX_PROPERTY_BYTES, PlayerId, PlayerState, Property, TEAM};
use crate::rules::{MAX_HEALTH, Rules};

impl Match {
    /// The match's rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The time of the tick that is running, or else of the next.
    pub fn now(&self) -> ServerTime {
        self.rules.time_of(self.end.tick())
    }

    /// Every player and target.
    pub fn characters(&self) -> impl Iterator<Item = PlayerId> + use<> {
        self.characters.keys().copied().collect::<Vec<_>>().into_iter()
    }

    /// A player's health. At 0 they are dead.
    pub fn health(&self, player: PlayerId) -> Option<f32> {
        self.read(player, |character| character.health)
    }

    /// Where a player's feet truly are.
    pub fn position(&self, player: PlayerId) -> Option<Point3<f32>> {
        self.read(player, |character| self.feet_of(&character.motion.body))
    }

    /// Where a player looked in their latest command.
    pub fn aim(&self, player: PlayerId) -> Option<Rotator> {
        self.read(player, |character| character.facing.rotator())
    }

    /// Where a shot would have started in that command.
    pub fn muzzle(&self, player: PlayerId) -> Option<Point3<f32>> {
        self.read(player, |character| self.terrain.muzzle_of(&character.motion.body, character.facing))
    }

    /// A player's team and properties.
    pub fn state(&self, player: PlayerId) -> PlayerState {
        self.properties.now(player)
    }

    /// The world as a player saw it in their latest command, without themselves. A target sees the present.
    pub fn past_of(&self, player: PlayerId) -> Result<Past<'_>, Foul> {
        self.characters.get(&player).ok_or(hitreg::Refusal::UnknownCharacter)?;
        self.end.past(player, self.end.sight(player), &self.world)
    }

    /// Whose entity that is, as in a [`Hit`](hitreg::Hit).
    pub fn player_of(&self, entity: Entity) -> Option<PlayerId> {
        self.end.stage().player(entity)
    }

    /// The entity to [sample](Past::sample) a player by.
    pub fn entity_of(&self, player: PlayerId) -> Option<Entity> {
        self.end.stage().entity(player)
    }

    /// The place that the level has for spawn number `index`, in the coming tick. Any number will do.
    pub fn spawn_point(&self, index: u32) -> Point3<f32> {
        self.rules.arena.spawn_point(index, self.now(), &self.rules.movement)
    }

    /// Sets a player's property, and has every client told if that changes it. A player has up to 256, whose name and
    /// value take up to 1,000 bytes each. They last through a respawn.
    pub fn set<T>(&mut self, player: PlayerId, property: Property<T>, value: T) -> Result<(), SendError>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        let bytes = hitreg_net::to_bytes(&value)?;
        let size = bytes.len() + property.name().len();
        if size > MAX_PROPERTY_BYTES {
            return Err(SendError::TooLarge(size + hitreg_net::MAX_CALL_BYTES - MAX_PROPERTY_BYTES));
        }
        let is_unset = self.state(player).bytes(property.name()).is_none();
        let stays_default = is_unset && hitreg_net::to_bytes(&T::default()).is_ok_and(|default| default == bytes);
        if self.characters.contains_key(&player) && !stays_default {
            self.properties.set(self.end.tick(), player, property.name(), bytes);
        }
        Ok(())
    }

    /// Puts a player on a team. [`Rules::teammates`] says what that means for a shot, and so can [your mode](crate::GameMode::on_hit).
    pub fn set_team(&mut self, player: PlayerId, team: Option<u8>) {
        self.set(player, TEAM, team).expect("it is small");
        if self.characters.contains_key(&player) {
            self.end.set_team(player, team);
        }
    }

    /// Sets a living player's health, which may be above [`Rules::health`]. At 0 they die, by their own hand.
    pub fn set_health(&mut self, player: PlayerId, health: f32) {
        self.change_health(player, player, health);
    }

    /// Takes health from a living player, and tells them who did. It does not ask the [rules](crate::GameMode::on_hit).
    #[doc(alias = "ApplyDamage")]
    pub fn hurt(&mut self, victim: PlayerId, by: PlayerId, amount: f32) {
        let Some(health) = self.health(victim).filter(|&health| health > 0.0 && !amount.is_nan()) else { return };
        let left = (health - amount).max(if self.rules.lethal { 0.0 } else { health.min(1.0) });
        let wound = self.wounds.entry((victim, by)).or_default();
        wound.amount += amount;
        wound.health = left;
        self.change_health(victim, by, left);
    }

    fn change_health(&mut self, victim: PlayerId, killer: PlayerId, health: f32) {
        let now = self.now();
        if health.is_nan() {
            return;
        }
        let Some(character) = self.living(victim) else { return };
        character.health = health.clamp(0.0, MAX_HEALTH);
        if character.health == 0.0 {
            character.die(now);
            self.end.die(victim);
            self.report(ServerEvent::Died { victim, killer });
            self.notify(Notice::Died { victim, killer });
        }
    }

    /// Adds to a living player's velocity, up to 4,000 cm/s. The ground brakes them by 2,000 cm/s in each second.
    /// It takes 100 cm/s to lift them off it. A target does not move.
    #[doc(alias = "LaunchCharacter")]
    pub fn push(&mut self, player: PlayerId, velocity: impl Into<Vector3<f32>>) {
        if let Some(character) = self.living(player) {
            character.motion.push(velocity.into());
        }
    }

    /// Moves a player's feet at once. Nothing is blended across the move, and they ride any mover that is underfoot.
    pub fn teleport(&mut self, player: PlayerId, feet: impl Into<Point3<f32>>) {
        let body = self.body_at(feet.into());
        if let Some(character) = self.characters.get_mut(&player) {
            character.teleport(body);
            self.end.teleport(player);
        }
    }

    /// Fills each of a player's weapons that has a `reserve`, as a pickup would.
    pub fn resupply(&mut self, player: PlayerId) {
        // A target has none.
        self.end.resupply(player).ok();
        self.note(player, || Fact::Refilled);
    }

    /// Says which weapons a player has, as [`ServerEnd::set_loadout`](hitreg::ServerEnd::set_loadout) does. The error
    /// is for a name that no weapon has.
    pub fn set_loadout(&mut self, player: PlayerId, weapons: &[&str]) -> Result<(), EndError> {
        match self.end.set_loadout(player, weapons) {
            Ok(()) => self.note(player, || Fact::Given(weapons.iter().map(|name| name.to_lowercase()).collect())),
            // A target has none.
            Err(EndError::UnknownPlayer(_)) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The names of the weapons that a player has.
    pub fn loadout(&self, player: PlayerId) -> Vec<String> {
        self.end.loadout(player).into_iter().map(str::to_owned).collect()
    }

    /// Adds a weapon to a player's loadout, as a pickup would.
    pub fn give(&mut self, player: PlayerId, weapon: &str) -> Result<(), EndError> {
        let owned = self.loadout(player);
        self.set_loadout(player, &Vec::from_iter(owned.iter().map(String::as_str).chain([weapon])))
    }

    /// The name of the weapon that a player held, or was switching to, in their latest command.
    pub fn in_hand(&self, player: PlayerId) -> Option<&str> {
        self.rules.weapons.names().nth(self.end.armoury(player)?.0.in_hand()?)
    }

    /// Gives a player a new life with full health, magazines and reserves.
    pub fn respawn(&mut self, player: PlayerId, feet: impl Into<Point3<f32>>) {
        let body = self.body_at(feet.into());
        let Some(character) = self.characters.get_mut(&player) else { return };
        character.respawn(body);
        self.end.respawn(player);
        self.note(player, || Fact::Refilled);
        self.notify(Notice::Spawned(player));
    }

    /// Removes each projectile in flight for whose owner and weapon `goes` is true, as at the end of a round. None explodes.
    pub fn remove_projectiles(&mut self, goes: impl FnMut(PlayerId, &str) -> bool) {
        self.end.remove_projectiles(goes);
    }

    /// Drops a player, once this tick's calls have been sent to them. `reason` is for the log. They can rejoin unless you
    /// [ban](Self::set_banned) their [address](Self::address).
    pub fn kick(&mut self, player: PlayerId, reason: &str) {
        if let Some(peer) = self.peers.get_mut(&player).filter(|peer| peer.kicked_for.is_none()) {
            peer.kicked_for = Some(reason.to_owned());
            self.end.kick(player).ok();
            self.report(ServerEvent::Kicked { player, reason: reason.to_owned() });
        }
    }

    /// Where a player has joined from, if that is a real network.
    pub fn address(&self, player: PlayerId) -> Option<IpAddr> {
        Some(self.peers.get(&player)?.transport.peer_address()?.ip())
    }

    /// Has whoever joins from `address` kicked at once, before the mode hears of them, or lets them in again. For IPv6
    /// that covers the whole /64. It does nothing to those who are in the match.
    pub fn set_banned(&mut self, address: IpAddr, is_banned: bool) {
        if is_banned {
            self.banned.insert(host_of(address));
        } else {
            self.banned.remove(&host_of(address));
        }
    }

    /// For the stub of a call on one client. Its client gets a [`ClientEvent::Call`](crate::ClientEvent::Call).
    pub fn client(&mut self, player: PlayerId) -> &mut dyn Outbox {
        self.mail.addressed_to(Some(player))
    }

    /// For the stub of a call on every client. Unlike Unreal's, it does not run on the server too.
    #[doc(alias = "NetMulticast")]
    pub fn multicast(&mut self) -> &mut dyn Outbox {
        self.mail.addressed_to(None)
    }

    pub(super) fn read<T>(&self, player: PlayerId, read: impl FnOnce(&Character) -> T) -> Option<T> {
        self.characters.get(&player).map(read)
    }

    fn living(&mut self, player: PlayerId) -> Option<&mut Character> {
        self.characters.get_mut(&player).filter(|character| character.died_at.is_none())
    }

    pub(super) fn next_spawn_point(&mut self) -> Point3<f32> {
        self.spawns = self.spawns.wrapping_add(1);
        self.spawn_point(self.spawns)
    }

    pub(super) fn body_at(&self, feet: Point3<f32>) -> Body {
        self.terrain.place(feet, self.end.tick().0)
    }

    /// Where a body is shown in the coming tick.
    pub(super) fn feet_of(&self, body: &Body) -> Point3<f32> {
        self.terrain.feet_of(&Body { clock: self.end.tick().0, ..*body })
    }
}
