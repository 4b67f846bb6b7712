//! Finding a project's files, and putting its classes together from them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hitreg::{FileError, files};
use walkdir::{DirEntry, WalkDir};

use crate::command::import::class::{Blueprint, Class};
use crate::command::import::cpp::{Builder, Sources};
use crate::command::import::facts::{Fact, Facts};
use crate::command::import::uasset::{Package, Reference, Value};

const MAX_FILES: usize = 1_000_000;
const MAX_SOURCE_MIB: u64 = 4;
const MAX_ALL_SOURCES_MIB: usize = 64;
/// The longest chain of parents, and of redirectors that lead to each other.
const MAX_CHAIN: usize = 32;
const SETTINGS: &str = "DefaultEngine.ini";
/// Folders that hold nothing but what the engine has made, or actors that are placed in levels.
const SKIPPED: [&str; 7] = [
    "Binaries",
    "DerivedDataCache",
    "Intermediate",
    "Saved",
    "ThirdParty",
    "__ExternalActors__",
    "__ExternalObjects__",
];

/// The assets and C++ under one folder.
#[derive(Default)]
pub(crate) struct Project {
    /// By their package's name in lower case, as in `/game/weapons/bp_pistol`.
    pub(super) assets: BTreeMap<String, PathBuf>,
    pub(super) sources: Sources,
    /// What could not be read.
    pub(super) notes: Vec<String>,
}

impl Project {
    pub(crate) fn open(folder: &Path) -> Result<Self, FileError> {
        let fail = |cause: &dyn std::fmt::Display| FileError::new(cause).in_file(folder);
        let root = folder.canonicalize().map_err(|error| fail(&error))?;
        if !root.is_dir() {
            return Err(fail(&"it is not a folder; give the one that holds the .uproject file"));
        }
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || SKIPPED.contains(&&*name))
        };
        let mut project = Self::default();
        let mut source_bytes = 0;
        for (count, entry) in WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(is_wanted).enumerate() {
            match entry {
                _ if count == MAX_FILES => return Err(fail(&format_args!("it has over {MAX_FILES} files"))),
                Ok(entry) if entry.path().is_file() => source_bytes += project.add_file(entry.path()),
                Ok(_) => {}
                Err(error) => project.notes.push(error.to_string()),
            }
            if source_bytes > MAX_ALL_SOURCES_MIB << 20 {
                return Err(fail(&format_args!("it has over {MAX_ALL_SOURCES_MIB} MiB of C++")));
            }
        }
        project.read_gravity(&root.join("Config").join(SETTINGS));
        if project.assets.is_empty() {
            return Err(fail(&"it has no .uasset file in a Content folder; give the folder of the .uproject file"));
        }
        Ok(project)
    }

    /// The project that `asset` is in. Outside a `Content` folder there is none, and it is empty.
    pub(crate) fn around(asset: &Path) -> Result<Self, FileError> {
        let path = asset.canonicalize().map_err(|error| FileError::new(error).in_file(asset))?;
        path.ancestors()
            .find(|folder| is_content(folder))
            .and_then(Path::parent)
            .map_or(Ok(Self::default()), Self::open)
    }

    fn read_gravity(&mut self, path: &Path) {
        let setting = |(line, number): (&str, usize)| {
            let (_, value) =
                line.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("DefaultGravityZ"))?;
            let value = value
                .split([';', '#'])
                .next()?
                .trim()
                .trim_matches('"')
                .trim_end_matches('f')
                .parse()
                .ok()
                .map(Value::Number);
            Some(Fact::new("DefaultGravityZ", value, format!("{SETTINGS}:{number}")))
        };
        match files::load_lossy(path, MAX_SOURCE_MIB, |text| Ok(text.lines().zip(1..).filter_map(setting).last())) {
            Ok(Some(gravity)) if gravity.number().is_none() => {
                self.notes.push(format!("{} is no number, so the engine's own gravity is used", gravity.source()));
            }
            Ok(gravity) => gravity.into_iter().for_each(|gravity| self.sources.defines.set(gravity)),
            Err(error) => self.notes.extend(path.exists().then(|| error.to_string())),
        }
    }

    /// Returns how many bytes of C++ it has read.
    fn add_file(&mut self, path: &Path) -> usize {
        match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "uasset" => self.assets.extend(package_name(path).map(|name| (name, path.to_owned()))),
            "h" | "hpp" | "cpp" => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let add = |text: &str| {
                    self.sources.add(&name, text);
                    Ok(text.len())
                };
                match files::load_lossy(path, MAX_SOURCE_MIB, add) {
                    Ok(length) => return length,
                    Err(error) => self.notes.push(error.to_string()),
                }
            }
            _ => {}
        }
        0
    }

    /// The file of the asset that `reference` names, past any redirectors, and its tables.
    pub(super) fn find(&self, reference: &Reference) -> Result<(&Path, Package), FileError> {
        let mut name = reference.package.clone();
        for _ in 0..MAX_CHAIN {
            let path = self.assets.get(&name.to_lowercase());
            let path = path.ok_or_else(|| FileError::new(format_args!("{name} is not in the project")))?;
            let tables = Package::load_tables(path)?;
            let is_moved =
                tables.find_export("ObjectRedirector").is_some() && tables.find_export("Blueprint").is_none();
            if !is_moved {
                return Ok((path, tables));
            }
            let target = Package::load(path)?.redirection().map_err(|error| error.in_file(path))?;
            name = target.ok_or_else(|| FileError::new("it is a redirector that leads nowhere").in_file(path))?.package;
        }
        Err(FileError::new(format_args!("the redirectors of {} lead in a circle", reference.package)))
    }

    pub(super) fn class_in(&self, path: &Path) -> Result<Class<'_>, FileError> {
        let package = Package::load(path)?;
        match Blueprint::read(&package).map_err(|error| error.in_file(path))? {
            Some(blueprint) => self.class_of(blueprint).map_err(|error| error.in_file(path)),
            None => {
                let moved =
                    package.redirection().ok().flatten().map(|target| format!(": it has moved to {}", target.package));
                Err(FileError::new(format_args!("it holds no Blueprint{}", moved.unwrap_or_default())).in_file(path))
            }
        }
    }

    pub(super) fn class(&self, reference: &Reference) -> Result<Class<'_>, FileError> {
        if reference.is_native() {
            Ok(self.builder(reference).finish())
        } else {
            self.class_in(self.find(reference)?.0)
        }
    }

    pub(super) fn class_of(&self, blueprint: Blueprint) -> Result<Class<'_>, FileError> {
        let mut parent = blueprint.parent.clone();
        let mut chain = vec![blueprint];
        while !parent.is_native() {
            if chain.len() == MAX_CHAIN {
                return Err(FileError::new(format_args!("it has over {MAX_CHAIN} parents, or they lead in a circle")));
            }
            let read = |(path, _)| {
                Blueprint::read(&Package::load(path)?)?.ok_or_else(|| FileError::new("it holds no Blueprint"))
            };
            let blueprint = self.find(&parent).and_then(read);
            let blueprint =
                blueprint.map_err(|error| FileError::new(format_args!("its parent {}: {error}", parent.name)))?;
            parent = blueprint.parent.clone();
            chain.push(blueprint);
        }
        let mut builder = self.builder(&parent);
        chain.into_iter().rev().for_each(|blueprint| blueprint.apply_to(&mut builder.class));
        Ok(builder.finish())
    }

    fn builder(&self, native: &Reference) -> Builder<'_> {
        let mut builder = Builder::new(&self.sources, &native.name);
        builder.class.lacks_source = !native.is_of_engine() && self.sources.class(&native.name).is_none();
        builder
    }

    /// Each row of the DataTable at `path`, as if it were a class. A row holds all its values.
    pub(super) fn rows(&self, path: &Path) -> Result<Vec<Class<'_>>, FileError> {
        let package = Package::load(path)?;
        let Some(table) = package.find_export("DataTable") else { return Ok(Vec::new()) };
        let row = |(name, properties)| Class {
            defaults: Facts::of(properties, &format!("row {name} of {}", table.name)),
            lineage: vec![name, "DataTable".to_owned()],
            ..Class::default()
        };
        Ok(package.rows(table).map_err(|error| error.in_file(path))?.into_iter().map(row).collect())
    }

    /// Whether it is a Blueprint's class, or one of the project's C++.
    pub(super) fn is_own_class(&self, name: &str) -> bool {
        name.ends_with("_C") || self.sources.class(name).is_some()
    }

    /// Whether it may be a Blueprint, a data asset or a table, and not a mesh or a sound.
    pub(super) fn may_hold_values(&self, reference: &Reference) -> bool {
        reference.name.ends_with("_C")
            || ["", "DataTable"].contains(&reference.class.as_str())
            || self.is_own_class(&reference.class)
    }
}

fn is_content(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("Content"))
}

/// A project's own content is under `/Game`, and a plugin's under the plugin's name.
fn package_name(path: &Path) -> Option<String> {
    let has_descriptor = |folder: &&Path| {
        let files = folder.parent().and_then(|owner| owner.read_dir().ok()).into_iter().flatten().flatten();
        files
            .map(|file| file.path())
            .any(|file| file.extension().is_some_and(|end| end == "uproject" || end == "uplugin"))
    };
    let contents: Vec<&Path> = path.ancestors().filter(|folder| is_content(folder)).collect();
    let content = if contents.len() > 1 { contents.iter().copied().find(has_descriptor) } else { None };
    let content = content.or(contents.first().copied())?;
    let owner = content.parent()?;
    let is_plugin = owner.ancestors().skip(1).take(3).any(|folder| folder.ends_with("Plugins"));
    let mount = if is_plugin { owner.file_name()?.to_string_lossy() } else { "Game".into() };
    let within = path.strip_prefix(content).ok()?.with_extension("");
    Some(format!("/{mount}/{}", within.to_string_lossy().replace('\\', "/")).to_lowercase())
}
