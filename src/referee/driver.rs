//! The referee of one client.

mod claims;
mod equipment;

use std::sync::Arc;

use nalgebra::Point3;

use super::armoury::Armoury;
use super::clock::{Age, CommandClock, Sent};
use super::duties::Duties;
use super::flights::{Flights, Pace, Progress, Step};
use super::foul::Foul;
use super::ledger::{Ledger, Picture};
use super::moments::{Circumstances, Moments, ago};
use super::muzzle::{self, MuzzleZone};
use super::requests::Requests;
use super::rewind_by::{Drawn, RewindBy};
use super::rulebook::Rulebook;
use super::shot::{Shot, Trigger, verdict_on};
use crate::geometry::{ProjectilePath, Trace};
use crate::limits::MAX_ACKNOWLEDGED;
use crate::past::Past;
use crate::refusal::Refusal;
use crate::rewind::Verdict;
use crate::settings::{OutsideWindow, SettingsError};
use crate::time::{HitTime, ServerTime, Tick, View};
use crate::weapons::{Authority, Volley, Weapon};

/// The referee of one client. It holds every check, and answers with the moment to judge in or with a [`Foul`].
///
/// Tell it of each snapshot that you send, with [`handle_snapshot`](Self::handle_snapshot). A client sends one command
/// for each of its ticks, reliably and in order with its claims. For each command, call in this order:
///
/// 1. [`handle_command`](Self::handle_command), and then move the player;
/// 2. [`handle_trigger`](Self::handle_trigger), [`handle_weapon`](Self::handle_weapon), [`handle_hold`](Self::handle_hold),
///    [`handle_movement`](Self::handle_movement) and [`handle_reload`](Self::handle_reload), if it has them;
/// 3. [`fly_with_command`](Self::fly_with_command), if any weapon has projectiles.
///
/// Pass each claim to [`handle_claim`](Self::handle_claim). With projectiles, also call
/// [`fly_with_tick`](Self::fly_with_tick) once a tick. A server that has only Unreal's three score requests calls
/// [`handle_request`](Self::handle_request) for each, and nothing else.
///
/// Leaving out a call that bears on a verdict gives [`Foul::Forgotten`], which names it.
///
/// Where a method takes `past`, that opens the shooter's own [`Past`] at a given time. The referee reads the shooter's
/// deaths from it.
///
/// ```
/// use hitreg::referee::{Claim, Foul, MuzzleZone, Referee, Rulebook, Trigger, Weapon};
/// # use hitreg::{hecs::World, Hitbox, LagCompensation, Layout, Level, ServerTime, Tick, Timeline, View, Viewpoint};
/// # let (mut world, mut timeline) = (World::new(), Timeline::default());
/// # let layout = Layout::new([Hitbox::sphere("head", 0.12)])?;
/// # let (shooter, target) = (world.spawn(()), world.spawn((LagCompensation::new(&layout),)));
/// # world.get::<&mut LagCompensation>(target)?.place([0.0, 1.7, -10.0])?;
/// # let time_of = |tick: u32| ServerTime(f64::from(tick) / 60.0);
///
/// let rulebook = Rulebook::new(60.0, 0.05..=0.15, [Weapon::hitscan(300.0, 0.1)]);
/// let mut referee = Referee::new(&rulebook, 42, time_of(0))?;
/// for tick in 0..10 {
///     timeline.record(&mut world, Tick(tick), time_of(tick))?;
///     referee.handle_snapshot(Tick(tick), time_of(tick));
/// }
///
/// // A command arrives, with a trigger pull.
/// let (now, view, eye) = (time_of(10), View::between(Tick(2), Tick(3), 0.5), [0.0, 1.7, 0.0]);
/// let turn = referee.handle_command(now, &[Tick(2), Tick(3)], view).ok_or("it is early")?;
/// let past = |hit_time| timeline.past(Viewpoint::of(shooter, hit_time), Level::EMPTY);
/// referee.handle_trigger(&Trigger::new(0, eye, [0.0, 0.0, -1.0]), [MuzzleZone::around(eye, 0.1)], past)?;
///
/// // Its claim follows.
/// let claim = Claim::hitscan(target, eye.into(), [0.0, 1.7, -9.88].into());
/// let shot = referee.handle_claim(now, turn.command, claim.clone(), view)?;
/// let verdicts = shot.confirm(&mut timeline.rewind(Viewpoint::of(shooter, shot.hit_time), Level::EMPTY)?)?;
/// assert!(verdicts[0].hit().is_some());
/// assert_eq!(referee.handle_claim(now, turn.command, claim, view), Err(Foul::AlreadyClaimed));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Referee {
    rulebook: Arc<Rulebook>,
    clock: CommandClock,
    moments: Moments,
    armoury: Armoury,
    ledger: Ledger,
    flights: Flights,
    requests: Requests,
    duties: Duties,
    /// Whether the server end drives it, which leaves out no call whatever a client's claims suggest.
    is_in_end: bool,
    /// The age and circumstances of the latest command.
    age: Age,
    given: Circumstances,
    /// The time of the newest snapshot that was acknowledged before the latest command, and with it.
    known: [Option<ServerTime>; 2],
}

/// The referee's answer to a command.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// The command's number, which is the count of commands before it. A claim names its shot by this.
    pub command: u32,
    /// The moment in which to judge anything of your own that it does. It is [`Foul::WrongTime`] for a client that has
    /// drawn nothing yet, which is no sign of cheating.
    pub hit_time: Result<HitTime, Foul>,
    /// Whether the command came over half a second later than usual. Drop its movement, or a client could save time up for a dash.
    pub is_late: bool,
    /// The newest snapshot that it acknowledges.
    pub acknowledged: Option<Tick>,
}

impl Referee {
    /// For a client that joins `now`, and whose [`Armoury`] has the same `seed`.
    pub fn new(rulebook: &Rulebook, seed: u64, now: ServerTime) -> Result<Self, SettingsError> {
        rulebook.check()?;
        Ok(Self { is_in_end: false, ..Self::in_end(Arc::new(rulebook.clone()), seed, now) })
    }

    pub(crate) fn in_end(rulebook: Arc<Rulebook>, seed: u64, now: ServerTime) -> Self {
        Self {
            armoury: Armoury::of_checked(Arc::clone(&rulebook), seed),
            clock: CommandClock::new(&rulebook, now),
            moments: Moments::new(&rulebook),
            ledger: Ledger::new(&rulebook),
            rulebook,
            flights: Flights::default(),
            requests: Requests::default(),
            duties: Duties::default(),
            is_in_end: true,
            age: Age::default(),
            given: Circumstances { now, round_trip: 0.0, is_rewound: true },
            known: [None; 2],
        }
    }

    /// Notes that the client was sent the snapshot of `tick`, which was recorded at `time`.
    pub fn handle_snapshot(&mut self, tick: Tick, time: ServerTime) {
        self.clock.note_sent(tick, time);
    }

    /// Notes the round trip in seconds, if your transport measures it. Otherwise acknowledgements give it.
    pub fn handle_ping(&mut self, seconds: f64) {
        self.clock.ping = Some(seconds).filter(|seconds| (0.0..f64::INFINITY).contains(seconds));
    }

    /// Notes that `seconds` of real time have passed which the server's clock will never count, as when a loop drops
    /// the ticks that it missed. Without this, the commands of those seconds would wait for as long.
    ///
    /// A server that catches up, or skips tick numbers to stay on real time, does not call it.
    pub fn handle_pause(&mut self, seconds: f64) {
        if seconds > 0.0 && seconds.is_finite() {
            self.clock.note_pause(seconds);
        }
    }

    /// Takes in the client's next command, with the snapshots that it newly acknowledges and what it drew.
    ///
    /// `None` means that the command is ahead of the server's clock. Keep it and all that follows it, and offer it
    /// again in the next tick. If commands keep waiting, tell the client to sit out a tick. Otherwise a hitch or a fast
    /// clock delays all that it sends from then on, until its shots are too old.
    #[must_use]
    pub fn handle_command(&mut self, now: ServerTime, acknowledged: &[Tick], drawn: impl Into<Drawn>) -> Option<Turn> {
        if self.rulebook.checks.speed && !self.clock.is_due(now) {
            return None;
        }
        let drawn = drawn.into();
        let latest = &acknowledged[acknowledged.len().saturating_sub(MAX_ACKNOWLEDGED)..];
        let sent = || latest.iter().filter_map(|&tick| self.clock.find(tick));
        let checked = self.moments.advance(sent().map(|sent| (sent.tick, sent.time)), drawn, &self.rulebook);
        let newest: Option<Sent> = sent().max_by_key(|sent| sent.tick);
        self.age = self.clock.advance(newest, now);
        let acknowledged = newest.map(|sent| sent.time);
        self.known = [self.known[1], if acknowledged > self.known[1] { acknowledged } else { self.known[1] }];
        self.duties.has_commands = true;
        if now != self.given.now {
            self.duties.tick_before = Some(self.given.now);
        }
        if let Some((command, _)) = self.ledger.latest_command() {
            self.flights.end_command(command);
        }
        self.given = self.circumstances(now);

        let moment = self.moment_of(drawn, checked.map_err(Foul::from));
        let number = self.ledger.add_command(Picture { drawn, moment, ran_at: self.clock.real(now) });
        Some(Turn {
            command: number,
            hit_time: self.check_duties().and(moment),
            is_late: self.age.is_too_late_to_move,
            acknowledged: newest.map(|sent| sent.tick),
        })
    }

    /// Checks the latest command's trigger pull. `muzzles` are the places where the shooter's muzzle can be: the true
    /// one, and any that the client may still predict because it has not heard of a teleport or a push.
    ///
    /// If the shot [is claimed](Shot::is_claimed), wait for the claim. If it is a projectile, the referee flies it.
    /// Otherwise [`trace`](Self::trace) it. Pass every pull, a dead player's too, or the scatter falls out of step.
    pub fn handle_trigger<'a>(
        &mut self,
        trigger: &Trigger,
        muzzles: impl IntoIterator<Item = MuzzleZone>,
        past: impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
    ) -> Result<Shot, Foul> {
        let (command, own) = self.ledger.latest_command().ok_or(Foul::UnknownShot)?;
        if self.ledger.entry(command).is_some() {
            return Err(Foul::RateOfFire);
        }
        let picture = trigger.frame.map_or(own, |frame| self.picture_of_frame(frame, own));
        self.ledger.add_trigger(command, picture);
        match self.armoury.check_loadout(command, trigger.weapon) {
            Err(Foul::NotHeld) if !self.duties.has_handling => return Err(Foul::Forgotten("handle_weapon")),
            checked => checked?,
        }
        if self.rulebook.checks.rate_of_fire {
            self.armoury.check(command, trigger.weapon)?;
        }
        let held = self.armoury.held(command, trigger.weapon);
        // Spent before the checks that an honest client cannot foresee, so that both ends count alike.
        let draw = self.armoury.spend(command, trigger)?;
        let volley = draw.volley()?;
        let weapon = self.rulebook.weapon(trigger.weapon)?;
        let pace = self.pace_of(weapon, self.given);
        let (asked, moment) = match pace {
            Pace::Command => (self.moments.choose(picture.drawn, self.given, &self.rulebook), picture.moment),
            Pace::Tick(behind) => {
                let hit_time = ago(behind, self.given.now, &self.rulebook);
                (Ok(hit_time), self.check_age(self.age.is_timely).map(|()| hit_time))
            }
        };
        let mut shot = Shot {
            command,
            weapon: trigger.weapon,
            muzzle: trigger.muzzle,
            volley,
            hit_time: asked.unwrap_or(HitTime::Present),
            last_step: None,
            stepped_from: None,
            fired_at: self.clock.made_at(),
            held,
            is_trade: false,
            is_claimed: pace == Pace::Command && self.rulebook.is_claimed(weapon, picture.drawn),
            victims: Vec::new(),
            has_pellets: false,
            named: Vec::new(),
            leeway: 0.0,
            team: None,
            // A frame was drawn before its command took any snapshot in.
            known: self.known[usize::from(trigger.frame.is_none())],
        };
        let duties =
            self.check_duties().and(if self.is_in_end { Ok(()) } else { self.duties.check_for(weapon, command) });
        let entry = self.ledger.entry_mut(command).expect("it was just added");
        entry.shot = Some(shot.clone());
        entry.draw = Some(draw);
        duties.inspect_err(|&foul| entry.closed = Some(foul))?;

        let seen_at =
            if weapon.catch_up > 0.0 { picture.moment.and_then(|seen| Ok(past(seen)?.time())).ok() } else { None };
        let past = past(moment?)?;
        if self.rulebook.checks.age && !self.clock.admit_shot(command, weapon.longest_wait()) {
            return Err(Refusal::TooOld.into());
        }
        shot.check_life(&past, self.given.now, &self.rulebook)?;
        if self.rulebook.checks.muzzle {
            muzzle::check(trigger.muzzle, muzzles, &past)?;
        }
        entry.shot.iter_mut().for_each(|kept| kept.is_trade = shot.is_trade);
        entry.is_untraced = !shot.is_claimed && !weapon.flies();
        entry.closed = match shot.is_claimed {
            true => None,
            false if !weapon.is_claimed() => Some(Foul::WrongWeapon),
            false => Some(Foul::AlreadyJudged),
        };
        if weapon.flies() {
            let lag = seen_at.map_or(0.0, |seen_at| past.time().0 - seen_at.0).clamp(0.0, weapon.catch_up);
            self.flights.launch(
                shot.clone(),
                pace,
                weapon,
                self.given.now,
                (lag * self.rulebook.tick_rate).round() as u32,
            );
        }
        Ok(shot)
    }

    /// Traces the rays of the shot of command number `command`, if it has passed and [is not claimed](Shot::is_claimed),
    /// as for a player above `max_ping`. There is a verdict for each, and a hit is on a life that goes on.
    pub fn trace<'a>(
        &mut self,
        command: u32,
        past: impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
    ) -> Result<Vec<Verdict>, Foul> {
        let entry = self.ledger.entry_mut(command).ok_or(Foul::UnknownShot)?;
        let (true, Some(shot)) = (std::mem::take(&mut entry.is_untraced), &entry.shot) else {
            return Err(Foul::AlreadyJudged);
        };
        let Volley::Rays(locations) = &shot.volley else { return Ok(Vec::new()) };
        let past = past(shot.hit_time)?;
        locations.iter().map(|&to| Ok(verdict_on(past.trace(&Trace::through(shot.muzzle, to)?), &past))).collect()
    }

    /// Flies a projectile that no command has fired, with the ticks.
    pub(crate) fn adopt(&mut self, number: u32, weapon: usize, path: ProjectilePath, now: ServerTime) -> Shot {
        let shot = Shot {
            command: number,
            weapon,
            muzzle: path.location(0.0),
            volley: Volley::Projectile(path),
            hit_time: HitTime::Present,
            last_step: None,
            stepped_from: None,
            fired_at: now,
            held: self.rulebook.weapons[weapon].charge_time,
            is_trade: false,
            is_claimed: false,
            victims: Vec::new(),
            has_pellets: false,
            named: Vec::new(),
            leeway: 0.0,
            known: None,
            team: None,
        };
        self.flights.launch(shot.clone(), Pace::Tick(0.0), &self.rulebook.weapons[weapon], now, 0);
        shot
    }

    /// Has the player's projectiles fly on with the ticks, and ends whatever moved with them.
    pub(crate) fn handle_departure(&mut self) {
        self.flights.orphan();
    }

    /// Checks where a client says that its muzzle is, for a step of a shot that moves with it.
    pub fn check_muzzle(
        &self,
        muzzle: Point3<f32>,
        zones: impl IntoIterator<Item = MuzzleZone>,
        past: &Past,
    ) -> Result<(), Foul> {
        if self.rulebook.checks.muzzle { muzzle::check(muzzle, zones, past) } else { Ok(()) }
    }

    /// Checks a frame that was drawn since the command before the latest, and returns its moment. That is for
    /// something other than a shot which the player did while looking at it.
    pub fn check_frame(&self, now: ServerTime, frame: impl Into<Drawn>) -> Result<HitTime, Foul> {
        let (_, latest) = self.ledger.latest_command().ok_or(Foul::WrongTime)?;
        self.check_age(!self.clock.has_aged(latest.ran_at, now))?;
        self.picture_of_frame(frame.into(), latest).moment
    }

    /// Starts the reload that the latest command asks for.
    pub fn handle_reload(&mut self, weapon: usize) {
        if let Some((command, _)) = self.ledger.latest_command() {
            self.armoury.reload(command, weapon);
        }
    }

    /// Flies one step of each projectile that keeps pace with the client's commands, in the latest command's view.
    /// A projectile can be claimed only as far as it has been flown.
    pub fn fly_with_command<'a>(&mut self, past: impl Fn(HitTime) -> Result<Past<'a>, Refusal>) -> Vec<Step> {
        let Some((command, picture)) = self.ledger.latest_command() else { return Vec::new() };
        let steps = self.flights.step_with_command(command, picture.moment, self.given.now, &self.rulebook, &past);
        self.note_steps(&steps);
        steps
    }

    /// Flies one step of each projectile that is judged in the present, or whose owner has fallen silent. The latter may
    /// be owed more steps, so call this again until it gives none.
    pub fn fly_with_tick<'a>(
        &mut self,
        now: ServerTime,
        past: impl Fn(HitTime) -> Result<Past<'a>, Refusal>,
    ) -> Vec<Step> {
        let steps = self.flights.step_with_tick(now, &self.rulebook, &past);
        self.note_steps(&steps);
        steps
    }

    /// Checks the [view of its own](crate::Playback::entity_view) that a client gives for one entity, along with the
    /// `frame` or view of its latest command. `is_in` says whether a snapshot that the client was sent held the entity.
    ///
    /// If it passes, give it to [`Viewpoint::drawing_entity_at`](crate::Viewpoint::drawing_entity_at).
    pub fn check_entity_view(&self, frame: View, own: View, is_in: impl Fn(Tick) -> bool) -> Result<(), Foul> {
        if self.rulebook.checks.view {
            self.moments.check_frame(frame.into(), &self.rulebook)?;
            self.moments.check_entity(frame, own, is_in, &self.rulebook)?;
        }
        Ok(())
    }

    /// Stops giving the steps of a shot that you [step yourself](super::Weapon::own_steps).
    pub fn end_flight(&mut self, command: u32) {
        self.flights.remove(command);
    }

    /// Takes back a shot that your own rules refuse. It stops flying, and cannot be claimed.
    pub fn withdraw(&mut self, command: u32) {
        self.flights.remove(command);
        if let Some(entry) = self.ledger.entry_mut(command) {
            entry.closed = Some(Foul::AlreadyJudged);
            entry.is_untraced = false;
        }
    }

    /// The shot of a recent command as it was fired, to log or explain it. It may have been refused, and then its
    /// `hit_time` is only what it asked for.
    pub fn shot(&self, command: u32) -> Option<&Shot> {
        self.ledger.entry(command)?.shot.as_ref()
    }

    fn pace_of(&self, weapon: &Weapon, given: Circumstances) -> Pace {
        match weapon.authority {
            _ if !given.is_rewound => Pace::Tick(0.0),
            Authority::Present(behind) => Pace::Tick(behind),
            Authority::LastSnapshot => Pace::Tick(f64::from(self.rulebook.ticks_a_snapshot) / self.rulebook.tick_rate),
            Authority::Claim | Authority::View => Pace::Command,
        }
    }

    fn check_duties(&self) -> Result<(), Foul> {
        self.duties.check_mixing()?;
        let over = self.duties.tick_before.map_or(f64::MIN, |time| time.0 - 1.5 * self.rulebook.tick_seconds());
        self.flights.forgotten_call(ServerTime(over)).map_or(Ok(()), |call| Err(Foul::Forgotten(call)))
    }

    fn circumstances(&self, now: ServerTime) -> Circumstances {
        let is_too_distant = self.rulebook.max_ping.is_some_and(|max_ping| self.clock.is_slower_than(max_ping));
        let is_rewound = self.rulebook.rewind_by != RewindBy::None && !is_too_distant;
        Circumstances { now, round_trip: self.clock.round_trip(), is_rewound }
    }

    /// The moment of something that the latest command drew. Age comes first, since an old view fails other checks too.
    fn moment_of(&self, drawn: Drawn, checked: Result<(), Foul>) -> Result<HitTime, Foul> {
        let is_in_present = !self.given.is_rewound || matches!(drawn, Drawn::OptedOut(_));
        let clamps = self.rulebook.history.outside_window == OutsideWindow::Clamp;
        self.check_age(if is_in_present || clamps { self.age.is_timely } else { self.age.is_in_window })?;
        if self.rulebook.checks.view {
            checked?;
        }
        self.moments.choose(drawn, self.given, &self.rulebook)
    }

    fn check_age(&self, is_young: bool) -> Result<(), Foul> {
        if is_young || !self.rulebook.checks.age { Ok(()) } else { Err(Refusal::TooOld.into()) }
    }

    fn picture_of_frame(&self, frame: Drawn, command: Picture) -> Picture {
        let checked = command.moment.and_then(|_| Ok(self.moments.check_frame(frame, &self.rulebook)?));
        Picture { drawn: frame, moment: self.moment_of(frame, checked), ran_at: command.ran_at }
    }

    fn note_steps(&mut self, steps: &[Step]) {
        for Step { shot, progress, .. } in steps {
            let Some(entry) = self.ledger.entry_mut(shot.command) else { continue };
            let (has_flown, ended) = match *progress {
                Progress::Flying => (true, None),
                Progress::Landed(_) => (true, Some(Foul::BeyondImpact)),
                Progress::Expired => (false, Some(Foul::WrongFlightTime)),
                Progress::Refused(foul) => (false, Some(foul)),
            };
            entry.shot.iter_mut().for_each(|kept| kept.team = shot.team);
            entry.steps_flown += u32::from(has_flown);
            entry.flight_ended = ended;
        }
    }
}
