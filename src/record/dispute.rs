//! Finding why a recorded shot is disputed.

use super::agreement::{Bullet, Effect, Fate};
use super::cause::Cause;
use super::shot::ShotRecord;
use super::way::Role;

impl ShotRecord {
    /// Why it is disputed, with each cause once. It is empty if the shot is not.
    pub fn causes(&self) -> Vec<Cause> {
        let Some((seen, comparison)) = self.comparison() else { return Vec::new() };
        let of_seen = seen.iter().zip(&comparison.fates).filter_map(|(seen, fate)| match fate {
            Fate::Confirmed => None,
            Fate::WrongBox => Some(Cause::WrongBox),
            Fate::Gone => Some(Cause::VictimDead),
            Fate::RuledOut(cause) => Some(*cause),
            Fate::Lost => Some(self.why_lost(seen)),
        });
        let mut causes: Vec<Cause> = of_seen.collect();
        causes.extend((comparison.agreement.phantom > 0).then_some(Cause::Phantom));
        causes.sort_unstable();
        causes.dedup();
        causes
    }

    fn why_lost(&self, seen: &Bullet) -> Cause {
        let was_stopped_short = self.stopped_by.as_ref().is_some_and(|obstacle| *obstacle != seen.victim);
        match self.refusal_code() {
            Some("beyond-impact") if was_stopped_short => return Cause::Blocked,
            Some(code) if !Cause::of_refusal(code).is_rightful() => return Cause::of_refusal(code),
            _ => {}
        }
        let was_dead = self.bodies().any(|(name, body)| name == seen.victim && body.is_dead);
        let is_gone = |(hit, effect): &(Bullet, Effect)| hit.victim == seen.victim && *effect == Effect::Gone;
        let has_pellets = self.request.as_ref().is_some_and(|request| request.has_pellets());
        let pellet = if has_pellets { seen.pellet.map(usize::from) } else { None };
        let mut blocks = self.contacts.iter().filter(|contact| contact.role == Role::Blocked);
        if !self.counted {
            Cause::NeverClaimed
        } else if was_dead || self.found().iter().any(is_gone) {
            Cause::VictimDead
        } else if blocks.any(|contact| pellet.is_none_or(|pellet| pellet == contact.bullet))
            || (pellet.is_none() && self.verdict.blocked_by.is_some())
        {
            Cause::Blocked
        } else {
            Cause::Missed
        }
    }
}
