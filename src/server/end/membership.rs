//! Who is in the match, who lives, and what they carry.

use rand_pcg::rand_core::Rng;

use super::{Phase, ServerEnd};
use crate::end_error::EndError;
use crate::game::Game;
use crate::protocol::{ClientStub, Launch, PlayerId, Status, VERSION};
use crate::server::player::{Player, Presence};

impl<G: Game> ServerEnd<G> {
    /// Adds a living player under an id that no other player has. Pose them in every snapshot from now on.
    pub fn join(&mut self, id: PlayerId) -> Result<(), EndError> {
        if id.is_projectile() {
            return Err(EndError::IdInUse(id));
        }
        let others = self.players.by_seat.iter().filter(|other| other.id != id);
        let in_flight: Vec<Launch> = others.flat_map(|other| other.shots.launches()).collect();
        let seed = self.seeds.next_u64();
        let player = self.players.add(id, |seat| Player::new(seat, id, &self.context, seed))?;
        let mut client = ClientStub(&mut player.channel);
        client.version(VERSION)?;
        client.welcome(id, seed, self.offer)?;
        for launch in in_flight.into_iter().take(hitreg_net::MAX_PENDING_CALLS / 4) {
            client.projectile_launched(launch)?;
        }
        self.context.settlements.departed.remove(&id);
        // The projectiles of whoever had the id before are not the newcomer's.
        self.players.by_seat.iter_mut().filter(|other| other.id == id).for_each(|other| other.entity = None);
        // No shot at whoever had the id before may reach the newcomer.
        if self.context.stage.entity(id).is_some() || self.lives.is_dead(id) {
            self.respawn(id);
            self.set_team(id, None);
        }
        Ok(())
    }

    /// Has a player sent every tick's snapshot, as suits the host of a listen server.
    pub fn send_every_tick(&mut self, player: PlayerId) -> Result<(), EndError> {
        self.players.get_mut(player)?.cadence.is_host = true;
        Ok(())
    }

    /// Removes a player whose connection has closed. They take no more hits, and their projectiles fly on.
    pub fn leave(&mut self, player: PlayerId) -> Result<(), EndError> {
        self.players.dismiss(player)?;
        self.context.settlements.departed.insert(player);
        self.context.news.datagrams.retain(|&(addressee, _)| addressee != player);
        Ok(())
    }

    /// Runs no more of a player's calls, and tells them so at the end of the tick. They have
    /// [left](crate::server::Event::Left) in the next.
    pub fn kick(&mut self, player: PlayerId) -> Result<(), EndError> {
        let presence = &mut self.players.get_mut(player)?.presence;
        if *presence == Presence::Playing {
            *presence = Presence::Kicked;
        }
        Ok(())
    }

    /// Ends a character's life. They take no more hits, and fire no more but for a trade. Their projectiles fly on.
    ///
    /// A record gives the kill to the last shot that hurt them, if that was within 0.1 s.
    pub fn die(&mut self, character: PlayerId) {
        let killer = self.context.settlements.take_killer(character);
        if let (Some((shooter, command)), Some(victim), false) =
            (killer, self.context.stage.entity(character), self.lives.is_dead(character))
        {
            for player in self.players.by_seat.iter_mut().filter(|player| player.id == shooter) {
                player.shots.recorder.hear_kill(command, victim);
            }
        }
        if self.phase == Phase::Hits {
            self.context.settlements.note_kill(character);
        }
        self.declare(character, |status| status.is_dead = true);
        // Their client runs on until it hears, and may trade from there.
        self.shove(character);
    }

    /// Starts a character's next life, wherever the next snapshot puts them. It has full magazines and no charge, and
    /// no shot at or by an earlier life reaches into it.
    pub fn respawn(&mut self, character: PlayerId) {
        self.declare(character, |status| {
            status.respawns = status.respawns.wrapping_add(1);
            status.is_dead = false;
        });
        if let Ok(player) = self.players.get_mut(character) {
            player.respawns.grant(self.context.tick);
            player.trail.note_surprise(self.context.tick, true);
        }
    }

    /// Declares that a character's next pose does not follow from the last, so that the two are never blended.
    pub fn teleport(&mut self, character: PlayerId) {
        self.declare(character, |status| status.teleports = status.teleports.wrapping_add(1));
        if let Ok(player) = self.players.get_mut(character) {
            player.trail.note_surprise(self.context.tick, true);
        }
    }

    /// Declares that something moves a player which their client cannot predict, such as a platform, a bump or an
    /// explosion of your own. Call it before each turn that is so moved is played. Until their client has heard, they
    /// may fire from where it has them. A hit's knockback needs no such call, and it has no effect on
    /// [`play_with`](Self::play_with), whose whereabouts are your own.
    pub fn shove(&mut self, player: PlayerId) {
        if let Ok(player) = self.players.get_mut(player) {
            player.trail.note_surprise(self.context.tick, false);
        }
    }

    /// Puts a character on a team, for [`Rulebook::teammates`](crate::referee::Rulebook::teammates), healing and cover. A
    /// shot goes by the teams that its shooter saw, and a projectile keeps the one that fired it.
    pub fn set_team(&mut self, character: PlayerId, team: Option<u8>) {
        if self.lives.statuses.get(&character).and_then(|status| status.team) != team {
            self.declare(character, |status| status.team = team);
        }
    }

    /// Fills each of a player's weapons that has a `reserve`, as a pickup would.
    pub fn resupply(&mut self, player: PlayerId) -> Result<(), EndError> {
        self.players.get_mut(player)?.resupplies.grant(self.context.tick);
        Ok(())
    }

    /// Says which weapons a player has, through every life. Until you do, they have every one. They hold one at a time,
    /// which at first is the first that needs holding, and one that is new to them comes loaded.
    ///
    /// It counts from the command in which their client hears of it, so no honest shot is refused. A weapon that is taken
    /// away stops working after one window at the latest.
    pub fn set_loadout(&mut self, player: PlayerId, weapons: &[&str]) -> Result<(), EndError> {
        let mut owned: Vec<u8> = Vec::new();
        for name in weapons {
            let weapon = self.context.rulebook.find_weapon(name)?;
            if !owned.contains(&weapon) {
                owned.push(weapon);
            }
        }
        self.players.get_mut(player)?.loadouts.grant(self.context.tick, owned);
        Ok(())
    }

    /// The names of the weapons that a player has been given, or of every weapon.
    pub fn loadout(&self, player: PlayerId) -> Vec<&str> {
        let weapons = &self.context.rulebook.weapons;
        match self.players.get(player).map(|player| &player.loadouts.latest) {
            Some(Some(owned)) => owned.iter().map(|&weapon| weapons[usize::from(weapon)].name.as_str()).collect(),
            Some(None) => weapons.iter().map(|weapon| weapon.name.as_str()).collect(),
            None => Vec::new(),
        }
    }

    fn declare(&mut self, character: PlayerId, change: impl FnOnce(&mut Status)) {
        let status = self.lives.change(character, self.context.tick, change);
        self.context.stage.declare(character, status);
    }
}
