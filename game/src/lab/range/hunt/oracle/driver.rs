//! Following the facts of a match.

use std::collections::BTreeMap;

use hitreg::nalgebra::Point3;
use hitreg::protocol::Facing;
use hitreg::weapons::{Authority, Strike, Weapon};
use hitreg::{ServerTime, Tick};

use super::breach::{Breach, Invariant};
use super::dossier::{Dossier, Fired};
use super::walls::Walls;
use super::whereabouts::{Place, Pose, window};
use crate::lab::harness::Harness;
use crate::protocol::{Body, PlayerId, ShotId};
use crate::rules::Rules;
use crate::server::Fact;
use crate::world::Terrain;

/// Centimetres by which a flight may bend, and still be checked as one line.
const STRAIGHT: f32 = 1.0;

/// Judges every player of a match by what has truly happened to them.
pub(in crate::lab::range) struct Oracle {
    rules: Rules,
    terrain: Terrain,
    pub(in crate::lab::range) walls: Walls,
    dossiers: BTreeMap<PlayerId, Dossier>,
    /// The tick that the facts are of.
    tick: Tick,
}

impl Oracle {
    pub(in crate::lab::range) fn new(game: &mut Harness) -> Self {
        let server = game.server();
        server.take_facts();
        let rules = server.rules().clone();
        let walls = Walls::new(&rules.arena);
        Self { terrain: rules.terrain(), walls, rules, dossiers: BTreeMap::new(), tick: Tick(0) }
    }

    /// Takes in the tick that the server has just run, and returns who has gained what.
    pub(in crate::lab::range) fn watch(&mut self, game: &mut Harness) -> Vec<(PlayerId, Breach)> {
        self.tick = Tick(game.server().end.tick().0.saturating_sub(1));
        let facts = game.server().take_facts().into_iter();
        facts
            .flat_map(|(player, fact)| self.take(player, fact).into_iter().map(move |breach| (player, breach)))
            .collect()
    }

    fn take(&mut self, player: PlayerId, fact: Fact) -> Vec<Breach> {
        let time = self.rules.time_of(self.tick).0;
        let dossier = self.dossiers.entry(player).or_default();
        match fact {
            Fact::Moved(step) => {
                dossier.last_step = Some(step);
                let [_, body] = step;
                let moment = self.rules.time_of(Tick(body.clock));
                let is_shoved = self.walls.may_shove(self.terrain.feet_of(&body), body.ride, moment);
                dossier.motion.add_step(&self.rules, step, is_shoved);
            }
            Fact::Fired { shot, facing, claimed_muzzle, true_muzzle } => {
                self.take_shot(player, shot, facing, [claimed_muzzle, true_muzzle]);
            }
            // A player gains nothing by their own blast, and a reflected projectile was fired by another.
            Fact::Hit { shot, victim, .. } if victim == player || shot.is_reflected() => {}
            Fact::Hit { shot, victim, weapon, strike } => {
                return Vec::from_iter(self.take_hit((player, shot), victim, &weapon, &strike).err());
            }
            Fact::Shown(shown, body) => {
                let lean = self.terrain.eye_offset(&Body { tilt: shown.tilt, ..body }, shown.facing).xy();
                let is_sent = self.rules.is_sent(self.tick);
                return dossier.add_pose(&self.rules, Pose { time, is_sent, shown, body, lean });
            }
            Fact::Used(ability, command) => {
                return Vec::from_iter(dossier.equipment.add_use(&self.rules, ability, command).err());
            }
            Fact::Given(weapons) => {
                dossier.equipment.give(time, weapons);
                return self.take(player, Fact::Refilled);
            }
            Fact::Refilled => {
                dossier.gunfire.refill(time);
                dossier.equipment.renew();
            }
        }
        Vec::new()
    }

    fn take_shot(&mut self, player: PlayerId, id: ShotId, facing: Facing, [muzzle, true_muzzle]: [Point3<f32>; 2]) {
        let time = self.rules.time_of(self.tick).0;
        let dossier = self.dossiers.entry(player).or_default();
        let Some([_, body]) = dossier.last_step else { return };
        let frame = self.terrain.frame_of(body.ride, body.clock.into()).cast::<f32>();
        let eye = body.feet
            + self.terrain.eye_offset(&body, facing)
            + frame.inverse_transform_vector(&(muzzle - true_muzzle));
        let place =
            Place { time, eye: eye.xy(), ride: body.ride, is_standing: !body.crouched, prone: body.tilt.prone_share() };
        let flaw = dossier.whereabouts.check_life(&self.rules, time).err();
        dossier.add_shot(id, Fired { place, muzzle, aim: facing.rotator().forward(), strikes: 0, flaw });
    }

    fn take_hit(
        &mut self,
        (player, id): (PlayerId, ShotId),
        victim: PlayerId,
        name: &str,
        strike: &Strike,
    ) -> Result<(), Breach> {
        let weapon = self.rules.weapons.get(name).expect("the server has the same table");
        let dossier = self.dossiers.entry(player).or_default();
        let Some(shot) = dossier.shots.get_mut(&id) else {
            return Invariant::Damage.check(true, || "a shot that was never fired did damage".to_owned());
        };
        shot.strikes += 1;
        shot.flaw.take().map_or(Ok(()), Err)?;
        if shot.strikes == 1 {
            dossier.equipment.add_round(&self.rules, weapon, shot.place.time, id.0)?;
            dossier.gunfire.add_round(&self.rules, weapon, shot.place.time)?;
        }
        dossier.gunfire.add_strike(&self.rules, weapon, (strike, shot.strikes), shot.aim)?;

        let (from, fired_at) = match is_straight(weapon, (strike.hit.location - shot.muzzle).norm()) {
            true => (shot.muzzle, shot.place.time),
            false => (strike.from, self.rules.time_of(self.tick).0),
        };
        self.check_line([player, victim], from, strike.hit.location, fired_at - window(&self.rules))
    }

    /// Checks a hit that can have been judged at any time from `earliest` until now.
    fn check_line(
        &self,
        players: [PlayerId; 2],
        from: Point3<f32>,
        to: Point3<f32>,
        earliest: f64,
    ) -> Result<(), Breach> {
        Invariant::ClearLine.check(self.walls.blocks(from, to), || "a shot did damage through a wall".to_owned())?;
        let [Some(shooter), Some(victim)] = players.map(|player| self.dossiers.get(&player)) else { return Ok(()) };
        // A rider is judged on their vehicle, which the shooter draws at a time of its own.
        if [shooter, victim].iter().any(|dossier| dossier.whereabouts.has_ridden_since(earliest)) {
            return Ok(());
        }
        let ticks = (earliest * f64::from(self.rules.tick_rate)) as u32..=self.tick.0;
        let times = ticks.map(|tick| -> ServerTime { self.rules.time_of(Tick(tick)) });
        Invariant::ClearLine
            .check(self.walls.is_shut(from, to, times), || "a shot did damage through a shut door".to_owned())?;
        victim.whereabouts.check_hit(&self.rules, to, earliest)
    }
}

/// Whether a claimed shot of `weapon` keeps to a line for `distance`.
fn is_straight(weapon: &Weapon, distance: f32) -> bool {
    let profile = weapon.profile();
    let seconds = profile.speed().map_or(0.0, |speed| distance / (speed * weapon.uncharged_speed));
    let gravity = profile.ballistics(1.0).map_or(0.0, |ballistics| ballistics.gravity.norm());
    weapon.authority == Authority::Claim && gravity * seconds * seconds / 8.0 <= STRAIGHT
}
