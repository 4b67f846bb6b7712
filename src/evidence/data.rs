//! The types that are stored.

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::frame::BoxInformation;
use crate::layout::Part;
use crate::time::ServerTime;

/// The frames and walls that bear on one shot. It owns its data, and serializes with serde.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The time that was rewound to.
    pub time: ServerTime,
    /// The time of the newest frame.
    pub now: ServerTime,
    /// Each recorded entity that was named, or is near the shot. The one that `closest` measures is first.
    pub bodies: Vec<Body>,
    /// Each wall near the shot, with its collider's index. A shape other than a box is given by the box around it,
    /// and a voxel grid or a compound by those around its nearest pieces.
    pub walls: Vec<(u32, BoxInformation)>,
    /// The triangles of meshes and heightfields that the shot meets, and then the nearest of those around it. With those
    /// pieces, there are up to 128. A [hosted wall](crate::Walls) is given by one triangle where the shot meets it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// How near the shot came to the first character who was named, or else to anyone.
    pub closest: Option<Closest>,
}

/// A character or a piece of moving cover.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    pub(super) entity: u64,
    /// The hitboxes that were switched on. Every posture has a box for each.
    #[serde(serialize_with = "serialize_parts", deserialize_with = "deserialize_parts")]
    pub parts: Arc<[Part]>,
    /// The one or two frames that were blended, oldest first. A pose that was extrapolated, carried, or blended in the
    /// root's frame is given as the one frame that was drawn.
    pub frames: Vec<Posture>,
    /// How far from the first frame to the second, from 0 to 1.
    pub fraction: f32,
    /// Where it was a little earlier, and then on to the newest frame. Only the body that `closest` measures has these.
    pub motion: Vec<Posture>,
    /// Where it was when a projectile's step began, if it was [met as it moved](crate::Viewpoint::stepping_from).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Posture>,
    /// Whether it was dead at the time that was rewound to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_dead: bool,
}

/// Where a body's parts were at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Posture {
    /// When.
    pub time: ServerTime,
    /// The entity's position.
    pub position: [f32; 3],
    /// A box for each part. A capsule is turned so that it lies along Z.
    pub boxes: Vec<BoxInformation>,
}

/// How near a shot came to a character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Closest {
    /// The name of the nearest hitbox.
    pub hitbox: String,
    /// The gap to it in your world's units, whatever stood between. 0 if the shot's line enters it.
    pub distance: f32,
    /// The least shift in seconds, to 4 ms and up to 250 ms, at which the shot hits that character.
    /// Negative is earlier, and 0 means that it hits as it is.
    pub shift: Option<f64>,
    /// The hitbox that it strikes at a shift other than 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shifted_hitbox: Option<String>,
    /// The ends of the gap: on the shot, and on the hitbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub between: Option<[[f32; 3]; 2]>,
}

impl Body {
    /// Whose it is, in the world where it was gathered.
    pub fn entity(&self) -> Entity {
        Entity::from_bits(self.entity).unwrap_or(Entity::DANGLING)
    }

    /// The body's parts as they were rewound.
    pub fn blended(&self) -> Vec<BoxInformation> {
        let pairs =
            self.frames.first().zip(self.frames.last()).map(|(older, newer)| older.boxes.iter().zip(&newer.boxes));
        pairs.into_iter().flatten().map(|(older, newer)| older.blend(newer, self.fraction)).collect()
    }
}

fn serialize_parts<S: Serializer>(parts: &[Part], serializer: S) -> Result<S::Ok, S::Error> {
    parts.serialize(serializer)
}

fn deserialize_parts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[Part]>, D::Error> {
    Vec::deserialize(deserializer).map(Arc::from)
}
