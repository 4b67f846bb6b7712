//! lightyear's lag compensation, in the fastest set-up that we know: hitboxes with no bodies, only their envelopes in
//! avian's tree, and only the plugins that a query needs.

use std::time::{Duration, Instant};

use avian3d::prelude::*;
use bevy::prelude::*;
use lightyear_avian3d::prelude::*;
use avian3d::collider_tree::{ColliderTreeOptimization, ColliderTreePlugin, ColliderTreeSystems, TreeOptimizationMode, update_moved_collider_aabbs};
use avian3d::dynamics::rigid_body::mass_properties::{MassPropertySystems};
use bevy::time::{TimeUpdateStrategy};
use hitreg::{BoxInformation};
use lightyear_core::prelude::{LocalTimeline};
use lightyear_link::prelude::{Server};

use crate::workload::{RATE};

/// avian only refits a tree that is updated this late in a step, so it is rebuilt this often.
const TICKS_BETWEEN_REBUILDS: u32 = 8;

pub(crate) struct Peer {
    pub(crate) app: App,
    hitboxes: Vec<Entity>,
    ticks: u32,
}

/// Of lightyear's own systems in the latest tick.
#[derive(Resource)]
struct Stopwatch {
    started: Instant,
    elapsed: Duration,
}

fn placement(placed: &BoxInformation) -> (Position, Rotation) {
    let location = Vec3::from_array(placed.location.into());
    (Position(location), Rotation(Quat::from_array(placed.rotation.coords.into())))
}

/// avian leaves out a disabled collider, but lightyear makes its envelope from these bounds.
fn bound_hitboxes(mut hitboxes: Query<(&mut ColliderAabb, &Collider, &Position, &Rotation), With<ColliderDisabled>>) {
    for (mut bounds, collider, position, rotation) in &mut hitboxes {
        *bounds = collider.aabb(position.0, *rotation);
    }
}

fn add_physics(app: &mut App) {
    app.add_plugins(PhysicsSchedulePlugin::default());
    app.add_plugins(ColliderBackendPlugin::<Collider>::default());
    app.add_plugins(ColliderTreePlugin::<Collider>::default());
    app.add_plugins(BroadPhaseCorePlugin);
    app.add_plugins(SpatialQueryPlugin::default());
    app.register_required_components::<ColliderMarker, Transform>();
    app.configure_sets(FixedPostUpdate, MassPropertySystems::UpdateColliderMassProperties.run_if(|| false));
    app.configure_sets(PhysicsSchedule, ColliderTreeSystems::EndOptimize.in_set(PhysicsStepSystems::Solver));
    app.insert_resource(ColliderTreeOptimization { use_async_tasks: false, optimize_in_place: true, ..default() });
    let early = bound_hitboxes.in_set(ColliderTreeSystems::UpdateAabbs);
    let late = update_moved_collider_aabbs::<Collider>.in_set(PhysicsStepSystems::Finalize);
    app.add_systems(PhysicsSchedule, (early, late).ambiguous_with_all());
}

fn add_stopwatch(app: &mut App) {
    let start = |mut watch: ResMut<Stopwatch>| watch.started = Instant::now();
    let stop = |mut watch: ResMut<Stopwatch>| watch.elapsed = watch.started.elapsed();
    let before = start.after(PhysicsStepSystems::Sleeping).before(LagCompensationSystems::UpdateHistory);
    let after = stop.after(LagCompensationSystems::UpdateHistory).before(PhysicsStepSystems::Finalize);
    app.insert_resource(Stopwatch { started: Instant::now(), elapsed: Duration::ZERO });
    app.add_systems(PhysicsSchedule, (before, after).ambiguous_with_all());
}

impl Peer {
    pub(crate) fn new(poses: &[Vec<BoxInformation>]) -> Self {
        let mut app = App::new();
        app.add_plugins(MinimalPlugins);
        app.insert_resource(Time::<Fixed>::from_hz(RATE));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / RATE)));
        app.init_resource::<LocalTimeline>();
        add_physics(&mut app);
        app.add_plugins(LagCompensationPlugin);
        app.insert_resource(LagCompensationConfig { max_collider_history_ticks: 32 });
        add_stopwatch(&mut app);
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        world.spawn(Server::default());
        let spawn = |placed: &BoxInformation| {
            let size = placed.extent * 2.0;
            let touches_nothing = CollisionLayers::new(LayerMask::DEFAULT, LayerMask::NONE);
            let mut hitbox =
                world.spawn((placement(placed), Collider::cuboid(size.x, size.y, size.z), touches_nothing));
            hitbox.insert(ColliderDisabled).insert(LagCompensationHistory::default()).id()
        };
        let hitboxes = poses.iter().flatten().map(spawn).collect();
        // No time passes in the first update.
        app.update();
        Self { app, hitboxes, ticks: 0 }
    }

    /// Returns the nanoseconds of lightyear's history systems, without avian's work on its tree.
    pub(crate) fn record(&mut self, poses: &[Vec<BoxInformation>]) -> f64 {
        let world = self.app.world_mut();
        for (&hitbox, placed) in self.hitboxes.iter().zip(poses.iter().flatten()) {
            let (position, rotation) = placement(placed);
            *world.get_mut(hitbox).unwrap() = position;
            *world.get_mut(hitbox).unwrap() = rotation;
        }
        self.ticks += 1;
        let is_due = self.ticks.is_multiple_of(TICKS_BETWEEN_REBUILDS);
        let mode = if is_due { TreeOptimizationMode::FullRebuild } else { default() };
        world.resource_mut::<ColliderTreeOptimization>().optimization_mode = mode;
        world.resource_mut::<LocalTimeline>().apply_delta(1);
        self.app.update();
        self.app.world().resource::<Stopwatch>().elapsed.as_nanos() as f64
    }
}
