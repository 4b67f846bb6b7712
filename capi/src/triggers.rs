//! Trigger pulls, and the shots that a referee makes of them.

use std::mem::MaybeUninit;

use hitreg::nalgebra::Vector3;
use hitreg::referee::{Drawn, MuzzleZone, Shot, Trigger, Volley};
use hitreg::{Impact, Verdict};

use crate::arguments::{Buffer, HitregReserved, given, items, not_negative};
use crate::impact::HitregImpact;
use crate::notes::{HitregNotes, Listener};
use crate::object::{Mut, read, write};
use crate::referee::HitregReferee;
use crate::space::{HitregVec3, Origin};
use crate::status::{Error, Fallible, HitregStatus, run};
use crate::time::HitregTime;
use crate::viewpoint::HitregViewpoint;
use crate::world::HitregWorld;

/// The most muzzle zones in one call.
pub const HITREG_MAX_MUZZLE_ZONES: usize = 64;

/// A trigger pull, as a command carries it. Round its numbers for your wire first, and use those on both ends.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregTrigger {
    /// The weapon's position in the rulebook.
    pub weapon: u32,
    /// Where the shot starts.
    pub muzzle: HitregVec3,
    /// The shot's direction before scatter, of any length.
    pub aim: HitregVec3,
    /// The frame that was on the screen. If it names none, that was the command's own view.
    pub frame: HitregTime,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// Where a shooter's muzzle can be: within `radius` of a line, with no wall between. The line is the way that the eye
/// went in the latest command. For a third-person gun, take a point inside the body and the gun's reach.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregMuzzleZone {
    pub from: HitregVec3,
    pub to: HitregVec3,
    pub radius: f64,
}

/// A shot that the referee has passed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregShot {
    /// The number of the command that fired it.
    pub command: u32,
    /// The weapon's position in the rulebook.
    pub weapon: u32,
    /// Whether its hits come by a claim. If not, the server finds them.
    pub is_claimed: bool,
    /// Where it starts.
    pub muzzle: HitregVec3,
    /// After scatter: a projectile's initial velocity, or an aimed weapon's unit direction. It is zero for rays.
    pub direction: HitregVec3,
    /// The moment to judge it in. For a projectile that has flown, it is that of its latest step.
    pub time: HitregTime,
    /// When the trigger was pulled, by the server's clock. If the shooter died later than this, the shot is a trade.
    pub fired_at: f64,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

impl HitregTrigger {
    pub(crate) fn convert(&self, origin: Origin) -> Fallible<Trigger> {
        self.reserved.check("trigger")?;
        let trigger = Trigger::new(self.weapon as usize, origin.point(self.muzzle), self.aim.vector());
        Ok(match self.frame.drawn()? {
            Drawn::Nothing => trigger,
            frame => trigger.in_frame(frame),
        })
    }
}

impl HitregShot {
    pub(crate) fn new(shot: &Shot, origin: Origin) -> Self {
        Self {
            command: shot.command,
            weapon: shot.weapon as u32,
            is_claimed: shot.is_claimed,
            muzzle: origin.host_point(shot.muzzle),
            direction: direction_of(&shot.volley).into(),
            time: shot.hit_time.into(),
            fired_at: shot.fired_at.0,
            reserved: HitregReserved::NEW,
        }
    }
}

pub(crate) fn direction_of(volley: &Volley) -> Vector3<f32> {
    match volley {
        Volley::Projectile(path) => path.initial_velocity(),
        Volley::Direction(direction) => *direction,
        _ => Vector3::zeros(),
    }
}

impl HitregMuzzleZone {
    fn convert(&self, origin: Origin) -> Fallible<MuzzleZone> {
        let from = origin.checked_point(self.from, "from")?;
        let to = origin.checked_point(self.to, "to")?;
        Ok(MuzzleZone::along(from, to, not_negative(self.radius, "radius")? as f32))
    }

    /// # Safety
    ///
    /// `zones` is null, or is an array of `count`.
    pub(crate) unsafe fn convert_all(zones: *const Self, count: usize, origin: Origin) -> Fallible<Vec<MuzzleZone>> {
        // SAFETY: the caller vouches for it.
        let zones = unsafe { items(zones, count, HITREG_MAX_MUZZLE_ZONES, "zones") }?.iter().enumerate();
        zones.map(|(index, zone)| zone.convert(origin).map_err(|error| error.within("zones", index))).collect()
    }
}

/// The first weapon, with no aim.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_trigger() -> HitregTrigger {
    HitregTrigger {
        weapon: 0,
        muzzle: HitregVec3::ZERO,
        aim: HitregVec3::ZERO,
        frame: HitregTime::default(),
        reserved: HitregReserved::NEW,
    }
}

/// Checks the latest command's trigger pull. `zones` are the shooter's true one, and any that the client may still
/// predict because it has not heard of a teleport. A shot that is refused may still spend its round.
///
/// Here and below, `notes` may be NULL. If not, they take down what happens, refusals too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_referee_handle_trigger(
    referee: Mut<HitregReferee>,
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    trigger: Option<&HitregTrigger>,
    zones: *const HitregMuzzleZone,
    zone_count: usize,
    notes: Mut<HitregNotes>,
    shot: Option<&mut MaybeUninit<HitregShot>>,
) -> HitregStatus {
    run(|| {
        let shot = given(shot, "shot")?;
        let official = &mut *write(referee)?;
        let world = read(world)?;
        let origin = world.scene.origin;
        let sight = official.sight(viewpoint, &world.scene)?;
        let trigger = given(trigger, "trigger")?.convert(origin)?;
        // SAFETY: the header has the caller pass an array of that count.
        let zones = unsafe { HitregMuzzleZone::convert_all(zones, zone_count, origin) }?;
        let mut listener = Listener::new(notes, &world.scene)?;

        let answer = official.referee.handle_trigger(&trigger, zones, |time| sight.past_at(&world.timeline, time));
        listener.trigger(&trigger, official.latest_command.and_then(|command| official.referee.shot(command)));
        let passed = listener.unless_foul(answer)?;
        shot.write(HitregShot::new(&passed, origin));
        official.untraced = Some(passed).filter(|passed| !passed.is_claimed);
        Ok(())
    })
}

/// Traces the shot that hitreg_referee_handle_trigger() has just passed, once, if it is not claimed. There is an impact
/// for each of its rays, and so none for a projectile or an aimed weapon. A life that has ended is met as cover.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_referee_trace_shot(
    referee: Mut<HitregReferee>,
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    notes: Mut<HitregNotes>,
    impacts: *mut HitregImpact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass room for that many.
        let mut impacts = unsafe { Buffer::new(impacts, capacity, count, "impacts") }?;
        let official = &mut *write(referee)?;
        let world = read(world)?;
        let sight = official.sight(viewpoint, &world.scene)?;
        let mut listener = Listener::new(notes, &world.scene)?;
        let shot = official.untraced.as_ref();
        let shot = shot.ok_or_else(|| Error::bad("the latest command has no shot that is the server's to trace"))?;
        let Volley::Rays(locations) = &shot.volley else { return impacts.fill(std::iter::empty()) };
        impacts.check_room(locations.len())?;
        let verdicts = official.referee.trace(shot.command, |time| sight.past_at(&world.timeline, time));
        let met = |verdict: Verdict| match verdict {
            Verdict::Hit(hit) => Some(Impact::Character(hit)),
            Verdict::Blocked(impact) => Some(impact),
            Verdict::Miss => None,
        };
        let found: Vec<Option<Impact>> = listener.unless_foul(verdicts)?.into_iter().map(met).collect();
        (0..=u8::MAX).zip(&found).for_each(|(pellet, impact)| listener.impact(pellet, impact.as_ref()));
        impacts.fill(found.iter().map(|impact| HitregImpact::or_nothing(impact.as_ref(), &world.scene)))
    })
}

/// Takes back a shot that your own rules refuse. It stops flying, and cannot be claimed.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_referee_withdraw(referee: Mut<HitregReferee>, command: u32) -> HitregStatus {
    run(|| {
        let official = &mut *write(referee)?;
        official.referee.withdraw(command);
        official.untraced.take_if(|shot| shot.command == command);
        Ok(())
    })
}
