//! What the client does with the events of its end, and with the game's own calls.

use hitreg::client::Event;

use super::driver::Client;
use super::events::ClientEvent;
use crate::protocol::{Change, NewsHandler, NewsStub, PlayerId};

/// Events that are kept for a caller who does not poll. Older ones make way.
const MAX_EVENTS: usize = 16_384;

impl Client {
    pub(super) fn run_events(&mut self) {
        while let Some(event) = self.end.poll_event() {
            let event = self.run_event(event);
            self.events.extend(event);
        }
        // Others' properties change when the view reaches them, so that they are what the server takes as seen.
        while let Some(change) = self.replicas.poll_due(self.view().map(|view| view.older())) {
            self.apply(change);
        }
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
        if self.ending().is_some() {
            self.transport = None;
        }
    }

    /// Returns what the caller is to hear of it.
    fn run_event(&mut self, event: Event) -> Option<ClientEvent> {
        Some(match event {
            Event::Datagram(datagram) => {
                self.transport.as_mut()?.send(&datagram);
                return None;
            }
            Event::Call(call) if call.is_for::<NewsStub>() => ClientEvent::Malformed(self.dispatch(&call).err()?),
            Event::Call(call) => ClientEvent::Call(call),
            Event::Fired(shot) => ClientEvent::Fired(shot),
            Event::Sighted(sighted) => ClientEvent::Sighted(sighted),
            Event::Seen(shot, hits) => ClientEvent::Seen(shot, hits),
            Event::Landed { shot, last_step, hit_time, .. } => ClientEvent::Landed { shot, last_step, hit_time },
            Event::Judged(shot, reply) => ClientEvent::Judged(shot, reply),
            Event::Denied { shot, hits, reply, .. } => ClientEvent::Denied { shot, hits, reply },
            Event::HitsRefused { shot, reason, overruled, .. } => ClientEvent::HitsRefused { shot, reason, overruled },
            Event::Audited(shot, hits) => ClientEvent::Audited(shot, hits),
            Event::Malformed(error) => ClientEvent::Malformed(error),
            _ => return None,
        })
    }

    fn apply(&mut self, change: Change) {
        let characters = self.end.newest().map_or(&[][..], |newest| &newest.snapshot.characters);
        let is_in_match = |player: PlayerId| characters.iter().any(|character| character.id == player);
        self.events.extend(self.replicas.apply(change, is_in_match));
    }
}

impl NewsHandler for Client {
    fn hurt(&mut self, by: PlayerId, amount: f32, health: f32) {
        self.events.push_back(ClientEvent::Hurt { by, amount, health });
    }

    fn replicate(&mut self, change: Change) {
        if Some(change.player) == self.player() { self.apply(change) } else { self.replicas.delay(change) }
    }
}
