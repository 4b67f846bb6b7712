//! The players of a server end, in the order of joining.

use foldhash::HashMap;

use super::player::{Player, Presence};
use super::settling::Seat;
use crate::end_error::EndError;
use crate::protocol::PlayerId;

#[derive(Default)]
pub(super) struct Players {
    /// With those who have left projectiles behind.
    pub(super) by_seat: Vec<Player>,
    /// Without those, whose ids are free again.
    seats: HashMap<PlayerId, Seat>,
}

impl Players {
    pub(super) fn add(&mut self, id: PlayerId, make: impl FnOnce(Seat) -> Player) -> Result<&mut Player, EndError> {
        if self.has(id) {
            return Err(EndError::IdInUse(id));
        }
        let seat = self.by_seat.len();
        self.seats.insert(id, seat);
        self.by_seat.push(make(seat));
        Ok(&mut self.by_seat[seat])
    }

    /// Frees their id. They keep their seat until nothing of theirs is in flight.
    pub(super) fn dismiss(&mut self, id: PlayerId) -> Result<(), EndError> {
        self.get_mut(id)?.presence = Presence::Gone;
        self.seats.remove(&id);
        Ok(())
    }

    /// Removes those for whom `stays` is false. The others move up, so no settlement may be waiting.
    pub(super) fn retain(&mut self, stays: impl FnMut(&mut Player) -> bool) {
        let before = self.by_seat.len();
        self.by_seat.retain_mut(stays);
        if self.by_seat.len() == before {
            return;
        }
        for (seat, player) in self.by_seat.iter_mut().enumerate() {
            player.shots.seat = seat;
            if player.presence != Presence::Gone {
                self.seats.insert(player.id, seat);
            }
        }
    }

    pub(super) fn has(&self, id: PlayerId) -> bool {
        self.seats.contains_key(&id)
    }

    pub(super) fn get(&self, id: PlayerId) -> Option<&Player> {
        self.by_seat.get(*self.seats.get(&id)?)
    }

    pub(super) fn get_mut(&mut self, id: PlayerId) -> Result<&mut Player, EndError> {
        self.seats.get(&id).and_then(|&seat| self.by_seat.get_mut(seat)).ok_or(EndError::UnknownPlayer(id))
    }

    pub(super) fn present(&mut self) -> impl Iterator<Item = &mut Player> {
        self.by_seat.iter_mut().filter(|player| player.presence != Presence::Gone)
    }
}
