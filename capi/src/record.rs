//! The file of shots that `hitreg explain` reads.

use std::ffi::{c_char, c_void};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;

use hitreg::record::{RecordWriter, Units};

use crate::arguments::{Context, HitregReserved, given, text};
use crate::notes::{HitregNotes, NameSource};
use crate::object::{Mut, Object, create, destroy, opaque, read, write};
use crate::space::HitregVec3;
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::viewpoint::{HitregViewpoint, Sight};
use crate::world::{HitregId, HitregWorld};

/// Gives the name of a character, who may have left, or NULL. The text is copied before the next callback.
pub type HitregNameOf = Option<extern "C" fn(context: *mut c_void, id: HitregId) -> *const c_char>;

/// Where a record goes, and the words that it speaks in. Its positions are relative to the world's origin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregRecordSettings {
    /// A file that does not exist yet.
    pub path: *const c_char,
    /// How your unit of length is written. Default: "cm".
    pub unit: *const c_char,
    /// How many centimetres it is. Default: 1.
    pub centimetres: f64,
    /// Default: Z.
    pub up: HitregVec3,
    /// Godot's world is, and Unreal's is not. Default: false.
    pub is_right_handed: bool,
    /// If it is NULL or gives NULL, a character is named by its id.
    pub name_of: HitregNameOf,
    /// For `name_of`. It may be NULL, and must otherwise outlast the writer and all of its notes.
    pub context: *mut c_void,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// A file of shots, which the command `hitreg explain` reads.
pub struct HitregRecordWriter(Object<OpenRecord>);

opaque!(HitregRecordWriter, OpenRecord, "writer");

pub(crate) struct OpenRecord {
    writer: RecordWriter<File>,
    path: String,
    pub(crate) units: Units,
    pub(crate) names: NameSource,
}

fn unwritten(path: &str, error: &io::Error) -> Error {
    Error::new(HitregStatus::Io, format_args!("{path}: {error}"))
}

impl HitregRecordSettings {
    fn open(&self) -> Fallible<OpenRecord> {
        self.reserved.check("record_settings")?;
        // SAFETY: these settings come only from C, where the header has the caller put strings in them.
        let (path, unit) = unsafe { (text(self.path, "path")?, text(self.unit, "unit")?) };
        let units = Units::new(unit, self.centimetres as f32, self.up.vector());
        let units =
            units.ok_or_else(|| Error::bad("`centimetres` must be from 0.001 to 100000, and `up` a direction"))?;
        Ok(OpenRecord {
            writer: File::create_new(path).and_then(RecordWriter::new).map_err(|error| unwritten(path, &error))?,
            path: path.to_owned(),
            units: if self.is_right_handed { units } else { units.left_handed() },
            names: NameSource { name_of: self.name_of, context: Context(self.context) },
        })
    }
}

/// Unreal's units, and no path.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_record_settings() -> HitregRecordSettings {
    HitregRecordSettings {
        path: std::ptr::null(),
        unit: c"cm".as_ptr(),
        centimetres: 1.0,
        up: HitregVec3 { x: 0.0, y: 0.0, z: 1.0 },
        is_right_handed: false,
        name_of: None,
        context: std::ptr::null_mut(),
        reserved: HitregReserved::NEW,
    }
}

/// Makes the file.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_record_writer_create(
    settings: Option<&HitregRecordSettings>,
    writer: Option<&mut MaybeUninit<*mut HitregRecordWriter>>,
) -> HitregStatus {
    create(writer, || given(settings, "settings")?.open())
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_record_writer_destroy(writer: *mut HitregRecordWriter) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(writer) }
}

/// Appends a shot, with the frames and walls that bear on it. Call it when nothing more can happen to the shot, and while
/// its moment is still in the history. It takes up to a millisecond, and waits for the disk.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_record_writer_write(
    writer: Mut<HitregRecordWriter>,
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    notes: Option<&HitregNotes>,
) -> HitregStatus {
    run(|| {
        let record = &mut *write(writer)?;
        let world = read(world)?;
        let sight = Sight::new(viewpoint, &world.scene)?;
        let mut shot = read(notes)?.shot.clone();
        shot.gather_evidence(|time| sight.past_at(&world.timeline, time), &record.names.in_scene(&world.scene));
        record.writer.write(&shot.finish()).map_err(|error| unwritten(&record.path, &error))
    })
}
