//! A ball on a parabola, which may carry a blast.

use hitreg::internal::Keys;
use hitreg::{Area, FileError, Refusal};

use super::MAX_VICTIMS;
use crate::weapons::file::MAX_DAMAGE;
use crate::weapons::kind::AnyKind;
use crate::weapons::profile::MAX_LIFETIME;
use crate::weapons::weapon::Falloff;
use crate::weapons::{Profile, Step, WeaponKind};

type Flown = fn(Profile) -> Profile;
const FLIGHTS: [(&str, Flown); 3] =
    [("claimed", Profile::claimed), ("owner-view", std::convert::identity), ("present", Profile::in_present)];

#[derive(Clone, Debug)]
struct Projectile {
    profile: Profile,
    blast: Option<Blast>,
}

#[derive(Clone, Copy, Debug)]
struct Blast {
    damage: f32,
    falloff: Falloff,
}

pub(super) fn read(keys: &mut Keys, damage: f32) -> Result<AnyKind, FileError> {
    let speed = keys.number("speed", 1.0..=1e6)?;
    let profile = Profile::projectile(
        keys.required(speed) as f32,
        keys.number("gravity", -1e5..=1e5)?.unwrap_or(980.0) as f32,
        keys.number("radius", 0.0..=30.0)?.unwrap_or(5.0) as f32,
        keys.number("lifetime", 0.01..=MAX_LIFETIME)?.unwrap_or(2.0),
    );
    let flown = keys.choice("flight", &FLIGHTS)?.unwrap_or(Profile::claimed);
    let projectile = Projectile { profile: flown(profile), blast: blast(keys, damage)? };
    if projectile.blast.is_some() && projectile.profile.is_claimed() {
        return Err(keys
            .error("a blast needs a projectile that the server flies: set `flight` to \"owner-view\" or \"present\""));
    }
    Ok(AnyKind::new(projectile))
}

fn blast(keys: &mut Keys, direct_damage: f32) -> Result<Option<Blast>, FileError> {
    let damage = keys.number("blast_damage", 0.0..=MAX_DAMAGE)?.map(|damage| damage as f32);
    let inner = keys.number("blast_inner", 0.0..=1e5)?;
    let outer = keys.number("blast_outer", inner.unwrap_or(0.0)..=1e5)?;
    if outer.is_none() && inner.is_none() && damage.is_none() {
        return Ok(None);
    }
    Ok(Some(Blast {
        damage: damage.unwrap_or(direct_damage),
        falloff: Falloff { start: inner.unwrap_or(0.0) as f32, end: keys.required(outer) as f32, least: 0.0 },
    }))
}

impl WeaponKind for Projectile {
    fn profile(&self) -> Profile {
        self.profile
    }

    fn step(&mut self, step: &mut Step) -> Result<(), Refusal> {
        let chord = step.pull.path().and_then(|path| path.step(step.number)).ok_or(Refusal::BadTrace)?;
        let Some(impact) = step.trace(&chord) else { return Ok(()) };
        step.finish();
        let location = impact.location();
        let direct_victim = impact.into_hit().map(|hit| step.strike(hit).hit.victim);

        let Some(blast) = self.blast else { return Ok(()) };
        let area = Area::blast(&chord, location, blast.falloff.end)?;
        let others = step.past.sweep(&area).into_iter().filter(|hit| Some(hit.victim) != direct_victim);
        for hit in others.take(MAX_VICTIMS) {
            let strike = step.strike(hit);
            strike.damage = blast.damage * blast.falloff.share_at((strike.hit.location - area.origin()).norm());
            strike.pellet = 0;
            strike.is_splash = true;
            strike.from = area.origin();
        }
        Ok(())
    }
}
