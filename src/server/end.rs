//! The server end, and the order of its tick.

mod answers;
mod membership;
mod missiles;
mod queries;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use hitreg_net::DecodeError;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::SeedableRng;

use super::context::Context;
use super::events::{Event, HitEvent, SnapshotDue, Turn};
use super::lives::Lives;
use super::player::{Due, Presence};
use super::players::Players;
use super::recording::wounds;
use super::settling::{Next, Seat};
use super::whereabouts::Trail;
use crate::end_error::{EndError, RulebookError};
use crate::game::Game;
use crate::protocol::{Command, MAX_INPUT_BYTES, Offer, PlayerId, ShotId};
use crate::referee::{self, Rulebook};
use crate::stage::Stage;
use crate::time::Tick;
use crate::timeline::Timeline;

/// The most missed time whose ticks are still run.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
/// A tick is due this early, so that a clock which rounds to nanoseconds cannot just miss it.
const ROUNDING: Duration = Duration::from_micros(1);

/// The server's end of one match. Datagrams and time go in, and datagrams and events come out. It does no I/O.
///
/// [`join`](Self::join) each client, pass on what you [`receive`](Self::receive) from it, and [`poll`](Self::poll) until
/// that gives nothing. The events ask for all else in the right order. The README has a whole server.
///
/// `now` is always the real time, on any steady clock of yours. The end runs the ticks that are due by it. After a
/// pause of over 0.25 s it skips those that it has missed, so that the clients owe nothing for them.
pub struct ServerEnd<G: Game> {
    context: Context,
    players: Players,
    lives: Lives,
    offer: Offer,
    seeds: Pcg64Mcg,
    /// When tick 0 was due.
    started_at: Duration,
    phase: Phase,
    /// The event that was last given, if it can still be answered.
    asked: Option<Asked>,
    /// Counts those events, so that an answer names its own.
    serial: u64,
    game: PhantomData<fn(&G)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    BetweenTicks,
    /// The calls of the players from this seat on have yet to run.
    Calls(Seat),
    Hits,
    Snapshot,
}

#[expect(clippy::large_enum_variant, reason = "there is one, and a box would be made for every command")]
enum Asked {
    Turn(AskedTurn),
    /// A turn that has no command.
    Idle(Seat),
    Hit,
    Snapshot,
}

struct AskedTurn {
    seat: Seat,
    command: Command,
    turn: referee::Turn,
    /// The game's speed and airtime for its input.
    unsteadiness: (f32, f64),
}

impl<G: Game> fmt::Debug for ServerEnd<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("ServerEnd").field("tick", &self.context.tick).finish_non_exhaustive()
    }
}

impl<G: Game> ServerEnd<G> {
    /// A match with no players, whose first tick is due `now`. `seed` decides the scatter, so keep it from the clients.
    pub fn new(rulebook: &Rulebook, seed: u64, now: Duration) -> Result<Self, RulebookError> {
        let rulebook = rulebook.for_end()?;
        Ok(Self {
            offer: Offer::of(&rulebook),
            context: Context {
                stage: Stage::new(Timeline::new(rulebook.history)?),
                keeps_records: rulebook.keeps_records,
                rulebook,
                tick: Tick(0),
                clock: Duration::ZERO,
                settlements: Default::default(),
                news: Default::default(),
                reports: Default::default(),
                missiles: Vec::new(),
                missiles_made: 0,
                watched: Default::default(),
                counts: Default::default(),
            },
            players: Players::default(),
            lives: Lives::default(),
            seeds: Pcg64Mcg::seed_from_u64(seed),
            started_at: now,
            phase: Phase::BetweenTicks,
            asked: None,
            serial: 0,
            game: PhantomData,
        })
    }

    /// Takes in a datagram from a player's client. One from a player who has left is ignored.
    pub fn receive(&mut self, player: PlayerId, datagram: &[u8], now: Duration) {
        self.skip_missed_ticks(now);
        let Ok(player) = self.players.get_mut(player) else { return };
        if let Err(error) = player.channel.handle_datagram(datagram, self.context.clock) {
            player.note_malformed(&mut self.context, error);
        }
    }

    /// Counts a [call](Event::Call) that you could not read against its sender, and reports it unless they flood.
    pub fn note_malformed(&mut self, player: PlayerId, error: DecodeError) {
        if let Ok(player) = self.players.get_mut(player) {
            player.note_malformed(&mut self.context, error);
        }
    }

    /// Gives the next event of the ticks that are due by `now`, or `None` until the [next tick](Self::next_tick_at).
    pub fn poll(&mut self, now: Duration, game: &G) -> Result<Option<Event<G::Input>>, EndError> {
        self.check_answered(game)?;
        loop {
            // The little news that calls give can wait until they have all run.
            if !matches!(self.phase, Phase::Calls(_))
                && let Some(event) = self.take_news()
            {
                return Ok(Some(event));
            }
            let event = match self.phase {
                Phase::BetweenTicks if self.is_due(now) => self.start_tick(now).map(|()| None)?,
                Phase::BetweenTicks => return Ok(None),
                Phase::Calls(seat) => self.run_calls(seat, game),
                Phase::Hits => self.settle(game),
                Phase::Snapshot => Some(Event::Snapshot(SnapshotDue { serial: self.ask(Asked::Snapshot) })),
            };
            if event.is_some() {
                return Ok(event);
            }
        }
    }

    /// When the next tick is due, on your clock.
    pub fn next_tick_at(&self) -> Duration {
        self.started_at + self.context.clock
    }

    fn is_due(&self, now: Duration) -> bool {
        now.saturating_add(ROUNDING) >= self.next_tick_at()
    }

    fn start_tick(&mut self, now: Duration) -> Result<(), EndError> {
        self.skip_missed_ticks(now);
        if self.context.tick.0 == u32::MAX {
            return Err(EndError::OutOfTicks);
        }
        self.phase = Phase::Calls(0);
        Ok(())
    }

    /// Nothing moves in them, but their numbers are spent, so that the match stays on real time.
    fn skip_missed_ticks(&mut self, now: Duration) {
        let missed = now.saturating_sub(self.next_tick_at());
        if missed > MAX_CATCH_UP && self.phase == Phase::BetweenTicks {
            let ticks = (missed.as_secs_f64() * self.context.rulebook.tick_rate) as u32;
            self.context.advance(ticks);
            self.context.counts.skipped_ticks += u64::from(ticks);
        }
    }

    fn ask(&mut self, asked: Asked) -> u64 {
        self.asked = Some(asked);
        self.serial += 1;
        self.serial
    }

    /// Goes on without the answer that is missing, so that one mistake does not end the match.
    fn check_answered(&mut self, game: &G) -> Result<(), EndError> {
        match self.asked.take() {
            Some(Asked::Turn(asked)) => {
                self.run_turn(asked, &Trail::default(), game);
                Err(EndError::Unanswered("play"))
            }
            Some(Asked::Idle(_)) => Err(EndError::Unanswered("play")),
            Some(Asked::Snapshot) => {
                self.end_tick(|_, _, _| Ok(()))?;
                Err(EndError::Unanswered("send"))
            }
            Some(Asked::Hit) | None => Ok(()),
        }
    }

    fn take_news(&mut self) -> Option<Event<G::Input>> {
        let news = &mut self.context.news;
        if let Some((player, datagram)) = news.datagrams.pop_front() {
            return Some(Event::Datagram(player, datagram));
        }
        if let Some((player, error)) = news.malformed.pop_front() {
            return Some(Event::Malformed(player, error));
        }
        if let Some((shooter, shot, weapon)) = news.fired.pop_front() {
            return Some(Event::Fired { shooter, shot, weapon: self.context.rulebook.weapons[weapon].name.clone() });
        }
        if let Some((shooter, shot, reply, rewound)) = news.judged.pop_front() {
            return Some(Event::Judged { shooter, shot, reply, rewound });
        }
        if let Some(record) = news.records.pop_front() {
            return Some(Event::Recorded(record));
        }
        news.left.pop_front().map(|(player, why)| Event::Left(player, why))
    }

    /// Runs calls of the first player from `seat` on, until the game has a part in one or that player has no more.
    fn run_calls(&mut self, seat: Seat, game: &G) -> Option<Event<G::Input>> {
        let Some(player) = self.players.by_seat.get_mut(seat) else {
            self.context.settlements.start(self.context.now());
            self.phase = Phase::Hits;
            return None;
        };
        let (command, turn) = match player.next_due(&mut self.context, game) {
            Some(Due::Command(command, turn)) => (command, turn),
            Some(Due::Own(call, sight)) => return Some(Event::Call(player.id, call, sight)),
            None => {
                player.end_calls(&mut self.context, game);
                self.phase = Phase::Calls(seat + 1);
                return self.idle_turn(seat);
            }
        };
        // One that is over the limit is cut off, and so cannot be read.
        let bytes = command.input.get(..MAX_INPUT_BYTES).unwrap_or(&command.input);
        let input = hitreg_net::from_bytes(bytes).unwrap_or_else(|error| {
            player.note_malformed(&mut self.context, error);
            G::Input::default()
        });
        let unsteadiness = (game.speed(&input), game.airtime(&input));
        let (input, late_input) = if turn.is_late { (G::Input::default(), Some(input)) } else { (input, None) };
        let mut modifiers = player.take_modifiers(&mut self.context, command.ability);
        let late_ability = if turn.is_late { modifiers.ability.take() } else { None };
        Some(Event::Turn(Turn {
            player: player.id,
            input,
            modifiers,
            rulebook: Arc::clone(&self.context.rulebook),
            facing: command.facing,
            fires_from: command.trigger.map(|trigger| self.context.rulebook.units().of_wire(trigger.muzzle)),
            command: turn.command,
            late_input,
            late_ability,
            is_idle: false,
            acknowledged: turn.acknowledged,
            serial: self.ask(Asked::Turn(AskedTurn { seat, command, turn, unsteadiness })),
        }))
    }

    fn idle_turn(&mut self, seat: Seat) -> Option<Event<G::Input>> {
        let player = &mut self.players.by_seat[seat];
        if player.presence != Presence::Playing || !player.idling.end_tick(&self.context.rulebook) {
            return None;
        }
        Some(Event::Turn(Turn {
            player: player.id,
            input: G::Input::default(),
            modifiers: player.take_modifiers(&mut self.context, None),
            rulebook: Arc::clone(&self.context.rulebook),
            facing: player.facing,
            fires_from: None,
            command: player.commands_run,
            late_input: None,
            late_ability: None,
            is_idle: true,
            acknowledged: None,
            serial: self.ask(Asked::Idle(seat)),
        }))
    }

    /// Gives the next hit that counts, or finishes one shot, or goes on to the snapshot.
    fn settle(&mut self, game: &G) -> Option<Event<G::Input>> {
        let context = &mut self.context;
        let now = context.now();
        match context.settlements.next(&context.rulebook, &context.stage, now) {
            Some(Next::Hit(settlement)) => {
                let (strike, damage, _) = settlement.damage.last()?;
                let victim = damage.hit.victim;
                if victim.is_projectile() {
                    let (by, damage) = ((settlement.seat, settlement.weapon), strike.damage);
                    self.hit_missile(victim, by, damage, game);
                    return None;
                }
                if let (true, Ok(victim)) = (strike.push.norm() > 0.0, self.players.get_mut(victim)) {
                    victim.trail.note_surprise(context.tick, false);
                }
                return Some(Event::Hit(HitEvent {
                    shooter: settlement.shooter,
                    victim,
                    weapon: context.rulebook.weapons[settlement.weapon].name.clone(),
                    hitbox: strike.hit.hitbox().name().to_owned(),
                    location: strike.hit.location,
                    damage: strike.damage,
                    shot: ShotId(settlement.command),
                    strike: strike.clone(),
                    serial: self.ask(Asked::Hit),
                }));
            }
            Some(Next::Done(settlement)) => {
                let shooter = &self.players.by_seat[settlement.seat];
                if shooter.shots.recorder.is_open(settlement.command) {
                    let ping_of = |id: PlayerId| self.players.get(id)?.channel.clock().round_trip_time();
                    let wounds = wounds(context.scene(game), &settlement, shooter.known, &ping_of);
                    let recorder = &mut self.players.by_seat[settlement.seat].shots.recorder;
                    recorder.hear_damage(context.scene(game), &settlement, wounds);
                }
                self.players.by_seat[settlement.seat].conclude(context, &settlement);
            }
            None => {
                self.review_players(game);
                self.phase = Phase::Snapshot;
            }
        }
        None
    }

    /// Finishes the records that are due, while the history is as it was for this tick's shots, and drops whoever is gone.
    fn review_players(&mut self, game: &G) {
        let context = &mut self.context;
        let mut leaving: Vec<(PlayerId, &'static str)> = Vec::new();
        self.players.retain(|player| {
            player.shots.recorder.end_tick(context, game);
            leaving.extend(player.why_gone(context).map(|why| (player.id, why)));
            let is_over = player.presence == Presence::Gone && player.shots.is_empty();
            if is_over {
                player.shots.recorder.close_all(context, game);
            }
            !is_over
        });
        for (id, why) in leaving {
            self.players.dismiss(id).expect("they were playing");
            context.news.left.push_back((id, why));
        }
    }
}
