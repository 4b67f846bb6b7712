//! What one player has said about the moments that it drew.

use std::collections::VecDeque;

use hitreg::{HitTime, ViewCheck};

use crate::protocol::{Reason, ReportedTime};
use crate::rules::Rules;

pub(super) struct ReportedTimes {
    pub(super) check: ViewCheck,
    /// The interpolation delay that is granted to a client which sends no view.
    pub(super) delay: f64,
    /// Of the latest commands, oldest first.
    pub(super) recent: VecDeque<(ReportedTime, Result<HitTime, Reason>)>,
}

impl ReportedTimes {
    pub(super) fn new(rules: &Rules) -> Self {
        let check = ViewCheck::new(&rules.history, rules.max_delay());
        Self { check, delay: *rules.interpolation_delay.start(), recent: VecDeque::new() }
    }
}
