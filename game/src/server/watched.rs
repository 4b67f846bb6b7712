//! The shots that a test may ask to have explained.

use std::collections::VecDeque;

use hitreg::record::ShotRecord;

use crate::protocol::{PlayerId, ShotId};

const MAX_WATCHED: usize = 256;

/// The latest, newest first.
#[derive(Default)]
pub(crate) struct Watched(VecDeque<Watch>);

pub(crate) struct Watch {
    shot: (PlayerId, ShotId),
    /// Once the server has finished with it.
    pub(crate) record: Option<ShotRecord>,
    pub(crate) has_reply: bool,
}

impl Watched {
    /// It is recorded only if it has not reached the server yet.
    pub(crate) fn add(&mut self, shooter: PlayerId, shot: ShotId) {
        if self.get(shooter, shot).is_none() {
            self.0.truncate(MAX_WATCHED - 1);
            self.0.push_front(Watch { shot: (shooter, shot), record: None, has_reply: false });
        }
    }

    pub(crate) fn get(&mut self, shooter: PlayerId, shot: ShotId) -> Option<&mut Watch> {
        self.0.iter_mut().find(|watch| watch.shot == (shooter, shot))
    }
}
