//! The way that a shot took, and what it met there.

use hecs::Entity;
use nalgebra::{Point3, Vector3};
use serde::{Deserialize, Serialize};

use super::names::{Names, name_of};
use super::request::RequestKind;
use crate::evidence::{Mark, Region};
use crate::geometry::Trace;
use crate::limits::in_range;
use crate::past::{Impact, Past};
use crate::units::Units;

/// Centimetres within which one trace goes on from another.
const JOINED: f32 = 5.0;
/// Centimetres by which a flight that is only drawn may be straightened.
const STRAIGHTENED: f32 = 1.0;
/// The most traces that are straightened into one.
const LONGEST_RUN: usize = 64;
/// Centimetres within which impacts are one, since a grenade that rolls touches the floor in every step.
const ONE_IMPACT: f32 = 40.0;
const MAX_MARKS: usize = 1024;

/// Something that a bullet met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Contact {
    /// By its position in the request.
    pub(super) bullet: usize,
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) location: Point3<f32>,
    /// Whom a swing or a blast has reached, and not struck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) victim: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    /// The bullet went through it.
    Pierced,
    /// The bullet ended there, and would have hit no victim beyond.
    Stopped,
    /// The thing stood before a victim.
    Blocked,
    /// The thing hid a victim from a blast.
    Sheltered,
    /// A blast reached it with nothing between, but the rules gave no hit.
    Spared,
}

impl Contact {
    pub(super) fn new(bullet: usize, impact: &Impact, role: Role, names: &impl Names) -> Self {
        Self { bullet, name: name_of(impact, names), role, location: impact.location(), victim: None }
    }

    /// For a bullet along `traces` that has ended on `impact`, and was meant for one of `victims`.
    pub(super) fn role_of(past: &Past, traces: &[Trace], impact: &Impact, victims: &[Entity]) -> Role {
        let is_victim = matches!(impact, Impact::Character(hit) if victims.contains(&hit.victim));
        if !is_victim && traces.iter().any(|trace| past.reaches(victims, trace)) {
            Role::Blocked
        } else {
            Role::Stopped
        }
    }
}

/// The request of a shot that has been traced along `earlier` in the steps before, and along `latest` in this one.
pub(super) fn traced(earlier: &[Trace], latest: &[Trace], units: &Units) -> RequestKind {
    let traces = [earlier, latest].concat();
    let joined = f64::from(units.of_centimetres(JOINED));
    let leg = |(index, trace): (usize, &Trace)| {
        let goes_on = |next: &&Trace| trace.distance_to(&next.origin) + trace.radius <= joined;
        [trace.start(), traces.get(index + 1).filter(goes_on).map_or(trace.end(), Trace::start)]
    };
    let all: Vec<[Point3<f32>; 2]> = traces.iter().enumerate().map(leg).collect();
    let mut legs = straightened(&all[..earlier.len()], units);
    let count = legs.len();
    legs.extend(&all[earlier.len()..]);
    RequestKind::Traced { legs, earlier: count, radius: traces.last().map_or(0.0, Trace::radius) }
}

fn straightened(legs: &[[Point3<f32>; 2]], units: &Units) -> Vec<[Point3<f32>; 2]> {
    let tolerance = units.of_centimetres(STRAIGHTENED);
    let mut kept: Vec<[Point3<f32>; 2]> = Vec::new();
    let mut corners: Vec<Vector3<f64>> = Vec::new();
    for &[start, end] in legs {
        corners.push(start.coords.cast());
        let can_join = |[first, last]: &&mut [Point3<f32>; 2]| {
            let chord = Trace::between(first.coords.cast(), end.coords.cast(), tolerance.into());
            let is_straight = || corners.iter().all(|corner| chord.distance_to(corner) <= 0.0);
            (last - start).norm() <= tolerance && corners.len() <= LONGEST_RUN && is_straight()
        };
        if let Some([_, last]) = kept.last_mut().filter(can_join) {
            *last = end;
        } else {
            kept.push([start, end]);
            corners.clear();
        }
    }
    kept
}

/// Fewer marks that look the same, without any whose numbers could not be stored.
pub(super) fn thinned(marks: &[Mark], units: &Units) -> Vec<Mark> {
    let mut lines = Vec::new();
    let mut others = Vec::new();
    let mut last_impact: Option<Point3<f32>> = None;
    for &mark in marks.iter().filter(|mark| is_sound(mark)) {
        match mark {
            Mark::Line { from, to } => lines.push([from, to]),
            Mark::Impact { location, .. } => {
                let before = last_impact.replace(location);
                if before.is_none_or(|before| (before - location).norm() > units.of_centimetres(ONE_IMPACT)) {
                    others.push(mark);
                }
            }
            _ => others.push(mark),
        }
    }
    others.extend(straightened(&lines, units).into_iter().map(|[from, to]| Mark::Line { from, to }));
    others.truncate(MAX_MARKS);
    others
}

fn is_sound(mark: &Mark) -> bool {
    match mark {
        Mark::Line { from, to } | Mark::Beam { from, to } => in_range(&from.coords) && in_range(&to.coords),
        Mark::Impact { location, normal } => in_range(&location.coords) && in_range(normal),
        Mark::Arc { from, to, hilt, .. } if !hilt.is_finite() || !in_range(&from.coords) || !in_range(&to.coords) => {
            false
        }
        _ => Region::of(mark).is_some(),
    }
}
