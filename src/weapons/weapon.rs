//! One weapon: its kind, its numbers and its damage.

use super::damage::DamageTable;
use super::kind::AnyKind;
use super::kinds::{Cone, Hitscan, Projectile, Shotgun};
use super::profile::{Authority, Issue, Profile};
use super::sights::Sights;
use crate::geometry::Ballistics;
use crate::layout::Hitbox;
use crate::limits::{MAX_PROJECTILE_STEPS, MAX_WINDOW_SECONDS};
use crate::settings::SettingsError;

/// The longest delay, pause or reload, in seconds.
const MAX_WAIT: f64 = 3600.0;

/// One weapon: its kind, its numbers and its damage. A weapon file gives all of them, and so can your code.
///
/// Times are in seconds, and lengths in your world's units.
///
/// ```
/// let mut smg = hitreg::weapons::Weapon::hitscan(300.0, 0.1).named("smg", 15.0, 22.0);
/// smg.magazine = Some(20);
/// smg.scatter = 0.075;
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weapon {
    /// What controls, events and records call it. Names ignore ASCII case.
    pub name: String,
    pub(super) kind: AnyKind,
    pub(crate) profile: Profile,
    pub(crate) damage: DamageTable,
    /// Whether the trigger must be let go between shots. Default: false.
    pub is_semi_automatic: bool,
    /// From a shot until any weapon can fire again.
    pub fire_delay: f64,
    /// Shots in a burst. Default: 1, for a weapon that has no bursts.
    pub burst_shots: u32,
    /// Takes the place of the delay after a burst, whether it was finished or broken off.
    pub burst_pause: f64,
    /// Shots between reloads. An empty magazine reloads by itself. Default: endless.
    pub magazine: Option<u32>,
    /// Shots that are carried besides a full magazine, until a [resupply](crate::referee::Armoury::resupply). Default: endless.
    #[doc(alias = "CarriedAmmo")]
    pub reserve: Option<u32>,
    /// How long a reload takes. Default: 1.5.
    pub reload_time: f64,
    /// Whether each round takes `reload_time`, and a shot cuts the reload short. Default: false.
    pub reloads_by_round: bool,
    /// How long it takes to raise, once the weapon before it is put away. Default: 0.
    pub equip_time: f64,
    /// How long it takes to put away. Default: 0.
    pub holster_time: f64,
    /// Whether it is used without a switch, as a grenade or a knife can be. Default: false.
    pub is_quick: bool,
    /// Default: none.
    pub sights: Option<Sights>,
    /// A point at distance 1 along the aim is moved in a random direction by up to this, and aimed at. It is below 1.
    /// Default: 0.
    #[doc(alias = "TraceEndWithScatter")]
    pub scatter: f32,
    /// Scatter that each shot adds, until the weapon has rested for 0.25 s. Default: 0.
    pub bloom: f32,
    /// The scatter at which bloom stops. Default: 0.9.
    pub max_scatter: f32,
    /// Scatter that is added at [full speed](crate::referee::Armoury::note_movement). It fades over 0.2 s. Default: 0.
    pub moving_scatter: f32,
    /// The degrees by which each shot of a spray turns the next: upwards, and then towards the cross product of
    /// [up](crate::referee::Rulebook::up) and the aim, which in Unreal is the right. After the last it stays. Default: none.
    pub recoil: Vec<[f32; 2]>,
    /// The seconds of rest in which it goes back through all of `recoil`. Default: 0.5.
    pub recoil_recovery: f64,
    /// The degrees by which it fires above the aim, as when its sight is zeroed. Default: 0.
    pub elevation: f32,
    /// Who finds its hits.
    #[doc(alias = "bUseServerSideRewind")]
    pub authority: Authority,
    /// Whether it fires when its trigger is let go, so that [`Shot::held`](crate::referee::Shot::held) is the time for which the
    /// trigger [was down](crate::referee::Referee::handle_hold). Default: false.
    pub charges: bool,
    /// The seconds of [`held`](crate::referee::Shot::held) that give a projectile its full speed. Default: 0.
    pub charge_time: f64,
    /// The share of its speed that it has with no charge. Default: 1.
    pub uncharged_speed: f32,
    /// The share of its damage that it has with no charge.
    pub(super) uncharged_damage: f32,
    /// For a projectile that is flown in the present: the most seconds of its shooter's lag by which it starts ahead. It
    /// is swept through the past on the way. Default: 0.
    pub catch_up: f64,
    /// The damage that destroys its projectile, and the radius of that as a target. Default: it cannot be hit.
    pub(crate) target: Option<(f32, f32)>,
    /// Whether its hit sends such a projectile along the shooter's aim, as their own. Default: false.
    pub reflects: bool,
    /// The seconds for which you step each shot yourself, as for a sword or a grenade that bounces. The referee then
    /// gives the moment of each [`Step`](crate::referee::Step), traces nothing, and takes no claim. Default: none.
    pub own_steps: Option<f64>,
}

impl Weapon {
    /// One ray, whose hit the client claims.
    pub fn hitscan(range: f32, fire_delay: f64) -> Self {
        Self::new(AnyKind::new(Hitscan { range, ..Hitscan::default() }), fire_delay)
    }

    /// A ray for each pellet, whose hits the client claims together.
    pub fn shotgun(range: f32, pellets: u32, fire_delay: f64) -> Self {
        Self::new(AnyKind::new(Shotgun { range, pellets }), fire_delay)
    }

    /// A projectile, whose hit the client claims. It flies one step for each command, so the rulebook's tick rate
    /// takes the place of `ballistics.sim_frequency`.
    pub fn projectile(speed: f32, ballistics: Ballistics, fire_delay: f64) -> Self {
        let issue = Issue::Projectile { speed, gravity: ballistics.gravity, radius: ballistics.radius };
        let profile = Profile::new(issue).lasting(ballistics.max_sim_time).claimed();
        Self::new(AnyKind::new(Projectile::plain(profile)), fire_delay)
    }

    /// Anything else, such as a swing. A referee gives its direction and its moment, and you trace it.
    pub fn aimed(fire_delay: f64) -> Self {
        Self::new(AnyKind::new(Cone { range: 0.0, degrees: 0.0 }), fire_delay)
    }

    /// Gives it the name and the damage that the two ends need of a weapon that is made in code.
    #[must_use]
    pub fn named(mut self, name: &str, damage: f32, head_damage: f32) -> Self {
        self.name = name.to_owned();
        self.damage.body = damage;
        self.damage.head = head_damage;
        self
    }

    pub(super) fn new(kind: AnyKind, fire_delay: f64) -> Self {
        let profile = kind.get().profile();
        let authority = match profile.authority {
            Authority::Claim if !profile.has_request() => Authority::View,
            authority => authority,
        };
        Self {
            name: String::new(),
            kind,
            profile,
            damage: DamageTable::default(),
            is_semi_automatic: false,
            fire_delay,
            burst_shots: 1,
            burst_pause: fire_delay,
            magazine: None,
            reserve: None,
            reload_time: 1.5,
            reloads_by_round: false,
            equip_time: 0.0,
            holster_time: 0.0,
            is_quick: false,
            sights: None,
            scatter: 0.0,
            bloom: 0.0,
            max_scatter: 0.9,
            moving_scatter: 0.0,
            recoil: Vec::new(),
            recoil_recovery: 0.5,
            elevation: 0.0,
            authority,
            charges: false,
            charge_time: 0.0,
            uncharged_speed: 1.0,
            uncharged_damage: 1.0,
            catch_up: 0.0,
            target: None,
            reflects: false,
            own_steps: (profile.lasts() && authority != Authority::Claim).then_some(profile.lifetime),
        }
    }

    /// What a trigger pull issues.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// What one bullet or pellet does to `hitbox` at `distance` from the muzzle, at full charge. The tick rate bears
    /// on a weapon whose damage is for each second.
    pub fn damage_to(&self, hitbox: &Hitbox, distance: f32, tick_rate: f64) -> f32 {
        self.damage.to(hitbox, distance) * self.strength(self.charge_time, tick_rate)
    }

    /// The hit groups that it has multipliers for, in lower case.
    pub fn named_groups(&self) -> impl Iterator<Item = &str> {
        self.damage.multipliers.keys().map(String::as_str)
    }

    /// The surfaces that its `surface_penetration` names, in lower case.
    pub fn named_surfaces(&self) -> impl Iterator<Item = &str> {
        self.kind.downcast::<Hitscan>().into_iter().flat_map(|kind| kind.surfaces.keys()).map(String::as_str)
    }

    /// The most seconds that can pass between two of its shots.
    pub fn longest_wait(&self) -> f64 {
        let pause = if self.burst_shots > 1 { self.burst_pause } else { self.fire_delay };
        let reload = if self.magazine.is_some() { self.reload_time } else { 0.0 };
        pause.max(reload).max(self.charge_time)
    }

    /// The share of its speed that a projectile has after its trigger has been `held`.
    pub fn charged_speed(&self, held: f64) -> f32 {
        self.charged(self.uncharged_speed, held)
    }

    /// From `least` with no charge to 1 with a full one.
    fn charged(&self, least: f32, held: f64) -> f32 {
        if held < self.charge_time { least + (1.0 - least) * (held / self.charge_time) as f32 } else { 1.0 }
    }

    /// What its damage is multiplied by. At most one shot leaves in a tick, so one lasts that long at least.
    pub(crate) fn strength(&self, held: f64, tick_rate: f64) -> f32 {
        let seconds = if self.damage.is_per_second { self.fire_delay.max(1.0 / tick_rate) } else { 1.0 };
        self.charged(self.uncharged_damage, held) * seconds as f32
    }

    /// Whether a client that is rewound claims its hits.
    pub(crate) fn is_claimed(&self) -> bool {
        self.authority == Authority::Claim && self.own_steps.is_none()
    }

    /// The most seconds from the trigger to a hit.
    pub(crate) fn flight_seconds(&self) -> f64 {
        self.own_steps.unwrap_or(self.profile.lifetime)
    }

    /// Whether its shots are followed from step to step.
    pub(crate) fn flies(&self) -> bool {
        self.own_steps.is_some() || self.profile.speed().is_some()
    }

    pub(crate) fn check(&self, tick_rate: f64) -> Result<(), SettingsError> {
        let check = SettingsError::check;
        let counts = 1.0..=f64::from(u32::MAX);
        check("fire_delay", self.fire_delay, 0.0..=MAX_WAIT)?;
        check("burst_shots", self.burst_shots.into(), counts.clone())?;
        check("burst_pause", self.burst_pause, 0.0..=MAX_WAIT)?;
        check("magazine", self.magazine.unwrap_or(1).into(), counts)?;
        check("reload_time", self.reload_time, 0.0..=MAX_WAIT)?;
        check("catch_up", self.catch_up, 0.0..=MAX_WINDOW_SECONDS)?;
        check("equip_time", self.equip_time, 0.0..=MAX_WAIT)?;
        check("holster_time", self.holster_time, 0.0..=MAX_WAIT)?;
        if let Some(Sights { time, scatter, recoil, speed }) = self.sights {
            check("sights", time, 0.0..=MAX_WAIT)?;
            [scatter, recoil, speed].into_iter().try_for_each(|share| check("sights", share.into(), 0.0..=1.0))?;
        }
        check("scatter", self.scatter.into(), 0.0..=0.99)?;
        check("bloom", self.bloom.into(), 0.0..=1.0)?;
        check("max_scatter", self.max_scatter.into(), 0.0..=0.99)?;
        check("moving_scatter", self.moving_scatter.into(), 0.0..=0.99)?;
        self.recoil.iter().flatten().try_for_each(|&degrees| check("recoil", degrees.into(), -45.0..=45.0))?;
        check("recoil_recovery", self.recoil_recovery, 0.0..=MAX_WAIT)?;
        check("elevation", self.elevation.into(), -45.0..=45.0)?;
        check("charge_time", self.charge_time, 0.0..=MAX_WAIT)?;
        check("uncharged_speed", self.uncharged_speed.into(), 0.0..=1.0)?;
        if let Authority::Present(behind) = self.authority {
            check("authority", behind, 0.0..=MAX_WINDOW_SECONDS)?;
        }
        let lifetimes = 0.0..=f64::from(MAX_PROJECTILE_STEPS) / tick_rate;
        check("lifetime", self.profile.lifetime, lifetimes.clone())?;
        check("own_steps", self.own_steps.unwrap_or(0.0), lifetimes)?;
        self.profile.check()
    }
}
