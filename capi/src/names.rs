//! What a host calls its characters.

use std::ffi::{CStr, c_char, c_void};

use hitreg::hecs::Entity;
use hitreg::record::Names;

use crate::arguments::Context;
use crate::world::{HITREG_NOBODY, HitregId, Scene};

/// Gives the name of a character, who may have left, or NULL. The text is copied before the next callback.
pub type HitregNameOf = Option<extern "C" fn(context: *mut c_void, id: HitregId) -> *const c_char>;

#[derive(Clone, Copy)]
pub(crate) struct NameSource {
    pub(crate) name_of: HitregNameOf,
    pub(crate) context: Context,
}

impl NameSource {
    pub(crate) fn name(self, id: HitregId) -> String {
        if id == HITREG_NOBODY {
            return "an unknown character".to_owned();
        }
        let name = self.name_of.map_or(std::ptr::null(), |name_of| name_of(self.context.pointer(), id));
        if name.is_null() {
            return format!("character {id}");
        }
        // SAFETY: it is not null, and the header has the callback give a string that lasts until the next one.
        unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned()
    }

    pub(crate) fn in_scene(self, scene: &Scene) -> impl Names {
        move |entity: Entity| self.name(scene.id(entity))
    }
}
