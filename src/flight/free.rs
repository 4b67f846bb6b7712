//! A ball that is flown step by step.

use nalgebra::{Point3, Vector3};

use super::drag::Drag;
use crate::geometry::{Ballistics, Trace};
use crate::limits::in_range;
use crate::past::Impact;
use crate::refusal::Refusal;

/// The most surfaces that one step meets. In a corner, it gives up the rest of its time.
const MAX_LEGS: usize = 4;
const MAX_HOPS: usize = 64;
/// The most parts that a step is integrated in, where drag is strong.
const MAX_PARTS: f64 = 64.0;

/// A ball that is flown step by step, and so can have drag, bounce and steer. Every machine gets the same bits.
///
/// It bounces as if every surface stood still. With none of the three it follows a [`ProjectilePath`](crate::ProjectilePath). The
/// referee cannot follow it, so [step it yourself](crate::referee::Weapon::own_steps) on both ends.
///
/// ```
/// use hitreg::{Ballistics, FreeFlight};
/// # use hitreg::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
/// # use hitreg::{hecs::World, ServerTime, Tick, Timeline};
/// # let (mut physics, mut timeline) = (PhysicsWorld::new(), Timeline::default());
/// # physics.insert_collider(ColliderBuilder::cuboid(1e4, 1e4, 1.0), None);
/// # physics.step();
/// # timeline.record(&mut World::new(), Tick(0), ServerTime(0.0))?;
/// # let past = timeline.past(Tick(0), &physics)?;
///
/// let mut grenade = FreeFlight::new(Ballistics::UNREAL, [0.0, 0.0, 150.0].into(), [800.0, 0.0, 0.0].into());
/// grenade.bounces = 20;
/// for _ in 0..75 {
///     assert_eq!(grenade.step(|chord| past.trace(chord))?, None);
/// }
/// assert!(grenade.location().z < 10.0 && grenade.velocity().x < 1.0); // It has come to rest on the floor.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FreeFlight {
    /// Default: none.
    pub drag: Option<Drag>,
    /// How many more times it bounces. Sliding does not count. Default: 0.
    pub bounces: u32,
    /// The share of its speed into a surface that a bounce gives back. Default: 0.5.
    #[doc(alias = "Bounciness")]
    pub restitution: f32,
    /// The speed along a surface that it loses, for each unit by which the surface changes its speed. Default: 0.3.
    pub friction: f32,
    /// The share of its speed along a surface that each bounce takes, as in Unreal. With this, `friction` only brakes
    /// a slide. Default: none.
    #[doc(alias = "Friction")]
    pub bounce_friction: Option<f32>,
    /// Whether it bounces off characters too. Default: false, so they stop it.
    pub bounces_off_characters: bool,
    ballistics: Ballistics,
    location: Vector3<f64>,
    velocity: Vector3<f64>,
    /// Whether it slid on what it last met.
    is_sliding: bool,
}

impl FreeFlight {
    /// The flight takes its gravity, radius and rate of steps from `ballistics`, and flies for as long as you step it.
    pub fn new(ballistics: Ballistics, start: Point3<f32>, velocity: Vector3<f32>) -> Self {
        Self {
            drag: None,
            bounces: 0,
            restitution: 0.5,
            friction: 0.3,
            bounce_friction: None,
            bounces_off_characters: false,
            ballistics,
            location: start.coords.cast(),
            velocity: velocity.cast(),
            is_sliding: false,
        }
    }

    /// The projectile's centre.
    pub fn location(&self) -> Point3<f32> {
        self.location.cast().into()
    }

    /// In units a second.
    pub fn velocity(&self) -> Vector3<f32> {
        self.velocity.cast()
    }

    /// Flies one step, and returns what has stopped it, if anything. `trace` is given each chord, usually to pass to
    /// [`Past::trace`](crate::Past::trace). Refuses a flight whose numbers are not finite.
    pub fn step(&mut self, mut trace: impl FnMut(&Trace) -> Option<Impact>) -> Result<Option<Impact>, Refusal> {
        let mut seconds = 1.0 / self.ballistics.sim_frequency;
        let mut gravity = self.ballistics.gravity.cast();
        for _ in 0..MAX_LEGS {
            let (end, end_velocity) = self.after(seconds, gravity);
            let chord = Trace::sphere(self.location(), end.cast().into(), self.ballistics.radius)?;
            let Some(impact) = trace(&chord) else {
                (self.location, self.velocity) = (end, end_velocity);
                break;
            };
            let reached = impact.location().coords.cast();
            let share = ((reached - self.location).norm() / chord.length.max(f64::MIN_POSITIVE)).min(1.0);
            (self.location, self.velocity) = (reached, self.velocity.lerp(&end_velocity, share));
            if self.bounces == 0 || (matches!(impact, Impact::Character(_)) && !self.bounces_off_characters) {
                return Ok(Some(impact));
            }
            seconds *= 1.0 - share;
            let is_sliding = self.bounce(impact.normal().cast(), chord.length);
            if is_sliding {
                gravity = self.slide(impact.normal().cast(), gravity, seconds);
            }
        }
        Ok(None)
    }

    /// Moves it by `way`, and adds `velocity`.
    pub(crate) fn shift(&mut self, way: Vector3<f32>, velocity: Vector3<f32>) {
        self.location += way.cast();
        self.velocity += velocity.cast();
    }

    /// Turns towards `target` by up to `degrees`, and keeps its speed.
    pub fn steer(&mut self, target: Point3<f32>, degrees: f32) {
        let speed = self.velocity.norm();
        if !in_range(&target.coords) {
            return;
        }
        let wanted = (target.coords.cast() - self.location).try_normalize(0.0);
        let Some((heading, wanted)) = self.velocity.try_normalize(0.0).zip(wanted) else { return };
        let (sin, cos) = libm::sincos(f64::from(degrees.clamp(0.0, 180.0)).to_radians());
        if heading.dot(&wanted) >= cos {
            self.velocity = wanted * speed;
        } else if let Some(aside) = (wanted - heading * heading.dot(&wanted)).try_normalize(0.0) {
            self.velocity = (heading * cos + aside * sin) * speed;
        }
    }

    /// Returns whether it came too slowly to bounce, and slides.
    fn bounce(&mut self, normal: Vector3<f64>, chord_length: f64) -> bool {
        // Clear of the surface by more than an `f32` rounds, or the next chord would start in it.
        let standoff = 0.01 * f64::from(self.ballistics.radius) + 1e-4 * chord_length + 1e-6 * self.location.amax();
        self.location += normal * standoff;
        let inward = (-self.velocity.dot(&normal)).max(0.0);
        let gravity = self.ballistics.gravity.cast::<f64>().norm();
        // No faster than two steps of falling, or a fall from the standoff, would make it.
        let is_sliding = inward <= 2.0 * gravity / self.ballistics.sim_frequency + (2.0 * gravity * standoff).sqrt();
        let change = inward * if is_sliding { 1.0 } else { 1.0 + f64::from(self.restitution) };
        let along = self.velocity - normal * self.velocity.dot(&normal);
        let loss = match self.bounce_friction.map(f64::from) {
            Some(share) if !is_sliding => along * share,
            Some(share) if !self.is_sliding => along * self.loss_in_hops(inward, along.norm(), share),
            _ => along.cap_magnitude(change * f64::from(self.friction)),
        };
        self.is_sliding = is_sliding;
        self.velocity += normal * change - loss;
        self.bounces -= u32::from(!is_sliding);
        is_sliding
    }

    /// Unreal slides only once a rebound is under a hundredth of the speed. Returns the share of its speed `along` a
    /// surface that is lost in the hops until then, which are too low for us to fly.
    fn loss_in_hops(&self, inward: f64, along: f64, share: f64) -> f64 {
        let (mut rebound, mut kept) = (inward, 1.0);
        for _ in 0..MAX_HOPS {
            if rebound <= 0.01 * along * kept {
                break;
            }
            rebound *= f64::from(self.restitution);
            kept *= 1.0 - share;
        }
        1.0 - kept
    }

    /// Brakes it for `seconds` on a surface that bears it, and returns what is left of `gravity` there.
    fn slide(&mut self, normal: Vector3<f64>, gravity: Vector3<f64>, seconds: f64) -> Vector3<f64> {
        let pressing = (-gravity.dot(&normal)).max(0.0);
        let downhill = gravity + normal * pressing;
        let grip = pressing * f64::from(self.friction);
        self.velocity -= self.velocity.cap_magnitude(grip * seconds);
        let is_held = self.velocity == Vector3::zeros() && downhill.norm() <= grip;
        if is_held { Vector3::zeros() } else { downhill }
    }

    /// The projectile's location and velocity after `seconds` in the open, by the Runge-Kutta method.
    fn after(&self, seconds: f64, gravity: Vector3<f64>) -> (Vector3<f64>, Vector3<f64>) {
        let rate = |velocity: Vector3<f64>| self.drag.map_or(0.0, |drag| drag.rate_at(velocity.norm()));
        let acceleration = |velocity: Vector3<f64>| gravity - velocity * rate(velocity);
        let parts = (8.0 * seconds * rate(self.velocity)).ceil().clamp(1.0, MAX_PARTS);
        let part = seconds / parts;
        let mut location = self.location;
        let mut velocity = self.velocity;
        // A NaN is left for the chord to refuse.
        for _ in 0..(parts as u32).max(1) {
            let first = acceleration(velocity);
            let second = acceleration(velocity + first * (part / 2.0));
            let third = acceleration(velocity + second * (part / 2.0));
            let fourth = acceleration(velocity + third * part);
            location += (velocity + (first + second + third) * (part / 6.0)) * part;
            velocity += (first + (second + third) * 2.0 + fourth) * (part / 6.0);
        }
        (location, velocity)
    }
}
