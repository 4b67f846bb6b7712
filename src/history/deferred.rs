//! A pose that is kept as its inputs until something asks for its boxes.

use std::fmt;
use std::sync::OnceLock;

use nalgebra::{Isometry3, Point3};

use super::storage::{Form, Places};
use crate::geometry::Sphere;

/// Makes the boxes of a pose from its inputs.
pub(crate) trait Poser: fmt::Debug + Send + Sync {
    /// Calls `place` with the index and the place in the world of each hitbox.
    fn pose(&self, root: &Isometry3<f32>, inputs: &PoseInputs, place: &mut dyn FnMut(usize, Isometry3<f32>));

    /// It holds every hitbox in every pose, relative to the root.
    fn reach(&self) -> Sphere;
}

/// All that a pose depends on but its root.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "rig-file"), allow(dead_code))]
pub(crate) struct PoseInputs {
    pub(crate) playing: ClipTime,
    /// What played before, and how much of it is mixed in.
    pub(crate) fading: Option<(ClipTime, f32)>,
    pub(crate) pitch: f32,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "rig-file"), allow(dead_code))]
pub(crate) struct ClipTime {
    /// One that the rig does not have is the rest pose.
    pub(crate) clip: u32,
    pub(crate) seconds: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Deferred {
    inputs: PoseInputs,
    /// A lock, since read-only queries run on many threads.
    places: OnceLock<Places>,
}

fn poser_of(form: &Form) -> &dyn Poser {
    form.poser.as_deref().expect("a pose is deferred only with a poser")
}

impl Deferred {
    pub(super) fn new(inputs: PoseInputs) -> Self {
        Self { inputs, places: OnceLock::new() }
    }

    #[inline]
    pub(super) fn places(&self, root: &Isometry3<f32>, form: &Form) -> &Places {
        self.places.get_or_init(|| {
            let mut places = Places::default();
            places.fit(form.extents.len());
            poser_of(form).pose(root, &self.inputs, &mut |index, placed| {
                places.set(index, &placed.translation.vector.into(), &placed.rotation);
            });
            places.measure(form);
            places
        })
    }

    pub(super) fn is_posed(&self) -> bool {
        self.places.get().is_some()
    }

    /// They are made again, with the same bits, if something asks.
    pub(super) fn forget_boxes(&mut self) {
        self.places.take();
    }

    /// A sphere in the world that holds its hitboxes.
    #[inline]
    pub(super) fn reach(root: &Isometry3<f32>, form: &Form) -> Sphere {
        let Sphere { centre, radius } = poser_of(form).reach();
        let centre: Point3<f32> = root * centre;
        // Far from the origin, rounding moves each box by a share of its coordinates.
        Sphere { centre, radius: radius + 1e-6 * centre.coords.amax() }
    }
}
