//! One tick of a match, which is the answers to the events of its server end.

use std::time::Duration;

use hitreg::EndError;
use hitreg::nalgebra::Vector3;
use hitreg::referee::Foul;
use hitreg::server::{Event, HitEvent, Sight, SnapshotDue, Turn};
use hitreg_net::{Call, DecodeError, MAX_DATAGRAMS_READ};
use tracing::{field, trace_span};

use super::events::ServerEvent;
use super::facts::Fact;
use super::hit::{Combatant, ConfirmedHit};
use super::state::{Caller, Match, Notice};
use crate::protocol::{Movement, PlayerId, Reply};

impl Match {
    /// Runs the first tick that is due by `now`.
    pub(super) fn run_tick(&mut self, now: Duration) -> Result<(), EndError> {
        trace_span!("receiving").in_scope(|| self.receive(now));
        let mut until = now;
        while let Some(event) = self.end.poll(until, &self.world)? {
            match event {
                Event::Turn(turn) => self.play(turn)?,
                Event::Fired { shooter, weapon, .. } => {
                    _ = self.ask_mode(|mode, game| mode.on_fire(game, shooter, &weapon))
                }
                Event::Hit(hit) => self.take_hit(hit)?,
                Event::Call(player, call, sight) => self.run_call(player, &call, sight),
                Event::Snapshot(due) => {
                    self.end_tick(due)?;
                    // The next tick must read the transports first.
                    until = Duration::ZERO;
                }
                Event::Datagram(player, datagram) => {
                    if let Some(peer) = self.peers.get_mut(&player) {
                        peer.transport.send(&datagram);
                    }
                }
                Event::Judged { shooter, shot, reply, rewound, .. } => {
                    if let Reply::Refused(foul) = reply {
                        self.log_refusal(shooter, foul);
                    }
                    self.report(ServerEvent::Judged { shooter, shot, reply, rewound });
                }
                Event::Recorded(record) => self.report(ServerEvent::Recorded(record)),
                Event::Left(player, why) => self.remove(player, why),
                Event::Malformed(player, error) => {
                    self.log_refusal(player, Foul::Malformed);
                    self.report(ServerEvent::Malformed(player, error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn receive(&mut self, now: Duration) {
        for (&id, peer) in &mut self.peers {
            for datagram in std::iter::from_fn(|| peer.transport.receive()).take(MAX_DATAGRAMS_READ) {
                self.end.receive(id, &datagram, now);
                peer.heard_at = now;
            }
            peer.log_stalls(id, now);
        }
    }

    fn play(&mut self, turn: Turn<Movement>) -> Result<(), EndError> {
        let character = self.characters.get_mut(&turn.player).ok_or(EndError::UnknownPlayer(turn.player))?;
        let acknowledged = turn.acknowledged;
        let before = character.motion.body;
        let now = self.rules.time_of(self.end.tick());
        trace_span!("movement").in_scope(|| character.play(&self.rules, &self.terrain, now, &turn));
        if let Some(facts) = &mut self.facts {
            facts.extend(
                Fact::of_turn(&turn, [before, character.motion.body], &self.terrain).map(|fact| (turn.player, fact)),
            );
        }
        self.end.play_with(turn, &character.motion.whereabouts(&self.terrain, character.facing), &self.world)?;
        // Only now, since the shot's frame was drawn before the client took these snapshots in.
        acknowledged.into_iter().for_each(|snapshot| character.motion.acknowledge(snapshot));
        Ok(())
    }

    fn take_hit(&mut self, hit: HitEvent) -> Result<(), EndError> {
        let frames = hit.strike.hit.frames;
        let combatant = |id: PlayerId| Combatant { id, seen: self.properties.seen_in(id, frames), now: self.state(id) };
        let confirmed = ConfirmedHit {
            shooter: combatant(hit.shooter),
            victim: combatant(hit.victim),
            weapon: &hit.weapon,
            shot: hit.shot,
            strike: &hit.strike,
        };
        let missing = self.read(hit.victim, |victim| (victim.full_health - victim.health).max(0.0)).unwrap_or(0.0);
        let life_of = |game: &Self| game.characters.get(&hit.victim).map(|victim| victim.respawns);
        let life = life_of(self);
        let amount = self.ask_mode(|mode, game| mode.on_hit(game, &confirmed)).flatten();
        let amount = amount.map(|amount| if amount < -missing { -missing } else { amount });
        // The rules may have respawned them.
        if let Some(amount) = amount
            && life_of(self) == life
        {
            let HitEvent { shot, victim, .. } = hit;
            self.note(hit.shooter, || Fact::Hit {
                shot,
                victim,
                weapon: hit.weapon.clone(),
                strike: hit.strike.clone(),
            });
            self.hurt(hit.victim, hit.shooter, amount);
            if hit.strike.push != Vector3::zeros() {
                self.push(hit.victim, hit.strike.push);
            }
        }
        self.end.rule_on(hit, amount)
    }

    fn run_call(&mut self, player: PlayerId, call: &Call, sight: Sight) {
        match self.ask_mode(|mode, game| mode.on_call(Caller { game, player, sight }, call)) {
            Some(Err(error @ DecodeError::Invalid(_))) => self.kick(player, &error.to_string()),
            Some(Err(error)) => self.end.note_malformed(player, error),
            _ => {}
        }
    }

    fn end_tick(&mut self, due: SnapshotDue) -> Result<(), EndError> {
        self.drop_closed()?;
        self.respawn_those_due();
        self.ask_mode(|mode, game| mode.on_tick(game));
        self.send(due)
    }

    fn drop_closed(&mut self) -> Result<(), EndError> {
        let closed = self.peers.iter().filter(|(_, peer)| peer.transport.is_closed());
        let why =
            closed.map(|(&id, peer)| (id, peer.transport.why_closed().unwrap_or("the connection was closed").into()));
        for (id, why) in why.collect::<Vec<(PlayerId, String)>>() {
            self.end.leave(id)?;
            self.remove(id, &why);
        }
        Ok(())
    }

    fn remove(&mut self, player: PlayerId, why: &str) {
        let Some(peer) = self.peers.remove(&player) else { return };
        let why = peer.kicked_for.map_or_else(|| why.to_owned(), |reason| format!("it was kicked: {reason}"));
        tracing::info!(player = player.0, address = peer.transport.peer_address().map(field::display), "left: {why}");
        if !peer.is_banned {
            self.notify(Notice::Left(player));
        }
        self.characters.remove(&player);
        self.properties.remove(player);
        self.report(ServerEvent::Left(player));
    }

    fn respawn_those_due(&mut self) {
        let at_risk = self.characters.iter().filter(|(_, character)| character.is_dead_or_falling());
        for id in at_risk.map(|(&id, _)| id).collect::<Vec<PlayerId>>() {
            // The mode may have removed it, on hearing of another's respawn.
            let Some(character) = self.characters.get(&id) else { continue };
            let body = character.motion.body;
            let has_waited = character.died_at.is_some_and(|died| self.now().0 - died.0 >= self.rules.respawn_delay);
            // A target never falls, so it may be put anywhere.
            let has_fallen_out = body.rise < 0.0 && !body.dead && self.feet_of(&body).z <= self.bottom;
            if has_fallen_out {
                self.report(ServerEvent::FellOut(id));
            }
            if body.dead && self.characters[&id].kind.is_some() {
                self.remove_target(id);
            } else if has_fallen_out || has_waited {
                let feet = self.next_spawn_point();
                self.respawn(id, feet);
            }
        }
    }

    fn log_refusal(&self, player: PlayerId, foul: Foul) {
        let count = self.end.refusals(player).find(|&(other, _)| other == foul).map(|(_, count)| count);
        tracing::warn!(player = player.0, reason = foul.code(), count, "refused: {foul}");
    }
}
