//! A ball that may have drag, bounce, home and explode.

use hitreg::files::Keys;
use hitreg::{Area, Drag, DragModel, FileError, FreeFlight, Impact, Refusal, Trace};

use super::blast::Blast;
use super::homing::Homing;
use crate::weapons::kind::AnyKind;
use crate::weapons::mistakes::{centimetres, dependent};
use crate::weapons::profile::MAX_LIFETIME;
use crate::weapons::{Profile, Step, WeaponKind};

type Flown = fn(Profile) -> Profile;
const FLIGHTS: [(&str, Flown); 3] =
    [("claimed", Profile::claimed), ("owner-view", std::convert::identity), ("present", Profile::in_present)];
const DRAG_MODELS: [(&str, DragModel); 2] = [("g1", DragModel::G1), ("g7", DragModel::G7)];

#[derive(Clone, Debug)]
struct Projectile {
    profile: Profile,
    blast: Option<Blast>,
    /// Whether it explodes at the end of its life.
    has_fuse: bool,
    bouncing: Option<Bouncing>,
    homing: Option<Homing>,
    /// Of a shot that can leave its parabola, from its first step on.
    flight: Option<FreeFlight>,
}

#[derive(Clone, Copy, Debug)]
struct Bouncing {
    times: u32,
    restitution: f32,
    friction: f32,
    off_players: bool,
}

pub(super) fn read(keys: &mut Keys, damage: f32) -> Result<AnyKind, FileError> {
    let drag = drag(keys)?;
    let speed = centimetres(keys, "speed", 1.0..=1e6, if drag.is_some() { 2000.0 } else { 100.0 })?;
    let speed = keys.required(speed) as f32;
    let gravity = centimetres(keys, "gravity", -1e5..=1e5, 20.0)?.unwrap_or(980.0) as f32;
    let radius = keys.number("radius", 0.0..=30.0)?.unwrap_or(5.0) as f32;
    let blast = Blast::read(keys, damage)?;
    let fuse = dependent(keys, "fuse", 0.01..=MAX_LIFETIME, ("`blast_outer`", blast.is_some()))?;
    let lifetime = keys.number("lifetime", 0.01..=MAX_LIFETIME)?;
    if fuse.and(lifetime).is_some() {
        return Err(keys.error_here("`lifetime` does nothing with `fuse`, which ends the flight"));
    }
    let profile = Profile::projectile(speed, gravity, radius, fuse.or(lifetime).unwrap_or(2.0));
    let mut projectile = Projectile {
        profile: drag.into_iter().fold(profile, Profile::with_drag),
        blast,
        has_fuse: fuse.is_some(),
        bouncing: bouncing(keys)?,
        homing: Homing::read(keys)?,
        flight: None,
    };
    projectile.profile.hits_directly = projectile.bouncing.is_none_or(|bouncing| !bouncing.off_players);
    let is_plain = blast.is_none() && !projectile.flies_freely();
    let usual: Flown = if is_plain { Profile::claimed } else { std::convert::identity };
    projectile.profile = keys.choice("flight", &FLIGHTS)?.unwrap_or(usual)(projectile.profile);
    if projectile.profile.is_claimed() && !is_plain {
        let cause = "a blast, drag, bounces or homing needs a projectile that the server flies";
        return Err(keys.error_here(format_args!("{cause}: set `flight` to \"owner-view\" or \"present\"")));
    }
    Ok(AnyKind::new(projectile))
}

fn drag(keys: &mut Keys) -> Result<Option<Drag>, FileError> {
    let model = keys.choice("drag_model", &DRAG_MODELS)?;
    let coefficient = dependent(keys, "ballistic_coefficient", 0.005..=10.0, ("`drag_model`", model.is_some()))?;
    Ok(model.map(|model| Drag::new(model, keys.required(coefficient) as f32, 100.0)))
}

fn bouncing(keys: &mut Keys) -> Result<Option<Bouncing>, FileError> {
    let times = keys.count("bounces", 0..=1000)?.filter(|&times| times > 0);
    let needs = ("`bounces`", times.is_some());
    let restitution = dependent(keys, "restitution", 0.0..=1.0, needs)?.unwrap_or(0.5) as f32;
    let friction = dependent(keys, "friction", 0.0..=10.0, needs)?.unwrap_or(0.3) as f32;
    let off_players = keys.flag("bounces_off_players")?;
    if off_players.is_some() && times.is_none() {
        return Err(keys.error_here("`bounces_off_players` does nothing without `bounces`"));
    }
    Ok(times.map(|times| Bouncing { times, restitution, friction, off_players: off_players.unwrap_or(false) }))
}

impl Projectile {
    fn flies_freely(&self) -> bool {
        self.profile.drag.is_some() || self.bouncing.is_some() || self.homing.is_some()
    }

    fn launch(&mut self, step: &Step) -> Option<FreeFlight> {
        let mut flight = step.free_flight()?;
        if let Some(bouncing) = self.bouncing {
            flight.bounces = bouncing.times;
            flight.restitution = bouncing.restitution;
            flight.friction = bouncing.friction;
            flight.bounces_off_characters = bouncing.off_players;
        }
        if let Some(homing) = &mut self.homing {
            homing.lock(step, flight.velocity().norm() * self.profile.lifetime as f32);
        }
        Some(flight)
    }

    /// Returns its last chord, and what has stopped it there.
    fn fly(&mut self, step: &mut Step) -> Result<(Trace, Option<Impact>), Refusal> {
        if !self.flies_freely() {
            let chord = step.pull.path().and_then(|path| path.step(step.number)).ok_or(Refusal::BadTrace)?;
            return Ok((chord, step.trace(&chord)));
        }
        let mut flight = self.flight.or_else(|| self.launch(step)).ok_or(Refusal::BadTrace)?;
        if let Some(homing) = &mut self.homing {
            homing.steer(step, &mut flight);
        }
        let mut from = flight.location();
        let impact = flight.step(|chord| {
            from = chord.start();
            step.trace(chord)
        })?;
        self.flight = Some(flight);
        Ok((Trace::ray(from, flight.location())?, impact))
    }
}

impl WeaponKind for Projectile {
    fn profile(&self) -> Profile {
        self.profile
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let (chord, impact) = self.fly(step)?;
        let explodes = impact.is_some() || (step.is_last && self.has_fuse);
        if !explodes {
            return Ok(());
        }
        step.finish();
        let location = impact.as_ref().map_or(chord.end(), Impact::location);
        let direct_victim = impact.and_then(Impact::into_hit).map(|hit| step.strike(hit).hit.victim);
        if let Some(blast) = self.blast {
            blast.explode(step, &Area::blast(&chord, location, blast.radius())?, direct_victim);
        }
        Ok(())
    }
}
