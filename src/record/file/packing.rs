//! A shot's boxes, which are most of a record, as small whole numbers.
//!
//! Those on which a verdict could depend stay exact, and so does cover.

use integer_encoding::VarInt;
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use rapier3d::prelude::Cuboid;
use serde::{Deserialize, Serialize};

use crate::evidence::{Body, Posture};
use crate::frame::BoxInformation;
use crate::geometry::{Solid, Trace};
use crate::layout::HitboxShape;
use crate::record::shot::ShotRecord;

/// Centimetres that one step of a location is at most.
const LONGEST_STEP: f32 = 0.2;
/// A quaternion is scaled so that its largest part is this many steps. That turns it by less than 0.4 degrees.
const TURN_STEPS: f32 = 256.0;

/// A location and a quaternion as whole numbers.
type Steps = [i64; 7];

/// A shot whose lists of boxes are empty, and all of those lists but their steps.
#[derive(Serialize, Deserialize)]
pub(super) struct Packed {
    pub(super) shot: ShotRecord,
    /// A power of two, so that its multiples are exact.
    step: f32,
    lists: Vec<PackedBoxes>,
}

#[derive(Serialize, Deserialize)]
struct PackedBoxes {
    /// Unless they are those of the list before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extents: Option<Vec<Vector3<f32>>>,
    /// Version 2 has them here.
    #[serde(default, skip_serializing)]
    steps: Option<Vec<i64>>,
    /// By their position in the list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    exact: Vec<(usize, BoxInformation)>,
}

/// The list before.
#[derive(Default)]
struct Reference {
    extents: Vec<Vector3<f32>>,
    steps: Vec<Steps>,
}

impl Packed {
    /// Also returns the steps of every box, as varints.
    pub(super) fn new(mut shot: ShotRecord) -> (Self, Vec<u8>) {
        let step = libm::exp2f(libm::log2f(shot.units.of_centimetres(LONGEST_STEP)).floor());
        let traces = shot.request.as_ref().map(|request| request.traces()).unwrap_or_default();
        let mut reference = Reference::default();
        let mut bytes: Vec<u8> = Vec::new();
        let mut pack = |boxes: &mut Vec<BoxInformation>, exact: &[usize]| {
            reference.pack(std::mem::take(boxes), exact, step, &mut bytes)
        };
        let mut lists = Vec::from_iter(shot.seen_boxes.as_mut().map(|boxes| pack(boxes, &[])));
        for body in shot.evidence.iter_mut().flat_map(|evidence| &mut evidence.bodies) {
            let exact = decisive(body, &traces, step);
            lists.extend(judged(body).map(|posture| pack(&mut posture.boxes, &exact)));
            lists.extend(body.motion.iter_mut().map(|posture| pack(&mut posture.boxes, &[])));
        }
        (Self { shot, step, lists }, bytes)
    }

    /// Returns `None` if its lists do not fit its shot.
    pub(super) fn unpack(mut self, mut bytes: &[u8]) -> Option<ShotRecord> {
        let mut reference = Reference::default();
        let mut lists = self.lists.into_iter();
        let mut unpack = |boxes: &mut Vec<BoxInformation>| {
            *boxes = reference.unpack(lists.next()?, self.step, &mut bytes)?;
            Some(())
        };
        self.shot.seen_boxes.iter_mut().try_for_each(&mut unpack)?;
        for body in self.shot.evidence.iter_mut().flat_map(|evidence| &mut evidence.bodies) {
            judged(body).try_for_each(|posture| unpack(&mut posture.boxes))?;
            body.motion.iter_mut().try_for_each(|posture| unpack(&mut posture.boxes))?;
        }
        Some(self.shot)
    }
}

fn judged(body: &mut Body) -> impl Iterator<Item = &mut Posture> {
    body.frames.iter_mut().chain(&mut body.before)
}

/// The parts whose rounding could change what `traces` meet.
fn decisive(body: &Body, traces: &[Trace], step: f32) -> Vec<usize> {
    let boxes = body.blended();
    let is_decisive = |&index: &usize| {
        let placed = boxes[index];
        let before = body.before.as_ref().and_then(|before| before.boxes.get(index));
        let moved = before.map_or(0.0, |before| (before.location - placed.location).norm());
        let grown = placed.extent.add_scalar(4.0 * step + 0.02 * placed.extent.norm() + moved);
        let meets = |trace: &Trace| {
            trace.distance_to(&placed.location.coords.cast()) <= grown.norm().into()
                && Solid { shape: &Cuboid::new(grown.into()), pose: placed.pose() }.cast(trace).is_some()
        };
        body.parts.get(index).is_some_and(|part| part.shape == HitboxShape::Cover) || traces.iter().any(meets)
    };
    (0..boxes.len()).filter(is_decisive).collect()
}

impl Reference {
    fn pack(&mut self, boxes: Vec<BoxInformation>, exact: &[usize], step: f32, bytes: &mut Vec<u8>) -> PackedBoxes {
        // Blending leaves the last bits of an extent uneven.
        let is_alike = |(placed, extent): (&BoxInformation, &Vector3<f32>)| (placed.extent - extent).amax() < step;
        let is_new = boxes.len() != self.extents.len() || !boxes.iter().zip(&self.extents).all(is_alike);
        if is_new {
            self.extents = boxes.iter().map(|placed| placed.extent).collect();
        }
        let mut steps: Vec<Steps> = Vec::with_capacity(boxes.len());
        let mut varint = [0; 10];
        for placed in &boxes {
            let own = steps_of(placed, step);
            for (own, guess) in own.iter().zip(self.guess(is_new, true, &steps)) {
                let length = own.wrapping_sub(guess).encode_var(&mut varint);
                bytes.extend(&varint[..length]);
            }
            steps.push(own);
        }
        self.steps = steps;
        let exact = exact.iter().filter_map(|&index| Some((index, *boxes.get(index)?))).collect();
        PackedBoxes { extents: is_new.then(|| self.extents.clone()), steps: None, exact }
    }

    fn unpack(&mut self, packed: PackedBoxes, step: f32, bytes: &mut &[u8]) -> Option<Vec<BoxInformation>> {
        let is_new = packed.extents.is_some();
        self.extents = packed.extents.unwrap_or_else(|| std::mem::take(&mut self.extents));
        let mut old_steps = packed.steps.map(Vec::into_iter);
        let mut steps: Vec<Steps> = Vec::new();
        for _ in 0..self.extents.len() {
            let mut own = self.guess(is_new, old_steps.is_none(), &steps);
            for part in &mut own {
                *part = part.wrapping_add(old_steps.as_mut().map_or_else(|| take_varint(bytes), Iterator::next)?);
            }
            steps.push(own);
        }
        let mut boxes =
            Vec::from_iter(steps.iter().zip(&self.extents).map(|(&own, &extent)| placed(own, step, extent)));
        for (index, placed) in packed.exact {
            *boxes.get_mut(index)? = placed;
        }
        self.steps = steps;
        Some(boxes)
    }

    /// What the steps of the box that follows `earlier` in its list are counted from.
    ///
    /// With new extents that is the box before it, and otherwise the same box in the list before. Since version 3 that
    /// box `moves` as far as the one before it has.
    fn guess(&self, has_new_extents: bool, moves: bool, earlier: &[Steps]) -> Steps {
        if has_new_extents {
            return earlier.last().copied().unwrap_or_default();
        }
        let mut guess = self.steps[earlier.len()];
        if let (Some(last), true) = (earlier.last(), moves) {
            let was = self.steps[earlier.len() - 1];
            (0..3).for_each(|axis| guess[axis] = guess[axis].wrapping_add(last[axis].wrapping_sub(was[axis])));
        }
        guess
    }
}

fn take_varint(bytes: &mut &[u8]) -> Option<i64> {
    let (number, length) = i64::decode_var(bytes)?;
    *bytes = &bytes[length..];
    Some(number)
}

fn steps_of(placed: &BoxInformation, step: f32) -> Steps {
    let turn = placed.rotation.coords;
    let [x, y, z] = (placed.location.coords / step).into();
    let [i, j, k, w] = (turn * (TURN_STEPS / turn[turn.iamax()])).into();
    // As `round`, which is a call on most processors.
    [x, y, z, i, j, k, w].map(|steps| (f64::from(steps) + 0.5_f64.copysign(steps.into())) as i64)
}

fn placed(steps: Steps, step: f32, extent: Vector3<f32>) -> BoxInformation {
    let [x, y, z, i, j, k, w] = steps.map(|steps| steps as f32);
    let rotation = UnitQuaternion::try_new(Quaternion::new(w, i, j, k), 0.0).unwrap_or_default();
    BoxInformation { location: (Vector3::new(x, y, z) * step).into(), rotation, extent }
}
