//! The part of a shot's notes that is taken from the past.

use hecs::Entity;
use nalgebra::Point3;

use super::ShotNotes;
use crate::evidence::{Difference, Mark};
use crate::frame::BoxInformation;
use crate::geometry::Trace;
use crate::limits::MAX_PELLETS;
use crate::past::{Hit, Impact, Past};
use crate::record::names::Names;
use crate::record::request::{Request, RequestKind};
use crate::record::shot::{MAX_LISTED, Subject};
use crate::record::verdict::NamedHit;
use crate::record::way::{Contact, Role};
use crate::refusal::Refusal;
use crate::time::HitTime;

impl ShotNotes {
    /// Gathers the frames and walls that bear on all that has been noted, in place of any that it had. `past` opens
    /// the shooter's own past at a given time. If the shot's moment cannot be opened, it takes the newest frame.
    ///
    /// This is the costly part, at up to a few tenths of a millisecond.
    pub fn gather_evidence<'a>(&mut self, past: impl Fn(HitTime) -> Result<Past<'a>, Refusal>, names: &impl Names) {
        let own = self.moment.and_then(|moment| past(moment).ok());
        self.record.is_shown_late = own.is_none();
        self.record.seen_boxes = None;
        self.record.view = if let Some(HitTime::View(view)) = self.moment { Some(view) } else { None };
        self.record.hit_time = match self.moment {
            Some(HitTime::Time(time)) => Some(time),
            _ => own.as_ref().map(Past::time),
        };
        let Some(mut past) = own.or_else(|| past(HitTime::Present).ok()) else { return };
        let Some(request) = &self.record.request else { return };
        if self.stepped_from.is_some() && !self.record.is_shown_late {
            past.step_from(self.stepped_from);
        }

        // A direct hit that was seen is not explained by how far the blast reached.
        let is_measured = |mark: &&Mark| !matches!(mark, Mark::Blast { .. }) || !self.has_direct_victim();
        let marks: Vec<Mark> = self.record.marks.iter().filter(is_measured).copied().collect();
        let is_swing = marks.iter().any(|mark| matches!(mark, Mark::Cone { .. } | Mark::Arc { .. }));
        let has_traces = !is_swing || !matches!(request.kind, RequestKind::Swing(_));
        let traces = if has_traces { request.traces() } else { Vec::new() };
        let mut victims = self.named(&past);
        let mut evidence = past.evidence_with(&traces, &marks, &victims, self.arrived);
        evidence.bodies.truncate(MAX_LISTED);
        if victims.is_empty() && evidence.closest.is_some() {
            victims.extend(evidence.bodies.first().map(|subject| subject.entity()));
        }

        let mut contacts = if has_traces { self.contacts(&past, request, &victims, names) } else { Vec::new() };
        let is_struck =
            |victim: Entity| self.splashed.contains(&victim) || self.found.iter().any(|hit| hit.victim == victim);
        let unhurt = evidence.bodies.iter().filter(|body| !body.is_dead && !is_struck(body.entity()));
        let mut shelters = unhurt.filter_map(|body| shelter(&past, &self.record.marks, body.entity(), names));
        match is_swing {
            false => contacts.extend(shelters),
            true if self.found.is_empty() => contacts.extend(shelters.find(|contact| contact.role == Role::Blocked)),
            true => {}
        }
        contacts.truncate(MAX_LISTED);
        self.record.contacts = contacts;
        self.record.names = evidence.bodies.iter().map(|body| names.entity(body.entity())).collect();
        self.record.evidence = Some(evidence);
    }

    /// Notes where the victim was in the view that the client drew, if the server has judged in another moment. Call it
    /// after [`gather_evidence`](Self::gather_evidence).
    pub(crate) fn gather_screen(&mut self, screen: &Past) {
        let subject = self.record.subject().map(|subject| subject.body.entity());
        let sample = subject.or(self.claimed.first().map(|&(victim, _)| victim)).and_then(|who| screen.sample(who));
        let boxes: Option<Vec<_>> =
            sample.map(|sample| sample.hitboxes().map(|(hitbox, placed)| placed.along_z(hitbox)).collect());
        let rewound = self.record.subject().map(|subject| subject.body.blended());
        let is_same_moment = self.record.evidence().is_some_and(|evidence| evidence.time == screen.time());
        self.record.seen_boxes = boxes.filter(|boxes| !is_same_moment && Some(boxes) != rewound.as_ref());
    }

    /// Notes the `boxes` that the client says it drew of `victim`, once the evidence is final.
    pub(crate) fn drawn(&mut self, victim: Entity, boxes: &[BoxInformation], difference: &Difference) {
        let is_subject = |subject: Subject| subject.body.entity() == victim && subject.body.parts.len() == boxes.len();
        if *difference != Difference::None && self.record.subject().is_some_and(is_subject) {
            self.record.seen_boxes = Some(boxes.to_vec());
        }
        self.record.drawn = Some(difference.clone());
    }

    /// Notes what the server hit when it traced the shot again in the view that the client drew. The record keeps that
    /// apart from the client's own word.
    pub(crate) fn retraced(&mut self, hits: &[Hit], names: &impl Names) {
        self.record.retraced = Some(hits.iter().take(MAX_PELLETS).map(|hit| NamedHit::new(hit, names)).collect());
    }

    fn has_direct_victim(&self) -> bool {
        !self.claimed.is_empty() || !self.found.is_empty()
    }

    /// The one to measure is first: a victim whom the client saw hit and the server did not, or else one who died.
    fn named(&self, past: &Past) -> Vec<Entity> {
        let found = || self.found.iter().map(|found| found.victim);
        let claimed = || self.claimed.iter().map(|&(victim, _)| victim);
        let lost = claimed().filter(|&victim| found().all(|other| other != victim));
        let is_other = |victim: &Entity| past.sample(*victim).is_some_and(|sample| past.can_hit(&sample));
        let [killed, splashed] = [&self.killed, &self.splashed].map(|victims| victims.iter().copied().filter(is_other));
        lost.chain(killed).chain(claimed()).chain(found()).chain(splashed).collect()
    }

    fn contacts(&self, past: &Past, request: &Request, victims: &[Entity], names: &impl Names) -> Vec<Contact> {
        let mut contacts = self.blocks.clone();
        for (bullet, traces) in request.endings().iter().enumerate() {
            let is_meant = |pellet: Option<u8>| request.has_pellets() && pellet.map(usize::from) == Some(bullet);
            let own_victim = self.claimed.iter().find(|(_, seen)| is_meant(seen.pellet)).map(|&(victim, _)| victim);
            let victims = if own_victim.is_some() { own_victim.as_slice() } else { victims };
            let ending =
                |impact: &Impact| Contact::new(bullet, impact, Contact::role_of(past, traces, impact, victims), names);
            match (&traces[..], self.own_end(request)) {
                _ if self.blocks.iter().any(|block| block.bullet == bullet) => {}
                ([ray], Some(end)) => contacts.extend(self.marked_impacts(past, ray).map(|impact| {
                    let is_end = impact.location() == end;
                    if is_end { ending(&impact) } else { Contact::new(bullet, &impact, Role::Pierced, names) }
                })),
                _ => contacts.extend(traces.iter().find_map(|trace| Some(ending(&self.meet(past, trace)?)))),
            }
        }
        contacts
    }

    /// Whoever stands in the line of a shot that is shown late has nothing to do with it.
    fn meet(&self, past: &Past, trace: &Trace) -> Option<Impact> {
        if self.record.is_shown_late {
            return past.trace_all(trace).into_iter().find(|impact| !matches!(impact, Impact::Character(_)));
        }
        past.trace(trace)
    }

    /// Where a bullet that goes through things has ended, as its own mark says.
    fn own_end(&self, request: &Request) -> Option<Point3<f32>> {
        self.record.marks.iter().find_map(|mark| match (*mark, &request.kind) {
            (Mark::Line { from, to }, RequestKind::Hitscan(_)) if from == request.trace_start => Some(to),
            _ => None,
        })
    }

    fn marked_impacts(&self, past: &Past, ray: &Trace) -> impl Iterator<Item = Impact> {
        past.trace_all(ray).into_iter().filter(|impact| self.record.marks.contains(&impact.into()))
    }
}

/// Why a swing or a blast has not struck `victim`, if they are within its reach.
fn shelter(past: &Past, marks: &[Mark], victim: Entity, names: &impl Names) -> Option<Contact> {
    let (origin, role) = marks.iter().find_map(|mark| match *mark {
        Mark::Cone { apex: origin, .. } | Mark::Arc { pivot: origin, .. } => Some((origin, Role::Blocked)),
        Mark::Blast { centre, .. } => Some((centre, Role::Sheltered)),
        _ => None,
    })?;
    let touched = past.touch(marks, victim)?;
    let between = past.trace_all(&Trace::ray(origin, touched).ok()?);
    let wall = between.iter().find(|impact| !matches!(impact, Impact::Character(_)));
    let victim = names.entity(victim);
    let contact = match wall {
        Some(wall) => Contact::new(0, wall, role, names),
        None => Contact { bullet: 0, name: victim.clone(), role: Role::Spared, location: touched, victim: None },
    };
    Some(Contact { victim: Some(victim), ..contact })
}
