//! Unreal's three confirmations, which judge time and geometry alone.

use std::mem::MaybeUninit;

use hitreg::hecs::Entity;
use hitreg::limits::MAX_PELLETS;
use hitreg::nalgebra::Point3;
use hitreg::{Ballistics, Refusal};

use crate::arguments::{Buffer, HitregReserved, given, items};
use crate::impact::HitregVerdict;
use crate::object::{Mut, write};
use crate::space::HitregVec3;
use crate::status::{Fallible, HitregStatus, run};
use crate::viewpoint::{HitregViewpoint, Sight};
use crate::world::{HitregId, HitregWorld, Scene};

/// The most pellets in a shot, and the most victims that a claim may name. More are refused as "too-large".
pub const HITREG_MAX_PELLETS: usize = 256;
/// In place of a projectile's last step: its whole flight meets the world at one moment, as in Unreal.
pub const HITREG_WHOLE_FLIGHT: u32 = u32::MAX;

const _: () = assert!(HITREG_MAX_PELLETS == MAX_PELLETS);

/// How a kind of projectile flies. Step n, counted from 0, sweeps a sphere in a straight line between the points of the
/// exact parabola at n / sim_frequency and at (n + 1) / sim_frequency.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregBallistics {
    /// Acceleration. Default: 980 down Z.
    pub gravity: HitregVec3,
    /// Default: 5.
    pub radius: f64,
    /// Steps a second. A rulebook's tick rate takes its place. Default: 15.
    pub sim_frequency: f64,
    /// When the flight ends, after at most 4,096 steps. Default: 2.
    pub max_sim_time: f64,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

impl HitregBallistics {
    pub(crate) fn convert(&self) -> Fallible<Ballistics> {
        self.reserved.check("ballistics")?;
        let mut ballistics = Ballistics::new(self.gravity.vector(), self.radius as f32, self.sim_frequency);
        ballistics.max_sim_time = self.max_sim_time;
        Ok(ballistics)
    }
}

/// The victims and hit locations that a client names.
pub(crate) struct Pellets {
    pub(crate) victims: Vec<Entity>,
    pub(crate) locations: Vec<Point3<f32>>,
}

impl Pellets {
    /// # Safety
    ///
    /// Each pointer is null, or is to an array of the count beside it.
    pub(crate) unsafe fn new(
        (victims, victim_count): (*const HitregId, usize),
        (locations, location_count): (*const HitregVec3, usize),
        scene: &Scene,
    ) -> Fallible<Self> {
        if victim_count.max(location_count) > MAX_PELLETS {
            return Err(Refusal::TooLarge.into());
        }
        // SAFETY: the caller vouches for it.
        let victims = unsafe { items(victims, victim_count, MAX_PELLETS, "victims") }?;
        // SAFETY: the caller vouches for it.
        let locations = unsafe { items(locations, location_count, MAX_PELLETS, "hit_locations") }?;
        Ok(Self {
            victims: victims.iter().map(|&id| scene.victim(id)).collect(),
            locations: locations.iter().map(|&location| scene.origin.point(location)).collect(),
        })
    }
}

pub(crate) fn last_step(step: u32) -> Option<u32> {
    (step != HITREG_WHOLE_FLIGHT).then_some(step)
}

/// Unreal's.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_ballistics() -> HitregBallistics {
    let unreal = Ballistics::UNREAL;
    HitregBallistics {
        gravity: unreal.gravity.into(),
        radius: unreal.radius.into(),
        sim_frequency: unreal.sim_frequency,
        max_sim_time: unreal.max_sim_time,
        reserved: HitregReserved::NEW,
    }
}

/// Judges a hitscan claim, along a ray from `trace_start` through `hit_location` and a quarter as far again.
///
/// The three confirmations believe their sender. A real server passes claims to a referee, which confirms them too.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_confirm_hit(
    world: Mut<HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    victim: HitregId,
    trace_start: HitregVec3,
    hit_location: HitregVec3,
    verdict: Option<&mut MaybeUninit<HitregVerdict>>,
) -> HitregStatus {
    run(|| {
        let verdict = given(verdict, "verdict")?;
        let world = &mut *write(world)?;
        let scene = &world.scene;
        let sight = Sight::new(viewpoint, scene)?;
        let [start, location] = [trace_start, hit_location].map(|point| scene.origin.point(point));
        sight.confirm(&mut world.timeline, |rewind| {
            let found = rewind.confirm_hit(scene.victim(victim), start, location)?;
            verdict.write(HitregVerdict::MISS).set(&found, scene);
            Ok(())
        })
    })
}

/// Judges a shotgun claim, with one such ray and one verdict for each of `hit_locations`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_confirm_shotgun(
    world: Mut<HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    victims: *const HitregId,
    victim_count: usize,
    trace_start: HitregVec3,
    hit_locations: *const HitregVec3,
    location_count: usize,
    verdicts: *mut HitregVerdict,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass room for that many.
        let verdicts = unsafe { Buffer::new(verdicts, capacity, count, "verdicts") }?;
        let world = &mut *write(world)?;
        let scene = &world.scene;
        let sight = Sight::new(viewpoint, scene)?;
        // SAFETY: the header has the caller pass arrays of those counts.
        let pellets = unsafe { Pellets::new((victims, victim_count), (hit_locations, location_count), scene) }?;
        let start = scene.origin.point(trace_start);
        let found = sight.confirm(&mut world.timeline, |rewind| {
            rewind.confirm_shotgun(&pellets.victims, start, &pellets.locations)
        })?;
        verdicts.fill(found.pellets.iter().map(|verdict| HitregVerdict::new(verdict, scene)))
    })
}

/// Judges a projectile claim. Only `last_step` meets characters, at the viewpoint's time, and the steps before it meet
/// walls. It may be HITREG_WHOLE_FLIGHT.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_confirm_projectile(
    world: Mut<HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    victim: HitregId,
    trace_start: HitregVec3,
    initial_velocity: HitregVec3,
    ballistics: Option<&HitregBallistics>,
    last_step: u32,
    verdict: Option<&mut MaybeUninit<HitregVerdict>>,
) -> HitregStatus {
    run(|| {
        let verdict = given(verdict, "verdict")?;
        let world = &mut *write(world)?;
        let scene = &world.scene;
        let sight = Sight::new(viewpoint, scene)?;
        let ballistics = given(ballistics, "ballistics")?.convert()?;
        let path = ballistics.path(scene.origin.point(trace_start), initial_velocity.vector())?;
        let found = sight.confirm(&mut world.timeline, |rewind| {
            rewind.confirm_projectile(scene.victim(victim), &path, self::last_step(last_step))
        })?;
        verdict.write(HitregVerdict::new(&found, scene));
        Ok(())
    })
}
