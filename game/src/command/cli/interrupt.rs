//! Ending in good order on Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on SIGINT, SIGTERM and SIGHUP do not kill the process, which must ask whether one [has come](has_come).
pub(super) fn catch() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| HAS_COME.store(true, Ordering::Relaxed))
}

pub(super) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
