//! A shot in the form that compresses well, with nothing lost.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use crate::frame::BoxInformation;
use crate::record::rounding::{Grid, Steps};
use crate::record::shot::ShotRecord;

/// A shot whose lists of boxes are empty, and those lists.
#[derive(Serialize, Deserialize)]
pub(super) struct Packed {
    pub(super) shot: ShotRecord,
    step: f32,
    lists: Vec<PackedBoxes>,
}

#[derive(Serialize, Deserialize)]
struct PackedBoxes {
    /// Unless they are those of the list before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extents: Option<Vec<Vector3<f32>>>,
    /// Seven for each box: its steps, less those of the same box in the list before. With new extents, less those of
    /// the box before it.
    steps: Vec<i64>,
    /// The boxes that are not on the grid, by their position in the list.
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
    pub(super) fn new(mut shot: ShotRecord) -> Self {
        let grid = Grid::of(&shot.units);
        let mut reference = Reference::default();
        let lists = lists_of(&mut shot).map(|boxes| reference.pack(&std::mem::take(boxes), grid)).collect();
        Self { shot, step: grid.step, lists }
    }

    /// `None` if its lists do not fit its shot.
    pub(super) fn unpack(mut self) -> Option<ShotRecord> {
        let grid = Grid { step: self.step };
        let mut reference = Reference::default();
        let mut lists = self.lists.into_iter();
        for boxes in lists_of(&mut self.shot) {
            *boxes = reference.unpack(lists.next()?, grid)?;
        }
        Some(self.shot)
    }
}

fn lists_of(shot: &mut ShotRecord) -> impl Iterator<Item = &mut Vec<BoxInformation>> {
    let bodies = shot.evidence.iter_mut().flat_map(|evidence| &mut evidence.bodies);
    let postures = bodies.flat_map(|body| body.frames.iter_mut().chain(&mut body.before).chain(&mut body.motion));
    shot.seen_boxes.iter_mut().chain(postures.map(|posture| &mut posture.boxes))
}

impl Reference {
    fn pack(&mut self, boxes: &[BoxInformation], grid: Grid) -> PackedBoxes {
        let extents: Vec<Vector3<f32>> = boxes.iter().map(|placed| placed.extent).collect();
        let steps: Vec<Steps> = boxes.iter().map(|placed| grid.steps(placed)).collect();
        let is_new = extents != self.extents;
        let mut packed = PackedBoxes { extents: is_new.then(|| extents.clone()), steps: Vec::new(), exact: Vec::new() };
        for (index, placed) in boxes.iter().enumerate() {
            let base = self.base(is_new, &steps[..index]);
            packed.steps.extend(steps[index].iter().zip(base).map(|(steps, base)| steps.wrapping_sub(base)));
            if grid.placed(steps[index], placed.extent) != *placed {
                packed.exact.push((index, *placed));
            }
        }
        *self = Self { extents, steps };
        packed
    }

    fn unpack(&mut self, packed: PackedBoxes, grid: Grid) -> Option<Vec<BoxInformation>> {
        let is_new = packed.extents.is_some();
        let extents = packed.extents.unwrap_or_else(|| std::mem::take(&mut self.extents));
        if packed.steps.len() != 7 * extents.len() {
            return None;
        }
        let mut steps: Vec<Steps> = Vec::new();
        for differences in packed.steps.chunks(7) {
            let base = self.base(is_new, &steps);
            steps.push(std::array::from_fn(|part| differences[part].wrapping_add(base[part])));
        }
        let mut boxes: Vec<_> =
            steps.iter().zip(&extents).map(|(&steps, &extent)| grid.placed(steps, extent)).collect();
        for (index, placed) in packed.exact {
            *boxes.get_mut(index)? = placed;
        }
        *self = Self { extents, steps };
        Some(boxes)
    }

    /// What the steps of the box that follows `earlier` in its list are counted from.
    fn base(&self, has_new_extents: bool, earlier: &[Steps]) -> Steps {
        if has_new_extents { earlier.last().copied().unwrap_or_default() } else { self.steps[earlier.len()] }
    }
}
