//! A recorded shot as a scene.

use hitreg::evidence::{Body, Evidence, Part};
use hitreg::nalgebra::Vector3;
use hitreg::unreal::Rotator;
use hitreg::{BoxInformation, HitboxShape, ServerTime};
use serde_json::{Map, Value, json};

use super::scene::Scene;
use super::shot::ShotRecord;
use super::verdict::{NamedVerdict, VerdictKind};
use crate::request::{Request, RequestKind};

/// A scene cannot hold this shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a scene holds only time and geometry, so it cannot judge a swing, a bullet through several players, a weapon's own way, or a shot that was refused for another cause"
)]
#[non_exhaustive]
pub struct ExportError;

/// How much of our own a scene needs, least first.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Nothing,
    /// The arc before a projectile's last step would meet someone where they stood later.
    LastStep,
    /// Or would meet a door, which a scene has as a wall.
    NoCover,
    /// Its last step met the targets as they moved.
    Motion,
}

impl ShotRecord {
    /// The JSON of a scene with this one request, which is known to get the same verdict and hits.
    /// A scene has no blasts, so a splash is what became of the projectile itself.
    pub fn to_scene(&self) -> Result<String, ExportError> {
        self.export().or_else(|_| self.without_boxes_behind_muzzle().ok_or(ExportError)?.export())
    }

    /// A scene has no rule that lets a shot out of someone who stands behind the muzzle, so it goes without those boxes.
    fn without_boxes_behind_muzzle(&self) -> Option<Self> {
        let first = *self.request.as_ref()?.traces().first()?;
        let (start, ahead) = (first.start(), (first.end() - first.start()).xy());
        let holds_start = |placed: &BoxInformation| {
            let outside = placed.pose().inverse_transform_point(&start).coords.abs() - placed.extent;
            outside.map(|gap| gap.max(0.0)).norm() <= first.radius()
        };
        let mut shot = self.clone();
        for body in &mut shot.evidence.as_mut()?.bodies {
            let [older, newer] = [body.frames.first()?, body.frames.last()?].map(|frame| Vector3::from(frame.position));
            let is_behind = (older.lerp(&newer, body.fraction) - start.coords).xy().dot(&ahead) < 0.0;
            let kept: Vec<bool> = body.blended().iter().map(|placed| !(is_behind && holds_start(placed))).collect();
            keep_only(&mut body.parts, &kept);
            body.frames.iter_mut().for_each(|frame| keep_only(&mut frame.boxes, &kept));
        }
        Some(shot)
    }

    fn export(&self) -> Result<String, ExportError> {
        let (request, evidence) = self.request.as_ref().zip(self.evidence()).ok_or(ExportError)?;
        let kind = match self.verdict.kind {
            VerdictKind::Splash if self.verdict.blocked_by.is_some() => VerdictKind::Blocked,
            VerdictKind::Splash => VerdictKind::Miss,
            kind => kind,
        };
        let agrees = |verdict: NamedVerdict| {
            (verdict.kind, &verdict.reason, verdict.hits.len()) == (kind, &self.verdict.reason, self.verdict.hits.len())
                && verdict.hits.iter().zip(&self.verdict.hits).all(|(ours, recorded)| {
                    ours.is_like(recorded)
                        && (Vector3::from(ours.location) - Vector3::from(recorded.location)).norm() < 1.0
                })
        };
        let mut scenes = [Needs::Nothing, Needs::LastStep, Needs::NoCover, Needs::Motion]
            .into_iter()
            .filter_map(|needs| self.scene(request, evidence, needs));
        scenes.find(|scene| Scene::from_json(scene).is_ok_and(|scene| scene.judge().all(agrees))).ok_or(ExportError)
    }

    fn scene(&self, request: &Request, evidence: &Evidence, needs: Needs) -> Option<String> {
        let is_cover = |body: &Body| body.parts.iter().all(|part| part.shape == HitboxShape::Cover);
        let cover = self
            .bodies()
            .filter(|(_, body)| is_cover(body) && matches!(needs, Needs::Nothing | Needs::LastStep))
            .flat_map(|(_, body)| body.blended());
        let walls: Vec<Value> =
            evidence.walls.iter().map(|&(_, wall)| wall).chain(cover).map(|wall| placed(&wall)).collect();
        let characters = self.bodies().filter(|(_, body)| !is_cover(body));
        let history = |body: &Body| {
            if needs == Needs::Motion { moving(body, evidence.time) } else { frames(body, evidence.time) }
        };
        let characters: Vec<Value> =
            characters.map(|(name, body)| json!({"name": name, "frameHistory": history(body)})).collect();
        let mut scene = json!({"walls": walls, "characters": characters});
        if !evidence.triangles.is_empty() {
            scene["triangles"] =
                evidence.triangles.iter().map(|corners| json!(corners.map(|corner| xyz(corner.into())))).collect();
        }

        let mut call = match &request.kind {
            RequestKind::Hitscan(location) => {
                json!({"rpc": "ServerScoreRequest", "hitCharacter": self.victims.first()?, "hitLocation": xyz(location.coords)})
            }
            RequestKind::Shotgun(locations) => {
                let locations: Vec<Value> = locations.iter().map(|location| xyz(location.coords)).collect();
                json!({"rpc": "ShotgunServerScoreRequest", "hitCharacters": self.victims, "hitLocations": locations})
            }
            &RequestKind::Projectile { initial_velocity, ballistics, last_step } => {
                let flown = last_step.map_or(f64::MAX, |last| (f64::from(last) + 1.0) / ballistics.sim_frequency);
                scene["projectile"] = json!({
                    "radius": ballistics.radius,
                    "simFrequency": ballistics.sim_frequency,
                    "maxSimTime": ballistics.max_sim_time.min(flown),
                    "gravityZ": ballistics.gravity.z,
                });
                let mut call = json!({"rpc": "ProjectileServerScoreRequest", "hitCharacter": self.victims.first()?, "initialVelocity": xyz(initial_velocity)});
                if needs != Needs::Nothing {
                    call["lastStep"] = json!(last_step);
                }
                if needs == Needs::Motion {
                    call["steppedFrom"] = json!(self.bodies().find_map(|(_, body)| body.before.as_ref())?.time);
                }
                call
            }
            RequestKind::Swing(_) | RequestKind::Traced { .. } => return None,
        };
        call["traceStart"] = xyz(request.trace_start.coords);
        call["hitTime"] = json!(if self.verdict.reason.is_some() { self.hit_time? } else { evidence.time });
        scene["requests"] = json!([call]);
        Some(scene.to_string())
    }
}

fn keep_only<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}

/// A frame that was held is given the time that was asked for, which a later frame would otherwise have to cover.
fn frames(body: &Body, hit_time: ServerTime) -> Vec<Value> {
    let time_of = |time: ServerTime| if body.frames.len() == 1 { hit_time } else { time };
    body.frames.iter().map(|posture| frame(body, time_of(posture.time), &posture.boxes)).collect()
}

/// Where it was at each end of a projectile's step.
fn moving(body: &Body, hit_time: ServerTime) -> Vec<Value> {
    let before = body.before.iter().map(|before| frame(body, before.time, &before.boxes));
    before.chain([frame(body, hit_time, &body.blended())]).collect()
}

fn frame(body: &Body, time: ServerTime, boxes: &[BoxInformation]) -> Value {
    let hitbox = |(part, information): (&Part, &BoxInformation)| {
        let mut value = placed(information);
        if part.shape != HitboxShape::Box {
            value["shape"] = json!(part.shape);
        }
        (part.name.clone(), value)
    };
    json!({"time": time, "hitBoxInfo": body.parts.iter().zip(boxes).map(hitbox).collect::<Map<String, Value>>()})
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
