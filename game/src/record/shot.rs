//! All that is kept of one shot.

use hitreg::evidence::{Body, Evidence};
use hitreg::hecs::Entity;
use hitreg::nalgebra::Point3;
use hitreg::{BoxInformation, ServerTime, View};
use serde::{Deserialize, Serialize};

use super::verdict::{NamedHit, NamedVerdict};
use crate::protocol::Reason;
use crate::request::Request;

/// One shot: its request, its view, the frames and cover that bear on it, and its verdict.
///
/// ```
/// use hitreg_game::range::Range;
///
/// let (mut range, mut shots) = (Range::default(), Vec::new());
/// range.shots = 5;
/// range.run_recorded("pistol", |_fired| {}, |shot| shots.push(shot))?;
/// assert!(shots[0].explain()[0].starts_with("The pistol shot of player"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShotRecord {
    pub(crate) weapon: String,
    pub(crate) shooter: Option<String>,
    pub(crate) arrived: ServerTime,
    pub(crate) rewind_by: Option<String>,
    pub(crate) view: Option<View>,
    pub(crate) hit_time: Option<ServerTime>,
    #[serde(flatten)]
    pub(crate) verdict: NamedVerdict,
    /// A refusal's reason, in words.
    pub(crate) cause: Option<String>,
    /// What ended a projectile's flight, whether or not that was on its way to anyone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stopped_by: Option<String>,
    /// False if its client claimed nothing, so that it was only traced for the record.
    pub(crate) counted: bool,
    pub(crate) damage: Vec<(String, f32)>,
    /// What hit in the view that its client drew, if that is known.
    pub(crate) seen: Option<Vec<NamedHit>>,
    /// The subject in that view, if the server rewound to another.
    pub(crate) seen_boxes: Option<Vec<BoxInformation>>,
    /// For each bullet, degrees to the right of the aim and above it.
    pub(crate) spread: Vec<[f32; 2]>,
    pub(crate) request: Option<Request>,
    pub(crate) victims: Vec<String>,
    /// Of the evidence's bodies.
    pub(crate) names: Vec<String>,
    pub(crate) evidence: Option<Evidence>,
}

impl ShotRecord {
    pub(crate) fn new(weapon: &str, shooter: Option<String>, arrived: ServerTime) -> Self {
        Self { weapon: weapon.to_owned(), shooter, arrived, counted: true, ..Self::default() }
    }

    pub(crate) fn attach(
        &mut self,
        request: Request,
        victims: &[Entity],
        evidence: Evidence,
        name_of: impl Fn(Entity) -> String,
    ) {
        for victim in victims.iter().copied().map(&name_of) {
            if !self.victims.contains(&victim) {
                self.victims.push(victim);
            }
        }
        self.names = evidence.bodies.iter().map(|body| name_of(body.entity())).collect();
        (self.request, self.evidence) = (Some(request), Some(evidence));
    }

    /// For a shot that hits again in a `later` step.
    pub(crate) fn add_hits_of(&mut self, later: Self) {
        self.verdict.hits.extend(later.verdict.hits);
        self.seen.iter_mut().zip(later.seen).for_each(|(seen, later)| seen.extend(later));
        for victim in later.victims {
            if !self.victims.contains(&victim) {
                self.victims.push(victim);
            }
        }
    }

    pub(crate) fn refuse(&mut self, reason: Reason) {
        (self.verdict, self.cause) = (NamedVerdict::refused(reason.code()), Some(reason.to_string()));
    }

    /// The weapon's name. For a shot of a scene, the kind of request.
    pub fn weapon(&self) -> &str {
        &self.weapon
    }

    /// Who fired, as in `player3`. A scene does not say.
    pub fn shooter(&self) -> Option<&str> {
        self.shooter.as_deref()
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

    /// Its verdict.
    pub fn verdict(&self) -> &NamedVerdict {
        &self.verdict
    }

    /// The damage that it did to all of its victims, to a tenth of a point.
    pub(crate) fn damage_dealt(&self) -> f64 {
        // From 0, since the sum of nothing is minus zero.
        (self.damage.iter().fold(0.0, |sum, &(_, amount)| sum + f64::from(amount)) * 10.0).round() / 10.0
    }

    /// The frames and walls that bear on it, unless it was refused before it had a path.
    pub fn evidence(&self) -> Option<&Evidence> {
        self.evidence.as_ref()
    }

    /// The first victim's hitboxes as the shooter drew them, if the server rewound to something else.
    pub fn seen_boxes(&self) -> Option<&[BoxInformation]> {
        self.seen_boxes.as_deref()
    }

    /// The corners of each bullet's path, as far as it was traced.
    pub fn paths(&self) -> Vec<Vec<Point3<f32>>> {
        let paths = self.request.iter().flat_map(|request| request.paths().unwrap_or_default());
        paths
            .map(|path| {
                path.first()
                    .map(|first| first.start())
                    .into_iter()
                    .chain(path.iter().map(|trace| trace.end()))
                    .collect()
            })
            .collect()
    }

    /// How many bullets hit on the shooter's screen, if that is known, and how many of those counted in that box.
    pub(crate) fn agreement(&self) -> Option<(usize, usize)> {
        let (seen, mut counted) =
            (self.seen.as_ref()?, if self.counted { self.verdict.hits.clone() } else { Vec::new() });
        let take = |seen: &&NamedHit| {
            counted.iter().position(|hit| hit.is_like(seen)).map(|index| counted.swap_remove(index)).is_some()
        };
        Some((seen.len(), seen.iter().filter(take).count()))
    }

    /// Whether the server and the shooter's screen disagree about it.
    pub fn is_disputed(&self) -> bool {
        self.agreement()
            .is_some_and(|(seen, confirmed)| confirmed < seen || (self.counted && confirmed < self.verdict.hits.len()))
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = (&str, &Body)> {
        self.names.iter().map(String::as_str).zip(self.evidence.iter().flat_map(|evidence| &evidence.bodies))
    }
}
