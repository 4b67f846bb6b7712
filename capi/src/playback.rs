//! The client's choice of what to draw.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use hitreg::{Playback, ServerTime, Tick, View};

use crate::arguments::{finite, given, not_negative};
use crate::object::{Mut, Object, create, destroy, opaque, read, write};
use crate::referee::HitregIsInSnapshot;
use crate::rulebook::{HitregRulebook, Rules};
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::time::HitregView;

/// Chooses the view that a client draws, and keeps it within what a referee with the same rulebook accepts.
///
/// You keep the snapshots themselves. You need none from before a view's older one, less `max_entity_gap`. Each call
/// that gives a view returns HITREG_STATUS_NOT_YET until enough snapshots have come.
pub struct HitregPlayback(Object<Playback<Tick>>);

opaque!(HitregPlayback, Playback<Tick>, "playback");

fn hand_over(found: Option<View>, view: &mut MaybeUninit<HitregView>) -> Fallible {
    view.write(found.ok_or_else(|| Error::new(HitregStatus::NotYet, "there is nothing to draw yet"))?.into());
    Ok(())
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_playback_create(
    rulebook: Option<&HitregRulebook>,
    playback: Option<&mut MaybeUninit<*mut HitregPlayback>>,
) -> HitregStatus {
    create(playback, || {
        let rulebook = Rules::new(rulebook)?.rulebook;
        Ok(Playback::new(&rulebook.history, rulebook.interpolation_delay))
    })
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_playback_destroy(playback: *mut HitregPlayback) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(playback) }
}

/// Takes in the snapshot of `tick`, which the server took at `time`. Keep and acknowledge it only if it `is_kept`: a
/// copy is not, nor is one that comes too late to be drawn.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_playback_insert(
    playback: Mut<HitregPlayback>,
    tick: u32,
    time: f64,
    is_kept: Option<&mut MaybeUninit<bool>>,
) -> HitregStatus {
    run(|| {
        let is_kept = given(is_kept, "is_kept")?;
        is_kept.write(write(playback)?.insert(Tick(tick), ServerTime(finite(time, "time")?), Tick(tick)));
        Ok(())
    })
}

/// Moves on by the `seconds` that one command covers, and gives the view that the command carries. Call it once before
/// each. `arriving` is your estimate of the server's clock, less one trip.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_playback_advance(
    playback: Mut<HitregPlayback>,
    seconds: f64,
    arriving: f64,
    view: Option<&mut MaybeUninit<HitregView>>,
) -> HitregStatus {
    run(|| {
        let view = given(view, "view")?;
        let mut playback = write(playback)?;
        playback.advance(not_negative(seconds, "seconds")?, ServerTime(finite(arriving, "arriving")?));
        hand_over(playback.view(), view)
    })
}

/// Gives the view of a frame that is drawn `seconds` after the latest command. A shot that is fired at this frame
/// carries this view, in the next command.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_playback_frame(
    playback: Mut<HitregPlayback>,
    seconds: f64,
    view: Option<&mut MaybeUninit<HitregView>>,
) -> HitregStatus {
    run(|| {
        let view = given(view, "view")?;
        hand_over(write(playback)?.frame(finite(seconds, "seconds")?), view)
    })
}

/// Gives the view of a character that only some snapshots hold, at the time of the latest command or frame. Set
/// `max_entity_gap` to use this. `context` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_playback_entity_view(
    playback: Option<&HitregPlayback>,
    is_in: HitregIsInSnapshot,
    context: *mut c_void,
    view: Option<&mut MaybeUninit<HitregView>>,
) -> HitregStatus {
    run(|| {
        let view = given(view, "view")?;
        let is_in = given(is_in, "is_in")?;
        let own = read(playback)?.entity_view(|tick| is_in(context, tick.0)).map(|(own, _)| own);
        hand_over(own, view)
    })
}
