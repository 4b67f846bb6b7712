//! The players of a server end, in the order of joining.

use std::collections::BTreeMap;

use super::player::{Player, Presence};
use super::settling::Seat;
use crate::end_error::EndError;
use crate::protocol::PlayerId;

#[derive(Default)]
pub(super) struct Players {
    /// With those who have left projectiles behind.
    pub(super) by_seat: BTreeMap<Seat, Player>,
    /// Without those, whose ids are free again.
    seats: BTreeMap<PlayerId, Seat>,
    joined: Seat,
}

impl Players {
    pub(super) fn add(&mut self, id: PlayerId, make: impl FnOnce(Seat) -> Player) -> Result<&mut Player, EndError> {
        if self.has(id) {
            return Err(EndError::IdInUse(id));
        }
        let seat = self.joined;
        self.joined += 1;
        self.seats.insert(id, seat);
        Ok(self.by_seat.entry(seat).or_insert(make(seat)))
    }

    /// Frees their id. They keep their seat until nothing of theirs is in flight.
    pub(super) fn dismiss(&mut self, id: PlayerId) -> Result<(), EndError> {
        self.get_mut(id)?.presence = Presence::Gone;
        self.seats.remove(&id);
        Ok(())
    }

    pub(super) fn has(&self, id: PlayerId) -> bool {
        self.seats.contains_key(&id)
    }

    pub(super) fn get(&self, id: PlayerId) -> Option<&Player> {
        self.by_seat.get(self.seats.get(&id)?)
    }

    pub(super) fn get_mut(&mut self, id: PlayerId) -> Result<&mut Player, EndError> {
        self.seats.get(&id).and_then(|seat| self.by_seat.get_mut(seat)).ok_or(EndError::UnknownPlayer(id))
    }

    pub(super) fn present(&mut self) -> impl Iterator<Item = &mut Player> {
        self.by_seat.values_mut().filter(|player| player.presence != Presence::Gone)
    }
}
