//! A recorded shot as a scene will hold it.

use std::collections::HashMap;

use nalgebra::{Point3, Vector3};
use rapier3d::prelude::SharedShape;

use super::judge::SceneJudge;
use super::request::{Request, RequestKind};
use super::scene_request::SceneRequest;
use super::verdict::NamedVerdict;
use crate::evidence::Part;
use crate::frame::BoxInformation;
use crate::limits::in_range;
use crate::time::ServerTime;
use crate::unreal::Rotator;

/// All that is in a scene with one request, in Unreal's space.
pub(super) struct Stage<'a> {
    pub(super) walls: Vec<BoxInformation>,
    pub(super) triangles: Vec<[Point3<f32>; 3]>,
    pub(super) characters: Vec<Character<'a>>,
    pub(super) request: Request,
    pub(super) victims: &'a [String],
    pub(super) hit_time: ServerTime,
    pub(super) stepped_from: Option<ServerTime>,
}

pub(super) struct Character<'a> {
    pub(super) name: &'a str,
    /// Each with the hitboxes that are in the scene.
    pub(super) frames: Vec<(ServerTime, Vec<(&'a Part, BoxInformation)>)>,
}

impl Stage<'_> {
    /// The verdict that its scene will get. `None` if that could not be read.
    pub(super) fn judge(&self) -> Option<NamedVerdict> {
        let mut judge = SceneJudge::default();
        for wall in &self.walls {
            judge.add_wall(&as_written(wall)).ok()?;
        }
        if !self.triangles.is_empty() {
            judge.add_mesh(self.mesh()?, |_| "the level".to_owned());
        }
        let mut entities = HashMap::new();
        for character in &self.characters {
            let entity = judge.add_character(character.name);
            if character.frames.is_empty() || entities.insert(key_of(character.name), entity).is_some() {
                return None;
            }
            for (time, boxes) in &character.frames {
                let boxes = boxes.iter().map(|(part, placed)| (part.name.as_str(), part.shape, as_written(placed)));
                judge.add_frame(entity, *time, boxes.collect(), false).ok()?;
            }
        }
        // A scene must have a frame.
        if entities.is_empty() {
            return None;
        }

        let Request { trace_start, mut kind } = self.request.clone();
        if let RequestKind::Projectile { ballistics, .. } = &mut kind {
            // A scene has only `gravityZ`.
            ballistics.gravity = Vector3::z() * ballistics.gravity.z;
        }
        let victims = self.victims.iter().map(|name| entities.get(&key_of(name)).copied()).collect::<Option<_>>()?;
        let Self { hit_time, stepped_from, .. } = *self;
        judge.judge(vec![SceneRequest { victims, shooter: None, hit_time, stepped_from, trace_start, kind }]).next()
    }

    fn mesh(&self) -> Option<SharedShape> {
        let corners = self.triangles.as_flattened();
        if !corners.iter().all(|corner| in_range(&corner.coords)) {
            return None;
        }
        let indices = (0..self.triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
        SharedShape::trimesh(corners.iter().map(|&corner| corner.into()).collect(), indices.collect()).ok()
    }
}

/// A scene's names ignore case.
fn key_of(name: &str) -> String {
    name.trim().to_lowercase()
}

/// A scene has rotators, which change a rotation's last bits.
fn as_written(placed: &BoxInformation) -> BoxInformation {
    BoxInformation { rotation: Rotator::from(placed.rotation).into(), ..*placed }
}
