//! The files that a command keeps of its shots.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::{Outcome, output};
use crate::record::{RecordWriter, ShotRecord};
use crate::report::Report;

#[derive(clap::Args)]
pub(super) struct ReportFlags {
    /// Write a page of statistics, with a 3D view of each shot
    #[arg(long, value_name = "FILE.html")]
    pub(super) report: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    pub(super) force: bool,
}

impl ReportFlags {
    /// Fails now if the page could not be saved later.
    pub(super) fn start(&self) -> Result<Option<Report>, Box<dyn Error>> {
        self.report.as_ref().map(|path| output::check_free(path, self.force).map(|()| Report::default())).transpose()
    }

    pub(super) fn save(&self, report: Option<Report>, title: &str) -> Outcome {
        self.report
            .iter()
            .zip(report)
            .try_for_each(|(path, report)| output::save(path, self.force, report.into_html(title).as_bytes()))
    }
}

/// A record file. It stops at its first error, which must not stop a match.
pub(super) struct Recorder {
    path: PathBuf,
    writer: std::io::Result<RecordWriter<File>>,
}

impl Recorder {
    pub(super) fn create(path: &Path, force: bool) -> Result<Self, Box<dyn Error>> {
        output::check_free(path, force)?;
        let writer =
            File::create(path).and_then(RecordWriter::new).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Self { path: path.to_owned(), writer: Ok(writer) })
    }

    pub(super) fn write(&mut self, shot: &ShotRecord) {
        if let Ok(Err(error)) = self.writer.as_mut().map(|writer| writer.write(shot)) {
            tracing::error!("recording has stopped: {error}");
            self.writer = Err(error);
        }
    }

    pub(super) fn finish(self) -> Outcome {
        self.writer.map(drop).map_err(|error| format!("{}: {error}", self.path.display()).into())
    }
}
