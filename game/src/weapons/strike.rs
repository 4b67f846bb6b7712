//! Whom a shot hits in one moment, and how hard. Both ends find it with this code.

use hitreg::nalgebra::Point3;
use hitreg::referee::Volley;
use hitreg::{Area, Hit, Impact, Past, Trace};

use super::weapon::{Kind, Weapon};

/// The nearest victims of one swing or blast that are hurt, so that the reply fits one call.
const MAX_VICTIMS: usize = 40;

/// One hit, before it is applied.
#[derive(Clone, Debug)]
pub(crate) struct Strike {
    pub(crate) pellet: usize,
    pub(crate) hit: Hit,
    /// Where the victim had to be visible from.
    pub(crate) from: Point3<f32>,
    pub(crate) amount: f32,
    pub(crate) splash: bool,
}

impl Weapon {
    pub(crate) fn strike(&self, pellet: usize, hit: Hit, muzzle: Point3<f32>, from: Point3<f32>) -> Strike {
        let amount = self.damage_to(hit.hitbox(), (hit.location - muzzle).norm());
        Strike { pellet, amount, hit, from, splash: false }
    }

    /// What a volley hits at once. A projectile hits later: see [`Weapon::land`].
    pub(crate) fn strikes(&self, past: &Past, muzzle: Point3<f32>, volley: &Volley) -> Vec<Strike> {
        match (volley, self.kind) {
            (Volley::Rays(hit_locations), Kind::Hitscan { penetration: penetration @ 1.., kept, .. }) => {
                let impacts = Trace::through(muzzle, hit_locations[0]).map(|ray| past.trace_all(&ray));
                let (mut strikes, mut share) = (Vec::<Strike>::new(), 1.0);
                for hit in impacts.into_iter().flatten().map_while(Impact::into_hit) {
                    if strikes.len() <= penetration.into()
                        && strikes.iter().all(|strike| strike.hit.victim != hit.victim)
                    {
                        let strike = self.strike(strikes.len(), hit, muzzle, muzzle);
                        strikes.push(Strike { amount: strike.amount * share, ..strike });
                        share *= kept;
                    }
                }
                strikes
            }
            (Volley::Rays(hit_locations), _) => {
                let strike = |(pellet, location): (usize, &Point3<f32>)| {
                    let hit = past.trace(&Trace::through(muzzle, *location).ok()?)?.into_hit()?;
                    Some(self.strike(pellet, hit, muzzle, muzzle))
                };
                hit_locations.iter().enumerate().filter_map(strike).collect()
            }
            (&Volley::Direction(direction), Kind::Melee { range, degrees }) => {
                let hits =
                    Area::cone(muzzle, direction, range, degrees).map(|cone| past.sweep(&cone.in_line_of_sight()));
                let hits = hits.into_iter().flatten().take(MAX_VICTIMS).enumerate();
                hits.map(|(victim, hit)| self.strike(victim, hit, muzzle, muzzle)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What a projectile hits when `step` of its flight ends in `impact`. Its direct victim takes no splash.
    pub(crate) fn land(&self, past: &Past, muzzle: Point3<f32>, step: &Trace, impact: Impact) -> Vec<Strike> {
        let location = impact.location();
        let direct = impact.into_hit().map(|hit| self.strike(0, hit, muzzle, step.start()));
        let blast = self.projectile().and_then(|projectile| projectile.blast);
        let Some((blast, Ok(area))) = blast.map(|blast| (blast, Area::blast(step, location, blast.falloff.end))) else {
            return Vec::from_iter(direct);
        };
        let (spared, centre) = (direct.as_ref().map(|strike| strike.hit.victim), area.origin());
        let splash = past.sweep(&area).into_iter().filter(|hit| Some(hit.victim) != spared).map(|hit| {
            let amount = blast.damage.unwrap_or(self.damage) * blast.falloff.share_at((hit.location - centre).norm());
            Strike { pellet: 0, hit, from: centre, amount, splash: true }
        });
        direct.into_iter().chain(splash.take(MAX_VICTIMS)).collect()
    }
}
