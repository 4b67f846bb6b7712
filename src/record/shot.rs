//! All that is kept of one shot.

use std::borrow::Cow;

use nalgebra::Point3;
use serde::{Deserialize, Serialize};

use super::agreement::{Agreement, Bullet, Comparison, Effect, compare};
use super::engagements::DamageTiming;
use super::request::{MAX_LEGS, Request};
use super::verdict::{NamedHit, NamedVerdict};
use super::way::Contact;
use super::wound::Wound;
use crate::evidence::{Body, Closest, Difference, Evidence, Mark};
use crate::frame::BoxInformation;
use crate::time::{ServerTime, View};
use crate::units::Units;

/// The most items of each list of a shot that is compared with another.
pub(super) const MAX_LISTED: usize = 1024;

/// One shot: what its client claimed, what the server made of it, and the frames and cover that bear on it.
///
/// [`ShotNotes`](super::ShotNotes) make one.
///
/// A `ShotRecord` serializes with these keys:
///
/// | Key | Holds |
/// |---|---|
/// | `weapon`, `shooter`, `id`, `victims`, `request` | Who fired what, under which number, at whom, along which path |
/// | `units` | The unit of length and the axes, unless they are Unreal's |
/// | `arrived`, `rewind_by`, `view`, `hit_time`, `ping_ms` | When it was judged, the time that it was rewound to, and the ping of a test run |
/// | `verdict`, `reason`, `blocked_by`, `hits` | As `check` prints them. A projectile that hit only with its blast is a `splash`. |
/// | `cause`, `rest_refused` | A refusal in words, and the refusal's code if it came after a part of the shot had counted |
/// | `claimed`, `counted` | The hits that its client reported or claimed, and whether the claim arrived, if the shot needed one |
/// | `found`, `splashes`, `damage`, `blow` | The server's direct hits with their effects, a blast's victims, the damage, and its timing for the time to kill |
/// | `kills`, `wounds` | Whom it killed, and each victim's side |
/// | `teammates`, `passed_dead` | The teammates that it met and spared, and the dead that its flight reached |
/// | `seen`, `seen_boxes` | The server's second trace in the client's view, and the target in that view or as its client reported it |
/// | `drawn` | How that report differs from what was judged |
/// | `spread`, `marks`, `other_marks`, `contacts`, `stopped_by` | Each bullet's angle from the aim, the shapes of the explained step and of the others, what each bullet met, and what ended a flight |
/// | `evidence`, `names`, `is_shown_late` | The library's `Evidence`, its bodies' names, and whether it shows the time of arrival because the hit time was no longer in the history. A box is ten numbers: location, quaternion, extent. |
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShotRecord {
    pub(super) weapon: String,
    pub(super) shooter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<u32>,
    pub(super) arrived: ServerTime,
    pub(super) rewind_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ping_ms: Option<f64>,
    #[serde(skip_serializing_if = "Units::is_unreal")]
    pub(super) units: Units,
    pub(super) view: Option<View>,
    pub(super) hit_time: Option<ServerTime>,
    #[serde(flatten)]
    pub(super) verdict: NamedVerdict,
    /// The code of a refusal that came after a part of the shot had counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rest_refused: Option<String>,
    /// The reason for either refusal, in words.
    #[serde(rename = "cause")]
    pub(super) refusal: Option<String>,
    /// What ended a projectile's flight, whether or not that was on its way to anyone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stopped_by: Option<String>,
    /// False if its client claimed nothing, so that it was only traced for the record.
    pub(super) counted: bool,
    pub(super) damage: Vec<(String, f32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "blow")]
    pub(super) timing: Option<DamageTiming>,
    /// What its client said that it hit, if it has said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) claimed: Option<Vec<Bullet>>,
    /// Each direct hit that the server found. Version 1 has only the verdict's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) found: Option<Vec<(Bullet, Effect)>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) splashes: Vec<Splash>,
    /// One for each victim that it hurt. Only a server end knows of these and of kills.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) wounds: Vec<Wound>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) kills: Vec<String>,
    /// Those whom it met, and whom the rule for teammates spared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) teammates: Vec<String>,
    /// Those whom its flight would have met, had they been alive.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) passed_dead: Vec<String>,
    /// What the server hit when it traced the shot again in the view that its client named.
    #[serde(rename = "seen")]
    pub(super) retraced: Option<Vec<NamedHit>>,
    /// The subject as its client reported drawing them, or else in that view if the server rewound to another.
    pub(super) seen_boxes: Option<Vec<BoxInformation>>,
    /// How that drawing differs from what was judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) drawn: Option<Difference>,
    /// For each bullet, degrees to the right of the aim and above it.
    pub(super) spread: Vec<[f32; 2]>,
    pub(super) request: Option<Request>,
    /// The marks of the step that the evidence is of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) marks: Vec<Mark>,
    /// The marks of its other steps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) other_marks: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) contacts: Vec<Contact>,
    pub(super) victims: Vec<String>,
    /// Whether its own moment could not be opened, so the evidence is of the newest frame.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_shown_late: bool,
    /// The names of the evidence's bodies.
    pub(super) names: Vec<String>,
    pub(super) evidence: Option<Evidence>,
}

/// One victim of a blast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Splash {
    #[serde(flatten)]
    pub(super) hit: NamedHit,
    /// `None` if that life had ended.
    pub(super) damage: Option<f32>,
}

/// The character that a shot is measured against.
pub(super) struct Subject<'a> {
    pub(super) name: &'a str,
    pub(super) body: &'a Body,
    pub(super) closest: &'a Closest,
}

impl ShotRecord {
    /// The weapon's name. For a shot of a scene, the kind of request.
    pub fn weapon(&self) -> &str {
        &self.weapon
    }

    /// Who fired, as in `player3`. A scene does not say.
    pub fn shooter(&self) -> Option<&str> {
        self.shooter.as_deref()
    }

    /// The number by which its client knows it, if the record says. From a server end, that is its
    /// [`ShotId`](crate::protocol::ShotId).
    pub fn id(&self) -> Option<u32> {
        self.id
    }

    /// Whom it claimed, or else whom it hit or came nearest to.
    pub fn victims(&self) -> &[String] {
        &self.victims
    }

    /// When it was judged.
    pub fn arrived(&self) -> ServerTime {
        self.arrived
    }

    /// How many seconds before that it was rewound to, or asked to be.
    pub fn rewound(&self) -> Option<f64> {
        self.hit_time.map(|hit_time| self.arrived.0 - hit_time.0)
    }

    /// The shot's verdict.
    pub fn verdict(&self) -> &NamedVerdict {
        &self.verdict
    }

    /// What ended a projectile's flight, whether or not that stood before anyone.
    pub fn stopped_by(&self) -> Option<&str> {
        self.stopped_by.as_deref()
    }

    /// The damage that it did to all of its victims, to a tenth of a point.
    pub fn damage(&self) -> f64 {
        // From 0, since the sum of nothing is minus zero.
        tenths(self.damage.iter().fold(0.0, |sum, &(_, amount)| sum + f64::from(amount)))
    }

    /// Each character that it did damage to, with the sum of that to a tenth of a point. Healing is negative.
    pub fn damage_by_victim(&self) -> Vec<(&str, f64)> {
        let mut sums: Vec<(&str, f64)> = Vec::new();
        for (victim, amount) in &self.damage {
            match sums.iter_mut().find(|(other, _)| other == victim) {
                Some((_, sum)) => *sum += f64::from(*amount),
                None => sums.push((victim, f64::from(*amount))),
            }
        }
        sums.into_iter().map(|(victim, sum)| (victim, tenths(sum))).collect()
    }

    /// Whom it has hurt.
    pub fn hurt(&self) -> Vec<&str> {
        let is_hurt = |victim: &&str| self.damage.iter().any(|(other, amount)| other == victim && *amount > 0.0);
        self.damage_by_victim().into_iter().map(|(victim, _)| victim).filter(is_hurt).collect()
    }

    /// Whom it has killed. A record knows of kills only if it also knows how long victims were [hidden](Self::behind_cover_ms).
    pub fn kills(&self) -> &[String] {
        &self.kills
    }

    /// The longest that a victim had been hidden from its origin when it arrived. It is `None` if it hurt nobody, or if
    /// its record is not from a [`ServerEnd`](crate::ServerEnd) of version 0.3 or later.
    pub fn behind_cover_ms(&self) -> Option<u32> {
        self.wounds.iter().map(|wound| wound.hidden_ms).max()
    }

    /// The units of its lengths.
    pub fn units(&self) -> &Units {
        &self.units
    }

    /// The frames and walls that bear on it, unless it has no path. In a file, hitboxes that it did not come near are
    /// rounded by a millimetre or two.
    pub fn evidence(&self) -> Option<&Evidence> {
        self.evidence.as_ref()
    }

    /// The first victim's hitboxes on the shooter's screen, if the server judged something else.
    pub fn seen_boxes(&self) -> Option<&[BoxInformation]> {
        self.seen_boxes.as_deref()
    }

    /// The corners of each bullet's path, as far as it was traced.
    pub fn paths(&self) -> Vec<Vec<Point3<f32>>> {
        let paths = self.request.iter().flat_map(|request| request.paths().unwrap_or_default());
        let corners = paths.map(|path| {
            let start = path.first().map(|first| first.start());
            start.into_iter().chain(path.iter().map(|trace| trace.end())).collect()
        });
        corners.collect()
    }

    /// What became of the hits that its client saw or claimed. All is 0 if the record does not know of those.
    pub fn agreement(&self) -> Agreement {
        self.comparison().map(|(_, comparison)| comparison.agreement).unwrap_or_default()
    }

    /// Whether a hit that was seen or claimed did not count as such, or the server found one that was not.
    /// [`causes`](Self::causes) says why.
    pub fn is_disputed(&self) -> bool {
        let Agreement { seen_hits, confirmed, phantom, .. } = self.agreement();
        confirmed < seen_hits || phantom > 0
    }

    /// Without the client's word, the server's second trace stands in for the hits that were seen.
    pub(super) fn comparison(&self) -> Option<(Cow<'_, [Bullet]>, Comparison)> {
        let seen: Cow<[Bullet]> = match &self.claimed {
            Some(claimed) => claimed.into(),
            None => self.retraced.as_ref()?.iter().map(unnumbered).collect(),
        };
        let comparison = compare(&seen, &self.found(), self.refusal_code(), self.has_pellets());
        Some((seen, comparison))
    }

    pub(super) fn has_pellets(&self) -> bool {
        self.spread.len() > 1 || self.request.iter().any(|request| request.directions().len() > 1)
    }

    pub(super) fn found(&self) -> Cow<'_, [(Bullet, Effect)]> {
        if let Some(found) = &self.found {
            return found.into();
        }
        let effect = |hit: &NamedHit| {
            let is_hurt = self.damage.iter().any(|(victim, _)| *victim == hit.character);
            if is_hurt || self.shooter.is_none() { Effect::Counted } else { Effect::Gone }
        };
        if !self.counted {
            return Cow::default();
        }
        self.verdict.hits.iter().map(|hit| (unnumbered(hit), effect(hit))).collect()
    }

    /// For one that is read from a file. All that a server writes passes.
    pub(super) fn check(&self) -> Result<(), String> {
        let lengths = [
            self.verdict.hits.len(),
            self.damage.len(),
            self.contacts.len(),
            self.splashes.len(),
            self.wounds.len(),
            self.kills.len(),
            self.teammates.len(),
            self.passed_dead.len(),
            self.marks.len(),
            self.other_marks.len(),
            self.victims.len(),
            self.claimed.as_ref().map_or(0, Vec::len),
            self.found.as_ref().map_or(0, Vec::len),
            self.retraced.as_ref().map_or(0, Vec::len),
            self.evidence().map_or(0, |evidence| evidence.bodies.len()),
        ];
        if lengths.iter().any(|&length| length > MAX_LISTED) || !self.request.iter().all(Request::is_within_limits) {
            return Err(format!(
                "its shot has over {MAX_LISTED} pellets, hits, marks or bodies, or over {MAX_LEGS} traces"
            ));
        }
        if self.units.is_sound() { Ok(()) } else { Err("its units have no length or no up axis".to_owned()) }
    }

    pub(super) fn refusal_code(&self) -> Option<&str> {
        self.verdict.reason.as_deref().or(self.rest_refused.as_deref())
    }

    /// Whether the evidence is of the newest frame, and not of the moment that was asked for.
    pub(super) fn shows_arrival(&self) -> bool {
        let is_too_old = self.found.is_none() && self.refusal_code() == Some("too-old");
        self.is_shown_late || (is_too_old && self.evidence().is_some_and(|evidence| evidence.time == evidence.now))
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = (&str, &Body)> {
        self.names.iter().map(String::as_str).zip(self.evidence.iter().flat_map(|evidence| &evidence.bodies))
    }

    pub(super) fn subject(&self) -> Option<Subject<'_>> {
        let closest = self.evidence()?.closest.as_ref()?;
        self.bodies().next().map(|(name, body)| Subject { name, body, closest })
    }
}

pub(super) fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

fn unnumbered(hit: &NamedHit) -> Bullet {
    Bullet { pellet: None, victim: hit.character.clone(), hitbox: Some(hit.hitbox.clone()) }
}
