//! The rules, in the referee's terms.

use hitreg::referee::Rulebook;

use super::Rules;

/// Centimetres by which a point of a score request may be off, since it is rounded to whole ones.
const CLAIM_ROUNDING: f32 = 2.0;

impl Rules {
    pub(crate) fn rulebook(&self) -> Rulebook {
        let weapons = self.weapons.iter().map(|weapon| weapon.for_referee(self.tick_rate, self.snapshot_seconds()));
        let mut rulebook = Rulebook::new(self.tick_rate.into(), self.interpolation_delay.clone(), weapons);
        rulebook.history = self.history;
        rulebook.rounding = CLAIM_ROUNDING;
        rulebook.rewind_by = self.rewind_by;
        rulebook.opt_out = self.opt_out;
        rulebook.correct_opted_out = self.correct_opted_out;
        rulebook.max_ping = self.max_ping;
        rulebook.checks = self.checks;
        rulebook
    }
}
