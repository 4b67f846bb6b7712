//! The server's side of one client's transport.

use std::time::Duration;

use hitreg::PlayerId;
use hitreg_net::Transport;

/// A silence that is worth a line in the log.
const STALL: Duration = Duration::from_secs(1);

pub(super) struct Peer {
    pub(super) transport: Box<dyn Transport>,
    /// The serial number of the last change of a property that it was sent.
    pub(super) replicated: u64,
    pub(super) kicked_for: Option<String>,
    /// Such a peer is in the match only to be told so, and the mode never hears of it.
    pub(super) is_banned: bool,
    pub(super) heard_at: Duration,
    stalled_for: Option<Duration>,
}

impl Peer {
    pub(super) fn new(transport: impl Transport + 'static, now: Duration, is_banned: bool) -> Self {
        Self {
            transport: Box::new(transport),
            replicated: 0,
            kicked_for: None,
            is_banned,
            heard_at: now,
            stalled_for: None,
        }
    }

    pub(super) fn log_stalls(&mut self, id: PlayerId, now: Duration) {
        let silence = now.saturating_sub(self.heard_at);
        match self.stalled_for {
            None if silence > STALL => tracing::info!(player = id.0, "stalled: nothing was heard for {STALL:?}"),
            Some(stall) if silence <= STALL => tracing::info!(player = id.0, "heard again after {stall:.1?}"),
            _ => {}
        }
        self.stalled_for = Some(silence).filter(|&silence| silence > STALL);
    }
}
