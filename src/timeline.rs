//! The entry point: record each tick, then rewind.

use hecs::{Entity, World};

use crate::history::{RecordError, Recording};
use crate::past::{Level, Past, Viewpoint};
use crate::refusal::Refusal;
use crate::rewind::{HitboxColliders, Rewind};
use crate::settings::{Settings, SettingsError};
use crate::time::{ServerTime, Tick};

/// Records every [`LagCompensation`](crate::LagCompensation) in one hecs world, and rewinds them.
///
/// A client can keep one too, fed with its snapshots, so that it traces with the very code that judges it.
#[derive(Default)]
pub struct Timeline {
    pub(crate) recording: Recording,
    colliders: HitboxColliders,
}

impl Timeline {
    /// A timeline with other than the default settings.
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        settings.check()?;
        Ok(Self { recording: Recording::new(settings), colliders: HitboxColliders::default() })
    }

    /// Saves the pose of every component as a frame, and trims the histories.
    ///
    /// Call it once a tick, right after the physics step, with the poses quantized as clients receive them.
    /// Ticks may be uneven, but `tick` and `time` must both grow.
    #[doc(alias = "TickComponent")]
    pub fn record(&mut self, world: &mut World, tick: Tick, time: ServerTime) -> Result<(), RecordError> {
        self.recording.record(world, tick, time)
    }

    /// The time of the newest recorded tick.
    pub fn now(&self) -> Option<ServerTime> {
        self.recording.now()
    }

    /// Starts a rewind, to confirm claims. It ends when the guard is dropped.
    pub fn rewind<'a>(
        &'a mut self,
        viewpoint: impl Into<Viewpoint<'a>>,
        level: impl Into<Level<'a>>,
    ) -> Result<Rewind<'a>, Refusal> {
        Ok(Rewind::new(Past::new(&self.recording, viewpoint.into(), level.into())?, &mut self.colliders))
    }

    /// A read-only view of the past, for your own gameplay, for clients and for other threads.
    #[inline]
    pub fn past<'a>(
        &'a self,
        viewpoint: impl Into<Viewpoint<'a>>,
        level: impl Into<Level<'a>>,
    ) -> Result<Past<'a>, Refusal> {
        Past::new(&self.recording, viewpoint.into(), level.into())
    }

    /// Runs `handler` in the [`past`](Self::past), and returns what it returns.
    ///
    /// ```
    /// # use hitreg::{hecs::World, Area, Compensated, HitTime, Level, ServerTime, Tick, Timeline, View, Viewpoint};
    /// struct Cleave {
    ///     view: View,
    /// }
    /// impl Compensated for Cleave {
    ///     fn hit_time(&self) -> HitTime {
    ///         self.view.into()
    ///     }
    /// }
    /// # let (mut world, mut timeline) = (World::new(), Timeline::default());
    /// # let (attacker, request) = (world.spawn(()), Cleave { view: View::holding(Tick(0)) });
    /// # timeline.record(&mut world, Tick(0), ServerTime(0.0))?;
    ///
    /// let swing = Area::cone([0.0, 0.0, 150.0].into(), [1.0, 0.0, 0.0].into(), 250.0, 100.0)?;
    /// let hits = timeline.with_past(Viewpoint::of(attacker, &request), Level::EMPTY, |past| past.sweep(&swing))?;
    /// # assert!(hits.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_past<'a, R>(
        &'a self,
        viewpoint: impl Into<Viewpoint<'a>>,
        level: impl Into<Level<'a>>,
        handler: impl FnOnce(&Past<'a>) -> R,
    ) -> Result<R, Refusal> {
        self.past(viewpoint, level).map(|past| handler(&past))
    }

    /// Forgets an entity's frames at once, even if it has been despawned. Recording goes on.
    pub fn clear_history(&mut self, world: &mut World, entity: Entity) {
        self.recording.clear(world, entity);
    }
}
