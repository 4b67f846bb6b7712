//! What each client is sent at the end of a tick.

use std::cell::OnceCell;

use hitreg::Tick;
use hitreg_net::{Call, MAX_PENDING_CALLS, Outbox};

use super::character::Character;
use super::player::Player;
use super::state::Match;
use crate::protocol::{CharacterState, ClientStub, CoverState, OwnState, PlayerId, SnapshotPart};

/// Unacknowledged calls beyond which changes of properties wait, and beyond which news is dropped.
const BEHIND: usize = MAX_PENDING_CALLS / 8;
const FAR_BEHIND: usize = MAX_PENDING_CALLS / 4;

/// An overflow closes a connection, which the next tick notices.
pub(super) fn send<'a>(
    game: &mut Match,
    players: impl Iterator<Item = &'a mut Player>,
    characters: &[CharacterState],
    cover: &[CoverState],
) {
    let tick = game.tick;
    let parts = OnceCell::<Vec<Call>>::new();
    for player in players {
        if player.cadence.is_due(&game.rules, tick) {
            send_snapshot(game, player, parts.get_or_init(|| snapshot_calls(tick, characters, cover)));
        }
        send_changes(game, player);
        if player.connection.unacknowledged_calls() < FAR_BEHIND {
            send_news(game, player);
        }
        game.mail.calls_for(player.id).for_each(|call| _ = player.connection.send(call.clone()));
        player.kicked_for = game.kicks.get(&player.id).cloned();
        if player.kicked_for.is_some() {
            ClientStub(&mut player.connection).kicked().ok();
        }
        player.connection.flush(game.rules.clock_at(tick));
    }
    game.launched.clear();
    game.landed.clear();
    game.wounds.clear();
    game.mail = Default::default();
}

/// Encoded once for all clients.
fn snapshot_calls(tick: Tick, characters: &[CharacterState], cover: &[CoverState]) -> Vec<Call> {
    let mut calls = Vec::new();
    for part in SnapshotPart::cut(tick, characters, cover) {
        ClientStub(&mut calls).snapshot(part).expect("parts are cut to fit");
    }
    calls
}

fn send_snapshot(game: &mut Match, player: &mut Player, parts: &[Call]) {
    let tick = game.tick;
    player.referee.handle_snapshot(tick, game.now());
    let Character { motion, health, supplies, .. } = game.character(player.entity);
    motion.tell(tick);
    let is_ahead = player.inbox.is_ahead();
    let own = OwnState {
        commands_run: player.commands_run,
        body: motion.body,
        health: *health,
        resupplies: supplies.count,
        is_ahead,
    };
    ClientStub(&mut player.connection).own_state(tick, own).expect("it is small");
    parts.iter().for_each(|part| player.connection.send(part.clone()).expect("an unreliable call is always taken"));
}

/// Those that do not fit wait for a later tick.
fn send_changes(game: &Match, player: &mut Player) {
    let room = BEHIND.saturating_sub(player.connection.unacknowledged_calls());
    for (serial, change) in game.properties.changes_after(player.replicated).take(room) {
        ClientStub(&mut player.connection).replicate(change).ok();
        player.replicated = serial;
    }
}

/// These are only drawn, so a client that is far behind goes without.
fn send_news(game: &Match, player: &mut Player) {
    let mut client = ClientStub(&mut player.connection);
    for (&(_, by), wound) in game.wounds.range((player.id, PlayerId(0))..=(player.id, PlayerId(u32::MAX))) {
        client.hurt(by, wound.amount, wound.health).ok();
    }
    for &launch in game.launched.iter().filter(|launch| launch.owner != player.id) {
        client.projectile_launched(launch).ok();
    }
    for &(owner, shot) in game.landed.iter().filter(|&&(owner, _)| owner != player.id) {
        client.projectile_ended(owner, shot).ok();
    }
}
