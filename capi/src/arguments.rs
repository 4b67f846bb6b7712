//! Checking what C hands over, and handing results back.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::time::Duration;

use crate::status::{Error, Fallible, HitregStatus};

/// Marks a struct that came from its default function.
const STAMP: u64 = u64::from_be_bytes(*b"hitreg.1");

/// Far more than the seconds since 1970, and far less than would overflow.
const MAX_CLOCK: Duration = Duration::from_secs(1_000_000_000_000);
/// Over any size that an end takes, so that it is the end which says what its limit is.
const MAX_BYTES: usize = 1 << 24;

/// Room for the fields of later versions. Leave it as it is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregReserved {
    words: [u64; 8],
}

impl HitregReserved {
    pub(crate) const NEW: Self = Self { words: [STAMP, 0, 0, 0, 0, 0, 0, 0] };

    #[inline]
    pub(crate) fn check(&self, name: &str) -> Fallible {
        if self.words[0] != STAMP {
            return Err(Error::bad(format_args!("`{name}` did not come from hitreg_default_{name}()")));
        }
        Ok(())
    }
}

fn null(name: &str) -> Error {
    Error::new(HitregStatus::Null, format_args!("`{name}` is NULL"))
}

#[inline]
pub(crate) fn given<T>(pointer: Option<T>, name: &str) -> Fallible<T> {
    pointer.ok_or_else(|| null(name))
}

pub(crate) fn finite(number: f64, name: &str) -> Fallible<f64> {
    if number.is_finite() { Ok(number) } else { Err(Error::bad(format_args!("`{name}` is {number}"))) }
}

pub(crate) fn not_negative(number: f64, name: &str) -> Fallible<f64> {
    if finite(number, name)? < 0.0 {
        return Err(Error::bad(format_args!("`{name}` is {number}, but must not be negative")));
    }
    Ok(number)
}

pub(crate) fn duration(now: f64) -> Fallible<Duration> {
    let duration = Duration::try_from_secs_f64(now).ok().filter(|duration| *duration <= MAX_CLOCK);
    duration.ok_or_else(|| Error::bad(format_args!("`now` is {now}, but must be from 0 to {}", MAX_CLOCK.as_secs())))
}

/// The one of `choices` that a C enum's `number` stands for.
#[inline]
pub(crate) fn choice<T: Copy>(number: u32, choices: &[T], name: &str) -> Fallible<T> {
    let chosen = choices.get(number as usize).copied();
    chosen.ok_or_else(|| Error::bad(format_args!("`{name}` is {number}, which is not one of its enum")))
}

/// # Safety
///
/// Unless it is null, `first` points to `count` items that last and stay unchanged for `'a`.
#[inline]
pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize, limit: usize, name: &str) -> Fallible<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if first.is_null() {
        return Err(null(name));
    }
    if count > limit {
        return Err(Error::bad(format_args!("`{name}` has {count} items, but may have at most {limit}")));
    }
    // SAFETY: it is not null, the limit keeps its size far below `isize::MAX`, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// # Safety
///
/// As for [`items`].
pub(crate) unsafe fn bytes<'a>(first: *const u8, size: usize, name: &str) -> Fallible<&'a [u8]> {
    // SAFETY: the caller vouches for it.
    unsafe { items(first, size, MAX_BYTES, name) }
}

/// # Safety
///
/// Unless it is null, `first` points to a string that ends in a zero, and that lasts and stays unchanged for `'a`.
pub(crate) unsafe fn text<'a>(first: *const c_char, name: &str) -> Fallible<&'a str> {
    if first.is_null() {
        return Err(null(name));
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    let bytes = unsafe { CStr::from_ptr(first) };
    bytes.to_str().map_err(|_| Error::bad(format_args!("`{name}` is not UTF-8")))
}

/// The caller's room for results.
pub(crate) struct Buffer<'a, T> {
    first: *mut T,
    capacity: usize,
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T> Buffer<'a, T> {
    /// # Safety
    ///
    /// Unless it is null, `first` points to room for `capacity` items, which nothing else uses during `'a`.
    pub(crate) unsafe fn new(
        first: *mut T,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
        name: &str,
    ) -> Fallible<Self> {
        if first.is_null() && capacity > 0 {
            return Err(null(name));
        }
        Ok(Self { first, capacity, count: given(count, "count")? })
    }

    /// Call it before any work that cannot be done a second time.
    pub(crate) fn check_room(&mut self, needed: usize) -> Fallible {
        if needed <= self.capacity {
            return Ok(());
        }
        self.count.write(needed);
        let message = format!("the buffer has room for {}, and {needed} are needed", self.capacity);
        Err(Error::new(HitregStatus::ShortBuffer, message))
    }

    pub(crate) fn fill(mut self, results: impl ExactSizeIterator<Item = T>) -> Fallible {
        let count = results.len();
        self.check_room(count)?;
        for (index, result) in (0..count).zip(results) {
            // SAFETY: the index is below the capacity, so `first` is not null, and `new`'s caller vouched for that room.
            unsafe { self.first.add(index).write(result) };
        }
        self.count.write(count);
        Ok(())
    }
}

/// The pointer that a callback is given back.
#[derive(Clone, Copy)]
pub(crate) struct Context(pub(crate) *mut c_void);

// SAFETY: hitreg never reads through it, and the header says on which threads its callback runs.
unsafe impl Send for Context {}
// SAFETY: as for `Send`.
unsafe impl Sync for Context {}

impl Context {
    /// A method, so that a closure captures the whole `Context` and not its pointer.
    pub(crate) fn pointer(self) -> *mut c_void {
        self.0
    }
}
