//! A shot in plain words: what became of it, and why.

mod geometry;

use super::agreement::{Bullet, Effect};
use super::shot::ShotRecord;
use super::verdict::{NamedHit, VerdictKind};
use super::wound::Wound;

impl ShotRecord {
    /// What happened to it and why, a sentence or two to a line.
    pub fn explain(&self) -> Vec<String> {
        let mut lines = vec![self.outcome()];
        if self.is_disputed() {
            lines.extend([self.word_of_client(), self.dispute()]);
            lines.extend(self.second_trace());
        }
        lines.extend(self.teammates_and_dead());
        lines.extend([self.overruled(), self.end_of_flight(), self.timing()].into_iter().flatten());
        lines.extend(self.geometry());
        lines.extend(self.side_of_victims());
        let drawn = self.drawn.as_ref().map(|difference| difference.words(&self.units));
        lines.extend(drawn.map(|words| format!("By its client's report of what it drew, {words}.")));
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
        let outcome =
            if self.kills.is_empty() { outcome } else { format!("{outcome} It killed {}.", joined(&self.kills)) };
        if self.rest_refused.is_some() { format!("{outcome} The rest of it was refused: {why}.") } else { outcome }
    }

    /// The damage to those that a hit names, or with no hit to everyone in its blast.
    fn dealt(&self) -> String {
        let hits = &self.verdict.hits;
        let mut damage = self.damage_by_victim();
        damage.retain(|(victim, _)| hits.is_empty() || hits.iter().any(|hit| hit.character == *victim));
        let is_only_victim = |victim: &str| !hits.is_empty() && hits.iter().all(|hit| hit.character == victim);
        let share = |&(victim, amount): &(&str, f64)| {
            if is_only_victim(victim) { format!("{amount} damage") } else { format!("{amount} damage to {victim}") }
        };
        if !damage.is_empty() {
            format!(" It did {}.", joined(&Vec::from_iter(damage.iter().map(share))))
        } else if !self.counted {
            " Its client did not claim it, so it did no damage.".to_owned()
        } else if self.found().iter().all(|&(_, effect)| effect != Effect::Counted) {
            " That life had already ended, so it did no damage.".to_owned()
        } else {
            String::new()
        }
    }

    /// For each who died of it, or who has cause to doubt it.
    fn side_of_victims(&self) -> Vec<String> {
        let shooter = self.shooter().unwrap_or_default();
        let is_told =
            |wound: &&Wound| wound.hidden_ms > 0 || wound.jump.is_some() || self.kills.contains(&wound.victim);
        let told = self.wounds.iter().filter(|wound| wound.victim != shooter).filter(is_told);
        told.flat_map(|wound| [wound.cover(&self.units), wound.delay(shooter)]).collect()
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

    fn overruled(&self) -> Option<String> {
        let found = self.found();
        let overruled = found.iter().filter(|(_, effect)| *effect == Effect::Overruled);
        let hits: Vec<_> =
            overruled.filter_map(|(hit, _)| Some((hit.victim.as_str(), hit.hitbox.as_deref()?))).collect();
        (!hits.is_empty()).then(|| format!("The server found that it hit {}, but that did not count.", listed(hits)))
    }

    fn teammates_and_dead(&self) -> impl Iterator<Item = String> {
        let teammates =
            self.teammates.iter().map(|name| format!("It met {name}, who is a teammate and took no damage."));
        let dead = self.passed_dead.iter().map(|name| format!("It reached {name}, who was dead by then."));
        teammates.chain(dead)
    }

    fn is_claimed(&self, name: &str) -> bool {
        self.claimed.iter().flatten().any(|bullet| bullet.victim == name)
    }

    /// Where the server's flight and the step that a claim names do not fit together.
    fn end_of_flight(&self) -> Option<String> {
        if !self.counted || !self.verdict.hits.is_empty() {
            return None;
        }
        let obstacle = self.stopped_by.as_ref()?;
        let is_beyond = self.refusal_code() == Some("beyond-impact");
        if self.is_claimed(obstacle) && (is_beyond || self.verdict.kind == VerdictKind::Miss) {
            return Some(format!("The server's own flight met {obstacle}, but in another step than the claim names."));
        }
        is_beyond.then(|| format!("The server's own flight had ended on {obstacle}."))
    }

    fn timing(&self) -> Option<String> {
        let millis = self.rewound()? * 1000.0;
        let arrived = self.arrived.0;
        if self.verdict.kind == VerdictKind::Refused || self.shows_arrival() {
            let side = if millis < 0.0 { "after" } else { "before" };
            return Some(format!("It arrived at {arrived:.3} s, and asked for {:.0} ms {side} that.", millis.abs()));
        }
        let blend = self.view.filter(|view| view.older() != view.newer());
        let snapshots = blend.map(|view| format!(" (snapshots {} and {})", view.older().0, view.newer().0));
        let frames = self.bodies().next().map(|(_, body)| match &body.frames[..] {
            [older, newer] => {
                let percent = body.fraction * 100.0;
                let snapshots = snapshots.unwrap_or_default();
                let (older, newer) = (older.time.0, newer.time.0);
                format!(", {percent:.0}% of the way between the frames of {older:.3} s and {newer:.3} s{snapshots}")
            }
            frames => frames.iter().take(1).map(|frame| format!(", on the frame of {:.3} s", frame.time.0)).collect(),
        });
        let method = self.rewind_by.as_ref().filter(|&method| method != "snapshots");
        let method = method.map(|method| format!(" The server's method of rewinding was \"{method}\"."));
        let frames = frames.unwrap_or_default();
        let method = method.unwrap_or_default();
        Some(format!("It arrived at {arrived:.3} s and was judged {millis:.0} ms back{frames}.{method}"))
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
