//! What every opaque object shares: its creation, its end, and who may use it at one time.

use std::mem::MaybeUninit;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use crate::arguments::given;
use crate::status::{Error, Fallible, HitregStatus, run};

/// C cannot be held to Rust's rules of borrowing, so they are checked as the calls come. Nothing ever waits.
pub(crate) struct Object<T> {
    name: &'static str,
    state: RwLock<T>,
}

impl<T: Send + Sync> Object<T> {
    pub(crate) fn new(name: &'static str, state: T) -> Self {
        Self { name, state: RwLock::new(state) }
    }

    #[inline]
    pub(crate) fn read(&self) -> Fallible<RwLockReadGuard<'_, T>> {
        self.state.try_read().map_err(|error| self.error(&error))
    }

    #[inline]
    pub(crate) fn write(&self) -> Fallible<RwLockWriteGuard<'_, T>> {
        self.state.try_write().map_err(|error| self.error(&error))
    }

    pub(crate) fn is_busy(&self) -> bool {
        matches!(self.state.try_write(), Err(TryLockError::WouldBlock))
    }

    fn error<G>(&self, error: &TryLockError<G>) -> Error {
        let name = self.name;
        match error {
            TryLockError::WouldBlock => busy(name),
            TryLockError::Poisoned(_) => Error::new(HitregStatus::Panic, format_args!("a fault has spoilt the {name}")),
        }
    }
}

fn busy(name: &str) -> Error {
    Error::new(HitregStatus::Busy, format_args!("another call is using the {name}"))
}

/// One of the header's opaque types.
pub(crate) trait Opaque {
    type State: Send + Sync;
    const NAME: &'static str;

    fn wrap(object: Object<Self::State>) -> Self;
    fn object(&self) -> &Object<Self::State>;
}

macro_rules! opaque {
    ($type:ty, $state:ty, $name:literal) => {
        impl $crate::object::Opaque for $type {
            type State = $state;
            const NAME: &'static str = $name;

            fn wrap(object: $crate::object::Object<$state>) -> Self {
                Self(object)
            }

            fn object(&self) -> &$crate::object::Object<$state> {
                &self.0
            }
        }
    };
}

pub(crate) use opaque;

pub(crate) fn create<O: Opaque>(
    created: Option<&mut MaybeUninit<*mut O>>,
    make: impl FnOnce() -> Fallible<O::State>,
) -> HitregStatus {
    run(|| {
        let created = given(created, O::NAME)?.write(std::ptr::null_mut());
        *created = Box::into_raw(Box::new(O::wrap(Object::new(O::NAME, make()?))));
        Ok(())
    })
}

#[inline]
pub(crate) fn read<O: Opaque>(object: Option<&O>) -> Fallible<RwLockReadGuard<'_, O::State>> {
    given(object, O::NAME)?.object().read()
}

/// An object that a call changes, and which `write-header` spells without const. It is never a `&mut`, since a callback
/// or another thread may bring the same pointer back.
pub(crate) type Mut<'a, O> = Option<&'a O>;

#[inline]
pub(crate) fn write<O: Opaque>(object: Mut<'_, O>) -> Fallible<RwLockWriteGuard<'_, O::State>> {
    given(object, O::NAME)?.object().write()
}

/// # Safety
///
/// `object` is null, or came from [`create`] and is not used again if this succeeds.
pub(crate) unsafe fn destroy<O: Opaque>(object: *mut O) -> HitregStatus {
    run(|| {
        // SAFETY: the caller vouches for it, and only shared references to an object are ever made.
        let Some(shared) = (unsafe { object.as_ref() }) else { return Ok(()) };
        if shared.object().is_busy() {
            return Err(busy(O::NAME));
        }
        // SAFETY: it came from `Box::into_raw`, and no call is using it.
        drop(unsafe { Box::from_raw(object) });
        Ok(())
    })
}
