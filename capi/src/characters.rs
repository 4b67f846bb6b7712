//! Adding, posing and changing characters.

use std::ffi::c_char;

use hitreg::limits::MAX_HITBOXES;
use hitreg::{BoxInformation, LagCompensation};

use crate::arguments::{given, items, text};
use crate::layout::HitregLayout;
use crate::object::{Mut, read, write};
use crate::space::{HitregTransform, HitregVec3, Origin};
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::world::{HITREG_NOBODY, HitregId, HitregWorld, unknown};

/// The team that is none. The others are 0 to 255.
pub const HITREG_NO_TEAM: i32 = -1;

/// Where one hitbox is in the world and how large, as Unreal's FBoxInformation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregBox {
    /// The box's centre and orientation.
    pub transform: HitregTransform,
    /// As in its HitregHitbox.
    pub extent: HitregVec3,
}

impl HitregBox {
    /// # Safety
    ///
    /// `boxes` is null, or is an array of `count`.
    pub(crate) unsafe fn convert_all(
        boxes: *const Self,
        count: usize,
        origin: Origin,
    ) -> Fallible<Vec<BoxInformation>> {
        let convert = |placed: &Self| BoxInformation::new(origin.pose(&placed.transform), placed.extent.vector());
        // SAFETY: the caller vouches for it.
        Ok(unsafe { items(boxes, count, MAX_HITBOXES, "boxes") }?.iter().map(convert).collect())
    }
}

pub(crate) fn team(number: i32) -> Fallible<Option<u8>> {
    if number == HITREG_NO_TEAM {
        return Ok(None);
    }
    u8::try_from(number).map(Some).map_err(|_| Error::bad(format_args!("a team is from 0 to 255, and not {number}")))
}

fn change(
    world: Mut<HitregWorld>,
    id: HitregId,
    change: impl FnOnce(&mut LagCompensation, Origin) -> Fallible,
) -> Fallible {
    let scene = &mut write(world)?.scene;
    change(scene.roster.get_mut(&id).ok_or_else(|| unknown(id))?, scene.origin)
}

fn declare(world: Mut<HitregWorld>, id: HitregId, event: impl FnOnce(&mut LagCompensation)) -> Fallible {
    change(world, id, |character, _| {
        event(character);
        Ok(())
    })
}

/// Adds a character under an id that is not in use. It has no frames until it is posed and recorded.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_add(
    world: Mut<HitregWorld>,
    id: HitregId,
    layout: Option<&HitregLayout>,
) -> HitregStatus {
    run(|| {
        let roster = &mut write(world)?.scene.roster;
        let component = LagCompensation::new(&*read(layout)?);
        if id == HITREG_NOBODY || roster.get_mut(&id).is_some() {
            return Err(Error::bad(format_args!("the id {id} is in use")));
        }
        roster.insert(id, component);
        Ok(())
    })
}

/// Has a character leave. Its history stays for the window, where shots that saw it still meet it. The id is free at once.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_remove(world: Mut<HitregWorld>, id: HitregId) -> HitregStatus {
    run(|| if write(world)?.scene.roster.remove(&id) { Ok(()) } else { Err(unknown(id)) })
}

/// Poses a character rigidly, with each hitbox at its offset from `root`.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_place(
    world: Mut<HitregWorld>,
    id: HitregId,
    root: Option<&HitregTransform>,
) -> HitregStatus {
    run(|| change(world, id, |character, origin| Ok(character.place(origin.pose(given(root, "root")?))?)))
}

/// Poses each hitbox in world space, in the layout's order. `root` is the character's position and facing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_character_pose(
    world: Mut<HitregWorld>,
    id: HitregId,
    root: Option<&HitregTransform>,
    boxes: *const HitregBox,
    count: usize,
) -> HitregStatus {
    run(|| {
        change(world, id, |character, origin| {
            // SAFETY: the header has the caller pass an array of that count.
            let boxes = unsafe { HitregBox::convert_all(boxes, count, origin) }?;
            Ok(character.pose(origin.pose(given(root, "root")?), &boxes)?)
        })
    })
}

/// Declares that the next frame does not follow from the last, so the two are never blended.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_teleport(world: Mut<HitregWorld>, id: HitregId) -> HitregStatus {
    run(|| declare(world, id, LagCompensation::teleport))
}

/// Marks a character dead until it respawns. Shots pass through the dead.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_die(world: Mut<HitregWorld>, id: HitregId) -> HitregStatus {
    run(|| declare(world, id, LagCompensation::die))
}

/// Starts a new life. Like a teleport, it is never blended across.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_respawn(world: Mut<HitregWorld>, id: HitregId) -> HitregStatus {
    run(|| declare(world, id, LagCompensation::respawn))
}

/// Sets its team, which a viewpoint can leave out.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_set_team(world: Mut<HitregWorld>, id: HitregId, team: i32) -> HitregStatus {
    run(|| {
        let team = self::team(team)?;
        declare(world, id, |character| character.set_team(team))
    })
}

/// Says what it rides from the next frame on: another character of this world, or HITREG_NOBODY.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_set_vehicle(
    world: Mut<HitregWorld>,
    id: HitregId,
    vehicle: HitregId,
) -> HitregStatus {
    run(|| {
        let scene = &mut write(world)?.scene;
        let vehicle = scene.entity_or_nobody(vehicle)?;
        scene.roster.get_mut(&id).ok_or_else(|| unknown(id))?.set_vehicle(vehicle);
        Ok(())
    })
}

/// Changes its hitboxes. Frames with different sets of hitboxes are never blended.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_character_set_layout(
    world: Mut<HitregWorld>,
    id: HitregId,
    layout: Option<&HitregLayout>,
) -> HitregStatus {
    run(|| {
        let layout = read(layout)?;
        declare(world, id, |character| character.set_layout(&layout))
    })
}

/// Switches one hitbox off or on, from the next frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_character_set_enabled(
    world: Mut<HitregWorld>,
    id: HitregId,
    hitbox: *const c_char,
    is_enabled: bool,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass a string.
        let name = unsafe { text(hitbox, "hitbox") }?;
        change(world, id, |character, _| Ok(character.set_enabled(name, is_enabled)?))
    })
}
