//! A shot whose record is not finished.

use hitreg::{HitTime, View};

use crate::protocol::{Facing, PlayerId, Trigger};
use crate::record::ShotRecord;
use crate::weapons::Volley;

pub(super) struct Case {
    pub(super) trigger: Trigger,
    pub(super) facing: Facing,
    pub(super) volley: Option<Volley>,
    /// Whom its client claimed, if it did.
    pub(super) claimed: Option<Vec<PlayerId>>,
    pub(super) moment: Option<Moment>,
    /// How near a projectile has come to anyone.
    pub(super) least_gap: f32,
    /// Gathered while `moment` was still in the history.
    pub(super) draft: Option<ShotRecord>,
    /// It has been traced without damage, and will close with the next command unless a claim comes first.
    pub(super) is_audited: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub(super) hit_time: HitTime,
    pub(super) step: u32,
    pub(super) drawn: Option<View>,
}
