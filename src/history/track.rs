//! The timeline's handle on one component's frames.

use std::sync::Arc;

use hecs::Entity;
use rapier3d::prelude::ColliderHandle;

use super::moment::{Extrapolation, Moment, Span, Ticks};
use super::sample::Sample;
use crate::component::Frames;
use crate::frame::FramePackage;
use crate::life::{Lifeline, SharedVitals};
use crate::settings::Sampling;
use crate::time::ServerTime;

#[derive(Debug)]
pub(super) struct Track {
    pub(super) character: u64,
    pub(super) entity: Entity,
    pub(super) frames: Option<Arc<Frames>>,
    pub(super) draw_group: u8,
    pub(super) lifeline: Lifeline,
    pub(super) shared_vitals: SharedVitals,
    /// Whether its frames are those of consecutive ticks, so they are found by counting and the index covers them.
    pub(super) is_on_ticks: bool,
    /// Ticks since its component was last there.
    pub(super) absent: usize,
    /// The first tick at which the component was missing.
    pub(super) left_at: Option<ServerTime>,
    pub(super) meshes: Vec<ColliderHandle>,
    pub(super) meshes_are_alone: bool,
}

impl Track {
    /// `None` before its first frame, and after it has left.
    #[inline(always)]
    pub(super) fn sample(&self, ticks: &Ticks, moment: &Moment) -> Option<Sample<'_>> {
        if moment.is_indexed() { self.blended(ticks, moment) } else { self.displaced(ticks, moment) }
    }

    #[cold]
    fn displaced(&self, ticks: &Ticks, moment: &Moment) -> Option<Sample<'_>> {
        let mut sample = self.blended(ticks, moment)?;
        if let Some(Extrapolation { since_row, share }) = moment.extrapolation
            && let Some(earlier) = self.blended(ticks, &moment.holding(since_row))
        {
            sample = sample.going_on_from(&earlier, share);
        }
        let carry =
            moment.carry.filter(|carry| self.entity == carry.vehicle || sample.vehicle() == Some(carry.vehicle));
        Some(carry.map_or(sample, |carry| sample.moved_by(carry.shift)))
    }

    #[inline(always)]
    fn blended(&self, ticks: &Ticks, moment: &Moment) -> Option<Sample<'_>> {
        if self.is_on_ticks {
            return self.sample_on_ticks(ticks, moment.span?, moment.sampling);
        }
        let (ends, fraction) = self.search(self.frames.as_deref()?, ticks, moment)?;
        Some(Sample::new(self.entity, self.character, ends, fraction, moment.sampling))
    }

    /// `None` too unless it [is on ticks](Self::is_on_ticks).
    #[inline(always)]
    pub(super) fn sample_on_ticks(&self, ticks: &Ticks, span: Span, sampling: Sampling) -> Option<Sample<'_>> {
        if !self.is_on_ticks {
            return None;
        }
        let frames = self.frames.as_deref()?;
        let last_row = (ticks.len() - 1).checked_sub(self.absent)?;
        // A client draws whoever is in the older snapshot of its view.
        let older = last_row.checked_sub(span.rows[0])?;
        // One who is missing from the newer snapshot holds, since the frames between were never sent.
        let newer = last_row.checked_sub(span.rows[1]).unwrap_or(older);
        let back = |ticks: usize| frames.get(frames.len().checked_sub(ticks + 1)?);
        Some(Sample::new(self.entity, self.character, [back(older)?, back(newer)?], span.fraction, sampling))
    }

    #[cold]
    fn search<'a>(&self, frames: &'a Frames, ticks: &Ticks, moment: &Moment) -> Option<([&'a FramePackage; 2], f32)> {
        let index_at = |time: ServerTime| frames.partition_point(|frame| frame.time <= time).checked_sub(1);
        let span = if moment.is_view { moment.span } else { None };
        let view = span.map(|span| (span.rows.map(|row| ticks.time_at(row)), span.fraction));
        let drawn_from = view.map_or(moment.time, |([older, _], _)| older);
        let has_left = |time: ServerTime| self.left_at.is_some_and(|left_at| left_at <= time);
        if has_left(drawn_from) {
            return None;
        }
        let index = index_at(drawn_from)?;
        let older = &frames[index];
        Some(match (view, frames.get(index + 1)) {
            (Some(([_, newer], _)), _) if has_left(newer) => ([older; 2], 0.0),
            (Some(([_, newer], fraction)), _) => ([older, &frames[index_at(newer)?]], fraction),
            (None, Some(newer)) => ([older, newer], moment.time.fraction_between(older.time, newer.time)),
            (None, None) => ([older; 2], 0.0),
        })
    }
}
