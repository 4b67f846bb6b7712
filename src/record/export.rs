//! A recorded shot as a scene.

use nalgebra::{Point3, Vector3};
use serde_json::Value;

use super::request::RequestKind;
use super::scene_writer::SceneWriter;
use super::shot::ShotRecord;
use super::verdict::{NamedHit, NamedVerdict, VerdictKind};
use crate::evidence::Body;
use crate::frame::BoxInformation;
use crate::layout::HitboxShape;
use crate::time::ServerTime;

/// Centimetres by which a scene's hit may be off the recorded one.
const SAME_PLACE: f32 = 1.0;
/// The reasons for which a scene can refuse as a server did.
const JUDGED_REFUSALS: [&str; 3] = ["too-old", "future", "no-history"];

/// A scene cannot hold this shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a scene holds only time and geometry, so it cannot judge {what}")]
#[non_exhaustive]
pub struct ExportError {
    what: &'static str,
}

/// How much of our own a scene needs, least first.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Nothing,
    /// The arc before a projectile's last step would meet someone where they stood later.
    LastStep,
    /// Or would meet a door, which a scene has as a wall.
    NoCover,
    /// The shot's last step met the targets as they moved.
    Motion,
}

impl ShotRecord {
    /// The JSON of a scene with this one request, which is known to get the same verdict and hits.
    ///
    /// A scene is in centimetres with Z up, whatever the record's units are. It has no blasts, so a splash is what
    /// became of the projectile itself.
    pub fn to_scene(&self) -> Result<String, ExportError> {
        let error = |what| ExportError { what };
        let is_projectile = match (self.request.as_ref().map(|request| &request.kind), self.verdict.reason.as_deref()) {
            (_, Some("too-old")) if self.hit_time.is_none() => {
                Err("a late shot whose record lacks the time it asked for")
            }
            (_, Some(reason)) if !JUDGED_REFUSALS.contains(&reason) => {
                Err("a shot that was refused for other than its time")
            }
            (None, _) => Err("a shot that has no path"),
            (Some(RequestKind::Swing(_)), _) => Err("a swing"),
            (Some(RequestKind::Traced { .. }), _) => Err("a shot whose own code chooses its way"),
            (Some(kind), _) => Ok(matches!(kind, RequestKind::Projectile { .. })),
        };
        let is_projectile = is_projectile.map_err(error)?;
        let needs = [Needs::Nothing, Needs::LastStep, Needs::NoCover, Needs::Motion];
        let tries = if is_projectile { &needs[..] } else { &needs[..1] };
        let mut scenes = [false, true]
            .into_iter()
            .flat_map(|lets_out| tries.iter().filter_map(move |&needs| self.scene(needs, lets_out)));
        let scene = scenes.find(|(_, verdict)| self.is_reproduced_by(verdict)).map(|(scene, _)| scene.to_string());
        scene.ok_or(error("a shot that needs more, such as one that goes through something or has nobody near it"))
    }

    fn is_reproduced_by(&self, verdict: &NamedVerdict) -> bool {
        let kind = match self.verdict.kind {
            VerdictKind::Splash if self.verdict.blocked_by.is_some() => VerdictKind::Blocked,
            VerdictKind::Splash => VerdictKind::Miss,
            kind => kind,
        };
        let is_same = |(ours, recorded): (&NamedHit, &NamedHit)| {
            let off = Point3::from(ours.location) - self.units.to_unreal().point(recorded.location);
            ours.is_like(recorded) && off.norm() < SAME_PLACE
        };
        (verdict.kind, &verdict.reason, verdict.hits.len()) == (kind, &self.verdict.reason, self.verdict.hits.len())
            && verdict.hits.iter().zip(&self.verdict.hits).all(is_same)
    }

    /// A scene has no rule that lets a shot out of someone who stands behind the muzzle. One that `lets_out` goes
    /// without those boxes.
    fn scene(&self, needs: Needs, lets_out: bool) -> Option<(Value, NamedVerdict)> {
        let evidence = self.evidence()?;
        let to_unreal = self.units.to_unreal();
        let mut request = self.request.as_ref()?.in_unreal_space(&to_unreal);
        let mut stepped_from = None;
        if let RequestKind::Projectile { ballistics, last_step, .. } = &mut request.kind {
            let flown = last_step.map_or(f64::MAX, |last| (f64::from(last) + 1.0) / ballistics.sim_frequency);
            ballistics.max_sim_time = ballistics.max_sim_time.min(flown);
            if needs == Needs::Nothing {
                *last_step = None;
            }
            if needs == Needs::Motion {
                stepped_from = Some(self.bodies().find_map(|(_, body)| body.before.as_ref())?.time);
            }
        }

        let is_cover = |body: &Body| body.parts.iter().all(|part| part.shape == HitboxShape::Cover);
        let has_cover = matches!(needs, Needs::Nothing | Needs::LastStep);
        let cover = evidence.bodies.iter().filter(|body| has_cover && is_cover(body)).flat_map(Body::blended);
        let walls = evidence.walls.iter().map(|&(_, wall)| wall).chain(cover);
        let walls: Vec<_> = walls.map(|wall| to_unreal.placed(&wall)).collect();
        let triangles: Vec<_> =
            evidence.triangles.iter().map(|corners| corners.map(|at| to_unreal.point(at))).collect();
        let mut writer = SceneWriter::new(&walls, &triangles)?;
        for (name, body) in self.bodies().filter(|(_, body)| !is_cover(body)) {
            let postures =
                if needs == Needs::Motion { moving(body, evidence.time) } else { frames(body, evidence.time) };
            let is_kept = self.kept_boxes(body, lets_out);
            let frames = postures.into_iter().map(|(time, boxes)| {
                let parts = body.parts.iter().zip(boxes).zip(&is_kept).filter(|&(_, &is_kept)| is_kept);
                (time, parts.map(|((part, placed), _)| (part, to_unreal.placed(&placed))).collect())
            });
            writer.add_character(name, &frames.collect::<Vec<_>>())?;
        }
        let victims = self.victims.get(..if request.has_pellets() { self.victims.len() } else { 1 })?;
        let hit_time = if self.verdict.reason.is_some() { self.hit_time? } else { evidence.time };
        writer.finish(request, victims, hit_time, stepped_from)
    }

    /// For each part of `body`, whether it is in the scene. The dead have none.
    fn kept_boxes(&self, body: &Body, lets_out: bool) -> Vec<bool> {
        let first = match &self.request {
            Some(request) if lets_out => request.traces().first().copied(),
            _ => None,
        };
        let ends = body.frames.first().zip(body.frames.last());
        let root = ends.map(|(older, newer)| Vector3::from(older.position).lerp(&newer.position.into(), body.fraction));
        let up = self.units.up();
        let lets_shot_out = |placed: &BoxInformation| {
            let Some((first, root)) = first.zip(root) else { return false };
            let start = first.start();
            let way = first.end() - first.start();
            let outside = placed.pose().inverse_transform_point(&start).coords.abs() - placed.extent;
            let is_behind = (root - start.coords).dot(&(way - up * way.dot(&up))) < 0.0;
            is_behind && outside.map(|gap| gap.max(0.0)).norm() <= first.radius()
        };
        body.blended().iter().map(|placed| !body.is_dead && !lets_shot_out(placed)).collect()
    }
}

/// A frame that was held is given the time that was asked for, which a later frame would otherwise have to cover.
fn frames(body: &Body, hit_time: ServerTime) -> Vec<(ServerTime, Vec<BoxInformation>)> {
    let time_of = |time: ServerTime| if body.frames.len() == 1 { hit_time } else { time };
    body.frames.iter().map(|posture| (time_of(posture.time), posture.boxes.clone())).collect()
}

/// Where it was at each end of a projectile's step.
fn moving(body: &Body, hit_time: ServerTime) -> Vec<(ServerTime, Vec<BoxInformation>)> {
    let before = body.before.iter().map(|before| (before.time, before.boxes.clone()));
    before.chain([(hit_time, body.blended())]).collect()
}
