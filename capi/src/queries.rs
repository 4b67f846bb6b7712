//! Read-only questions about the past, which any number of threads may ask at once.

use std::mem::MaybeUninit;

use hitreg::{Area, Hit, Hitbox, Past, Refusal, Trace};

use crate::arguments::{Buffer, HitregReserved, choice, given};
use crate::characters::HitregBox;
use crate::impact::HitregImpact;
use crate::object::read;
use crate::space::{HitregTransform, HitregVec3, Origin};
use crate::status::{Fallible, HitregStatus, run};
use crate::viewpoint::{HitregViewpoint, Sight};
use crate::world::{HitregId, HitregWorld, Scene};

/// The shape of an area.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregAreaKind {
    /// All within `radius` of `start`.
    Sphere,
    /// All within `radius` of `start`, and within half of `degrees` of the direction from there to `end`.
    Cone,
    /// All within `radius` of the line from `start` to `end`.
    Line,
    /// The blast of a projectile that came from `start` and stopped at `end`: a sphere in line of sight, just short of
    /// the surface.
    Blast,
}

/// The reach of a swing or a blast.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregArea {
    /// A HitregAreaKind, which says how the next four are read. Default: a sphere.
    pub kind: u32,
    pub start: HitregVec3,
    pub end: HitregVec3,
    pub radius: f64,
    /// At most 180.
    pub degrees: f64,
    /// Whether walls and cover shelter a hitbox.
    pub needs_line_of_sight: bool,
    /// Whether it can hit the shooter, who is taken at the newest frame and comes last.
    pub includes_shooter: bool,
    pub reserved: HitregReserved,
}

/// One hitbox as it was seen.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregSampledBox {
    /// The hitbox's position in the layout that the character had then.
    pub hitbox_index: usize,
    #[expect(missing_docs)]
    pub placed: HitregBox,
}

impl HitregArea {
    fn convert(&self, origin: Origin) -> Fallible<Area> {
        self.reserved.check("area")?;
        let kinds = [HitregAreaKind::Sphere, HitregAreaKind::Cone, HitregAreaKind::Line, HitregAreaKind::Blast];
        let [start, end] = [self.start, self.end].map(|point| origin.point(point));
        let radius = self.radius as f32;
        let area = match choice(self.kind, &kinds, "area.kind")? {
            HitregAreaKind::Sphere => Area::sphere(start, radius),
            HitregAreaKind::Cone => Area::cone(start, end - start, radius, self.degrees as f32),
            HitregAreaKind::Line => Area::line(start, end, radius),
            HitregAreaKind::Blast => Area::blast(&Trace::ray(start, end)?, end, radius),
        }?;
        Ok(if self.needs_line_of_sight { area.in_line_of_sight() } else { area })
    }
}

#[inline]
fn ask(
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    question: impl FnOnce(&Past, &Scene) -> Fallible,
) -> HitregStatus {
    run(|| {
        let world = read(world)?;
        let sight = Sight::new(viewpoint, &world.scene)?;
        question(&sight.past(&world.timeline)?, &world.scene)
    })
}

fn trace(start: HitregVec3, end: HitregVec3, radius: f64, origin: Origin) -> Result<Trace, Refusal> {
    Trace::sphere(origin.point(start), origin.point(end), radius as f32)
}

/// The first thing that a ray meets, or a sphere if `radius` is above 0.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_past_trace(
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    start: HitregVec3,
    end: HitregVec3,
    radius: f64,
    impact: Option<&mut MaybeUninit<HitregImpact>>,
) -> HitregStatus {
    ask(world, viewpoint, |past, scene| {
        let impact = given(impact, "impact")?;
        let found = past.trace(&trace(start, end, radius, scene.origin)?);
        impact.write(HitregImpact::or_nothing(found.as_ref(), scene));
        Ok(())
    })
}

/// Every hitbox, piece of cover and wall that such a trace enters, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_past_trace_all(
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    start: HitregVec3,
    end: HitregVec3,
    radius: f64,
    impacts: *mut HitregImpact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    ask(world, viewpoint, |past, scene| {
        // SAFETY: the header has the caller pass room for that many.
        let impacts = unsafe { Buffer::new(impacts, capacity, count, "impacts") }?;
        let found = past.trace_all(&trace(start, end, radius, scene.origin)?);
        impacts.fill(found.iter().map(|impact| HitregImpact::new(impact, scene)))
    })
}

/// A sphere of no size.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_area() -> HitregArea {
    HitregArea {
        kind: HitregAreaKind::Sphere as u32,
        start: HitregVec3::ZERO,
        end: HitregVec3::ZERO,
        radius: 0.0,
        degrees: 0.0,
        needs_line_of_sight: false,
        includes_shooter: false,
        reserved: HitregReserved::NEW,
    }
}

/// One impact for each character with a hitbox in `area`: its nearest such hitbox. The nearest character is first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_past_sweep(
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    area: Option<&HitregArea>,
    impacts: *mut HitregImpact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    ask(world, viewpoint, |past, scene| {
        // SAFETY: the header has the caller pass room for that many.
        let impacts = unsafe { Buffer::new(impacts, capacity, count, "impacts") }?;
        let area = given(area, "area")?;
        let reach = area.convert(scene.origin)?;
        let mut hits: Vec<Hit> = past.sweep(&reach);
        if area.includes_shooter {
            hits.extend(past.sweep_shooter(&reach));
        }
        impacts.fill(hits.iter().map(|hit| HitregImpact::of_hit(hit, scene)))
    })
}

/// A character as it was seen, as Unreal's GetFrameToCheck: its root, and each hitbox that was switched on. It is
/// refused as "no-history" if the character did not exist then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_past_sample(
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    id: HitregId,
    root: Option<&mut MaybeUninit<HitregTransform>>,
    boxes: *mut HitregSampledBox,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> HitregStatus {
    ask(world, viewpoint, |past, scene| {
        let root = given(root, "root")?;
        // SAFETY: the header has the caller pass room for that many.
        let boxes = unsafe { Buffer::new(boxes, capacity, count, "boxes") }?;
        let sample = past.sample(scene.entity(id)?).ok_or(Refusal::NoHistory)?;
        let mut sampled = Vec::new();
        for (hitbox_index, name) in sample.layout().hitboxes().iter().map(Hitbox::name).enumerate() {
            let Some(placed) = sample.hitbox(name) else { continue };
            let placed = HitregBox { transform: scene.origin.host_pose(&placed.pose()), extent: placed.extent.into() };
            sampled.push(HitregSampledBox { hitbox_index, placed });
        }
        boxes.fill(sampled.into_iter())?;
        root.write(scene.origin.host_pose(&sample.root()));
        Ok(())
    })
}
