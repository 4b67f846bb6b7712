//! This game, as the library's two ends see it.

use std::collections::BTreeMap;

use hitreg::nalgebra::{Isometry3, Translation3};
use hitreg::protocol::Ride;
use hitreg::rapier3d::prelude::{PhysicsWorld, SharedShape};
use hitreg::rig::Rig;
use hitreg::{Actor, Game, Hitbox, Impact, LagCompensation, Layout, Level, PoseError, ServerTime, Stage};

use super::rig::Animator;
use super::stance::root_of;
use super::target::TargetKind;
use crate::level::{Arena, Landmarks, MovementSettings, Mover};
use crate::protocol::{CharacterState, CoverId, CoverState, Movement, OwnState, Snapshot};

const MAX_JUMP_SECONDS: f64 = 3.0;
/// Props below this are the level's movers and doors, in its order.
const FIRST_COVER: u64 = 1 << 32;

pub(crate) struct Reference {
    pub(crate) animator: Animator,
    /// For records, so only a server has any.
    pub(crate) cover_names: BTreeMap<CoverId, String>,
    pub(crate) targets: Vec<TargetKind>,
    arena: Arena,
    movement: MovementSettings,
    tick_rate: f64,
    /// Only the walls that stand still, so it is never stepped again.
    physics: PhysicsWorld,
    landmarks: Landmarks,
}

/// What a prop on this game's stage is.
pub(crate) enum Prop<'a> {
    Mover(&'a Mover),
    Door,
    Cover(CoverId),
}

impl<'a> Prop<'a> {
    pub(crate) fn of(actor: Actor, arena: &'a Arena) -> Option<Self> {
        match actor {
            Actor::Character(_) => None,
            Actor::Prop(number) if number >= FIRST_COVER => Some(Self::Cover(CoverId(number as u32))),
            Actor::Prop(number) => Some(arena.movers().get(number as usize).map_or(Self::Door, Self::Mover)),
        }
    }
}

impl Reference {
    pub(crate) fn new(arena: &Arena, rig: &Rig, movement: MovementSettings, tick_rate: f64) -> Self {
        let (physics, landmarks) = arena.physics();
        let animator = Animator::new(rig);
        Self {
            animator,
            cover_names: BTreeMap::new(),
            targets: Vec::new(),
            arena: arena.clone(),
            movement,
            tick_rate,
            physics,
            landmarks,
        }
    }

    fn pose_character(&self, state: &CharacterState, time: ServerTime, stage: &mut Stage) {
        let mover = state.ride.and_then(|mover| self.arena.movers().get(usize::from(mover)));
        let feet = mover.map_or(state.feet.point(), |mover| mover.place(state.feet.point(), time));
        let vehicle = state.ride.and_then(|mover| stage.entity(Actor::Prop(mover.into())));
        let kind = state.kind.and_then(|kind| self.targets.get(usize::from(kind)));
        let make = || kind.map_or_else(|| self.animator.component(), |kind| LagCompensation::new(&kind.layout));
        let component = stage.component(state.id, make);
        component.set_vehicle(vehicle);
        if kind.is_some() {
            component.place(Isometry3::from_parts(feet.into(), state.facing.rotator().into())).ok();
            return;
        }
        let root = Translation3::from(feet) * root_of(state.tilt, state.facing, &self.movement);
        // A clip with an absurd key leaves the last pose standing.
        self.animator.pose(component, state, root).ok();
    }
}

fn cover_component(state: &CoverState) -> LagCompensation {
    let half = state.extent.vector().abs();
    let layout = Layout::new([Hitbox::cover("cover", SharedShape::cuboid(half.x, half.y, half.z))]);
    LagCompensation::new(&layout.expect("quantized numbers are in range"))
}

impl Game for Reference {
    type Input = Movement;
    type Snapshot = Snapshot;
    type Own = OwnState;

    fn pose(&self, snapshot: &Snapshot, stage: &mut Stage) -> Result<(), PoseError> {
        let time = ServerTime(f64::from(stage.tick().0) / self.tick_rate);
        for (mover, number) in self.arena.movers_and_doors().zip(0..) {
            stage.place(Actor::Prop(number), &mover.layout, mover.pose_at(time).cast::<f32>())?;
        }
        snapshot.characters.iter().for_each(|state| self.pose_character(state, time, stage));
        for state in &snapshot.cover {
            let actor = Actor::Prop(FIRST_COVER + u64::from(state.id.0));
            let owner = state.owner.and_then(|owner| stage.entity(owner));
            let component = stage.component(actor, || cover_component(state));
            component.let_through(owner, state.team);
            component.place(state.pose())?;
        }
        Ok(())
    }

    fn walls(&self) -> Level<'_> {
        Level::from(&self.physics)
    }

    /// A jump counts as a run.
    fn speed(&self, movement: &Movement) -> f32 {
        let stride = movement.stride();
        // Lying down takes time, so it must not steady the aim at once.
        let share =
            if stride.crouch && !stride.prone { self.movement.crouch_speed / self.movement.run_speed } else { 1.0 };
        if stride.jump { 1.0 } else { stride.walk().norm() * share }
    }

    fn airtime(&self, movement: &Movement) -> f64 {
        let seconds = f64::from(2.0 * self.movement.jump_speed / self.movement.gravity.max(1.0));
        if movement.stride().jump { seconds.min(MAX_JUMP_SECONDS) } else { 0.0 }
    }

    fn surface(&self, actor: Option<Actor>, impact: &Impact) -> Option<&str> {
        match *impact {
            Impact::Wall { collider, piece, .. } if Some(collider) == self.landmarks.mesh => {
                self.arena.mesh()?.surface(piece?)
            }
            Impact::Cover { hitbox_index, piece, .. } => match Prop::of(actor?, &self.arena)? {
                Prop::Mover(mover) => mover.surface(hitbox_index, piece),
                Prop::Door => Some("door"),
                Prop::Cover(_) => Some("cover"),
            },
            _ => None,
        }
    }

    fn name(&self, actor: Actor) -> String {
        if let Actor::Character(id) = actor {
            return format!("player{}", id.0);
        }
        let name = match Prop::of(actor, &self.arena) {
            Some(Prop::Mover(mover)) => &mover.name,
            Some(Prop::Cover(id)) => self.cover_names.get(&id).map_or("cover", String::as_str),
            _ => "door",
        };
        format!("the {name}")
    }

    fn wall_name(&self, impact: &Impact) -> Option<String> {
        self.landmarks.name_of(impact, self.arena.mesh())
    }

    fn vehicle(&self, ride: Ride) -> Option<(Actor, Isometry3<f32>)> {
        let mover = self.arena.movers().get(usize::from(ride.vehicle))?;
        let ticks = f64::from(ride.tick) + f64::from(ride.share) / 256.0;
        Some((Actor::Prop(ride.vehicle.into()), mover.pose_at(ServerTime(ticks * self.tick_rate.recip())).cast()))
    }
}
