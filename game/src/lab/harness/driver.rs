//! Running both ends in virtual time.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use hitreg::Tick;
use hitreg::client::FireError;
use hitreg::nalgebra::Point3;
use hitreg::protocol::FiredShot;
use hitreg::referee::Drawn;
use hitreg_net::{Link, LinkControl, VirtualClock};
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::client::{Aim, Client, ClientEvent, Controls};
use crate::lab::harness::{FRAME_RATES, FrameTimes};
use crate::protocol::{BulletHit, PlayerId, Reply, ShotId};
use crate::rules::{Rules, RulesError};
use crate::server::Server;

/// A server and its clients on a simulated network, in virtual time. The same seed gives the same match.
///
/// ```
/// use hitreg_game::{Harness, Link, Rules};
///
/// let mut game = Harness::new(Rules::default(), 1)?;
/// let link = Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0);
/// let shooter = game.join(link.clone(), [0.0, 0.0, 0.0]);
/// let target = game.join(link, [1000.0, -500.0, 0.0]);
/// game.controls(target).walk.y = 1.0;
/// game.run(1.0);
///
/// game.aim_at(shooter, target, "head");
/// game.fire(shooter, "pistol")?;
/// game.run(0.5);
/// assert_eq!(game.server().health(target), Some(70.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
///
/// As befits a test, a method that takes a player panics if they are not in the match, and one that adds a
/// player panics if it is full.
pub struct Harness {
    rules: Rules,
    clock: VirtualClock,
    next_tick: Tick,
    server: Server,
    paused_until: Duration,
    seats: BTreeMap<PlayerId, Seat>,
    seeds: Pcg64Mcg,
}

struct Seat {
    client: Client,
    link: Option<LinkControl>,
    controls: Controls,
    /// No client's clock agrees with the server's.
    clock: Duration,
    clock_rate: f64,
    /// Ticks that its clock has counted and that it has not run.
    ticks_due: f64,
    frozen_until: Duration,
    /// When it last ran a tick, by the harness's clock.
    ticked_at: Duration,
    frames: Option<FrameTimes>,
    events: Vec<ClientEvent>,
}

/// Plays for the clients of a harness.
pub(crate) trait Pilot {
    /// Looks at a frame, and may set a trigger to fire at it.
    fn see_frame(&mut self, _player: PlayerId, _client: &mut Client, _controls: &mut Controls) {}

    /// Ends a tick that the client has taken in.
    fn end_tick(&mut self, player: PlayerId, client: &mut Client, controls: &mut Controls);
}

struct SettingControls<F>(F);

impl<F: FnMut(PlayerId, &mut Client, &mut Controls)> Pilot for SettingControls<F> {
    fn end_tick(&mut self, player: PlayerId, client: &mut Client, controls: &mut Controls) {
        self.0(player, client, controls);
        client.send(controls);
    }
}

impl Seat {
    fn draw_frame(&mut self, player: PlayerId, now: Duration, pilot: &mut impl Pilot) {
        self.client.draw_frame(now.saturating_sub(self.ticked_at).mul_f64(self.clock_rate), &self.controls);
        pilot.see_frame(player, &mut self.client, &mut self.controls);
        self.client.pull_trigger(&self.controls);
    }

    /// Runs as many ticks as its own clock counts in the `tick` that has passed until `now`.
    fn run_ticks(&mut self, player: PlayerId, now: Duration, tick: Duration, pilot: &mut impl Pilot) {
        self.clock += tick.mul_f64(self.clock_rate);
        self.ticks_due += if self.frozen_until <= now { self.clock_rate } else { 0.0 };
        while self.ticks_due >= 1.0 {
            self.ticks_due -= 1.0;
            self.ticked_at = now;
            self.client.receive(self.clock.saturating_sub(tick.mul_f64(self.ticks_due.floor())));
            pilot.end_tick(player, &mut self.client, &mut self.controls);
        }
        self.events.extend(std::iter::from_fn(|| self.client.poll_event()));
    }
}

impl fmt::Debug for Harness {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Harness")
            .field("now", &self.now())
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}

impl Harness {
    /// A match with no players, at time 0.
    pub fn new(rules: Rules, seed: u64) -> Result<Self, RulesError> {
        let mut seeds = Pcg64Mcg::seed_from_u64(seed);
        let server = Server::new(rules.clone(), seeds.next_u64())?;
        Ok(Self {
            rules,
            clock: VirtualClock::default(),
            next_tick: Tick(0),
            server,
            paused_until: Duration::ZERO,
            seats: BTreeMap::new(),
            seeds,
        })
    }

    /// Connects a client over `link`, with its feet at `feet`. It is in play after two round trips or so.
    pub fn join(&mut self, link: Link, feet: impl Into<Point3<f32>>) -> PlayerId {
        let (client_end, server_end, link) = link.connect(&self.clock, self.seeds.next_u64());
        let player = self.server.accept(server_end).expect("the match has room");
        let client = Client::new(self.rules.clone(), client_end).expect("the server took the same rules");
        self.add_seat(player, client, Some(link), feet.into())
    }

    /// Adds the player who [hosts](Server::host) the server, with their feet at `feet`.
    pub fn host(&mut self, feet: impl Into<Point3<f32>>) -> PlayerId {
        let (player, client) = self.server.host().expect("the match has room");
        self.add_seat(player, client, None, feet.into())
    }

    fn add_seat(&mut self, player: PlayerId, client: Client, link: Option<LinkControl>, feet: Point3<f32>) -> PlayerId {
        self.server.teleport(player, feet);
        let seat = Seat {
            client,
            link,
            controls: Controls::default(),
            clock: Duration::from_millis(self.seeds.random_range(0..1_000_000)),
            clock_rate: 1.0,
            ticks_due: 0.0,
            frozen_until: Duration::ZERO,
            ticked_at: self.clock.now(),
            frames: None,
            events: Vec::new(),
        };
        self.seats.insert(player, seat);
        player
    }

    /// Ends a client. The server notices once its last datagram has arrived.
    pub fn leave(&mut self, player: PlayerId) {
        self.seat(player);
        self.seats.remove(&player);
    }

    /// The virtual time, which is the server's. Each client has a clock of its own, and [estimates](Client::server_time) this.
    pub fn now(&self) -> Duration {
        self.clock.now()
    }

    /// Runs the frames that are drawn before the next tick, then that tick of the server and of each client.
    pub fn tick(&mut self) {
        self.tick_with(|_, _, _| {});
    }

    /// As [`tick`](Self::tick), but `pilot` sets each player's controls after their client has taken in the tick.
    pub fn tick_with(&mut self, pilot: impl FnMut(PlayerId, &mut Client, &mut Controls)) {
        self.tick_piloted(&mut SettingControls(pilot));
    }

    pub(crate) fn tick_piloted(&mut self, pilot: &mut impl Pilot) {
        let tick = self.next_tick.max(self.server.end.tick());
        let before = self.clock.now();
        let now = self.rules.clock_at(tick);
        self.next_tick = Tick(tick.0 + 1);
        self.draw_frames(now, pilot);
        self.clock.advance_to(now);
        if self.paused_until <= now {
            self.server.catch_up(now);
        }
        for (&player, seat) in &mut self.seats {
            seat.run_ticks(player, now, now - before, pilot);
        }
    }

    fn draw_frames(&mut self, until: Duration, pilot: &mut impl Pilot) {
        let mut frames = Vec::new();
        for (&player, seat) in &mut self.seats {
            let times = std::iter::from_fn(|| seat.frames.as_mut()?.poll(until));
            frames.extend(times.filter(|&at| seat.frozen_until <= at).map(|at| (at, player)));
        }
        // In order, since all links share one clock.
        frames.sort_unstable();
        for (at, player) in frames {
            self.clock.advance_to(at);
            self.seat(player).draw_frame(player, at, pilot);
        }
    }

    /// Runs for `seconds`, to the nearest tick.
    pub fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds * f64::from(self.rules.tick_rate)).round() as u64 {
            self.tick();
        }
    }

    /// A player's controls, which stay as they are set.
    pub fn controls(&mut self, player: PlayerId) -> &mut Controls {
        &mut self.seat(player).controls
    }

    /// Keeps `shooter`'s aim on the centre of one hitbox of `target`, as `shooter`'s client draws it, until
    /// another aim is set.
    ///
    /// # Panics
    ///
    /// If the rig has no such hitbox.
    #[track_caller]
    pub fn aim_at(&mut self, shooter: PlayerId, target: PlayerId, hitbox: &str) {
        let layout = self.server.layout_of(target);
        let Some(index) = layout.index_of(hitbox) else {
            let names: Vec<&str> = layout.hitboxes().iter().map(|hitbox| hitbox.name()).collect();
            panic!("the rig has no hitbox named {hitbox:?}; it has {}", names.join(", "));
        };
        self.controls(shooter).aim = Aim::AtHitbox(target, index);
    }

    /// Has a player hold `weapon`, and runs until it is raised.
    ///
    /// # Panics
    ///
    /// If it is never raised.
    #[track_caller]
    pub fn equip(&mut self, player: PlayerId, weapon: &str) {
        self.controls(player).weapon = Some(weapon.to_owned());
        self.run_until(|game| {
            !matches!(game.client(player).can_fire(weapon), Err(FireError::NotRaised | FireError::NotOwned))
        });
    }

    /// Runs one tick with the trigger of `weapon` held. For one that charges, it then runs another with it let go.
    /// Of a burst it returns the first shot, and the others follow in later ticks.
    pub fn fire(&mut self, shooter: PlayerId, weapon: &str) -> Result<FiredShot, FireError> {
        let seat = self.seat(shooter);
        seat.client.can_fire(weapon)?;
        let held = seat.controls.trigger.replace(weapon.to_owned());
        let events_before = seat.events.len();
        self.tick();
        if self.rules.weapons.get(weapon).is_some_and(|weapon| weapon.charges) {
            self.seat(shooter).controls.trigger = None;
            self.tick();
        }
        let seat = self.seat(shooter);
        seat.controls.trigger = held;
        let fired = seat.events[events_before..].iter().find_map(|event| match event {
            ClientEvent::Fired(shot) => Some(shot.clone()),
            _ => None,
        });
        let shot = fired.ok_or(FireError::NotInPlay)?;
        self.server.end.watch(shooter, shot.id);
        Ok(shot)
    }

    /// Stops a client from ticking for a while, as a hitch would.
    pub fn freeze(&mut self, player: PlayerId, duration: Duration) {
        self.seat(player).frozen_until = self.clock.now().saturating_add(duration);
    }

    /// Stops the server's loop for a while, as a hitch or a debugger would. The clients go on.
    pub fn pause_server(&mut self, duration: Duration) {
        self.paused_until = self.clock.now().saturating_add(duration);
    }

    /// Has a client draw `fps` frames a second between its ticks, each up to 20% longer or shorter at random, and fire
    /// at those frames. At first it draws only on ticks.
    ///
    /// # Panics
    ///
    /// Unless `fps` is from 1 to 1,000.
    pub fn set_frame_rate(&mut self, player: PlayerId, fps: f64) {
        assert!(FRAME_RATES.contains(&fps), "a frame rate of {fps} is not from 1 to 1,000");
        let frames = FrameTimes::new(fps, self.seeds.next_u64(), self.clock.now());
        self.seat(player).frames = Some(frames);
    }

    /// Makes a client's clock run `rate` times as fast as the server's.
    ///
    /// # Panics
    ///
    /// Unless `rate` is from 0 to 100.
    pub fn set_clock_rate(&mut self, player: PlayerId, rate: f64) {
        assert!((0.0..=100.0).contains(&rate), "a clock rate of {rate} is not from 0 to 100");
        self.seat(player).clock_rate = rate;
    }

    /// The server.
    pub fn server(&mut self) -> &mut Server {
        &mut self.server
    }

    /// A player's client.
    pub fn client(&mut self, player: PlayerId) -> &mut Client {
        &mut self.seat(player).client
    }

    /// A player's link, to change or stall.
    ///
    /// # Panics
    ///
    /// For the host, who has none.
    pub fn link(&self, player: PlayerId) -> &LinkControl {
        self.seated(player).link.as_ref().expect("the host has no link")
    }

    /// All that has happened on a player's client, oldest first. Drain it in a long match.
    pub fn events(&mut self, player: PlayerId) -> &mut Vec<ClientEvent> {
        &mut self.seat(player).events
    }

    /// The bullets of a shot that hit on the shooter's screen.
    pub fn seen(&self, shooter: PlayerId, shot: ShotId) -> Vec<BulletHit> {
        let seen = self.seated(shooter).events.iter().filter_map(|event| match event {
            ClientEvent::Seen(id, hits) if *id == shot => Some(hits.clone()),
            _ => None,
        });
        seen.flatten().collect()
    }

    /// The `last_step` and `hit_time` to claim a projectile with, once it has landed on the shooter's screen.
    pub fn landed(&self, shooter: PlayerId, shot: ShotId) -> Option<(u32, Drawn)> {
        self.seated(shooter).events.iter().find_map(|event| match *event {
            ClientEvent::Landed { shot: id, last_step, hit_time } if id == shot => Some((last_step, hit_time)),
            _ => None,
        })
    }

    /// The server's first reply about a shot, once it has reached the shooter. An unclaimed miss has none.
    pub fn reply(&self, shooter: PlayerId, shot: ShotId) -> Option<Reply> {
        self.seated(shooter).events.iter().find_map(|event| match event {
            ClientEvent::Judged(id, reply) if *id == shot => Some(reply.clone()),
            _ => None,
        })
    }

    /// The name of the hitbox that a bullet hit.
    pub fn hitbox_name(&self, hit: BulletHit) -> String {
        let hitbox = self.server.layout_of(hit.victim).hitboxes().get(usize::from(hit.hitbox));
        if hit.victim.is_projectile() { "projectile" } else { hitbox.map_or("unknown", |hitbox| hitbox.name()) }
            .to_owned()
    }

    fn seated(&self, player: PlayerId) -> &Seat {
        self.seats.get(&player).unwrap_or_else(|| absent(player))
    }

    fn seat(&mut self, player: PlayerId) -> &mut Seat {
        self.seats.get_mut(&player).unwrap_or_else(|| absent(player))
    }
}

fn absent(player: PlayerId) -> ! {
    panic!("{player:?} is not in the match")
}
