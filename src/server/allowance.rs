//! A limit on how often something is reported or done.

/// Allows a burst, and after it a steady rate.
#[derive(Debug)]
pub struct Allowance {
    burst: f64,
    a_second: f64,
    /// When it is whole again.
    restored_at: f64,
}

impl Allowance {
    /// Allows `burst` at once, and `a_second` after that.
    pub fn new(burst: f64, a_second: f64) -> Self {
        Self { burst, a_second, restored_at: 0.0 }
    }

    /// Takes one, if one is left at `now`, in seconds.
    pub fn take(&mut self, now: f64) -> bool {
        self.spend(now, 1.0)
    }

    pub(crate) fn spend(&mut self, now: f64, amount: f64) -> bool {
        let restored_at = self.restored_at.max(now) + amount / self.a_second;
        let is_left = restored_at - now <= self.burst / self.a_second;
        if is_left {
            self.restored_at = restored_at;
        }
        is_left
    }
}
