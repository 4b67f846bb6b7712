//! Posing the characters of a snapshot, rigidly, box by box or on a rig.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

use hitreg::nalgebra::Isometry3;
use hitreg::rig::{Animation, Rig};
use hitreg::{Actor, LagCompensation, Layout, PlayerId, PoseError, Stage};

use crate::arguments::{finite, given, text};
use crate::characters::HitregBox;
use crate::layout::HitregLayout;
use crate::object::{Object, create, destroy, opaque, read};
use crate::space::{HitregTransform, Origin};
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::world::HitregId;

/// On a stage, an id below this is a character's, which takes damage. From here on it is a prop's, such as a door of cover.
pub const HITREG_FIRST_PROP: u64 = 4_294_967_296;

/// Hitboxes on a skeleton, with its clips.
pub struct HitregRig(Object<Rig>);

opaque!(HitregRig, Rig, "rig");

/// The characters of one snapshot. Use it only in the callback that is given it, on that thread. Whoever is posed for
/// the first time has joined, and whoever is not posed has left.
pub struct HitregStage<'a> {
    stage: RefCell<&'a mut Stage>,
    origin: Origin,
    /// The first, which the end reports even if the callback has not looked.
    failure: Cell<Option<PoseError>>,
}

/// Gives where the bone of that name is in the world.
pub type HitregBoneOf = Option<extern "C" fn(context: *mut c_void, bone: *const c_char) -> HitregTransform>;

pub(crate) fn id_of(actor: Actor) -> HitregId {
    match actor {
        Actor::Character(id) => id.0.into(),
        Actor::Prop(number) => number,
    }
}

impl<'a> HitregStage<'a> {
    pub(crate) fn lend(stage: &'a mut Stage, origin: Origin, pose: impl FnOnce(&Self)) -> Result<(), PoseError> {
        let lent = Self { stage: RefCell::new(stage), origin, failure: Cell::new(None) };
        pose(&lent);
        lent.failure.take().map_or(Ok(()), Err)
    }

    fn pose(
        &self,
        id: HitregId,
        layout: &Layout,
        root: Option<&HitregTransform>,
        pose: impl FnOnce(&mut LagCompensation, Isometry3<f32>) -> Result<(), PoseError>,
    ) -> Fallible {
        let root = self.origin.pose(given(root, "root")?);
        let busy = |_| Error::new(HitregStatus::Busy, "another call is using the stage");
        let mut stage = self.stage.try_borrow_mut().map_err(busy)?;
        let actor = u32::try_from(id).map_or(Actor::Prop(id), |id| PlayerId(id).into());
        let note = |error: &PoseError| self.failure.set(self.failure.take().or(Some(error.clone())));
        let character = stage.component(actor, || LagCompensation::new(layout));
        if !character.has_layout(layout) {
            character.set_layout(layout);
        }
        Ok(pose(character, root).inspect_err(note)?)
    }
}

/// Reads a rig file, and any model that it names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_rig_load(
    path: *const c_char,
    rig: Option<&mut MaybeUninit<*mut HitregRig>>,
) -> HitregStatus {
    // SAFETY: the header has the caller pass a string.
    create(rig, || Ok(Rig::load(unsafe { text(path, "path") }?)?))
}

/// Characters who have the rig keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_rig_destroy(rig: *mut HitregRig) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(rig) }
}

/// Poses a character rigidly, with each hitbox at its offset from `root`.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_stage_place(
    stage: Option<&HitregStage>,
    id: HitregId,
    layout: Option<&HitregLayout>,
    root: Option<&HitregTransform>,
) -> HitregStatus {
    run(|| given(stage, "stage")?.pose(id, &*read(layout)?, root, |character, root| character.place(root)))
}

/// Poses each hitbox in world space, in the layout's order. `root` is the character's position and facing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_stage_pose(
    stage: Option<&HitregStage>,
    id: HitregId,
    layout: Option<&HitregLayout>,
    root: Option<&HitregTransform>,
    boxes: *const HitregBox,
    count: usize,
) -> HitregStatus {
    run(|| {
        let stage = given(stage, "stage")?;
        // SAFETY: the header has the caller pass an array of that count.
        let boxes = unsafe { HitregBox::convert_all(boxes, count, stage.origin) }?;
        stage.pose(id, &*read(layout)?, root, |character, root| character.pose(root, &boxes))
    })
}

/// Poses a character in one of the rig's clips, `seconds` after that began, and looking `pitch` degrees upwards. With a
/// `clip` of NULL it stands at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_stage_animate(
    stage: Option<&HitregStage>,
    id: HitregId,
    rig: Option<&HitregRig>,
    root: Option<&HitregTransform>,
    clip: *const c_char,
    seconds: f64,
    pitch: f64,
) -> HitregStatus {
    run(|| {
        let rig = read(rig)?;
        if rig.lacks_poses() {
            return Err(Error::bad("the rig does not say where its bones are; call hitreg_stage_pose_bones()"));
        }
        let mut animation = Animation::default();
        if !clip.is_null() {
            // SAFETY: the header has the caller pass a string.
            let name = unsafe { text(clip, "clip") }?;
            let clip = rig.clip(name).ok_or_else(|| Error::bad(format_args!("the rig has no clip named {name:?}")))?;
            animation = Animation::playing(clip, finite(seconds, "seconds")?);
        }
        let animation = animation.aiming(finite(pitch, "pitch")? as f32);
        given(stage, "stage")?.pose(id, rig.layout(), root, |character, root| rig.animate(character, root, &animation))
    })
}

/// Poses a rig's hitboxes on the bones of your own animation. `context` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_stage_pose_bones(
    stage: Option<&HitregStage>,
    id: HitregId,
    rig: Option<&HitregRig>,
    root: Option<&HitregTransform>,
    bone_of: HitregBoneOf,
    context: *mut c_void,
) -> HitregStatus {
    run(|| {
        let (stage, rig, bone_of) = (given(stage, "stage")?, read(rig)?, given(bone_of, "bone_of")?);
        let bone = |name: &str| stage.origin.pose(&bone_of(context, CString::new(name).unwrap_or_default().as_ptr()));
        stage.pose(id, rig.layout(), root, |character, root| rig.pose(character, root, bone))
    })
}
