//! Other players' projectiles, extrapolated from their launch.

use std::collections::BTreeMap;

use nalgebra::Point3;

use crate::geometry::ProjectilePath;
use crate::protocol::{Launch, PlayerId, ShotId};
use crate::referee::Rulebook;
use crate::time::ServerTime;

const MAX_IN_FLIGHT: usize = 4096;

#[derive(Default)]
pub(super) struct OthersProjectiles(BTreeMap<(PlayerId, ShotId), Flight>);

struct Flight {
    path: ProjectilePath,
    launched: ServerTime,
    lifetime: f64,
    stops_after: f64,
}

impl OthersProjectiles {
    pub(super) fn launch(&mut self, rulebook: &Rulebook, launch: &Launch) {
        let Some(weapon) = rulebook.weapons.get(usize::from(launch.weapon)) else { return };
        let launched = rulebook.time_of(launch.tick);
        self.0.retain(|_, flight| launched.0 - flight.launched.0 <= flight.lifetime);
        if let Some(path) = launch.path(rulebook)
            && self.0.len() < MAX_IN_FLIGHT
        {
            let flight =
                Flight { path, launched, lifetime: weapon.profile.lifetime(), stops_after: launch.stops_after.into() };
            self.0.insert((launch.owner, launch.shot), flight);
        }
    }

    pub(super) fn end(&mut self, owner: PlayerId, shot: ShotId) {
        self.0.remove(&(owner, shot));
    }

    pub(super) fn at(&self, now: ServerTime) -> impl Iterator<Item = (PlayerId, Point3<f32>)> {
        self.0.iter().filter_map(move |(&(owner, _), flight)| {
            let age = (now.0 - flight.launched.0).max(0.0);
            (age <= flight.lifetime).then(|| (owner, flight.path.location(age.min(flight.stops_after))))
        })
    }
}
