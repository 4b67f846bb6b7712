//! Putting shots of one's own into an honest client's commands, and counting the forged ones that do damage.

use std::collections::BTreeMap;

use hitreg::Units;
use hitreg::nalgebra::Point3;
use hitreg::protocol::{Command, FiredShot, TriggerPull};
use hitreg::referee::{Armoury, Drawn, Rulebook};
use hitreg::unreal::Rotator;
use hitreg::weapons::{Authority, Profile, Weapon};

use super::kinds::CheatScore;
use super::trick::Setup;
use crate::client::Client;
use crate::protocol::{PlayerId, Reply, ServerStub, ShotId};
use crate::server::ServerEvent;

/// Forged shots that are watched at once. An older one has had its reply, or will get none.
const MAX_WATCHED: usize = 4096;

pub(super) struct Marksman {
    rulebook: Rulebook,
    player: PlayerId,
    weapon: Option<usize>,
    /// What the server would allow an honest player, once its welcome has given the seed.
    armoury: Option<Armoury>,
    /// The number of the command that is being forged.
    command: u32,
    /// Each forged shot, and how many of its claims may honestly do damage.
    forged: BTreeMap<ShotId, u32>,
    pub(super) score: CheatScore,
}

pub(super) fn is_hitscan(profile: Profile) -> bool {
    profile.pellet_count().is_none() && profile.speed().is_none()
}

/// Claims a single bullet as it was fired. An overflow closes the connection, which ends the cheat.
pub(super) fn claim(server: &mut ServerStub, shot: &FiredShot, victim: PlayerId) {
    server.score_request(shot.id, victim, shot.trace_start, shot.hit_locations[0], shot.hit_time).ok();
}

impl Marksman {
    /// The marksman fires the first weapon that has claims and `suits` it, if there is one.
    pub(super) fn new(setup: &Setup, suits: impl Fn(Profile) -> bool) -> Self {
        let rulebook = setup.rules.rulebook();
        let is_suited = |weapon: &Weapon| weapon.authority == Authority::Claim && suits(*weapon.profile());
        Self {
            player: setup.cheater,
            weapon: rulebook.weapons.iter().position(is_suited),
            rulebook,
            armoury: None,
            command: 0,
            forged: BTreeMap::new(),
            score: CheatScore::default(),
        }
    }

    pub(super) fn weapon(&self) -> Option<&Weapon> {
        self.rulebook.weapons.get(self.weapon?)
    }

    /// Whether the server takes a claim for a shot that is fired at `drawn`.
    pub(super) fn is_claimed(&self, drawn: Drawn) -> bool {
        self.weapon().is_some_and(|weapon| self.rulebook.is_claimed(weapon, drawn))
    }

    /// Returns the client's muzzle, once it is in play.
    pub(super) fn start_tick(&mut self, client: &Client) -> Option<Point3<f32>> {
        if self.armoury.is_none() {
            self.armoury = client.player().map(|_| client.end.armoury().0.clone());
        }
        client.muzzle()
    }

    pub(super) fn is_ready(&self) -> bool {
        let armed = self.armoury.as_ref().zip(self.weapon);
        armed.is_some_and(|(armoury, weapon)| armoury.check(self.command, weapon).is_ok())
    }

    /// Has `command` fire from `muzzle` at `point`. A shot that is too soon spends nothing, as on the server.
    pub(super) fn fire(&mut self, command: &mut Command, muzzle: Point3<f32>, point: Point3<f32>) -> Option<FiredShot> {
        let trigger = TriggerPull { weapon: self.weapon? as u8, muzzle: muzzle.into(), frame: None };
        let facing = Rotator::facing(point - muzzle).into();
        let mut armoury = self.armoury.clone()?;
        let volley = armoury.fire(self.command, &trigger.aimed(facing, &Units::UNREAL)).ok()?;
        if self.is_ready() {
            self.armoury = Some(armoury);
        }
        command.trigger = Some(trigger);
        command.facing = facing;
        Some(FiredShot::new(
            ShotId(self.command),
            trigger.muzzle.point(),
            volley,
            command.picture.drawn,
            &Units::UNREAL,
        ))
    }

    pub(super) fn end_command(&mut self) {
        self.command += 1;
    }

    /// Counts an attempt, which succeeds if the shot does damage more often than `allowed`.
    pub(super) fn watch(&mut self, shot: ShotId, allowed: u32) {
        self.score.attempts += 1;
        self.forged.insert(shot, allowed);
        if self.forged.len() > MAX_WATCHED {
            self.forged.pop_first();
        }
    }

    pub(super) fn note(&mut self, event: &ServerEvent) {
        let ServerEvent::Judged { shooter, shot, reply: Reply::Hit(_), .. } = event else { return };
        if *shooter != self.player {
            return;
        }
        match self.forged.get_mut(shot) {
            Some(0) => {
                self.forged.remove(shot);
                self.score.succeeded += 1;
            }
            Some(allowed) => *allowed -= 1,
            None => {}
        }
    }
}
