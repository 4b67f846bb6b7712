//! The rules, their defaults, and the times that follow from them.

use std::ops::RangeInclusive;
use std::time::Duration;

use hitreg::nalgebra::Vector3;
use hitreg::referee::{Checks, Cooldown, RewindBy, Rulebook};
use hitreg::rig::Rig;
use hitreg::weapons::{Teammates, Weapons};
use hitreg::{ServerTime, Tick, View, Window};

use crate::level::{Arena, MovementSettings};
use crate::world::{Ability, Reference, Socket, TargetKind, Terrain, built_in_rig};

pub(crate) const MAX_HEALTH: f32 = 1e6;

/// The settings of a match. The server and its clients must be given the same. Times are in seconds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// Ticks a second, on both ends. Default: 64.
    pub tick_rate: u32,
    /// Snapshots a second. It must divide the tick rate. A client whose losses are about to push its picture out of
    /// the history is sent twice as many. Default: 32.
    pub snapshot_rate: u32,
    /// How late a client draws others, on top of its latency. Within these bounds it starts at 0.1 and follows
    /// the jitter. At 0 it draws the newest snapshot. Default: 0.05 to 0.15.
    pub interpolation_delay: RangeInclusive<f64>,
    /// Centimetres within which the server takes a client's word for where it stopped, and a client eases towards a
    /// correction instead of snapping. Default: 200.
    pub slack: f32,
    /// The least time between two stops that the server accepts. Default: 0.25.
    pub stop_interval: f64,
    /// The most by which a player whose input is late is extrapolated for the others. Default: 0.05.
    pub skip_correction: f64,
    /// The silence after which either end gives the other up. Default: 15.
    pub timeout: f64,
    /// Which of the server's checks are on. Default: all.
    pub checks: Checks,
    /// How the server chooses the time of a shot. Default: by the snapshots that the client drew.
    pub rewind_by: RewindBy,
    /// Whether the server opts every player out of lag compensation, as [`Controls::opt_out`](crate::Controls::opt_out)
    /// does for one. Default: false.
    pub opt_out: bool,
    /// Whether those who are opted out still have their interpolation delay corrected. Default: true.
    pub correct_opted_out: bool,
    /// The round trip, as the server measures it, above which a player's shots are traced in the present.
    /// Default: none.
    pub max_ping: Option<f64>,
    /// How long a victim may have been behind cover and still be hit. Default: no limit but the history's.
    pub cover_limit: Option<f64>,
    /// Whether a shot counts that was fired before its shooter died, and arrives after. Default: true.
    pub trades: bool,
    /// The server's history.
    pub history: hitreg::Settings,
    /// The level. Default: an open floor.
    pub arena: Arena,
    /// Speeds, the jump, the step height and the capsule.
    pub movement: MovementSettings,
    /// Every character. The game plays its clips `idle`, `run`, `crouch`, `crouch_walk` and `jump`, where it has
    /// them. Default: 18 boxes.
    pub rig: Rig,
    /// Where shots start, for a third-person gun: centimetres ahead of the feet, to their right and above them. It turns
    /// with the yaw, sinks in a crouch, and stops at a wall. Default: the rig's muzzle if it has one, or else the eye.
    pub muzzle: Option<Vector3<f32>>,
    /// Each life starts with this. Default: 100.
    pub health: f32,
    /// Every player has them all, until they are given a [loadout](crate::Match::set_loadout). Default: the built-in table.
    pub weapons: Weapons,
    /// What every player can do to their own movement. Default: nothing.
    pub abilities: Vec<Ability>,
    /// The kinds of monster and prop, of which there can be 256. Default: none.
    pub targets: Vec<TargetKind>,
    /// What a shot does to those on its shooter's [team](crate::Match::set_team). Default: they take hits.
    pub teammates: Teammates,
    /// Whether a shot passes out of a hitbox that it starts in if its owner stands behind it, as when someone walks
    /// through the shooter. Default: true.
    pub ignore_behind_muzzle: bool,
    /// Whether a hitbox in the group `limb` takes a shot that would go on into its owner's head or body. Default: true.
    pub limbs_shield: bool,
    /// Whether damage can kill. If not, health stops at 1. Default: true.
    pub lethal: bool,
    /// How long the dead wait to respawn. Default: 3.
    pub respawn_delay: f64,
    /// Whether the server also traces, without damage, the shots that it leaves clients to claim.
    /// That finds shots which missed on the screen and would have hit. Default: false.
    pub audit_shots: bool,
    /// The ping of a run of the range, which its records name.
    pub(crate) test_ping_ms: Option<f64>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            tick_rate: 64,
            snapshot_rate: 32,
            interpolation_delay: 0.05..=0.15,
            slack: 200.0,
            stop_interval: 0.25,
            skip_correction: 0.05,
            timeout: 15.0,
            checks: Checks::default(),
            rewind_by: RewindBy::default(),
            opt_out: false,
            correct_opted_out: true,
            max_ping: None,
            cover_limit: None,
            trades: true,
            history: hitreg::Settings::default(),
            arena: Arena::default(),
            movement: MovementSettings::default(),
            rig: built_in_rig(),
            muzzle: None,
            health: 100.0,
            weapons: Weapons::built_in(),
            abilities: Vec::new(),
            targets: Vec::new(),
            teammates: Teammates::default(),
            ignore_behind_muzzle: true,
            limbs_shield: true,
            lethal: true,
            respawn_delay: 3.0,
            audit_shots: false,
            test_ping_ms: None,
        }
    }
}

impl Rules {
    /// The rules in the library's terms, but for the digests.
    pub(crate) fn rulebook(&self) -> Rulebook {
        let mut rulebook = Rulebook::of(&self.weapons, self.tick_rate.into());
        rulebook.interpolation_delay = self.interpolation_delay.clone();
        rulebook.ticks_a_snapshot = self.tick_rate / self.snapshot_rate;
        let cooldown = |ability: &Ability| Cooldown { name: ability.name.clone(), seconds: ability.cooldown };
        rulebook.abilities = self.abilities.iter().map(cooldown).collect();
        rulebook.history = self.history;
        rulebook.rewind_by = self.rewind_by;
        rulebook.opt_out = self.opt_out;
        rulebook.correct_opted_out = self.correct_opted_out;
        rulebook.max_ping = self.max_ping;
        rulebook.trades = self.trades;
        rulebook.checks = self.checks;
        rulebook.cover_limit = self.cover_limit;
        rulebook.ignore_behind_muzzle = self.ignore_behind_muzzle;
        rulebook.limbs_shield = self.limbs_shield;
        rulebook.teammates = self.teammates;
        rulebook.timeout = self.timeout;
        rulebook.audit_shots = self.audit_shots;
        rulebook.full_health = self.health;
        rulebook.test_ping_ms = self.test_ping_ms;
        rulebook
    }

    pub(crate) fn world(&self) -> Reference {
        let mut world = Reference::new(&self.arena, &self.rig, self.movement, self.tick_rate.into());
        world.targets.clone_from(&self.targets);
        world
    }

    pub(crate) fn terrain(&self) -> Terrain {
        Terrain::new(&self.arena, &self.movement, self.tick_seconds())
            .equipped(Socket::of(self.muzzle, &self.rig), &self.abilities)
    }

    pub(crate) fn tick_seconds(&self) -> f64 {
        1.0 / f64::from(self.tick_rate)
    }

    pub(crate) fn time_of(&self, tick: Tick) -> ServerTime {
        ServerTime(f64::from(tick.0) / f64::from(self.tick_rate))
    }

    /// Whether every client is sent the snapshot of `tick`.
    pub(crate) fn is_sent(&self, tick: Tick) -> bool {
        tick.0.is_multiple_of(self.tick_rate / self.snapshot_rate)
    }

    pub(crate) fn time_of_view(&self, view: View) -> ServerTime {
        view.time(self.time_of(view.older()), self.time_of(view.newer()))
    }

    pub(crate) fn clock_at(&self, tick: Tick) -> Duration {
        Duration::from_secs_f64(self.time_of(tick).0)
    }

    pub(crate) fn window_seconds(&self) -> f64 {
        match self.history.max_record_time {
            Window::Ticks(ticks) => f64::from(ticks) * self.tick_seconds(),
            Window::Seconds(seconds) => seconds,
            _ => unreachable!("this crate pins the library's version"),
        }
    }

    pub(crate) fn max_delay(&self) -> f64 {
        *self.interpolation_delay.end()
    }

    /// Whether command `number` is long enough after the last stop to be another.
    pub(crate) fn may_stop(&self, last_stop: Option<u32>, number: u32) -> bool {
        last_stop.is_none_or(|last| f64::from(number - last) * self.tick_seconds() >= self.stop_interval)
    }
}
