//! The one trait that every kind of weapon implements.

use std::any::Any;
use std::fmt;
use std::panic::AssertUnwindSafe;

use super::profile::{Profile, USUAL_RANGE};
use super::step::{Pull, Step};
use crate::refusal::Refusal;

/// What the shots of a kind of weapon do. Register yours with `Weapons::add_kind`.
///
/// The client runs it on what it draws, and the server runs it again on the same picture, so it must depend on nothing
/// but itself and its arguments. Each life has a copy of the registered value for each weapon, and each shot has a
/// copy of its life's. Client and server compare its `Debug` text on joining.
///
/// ```
/// use hitreg::weapons::{Pull, Step, WeaponKind, Weapons};
/// use hitreg::{Impact, Refusal, Units};
///
/// /// Every third shot does double damage.
/// #[derive(Clone, Debug, Default)]
/// struct Lucky {
///     shots: u32,
/// }
///
/// impl WeaponKind for Lucky {
///     fn fire(&mut self, _pull: &Pull) {
///         self.shots += 1;
///     }
///
///     fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
///         for ray in step.pull.rays() {
///             if let Some(Impact::Character(hit)) = step.trace(&ray) {
///                 step.strike(hit).damage *= if self.shots % 3 == 0 { 2.0 } else { 1.0 };
///             }
///         }
///         Ok(())
///     }
/// }
///
/// let mut weapons = Weapons::new(Units::UNREAL);
/// weapons.add_kind("lucky", Lucky::default());
/// weapons.add("weapon = { name = 'charm', kind = 'lucky', damage = 20, fire_delay = 0.2 }")?;
/// # Ok::<(), hitreg::FileError>(())
/// ```
pub trait WeaponKind: fmt::Debug + Send + Sync + 'static {
    /// What a trigger pull issues, and for how long it is stepped. By default that is one ray of 30,000 units, stepped once.
    fn profile(&self) -> Profile {
        Profile::ray(USUAL_RANGE)
    }

    /// Runs on the player's copy for each shot, before the shot gets its own. It runs for a shot that the server then
    /// refuses too, so that both ends keep the same state.
    fn fire(&mut self, _pull: &Pull) {}

    /// Runs on the shot's copy, to trace through the past and strike whoever it finds. An error ends the shot.
    fn step(&mut self, step: &mut Step) -> Result<(), Refusal>;
}

trait Copyable: WeaponKind + Any {
    fn copy(&self) -> Box<dyn Copyable>;
}

impl<K: WeaponKind + Clone> Copyable for K {
    fn copy(&self) -> Box<dyn Copyable> {
        Box::new(self.clone())
    }
}

/// A value of any kind. Only copies are ever changed, so a panic cannot spoil the table's own.
pub(crate) struct AnyKind(AssertUnwindSafe<Box<dyn Copyable>>);

impl AnyKind {
    pub(super) fn new(kind: impl WeaponKind + Clone) -> Self {
        Self(AssertUnwindSafe(Box::new(kind)))
    }

    pub(super) fn get(&self) -> &dyn WeaponKind {
        &**self.0
    }

    pub(super) fn downcast<K: WeaponKind>(&self) -> Option<&K> {
        (&**self.0 as &dyn Any).downcast_ref()
    }

    pub(super) fn get_mut(&mut self) -> &mut dyn WeaponKind {
        &mut **self.0
    }
}

impl Clone for AnyKind {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(self.0.0.copy()))
    }
}

impl fmt::Debug for AnyKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.get().fmt(formatter)
    }
}

impl PartialEq for AnyKind {
    fn eq(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}
