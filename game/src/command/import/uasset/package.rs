//! A package's summary, and its tables of names, imports and exports.

use std::cell::Cell;
use std::fs::File;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use hitreg::{FileError, files};

use super::bytes::Bytes;

const MAGIC: [u8; 4] = 0x9e2a_83c1_u32.to_le_bytes();
const MAX_FILE_MIB: u64 = 64;
/// This much holds any summary.
const START_BYTES: u64 = 16 << 10;
const MAX_ENTRIES: usize = 200_000;
/// That are read from one file. Each can hold a long name.
const MAX_VALUES: usize = 400_000;
/// The greatest depth of objects within objects.
const MAX_DEPTH: usize = 16;
const IS_COOKED: i32 = i32::MIN;
const IS_DEFAULT_OBJECT: i32 = 0x10;

/// The object versions that are read: engines 4.4 to 4.27, and 5.0 to 5.7.
const UE4_VERSIONS: RangeInclusive<i32> = 385..=522;
const UE5_VERSIONS: RangeInclusive<i32> = 1000..=1018;
/// The versions from which each thing is in a file.
pub(super) const UE4_STRUCT_GUID: i32 = 441;
const UE4_GATHERABLE_TEXT: i32 = 459;
const UE4_ASSET_FLAG: i32 = 485;
pub(super) const UE4_INNER_TAG: i32 = 500;
pub(super) const UE4_PROPERTY_GUID: i32 = 503;
const UE4_NAME_HASHES: i32 = 504;
const UE4_DEPENDENCIES: i32 = 507;
const UE4_TEMPLATE: i32 = 508;
pub(super) const UE4_MAP_TYPES: i32 = 509;
const UE4_LONG_SIZES: i32 = 511;
const UE4_LOCALIZATION_ID: i32 = 516;
const UE4_IMPORT_PACKAGE: i32 = 520;
const OPTIONAL_RESOURCES: i32 = 1003;
pub(super) const DOUBLES: i32 = 1004;
const NO_EXPORT_GUID: i32 = 1005;
const INHERITED_FLAG: i32 = 1006;
const ASSET_PATHS: i32 = 1007;
const SOFT_PATHS: i32 = 1008;
const SCRIPT_OFFSETS: i32 = 1010;
pub(super) const TAG_EXTENSIONS: i32 = 1011;
pub(super) const TYPE_TREES: i32 = 1012;
const SAVED_HASH: i32 = 1016;

/// One `.uasset` file.
#[derive(Default)]
pub(in crate::command::import) struct Package {
    bytes: Vec<u8>,
    pub(super) ue4_version: i32,
    /// 0 before engine 5.0.
    pub(super) ue5_version: i32,
    names: Vec<String>,
    soft_paths: Vec<Option<Reference>>,
    values_read: Cell<usize>,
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
    /// As in `SkeletalMesh`. It is empty for a soft reference.
    pub(in crate::command::import) class: String,
}

struct Summary {
    ue4_version: i32,
    ue5_version: i32,
    header_size: usize,
    /// Each table's count and offset.
    tables: [[usize; 2]; 4],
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
        let [names, soft_paths, imports, exports] = summary.tables;
        let ue4_version = summary.ue4_version;
        let ue5_version = summary.ue5_version;
        let mut package = Self { bytes, ue4_version, ue5_version, ..Self::default() };
        let since = |version: i32, size: usize| if ue5_version >= version { size } else { 0 };
        let since_ue4 = |version: i32, size: usize| if ue4_version >= version { size } else { 0 };
        package.names = package.table(names, |entry| {
            let name = entry.text()?;
            entry.take(since_ue4(UE4_NAME_HASHES, 4)).map(|_hashes| name)
        })?;
        package.soft_paths = package.table(soft_paths, |entry| package.soft_path(entry)).unwrap_or_default();
        let import_size = 28 + since_ue4(UE4_IMPORT_PACKAGE, 8) + since(OPTIONAL_RESOURCES, 4);
        package.imports = package.table(imports, |table| package.import(&mut table.part(import_size)?))?;
        let added = since(OPTIONAL_RESOURCES, 4) + since(INHERITED_FLAG, 4) + since(SCRIPT_OFFSETS, 16);
        let added_in_ue4 = [(UE4_ASSET_FLAG, 4), (UE4_DEPENDENCIES, 20), (UE4_TEMPLATE, 4), (UE4_LONG_SIZES, 8)];
        let added_in_ue4: usize = added_in_ue4.into_iter().map(|(version, size)| since_ue4(version, size)).sum();
        let export_size = 68 + added_in_ue4 + added - since(NO_EXPORT_GUID, 16);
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
        let [class, parent_class] = [entry.int()?, entry.int()?];
        entry.take(if self.ue4_version >= UE4_TEMPLATE { 4 } else { 0 })?;
        let outer = entry.int()?;
        let name = self.name(entry)?;
        let is_default_object = entry.int()? & IS_DEFAULT_OBJECT != 0;
        let read_size = if self.ue4_version >= UE4_LONG_SIZES { Bytes::long_size } else { Bytes::size };
        let [size, offset] = [read_size(entry)?, read_size(entry)?];
        Ok(Export { name, class, parent_class, outer, is_default_object, body: offset..offset.saturating_add(size) })
    }

    /// A name is stored as its position among the names, and a number that is one more than any suffix.
    pub(super) fn name(&self, bytes: &mut Bytes) -> Result<String, FileError> {
        let [index, number] = [bytes.size()?, bytes.size()?];
        let name = self.names.get(index).ok_or_else(|| bytes.error(format_args!("there is no name {index}")))?;
        Ok(if number == 0 { name.clone() } else { format!("{name}_{}", number - 1) })
    }

    pub(in crate::command::import) fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    pub(super) fn count_value(&self, bytes: &Bytes) -> Result<(), FileError> {
        self.values_read.set(self.values_read.get() + 1);
        if self.values_read.get() > MAX_VALUES {
            Err(bytes.error(format_args!("it has over {MAX_VALUES} values")))
        } else {
            Ok(())
        }
    }

    /// Newer engines keep these in a table.
    pub(super) fn soft_reference(&self, bytes: &mut Bytes) -> Result<Option<Reference>, FileError> {
        if self.soft_paths.is_empty() {
            return self.soft_path(bytes);
        }
        Ok(self.soft_paths.get(bytes.size()?).cloned().flatten())
    }

    fn soft_path(&self, bytes: &mut Bytes) -> Result<Option<Reference>, FileError> {
        let mut path = self.name(bytes)?;
        if self.ue5_version >= ASSET_PATHS {
            path = format!("{path}.{}", self.name(bytes)?);
        }
        let _subobject = bytes.text()?;
        let parts = path.split_once('.').filter(|(package, _)| package.starts_with('/'));
        Ok(parts.map(|(package, name)| Reference {
            package: package.to_owned(),
            name: name.to_owned(),
            class: String::new(),
        }))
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
        Some(Reference { package: package.name.clone(), name: object.name.clone(), class: object.class.clone() })
    }

    /// As in `BoxComponent`. It is empty for a class of this package.
    pub(in crate::command::import) fn class_of(&self, export: &Export) -> &str {
        self.imported(export.class).map_or("", |class| &class.name)
    }

    pub(in crate::command::import) fn find_export(&self, class: &str) -> Option<&Export> {
        self.exports.iter().find(|export| self.class_of(export).eq_ignore_ascii_case(class))
    }

    pub(in crate::command::import) fn imports_of(&self, class: &str) -> impl Iterator<Item = Reference> {
        let found = self.imports.iter().enumerate().filter(move |(_, import)| import.class.eq_ignore_ascii_case(class));
        found.filter_map(|(index, _)| self.reference(-1 - index as i32))
    }

    /// The package's own object and the class of that, unless the class is one of the engine's.
    pub(in crate::command::import) fn data_asset(&self) -> Option<(&Export, Reference)> {
        let outermost = self.exports.iter().filter(|export| export.outer == 0);
        let mut classed = outermost.filter_map(|export| Some((export, self.reference(export.class)?)));
        classed.find(|(_, class)| !class.is_of_engine())
    }

    /// Where its asset has gone, if all that it has left is a redirector.
    pub(in crate::command::import) fn redirection(&self) -> Result<Option<Reference>, FileError> {
        let Some(redirector) = self.find_export("ObjectRedirector") else { return Ok(None) };
        let (_, mut rest) = self.read_object(redirector)?;
        Ok(self.reference(rest.int()?))
    }
}

impl Reference {
    pub(in crate::command::import) fn is_native(&self) -> bool {
        self.package.starts_with("/Script/")
    }

    pub(in crate::command::import) fn is_of_engine(&self) -> bool {
        ["/Script/Engine", "/Script/CoreUObject", "/Script/GameplayAbilities"].contains(&self.package.as_str())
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
        if (1..*UE4_VERSIONS.start()).contains(&ue4_version) {
            return Err(FileError::new("it was last saved before engine 4.4; save it again"));
        }
        let is_known = (-9..=-3).contains(&legacy) && UE4_VERSIONS.contains(&ue4_version);
        if !is_known || !(ue5_version == 0 || UE5_VERSIONS.contains(&ue5_version)) {
            let version = format!("its version is unknown ({legacy}, {ue4_version}, {ue5_version})");
            return Err(FileError::new(format_args!("{version}; save it with an engine from 4.4 to 5.7")));
        }

        let _licensee_version = bytes.int()?;
        let early_size =
            (ue5_version >= SAVED_HASH).then(|| bytes.take(20).and_then(|_hash| bytes.size())).transpose()?;
        for _custom_version in 0..bytes.size()? {
            bytes.take(20)?;
            if legacy > -6 {
                let _its_name = bytes.text()?;
            }
        }
        let header_size = early_size.map_or_else(|| bytes.size(), Ok)?;
        let _package_name = bytes.text()?;
        if bytes.int()? & IS_COOKED != 0 {
            return Err(cooked());
        }
        let names = [bytes.size()?, bytes.size()?];
        let soft_paths = if ue5_version >= SOFT_PATHS { [bytes.size()?, bytes.size()?] } else { [0, 0] };
        if ue4_version >= UE4_LOCALIZATION_ID {
            bytes.text()?;
        }
        bytes.take(if ue4_version >= UE4_GATHERABLE_TEXT { 8 } else { 0 })?;
        let exports = [bytes.size()?, bytes.size()?];
        let imports = [bytes.size()?, bytes.size()?];
        Ok(Self { ue4_version, ue5_version, header_size, tables: [names, soft_paths, imports, exports] })
    }
}
