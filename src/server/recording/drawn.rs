//! A client's drawing, compared with the history while that still has its moment.

use hecs::Entity;
use nalgebra::Point3;

use super::way::Moment;
use crate::evidence::{Comparison, Difference, Drawing};
use crate::frame::BoxInformation;
use crate::referee::Rulebook;
use crate::scene::Scene;
use crate::time::{HitTime, ServerTime, Tick, View};

pub(super) struct Drawn {
    pub(super) victim: Entity,
    /// As a record has them.
    pub(super) boxes: Vec<BoxInformation>,
    pub(super) difference: Difference,
}

impl Drawn {
    pub(super) fn compare(
        scene: Scene,
        moment: Moment,
        muzzle: Point3<f32>,
        victim: Entity,
        drawing: &Drawing,
    ) -> Option<Self> {
        let past = moment.past(scene).ok()?;
        let judged = past.sample(victim)?;
        let shifted = |seconds: f64| {
            let view = view_at(scene.rulebook, moment.hit_time, ServerTime(past.time().0 + seconds));
            scene.past(moment.shooter, view.into()).ok()?.sample(victim)
        };
        let units = scene.rulebook.units();
        let difference = Comparison { drawing, muzzle, past: &past, judged, shifted: &shifted, units }.difference();
        let boxes = judged.enabled().filter_map(|(index, hitbox)| Some(drawing.boxes.get(index)?.along_z(hitbox)));
        Some(Self { victim, boxes: boxes.collect(), difference })
    }
}

/// The view that a client would have of `time`. The server's own frames lie closer together, and so blend otherwise.
fn view_at(rulebook: &Rulebook, named: HitTime, time: ServerTime) -> View {
    let spacing = rulebook.ticks_a_snapshot;
    let sent_before = (time.0 * rulebook.tick_rate) as u32 / spacing * spacing;
    let [older, newer] = match named {
        HitTime::View(view) if (rulebook.time_of(view.older())..rulebook.time_of(view.newer())).contains(&time) => {
            [view.older(), view.newer()]
        }
        _ => [sent_before, sent_before.saturating_add(spacing)].map(Tick),
    };
    View::between(older, newer, time.fraction_between(rulebook.time_of(older), rulebook.time_of(newer)))
}
