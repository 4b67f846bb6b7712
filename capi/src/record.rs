//! The file of shots that `hitreg explain` reads.

use std::ffi::{c_char, c_void};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;

use hitreg::record::{RecordWriter, ShotRecord, Units};

use crate::arguments::{Context, HitregReserved, given, text};
use crate::names::{HitregNameOf, NameSource};
use crate::object::{Object, create, destroy, opaque};
use crate::space::{HitregVec3, units};
use crate::status::{Error, Fallible, HitregStatus};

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
    pub(crate) file: RecordFile,
    pub(crate) units: Units,
    pub(crate) names: NameSource,
}

pub(crate) struct RecordFile {
    writer: RecordWriter<File>,
    path: String,
}

impl RecordFile {
    pub(crate) fn create(path: &str) -> Fallible<Self> {
        let writer = File::create_new(path).and_then(RecordWriter::new).map_err(|error| unwritten(path, &error))?;
        Ok(Self { writer, path: path.to_owned() })
    }

    pub(crate) fn write(&mut self, shot: &ShotRecord) -> Fallible {
        self.writer.write(shot).map_err(|error| unwritten(&self.path, &error))
    }
}

fn unwritten(path: &str, error: &io::Error) -> Error {
    Error::new(HitregStatus::Io, format_args!("{path}: {error}"))
}

impl HitregRecordSettings {
    fn open(&self) -> Fallible<OpenRecord> {
        self.reserved.check("record_settings")?;
        // SAFETY: these settings come only from C, where the header has the caller put strings in them.
        let (path, unit) = unsafe { (text(self.path, "path")?, text(self.unit, "unit")?) };
        Ok(OpenRecord {
            units: units(unit, self.centimetres, self.up, self.is_right_handed)?,
            file: RecordFile::create(path)?,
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
