//! What the page needs to draw one shot. It is in Unreal's space, in whole millimetres, which are short.

use nalgebra::Point3;
use rapier3d::prelude::Cuboid;
use serde_json::{Value, json};

use super::level::Level;
use crate::evidence::{Body, Evidence, Mark};
use crate::frame::BoxInformation;
use crate::geometry::{Solid, Trace};
use crate::record::agreement::{Bullet, Effect};
use crate::record::request::RequestKind;
use crate::record::shot::ShotRecord;
use crate::record::way::Role;
use crate::units::ToUnreal;

const MAX_OLD_BOXES: usize = 256;

struct Painter<'a> {
    shot: &'a ShotRecord,
    to_unreal: ToUnreal,
    /// A brief shot then has no scene, no slider and no bystanders.
    is_brief: bool,
}

pub(super) fn detail(shot: &ShotRecord, is_brief: bool, level: &mut Level) -> Value {
    let mut detail = json!({"text": shot.explain()});
    match (!is_brief).then(|| shot.to_scene()) {
        Some(Ok(scene)) => detail["scene"] = json!(scene),
        Some(Err(error)) => detail["noScene"] = json!(format!("This shot has no scene: {error}.")),
        None => detail["noScene"] = json!("In a long report only disputed shots keep a scene. Use explain --scene."),
    }
    if let Some(evidence) = shot.evidence() {
        detail["picture"] = Painter { shot, to_unreal: shot.units.to_unreal(), is_brief }.picture(evidence, level);
    }
    detail
}

impl Painter<'_> {
    fn picture(&self, evidence: &Evidence, level: &mut Level) -> Value {
        let shot = self.shot;
        let walls = evidence.walls.iter().map(|(_, wall)| self.boxes(&[*wall]));
        let triangles = evidence.triangles.iter().map(|corners| corners.map(|corner| self.point(corner)).concat());
        let pieces: Vec<Value> = walls.chain(triangles).map(|piece| level.add(piece)).collect();
        let matters = |&(index, (name, _)): &(usize, (&str, &Body))| {
            !self.is_brief || index == 0 || shot.verdict.blocked_by.as_deref() == Some(name)
        };
        let bodies = shot.bodies().enumerate().filter(matters).map(|(_, (name, body))| self.body(name, body, evidence));
        let found = shot.found();
        let part = |bullet: &Bullet| json!([bullet.victim, bullet.hitbox]);
        let counted = found.iter().filter(|(_, effect)| *effect == Effect::Counted).map(|(bullet, _)| part(bullet));
        let hits = shot.verdict.hits.iter().map(|hit| json!(self.point(hit.location)));
        let splashes = if shot.explodes_in_other_step() { &[] } else { &shot.splashes[..] };
        let splashes = splashes.iter().map(|splash| {
            json!([splash.hit.character, splash.damage.map(f32::round), self.point(splash.hit.location)])
        });
        let (stop_short, obstacles) = (shot.stop_short(), shot.obstacles());
        let contacts = shot.contacts.iter().map(|contact| {
            let role = match contact.role {
                _ if stop_short == Some(contact) => json!("ended"),
                Role::Blocked | Role::Sheltered if !obstacles.contains(&contact) => json!(Role::Stopped),
                role => json!(role),
            };
            json!([contact.name, role, self.point(contact.location), contact.victim])
        });
        let request = shot.request.as_ref();
        json!({
            "muzzle": request.map(|request| self.point(request.trace_start)),
            "radius": request.map(|request| self.length(request.radius())),
            "paths": self.paths(),
            "marks": shot.marks.iter().map(|mark| self.mark(mark)).collect::<Value>(),
            "otherMarks": shot.other_marks.iter().map(|mark| self.mark(mark)).collect::<Value>(),
            "contacts": contacts.collect::<Value>(),
            "hits": hits.collect::<Value>(),
            "splashes": splashes.collect::<Value>(),
            "counted": counted.collect::<Value>(),
            "claimed": shot.claimed.iter().flatten().map(part).collect::<Value>(),
            "found": found.iter().map(|(bullet, _)| part(bullet)).collect::<Value>(),
            "level": pieces,
            "bodies": bodies.collect::<Value>(),
            "hasSubject": evidence.closest.is_some(),
            "seen": shot.seen_boxes.as_deref().map(|boxes| self.boxes(boxes)),
            "gap": self.gap(),
            "shift": self.shift(),
            "shiftedPart": evidence.closest.as_ref().map(|closest| closest.shifted_hitbox.as_ref().unwrap_or(&closest.hitbox)),
            "showsArrival": shot.shows_arrival(),
            "square": shot.units.rough(shot.units.of_centimetres(100.0)),
        })
    }

    fn body(&self, name: &str, body: &Body, evidence: &Evidence) -> Value {
        let skipped = if self.is_brief { body.motion.len().saturating_sub(1) } else { 0 };
        let motion =
            body.motion.iter().skip(skipped).map(|posture| {
                json!([((posture.time.0 - evidence.time.0) * 1000.0).round(), self.boxes(&posture.boxes)])
            });
        json!({
            "name": name,
            "parts": body.parts.iter().map(|part| json!([part.name, part.shape])).collect::<Value>(),
            "rewound": self.boxes(&body.blended()),
            "motion": motion.collect::<Value>(),
            "isDead": body.is_dead,
        })
    }

    /// Each bullet's corners up to where it ended, and the point that it was heading for.
    fn paths(&self) -> Vec<Value> {
        let shot = self.shot;
        let is_swing = shot.marks.iter().any(|mark| matches!(mark, Mark::Cone { .. } | Mark::Arc { .. }));
        if is_swing && shot.request.as_ref().is_some_and(|request| matches!(request.kind, RequestKind::Swing(_))) {
            return Vec::new();
        }
        // Version 1 has no contacts, but its boxes show where a bullet ended.
        let old = if shot.found.is_none() { shot.evidence() } else { None };
        let walls = old.iter().flat_map(|evidence| &evidence.walls).map(|&(_, wall)| wall);
        let hitboxes = old.iter().flat_map(|evidence| &evidence.bodies).flat_map(Body::blended);
        let boxes: Vec<BoxInformation> = walls.chain(hitboxes).take(MAX_OLD_BOXES).collect();
        let radius = shot.request.as_ref().map_or(0.0, |request| request.radius());
        let path = |(bullet, mut corners): (usize, Vec<Point3<f32>>)| {
            let mut ends = shot.contacts.iter().filter(|contact| matches!(contact.role, Role::Stopped | Role::Blocked));
            let stop = ends.find(|contact| contact.bullet == bullet).map(|contact| contact.location);
            let stop = stop.or_else(|| first_box_on(&corners, radius, &boxes));
            let heading = stop.map(|stop| cut(&mut corners, stop));
            let corners: Vec<[i64; 3]> = corners.into_iter().map(|corner| self.point(corner)).collect();
            json!({"corners": corners, "heading": heading.flatten().map(|end| self.point(end))})
        };
        shot.paths().into_iter().enumerate().map(path).collect()
    }

    /// From the shot to the subject, unless that was hit.
    fn gap(&self) -> Option<Value> {
        if !self.shot.is_gap_telling() {
            return None;
        }
        let subject = self.shot.subject()?;
        let ends = subject.closest.between?.map(|end| self.point(end));
        let is_apart = subject.closest.distance > 0.0;
        Some(json!({"ends": ends, "label": is_apart.then(|| self.shot.units.fine(subject.closest.distance))}))
    }

    /// In milliseconds, if the words give it.
    fn shift(&self) -> Option<f64> {
        let shift = self.shot.subject()?.closest.shift?;
        (shift != 0.0 && self.shot.has_hint() && !self.is_brief).then(|| (shift * 1000.0).round())
    }

    fn mark(&self, mark: &Mark) -> Value {
        match *mark {
            Mark::Line { from, to } => json!({"kind": "line", "points": [self.point(from), self.point(to)]}),
            Mark::Beam { from, to } => json!({"kind": "beam", "points": [self.point(from), self.point(to)]}),
            Mark::Impact { location, .. } => json!({"kind": "impact", "points": [self.point(location)]}),
            Mark::Blast { centre, radius } => {
                json!({"kind": "blast", "points": [self.point(centre)], "radius": self.length(radius)})
            }
            Mark::Cone { apex, tip, degrees } => {
                json!({"kind": "cone", "points": [self.point(apex), self.point(tip)], "degrees": degrees})
            }
            Mark::Arc { pivot, from, to, hilt, radius } => {
                let points = [pivot, from, to].map(|point| self.point(point));
                json!({"kind": "arc", "points": points, "hilt": self.length(hilt), "radius": self.length(radius)})
            }
        }
    }

    fn length(&self, length: f32) -> i64 {
        millimetres(self.to_unreal.length(length))
    }

    fn point(&self, point: impl Into<Point3<f32>>) -> [i64; 3] {
        <[f32; 3]>::from(self.to_unreal.point(point)).map(millimetres)
    }

    /// Ten numbers for each. Its quaternion is in ten-thousandths.
    fn boxes(&self, boxes: &[BoxInformation]) -> Vec<i64> {
        let numbers = boxes.iter().flat_map(|placed| {
            let BoxInformation { location, rotation, extent } = self.to_unreal.placed(placed);
            let turn = rotation.coords * 1000.0;
            location.iter().chain(&turn).chain(&extent).copied().map(millimetres).collect::<Vec<i64>>()
        });
        numbers.collect()
    }
}

/// Where a path of `radius` first enters one of `boxes`.
fn first_box_on(corners: &[Point3<f32>], radius: f32, boxes: &[BoxInformation]) -> Option<Point3<f32>> {
    let [.., from, to] = *corners else { return None };
    let trace = Trace::sphere(from, to, radius).ok()?;
    let cast =
        |placed: &BoxInformation| Solid { shape: &Cuboid::new(placed.extent.into()), pose: placed.pose() }.cast(&trace);
    boxes.iter().filter_map(cast).map(|contact| contact.distance).reduce(f64::min).map(|along| trace.point_at(along))
}

/// Ends a path at `stop`, and returns where that leg would have ended.
fn cut(corners: &mut Vec<Point3<f32>>, stop: Point3<f32>) -> Option<Point3<f32>> {
    let off = |leg: &usize| {
        let [from, to] = [corners[leg - 1], corners[*leg]].map(|corner| corner.coords.cast());
        Trace::between(from, to, 0.0).distance_to(&stop.coords.cast())
    };
    let leg = (1..corners.len()).rev().min_by(|a, b| off(a).total_cmp(&off(b)))?;
    corners.truncate(leg + 1);
    Some(std::mem::replace(&mut corners[leg], stop))
}

fn millimetres(centimetres: f32) -> i64 {
    (centimetres * 10.0).round() as i64
}
