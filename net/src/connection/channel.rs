//! Calls and clocks between two peers, with no transport.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use super::call::{Call, Delivery, SendError};
use super::datagram::{Datagram, MAX_CALLS, Room, Sequence};
use super::ordering::{InOrder, SeenSerials};
use super::outbox::Outbox;
use super::pings::Pings;
use super::queue::{CallBytes, Calls, Queue};
use crate::clock::ClockSync;
use crate::transport::MAX_DATAGRAM_BYTES;
use crate::wire::DecodeError;

/// Unreliable calls that may wait to be run. Older ones make way.
const MAX_UNRELIABLE_WAITING: usize = 256;
/// Datagrams of reliable calls in one flush. The rest wait for acknowledgements.
const MAX_RELIABLE_DATAGRAMS: usize = 8;
/// After this much silence a flush repeats only one datagram, so as not to bury a stalled link.
const QUIET_AFTER: Duration = Duration::from_millis(250);

/// One peer's reliable and unreliable calls, and the other's clock. Datagrams go in and out through your own code, and
/// a [`Connection`](crate::Connection) is the same with a transport. `now` is any steady clock of yours.
///
/// Reliable calls ride in every flush until they are acknowledged, so a lost one costs a tick, not a round trip.
#[derive(Default)]
pub struct Channel {
    pings: Pings,
    traffic: Traffic,
    last_heard: Option<Duration>,
    overflowed: bool,

    first_unacknowledged: u64,
    unacknowledged: Queue,
    unreliable_out: Queue,

    serials: SeenSerials,
    reliable_in: InOrder,
    unreliable_in: VecDeque<Vec<u8>>,
}

/// Totals since a connection was made, without the transport's own headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams sent.
    pub datagrams_sent: u64,
    /// Bytes sent.
    pub bytes_sent: u64,
    /// Bytes received.
    pub bytes_received: u64,
}

impl fmt::Debug for Channel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Channel").field("traffic", &self.traffic).finish_non_exhaustive()
    }
}

impl Channel {
    /// Takes in a datagram from the peer, or says why it was dropped.
    pub fn handle_datagram(&mut self, bytes: &[u8], now: Duration) -> Result<(), DecodeError> {
        self.traffic.bytes_received += bytes.len() as u64;
        Datagram::decode(bytes).map(|datagram| self.take_in(&datagram, now))
    }

    fn take_in(&mut self, datagram: &Datagram, now: Duration) {
        let newly_acknowledged = datagram.acknowledged.ahead_of(self.first_unacknowledged).max(0).unsigned_abs();
        // One from an earlier connection of the same peer has a serial that would make all of this one's look old.
        let most_ahead = if self.last_heard.is_some() { MAX_RELIABLE_DATAGRAMS * MAX_CALLS } else { 0 };
        let ahead = datagram.first.ahead_of(self.reliable_in.received());
        let is_stray = newly_acknowledged > self.unacknowledged.len() || ahead > most_ahead as isize;
        if is_stray || !self.serials.is_first_copy(datagram.serial) {
            return;
        }
        self.last_heard = Some(now);
        self.unacknowledged.drop_first(newly_acknowledged);
        self.first_unacknowledged += newly_acknowledged as u64;
        self.reliable_in.insert(datagram.first, datagram.reliable);
        if datagram.ping {
            self.pings.handle_ping(datagram.serial, now);
        }
        if let Some(pong) = datagram.pong {
            self.pings.handle_pong(pong, now);
        }
        self.unreliable_in.extend(datagram.unreliable.map(CallBytes::to_vec));
        self.unreliable_in.drain(..self.unreliable_in.len().saturating_sub(MAX_UNRELIABLE_WAITING));
    }

    /// As [`send`](Outbox::send), for a call that goes to several peers.
    pub fn send_copy(&mut self, call: &Call) -> Result<(), SendError> {
        match call.delivery {
            Delivery::Unreliable => self.unreliable_out.push(&call.bytes),
            Delivery::Reliable if self.overflowed || self.unacknowledged.is_full() => {
                self.overflowed = true;
                return Err(SendError::Overflow);
            }
            Delivery::Reliable => self.unacknowledged.push(&call.bytes),
        }
        Ok(())
    }

    /// The next call to run, reliable ones first. Pass it to your handler's `dispatch`.
    pub fn poll_call(&mut self) -> Option<Call> {
        let reliable = self.reliable_in.pop().map(|bytes| Call { delivery: Delivery::Reliable, bytes });
        reliable.or_else(|| self.unreliable_in.pop_front().map(|bytes| Call { delivery: Delivery::Unreliable, bytes }))
    }

    /// Gives `send` acknowledgements, unacknowledged reliable calls and queued unreliable ones, in at least one datagram.
    pub fn flush(&mut self, now: Duration, mut send: impl FnMut(&[u8])) {
        let is_quiet = self.last_heard.is_none_or(|heard| now.saturating_sub(heard) > QUIET_AFTER);
        let mut reliable_datagrams = if is_quiet { 1 } else { MAX_RELIABLE_DATAGRAMS };
        let mut reliable = self.unacknowledged.calls();
        // Its buffer is let go, so that a server's next connection takes the same one while it is still in the cache.
        let unreliable_out = std::mem::take(&mut self.unreliable_out);
        let mut unreliable = unreliable_out.calls();
        let mut first = self.first_unacknowledged;
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        loop {
            let serial = self.traffic.datagrams_sent;
            let mut room = Room::WHOLE;
            let (repeated, count) = room.take(&mut reliable);
            let datagram = Datagram {
                serial,
                acknowledged: Sequence::of(self.reliable_in.received()),
                ping: self.pings.poll_ping(serial, now),
                pong: self.pings.poll_pong(now),
                first: Sequence::of(first),
                reliable: repeated,
                unreliable: room.take(&mut unreliable).0,
            };
            let bytes = datagram.encode(&mut buffer);
            send(bytes);
            self.traffic.datagrams_sent += 1;
            self.traffic.bytes_sent += bytes.len() as u64;
            first += count as u64;
            reliable_datagrams = reliable_datagrams.saturating_sub(1);
            if reliable_datagrams == 0 {
                reliable = Calls::default();
            }
            if reliable.0.is_empty() && unreliable.0.is_empty() {
                break;
            }
        }
    }

    /// How many reliable calls await acknowledgement. At [`MAX_PENDING_CALLS`](crate::MAX_PENDING_CALLS), one more closes the connection,
    /// so hold back those that you can spare well before that.
    pub fn unacknowledged_calls(&self) -> usize {
        self.unacknowledged.len()
    }

    /// The peer's clock and the round trip.
    pub fn clock(&self) -> &ClockSync {
        &self.pings.clock
    }

    /// When a well-formed datagram last arrived.
    pub fn last_heard(&self) -> Option<Duration> {
        self.last_heard
    }

    /// How many reliable calls have arrived, and wait to be [polled](Self::poll_call).
    pub fn waiting_calls(&self) -> usize {
        self.reliable_in.waiting()
    }

    /// Whether a reliable call has [overflowed](SendError::Overflow), after which it takes no more.
    pub fn has_overflowed(&self) -> bool {
        self.overflowed
    }

    /// What has been sent and received.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }
}

impl Outbox for Channel {
    fn send(&mut self, call: Call) -> Result<(), SendError> {
        self.send_copy(&call)
    }
}
