//! One player's loadout, ammunition, rate of fire, scatter and cooldowns.

use std::sync::Arc;

use super::foul::Foul;
use super::loadout::Loadout;
use super::magazine::Magazine;
use super::recoil::{self, Recoil};
use super::rulebook::Rulebook;
use super::shot::Trigger;
use crate::settings::SettingsError;
use crate::weapons::{Draw, Volley, Weapon};

/// Seconds that a weapon must rest, once it is ready, to end a string of shots.
const STRING_ENDS_AFTER: f64 = 0.25;
/// Seconds in which the aim steadies after a run. Otherwise standing still for one command would do.
const STEADIES_AFTER: f64 = 0.2;
/// A point at distance 1 must not be moved behind the muzzle.
const MAX_SCATTER: f32 = 0.99;

/// One player's loadout, ammunition, rate of fire, scatter and cooldowns. A client keeps one, and its [`Referee`](super::Referee) another.
///
/// It counts time in the player's own commands, numbered from 0, so both ends agree whenever those arrive.
///
/// ```
/// use hitreg::referee::{Armoury, Foul, Rulebook, Trigger, Volley, Weapon};
///
/// let rulebook = Rulebook::new(60.0, 0.05..=0.15, [Weapon::shotgun(30.0, 8, 0.5)]);
/// let mut armoury = Armoury::new(&rulebook, 42)?;
/// let volley = armoury.fire(0, &Trigger::new(0, [0.0, 1.7, 0.0], [0.0, 0.0, -1.0]))?;
/// assert!(matches!(volley, Volley::Rays(pellets) if pellets.len() == 8));
/// assert_eq!([armoury.check(29, 0), armoury.check(30, 0)], [Err(Foul::RateOfFire), Ok(())]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Armoury {
    rulebook: Arc<Rulebook>,
    seed: u64,
    loadout: Loadout,
    slots: Vec<Slot>,
    /// The command from which each ability can be used.
    cooled_at: Vec<f64>,
    /// The count for each weapon, so that a client cannot use up a bad pattern with another.
    shots_fired: Vec<u64>,
    last: Option<LastShot>,
    /// The weapon whose trigger is down, and the command from which that counts.
    held: Option<(usize, u32)>,
    /// The command by which movement no longer scatters a shot.
    steady_at: f64,
}

/// The state of the weapon in the same place of the rulebook.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    magazine: Magazine,
    recoil: Recoil,
}

/// Times are in commands.
#[derive(Clone, Copy, Debug)]
struct LastShot {
    weapon: usize,
    command: u32,
    /// One delay for all weapons, or swapping would beat it.
    ready_at: f64,
    /// When anything but the rest of its burst may fire. Otherwise a client could skip the pause by breaking off.
    rested_at: f64,
    /// Shots in its string so far, which bloom counts.
    in_string: u32,
    string_began: u32,
    /// Shots that its burst still has.
    burst_left: u32,
}

impl Armoury {
    /// The server chooses `seed` for each client, and tells it.
    pub fn new(rulebook: &Rulebook, seed: u64) -> Result<Self, SettingsError> {
        rulebook.check()?;
        Ok(Self::of_checked(Arc::new(rulebook.clone()), seed))
    }

    pub(crate) fn of_checked(rulebook: Arc<Rulebook>, seed: u64) -> Self {
        let slots = vec![Slot::default(); rulebook.weapons.len()];
        let shots_fired = vec![0; rulebook.weapons.len()];
        let cooled_at = vec![0.0; rulebook.abilities.len()];
        Self {
            rulebook,
            seed,
            loadout: Loadout::default(),
            slots,
            cooled_at,
            shots_fired,
            last: None,
            held: None,
            steady_at: 0.0,
        }
    }

    /// Forgets all that belongs to a life. The count of shots goes on, so that no life repeats another's scatter.
    pub(crate) fn start_life(&mut self) {
        let mut new = Self::of_checked(Arc::clone(&self.rulebook), self.seed);
        new.shots_fired = std::mem::take(&mut self.shots_fired);
        new.loadout.owned = self.loadout.owned.take();
        *self = new;
    }

    /// Says which weapons the player has. At first that is all of them. One that is new to them comes loaded. Both ends
    /// must do so after the same command, as for a [resupply](Self::resupply).
    pub fn set_loadout(&mut self, weapons: impl IntoIterator<Item = usize>) {
        let owned: Vec<usize> = weapons.into_iter().filter(|&weapon| weapon < self.slots.len()).collect();
        for &weapon in owned.iter().filter(|&&weapon| !self.loadout.owns(weapon)) {
            self.slots[weapon] = Slot::default();
        }
        self.loadout.set(owned);
    }

    /// Whether the player has `weapon`.
    pub fn owns(&self, weapon: usize) -> bool {
        self.loadout.owns(weapon)
    }

    /// The weapon that the player holds, or is switching to.
    pub fn in_hand(&self) -> Option<usize> {
        self.loadout.in_hand
    }

    /// How far the sights of that weapon are up, from 0 to 1.
    pub fn aim(&self) -> f32 {
        self.loadout.aim
    }

    /// The share of their usual speed that those sights leave the player in the next command.
    pub fn speed(&self) -> f32 {
        self.in_hand().map_or(1.0, |weapon| self.loadout.sights(weapon, &self.rulebook).speed)
    }

    /// Starts any switch that command number `command` asks for, and moves the sights up or down. Call it for every
    /// command, after its shot. A switch cancels a reload and a charge, and the sights go down for a reload.
    pub fn handle(&mut self, command: u32, switch_to: Option<usize>, aims: bool) {
        let now = f64::from(command);
        if let Some(last) = self.loadout.select(now, switch_to, &self.rulebook)
            && !self.loadout.is_at_hand(&self.rulebook.weapons[last])
        {
            self.slots[last].magazine.cancel_reload(now);
            self.held.take_if(|&mut (held, _)| held == last);
        }
        let Some(weapon) = self.in_hand() else { return };
        if self.slots[weapon].magazine.is_empty(&self.rulebook.weapons[weapon]) {
            self.reload(command, weapon);
        }
        let is_up = now >= self.loadout.raised_at && !self.slots[weapon].magazine.is_reloading(now);
        self.loadout.step_aim(aims && is_up, &self.rulebook);
    }

    /// The seconds from command number `command` until an ability is ready. `None` if there is no such ability.
    pub fn cooldown(&self, command: u32, ability: usize) -> Option<f64> {
        Some((self.cooled_at.get(ability)? - f64::from(command)).max(0.0) / self.rulebook.tick_rate)
    }

    /// Starts the cooldown of an ability in command number `command`, if it is ready.
    pub fn use_ability(&mut self, command: u32, ability: usize) -> Result<(), Foul> {
        if self.cooldown(command, ability) != Some(0.0) {
            return Err(Foul::Cooldown);
        }
        self.cooled_at[ability] =
            f64::from(command) + self.rulebook.abilities[ability].seconds * self.rulebook.tick_rate;
        Ok(())
    }

    /// Whether `weapon` is the player's, and is raised or needs no switch.
    pub(super) fn check_loadout(&self, command: u32, weapon: usize) -> Result<(), Foul> {
        self.loadout.check(command.into(), weapon, self.rulebook.weapon(weapon)?)
    }

    /// Whether `weapon` can fire in command number `command`.
    pub fn check(&self, command: u32, weapon: usize) -> Result<(), Foul> {
        let now = f64::from(command);
        let (slot, numbers) = self.slot(weapon).ok_or(Foul::WrongWeapon)?;
        self.check_loadout(command, weapon)?;
        if slot.magazine.rounds(now, numbers) == Some(0) {
            return Err(Foul::NoAmmunition);
        }
        let Some(last) = self.last else { return Ok(()) };
        let goes_on = self.string(command, weapon).is_some_and(|string| string.burst_left > 0);
        let ready_at = if goes_on { last.ready_at } else { last.rested_at };
        if now < ready_at || command <= last.command { Err(Foul::RateOfFire) } else { Ok(()) }
    }

    /// Spends a round in command number `command`, and scatters it. It does not [`check`](Self::check) first.
    pub fn fire(&mut self, command: u32, trigger: &Trigger) -> Result<Volley, Foul> {
        Ok(self.spend(command, trigger)?.volley()?)
    }

    pub(super) fn spend(&mut self, command: u32, trigger: &Trigger) -> Result<Draw, Foul> {
        let now = f64::from(command);
        let string = self.string(command, trigger.weapon);
        let held = self.held(command, trigger.weapon);
        let [up, side] = self.recoil(command, trigger.weapon);
        let weapon = self.rulebook.weapon(trigger.weapon)?;
        let sights = self.loadout.sights(trigger.weapon, &self.rulebook);
        let Slot { magazine, recoil } = &mut self.slots[trigger.weapon];
        let in_string = string.map_or(0, |string| string.in_string);
        let bloomed = (weapon.scatter + weapon.bloom * in_string as f32).min(weapon.max_scatter.max(weapon.scatter));
        let unsteady = ((self.steady_at - now) / (STEADIES_AFTER * self.rulebook.tick_rate)).clamp(0.0, 1.0) as f32;
        let scatter = (bloomed + weapon.moving_scatter * unsteady).min(MAX_SCATTER) * sights.scatter;
        let draw = Draw {
            profile: weapon.profile.slowed(weapon.charged_speed(held)),
            tick_rate: self.rulebook.tick_rate,
            muzzle: trigger.muzzle,
            aim: recoil::turn(trigger.aim, self.rulebook.up, [up + weapon.elevation, side]),
            scatter,
            seed: self.seed ^ (trigger.weapon as u64).wrapping_mul(0xd1b5_4a32_d192_ed03),
            shots_before: self.shots_fired[trigger.weapon],
        };
        self.shots_fired[trigger.weapon] += 1;

        // A held trigger carries the part of a tick over, so that the rate is the weapon's and not the tick's.
        let ready_at = self.last.map_or(now, |last| last.ready_at);
        let fired_at = if now - ready_at < 1.0 { ready_at.min(now) } else { now };
        let burst_left = string.and_then(|string| string.burst_left.checked_sub(1)).unwrap_or(weapon.burst_shots - 1);
        let rest = if weapon.burst_shots > 1 { weapon.burst_pause } else { weapon.fire_delay };
        let delay = if burst_left > 0 { weapon.fire_delay } else { rest };
        // A held trigger fires up to a tick late, which is no rest.
        recoil.kick(
            weapon,
            now / self.rulebook.tick_rate,
            (fired_at + 1.0) / self.rulebook.tick_rate + weapon.fire_delay,
        );
        self.last = Some(LastShot {
            weapon: trigger.weapon,
            command,
            ready_at: fired_at + delay * self.rulebook.tick_rate,
            rested_at: fired_at + rest * self.rulebook.tick_rate,
            in_string: in_string.saturating_add(1),
            string_began: string.map_or(command, |string| string.string_began),
            burst_left,
        });
        // Any shot spends a charge, or a client could build one up while it fired another weapon.
        if let Some((_, since)) = &mut self.held {
            *since = command.saturating_add(1);
        }
        magazine.spend(now);
        if magazine.is_empty(weapon) {
            self.reload(command, trigger.weapon);
        }
        Ok(draw)
    }

    /// Notes whose trigger is down in command number `command`. Call it after that command's shot.
    pub fn hold(&mut self, command: u32, weapon: Option<usize>) {
        let weapon = weapon.filter(|&weapon| self.check_loadout(command, weapon).is_ok());
        if self.held.map(|(held, _)| held) != weapon {
            self.held = weapon.map(|weapon| (weapon, command));
        }
    }

    /// For how many seconds the trigger of `weapon` has been down, before command number `command`.
    ///
    /// Unless the weapon [charges](Weapon::charges), that is known from its shots and not from the client's word: it
    /// counts from the first of a string, which ends when the weapon has rested for 0.25 s.
    pub fn held(&self, command: u32, weapon: usize) -> f64 {
        let since = if self.rulebook.weapon(weapon).is_ok_and(|weapon| weapon.charges) {
            self.held.filter(|&(held, _)| held == weapon).map_or(command, |(_, since)| since)
        } else {
            self.string(command, weapon).map_or(command, |string| string.string_began)
        };
        f64::from(command.saturating_sub(since)) / self.rulebook.tick_rate
    }

    /// The shots that `weapon` has left in command number `command`: 0 while a whole magazine is reloaded, and
    /// `None` if they are endless.
    pub fn ammunition(&self, command: u32, weapon: usize) -> Option<u32> {
        let (slot, weapon) = self.slot(weapon)?;
        slot.magazine.rounds(command.into(), weapon)
    }

    /// The shots that `weapon` has besides its magazine. `None` if they are endless.
    pub fn reserve(&self, weapon: usize) -> Option<u32> {
        self.slot(weapon).and_then(|(slot, weapon)| slot.magazine.reserve(weapon))
    }

    /// Fills the magazine and the reserve of each weapon that has a reserve. Both ends must do so after the same
    /// command, such as the first to acknowledge a snapshot which tells of it.
    pub fn resupply(&mut self) {
        for (slot, _) in
            self.slots.iter_mut().zip(&self.rulebook.weapons).filter(|(_, weapon)| weapon.reserve.is_some())
        {
            slot.magazine.resupply();
        }
    }

    /// Notes the share of full speed, from 0 to 1, at which command number `command` moves. It scatters later shots, and
    /// starts to fade after `seconds`, such as the time of a jump. Take both from the input, which both ends have.
    pub fn note_movement(&mut self, command: u32, share: f32, seconds: f64) {
        let lasts = seconds + f64::from(share.clamp(0.0, 1.0)) * STEADIES_AFTER;
        self.steady_at = self.steady_at.max(f64::from(command) + 1.0 + lasts * self.rulebook.tick_rate);
    }

    /// The degrees up and to the side by which recoil would turn a shot of `weapon` in command number `command`.
    pub fn recoil(&self, command: u32, weapon: usize) -> [f32; 2] {
        let now = f64::from(command) / self.rulebook.tick_rate;
        let share = self.loadout.sights(weapon, &self.rulebook).recoil;
        self.slot(weapon).map_or([0.0; 2], |(slot, weapon)| slot.recoil.at(weapon, now).map(|degrees| degrees * share))
    }

    /// Starts to refill a magazine in command number `command`, which ends a burst. Does nothing to a full one, or
    /// when the reserve is spent, or to a weapon that is not raised.
    pub fn reload(&mut self, command: u32, weapon: usize) {
        let Rulebook { weapons, tick_rate, .. } = &*self.rulebook;
        let is_raised = self.check_loadout(command, weapon).is_ok();
        if !is_raised || !self.slots[weapon].magazine.reload(command.into(), &weapons[weapon], *tick_rate) {
            return;
        }
        if let Some(last) = self.last.as_mut().filter(|last| last.weapon == weapon) {
            last.burst_left = 0;
        }
    }

    /// The weapon whose burst has its next shot in command number `command`. A burst that misses a shot is over.
    pub fn burst_due(&self, command: u32) -> Option<usize> {
        let last = self.last.filter(|last| last.burst_left > 0)?;
        let due = last.ready_at.ceil().max(f64::from(last.command) + 1.0);
        (f64::from(command) == due).then_some(last.weapon)
    }

    fn slot(&self, weapon: usize) -> Option<(&Slot, &Weapon)> {
        self.slots.get(weapon).zip(self.rulebook.weapons.get(weapon))
    }

    /// The last shot, if one of `weapon` in `command` would be in the same string.
    fn string(&self, command: u32, weapon: usize) -> Option<LastShot> {
        let rested = |last: &LastShot| (f64::from(command) - last.ready_at) / self.rulebook.tick_rate;
        self.last.filter(|last| last.weapon == weapon && rested(last) < STRING_ENDS_AFTER)
    }
}
