//! The client's weapons: whether one is ready, and where its bullets go.

use std::mem::MaybeUninit;

use hitreg::referee::{Armoury, Volley};

use crate::arguments::{Buffer, given};
use crate::object::{Mut, Object, create, destroy, opaque, read, write};
use crate::rulebook::{HitregRulebook, Rules};
use crate::space::{HitregVec3, Origin};
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::triggers::{HitregTrigger, direction_of};

/// The ammunition of a weapon that has no magazine.
pub const HITREG_ENDLESS: u32 = u32::MAX;

/// A client's weapons. It counts their rounds and delays, and scatters their bullets, exactly as the referee will.
pub struct HitregArmoury(Object<Weapons>);

opaque!(HitregArmoury, Weapons, "armoury");

pub(crate) struct Weapons {
    armoury: Armoury,
    origin: Origin,
    bullets: Vec<usize>,
}

impl Weapons {
    fn index(&self, weapon: u32) -> Fallible<usize> {
        let count = self.bullets.len();
        if weapon as usize >= count {
            return Err(Error::bad(format_args!("`weapon` is {weapon}, but the rulebook has {count}")));
        }
        Ok(weapon as usize)
    }
}

/// `seed` is the one that the server gave this client's referee.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_armoury_create(
    rulebook: Option<&HitregRulebook>,
    seed: u64,
    armoury: Option<&mut MaybeUninit<*mut HitregArmoury>>,
) -> HitregStatus {
    create(armoury, || {
        let Rules { rulebook, origin, bullets } = Rules::new(rulebook)?;
        Ok(Weapons { armoury: Armoury::new(&rulebook, seed)?, origin, bullets })
    })
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_armoury_destroy(armoury: *mut HitregArmoury) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(armoury) }
}

/// Fires in the command that has `command` others before it. Send the trigger with that command, if this succeeds. A
/// weapon that is not ready is refused as "rate-of-fire" or "no-ammunition", and spends nothing.
///
/// `volley` gets a hit location for each bullet or pellet: trace through it and a quarter as far again, which is the
/// weapon's range. For a projectile it gets the initial velocity, and for an aimed weapon the unit direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_armoury_fire(
    armoury: Mut<HitregArmoury>,
    command: u32,
    trigger: Option<&HitregTrigger>,
    volley: *mut HitregVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass room for that many.
        let mut volley = unsafe { Buffer::new(volley, capacity, count, "volley") }?;
        let weapons = &mut *write(armoury)?;
        let sent = given(trigger, "trigger")?;
        let trigger = sent.convert(weapons.origin)?;
        volley.check_room(weapons.bullets[weapons.index(sent.weapon)?])?;
        weapons.armoury.check(command, trigger.weapon)?;
        // A trigger that is no trace would spend a round here, which the server would never hear of.
        let mut spent = weapons.armoury.clone();
        let fired = spent.fire(command, &trigger)?;
        weapons.armoury = spent;
        match fired {
            Volley::Rays(locations) => volley.fill(locations.into_iter().map(|point| weapons.origin.host_point(point))),
            other => volley.fill([direction_of(&other).into()].into_iter()),
        }
    })
}

/// Starts a reload in that command, after its shot. Send the reload with it.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_armoury_reload(armoury: Mut<HitregArmoury>, command: u32, weapon: u32) -> HitregStatus {
    run(|| {
        let weapons = &mut *write(armoury)?;
        weapons.armoury.reload(command, weapons.index(weapon)?);
        Ok(())
    })
}

/// The shots that a weapon has left in that command: 0 during a reload, or HITREG_ENDLESS.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_armoury_ammunition(
    armoury: Option<&HitregArmoury>,
    command: u32,
    weapon: u32,
    shots: Option<&mut MaybeUninit<u32>>,
) -> HitregStatus {
    run(|| {
        let shots = given(shots, "shots")?;
        let weapons = read(armoury)?;
        shots.write(weapons.armoury.ammunition(command, weapons.index(weapon)?).unwrap_or(HITREG_ENDLESS));
        Ok(())
    })
}
