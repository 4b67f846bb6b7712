//! Ending in good order on Ctrl-C.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on SIGINT and SIGTERM do not kill the process, which must ask whether one [has come](has_come).
pub(super) fn catch() -> io::Result<()> {
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| flag::register(signal, Arc::clone(&HAS_COME)).map(drop))
}

/// From now on the process runs on when its terminal hangs up.
pub(super) fn outlive_terminal() -> io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGHUP, Arc::default())?;
    Ok(())
}

pub(super) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
