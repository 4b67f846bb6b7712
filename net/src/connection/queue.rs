//! Calls as they lie in a datagram: each after a head that gives its length.

use super::call::MAX_PENDING_CALLS;

/// A head below this is the length itself. From here on, its last three bits and the next byte are the length.
const LONG: u8 = 0x78;
/// A head from this on stands for the call's first byte too: four bits of that, and three of the length of the rest.
const TINY: u8 = 0x80;
/// About one datagram.
const FIRST_BYTES: usize = 1024;
/// What a call's head can take.
pub(super) const HEAD_BYTES: usize = 2;

/// Calls that wait to be sent, end to end, so that repeating them is one copy.
#[derive(Default)]
pub(super) struct Queue {
    bytes: Vec<u8>,
    count: usize,
}

/// A run of calls. It ends early at one that is empty or cut short.
#[derive(Clone, Copy, Default)]
pub(super) struct Calls<'a>(pub(super) &'a [u8]);

/// A call's first byte, and the rest.
#[derive(Clone, Copy)]
pub(super) struct CallBytes<'a>(u8, &'a [u8]);

impl CallBytes<'_> {
    pub(super) fn to_vec(self) -> Vec<u8> {
        [&[self.0], self.1].concat()
    }
}

impl Queue {
    pub(super) fn push(&mut self, call: &[u8]) {
        if self.bytes.capacity() == 0 {
            self.bytes.reserve(FIRST_BYTES);
        }
        let [high, low] = (call.len() as u16).to_be_bytes();
        let (head, body): (&[u8], &[u8]) = match *call {
            [first @ 0..16, ref rest @ ..] if rest.len() < 8 => (&[TINY | first << 3 | rest.len() as u8], rest),
            _ if call.len() < LONG.into() => (&[low], call),
            _ => (&[LONG | high, low], call),
        };
        self.bytes.extend_from_slice(head);
        self.bytes.extend_from_slice(body);
        self.count += 1;
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn is_full(&self) -> bool {
        self.count == MAX_PENDING_CALLS
    }

    pub(super) fn calls(&self) -> Calls<'_> {
        Calls(&self.bytes)
    }

    /// The queue must have that many.
    pub(super) fn drop_first(&mut self, count: usize) {
        let mut rest = self.calls();
        rest.by_ref().take(count).for_each(drop);
        self.bytes.drain(..self.bytes.len() - rest.0.len());
        self.count -= count;
    }
}

impl<'a> Iterator for Calls<'a> {
    type Item = CallBytes<'a>;

    fn next(&mut self) -> Option<CallBytes<'a>> {
        let (first, length, rest) = match *self.0 {
            [head @ TINY..=u8::MAX, ref rest @ ..] => ((head - TINY) >> 3, usize::from(head & 7) + 1, rest),
            [head @ LONG..TINY, low, first, ref rest @ ..] => (first, u16::from_be_bytes([head & 7, low]).into(), rest),
            [head @ 0..LONG, first, ref rest @ ..] => (first, head.into(), rest),
            _ => return None,
        };
        let (arguments, rest) = rest.split_at_checked(length.checked_sub(1)?)?;
        self.0 = rest;
        Some(CallBytes(first, arguments))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_of_every_length_come_back_after_heads_of_the_least_size() {
        for first in [0, 15, 16, 255] {
            for length in 1..=1027 {
                let call: Vec<u8> = std::iter::once(first).chain((1..length).map(|byte| byte as u8)).collect();
                let mut queue = Queue::default();
                (0..3).for_each(|_| queue.push(&call));
                queue.drop_first(1);
                assert_eq!(queue.calls().map(CallBytes::to_vec).collect::<Vec<_>>(), [&call[..]; 2]);
                let added = if first < 16 && length <= 8 { 0 } else { 1 + usize::from(length >= 120) };
                assert_eq!(queue.calls().0.len(), 2 * (length + added));
            }
        }
    }
}
