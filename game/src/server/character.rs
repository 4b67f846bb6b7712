//! A character's state on the server.

use hitreg::nalgebra::{Point3, Vector2};
use hitreg::protocol::Facing;
use hitreg::server::Turn;
use hitreg::{ServerTime, Tick};

use super::exposure::{Exposure, Pose};
use super::motion::Motion;
use crate::protocol::{Body, CharacterState, Gait, Move, Movement, PlayerId, Stride, Tilt};
use crate::rules::Rules;
use crate::world::{Animator, Terrain, standing_at};

const FADE_SECONDS: f64 = 0.15;
/// Centimetres in a tick, below which a target that is moved from outside is shown at rest.
const STILL: f32 = 0.3;

pub(super) struct Character {
    pub(super) motion: Motion,
    pub(super) facing: Facing,
    /// The character's position among the kinds of target, unless it has a player's rig.
    pub(super) kind: Option<u8>,
    pub(super) health: f32,
    pub(super) full_health: f32,
    pub(super) died_at: Option<ServerTime>,
    pub(super) respawns: u8,
    /// The gait that is playing and the one before, each with the time at which it began.
    gaits: [(Gait, f64); 2],
    exposure: Exposure,
}

impl Character {
    pub(super) fn new(body: Body, health: f32) -> Self {
        let motion = Motion::new(body);
        Self {
            motion,
            facing: Facing::default(),
            kind: None,
            health,
            full_health: health,
            died_at: None,
            respawns: 0,
            gaits: [(Gait::Idle, -FADE_SECONDS); 2],
            exposure: Exposure::default(),
        }
    }

    /// Takes only its place from `to`.
    pub(super) fn teleport(&mut self, to: Body) {
        let Body { dead, teleports, jolts, clock, .. } = self.motion.body;
        let [teleports, jolts] = [teleports, jolts].map(|count| count.wrapping_add(1));
        self.motion.correct(Body { dead, teleports, jolts, clock, ..to });
    }

    /// Moves a target, which has no commands, and gives it the gait that the move suggests.
    pub(super) fn glide(&mut self, feet: Point3<f32>, facing: Facing) {
        let body = &mut self.motion.body;
        let feet = standing_at(feet).feet;
        let way = feet - body.feet;
        body.ride = None;
        (body.feet, body.grounded, self.facing) = (feet, way.z.abs() <= way.xy().norm() / 2.0 + STILL, facing);
        self.motion.stride =
            Stride::new(if way.xy().norm() > STILL { way.xy() } else { Vector2::zeros() }, false, false);
    }

    pub(super) fn play(&mut self, rules: &Rules, terrain: &Terrain, now: ServerTime, turn: &Turn<Movement>) {
        if turn.is_idle {
            return self.motion.idle(terrain, turn.modifiers);
        }
        let is_late = turn.late_input.is_some();
        self.facing = turn.facing;
        let mut step = Move { movement: turn.late_input.unwrap_or(turn.input), modifiers: turn.modifiers };
        step.modifiers.ability = step.modifiers.ability.or(turn.late_ability);
        self.motion.run(rules, terrain, turn.command, step, is_late);
        if !is_late {
            self.exposure.note_step(rules, terrain.speed_of(&self.motion.body), self.motion.stride.is_walking());
        }
        let Some(muzzle) = turn.fires_from else { return };
        let body = self.motion.body_behind(terrain, muzzle, self.facing);
        body.into_iter().for_each(|body| self.exposure.note_place_of_shot(Pose::new(terrain, body, self.facing)));
        if self.motion.has_stood() || body.is_some_and(|body| !body.crouched) {
            self.exposure.note_upright_shot(rules, now.0);
        }
    }

    pub(super) fn is_dead_or_falling(&self) -> bool {
        self.died_at.is_some() || self.motion.body.rise < 0.0
    }

    pub(super) fn die(&mut self, now: ServerTime) {
        self.died_at = Some(now);
        self.motion.correct(Body { dead: true, ..self.motion.body });
    }

    pub(super) fn respawn(&mut self, to: Body) {
        self.teleport(to);
        (self.motion.body.dead, self.died_at, self.health) = (false, None, self.full_health);
        self.respawns = self.respawns.wrapping_add(1);
    }

    /// Ends `tick`, and returns what the others are sent and what is recorded.
    pub(super) fn end_tick(
        &mut self,
        id: PlayerId,
        rules: &Rules,
        terrain: &Terrain,
        animator: &Animator,
        tick: Tick,
    ) -> CharacterState {
        let now = rules.time_of(tick);
        let is_sent = rules.is_sent(tick);
        let latest = Pose::new(terrain, self.motion.end_tick(rules, terrain), self.facing);
        let shown = self.exposure.show(rules, now.0, is_sent, latest);
        let state = self.state(id, animator, now, shown);
        if is_sent {
            self.exposure.shown_speed = Some(rules.movement.speed(state.crouch(), state.tilt.prone_share()));
        }
        state
    }

    fn state(&mut self, id: PlayerId, animator: &Animator, now: ServerTime, shown: Pose) -> CharacterState {
        let Body { grounded, crouched, .. } = self.motion.body;
        let is_exposed = self.exposure.must_stand(now.0);
        let gait = match (grounded, crouched && !is_exposed, self.motion.stride.is_walking()) {
            (_, true, false) => Gait::Crouch,
            (_, true, true) => Gait::CrouchWalk,
            (false, ..) => Gait::Jump,
            (true, _, false) => Gait::Idle,
            (true, _, true) => Gait::Run,
        };
        if gait != self.gaits[0].0 {
            self.gaits = [(gait, now.0), self.gaits[0]];
        }
        if is_exposed && self.gaits[1].0.is_crouch() {
            self.gaits[1] = self.gaits[0];
        }
        let [playing, earlier] = self.gaits.map(|(gait, began)| animator.playing(gait, now.0 - began));
        let weight = ((1.0 - (now.0 - self.gaits[0].1) / FADE_SECONDS) * 256.0) as u8;
        let Pose { body, facing, .. } = shown;
        let tilt = if self.exposure.is_too_fast() { Tilt { prone: 0, ..body.tilt } } else { body.tilt };
        let fading = (weight > 0).then_some((earlier, weight));
        CharacterState { id, kind: self.kind, feet: body.feet.into(), ride: body.ride, facing, tilt, playing, fading }
    }
}
