//! All that the oracle knows of one player.

use std::collections::BTreeMap;

use hitreg::nalgebra::{Point3, Vector3};

use super::breach::Breach;
use super::equipment::Equipment;
use super::gunfire::Gunfire;
use super::motion::Motion;
use super::whereabouts::{Place, Pose, SHOWN_WITHIN, Whereabouts};
use crate::protocol::{Body, ShotId};
use crate::rules::Rules;

/// More than can be in flight.
const MAX_SHOTS: usize = 8192;

#[derive(Default)]
pub(super) struct Dossier {
    pub(super) whereabouts: Whereabouts,
    pub(super) motion: Motion,
    pub(super) gunfire: Gunfire,
    pub(super) equipment: Equipment,
    /// Their body before and after their latest turn.
    pub(super) last_step: Option<[Body; 2]>,
    pub(super) shots: BTreeMap<ShotId, Fired>,
    /// Shots whose place the others may yet be shown.
    unchecked: Vec<ShotId>,
}

pub(super) struct Fired {
    pub(super) place: Place,
    pub(super) muzzle: Point3<f32>,
    pub(super) aim: Vector3<f32>,
    pub(super) strikes: u32,
    /// What is wrong with it. That is no gain until it has done damage.
    pub(super) flaw: Option<Breach>,
}

impl Dossier {
    pub(super) fn add_shot(&mut self, id: ShotId, shot: Fired) {
        self.shots.insert(id, shot);
        self.unchecked.push(id);
        if self.shots.len() > MAX_SHOTS {
            self.shots.pop_first();
        }
    }

    /// Ends a tick, and returns what the player has gained by now.
    pub(super) fn add_pose(&mut self, rules: &Rules, pose: Pose) -> Vec<Breach> {
        let mut breaches: Vec<Breach> = Vec::new();
        // A dummy has no turns, and stays wherever it is put.
        if self.last_step.is_some() {
            breaches.extend(self.motion.check_fall(rules, self.whereabouts.latest(), &pose).err());
        }
        self.whereabouts.add(rules, pose);
        let sent = self.whereabouts.latest_sent().unwrap_or(&pose).shown;
        breaches.extend(self.motion.check_speed(rules, sent).err());
        self.unchecked.retain(|id| {
            let Some(shot) = self.shots.get_mut(id) else { return false };
            if pose.time < shot.place.time + SHOWN_WITHIN {
                return true;
            }
            shot.flaw = shot.flaw.take().or_else(|| self.whereabouts.check_shown(rules, shot.place).err());
            breaches.extend(shot.flaw.take_if(|_| shot.strikes > 0));
            false
        });
        breaches
    }
}
