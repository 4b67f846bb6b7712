//! A rig that has been imported.

use hitreg::FileError;
use hitreg::limits::MAX_HITBOXES;
use hitreg::nalgebra::Vector3;
use hitreg::unreal::Rotator;

use super::uasset::Bone;

/// In the name of a bone that is part of a limb.
const LIMBS: [&str; 11] = ["ball_", "finger", "thumb", "arm", "hand", "thigh", "calf", "shin", "leg", "foot", "toe"];
/// The most bones that carry hitboxes and their ancestors, which must fit a rig file.
const MAX_BONES: usize = 1024;

/// Hitboxes that have been imported or fitted, to be saved as a rig file and edited.
#[derive(Clone, Debug, Default)]
pub(crate) struct RigDraft {
    pub(super) shapes: Vec<Shape>,
    pub(super) notes: Vec<String>,
    /// What can hardly be meant.
    pub(crate) warnings: Vec<String>,
    /// The way that a model faces, if its toes tell.
    pub(super) model_yaw: Option<f32>,
    /// What a model's lengths were multiplied by.
    pub(crate) model_scale: Option<f32>,
    pub(super) clips: Vec<(&'static str, String)>,
    /// The bone that it fires from and the place on it, if its size is not a person's.
    pub(super) muzzle: Option<(String, Vector3<f32>)>,
    /// From the head down.
    pub(super) aim_bones: Vec<String>,
    /// A reference pose with no scale, and where it came from.
    pub(super) skeleton: Option<(Vec<Bone>, String)>,
    pub(super) placement: Option<Placement>,
    /// Whether its numbers are written as they were read, and not to a thousandth.
    pub(super) is_exact: bool,
}

/// The place of a mesh, relative to its character's feet.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    pub(super) location: Vector3<f32>,
    pub(super) location_source: String,
    pub(super) rotation: Rotator,
    pub(super) rotation_source: String,
}

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) name: String,
    pub(super) bone: String,
    pub(super) group: &'static str,
    pub(super) form: Form,
    pub(super) location: Vector3<f32>,
    pub(super) rotation: Rotator,
    pub(super) sources: Sources,
    /// Whether its bone is only its own name.
    pub(super) has_no_socket: bool,
}

/// Where each value of a shape came from, if that is worth a comment.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources {
    pub(super) bone: String,
    pub(super) group: String,
    pub(super) size: String,
    pub(super) location: String,
    pub(super) rotation: String,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Box(Vector3<f32>),
    Sphere(f32),
    Capsule { radius: f32, length: f32 },
}

/// Each is a component of that size and with that `scale`, as Unreal scales them.
impl Form {
    pub(super) fn of_box(extent: Vector3<f32>, scale: Vector3<f32>) -> Self {
        Self::Box(extent.abs().component_mul(&scale))
    }

    pub(super) fn of_sphere(radius: f32, scale: Vector3<f32>) -> Self {
        Self::Sphere(radius * scale.min())
    }

    pub(super) fn of_capsule(radius: f32, half_height: f32, scale: Vector3<f32>) -> Self {
        let half_height = half_height.max(radius) * scale.z;
        let radius = (radius * scale.xy().max()).min(half_height);
        Self::Capsule { radius, length: 2.0 * (half_height - radius) }
    }

    pub(super) fn size(self) -> f32 {
        match self {
            Self::Box(extent) => extent.max(),
            Self::Sphere(radius) => radius,
            Self::Capsule { radius, length } => radius.max(length),
        }
    }
}

impl Shape {
    /// For one on a bone that has this `scale`. As in Unreal, its own rotation does not change which part counts.
    pub(super) fn scale(&mut self, scale: Vector3<f32>) -> Result<(), FileError> {
        let scale = scale.abs();
        self.location.component_mul_assign(&scale);
        self.form = match self.form {
            Form::Box(extent) => Form::of_box(extent, scale),
            Form::Sphere(radius) => Form::of_sphere(radius, scale),
            Form::Capsule { radius, length } => Form::of_capsule(radius, length / 2.0 + radius, scale),
        };
        self.check_size()
    }

    fn check_size(&self) -> Result<(), FileError> {
        let is_sound = self.form.size() <= 1e6 && self.location.amax() <= 1e6;
        if is_sound {
            Ok(())
        } else {
            Err(FileError::new(format_args!("the shape on {} is over 10 km in size", self.bone)))
        }
    }

    pub(super) fn new(name: &str, bone: &str, form: Form, location: Vector3<f32>, rotation: Rotator) -> Self {
        let names =
            format!("{name} {bone}").to_lowercase().replace("armature", "").replace("armor", "").replace("eyeball", "");
        let is_limb = LIMBS.iter().any(|limb| names.contains(limb));
        let group = if names.contains("head") {
            "head"
        } else if is_limb {
            "limb"
        } else {
            "body"
        };
        let name = name.trim().to_owned();
        let bone = bone.trim().to_owned();
        Self { name, bone, group, form, location, rotation, sources: Sources::default(), has_no_socket: false }
    }
}

impl RigDraft {
    pub(super) fn exact() -> Self {
        Self { is_exact: true, ..Self::default() }
    }

    pub(crate) fn has_bones(&self) -> bool {
        self.skeleton.is_some()
    }

    /// Picks the bones that bend to aim, of these names and parents.
    pub(super) fn find_spine(&mut self, bones: &[(&str, Option<usize>)]) {
        let head = self.shapes.iter().find(|shape| shape.group == "head");
        let head = head.and_then(|head| bones.iter().position(|(bone, _)| bone.eq_ignore_ascii_case(&head.bone)));
        let spine = std::iter::successors(head, |&bone| bones[bone].1).map(|bone| bones[bone].0.to_owned());
        self.aim_bones =
            spine.filter(|name| self.shapes.iter().any(|shape| shape.bone.eq_ignore_ascii_case(name))).collect();
        // The pelvis would tip the legs too.
        self.aim_bones.pop();
    }

    /// Keeps those of `bones` that carry its shapes. Their scales, and the mesh's `scale`, go into the lengths.
    pub(super) fn on_skeleton(
        mut self,
        bones: &[Bone],
        scale: Vector3<f32>,
        source: String,
    ) -> Result<Self, FileError> {
        let mut scales: Vec<Vector3<f32>> = Vec::new();
        for bone in bones {
            scales.push(bone.parent.map_or(scale, |parent| scales[parent]).component_mul(&bone.scale.abs()));
        }
        let mut is_needed = vec![false; bones.len()];
        for mut shape in std::mem::take(&mut self.shapes) {
            let Some(bone) = bones.iter().position(|bone| bone.name.eq_ignore_ascii_case(&shape.bone)) else {
                self.notes.push(format!("skipped {}: its skeleton has no bone called {}", shape.name, shape.bone));
                continue;
            };
            std::iter::successors(Some(bone), |&bone| bones[bone].parent).for_each(|bone| is_needed[bone] = true);
            shape.scale(scales[bone])?;
            self.shapes.push(shape);
        }

        let mut kept: Vec<Bone> = Vec::new();
        let mut positions = vec![0; bones.len()];
        for (index, bone) in bones.iter().enumerate().filter(|&(index, _)| is_needed[index]) {
            let location = bone.location.component_mul(&bone.parent.map_or(scale, |parent| scales[parent]));
            let is_repeat = kept.iter().any(|other| other.name.trim().eq_ignore_ascii_case(bone.name.trim()));
            let has_name = (1..=120).contains(&bone.name.trim().chars().count()) && !is_repeat;
            if kept.len() == MAX_BONES || !has_name || !location.iter().all(|part| part.abs() <= 1e6) {
                let limits = format!("up to {MAX_BONES} bones within 10 km, each with a name of its own");
                return Err(FileError::new(format_args!(
                    "a rig takes {limits}, which the bone {:?} breaks",
                    bone.name
                )));
            }
            if bone.scale.min() < 0.0 {
                self.notes.push(format!("the bone {} is mirrored, which was left out", bone.name));
            }
            positions[index] = kept.len();
            kept.push(Bone { parent: bone.parent.map(|parent| positions[parent]), location, ..bone.clone() });
        }
        self.find_spine(&kept.iter().map(|bone| (bone.name.as_str(), bone.parent)).collect::<Vec<_>>());
        self.notes.push("the rig stands still, in a reference pose; --model gives it animated bones".to_owned());
        self.skeleton = Some((kept, source));
        self.finished("none of its boxes is on a bone of its skeleton")
    }

    pub(super) fn finished(self, if_empty: &str) -> Result<Self, FileError> {
        let first_note = self.notes.first().map(|note| format!(" ({note})")).unwrap_or_default();
        if self.shapes.is_empty() { Err(FileError::new(format_args!("{if_empty}{first_note}"))) } else { Ok(self) }
    }

    pub(super) fn add(&mut self, mut shape: Shape) -> Result<(), FileError> {
        if self.shapes.len() == MAX_HITBOXES
            || !(1..=120).contains(&shape.bone.chars().count())
            || shape.name.chars().count() > 120
        {
            return Err(FileError::new(format_args!(
                "a rig takes {MAX_HITBOXES} shapes, each on a bone with a name of 1 to 120 characters"
            )));
        }
        shape.check_size()?;
        let is_free =
            |name: &String| !name.is_empty() && self.shapes.iter().all(|other| !other.name.eq_ignore_ascii_case(name));
        let mut names = std::iter::once(shape.name.clone()).chain((2..).map(|count| format!("{}_{count}", shape.name)));
        shape.name = names.find(is_free).expect("the names are endless");
        self.shapes.push(shape);
        Ok(())
    }

    /// What was skipped, changed or chosen.
    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }
}
