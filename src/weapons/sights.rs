//! What aiming down a weapon's sights does.

/// What aiming down a weapon's sights does. Each share takes effect evenly as they come up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "ADS")]
pub struct Sights {
    /// The seconds that they take to come up, and to go down.
    pub time: f64,
    /// The share of all scatter that is left. Default: 1.
    pub scatter: f32,
    /// The share of the recoil that is left. Default: 1.
    pub recoil: f32,
    /// The share of the player's speed that is left. Default: 1.
    pub speed: f32,
}

impl Sights {
    /// Sights that change nothing yet.
    pub fn new(time: f64) -> Self {
        Self { time, scatter: 1.0, recoil: 1.0, speed: 1.0 }
    }

    pub(crate) fn raised_by(self, share: f32) -> Self {
        let [scatter, recoil, speed] = [self.scatter, self.recoil, self.speed].map(|full| 1.0 + (full - 1.0) * share);
        Self { scatter, recoil, speed, ..self }
    }
}
