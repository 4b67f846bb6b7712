//! Bones, and their places in a model's space.

use nalgebra::{Isometry3, Matrix3, Quaternion, UnitQuaternion, Vector3};

/// A bone relative to its parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Local {
    pub(super) translation: Vector3<f32>,
    pub(super) rotation: UnitQuaternion<f32>,
    pub(super) scale: Vector3<f32>,
}

/// A bone in the model's space. Scale moves its children, but does not reach its hitboxes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub(super) linear: Matrix3<f32>,
    pub(super) pose: Isometry3<f32>,
    /// -1 for each of its axes that a negative scale has mirrored, and otherwise 1.
    pub(super) signs: Vector3<f32>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) name: String,
    /// An earlier node.
    pub(super) parent: Option<usize>,
    pub(super) rest: Local,
}

impl Local {
    pub(super) fn rigid(pose: Isometry3<f32>) -> Self {
        Self { translation: pose.translation.vector, rotation: pose.rotation, scale: Vector3::repeat(1.0) }
    }

    pub(super) fn blend(&self, other: &Self, weight: f32) -> Self {
        Self {
            translation: self.translation.lerp(&other.translation, weight),
            rotation: slerp(&self.rotation, &other.rotation, weight),
            scale: self.scale.lerp(&other.scale, weight),
        }
    }
}

impl Placed {
    pub(super) fn rigid(pose: Isometry3<f32>) -> Self {
        Self { linear: pose.rotation.to_rotation_matrix().into_inner(), pose, signs: Vector3::repeat(1.0) }
    }

    #[inline]
    pub(super) fn child(&self, local: &Local) -> Self {
        let position = self.pose.translation.vector + self.linear * local.translation;
        let turned = self.linear * local.rotation.to_rotation_matrix().into_inner();
        let linear = Matrix3::from_fn(|row, column| turned[(row, column)] * local.scale[column]);
        let mut rotation = self.pose.rotation
            * mirrored(&Isometry3::from_parts(Default::default(), local.rotation), &self.signs).rotation;
        rotation.renormalize_fast();
        let signs = self.signs.component_mul(&local.scale.map(f32::signum));
        Self { linear, pose: Isometry3::from_parts(position.into(), rotation), signs }
    }

    /// Where something is that has `offset` from it.
    #[inline]
    pub(super) fn carry(&self, root: &Isometry3<f32>, offset: &Isometry3<f32>) -> Isometry3<f32> {
        root * self.pose * mirrored(offset, &self.signs)
    }

    /// Turns it about its own origin, by a rotation in the model's space.
    #[inline]
    pub(super) fn turn(&mut self, rotation: UnitQuaternion<f32>) {
        self.linear = rotation.to_rotation_matrix().into_inner() * self.linear;
        self.pose.rotation = rotation * self.pose.rotation;
    }
}

/// `pose` with each axis reversed whose sign is -1, which is how a rig places a hitbox on a mirrored bone. Every hitbox
/// is its own mirror image, so it needs no more.
#[cfg_attr(not(feature = "gltf"), allow(unreachable_pub))]
#[inline]
pub fn mirrored(pose: &Isometry3<f32>, signs: &Vector3<f32>) -> Isometry3<f32> {
    let axis = pose.rotation.vector().component_mul(signs) * signs.product();
    let rotation = UnitQuaternion::new_unchecked(Quaternion::from_parts(pose.rotation.w, axis));
    Isometry3::from_parts(pose.translation.vector.component_mul(signs).into(), rotation)
}

/// Places every node. `adjust` sees each one before its children do.
pub(super) fn place(
    nodes: &[Node],
    base: Isometry3<f32>,
    local: impl Fn(usize, &Node) -> Local,
    adjust: impl Fn(usize, &mut Placed),
) -> Vec<Placed> {
    let base = Placed::rigid(base);
    let mut placed = Vec::<Placed>::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let mut own = node.parent.map_or(&base, |parent| &placed[parent]).child(&local(index, node));
        adjust(index, &mut own);
        placed.push(own);
    }
    placed
}

/// By the shortest arc, with `libm`, so that machines agree.
#[inline]
pub(super) fn slerp(from: &UnitQuaternion<f32>, to: &UnitQuaternion<f32>, fraction: f32) -> UnitQuaternion<f32> {
    let cos = from.dot(to);
    let mut weights = [1.0 - fraction, fraction];
    // Under 16 degrees, a straight line is within 0.01 degree of the arc.
    if cos.abs() < 0.99 {
        let angle = libm::acosf(cos.abs());
        weights = weights.map(|weight| libm::sinf(weight * angle));
    }
    UnitQuaternion::new_normalize((from.coords * weights[0] + to.coords * weights[1].copysign(cos)).into())
}

/// The one called `name`, or failing that the first whose name differs only in case.
pub(super) fn find_name<'a>(mut names: impl Iterator<Item = &'a str> + Clone, name: &str) -> Option<usize> {
    names.clone().position(|other| other == name).or_else(|| names.position(|other| other.eq_ignore_ascii_case(name)))
}
