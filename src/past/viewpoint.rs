//! Who is looking, at what time, and what they can hit.

use std::fmt;

use hecs::Entity;
use nalgebra::{Isometry3, Vector3};

use crate::history::Sample;
use crate::time::HitTime;

/// Who is looking, at what time, and what they can hit.
///
/// A bare [`View`](crate::View), [`Tick`](crate::Tick) or [`ServerTime`](crate::ServerTime) converts into one
/// with no shooter. Whatever a viewpoint leaves out neither takes a hit nor blocks one.
#[derive(Clone)]
#[must_use]
pub struct Viewpoint<'a> {
    pub(super) hit_time: HitTime,
    pub(super) own_times: Vec<(Whose, HitTime)>,
    pub(super) shooter: Option<Entity>,
    pub(super) ride: Option<(Entity, Isometry3<f32>)>,
    /// Where the shooter drew that vehicle in the step before, if that is known.
    pub(crate) ride_before: Option<Isometry3<f32>>,
    pub(super) since: Option<HitTime>,
    pub(super) up_for_behind: Option<Vector3<f32>>,
    pub(super) sheer_group: Option<&'a str>,
    /// The team that the shooter fires for.
    pub(crate) team: Option<u8>,
    ignored_team: Option<u8>,
    includes_dead: bool,
    visible: Option<&'a (dyn Fn(Entity) -> bool + Sync)>,
}

/// Who is drawn at another time than the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Whose {
    Group(u8),
    Entity(Entity),
}

impl<T: Into<HitTime>> From<T> for Viewpoint<'_> {
    fn from(hit_time: T) -> Self {
        Self {
            hit_time: hit_time.into(),
            own_times: Vec::new(),
            shooter: None,
            ride: None,
            ride_before: None,
            since: None,
            up_for_behind: None,
            sheer_group: None,
            team: None,
            ignored_team: None,
            includes_dead: false,
            visible: None,
        }
    }
}

impl fmt::Debug for Viewpoint<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Viewpoint")
            .field("shooter", &self.shooter)
            .field("hit_time", &self.hit_time)
            .finish_non_exhaustive()
    }
}

impl<'a> Viewpoint<'a> {
    /// What `shooter` saw at `hit_time`. The shooter is neither rewound nor hit.
    #[inline]
    pub fn of(shooter: Entity, hit_time: impl Into<HitTime>) -> Self {
        Self { shooter: Some(shooter), ..Self::from(hit_time) }
    }

    /// Gives the entities of one [draw group](crate::LagCompensation::in_draw_group) a time of their own.
    pub fn drawing_group_at(self, draw_group: u8, hit_time: impl Into<HitTime>) -> Self {
        self.drawing(Whose::Group(draw_group), hit_time.into())
    }

    /// Gives one entity a time of its own, whatever its group: for one that is sent less often than the rest.
    /// [`Playback::entity_view`](crate::Playback::entity_view) gives a client that view.
    pub fn drawing_entity_at(self, entity: Entity, hit_time: impl Into<HitTime>) -> Self {
        self.drawing(Whose::Entity(entity), hit_time.into())
    }

    fn drawing(mut self, whose: Whose, hit_time: HitTime) -> Self {
        self.own_times.retain(|&(other, _)| other != whose);
        self.own_times.push((whose, hit_time));
        self
    }

    /// For a shooter who rides `vehicle`, and drew it with its root at `pose`: usually where it is in their present.
    ///
    /// The vehicle is put there, and with it [whoever rode it](crate::LagCompensation::set_vehicle) at the time seen,
    /// each where they then stood on it. The level and everyone else are not moved. Such a trace tests everyone's
    /// bounds, so it is slower in a crowd.
    #[inline]
    pub fn riding(self, vehicle: Entity, pose: impl Into<Isometry3<f32>>) -> Self {
        Self { ride: Some((vehicle, pose.into())), ..self }
    }

    /// For one step of a projectile, whose step before was traced at `earlier`. [`Past::trace`](crate::Past::trace) and
    /// the confirmations then meet each hitbox and piece of cover as it moves from there, so that nothing passes through
    /// a target that comes at it. The referee does this by itself.
    ///
    /// What has jumped, or has a time of its own, is met where it is. So is everything if `earlier` is more than
    /// [`max_view_gap`](crate::Settings::max_view_gap) before.
    #[inline]
    pub fn stepping_from(self, earlier: impl Into<HitTime>) -> Self {
        Self { since: Some(earlier.into()), ..self }
    }

    /// Has a trace leave out each hitbox that it starts in, if that character's root is behind it as seen from `up`. So
    /// one who walks through the shooter does not take a shot that points away from them, and point-blank shots still hit.
    pub fn ignoring_behind_start(self, up: impl Into<Vector3<f32>>) -> Self {
        Self { up_for_behind: up.into().try_normalize(0.0), ..self }
    }

    /// Has a hit in `group`, such as `limb`, count for what lies right behind it if that is another group of the same
    /// character. So an arm does not shield its owner's head, but it is still hit where nothing is behind it.
    pub fn seeing_through(self, group: &'a str) -> Self {
        Self { sheer_group: Some(group), ..self }
    }

    /// Leaves out whoever was on `team` at the time seen.
    #[inline]
    pub fn ignoring_team(self, team: u8) -> Self {
        Self { ignored_team: Some(team), ..self }
    }

    /// Includes those who were dead at the time seen.
    #[inline]
    pub fn including_dead(self) -> Self {
        Self { includes_dead: true, ..self }
    }

    /// Leaves out every entity for which `visible` is false, such as those that the shooter was not sent.
    /// It is asked about moving cover too.
    #[inline]
    pub fn seeing_only(self, visible: &'a (dyn Fn(Entity) -> bool + Sync)) -> Self {
        Self { visible: Some(visible), ..self }
    }

    pub(crate) fn fire_for(&mut self, team: Option<u8>, passes_teammates: bool) {
        self.team = team;
        self.ignored_team = if passes_teammates { team } else { None };
    }

    #[inline]
    pub(super) fn can_hit(&self, sample: &Sample) -> bool {
        let (owner, team) = sample.form().lets_through;
        self.shooter != Some(sample.entity())
            && (owner.is_none() || owner != self.shooter)
            && (team.is_none() || team != self.team)
            && (self.includes_dead || !sample.is_dead())
            && (self.ignored_team.is_none() || self.ignored_team != sample.team())
            && self.visible.is_none_or(|visible| visible(sample.entity()))
    }
}
