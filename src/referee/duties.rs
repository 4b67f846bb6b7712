//! Noticing that a server's own code has left out a call of its referee.

use super::foul::Foul;
use crate::time::ServerTime;
use crate::weapons::Weapon;

/// Which of a referee's calls have been made.
#[derive(Clone, Debug, Default)]
pub(super) struct Duties {
    pub(super) has_commands: bool,
    pub(super) has_requests: bool,
    pub(super) has_handling: bool,
    pub(super) has_holds: bool,
    pub(super) has_movement: bool,
    /// Whether a claim has fitted the scatter of a later shot than its own.
    pub(super) has_skipped_trigger: bool,
    /// The time of the commands before those of the present tick.
    pub(super) tick_before: Option<ServerTime>,
}

impl Duties {
    pub(super) fn check_mixing(&self) -> Result<(), Foul> {
        if self.has_commands && self.has_requests { Err(Foul::Mixed) } else { Ok(()) }
    }

    /// Checks that the referee has been told all that bears on a shot of `weapon` in command number `command`.
    pub(super) fn check_for(&self, weapon: &Weapon, command: u32) -> Result<(), Foul> {
        if weapon.charges && !self.has_holds {
            return Err(Foul::Forgotten("handle_hold"));
        }
        if weapon.moving_scatter > 0.0 && command > 0 && !self.has_movement {
            return Err(Foul::Forgotten("handle_movement"));
        }
        Ok(())
    }
}
