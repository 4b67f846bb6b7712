//! The one movement function, which the server runs and the client predicts with.

use hitreg::ServerTime;
use hitreg::nalgebra::{Isometry3, Point3, Vector2, Vector3};
use hitreg::protocol::{Facing, Modifiers};
use hitreg::unreal::Rotator;

use super::ability::{Ability, Runner};
use super::muzzle::Socket;
use super::stance::{root_of, tilted};
use crate::level::{Arena, MovementSettings, Obstacles, REACH, Walker, Walkway};
use crate::protocol::{Body, Move, Movement, Stop, Stride, Tilt};

/// Centimetres a second, of a fall or a push.
const MAX_SPEED: f32 = 4000.0;
/// Centimetres a second upwards, below which a push leaves a player on the ground, and so able to jump.
const LEAST_LIFT: f32 = 100.0;
/// Centimetres a second that the ground takes from a push in each second.
const BRAKING: f32 = 2000.0;
/// Centimetres between a muzzle and a wall, which is more than rounding moves it.
const MUZZLE_CLEARANCE: f32 = 3.0;
/// Centimetres by which a walk may end short of a stop.
const STOP_TOLERANCE: f32 = 0.5;

/// The level as movement meets it. Players pass through each other, so that prediction is exact.
///
/// Each body meets the movers at its own clock, which its commands decide and not their time of arrival.
pub(crate) struct Terrain {
    arena: Arena,
    walkway: Walkway,
    socket: Option<Socket>,
    abilities: Vec<Ability>,
    tick_seconds: f64,
}

/// A living body at `feet`, brought within the arena.
pub(crate) fn standing_at(feet: Point3<f32>) -> Body {
    let feet = feet.map(|part| if part.is_nan() { 0.0 } else { part.clamp(-REACH, REACH) });
    Body {
        feet,
        rise: 0.0,
        drift: Vector2::zeros(),
        grounded: feet.z == 0.0,
        crouched: false,
        tilt: Tilt::default(),
        dead: false,
        teleports: 0,
        jolts: 0,
        ride: None,
        clock: 0,
    }
}

/// `body` with `velocity` added. What is not finite counts as nothing.
pub(crate) fn pushed(body: &Body, velocity: Vector3<f32>) -> Body {
    if velocity == Vector3::zeros() {
        return *body;
    }
    let mut velocity = velocity.map(|part| if part.is_finite() { part.clamp(-MAX_SPEED, MAX_SPEED) } else { 0.0 });
    if body.grounded && velocity.z < LEAST_LIFT {
        velocity.z = 0.0;
    }
    Body {
        drift: (body.drift + velocity.xy()).cap_magnitude(MAX_SPEED),
        rise: (body.rise + velocity.z).clamp(-MAX_SPEED, MAX_SPEED),
        grounded: body.grounded && velocity.z <= 0.0,
        ..*body
    }
}

impl Terrain {
    pub(crate) fn new(arena: &Arena, settings: &MovementSettings, tick_seconds: f64) -> Self {
        Self {
            arena: arena.clone(),
            walkway: arena.walkway(settings),
            socket: None,
            abilities: Vec::new(),
            tick_seconds,
        }
    }

    pub(crate) fn equipped(self, socket: Option<Socket>, abilities: &[Ability]) -> Self {
        Self { socket, abilities: abilities.to_vec(), ..self }
    }

    /// From the frame of `ride` to the world, at a time in ticks.
    pub(crate) fn frame_of(&self, ride: Option<u8>, clock: f64) -> Isometry3<f64> {
        let mover = ride.and_then(|mover| self.arena.movers().get(usize::from(mover)));
        mover.map_or_else(Isometry3::identity, |mover| mover.pose_at(ServerTime(clock * self.tick_seconds)))
    }

    /// Where a body is in the world, by its own clock.
    pub(crate) fn feet_of(&self, body: &Body) -> Point3<f32> {
        self.walker(body).feet.cast().into()
    }

    pub(crate) fn eye_of(&self, body: &Body, facing: Facing) -> Point3<f32> {
        self.feet_of(body) + self.eye_offset(body, facing)
    }

    /// From the feet.
    pub(crate) fn eye_offset(&self, body: &Body, facing: Facing) -> Vector3<f32> {
        let settings = &self.walkway.settings;
        let upright = Point3::new(0.0, 0.0, settings.eye_height(body.crouched));
        if body.tilt == Tilt::default() {
            upright.coords
        } else {
            (root_of(body.tilt, facing, settings) * upright).coords
        }
    }

    /// A gun that would poke through a wall or a mover is drawn back towards the eye.
    pub(crate) fn muzzle_of(&self, body: &Body, facing: Facing) -> Point3<f32> {
        let eye = self.eye_of(body, facing);
        let Some(socket) = &self.socket else { return eye };
        let settings = &self.walkway.settings;
        let crouch = settings.eye_height(false) - settings.eye_height(body.crouched);
        let offset = root_of(body.tilt, facing, settings) * Point3::from(socket.offset(crouch, facing));
        let mut wanted = self.feet_of(body) + offset.coords;
        if self.arena.has_floor() {
            wanted.z = wanted.z.max(MUZZLE_CLEARANCE);
        }
        let still = self.walkway.still_meshes().map(|mesh| (mesh, Isometry3::identity()));
        let movers = self.arena.movers().iter().zip(0..);
        let moving = movers.map(|(mover, index)| (&mover.mesh, self.frame_of(Some(index), body.clock.into()).cast()));
        let shares =
            still.chain(moving).filter_map(|(mesh, pose)| mesh.stops_ball(pose, eye, wanted, MUZZLE_CLEARANCE));
        eye.lerp(&wanted, shares.fold(1.0, f32::min))
    }

    /// A living body at `feet` in tick `clock`. If a mover is underfoot, it rides that.
    pub(crate) fn place(&self, feet: Point3<f32>, clock: u32) -> Body {
        let body = Body { clock, ..standing_at(feet) };
        let landed = self.slide(&Body { grounded: true, ..body }, Vector3::zeros());
        if landed.ride.is_some() { landed } else { body }
    }

    /// Where one command takes `body`, apart from any stop.
    pub(crate) fn step(&self, body: &Body, step: Move) -> Body {
        if body.dead {
            return body.a_tick_later();
        }
        let stride = step.movement.stride();
        let mut body = self.impelled(body, stride, step.modifiers);
        let settings = &self.walkway.settings;
        let seconds = self.tick_seconds as f32;
        let falling = (body.rise - settings.gravity * seconds).max(-MAX_SPEED);
        body.tilt = tilted(body.tilt, stride, self.tick_seconds);
        body.rise = if stride.jump && body.grounded && body.tilt.prone == 0 { settings.jump_speed } else { falling };
        body.crouched = stride.crouch && body.tilt.prone_share() < 0.5;
        let walk = stride.walk() * (self.speed_of(&body) * step.modifiers.speed);
        let velocity = (walk + body.drift).push(body.rise);
        if body.grounded {
            body.drift -= body.drift.cap_magnitude(BRAKING * seconds);
        }
        self.slide(&self.carried(&body), velocity * seconds)
    }

    /// The speed of its stance.
    pub(crate) fn speed_of(&self, body: &Body) -> f32 {
        self.walkway.settings.speed(body.crouched.into(), body.tilt.prone_share())
    }

    /// `body` with the velocity that its own blast and its ability add.
    fn impelled(&self, body: &Body, stride: Stride, modifiers: Modifiers) -> Body {
        let body = pushed(body, modifiers.push);
        let Some(ability) = modifiers.ability.and_then(|ability| self.abilities.get(ability)) else { return body };
        let facing = modifiers.facing.rotator();
        let runner = Runner {
            heading: stride.walk().push(0.0).try_normalize(0.0).unwrap_or(Rotator::new(0.0, facing.yaw, 0.0).forward()),
            aim: facing.forward(),
            velocity: body.drift.push(body.rise),
            is_grounded: body.grounded,
        };
        pushed(&body, (ability.push)(&runner))
    }

    /// A tick later, where its ride has taken it as far as walls allow.
    fn carried(&self, body: &Body) -> Body {
        let later = body.a_tick_later();
        if body.ride.is_none() {
            return later;
        }
        let (from, to) = (self.walker(body), self.walker(&later));
        let way = (to.feet - from.feet).xy();
        let obstacles = self.walkway.obstacles(&from, way.push(0.0));
        let strides = self.walkway.strides_for(way.norm());
        let mut centre = from.feet.xy();
        let mut held_back = Vector2::zeros();
        for _ in 0..strides {
            let wanted = centre + way / f64::from(strides);
            centre = obstacles.push_out(wanted, self.walkway.heights(&from)).unwrap_or(centre);
            held_back += centre - wanted;
        }
        if held_back == Vector2::zeros() {
            later
        } else {
            self.body(&later, Walker { feet: to.feet + held_back.push(0.0), ..to })
        }
    }

    /// Where a client expects `step` to take `body`.
    pub(crate) fn predict(&self, body: &Body, step: Move, slack: f32) -> Body {
        let body = self.step(body, step);
        if let Movement::Stop(stop) = step.movement { self.stop(&body, &stop, slack).unwrap_or(body) } else { body }
    }

    /// `body` at the place of `stop`, if that is within `slack` and a walk in a straight line gets there.
    pub(crate) fn stop(&self, body: &Body, stop: &Stop, slack: f32) -> Option<Body> {
        let way = stop.feet - body.feet;
        let is_near = !body.dead && body.ride.is_none() && body.jolts == stop.jolts && way.norm() <= slack;
        let reaches = || {
            let walked = self.slide(body, way.xy().push(0.0));
            walked.ride.is_none() && (walked.feet - stop.feet).norm() <= STOP_TOLERANCE
        };
        (is_near && (way == Vector3::zeros() || reaches())).then_some(Body { feet: stop.feet, ..*body })
    }

    /// Moves along `motion`, in world space, as far as walls allow. It follows the ground unless it goes up.
    pub(crate) fn slide(&self, body: &Body, motion: Vector3<f32>) -> Body {
        let mut walker = self.walker(body);
        // Filled where it lies, since it is too large to move in every step.
        let mut obstacles = Obstacles::new(self.walkway.settings.radius.into());
        let time = ServerTime(f64::from(body.clock) * self.tick_seconds);
        self.walkway.gather(&mut obstacles, &walker, motion.cast(), Some(time));
        let strides = self.walkway.strides_for(motion.norm().into());
        let mut stride = motion.cast() / f64::from(strides);
        let mut rise = body.rise;
        for _ in 0..strides {
            let mut moved = self.walkway.advance(&obstacles, walker, stride);
            if moved.is_none() && stride.z > 0.0 {
                // A ceiling ends a jump.
                (stride.z, rise) = (0.0, 0.0);
                moved = self.walkway.advance(&obstacles, walker, stride);
            }
            let in_place = || self.walkway.advance(&obstacles, walker, Vector3::z() * stride.z);
            // One who is wedged stands there, and can jump out.
            walker = moved.or_else(in_place).unwrap_or(Walker { is_grounded: true, ..walker });
        }
        self.body(&Body { rise: if walker.is_grounded { 0.0 } else { rise }, ..*body }, walker)
    }

    fn walker(&self, body: &Body) -> Walker {
        let mut feet = body.feet.cast();
        if body.ride.is_some() {
            feet = self.frame_of(body.ride, body.clock.into()) * feet;
        }
        Walker { feet: feet.coords, is_grounded: body.grounded, ride: body.ride }
    }

    fn body(&self, rest: &Body, walker: Walker) -> Body {
        let mut feet = Point3::from(walker.feet);
        if walker.ride.is_some() {
            feet = self.frame_of(walker.ride, rest.clock.into()).inverse_transform_point(&feet);
        }
        Body { feet: standing_at(feet.cast()).feet, grounded: walker.is_grounded, ride: walker.ride, ..*rest }
    }
}
