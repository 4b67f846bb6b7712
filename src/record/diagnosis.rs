//! Why an engine disagrees with the server, over a whole record.

use std::collections::BTreeMap;

use nalgebra::Vector3;
use serde::Serialize;

use super::shot::ShotRecord;
use crate::evidence::{Difference, SAME_PLACE};
use crate::units::Units;

/// A fault is named if it has one in this many of the drawings that differ.
const LEAST_SHARE: u64 = 5;
/// The hitboxes whose offsets are remembered, and the examples of each sign.
const MAX_REMEMBERED: usize = 1024;

/// Finds the faults of an engine in the shots for which its clients [reported](crate::ClientEnd::report_drawing) what
/// they drew. One shot can fit several causes, so it judges them together.
#[derive(Debug, Default)]
pub struct Diagnosis {
    drawings: u64,
    tallies: BTreeMap<Sign, Tally>,
    /// By hitbox, the latest offset from its place.
    offsets: BTreeMap<String, Vector3<f32>>,
}

/// One fault of an engine.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// One of `late`, `early`, `root`, `animation`, `shape`, `axis`, `colliders` and `walls`.
    pub cause: &'static str,
    /// How many drawings show it.
    pub drawings: u64,
    /// The usual shift in time at which the boxes coincide, if they do. It is negative if an earlier moment was drawn.
    pub shift_ms: Option<i64>,
    /// What it is and how to mend it, in sentences.
    pub advice: String,
}

/// What one drawing points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Time,
    TimeOrPhase,
    Root,
    Phase,
    Shape,
    Axis,
    Inside,
    Outside,
    Trailing,
    Walls,
}

#[derive(Clone, Debug, Default)]
struct Tally {
    drawings: u64,
    /// How often each shift was found, in milliseconds.
    shifts: BTreeMap<i64, u64>,
    /// How often a drawing had these words.
    examples: BTreeMap<String, u64>,
}

impl Tally {
    fn merge(&mut self, other: &Self) {
        self.drawings += other.drawings;
        other.shifts.iter().for_each(|(&shift, count)| *self.shifts.entry(shift).or_default() += count);
        other.examples.iter().for_each(|(words, count)| *self.examples.entry(words.clone()).or_default() += count);
    }

    /// The median, if most drawings have a shift that is near it. A clip that loops also fits at others.
    fn usual_shift(&self) -> Option<i64> {
        let half = self.shifts.values().sum::<u64>() / 2;
        let mut shifts = self.shifts.iter().flat_map(|(&shift, &count)| std::iter::repeat_n(shift, count as usize));
        let median = shifts.nth(half as usize)?;
        let near: u64 = self.shifts.range(median - median.abs()..=median + median.abs()).map(|(_, count)| count).sum();
        (near * 3 > self.drawings * 2).then_some(median)
    }
}

impl Diagnosis {
    /// Takes in one shot. It ignores one that has no drawing.
    pub fn add(&mut self, shot: &ShotRecord) {
        let Some(difference) = &shot.drawn else { return };
        self.drawings += 1;
        let (sign, shift) = match *difference {
            Difference::None => return,
            Difference::Count | Difference::Size { .. } => (Sign::Shape, None),
            Difference::Time { shift } | Difference::RootTime { shift } => (Sign::Time, Some(shift)),
            Difference::TimeOrPhase { shift } => (Sign::TimeOrPhase, Some(shift)),
            Difference::Root { .. } => (Sign::Root, None),
            Difference::Pose { ref hitbox, offset, shift } => match self.repeats(hitbox, offset.into(), shot.units()) {
                true if shift.is_none() => (Sign::Shape, None),
                _ => (Sign::Phase, shift),
            },
            Difference::Axis { .. } => (Sign::Axis, None),
            Difference::Inside { .. } => (Sign::Inside, None),
            Difference::Outside { was_there_earlier: false, .. } => (Sign::Outside, None),
            Difference::Outside { was_there_earlier: true, .. } => (Sign::Trailing, None),
            Difference::Walls => (Sign::Walls, None),
        };
        let tally = self.tallies.entry(sign).or_default();
        tally.drawings += 1;
        if let Some(shift) = shift {
            *tally.shifts.entry((shift.clamp(-1.0, 1.0) * 1000.0).round() as i64).or_default() += 1;
        }
        if tally.examples.len() < MAX_REMEMBERED {
            *tally.examples.entry(difference.words(shot.units())).or_default() += 1;
        }
    }

    /// A box that is always off in the same way is badly placed, and not out of phase.
    fn repeats(&mut self, hitbox: &str, offset: Vector3<f32>, units: &Units) -> bool {
        if self.offsets.len() == MAX_REMEMBERED {
            self.offsets.clear();
        }
        let before = self.offsets.insert(hitbox.to_owned(), offset);
        before
            .is_some_and(|before| (before - offset).norm() < units.of_centimetres(SAME_PLACE).min(offset.norm()) / 5.0)
    }

    /// How many shots had a drawing.
    pub fn drawings(&self) -> u64 {
        self.drawings
    }

    /// How many of those differ from what the server judged.
    pub fn differing(&self) -> u64 {
        self.tallies.values().map(|tally| tally.drawings).sum()
    }

    /// The faults, with the most frequent first. Mend that, and record again, since one fault can hide another.
    pub fn faults(&self) -> Vec<Fault> {
        let mut merged: BTreeMap<Sign, Tally> = BTreeMap::new();
        for (&sign, tally) in &self.tallies {
            merged.entry(self.meaning(sign)).or_default().merge(tally);
        }
        let frequent = merged.iter().filter(|(_, tally)| tally.drawings * LEAST_SHARE >= self.differing());
        let mut faults: Vec<Fault> = frequent.map(|(&sign, tally)| fault(sign, tally)).collect();
        faults.sort_by_key(|fault| std::cmp::Reverse(fault.drawings));
        faults
    }

    /// What a sign means beside all the others.
    fn meaning(&self, sign: Sign) -> Sign {
        let count = |sign: Sign| self.tallies.get(&sign).map_or(0, |tally| tally.drawings);
        let of_rays = [Sign::Axis, Sign::Inside, Sign::Outside, Sign::Trailing].map(count).iter().sum::<u64>();
        // A ray ends where a trailing collider has just been. One of another size is met on every side alike.
        let is_trailing =
            count(Sign::Trailing) * LEAST_SHARE >= of_rays && count(Sign::Trailing) > 3 * count(Sign::Outside);
        match sign {
            Sign::TimeOrPhase if count(Sign::Time) > count(Sign::Phase) => Sign::Time,
            Sign::TimeOrPhase => Sign::Phase,
            Sign::Axis | Sign::Inside | Sign::Outside | Sign::Trailing if count(Sign::Axis) * 3 >= of_rays => {
                Sign::Axis
            }
            Sign::Axis | Sign::Inside | Sign::Outside | Sign::Trailing if is_trailing => Sign::Trailing,
            Sign::Axis | Sign::Inside | Sign::Outside | Sign::Trailing => Sign::Shape,
            sign => sign,
        }
    }
}

fn fault(sign: Sign, tally: &Tally) -> Fault {
    let shift_ms = tally.usual_shift();
    let by = shift_ms.map(|millis| format!(" by {} ms", millis.abs())).unwrap_or_default();
    let (cause, advice) = match sign {
        Sign::Time if tally.shifts.iter().map(|(shift, &count)| shift.signum() * count as i64).sum::<i64>() < 0 => (
            "late",
            format!("The root is late{by}, beside the view that the shot names. Fire at the frame that you drew, after its characters have moved, and add no smoothing."),
        ),
        Sign::Time => (
            "early",
            format!("The root is early{by}, beside the view that the shot names. Fire at the frame that you drew, and do not extrapolate."),
        ),
        Sign::Root => ("root", "The root is not drawn where the snapshots put it. Draw it by the frame's own blend.".to_owned()),
        Sign::Phase | Sign::TimeOrPhase => {
            ("animation", format!("The animation is out of phase{by}. Pose the skeleton from the frame's two snapshots, and read its bones after they have updated."))
        }
        Sign::Shape | Sign::Inside | Sign::Outside => {
            ("shape", "A hitbox has another size, shape or place in the engine than in the layout.".to_owned())
        }
        Sign::Axis => ("axis", "A hitbox lies along another axis in the engine. Give the layout's capsules that axis.".to_owned()),
        Sign::Trailing => (
            "colliders",
            "The boxes are drawn rightly, but the engine's colliders trail them. Trace after they have moved, and do not make them kinematic bodies.".to_owned(),
        ),
        Sign::Walls => ("walls", "The engine has other walls than the server, or its ray has another mask.".to_owned()),
    };
    let example = tally.examples.iter().max_by_key(|&(_, count)| count).map_or("", |(words, _)| words);
    Fault { cause, drawings: tally.drawings, shift_ms, advice: format!("{advice} For example, {example}.") }
}

impl Difference {
    /// A clause that can follow "For example,".
    pub(super) fn words(&self, units: &Units) -> String {
        let moment =
            |shift: f64| format!("{:.0} ms {}", shift.abs() * 1000.0, if shift < 0.0 { "earlier" } else { "later" });
        match self {
            Self::None => "the boxes were those that the server judged".to_owned(),
            Self::Count => "the number of hitboxes was not the layout's".to_owned(),
            Self::Size { hitbox } => format!("the {hitbox} had another size"),
            Self::Time { shift } | Self::TimeOrPhase { shift } => format!("the boxes were those of {}", moment(*shift)),
            Self::RootTime { shift } => format!("the pose was right, on the root of {}", moment(*shift)),
            Self::Root { distance } => {
                format!("the root was turned or {} off, at no recorded place", units.fine(*distance))
            }
            Self::Pose { shift: Some(shift), .. } => format!("the pose was that of {}", moment(*shift)),
            Self::Pose { hitbox, offset, .. } => {
                format!("the {hitbox} was {} from its place on the root", units.fine(Vector3::from(*offset).norm()))
            }
            Self::Axis { hitbox, axis: Some(axis) } => {
                format!("the engine's ray met the {hitbox} as a capsule along {axis:?}")
            }
            Self::Axis { hitbox, axis: None } => format!("the {hitbox} was in its place, but turned"),
            Self::Inside { hitbox } => format!("the engine's ray went on into the {hitbox} that it drew"),
            Self::Outside { hitbox, was_there_earlier: true } => {
                format!("the engine's ray met the {hitbox} where that had just been")
            }
            Self::Outside { hitbox, .. } => format!("the engine's ray ended outside the {hitbox} that it drew"),
            Self::Walls => "only one of the two ends had a wall on the ray".to_owned(),
        }
    }
}
