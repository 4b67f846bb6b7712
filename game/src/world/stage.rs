//! Characters posed from their snapshot states and recorded. Server and client each keep one.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use hitreg::hecs::{Entity, World};
use hitreg::limits::MAX_WINDOW_SECONDS;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::rapier3d::prelude::PhysicsWorld;
use hitreg::{Hit, Impact, LagCompensation, Past, ServerTime, Tick, Timeline, Viewpoint};

use super::cover::ShownCover;
use super::rig::Animator;
use crate::level::{Landmarks, Mover};
use crate::protocol::{BulletHit, CharacterState, PlayerId, Ride};
use crate::rules::Rules;
use crate::weapons::Strike;

/// Because both ends pose and record through this one type, what a client draws is what the server rewinds to.
pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) timeline: Timeline,
    /// Only the walls that stand still, so it is never stepped again.
    pub(crate) physics: PhysicsWorld,
    pub(crate) landmarks: Landmarks,
    pub(crate) cover: ShownCover,
    rules: Arc<Rules>,
    /// In the arena's order, with the doors last.
    movers: Vec<Entity>,
    animator: Animator,
    members: BTreeMap<PlayerId, Member>,
    players: HashMap<Entity, PlayerId>,
}

struct Member {
    entity: Entity,
    shown: CharacterState,
    /// Those who have left are remembered for as long as a shot can name them.
    left_at: Option<ServerTime>,
}

impl Stage {
    pub(crate) fn new(rules: &Arc<Rules>, timeline: Timeline) -> Self {
        let arena = &rules.arena;
        let (members, players, cover) = Default::default();
        let mut world = World::new();
        let movers =
            arena.movers_and_doors().map(|mover| world.spawn((LagCompensation::new(&mover.layout),))).collect();
        let (physics, landmarks) = arena.physics();
        let rules = Arc::clone(rules);
        let animator = Animator::new(&rules.rig);
        Self { world, timeline, physics, landmarks, cover, rules, movers, animator, members, players }
    }

    /// Adds the match's rules for a trace to a viewpoint, and what a rider draws.
    pub(crate) fn viewpoint<'a>(&self, mut viewpoint: Viewpoint<'a>, ride: Option<Ride>) -> Viewpoint<'a> {
        if self.rules.ignore_behind_muzzle {
            viewpoint = viewpoint.ignoring_behind_start(Vector3::z());
        }
        if !self.rules.limbs_shield {
            viewpoint = viewpoint.seeing_through("limb");
        }
        let Some((ride, (entity, mover))) = ride.and_then(|ride| Some((ride, self.movers().nth(ride.mover.into())?)))
        else {
            return viewpoint;
        };
        viewpoint.riding(entity, mover.pose_at(ServerTime(ride.ticks() * self.rules.tick_seconds())).cast::<f32>())
    }

    pub(crate) fn movers(&self) -> impl Iterator<Item = (Entity, &Mover)> {
        self.movers.iter().copied().zip(self.rules.arena.movers())
    }

    pub(crate) fn surface<'a>(&'a self, past: &Past<'a>, impact: &Impact) -> Option<&'a str> {
        match *impact {
            Impact::Wall { collider, piece, .. } if Some(collider) == self.landmarks.mesh => {
                self.rules.arena.mesh()?.surface(piece?)
            }
            Impact::Cover { entity, hitbox_index, piece, .. } => {
                match self.movers().find(|&(mover, _)| mover == entity) {
                    Some((_, mover)) => mover.surface(hitbox_index, piece),
                    None => past.sample(entity)?.hitboxes().next().map(|(hitbox, _)| hitbox.name()),
                }
            }
            _ => None,
        }
    }

    /// Where a character is in the world at `time`.
    pub(crate) fn feet_of(&self, state: &CharacterState, time: ServerTime) -> Point3<f32> {
        let mover = state.ride.and_then(|mover| self.rules.arena.movers().get(usize::from(mover)));
        mover.map_or(state.feet.point(), |mover| mover.place(state.feet.point(), time))
    }

    /// Poses a character for the next frame, which is at `time`, spawning it if it is new.
    pub(crate) fn show(&mut self, state: &CharacterState, time: ServerTime) -> Entity {
        let feet = self.feet_of(state, time);
        let Some(member) = self.members.get_mut(&state.id).filter(|member| member.left_at.is_none()) else {
            self.spawn(state);
            return self.show(state, time);
        };
        let component = self.world.query_one_mut::<&mut LagCompensation>(member.entity).expect("members have one");
        if state.respawns != member.shown.respawns {
            component.respawn();
        } else if state.teleports != member.shown.teleports {
            component.teleport();
        }
        if state.dead {
            component.die();
        }
        component.set_vehicle(state.ride.and_then(|mover| self.movers.get(usize::from(mover)).copied()));
        // A clip with an absurd key leaves the last pose standing.
        self.animator.pose(component, state, feet).ok();
        member.shown = *state;
        member.entity
    }

    fn spawn(&mut self, state: &CharacterState) {
        let entity = self.world.spawn((self.animator.component(),));
        self.players.insert(entity, state.id);
        if let Some(earlier) = self.members.insert(state.id, Member { entity, shown: *state, left_at: None }) {
            self.players.remove(&earlier.entity);
        }
    }

    /// Despawns everyone for whom `stays` is false.
    pub(crate) fn retain(&mut self, stays: impl Fn(PlayerId) -> bool) {
        let now = self.timeline.now().unwrap_or_default();
        self.members.retain(|&id, member| {
            if member.left_at.is_none() && !stays(id) {
                member.left_at = Some(now);
                self.world.despawn(member.entity).expect("members are spawned until they leave");
            }
            let forgotten = member.left_at.is_some_and(|left_at| now.0 - left_at.0 > MAX_WINDOW_SECONDS + 1.0);
            if forgotten {
                self.players.remove(&member.entity);
            }
            !forgotten
        });
    }

    /// Does nothing for a tick that is not later than the last.
    pub(crate) fn record(&mut self, tick: Tick, time: ServerTime) {
        for (&entity, mover) in self.movers.iter().zip(self.rules.arena.movers_and_doors()) {
            let component = self.world.query_one_mut::<&mut LagCompensation>(entity).expect("movers have one");
            component.place(mover.pose_at(time).cast::<f32>()).expect("the arena has been checked");
        }
        self.timeline.record(&mut self.world, tick, time).ok();
    }

    pub(crate) fn entity(&self, player: PlayerId) -> Option<Entity> {
        self.members.get(&player).map(|member| member.entity)
    }

    pub(crate) fn player(&self, entity: Entity) -> Option<PlayerId> {
        self.players.get(&entity).copied()
    }

    /// The direct hits among `strikes`, as they are sent.
    pub(crate) fn bullet_hits(&self, strikes: &[Strike]) -> Vec<BulletHit> {
        strikes
            .iter()
            .filter(|strike| !strike.is_splash)
            .filter_map(|strike| self.bullet_hit(strike.pellet, &strike.hit))
            .collect()
    }

    pub(crate) fn bullet_hit(&self, pellet: u8, hit: &Hit) -> Option<BulletHit> {
        Some(BulletHit { pellet, victim: self.player(hit.victim)?, hitbox: hit.hitbox_index as u8 })
    }
}
