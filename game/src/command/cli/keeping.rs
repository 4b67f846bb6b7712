//! The files that a command keeps of its shots.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;

use hitreg::record::{RecordWriter, Report, ShotRecord};

use super::Outcome;
use super::files::{Draft, Files, Output};

#[derive(clap::Args)]
pub(super) struct ReportFlags {
    /// Write a page of statistics, with a 3D view of each shot
    #[arg(long, value_name = "FILE.html")]
    pub(super) report: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    pub(super) force: bool,
}

/// A report, and where it will be saved.
pub(super) struct Page {
    pub(super) report: Report,
    output: Output,
}

impl ReportFlags {
    /// Fails now if the page could not be saved later.
    pub(super) fn start(&self, files: &mut Files) -> Result<Option<Page>, Box<dyn Error>> {
        Ok(files.output(self.report.as_deref())?.map(|output| Page { report: Report::default(), output }))
    }
}

impl Page {
    pub(super) fn save(self, title: &str) -> Outcome {
        self.output.save(self.report.into_html(title).as_bytes())
    }
}

/// A record file. It stops at its first error, which must not stop a match.
pub(super) struct Recorder {
    draft: Draft,
    writer: io::Result<RecordWriter<Box<dyn Write + Send>>>,
}

impl Recorder {
    /// A new file is in place from the start, so that a command that is killed leaves its shots. An old one stays
    /// until [`publish`](Self::publish) or [`finish`](Self::finish).
    pub(super) fn start(output: Output) -> Result<Self, Box<dyn Error>> {
        let is_new = !output.replaces_a_file();
        let (writer, mut draft) = output.open()?;
        let writer = RecordWriter::new(writer).map_err(|error| draft.error(&error))?;
        if is_new {
            draft.publish()?;
        }
        Ok(Self { draft, writer: Ok(writer) })
    }

    pub(super) fn write(&mut self, shot: &ShotRecord) {
        if let Ok(Err(error)) = self.writer.as_mut().map(|writer| writer.write(shot)) {
            tracing::error!("recording has stopped: {error}");
            self.writer = Err(error);
        }
    }

    pub(super) fn publish(&mut self) -> Outcome {
        self.draft.publish()
    }

    pub(super) fn finish(mut self) -> Outcome {
        self.writer.as_ref().map_err(|error| self.draft.error(error))?;
        self.publish()
    }
}
