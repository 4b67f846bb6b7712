mod confirming;
mod crowds;
mod culling;
mod drawing;
mod history;
mod levels;
mod model_file;
mod models;
mod motion;
mod past;
pub(crate) mod records;
mod referee;
mod reference;
mod requests;
mod rewinding;
pub(crate) mod rigs;
mod roster;
mod scatter;
mod sweeps;
mod turning;
mod unreal;
mod unreal_client;
mod views;

use hitreg::hecs::{Entity, RefMut, World};
use hitreg::nalgebra::Point3;
use hitreg::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, Vector};
use hitreg::{HitTime, Hitbox, LagCompensation, Layout, Refusal, ServerTime, Settings, Tick, Timeline, Verdict};

/// A head 24 cm wide at the root.
fn head() -> Layout {
    Layout::new([Hitbox::cuboid("head", [12.0; 3])]).unwrap()
}

fn point(x: f32, y: f32, z: f32) -> Point3<f32> {
    Point3::new(x, y, z)
}

/// A user's server, ticking at 60 Hz.
#[derive(Default)]
struct Fixture {
    world: World,
    physics: PhysicsWorld,
    timeline: Timeline,
    next_tick: u32,
    uptime: f64,
}

impl Fixture {
    fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        change(&mut settings);
        Self { timeline: Timeline::new(settings).unwrap(), ..Self::default() }
    }

    fn spawn(&mut self, layout: &Layout, root: [f32; 3]) -> Entity {
        let mut component = LagCompensation::new(layout);
        component.place(root).unwrap();
        self.world.spawn((component,))
    }

    fn wall(&mut self, centre: [f32; 3], [x, y, z]: [f32; 3]) -> ColliderHandle {
        let wall =
            self.physics.insert_collider(ColliderBuilder::cuboid(x, y, z).translation(Vector::from(centre)), None);
        self.physics.step();
        wall
    }

    fn component(&self, entity: Entity) -> RefMut<'_, LagCompensation> {
        self.world.get::<&mut LagCompensation>(entity).unwrap()
    }

    fn move_to_x(&self, entity: Entity, x: f32) {
        self.component(entity).place([x, 0.0, 0.0]).unwrap();
    }

    fn at(&self, tick: f64) -> ServerTime {
        ServerTime(self.uptime + tick / 60.0)
    }

    /// Records each tick up to and including `last`, after `pose` has had its turn.
    fn run_to(&mut self, last: u32, mut pose: impl FnMut(&Self, u32)) {
        for tick in self.next_tick..=last {
            pose(self, tick);
            let time = self.at(tick.into());
            self.timeline.record(&mut self.world, Tick(tick), time).unwrap();
        }
        self.next_tick = last + 1;
    }

    fn idle_to(&mut self, last: u32) {
        self.run_to(last, |_, _| {});
    }

    /// A claim along Y, from 10 m, through (x, 0, z).
    fn shoot(&mut self, victim: Entity, when: impl Into<HitTime>, x: f32, z: f32) -> Result<Verdict, Refusal> {
        self.timeline.rewind(when.into(), &self.physics)?.confirm_hit(victim, point(x, -1000.0, z), point(x, 0.0, z))
    }

    fn hits(&mut self, victim: Entity, when: impl Into<HitTime>, x: f32) -> bool {
        self.shoot(victim, when, x, 0.0).unwrap().hit().is_some()
    }
}
