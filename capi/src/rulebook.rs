//! What a referee and its client are both told about the game.

use hitreg::referee::{Armoury, Authority, RewindBy, Rulebook, Weapon};

use crate::arguments::{HitregReserved, choice, given, items};
use crate::confirm::{HitregBallistics, hitreg_default_ballistics};
use crate::space::Origin;
use crate::status::Fallible;
use crate::world::{HitregSettings, hitreg_default_settings};

/// The most weapons in a rulebook.
pub const HITREG_MAX_WEAPONS: usize = 1024;

/// What a weapon fires.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregWeaponKind {
    /// One ray, as far as `range`.
    Hitscan,
    /// A ray for each of `pellets`.
    Shotgun,
    /// A projectile of `speed` and `ballistics`, which flies one step for each command.
    Projectile,
    /// Anything else, such as a swing. The referee gives its direction and its moment, and you query the past.
    Aimed,
}

/// The numbers of a weapon that the referee needs. Its damage is your game's business.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregWeapon {
    /// A HitregWeaponKind. Default: hitscan.
    pub kind: u32,
    /// Default: 1.
    pub pellets: u32,
    /// Default: 80,000.
    pub range: f64,
    /// Default: 15,000.
    pub speed: f64,
    #[expect(missing_docs)]
    pub ballistics: HitregBallistics,
    /// From a shot until any weapon can fire again. Default: 0.1.
    pub fire_delay: f64,
    /// Shots in a burst. Default: 1, for a weapon that has no bursts.
    pub burst_shots: u32,
    /// Shots between reloads. An empty magazine reloads by itself. Default: 0, for endless.
    pub magazine: u32,
    /// Takes the place of the delay after a burst. Default: 0.3.
    pub burst_pause: f64,
    /// Default: 1.5.
    pub reload_time: f64,
    /// A point at distance 1 along the aim is moved in a random direction by up to this, and aimed at. In Unreal's terms
    /// it is SphereRadius / DistanceToSphere. Default: 0.
    pub scatter: f64,
    /// Scatter that each shot adds, until the weapon has rested for 0.25 s. Default: 0.
    pub bloom: f64,
    /// The scatter at which bloom stops. Default: 0.9.
    pub max_scatter: f64,
    /// Whether the client claims its hits. If not, the server traces it in the shooter's view. Default: true.
    pub is_claimed: bool,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// What a referee and its client are both told about the game.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregRulebook {
    /// The same as the world's.
    pub settings: HitregSettings,
    /// How many commands a client sends in a second, from 1 to 1,000. Default: 60.
    pub tick_rate: f64,
    /// The least interpolation delay. Keep it above the time between two snapshots. Default: 0.05.
    pub min_delay: f64,
    /// The greatest. Default: 0.15.
    pub max_delay: f64,
    /// Every weapon. The other calls name one by its position here.
    pub weapons: *const HitregWeapon,
    #[expect(missing_docs)]
    pub weapon_count: usize,
    /// How far your wire format can move a point or a velocity of a claim. Default: 0, for floats or doubles.
    pub rounding: f64,
    /// The round trip above which a client's shots are traced in the present. Default: 0, for no limit.
    pub max_ping: f64,
    /// Whether commands name their moments by seconds. By default they name views, and only that is exact.
    pub takes_seconds: bool,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// A rulebook that has been checked.
pub(crate) struct Rules {
    pub(crate) rulebook: Rulebook,
    pub(crate) origin: Origin,
    /// For each weapon, the bullets in a shot.
    pub(crate) bullets: Vec<usize>,
}

impl HitregWeapon {
    fn convert(&self) -> Fallible<Weapon> {
        self.reserved.check("weapon")?;
        let kinds = [
            HitregWeaponKind::Hitscan,
            HitregWeaponKind::Shotgun,
            HitregWeaponKind::Projectile,
            HitregWeaponKind::Aimed,
        ];
        let mut weapon = match choice(self.kind, &kinds, "kind")? {
            HitregWeaponKind::Hitscan => Weapon::hitscan(self.range as f32, self.fire_delay),
            HitregWeaponKind::Shotgun => Weapon::shotgun(self.range as f32, self.pellets, self.fire_delay),
            HitregWeaponKind::Projectile => {
                Weapon::projectile(self.speed as f32, self.ballistics.convert()?, self.fire_delay)
            }
            HitregWeaponKind::Aimed => Weapon::aimed(self.fire_delay),
        };
        if self.burst_shots != 1 {
            weapon.burst_shots = self.burst_shots;
            weapon.burst_pause = self.burst_pause;
        }
        weapon.magazine = (self.magazine > 0).then_some(self.magazine);
        weapon.reload_time = self.reload_time;
        weapon.scatter = self.scatter as f32;
        weapon.bloom = self.bloom as f32;
        weapon.max_scatter = self.max_scatter as f32;
        if !self.is_claimed {
            weapon.authority = Authority::View;
        }
        Ok(weapon)
    }

    fn bullets(&self) -> usize {
        if self.kind == HitregWeaponKind::Shotgun as u32 { self.pellets as usize } else { 1 }
    }
}

impl Rules {
    pub(crate) fn new(rulebook: Option<&HitregRulebook>) -> Fallible<Self> {
        let given = given(rulebook, "rulebook")?;
        given.reserved.check("rulebook")?;
        let (settings, origin) = given.settings.convert()?;
        let mut rulebook = Rulebook::new(given.tick_rate, given.min_delay..=given.max_delay, []);
        rulebook.history = settings;
        rulebook.rounding = given.rounding as f32;
        rulebook.max_ping = (given.max_ping != 0.0).then_some(given.max_ping);
        if given.takes_seconds {
            rulebook.rewind_by = RewindBy::Timestamp;
        }
        check(&rulebook)?;

        // SAFETY: a rulebook comes only from C, where the header has the caller put an array of that count in it.
        let weapons = unsafe { items(given.weapons, given.weapon_count, HITREG_MAX_WEAPONS, "weapons") }?;
        let mut checked = Vec::new();
        for (index, weapon) in weapons.iter().enumerate() {
            // One at a time, so that an error names its weapon.
            rulebook.weapons = vec![weapon.convert().map_err(|error| error.within("weapons", index))?];
            check(&rulebook).map_err(|error| error.within("weapons", index))?;
            checked.append(&mut rulebook.weapons);
        }
        rulebook.weapons = checked;
        Ok(Self { rulebook, origin, bullets: weapons.iter().map(HitregWeapon::bullets).collect() })
    }
}

fn check(rulebook: &Rulebook) -> Fallible {
    Armoury::new(rulebook, 0)?;
    Ok(())
}

/// A hitscan weapon with no scatter.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_weapon() -> HitregWeapon {
    let usual = Weapon::aimed(0.1);
    HitregWeapon {
        kind: HitregWeaponKind::Hitscan as u32,
        pellets: 1,
        range: 80_000.0,
        speed: 15_000.0,
        ballistics: hitreg_default_ballistics(),
        fire_delay: usual.fire_delay,
        burst_shots: usual.burst_shots,
        magazine: 0,
        burst_pause: 0.3,
        reload_time: usual.reload_time,
        scatter: usual.scatter.into(),
        bloom: usual.bloom.into(),
        max_scatter: usual.max_scatter.into(),
        is_claimed: true,
        reserved: HitregReserved::NEW,
    }
}

/// Sixty commands a second, and no weapons.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_rulebook() -> HitregRulebook {
    HitregRulebook {
        settings: hitreg_default_settings(),
        tick_rate: 60.0,
        min_delay: 0.05,
        max_delay: 0.15,
        weapons: std::ptr::null(),
        weapon_count: 0,
        rounding: 0.0,
        max_ping: 0.0,
        takes_seconds: false,
        reserved: HitregReserved::NEW,
    }
}
