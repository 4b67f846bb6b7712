//! Gathering a shot's record, while its moment is still in the history.

use std::sync::Arc;

use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, UnitQuaternion, Vector3};
use hitreg::unreal::{NetQuantize, Rotator};
use hitreg::{Ballistics, Hit, HitTime, Past, Trace};

use super::case::Case;
use super::game::{Game, viewpoint};
use crate::protocol::PlayerId;
use crate::record::{NamedHit, NamedVerdict, ShotRecord};
use crate::request::{Request, RequestKind};
use crate::weapons::{Kind, Volley, Weapon};
use crate::world::Stage;

impl Game {
    /// `viewer` is the entity that the shot cannot hit.
    pub(super) fn draft(&mut self, case: &Case, shooter: PlayerId, viewer: Option<Entity>) -> ShotRecord {
        let rules = Arc::clone(&self.rules);
        let weapon = rules.weapons.by_id(case.trigger.weapon);
        let mut record =
            ShotRecord::new(weapon.map_or("unknown", Weapon::name), Some(name_of_player(shooter)), self.now());
        record.rewind_by = Some(rules.rewind_by.to_string());
        let Some(((weapon, volley), moment)) = weapon.zip(case.volley.as_ref()).zip(case.moment) else { return record };
        let (muzzle, aim) = (case.trigger.muzzle, case.facing.rotator());
        let request = request(weapon, volley, muzzle.point(), moment.step, rules.tick_rate);
        record.spread = request.directions().map(|direction| spread(aim, direction)).collect();
        (record.view, record.hit_time) = match moment.hit_time {
            HitTime::View(view) => (Some(view), Some(rules.time_of_view(view))),
            HitTime::Time(time) => (None, Some(time)),
            _ => (None, self.stage.timeline.now()),
        };
        // A time that is refused still gets the present, to show where everyone was.
        let hit_time = if self.past(viewer, moment.hit_time).is_ok() { moment.hit_time } else { HitTime::Present };
        let Ok(past) = self.past(viewer, hit_time) else { return record };
        let traces = request.traces();
        let hits = hits_in(&past, weapon, muzzle, volley, &traces);
        let mut victims: Vec<Entity> = match &case.claimed {
            Some(claimed) => claimed.iter().filter_map(|&victim| self.stage.entity(victim)).collect(),
            None => hits.iter().map(|hit| hit.victim).collect(),
        };
        let evidence = past.evidence(&traces, &victims);
        let subject = evidence.bodies.first().map(|body| body.entity());
        victims.extend(subject.filter(|_| victims.is_empty() && evidence.closest.is_some()));
        if let Some(seen) = moment.drawn.and_then(|view| self.past(viewer, view.into()).ok()) {
            record.seen = Some(named(&self.stage, &hits_in(&seen, weapon, muzzle, volley, &traces)));
            let subject = subject.and_then(|subject| seen.sample(subject)).filter(|_| record.view != moment.drawn);
            record.seen_boxes = subject.map(|subject| subject.hitboxes().map(|(_, placed)| placed).collect());
        }
        let stage = &mut self.stage;
        record.verdict = match weapon.kind {
            // No score request can hit several characters with one trace.
            Kind::Melee { .. } | Kind::Hitscan { penetration: 1.., .. } if !hits.is_empty() => {
                NamedVerdict::of_hits(named(stage, &hits))
            }
            _ => {
                let rewind = stage.timeline.rewind(viewpoint(viewer, hit_time), &stage.physics);
                let verdicts = rewind.and_then(|mut rewind| request.confirm(&mut rewind, &victims));
                NamedVerdict::of(verdicts, |entity| name_of(stage, entity), Some(stage.floor))
            }
        };
        record.attach(request, &victims, evidence, |entity| name_of(stage, entity));
        record
    }
}

pub(super) fn name_of_player(player: PlayerId) -> String {
    format!("player{}", player.0)
}

fn name_of(stage: &Stage, entity: Entity) -> String {
    stage.player(entity).map_or_else(|| "the door".to_owned(), name_of_player)
}

fn named(stage: &Stage, hits: &[Hit]) -> Vec<NamedHit> {
    hits.iter().map(|hit| NamedHit::new(hit, |entity| name_of(stage, entity))).collect()
}

/// A projectile's are those of `steps`.
fn hits_in(past: &Past, weapon: &Weapon, muzzle: NetQuantize, volley: &Volley, steps: &[Trace]) -> Vec<Hit> {
    match volley {
        Volley::Projectile(_) => steps.iter().filter_map(|step| past.trace(step)?.into_hit()).collect(),
        _ => weapon.strikes(past, muzzle, volley).into_iter().map(|strike| strike.hit).collect(),
    }
}

fn request(weapon: &Weapon, volley: &Volley, muzzle: Point3<f32>, last_step: u32, tick_rate: u32) -> Request {
    let kind = match (volley, weapon.kind) {
        (Volley::Rays(locations), Kind::Hitscan { .. }) => RequestKind::Hitscan(locations[0].point()),
        (Volley::Rays(locations), _) => {
            RequestKind::Shotgun(locations.iter().map(|location| location.point()).collect())
        }
        (Volley::Swing(direction), Kind::Melee { range, .. }) => RequestKind::Swing(muzzle + direction * range),
        (Volley::Swing(_), _) => RequestKind::Swing(muzzle),
        (Volley::Projectile(velocity), _) => RequestKind::Projectile {
            initial_velocity: velocity.vector(),
            ballistics: weapon.ballistics(tick_rate).unwrap_or(Ballistics::UNREAL),
            last_step: Some(last_step),
        },
    };
    Request { trace_start: muzzle, kind }
}

/// Degrees to the right of the aim, and above it.
fn spread(aim: Rotator, direction: Vector3<f32>) -> [f32; 2] {
    let off = Rotator::facing(UnitQuaternion::from(aim).inverse() * direction);
    [off.yaw, off.pitch].map(|degrees| (degrees * 100.0).round() / 100.0)
}
