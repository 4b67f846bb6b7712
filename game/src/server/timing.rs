//! Choosing the moment in which a player's shots are judged.

use hitreg::HitTime;

use super::caller::Caller;
use crate::protocol::{Reason, Sight};
use crate::rules::RewindBy;

impl Caller<'_> {
    /// The moment in which the server's method judges what this player does.
    pub(super) fn hit_time(&self, sight: Sight) -> Result<HitTime, Reason> {
        let rules = &self.game.rules;
        let delay = |millis: u16| (f64::from(millis) / 1000.0).min(rules.max_delay());
        match (rules.rewind_by, sight) {
            _ if !self.is_rewound() => Ok(HitTime::Present),
            (_, Sight::OptedOut { millis }) if rules.correct_opted_out => Ok(self.game.ago(delay(millis))),
            (_, Sight::OptedOut { .. }) => Ok(HitTime::Present),
            _ if rules.opt_out => Err(Reason::WrongTime),
            (RewindBy::Snapshots, Sight::View(view)) => Ok(view.into()),
            (RewindBy::Timestamp | RewindBy::SingleTrip, Sight::Time(time)) => Ok(time.into()),
            (RewindBy::Tick, Sight::Tick(tick)) => Ok(tick.into()),
            (RewindBy::Ping, Sight::Delay { millis }) => Ok(self.game.ago(self.player.ping() + delay(millis))),
            _ => Err(Reason::WrongTime),
        }
    }

    /// False if nothing at all is corrected for this player.
    pub(super) fn is_rewound(&self) -> bool {
        let rules = &self.game.rules;
        rules.rewind_by != RewindBy::None && rules.max_ping.is_none_or(|max_ping| self.player.ping() <= max_ping)
    }
}
