//! Fitting boxes to a skinned mesh.

use hitreg::FileError;
use hitreg::nalgebra::{Isometry3, Matrix3, Point3, Rotation3, UnitQuaternion, Vector3};
use hitreg::rig::{Model, mirrored};

use super::rig_draft::{Form, RigDraft, Shape};

/// A bone whose part is shorter than this share of the model's height, like a finger, gives it to its parent.
const LEAST_SIZE: f32 = 0.08;

/// Words in the name of a bone that carries a thing which is held, and is no part of the body.
const HOLDERS: [&str; 4] = ["slot", "socket", "weapon", "attach"];

/// A box around some points, in some frame.
struct Fit {
    frame: Isometry3<f32>,
    low: Point3<f32>,
    high: Point3<f32>,
}

impl Fit {
    fn around(points: &[Point3<f32>], frame: Isometry3<f32>) -> Option<Self> {
        let local = || points.iter().map(|point| frame.inverse_transform_point(point));
        let (low, high) =
            (local().reduce(|low, point| low.inf(&point))?, local().reduce(|high, point| high.sup(&point))?);
        Some(Self { frame, low, high }).filter(|fit| fit.size().iter().all(|size| *size <= 1e6))
    }

    /// Along the bone's axes or the points' own, whichever is tighter.
    fn tightest(points: &[Point3<f32>], bone: Isometry3<f32>) -> Option<Self> {
        let on_bone = Self::around(points, bone)?;
        let mean = points.iter().map(|point| point.coords).sum::<Vector3<f32>>() / points.len() as f32;
        let spread: Matrix3<f32> =
            points.iter().map(|point| (point.coords - mean) * (point.coords - mean).transpose()).sum();
        let own = spread.try_symmetric_eigen(1e-6, 100).and_then(|eigen| {
            let (x, y) = (eigen.eigenvectors.column(0).into_owned(), eigen.eigenvectors.column(1).into_owned());
            let rotation = UnitQuaternion::from(Rotation3::from_basis_unchecked(&[x, y, x.cross(&y)]));
            Self::around(points, Isometry3::from_parts(bone.translation, rotation))
        });
        // The bone's axes are easier to edit, so they get the benefit of a tenth.
        Some(own.filter(|own| own.size().product() < 0.9 * on_bone.size().product()).unwrap_or(on_bone))
    }

    fn size(&self) -> Vector3<f32> {
        self.high - self.low
    }

    fn centre(&self) -> Point3<f32> {
        self.frame * (self.low + self.size() / 2.0)
    }
}

impl RigDraft {
    /// Fits a box to each bone of `model` that moves enough of its mesh, and picks clips for it.
    pub(crate) fn fit(model: &Model) -> Result<Self, FileError> {
        let mut draft = Self::default();
        boxes(model, &mut draft)?;
        draft.finished("the model has no mesh on its bones to fit hitboxes to")?.moved_by(model)
    }
}

fn boxes(model: &Model, draft: &mut RigDraft) -> Result<(), FileError> {
    let (bones, poses, mut vertices): (Vec<_>, _, _) =
        (model.bones().collect(), model.pose(None, 0.0)?, model.vertices()?);
    for (&(name, _), points) in bones.iter().zip(&mut vertices) {
        if !points.is_empty() && HOLDERS.iter().any(|word| name.to_ascii_lowercase().contains(word)) {
            draft.notes.push(format!("skipped {name}: by its name, it carries a thing that is held"));
            points.clear();
        }
    }
    let height = Fit::around(&vertices.concat(), Isometry3::identity()).map_or(0.0, |whole| whole.size().z);
    let mut fits = Vec::new();
    for (bone, &(_, parent)) in bones.iter().enumerate().rev() {
        let mut points = std::mem::take(&mut vertices[bone]);
        match (Fit::tightest(&points, poses[bone]), parent) {
            (None, _) => {}
            (Some(fit), Some(parent)) if fit.size().max() < height * LEAST_SIZE => vertices[parent].extend(points),
            _ => {
                // A coarse mesh may have one flat ring of vertices for a bone, so the box also spans its joints.
                let ends = fits.iter().map(|&(child, _)| child).filter(|&child: &usize| bones[child].1 == Some(bone));
                points.extend(ends.chain([bone]).map(|joint| Point3::from(poses[joint].translation.vector)));
                fits.extend(Fit::tightest(&points, poses[bone]).map(|fit| (bone, fit)));
            }
        }
    }
    fits.reverse();
    let scales = model.scales();
    let tenths = |vector: Vector3<f32>| vector.map(|part| (part * 10.0).round() / 10.0);
    for (bone, fit) in &fits {
        let name = bones[*bone].0;
        let pose = poses[*bone];
        let within = pose.inverse() * Isometry3::from_parts(fit.centre().into(), fit.frame.rotation);
        // A rig mirrors each hitbox with its bone.
        let within = mirrored(&within, &scales[*bone].map(f32::signum));
        let form = Form::Box(tenths(fit.size() / 2.0));
        draft.add(Shape::new(name, name, form, tenths(within.translation.vector), within.rotation.into()))?;
    }
    // Whatever its name, a part that hangs on a limb is one too.
    for (index, &(bone, _)) in fits.iter().enumerate() {
        let mut ancestors = std::iter::successors(bones[bone].1, |&above| bones[above].1);
        let carrier = ancestors.find_map(|above| fits.binary_search_by_key(&above, |&(fitted, _)| fitted).ok());
        if draft.shapes[index].group == "body" && carrier.is_some_and(|carrier| draft.shapes[carrier].group == "limb") {
            draft.shapes[index].group = "limb";
        }
    }
    let highest = (0..fits.len()).max_by(|&a, &b| fits[a].1.centre().z.total_cmp(&fits[b].1.centre().z));
    let has_head = draft.shapes.iter().any(|shape| shape.group == "head");
    if !has_head && let Some(highest) = highest {
        draft.shapes[highest].group = "head";
        draft
            .notes
            .push(format!("no bone is called head, so the highest box, on {}, is the head", bones[fits[highest].0].0));
    }
    Ok(())
}
