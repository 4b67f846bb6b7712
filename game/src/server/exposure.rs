//! Who can shoot can be shot: what the others must be shown of a player, whatever that player's commands hide.
//!
//! A burst of commands can step out, fire and step back between two snapshots, and a shot can start where its client
//! predicts itself after dropped commands. So the latest body is not enough.

use hitreg::nalgebra::Point3;

use crate::protocol::Body;
use crate::rules::Rules;

/// Seconds for which the place and the stance of a shot are shown, besides the time to the next snapshot.
const EXPOSED_SECONDS: f64 = 0.1;
/// Centimetres by which the way between two snapshots may miss the place of a shot.
const NEAR: f32 = 20.0;
const MAX_UNSEEN: usize = 64;
/// Seconds of upright walking that may be shown as a crouch, as in a fade or a burst. As many can be saved up.
const MAX_UNSEEN_WALK: f64 = 0.3;

#[derive(Default)]
pub(super) struct Exposure {
    /// The bodies that have fired since the last snapshot, or that it has missed.
    unseen: Vec<Body>,
    last_sent: Option<Body>,
    /// A body that is shown in place of the latest, and until when.
    held: Option<(Body, f64)>,
    stands_until: f64,
    /// Seconds for which they have walked upright, less those for which they were shown upright.
    unseen_walk: f64,
}

fn exposed_until(rules: &Rules, now: f64) -> f64 {
    now + EXPOSED_SECONDS + 1.0 / f64::from(rules.snapshot_rate)
}

impl Exposure {
    pub(super) fn note_place_of_shot(&mut self, body: Body) {
        if self.unseen.len() < MAX_UNSEEN {
            self.unseen.push(body);
        }
    }

    pub(super) fn note_upright_shot(&mut self, rules: &Rules, now: f64) {
        self.stands_until = exposed_until(rules, now);
    }

    pub(super) fn note_upright_step(&mut self, rules: &Rules) {
        self.unseen_walk += rules.tick_seconds();
    }

    /// Notes that a snapshot shows them with a share of `crouch`.
    pub(super) fn note_stance_sent(&mut self, rules: &Rules, crouch: f32) {
        let upright = f64::from(1.0 - crouch) / f64::from(rules.snapshot_rate);
        self.unseen_walk = (self.unseen_walk - upright).max(-MAX_UNSEEN_WALK);
    }

    /// Whether a crouch, or a fade from one, would hide an upright shot or run.
    pub(super) fn must_stand(&self, now: f64) -> bool {
        now < self.stands_until || self.unseen_walk > MAX_UNSEEN_WALK
    }

    /// Returns the body to show in a tick, which is `latest` unless that would hide a shot.
    pub(super) fn show(&mut self, rules: &Rules, now: f64, is_sent: bool, latest: Body) -> Body {
        let is_comparable =
            |body: &Body| (body.ride, body.teleports, body.dead) == (latest.ride, latest.teleports, latest.dead);
        self.held.take_if(|(body, until)| *until <= now || !is_comparable(body));
        let mut shown = self.held.map_or(latest, |(body, _)| body);
        if !is_sent {
            return shown;
        }
        let from = self.last_sent.filter(is_comparable).unwrap_or(shown);
        let miss = |body: &Body, to: &Body| distance_to_way(body.feet, from.feet, to.feet);
        self.unseen.retain(is_comparable);
        let furthest = self.unseen.iter().max_by(|one, other| miss(one, &shown).total_cmp(&miss(other, &shown)));
        if let Some(&body) = furthest.filter(|body| miss(body, &shown) > NEAR) {
            self.held = Some((body, exposed_until(rules, now)));
            shown = body;
        }
        self.unseen.retain(|body| miss(body, &shown) > NEAR);
        self.last_sent = Some(shown);
        shown
    }
}

fn distance_to_way(point: Point3<f32>, from: Point3<f32>, to: Point3<f32>) -> f32 {
    let way = to - from;
    let share = (point - from).dot(&way) / way.norm_squared().max(f32::MIN_POSITIVE);
    (from + way * share.clamp(0.0, 1.0) - point).norm()
}
