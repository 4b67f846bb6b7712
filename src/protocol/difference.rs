//! Commands as differences. Each rides in every datagram until it is acknowledged, so each of its bytes is sent about
//! ten times. They run in order, so both ends know the command before and what would usually follow it.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::command::{Command, Facing, Picture, Ride, Sighting, TriggerPull};
use super::ids::{PlayerId, ShotId};
use super::reply::BulletHit;
use crate::referee::Drawn;
use crate::time::{Tick, View};
use crate::unreal::NetQuantize;

/// A view's place is counted in this many parts of a tick.
const PARTS: f64 = 65_536.0;
/// The acknowledged snapshots that are kept, to tell which two a view lies between.
const SNAPSHOTS_KEPT: usize = 16;
/// How many of their low bits a [`Drift`] holds.
const NUDGE_BITS: u32 = 5;
const SWERVE_BITS: u32 = 8;
/// A longer turn, of over 11 degrees in a tick, is taken for a flick, which does not go on.
const MAX_STEADY_TURN: u16 = 2048;

/// What changes in nearly every command, in three bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    nudge_and_gap: i8,
    /// How much further it has turned than in the command before, in yaw and in pitch.
    swerve: [i8; 2],
}

impl Drift {
    const MAX_GAP: u32 = 7;

    fn new(nudge: i8, gap: u32, swerve: [i8; 2]) -> Self {
        Self { nudge_and_gap: nudge << 3 | gap as i8, swerve }
    }

    /// The parts by which the view has gone further than it did in the command before.
    fn nudge(self) -> i8 {
        self.nudge_and_gap >> 3
    }

    /// The ticks from the snapshot that was last acknowledged to the one that is now, or 0 for none.
    fn gap(self) -> u32 {
        self.nudge_and_gap as u32 & Self::MAX_GAP
    }
}

/// One way in which a command is not what its [`Drift`] alone would give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference(Kind);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    /// One more snapshot, by its ticks from the one that was last acknowledged.
    Acknowledged(i32),
    /// The high bits of a nudge.
    Nudge(i8),
    Picture(Picture),
    Input(ByteBuf),
    /// The high bits of a swerve.
    Swerve([i8; 2]),
    Trigger(TriggerPull),
    /// The last shot's weapon, from a muzzle that is `step` from that shot's, at a frame that is so many parts before
    /// the command's view.
    NextShot {
        step: [i8; 3],
        parts_before: [u8; 2],
    },
    Sighting(Sighting),
    /// This command's one bullet was seen to hit.
    Seen {
        victim: PlayerId,
        hitbox: u8,
    },
    Held(Option<u8>),
    Reload(u8),
    Muzzle(NetQuantize),
    Eye(NetQuantize),
    Switch(u8),
    Ability(u8),
    Aims(bool),
}

/// The latest shot, as a claim on it would name it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LastShot {
    pub(crate) id: ShotId,
    pub(crate) muzzle: NetQuantize,
    pub(crate) drawn: Drawn,
}

/// What both ends remember of the commands that were sent as differences.
#[derive(Clone)]
pub(crate) struct Baseline {
    pub(crate) last_shot: LastShot,
    weapon: u8,
    input: Vec<u8>,
    facing: Facing,
    /// In the last command, in yaw and in pitch.
    turn: [i16; 2],
    picture: Picture,
    held: Option<u8>,
    aims: bool,
    /// The ticks that the view went in the last command.
    pace: f64,
    /// The latest is first.
    acknowledged: [Tick; SNAPSHOTS_KEPT],
}

impl Default for Baseline {
    fn default() -> Self {
        let Command { input, facing, picture, held, aims, .. } = Command::default();
        let last_shot = LastShot { id: ShotId(u32::MAX), muzzle: NetQuantize::default(), drawn: picture.drawn };
        let acknowledged = [Tick(0); SNAPSHOTS_KEPT];
        Self { last_shot, weapon: 0, input, facing, turn: [0; 2], picture, held, aims, pace: 0.0, acknowledged }
    }
}

/// In ticks, or 0 if it has no view.
fn place_of(picture: Picture) -> f64 {
    let Some(view) = picture.view() else { return 0.0 };
    let [older, newer] = [view.older(), view.newer()].map(|tick| f64::from(tick.0));
    older + (newer - older) * f64::from(view.fraction())
}

/// A number's high bits, which are 0 for a small number of either sign, and its low `bits`.
fn split(number: i16, bits: u32) -> (i8, i8) {
    let low = number << (i16::BITS - bits) >> (i16::BITS - bits);
    ((number.wrapping_sub(low) >> bits) as i8, low as i8)
}

fn join(high: i8, low: i8, bits: u32) -> i16 {
    (i16::from(high) << bits).wrapping_add(low.into())
}

fn turn_between(from: Facing, to: Facing) -> [i16; 2] {
    [to.yaw.wrapping_sub(from.yaw), to.pitch.wrapping_sub(from.pitch)]
}

impl Baseline {
    /// Describes the command that has `number`, and takes it as the one before the next.
    pub(crate) fn describe(&mut self, number: u32, command: &Command) -> (Drift, Vec<Difference>) {
        let mut known = self.clone();
        let mut kinds: Vec<Kind> = Vec::new();
        let mut gap = 0;
        for (index, &tick) in command.acknowledged.iter().enumerate() {
            match tick.0.wrapping_sub(known.acknowledged[0].0) {
                short @ 1..=Drift::MAX_GAP if index == 0 => gap = short,
                other => kinds.push(Kind::Acknowledged(other as i32)),
            }
            known.acknowledge(tick);
        }

        let nudge = ((place_of(command.picture) - place_of(self.picture) - self.pace) * PARTS) as i16;
        let (coarse_nudge, fine_nudge) = split(nudge, NUDGE_BITS);
        if known.next_picture(join(coarse_nudge, fine_nudge, NUDGE_BITS)) != command.picture {
            kinds.push(Kind::Picture(command.picture));
        } else if coarse_nudge != 0 {
            kinds.push(Kind::Nudge(coarse_nudge));
        }
        let [yaw, pitch] =
            turn_between(self.next_facing([0; 2]), command.facing).map(|steps| split(steps, SWERVE_BITS));
        let coarse_swerve = [yaw.0, pitch.0];
        kinds.extend((coarse_swerve != [0; 2]).then_some(Kind::Swerve(coarse_swerve)));

        kinds.extend((command.input != self.input).then(|| Kind::Input(command.input.clone().into())));
        kinds.extend((command.held != self.held).then_some(Kind::Held(command.held)));
        kinds.extend((command.aims != self.aims).then_some(Kind::Aims(command.aims)));
        kinds.extend(command.switch_to.map(Kind::Switch));
        kinds.extend(command.ability.map(Kind::Ability));
        kinds.extend(command.eye.map(Kind::Eye));
        kinds.extend(command.reload.map(Kind::Reload));
        kinds.extend(command.muzzle.map(Kind::Muzzle));
        kinds.extend(command.trigger.map(|trigger| known.describe_trigger(trigger, command.picture)));
        kinds.extend(command.sightings.iter().map(|sighting| match sighting.hits[..] {
            [BulletHit { victim, hitbox, .. }] if *sighting == seen(number, victim, hitbox) => {
                Kind::Seen { victim, hitbox }
            }
            _ => Kind::Sighting(sighting.clone()),
        }));
        known.remember(number, command);
        *self = known;
        (Drift::new(fine_nudge, gap, [yaw.1, pitch.1]), kinds.into_iter().map(Difference).collect())
    }

    fn describe_trigger(&self, trigger: TriggerPull, picture: Picture) -> Kind {
        let [from, to] = [self.last_shot.muzzle, trigger.muzzle].map(NetQuantize::steps);
        let step = std::array::from_fn(|axis| to[axis].wrapping_sub(from[axis]) as i8);
        let ticks_before = place_of(picture) - place_of(trigger.frame.unwrap_or(picture));
        let parts_before = ((ticks_before * PARTS) as u16).to_le_bytes();
        if self.next_shot(step, parts_before, picture) == trigger {
            Kind::NextShot { step, parts_before }
        } else {
            Kind::Trigger(trigger)
        }
    }

    /// Undoes [`describe`](Self::describe). Any differences give some command, which is believed no more than a whole one.
    pub(crate) fn rebuild(
        &mut self,
        number: u32,
        drift: Drift,
        differences: impl IntoIterator<Item = Difference>,
    ) -> Command {
        let mut command = Command { input: self.input.clone(), held: self.held, aims: self.aims, ..Command::default() };
        if drift.gap() > 0 {
            command.acknowledged.push(self.acknowledge_after(drift.gap()));
        }
        let mut coarse_nudge = 0;
        let mut coarse_swerve = [0; 2];
        let mut picture = None;
        let mut next_shot = None;
        for Difference(kind) in differences {
            match kind {
                Kind::Acknowledged(gap) => command.acknowledged.push(self.acknowledge_after(gap as u32)),
                Kind::Nudge(high) => coarse_nudge = high,
                Kind::Picture(whole) => picture = Some(whole),
                Kind::Input(input) => command.input = input.into_vec(),
                Kind::Swerve(high) => coarse_swerve = high,
                Kind::Trigger(trigger) => command.trigger = Some(trigger),
                Kind::NextShot { step, parts_before } => next_shot = Some((step, parts_before)),
                Kind::Sighting(sighting) => command.sightings.push(sighting),
                Kind::Seen { victim, hitbox } => command.sightings.push(seen(number, victim, hitbox)),
                Kind::Held(weapon) => command.held = weapon,
                Kind::Aims(aims) => command.aims = aims,
                Kind::Switch(weapon) => command.switch_to = Some(weapon),
                Kind::Ability(ability) => command.ability = Some(ability),
                Kind::Eye(eye) => command.eye = Some(eye),
                Kind::Reload(weapon) => command.reload = Some(weapon),
                Kind::Muzzle(muzzle) => command.muzzle = Some(muzzle),
            }
        }
        command.facing =
            self.next_facing([0, 1].map(|axis| join(coarse_swerve[axis], drift.swerve[axis], SWERVE_BITS)));
        command.picture = picture.unwrap_or_else(|| self.next_picture(join(coarse_nudge, drift.nudge(), NUDGE_BITS)));
        if let Some((step, parts_before)) = next_shot {
            command.trigger = Some(self.next_shot(step, parts_before, command.picture));
        }
        self.remember(number, &command);
        command
    }

    fn acknowledge(&mut self, tick: Tick) {
        self.acknowledged.copy_within(..SNAPSHOTS_KEPT - 1, 1);
        self.acknowledged[0] = tick;
    }

    fn acknowledge_after(&mut self, gap: u32) -> Tick {
        self.acknowledge(Tick(self.acknowledged[0].0.wrapping_add(gap)));
        self.acknowledged[0]
    }

    fn remember(&mut self, number: u32, command: &Command) {
        let Command { facing, picture, held, aims, .. } = *command;
        self.pace = place_of(picture) - place_of(self.picture);
        let turn = turn_between(self.facing, facing);
        self.turn = if turn.iter().all(|steps| steps.unsigned_abs() <= MAX_STEADY_TURN) { turn } else { [0; 2] };
        self.input.clone_from(&command.input);
        self.facing = facing;
        self.picture = picture;
        self.held = held;
        self.aims = aims;
        if let Some(TriggerPull { weapon, muzzle, frame }) = command.trigger {
            self.weapon = weapon;
            self.last_shot = LastShot { id: ShotId(number), muzzle, drawn: frame.unwrap_or(picture).drawn };
        }
    }

    fn next_facing(&self, swerve: [i16; 2]) -> Facing {
        let [yaw, pitch] = [0, 1].map(|axis| self.turn[axis].wrapping_add(swerve[axis]));
        Facing { yaw: self.facing.yaw.wrapping_add(yaw), pitch: self.facing.pitch.wrapping_add(pitch) }
    }

    fn next_picture(&self, nudge: i16) -> Picture {
        let ride = self.picture.ride.map(|ride| Ride { tick: ride.tick.wrapping_add(1), ..ride });
        self.moved(Picture { ride, ..self.picture }, self.pace + f64::from(nudge) / PARTS)
    }

    fn next_shot(&self, step: [i8; 3], parts_before: [u8; 2], picture: Picture) -> TriggerPull {
        let from = self.last_shot.muzzle.steps();
        let muzzle = NetQuantize::from_steps(std::array::from_fn(|axis| from[axis].wrapping_add(step[axis].into())));
        let ticks_before = f64::from(u16::from_le_bytes(parts_before)) / PARTS;
        TriggerPull { weapon: self.weapon, muzzle, frame: Some(self.moved(picture, -ticks_before)) }
    }

    /// `picture` with its view, if it has one, moved on by `ticks` among the acknowledged snapshots.
    fn moved(&self, picture: Picture, ticks: f64) -> Picture {
        let place = place_of(picture) + ticks;
        let whole = Tick(place as u32);
        let (mut older, mut newer): (Option<Tick>, Option<Tick>) = (None, None);
        for tick in self.acknowledged {
            if tick <= whole {
                older = older.max(Some(tick));
            } else if newer.is_none_or(|newer| tick < newer) {
                newer = Some(tick);
            }
        }
        let older = older.unwrap_or(whole);
        let view = match newer {
            Some(newer) => {
                let fraction = (place - f64::from(older.0)) / f64::from(newer.0 - older.0);
                View::between(older, newer, fraction as f32)
            }
            None => View::holding(older),
        };
        match picture.drawn {
            Drawn::View(_) => Picture { drawn: Drawn::View(view), ..picture },
            _ => Picture { audited: picture.audited.and(Some(view)), ..picture },
        }
    }
}

fn seen(command: u32, victim: PlayerId, hitbox: u8) -> Sighting {
    Sighting { shot: ShotId(command), hits: vec![BulletHit { pellet: 0, victim, hitbox }], is_over: true }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::time::ServerTime;

    /// The player turns evenly, and draws six ticks behind snapshots that come every second tick.
    fn steady(number: u32) -> Command {
        let mut command = Command::default();
        let older = number / 2 * 2 + 100;
        let view = View::between(Tick(older), Tick(older + 2), (number % 2) as f32 / 2.0 + 0.1);
        command.picture.drawn = Drawn::View(view);
        command.facing.yaw = (number * 300) as i16;
        command.acknowledged.extend(number.is_multiple_of(2).then_some(Tick(older + 6)));
        command
    }

    /// Near 0, near an end of its range, or anywhere.
    fn any_number(dice: &mut Pcg64Mcg) -> i32 {
        [dice.random_range(-9..9), dice.random_range(-300..300), i32::MIN, i32::MAX, dice.random()]
            [dice.random_range(0..5)]
    }

    fn any_picture(dice: &mut Pcg64Mcg) -> Picture {
        let [older, newer] = [(); 2].map(|()| Tick(any_number(dice) as u32));
        let view = View::extrapolating(older, newer, any_number(dice) as f32 / 7.0);
        let ride = dice.random_bool(0.5).then(|| Ride { vehicle: 1, tick: any_number(dice) as u32, share: 0 });
        match dice.random_range(0..3) {
            0 => Picture { drawn: Drawn::View(view), audited: None, ride },
            1 => Picture { drawn: Drawn::Time(ServerTime(1.5)), audited: Some(view), ride },
            _ => Picture { drawn: Drawn::Nothing, audited: None, ride },
        }
    }

    fn spoil(command: &mut Command, number: u32, dice: &mut Pcg64Mcg) {
        let muzzle = NetQuantize::from_steps([any_number(dice), 0, 9]);
        let weapon = dice.random_range(0..2);
        let frame = [None, Some(command.picture), Some(steady(number).picture), Some(any_picture(dice))];
        match dice.random_range(0..30) {
            0 => command.picture = any_picture(dice),
            1 => command.facing = Facing { yaw: any_number(dice) as i16, pitch: any_number(dice) as i16 },
            2 => command.acknowledged.push(Tick(any_number(dice) as u32)),
            3 => command.input = vec![1, 2, 3],
            4 => command.held = Some(weapon),
            5 => command.reload = Some(weapon),
            6 => command.muzzle = Some(muzzle),
            7 => command.sightings.push(seen(number - dice.random_range(0..2), PlayerId(3), 4)),
            12 => (command.aims, command.eye) = (true, Some(muzzle)),
            13 => (command.switch_to, command.ability) = (Some(weapon), Some(1 - weapon)),
            8..12 => command.trigger = Some(TriggerPull { weapon, muzzle, frame: frame[dice.random_range(0..4)] }),
            _ => {}
        }
    }

    #[test]
    fn a_steady_client_sends_only_its_drift() {
        let mut baseline = Baseline::default();
        let counts: Vec<usize> = (0..500).map(|number| baseline.describe(number, &steady(number)).1.len()).collect();
        assert_eq!(counts[8..], [0; 492]);
    }

    #[test]
    fn any_commands_are_rebuilt_as_they_were() {
        let mut dice = Pcg64Mcg::seed_from_u64(1);
        let mut client = Baseline::default();
        let mut server = Baseline::default();
        for number in 1..50_000 {
            let mut command = steady(number);
            (0..3).for_each(|_| spoil(&mut command, number, &mut dice));
            let (drift, differences) = client.describe(number, &command);
            assert_eq!(server.rebuild(number, drift, differences), command);
        }
    }
}
