//! The part of the user's world that blocks shots.

use std::fmt;
use std::sync::OnceLock;

use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::{
    BroadPhaseBvh, Collider, ColliderHandle, ColliderSet, PhysicsWorld, QueryFilter, QueryPipeline, RigidBodySet,
};

use super::walls::Walls;
use crate::geometry::Bounds;

/// Your rapier world, whose colliders block shots where they are now. `&PhysicsWorld` converts into it.
///
/// Sensors, disabled colliders and the [meshes](crate::LagCompensation::with_mesh) of recorded entities do not
/// block. As with rapier's own queries, a new or moved collider is found only after the next physics step.
#[derive(Clone, Copy)]
#[must_use]
pub struct Level<'a> {
    sets: Option<(&'a Bvh, &'a RigidBodySet, &'a ColliderSet)>,
    mirrored: &'a [ColliderHandle],
    blocks: Option<Blocks<'a>>,
    pub(crate) host: Option<&'a dyn Walls>,
}

type Blocks<'a> = &'a (dyn Fn(ColliderHandle, &Collider) -> bool + Sync);

impl<'a> From<&'a PhysicsWorld> for Level<'a> {
    fn from(physics: &'a PhysicsWorld) -> Self {
        Self::new(&physics.broad_phase, &physics.bodies, &physics.colliders)
    }
}

impl fmt::Debug for Level<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Level").field("is_empty", &self.is_empty()).finish_non_exhaustive()
    }
}

impl<'a> Level<'a> {
    /// No walls.
    pub const EMPTY: Self = Self { sets: None, mirrored: &[], blocks: None, host: None };

    /// For a game that keeps rapier's sets apart.
    pub fn new(broad_phase: &'a BroadPhaseBvh, bodies: &'a RigidBodySet, colliders: &'a ColliderSet) -> Self {
        let pipeline = broad_phase.as_query_pipeline(&DefaultQueryDispatcher, bodies, colliders, QueryFilter::new());
        Self { sets: Some((pipeline.bvh, bodies, colliders)), ..Self::EMPTY }
    }

    /// For a game whose level is in another engine.
    pub fn hosted(walls: &'a dyn Walls) -> Self {
        Self { host: Some(walls), ..Self::EMPTY }
    }

    /// Lets shots through every collider for which `blocks` is false, such as foliage or a player clip.
    pub fn blocking_only(self, blocks: &'a (dyn Fn(ColliderHandle, &Collider) -> bool + Sync)) -> Self {
        Self { blocks: Some(blocks), ..self }
    }

    /// Parry turns the bounds of a heightfield with a negative scale inside out, so rapier's tree loses it. This
    /// finds those, unless `known` has them already.
    #[inline]
    pub(crate) fn with_mirrored(self, known: &'a OnceLock<Vec<ColliderHandle>>) -> Self {
        let Some((_, _, colliders)) = self.sets else { return self };
        let is_mirrored = |collider: &Collider| {
            collider.shape().as_heightfield().is_some_and(|terrain| terrain.scale().min_element() < 0.0)
        };
        let find =
            || colliders.iter().filter(|(_, collider)| is_mirrored(collider)).map(|(handle, _)| handle).collect();
        Self { mirrored: known.get_or_init(find), ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sets.is_none() && self.host.is_none()
    }

    pub(crate) fn blocks(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        collider.is_enabled() && !collider.is_sensor() && self.blocks.is_none_or(|blocks| blocks(handle, collider))
    }

    pub(super) fn collider(&self, handle: ColliderHandle) -> Option<&'a Collider> {
        self.sets?.2.get(handle)
    }

    /// Every collider of the same body, unless that is fixed and so may hold the whole level.
    pub(crate) fn siblings(&self, collider: &Collider) -> &'a [ColliderHandle] {
        let body = self.sets.zip(collider.parent()).and_then(|((_, bodies, _), parent)| bodies.get(parent));
        body.filter(|body| !body.is_fixed()).map_or(&[], |body| body.colliders())
    }

    /// The colliders whose bounds are `near`, and the mirrored ones.
    pub(crate) fn colliders(
        &self,
        near: impl Fn(&Bounds) -> bool,
    ) -> impl Iterator<Item = (ColliderHandle, &'a Collider)> {
        let found = self.sets.map(|(bvh, _, colliders)| {
            bvh.leaves(move |node| near(&node.aabb().into())).filter_map(|leaf| colliders.get_unknown_gen(leaf))
        });
        let level = *self;
        let in_tree = found.into_iter().flatten().map(|(collider, handle)| (handle, collider));
        let mirrored = level.mirrored.iter().filter_map(move |&handle| Some((handle, level.collider(handle)?)));
        in_tree.filter(move |(handle, _)| !level.mirrored.contains(handle)).chain(mirrored)
    }

    pub(crate) fn pipeline(&self) -> Option<QueryPipeline<'a>> {
        let (bvh, bodies, colliders) = self.sets?;
        Some(QueryPipeline { dispatcher: &DefaultQueryDispatcher, bvh, bodies, colliders, filter: QueryFilter::new() })
    }
}
