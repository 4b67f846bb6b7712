//! Cutting a payload into pieces that each fit a call, and putting it together again.

use std::collections::BTreeMap;

use hitreg_net::MAX_CALL_BYTES;
use serde::{Deserialize, Serialize};

use crate::time::Tick;

/// This leaves room for a piece's own numbers, and for a usual header in the same datagram.
const PIECE_BYTES: usize = MAX_CALL_BYTES - 56;
const MAX_PIECES: u8 = 64;
pub(crate) const MAX_PAYLOAD_BYTES: usize = PIECE_BYTES * MAX_PIECES as usize;
/// Payloads that may be incomplete at once. The oldest makes way.
const MAX_INCOMPLETE: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    pub(crate) tick: Tick,
    index: u8,
    count: u8,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Piece {
    /// An empty payload is one empty piece.
    pub(crate) fn cut(tick: Tick, mut payload: Vec<u8>) -> impl Iterator<Item = Self> {
        let count = payload.len().div_ceil(PIECE_BYTES).max(1) as u8;
        (0..count).map(move |index| {
            let rest = payload.split_off(payload.len().min(PIECE_BYTES));
            Self { tick, index, count, bytes: std::mem::replace(&mut payload, rest) }
        })
    }
}

/// The pieces that have arrived of each tick's payload.
#[derive(Default)]
pub(crate) struct Assembly(BTreeMap<Tick, Vec<Option<Vec<u8>>>>);

impl Assembly {
    pub(crate) fn add(&mut self, piece: Piece) {
        if self.0.len() > MAX_INCOMPLETE {
            self.0.pop_first();
        }
        let places = self.0.entry(piece.tick).or_insert_with(|| vec![None; piece.count.clamp(1, MAX_PIECES).into()]);
        if let Some(place) = places.get_mut(usize::from(piece.index)) {
            *place = Some(piece.bytes);
        }
    }

    pub(crate) fn is_whole(&self, tick: Tick) -> bool {
        self.0.get(&tick).is_some_and(|places| places.iter().all(Option::is_some))
    }

    pub(crate) fn take(&mut self, tick: Tick) -> Vec<u8> {
        let pieces = self.0.remove(&tick).into_iter().flatten().flatten();
        pieces.collect::<Vec<Vec<u8>>>().concat()
    }
}
