//! The shots that a test may ask to have explained.

use std::collections::VecDeque;

use crate::protocol::{PlayerId, ShotId};
use crate::record::ShotRecord;

const MAX_WATCHED: usize = 256;

/// The latest, newest first.
#[derive(Default)]
pub(super) struct Watched(VecDeque<Watch>);

pub(super) struct Watch {
    shot: (PlayerId, ShotId),
    /// Once the server has finished with it.
    pub(super) record: Option<ShotRecord>,
    pub(super) has_reply: bool,
}

impl Watched {
    /// The shot is recorded only if it has not reached the server yet.
    pub(super) fn add(&mut self, shooter: PlayerId, shot: ShotId) {
        if self.get(shooter, shot).is_none() {
            self.0.truncate(MAX_WATCHED - 1);
            self.0.push_front(Watch { shot: (shooter, shot), record: None, has_reply: false });
        }
    }

    pub(super) fn get(&self, shooter: PlayerId, shot: ShotId) -> Option<&Watch> {
        self.0.iter().find(|watch| watch.shot == (shooter, shot))
    }

    pub(super) fn get_mut(&mut self, shooter: PlayerId, shot: ShotId) -> Option<&mut Watch> {
        self.0.iter_mut().find(|watch| watch.shot == (shooter, shot))
    }
}
