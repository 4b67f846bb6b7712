//! Writing a scene with one request, and finding the verdict that it will get.

use std::collections::HashMap;

use hecs::Entity;
use nalgebra::{Point3, Vector3};
use rapier3d::prelude::SharedShape;
use serde_json::{Map, Value, json};

use super::judge::SceneJudge;
use super::request::{Request, RequestKind};
use super::scene_request::SceneRequest;
use super::verdict::NamedVerdict;
use crate::evidence::Part;
use crate::frame::BoxInformation;
use crate::layout::HitboxShape;
use crate::limits::in_range;
use crate::time::ServerTime;
use crate::unreal::Rotator;

/// Gives each part of a scene both to its JSON and to a judge. `None` means that the scene could not be read back.
pub(super) struct SceneWriter {
    scene: Value,
    judge: SceneJudge,
    /// By name in lower case.
    entities: HashMap<String, Entity>,
}

impl SceneWriter {
    pub(super) fn new(walls: &[BoxInformation], triangles: &[[Point3<f32>; 3]]) -> Option<Self> {
        let mut scene = json!({"walls": walls.iter().map(placed).collect::<Value>(), "characters": []});
        let mut judge = SceneJudge::default();
        for wall in walls {
            judge.add_wall(&as_written(wall)).ok()?;
        }
        if !triangles.is_empty() {
            scene["triangles"] = triangles.iter().map(|corners| json!(corners.map(|at| xyz(at.coords)))).collect();
            judge.add_mesh(mesh(triangles)?, |_| "the level".to_owned());
        }
        Some(Self { scene, judge, entities: HashMap::new() })
    }

    pub(super) fn add_character(
        &mut self,
        name: &str,
        frames: &[(ServerTime, Vec<(&Part, BoxInformation)>)],
    ) -> Option<()> {
        let entity = self.judge.add_character(name);
        if frames.is_empty() || self.entities.insert(name.trim().to_lowercase(), entity).is_some() {
            return None;
        }
        for (time, boxes) in frames {
            let boxes = boxes.iter().map(|(part, placed)| (part.name.as_str(), part.shape, as_written(placed)));
            self.judge.add_frame(entity, *time, boxes.collect(), false).ok()?;
        }
        let history: Value = frames.iter().map(|(time, boxes)| frame(*time, boxes)).collect();
        self.scene["characters"].as_array_mut()?.push(json!({"name": name, "frameHistory": history}));
        Some(())
    }

    /// Adds the request, and returns the scene with its verdict.
    pub(super) fn finish(
        mut self,
        Request { trace_start, mut kind }: Request,
        victims: &[String],
        hit_time: ServerTime,
        stepped_from: Option<ServerTime>,
    ) -> Option<(Value, NamedVerdict)> {
        if self.entities.is_empty() {
            return None;
        }
        let victim = victims.first();
        let mut call = match &mut kind {
            RequestKind::Hitscan(location) => {
                json!({"rpc": "ServerScoreRequest", "hitCharacter": victim?, "hitLocation": xyz(location.coords)})
            }
            RequestKind::Shotgun(locations) => {
                let locations: Vec<Value> = locations.iter().map(|location| xyz(location.coords)).collect();
                json!({"rpc": "ShotgunServerScoreRequest", "hitCharacters": victims, "hitLocations": locations})
            }
            RequestKind::Projectile { initial_velocity, ballistics, last_step } => {
                // A scene has only `gravityZ`.
                ballistics.gravity = Vector3::z() * ballistics.gravity.z;
                self.scene["projectile"] = json!({
                    "radius": ballistics.radius,
                    "simFrequency": ballistics.sim_frequency,
                    "maxSimTime": ballistics.max_sim_time,
                    "gravityZ": ballistics.gravity.z,
                });
                let mut call = json!({"rpc": "ProjectileServerScoreRequest", "hitCharacter": victim?});
                call["initialVelocity"] = xyz(*initial_velocity);
                last_step.iter().for_each(|step| call["lastStep"] = json!(step));
                stepped_from.into_iter().for_each(|time| call["steppedFrom"] = json!(time));
                call
            }
            RequestKind::Swing(_) | RequestKind::Traced { .. } => return None,
        };
        call["traceStart"] = xyz(trace_start.coords);
        call["hitTime"] = json!(hit_time);
        self.scene["requests"] = json!([call]);

        let victims = victims.iter().map(|name| self.entities.get(&name.trim().to_lowercase()).copied());
        let victims = victims.collect::<Option<_>>()?;
        let request = SceneRequest { victims, shooter: None, hit_time, stepped_from, trace_start, kind };
        Some((self.scene, self.judge.judge(vec![request]).next()?))
    }
}

fn mesh(triangles: &[[Point3<f32>; 3]]) -> Option<SharedShape> {
    let corners = triangles.as_flattened();
    if !corners.iter().all(|corner| in_range(&corner.coords)) {
        return None;
    }
    let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
    SharedShape::trimesh(corners.iter().map(|&corner| corner.into()).collect(), indices.collect()).ok()
}

/// A scene has rotators, which change a rotation's last bits.
fn as_written(placed: &BoxInformation) -> BoxInformation {
    BoxInformation { rotation: Rotator::from(placed.rotation).into(), ..*placed }
}

fn frame(time: ServerTime, boxes: &[(&Part, BoxInformation)]) -> Value {
    let hitbox = |(part, information): &(&Part, BoxInformation)| {
        let mut value = placed(information);
        if matches!(part.shape, HitboxShape::Sphere | HitboxShape::Capsule) {
            value["shape"] = json!(part.shape);
        }
        (part.name.clone(), value)
    };
    json!({"time": time, "hitBoxInfo": boxes.iter().map(hitbox).collect::<Map<String, Value>>()})
}

fn placed(information: &BoxInformation) -> Value {
    let rotation = Rotator::from(information.rotation);
    let rotation = json!({"pitch": short(rotation.pitch), "yaw": short(rotation.yaw), "roll": short(rotation.roll)});
    json!({"location": xyz(information.location.coords), "rotation": rotation, "boxExtent": xyz(information.extent)})
}

fn xyz(vector: Vector3<f32>) -> Value {
    json!({"x": short(vector.x), "y": short(vector.y), "z": short(vector.z)})
}

/// With no more digits than it takes to read back the same `f32`.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}
