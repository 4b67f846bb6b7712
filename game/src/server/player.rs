//! One connected player: their calls go through the referee, then to the judge, and a reply goes back.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use hitreg::hecs::Entity;
use hitreg::nalgebra::Point3;
use hitreg::referee::{Claim, Drawn, Foul, Progress, Referee, Shot, Step, Turn};
use hitreg::{HitTime, Refusal, ServerTime};
use hitreg_net::{Call, Connection, DecodeError};
use tracing::trace_span;

use super::allowance::Allowance;
use super::cadence::Cadence;
use super::events::ServerEvent;
use super::inbox::{Inbox, Message};
use super::judge::{self, Dealt, Judgement};
use super::live_shot::{Effects, LiveShot};
use super::mode::Caller;
use super::recording::Recorder;
use super::refusals::Refusals;
use super::rides::Rides;
use super::state::{Match, Shooter, Sight};
use crate::protocol::{ClientStub, Command, Mismatch, Picture, PlayerId, Reply, Ride, ShotId, Trigger, WeaponId};
use crate::weapons::Hands;

/// Calls that are run for one player in one tick. The rest wait.
const MAX_CALLS_A_TICK: usize = 256;
/// Bytes of a user's own calls that are run for one player in a burst, and in each second. A mode may send each on to
/// every client, whose connections must keep up.
const OWN_BURST: f64 = 2048.0;
const OWN_RATE: f64 = 4096.0;
/// What each counts for at least.
const LEAST_CALL_BYTES: usize = 16;
const TRADES_REMEMBERED: usize = 256;
/// A silence that is worth a line in the log.
const STALL: Duration = Duration::from_secs(1);

pub(super) struct Player {
    pub(super) id: PlayerId,
    pub(super) entity: Entity,
    pub(super) connection: Connection,
    pub(super) cadence: Cadence,
    pub(super) commands_run: u32,
    pub(super) inbox: Inbox,
    pub(super) referee: Referee,
    pub(super) refusals: Refusals,
    /// The serial number of the last change of a property that it was sent.
    pub(super) replicated: u64,
    /// Why it was kicked, once it has been told.
    pub(super) kicked_for: Option<String>,
    own_calls: Allowance,
    /// What it drew in its latest command, or has named since.
    picture: Picture,
    hands: Hands,
    /// Those that last, by the number of the command that fired.
    live: BTreeMap<u32, LiveShot>,
    rides: Rides,
    recorder: Recorder,
    joined_at: Duration,
    stalled_for: Option<Duration>,
    /// Why its client has said that it cannot play.
    mismatch: Option<Mismatch>,
    /// The latest shots that arrived after their shooter's death, and count.
    trades: VecDeque<u32>,
}

impl Player {
    pub(super) fn new(id: PlayerId, entity: Entity, connection: Connection, game: &Match, scatter_seed: u64) -> Self {
        Self {
            id,
            entity,
            connection,
            cadence: Cadence::default(),
            commands_run: 0,
            inbox: Inbox::default(),
            referee: Referee::new(&game.rules.rulebook(), scatter_seed, game.now())
                .expect("the rules have been checked"),
            refusals: Refusals::default(),
            recorder: Recorder::new(id),
            replicated: 0,
            kicked_for: None,
            own_calls: Allowance::new(OWN_BURST, OWN_RATE),
            picture: Command::idle().picture,
            hands: Hands::default(),
            live: BTreeMap::new(),
            rides: Rides::default(),
            joined_at: game.rules.clock_at(game.tick),
            stalled_for: None,
            mismatch: None,
            trades: VecDeque::new(),
        }
    }

    /// `None` while they are still in the match.
    pub(super) fn why_gone(&self, game: &Match) -> Option<&str> {
        let is_silent = self.silence(game).as_secs_f64() > game.rules.timeout;
        self.mismatch
            .map(Mismatch::for_server)
            .or(self.kicked_for.as_deref())
            .or(self.connection.why_closed())
            .or(is_silent.then_some("it fell silent"))
    }

    fn silence(&self, game: &Match) -> Duration {
        game.rules.clock_at(game.tick) - self.connection.last_heard().unwrap_or(self.joined_at)
    }

    fn log_stalls(&mut self, game: &Match) {
        let silence = self.silence(game);
        match self.stalled_for {
            None if silence > STALL => tracing::info!(player = self.id.0, "stalled: nothing was heard for {STALL:?}"),
            Some(stall) if silence <= STALL => tracing::info!(player = self.id.0, "heard again after {stall:.1?}"),
            _ => {}
        }
        self.stalled_for = Some(silence).filter(|&silence| silence > STALL);
    }

    /// Runs the calls that have arrived and are due.
    pub(super) fn tick(&mut self, game: &mut Match) {
        let errors = trace_span!("receiving").in_scope(|| self.connection.receive(game.rules.clock_at(game.tick)));
        errors.into_iter().for_each(|error| self.note_malformed(game, error));
        self.log_stalls(game);
        if let Some(ping) = self.connection.clock().full_round_trip_time() {
            self.referee.handle_ping(ping.as_secs_f64());
        }
        for _ in 0..MAX_CALLS_A_TICK {
            if game.kicks.contains_key(&self.id) {
                break;
            }
            match self.inbox.poll(|| self.connection.poll_call(), &|player| game.stage.entity(player)) {
                Ok(Some(Message::Command(command))) => {
                    let drawn = command.picture.reported;
                    match self.referee.handle_command(game.now(), &command.acknowledged, drawn) {
                        Some(turn) => self.run_command(game, &command, turn),
                        None => {
                            self.inbox.put_back(Message::Command(command));
                            break;
                        }
                    }
                }
                Ok(Some(Message::Claim(shot, claim, reported))) => self.run_claim(game, shot, claim, reported),
                Ok(Some(Message::Goodbye(mismatch))) => self.mismatch = Some(mismatch),
                Ok(Some(Message::Frame(picture))) => self.picture = picture,
                Ok(Some(Message::Own(call))) if self.can_afford(game, &call) => self.run_own_call(game, &call),
                Ok(Some(Message::Own(call))) if call.is_reliable() => {
                    self.inbox.put_back(Message::Own(call));
                    break;
                }
                Ok(Some(Message::Own(_))) => {}
                Ok(None) => break,
                Err(error) => self.note_malformed(game, error),
            }
        }
        self.inbox.end_tick();
        let shooter = self.shooter(None);
        let steps = self.referee.fly_with_tick(game.now(), |hit_time| game.past(shooter, hit_time));
        steps.into_iter().for_each(|step| self.follow(game, shooter, None, step));
        self.recorder.end_tick(game);
    }

    /// For a player who leaves.
    pub(super) fn close_records(&mut self, game: &mut Match) {
        self.recorder.close_all(game);
    }

    fn shooter(&self, ride: Option<Ride>) -> Shooter {
        Shooter { entity: self.entity, ride }
    }

    fn run_command(&mut self, game: &mut Match, command: &Command, turn: Turn) {
        self.commands_run = turn.command.saturating_add(1);
        self.cadence.note_view(&game.rules, game.tick, command.picture.view());
        trace_span!("movement").in_scope(|| game.move_player(self.entity, command, turn));
        let character = game.character(self.entity);
        let ride = character.motion.checked_ride(command.picture.ride);
        character.sight = Sight { moment: turn.hit_time, ride };
        self.picture = command.picture;
        let firing = self.shooter(command.trigger.and_then(|trigger| trigger.frame.unwrap_or(command.picture).ride));
        self.rides.note(turn.command, ride, firing.ride);
        self.recorder.hear_command(game, firing, command, turn.command);
        if let Some(trigger) = command.trigger {
            self.pull_trigger(game, firing, command, trigger, turn.command);
        }
        let muzzle = self.checked_muzzle(game, ride, command);
        // Only now, since the shot's frame was drawn before the client took these snapshots in.
        if !command.acknowledged.is_empty() {
            self.acknowledge(game, command, turn);
        }
        self.referee.handle_hold(command.held.map(WeaponId::index));
        let (share, seconds) = game.rules.unsteadiness(command.movement.stride());
        self.referee.handle_movement(share, seconds);
        if let Some(weapon) = command.reload {
            self.referee.handle_reload(weapon.index());
        }
        let shooter = self.shooter(ride);
        self.recorder.rerun_flights(game, shooter, muzzle, command.picture.view());
        let steps = self.referee.fly_with_command(|hit_time| game.past(shooter, hit_time));
        steps.into_iter().for_each(|step| self.follow(game, shooter, muzzle, step));
    }

    fn acknowledge(&mut self, game: &mut Match, command: &Command, turn: Turn) {
        let character = game.character(self.entity);
        if let Some(snapshot) = turn.acknowledged {
            character.motion.acknowledge(snapshot);
        }
        if character.supplies.acknowledge(&command.acknowledged) {
            self.referee.handle_resupply();
        }
    }

    /// The one that `command` gives for a shot that moves with its shooter, if it can have been there.
    fn checked_muzzle(&self, game: &Match, ride: Option<Ride>, command: &Command) -> Option<Point3<f32>> {
        let muzzle = command.muzzle.filter(|_| !self.live.is_empty())?.point();
        let character = game.read_character(self.entity);
        let zones = character.motion.muzzles(&game.terrain, ride, command.facing);
        let present = game.past(self.shooter(ride), HitTime::Present).ok()?;
        self.referee.check_muzzle(muzzle, zones, &present).ok().map(|()| muzzle)
    }

    fn can_afford(&mut self, game: &Match, call: &Call) -> bool {
        self.own_calls.spend(game.now().0, call.size().max(LEAST_CALL_BYTES) as f64)
    }

    fn run_own_call(&mut self, game: &mut Match, call: &Call) {
        let moment = self.referee.check_frame(game.now(), self.picture.reported);
        let ride = game.character(self.entity).motion.checked_ride(self.picture.ride);
        let sight = Sight { moment: moment, ride };
        match game.ask_mode(|mode, game| mode.on_call(Caller { game, player: self.id, sight }, call)) {
            Some(Err(error @ DecodeError::Invalid(_))) => game.kick(self.id, &error.to_string()),
            Some(Err(error)) => self.note_malformed(game, error),
            _ => {}
        }
    }

    fn pull_trigger(&mut self, game: &mut Match, shooter: Shooter, command: &Command, trigger: Trigger, number: u32) {
        game.status.shots += 1;
        let checked = self.check_trigger(game, shooter, command, trigger);
        // Its client has fired it even if it is refused, and the weapon's own state must follow.
        let fired = self.referee.shot(number);
        let fire = |shot: &Shot| self.hands.fire(&game.rules, ShotId(number), trigger, shot.volley.clone(), shot.held);
        let flight = fired.map(fire);
        if let Some((shot, flight)) = fired.zip(flight.as_ref()) {
            self.recorder.hear_shot(game, shot, flight, trigger.frame.unwrap_or(command.picture).view());
        }
        let (shot, mut live) = match checked {
            Ok(shot) => (shot, LiveShot::new(flight.expect("the referee keeps a shot that it passes"))),
            Err(reason) => return self.refuse(game, number, reason),
        };
        if live.flight.weapon(&game.rules).profile.lasts() {
            live.announce(game, self.id, &shot);
            self.live.insert(number, live);
        } else if self.needs_tracing(game, &shot) {
            self.step(game, shooter, &shot, live, false);
        }
    }

    fn check_trigger(
        &mut self,
        game: &Match,
        shooter: Shooter,
        command: &Command,
        trigger: Trigger,
    ) -> Result<Shot, Foul> {
        let character = game.read_character(self.entity);
        let mut pull = trigger.aimed(command.facing);
        pull.frame = trigger.frame.map(|frame| frame.reported);
        let past = |hit_time| game.past(shooter, hit_time);
        let muzzles = character.motion.muzzles(&game.terrain, shooter.ride, command.facing);
        let shot = match self.referee.handle_trigger(&pull, muzzles, past) {
            Err(Foul::FarMuzzle) if character.motion.has_lost_track() => return Err(Refusal::TooOld.into()),
            result => result?,
        };
        self.check_alive(game, shot.command, shot.fired_at).inspect_err(|_| self.referee.withdraw(shot.command))?;
        Ok(shot)
    }

    /// For something that the shot of `command` did at `time`, which may be a trade.
    fn check_alive(&mut self, game: &Match, command: u32, time: ServerTime) -> Result<(), Foul> {
        let Some(died_at) = game.read_character(self.entity).died_at else { return Ok(()) };
        if !game.rules.trades || time >= died_at {
            return Err(Foul::DeadShooter);
        }
        self.trades.truncate(TRADES_REMEMBERED - 1);
        self.trades.push_front(command);
        Ok(())
    }

    /// A shot that awaits its claim is traced without damage, and only for an audit or a record.
    fn needs_tracing(&self, game: &Match, shot: &Shot) -> bool {
        !shot.is_claimed || game.rules.audit_shots || self.recorder.is_open(shot.command)
    }

    fn follow(&mut self, game: &mut Match, shooter: Shooter, muzzle: Option<Point3<f32>>, step: Step) {
        let Step { shot, progress, is_late, .. } = step;
        let Some(mut live) = self.live.remove(&shot.command) else { return };
        live.flight.carry_to(|| muzzle.or_else(|| game.muzzle(self.id)));
        let stepped_at = ServerTime(shot.fired_at.0 + f64::from(live.flight.steps_taken) * game.rules.tick_seconds());
        // A projectile outlives its owner, and a blade does not.
        if live.flight.is_carried()
            && let Err(reason) = self.check_alive(game, shot.command, stepped_at)
        {
            return self.end(game, shooter, &shot, live, Some(reason));
        }
        match progress {
            Progress::Refused(foul) => self.end(game, shooter, &shot, live, Some(foul)),
            Progress::Expired => self.end(game, shooter, &shot, live, None),
            _ if self.needs_tracing(game, &shot) => self.step(game, shooter, &shot, live, is_late),
            _ => {}
        }
    }

    fn step(&mut self, game: &mut Match, shooter: Shooter, shot: &Shot, mut live: LiveShot, is_late: bool) {
        let judgement = match judge::step(game, shooter, shot, &mut live.flight, is_late) {
            Ok(judgement) => judgement,
            Err(reason) => return self.end(game, shooter, shot, live, Some(reason)),
        };
        self.recorder.hear_step(game, shooter, shot, &judgement);
        if shot.is_claimed {
            self.audit(game, shot, &judgement);
        } else {
            let dealt = judgement.apply(game, self.id, shooter, shot, self.trades.contains(&shot.command));
            self.recorder.hear_damage(game, shot.command, &dealt);
            live.effects.add(game, &dealt);
        }
        if judgement.outcome.is_finished {
            self.end(game, shooter, shot, live, None);
        } else {
            live.announce(game, self.id, shot);
            self.live.insert(shot.command, live);
        }
    }

    fn audit(&mut self, game: &Match, shot: &Shot, judgement: &Judgement) {
        let hits = game.stage.bullet_hits(&judgement.outcome.strikes);
        if game.rules.audit_shots && !hits.is_empty() {
            ClientStub(&mut self.connection).shot_audited(ShotId(shot.command), hits).ok();
        }
    }

    fn end(&mut self, game: &mut Match, shooter: Shooter, shot: &Shot, mut live: LiveShot, refusal: Option<Foul>) {
        self.recorder.hear_end(game, shot.command);
        if !shot.is_claimed {
            self.referee.end_flight(shot.command);
            live.announce_end(game, self.id, ShotId(shot.command));
            live.effects.add(game, &refusal.map(Dealt::from).unwrap_or_default());
            self.conclude(game, shot, live.effects, refusal.is_none().then_some(shooter));
        }
    }

    fn run_claim(&mut self, game: &mut Match, id: ShotId, claim: Claim, reported: Drawn) {
        let _span = trace_span!("claims").entered();
        let awaiting = self.referee.shot(id.0).filter(|shot| shot.is_claimed);
        let awaited_it = awaiting.is_some();
        if let Some(shot) = awaiting {
            self.recorder.hear_claim(game, self.shooter(self.rides.of(shot)), shot, &claim);
        }
        match self.referee.handle_claim(game.now(), id.0, claim, reported) {
            Ok(shot) => self.confirm(game, &shot),
            Err(Foul::AlreadyJudged) => {}
            Err(foul) if awaited_it && foul != Foul::AlreadyClaimed => self.refuse(game, id.0, foul),
            // This says nothing of the shot itself, which may still be in flight, so its record stays open.
            Err(foul) => self.reply(game, id, Reply::Refused(foul), None),
        }
    }

    fn confirm(&mut self, game: &mut Match, shot: &Shot) {
        let shooter = self.shooter(self.rides.of(shot));
        let judgement = judge::confirm(game, shooter, shot);
        self.recorder.hear_confirmation(game, shooter, shot, judgement.as_ref().ok());
        let mut effects = Effects::default();
        effects.is_blocked = judgement.as_ref().is_ok_and(Judgement::is_blocked);
        let judged_for = judgement.is_ok().then_some(shooter);
        let is_trade = self.trades.contains(&shot.command);
        let dealt = match &judgement {
            Ok(judgement) => judgement.apply(game, self.id, shooter, shot, is_trade),
            Err(reason) => Dealt::from(*reason),
        };
        self.recorder.hear_damage(game, shot.command, &dealt);
        effects.add(game, &dealt);
        self.conclude(game, shot, effects, judged_for);
    }

    /// `judged_for` is `None` if it was refused before it met the past.
    fn conclude(&mut self, game: &mut Match, shot: &Shot, mut effects: Effects, judged_for: Option<Shooter>) {
        let past = judged_for.and_then(|shooter| game.past(shooter, shot.hit_time).ok());
        let rewound = past.map(|past| game.now().0 - past.time().0);
        let id = ShotId(shot.command);
        let refusal = effects.refusal;
        let overruled = std::mem::take(&mut effects.overruled);
        let reply = effects.into_reply();
        if let Some(reason) = refusal.filter(|_| matches!(reply, Reply::Hit(_)) || !overruled.is_empty()) {
            ClientStub(&mut self.connection).hits_refused(id, reason, overruled).ok();
        }
        self.reply(game, id, reply, rewound);
        self.recorder.hear_reply(shot.command, refusal);
    }

    fn refuse(&mut self, game: &mut Match, command: u32, reason: Foul) {
        self.reply(game, ShotId(command), Reply::Refused(reason), None);
        self.recorder.hear_reply(command, Some(reason));
    }

    /// One refusal too many is only counted.
    fn reply(&mut self, game: &mut Match, shot: ShotId, reply: Reply, rewound: Option<f64>) {
        if let Reply::Refused(reason) = reply
            && !self.note_refusal(game, reason)
        {
            return;
        }
        game.status.hits += u64::from(matches!(reply, Reply::Hit(_)));
        if let Some(watch) = game.watched.get(self.id, shot) {
            watch.has_reply = true;
        }
        // An overflow closes the connection, which the tick then notices.
        ClientStub(&mut self.connection).shot_judged(shot, reply.clone()).ok();
        game.report(ServerEvent::Judged { shooter: self.id, shot, reply, rewound });
    }

    fn note_refusal(&mut self, game: &mut Match, reason: Foul) -> bool {
        game.status.count_refusal(reason);
        self.refusals.note(self.id, reason, game.now())
    }

    fn note_malformed(&mut self, game: &mut Match, error: DecodeError) {
        if self.note_refusal(game, Foul::Malformed) {
            game.report(ServerEvent::Malformed(self.id, error));
        }
    }
}
