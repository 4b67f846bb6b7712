//! The referee of one client, and that client's commands.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use hitreg::limits::MAX_ACKNOWLEDGED;
use hitreg::referee::{Foul, Referee, Shot, Step};
use hitreg::{Refusal, ServerTime, Tick};

use crate::arguments::{HitregReserved, finite, given, items, not_negative};
use crate::c_text::c_text;
use crate::object::{Mut, Object, create, destroy, opaque, read, write};
use crate::rulebook::{HitregRulebook, Rules};
use crate::space::Origin;
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::time::{HitregTime, HitregView};
use crate::viewpoint::{HitregViewpoint, Sight};
use crate::world::Scene;

/// The most ticks that a call to hitreg_referee_handle_command() may be given.
const MAX_TICKS_GIVEN: usize = 1 << 20;

/// The referee of one client, which refuses what no honest player could have done.
///
/// A client sends one command for each of its ticks, reliably and in order with its claims. For each command, call
/// handle_command, move the player, call handle_trigger and handle_reload if it has them, and then fly_with_command.
/// A server that has only Unreal's three score requests calls handle_request for each, and nothing else.
pub struct HitregReferee(Object<Official>);

opaque!(HitregReferee, Official, "referee");

/// A referee, with the answers that C fetches by a later call.
pub(crate) struct Official {
    pub(crate) referee: Referee,
    origin: Origin,
    pub(crate) latest_command: Option<u32>,
    /// The latest command's shot, if it passed and the server is to trace it.
    pub(crate) untraced: Option<Shot>,
    /// The steps of the latest call that flew projectiles.
    pub(crate) steps: Vec<Step>,
}

impl Official {
    pub(crate) fn check_origin(&self, scene: &Scene) -> Fallible {
        if self.origin != scene.origin {
            return Err(Error::bad("the world and the referee's rulebook have different origins"));
        }
        Ok(())
    }

    pub(crate) fn sight<'a>(&self, viewpoint: Option<&'a HitregViewpoint>, scene: &'a Scene) -> Fallible<Sight<'a>> {
        self.check_origin(scene)?;
        Sight::new(viewpoint, scene)
    }
}

/// The referee's answer to a command.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregTurn {
    /// The count of commands before it, by which a claim names its shot.
    pub command: u32,
    /// Whether the command came over half a second later than usual. Drop its movement, or a client could save time up for a dash.
    pub is_late: bool,
    /// The code by which its view was refused, or an empty string. Its shot is then refused too. It is "wrong-time"
    /// for a client that has drawn nothing yet, which is no sign of cheating.
    pub refusal: [c_char; 32],
    /// Unless it was refused, the moment in which to judge anything of your own that it does.
    pub time: HitregTime,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// Whether the snapshot of `tick` held the character in question.
pub type HitregIsInSnapshot = Option<extern "C" fn(context: *mut c_void, tick: u32) -> bool>;

pub(crate) fn clock(now: f64) -> Fallible<ServerTime> {
    finite(now, "now").map(ServerTime)
}

fn tell(referee: Mut<HitregReferee>, news: impl FnOnce(&mut Referee)) -> Fallible {
    news(&mut write(referee)?.referee);
    Ok(())
}

/// For a client that joins `now`. Pick a `seed` for its scatter, and tell it.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_create(
    rulebook: Option<&HitregRulebook>,
    seed: u64,
    now: f64,
    referee: Option<&mut MaybeUninit<*mut HitregReferee>>,
) -> HitregStatus {
    create(referee, || {
        let Rules { rulebook, origin, .. } = Rules::new(rulebook)?;
        Ok(Official {
            referee: Referee::new(&rulebook, seed, clock(now)?)?,
            origin,
            latest_command: None,
            untraced: None,
            steps: Vec::new(),
        })
    })
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_referee_destroy(referee: *mut HitregReferee) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(referee) }
}

/// Notes that the client was sent the snapshot of `tick`, which was recorded at `time`.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_handle_snapshot(referee: Mut<HitregReferee>, tick: u32, time: f64) -> HitregStatus {
    run(|| {
        let time = ServerTime(finite(time, "time")?);
        tell(referee, |referee| referee.handle_snapshot(Tick(tick), time))
    })
}

/// Notes the round trip, if your transport measures it. Otherwise acknowledgements give it.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_handle_ping(referee: Mut<HitregReferee>, seconds: f64) -> HitregStatus {
    run(|| {
        let seconds = not_negative(seconds, "seconds")?;
        tell(referee, |referee| referee.handle_ping(seconds))
    })
}

/// Notes real time that the server's clock will never count, as when an engine clamps a long frame.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_handle_pause(referee: Mut<HitregReferee>, seconds: f64) -> HitregStatus {
    run(|| {
        let seconds = not_negative(seconds, "seconds")?;
        tell(referee, |referee| referee.handle_pause(seconds))
    })
}

/// Takes in the client's next command, with the snapshots that it newly acknowledges and the moment that it drew. Of
/// more than 128 snapshots, the last ones count.
///
/// On HITREG_STATUS_NOT_YET, keep the command and all that follows it, and offer it again in the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_referee_handle_command(
    referee: Mut<HitregReferee>,
    now: f64,
    acknowledged: *const u32,
    acknowledged_count: usize,
    drawn: HitregTime,
    turn: Option<&mut MaybeUninit<HitregTurn>>,
) -> HitregStatus {
    run(|| {
        let turn = given(turn, "turn")?;
        let official = &mut *write(referee)?;
        // SAFETY: the header has the caller pass an array of that count.
        let ticks = unsafe { items(acknowledged, acknowledged_count, MAX_TICKS_GIVEN, "acknowledged") }?;
        let latest: Vec<Tick> =
            ticks[ticks.len().saturating_sub(MAX_ACKNOWLEDGED)..].iter().copied().map(Tick).collect();
        let answer = official.referee.handle_command(clock(now)?, &latest, drawn.drawn()?);
        let answer =
            answer.ok_or_else(|| Error::new(HitregStatus::NotYet, "the command is ahead of the server's clock"))?;
        official.latest_command = Some(answer.command);
        official.untraced = None;
        turn.write(HitregTurn {
            command: answer.command,
            is_late: answer.is_late,
            refusal: c_text(answer.hit_time.err().map_or("", Foul::code)),
            time: answer.hit_time.map(HitregTime::from).unwrap_or_default(),
            reserved: HitregReserved::NEW,
        });
        Ok(())
    })
}

/// Starts the reload that the latest command asks for.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_handle_reload(referee: Mut<HitregReferee>, weapon: u32) -> HitregStatus {
    run(|| tell(referee, |referee| referee.handle_reload(weapon as usize)))
}

/// Checks the view of its own that a client gives for one character, along with the `frame` of its latest command or
/// shot. `context` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_check_entity_view(
    referee: Option<&HitregReferee>,
    frame: HitregView,
    own: HitregView,
    is_in: HitregIsInSnapshot,
    context: *mut c_void,
) -> HitregStatus {
    run(|| {
        let official = read(referee)?;
        let is_in = given(is_in, "is_in")?;
        let (frame, own) = frame.view().zip(own.view()).ok_or(Refusal::BadTime)?;
        Ok(official.referee.check_entity_view(frame, own, |tick| is_in(context, tick.0))?)
    })
}
