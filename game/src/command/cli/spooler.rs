//! Writing a server's record on another thread, so that a disk or a pipe that stalls does not stall the match.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use hitreg::record::ShotRecord;

use super::Outcome;
use super::keeping::Recorder;

/// Shots that may wait for the writer. More are left out.
const MAX_WAITING: usize = 4096;
/// How long a server that is ending waits for a writer that takes no shot.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Spooler {
    shots: SyncSender<Box<ShotRecord>>,
    finished: Receiver<Result<(), String>>,
    offered: u64,
    written: Arc<AtomicU64>,
}

impl Spooler {
    pub(super) fn start(mut recorder: Recorder) -> Self {
        let (shots, waiting) = mpsc::sync_channel::<Box<ShotRecord>>(MAX_WAITING);
        let (finish, finished) = mpsc::channel();
        let written: Arc<AtomicU64> = Arc::default();
        let count = Arc::clone(&written);
        std::thread::spawn(move || {
            for shot in waiting {
                recorder.write(&shot);
                count.fetch_add(1, Ordering::Relaxed);
            }
            finish.send(recorder.finish().map_err(|error| error.to_string())).ok();
        });
        Self { shots, finished, offered: 0, written }
    }

    pub(super) fn write(&mut self, shot: Box<ShotRecord>) {
        self.offered += 1;
        if self.shots.try_send(shot).is_err() {
            tracing::warn!("the record is not keeping up, so a shot was left out");
        }
    }

    /// Waits for as long as the writer gets on. It is an error if any shot is missing.
    pub(super) fn finish(self) -> Outcome {
        drop(self.shots);
        let written = || self.written.load(Ordering::Relaxed);
        loop {
            let before = written();
            match self.finished.recv_timeout(PATIENCE) {
                Ok(result) => break result?,
                Err(RecvTimeoutError::Timeout) if written() > before => {}
                Err(_) => break,
            }
        }
        match self.offered - written() {
            0 => Ok(()),
            missing => Err(format!("the record stalled, and {missing} of {} shots were left out", self.offered).into()),
        }
    }
}
