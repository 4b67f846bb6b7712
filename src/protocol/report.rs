//! What every client is told of the shots of others.

use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

use super::ids::PlayerId;
use crate::evidence::Mark;
use crate::units::Units;
use crate::unreal::NetQuantize;

/// The marks of one report, which must fit a call.
pub(crate) const MAX_REPORTED_MARKS: usize = 24;

/// Something to draw or to sound of another player's shot: that it was fired, or what it has met.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighted {
    /// Whose shot it is.
    pub shooter: PlayerId,
    /// The weapon's name.
    pub weapon: String,
    /// Where it starts, if this is the trigger pull itself.
    pub muzzle: Option<Point3<f32>>,
    /// The shot's tracers, beams, impacts and blasts, to the nearest centimetre.
    pub marks: Vec<Mark>,
}

/// The same as it is sent. Each point is a step from the one before, which is often none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) shooter: PlayerId,
    pub(crate) weapon: u8,
    /// Whether the shooter's own client draws it already.
    pub(crate) is_predicted: bool,
    muzzle: Option<NetQuantize>,
    strokes: Vec<Stroke>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stroke {
    Line([NetQuantize; 2]),
    Beam([NetQuantize; 2]),
    Impact(NetQuantize, [i8; 3]),
    Blast(NetQuantize, f32),
}

struct Pen<'a> {
    units: &'a Units,
    at: [i32; 3],
}

impl Pen<'_> {
    fn step_to(&mut self, point: Point3<f32>) -> NetQuantize {
        let to: NetQuantize = self.units.to_wire(point.coords);
        let from = std::mem::replace(&mut self.at, to.steps());
        NetQuantize::from_steps(std::array::from_fn(|axis| self.at[axis].wrapping_sub(from[axis])))
    }

    fn step_by(&mut self, step: NetQuantize) -> Point3<f32> {
        self.at = std::array::from_fn(|axis| self.at[axis].wrapping_add(step.steps()[axis]));
        self.units.of_wire(NetQuantize::from_steps(self.at))
    }
}

impl Report {
    /// A swing's cone or arc is left to its animation.
    pub(crate) fn new(
        (shooter, weapon, is_predicted): (PlayerId, u8, bool),
        muzzle: Option<Point3<f32>>,
        marks: &[Mark],
        units: &Units,
    ) -> Self {
        let mut pen = Pen { units, at: [0; 3] };
        let muzzle = muzzle.map(|muzzle| pen.step_to(muzzle));
        let strokes = marks.iter().filter_map(|&mark| match mark {
            Mark::Line { from, to } => Some(Stroke::Line([from, to].map(|point| pen.step_to(point)))),
            Mark::Beam { from, to } => Some(Stroke::Beam([from, to].map(|point| pen.step_to(point)))),
            Mark::Impact { location, normal } => {
                Some(Stroke::Impact(pen.step_to(location), normal.map(|part| (part * 127.0).round() as i8).into()))
            }
            Mark::Blast { centre, radius } => Some(Stroke::Blast(pen.step_to(centre), radius)),
            Mark::Cone { .. } | Mark::Arc { .. } => None,
        });
        Self { shooter, weapon, is_predicted, muzzle, strokes: strokes.collect() }
    }

    pub(crate) fn has_blast(&self) -> bool {
        self.strokes.iter().any(|stroke| matches!(stroke, Stroke::Blast(..)))
    }

    pub(crate) fn read(&self, weapon: &str, units: &Units) -> Sighted {
        let mut pen = Pen { units, at: [0; 3] };
        let muzzle = self.muzzle.map(|step| pen.step_by(step));
        let marks = self.strokes.iter().map(|&stroke| match stroke {
            Stroke::Line([from, to]) => Mark::Line { from: pen.step_by(from), to: pen.step_by(to) },
            Stroke::Beam([from, to]) => Mark::Beam { from: pen.step_by(from), to: pen.step_by(to) },
            Stroke::Impact(step, normal) => {
                let normal = Vector3::from(normal).cast::<f32>().try_normalize(0.0).unwrap_or(units.up());
                Mark::Impact { location: pen.step_by(step), normal }
            }
            Stroke::Blast(step, radius) => Mark::Blast { centre: pen.step_by(step), radius },
        });
        Sighted { shooter: self.shooter, weapon: weapon.to_owned(), muzzle, marks: marks.collect() }
    }
}
