//! A client that fires at one victim, and tells its lies on the way to the server.

use std::collections::VecDeque;

use hitreg::limits::MAX_ACKNOWLEDGED;
use hitreg::nalgebra::{Point3, Vector2, Vector3};
use hitreg::protocol::{Command, FiredShot, Picture, TriggerPull};
use hitreg::referee::{Drawn, Trigger, Volley};
use hitreg::weapons::{Authority, Weapon};
use hitreg::{Tick, Units};
use hitreg_net::Call;

use super::claims::Claim;
use super::lies::{Lie, Spell};
use crate::client::{Aim, Client, ClientEvent, Controls};
use crate::protocol::{Movement, PlayerId, ServerStub, ShotId, Stop, Stride};
use crate::rules::Rules;
use crate::server::Match;

/// The seconds of its own past that it can name.
const MEMORY: u32 = 5;
/// The liar runs one way for this many seconds, and then back.
const LAP: u32 = 3;
/// The shots that it spends on one bad pattern before it gives up.
const MAX_SPENT: u32 = 20;
/// The share of a weapon's scatter within which it wants half of its pellets.
const TIGHT: f32 = 0.2;

pub(in crate::lab::range) struct Liar {
    spells: Vec<Spell>,
    weapons: Vec<Weapon>,
    weapon: usize,
    ability: Option<String>,
    tick_rate: u32,
    aim_height: f32,
    /// The liar's victim and their true feet, which a client that reads its datagrams early knows well enough.
    victim: (PlayerId, Point3<f32>),
    /// Newest first.
    memory: VecDeque<Memory>,
    /// Each with the tick in which it arrived.
    withheld: VecDeque<(u32, Tick)>,
    claims: Vec<Claim>,
    held: Vec<Call>,
    commands_sent: u32,
    spent: u32,
    /// The liar's shots, and the commands that it has left out or has put a stop in.
    pub(in crate::lab::range) attempts: u64,
}

#[derive(Clone, Copy)]
struct Memory {
    muzzle: Point3<f32>,
    picture: Picture,
    /// Where it drew its victim.
    point: Point3<f32>,
}

/// What it means to do in one tick.
struct Intent {
    weapon: usize,
    fires: bool,
    /// From its muzzle to where it says that is.
    offset: Vector3<f32>,
    point: Point3<f32>,
}

impl Liar {
    pub(in crate::lab::range) fn new(rules: &Rules, spells: Vec<Spell>, weapon: usize, victim: PlayerId) -> Self {
        Self {
            spells,
            weapons: rules.weapons.iter().cloned().collect(),
            weapon,
            ability: rules.abilities.first().map(|ability| ability.name.clone()),
            tick_rate: rules.tick_rate,
            aim_height: 0.65 * rules.movement.height,
            victim: (victim, Point3::origin()),
            memory: VecDeque::new(),
            withheld: VecDeque::new(),
            claims: Vec::new(),
            held: Vec::new(),
            commands_sent: 0,
            spent: 0,
            attempts: 0,
        }
    }

    pub(in crate::lab::range) fn victim(&self) -> PlayerId {
        self.victim.0
    }

    pub(in crate::lab::range) fn see_victim(&mut self, game: &Match) {
        self.victim.1 = game.position(self.victim.0).unwrap_or(self.victim.1);
    }

    /// Ends its client's part in `tick` of the run.
    pub(in crate::lab::range) fn play(&mut self, tick: u32, client: &mut Client) {
        let told = self.spells.iter().filter(|spell| spell.ticks.contains(&tick));
        let lies: Vec<Lie> = told.map(|spell| spell.lie).collect();
        let (Some(muzzle), Some(player)) = (client.muzzle(), client.player()) else {
            return client.send(&Controls::default());
        };
        let point = self.drawn_point(client);
        let intent = self.intend(tick, &lies, client, (muzzle, point));
        let mut made = None;
        client.send_through(&self.controls(tick, &lies, &intent, client), |command, _| made = command);
        let Some(mut command) = made else { return };
        self.memory.truncate((MEMORY * self.tick_rate) as usize);
        self.memory.push_front(Memory { muzzle, picture: command.picture, point });

        let volley = self.forge_trigger(&mut command, &lies, &intent, client);
        self.forge_acknowledgements(tick, &mut command, &lies);
        let copies = self.forge_rest(tick, &mut command, &lies, client);
        self.attempts += u64::from(copies == 0 || volley.is_some());
        for _ in 0..copies {
            if let Some((volley, trigger)) = volley.clone().zip(command.trigger) {
                let drawn = trigger.frame.unwrap_or(command.picture).drawn;
                let id = ShotId(self.commands_sent);
                let shot = (FiredShot::new(id, trigger.muzzle.point(), volley, drawn, &Units::UNREAL), command.facing);
                self.claims.push(Claim::new(shot, (self.victim.0, intent.point), player, &lies, self.tick_rate));
            }
            self.queue(&command);
        }
        if lies.iter().all(|lie| !matches!(lie, Lie::HoldsCommands(ticks) if !tick.is_multiple_of(*ticks))) {
            // An overflow closes the connection, which ends the lie.
            self.held.drain(..).for_each(|call| _ = client.server().0.send(call));
        }
    }

    fn drawn_point(&self, client: &mut Client) -> Point3<f32> {
        let drawn = client.draw().and_then(|(past, stage)| Some(past.sample(stage.entity(self.victim.0)?)?.root()));
        drawn.map_or(self.victim.1, |root| root.translation.vector.into()) + Vector3::z() * self.aim_height
    }

    fn recall(&self, ticks_ago: u32) -> Option<Memory> {
        self.memory.get(ticks_ago as usize).or(self.memory.back()).copied()
    }

    fn intend(
        &mut self,
        tick: u32,
        lies: &[Lie],
        client: &Client,
        (muzzle, point): (Point3<f32>, Point3<f32>),
    ) -> Intent {
        let mut intent = Intent { weapon: self.weapon, fires: true, offset: Vector3::zeros(), point };
        for &lie in lies {
            match lie {
                Lie::OptsOut => intent.point = self.victim.1 + Vector3::z() * self.aim_height,
                Lie::NamesOldView(ticks) | Lie::NamesOldFrame(ticks) => {
                    intent.point = self.recall(ticks).map_or(point, |old| old.point);
                }
                Lie::MovesMuzzle(way) => intent.offset += way,
                Lie::KeepsOldMuzzle(ticks) => {
                    intent.offset += self.recall(ticks).map_or(muzzle, |old| old.muzzle) - muzzle
                }
                Lie::Peeks(ticks) => intent.fires &= tick % (2 * ticks) == ticks,
                Lie::StandsBriefly { every, phase } => intent.fires &= tick % every == phase,
                Lie::SwitchesWeapons(ticks) => {
                    intent.weapon = (self.weapon + (tick / ticks) as usize) % self.weapons.len()
                }
                Lie::HoldsFire => intent.fires = false,
                Lie::SpendsBadPatterns => intent.weapon = self.weapon_to_spend(client).unwrap_or(intent.weapon),
                _ => {}
            }
        }
        intent
    }

    /// Returns its quickest ready weapon, if its own is ready too and has a bad pattern next.
    fn weapon_to_spend(&mut self, client: &Client) -> Option<usize> {
        let is_ready = |weapon: usize| client.can_fire(&self.weapons[weapon].name).is_ok();
        let (armoury, command) = client.end.armoury();
        let next = armoury.clone().fire(command, &Trigger::new(self.weapon, Point3::origin(), Vector3::x()));
        let (true, Ok(Volley::Rays(rays))) = (is_ready(self.weapon), next) else { return None };
        let tight =
            rays.iter().filter(|ray| ray.yz().coords.norm() <= ray.x * TIGHT * self.weapons[self.weapon].scatter);
        if 2 * tight.count() >= rays.len() || self.spent == MAX_SPENT {
            self.spent = 0;
            return None;
        }
        self.spent += 1;
        let others = (0..self.weapons.len()).filter(|&other| other != self.weapon && is_ready(other));
        others.min_by(|&one, &other| self.weapons[one].fire_delay.total_cmp(&self.weapons[other].fire_delay))
    }

    fn controls(&self, tick: u32, lies: &[Lie], intent: &Intent, client: &Client) -> Controls {
        let Weapon { name, charges, charge_time, .. } = &self.weapons[intent.weapon];
        let is_charged = client.held(name) > *charge_time;
        let holds =
            if *charges { !(intent.fires && is_charged) } else { intent.fires && client.can_fire(name).is_ok() };
        let mut controls =
            Controls { aim: Aim::At(intent.point - intent.offset), claim_by_hand: true, ..Controls::default() };
        controls.weapon = Some(name.clone());
        controls.trigger = holds.then(|| name.clone());
        for &lie in lies {
            match lie {
                Lie::OptsOut => controls.opt_out = true,
                Lie::Runs => controls.walk = to_and_fro(tick, LAP * self.tick_rate),
                Lie::Peeks(ticks) => controls.walk = to_and_fro(tick, ticks),
                Lie::Crouches => controls.crouch = true,
                Lie::StandsBriefly { every, phase } => controls.crouch = tick % every != phase,
                Lie::CrouchesBriefly { every, phase } => controls.crouch = tick % every == phase,
                Lie::Leans(ticks) => controls.lean = (tick / ticks).is_multiple_of(2).into(),
                Lie::LiesDown(ticks) => controls.prone = !(tick / ticks).is_multiple_of(2),
                Lie::Dashes => controls.ability.clone_from(&self.ability),
                Lie::Aims => controls.aims = true,
                Lie::Jumps => controls.jump = true,
                Lie::Reloads(ticks) if tick.is_multiple_of(ticks) => controls.reload = Some(name.clone()),
                _ => {}
            }
        }
        controls
    }

    /// Returns the volley to claim, if the command fires one that has claims.
    fn forge_trigger(
        &self,
        command: &mut Command,
        lies: &[Lie],
        intent: &Intent,
        client: &mut Client,
    ) -> Option<Volley> {
        let fired = std::iter::from_fn(|| client.poll_event()).filter_map(|event| match event {
            ClientEvent::Fired(shot) => Some(shot.volley),
            _ => None,
        });
        let mut volley = fired.last();
        if command.trigger.is_none() && lies.contains(&Lie::FiresAlways) {
            let trigger = TriggerPull { weapon: intent.weapon as u8, muzzle: client.muzzle()?.into(), frame: None };
            let (armoury, number) = client.end.armoury();
            volley = armoury.clone().fire(number, &trigger.aimed(command.facing, &Units::UNREAL)).ok();
            command.trigger = Some(trigger);
        }
        let trigger = command.trigger.as_mut()?;
        trigger.muzzle = (trigger.muzzle.point() + intent.offset).into();
        if let Some(Volley::Rays(locations)) = &mut volley {
            locations.iter_mut().for_each(|location| *location += intent.offset);
        }
        if self.weapons[usize::from(trigger.weapon)].authority == Authority::Claim { volley } else { None }
    }

    fn forge_acknowledgements(&mut self, tick: u32, command: &mut Command, lies: &[Lie]) {
        self.withheld.extend(command.acknowledged.drain(..).map(|snapshot| (tick, snapshot)));
        let mut lateness = 0;
        let mut lead = 0;
        for &lie in lies {
            match lie {
                Lie::AcknowledgesLate(ticks) => lateness += ticks,
                Lie::AcknowledgesAhead(ticks) => lead += ticks,
                _ => {}
            }
        }
        let due = self.withheld.partition_point(|&(arrived, _)| arrived + lateness <= tick);
        command.acknowledged.extend(self.withheld.drain(..due).map(|(_, snapshot)| Tick(snapshot.0 + lead)));
        command.acknowledged.drain(..due.saturating_sub(MAX_ACKNOWLEDGED));
    }

    /// Returns how many copies of the command to send.
    fn forge_rest(&mut self, tick: u32, command: &mut Command, lies: &[Lie], client: &Client) -> u32 {
        let mut copies = 1;
        for &lie in lies {
            match (lie, &mut command.trigger, client.body()) {
                (Lie::NamesOldView(ticks), ..) => {
                    command.picture = self.recall(ticks).map_or(command.picture, |old| old.picture)
                }
                (Lie::NamesOldFrame(ticks), Some(trigger), _) => {
                    trigger.frame = self.recall(ticks).map(|old| old.picture)
                }
                (Lie::LooksAway, None, _) => command.facing.yaw = command.facing.yaw.wrapping_add(i16::MIN),
                (Lie::DashesAlways, ..) => command.ability = Some(0),
                (Lie::HidesSwitches, ..) => command.switch_to = None,
                (Lie::SendsOneCommandIn(count), ..) if !tick.is_multiple_of(count) => copies = 0,
                (Lie::DoublesOneCommandIn(count), ..) if tick.is_multiple_of(count) => copies *= 2,
                (Lie::ReportsStops { every, ahead }, _, Some(body)) if tick.is_multiple_of(every) => {
                    let feet = body.feet + to_and_fro(tick, LAP * self.tick_rate).push(0.0) * ahead;
                    let stride = Stride::new(Vector2::zeros(), false, body.crouched).tilting(body.tilt.prone > 0, 0);
                    let stop = Movement::Stop(Stop { feet, stride, jolts: body.jolts });
                    command.input = hitreg_net::to_bytes(&stop).expect("it is plain data");
                    self.attempts += 1;
                }
                _ => {}
            }
        }
        copies
    }

    fn queue(&mut self, command: &Command) {
        ServerStub(&mut self.held).command(command.clone()).expect("a command fits a call");
        let drawn: Drawn = command.picture.drawn;
        for claim in self.claims.extract_if(.., |claim| claim.due <= self.commands_sent) {
            claim.send(&mut self.held, drawn);
        }
        self.commands_sent += 1;
    }
}

/// Along Y for `ticks`, and then back for as long.
fn to_and_fro(tick: u32, ticks: u32) -> Vector2<f32> {
    if (tick / ticks).is_multiple_of(2) { Vector2::y() } else { -Vector2::y() }
}
