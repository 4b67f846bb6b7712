//! Score requests, which a referee checks and then confirms.

use std::mem::MaybeUninit;

use hitreg::Timeline;
use hitreg::referee::{Claim, Foul, Shot};

use crate::arguments::{Buffer, HitregReserved, choice, given};
use crate::confirm::{HITREG_WHOLE_FLIGHT, Pellets, last_step};
use crate::impact::HitregVerdict;
use crate::notes::{HitregNotes, Listener};
use crate::object::{Mut, write};
use crate::referee::{HitregReferee, clock};
use crate::space::HitregVec3;
use crate::status::{Fallible, HitregStatus, run};
use crate::time::HitregTime;
use crate::triggers::HitregMuzzleZone;
use crate::viewpoint::{HitregViewpoint, Sight};
use crate::world::{HITREG_NOBODY, HitregId, HitregWorld, Scene};

/// Which of Unreal's three score requests a claim is.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregClaimKind {
    /// ServerScoreRequest, with `victim` and `hit_location`.
    Hitscan,
    /// ShotgunServerScoreRequest, with `victims` and `hit_locations`.
    Shotgun,
    /// ProjectileServerScoreRequest, with `victim`, `initial_velocity` and `last_step`.
    Projectile,
}

/// A client's claim that a shot hit.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregClaim {
    /// A HitregClaimKind, which says which fields count besides the next two. Default: hitscan.
    pub kind: u32,
    /// The frame that the shot was fired at. For a projectile it is the view of the command that flew `last_step`.
    pub time: HitregTime,
    pub trace_start: HitregVec3,
    pub victim: HitregId,
    /// Any point on the bullet's line, within its range.
    pub hit_location: HitregVec3,
    pub victims: *const HitregId,
    pub victim_count: usize,
    /// A point for every pellet in order, whether it hit or not.
    pub hit_locations: *const HitregVec3,
    pub location_count: usize,
    pub initial_velocity: HitregVec3,
    /// The step that hit. Step 0 is flown by the command that fires. Default: HITREG_WHOLE_FLIGHT, which only
    /// hitreg_referee_handle_request() takes.
    pub last_step: u32,
    pub reserved: HitregReserved,
}

impl HitregClaim {
    /// With the most verdicts that it can get.
    fn convert(&self, scene: &Scene) -> Fallible<(Claim, usize)> {
        self.reserved.check("claim")?;
        let kinds = [HitregClaimKind::Hitscan, HitregClaimKind::Shotgun, HitregClaimKind::Projectile];
        let start = scene.origin.point(self.trace_start);
        let victim = scene.victim(self.victim);
        Ok(match choice(self.kind, &kinds, "claim.kind")? {
            HitregClaimKind::Hitscan => (Claim::hitscan(victim, start, scene.origin.point(self.hit_location)), 1),
            HitregClaimKind::Shotgun => {
                let victims = (self.victims, self.victim_count);
                // SAFETY: a claim comes only from C, where the header has the caller put arrays of those counts in it.
                let pellets = unsafe { Pellets::new(victims, (self.hit_locations, self.location_count), scene) }?;
                (Claim::shotgun(pellets.victims, start, pellets.locations), self.location_count)
            }
            HitregClaimKind::Projectile => {
                (Claim::projectile(victim, start, self.initial_velocity.vector(), last_step(self.last_step)), 1)
            }
        })
    }
}

fn confirm(
    answer: Result<Shot, Foul>,
    sight: &Sight,
    timeline: &mut Timeline,
    mut listener: Listener,
    verdicts: Buffer<HitregVerdict>,
) -> Fallible {
    let shot = listener.unless_foul(answer)?;
    listener.shot(&shot);
    let found = sight.rewind_to(timeline, shot.hit_time).and_then(|mut rewind| shot.confirm(&mut rewind));
    let found = listener.unless_foul(found.map_err(Foul::from))?;
    listener.verdicts(&found);
    verdicts.fill(found.iter().map(|verdict| HitregVerdict::new(verdict, sight.scene)))
}

/// A hitscan claim on nobody.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_claim() -> HitregClaim {
    HitregClaim {
        kind: HitregClaimKind::Hitscan as u32,
        time: HitregTime::default(),
        trace_start: HitregVec3::ZERO,
        victim: HITREG_NOBODY,
        hit_location: HitregVec3::ZERO,
        victims: std::ptr::null(),
        victim_count: 0,
        hit_locations: std::ptr::null(),
        location_count: 0,
        initial_velocity: HitregVec3::ZERO,
        last_step: HITREG_WHOLE_FLIGHT,
        reserved: HitregReserved::NEW,
    }
}

/// Checks a claim for the shot of `command`, and confirms it, with a verdict for each bullet or pellet. A shot has one
/// claim, even if that is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_referee_handle_claim(
    referee: Mut<HitregReferee>,
    world: Mut<HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    now: f64,
    command: u32,
    claim: Option<&HitregClaim>,
    notes: Mut<HitregNotes>,
    verdicts: *mut HitregVerdict,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass room for that many.
        let mut verdicts = unsafe { Buffer::new(verdicts, capacity, count, "verdicts") }?;
        let official = &mut *write(referee)?;
        let world = &mut *write(world)?;
        let sight = official.sight(viewpoint, &world.scene)?;
        let now = clock(now)?;
        let sent = given(claim, "claim")?;
        let (claim, bullets) = sent.convert(&world.scene)?;
        let drawn = sent.time.drawn()?;
        verdicts.check_room(bullets)?;
        let mut listener = Listener::new(notes, &world.scene)?;

        listener.claim(&claim, now);
        let answer = official.referee.handle_claim(now, command, claim, drawn);
        confirm(answer, &sight, &mut world.timeline, listener, verdicts)
    })
}

/// As hitreg_referee_handle_claim(), on a server that has no stream of commands. `weapon` is the one that the server
/// knows the shooter to hold. It cannot check the view or the scatter; docs/security.md lists what it does check.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_referee_handle_request(
    referee: Mut<HitregReferee>,
    world: Mut<HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    now: f64,
    weapon: u32,
    claim: Option<&HitregClaim>,
    zones: *const HitregMuzzleZone,
    zone_count: usize,
    notes: Mut<HitregNotes>,
    verdicts: *mut HitregVerdict,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass room for that many.
        let mut verdicts = unsafe { Buffer::new(verdicts, capacity, count, "verdicts") }?;
        let official = &mut *write(referee)?;
        let world = &mut *write(world)?;
        let sight = official.sight(viewpoint, &world.scene)?;
        let now = clock(now)?;
        // SAFETY: the header has the caller pass an array of that count.
        let zones = unsafe { HitregMuzzleZone::convert_all(zones, zone_count, world.scene.origin) }?;
        let sent = given(claim, "claim")?;
        let (claim, bullets) = sent.convert(&world.scene)?;
        let hit_time = sent.time.hit_time()?;
        verdicts.check_room(bullets)?;
        let mut listener = Listener::new(notes, &world.scene)?;

        listener.claim(&claim, now);
        listener.hit_time(hit_time);
        let past = |time| sight.past_at(&world.timeline, time);
        let answer = official.referee.handle_request(now, weapon as usize, claim, hit_time, zones, past);
        confirm(answer, &sight, &mut world.timeline, listener, verdicts)
    })
}
