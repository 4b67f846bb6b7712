//! Counting one client's refusals, and limiting what a flood of them costs.

use std::collections::BTreeMap;

use hitreg::ServerTime;

use crate::protocol::{PlayerId, Reason};

/// Refusals that are reported in a burst, which covers the shots of a long stall, and in each second after it.
const BURST: f64 = 512.0;
const A_SECOND: f64 = 16.0;

#[derive(Default)]
pub(super) struct Conduct {
    pub(super) refusals: BTreeMap<Reason, u64>,
    /// When the allowance is whole again.
    forgiven_at: f64,
}

impl Conduct {
    /// Counts and logs a refusal. False in a flood, when it is only counted and must get no reply or event.
    pub(super) fn refuse(&mut self, player: PlayerId, reason: Reason, now: ServerTime) -> bool {
        let count = self.refusals.entry(reason).or_default();
        *count += 1;
        let forgiven_at = self.forgiven_at.max(now.0) + 1.0 / A_SECOND;
        if forgiven_at - now.0 > BURST / A_SECOND {
            return false;
        }
        self.forgiven_at = forgiven_at;
        tracing::warn!(player = player.0, reason = reason.code(), count = *count, "refused: {reason}");
        true
    }
}
