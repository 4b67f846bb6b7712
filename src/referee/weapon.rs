//! The numbers of a weapon that the referee needs.

use crate::geometry::Ballistics;
use crate::limits::{MAX_COORDINATE, MAX_PELLETS, MAX_PROJECTILE_STEPS, MAX_WINDOW_SECONDS};
use crate::settings::SettingsError;

/// The longest delay, pause or reload, in seconds.
const MAX_WAIT: f64 = 3600.0;

/// The numbers of a weapon that the referee needs. Its damage is your game's business.
///
/// Times are in seconds, and lengths in your world's units.
///
/// ```
/// let mut smg = hitreg::referee::Weapon::hitscan(300.0, 0.1);
/// smg.magazine = Some(20);
/// smg.scatter = 0.075;
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weapon {
    pub(super) kind: Kind,
    /// From a shot until any weapon can fire again.
    pub fire_delay: f64,
    /// Shots in a burst. Default: 1, for a weapon that has no bursts.
    pub burst_shots: u32,
    /// Takes the place of the delay after a burst, whether it was finished or broken off.
    pub burst_pause: f64,
    /// Shots between reloads. An empty magazine reloads by itself. Default: endless.
    pub magazine: Option<u32>,
    /// Shots that are carried besides a full magazine, until a [resupply](super::Armoury::resupply). Default: endless.
    #[doc(alias = "CarriedAmmo")]
    pub reserve: Option<u32>,
    /// How long a reload takes. Default: 1.5.
    pub reload_time: f64,
    /// A point at distance 1 along the aim is moved in a random direction by up to this, and aimed at. It is below 1.
    /// Default: 0.
    #[doc(alias = "TraceEndWithScatter")]
    pub scatter: f32,
    /// Scatter that each shot adds, until the weapon has rested for 0.25 s. Default: 0.
    pub bloom: f32,
    /// The scatter at which bloom stops. Default: 0.9.
    pub max_scatter: f32,
    /// Scatter that is added at [full speed](super::Armoury::note_movement). It fades over 0.2 s. Default: 0.
    pub moving_scatter: f32,
    /// The degrees by which each shot of a spray turns the next: upwards, and then towards the cross product of
    /// [up](super::Rulebook::up) and the aim, which in Unreal is the right. After the last it stays. Default: none.
    pub recoil: Vec<[f32; 2]>,
    /// The seconds of rest in which it goes back through all of `recoil`. Default: 0.5.
    pub recoil_recovery: f64,
    /// The degrees by which it fires above the aim, as when its sight is zeroed. Default: 0.
    pub elevation: f32,
    /// Who finds its hits.
    #[doc(alias = "bUseServerSideRewind")]
    pub authority: Authority,
    /// Whether it fires when its trigger is let go, so that [`Shot::held`](super::Shot::held) is the time for which the
    /// trigger [was down](super::Referee::handle_hold). Default: false.
    pub charges: bool,
    /// The seconds of [`held`](super::Shot::held) that give a projectile its full speed. Default: 0.
    pub charge_time: f64,
    /// The share of its speed that it has with no charge. Default: 1.
    pub uncharged_speed: f32,
    /// The seconds for which you step each shot yourself, as for a sword or a grenade that bounces. The referee then
    /// gives the moment of each [`Step`](super::Step), traces nothing, and takes no claim. Default: none.
    pub own_steps: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Hitscan { range: f32 },
    Shotgun { range: f32, pellets: u32 },
    Projectile { speed: f32, ballistics: Ballistics },
    Aimed,
}

/// Who finds a weapon's hits, and in which moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Authority {
    /// The client, which sends a [`Claim`](super::Claim). The server still traces for one that is not rewound.
    Claim,
    /// The server, in the shooter's view.
    View,
    /// The server, this many seconds behind its own clock, whatever the shooter saw.
    Present(f64),
}

impl Weapon {
    /// One ray, whose hit the client claims.
    pub fn hitscan(range: f32, fire_delay: f64) -> Self {
        Self::new(Kind::Hitscan { range }, fire_delay, Authority::Claim)
    }

    /// A ray for each pellet, whose hits the client claims together.
    pub fn shotgun(range: f32, pellets: u32, fire_delay: f64) -> Self {
        Self::new(Kind::Shotgun { range, pellets }, fire_delay, Authority::Claim)
    }

    /// A projectile, whose hit the client claims. It flies one step for each command, so the rulebook's tick rate
    /// takes the place of `ballistics.sim_frequency`.
    pub fn projectile(speed: f32, ballistics: Ballistics, fire_delay: f64) -> Self {
        Self::new(Kind::Projectile { speed, ballistics }, fire_delay, Authority::Claim)
    }

    /// Anything else, such as a swing. The referee gives its direction and its moment, and you trace it.
    pub fn aimed(fire_delay: f64) -> Self {
        Self::new(Kind::Aimed, fire_delay, Authority::View)
    }

    fn new(kind: Kind, fire_delay: f64, authority: Authority) -> Self {
        Self {
            kind,
            fire_delay,
            burst_shots: 1,
            burst_pause: fire_delay,
            magazine: None,
            reserve: None,
            reload_time: 1.5,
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
            own_steps: None,
        }
    }

    /// The most seconds from the trigger to a hit.
    pub(super) fn flight_seconds(&self) -> f64 {
        match (self.own_steps, self.kind) {
            (Some(seconds), _) => seconds,
            (None, Kind::Projectile { ballistics, .. }) => ballistics.max_sim_time,
            (None, _) => 0.0,
        }
    }

    /// What it issues after its trigger has been `held`.
    pub(super) fn charged(&self, held: f64) -> Kind {
        match self.kind {
            Kind::Projectile { speed, ballistics } if held < self.charge_time => {
                let missing = (1.0 - self.uncharged_speed) * (1.0 - held / self.charge_time) as f32;
                Kind::Projectile { speed: speed * (1.0 - missing), ballistics }
            }
            kind => kind,
        }
    }

    /// Whether its shots are followed from step to step.
    pub(super) fn flies(&self) -> bool {
        self.own_steps.is_some() || matches!(self.kind, Kind::Projectile { .. })
    }

    pub(super) fn check(&self, tick_rate: f64) -> Result<(), SettingsError> {
        let check = SettingsError::check;
        let counts = 1.0..=f64::from(u32::MAX);
        let lengths = 0.0..=f64::from(MAX_COORDINATE);
        check("fire_delay", self.fire_delay, 0.0..=MAX_WAIT)?;
        check("burst_shots", self.burst_shots.into(), counts.clone())?;
        check("burst_pause", self.burst_pause, 0.0..=MAX_WAIT)?;
        check("magazine", self.magazine.unwrap_or(1).into(), counts)?;
        check("reload_time", self.reload_time, 0.0..=MAX_WAIT)?;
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
        check("own_steps", self.own_steps.unwrap_or(0.0), lifetimes.clone())?;
        match self.kind {
            Kind::Hitscan { range } => check("range", range.into(), lengths),
            Kind::Shotgun { range, pellets } => {
                check("range", range.into(), lengths)?;
                check("pellets", pellets.into(), 1.0..=MAX_PELLETS as f64)
            }
            Kind::Projectile { speed, ballistics } => {
                check("speed", speed.into(), lengths.clone())?;
                check("gravity", ballistics.gravity.norm().into(), lengths.clone())?;
                check("radius", ballistics.radius.into(), lengths)?;
                check("max_sim_time", ballistics.max_sim_time, lifetimes)
            }
            Kind::Aimed => Ok(()),
        }
    }
}
