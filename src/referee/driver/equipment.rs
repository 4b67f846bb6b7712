//! What a command does with weapons and abilities, besides firing.

use super::Referee;
use crate::referee::armoury::Armoury;
use crate::referee::foul::Foul;

impl Referee {
    /// As [`Armoury::set_loadout`], by the weapons' positions in the rulebook.
    pub fn set_loadout(&mut self, weapons: impl IntoIterator<Item = usize>) {
        self.armoury.set_loadout(weapons);
    }

    /// The player's weapons and cooldowns.
    pub fn armoury(&self) -> &Armoury {
        &self.armoury
    }

    /// As [`Armoury::handle`], for the latest command.
    pub fn handle_weapon(&mut self, switch_to: Option<usize>, aims: bool) {
        self.duties.has_handling = true;
        if let Some((command, _)) = self.ledger.latest_command() {
            self.armoury.handle(command, switch_to, aims);
        }
    }

    /// As [`Armoury::use_ability`], for the latest command.
    pub fn handle_ability(&mut self, ability: usize) -> Result<(), Foul> {
        let (command, _) = self.ledger.latest_command().ok_or(Foul::Cooldown)?;
        self.armoury.use_ability(command, ability)
    }

    /// Notes whose trigger is down in the latest command, for weapons that charge.
    pub fn handle_hold(&mut self, weapon: Option<usize>) {
        self.duties.has_holds = true;
        if let Some((command, _)) = self.ledger.latest_command() {
            self.armoury.hold(command, weapon);
        }
    }

    /// As [`Armoury::note_movement`], for the latest command. Call it after that command's shot.
    pub fn handle_movement(&mut self, share: f32, seconds: f64) {
        self.duties.has_movement = true;
        if let Some((command, _)) = self.ledger.latest_command() {
            self.armoury.note_movement(command, share, seconds);
        }
    }

    /// As [`Armoury::resupply`]. A server that has only requests calls it too.
    pub fn handle_resupply(&mut self) {
        self.armoury.resupply();
        self.requests.resupply(&self.rulebook);
    }

    pub(crate) fn handle_new_life(&mut self) {
        self.armoury.start_life();
    }
}
