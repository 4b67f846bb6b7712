//! A trigger pull, and the shot that the referee makes of it.

use hecs::Entity;
use nalgebra::{Point3, Vector3};

use super::foul::Foul;
use super::rewind_by::Drawn;
use super::rulebook::Rulebook;
use crate::geometry::Trace;
use crate::past::{Hit, Impact, Past};
use crate::refusal::Refusal;
use crate::rewind::{Rewind, Verdict};
use crate::time::{HitTime, ServerTime};
use crate::weapons::Volley;

/// A trigger pull, as a command carries it. Quantize its numbers for your wire first, and use those on both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// The weapon's position in the rulebook.
    pub weapon: usize,
    /// Where the shot starts.
    pub muzzle: Point3<f32>,
    /// The direction before scatter, of any length.
    pub aim: Vector3<f32>,
    /// The frame that was on the screen, unless that was the command's own view.
    pub frame: Option<Drawn>,
}

impl Trigger {
    /// A shot that is fired in its command's own view.
    pub fn new(weapon: usize, muzzle: impl Into<Point3<f32>>, aim: impl Into<Vector3<f32>>) -> Self {
        Self { weapon, muzzle: muzzle.into(), aim: aim.into(), frame: None }
    }

    /// Names the [frame](crate::Playback::frame) that it was fired at, which was drawn since the command before.
    #[must_use]
    pub fn in_frame(self, frame: impl Into<Drawn>) -> Self {
        Self { frame: Some(frame.into()), ..self }
    }
}

/// A shot, with the moment to judge it in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The number of the command that fired it, by which a claim names it.
    pub command: u32,
    /// The weapon's position in the rulebook.
    pub weapon: usize,
    /// Where it starts.
    pub muzzle: Point3<f32>,
    /// Where its bullets go.
    pub volley: Volley,
    /// The moment to judge it in. For a projectile that has flown, it is the moment of `last_step`.
    pub hit_time: HitTime,
    /// The latest step of a projectile's flight, counted from 0.
    pub last_step: Option<u32>,
    /// For a projectile, the moment of the step before that, from which the targets are [swept](crate::Viewpoint::stepping_from).
    pub stepped_from: Option<HitTime>,
    /// When the trigger was pulled, by the server's clock.
    pub fired_at: ServerTime,
    /// Whether the life that fired it has ended since.
    pub is_trade: bool,
    /// As [`Armoury::held`](super::Armoury::held).
    pub held: f64,
    /// Whether its hits come by a claim. If not, the server [traces](super::Referee::trace) or flies it.
    pub is_claimed: bool,
    /// Whom its claim names, once it has one.
    pub victims: Vec<Entity>,
    /// Whether that claim is a shotgun's.
    pub(super) has_pellets: bool,
    /// The hitboxes that it names, and by how far it may miss.
    pub(super) named: Vec<NamedHitbox>,
    pub(super) leeway: f32,
    /// The time of the newest snapshot that its client had, which says which life fired it.
    pub(super) known: Option<ServerTime>,
    /// The team that it flies for, from its first step on.
    pub(crate) team: Option<Option<u8>>,
}

/// What a claim says that one of its pellets has hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NamedHitbox {
    pub(crate) pellet: u8,
    pub(crate) victim: Entity,
    pub(crate) hitbox: usize,
}

impl Shot {
    /// Judges a claimed shot in a rewind to its `hit_time`, with a verdict for each bullet or pellet.
    ///
    /// A hit is on a life that goes on. A victim who has died, respawned or left since blocks the bullet as cover does.
    pub fn confirm(&self, rewind: &mut Rewind) -> Result<Vec<Verdict>, Refusal> {
        let verdicts = self.confirm_as_seen(rewind)?.into_iter();
        let current = |verdict: Verdict| match verdict {
            Verdict::Hit(hit) => verdict_on(Some(Impact::Character(hit)), rewind.past()),
            verdict => verdict,
        };
        Ok(verdicts.map(current).collect())
    }

    /// As [`confirm`](Self::confirm), with the hits on lives that have ended.
    pub(crate) fn confirm_as_seen(&self, rewind: &mut Rewind) -> Result<Vec<Verdict>, Refusal> {
        let mut verdicts = self.confirm_exactly(rewind)?;
        if let (Volley::Rays(locations), true) = (&self.volley, self.leeway > 0.0) {
            for (pellet, (verdict, &location)) in verdicts.iter_mut().zip(locations).enumerate() {
                let ray = Trace::through(self.muzzle, location)?;
                if let Some(hit) = self.hit_within_leeway(rewind.past(), &ray, pellet, verdict.hit()) {
                    *verdict = Verdict::Hit(hit);
                }
            }
        }
        Ok(verdicts)
    }

    /// Returns `None` where the `exact` verdict stands.
    fn hit_within_leeway(&self, past: &Past, ray: &Trace, pellet: usize, exact: Option<&Hit>) -> Option<Hit> {
        let is_of_pellet =
            |named: &&NamedHitbox| usize::from(named.pellet) == pellet && self.victims.contains(&named.victim);
        match (self.named.iter().find(is_of_pellet), exact) {
            (Some(named), Some(hit)) if (named.victim, named.hitbox) == (hit.victim, hit.hitbox_index) => None,
            (Some(named), _) => past.graze(ray, named.victim, Some(named.hitbox), self.leeway),
            (None, Some(_)) => None,
            (None, None) => self.victims.iter().find_map(|&victim| past.graze(ray, victim, None, self.leeway)),
        }
    }

    fn confirm_exactly(&self, rewind: &mut Rewind) -> Result<Vec<Verdict>, Refusal> {
        match (&self.volley, &self.victims[..]) {
            (Volley::Rays(locations), &[victim]) if !self.has_pellets => {
                locations.iter().map(|&location| rewind.confirm_hit(victim, self.muzzle, location)).collect()
            }
            (Volley::Rays(locations), victims) => Ok(rewind.confirm_shotgun(victims, self.muzzle, locations)?.pellets),
            (Volley::Projectile(path), &[victim]) => {
                rewind.step_from(self.stepped_from);
                let verdict = rewind.confirm_projectile(victim, path, self.last_step);
                rewind.step_from(None);
                Ok(vec![verdict?])
            }
            _ => Ok(Vec::new()),
        }
    }

    /// When its latest step was taken on its owner's screen, by the server's clock.
    pub(crate) fn stepped_at(&self, rulebook: &Rulebook) -> ServerTime {
        ServerTime(self.fired_at.0 + f64::from(self.last_step.unwrap_or(0)) * rulebook.tick_seconds())
    }

    /// Checks that the life which fired it went on at its latest step, and notes a trade.
    pub(super) fn check_life(&mut self, past: &Past, now: ServerTime, rulebook: &Rulebook) -> Result<(), Foul> {
        let Some(life) = past.shooter().and_then(|shooter| past.recording.lifeline(shooter, now)) else {
            return Ok(());
        };
        if life.goes_on_since(self.known) {
            return Ok(());
        }
        self.is_trade = rulebook.trades && life.ended_after(self.stepped_at(rulebook));
        if self.is_trade { Ok(()) } else { Err(Foul::DeadShooter) }
    }

    /// The chord that a projectile flew in its `last_step`.
    pub fn last_trace(&self) -> Option<Trace> {
        let Volley::Projectile(path) = &self.volley else { return None };
        path.step(self.last_step?)
    }
}

/// The verdict on a bullet that names no victim, and met `impact` first.
pub(super) fn verdict_on(impact: Option<Impact>, past: &Past) -> Verdict {
    match impact.map(|impact| past.spare_the_departed(impact)) {
        Some(Impact::Character(hit)) => Verdict::Hit(hit),
        Some(impact) => Verdict::Blocked(impact),
        None => Verdict::Miss,
    }
}
