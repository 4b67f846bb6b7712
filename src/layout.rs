//! The names and shapes of a character's hitboxes, kept once and shared by every frame.

use std::sync::Arc;

use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use rapier3d::parry::shape::{Ball, Capsule, Cuboid, Shape, SharedShape};
use rapier3d::prelude::Vector;
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_HITBOXES, in_range};

/// One named part of a character, or of a piece of moving cover.
#[derive(Clone, Debug)]
#[doc(alias = "UBoxComponent")]
pub struct Hitbox {
    name: String,
    group: String,
    pub(crate) geometry: Geometry,
    pub(crate) extent: Vector3<f32>,
    pub(crate) offset: Isometry3<f32>,
}

/// The shape of a [`Hitbox`], which says how to read the extent in its [`BoxInformation`](crate::BoxInformation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HitboxShape {
    /// From [`Hitbox::cuboid`].
    Box,
    /// From [`Hitbox::sphere`].
    Sphere,
    /// From [`Hitbox::capsule`].
    Capsule,
    /// From [`Hitbox::cover`].
    Cover,
}

/// One of a hitbox's own three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    /// The first.
    X,
    /// The one that a capsule lies along in Godot, Unity and Bevy.
    Y,
    /// The one that a capsule lies along in Unreal.
    Z,
}

#[derive(Clone, Debug)]
pub(crate) enum Geometry {
    Box,
    Sphere,
    Capsule(Axis),
    Cover(SharedShape),
}

impl Hitbox {
    /// The hit group that [`Hitbox::is_head`] looks for.
    pub const HEAD: &str = "head";

    /// A box with half sizes `extent`, in your world's unit of length.
    pub fn cuboid(name: &str, extent: impl Into<Vector3<f32>>) -> Self {
        Self::new(name, Geometry::Box, extent.into())
    }

    /// A sphere.
    pub fn sphere(name: &str, radius: f32) -> Self {
        Self::new(name, Geometry::Sphere, Vector3::repeat(radius))
    }

    /// A capsule along its local Z, or [another axis](Self::along). `half_height` includes one cap, as in Unreal.
    pub fn capsule(name: &str, radius: f32, half_height: f32) -> Self {
        Self::new(name, Geometry::Capsule(Axis::Z), Vector3::new(radius, radius, half_height))
    }

    /// A capsule around the line from `start` to `end`, which are relative to the root. This sets its
    /// [offset](Self::at).
    pub fn capsule_between(name: &str, start: Point3<f32>, end: Point3<f32>, radius: f32) -> Self {
        let axis = (end - start).try_normalize(0.0).unwrap_or(Vector3::z());
        // Either way along it will do, and the one nearer to Z has a turn that needs no trigonometry.
        let axis = axis * axis.z.signum();
        let turn = UnitQuaternion::new_normalize(Quaternion::new(1.0 + axis.z, -axis.y, axis.x, 0.0));
        let offset = Isometry3::from_parts(start.lerp(&end, 0.5).into(), turn);
        Self::capsule(name, radius, radius + (end - start).norm() / 2.0).at(offset)
    }

    /// A door, a lift or a shield of any rapier shape. It blocks shots and is never a victim.
    pub fn cover(name: &str, shape: SharedShape) -> Self {
        let aabb = shape.compute_local_aabb();
        Self::new(name, Geometry::Cover(shape), aabb.mins.abs().max(aabb.maxs.abs()).into())
    }

    fn new(name: &str, geometry: Geometry, extent: Vector3<f32>) -> Self {
        let group = if name.eq_ignore_ascii_case(Self::HEAD) { Self::HEAD } else { "body" };
        Self { name: name.to_owned(), group: group.to_owned(), geometry, extent, offset: Isometry3::identity() }
    }

    /// Sets where [`LagCompensation::place`](crate::LagCompensation::place) puts it, relative to the root.
    #[must_use]
    pub fn at(self, offset: impl Into<Isometry3<f32>>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Lays a [capsule](Self::capsule) along another of its own axes, so that you can pose it with your engine's
    /// rotation. Its extent keeps the radius in `x` and the half height in `z`. Other shapes have no axis.
    #[must_use]
    pub fn along(mut self, axis: Axis) -> Self {
        if let Geometry::Capsule(own) = &mut self.geometry {
            *own = axis;
        }
        self
    }

    /// Sets its hit group, which is otherwise `head` for a box of that name and `body` for the rest.
    #[must_use]
    pub fn in_group(self, group: &str) -> Self {
        Self { group: group.to_owned(), ..self }
    }

    /// The hitbox's name, as given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hitbox's hit group, by which a weapon chooses its damage.
    pub fn group(&self) -> &str {
        &self.group
    }

    /// The hitbox's shape, to draw it.
    pub fn shape(&self) -> HitboxShape {
        match self.geometry {
            Geometry::Box => HitboxShape::Box,
            Geometry::Sphere => HitboxShape::Sphere,
            Geometry::Capsule(_) => HitboxShape::Capsule,
            Geometry::Cover(_) => HitboxShape::Cover,
        }
    }

    /// The axis that it lies along, if it is a capsule.
    pub fn axis(&self) -> Option<Axis> {
        if let Geometry::Capsule(axis) = self.geometry { Some(axis) } else { None }
    }

    /// Where it is relative to the root, or to its bone, and its size.
    pub fn at_rest(&self) -> (Isometry3<f32>, Vector3<f32>) {
        (self.offset, self.extent)
    }

    /// The rotation that gives the same solid if a capsule lies along Z, as all do in records and scenes.
    pub(crate) fn rotation_along_z(&self, rotation: UnitQuaternion<f32>) -> UnitQuaternion<f32> {
        let quarter_turn = |about: Vector3<f32>| UnitQuaternion::new_normalize(Quaternion::from_parts(1.0, about));
        match self.axis() {
            Some(Axis::X) => rotation * quarter_turn(Vector3::y()),
            Some(Axis::Y) => rotation * quarter_turn(Vector3::x()),
            Some(Axis::Z) | None => rotation,
        }
    }

    /// Whether a hit here is a headshot.
    pub fn is_head(&self) -> bool {
        self.group.eq_ignore_ascii_case(Self::HEAD)
    }

    #[inline]
    pub(crate) fn is_cover(&self) -> bool {
        matches!(self.geometry, Geometry::Cover(_))
    }

    /// Lends the rapier shape that this has at size `extent`, without allocating.
    #[inline]
    pub(crate) fn with_shape<R>(&self, extent: &Vector3<f32>, borrow: impl FnOnce(&dyn Shape) -> R) -> R {
        match &self.geometry {
            Geometry::Box => borrow(&Cuboid::new((*extent).into())),
            Geometry::Sphere => borrow(&Ball::new(extent.x)),
            Geometry::Capsule(axis) => {
                let mut end = Vector::ZERO;
                end[*axis as usize] = (extent.z - extent.x).max(0.0);
                borrow(&Capsule::new(-end, end, extent.x))
            }
            Geometry::Cover(shape) => borrow(&**shape),
        }
    }

    /// The half sizes of a box that holds it at size `extent`, in its own frame.
    pub(crate) fn half_sizes(&self, extent: &Vector3<f32>) -> Vector3<f32> {
        match self.geometry {
            Geometry::Box => *extent,
            Geometry::Sphere => Vector3::repeat(extent.x),
            Geometry::Capsule(axis) => {
                let mut half = Vector3::repeat(extent.x);
                half[axis as usize] = extent.z.max(extent.x);
                half
            }
            Geometry::Cover(_) => self.extent,
        }
    }

    /// The radius of a sphere that holds it at size `extent`, however it is turned.
    pub(crate) fn reach(&self, extent: &Vector3<f32>) -> f32 {
        if self.is_cover() { self.extent.norm() } else { extent.norm() }
    }
}

/// A hitbox, without its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The hitbox's name.
    pub name: String,
    /// The hitbox's hit group.
    pub group: String,
    /// The hitbox's shape. Cover is given by the box around it.
    pub shape: HitboxShape,
}

/// A set of hitboxes. Cloning is cheap, so make one for each kind of character and share it.
///
/// ```
/// use hitreg::{Hitbox, Layout};
///
/// let layout = Layout::new([
///     Hitbox::sphere("head", 12.0).at([0.0, 0.0, 165.0]),
///     Hitbox::cuboid("chest", [15.0, 22.0, 30.0]).at([0.0, 0.0, 122.0]),
///     Hitbox::capsule("legs", 18.0, 46.0).at([0.0, 0.0, 46.0]).in_group("limb"),
/// ])?;
/// assert_eq!(layout.hitboxes().iter().map(Hitbox::group).collect::<Vec<_>>(), ["head", "body", "limb"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "HitCollisionBoxes")]
pub struct Layout {
    hitboxes: Arc<[Hitbox]>,
    /// The same, as every record of a shot shares them.
    parts: Arc<[Part]>,
}

/// Why a set of hitboxes was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// There are more than [`MAX_HITBOXES`].
    #[error("more than {MAX_HITBOXES} hitboxes")]
    TooMany,
    /// Two have this name.
    #[error("two hitboxes are named {0:?} (names ignore case)")]
    RepeatedName(String),
    /// This one's size or offset is unusable.
    #[error("hitbox {0:?} has a negative size, or a size or offset that is not finite")]
    BadNumber(String),
    /// This capsule's half height is less than its radius.
    #[error(
        "capsule {0:?} has a half height under its radius; the radius comes first, and the half height includes a cap"
    )]
    ShortCapsule(String),
    /// This joint of a [`Puppet`](crate::Puppet) is unusable.
    #[error("joint {0} does not exist, comes before its parent, or is under a scale that is not positive")]
    BadJoint(usize),
}

impl Layout {
    /// Checks and keeps `hitboxes`, in order. With none, only an entity's root is recorded.
    pub fn new(hitboxes: impl IntoIterator<Item = Hitbox>) -> Result<Self, LayoutError> {
        let hitboxes: Arc<[Hitbox]> = hitboxes.into_iter().take(MAX_HITBOXES + 1).collect();
        let part = |hitbox: &Hitbox| Part {
            name: hitbox.name().to_owned(),
            group: hitbox.group().to_owned(),
            shape: hitbox.shape(),
        };
        let layout = Self { parts: hitboxes.iter().map(part).collect(), hitboxes };
        if layout.hitboxes.len() > MAX_HITBOXES {
            return Err(LayoutError::TooMany);
        }
        for (index, hitbox) in layout.hitboxes.iter().enumerate() {
            if layout.index_of(&hitbox.name) != Some(index) {
                return Err(LayoutError::RepeatedName(hitbox.name.clone()));
            }
            if !is_size(&hitbox.extent) || !is_pose(&hitbox.offset) {
                return Err(LayoutError::BadNumber(hitbox.name.clone()));
            }
            if hitbox.shape() == HitboxShape::Capsule && hitbox.extent.z < hitbox.extent.x {
                return Err(LayoutError::ShortCapsule(hitbox.name.clone()));
            }
        }
        Ok(layout)
    }

    /// The hitboxes, in the order in which a frame holds their poses.
    #[inline]
    pub fn hitboxes(&self) -> &[Hitbox] {
        &self.hitboxes
    }

    pub(crate) fn parts(&self) -> Arc<[Part]> {
        Arc::clone(&self.parts)
    }

    /// The position of the hitbox called `name`, ignoring ASCII case as Unreal's `FName` does.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.hitboxes.iter().position(|hitbox| hitbox.name.eq_ignore_ascii_case(name))
    }

    /// Whether the two are clones.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.hitboxes, &other.hitboxes)
    }

    /// Whether a frame of this layout can be blended with one of `other`.
    pub(crate) fn blends_with(&self, other: &Self) -> bool {
        let same = |(ours, theirs): (&Hitbox, &Hitbox)| {
            ours.name.eq_ignore_ascii_case(&theirs.name)
                && match (&ours.geometry, &theirs.geometry) {
                    (Geometry::Cover(ours), Geometry::Cover(theirs)) => Arc::ptr_eq(&ours.0, &theirs.0),
                    (Geometry::Capsule(ours), Geometry::Capsule(theirs)) => ours == theirs,
                    (ours, theirs) => std::mem::discriminant(ours) == std::mem::discriminant(theirs),
                }
        };
        self.hitboxes.len() == other.hitboxes.len() && self.hitboxes.iter().zip(other.hitboxes.iter()).all(same)
    }
}

#[inline]
pub(crate) fn is_size(extent: &Vector3<f32>) -> bool {
    in_range(extent) && extent.min() >= 0.0
}

#[inline]
pub(crate) fn is_pose(pose: &Isometry3<f32>) -> bool {
    in_range(&pose.translation.vector) && (pose.rotation.norm_squared() - 1.0).abs() < 1e-4
}
