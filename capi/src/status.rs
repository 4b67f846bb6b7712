//! How a call ends, and the words for it.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hitreg::referee::Foul;
use hitreg::{EndError, FileError, LayoutError, PoseError, RecordError, Refusal, RulebookError, SettingsError};

use crate::c_text::c_text;

/// The version of this header: 10,000 times the major, plus 100 times the minor, plus the patch.
pub const HITREG_VERSION: u32 = 300;

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitregStatus {
    /// The call was done. A miss is a verdict, and so is this too.
    Ok,
    /// The call is too early: a command is ahead of the server's clock, or there is nothing to draw yet.
    NotYet,
    /// A time, shot or claim was refused. hitreg_last_code() says why, as in "too-old" or "rate-of-fire".
    Refused,
    /// A pointer is NULL.
    Null,
    /// A number is NaN or out of range, a name or a file is unusable, or a struct did not come from its default function.
    BadArgument,
    /// No character has that id, or has it any longer.
    UnknownId,
    /// The buffer is too short, and `count` says what is needed.
    ShortBuffer,
    /// Another call is using the object.
    Busy,
    /// A file could not be written.
    Io,
    /// A fault in hitreg. An object that the call was changing gives this from then on, and can only be destroyed.
    Panic,
    /// An event of an end was not answered, or there is none for this call to answer.
    OutOfTurn,
    /// A client is no longer in its match, and hitreg_last_message() says why. To rejoin, make a new one.
    Ended,
}

pub(crate) struct Error {
    status: HitregStatus,
    code: &'static str,
    message: String,
}

pub(crate) type Fallible<T = ()> = Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn new(status: HitregStatus, message: impl Display) -> Self {
        let code = match status {
            HitregStatus::Ok => "",
            HitregStatus::NotYet => "not-yet",
            HitregStatus::Refused => "refused",
            HitregStatus::Null => "null",
            HitregStatus::BadArgument => "bad-argument",
            HitregStatus::UnknownId => "unknown-id",
            HitregStatus::ShortBuffer => "short-buffer",
            HitregStatus::Busy => "busy",
            HitregStatus::Io => "io",
            HitregStatus::Panic => "panic",
            HitregStatus::OutOfTurn => "out-of-turn",
            HitregStatus::Ended => "ended",
        };
        Self { status, code, message: message.to_string() }
    }

    pub(crate) fn bad(message: impl Display) -> Self {
        Self::new(HitregStatus::BadArgument, message)
    }

    /// Says which item of an array is meant.
    pub(crate) fn within(self, array: &str, index: usize) -> Self {
        Self { message: format!("{array}[{index}]: {}", self.message), ..self }
    }
}

impl From<Foul> for Error {
    fn from(foul: Foul) -> Self {
        Self { code: foul.code(), ..Self::new(HitregStatus::Refused, foul) }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Foul::from(refusal).into()
    }
}

impl From<EndError> for Error {
    fn from(error: EndError) -> Self {
        match error {
            EndError::Unanswered(_) | EndError::Stale(_) => Self::new(HitregStatus::OutOfTurn, error),
            EndError::UnknownPlayer(_) => Self::new(HitregStatus::UnknownId, error),
            _ => Self::bad(error),
        }
    }
}

macro_rules! bad_arguments {
    ($($error:ty),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::bad(error)
            }
        }
    )*};
}

bad_arguments!(FileError, LayoutError, PoseError, RecordError, RulebookError, SettingsError);

// Plain arrays need no destructor, so an editor can unload the library while its threads live on.
thread_local! {
    static CODE: Cell<[c_char; 32]> = const { Cell::new([0; 32]) };
    static MESSAGE: Cell<[c_char; 512]> = const { Cell::new([0; 512]) };
}

/// Runs the body of a C function.
#[inline]
pub(crate) fn run(body: impl FnOnce() -> Fallible) -> HitregStatus {
    // A lock that a panic passes through is poisoned, so nobody sees what was left half done.
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return HitregStatus::Ok,
        Ok(Err(error)) => error,
        Err(panic) => {
            let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Error::new(HitregStatus::Panic, format_args!("a fault in hitreg: {}", words.unwrap_or("no message")))
        }
    };
    CODE.set(c_text(error.code));
    MESSAGE.set(c_text(&error.message));
    error.status
}

/// The version of the library, as HITREG_VERSION. A program works with any that is not older than its header.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_version() -> u32 {
    HITREG_VERSION
}

/// In words, why this thread's latest failed call failed. The next failure writes over the text.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_last_message() -> *const c_char {
    MESSAGE.with(Cell::as_ptr).cast()
}

/// The same as a stable name, for logs and counters. A refusal has the code of its `Foul` in the Rust docs.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_last_code() -> *const c_char {
    CODE.with(Cell::as_ptr).cast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::object::Object;

    #[test]
    fn the_version_is_the_packages() {
        let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
        assert_eq!(hitreg_version(), parts.fold(0, |version, part| version * 100 + part));
    }

    #[test]
    fn a_panic_is_a_status_and_spoils_the_object_that_was_being_changed() {
        let object = Object::new("world", 0);
        let status = run(|| {
            let _changing = object.write()?;
            panic!("index {} is out of bounds", 7);
        });
        assert_eq!(status, HitregStatus::Panic);
        assert_eq!(MESSAGE.get(), c_text("a fault in hitreg: index 7 is out of bounds"));
        assert_eq!(run(|| object.read().map(drop)), HitregStatus::Panic);
        assert!(!object.is_busy());
    }
}
