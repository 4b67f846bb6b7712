//! The shapes that a shot leaves behind.

use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

use crate::past::Impact;

/// A piece of a shot to draw. A cone, an arc and a blast are also what a miss is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mark {
    /// A tracer, or a piece of a flight.
    Line {
        /// The start.
        from: Point3<f32>,
        /// The end.
        to: Point3<f32>,
    },
    /// A ray that shines for as long as its trigger is held.
    Beam {
        /// The start.
        from: Point3<f32>,
        /// Where it ends, on what it has met or at its range.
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
        /// The centre.
        centre: Point3<f32>,
        /// How far it reaches.
        radius: f32,
    },
    /// The reach of a swing that strikes all at once, as in [`Area::cone`](crate::Area::cone).
    Cone {
        /// Where it starts.
        apex: Point3<f32>,
        /// The far end of its axis.
        tip: Point3<f32>,
        /// The angle between its opposite sides, which is at most 180.
        degrees: f32,
    },
    /// What a blade covers as it turns, by the shorter way.
    Arc {
        /// The point that it turns about.
        pivot: Point3<f32>,
        /// The blade's tip before the turn.
        from: Point3<f32>,
        /// The blade's tip after the turn.
        to: Point3<f32>,
        /// How far from the pivot the blade begins.
        hilt: f32,
        /// Half of the blade's thickness, which it also reaches beyond its ends.
        radius: f32,
    },
}

impl From<&Impact> for Mark {
    fn from(impact: &Impact) -> Self {
        Self::Impact { location: impact.location(), normal: impact.normal() }
    }
}
