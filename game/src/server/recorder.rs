//! Following each shot from its trigger to its verdict, to record it. Every hook does nothing if there is no case.

use std::sync::Arc;

use hitreg::hecs::Entity;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::Rotator;
use hitreg::{HitTime, Trace};

use super::caller::Caller;
use super::case::{Case, Moment};
use super::events::ServerEvent;
use crate::protocol::{Facing, Judgement, PlayerId, Reason, ShotId, Trigger};
use crate::record::{Call, Request, Ruling, RulingHit, ShotRecord};
use crate::weapons::{Kind, Volley, Weapon};

impl Caller<'_> {
    pub(super) fn open_case(
        &mut self,
        shot: ShotId,
        trigger: Trigger,
        facing: Facing,
        hit_time: Result<HitTime, Reason>,
    ) {
        if self.game.keeps_records {
            let moment = hit_time.ok().map(|hit_time| Moment { hit_time, step: 0, drawn: self.player.drawn });
            let case = Case {
                trigger,
                facing,
                volley: None,
                claimed: None,
                moment,
                least_gap: f32::MAX,
                draft: None,
                is_audited: false,
            };
            self.player.cases.insert(shot, case);
        }
    }

    pub(super) fn note_volley(&mut self, shot: ShotId, volley: &Volley) {
        self.player.cases.entry(shot).and_modify(|case| case.volley = Some(volley.clone()));
    }

    pub(super) fn note_moment(&mut self, shot: ShotId, hit_time: HitTime, step: u32) {
        let moment = Some(Moment { hit_time, step, drawn: self.player.drawn });
        self.player.cases.entry(shot).and_modify(|case| (case.moment, case.draft) = (moment, None));
    }

    pub(super) fn note_claim(
        &mut self,
        shot: ShotId,
        victims: &[PlayerId],
        hit_time: Result<HitTime, Reason>,
        step: u32,
    ) {
        self.player.cases.entry(shot).and_modify(|case| (case.claimed, case.draft) = (Some(victims.to_vec()), None));
        hit_time.into_iter().for_each(|hit_time| self.note_moment(shot, hit_time, step));
    }

    /// A projectile is explained by the step that hits, or else by the one that comes nearest to anyone.
    pub(super) fn note_step(&mut self, shot: ShotId, index: u32, step: &Trace, hit_time: HitTime, is_hit: bool) {
        let Some((case, past)) = self.player.cases.get(&shot).and_then(|case| Some((case, self.past(hit_time).ok()?)))
        else {
            return;
        };
        let middle = step.start().lerp(&step.end(), 0.5) - Vector3::z() * 100.0;
        let characters = past.samples().filter(|sample| self.game.stage.player(sample.entity()).is_some());
        let gap =
            characters.map(|sample| (sample.root().translation.vector - middle.coords).norm()).fold(f32::MAX, f32::min);
        if is_hit || gap < case.least_gap {
            self.note_moment(shot, hit_time, index);
            self.player.cases.entry(shot).and_modify(|case| case.least_gap = gap);
        } else {
            self.draft(shot);
        }
    }

    pub(super) fn note_audit(&mut self, shot: ShotId, refusal: Option<Reason>) {
        if let Some(case) = self.draft(shot) {
            case.is_audited = true;
            case.draft.iter_mut().zip(refusal).for_each(|(draft, reason)| draft.refuse(reason));
        }
    }

    pub(super) fn close_unclaimed_cases(&mut self) {
        while let Some((&shot, _)) = self.player.cases.iter().find(|(_, case)| case.is_audited) {
            self.close_case(shot, None);
        }
    }

    pub(super) fn close_case(&mut self, shot: ShotId, judgement: Option<&Judgement>) {
        self.draft(shot);
        let Some(mut record) = self.player.cases.remove(&shot).and_then(|case| case.draft) else { return };
        match judgement {
            Some(&Judgement::Refused(reason)) => record.refuse(reason),
            Some(Judgement::Hit(damage)) => {
                let dealt = damage.iter().filter(|damage| !damage.gone);
                record.damage = dealt.map(|damage| (name(damage.hit.victim), damage.amount)).collect();
            }
            _ => {}
        }
        record.counted = judgement.is_some();
        self.game.report(ServerEvent::Recorded(Box::new(record)));
    }

    fn draft(&mut self, shot: ShotId) -> Option<&mut Case> {
        let mut case = self.player.cases.remove(&shot)?;
        if case.draft.is_none() {
            case.draft = Some(self.gather(&case));
        }
        Some(self.player.cases.entry(shot).or_insert(case))
    }

    fn gather(&mut self, case: &Case) -> ShotRecord {
        let rules = Arc::clone(&self.game.rules);
        let weapon = rules.weapons.by_id(case.trigger.weapon);
        let mut record =
            ShotRecord::new(weapon.map_or("unknown", Weapon::name), Some(name(self.player.id)), self.game.now());
        record.rewind_by = Some(rules.rewind_by.to_string());
        let Some(((weapon, volley), moment)) = weapon.zip(case.volley.as_ref()).zip(case.moment) else { return record };
        let (muzzle, aim) = (case.trigger.muzzle, case.facing.rotator());
        let call = call(weapon, volley, muzzle.point(), moment.step, rules.tick_rate);
        record.spread = call.directions(muzzle.point()).map(|direction| spread(aim, direction)).collect();
        (record.view, record.hit_time) = match moment.hit_time {
            HitTime::View(view) => {
                (Some(view), Some(view.time(rules.time_of(view.older()), rules.time_of(view.newer()))))
            }
            HitTime::Time(time) => (None, Some(time)),
            _ => (None, self.game.stage.timeline.now()),
        };
        let request = Request { trace_start: muzzle.point(), call };

        // A time that is refused still gets the present, to show where everyone was.
        let hit_time = if self.past(moment.hit_time).is_ok() { moment.hit_time } else { HitTime::Present };
        let (Ok(past), stage) = (self.past(hit_time), &self.game.stage) else { return record };
        let traces = request.traces();
        let strikes = weapon.strikes(&past, muzzle, volley);
        let mut victims: Vec<Entity> = match &case.claimed {
            Some(claimed) => claimed.iter().filter_map(|&victim| stage.entity(victim)).collect(),
            None => strikes
                .iter()
                .map(|strike| strike.hit.victim)
                .chain(traces.iter().filter_map(|trace| Some(past.trace(trace)?.into_hit()?.victim)))
                .collect(),
        };
        let evidence = past.evidence(&traces, &victims);
        victims.extend(evidence.closest.as_ref().filter(|_| victims.is_empty()).map(|_| evidence.bodies[0].entity()));
        let names: Vec<_> = evidence
            .bodies
            .iter()
            .map(|body| (body.entity(), stage.player(body.entity()).map_or("the door".to_owned(), name)))
            .collect();
        let name_of = |entity: Entity| {
            names.iter().find(|(known, _)| *known == entity).map(|(_, name)| name.clone()).unwrap_or_default()
        };

        if let Some(seen) = moment.drawn.and_then(|view| self.past(view.into()).ok()) {
            let hits = match volley {
                Volley::Projectile(_) => {
                    traces.iter().filter_map(|step| seen.trace(step)?.into_hit()).collect::<Vec<_>>()
                }
                _ => weapon.strikes(&seen, muzzle, volley).into_iter().map(|strike| strike.hit).collect(),
            };
            record.seen = Some(
                hits.iter()
                    .map(|hit| RulingHit::new(hit, |victim| stage.player(victim).map(name).unwrap_or_default()))
                    .collect(),
            );
            let subject = evidence
                .bodies
                .first()
                .and_then(|body| seen.sample(body.entity()))
                .filter(|_| record.view != moment.drawn);
            record.seen_boxes = subject.map(|subject| subject.hitboxes().map(|(_, placed)| placed).collect());
        }
        let (viewpoint, stage) = (self.viewpoint(hit_time), &mut self.game.stage);
        let verdicts = stage
            .timeline
            .rewind(viewpoint, &stage.physics)
            .and_then(|mut rewind| request.confirm(&mut rewind, &victims));
        record.ruling = match weapon.kind {
            // No score request can hit several characters with one trace.
            Kind::Melee { .. } | Kind::Hitscan { penetration: 1.., .. } if !strikes.is_empty() => {
                Ruling::of_hits(strikes.iter().map(|strike| RulingHit::new(&strike.hit, name_of)).collect())
            }
            _ => Ruling::of(verdicts, name_of),
        };
        let floor = format!("wall {}", rules.arena.walls().count());
        record
            .ruling
            .blocked_by
            .iter_mut()
            .filter(|blocker| **blocker == floor)
            .for_each(|blocker| *blocker = "the floor".to_owned());
        record.attach(request, victims.into_iter().map(name_of).collect(), evidence, name_of);
        record
    }
}

fn name(player: PlayerId) -> String {
    format!("player{}", player.0)
}

fn call(weapon: &Weapon, volley: &Volley, muzzle: Point3<f32>, last_step: u32, tick_rate: u32) -> Call {
    match (volley, weapon.kind) {
        (Volley::Rays(locations), Kind::Hitscan { .. }) => Call::Hitscan(locations[0].point()),
        (Volley::Rays(locations), _) => Call::Shotgun(locations.iter().map(|location| location.point()).collect()),
        (Volley::Swing(direction), Kind::Melee { range, .. }) => Call::Swing(muzzle + direction * range),
        (Volley::Swing(_), _) => Call::Swing(muzzle),
        (Volley::Projectile(velocity), _) => Call::Projectile {
            initial_velocity: velocity.vector(),
            ballistics: weapon.ballistics(tick_rate).unwrap_or_default(),
            last_step: Some(last_step),
        },
    }
}

/// Degrees to the right of the aim, and above it.
fn spread(aim: Rotator, direction: Vector3<f32>) -> [f32; 2] {
    let off = Rotator::facing(hitreg::nalgebra::UnitQuaternion::from(aim).inverse() * direction);
    [off.yaw, off.pitch].map(|degrees| (degrees * 100.0).round() / 100.0)
}
