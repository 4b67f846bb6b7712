//! Who is looking, at what time, and what they can hit.

use std::ffi::c_void;

use hitreg::hecs::Entity;
use hitreg::nalgebra::Isometry3;
use hitreg::{HitTime, Past, Refusal, Rewind, Timeline, Viewpoint};

use crate::arguments::{Context, HitregReserved, given, items};
use crate::characters::{HITREG_NO_TEAM, team};
use crate::space::HitregTransform;
use crate::status::Fallible;
use crate::time::{HitregTime, HitregView};
use crate::world::{HITREG_NOBODY, HitregId, Scene};

/// The most characters in a viewpoint that have a view of their own.
pub const HITREG_MAX_ENTITY_VIEWS: usize = 1024;

/// The view of a character who is sent less often than the rest.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregEntityView {
    /// An id, which is ignored if it names nobody.
    pub id: HitregId,
    /// From hitreg_playback_entity_view(). On the server, pass it to hitreg_referee_check_entity_view() first.
    pub view: HitregView,
}

/// Who is looking, at what time, and what they can hit. Whatever it leaves out neither takes a hit nor blocks one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregViewpoint {
    /// The shooter is neither rewound nor hit. Default: HITREG_NOBODY.
    pub shooter: HitregId,
    /// The moment to rewind to. A referee and a record writer ignore this and the next, and use the shot's own.
    pub time: HitregTime,
    /// For one step of a projectile: the moment of the step before. Each hitbox is then met as it moves from there.
    pub stepped_from: HitregTime,
    /// Leaves out whoever was on this team. Default: HITREG_NO_TEAM.
    pub ignored_team: i32,
    /// Includes whoever was dead.
    pub includes_dead: bool,
    /// What the shooter rides. It is put at `vehicle_root`, and its riders with it. Default: HITREG_NOBODY.
    pub vehicle: HitregId,
    /// Where the shooter drew the vehicle.
    pub vehicle_root: HitregTransform,
    /// Characters who are drawn at another time than the rest.
    pub entity_views: *const HitregEntityView,
    #[expect(missing_docs)]
    pub entity_view_count: usize,
    /// Unless it is NULL, leaves out each character for whom it is false, such as those that the shooter was not sent.
    pub is_visible: Option<extern "C" fn(context: *mut c_void, id: HitregId) -> bool>,
    /// For `is_visible`. It may be NULL.
    pub context: *mut c_void,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// Nobody's view of the newest frame.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_viewpoint() -> HitregViewpoint {
    HitregViewpoint {
        shooter: HITREG_NOBODY,
        time: HitregTime::default(),
        stepped_from: HitregTime::default(),
        ignored_team: HITREG_NO_TEAM,
        includes_dead: false,
        vehicle: HITREG_NOBODY,
        vehicle_root: HitregTransform::IDENTITY,
        entity_views: std::ptr::null(),
        entity_view_count: 0,
        is_visible: None,
        context: std::ptr::null_mut(),
        reserved: HitregReserved::NEW,
    }
}

/// A viewpoint that has been checked, and can be opened at any time.
pub(crate) struct Sight<'a> {
    pub(crate) scene: &'a Scene,
    given: &'a HitregViewpoint,
    shooter: Option<Entity>,
    ignored_team: Option<u8>,
    ride: Option<(Entity, Isometry3<f32>)>,
    entity_views: &'a [HitregEntityView],
    is_visible: Option<Box<dyn Fn(Entity) -> bool + Sync + 'a>>,
}

impl<'a> Sight<'a> {
    #[inline(always)]
    pub(crate) fn new(viewpoint: Option<&'a HitregViewpoint>, scene: &'a Scene) -> Fallible<Self> {
        let given = given(viewpoint, "viewpoint")?;
        given.reserved.check("viewpoint")?;
        // SAFETY: a viewpoint comes only from C, where the header has the caller put an array of that count in it.
        let entity_views =
            unsafe { items(given.entity_views, given.entity_view_count, HITREG_MAX_ENTITY_VIEWS, "entity_views") }?;
        let context = Context(given.context);
        let is_visible = given.is_visible.map(|is_visible| {
            Box::new(move |entity: Entity| is_visible(context.pointer(), scene.id(entity))) as Box<_>
        });
        Ok(Self {
            scene,
            given,
            shooter: scene.entity_or_nobody(given.shooter)?,
            ignored_team: team(given.ignored_team)?,
            ride: scene
                .entity_or_nobody(given.vehicle)?
                .map(|vehicle| (vehicle, scene.origin.pose(&given.vehicle_root))),
            entity_views,
            is_visible,
        })
    }

    #[inline(always)]
    fn at(&self, hit_time: HitTime) -> Viewpoint<'_> {
        let mut viewpoint = self.shooter.map_or_else(|| hit_time.into(), |shooter| Viewpoint::of(shooter, hit_time));
        if !self.entity_views.is_empty() {
            viewpoint = self.with_entity_views(viewpoint);
        }
        if let Some(team) = self.ignored_team {
            viewpoint = viewpoint.ignoring_team(team);
        }
        if self.given.includes_dead {
            viewpoint = viewpoint.including_dead();
        }
        if let Some((vehicle, root)) = self.ride {
            viewpoint = viewpoint.riding(vehicle, root);
        }
        if let Some(is_visible) = &self.is_visible {
            viewpoint = viewpoint.seeing_only(&**is_visible);
        }
        viewpoint
    }

    #[cold]
    fn with_entity_views<'b>(&self, mut viewpoint: Viewpoint<'b>) -> Viewpoint<'b> {
        for own in self.entity_views {
            if let Some(entity) = self.scene.roster.entity(&own.id) {
                viewpoint = viewpoint.drawing_entity_at(entity, own.view.hit_time());
            }
        }
        viewpoint
    }

    #[inline(always)]
    fn at_own_time(&self) -> Fallible<Viewpoint<'_>> {
        let viewpoint = self.at(self.given.time.hit_time()?);
        Ok(match self.given.stepped_from.named()? {
            Some(earlier) => viewpoint.stepping_from(earlier),
            None => viewpoint,
        })
    }

    #[inline(always)]
    pub(crate) fn past<'b>(&'b self, timeline: &'b Timeline) -> Fallible<Past<'b>> {
        Ok(timeline.past(self.at_own_time()?, self.scene.walls.level())?)
    }

    /// This lends the rewind, which is too large to move cheaply.
    #[inline(always)]
    pub(crate) fn confirm<T>(
        &self,
        timeline: &mut Timeline,
        confirm: impl FnOnce(&mut Rewind) -> Result<T, Refusal>,
    ) -> Fallible<T> {
        match &mut timeline.rewind(self.at_own_time()?, self.scene.walls.level()) {
            Ok(rewind) => Ok(confirm(rewind)?),
            Err(refusal) => Err((*refusal).into()),
        }
    }

    pub(crate) fn past_at<'b>(&'b self, timeline: &'b Timeline, hit_time: HitTime) -> Result<Past<'b>, Refusal> {
        timeline.past(self.at(hit_time), self.scene.walls.level())
    }

    pub(crate) fn rewind_to<'b>(
        &'b self,
        timeline: &'b mut Timeline,
        hit_time: HitTime,
    ) -> Result<Rewind<'b>, Refusal> {
        timeline.rewind(self.at(hit_time), self.scene.walls.level())
    }
}
