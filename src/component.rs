//! The hecs component that keeps a character's history.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hecs::{Entity, World};
use nalgebra::Isometry3;
use rapier3d::prelude::ColliderHandle;

use crate::frame::{BoxInformation, Deferred, Form, FramePackage, Life, Places, Pose, PoseInputs, Poser};
use crate::geometry::Bounds;
use crate::layout::{Layout, is_pose, is_size};
use crate::life::{SharedVitals, Vitals};
use crate::limits::MAX_COORDINATE;
use crate::settings::Sampling;
use crate::time::ServerTime;

/// Oldest first.
pub(crate) type Frames = VecDeque<FramePackage>;

/// The hecs component that gives an entity a past.
///
/// Pose it whenever the entity moves; [`Timeline::record`](crate::Timeline::record) then saves that pose
/// as a frame. It has no frames until it is first posed. When the entity is despawned, the timeline keeps
/// the frames for as long as a request can reach them.
///
/// ```
/// use hitreg::nalgebra::Isometry3;
/// use hitreg::{BoxInformation, Hitbox, LagCompensation, Layout};
///
/// let layout = Layout::new([Hitbox::cuboid("head", [12.0; 3]).at([0.0, 0.0, 170.0])])?;
/// let mut component = LagCompensation::new(&layout);
///
/// // Rigidly, or else with each hitbox where your animation has put it.
/// component.place([500.0, 0.0, 0.0])?;
/// let ducking = BoxInformation::new(Isometry3::translation(520.0, 0.0, 110.0), [12.0; 3].into());
/// component.pose([500.0, 0.0, 0.0], &[ducking])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[doc(alias = "ULagCompensationComponent")]
pub struct LagCompensation {
    pub(crate) id: u64,
    /// Shared with the timeline, which is how the frames outlive a despawn.
    pub(crate) frames: Arc<Frames>,
    pub(crate) slot: Option<usize>,
    pub(crate) meshes: Vec<ColliderHandle>,
    /// Whether `meshes` stand only for themselves, and not for their bodies.
    pub(crate) meshes_are_alone: bool,
    /// The timeline has yet to hear of a change to `meshes`.
    pub(crate) has_new_meshes: bool,
    pub(crate) draw_group: u8,
    /// The time of the last frame that was saved by hand, and so is on no tick.
    loaded_until: Option<ServerTime>,
    form: Arc<Form>,
    pub(crate) shared_vitals: SharedVitals,
    root: Option<Isometry3<f32>>,
    /// While it is set, it is the pose, and `places` is not.
    inputs: Option<PoseInputs>,
    places: Places,
    /// The newest frame has taken the pose, and `places` is only a buffer for the next.
    is_handed_over: bool,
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
    /// A [`Stance`](crate::Stance) was captured from a puppet with other joints or hitboxes.
    #[error("the stance is of a puppet with other joints or hitboxes")]
    WrongPuppet,
    /// A frame was saved before any pose was given.
    #[error("there is no pose to save")]
    NotPosed,
}

fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Shots ask for a frame at about their shooters' ping, and seldom after that. So a frame lets go of the boxes that
/// were made for it when it is 16 ticks old, and each time that its age has doubled.
fn forget_old_boxes(frames: &mut Frames) {
    let mut age: usize = 16;
    while let Some(index) = frames.len().checked_sub(age) {
        if let Pose::Deferred(deferred) = &mut frames[index].pose {
            deferred.forget_boxes();
        }
        age *= 2;
    }
}

impl LagCompensation {
    /// A component with these hitboxes and no history.
    pub fn new(layout: &Layout) -> Self {
        Self {
            id: next_id(),
            frames: Arc::default(),
            slot: None,
            meshes: Vec::new(),
            meshes_are_alone: false,
            has_new_meshes: false,
            draw_group: 0,
            loaded_until: None,
            form: Arc::new(Form::new(layout)),
            shared_vitals: SharedVitals::default(),
            root: None,
            inputs: None,
            places: Places::default(),
            is_handed_over: false,
        }
    }

    /// Names a live collider of this entity, such as its movement capsule, which rewinds then ignore.
    /// Otherwise it would block shots, like a wall, where the entity is now. The other colliders of a body
    /// that can move are ignored with it. For more bodies, call this again.
    #[must_use]
    #[doc(alias = "EnableCharacterMeshCollision")]
    pub fn with_mesh(mut self, collider: ColliderHandle) -> Self {
        self.meshes.push(collider);
        self.has_new_meshes = true;
        self
    }

    /// Replaces the colliders that [`with_mesh`](Self::with_mesh) named, from the next recorded tick.
    pub fn set_meshes(&mut self, colliders: impl IntoIterator<Item = ColliderHandle>) {
        self.meshes = colliders.into_iter().collect();
        self.meshes_are_alone = false;
        self.has_new_meshes = true;
    }

    /// As [`set_meshes`](Self::set_meshes), for colliders that hang on a body which is not this entity's own, such as a
    /// passenger's on a truck. Only they are ignored, and the rest of that body still blocks.
    pub fn set_meshes_alone(&mut self, colliders: impl IntoIterator<Item = ColliderHandle>) {
        self.set_meshes(colliders);
        self.meshes_are_alone = true;
    }

    /// Says what it rides from the next frame on: another recorded entity, or nothing. Go on posing it in world space.
    /// See [`Viewpoint::riding`](crate::Viewpoint::riding).
    pub fn set_vehicle(&mut self, vehicle: Option<Entity>) {
        if self.form.vehicle != vehicle {
            Arc::make_mut(&mut self.form).vehicle = vehicle;
        }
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
        let layout = self.form.layout.clone();
        self.set_pose(
            root,
            layout.hitboxes().iter().map(|hitbox| BoxInformation::new(root * hitbox.offset, hitbox.extent)),
        );
        Ok(())
    }

    fn set_pose(&mut self, root: Isometry3<f32>, boxes: impl ExactSizeIterator<Item = BoxInformation> + Clone) {
        self.root = Some(root);
        self.inputs = None;
        self.is_handed_over = false;
        let extents = boxes.clone().map(|placed| placed.extent);
        if !extents.clone().eq(self.form.sizes.iter().map(|size| size.extent)) {
            Arc::make_mut(&mut self.form).resize(extents);
        }
        self.places.fit(boxes.len());
        for (index, (placed, size)) in boxes.zip(&self.form.sizes).enumerate() {
            self.places.set(index, &placed.location, &placed.rotation, size);
        }
        self.places.measure();
    }

    /// Poses each hitbox in world space, in the layout's order. `root` is the entity's position and facing.
    pub fn pose(&mut self, root: impl Into<Isometry3<f32>>, boxes: &[BoxInformation]) -> Result<(), PoseError> {
        let root = root.into();
        let hitboxes = self.form.layout.hitboxes();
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
        self.set_pose(root, boxes.iter().copied());
        Ok(())
    }

    /// Keeps only the inputs of a pose, for `poser` to make its boxes when they are needed. It declines, and returns
    /// false, unless [`pose`](Self::pose) is sure to accept those boxes.
    #[cfg_attr(not(feature = "rig-file"), allow(dead_code))]
    pub(crate) fn defer<P: Poser + 'static>(
        &mut self,
        root: Isometry3<f32>,
        inputs: PoseInputs,
        poser: &Arc<P>,
        layout: &Layout,
    ) -> bool {
        let reach = poser.reach();
        let furthest = root.translation.vector.amax() + reach.centre.coords.norm() + reach.radius;
        let weight = inputs.fading.map_or(0.0, |(_, weight)| weight);
        let is_in_range = [furthest, inputs.pitch, weight].iter().all(|number| number.abs() < MAX_COORDINATE);
        if !(is_pose(&root) && is_in_range && layout.is(&self.form.layout)) {
            return false;
        }
        if !self.form.poser.as_ref().is_some_and(|own| std::ptr::addr_eq(Arc::as_ptr(own), Arc::as_ptr(poser))) {
            let form = Arc::make_mut(&mut self.form);
            form.resize(layout.hitboxes().iter().map(|hitbox| hitbox.extent));
            form.poser = Some(Arc::<P>::clone(poser));
        }
        self.root = Some(root);
        self.inputs = Some(inputs);
        self.is_handed_over = false;
        true
    }

    /// Declares that the next frame does not follow from the last, so the two are never blended.
    pub fn teleport(&mut self) {
        let form = Arc::make_mut(&mut self.form);
        form.breaks = form.breaks.wrapping_add(1);
        form.jumps = form.jumps.wrapping_add(1);
    }

    /// Starts a new [`Life`], alive. Like a teleport, it is never blended across.
    pub fn respawn(&mut self) {
        self.teleport();
        let form = Arc::make_mut(&mut self.form);
        (form.respawns, form.dead) = (form.respawns.wrapping_add(1), false);
        self.shared_vitals.set(self.vitals());
    }

    /// Marks it dead until it respawns. Shots pass through the dead unless a viewpoint includes them.
    pub fn die(&mut self) {
        if !self.form.dead {
            Arc::make_mut(&mut self.form).dead = true;
            self.shared_vitals.set(self.vitals());
        }
    }

    #[inline]
    pub(crate) fn vitals(&self) -> Vitals {
        Vitals { respawns: self.form.respawns, is_dead: self.form.dead }
    }

    /// Whether it has [died](Self::die) and not respawned.
    pub fn is_dead(&self) -> bool {
        self.form.dead
    }

    pub(crate) fn is_living(world: &World, entity: Entity, life: Life) -> bool {
        world.get::<&Self>(entity).is_ok_and(|component| component.life() == life && !component.is_dead())
    }

    /// Sets its team, for [`Viewpoint::ignoring_team`](crate::Viewpoint::ignoring_team).
    pub fn set_team(&mut self, team: Option<u8>) {
        if self.form.team != team {
            Arc::make_mut(&mut self.form).team = team;
        }
    }

    /// Lets the shots of `owner` pass through it, as for their own shield. Between the two ends, so do those of `team`.
    pub fn let_through(&mut self, owner: Option<Entity>, team: Option<u8>) {
        if self.form.lets_through != (owner, team) {
            Arc::make_mut(&mut self.form).lets_through = (owner, team);
        }
    }

    /// Switches one hitbox off or on, from the next frame.
    pub fn set_enabled(&mut self, name: &str, enabled: bool) -> Result<(), PoseError> {
        let bit = 1 << self.form.layout.index_of(name).ok_or_else(|| PoseError::UnknownHitbox(name.to_owned()))?;
        if enabled != (self.form.enabled & bit != 0) {
            Arc::make_mut(&mut self.form).enabled ^= bit;
        }
        Ok(())
    }

    /// Whether it has this very layout, or a clone of it.
    pub fn has_layout(&self, layout: &Layout) -> bool {
        self.form.layout.is(layout)
    }

    /// Changes its hitboxes, which stand at their offsets until it is next posed.
    /// Frames with different sets of hitboxes are never blended.
    pub fn set_layout(&mut self, layout: &Layout) {
        let form = Arc::make_mut(&mut self.form);
        if !std::mem::replace(&mut form.layout, layout.clone()).blends_with(layout) {
            form.enable_all();
            form.breaks = form.breaks.wrapping_add(1);
        }
        form.resize(layout.hitboxes().iter().map(|hitbox| hitbox.extent));
        if let Some(root) = self.root {
            self.place(root).expect("the root was checked when it was set");
        }
    }

    /// The life that it is in now. [`Hit::is_on_current_life`](crate::Hit::is_on_current_life) compares a hit's with it.
    pub fn life(&self) -> Life {
        Life { character: self.id, respawns: self.form.respawns }
    }

    /// The character's history, oldest first.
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
        self.take_pose_back();
        let pose = match self.inputs {
            Some(inputs) => Pose::Deferred(Deferred::new(inputs)),
            None => Pose::Placed(self.places.clone()),
        };
        Arc::make_mut(&mut self.frames).push_back(FramePackage { time, root, form: Arc::clone(&self.form), pose });
        self.loaded_until = Some(time);
        Ok(())
    }

    /// Drops every frame that is not needed to blend a time from `horizon` on, and saves the pose at `time`, unless
    /// there is none or frames were loaded up to then. Returns bounds for the index.
    pub(crate) fn record(&mut self, time: ServerTime, horizon: ServerTime, sampling: Sampling) -> Bounds {
        self.take_pose_back();
        let frames = Arc::make_mut(&mut self.frames);
        let mut spare = None;
        while frames.get(1).is_some_and(|next| next.time <= horizon) {
            spare = frames.pop_front();
        }
        if self.loaded_until >= Some(time) {
            return Bounds::EMPTY;
        }
        let Some(root) = self.root else { return Bounds::EMPTY };
        // A trimmed frame is used again, which spares an allocation and two atomic counts.
        let (form, spare_pose) = spare.map(|frame| (frame.form, frame.pose)).unzip();
        let form = form.filter(|form| Arc::ptr_eq(form, &self.form)).unwrap_or_else(|| Arc::clone(&self.form));
        let pose = if let Some(inputs) = self.inputs {
            forget_old_boxes(frames);
            Pose::Deferred(Deferred::new(inputs))
        } else {
            // Swapped, not copied: most entities are posed again before the next tick.
            let buffer = if let Some(Pose::Placed(buffer)) = spare_pose { buffer } else { Places::default() };
            self.is_handed_over = true;
            Pose::Placed(std::mem::replace(&mut self.places, buffer))
        };
        let frame = FramePackage { time, root, form, pose };
        let bounds = frame.outer_bounds(sampling);
        if frames.len() == frames.capacity() {
            // A history stops growing at its window, so doubling would waste up to half of it.
            frames.reserve_exact(frames.len() / 16 + 4);
        }
        frames.push_back(frame);
        bounds
    }

    #[inline]
    fn take_pose_back(&mut self) {
        if std::mem::take(&mut self.is_handed_over)
            && let Some(newest) = self.frames.back()
        {
            self.places.copy_from(newest.places());
        }
    }

    /// Forgets its frames, and keeps its pose.
    pub(crate) fn clear(&mut self) {
        self.take_pose_back();
        self.frames = Arc::default();
    }

    /// Whether it has a frame for each tick from its first on, and no others.
    pub(crate) fn is_on_ticks(&self) -> bool {
        self.loaded_until.is_none() || self.frames.front().is_none_or(|oldest| Some(oldest.time) > self.loaded_until)
    }

    /// Becomes a new character with no past.
    pub(crate) fn start_over(&mut self) {
        self.id = next_id();
        self.shared_vitals = SharedVitals::default();
        self.shared_vitals.set(self.vitals());
        self.clear();
    }
}
