//! What we are measured against: every hitbox as a live rapier collider.

use std::collections::{HashMap, VecDeque};

use hitreg::rapier3d::math::Pose;
use hitreg::rapier3d::prelude::{Collider, ColliderBuilder, ColliderHandle, PhysicsWorld, QueryFilter, Ray};
use hitreg::{BoxInformation, ServerTime};

use crate::workload::Shot;

/// A name is a small number that is hashed, like Unreal's `FName`.
type Frame = HashMap<u32, Pose>;

pub(crate) struct Live {
    pub(crate) physics: PhysicsWorld,
    colliders: Vec<HashMap<u32, ColliderHandle>>,
    histories: Vec<VecDeque<(ServerTime, Frame)>>,
}

impl Live {
    pub(crate) fn new(poses: &[Vec<BoxInformation>]) -> Self {
        let mut physics = PhysicsWorld::new();
        let mut add = |owner: usize, placed: &BoxInformation| {
            let collider =
                ColliderBuilder::cuboid(placed.extent.x, placed.extent.y, placed.extent.z).user_data(owner as u128);
            physics.insert_collider(collider.position(placed.pose().into()), None)
        };
        let colliders = poses
            .iter()
            .enumerate()
            .map(|(owner, boxes)| (0..).zip(boxes.iter().map(|placed| add(owner, placed))).collect())
            .collect();
        Self { physics, colliders, histories: vec![VecDeque::new(); poses.len()] }
    }

    pub(crate) fn set_poses(&mut self, poses: &[Vec<BoxInformation>], now: ServerTime) {
        for ((boxes, colliders), history) in poses.iter().zip(&self.colliders).zip(&mut self.histories) {
            let frame: Frame = (0..).zip(boxes.iter().map(|placed| placed.pose().into())).collect();
            frame.iter().for_each(|(name, &pose)| self.physics.colliders[colliders[name]].set_position(pose));
            history.push_back((now, frame));
            history.drain(..history.len().saturating_sub(33));
        }
    }

    pub(crate) fn ray(&self, shot: &Shot, filter: QueryFilter) -> bool {
        let ray = Ray::new(shot.start.into(), (shot.end - shot.start).into());
        self.physics.query_pipeline().with_filter(filter).cast_ray(&ray, 1.0, true).is_some()
    }

    /// Blends the target's maps, moves its boxes in rapier's tree, traces them alone, and moves them back.
    pub(crate) fn textbook_claim(&mut self, shot: &Shot) -> bool {
        let history = &self.histories[shot.target];
        let later = history.partition_point(|(time, _)| *time <= shot.time);
        let ((from, older), (to, newer)) = (&history[later - 1], &history[later]);
        let fraction = ((shot.time.0 - from.0) / (to.0 - from.0)) as f32;
        let blend = |from: &Pose, to: &Pose| {
            Pose::from_parts(from.translation.lerp(to.translation, fraction), from.rotation.lerp(to.rotation, fraction))
        };
        let rewound: Frame = older.iter().map(|(name, pose)| (*name, blend(pose, &newer[name]))).collect();
        let present: Frame = self.colliders[shot.target]
            .iter()
            .map(|(name, &handle)| (*name, *self.physics.colliders[handle].position()))
            .collect();
        self.move_boxes(shot.target, &rewound);
        let is_target = |_, collider: &Collider| collider.user_data == shot.target as u128;
        let is_hit = self.ray(shot, QueryFilter::new().predicate(&is_target));
        self.move_boxes(shot.target, &present);
        is_hit
    }

    fn move_boxes(&mut self, target: usize, frame: &Frame) {
        let PhysicsWorld { colliders, broad_phase, integration_parameters, .. } = &mut self.physics;
        for (name, &pose) in frame {
            let handle = self.colliders[target][name];
            colliders[handle].set_position(pose);
            broad_phase.set_aabb(integration_parameters, handle, colliders[handle].compute_aabb());
        }
    }
}
