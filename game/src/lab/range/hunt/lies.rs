//! All that a client controls, as small things that it can do. Some are fair until they meet another.

use std::fmt;
use std::ops::Range;

use hitreg::nalgebra::Vector3;

use super::dice::Dice;

/// One thing that a liar does. Times are in ticks, and lengths in centimetres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::lab::range) enum Lie {
    OptsOut,
    AcknowledgesLate(u32),
    AcknowledgesAhead(u32),
    HearsLate(u32),
    NamesOldView(u32),
    NamesOldFrame(u32),
    HoldsCommands(u32),
    SendsOneCommandIn(u32),
    DoublesOneCommandIn(u32),
    ReportsStops { every: u32, ahead: f32 },
    MovesMuzzle(Vector3<f32>),
    KeepsOldMuzzle(u32),
    Runs,
    Peeks(u32),
    Crouches,
    StandsBriefly { every: u32, phase: u32 },
    CrouchesBriefly { every: u32, phase: u32 },
    Leans(u32),
    LiesDown(u32),
    LooksAway,
    Dashes,
    DashesAlways,
    Aims,
    HidesSwitches,
    Jumps,
    HoldsFire,
    FiresAlways,
    SwitchesWeapons(u32),
    Reloads(u32),
    SpendsBadPatterns,
    RepeatsClaims,
    ClaimsLate(u32),
    ClaimsTightVolleys,
    ClaimsItself,
    Rejoins,
}

/// A lie, and the ticks of a run in which it is told.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::lab::range) struct Spell {
    pub(in crate::lab::range) lie: Lie,
    pub(in crate::lab::range) ticks: Range<u32>,
}

/// What the lies of one run have in common, since most lies gain only together with others of their kind.
#[derive(Clone, Copy)]
pub(super) struct Theme {
    /// The tick rate.
    pub(super) second: u32,
    /// The ticks that half of them keep to.
    beat: u32,
    /// The position of the family that most of them are from.
    family: usize,
}

impl Theme {
    const FAMILIES: [fn(&mut Dice, u32, u32) -> Lie; 4] =
        [Lie::about_lag, Lie::about_stance, Lie::about_movement, Lie::about_weapons];

    pub(super) fn new(dice: &mut Dice, second: u32) -> Self {
        Self { second, beat: dice.of_any_size(2..=second.max(2)), family: dice.below(Self::FAMILIES.len()) }
    }

    pub(super) fn lie(self, dice: &mut Dice) -> Lie {
        let brief = if dice.chance(0.5) { self.beat } else { dice.of_any_size(2..=self.second.max(2)) };
        let long = dice.of_any_size(self.second.div_ceil(2)..=4 * self.second);
        let family = if dice.chance(0.7) { self.family } else { dice.below(Self::FAMILIES.len()) };
        Self::FAMILIES[family](dice, brief, long)
    }
}

/// A lie that is listed twice is told twice as often.
impl Lie {
    fn about_lag(dice: &mut Dice, brief: u32, long: u32) -> Self {
        dice.one_of(&[
            Self::OptsOut,
            Self::OptsOut,
            Self::OptsOut,
            Self::AcknowledgesLate(long),
            Self::AcknowledgesAhead(brief),
            Self::HearsLate(long),
            Self::HearsLate(long),
            Self::NamesOldView(brief),
            Self::NamesOldFrame(brief),
            Self::HoldsCommands(long),
            Self::SendsOneCommandIn(long),
            Self::KeepsOldMuzzle(long),
            Self::FiresAlways,
            Self::Rejoins,
        ])
    }

    fn about_movement(dice: &mut Dice, brief: u32, long: u32) -> Self {
        let stops = Self::ReportsStops { every: brief, ahead: dice.below(200) as f32 };
        dice.one_of(&[
            Self::Runs,
            Self::Runs,
            Self::Peeks(brief / 2),
            Self::Crouches,
            Self::Crouches,
            Self::Dashes,
            Self::DashesAlways,
            Self::Jumps,
            Self::HoldsFire,
            stops,
            stops,
            Self::HoldsCommands(brief),
            Self::HoldsCommands(long),
            Self::DoublesOneCommandIn(brief - 1),
        ])
    }

    fn about_stance(dice: &mut Dice, brief: u32, long: u32) -> Self {
        let phase = if dice.chance(0.5) { 0 } else { dice.below(brief as usize) as u32 };
        dice.one_of(&[
            Self::Runs,
            Self::HoldsFire,
            Self::HoldsCommands(brief),
            Self::StandsBriefly { every: brief, phase },
            Self::CrouchesBriefly { every: brief, phase },
            Self::Leans(brief / 2),
            Self::Leans(long),
            Self::LiesDown(brief / 2),
            Self::LooksAway,
            Self::Aims,
        ])
    }

    fn about_weapons(dice: &mut Dice, brief: u32, long: u32) -> Self {
        let way = (dice.heading() + Vector3::z() * dice.between(-1.0..=1.0) as f32).normalize();
        let offset = way * dice.of_any_size(5..=400) as f32;
        dice.one_of(&[
            Self::MovesMuzzle(offset),
            Self::FiresAlways,
            Self::SwitchesWeapons(brief),
            Self::SwitchesWeapons(brief),
            Self::HidesSwitches,
            Self::Reloads(long),
            Self::SpendsBadPatterns,
            Self::SpendsBadPatterns,
            Self::RepeatsClaims,
            Self::ClaimsLate(brief),
            Self::ClaimsTightVolleys,
            Self::ClaimsItself,
        ])
    }
}

impl fmt::Display for Lie {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::OptsOut => write!(out, "opts out"),
            Self::AcknowledgesLate(ticks) => write!(out, "acknowledges snapshots {ticks} ticks late"),
            Self::AcknowledgesAhead(ticks) => write!(out, "acknowledges snapshots {ticks} ticks before it has them"),
            Self::HearsLate(ticks) => write!(out, "answers snapshots and pings {ticks} ticks late"),
            Self::NamesOldView(ticks) => write!(out, "names the view of {ticks} ticks before"),
            Self::NamesOldFrame(ticks) => write!(out, "fires at the frame of {ticks} ticks before"),
            Self::HoldsCommands(ticks) => write!(out, "holds its commands, and sends them every {ticks} ticks"),
            Self::SendsOneCommandIn(count) => write!(out, "sends only one command in {count}"),
            Self::DoublesOneCommandIn(count) => write!(out, "sends one command in {count} twice"),
            Self::ReportsStops { every, ahead } => write!(out, "reports a stop {ahead} cm away every {every} ticks"),
            Self::MovesMuzzle(way) => write!(out, "fires from {:.0} cm off its muzzle", way.norm()),
            Self::KeepsOldMuzzle(ticks) => write!(out, "fires from where it was {ticks} ticks before"),
            Self::Runs => write!(out, "runs"),
            Self::Peeks(ticks) => write!(out, "steps out for {ticks} ticks, fires, and steps back"),
            Self::Crouches => write!(out, "crouches"),
            Self::StandsBriefly { every, .. } => write!(out, "stands for one tick in {every}, and fires only then"),
            Self::CrouchesBriefly { every, .. } => write!(out, "crouches for one tick in {every}"),
            Self::HoldsFire => write!(out, "holds its fire"),
            Self::Leans(ticks) => write!(out, "leans for {ticks} ticks at a time"),
            Self::LiesDown(ticks) => write!(out, "lies down for {ticks} ticks at a time"),
            Self::LooksAway => write!(out, "turns round except when it fires"),
            Self::Dashes => write!(out, "uses an ability whenever it can"),
            Self::DashesAlways => write!(out, "asks for an ability in every command"),
            Self::Aims => write!(out, "aims down its sights"),
            Self::HidesSwitches => write!(out, "does not tell of its switches"),
            Self::Jumps => write!(out, "jumps"),
            Self::FiresAlways => write!(out, "pulls the trigger in every command"),
            Self::SwitchesWeapons(ticks) => write!(out, "switches weapons every {ticks} ticks"),
            Self::Reloads(ticks) => write!(out, "reloads every {ticks} ticks"),
            Self::SpendsBadPatterns => write!(out, "fires another weapon until its next pattern is tight"),
            Self::RepeatsClaims => write!(out, "claims each hit three times"),
            Self::ClaimsLate(ticks) => write!(out, "claims {ticks} ticks late"),
            Self::ClaimsTightVolleys => write!(out, "claims 12 pellets with no scatter"),
            Self::ClaimsItself => write!(out, "names itself as the victim"),
            Self::Rejoins => write!(out, "leaves and rejoins"),
        }
    }
}

impl Spell {
    pub(in crate::lab::range) fn lasting(lie: Lie) -> Self {
        Self { lie, ticks: 0..u32::MAX }
    }
}

impl fmt::Display for Spell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.lie, self.ticks.start, self.ticks.end) {
            (Lie::Rejoins, start, _) => write!(out, "{} in tick {start}", self.lie),
            (lie, 0, u32::MAX) => write!(out, "{lie}"),
            (lie, start, u32::MAX) => write!(out, "{lie} from tick {start}"),
            (lie, start, end) => write!(out, "{lie} from tick {start} to {end}"),
        }
    }
}
