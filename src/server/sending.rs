//! What each client is sent at the end of a tick.

use hitreg_net::MAX_PENDING_CALLS;

use super::context::Context;
use super::lives::Lives;
use super::player::{Player, Presence};
use crate::protocol::{ClientStub, Header};

/// Unacknowledged calls beyond which a client goes without the news that is only drawn.
const FAR_BEHIND: usize = MAX_PENDING_CALLS / 4;
/// How often a kick is sent, since no later tick can repeat it.
const LAST_COPIES: usize = 4;

/// Notes that `player` is sent this tick's snapshot, and returns what goes with it.
pub(super) fn header<Own>(context: &Context, lives: &Lives, player: &mut Player, own: Own) -> Header<Own> {
    player.referee.handle_snapshot(context.tick, context.now());
    Header {
        commands_run: player.commands_run,
        ahead_by: player.inbox.ahead_by(&player.channel),
        resupplies: player.resupplies.count,
        loadout: player.loadouts.news(),
        changes: lives.changes_after(player.known),
        missiles: context.missiles.clone(),
        own,
    }
}

/// Adds this tick's news to a player's calls, and makes datagrams of them all. An overflow drops them in the next tick.
pub(super) fn flush(context: &mut Context, player: &mut Player) {
    let id = player.id;
    let is_far_behind = player.channel.unacknowledged_calls() >= FAR_BEHIND;
    let mut client = ClientStub(&mut player.channel);
    for (shot, hits) in player.shots.audited.drain(..) {
        client.shot_audited(shot, hits).ok();
    }
    if !is_far_behind {
        for &launch in context.news.launched.iter().filter(|launch| launch.owner != id) {
            client.projectile_launched(launch).ok();
        }
        for &(owner, shot) in context.news.landed.iter().filter(|&&(owner, _)| owner != id) {
            client.projectile_ended(owner, shot).ok();
        }
    }
    for call in context.reports.calls.iter().filter(|call| !(is_far_behind && call.is_reliable())) {
        player.channel.send_copy(call).ok();
    }
    let mut client = ClientStub(&mut player.channel);
    let is_last = player.presence == Presence::Kicked;
    if is_last {
        client.kicked().ok();
        player.presence = Presence::Leaving("it was kicked");
    }
    if !is_last && !player.cadence.has_datagram(&context.rulebook, context.tick) {
        return;
    }
    let now = context.clock;
    for _ in 0..if is_last { LAST_COPIES } else { 1 } {
        player.channel.flush(now, |datagram| context.news.datagrams.push_back((id, datagram.to_vec())));
    }
}
