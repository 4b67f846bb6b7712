//! What a shot leaves to be drawn.

use hitreg::nalgebra::{Point3, Vector3};

/// Something to draw of a shot, from [`Client::take_marks`](crate::Client::take_marks).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// A tracer, a piece of a flight, or a blade.
    Line {
        /// Its start.
        from: Point3<f32>,
        /// Its end.
        to: Point3<f32>,
    },
    /// Where it met something, and stopped, bounced or went through.
    Impact {
        /// On the surface, or for a ball its centre.
        location: Point3<f32>,
        /// Out of the surface.
        normal: Vector3<f32>,
    },
    /// An explosion.
    Blast {
        /// Its centre.
        centre: Point3<f32>,
        /// How far it reaches.
        radius: f32,
    },
}

impl From<&hitreg::Impact> for Mark {
    fn from(impact: &hitreg::Impact) -> Self {
        Self::Impact { location: impact.location(), normal: impact.normal() }
    }
}
