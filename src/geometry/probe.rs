//! A trace in `f32`, to cull four things at once.

use nalgebra::Vector3;
use wide::f32x4;

use super::bounds::{Bounds, Sphere};
use super::trace::Trace;

/// More than `f32` can be wrong by, as a share of the largest coordinate on a trace.
const ROUNDING: f64 = 2e-6;
/// In place of 0, whose inverse would make a NaN.
const LEAST_SLOPE: f32 = 1e-20;

/// The lower corners of four [`Bounds`], axis by axis, and then their upper corners negated. So a union takes the least
/// of each, whichever side a trace meets first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FourBounds([[f32x4; 3]; 2]);

/// Four turned boxes, part by part.
pub(crate) struct FourBoxes {
    pub(crate) centres: [f32x4; 3],
    /// Quaternions (x, y, z, w) of any length but 0.
    pub(crate) rotations: [f32x4; 4],
    pub(crate) halves: [f32x4; 3],
}

/// A probe may keep too much, but never too little. Each test gives a bit for each lane, and how far along it starts.
pub(crate) struct Probe {
    origin: [f32x4; 3],
    direction: [f32x4; 3],
    radius: f32x4,
    slabs: [Slab; 3],
}

/// How a trace crosses the two sides of some bounds on one axis.
struct Slab {
    /// Whether the trace meets the upper side first.
    is_falling: bool,
    /// Where it starts, on an axis that points the way that it goes: with its radius ahead, and with that behind.
    starts: [f32x4; 2],
    /// How far it goes for each unit along that axis.
    run: f32x4,
}

impl FourBounds {
    #[inline]
    pub(crate) fn new(lanes: [Bounds; 4]) -> Self {
        let corner = |corner: usize| {
            let [x, y, z, _] = f32x4::transpose([0, 1, 2, 3].map(|lane| lanes[lane].corners[corner]));
            [x, y, z]
        };
        Self([corner(0), corner(1).map(|side| -side)])
    }

    #[inline]
    pub(crate) fn lanes(&self) -> [Bounds; 4] {
        let corner = |[x, y, z]: [f32x4; 3]| f32x4::transpose([x, y, z, z]);
        let (low, high) = (corner(self.0[0]), corner(self.0[1].map(|side| -side)));
        [0, 1, 2, 3].map(|lane| Bounds { corners: [low[lane], high[lane]] })
    }

    /// Around all four.
    #[inline]
    pub(crate) fn whole(&self) -> Bounds {
        let [a, b, c, d] = self.lanes();
        a.union(&b).union(&c.union(&d))
    }
}

impl Probe {
    #[inline]
    pub(crate) fn new(trace: &Trace) -> Self {
        let furthest = trace.origin.iter().fold(0.0, |most, part| if part.abs() > most { part.abs() } else { most });
        let radius = (trace.radius * 1.001 + ROUNDING * (furthest + trace.length)) as f32;
        let narrow = |vector: &Vector3<f64>| f32x4::from_array(vector.cast().push(0.0).into());
        let origin = narrow(&trace.origin);
        let direction = narrow(&trace.direction);
        let start = origin.flipsign(direction);
        let radius = f32x4::splat(radius);
        let starts = [start + radius, start - radius];
        let run = f32x4::ONE / direction.abs().fast_max(f32x4::splat(LEAST_SLOPE));

        let spread = |vector: f32x4, axis: usize| f32x4::splat(vector.as_array()[axis]);
        let slab = |axis: usize| Slab {
            is_falling: direction.as_array()[axis].is_sign_negative(),
            starts: [spread(starts[0], axis), spread(starts[1], axis)],
            run: spread(run, axis),
        };
        Self {
            origin: each_axis(|axis| spread(origin, axis)),
            direction: each_axis(|axis| spread(direction, axis)),
            radius,
            slabs: [slab(0), slab(1), slab(2)],
        }
    }

    #[inline]
    pub(crate) fn may_reach(&self, bounds: &Bounds, within: f32) -> bool {
        self.enter_bounds([&FourBounds::new([*bounds; 4])], within).0 != 0
    }

    pub(crate) fn may_reach_sphere(&self, sphere: &Sphere, within: f32) -> bool {
        let centres = [0, 1, 2].map(|axis| f32x4::splat(sphere.centre[axis]));
        let (lanes, entries) = self.enter_spheres(&centres, f32x4::splat(sphere.radius));
        lanes != 0 && entries.as_array()[0] <= within
    }

    /// For the union of `parts`, lane by lane.
    #[inline(always)]
    pub(crate) fn enter_bounds<const N: usize>(&self, parts: [&FourBounds; N], within: f32) -> (u32, f32x4) {
        let mut enter = f32x4::ZERO;
        let mut leave = f32x4::splat(within);
        for (axis, slab) in self.slabs.iter().enumerate() {
            let side = |is_upper: bool| {
                let of = |part: &FourBounds| part.0[usize::from(is_upper)][axis];
                parts[1..].iter().fold(of(parts[0]), |least, part| least.fast_min(of(part)))
            };
            enter = enter.fast_max((side(slab.is_falling) - slab.starts[0]) * slab.run);
            leave = leave.fast_min((-side(!slab.is_falling) - slab.starts[1]) * slab.run);
        }
        (enter.simd_le(leave).to_bitmask(), enter)
    }

    #[inline]
    pub(crate) fn enter_spheres(&self, centres: &[f32x4; 3], radii: f32x4) -> (u32, f32x4) {
        let offset = self.offsets(centres);
        // The cross product, since the difference of two squares would cancel at long range.
        let aside = cross(offset, self.direction);
        let reach = radii + self.radius;
        (dot(aside, aside).simd_le(reach * reach).to_bitmask(), dot(offset, self.direction) - reach)
    }

    #[inline]
    pub(crate) fn enter_boxes(&self, boxes: &FourBoxes) -> (u32, f32x4) {
        // Measuring from where it passes each centre keeps the numbers small.
        let offset = self.offsets(&boxes.centres);
        let abreast = dot(offset, self.direction);
        let passing = each_axis(|axis| self.direction[axis] * abreast - offset[axis]);

        let [x, y, z, w] = boxes.rotations;
        let scale = f32x4::splat(2.0) / (dot([x, y, z], [x, y, z]) + w * w);
        let localize = |vector: [f32x4; 3]| {
            let across = cross(vector, [x, y, z]);
            let inward = cross(across, [x, y, z]);
            each_axis(|axis| vector[axis] + (across[axis] * w + inward[axis]) * scale)
        };
        let passing = localize(passing);
        let direction = localize(self.direction);

        let mut enter = -abreast;
        let mut leave = f32x4::splat(f32::MAX);
        for axis in 0..3 {
            let inverse = f32x4::ONE / direction[axis].abs().fast_max(f32x4::splat(LEAST_SLOPE));
            let past_centre = passing[axis].flipsign(direction[axis]);
            let half = boxes.halves[axis] + self.radius;
            enter = enter.fast_max((-half - past_centre) * inverse);
            leave = leave.fast_min((half - past_centre) * inverse);
        }
        (enter.simd_le(leave).to_bitmask(), abreast + enter)
    }

    #[inline]
    fn offsets(&self, centres: &[f32x4; 3]) -> [f32x4; 3] {
        each_axis(|axis| centres[axis] - self.origin[axis])
    }
}

#[inline(always)]
fn each_axis(part: impl Fn(usize) -> f32x4) -> [f32x4; 3] {
    [part(0), part(1), part(2)]
}

#[inline(always)]
fn dot([x, y, z]: [f32x4; 3], [u, v, w]: [f32x4; 3]) -> f32x4 {
    x * u + y * v + z * w
}

#[inline(always)]
fn cross([x, y, z]: [f32x4; 3], [u, v, w]: [f32x4; 3]) -> [f32x4; 3] {
    [y * w - z * v, z * u - x * w, x * v - y * u]
}

/// Takes from `lanes` the one with the least entry, unless even that is beyond `within`.
#[inline]
pub(crate) fn take_nearest(lanes: &mut u64, entries: &[f32], within: f32) -> Option<usize> {
    let mut nearest = (*lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
    let mut rest = *lanes & (*lanes - 1);
    while rest != 0 {
        let lane = rest.trailing_zeros() as usize;
        nearest = std::hint::select_unpredictable(entries[lane] < entries[nearest], lane, nearest);
        rest &= rest - 1;
    }
    *lanes ^= 1 << nearest;
    (entries[nearest] <= within).then_some(nearest)
}
