//! Following projectiles, step by step.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use hitreg::referee::{Progress, Referee, Step};
use hitreg::{HitTime, Past, Refusal};

use crate::arguments::{HitregReserved, given};
use crate::c_text::c_text;
use crate::impact::HitregImpact;
use crate::notes::{HitregNotes, Listener};
use crate::object::{Mut, read, write};
use crate::referee::{HitregReferee, clock};
use crate::space::HitregVec3;
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::triggers::HitregShot;
use crate::viewpoint::HitregViewpoint;
use crate::world::{HitregWorld, Scene};

/// What came of one step of a flight. All but the first end it.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregProgress {
    /// The projectile met nothing.
    Flying,
    /// The projectile met `impact`. Unless the shot is claimed, apply its damage now.
    Landed,
    /// The projectile's life ended in the air.
    Expired,
    /// The projectile cannot be followed any further, and `refusal` says why.
    Refused,
}

/// One step of a projectile's flight.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregStep {
    pub progress: HitregProgress,
    /// Counted from 0.
    pub number: u32,
    pub shot: HitregShot,
    /// Where the step began, as for a HITREG_AREA_KIND_BLAST.
    pub start: HitregVec3,
    pub impact: HitregImpact,
    pub refusal: [c_char; 32],
    pub reserved: HitregReserved,
}

impl HitregStep {
    fn new(step: &Step, scene: &Scene) -> Self {
        let (progress, impact, refusal) = match &step.progress {
            Progress::Flying => (HitregProgress::Flying, None, ""),
            Progress::Landed(impact) => (HitregProgress::Landed, Some(impact), ""),
            Progress::Refused(foul) => (HitregProgress::Refused, None, foul.code()),
            _ => (HitregProgress::Expired, None, ""),
        };
        Self {
            progress,
            number: step.shot.last_step.unwrap_or(0),
            shot: HitregShot::new(&step.shot, scene.origin),
            start: scene.origin.host_point(step.shot.last_trace().map_or(step.shot.muzzle, |trace| trace.start())),
            impact: HitregImpact::or_nothing(impact, scene),
            refusal: c_text(refusal),
            reserved: HitregReserved::NEW,
        }
    }
}

type OpenPast<'a> = &'a dyn Fn(HitTime) -> Result<Past<'a>, Refusal>;

fn fly(
    referee: Mut<HitregReferee>,
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    count: Option<&mut MaybeUninit<usize>>,
    step_each: impl FnOnce(&mut Referee, OpenPast) -> Vec<Step>,
) -> Fallible {
    let count = given(count, "count")?;
    let official = &mut *write(referee)?;
    let world = read(world)?;
    let sight = official.sight(viewpoint, &world.scene)?;
    official.steps = step_each(&mut official.referee, &|time| sight.past_at(&world.timeline, time));
    count.write(official.steps.len());
    Ok(())
}

/// Flies one step of each of the client's projectiles, in the latest command's view, and counts them. A projectile can
/// be claimed only as far as it has been flown.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_fly_with_command(
    referee: Mut<HitregReferee>,
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    run(|| fly(referee, world, viewpoint, count, |referee, past| referee.fly_with_command(past)))
}

/// Flies those that are judged in the present, ends those whose owner has fallen silent, and counts them. Call it once
/// a tick.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_fly_with_tick(
    referee: Mut<HitregReferee>,
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    now: f64,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    run(|| {
        let now = clock(now)?;
        fly(referee, world, viewpoint, count, |referee, past| referee.fly_with_tick(now, past))
    })
}

/// One of the steps that the latest of those two calls counted. To note it, ask once to learn its shot, and again with
/// that shot's `notes`.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_get_step(
    referee: Option<&HitregReferee>,
    world: Option<&HitregWorld>,
    index: usize,
    notes: Mut<HitregNotes>,
    step: Option<&mut MaybeUninit<HitregStep>>,
) -> HitregStatus {
    run(|| {
        let step = given(step, "step")?;
        let official = read(referee)?;
        let world = read(world)?;
        official.check_origin(&world.scene)?;
        let count = official.steps.len();
        let flown = official.steps.get(index);
        let flown = flown.ok_or_else(|| Error::bad(format_args!("`index` is {index}, but there are {count} steps")))?;
        Listener::new(notes, &world.scene)?.step(flown, world.timeline.now());
        step.write(HitregStep::new(flown, &world.scene));
        Ok(())
    })
}
