//! An object's tagged properties, which are its differences from its template.

use hitreg::FileError;
use hitreg::nalgebra::UnitQuaternion;
use hitreg::unreal::Rotator;

use super::bytes::Bytes;
use super::package::{
    DOUBLES, Export, Package, TAG_EXTENSIONS, TYPE_TREES, UE4_INNER_TAG, UE4_MAP_TYPES, UE4_PROPERTY_GUID,
    UE4_STRUCT_GUID,
};
use super::value::{Properties, Value};

/// The most items of one object or struct, and of one list.
const MAX_PROPERTIES: usize = 4096;
/// The most names in the type of one property, such as a map from an enum to a struct.
const MAX_TYPE_NAMES: usize = 64;
/// The greatest depth of structs and lists within each other.
const MAX_DEPTH: usize = 12;
const GUID_BYTES: usize = 16;
/// A tag's flags, from engine 5.4 on.
const HAS_INDEX: u8 = 1;
const HAS_GUID: u8 = 2;
const HAS_EXTENSION: u8 = 4;
const IS_TRUE: u8 = 16;

struct Tag {
    /// The property's own type and then those of its items, or of its keys and values, in lower case.
    types: Vec<Type>,
    size: usize,
    index: i32,
    is_true: bool,
}

#[derive(Clone, Default)]
struct Type {
    /// As in `structproperty`.
    kind: String,
    /// The name of a struct.
    name: String,
}

impl Package {
    pub(in crate::command::import) fn properties(&self, export: &Export) -> Result<Properties, FileError> {
        self.read_object(export).map(|(properties, _)| properties)
    }

    /// A DataTable's rows follow its properties.
    pub(in crate::command::import) fn rows(&self, table: &Export) -> Result<Vec<(String, Properties)>, FileError> {
        let (_, mut bytes) = self.read_object(table)?;
        (0..bytes.size()?).map(|_| Ok((self.counted_name(&mut bytes)?, self.members(&mut bytes, 0)?))).collect()
    }

    /// Also returns what its class has written after its properties.
    pub(super) fn read_object(&self, export: &Export) -> Result<(Properties, Bytes<'_>), FileError> {
        let mut bytes = self.body(export)?;
        if self.ue5_version >= TAG_EXTENSIONS && bytes.byte()? != 0 {
            return Err(bytes.error(format_args!("{} uses overridable serialization, which is not read", export.name)));
        }
        let properties = self.members(&mut bytes, 0)?;
        let has_guid = bytes.left() >= 4 && bytes.int()? != 0;
        bytes.take(if has_guid { GUID_BYTES } else { 0 })?;
        Ok((properties, bytes))
    }

    fn counted_name(&self, bytes: &mut Bytes) -> Result<String, FileError> {
        self.count_value(bytes)?;
        self.name(bytes)
    }

    fn members(&self, bytes: &mut Bytes, depth: usize) -> Result<Properties, FileError> {
        let mut properties = Properties::new();
        for _ in 0..MAX_PROPERTIES {
            let name = self.counted_name(bytes)?;
            if name.eq_ignore_ascii_case("None") {
                return Ok(properties);
            }
            let tag = if self.ue5_version >= TYPE_TREES { self.tag(bytes)? } else { self.old_tag(bytes)? };
            // Many structs write themselves in ways of their own. The tag's size leads past those.
            let value = self.value(&tag, &mut bytes.part(tag.size)?, depth + 1);
            if let (Ok(value), 0) = (value, tag.index) {
                properties.push((name, value));
            }
        }
        Err(bytes.error(format_args!("an object has over {MAX_PROPERTIES} properties")))
    }

    fn tag(&self, bytes: &mut Bytes) -> Result<Tag, FileError> {
        let mut types: Vec<Type> = Vec::new();
        let mut awaited = 1_usize;
        for count in 0.. {
            if awaited == 0 {
                break;
            }
            if count == MAX_TYPE_NAMES {
                return Err(bytes.error(format_args!("a property's type has over {MAX_TYPE_NAMES} parts")));
            }
            let name = self.name(bytes)?.to_ascii_lowercase();
            awaited = (awaited - 1).saturating_add(bytes.size()?);
            match types.last_mut() {
                Some(last) if last.name.is_empty() && ["structproperty", "enumproperty"].contains(&&*last.kind) => {
                    last.name = name;
                }
                // An enum is followed by the number that holds it.
                Some(last) if last.kind == "enumproperty" && name == "byteproperty" => {}
                _ if name.ends_with("property") => types.push(Type { kind: name, name: String::new() }),
                _ => {}
            }
        }
        let size = bytes.size()?;
        let flags = bytes.byte()?;
        let index = if flags & HAS_INDEX != 0 { bytes.int()? } else { 0 };
        bytes.take(if flags & HAS_GUID != 0 { GUID_BYTES } else { 0 })?;
        if flags & HAS_EXTENSION != 0 {
            no_extension(bytes)?;
        }
        Ok(Tag { types, size, index, is_true: flags & IS_TRUE != 0 })
    }

    fn old_tag(&self, bytes: &mut Bytes) -> Result<Tag, FileError> {
        let next_type = |bytes: &mut Bytes| -> Result<Type, FileError> {
            Ok(Type { kind: self.name(bytes)?.to_ascii_lowercase(), name: String::new() })
        };
        let own = next_type(bytes)?;
        let mut tag = Tag { types: vec![own.clone()], size: bytes.size()?, index: bytes.int()?, is_true: false };
        match own.kind.as_str() {
            "boolproperty" => tag.is_true = bytes.byte()? != 0,
            "structproperty" => {
                tag.types[0].name = self.name(bytes)?.to_ascii_lowercase();
                bytes.take(if self.ue4_version >= UE4_STRUCT_GUID { GUID_BYTES } else { 0 })?;
            }
            "setproperty" | "mapproperty" if self.ue4_version < UE4_MAP_TYPES => {}
            "byteproperty" | "enumproperty" | "arrayproperty" | "setproperty" | "optionalproperty" => {
                tag.types.push(next_type(bytes)?);
            }
            "mapproperty" => tag.types.extend([next_type(bytes)?, next_type(bytes)?]),
            _ => {}
        }
        let has_guid = self.ue4_version >= UE4_PROPERTY_GUID && bytes.byte()? != 0;
        bytes.take(if has_guid { GUID_BYTES } else { 0 })?;
        if self.ue5_version >= TAG_EXTENSIONS {
            no_extension(bytes)?;
        }
        Ok(tag)
    }

    fn value(&self, tag: &Tag, bytes: &mut Bytes, depth: usize) -> Result<Value, FileError> {
        let type_at = |position: usize| tag.types.get(position).cloned().unwrap_or_default();
        let own = type_at(0);
        match own.kind.as_str() {
            _ if depth > MAX_DEPTH => Err(bytes.error("it is nested too deeply")),
            "boolproperty" => Ok(Value::Flag(tag.is_true)),
            "byteproperty" if tag.size == 1 => Ok(Value::Number(bytes.byte()?.into())),
            "arrayproperty" => {
                let count = count_of_items(bytes)?;
                let mut item = type_at(1);
                if item.kind == "structproperty" && self.ue4_version >= UE4_INNER_TAG && self.ue5_version < TYPE_TREES {
                    let _name = self.name(bytes)?;
                    item = self.old_tag(bytes)?.types.swap_remove(0);
                }
                (0..count).map(|_| self.item(&item, bytes, depth)).collect::<Result<_, _>>().map(Value::List)
            }
            "mapproperty" => {
                let [key, value] = [type_at(1), type_at(2)];
                for _removed in 0..count_of_items(bytes)? {
                    self.item(&key, bytes, depth)?;
                }
                let count = count_of_items(bytes)?;
                let entry = |_| Ok((name_of_key(self.item(&key, bytes, depth)?), self.item(&value, bytes, depth)?));
                (0..count).map(entry).collect::<Result<_, _>>().map(Value::Members)
            }
            _ => self.item(&own, bytes, depth),
        }
    }

    /// A value that needs no tag to be read.
    fn item(&self, Type { kind, name }: &Type, bytes: &mut Bytes, depth: usize) -> Result<Value, FileError> {
        self.count_value(bytes)?;
        Ok(match (kind.as_str(), name.as_str()) {
            ("floatproperty", _) => Value::Number(bytes.real(false)?),
            ("doubleproperty", _) => Value::Number(bytes.real(true)?),
            ("intproperty", _) => Value::Number(bytes.int()?.into()),
            ("uint32property", _) => Value::Number(bytes.array().map(u32::from_le_bytes)?.into()),
            ("uint16property", _) => Value::Number(bytes.array().map(u16::from_le_bytes)?.into()),
            ("int16property", _) => Value::Number(bytes.array().map(i16::from_le_bytes)?.into()),
            ("byteproperty" | "enumproperty" | "nameproperty", _) => Value::Name(self.name(bytes)?),
            ("objectproperty" | "classproperty" | "objectptrproperty", _) => {
                let reference = bytes.int()?;
                match self.exported(reference) {
                    Some(export) => Value::Sibling(export.name.clone()),
                    None => Value::Object(self.reference(reference)),
                }
            }
            ("softobjectproperty" | "softclassproperty", _) => Value::Object(self.soft_reference(bytes)?),
            ("structproperty", "vector" | "rotator") => Value::Triple(bytes.reals(self.ue5_version >= DOUBLES)?),
            ("structproperty", "quat") => {
                let parts = bytes.reals::<4>(self.ue5_version >= DOUBLES)?.map(|part| part as f32);
                let Rotator { pitch, yaw, roll } = UnitQuaternion::new_normalize(parts.into()).into();
                Value::Triple([pitch, yaw, roll].map(f64::from))
            }
            ("structproperty", "richcurvekey") => {
                let _modes = bytes.take(3)?;
                let [time, value, ..] = bytes.reals::<6>(false)?.map(Value::Number);
                Value::Members(vec![("Time".to_owned(), time), ("Value".to_owned(), value)])
            }
            ("structproperty", _) => Value::Members(self.members(bytes, depth)?),
            _ => return Err(bytes.error("its type is not read")),
        })
    }
}

fn count_of_items(bytes: &mut Bytes) -> Result<usize, FileError> {
    let count = bytes.size()?;
    if count > MAX_PROPERTIES { Err(bytes.error("a list is too long")) } else { Ok(count) }
}

/// A gameplay tag is a struct that holds its name.
fn name_of_key(key: Value) -> String {
    match key {
        Value::Name(name) => name,
        Value::Number(number) => number.to_string(),
        Value::Object(Some(reference)) => reference.name,
        Value::Members(members) => members.into_iter().next().map(|(_, first)| name_of_key(first)).unwrap_or_default(),
        _ => String::new(),
    }
}

fn no_extension(bytes: &mut Bytes) -> Result<(), FileError> {
    if bytes.byte()? == 0 { Ok(()) } else { Err(bytes.error("a property has an extension, which is not read")) }
}
