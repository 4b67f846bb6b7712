//! The one way in which a command writes a file: checked first, and then put in place whole.
//!
//! Links to a file count as the file. A file that is replaced keeps its mode and, where the system allows, its owner. A
//! symbolic link is followed, but another hard link keeps the old contents. A pipe or a device is written as it is.
//! Files are finished even if standard output is closed or full.

use std::error::Error;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::Outcome;

/// The files that a command reads, and those that it will write. Give it every output before you open any.
pub(super) struct Files {
    force: bool,
    /// Each with what it is to the command.
    in_use: Vec<(PathBuf, &'static str)>,
}

/// A file that may be written. Nothing has been done to it yet.
pub(super) struct Output {
    /// As the user gave it.
    name: PathBuf,
    target: Target,
}

enum Target {
    /// A file whose path has no links in it.
    File { path: PathBuf, replaces: Option<Box<Metadata>>, is_secret: bool },
    /// A pipe or a device, which is written as it is.
    Stream,
    /// `/dev/stdout`, while that leads to a file.
    StandardOutput,
}

/// What has been written for an [`Output`]. If it is dropped unpublished, the old file stays as it was.
pub(super) struct Draft {
    output: Output,
    unpublished: Option<NamedTempFile>,
}

impl Files {
    pub(super) fn new<'a>(force: bool, inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        // One that has no path, such as a pipe, cannot be replaced.
        let in_use = inputs.into_iter().filter_map(|path| Some((path.canonicalize().ok()?, "an input"))).collect();
        Self { force, in_use }
    }

    /// Checks that writing `name`, if there is one, can work and loses nothing unasked.
    pub(super) fn output(&mut self, name: Option<&Path>) -> Result<Option<Output>, Box<dyn Error>> {
        let Some(name) = name else { return Ok(None) };
        let target = self.target(name).map_err(|cause| format!("{}: {cause}", name.display()))?;
        Ok(Some(Output { name: name.to_owned(), target }))
    }

    fn target(&mut self, name: &Path) -> Result<Target, Box<dyn Error>> {
        let replaces = match fs::metadata(name) {
            Ok(old) if old.is_dir() => return Err("it is a folder".into()),
            Ok(old) if is_disk(&old) && !self.force => return Err("it is a disk; add --force to write over it".into()),
            Ok(old) if !old.is_file() => return Ok(Target::Stream),
            Ok(old) => Some(Box::new(old)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
        };
        let path = without_links(name)?;
        if let Some((_, role)) = self.in_use.iter().find(|(used, _)| is_same_file(used, &path)) {
            return Err(format!("it is also {role} of this command; choose another name").into());
        }
        let is_behind = |stream: io::Result<Handle>| stream.is_ok_and(|stream| handle_of(&path) == Some(stream));
        if name.is_symlink() && is_behind(Handle::stdout()) {
            return Ok(Target::StandardOutput);
        }
        if is_behind(Handle::stdout()) || is_behind(Handle::stderr()) {
            return Err("this command's standard output or error goes there too; choose another name".into());
        }
        if replaces.is_some() && !self.force {
            return Err("it exists; add --force to replace it".into());
        }
        draft_beside(&path, true).map_err(|error| format!("its folder cannot be written to: {}", error.kind()))?;
        self.in_use.push((path.clone(), "another output"));
        Ok(Target::File { path, replaces, is_secret: false })
    }
}

impl Output {
    /// If it is a new file, only its owner will be able to read it.
    pub(super) fn secret(mut self) -> Self {
        if let Target::File { is_secret, .. } = &mut self.target {
            *is_secret = true;
        }
        self
    }

    pub(super) fn replaces_a_file(&self) -> bool {
        matches!(self.target, Target::File { replaces: Some(_), .. })
    }

    /// The one folder in which it will be found, if there is one.
    pub(super) fn folder(&self) -> Option<&Path> {
        match &self.target {
            Target::File { path, .. } if !self.name.is_symlink() => path.parent(),
            _ => None,
        }
    }

    /// Writes all of `bytes`, or leaves a file as it was.
    pub(super) fn save(self, bytes: &[u8]) -> Outcome {
        let (mut writer, mut draft) = self.open()?;
        writer.write_all(bytes).and_then(|()| writer.flush()).map_err(|error| draft.error(&error))?;
        draft.publish()
    }

    /// The writer goes on working after its draft has been published.
    pub(super) fn open(self) -> Result<(Box<dyn Write + Send>, Draft), Box<dyn Error>> {
        let mut draft = Draft { output: self, unpublished: None };
        let writer = draft.start().map_err(|error| draft.error(&error))?;
        Ok((writer, draft))
    }
}

impl Draft {
    fn start(&mut self) -> io::Result<Box<dyn Write + Send>> {
        match &self.output.target {
            Target::StandardOutput => Ok(Box::new(io::stdout())),
            Target::Stream => Ok(Box::new(File::options().write(true).open(&self.output.name)?)),
            Target::File { path, replaces, is_secret } => {
                let file = self.unpublished.insert(draft_beside(path, *is_secret || replaces.is_some())?).as_file();
                if let Some(old) = replaces {
                    keep_owner(file, old);
                    file.set_permissions(old.permissions())?;
                }
                Ok(Box::new(file.try_clone()?))
            }
        }
    }

    /// Puts the file in its place, unless it is there already.
    pub(super) fn publish(&mut self) -> Outcome {
        let (Some(file), Target::File { path, replaces, .. }) = (self.unpublished.take(), &self.output.target) else {
            return Ok(());
        };
        file.as_file().sync_all().map_err(|error| self.error(&error))?;
        // A file that has appeared since the check is not ours to replace.
        let published = if replaces.is_some() { file.persist(path) } else { file.persist_noclobber(path) };
        published.map(drop).map_err(|failure| self.error(&failure.error))
    }

    pub(super) fn error(&self, cause: &io::Error) -> Box<dyn Error> {
        format!("{}: {cause}", self.output.name.display()).into()
    }
}

/// Where `name` leads, even if nothing is there yet. The system has found that its links have an end.
fn without_links(name: &Path) -> Result<PathBuf, &'static str> {
    let mut path = name.to_owned();
    while let Ok(link) = path.read_link() {
        path = path.with_file_name(link);
    }
    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let folder = if names_a_folder { None } else { path.with_file_name(".").canonicalize().ok() };
    folder.zip(path.file_name()).map(|(folder, file)| folder.join(file)).ok_or("there is no such folder")
}

/// `None` for all but a plain file, since opening a pipe can block.
fn handle_of(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first == second || handle_of(first).is_some_and(|first| Some(first) == handle_of(second))
}

fn draft_beside(path: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("hitreg-").suffix(".partial");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_private { 0o600 } else { 0o666 }));
    let draft = builder.tempfile_in(path.with_file_name("."))?;
    #[cfg(windows)]
    if is_private {
        leave_to_owner(draft.path())?;
    }
    Ok(draft)
}

/// A new file has its folder's permissions. `S-1-3-4` stands for whoever owns it.
#[cfg(windows)]
fn leave_to_owner(path: &Path) -> io::Result<()> {
    let system = PathBuf::from(std::env::var_os("SystemRoot").unwrap_or(r"C:\Windows".into()));
    let mut icacls = std::process::Command::new(system.join(r"System32\icacls.exe"));
    let done = icacls.arg(path).args(["/inheritance:r", "/grant:r", "*S-1-3-4:F"]).output()?;
    if done.status.success() {
        Ok(())
    } else {
        Err(io::Error::other("it cannot be made private; choose a folder on an NTFS drive"))
    }
}

/// Only root can give a file away, but anyone can keep a group that they are in.
#[cfg_attr(not(unix), expect(unused_variables))]
fn keep_owner(file: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(file, None, Some(old.gid())).ok();
        fchown(file, Some(old.uid()), None).ok();
    }
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn is_disk(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type());
    #[cfg(not(unix))]
    false
}
