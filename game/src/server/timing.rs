//! Choosing and checking the moment in which each of a player's commands is judged.

use hitreg::internal::MAX_DELAY_GROWTH;
use hitreg::{HitTime, ServerTime, Tick};

use super::caller::Caller;
use crate::protocol::{Command, Reason, ReportedTime};
use crate::rules::RewindBy;

/// Seconds of commands for which a request can still name the moment.
pub(super) const CLAIM_WITHIN: f64 = 1.0;

impl Caller<'_> {
    /// Takes in the next command's acknowledgements, and returns the newest. Only what has been sent counts.
    pub(super) fn acknowledge(&mut self, command: &Command) -> Option<Tick> {
        let (rules, now, is_host) = (&self.game.rules, self.game.tick, self.player.is_host);
        let sent = command.acknowledged.iter().filter(|&&tick| tick < now && (is_host || rules.is_snapshot_tick(tick)));
        sent.inspect(|&&tick| self.player.reported_times.check.acknowledge(tick, rules.time_of(tick))).max().copied()
    }

    /// Takes in the time that the next command reports, and returns the moment in which that command is judged.
    pub(super) fn look(&mut self, reported: ReportedTime) -> Result<HitTime, Reason> {
        let (rules, reported_times) = (&self.game.rules, &mut self.player.reported_times);
        reported_times.check.advance(rules.tick_seconds());
        // Granted gradually, or a client could backtrack by reporting a long delay for one shot.
        reported_times.delay = match reported {
            ReportedTime::Delay { millis } | ReportedTime::OptedOut { millis } => {
                let most = (reported_times.delay + MAX_DELAY_GROWTH * rules.tick_seconds()).min(rules.max_delay());
                (f64::from(millis) / 1000.0).min(most)
            }
            _ => *rules.interpolation_delay.start(),
        };
        let checked = match reported {
            ReportedTime::View(view) => reported_times.check.check(view),
            ReportedTime::Time(time) => reported_times.check.check_time(time),
            ReportedTime::Tick(tick) => {
                reported_times.check.check_time(ServerTime(rules.time_of(tick).0 + rules.tick_seconds() / 2.0))
            }
            _ => Ok(()),
        };
        let hit_time = match checked {
            Err(error) if rules.checks.view => Err(error.into()),
            _ => self.unchecked_time(reported),
        };
        let recent = &mut self.player.reported_times.recent;
        if recent.len() as f64 * rules.tick_seconds() > CLAIM_WITHIN {
            recent.pop_front();
        }
        recent.push_back((reported, hit_time));
        hit_time
    }

    /// The moment of a request that names `reported`, and belongs to command `number`.
    pub(super) fn claimed_time(&self, number: u32, reported: ReportedTime) -> Result<HitTime, Reason> {
        let (checks, recent) = (self.game.rules.checks, &self.player.reported_times.recent);
        let age = self.player.commands_run.checked_sub(number.saturating_add(1));
        match age.and_then(|age| recent.iter().nth_back(age as usize)) {
            None if checks.projectile => Err(Reason::WrongFlightTime),
            Some(&(own, hit_time)) if own == reported => hit_time,
            Some(_) if checks.view => Err(Reason::ChangedTime),
            _ => self.unchecked_time(reported),
        }
    }

    fn unchecked_time(&self, reported: ReportedTime) -> Result<HitTime, Reason> {
        let (rules, delay) = (&self.game.rules, self.player.reported_times.delay);
        match (rules.rewind_by, reported) {
            _ if !self.is_rewound() => Ok(HitTime::Present),
            (_, ReportedTime::OptedOut { .. }) if rules.correct_opted_out => Ok(self.game.ago(delay)),
            (_, ReportedTime::OptedOut { .. }) => Ok(HitTime::Present),
            _ if rules.opt_out => Err(Reason::WrongTime),
            (RewindBy::Snapshots, ReportedTime::View(view)) => Ok(view.into()),
            (RewindBy::Timestamp | RewindBy::SingleTrip, ReportedTime::Time(time)) => Ok(time.into()),
            (RewindBy::Tick, ReportedTime::Tick(tick)) => Ok(tick.into()),
            (RewindBy::Ping, ReportedTime::Delay { .. }) => Ok(self.game.ago(self.player.ping() + delay)),
            _ => Err(Reason::WrongTime),
        }
    }

    /// False if nothing at all is corrected for this player.
    pub(super) fn is_rewound(&self) -> bool {
        let rules = &self.game.rules;
        rules.rewind_by != RewindBy::None && rules.max_ping.is_none_or(|max_ping| self.player.ping() <= max_ping)
    }
}
