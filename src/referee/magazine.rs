//! The ammunition of one weapon.

use crate::weapons::Weapon;

/// A reload is booked as it starts, and what is left of it is taken back if it is cut short. Times are in commands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Magazine {
    /// Rounds taken from the magazine, and from the reserve.
    spent: u32,
    drawn: u32,
    /// The rounds of the latest reload, and the time that each takes if they go in one by one.
    loading: u32,
    round_time: Option<f64>,
    reloaded_at: f64,
}

impl Magazine {
    /// The rounds that are still on their way in.
    fn pending(&self, now: f64) -> u32 {
        match self.round_time {
            _ if now >= self.reloaded_at => 0,
            // A hair less, or rounding could make a round one command late.
            Some(time) => self.loading.min(((self.reloaded_at - now) / time - 1e-9).ceil() as u32),
            None => self.loading,
        }
    }

    pub(super) fn is_reloading(&self, now: f64) -> bool {
        now < self.reloaded_at
    }

    /// The shots that it can fire now. `None` if they are endless.
    pub(super) fn rounds(&self, now: f64, weapon: &Weapon) -> Option<u32> {
        let left = weapon.magazine?.saturating_sub(self.spent).saturating_sub(self.pending(now));
        Some(if self.is_reloading(now) && self.round_time.is_none() { 0 } else { left })
    }

    /// Without the rounds of a reload that has begun.
    pub(super) fn reserve(&self, weapon: &Weapon) -> Option<u32> {
        Some(weapon.reserve?.saturating_sub(self.drawn))
    }

    pub(super) fn spend(&mut self, now: f64) {
        if self.round_time.is_some() {
            self.cancel_reload(now);
        }
        self.spent = self.spent.saturating_add(1);
    }

    pub(super) fn is_empty(&self, weapon: &Weapon) -> bool {
        weapon.magazine.is_some_and(|magazine| self.spent >= magazine)
    }

    /// Returns false if it is full, or the reserve is spent.
    pub(super) fn reload(&mut self, now: f64, weapon: &Weapon, tick_rate: f64) -> bool {
        let refill = self.reserve(weapon).map_or(self.spent, |reserve| reserve.min(self.spent));
        if refill == 0 {
            return false;
        }
        let time = weapon.reload_time * tick_rate;
        self.spent -= refill;
        self.drawn = self.drawn.saturating_add(refill);
        self.loading = refill;
        self.round_time = weapon.reloads_by_round.then_some(time);
        self.reloaded_at = now + if weapon.reloads_by_round { time * f64::from(refill) } else { time };
        true
    }

    pub(super) fn cancel_reload(&mut self, now: f64) {
        let pending = self.pending(now);
        self.spent += pending;
        self.drawn = self.drawn.saturating_sub(pending);
        self.loading = 0;
        self.reloaded_at = self.reloaded_at.min(now);
    }

    pub(super) fn resupply(&mut self) {
        *self = Self { spent: 0, drawn: 0, loading: 0, ..*self };
    }
}
