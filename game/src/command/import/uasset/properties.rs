//! An object's tagged properties, which are its differences from its template.

use hitreg::FileError;

use super::bytes::Bytes;
use super::package::{Export, Package, Reference, TAG_EXTENSIONS, TYPE_TREES};

const MAX_PROPERTIES: usize = 4096;
/// Of the type of one property, such as a map from an enum to a struct.
const MAX_TYPE_NAMES: usize = 64;
const GUID_BYTES: usize = 16;
/// A tag's flags, from engine 5.4 on.
const HAS_INDEX: u8 = 1;
const HAS_GUID: u8 = 2;
const HAS_EXTENSION: u8 = 4;
const IS_TRUE: u8 = 16;

/// What a property holds, if that is of a kind that we read.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::command::import) enum Value {
    Number(f64),
    Flag(bool),
    /// A name or an enumerator.
    Name(String),
    /// A vector, or a rotator's pitch, yaw and roll.
    Triple([f64; 3]),
    /// `None` for no object, or one of the same package.
    Object(Option<Reference>),
}

type Properties = Vec<(String, Value)>;

struct Tag {
    kind: String,
    /// The name of a struct or an enum.
    inner: String,
    size: usize,
    index: i32,
    is_true: bool,
}

impl Package {
    pub(in crate::command::import) fn properties(&self, export: &Export) -> Result<Properties, FileError> {
        self.read_object(export).map(|(properties, _)| properties)
    }

    /// Also returns what its class has written after its properties.
    pub(super) fn read_object(&self, export: &Export) -> Result<(Properties, Bytes<'_>), FileError> {
        let mut bytes = self.body(export)?;
        if self.ue5_version >= TAG_EXTENSIONS && bytes.byte()? != 0 {
            return Err(bytes.error(format_args!("{} uses overridable serialization, which is not read", export.name)));
        }
        let mut properties = Properties::new();
        for _ in 0..MAX_PROPERTIES {
            let name = self.name(&mut bytes)?;
            if name.eq_ignore_ascii_case("None") {
                let has_guid = bytes.left() >= 4 && bytes.int()? != 0;
                bytes.take(if has_guid { GUID_BYTES } else { 0 })?;
                return Ok((properties, bytes));
            }
            let tag = if self.ue5_version >= TYPE_TREES { self.tag(&mut bytes)? } else { self.old_tag(&mut bytes)? };
            let value = self.value(&tag, bytes.part(tag.size)?)?;
            properties.extend(value.filter(|_| tag.index == 0).map(|value| (name, value)));
        }
        Err(bytes.error(format_args!("{} has over {MAX_PROPERTIES} properties", export.name)))
    }

    fn tag(&self, bytes: &mut Bytes) -> Result<Tag, FileError> {
        let mut names = Vec::new();
        let mut awaited = 1_usize;
        while awaited > 0 {
            names.push(self.name(bytes)?);
            awaited = (awaited - 1).saturating_add(bytes.size()?);
            if names.len() > MAX_TYPE_NAMES {
                return Err(bytes.error(format_args!("a property's type has over {MAX_TYPE_NAMES} parts")));
            }
        }
        let size = bytes.size()?;
        let flags = bytes.byte()?;
        let index = if flags & HAS_INDEX != 0 { bytes.int()? } else { 0 };
        bytes.take(if flags & HAS_GUID != 0 { GUID_BYTES } else { 0 })?;
        if flags & HAS_EXTENSION != 0 {
            no_extension(bytes)?;
        }
        let mut names = names.into_iter();
        let [kind, inner] = [(); 2].map(|()| names.next().unwrap_or_default());
        Ok(Tag { kind, inner, size, index, is_true: flags & IS_TRUE != 0 })
    }

    fn old_tag(&self, bytes: &mut Bytes) -> Result<Tag, FileError> {
        let kind = self.name(bytes)?;
        let size = bytes.size()?;
        let index = bytes.int()?;
        let mut tag = Tag { kind, inner: String::new(), size, index, is_true: false };
        match tag.kind.to_ascii_lowercase().as_str() {
            "boolproperty" => tag.is_true = bytes.byte()? != 0,
            "structproperty" => {
                tag.inner = self.name(bytes)?;
                bytes.take(GUID_BYTES)?;
            }
            "byteproperty" | "enumproperty" | "arrayproperty" | "setproperty" | "optionalproperty" => {
                tag.inner = self.name(bytes)?;
            }
            "mapproperty" => _ = [self.name(bytes)?, self.name(bytes)?],
            _ => {}
        }
        let has_guid = bytes.byte()? != 0;
        bytes.take(if has_guid { GUID_BYTES } else { 0 })?;
        if self.ue5_version >= TAG_EXTENSIONS {
            no_extension(bytes)?;
        }
        Ok(tag)
    }

    fn value(&self, tag: &Tag, mut bytes: Bytes) -> Result<Option<Value>, FileError> {
        let is_triple = ["Vector", "Rotator"].iter().any(|name| name.eq_ignore_ascii_case(&tag.inner));
        Ok(Some(match (tag.kind.to_ascii_lowercase().as_str(), tag.size) {
            ("boolproperty", _) => Value::Flag(tag.is_true),
            ("floatproperty" | "doubleproperty", size) => Value::Number(bytes.real(size == 8)?),
            ("intproperty", _) => Value::Number(bytes.int()?.into()),
            ("uint32property", _) => Value::Number(bytes.array().map(u32::from_le_bytes)?.into()),
            ("byteproperty", 1) => Value::Number(bytes.byte()?.into()),
            ("byteproperty" | "enumproperty" | "nameproperty", 8) => Value::Name(self.name(&mut bytes)?),
            ("objectproperty" | "classproperty" | "objectptrproperty", 4) => {
                Value::Object(self.reference(bytes.int()?))
            }
            ("structproperty", size @ (12 | 24)) if is_triple => Value::Triple(bytes.reals(size == 24)?),
            _ => return Ok(None),
        }))
    }
}

fn no_extension(bytes: &mut Bytes) -> Result<(), FileError> {
    if bytes.byte()? == 0 { Ok(()) } else { Err(bytes.error("a property has an extension, which is not read")) }
}
