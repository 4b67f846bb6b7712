//! The exchange of timestamps that feeds the clock.

use std::collections::VecDeque;
use std::time::Duration;

use super::datagram::Pong;
use crate::clock::ClockSync;

const INTERVAL: Duration = Duration::from_millis(100);
/// A round trip of over this many intervals is not measured.
const REMEMBERED: usize = 64;

#[derive(Default)]
pub(super) struct Pings {
    pub(super) clock: ClockSync,
    /// Our own record of when each was sent, which the peer cannot rewrite.
    awaited: VecDeque<(u64, Duration)>,
    next_at: Duration,
    owed: Option<(u64, Duration)>,
}

impl Pings {
    /// Whether datagram `serial` should ask for a pong.
    pub(super) fn poll_ping(&mut self, serial: u64, now: Duration) -> bool {
        if now < self.next_at {
            return false;
        }
        self.next_at = now.saturating_add(INTERVAL);
        if self.awaited.len() == REMEMBERED {
            self.awaited.pop_front();
        }
        self.awaited.push_back((serial, now));
        true
    }

    pub(super) fn handle_ping(&mut self, serial: u64, now: Duration) {
        self.owed = Some((serial, now));
    }

    pub(super) fn poll_pong(&mut self, now: Duration) -> Option<Pong> {
        let (serial, received) = self.owed.take()?;
        let micros = |time: Duration| u64::try_from(time.as_micros()).unwrap_or(u64::MAX);
        Some(Pong { serial, received_micros: micros(received), held_micros: micros(now.saturating_sub(received)) })
    }

    pub(super) fn handle_pong(&mut self, pong: Pong, now: Duration) {
        let position = self.awaited.iter().position(|&(serial, _)| serial == pong.serial);
        if let Some((_, sent)) = position.and_then(|position| self.awaited.remove(position)) {
            let received = Duration::from_micros(pong.received_micros);
            let held = Duration::from_micros(pong.held_micros);
            self.clock.add_sample(sent, received, held, now);
        }
    }
}
