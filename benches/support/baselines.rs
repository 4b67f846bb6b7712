//! What we are measured against: every hitbox as a live rapier collider, and careful ports of Unreal's component.

use std::collections::VecDeque;

use hitreg::rapier3d::math::Pose;
use hitreg::rapier3d::prelude::{Collider, ColliderBuilder, ColliderHandle, PhysicsWorld, QueryFilter, Ray};
use hitreg::{BoxInformation, ServerTime};

use crate::workload::Shot;

const BOXES: usize = 18;
const FRAMES: usize = 33;

type Frame = [Pose; BOXES];

pub(crate) struct Live {
    pub(crate) physics: PhysicsWorld,
    colliders: Vec<[ColliderHandle; BOXES]>,
    histories: Vec<VecDeque<(ServerTime, Frame)>>,
}

fn ray_of(shot: &Shot) -> Ray {
    Ray::new(shot.start.into(), (shot.end - shot.start).into())
}

impl Live {
    pub(crate) fn new(poses: &[Vec<BoxInformation>]) -> Self {
        let mut physics = PhysicsWorld::new();
        let mut add = |owner: usize, placed: &BoxInformation| {
            let collider =
                ColliderBuilder::cuboid(placed.extent.x, placed.extent.y, placed.extent.z).user_data(owner as u128);
            physics.insert_collider(collider.position(placed.pose().into()), None)
        };
        let add_all =
            |(owner, boxes): (usize, &Vec<BoxInformation>)| std::array::from_fn(|index| add(owner, &boxes[index]));
        let colliders = poses.iter().enumerate().map(add_all).collect();
        Self { physics, colliders, histories: vec![VecDeque::new(); poses.len()] }
    }

    pub(crate) fn set_poses(&mut self, poses: &[Vec<BoxInformation>], now: ServerTime) {
        for ((boxes, colliders), history) in poses.iter().zip(&self.colliders).zip(&mut self.histories) {
            let frame: Frame = std::array::from_fn(|index| boxes[index].pose().into());
            for (&handle, pose) in colliders.iter().zip(frame) {
                self.physics.colliders[handle].set_position(pose);
            }
            if history.len() == FRAMES {
                history.pop_front();
            }
            history.push_back((now, frame));
        }
    }

    pub(crate) fn ray(&self, shot: &Shot, filter: QueryFilter) -> bool {
        self.physics.query_pipeline().with_filter(filter).cast_ray(&ray_of(shot), 1.0, true).is_some()
    }

    /// Moves the target's boxes in rapier's tree, traces them alone, and moves them back. It allocates nothing.
    pub(crate) fn moving_claim(&mut self, shot: &Shot) -> bool {
        let present = self.colliders[shot.target].map(|handle| *self.physics.colliders[handle].position());
        self.move_boxes(shot.target, &self.rewound(shot));
        let is_target = |_, collider: &Collider| collider.user_data == shot.target as u128;
        let is_hit = self.ray(shot, QueryFilter::new().predicate(&is_target));
        self.move_boxes(shot.target, &present);
        is_hit
    }

    /// Moves nothing, and takes the nearest of the target's boxes. Nobody else can block the shot.
    pub(crate) fn direct_claim(&self, shot: &Shot) -> bool {
        let ray = ray_of(shot);
        let boxes = self.colliders[shot.target].iter().zip(self.rewound(shot));
        let hits =
            boxes.filter_map(|(&handle, pose)| self.physics.colliders[handle].shape().cast_ray(&pose, &ray, 1.0, true));
        hits.reduce(f32::min).is_some()
    }

    fn rewound(&self, shot: &Shot) -> Frame {
        let history = &self.histories[shot.target];
        let later = history.partition_point(|(time, _)| *time <= shot.time);
        let (from, older) = &history[later - 1];
        let (to, newer) = &history[later];
        let fraction = ((shot.time.0 - from.0) / (to.0 - from.0)) as f32;
        std::array::from_fn(|index| {
            let [from, to] = [older[index], newer[index]];
            Pose::from_parts(from.translation.lerp(to.translation, fraction), from.rotation.lerp(to.rotation, fraction))
        })
    }

    fn move_boxes(&mut self, target: usize, frame: &Frame) {
        let PhysicsWorld { colliders, broad_phase, integration_parameters, .. } = &mut self.physics;
        for (&handle, &pose) in self.colliders[target].iter().zip(frame) {
            colliders[handle].set_position(pose);
            broad_phase.set_aabb(integration_parameters, handle, colliders[handle].compute_aabb());
        }
    }
}
