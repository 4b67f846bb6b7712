//! In words, where a shot went and where its target was.

use std::collections::BTreeSet;

use nalgebra::{Point3, Vector3};

use super::joined;
use crate::evidence::{Closest, Mark};
use crate::record::agreement::Effect;
use crate::record::cause::Cause;
use crate::record::request::{Request, RequestKind};
use crate::record::shot::{ShotRecord, Subject, tenths};
use crate::record::verdict::VerdictKind;
use crate::record::way::{Contact, Role};

/// Centimetres below which a gap is not given as a number.
const LEAST_GAP: f32 = 0.1;
/// Radians by which no flight turns by itself in one step.
const SHARP: f32 = 0.5;
/// Radians within which a flight is heading for someone.
const HEADING: f32 = 0.5;

impl ShotRecord {
    pub(super) fn geometry(&self) -> Vec<String> {
        let of_target = match self.subject() {
            _ if self.evidence.is_none() => [None, None],
            _ if self.shows_arrival() => {
                [Some("Its own moment could not be opened, so everyone is shown as on arrival.".to_owned()), None]
            }
            Some(subject) => [self.whereabouts(&subject), self.nearness(&subject)],
            None if !self.passed_dead.is_empty() => [None, None],
            None => [Some(self.absence()), None],
        };
        let of_way = [self.bounces(), self.piercing(), self.other_blocks(), self.blast()];
        of_target.into_iter().chain(of_way).flatten().chain(self.shelters()).collect()
    }

    /// What stood between it and a victim. The words name each, and the picture marks each.
    pub(in crate::record) fn obstacles(&self) -> Vec<&Contact> {
        let is_refused = self.verdict.kind == VerdictKind::Refused && !self.causes().contains(&Cause::Blocked);
        if is_refused || self.shows_arrival() {
            return Vec::new();
        }
        self.contacts.iter().filter(|contact| matches!(contact.role, Role::Blocked | Role::Sheltered)).collect()
    }

    /// Those that the outcome does not name.
    fn other_blocks(&self) -> Option<String> {
        let named = if self.verdict.kind == VerdictKind::Blocked { self.verdict.blocked_by.as_ref() } else { None };
        let blocks =
            self.obstacles().into_iter().filter(|block| block.role == Role::Blocked && Some(&block.name) != named);
        let names = Vec::from_iter(BTreeSet::from_iter(blocks.map(|block| block.name.clone())));
        let it = if self.has_pellets() { "Some of its pellets were" } else { "Its way was" };
        (!names.is_empty()).then(|| format!("{it} blocked by {}.", joined(&names)))
    }

    /// Why each who stands in its blast was not hurt.
    fn shelters(&self) -> Vec<String> {
        if self.verdict.kind == VerdictKind::Refused || self.shows_arrival() {
            return Vec::new();
        }
        let shelter = |contact: &Contact| {
            let victim = contact.victim.as_deref().or(self.subject().map(|subject| subject.name))?;
            match contact.role {
                Role::Sheltered => Some(format!("Its blast reached {victim}, but {} stood between.", contact.name)),
                Role::Spared => Some(format!("Its blast reached {victim}, but the game's rules spared them.")),
                _ => None,
            }
        };
        self.contacts.iter().filter_map(shelter).collect()
    }

    fn absence(&self) -> String {
        let victim = self.victims.first().filter(|&victim| Some(victim.as_str()) != self.shooter());
        victim.map_or("Nobody else was there to hit.".to_owned(), |victim| {
            format!("{victim} had no hitbox at that time that this shot could hit, as before a spawn or on its team.")
        })
    }

    fn whereabouts(&self, Subject { name, body, .. }: &Subject) -> Option<String> {
        let postures = [body.frames.first()?, body.frames.last()?, body.motion.last()?];
        let [older, newer, now] = postures.map(|posture| Vector3::from(posture.position));
        let then = older.lerp(&newer, body.fraction);
        let moved = self.units.rough((now - then).norm());
        let [then, now] = [then, now].map(|position| self.units.place(position));
        Some(format!("{name} was at {then} then, and at {now} on arrival, {moved} further on."))
    }

    /// Whether the gap to the subject says anything about why they were not hit.
    pub(in crate::record) fn is_gap_telling(&self) -> bool {
        let Some(Subject { name, body, .. }) = self.subject() else { return false };
        let is_overruled = self.found().iter().any(|(hit, effect)| hit.victim == name && *effect == Effect::Overruled);
        let is_spared = self.teammates.iter().any(|teammate| teammate == name);
        let is_hit = is_overruled || is_spared || self.verdict.hits.iter().any(|hit| hit.character == name);
        let is_splashed = self.verdict.kind == VerdictKind::Splash && !self.is_claimed(name);
        !(is_hit || is_splashed || body.is_dead || self.shows_arrival() || self.stop_short().is_some())
    }

    /// What has ended a flight that was still on its way to the subject, and has no blast to reach them with.
    pub(in crate::record) fn stop_short(&self) -> Option<&Contact> {
        let Subject { name, body, closest } = self.subject()?;
        if !self.has_steps() || !self.marks.is_empty() || body.is_dead || self.shows_arrival() {
            return None;
        }
        let stop = self.contacts.iter().find(|contact| contact.role == Role::Stopped && contact.name != name)?;
        let step = *self.request.as_ref()?.traces().last()?;
        let beyond = Point3::from(closest.between?[1]) - step.end();
        let is_heading_there = (step.end() - step.start()).angle(&beyond) < HEADING;
        (is_heading_there && self.verdict.hits.is_empty()).then_some(stop)
    }

    fn nearness(&self, subject: &Subject) -> Option<String> {
        let Subject { name, body, closest } = subject;
        if body.is_dead {
            return Some(format!("{name} was dead at that time, and could not be hit."));
        }
        if let Some(stop) = self.stop_short() {
            return Some(format!("It ended on {} before it came as far as {name}.", stop.name));
        }
        if !self.is_gap_telling() {
            return None;
        }
        let sentences: Vec<String> = self.gap(subject).into_iter().chain(self.hint(closest)).collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// Whether the words say if another time would have made it a hit. A client's drawing says that better.
    pub(in crate::record) fn has_hint(&self) -> bool {
        self.is_gap_telling() && self.verdict.kind != VerdictKind::Refused && self.drawn.is_none()
    }

    fn hint(&self, closest: &Closest) -> Option<String> {
        match closest.shift {
            _ if !self.has_hint() => None,
            Some(0.0) => None,
            Some(shift) => {
                let way = if shift < 0.0 { "earlier" } else { "later" };
                let verb = if self.area_at(closest).is_some() { "reached" } else { "hit" };
                let result =
                    closest.shifted_hitbox.as_ref().map_or("hit".to_owned(), |part| format!("{verb} the {part}"));
                Some(format!("Judged {:.0} ms {way}, it would have {result}.", shift.abs() * 1000.0))
            }
            None if self.has_steps() => {
                Some("No recorded time within 250 ms would have made that step a hit.".to_owned())
            }
            None => Some("No recorded time within 250 ms would have made it a hit.".to_owned()),
        }
    }

    /// Whether it is explained by one step of several.
    fn has_steps(&self) -> bool {
        match self.request.as_ref().map(|request| &request.kind) {
            Some(RequestKind::Projectile { last_step, .. }) => last_step.is_some(),
            Some(RequestKind::Traced { earlier: 1.., .. }) => true,
            _ => !self.other_marks.is_empty(),
        }
    }

    /// Returns `None` for a subject who stands in a blast, since the shelters tell of that.
    fn gap(&self, Subject { name, closest, .. }: &Subject) -> Option<String> {
        let part = format!("the {} of {name}", closest.hitbox);
        let least = self.units.of_centimetres(LEAST_GAP);
        let gap = match closest.distance {
            distance if distance < least => format!("within {} of", self.units.fine(least)),
            distance => format!("{} from", self.units.fine(distance)),
        };
        let nearest = closest.between.map(|[on_shot, _]| Point3::from(on_shot));
        if let Some(area) = self.area_at(closest) {
            return match self.obstacles().into_iter().rfind(|contact| contact.role == Role::Blocked) {
                _ if closest.distance > 0.0 => Some(format!("The edge of its {area} was {gap} {part}.")),
                _ if area == "blast" => None,
                Some(wall) => Some(format!("Its {area} reached {part}, but {} stood between.", wall.name)),
                None => Some(format!("Its {area} reached {part}.")),
            };
        }
        let is_aim = self.request.as_ref().is_some_and(|request| matches!(request.kind, RequestKind::Swing(_)));
        let it = match self.has_pellets() {
            _ if self.marks.iter().any(|mark| matches!(mark, Mark::Beam { .. })) => "Its beam",
            false => "It",
            true => "Its nearest pellet",
        };
        Some(match self.stop_before(nearest) {
            _ if closest.distance == 0.0 => format!("Its line leads to {part}."),
            _ if is_aim => format!("The line of its aim passed {gap} {part}."),
            Some(wall) => format!("{it} ended on {wall}. Beyond that, its line passes {gap} {part}."),
            None if self.is_end_of_range(nearest) => format!("{it} reached the end of its range {gap} {part}."),
            None => format!("{it} passed {gap} {part}."),
        })
    }

    /// The word for the cone, arc or blast that the gap is measured from.
    fn area_at(&self, closest: &Closest) -> Option<&'static str> {
        let nearest = closest.between.map(|[on_shot, _]| Point3::from(on_shot));
        let has_direct_victim = self.claimed.iter().any(|claimed| !claimed.is_empty()) || !self.found().is_empty();
        self.marks.iter().find_map(|mark| match *mark {
            Mark::Cone { .. } => Some("swing"),
            Mark::Arc { .. } => Some("blade's arc"),
            Mark::Blast { centre, radius } if !has_direct_victim => {
                nearest.filter(|nearest| (nearest - centre).norm() <= radius * 1.01).map(|_| "blast")
            }
            _ => None,
        })
    }

    fn is_end_of_range(&self, point: Option<Point3<f32>>) -> bool {
        let is_ray = |request: &&Request| matches!(request.kind, RequestKind::Hitscan(_) | RequestKind::Shotgun(_));
        let Some((rays, point)) = self.request.as_ref().filter(is_ray).zip(point) else { return false };
        rays.traces().iter().any(|ray| (ray.end() - point).norm() < self.units.of_centimetres(LEAST_GAP))
    }

    /// What a single ray has ended on, if that was short of `nearest`.
    fn stop_before(&self, nearest: Option<Point3<f32>>) -> Option<&str> {
        let request = self.request.as_ref().filter(|request| matches!(request.kind, RequestKind::Hitscan(_)))?;
        let stop = self.contacts.iter().find(|contact| contact.role != Role::Pierced)?;
        ((stop.location - request.trace_start).norm() < (nearest? - request.trace_start).norm()).then_some(&stop.name)
    }

    fn bounces(&self) -> Option<String> {
        let RequestKind::Traced { legs, .. } = &self.request.as_ref()?.kind else { return None };
        let joints = || legs.windows(2).filter(|pair| pair[0][1] == pair[1][0]);
        let is_sharp = |pair: &[[Point3<f32>; 2]]| (pair[0][1] - pair[0][0]).angle(&(pair[1][1] - pair[1][0])) > SHARP;
        let is_joint =
            |at: &Point3<f32>| joints().any(|pair| (pair[0][1] - at).norm() < self.units.of_centimetres(5.0));
        let is_bounce = |mark: &Mark| matches!(mark, Mark::Impact { location, .. } if is_joint(location));
        (joints().any(is_sharp) || self.other_marks.iter().any(is_bounce)).then(|| "It had bounced by then.".to_owned())
    }

    fn piercing(&self) -> Option<String> {
        let pierced = self.contacts.iter().filter(|contact| contact.role == Role::Pierced);
        let names: Vec<String> = pierced.map(|contact| contact.name.clone()).collect();
        (!names.is_empty()).then(|| format!("It went through {}.", joined(&names)))
    }

    fn blast(&self) -> Option<String> {
        let blast = self.marks.iter().chain(&self.other_marks).find_map(|mark| match *mark {
            Mark::Blast { centre, radius } => Some((centre, radius)),
            _ => None,
        });
        let hurt = |name: &str, amount: f32| format!("{name} for {}", tenths(amount.into()));
        let mut victims: Vec<String> = Vec::new();
        for splash in &self.splashes {
            let name = &splash.hit.character;
            let effect = splash.damage.map_or(format!("{name} after that life had ended"), |amount| hurt(name, amount));
            let distance = blast.map(|(centre, _)| (Point3::from(splash.hit.location) - centre).norm());
            let away = distance.map(|distance| format!(" ({} from its centre)", self.units.rough(distance)));
            victims.push(effect + &away.unwrap_or_default());
        }
        // Version 1 has only the damage.
        if victims.is_empty() && self.verdict.kind == VerdictKind::Splash {
            victims.extend(self.damage.iter().map(|(name, amount)| hurt(name, *amount)));
        }
        let reach = blast.map(|(_, radius)| format!(", which reaches {},", self.units.rough(radius)));
        let whom = match victims.is_empty() {
            _ if self.verdict.kind == VerdictKind::Refused => return None,
            false => joined(&victims),
            true if blast.is_none() => return None,
            true if self.verdict.hits.is_empty() => "nobody".to_owned(),
            true => "nobody else".to_owned(),
        };
        let its = if self.explodes_in_other_step() { "In another step of its flight, its" } else { "Its" };
        Some(format!("{its} blast{} hit {whom}.", reach.unwrap_or_default()))
    }

    pub(in crate::record) fn explodes_in_other_step(&self) -> bool {
        let has_blast = |marks: &[Mark]| marks.iter().any(|mark| matches!(mark, Mark::Blast { .. }));
        has_blast(&self.other_marks) && !has_blast(&self.marks)
    }
}
