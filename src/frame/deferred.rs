//! A pose that is kept as its inputs until something asks for its boxes.

use std::sync::OnceLock;

use nalgebra::{Isometry3, Point3};

use super::poser::{PoseInputs, Poser};
use super::storage::{Form, Places};
use crate::geometry::Sphere;

#[derive(Clone, Debug)]
pub(crate) struct Deferred {
    inputs: PoseInputs,
    /// A lock, since read-only queries run on many threads.
    places: OnceLock<Places>,
}

fn poser_of(form: &Form) -> &dyn Poser {
    form.poser.as_deref().expect("a pose is deferred only with a poser")
}

impl Deferred {
    pub(crate) fn new(inputs: PoseInputs) -> Self {
        Self { inputs, places: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn places(&self, root: &Isometry3<f32>, form: &Form) -> &Places {
        self.places.get_or_init(|| {
            let mut places = Places::default();
            places.fit(form.sizes.len());
            poser_of(form).pose(root, &self.inputs, &mut |index, placed| {
                places.set(index, &placed.translation.vector.into(), &placed.rotation, &form.sizes[index]);
            });
            places.measure();
            places
        })
    }

    pub(crate) fn is_posed(&self) -> bool {
        self.places.get().is_some()
    }

    /// They are made again, with the same bits, if something asks.
    pub(crate) fn forget_boxes(&mut self) {
        self.places.take();
    }

    /// A sphere in the world that holds its hitboxes.
    #[inline]
    pub(crate) fn reach(root: &Isometry3<f32>, form: &Form) -> Sphere {
        let Sphere { centre, radius } = poser_of(form).reach();
        let centre: Point3<f32> = root * centre;
        // Far from the origin, rounding moves each box by a share of its coordinates.
        Sphere { centre, radius: radius + 1e-6 * centre.coords.amax() }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::frame::poser::ClipTime;
    use crate::{Hitbox, LagCompensation, Layout, Level, ServerTime, Tick, Timeline, Trace, View};

    #[derive(Debug, Default)]
    struct Counter(AtomicUsize);

    impl Poser for Counter {
        fn pose(&self, root: &Isometry3<f32>, _: &PoseInputs, place: &mut dyn FnMut(usize, Isometry3<f32>)) {
            self.0.fetch_add(1, Ordering::Relaxed);
            place(0, *root);
        }

        fn reach(&self) -> Sphere {
            Sphere { centre: Point3::origin(), radius: 100.0 }
        }
    }

    #[test]
    fn only_the_two_frames_that_a_ray_comes_near_are_posed_and_their_boxes_are_kept_for_a_while() {
        let layout = Layout::new([Hitbox::sphere("head", 10.0)]).unwrap();
        let counter = Arc::<Counter>::default();
        let mut component = LagCompensation::new(&layout);
        let inputs = PoseInputs { playing: ClipTime { clip: 0, seconds: 0.0 }, fading: None, pitch: 0.0 };
        assert!(component.defer(Isometry3::identity(), inputs, &counter, &layout));
        let mut world = hecs::World::new();
        let mut timeline = Timeline::default();
        world.spawn((component,));

        let mut ticks = 0..;
        let mut shoot = |ticks_later: usize, aside: f32| {
            for tick in ticks.by_ref().take(ticks_later) {
                timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 64.0)).unwrap();
            }
            let ray = Trace::ray([-500.0, aside, aside].into(), [500.0, aside, aside].into()).unwrap();
            let past = timeline.past(View::between(Tick(10), Tick(12), 0.5), Level::EMPTY).unwrap();
            (past.trace(&ray).is_some(), counter.0.load(Ordering::Relaxed))
        };
        assert_eq!(shoot(21, 75.0), (false, 0));
        assert_eq!(shoot(0, 0.0), (true, 2));
        assert_eq!(shoot(5, 0.0), (true, 2));
        assert_eq!(shoot(10, 0.0), (true, 4));
    }
}
