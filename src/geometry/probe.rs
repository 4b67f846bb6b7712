//! A trace in `f32`, to cull four things at once.

use wide::f32x4;

use super::bounds::{Bounds, Sphere};
use super::trace::Trace;

/// More than `f32` can be wrong by, as a share of the largest coordinate on a trace.
const ROUNDING: f64 = 2e-6;

/// The lower and the upper corners of four [`Bounds`], axis by axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FourBounds([[f32x4; 3]; 2]);

/// It may keep too much, but never too little. Each test gives a bit for each lane, and how far along it starts.
pub(crate) struct Probe {
    origin: [f32x4; 3],
    direction: [f32x4; 3],
    inverse: [f32x4; 3],
    /// For each axis, the corner that it meets first.
    near: [usize; 3],
    radius: f32x4,
    /// The radius, towards where it is going.
    lead: [f32x4; 3],
}

impl FourBounds {
    pub(crate) const EMPTY: Self = Self([[f32x4::splat(f32::MAX); 3], [f32x4::splat(f32::MIN); 3]]);

    #[inline]
    pub(crate) fn new(lanes: [Bounds; 4]) -> Self {
        let corner = |corner: usize| {
            let [x, y, z, _] = f32x4::transpose([0, 1, 2, 3].map(|lane| lanes[lane].corners[corner]));
            [x, y, z]
        };
        Self([corner(0), corner(1)])
    }

    #[inline]
    pub(crate) fn of_spheres(centres: &[f32x4; 3], radii: f32x4) -> Self {
        Self([centres.map(|centre| centre - radii), centres.map(|centre| centre + radii)])
    }

    #[inline]
    pub(crate) fn lanes(&self) -> [Bounds; 4] {
        let corner = |[x, y, z]: [f32x4; 3]| f32x4::transpose([x, y, z, z]);
        let (low, high) = (corner(self.0[0]), corner(self.0[1]));
        [0, 1, 2, 3].map(|lane| Bounds { corners: [low[lane], high[lane]] })
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        let ([low, high], [other_low, other_high]) = (&self.0, &other.0);
        Self([
            std::array::from_fn(|axis| low[axis].fast_min(other_low[axis])),
            std::array::from_fn(|axis| high[axis].fast_max(other_high[axis])),
        ])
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
        let radius = (trace.radius * 1.001 + ROUNDING * (trace.origin.amax() + trace.length)) as f32;
        // Never 0, whose inverse would make a NaN.
        let direction: [f32; 3] = std::array::from_fn(|axis| {
            (trace.direction[axis].abs() as f32).max(1e-20).copysign(trace.direction[axis] as f32)
        });
        Self {
            origin: std::array::from_fn(|axis| f32x4::splat(trace.origin[axis] as f32)),
            direction: direction.map(f32x4::splat),
            inverse: direction.map(|part| f32x4::splat(part.recip())),
            near: direction.map(|part| usize::from(part < 0.0)),
            radius: f32x4::splat(radius),
            lead: direction.map(|part| f32x4::splat(radius.copysign(part))),
        }
    }

    pub(crate) fn may_reach(&self, bounds: &Bounds, within: f32) -> bool {
        self.enter_bounds(&FourBounds::new([*bounds; 4]), within).0 != 0
    }

    pub(crate) fn may_reach_sphere(&self, sphere: &Sphere, within: f32) -> bool {
        let centres = [0, 1, 2].map(|axis| f32x4::splat(sphere.centre[axis]));
        let (lanes, entries) = self.enter_spheres(&centres, f32x4::splat(sphere.radius));
        lanes != 0 && entries.as_array()[0] <= within
    }

    #[inline]
    pub(crate) fn enter_bounds(&self, bounds: &FourBounds, within: f32) -> (u32, f32x4) {
        let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(within));
        for axis in 0..3 {
            let (near, far) = (bounds.0[self.near[axis] & 1][axis], bounds.0[!self.near[axis] & 1][axis]);
            enter = enter.fast_max((near - self.origin[axis] - self.lead[axis]) * self.inverse[axis]);
            leave = leave.fast_min((far - self.origin[axis] + self.lead[axis]) * self.inverse[axis]);
        }
        (enter.simd_le(leave).to_bitmask(), enter)
    }

    #[inline]
    pub(crate) fn enter_spheres(&self, centres: &[f32x4; 3], radii: f32x4) -> (u32, f32x4) {
        let ([x, y, z], [u, v, w]) = (std::array::from_fn(|axis| centres[axis] - self.origin[axis]), self.direction);
        // The cross product, since the difference of two squares would cancel at long range.
        let (aside, reach) = ([y * w - z * v, z * u - x * w, x * v - y * u], radii + self.radius);
        let is_near = (aside[0] * aside[0] + aside[1] * aside[1] + aside[2] * aside[2]).simd_le(reach * reach);
        (is_near.to_bitmask(), x * u + y * v + z * w - reach)
    }
}

/// Takes from `lanes` the one with the least entry, unless even that is beyond `within`.
#[inline]
pub(crate) fn take_nearest(lanes: &mut u32, entries: &[f32], within: f32) -> Option<usize> {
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
