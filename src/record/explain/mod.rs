//! A shot in plain words.

use nalgebra::{Point3, Vector3};

use super::agreement::{Bullet, Effect};
use super::request::{Request, RequestKind};
use super::shot::{ShotRecord, Subject, tenths};
use super::verdict::{NamedHit, VerdictKind};
use super::way::Role;
use crate::evidence::Mark;

/// Centimetres below which a gap is not given as a number.
const LEAST_GAP: f32 = 0.1;
/// Radians by which no flight turns by itself in one step.
const SHARP: f32 = 0.5;

impl ShotRecord {
    /// What happened to it and why, a sentence or two to a line.
    pub fn explain(&self) -> Vec<String> {
        let mut lines = vec![self.outcome()];
        if self.is_disputed() {
            lines.extend([self.word_of_client(), self.dispute()]);
            lines.extend(self.second_trace());
        }
        lines.extend([self.end_of_flight(), self.timing()].into_iter().flatten());
        match self.subject() {
            _ if self.evidence.is_none() => {}
            _ if self.shows_arrival() => {
                lines.push("Its own moment could not be opened, so everyone is shown as on arrival.".to_owned());
            }
            Some(subject) => lines.extend([self.whereabouts(&subject), self.nearness(&subject)].into_iter().flatten()),
            None => lines.extend(self.absence()),
        }
        lines.extend([self.bounces(), self.piercing(), self.blast()].into_iter().flatten());
        lines
    }

    fn outcome(&self) -> String {
        let shot = match self.shooter() {
            Some(shooter) => format!("The {} shot of {shooter}", self.weapon),
            None => format!("The {} request", self.weapon),
        };
        let why = self.refusal.as_deref().or(self.refusal_code()).unwrap_or_default();
        let obstacle = self.stopped_by.as_ref().filter(|&obstacle| !self.is_claimed(obstacle));
        let outcome = match (self.verdict.kind, obstacle) {
            (VerdictKind::Hit, _) => format!("{shot} hit {}.{}", listed(named(&self.verdict.hits)), self.dealt()),
            (VerdictKind::Splash, _) => format!("{shot} hit only with its blast.{}", self.dealt()),
            (VerdictKind::Blocked, _) => {
                format!("{shot} was blocked by {}.", self.verdict.blocked_by.as_deref().unwrap_or("something"))
            }
            (VerdictKind::Miss, Some(obstacle)) => format!("{shot} missed, and was stopped by {obstacle}."),
            (VerdictKind::Miss, None) => format!("{shot} missed."),
            (VerdictKind::Refused, _) => format!("{shot} was refused: {why}."),
        };
        if self.rest_refused.is_some() { format!("{outcome} The rest of it was refused: {why}.") } else { outcome }
    }

    fn dealt(&self) -> String {
        if !self.damage.is_empty() {
            format!(" It did {} damage.", self.damage())
        } else if !self.counted {
            " Its client did not claim it, so it did no damage.".to_owned()
        } else if self.found().iter().all(|&(_, effect)| effect != Effect::Counted) {
            " That life had already ended, so it did no damage.".to_owned()
        } else {
            String::new()
        }
    }

    fn word_of_client(&self) -> String {
        let Some(claimed) = &self.claimed else {
            return "The record does not have its client's word, so it goes by the server's second trace.".to_owned();
        };
        let seen: Vec<(&str, &str)> =
            claimed.iter().filter_map(|bullet| Some((bullet.victim.as_str(), bullet.hitbox.as_deref()?))).collect();
        let bare = claimed.iter().filter(|bullet| bullet.hitbox.is_none());
        let victims: Vec<String> = bare.map(|Bullet { victim, .. }| victim.clone()).collect();
        let report = format!("On the shooter's screen it hit {}, as its client reported.", listed(seen.clone()));
        let claim = format!("Its client claimed a hit on {}.", joined(&victims));
        match (seen.is_empty(), victims.is_empty()) {
            (true, true) => "On the shooter's screen it missed, as its client reported.".to_owned(),
            (true, false) => claim,
            (false, true) => report,
            (false, false) => format!("{report} {claim}"),
        }
    }

    fn dispute(&self) -> String {
        let causes: Vec<&str> = self.causes().into_iter().map(|cause| cause.meaning()).collect();
        format!("It is disputed, because {}.", causes.join(", and because "))
    }

    fn second_trace(&self) -> Option<String> {
        let hits = self.retraced.as_ref()?;
        let result = if hits.is_empty() { "missed".to_owned() } else { format!("hit {}", listed(named(hits))) };
        Some(format!("When the server traced it again in the view that the client named, it {result}."))
    }

    fn is_claimed(&self, name: &str) -> bool {
        self.claimed.iter().flatten().any(|bullet| bullet.victim == name)
    }

    /// Where the server's flight and the step that a claim names do not fit together.
    fn end_of_flight(&self) -> Option<String> {
        let obstacle = self.stopped_by.as_ref().filter(|_| self.counted && self.verdict.hits.is_empty())?;
        let is_beyond = self.refusal_code() == Some("beyond-impact");
        if self.is_claimed(obstacle) && (is_beyond || self.verdict.kind == VerdictKind::Miss) {
            return Some(format!("The server's own flight met {obstacle}, but in another step than the claim names."));
        }
        is_beyond.then(|| format!("The server's own flight had ended on {obstacle}."))
    }

    fn timing(&self) -> Option<String> {
        let (millis, arrived) = (self.rewound()? * 1000.0, self.arrived.0);
        if self.verdict.kind == VerdictKind::Refused || self.shows_arrival() {
            return Some(format!("It arrived at {arrived:.3} s, and asked for {millis:.0} ms before that."));
        }
        let blend = self.view.filter(|view| view.older() != view.newer());
        let snapshots = blend.map(|view| format!(" (snapshots {} and {})", view.older().0, view.newer().0));
        let frames = self.bodies().next().map(|(_, body)| match &body.frames[..] {
            [older, newer] => {
                let (percent, snapshots) = (body.fraction * 100.0, snapshots.unwrap_or_default());
                let (older, newer) = (older.time.0, newer.time.0);
                format!(", {percent:.0}% of the way between the frames of {older:.3} s and {newer:.3} s{snapshots}")
            }
            frames => frames.iter().take(1).map(|frame| format!(", on the frame of {:.3} s", frame.time.0)).collect(),
        });
        let method = self.rewind_by.as_ref().filter(|&method| method != "snapshots");
        let method = method.map(|method| format!(" The server's method of rewinding was `{method}`."));
        let (frames, method) = (frames.unwrap_or_default(), method.unwrap_or_default());
        Some(format!("It arrived at {arrived:.3} s and was judged {millis:.0} ms back{frames}.{method}"))
    }

    fn absence(&self) -> Option<String> {
        let victim = self.victims.first().filter(|&victim| Some(victim.as_str()) != self.shooter());
        Some(victim.map_or("Nobody else was there to hit.".to_owned(), |victim| {
            format!("{victim} had no hitbox at that time that this shot could hit, as before a spawn or on its team.")
        }))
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
    pub(super) fn is_gap_telling(&self) -> bool {
        let Some(Subject { name, body, .. }) = self.subject() else { return false };
        let is_hit = self.verdict.hits.iter().any(|hit| hit.character == name);
        let is_splashed = self.verdict.kind == VerdictKind::Splash && !self.is_claimed(name);
        !(is_hit || is_splashed || body.is_dead || self.shows_arrival())
    }

    fn nearness(&self, subject: &Subject) -> Option<String> {
        let Subject { name, body, closest } = subject;
        if body.is_dead {
            return Some(format!("{name} was dead at that time, and could not be hit."));
        }
        if !self.is_gap_telling() {
            return None;
        }
        let gap = self.gap(subject);
        Some(match closest.shift {
            _ if self.verdict.kind == VerdictKind::Refused => gap,
            Some(0.0) => gap,
            Some(shift) => {
                let way = if shift < 0.0 { "earlier" } else { "later" };
                format!("{gap} Judged {:.0} ms {way}, it would have hit.", shift.abs() * 1000.0)
            }
            None if self.has_steps() => {
                format!("{gap} No recorded time within 250 ms would have made that step a hit.")
            }
            None => format!("{gap} No recorded time within 250 ms would have made it a hit."),
        })
    }

    /// Whether it is explained by one step of several.
    fn has_steps(&self) -> bool {
        match self.request.as_ref().map(|request| &request.kind) {
            Some(RequestKind::Projectile { last_step, .. }) => last_step.is_some(),
            Some(RequestKind::Traced { earlier: 1.., .. }) => true,
            _ => !self.other_marks.is_empty(),
        }
    }

    fn gap(&self, Subject { name, closest, .. }: &Subject) -> String {
        let part = format!("the {} of {name}", closest.hitbox);
        let least = self.units.of_centimetres(LEAST_GAP);
        let gap = match closest.distance {
            distance if distance < least => format!("within {} of", self.units.fine(least)),
            distance => format!("{} from", self.units.fine(distance)),
        };
        let nearest = closest.between.map(|[on_shot, _]| Point3::from(on_shot));
        if let Some(area) = self.area_at(nearest) {
            let wall = self.contacts.iter().rfind(|contact| matches!(contact.role, Role::Blocked | Role::Sheltered));
            return match wall {
                _ if closest.distance > 0.0 => format!("The edge of its {area} was {gap} {part}."),
                Some(wall) => format!("Its {area} reached {part}, but {} stood between.", wall.name),
                None => format!("Its {area} reached {part}."),
            };
        }
        let is_aim = self.request.as_ref().is_some_and(|request| matches!(request.kind, RequestKind::Swing(_)));
        let it = match self.paths().len() {
            _ if self.marks.iter().any(|mark| matches!(mark, Mark::Beam { .. })) => "Its beam",
            0 | 1 => "It",
            _ => "Its nearest pellet",
        };
        match self.stop_before(nearest) {
            _ if closest.distance == 0.0 => format!("Its line leads to {part}."),
            _ if is_aim => format!("The line of its aim passed {gap} {part}."),
            Some(wall) => format!("{it} ended on {wall}. Beyond that, its line passes {gap} {part}."),
            None if self.is_end_of_range(nearest) => format!("{it} reached the end of its range {gap} {part}."),
            None => format!("{it} passed {gap} {part}."),
        }
    }

    /// The word for the cone, arc or blast that the gap is measured from, given its end on the shot.
    fn area_at(&self, nearest: Option<Point3<f32>>) -> Option<&'static str> {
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
        match reach {
            _ if self.verdict.kind == VerdictKind::Refused => None,
            None if victims.is_empty() => None,
            Some(reach) if victims.is_empty() && self.verdict.hits.is_empty() => {
                Some(format!("Its blast{reach} hit nobody."))
            }
            Some(reach) if victims.is_empty() => Some(format!("Its blast{reach} hit nobody else.")),
            reach => Some(format!("Its blast{} hit {}.", reach.unwrap_or_default(), joined(&victims))),
        }
    }
}

fn named(hits: &[NamedHit]) -> Vec<(&str, &str)> {
    hits.iter().map(|hit| (hit.character.as_str(), hit.hitbox.as_str())).collect()
}

/// As in `a, b and c`.
fn joined(items: &[String]) -> String {
    match items {
        [before @ .., last] if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => items.concat(),
    }
}

/// Victims and hitboxes, as in `player1 in the head and the pelvis (3 times), and player2 in the hand_l`.
fn listed(mut hits: Vec<(&str, &str)>) -> String {
    let mut victims: Vec<String> = Vec::new();
    while let Some(&(victim, _)) = hits.first() {
        let mut parts: Vec<String> = Vec::new();
        while let Some(&(_, hitbox)) = hits.iter().find(|&&(other, _)| other == victim) {
            parts.push(match hits.extract_if(.., |hit| *hit == (victim, hitbox)).count() {
                1 => format!("the {hitbox}"),
                times => format!("the {hitbox} ({times} times)"),
            });
        }
        victims.push(format!("{victim} in {}", joined(&parts)));
    }
    victims.join(", and ")
}
