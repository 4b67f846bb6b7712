//! The entry point: record each tick, then rewind.

use std::fmt;
use std::sync::OnceLock;

use hecs::World;
use rapier3d::prelude::ColliderHandle;

use crate::history::{RecordError, Recording};
use crate::past::{Level, Past, Viewpoint};
use crate::refusal::Refusal;
use crate::rewind::{HitboxColliders, Rewind};
use crate::settings::{Settings, SettingsError};
use crate::time::{ServerTime, Tick};

/// Records every [`LagCompensation`](crate::LagCompensation) in one hecs world, and rewinds them.
///
/// A client can keep one too, fed with its snapshots, so that it traces with the very code that judges it.
///
/// ```
/// use hitreg::hecs::World;
/// use hitreg::{Hitbox, LagCompensation, Layout, Level, ServerTime, Tick, Timeline, View, Viewpoint};
///
/// let (mut world, mut timeline) = (World::new(), Timeline::default());
/// let target = world.spawn((LagCompensation::new(&Layout::new([Hitbox::sphere("head", 12.0)])?),));
/// for tick in 0..10 {
///     world.get::<&mut LagCompensation>(target)?.place([1000.0, tick as f32 * 10.0, 0.0])?;
///     timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
/// }
///
/// # let shooter = world.spawn(());
/// let seen = Viewpoint::of(shooter, View::between(Tick(2), Tick(4), 0.5));
/// let mut rewind = timeline.rewind(seen, Level::EMPTY)?;
/// let verdict = rewind.confirm_hit(target, [0.0, 0.0, 0.0].into(), [1000.0, 30.0, 0.0].into())?;
/// assert!(verdict.hit().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Timeline {
    pub(crate) recording: Recording,
    colliders: HitboxColliders,
    /// The level's mirrored heightfields, which the first query of each tick finds.
    mirrored: OnceLock<Vec<ColliderHandle>>,
}

impl fmt::Debug for Timeline {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Timeline").field("now", &self.now()).finish_non_exhaustive()
    }
}

impl Timeline {
    /// A timeline with other than the default settings.
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        settings.check()?;
        Ok(Self { recording: Recording::new(settings), ..Self::default() })
    }

    /// Saves the pose of every component as a frame, and trims the histories.
    ///
    /// Call it once a tick, right after the physics step, with the poses quantized as clients receive them.
    /// Ticks may be uneven, but `tick` and `time` must both grow.
    #[doc(alias = "TickComponent")]
    pub fn record(&mut self, world: &mut World, tick: Tick, time: ServerTime) -> Result<(), RecordError> {
        self.mirrored.take();
        self.recording.record(world, tick, time)
    }

    /// The time of the newest recorded tick.
    pub fn now(&self) -> Option<ServerTime> {
        self.recording.now()
    }

    /// Starts a rewind, to confirm claims. It ends when the guard is dropped.
    ///
    /// `viewpoint` is [`Viewpoint::of`] the shooter, or a bare time if nobody's boxes are to be left out.
    /// `level` is your `&PhysicsWorld`, or a [`Level`].
    #[inline(always)]
    pub fn rewind<'a>(
        &'a mut self,
        viewpoint: impl Into<Viewpoint<'a>>,
        level: impl Into<Level<'a>>,
    ) -> Result<Rewind<'a>, Refusal> {
        Ok(Rewind::new(
            Past::new(&self.recording, viewpoint.into(), level.into().with_mirrored(&self.mirrored))?,
            &mut self.colliders,
        ))
    }

    /// A read-only view of the past, for your own gameplay, for clients and for other threads.
    ///
    /// It takes the same arguments as [`rewind`](Self::rewind).
    #[doc(alias = "RewindWorld")]
    #[inline(always)]
    pub fn past<'a>(
        &'a self,
        viewpoint: impl Into<Viewpoint<'a>>,
        level: impl Into<Level<'a>>,
    ) -> Result<Past<'a>, Refusal> {
        Past::new(&self.recording, viewpoint.into(), level.into().with_mirrored(&self.mirrored))
    }
}
