//! What the 3D view needs of one shot.

use hitreg::BoxInformation;
use hitreg::evidence::Body;
use serde_json::{Value, json};

use crate::record::ShotRecord;

/// In millimetres and thousandths, as whole numbers, which are short.
fn packed(boxes: &[BoxInformation]) -> Vec<i64> {
    let scale = |index: usize| if (3..7).contains(&index) { 1000.0 } else { 10.0 };
    let numbers = boxes.iter().flat_map(|&placed| <[f32; 10]>::from(placed).into_iter().enumerate());
    numbers.map(|(index, number)| (number * scale(index)).round() as i64).collect()
}

/// One that `is_brief` has the subject alone, as rewound and on arrival.
pub(super) fn detail(shot: &ShotRecord, is_brief: bool) -> Value {
    let Some(evidence) = shot.evidence() else { return json!({"text": shot.explain()}) };
    let body = |(name, body): (&str, &Body)| {
        let motion = body.motion.iter().skip(if is_brief { body.motion.len().saturating_sub(1) } else { 0 });
        let motion: Vec<Value> = motion
            .map(|posture| json!([((posture.time.0 - evidence.time.0) * 1000.0).round(), packed(&posture.boxes)]))
            .collect();
        let parts: Vec<Value> = body.parts.iter().map(|part| json!([part.name, part.shape])).collect();
        json!({"name": name, "parts": parts, "rewound": packed(&body.blended()), "motion": motion})
    };
    let matters = |&(index, (name, _)): &(usize, (&str, &Body))| {
        !is_brief || index == 0 || shot.verdict().blocked_by.as_deref() == Some(name)
    };
    let paths = shot
        .paths()
        .into_iter()
        .map(|path| path.iter().map(|corner| corner.map(f32::round).into()).collect::<Vec<[f32; 3]>>());
    json!({
        "text": shot.explain(),
        "paths": paths.collect::<Vec<_>>(),
        "hits": shot.verdict().hits,
        "walls": packed(&evidence.walls.iter().map(|&(_, wall)| wall).collect::<Vec<_>>()),
        "triangles": evidence.triangles.iter().take(if is_brief { 4 } else { usize::MAX }).map(|corners| corners.map(|corner| corner.map(f32::round))).collect::<Vec<_>>(),
        "bodies": shot.bodies().enumerate().filter(matters).map(|(_, named)| body(named)).collect::<Vec<_>>(),
        "seen": shot.seen_boxes.as_deref().map(packed),
        "knowsSeen": shot.seen.is_some(),
    })
}
