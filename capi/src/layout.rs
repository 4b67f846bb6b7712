//! The names and shapes of a kind of character.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use hitreg::limits::MAX_HITBOXES;
use hitreg::rapier3d::prelude::{SharedShape, Vector};
use hitreg::{Axis, Hitbox, Layout};

use crate::arguments::{HitregReserved, choice, items, text};
use crate::object::{Object, create, destroy, opaque};
use crate::space::{HitregTransform, HitregVec3, Origin};
use crate::status::{Error, Fallible, HitregStatus};

/// The most hitboxes in a layout.
pub const HITREG_MAX_HITBOXES: usize = 128;
/// The bytes that hold the name of a hitbox or of a hit group, with the zero that ends it.
pub const HITREG_NAME_SIZE: usize = 64;

const _: () = assert!(HITREG_MAX_HITBOXES == MAX_HITBOXES);

/// The shape of a hitbox, which says how its extent is read.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregShape {
    /// The extent is its half sizes.
    Box,
    /// A ball, whose radius is the extent's x.
    Sphere,
    /// A capsule lies along its `axis`. Its radius is the extent's x, and z is its half height with one cap, as in Unreal.
    Capsule,
}

/// One of a hitbox's own three axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregAxis {
    /// The first.
    X,
    /// The one that a capsule lies along in Godot and Unity.
    Y,
    /// The one that a capsule lies along in Unreal.
    Z,
}

/// One named part of a character, as Unreal's UBoxComponent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregHitbox {
    /// Names ignore ASCII case.
    pub name: *const c_char,
    /// The hitbox's hit group. The default of NULL gives "head" to a hitbox of that name, and "body" to the rest.
    pub group: *const c_char,
    /// A HitregShape. Default: a box.
    pub shape: u32,
    /// Whether it only blocks, as a door or a shield does. Cover keeps its size when it is posed.
    pub is_cover: bool,
    /// The HitregAxis that a capsule lies along. Default: Z.
    pub axis: u8,
    /// The hitbox's size, as its shape says.
    pub extent: HitregVec3,
    /// Where hitreg_character_place() puts it, relative to the root.
    pub offset: HitregTransform,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// A set of hitboxes. Make one for each kind of character.
pub struct HitregLayout(Object<Layout>);

opaque!(HitregLayout, Layout, "layout");

impl HitregHitbox {
    /// # Safety
    ///
    /// Its name and group are null or are strings.
    unsafe fn hitbox(&self) -> Fallible<Hitbox> {
        self.reserved.check("hitbox")?;
        // SAFETY: the caller vouches for it.
        let name = short(unsafe { text(self.name, "name") }?)?;
        let shape = choice(self.shape, &[HitregShape::Box, HitregShape::Sphere, HitregShape::Capsule], "shape")?;
        let axis = choice(self.axis.into(), &[Axis::X, Axis::Y, Axis::Z], "axis")?;
        let extent = self.extent.vector();
        let mut hitbox = match shape {
            HitregShape::Box => Hitbox::cuboid(name, extent),
            HitregShape::Sphere => Hitbox::sphere(name, extent.x),
            HitregShape::Capsule => Hitbox::capsule(name, extent.x, extent.z).along(axis),
        };
        if self.is_cover {
            // rapier takes any numbers, so they are checked as a hitbox's first.
            Layout::new([hitbox])?;
            let solid = match shape {
                HitregShape::Box => SharedShape::cuboid(extent.x, extent.y, extent.z),
                HitregShape::Sphere => SharedShape::ball(extent.x),
                HitregShape::Capsule => {
                    let end = Vector::AXES[axis as usize] * (extent.z - extent.x);
                    SharedShape::capsule(-end, end, extent.x)
                }
            };
            hitbox = Hitbox::cover(name, solid);
        }
        if !self.group.is_null() {
            // SAFETY: the caller vouches for it.
            hitbox = hitbox.in_group(short(unsafe { text(self.group, "group") }?)?);
        }
        Ok(hitbox.at(Origin::default().pose(&self.offset)))
    }
}

fn short(name: &str) -> Fallible<&str> {
    if name.len() >= HITREG_NAME_SIZE {
        return Err(Error::bad(format_args!("a name has over {} bytes: {name:?}", HITREG_NAME_SIZE - 1)));
    }
    Ok(name)
}

/// A box with no name and no size, at the root.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_hitbox() -> HitregHitbox {
    HitregHitbox {
        name: std::ptr::null(),
        group: std::ptr::null(),
        shape: HitregShape::Box as u32,
        is_cover: false,
        axis: HitregAxis::Z as u8,
        extent: HitregVec3::default(),
        offset: HitregTransform::IDENTITY,
        reserved: HitregReserved::NEW,
    }
}

/// Like every create call, it sets its last argument to NULL if it fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_layout_create(
    hitboxes: *const HitregHitbox,
    count: usize,
    layout: Option<&mut MaybeUninit<*mut HitregLayout>>,
) -> HitregStatus {
    create(layout, || {
        // SAFETY: the header has the caller pass an array of that count.
        let given = unsafe { items(hitboxes, count, MAX_HITBOXES, "hitboxes") }?;
        let mut hitboxes = Vec::new();
        for (index, hitbox) in given.iter().enumerate() {
            // SAFETY: the header has the caller put strings in it.
            hitboxes.push(unsafe { hitbox.hitbox() }.map_err(|error| error.within("hitboxes", index))?);
        }
        Ok(Layout::new(hitboxes)?)
    })
}

/// Characters who have the layout keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_layout_destroy(layout: *mut HitregLayout) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(layout) }
}
