//! The rapier colliders that stand in for hitboxes during a rewind.

use hecs::Entity;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::parry::shape::{Shape, SharedShape};
use rapier3d::prelude::{
    Collider, ColliderBuilder, ColliderHandle, ColliderSet, QueryFilter, QueryPipeline, RigidBodySet,
};

use crate::frame::BoxInformation;
use crate::geometry::Solid;
use crate::history::Sample;
use crate::layout::{Geometry, Hitbox};
use crate::past::Hitboxes;

/// A collider set that is never stepped: as live colliders, hitboxes would cost more than the rest of physics.
///
/// Colliders are lent to whichever characters a rewind reaches, and taken back when it ends.
#[derive(Default)]
pub(crate) struct HitboxColliders {
    colliders: ColliderSet,
    no_bodies: RigidBodySet,
    bvh: Bvh,
    /// One pool for each kind of shape, so that lending one resizes it in place.
    pools: [Pool; 4],
    /// For each moved character, a place for the collider of each of its hitboxes.
    lent: Vec<Option<ColliderHandle>>,
    /// Each moved character, and where its places start.
    moved: Vec<(Entity, usize)>,
}

#[derive(Default)]
struct Pool {
    handles: Vec<ColliderHandle>,
    in_use: usize,
}

impl HitboxColliders {
    pub(super) fn move_boxes(&mut self, sample: &Sample) {
        let first = self.places_of(sample);
        sample.enabled().for_each(|(index, _)| _ = self.move_box(sample, first, index));
    }

    fn places_of(&mut self, sample: &Sample) -> usize {
        self.moved.iter().rfind(|(entity, _)| *entity == sample.entity()).map(|&(_, first)| first).unwrap_or_else(
            || {
                let first = self.lent.len();
                self.lent.resize(first + sample.layout().hitboxes().len(), None);
                self.moved.push((sample.entity(), first));
                first
            },
        )
    }

    /// Unless this rewind already has.
    fn move_box(&mut self, sample: &Sample, first: usize, index: usize) -> &Collider {
        let handle = self.lent[first + index]
            .unwrap_or_else(|| self.lend(&sample.layout().hitboxes()[index], &sample.blend(index)));
        self.lent[first + index] = Some(handle);
        &self.colliders[handle]
    }

    fn lend(&mut self, hitbox: &Hitbox, placed: &BoxInformation) -> ColliderHandle {
        let pool = &mut self.pools[hitbox.shape() as usize];
        if pool.in_use == pool.handles.len() {
            pool.handles.push(self.colliders.insert(ColliderBuilder::default()));
        }
        let handle = pool.handles[pool.in_use];
        pool.in_use += 1;
        let collider = &mut self.colliders[handle];
        collider.set_position(placed.pose().into());
        match &hitbox.geometry {
            Geometry::Cover(shape) => collider.set_shape(shape.clone()),
            _ => hitbox.with_shape(&placed.extent, |shape| reshape(collider, shape)),
        }
        handle
    }

    pub(super) fn reset(&mut self) {
        self.lent.clear();
        self.moved.clear();
        self.pools.iter_mut().for_each(|pool| pool.in_use = 0);
    }

    pub(super) fn owner(&self, collider: ColliderHandle) -> Option<(Entity, usize)> {
        let position = self.lent.iter().position(|&handle| handle == Some(collider))?;
        self.moved.iter().rfind(|&&(_, first)| first <= position).map(|&(entity, first)| (entity, position - first))
    }

    /// Makes the moved boxes findable by [`Self::pipeline`]. Our own traces do not need it.
    pub(super) fn build_tree(&mut self) {
        let leaves = self
            .lent
            .iter()
            .flatten()
            .map(|&handle| (handle.into_raw_parts().0 as usize, self.colliders[handle].compute_aabb()));
        self.bvh = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    }

    pub(super) fn pipeline(&self) -> QueryPipeline<'_> {
        let bvh = &self.bvh;
        let bodies = &self.no_bodies;
        let colliders = &self.colliders;
        QueryPipeline { dispatcher: &DefaultQueryDispatcher, bvh, bodies, colliders, filter: QueryFilter::new() }
    }
}

fn reshape(collider: &mut Collider, wanted: &dyn Shape) {
    fn copy<S: Shape + Copy>(own: &mut dyn Shape, wanted: &dyn Shape) -> bool {
        own.as_shape_mut::<S>().zip(wanted.as_shape::<S>()).map(|(own, wanted)| *own = *wanted).is_some()
    }
    use rapier3d::parry::shape::{Ball, Capsule, Cuboid};
    let own = collider.shape_mut();
    if !(copy::<Cuboid>(own, wanted) || copy::<Ball>(own, wanted) || copy::<Capsule>(own, wanted)) {
        collider.set_shape(SharedShape(wanted.clone_dyn().into()));
    }
}

impl Hitboxes for HitboxColliders {
    fn with_solid<R>(&mut self, sample: &Sample, index: usize, borrow: impl FnOnce(&Solid) -> R) -> R {
        let first = self.places_of(sample);
        borrow(&Solid::from(self.move_box(sample, first, index)))
    }
}
