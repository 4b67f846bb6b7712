//! Rounding the hitboxes that a shot did not come near, which are most of a record.

use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use rapier3d::prelude::Cuboid;

use super::shot::ShotRecord;
use crate::evidence::Body;
use crate::frame::BoxInformation;
use crate::geometry::{Solid, Trace};
use crate::layout::HitboxShape;
use crate::units::Units;

/// Centimetres that one step of a location is at most.
const LONGEST_STEP: f32 = 0.2;
/// A quaternion is scaled so that its largest part is this many steps. That turns it by less than 0.4 degrees.
const TURN_STEPS: f32 = 256.0;

/// A location and a quaternion as whole numbers.
pub(super) type Steps = [i64; 7];

/// What rounded boxes lie on.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// A power of two, so that its multiples are exact.
    pub(super) step: f32,
}

impl Grid {
    pub(super) fn of(units: &Units) -> Self {
        Self { step: libm::exp2f(libm::log2f(units.of_centimetres(LONGEST_STEP)).floor()) }
    }

    pub(super) fn steps(self, placed: &BoxInformation) -> Steps {
        let turn = placed.rotation.coords;
        let [x, y, z] = (placed.location.coords / self.step).into();
        let [i, j, k, w] = (turn * (TURN_STEPS / turn[turn.iamax()])).into();
        [x, y, z, i, j, k, w].map(|steps| steps.round() as i64)
    }

    pub(super) fn placed(self, steps: Steps, extent: Vector3<f32>) -> BoxInformation {
        let [x, y, z, i, j, k, w] = steps.map(|steps| steps as f32);
        let rotation = UnitQuaternion::try_new(Quaternion::new(w, i, j, k), 0.0).unwrap_or_default();
        BoxInformation { location: (Vector3::new(x, y, z) * self.step).into(), rotation, extent }
    }

    /// Blending leaves the last bits of an extent uneven, so it takes the `usual` one where that is as good.
    fn round(self, placed: &mut BoxInformation, usual: Option<&Vector3<f32>>) {
        let usual = usual.filter(|usual| (*usual - placed.extent).amax() < self.step);
        *placed = self.placed(self.steps(placed), *usual.unwrap_or(&placed.extent));
    }
}

impl ShotRecord {
    /// It leaves cover as it is, and any box on which a verdict could depend.
    pub(super) fn round(&mut self) {
        let grid = Grid::of(&self.units);
        let traces = self.request.as_ref().map(|request| request.traces()).unwrap_or_default();
        let Some(evidence) = &mut self.evidence else { return };
        let extents = evidence.bodies.first().map(extents_of).unwrap_or_default();
        for (index, placed) in self.seen_boxes.iter_mut().flatten().enumerate() {
            grid.round(placed, extents.get(index));
        }
        for body in &mut evidence.bodies {
            let extents = extents_of(body);
            let is_exact = decisive(body, &traces, grid);
            for posture in body.frames.iter_mut().chain(&mut body.before) {
                let boxes = posture.boxes.iter_mut().enumerate().filter(|&(index, _)| !is_exact[index]);
                boxes.for_each(|(index, placed)| grid.round(placed, extents.get(index)));
            }
            for posture in &mut body.motion {
                posture.boxes.iter_mut().enumerate().for_each(|(index, placed)| grid.round(placed, extents.get(index)));
            }
        }
    }
}

fn extents_of(body: &Body) -> Vec<Vector3<f32>> {
    body.frames.iter().take(1).flat_map(|frame| &frame.boxes).map(|placed| placed.extent).collect()
}

/// For each part, whether rounding it could change what `traces` meet.
fn decisive(body: &Body, traces: &[Trace], grid: Grid) -> Vec<bool> {
    let is_decisive = |(index, placed): (usize, &BoxInformation)| {
        let moved = body.before.as_ref().map_or(0.0, |before| (before.boxes[index].location - placed.location).norm());
        let margin = 4.0 * grid.step + 0.02 * placed.extent.norm() + moved;
        let grown = Cuboid::new(placed.extent.add_scalar(margin).into());
        let solid = Solid { shape: &grown, pose: placed.pose() };
        body.parts[index].shape == HitboxShape::Cover || traces.iter().any(|trace| solid.cast(trace).is_some())
    };
    body.blended().iter().enumerate().map(is_decisive).collect()
}
