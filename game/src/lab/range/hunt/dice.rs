//! The random numbers of a search.

use std::ops::RangeInclusive;

use hitreg::nalgebra::Vector3;
use hitreg::unreal::Rotator;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub(super) struct Dice(Pcg64Mcg);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub(super) fn chance(&mut self, chance: f64) -> bool {
        self.0.random_bool(chance)
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub(super) fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(super) fn between(&mut self, range: RangeInclusive<f64>) -> f64 {
        self.0.random_range(range)
    }

    /// Each doubling within `range` is as likely as any other.
    pub(super) fn of_any_size(&mut self, range: RangeInclusive<u32>) -> u32 {
        let [least, most] = [*range.start(), range.end() + 1].map(|end| libm::log(end.into()));
        (libm::exp(self.between(least..=most)) as u32).clamp(*range.start(), *range.end())
    }

    /// A level unit vector.
    pub(super) fn heading(&mut self) -> Vector3<f32> {
        Rotator::new(0.0, self.between(0.0..=360.0) as f32, 0.0).forward()
    }
}
