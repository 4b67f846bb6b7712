//! Undoing what a link does to the order and number of datagrams.

use std::collections::{BTreeMap, VecDeque};

use super::call::MAX_PENDING_CALLS;
use super::datagram::{MAX_CALLS, Sequence};
use super::queue::Calls;

/// Hands out reliable calls once and in order.
#[derive(Default)]
pub(super) struct InOrder {
    /// How many have arrived without a gap.
    received: u64,
    ready: VecDeque<Vec<u8>>,
    early: BTreeMap<u64, Vec<u8>>,
}

impl InOrder {
    pub(super) fn received(&self) -> u64 {
        self.received
    }

    /// A call beyond the window is not acknowledged, so it comes again when there is room.
    pub(super) fn insert(&mut self, first: Sequence, calls: Calls) {
        let ahead = first.ahead_of(self.received);
        let known = ahead.min(0).unsigned_abs();
        let first_new = self.received + ahead.max(0).unsigned_abs() as u64;
        let window_end = self.received + (MAX_PENDING_CALLS - self.ready.len()) as u64;
        for (sequence, call) in (first_new..window_end).zip(calls.skip(known)) {
            if sequence == self.received && self.early.is_empty() {
                self.ready.push_back(call.to_vec());
                self.received += 1;
            } else {
                self.early.entry(sequence).or_insert_with(|| call.to_vec());
            }
        }
        while let Some(call) = self.early.remove(&self.received) {
            self.ready.push_back(call);
            self.received += 1;
        }
    }

    pub(super) fn waiting(&self) -> usize {
        self.ready.len()
    }

    pub(super) fn pop(&mut self) -> Option<Vec<u8>> {
        self.ready.pop_front()
    }
}

// Only a datagram that is among the last 128 is read, which keeps its sequence numbers within what 16 bits can tell.
const _: () = assert!(u128::BITS as usize * MAX_CALLS + 2 * MAX_PENDING_CALLS < i16::MAX as usize);

/// Remembers which of the last 128 datagrams have arrived.
#[derive(Default)]
pub(super) struct SeenSerials {
    newest: u64,
    /// Bit `n` is serial `newest - n`.
    seen: u128,
}

impl SeenSerials {
    /// False for a repeat, and for one too old to tell.
    pub(super) fn is_first_copy(&mut self, serial: u64) -> bool {
        let shift = |bits: u128, by: u64| u32::try_from(by).ok().and_then(|by| bits.checked_shl(by)).unwrap_or(0);
        if serial > self.newest {
            self.seen = shift(self.seen, serial - self.newest);
            self.newest = serial;
        }
        let bit = shift(1, self.newest - serial);
        let is_first = bit & !self.seen != 0;
        self.seen |= bit;
        is_first
    }
}
