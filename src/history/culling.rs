//! Which of one character's hitboxes a trace may reach: by their spheres, and then by their boxes, four at a time.

use wide::f32x4;

use crate::frame::{FramePackage, Place, Size};
use crate::geometry::{FourBoxes, Probe, take_nearest};

/// The hitboxes that one word has bits for.
const RUN: usize = u64::BITS as usize;
/// Two rotations whose dot product is less are half a turn apart, so rounding chooses which way round a blend goes.
const OPPOSED: f32 = 1e-4;

/// Two frames that are blended in the world.
pub(super) struct Blend<'a> {
    places: [&'a [Place]; 2],
    sizes: [&'a [Size]; 2],
    enabled: u128,
    fraction: f32x4,
}

impl<'a> Blend<'a> {
    #[inline]
    pub(super) fn new([older, newer]: [&'a FramePackage; 2], fraction: f32) -> Self {
        let count = older.places().all().len();
        Self {
            places: [&older.places().all()[..count], &newer.places().all()[..count]],
            sizes: [&older.form.sizes[..count], &newer.form.sizes[..count]],
            enabled: older.form.enabled,
            fraction: f32x4::splat(fraction),
        }
    }

    /// As [`Sample::search`](super::Sample::search).
    #[inline]
    pub(super) fn search(&self, probe: &Probe, mut within: f32, mut meet: impl FnMut(usize) -> f32) {
        let count = self.places[0].len();
        for first in (0..count).step_by(RUN) {
            let last = count.min(first + RUN) - 1;
            let are_near = |[x, y, z, radii]: [f32x4; 4]| u64::from(probe.enter_spheres(&[x, y, z], radii).0);
            let [older, newer] = self.places.map(|places| places[first..last + 1].as_chunks::<4>().0);
            let mut near = 0;
            for (four, (older, newer)) in older.iter().zip(newer).enumerate() {
                near |= are_near(self.spheres([older, newer], [0, 1, 2, 3])) << (4 * four);
            }
            let rest = first + 4 * older.len();
            if rest <= last {
                near |= are_near(self.spheres(self.places, [rest, last.min(rest + 1), last, last])) << (rest - first);
            }
            near &= (self.enabled >> first) as u64;

            let mut untested = near;
            let mut reached = 0;
            let mut entries = [0.0; RUN];
            while untested != 0 {
                let indices = [(); 4].map(|()| {
                    let index = last.min(first + untested.trailing_zeros() as usize);
                    untested &= untested.wrapping_sub(1);
                    index
                });
                let (bits, enter) = probe.enter_boxes(&self.boxes(indices));
                for (lane, index) in indices.into_iter().enumerate() {
                    reached |= u64::from(bits >> lane & 1) << (index % RUN);
                    entries[index % RUN] = enter.as_array()[lane];
                }
            }
            reached &= near;
            while let Some(lane) = take_nearest(&mut reached, &entries, within) {
                within = meet(first + lane);
            }
        }
    }

    #[inline(always)]
    fn spheres(&self, [older, newer]: [&[Place]; 2], [a, b, c, d]: [usize; 4]) -> [f32x4; 4] {
        let blend = |index: usize| older[index][0] + (newer[index][0] - older[index][0]) * self.fraction;
        f32x4::transpose([blend(a), blend(b), blend(c), blend(d)])
    }

    #[inline(always)]
    fn boxes(&self, indices: [usize; 4]) -> FourBoxes {
        let [a, b, c, d] = indices;
        let rotations = |places: &[Place]| f32x4::transpose([places[a][1], places[b][1], places[c][1], places[d][1]]);
        let from = rotations(self.places[0]);
        let to = rotations(self.places[1]);
        let dot = from[0] * to[0] + from[1] * to[1] + (from[2] * to[2] + from[3] * to[3]);
        let rotation = |part: usize| from[part] + (to[part].flipsign(dot) - from[part]) * self.fraction;

        let [x, y, z, radii] = self.spheres(self.places, indices);
        let larger = |index: usize| self.sizes[0][index].half.fast_max(self.sizes[1][index].half);
        let [length, width, height, _] = f32x4::transpose([larger(a), larger(b), larger(c), larger(d)]);
        // A cube around its sphere holds it whichever way it has turned.
        let least = radii & dot.abs().simd_lt(f32x4::splat(OPPOSED));
        FourBoxes {
            centres: [x, y, z],
            rotations: [rotation(0), rotation(1), rotation(2), rotation(3)],
            halves: [length.fast_max(least), width.fast_max(least), height.fast_max(least)],
        }
    }
}
