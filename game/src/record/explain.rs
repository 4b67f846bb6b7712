//! A shot in plain words.

use hitreg::evidence::{Body, Closest};
use hitreg::nalgebra::Vector3;

use super::shot::ShotRecord;
use super::verdict::{NamedHit, VerdictKind};

impl ShotRecord {
    /// What happened to it and why, a sentence or two to a line.
    pub fn explain(&self) -> Vec<String> {
        let mut lines = vec![self.outcome()];
        lines.extend(self.screen());
        lines.extend(self.rewound().map(|rewound| self.timing(rewound)));
        if let Some((evidence, (name, body))) =
            self.evidence().filter(|_| self.verdict.kind != VerdictKind::Refused).zip(self.bodies().next())
        {
            lines.extend(
                evidence
                    .closest
                    .iter()
                    .flat_map(|closest| [whereabouts(name, body), self.nearness(name, closest)])
                    .flatten(),
            );
        }
        lines
    }

    fn outcome(&self) -> String {
        let shot = self.shooter().map_or_else(
            || format!("The {} request", self.weapon),
            |shooter| format!("The {} shot of {shooter}", self.weapon),
        );
        let dealt = match self.verdict.kind {
            _ if !self.damage.is_empty() => format!(" It did {} damage.", self.damage_dealt()),
            VerdictKind::Hit if !self.counted => " Its client did not claim it, so it did no damage.".to_owned(),
            VerdictKind::Hit if self.shooter.is_some() => {
                " That life had already ended, so it did no damage.".to_owned()
            }
            _ => String::new(),
        };
        match self.verdict.kind {
            VerdictKind::Hit => format!("{shot} hit {}.{dealt}", listed(&self.verdict.hits)),
            VerdictKind::Blocked => {
                format!("{shot} was blocked by {}.", self.verdict.blocked_by.as_deref().unwrap_or("something"))
            }
            VerdictKind::Splash => format!("{shot} hit only with its blast.{dealt}"),
            VerdictKind::Miss => match &self.stopped_by {
                Some(obstacle) => format!("{shot} missed, and was stopped by {obstacle}."),
                None => format!("{shot} missed."),
            },
            VerdictKind::Refused => format!(
                "{shot} was refused: {}.",
                self.cause.as_deref().or(self.verdict.reason.as_deref()).unwrap_or_default()
            ),
        }
    }

    fn screen(&self) -> Option<String> {
        let seen = self.seen.as_ref().filter(|_| self.is_disputed())?;
        Some(format!(
            "On the shooter's screen it {}.",
            if seen.is_empty() { "missed".to_owned() } else { format!("hit {}", listed(seen)) }
        ))
    }

    fn timing(&self, rewound: f64) -> String {
        let (millis, arrived) = (rewound * 1000.0, self.arrived.0);
        if self.verdict.kind == VerdictKind::Refused {
            return format!("It arrived at {arrived:.3} s, and asked for {millis:.0} ms before that.");
        }
        let snapshots = self
            .view
            .filter(|view| view.older() != view.newer())
            .map(|view| format!(" (snapshots {} and {})", view.older().0, view.newer().0));
        let frames = self.bodies().next().map(|(_, body)| match &body.frames[..] {
            [older, newer] => {
                let (percent, snapshots) = (body.fraction * 100.0, snapshots.unwrap_or_default());
                format!(
                    ", {percent:.0}% of the way between the frames of {:.3} s and {:.3} s{snapshots}",
                    older.time.0, newer.time.0
                )
            }
            frames => frames.iter().map(|frame| format!(", on the frame of {:.3} s", frame.time.0)).collect(),
        });
        let method = self.rewind_by.as_ref().filter(|&method| method != "snapshots");
        let method =
            method.map(|method| format!(" The server's method of rewinding was `{method}`.")).unwrap_or_default();
        format!(
            "It arrived at {arrived:.3} s and was judged {millis:.0} ms back{}.{method}",
            frames.unwrap_or_default()
        )
    }

    fn nearness(&self, name: &str, closest: &Closest) -> Option<String> {
        let gap = match closest.distance {
            _ if self.verdict.kind == VerdictKind::Hit => return None,
            0.0 => format!("Its line leads to the {} of {name}.", closest.hitbox),
            distance if distance < 0.1 => format!("It passed within 0.1 cm of the {} of {name}.", closest.hitbox),
            distance => format!("It passed {distance:.1} cm from the {} of {name}.", closest.hitbox),
        };
        Some(match closest.shift {
            Some(shift) => format!(
                "{gap} Judged {:.0} ms {}, it would have hit.",
                shift.abs() * 1000.0,
                if shift < 0.0 { "earlier" } else { "later" }
            ),
            None => format!("{gap} No recorded time within 250 ms would have made it a hit."),
        })
    }
}

fn whereabouts(name: &str, body: &Body) -> Option<String> {
    let [older, newer, now] =
        [body.frames.first()?, body.frames.last()?, body.motion.last()?].map(|posture| Vector3::from(posture.position));
    let (then, shown) =
        (older.lerp(&newer, body.fraction), |at: Vector3<f32>| format!("({:.0}, {:.0}, {:.0})", at.x, at.y, at.z));
    Some(format!(
        "{name} was at {} then, and at {} on arrival, {:.0} cm further on.",
        shown(then),
        shown(now),
        (now - then).norm()
    ))
}

/// As in `player1 in the head and the pelvis (3 times), and player2 in the hand_l`.
fn listed(hits: &[NamedHit]) -> String {
    let firsts = |same: fn(&NamedHit, &NamedHit) -> bool| {
        hits.iter()
            .enumerate()
            .filter(move |&(index, hit)| !hits[..index].iter().any(|earlier| same(earlier, hit)))
            .map(|(_, hit)| hit)
    };
    let part = |hit: &NamedHit| match hits.iter().filter(|other| other.is_like(hit)).count() {
        1 => format!("the {}", hit.hitbox),
        times => format!("the {} ({times} times)", hit.hitbox),
    };
    let victims = firsts(|a, b| a.character == b.character).map(|victim| {
        let parts: Vec<String> =
            firsts(NamedHit::is_like).filter(|hit| hit.character == victim.character).map(part).collect();
        format!("{} in {}", victim.character, parts.join(" and "))
    });
    victims.collect::<Vec<_>>().join(", and ")
}
