//! What each client is sent at the end of a tick.

use hitreg::EndError;
use hitreg::server::SnapshotDue;
use hitreg_net::MAX_PENDING_CALLS;
use tracing::trace_span;

use super::facts::Fact;
use super::state::Match;
use crate::protocol::{NewsStub, OwnState, PlayerId, Snapshot};

/// Unacknowledged calls beyond which changes of properties wait, and beyond which news is dropped.
const BEHIND: usize = MAX_PENDING_CALLS / 8;
const FAR_BEHIND: usize = MAX_PENDING_CALLS / 4;

impl Match {
    /// No code of the mode runs from here on, so what is recorded is what is sent.
    pub(super) fn send(&mut self, due: SnapshotDue) -> Result<(), EndError> {
        let snapshot = trace_span!("posing").in_scope(|| self.snapshot());
        trace_span!("sending").in_scope(|| self.queue_calls());
        let tick = self.end.tick();
        let own = |id: PlayerId| {
            let character = self.characters.get_mut(&id).expect("a character lasts as long as its player");
            character.motion.tell(tick);
            OwnState { body: character.motion.body, health: character.health }
        };
        self.end.send(due, &snapshot, own, &self.world)?;
        self.properties.record(self.end.stage().timeline());
        Ok(())
    }

    fn snapshot(&mut self) -> Snapshot {
        let tick = self.end.tick();
        let states = self.characters.iter_mut().map(|(&id, character)| {
            let state = character.end_tick(id, &self.rules, &self.terrain, &self.world.animator, tick);
            self.facts.iter_mut().for_each(|facts| facts.push((id, Fact::Shown(state, character.motion.body))));
            state
        });
        Snapshot { characters: states.collect(), cover: self.cover.values().copied().collect() }
    }

    /// An overflow drops a player in the next tick.
    fn queue_calls(&mut self) {
        let mut all_wounds = std::mem::take(&mut self.wounds).into_iter().peekable();
        for (&id, peer) in &mut self.peers {
            let mut changes = self.properties.changes_after(peer.replicated).peekable();
            let mut mail = self.mail.calls_for(id).peekable();
            let wounds = std::iter::from_fn(|| all_wounds.next_if(|&((victim, _), _)| victim <= id));
            let wounds: Vec<_> = wounds.filter(|&((victim, _), _)| victim == id).collect();
            if changes.peek().is_none() && wounds.is_empty() && mail.peek().is_none() {
                continue;
            }
            let backlog = self.end.channel(id).map_or(0, |channel| channel.unacknowledged_calls());
            let Some(outbox) = self.end.outbox(id) else { continue };
            // Those that do not fit wait for a later tick.
            for (serial, change) in changes.take(BEHIND.saturating_sub(backlog)) {
                NewsStub(outbox).replicate(change).ok();
                peer.replicated = serial;
            }
            // These are only drawn, so a client that is far behind goes without.
            if backlog < FAR_BEHIND {
                for ((_, by), wound) in wounds {
                    NewsStub(outbox).hurt(by, wound.amount, wound.health).ok();
                }
            }
            mail.for_each(|call| _ = outbox.send(call.clone()));
        }
        self.mail = Default::default();
    }
}
