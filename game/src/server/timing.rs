//! Choosing and checking the moment in which each of a player's commands is judged.

use hitreg::{HitTime, ServerTime, Tick};

use super::caller::Caller;
use crate::protocol::{Command, Reason, Sight};
use crate::rules::{MAX_DELAY_GROWTH, RewindBy};

/// Seconds of commands for which a request can still name the moment.
pub(super) const CLAIM_WITHIN: f64 = 1.0;

impl Caller<'_> {
    /// Takes in the next command's acknowledgements, and returns the newest. Only what has been sent counts.
    pub(super) fn acknowledge(&mut self, command: &Command) -> Option<Tick> {
        let (rules, now, is_host) = (&self.game.rules, self.game.tick, self.player.is_host);
        let sent = command.acknowledged.iter().filter(|&&tick| tick < now && (is_host || rules.is_snapshot_tick(tick)));
        sent.inspect(|&&tick| self.player.sights.check.acknowledge(tick, rules.time_of(tick))).max().copied()
    }

    /// Takes in the next command's sight, and returns the moment in which that command is judged.
    pub(super) fn look(&mut self, sight: Sight) -> Result<HitTime, Reason> {
        let (rules, sights) = (&self.game.rules, &mut self.player.sights);
        sights.check.advance(rules.tick_seconds());
        // Granted gradually, or a client could backtrack by reporting a long delay for one shot.
        sights.delay = match sight {
            Sight::Delay { millis } | Sight::OptedOut { millis } => {
                let most = (sights.delay + MAX_DELAY_GROWTH * rules.tick_seconds()).min(rules.max_delay());
                (f64::from(millis) / 1000.0).min(most)
            }
            _ => *rules.interpolation_delay.start(),
        };
        let checked = match sight {
            Sight::View(view) => sights.check.check(view),
            Sight::Time(time) => sights.check.check_time(time),
            Sight::Tick(tick) => {
                sights.check.check_time(ServerTime(rules.time_of(tick).0 + rules.tick_seconds() / 2.0))
            }
            _ => Ok(()),
        };
        let hit_time = match checked {
            Err(error) if rules.checks.view => Err(error.into()),
            _ => self.unchecked_time(sight),
        };
        let recent = &mut self.player.sights.recent;
        if recent.len() as f64 * rules.tick_seconds() > CLAIM_WITHIN {
            recent.pop_front();
        }
        recent.push_back((sight, hit_time));
        hit_time
    }

    /// The moment of a request that names `sight`, and belongs to command `number`.
    pub(super) fn claimed_time(&self, number: u32, sight: Sight) -> Result<HitTime, Reason> {
        let (checks, recent) = (self.game.rules.checks, &self.player.sights.recent);
        let age = self.player.commands_run.checked_sub(number.saturating_add(1));
        match age.and_then(|age| recent.iter().nth_back(age as usize)) {
            None if checks.projectile => Err(Reason::WrongFlightTime),
            Some(&(own, hit_time)) if own == sight => hit_time,
            Some(_) if checks.view => Err(Reason::ChangedTime),
            _ => self.unchecked_time(sight),
        }
    }

    fn unchecked_time(&self, sight: Sight) -> Result<HitTime, Reason> {
        let (rules, delay) = (&self.game.rules, self.player.sights.delay);
        match (rules.rewind_by, sight) {
            _ if !self.is_rewound() => Ok(HitTime::Present),
            (_, Sight::OptedOut { .. }) if rules.correct_opted_out => Ok(self.game.ago(delay)),
            (_, Sight::OptedOut { .. }) => Ok(HitTime::Present),
            _ if rules.opt_out => Err(Reason::WrongTime),
            (RewindBy::Snapshots, Sight::View(view)) => Ok(view.into()),
            (RewindBy::Timestamp | RewindBy::SingleTrip, Sight::Time(time)) => Ok(time.into()),
            (RewindBy::Tick, Sight::Tick(tick)) => Ok(tick.into()),
            (RewindBy::Ping, Sight::Delay { .. }) => Ok(self.game.ago(self.player.ping() + delay)),
            _ => Err(Reason::WrongTime),
        }
    }

    /// False if nothing at all is corrected for this player.
    pub(super) fn is_rewound(&self) -> bool {
        let rules = &self.game.rules;
        rules.rewind_by != RewindBy::None && rules.max_ping.is_none_or(|max_ping| self.player.ping() <= max_ping)
    }
}
