//! Judging score requests against frames and walls that were recorded elsewhere.

use std::collections::HashMap;
use std::fmt;

use hecs::{Entity, World};
use nalgebra::Vector3;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, SharedShape};

use super::names::Names;
use super::scene_request::SceneRequest;
use super::shot::ShotRecord;
use super::verdict::NamedVerdict;
use crate::component::LagCompensation;
use crate::frame::BoxInformation;
use crate::geometry::Trace;
use crate::layout::{Hitbox, HitboxShape, Layout, is_pose};
use crate::limits::{MAX_WINDOW_SECONDS, in_range};
use crate::past::{Impact, Level, Viewpoint};
use crate::reading::FileError;
use crate::refusal::Refusal;
use crate::rewind::Verdict;
use crate::settings::{Settings, SettingsError, Window};
use crate::time::{HitTime, ServerTime, Tick};
use crate::timeline::Timeline;

type NameOfPiece = Box<dyn Fn(Option<u32>) -> String + Send + Sync>;

/// Judges a scene's requests with the code that a server uses. Units are Unreal's.
///
/// Add the walls, the characters and their frames, and then judge. The newest frame is the present. `hitreg check`
/// fills one from a file, and [`ShotRecord::to_scene`] tries each scene on one before it returns it.
#[derive(Default)]
pub struct SceneJudge {
    /// Empty until judging begins.
    timeline: Timeline,
    world: World,
    physics: PhysicsWorld,
    newest: Option<f64>,
    characters: HashMap<Entity, String>,
    meshes: HashMap<ColliderHandle, NameOfPiece>,
}

impl fmt::Debug for SceneJudge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SceneJudge").field("characters", &self.characters).finish_non_exhaustive()
    }
}

impl Names for SceneJudge {
    fn entity(&self, entity: Entity) -> String {
        self.characters.get(&entity).map_or("an unknown character", String::as_str).to_owned()
    }

    fn wall(&self, impact: &Impact) -> Option<String> {
        let Impact::Wall { collider, piece, .. } = impact else { return None };
        self.meshes.get(collider).map(|name_of| name_of(*piece))
    }
}

impl SceneJudge {
    /// Sets the seconds of history that count, back from the newest frame. Default: that of [`Settings`].
    pub fn set_window(&mut self, seconds: f64) -> Result<(), SettingsError> {
        self.timeline = Timeline::new(Settings { max_record_time: Window::Seconds(seconds), ..Settings::default() })?;
        Ok(())
    }

    /// Adds a box that stops shots. Walls and meshes are numbered from 0, in the order in which they are added.
    pub fn add_wall(&mut self, wall: &BoxInformation) -> Result<(), FileError> {
        if !is_pose(&wall.pose()) || !in_range(&wall.extent) || wall.extent.min() < 0.0 {
            return Err(FileError::new("a wall is out of range, or has a negative size"));
        }
        let cuboid = ColliderBuilder::cuboid(wall.extent.x, wall.extent.y, wall.extent.z);
        self.insert(cuboid.position(wall.pose().into()));
        Ok(())
    }

    /// Adds a level's mesh. `name_of` gives the name under which a triangle blocks a shot.
    pub fn add_mesh(&mut self, mesh: SharedShape, name_of: impl Fn(Option<u32>) -> String + Send + Sync + 'static) {
        let collider = self.insert(ColliderBuilder::new(mesh));
        self.meshes.insert(collider, Box::new(name_of));
    }

    /// Straight into the tree: a step would also pair up every two walls that overlap.
    fn insert(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        let handle = self.physics.insert_collider(collider, None);
        let bounds = self.physics.colliders[handle].compute_aabb();
        self.physics.broad_phase.set_aabb(&self.physics.integration_parameters, handle, bounds);
        handle
    }

    /// Adds a character that has no frames yet.
    pub fn add_character(&mut self, name: &str) -> Entity {
        let layout = Layout::new([]).expect("no hitboxes are a layout");
        let entity = self.world.spawn((LagCompensation::new(&layout),));
        self.characters.insert(entity, name.to_owned());
        entity
    }

    /// Adds a frame that is later than the character's others. `boxes` has each hitbox's name, shape and place, in any
    /// order. The shapes count only where the names differ from those of the frame before.
    pub fn add_frame(
        &mut self,
        character: Entity,
        time: ServerTime,
        mut boxes: Vec<(&str, HitboxShape, BoxInformation)>,
        has_teleported: bool,
    ) -> Result<(), FileError> {
        let component = self.world.query_one_mut::<&mut LagCompensation>(character).map_err(FileError::new)?;
        // A map's order means nothing, but that of a layout settles ties.
        boxes.sort_by_cached_key(|(name, ..)| name.to_ascii_lowercase());
        let before = component.frames().next_back().map_or(&[][..], |frame| frame.layout().hitboxes());
        if !before.iter().map(Hitbox::name).eq(boxes.iter().map(|&(name, ..)| name)) {
            let hitboxes = boxes.iter().map(|&(name, shape, placed)| hitbox(name, shape, placed.extent));
            component.set_layout(&Layout::new(hitboxes).map_err(FileError::new)?);
        }
        if has_teleported {
            component.teleport();
        }
        let placed: Vec<BoxInformation> = boxes.iter().map(|&(.., placed)| placed).collect();
        // A scene has no root, so the middle of the boxes stands in.
        let root: Vector3<f32> = placed.iter().map(|each| each.location.coords / placed.len() as f32).sum();
        component.pose(root, &placed).map_err(FileError::new)?;
        component.save_frame(time).map_err(FileError::new)?;
        self.newest = Some(self.newest.map_or(time.0, |newest| newest.max(time.0)));
        Ok(())
    }

    /// The characters, each with a [`LagCompensation`] that holds its frames.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Judges each request, in order.
    pub fn judge(self, requests: Vec<SceneRequest>) -> impl ExactSizeIterator<Item = NamedVerdict> {
        self.each(requests, |judge, request| {
            let verdicts = judge.confirm(&request);
            judge.named(verdicts)
        })
    }

    /// Judges as Unreal's component means to: only the named victims exist, and a trace that touches a head anywhere
    /// along it is a headshot. As there, all of the history counts, and a later time is judged on the newest frame.
    pub fn judge_as_original(mut self, requests: Vec<SceneRequest>) -> impl ExactSizeIterator<Item = NamedVerdict> {
        self.set_window(MAX_WINDOW_SECONDS).expect("that is the longest window");
        self.each(requests, |judge, mut request| {
            request.hit_time.0 = request.hit_time.0.min(judge.now().0);
            let verdicts = judge.confirm_as_original(&request);
            judge.named(verdicts)
        })
    }

    /// Judges each request, with all that explains its verdict. Each arrives at the time of the newest frame.
    pub fn records(self, requests: Vec<SceneRequest>) -> impl ExactSizeIterator<Item = ShotRecord> {
        self.each(requests, Self::record)
    }

    fn each<T>(
        mut self,
        requests: Vec<SceneRequest>,
        judge: fn(&mut Self, SceneRequest) -> T,
    ) -> impl ExactSizeIterator<Item = T> {
        let now = self.now();
        self.timeline.record(&mut self.world, Tick(0), now).expect("it is the first tick, at a finite time");
        requests.into_iter().map(move |request| judge(&mut self, request))
    }

    fn now(&self) -> ServerTime {
        ServerTime(self.newest.unwrap_or_default())
    }

    fn named(&self, verdicts: Result<Vec<Verdict>, Refusal>) -> NamedVerdict {
        NamedVerdict::new(verdicts.as_deref().map_err(|&refusal| refusal), self)
    }

    fn viewpoint(&self, request: &SceneRequest, hit_time: HitTime) -> Result<Viewpoint<'static>, Refusal> {
        match request.shooter {
            None => Ok(hit_time.into()),
            Some(shooter) if self.world.contains(shooter) => Ok(Viewpoint::of(shooter, hit_time)),
            Some(_) => Err(Refusal::UnknownCharacter),
        }
    }

    fn confirm(&mut self, request: &SceneRequest) -> Result<Vec<Verdict>, Refusal> {
        // Before the rewind, whose refusal of a time would hide this one.
        if !request.victims.iter().all(|&victim| self.world.contains(victim)) {
            return Err(Refusal::UnknownCharacter);
        }
        let mut viewpoint = self.viewpoint(request, request.hit_time.into())?;
        if let Some(earlier) = request.stepped_from {
            viewpoint = viewpoint.stepping_from(earlier);
        }
        request.confirm(&mut self.timeline.rewind(viewpoint, &self.physics)?)
    }

    fn confirm_as_original(&mut self, request: &SceneRequest) -> Result<Vec<Verdict>, Refusal> {
        // For its refusals, where the original would crash.
        self.confirm(request)?;
        let is_named = |entity: Entity| request.victims.contains(&entity);
        let past = self.timeline.past(Viewpoint::from(request.hit_time).seeing_only(&is_named), Level::EMPTY)?;
        let verdict = |path: &Vec<Trace>| {
            let hits = path.iter().flat_map(|step| past.trace_all(step)).filter_map(Impact::into_hit);
            hits.min_by_key(|hit| !hit.hitbox().is_head()).map_or(Verdict::Miss, Verdict::Hit)
        };
        Ok(request.geometry().paths()?.iter().map(verdict).collect())
    }

    fn record(&mut self, request: SceneRequest) -> ShotRecord {
        let mut notes = request.notes(self.now(), self);
        notes.hit_time(request.hit_time, request.stepped_from.map(HitTime::from));
        match self.confirm(&request) {
            Ok(verdicts) => notes.verdicts(&verdicts, self),
            Err(refusal) => notes.foul(refusal),
        }
        notes.gather_evidence(|hit_time| self.timeline.past(self.viewpoint(&request, hit_time)?, &self.physics), self);
        notes.finish()
    }
}

fn hitbox(name: &str, shape: HitboxShape, extent: Vector3<f32>) -> Hitbox {
    match shape {
        HitboxShape::Sphere => Hitbox::sphere(name, extent.x),
        HitboxShape::Capsule => Hitbox::capsule(name, extent.x, extent.z),
        HitboxShape::Box | HitboxShape::Cover => Hitbox::cuboid(name, extent),
    }
}
