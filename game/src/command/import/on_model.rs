//! Putting an imported rig on the bones of a glTF model.

use hitreg::nalgebra::{Isometry3, Vector2};
use hitreg::rig::Model;
use hitreg::{FileError, files};

use super::rig_draft::RigDraft;

/// What people add to a bone's name to name its shape.
const SHAPE_WORDS: [&str; 7] = ["hitbox", "collision", "collider", "box", "sphere", "capsule", "hit"];
/// Centimetres between which a head is, for anything that a player could be.
const HEAD_HEIGHTS: [f32; 2] = [20.0, 1000.0];
/// Those of a person, who fires from the game's usual height.
const HUMAN_HEAD_HEIGHTS: [f32; 2] = [140.0, 200.0];
const USUAL_HEAD_HEIGHT: f32 = 170.0;
/// Centimetres below which a whole set of shapes cannot be meant.
const LEAST_SIZE: f32 = 1.0;

type Words = &'static [&'static str];

/// Each clip that the game plays, with the words that must and must not be in a name, best first.
const GAITS: [(&str, &[Words], Words); 5] = [
    ("idle", &[&["idle"], &["stand"]], &["crouch", "sit", "swim"]),
    ("run", &[&["jog"], &["run"], &["walk"], &["sprint"]], &["crouch", "back", "bwd", "left", "right"]),
    ("crouch", &[&["crouch", "idle"], &["crouch"]], &[]),
    ("crouch_walk", &[&["crouch", "fwd"], &["crouch", "walk"], &["crouch", "forward"]], &[]),
    ("jump", &[&["jump", "loop"], &["fall"], &["jump"]], &["jack"]),
];

impl RigDraft {
    /// For Unreal's shapes, which are scaled as their bones are.
    pub(crate) fn on(mut self, model: &Model) -> Result<Self, FileError> {
        let names: Vec<&str> = model.bones().map(|(name, _)| name).collect();
        let all_scales = model.scales();
        let mut scales = Vec::new();
        for shape in &mut self.shapes {
            let find = |name: &str| names.iter().position(|bone| bone.eq_ignore_ascii_case(name));
            let stripped =
                SHAPE_WORDS.iter().fold(shape.bone.to_ascii_lowercase(), |name, word| name.replace(word, ""));
            let bone = match find(&shape.bone) {
                None if shape.has_no_socket => find(stripped.trim_matches('_')),
                found => found,
            };
            let unknown =
                || FileError::new(files::unknown("bone in the model called", &shape.bone, names.iter().copied()));
            let bone = bone.ok_or_else(unknown)?;
            if !names[bone].eq_ignore_ascii_case(&shape.bone) {
                names[bone].clone_into(&mut shape.bone);
            }
            scales.push(all_scales[bone].abs());
        }
        if let Some(scale) = scales.iter().flatten().find(|scale| (*scale - 1.0).abs() > 1e-3) {
            let sizes = self.shapes.iter().zip(&scales).map(|(shape, scale)| shape.form.size() * scale.max());
            if sizes.fold(0.0, f32::max) < LEAST_SIZE {
                self.notes
                    .push(format!("the model scales its bones by {scale}, which the shapes are too small to follow"));
            } else {
                self.notes.push(format!("the shapes are scaled as the model's bones are, such as by {scale}"));
                self.shapes.iter_mut().zip(&scales).try_for_each(|(shape, &scale)| shape.scale(scale))?;
            }
        }
        self.moved_by(model)
    }

    /// Picks clips by their names, the bones that bend to aim, and the way that it faces.
    pub(super) fn moved_by(mut self, model: &Model) -> Result<Self, FileError> {
        let bones: Vec<(&str, Option<usize>)> = model.bones().collect();
        let poses = model.pose(None, 0.0)?;
        self.find_spine(&bones);
        self.check_height(&bones, &poses);
        self.model_yaw = yaw_of_toes(&bones, &poses);
        let picked =
            GAITS.iter().filter_map(|&(gait, wanted, unwanted)| Some((gait, pick_clip(model, wanted, unwanted)?)));
        self.clips = picked.collect();
        if let (true, Some((only, _))) = (self.clips.is_empty(), model.clips().next()) {
            self.clips.push(("run", only.to_owned()));
        }
        self.notes.extend(self.clips.iter().map(|(gait, clip)| format!("{gait} plays the clip {clip:?}")));
        Ok(self)
    }

    fn check_height(&mut self, bones: &[(&str, Option<usize>)], poses: &[Isometry3<f32>]) {
        let Some(head) = self.shapes.iter().find(|shape| shape.group == "head") else { return };
        let Some(bone) = bones.iter().position(|(name, _)| name.eq_ignore_ascii_case(&head.bone)) else { return };
        let height = poses[bone].translation.z + (poses[bone].rotation * head.location).z;
        if !(HEAD_HEIGHTS[0]..=HEAD_HEIGHTS[1]).contains(&height) {
            let shown = if poses[bone].translation.z > HEAD_HEIGHTS[1] { poses[bone].translation.z } else { height };
            let factor = 10_f32.powi((USUAL_HEAD_HEIGHT / shown).log10().round() as i32);
            let advice = match shown > 0.0 {
                true => format!("if its unit is not the metre, import it with --scale {factor}"),
                false => "set the rig's `location` and `rotation` so that it stands on the floor".to_owned(),
            };
            self.warnings.push(format!("its head is {} m up; {advice}", (shown * 10.0).round() / 1000.0));
        } else if !(HUMAN_HEAD_HEIGHTS[0]..=HUMAN_HEAD_HEIGHTS[1]).contains(&height) {
            self.muzzle = Some((head.bone.clone(), head.location));
            self.notes.push(format!("its head is {height:.0} cm up, so it fires from there and not from 155 cm"));
        }
    }
}

/// The way that its toes point from their feet, to a quarter turn.
fn yaw_of_toes(bones: &[(&str, Option<usize>)], poses: &[Isometry3<f32>]) -> Option<f32> {
    let is_toe =
        |name: &str| ["toe", "ball_"].iter().any(|word| name.to_lowercase().replace("eyeball", "").contains(word));
    let toes = bones.iter().zip(poses).filter(|((name, _), _)| is_toe(name));
    let ways =
        toes.filter_map(|(&(_, parent), pose)| Some(pose.translation.vector - poses[parent?].translation.vector));
    let way: Vector2<f32> = ways.map(|way| way.xy()).sum();
    way.try_normalize(1e-3).map(|way| (way.y.atan2(way.x).to_degrees() / 90.0).round() * 90.0)
}

/// The shortest name that has every word of the best set that any has.
fn pick_clip(model: &Model, wanted: &[Words], unwanted: Words) -> Option<String> {
    wanted.iter().find_map(|words| {
        let fits = |name: &&str| {
            let has = |word: &&str| name.to_lowercase().contains(word);
            words.iter().all(has) && !unwanted.iter().any(has)
        };
        model.clips().map(|(name, _)| name).filter(fits).min_by_key(|name| name.len()).map(str::to_owned)
    })
}
