//! The hecs component that keeps a character's history.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use nalgebra::Isometry3;
use rapier3d::prelude::ColliderHandle;

use super::frame::{BoxInformation, FramePackage, Life, Status};
use super::layout::{Layout, is_pose, is_size};
use crate::geometry::Bounds;
use crate::time::ServerTime;

/// Oldest first.
pub(super) type Frames = VecDeque<FramePackage>;

/// The hecs component that gives an entity a past.
///
/// Pose it whenever the entity moves; [`Timeline::record`](crate::Timeline::record) then saves that pose
/// as a frame. It has no frames until it is first posed. When the entity is despawned, the timeline keeps
/// the frames for as long as a request can reach them.
#[derive(Debug)]
#[doc(alias = "ULagCompensationComponent")]
pub struct LagCompensation {
    pub(super) id: u64,
    /// Shared with the timeline, which is how the frames outlive a despawn.
    pub(super) frames: Arc<Frames>,
    pub(super) slot: Option<usize>,
    pub(super) meshes: Vec<ColliderHandle>,
    pub(super) draw_group: u8,
    layout: Layout,
    root: Option<Isometry3<f32>>,
    boxes: Vec<BoxInformation>,
    status: Status,
    /// The buffer of the last trimmed frame, so that steady recording does not allocate.
    spare: Vec<BoxInformation>,
}

/// Why a pose or frame was refused. The component is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// The root is not finite, is out of range, or its rotation is not a unit quaternion.
    #[error("the root is not finite or is out of range")]
    BadRoot,
    /// This hitbox is not finite, is out of range, or its rotation is not a unit quaternion.
    #[error("the location or rotation of hitbox {0:?} is not finite or is out of range")]
    BadPose(String),
    /// This hitbox has an unusable extent.
    #[error("the extent of hitbox {0:?} is negative, not finite or out of range")]
    BadExtent(String),
    /// The number of boxes is not the layout's.
    #[error("{given} boxes were given for a layout of {expected}")]
    WrongCount {
        /// How many were given.
        given: usize,
        /// How many the layout has.
        expected: usize,
    },
    /// The layout has no hitbox of this name.
    #[error("no hitbox is named {0:?}")]
    UnknownHitbox(String),
    /// A frame's time is not finite, or is not later than the one before.
    #[error("the time {} is not finite, or not later than the previous frame's", .0.0)]
    BadTime(ServerTime),
    /// A frame was saved before any pose was given.
    #[error("there is no pose to save")]
    NotPosed,
}

fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl LagCompensation {
    /// A component with these hitboxes and no history.
    pub fn new(layout: &Layout) -> Self {
        Self {
            id: next_id(),
            frames: Arc::default(),
            slot: None,
            meshes: Vec::new(),
            draw_group: 0,
            layout: layout.clone(),
            root: None,
            boxes: Vec::new(),
            status: Status::default(),
            spare: Vec::new(),
        }
    }

    /// Names a live collider of this entity, such as its movement capsule, which rewinds then ignore.
    /// Otherwise it would block shots, like a wall, where the entity is now.
    #[must_use]
    #[doc(alias = "EnableCharacterMeshCollision")]
    pub fn with_mesh(mut self, collider: ColliderHandle) -> Self {
        self.meshes.push(collider);
        self
    }

    /// Puts it in a group that clients draw with a delay of its own.
    /// See [`Viewpoint::drawing_group_at`](crate::Viewpoint::drawing_group_at).
    #[must_use]
    pub fn in_draw_group(self, draw_group: u8) -> Self {
        Self { draw_group, ..self }
    }

    /// Poses it rigidly: every hitbox is at its [offset](crate::Hitbox::at) from `root`.
    pub fn place(&mut self, root: impl Into<Isometry3<f32>>) -> Result<(), PoseError> {
        let root = root.into();
        if !is_pose(&root) {
            return Err(PoseError::BadRoot);
        }
        self.root = Some(root);
        self.boxes.clear();
        let hitboxes = self.layout.hitboxes().iter();
        self.boxes.extend(hitboxes.map(|hitbox| BoxInformation::new(root * hitbox.offset, hitbox.extent)));
        Ok(())
    }

    /// Poses each hitbox in world space, in the layout's order. `root` is the entity's position and facing.
    pub fn pose(&mut self, root: impl Into<Isometry3<f32>>, boxes: &[BoxInformation]) -> Result<(), PoseError> {
        let (root, hitboxes) = (root.into(), self.layout.hitboxes());
        if boxes.len() != hitboxes.len() {
            return Err(PoseError::WrongCount { given: boxes.len(), expected: hitboxes.len() });
        }
        if !is_pose(&root) {
            return Err(PoseError::BadRoot);
        }
        for (hitbox, placed) in hitboxes.iter().zip(boxes) {
            if !is_pose(&placed.pose()) {
                return Err(PoseError::BadPose(hitbox.name().to_owned()));
            }
            if !is_size(&placed.extent) {
                return Err(PoseError::BadExtent(hitbox.name().to_owned()));
            }
        }
        self.root = Some(root);
        self.boxes.clear();
        self.boxes.extend_from_slice(boxes);
        Ok(())
    }

    /// Declares that the next frame does not follow from the last, so the two are never blended.
    pub fn teleport(&mut self) {
        self.status.breaks = self.status.breaks.wrapping_add(1);
    }

    /// Starts a new [`Life`], alive. Like a teleport, it is never blended across.
    pub fn respawn(&mut self) {
        self.teleport();
        self.status.respawns = self.status.respawns.wrapping_add(1);
        self.status.dead = false;
    }

    /// Marks it dead until it respawns. Shots pass through the dead unless a viewpoint includes them.
    pub fn die(&mut self) {
        self.status.dead = true;
    }

    /// Sets its team, for [`Viewpoint::ignoring_team`](crate::Viewpoint::ignoring_team).
    pub fn set_team(&mut self, team: Option<u8>) {
        self.status.team = team;
    }

    /// Switches one hitbox off or on, from the next frame.
    pub fn set_enabled(&mut self, name: &str, enabled: bool) -> Result<(), PoseError> {
        let bit = 1 << self.layout.index_of(name).ok_or_else(|| PoseError::UnknownHitbox(name.to_owned()))?;
        self.status.switched_off =
            if enabled { self.status.switched_off & !bit } else { self.status.switched_off | bit };
        Ok(())
    }

    /// Changes its hitboxes, which stand at their offsets until it is next posed.
    /// Frames with different sets of hitboxes are never blended.
    pub fn set_layout(&mut self, layout: &Layout) {
        if !self.layout.blends_with(layout) {
            self.teleport();
            self.status.switched_off = 0;
        }
        self.layout = layout.clone();
        if let Some(root) = self.root {
            self.place(root).expect("the root was checked when it was set");
        }
    }

    /// The life that it is in now. Apply a hit's damage only if [`Hit::life`](crate::Hit::life) equals this.
    pub fn life(&self) -> Life {
        Life { character: self.id, respawns: self.status.respawns }
    }

    /// Its history, oldest first.
    #[doc(alias = "FrameHistory")]
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = &FramePackage> + ExactSizeIterator {
        self.frames.iter()
    }

    /// Saves the present pose as a frame, to load a history that was recorded elsewhere.
    /// Rewinds see it after the next [`Timeline::record`](crate::Timeline::record), which is all that a server calls.
    #[doc(alias = "SaveFramePackage")]
    pub fn save_frame(&mut self, time: ServerTime) -> Result<(), PoseError> {
        let root = self.root.ok_or(PoseError::NotPosed)?;
        if !time.0.is_finite() || self.frames.back().is_some_and(|newest| newest.time >= time) {
            return Err(PoseError::BadTime(time));
        }
        let mut boxes = std::mem::take(&mut self.spare);
        boxes.clone_from(&self.boxes);
        let (layout, status) = (self.layout.clone(), self.status);
        let mut frame = FramePackage { time, layout, root, boxes, bounds: Bounds::EMPTY, status };
        frame.measure();
        Arc::make_mut(&mut self.frames).push_back(frame);
        Ok(())
    }

    /// Drops every frame that is not needed to blend a time from `horizon` on.
    pub(super) fn trim(&mut self, horizon: ServerTime) {
        let frames = Arc::make_mut(&mut self.frames);
        while frames.get(1).is_some_and(|next| next.time <= horizon) {
            self.spare = frames.pop_front().map(|frame| frame.boxes).unwrap_or_default();
        }
    }

    /// Becomes a new character with no past.
    pub(super) fn start_over(&mut self) {
        self.id = next_id();
        self.frames = Arc::default();
    }
}
