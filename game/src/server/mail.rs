//! A user's own calls on clients, until the tick sends them.

use hitreg_net::{Call, Outbox, SendError};

use crate::protocol::PlayerId;

#[derive(Default)]
pub(super) struct Mail {
    /// In order, each for one player or for all.
    calls: Vec<(Option<PlayerId>, Call)>,
    addressee: Option<PlayerId>,
}

impl Mail {
    pub(super) fn addressed_to(&mut self, addressee: Option<PlayerId>) -> &mut Self {
        self.addressee = addressee;
        self
    }

    pub(super) fn calls_for(&self, player: PlayerId) -> impl Iterator<Item = &Call> {
        let calls = self.calls.iter().filter(move |(addressee, _)| addressee.is_none_or(|only| only == player));
        calls.map(|(_, call)| call)
    }
}

impl Outbox for Mail {
    fn send(&mut self, call: Call) -> Result<(), SendError> {
        self.calls.push((self.addressee, call));
        Ok(())
    }
}
