//! A player who strafes, jumps, crouches, and aims with some error at what its own client draws.

use hitreg::nalgebra::{Point3, Vector2, Vector3};
use hitreg::unreal::Rotator;
use hitreg::weapons::Weapon;
use hitreg::{Impact, ServerTime, Trace};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::habits::Habits;
use super::roaming::Roaming;
use crate::client::{Aim, Client, Controls};
use crate::protocol::PlayerId;
use crate::rules::Rules;

/// Bots turn back this far from the centre.
const ROAM: f32 = 1400.0;
/// The most by which their aim is off at the target, on each axis.
const AIM_ERROR: f32 = 22.0;
/// In a mesh, the share of looks at someone behind cover that end in a shot.
const BLIND_SHOTS: f64 = 0.003;
/// In a mesh, bots go looking for a player unless one is in sight within this.
const CLOSE_ENOUGH: f32 = 1500.0;
/// The most seconds for which they charge a shot, unless its weapon says when it is full.
const USUAL_CHARGE: f64 = 1.5;

pub(super) struct Bot {
    dice: Pcg64Mcg,
    weapon: Weapon,
    /// The weapons that it switches among, if it does.
    loadout: Option<(Vec<Weapon>, Habits)>,
    /// Whom it shoots at. If there are none, anybody.
    targets: Vec<PlayerId>,
    ticks_on_course: u32,
    /// For a weapon that charges, the seconds for which it will hold the trigger.
    charge: Option<f64>,
    /// The fastest that it believes a target to move.
    top_speed: f32,
    roaming: Option<Roaming>,
    heading: Vector2<f32>,
    /// How far the player was that it last had in sight, since it last set a course.
    in_sight: Option<f32>,
    /// Whom it last aimed at, and where and when it drew their feet.
    last_target: Option<(PlayerId, Point3<f32>, ServerTime)>,
}

impl Bot {
    pub(super) fn new(rules: &Rules, weapon: Weapon, targets: Vec<PlayerId>, seed: u64) -> Self {
        Self {
            dice: Pcg64Mcg::seed_from_u64(seed),
            charge: weapon.charges.then_some(0.01),
            weapon,
            loadout: None,
            targets,
            ticks_on_course: 0,
            top_speed: rules.movement.run_speed
                + rules.arena.movers().iter().map(|mover| mover.speed() as f32).fold(0.0, f32::max),
            roaming: Roaming::new(rules),
            heading: Vector2::zeros(),
            in_sight: None,
            last_target: None,
        }
    }

    pub(super) fn give(&mut self, rules: &Rules, weapons: Vec<Weapon>) {
        self.loadout = Some((weapons, Habits::new(rules, Pcg64Mcg::seed_from_u64(self.dice.random()))));
    }

    /// Looks at the frame on its screen, and returns whether it has set `controls` to fire at it.
    pub(super) fn shoot(&mut self, client: &mut Client, controls: &mut Controls, may_fire: bool) -> bool {
        let name = &self.weapon.name;
        let is_ready = client.can_fire(name).is_ok() && client.held(name) >= self.charge.unwrap_or(0.0);
        let muzzle = if may_fire && is_ready { client.muzzle() } else { None };
        let aim = muzzle.and_then(|muzzle| self.aim(client, muzzle));
        let recoil = client.recoil(&self.weapon.name);
        controls.aim = aim.zip(muzzle).map_or(controls.aim, |(point, muzzle)| against(recoil, muzzle, point));
        controls.trigger = self.trigger(aim.is_some());
        if aim.is_some() {
            let longest = if self.weapon.charge_time > 0.0 { 1.2 * self.weapon.charge_time } else { USUAL_CHARGE };
            self.charge = self.charge.map(|_| self.dice.random_range(0.01..longest));
        }
        aim.is_some()
    }

    fn trigger(&self, fires: bool) -> Option<String> {
        (fires != self.charge.is_some()).then(|| self.weapon.name.clone())
    }

    /// Sets the movement of this tick. It does not fire, so that every shot is at a frame.
    pub(super) fn steer(&mut self, client: &Client, controls: &mut Controls) {
        if let Some((weapons, habits)) = &mut self.loadout
            && let Some(next) = habits.steer(controls, weapons.len())
        {
            self.weapon = weapons[next].clone();
            self.charge = self.weapon.charges.then_some(0.01);
        }
        controls.weapon = Some(self.weapon.name.clone());
        controls.trigger = self.trigger(false);
        let Some(position) = client.muzzle() else { return };
        controls.jump = self.dice.random_bool(0.005);
        let is_lost = self.roaming.as_mut().is_some_and(|roaming| {
            let course = roaming.course(client, &mut self.heading);
            controls.walk = course.unwrap_or(self.heading) * 100.0;
            course.is_none()
        });
        if let Some(left) = self.ticks_on_course.checked_sub(if is_lost { 8 } else { 1 }) {
            self.ticks_on_course = left;
            return;
        }
        self.ticks_on_course = self.dice.random_range(15..70);
        controls.crouch = self.dice.random_bool(0.15);
        let wander = Vector2::from_fn(|_, _| self.dice.random_range(-1.0..1.0));
        let near = self.reach().unwrap_or(CLOSE_ENOUGH);
        if let Some(roaming) = &mut self.roaming {
            self.heading = wander.try_normalize(0.0).unwrap_or_default();
            return roaming.plan(client, self.heading, self.in_sight.take().is_none_or(|distance| distance > near));
        }
        let home = -position.coords.xy() / ROAM;
        let chased = if self.reach().is_some() { self.last_target } else { None };
        let quarry = chased.map(|(_, feet, _)| (feet - position).xy());
        let goal = if home.norm() > 1.0 { Some(home) } else { quarry };
        let course = goal.and_then(|goal| goal.try_normalize(0.0)).map_or(wander, |goal| goal + wander * 0.7);
        controls.walk = if self.dice.random_bool(0.06) { Vector2::zeros() } else { course * 100.0 };
    }

    /// A point on the nearest player in sight, or failing that on the nearest behind cover.
    fn aim(&mut self, client: &mut Client, muzzle: Point3<f32>) -> Option<Point3<f32>> {
        let charge = self.weapon.charged_speed(client.held(&self.weapon.name));
        let (past, stage) = client.draw()?;
        let mut candidates: Vec<_> =
            past.samples().filter_map(|sample| Some((stage.player(sample.entity())?, sample))).collect();
        candidates.retain(|(player, _)| self.targets.is_empty() || self.targets.contains(player));
        let distance = |sample: &hitreg::Sample| (sample.root().translation.vector - muzzle.coords).norm();
        candidates.sort_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)).then(a.0.cmp(&b.0)));
        let part: f32 = self.dice.random();
        let mut points = candidates.iter().filter_map(|(player, sample)| {
            let index = (part * sample.hitboxes().count() as f32) as usize;
            Some((*player, Point3::from(sample.root().translation.vector), sample.hitboxes().nth(index)?.1.location))
        });
        let in_sight = |point: Point3<f32>| {
            Trace::ray(muzzle, point).is_ok_and(|ray| matches!(past.trace(&ray), Some(Impact::Character(_))))
        };
        let seen = points.clone().take(4).find(|&(_, _, point)| in_sight(point));
        self.in_sight = seen.map(|(_, _, point)| (point - muzzle).norm()).or(self.in_sight);
        let fires_blind = seen.is_none() && (self.roaming.is_none() || self.dice.random_bool(BLIND_SHOTS));
        let (player, feet, point) = if fires_blind { points.next()? } else { seen? };
        let distance = (point - muzzle).norm();
        // A swing is wild, so that some victims are at the edge of its cone.
        let most = if self.reach().is_some() { distance + 1.0 } else { AIM_ERROR };
        let error = Vector3::from_fn(|_, _| self.dice.random_range(-most..most));
        let lead = self.lead(player, feet, past.time(), distance / charge);
        self.reach().is_none_or(|reach| distance < 1.3 * reach).then_some(point + error + lead)
    }

    /// How near it must get, if its weapon is for melee.
    fn reach(&self) -> Option<f32> {
        self.weapon.profile().reach()
    }

    /// Allows for a projectile's drop, and for the target's motion since the last look. A slower shot is given a
    /// longer `distance`.
    fn lead(&mut self, player: PlayerId, feet: Point3<f32>, now: ServerTime, distance: f32) -> Vector3<f32> {
        let last = self.last_target.replace((player, feet, now));
        let Some(speed) = self.weapon.profile().speed() else { return Vector3::zeros() };
        let velocity = last
            .filter(|&(same, _, then)| same == player && then < now)
            .map(|(_, was, then)| (feet - was) / (now.0 - then.0) as f32);
        let flight = distance / speed;
        let gravity = self.weapon.profile().ballistics(1.0).map(|ballistics| ballistics.gravity).unwrap_or_default();
        velocity.unwrap_or_default().cap_magnitude(self.top_speed) * flight - gravity * (0.5 * flight * flight)
    }
}

fn against(recoil: Rotator, muzzle: Point3<f32>, point: Point3<f32>) -> Aim {
    if recoil == Rotator::default() {
        return Aim::At(point);
    }
    let wanted = Rotator::facing(point - muzzle);
    Aim::Along(Rotator::new(wanted.pitch - recoil.pitch, wanted.yaw - recoil.yaw, 0.0))
}
