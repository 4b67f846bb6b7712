//! A world's unit of length and its axes.

use std::borrow::Cow;

use nalgebra::{Matrix3, Point3, Rotation3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

#[cfg(feature = "record")]
use crate::frame::BoxInformation;
use crate::unreal::Quantized;

/// A world's unit of length and its axes, so that a weapon file is converted to them and a record speaks in them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Units {
    name: Cow<'static, str>,
    centimetres: f32,
    up: [f32; 3],
    is_right_handed: bool,
}

impl Default for Units {
    fn default() -> Self {
        Self::UNREAL
    }
}

impl Units {
    /// Centimetres with Z up, left-handed.
    pub const UNREAL: Self =
        Self { name: Cow::Borrowed("cm"), centimetres: 1.0, up: [0.0, 0.0, 1.0], is_right_handed: false };
    /// Metres with Y up, right-handed, as in Bevy, Godot and glTF.
    pub const METRES_Y_UP: Self =
        Self { name: Cow::Borrowed("m"), centimetres: 100.0, up: [0.0, 1.0, 0.0], is_right_handed: true };

    /// A right-handed world whose unit is written as `name`, and is `centimetres` long. Source's is
    /// `("in", 2.54, [0.0, 0.0, 1.0])`. `None` unless the unit is from 0.001 to 100,000 cm and `up` has a direction.
    pub fn new(name: &str, centimetres: f32, up: impl Into<Vector3<f32>>) -> Option<Self> {
        let up = up.into().normalize().into();
        Some(Self { name: name.to_owned().into(), centimetres, up, is_right_handed: true }).filter(Self::is_sound)
    }

    /// The same in a left-handed world. Unity's is `Units::METRES_Y_UP.left_handed()`.
    #[must_use]
    pub fn left_handed(self) -> Self {
        Self { is_right_handed: false, ..self }
    }

    /// What follows a length, such as `cm`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Writes a length without its unit, to about a millimetre.
    pub fn format(&self, length: f32) -> String {
        format!("{length:.*}", self.decimals())
    }

    pub(crate) fn is_sound(&self) -> bool {
        (1e-3..=1e5).contains(&self.centimetres) && (Vector3::from(self.up).norm() - 1.0).abs() < 1e-3
    }

    pub(crate) fn is_unreal(&self) -> bool {
        *self == Self::UNREAL
    }

    pub(crate) fn up(&self) -> Vector3<f32> {
        self.up.into()
    }

    pub(crate) fn of_centimetres(&self, centimetres: f32) -> f32 {
        centimetres / self.centimetres
    }

    /// Rounds a point or a velocity for the wire, which is in centimetres.
    pub(crate) fn to_wire<const STEPS: u32>(&self, vector: Vector3<f32>) -> Quantized<STEPS> {
        (vector * self.centimetres).into()
    }

    pub(crate) fn of_wire<const STEPS: u32>(&self, point: Quantized<STEPS>) -> Point3<f32> {
        point.point() / self.centimetres
    }

    /// The sign that takes the cross product of up and ahead to the right.
    pub(crate) fn mirror(&self) -> f32 {
        if self.is_right_handed { -1.0 } else { 1.0 }
    }

    fn decimals(&self) -> usize {
        (self.centimetres * 10.0).log10().round() as usize
    }

    /// A length with its unit, to about a millimetre.
    pub(crate) fn fine(&self, length: f32) -> String {
        format!("{} {}", self.format(length), self.name)
    }

    /// A length with its unit, to about a centimetre.
    pub(crate) fn rough(&self, length: f32) -> String {
        format!("{length:.*} {}", self.decimals().saturating_sub(1), self.name)
    }

    pub(crate) fn place(&self, at: Vector3<f32>) -> String {
        let decimals = self.decimals().saturating_sub(1);
        format!("({:.decimals$}, {:.decimals$}, {:.decimals$})", at.x, at.y, at.z)
    }

    pub(crate) fn to_unreal(&self) -> ToUnreal {
        let up = self.up();
        let axis = if up.x.abs() < 0.9 { Vector3::x() } else { Vector3::y() };
        let forward = (axis - up * axis.dot(&up)).normalize();
        let mirror = self.mirror();
        let axes = Matrix3::from_columns(&[forward, up.cross(&forward) * mirror, up]).transpose();
        ToUnreal { axes, mirror, scale: self.centimetres }
    }
}

/// Takes geometry to centimetres with Z up, in which scenes and the report's picture are.
pub(crate) struct ToUnreal {
    axes: Matrix3<f32>,
    /// -1 if the handedness changes.
    mirror: f32,
    scale: f32,
}

impl ToUnreal {
    pub(crate) fn length(&self, length: f32) -> f32 {
        length * self.scale
    }

    pub(crate) fn vector(&self, vector: Vector3<f32>) -> Vector3<f32> {
        self.axes * vector * self.scale
    }

    pub(crate) fn point(&self, point: impl Into<Point3<f32>>) -> Point3<f32> {
        self.vector(point.into().coords).into()
    }

    /// Takes a direction of Unreal's space to the world's.
    pub(crate) fn direction_back(&self, direction: Vector3<f32>) -> Vector3<f32> {
        self.axes.tr_mul(&direction)
    }

    /// Takes the rotation of a shape that is its own mirror image across its Y to the world's space.
    pub(crate) fn rotation_back(&self, rotation: UnitQuaternion<f32>) -> UnitQuaternion<f32> {
        self.turned(self.axes.transpose(), rotation)
    }

    fn turned(&self, axes: Matrix3<f32>, rotation: UnitQuaternion<f32>) -> UnitQuaternion<f32> {
        if axes == Matrix3::identity() {
            return rotation;
        }
        let unmirror = Matrix3::from_diagonal(&Vector3::new(1.0, self.mirror, 1.0));
        let turned = axes * rotation.to_rotation_matrix().matrix() * unmirror;
        UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(turned))
    }

    /// Every shape is its own mirror image across its Y, and a capsule keeps its axis.
    #[cfg(feature = "record")]
    pub(crate) fn placed(&self, placed: &BoxInformation) -> BoxInformation {
        let rotation = self.turned(self.axes, placed.rotation);
        BoxInformation { location: self.point(placed.location), rotation, extent: placed.extent * self.scale }
    }
}
