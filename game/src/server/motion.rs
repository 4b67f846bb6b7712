//! A character's true movement.

use hitreg::Tick;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::protocol::{Facing, Modifiers, Ride};
use hitreg::referee::MuzzleZone;
use hitreg::server::Whereabouts;

use super::predictions::{Predictions, Stepped};
use crate::protocol::{Body, Move, Movement, Stop, Stride};
use crate::rules::Rules;
use crate::world::{Terrain, pushed};

/// Centimetres by which a muzzle may differ from the server's, for machines that round movement differently.
const MUZZLE_TOLERANCE: f32 = 10.0;
/// Ticks of lateness that are forgiven each tick, so that a link which has become slower stops counting as late.
const FORGIVEN: f32 = 0.02;

pub(super) struct Motion {
    pub(super) body: Body,
    pub(super) stride: Stride,
    /// The body before the last command.
    before: Body,
    predictions: Predictions,
    pub(super) steps_run: u64,
    pub(super) commands_run: u32,
    /// Centimetres that its late commands would have gone, which pay for stops.
    unspent: f32,
    /// Centimetres that stops have lately gone. Otherwise several in one burst could take back a stall of any length.
    reclaimed: f32,
    last_stop: Option<u32>,
    /// How far the last command took it, apart from what carried it.
    last_step: Vector3<f32>,
    /// Ticks for which no command has come. `None` before the first.
    owed: Option<f32>,
}

impl Motion {
    pub(super) fn new(body: Body) -> Self {
        Self {
            body,
            stride: Stride::default(),
            before: body,
            predictions: Predictions::default(),
            steps_run: 0,
            commands_run: 0,
            unspent: 0.0,
            reclaimed: 0.0,
            last_stop: None,
            last_step: Vector3::zeros(),
            owed: None,
        }
    }

    /// Runs the movement of command `number`. One that `is_late` only counts as time.
    pub(super) fn run(&mut self, rules: &Rules, terrain: &Terrain, number: u32, step: Move, is_late: bool) {
        self.commands_run = number.saturating_add(1);
        self.before = self.body;
        self.stride = step.movement.stride();
        if is_late {
            self.predictions.add(self.body);
            self.body = pushed(&self.body, step.modifiers.push).a_tick_later();
            let stance = rules.movement.speed(self.stride.crouch.into(), self.body.tilt.prone_share());
            let speed = stance * step.modifiers.speed;
            let dropped = self.stride.walk().norm() * speed * rules.tick_seconds() as f32;
            self.unspent = (self.unspent + dropped).min(rules.slack - self.reclaimed);
        } else {
            self.body = terrain.step(&self.body, step);
            self.steps_run += 1;
        }
        let Stepped { steps, stopped } = self.predictions.step(rules, terrain, step);
        self.steps_run += steps;
        self.last_step = terrain.feet_of(&self.body) - terrain.feet_of(&self.before.a_tick_later());
        self.owed = Some((self.owed.unwrap_or(0.0) - 1.0).max(-1.0));

        if let Movement::Stop(stop) = step.movement
            && !self.accept(rules, terrain, number, &stop)
            && let Some(stopped) = stopped
        {
            // Its owner goes on predicting that the stop was accepted.
            self.predictions.add_aged(stopped);
        }
    }

    fn accept(&mut self, rules: &Rules, terrain: &Terrain, number: u32, stop: &Stop) -> bool {
        let distance = (stop.feet - self.body.feet).norm();
        let is_affordable = rules.may_stop(self.last_stop, number) && distance <= self.unspent.max(0.0);
        if rules.checks.speed && !is_affordable {
            return false;
        }
        // One that a wall refuses counts too, or a client could have the server try one in every command.
        self.last_stop = Some(number);
        self.steps_run += 1;
        let Some(stopped) = terrain.stop(&self.body, stop, rules.slack) else { return false };
        self.body = stopped;
        self.unspent -= distance;
        self.reclaimed += distance;
        true
    }

    /// Changes the body in a way that its owner cannot predict.
    pub(super) fn correct(&mut self, body: Body) {
        self.predictions.add_correction(self.body);
        self.body = body;
        self.last_step = Vector3::zeros();
    }

    /// Does nothing before its first command, and so never to a target.
    pub(super) fn push(&mut self, velocity: Vector3<f32>) {
        if self.owed.is_some() {
            self.correct(Body { jolts: self.body.jolts.wrapping_add(1), ..pushed(&self.body, velocity) });
            // Or a stop could take it straight back.
            self.unspent = 0.0;
        }
    }

    /// Notes that the owner is sent the true body in `snapshot`.
    pub(super) fn tell(&mut self, snapshot: Tick) {
        self.predictions.tell(snapshot);
    }

    pub(super) fn acknowledge(&mut self, snapshot: Tick) {
        self.body.acknowledge(snapshot);
        self.predictions.acknowledge(snapshot);
    }

    pub(super) fn whereabouts<'a>(&'a self, terrain: &'a Terrain, facing: Facing) -> impl Whereabouts + 'a {
        Ways { motion: self, terrain, facing }
    }

    fn can_have_drawn(&self, ride: Option<Ride>) -> bool {
        self.ways_with(ride).next().is_some()
    }

    fn ways_with(&self, ride: Option<Ride>) -> impl Iterator<Item = [Body; 2]> {
        let ways = std::iter::once([self.before, self.body]).chain(self.predictions.ways());
        ways.filter(move |[from, to]| from.ride_at(ride.map_or(0, |ride| ride.share)) == ride || to.ride_at(0) == ride)
    }

    /// Runs a turn that has no command.
    pub(super) fn idle(&mut self, terrain: &Terrain, modifiers: Modifiers) {
        let stride = Stride::new(Default::default(), false, self.body.crouched);
        self.body = pushed(&self.body, modifiers.push);
        if !self.body.grounded && !self.body.dead {
            self.predictions.add_correction(self.body);
            self.body = Body { clock: self.body.clock, ..terrain.step(&self.body, Movement::Stride(stride).into()) };
            self.last_step = Vector3::zeros();
            self.steps_run += 1;
        }
    }

    /// The body that a shot from `muzzle` has left, unless the server's own teleport or push has misled its owner.
    pub(super) fn body_behind(&self, terrain: &Terrain, muzzle: Point3<f32>, facing: Facing) -> Option<Body> {
        let distance = |body: &Body| (terrain.muzzle_of(body, facing) - muzzle).norm();
        let bodies = std::iter::once(self.body).chain(self.predictions.ways().map(|[_, body]| body));
        let nearest = bodies.min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
        (nearest.jolts == self.body.jolts).then_some(nearest)
    }

    /// Whether a shot of the last command can have left from its standing height.
    pub(super) fn has_stood(&self) -> bool {
        !self.before.crouched || !self.body.crouched
    }

    /// Ends a tick, and returns the body to show: where the commands that are late would have taken it.
    pub(super) fn end_tick(&mut self, rules: &Rules, terrain: &Terrain) -> Body {
        self.predictions.end_tick(rules);
        self.reclaimed = (self.reclaimed - FORGIVEN * rules.movement.run_speed * rules.tick_seconds() as f32).max(0.0);
        let most = (rules.skip_correction / rules.tick_seconds()) as f32;
        self.owed = self.owed.map(|owed| (owed + 1.0 - FORGIVEN).clamp(0.0, 2.0 * most));
        let mut way = self.last_step * self.owed.unwrap_or(0.0).min(most);
        if self.body.grounded {
            way.z = 0.0;
        }
        if way == Vector3::zeros() { self.body } else { terrain.slide(&self.body, way) }
    }
}

/// Where a player went in their last command: truly, and as an honest client may have predicted it.
struct Ways<'a> {
    motion: &'a Motion,
    terrain: &'a Terrain,
    facing: Facing,
}

impl Whereabouts for Ways<'_> {
    fn muzzles(&self, ride: Option<Ride>) -> Vec<MuzzleZone> {
        let zone = |way: [Body; 2]| {
            let [from, to] = way.map(|body| self.terrain.muzzle_of(&body, self.facing));
            let [eye_from, eye_to] = way.map(|body| self.terrain.eye_of(&body, self.facing));
            MuzzleZone::along(from, to, MUZZLE_TOLERANCE).reached_from(eye_from, eye_to)
        };
        self.motion.ways_with(ride).map(zone).collect()
    }

    fn checked_ride(&self, ride: Option<Ride>) -> Option<Ride> {
        if self.motion.can_have_drawn(ride) { ride } else { self.motion.body.ride_at(0) }
    }

    fn eye_height(&self) -> Option<f32> {
        Some(self.terrain.eye_offset(&self.motion.body, self.facing).z)
    }

    fn has_lost_track(&self) -> bool {
        self.motion.predictions.has_lost_track()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::Arena;

    #[test]
    fn a_client_cannot_name_another_vehicle_or_put_its_own_where_it_was_not() {
        let rules = Rules { arena: Arena::named("train").unwrap(), ..Rules::default() };
        let terrain = rules.terrain();
        let on_first_wagon = rules.arena.spawn_point(0, rules.time_of(Tick(100)), &rules.movement);
        let mut motion = Motion::new(terrain.place(on_first_wagon, 100));
        motion.run(&rules, &terrain, 0, Move::default(), false);

        let passes = |vehicle, tick, share| motion.can_have_drawn(Some(Ride { vehicle, tick, share }));
        assert!(passes(0, 100, 0) && passes(0, 100, 255) && passes(0, 101, 0));
        assert!(!passes(1, 101, 0) && !passes(0, 99, 255) && !passes(0, 101, 1) && !passes(0, u32::MAX, 0));
        assert!(!motion.can_have_drawn(None));
    }
}
