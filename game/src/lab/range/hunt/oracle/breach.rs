//! What no player may do.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::lab::range) enum Invariant {
    ClearLine,
    Muzzle,
    Stance,
    DeadShooter,
    Speed,
    Hover,
    RateOfFire,
    Ammunition,
    Damage,
    Scatter,
    Loadout,
    Cooldown,
    HonestHits,
}

#[derive(Clone, Debug)]
pub(in crate::lab::range) struct Breach {
    pub(in crate::lab::range) invariant: Invariant,
    pub(in crate::lab::range) what: String,
}

impl Invariant {
    pub(in crate::lab::range) fn name(self) -> &'static str {
        match self {
            Self::ClearLine => "clear-line",
            Self::Muzzle => "muzzle",
            Self::Stance => "stance",
            Self::DeadShooter => "dead-shooter",
            Self::Speed => "speed",
            Self::Hover => "hover",
            Self::RateOfFire => "rate-of-fire",
            Self::Ammunition => "ammunition",
            Self::Damage => "damage",
            Self::Scatter => "scatter",
            Self::Loadout => "loadout",
            Self::Cooldown => "cooldown",
            Self::HonestHits => "honest-hits",
        }
    }

    /// Returns a breach if it `is_broken`.
    pub(super) fn check(self, is_broken: bool, what: impl FnOnce() -> String) -> Result<(), Breach> {
        if is_broken { Err(Breach { invariant: self, what: what() }) } else { Ok(()) }
    }
}
