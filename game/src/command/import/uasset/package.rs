//! A package's summary, and its tables of names, imports and exports.

use std::fs::File;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use hitreg::{FileError, files};

use super::bytes::Bytes;

const MAGIC: [u8; 4] = 0x9e2a_83c1_u32.to_le_bytes();
const MAX_FILE_MIB: u64 = 64;
/// It holds any summary.
const START_BYTES: u64 = 16 << 10;
const MAX_ENTRIES: usize = 200_000;
/// Of objects within objects.
const MAX_DEPTH: usize = 16;
const IS_COOKED: i32 = i32::MIN;
const IS_DEFAULT_OBJECT: i32 = 0x10;

/// The object versions that are read: engines 4.22 to 4.27, and 5.0 to 5.7.
const UE4_VERSIONS: RangeInclusive<i32> = 517..=522;
const UE5_VERSIONS: RangeInclusive<i32> = 1000..=1018;
/// The versions from which each thing is in a file.
const UE4_IMPORT_PACKAGE: i32 = 520;
const OPTIONAL_RESOURCES: i32 = 1003;
pub(super) const DOUBLES: i32 = 1004;
const NO_EXPORT_GUID: i32 = 1005;
const INHERITED_FLAG: i32 = 1006;
const SOFT_PATHS: i32 = 1008;
const SCRIPT_OFFSETS: i32 = 1010;
pub(super) const TAG_EXTENSIONS: i32 = 1011;
pub(super) const TYPE_TREES: i32 = 1012;
const SAVED_HASH: i32 = 1016;

/// One `.uasset` file.
pub(in crate::command::import) struct Package {
    bytes: Vec<u8>,
    /// 0 before engine 5.0.
    pub(super) ue5_version: i32,
    names: Vec<String>,
    imports: Vec<Import>,
    pub(in crate::command::import) exports: Vec<Export>,
}

/// An object of another package, or that package itself.
struct Import {
    class: String,
    outer: i32,
    name: String,
}

/// An object of this package. A reference to one is its position plus 1, and to an import the negative of that.
pub(in crate::command::import) struct Export {
    pub(in crate::command::import) name: String,
    pub(in crate::command::import) class: i32,
    pub(in crate::command::import) parent_class: i32,
    pub(in crate::command::import) outer: i32,
    pub(in crate::command::import) is_default_object: bool,
    pub(in crate::command::import) body: Range<usize>,
}

/// An object in another package.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::command::import) struct Reference {
    /// As in `/Game/Weapons/BP_Pistol` or `/Script/Engine`.
    pub(in crate::command::import) package: String,
    pub(in crate::command::import) name: String,
}

struct Summary {
    ue4_version: i32,
    ue5_version: i32,
    header_size: usize,
    /// Each table's count and offset.
    tables: [[usize; 2]; 3],
}

impl Package {
    pub(in crate::command::import) fn load(path: &Path) -> Result<Self, FileError> {
        files::read_bytes(path, MAX_FILE_MIB).and_then(Self::parse).map_err(|error| error.in_file(path))
    }

    /// Reads only its tables, since a mesh or a texture may be very large.
    pub(in crate::command::import) fn load_tables(path: &Path) -> Result<Self, FileError> {
        let read = || {
            let mut file = File::open(path).map_err(FileError::new)?;
            let mut bytes = Vec::new();
            file.by_ref().take(START_BYTES).read_to_end(&mut bytes).map_err(FileError::new)?;
            let rest = (Summary::parse(&bytes)?.header_size as u64).min(MAX_FILE_MIB << 20).saturating_sub(START_BYTES);
            file.take(rest).read_to_end(&mut bytes).map_err(FileError::new)?;
            Self::parse(bytes)
        };
        read().map_err(|error| error.in_file(path))
    }

    pub(in crate::command::import) fn parse(bytes: Vec<u8>) -> Result<Self, FileError> {
        let summary = Summary::parse(&bytes)?;
        let [names, imports, exports] = summary.tables;
        let ue4_version = summary.ue4_version;
        let ue5_version = summary.ue5_version;
        let mut package = Self { bytes, ue5_version, names: Vec::new(), imports: Vec::new(), exports: Vec::new() };
        let since = |version: i32, size: usize| if ue5_version >= version { size } else { 0 };
        package.names = package.table(names, |entry| {
            let name = entry.text()?;
            entry.take(4).map(|_hashes| name)
        })?;
        let import_size = if ue4_version >= UE4_IMPORT_PACKAGE { 36 } else { 28 } + since(OPTIONAL_RESOURCES, 4);
        package.imports = package.table(imports, |table| package.import(&mut table.part(import_size)?))?;
        let added = since(OPTIONAL_RESOURCES, 4) + since(INHERITED_FLAG, 4) + since(SCRIPT_OFFSETS, 16);
        let export_size = 104 + added - since(NO_EXPORT_GUID, 16);
        package.exports = package.table(exports, |table| package.export(&mut table.part(export_size)?))?;
        Ok(package)
    }

    fn table<T>(
        &self,
        [count, offset]: [usize; 2],
        entry: impl Fn(&mut Bytes) -> Result<T, FileError>,
    ) -> Result<Vec<T>, FileError> {
        let mut bytes = Bytes::new(&self.bytes, offset);
        if count > MAX_ENTRIES {
            return Err(bytes.error(format_args!("a table has over {MAX_ENTRIES} entries")));
        }
        (0..count).map(|_| entry(&mut bytes)).collect()
    }

    fn import(&self, entry: &mut Bytes) -> Result<Import, FileError> {
        let _package_of_class = self.name(entry)?;
        Ok(Import { class: self.name(entry)?, outer: entry.int()?, name: self.name(entry)? })
    }

    fn export(&self, entry: &mut Bytes) -> Result<Export, FileError> {
        let [class, parent_class, _template, outer] = [entry.int()?, entry.int()?, entry.int()?, entry.int()?];
        let name = self.name(entry)?;
        let is_default_object = entry.int()? & IS_DEFAULT_OBJECT != 0;
        let [size, offset] = [entry.long_size()?, entry.long_size()?];
        Ok(Export { name, class, parent_class, outer, is_default_object, body: offset..offset.saturating_add(size) })
    }

    /// Its position among the names, and a number that is one more than any suffix.
    pub(super) fn name(&self, bytes: &mut Bytes) -> Result<String, FileError> {
        let [index, number] = [bytes.size()?, bytes.size()?];
        let name = self.names.get(index).ok_or_else(|| bytes.error(format_args!("there is no name {index}")))?;
        Ok(if number == 0 { name.clone() } else { format!("{name}_{}", number - 1) })
    }

    pub(super) fn body(&self, export: &Export) -> Result<Bytes<'_>, FileError> {
        Bytes::new(&self.bytes, export.body.start).part(export.body.len())
    }

    pub(in crate::command::import) fn size(&self) -> usize {
        self.bytes.len()
    }

    fn imported(&self, reference: i32) -> Option<&Import> {
        self.imports.get(usize::try_from(-1 - reference).ok()?)
    }

    pub(in crate::command::import) fn exported(&self, reference: i32) -> Option<&Export> {
        self.exports.get(usize::try_from(reference.checked_sub(1)?).ok()?)
    }

    /// `None` for no object, or one of this package.
    pub(in crate::command::import) fn reference(&self, reference: i32) -> Option<Reference> {
        let object = self.imported(reference)?;
        let mut outers = std::iter::successors(Some(object), |inner| self.imported(inner.outer)).take(MAX_DEPTH);
        let package = outers.find(|outer| outer.outer == 0)?;
        Some(Reference { package: package.name.clone(), name: object.name.clone() })
    }

    /// As in `BoxComponent`. It is empty for a class of this package.
    pub(in crate::command::import) fn class_of(&self, export: &Export) -> &str {
        self.imported(export.class).map_or("", |class| &class.name)
    }

    pub(in crate::command::import) fn find_export(&self, class: &str) -> Option<&Export> {
        self.exports.iter().find(|export| self.class_of(export).eq_ignore_ascii_case(class))
    }

    pub(in crate::command::import) fn find_import(&self, class: &str) -> Option<Reference> {
        let index = self.imports.iter().position(|import| import.class.eq_ignore_ascii_case(class))?;
        self.reference(-1 - index as i32)
    }

    /// Where its asset has gone, if all that it has left is a redirector.
    pub(in crate::command::import) fn redirection(&self) -> Result<Option<Reference>, FileError> {
        let Some(redirector) = self.find_export("ObjectRedirector") else { return Ok(None) };
        let (_, mut rest) = self.read_object(redirector)?;
        Ok(self.reference(rest.int()?))
    }
}

impl Summary {
    fn parse(start: &[u8]) -> Result<Self, FileError> {
        let cooked = || FileError::new("it is a cooked asset, from a packaged game; use the editor's project");
        if start.starts_with(b"version https://git-lfs") {
            return Err(FileError::new("it is a Git LFS pointer, and not the asset itself; run `git lfs pull`"));
        }
        if !start.starts_with(&MAGIC) {
            return Err(FileError::new(
                "it is not an asset as the editor saves them; one from a packaged game is cooked",
            ));
        }
        let mut bytes = Bytes::new(start, MAGIC.len());
        let [legacy, _ue3_version, ue4_version] = [bytes.int()?, bytes.int()?, bytes.int()?];
        let ue5_version = if legacy <= -8 { bytes.int()? } else { 0 };
        if (ue4_version, ue5_version) == (0, 0) {
            return Err(cooked());
        }
        let is_known = (-9..=-7).contains(&legacy) && UE4_VERSIONS.contains(&ue4_version);
        if !is_known || !(ue5_version == 0 || UE5_VERSIONS.contains(&ue5_version)) {
            let version = format!("its version is unknown ({legacy}, {ue4_version}, {ue5_version})");
            return Err(FileError::new(format_args!("{version}; save it with an engine from 4.26 to 5.7")));
        }

        let _licensee_version = bytes.int()?;
        let early_size =
            (ue5_version >= SAVED_HASH).then(|| bytes.take(20).and_then(|_hash| bytes.size())).transpose()?;
        let custom_versions = bytes.size()?;
        bytes.take(custom_versions.saturating_mul(20))?;
        let header_size = early_size.map_or_else(|| bytes.size(), Ok)?;
        let _package_name = bytes.text()?;
        if bytes.int()? & IS_COOKED != 0 {
            return Err(cooked());
        }
        let names = [bytes.size()?, bytes.size()?];
        bytes.take(if ue5_version >= SOFT_PATHS { 8 } else { 0 })?;
        let _localization = bytes.text()?;
        let _gatherable_text = bytes.take(8)?;
        let exports = [bytes.size()?, bytes.size()?];
        let imports = [bytes.size()?, bytes.size()?];
        Ok(Self { ue4_version, ue5_version, header_size, tables: [names, imports, exports] })
    }
}
