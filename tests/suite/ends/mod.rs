//! The two ends under a game of the tests' own, which shares nothing with `hitreg-game`.

mod drawings;
mod leeway;
mod lies;
mod lives;
mod puppets;
mod slips;
mod weapons;

use std::collections::BTreeMap;
use std::time::Duration;

use hitreg::client::{self, Controls};
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::protocol::{Damage, Reply, ShotId};
use hitreg::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
use hitreg::referee::{Foul, Rulebook};
use hitreg::server::{self, HitEvent};
use hitreg::weapons::Weapons;
use hitreg::{ClientEnd, EndError, Game, Hitbox, Layout, Level, PlayerId, PoseError, ServerEnd, Stage, Units};
use hitreg_net::{Link, LinkControl, SimulatedTransport, Transport, VirtualClock};

const ALICE: PlayerId = PlayerId(1);
const BOB: PlayerId = PlayerId(2);
const GUN: &str = "name = 'gun', kind = 'hitscan', damage = 20, fire_delay = 0.1, scatter = 8";
const GRENADE: &str = "name = 'grenade', kind = 'projectile', damage = 50, fire_delay = 1, speed = 1200, bounces = 100, \
    restitution = 0.1, friction = 2, fuse = 2, blast_inner = 300, blast_outer = 400";

/// A world's unit, and its axes ahead, to the right and up.
#[derive(Clone)]
struct Space {
    units: Units,
    metre: f32,
    axes: [Vector3<f32>; 3],
}

impl Space {
    fn godot() -> Self {
        Self { units: Units::METRES_Y_UP, metre: 1.0, axes: [-Vector3::z(), Vector3::x(), Vector3::y()] }
    }

    fn all() -> [Self; 4] {
        let [x, y, z] = [Vector3::x(), Vector3::y(), Vector3::z()];
        let unreal = Self { units: Units::UNREAL, metre: 100.0, axes: [x, y, z] };
        let unity = Self { units: Units::METRES_Y_UP.left_handed(), metre: 1.0, axes: [z, x, y] };
        let source = Self { units: Units::new("in", 2.54, z).unwrap(), metre: 100.0 / 2.54, axes: [x, -y, z] };
        [unreal, Self::godot(), unity, source]
    }

    fn point(&self, metres: [f32; 3]) -> Point3<f32> {
        ((0..3).map(|axis| self.axes[axis] * metres[axis]).sum::<Vector3<f32>>() * self.metre).into()
    }

    fn metres(&self, point: Point3<f32>) -> [f32; 3] {
        self.axes.map(|axis| axis.dot(&point.coords) / self.metre)
    }
}

/// Everyone is a ball of 0.3 m, over a floor.
struct Balls {
    layout: Layout,
    physics: PhysicsWorld,
}

impl Game for Balls {
    type Input = bool;
    type Snapshot = BTreeMap<PlayerId, Point3<f32>>;
    type Own = u32;

    fn pose(&self, places: &Self::Snapshot, stage: &mut Stage) -> Result<(), PoseError> {
        places.iter().try_for_each(|(&id, &place)| stage.place(id, &self.layout, place))
    }

    fn walls(&self) -> Level<'_> {
        (&self.physics).into()
    }

    fn speed(&self, &runs: &bool) -> f32 {
        runs.into()
    }
}

/// One call of a right program, which a test can have left out, repeated or moved.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Call {
    ServerReceive,
    ServerPoll,
    Play,
    RuleOn,
    Send,
    ServerDatagram,
    ClientReceive,
    ClientPoll,
    Command,
    ClientDatagram,
    Frame,
    Fire,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    /// One time in seven.
    LeaveOut(Call),
    Repeat(Call),
    /// To after the next `poll`, or for the client's last two calls to before the others.
    Move(Call),
}

struct Seat {
    client: ClientEnd<Balls>,
    /// The client's side of the link, and the server's.
    transports: [SimulatedTransport; 2],
    link: LinkControl,
    trigger: Option<&'static str>,
    aim: Aim,
    runs: bool,
    claims_by_hand: bool,
    events: Vec<client::Event>,
}

#[derive(Clone, Copy)]
enum Aim {
    At(PlayerId),
    Along([f32; 3]),
}

type Route = Box<dyn Fn(u32, bool) -> [f32; 3]>;

/// A server at 60 Hz, and clients that draw 144 frames a second by clocks that are 2% fast.
struct Bout {
    space: Space,
    game: Balls,
    rulebook: Rulebook,
    clock: VirtualClock,
    frames: u64,
    server: ServerEnd<Balls>,
    seats: BTreeMap<PlayerId, Seat>,
    places: BTreeMap<PlayerId, Point3<f32>>,
    /// Who goes from side to side.
    strafer: Option<PlayerId>,
    /// The step of a player who runs, unless they are `stopped` on the server.
    stride: Vector3<f32>,
    stopped: Option<PlayerId>,
    /// Alice's place in metres, by the number of her command and whether it fires.
    route: Option<Route>,
    idle_turns: u32,
    is_lethal: bool,
    has_own_transport: bool,
    /// The time for which the server's loop stops, and whether its clock stops too.
    pause: Option<(std::ops::Range<f64>, bool)>,
    slip: Option<Slip>,
    chances: u32,
    hits: Vec<(f64, HitEvent)>,
    errors: Vec<EndError>,
    records: Vec<hitreg::record::ShotRecord>,
}

impl Bout {
    fn new(weapons: &[&str]) -> Self {
        Self::with(Space::godot(), weapons, |_| {})
    }

    fn with(space: Space, weapons: &[&str], change: impl FnOnce(&mut Rulebook)) -> Self {
        let mut table = Weapons::new(space.units.clone());
        table.add(include_str!("../../../examples/arsenal.toml")).unwrap();
        weapons.iter().for_each(|keys| drop(table.add(&format!("weapon = {{ {keys} }}")).unwrap()));
        let mut rulebook = Rulebook::of(&table, 60.0);
        change(&mut rulebook);
        let mut physics = PhysicsWorld::new();
        let half = space.point([400.0, 400.0, 1.0]).coords.abs();
        let floor = ColliderBuilder::cuboid(half.x, half.y, half.z);
        physics.insert_collider(floor.translation(space.point([0.0, 0.0, -1.0]).coords.into()), None);
        physics.step();
        Self {
            game: Balls { layout: Layout::new([Hitbox::sphere("body", 0.3 * space.metre)]).unwrap(), physics },
            server: ServerEnd::new(&rulebook, 1, Duration::ZERO).unwrap(),
            space,
            rulebook,
            clock: VirtualClock::default(),
            frames: 0,
            seats: BTreeMap::new(),
            places: BTreeMap::new(),
            strafer: None,
            stride: Vector3::zeros(),
            stopped: None,
            route: None,
            idle_turns: 0,
            is_lethal: false,
            has_own_transport: false,
            pause: None,
            slip: None,
            chances: 0,
            hits: Vec::new(),
            errors: Vec::new(),
            records: Vec::new(),
        }
    }

    /// Alice aims at Bob, who has no client and is `distance` metres ahead.
    fn duel(mut self, link: Link, distance: f32) -> Self {
        self.join(ALICE, link, [0.0, 0.0, 1.5]).aim = Aim::At(BOB);
        self.put(BOB, [distance, 0.0, 1.5]);
        self.run(1.5);
        self
    }

    fn put(&mut self, id: PlayerId, metres: [f32; 3]) {
        self.places.insert(id, self.space.point(metres));
    }

    fn join(&mut self, id: PlayerId, link: Link, metres: [f32; 3]) -> &mut Seat {
        self.server.join(id).unwrap();
        self.put(id, metres);
        let (near, far, link) = link.connect(&self.clock, 5);
        let seat = Seat {
            client: ClientEnd::new(&self.rulebook).unwrap(),
            transports: [near, far],
            link,
            trigger: None,
            aim: Aim::Along([1.0, 0.0, 0.0]),
            runs: false,
            claims_by_hand: false,
            events: Vec::new(),
        };
        self.seats.insert(id, seat);
        self.seat(id)
    }

    fn seat(&mut self, id: PlayerId) -> &mut Seat {
        self.seats.get_mut(&id).unwrap()
    }

    fn now(&self) -> f64 {
        self.frames as f64 / 144.0
    }

    fn hold(&mut self, id: PlayerId, weapon: &'static str, seconds: f64) {
        self.seat(id).trigger = Some(weapon);
        self.run(seconds);
        self.seat(id).trigger = None;
    }

    fn tap(&mut self, id: PlayerId, weapon: &'static str) {
        self.hold(id, weapon, 0.03);
    }

    fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds * 144.0).round() as u32 {
            self.frames += 1;
            self.clock.advance_to(Duration::from_secs(self.frames) / 144);
            self.run_server();
            Vec::from_iter(self.seats.keys().copied()).into_iter().for_each(|id| self.run_client(id));
        }
    }

    /// How often to make a call this time.
    fn times(&mut self, call: Call) -> u32 {
        if self.slip == Some(Slip::LeaveOut(call)) {
            self.chances += 1;
            return u32::from(!self.chances.is_multiple_of(7));
        }
        1 + u32::from(self.slip == Some(Slip::Repeat(call)))
    }

    fn moves(&self, call: Call) -> bool {
        self.slip == Some(Slip::Move(call))
    }

    fn check<T>(&mut self, result: Result<T, EndError>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    fn run_server(&mut self) {
        let mut now = self.clock.now();
        match &self.pause {
            Some((pause, _)) if pause.contains(&self.now()) => return,
            Some((pause, true)) if self.now() > pause.end => now -= Duration::from_secs_f64(pause.end - pause.start),
            _ => {}
        }
        if !self.moves(Call::ServerReceive) {
            self.receive_on_server(now);
        }
        for _ in 0..self.times(Call::ServerPoll) {
            while let Some(event) = self.poll_server(now) {
                let is_moved = match event {
                    server::Event::Turn(_) => self.moves(Call::Play),
                    server::Event::Hit(_) => self.moves(Call::RuleOn),
                    server::Event::Snapshot(_) => self.moves(Call::Send),
                    _ => false,
                };
                let next = if is_moved { self.poll_server(now) } else { None };
                [Some(event), next].into_iter().flatten().for_each(|event| self.answer(event));
            }
        }
        if self.moves(Call::ServerReceive) {
            self.receive_on_server(now);
        }
    }

    fn poll_server(&mut self, now: Duration) -> Option<server::Event<bool>> {
        let polled = self.server.poll(now, &self.game);
        self.check(polled)?
    }

    fn receive_on_server(&mut self, now: Duration) {
        for id in Vec::from_iter(self.seats.keys().copied()) {
            while let Some(bytes) = self.seat(id).transports[1].receive() {
                (0..self.times(Call::ServerReceive)).for_each(|_| self.server.receive(id, &bytes, now));
            }
        }
    }

    fn answer(&mut self, event: server::Event<bool>) {
        let answered = match event {
            server::Event::Turn(turn) if self.times(Call::Play) > 0 => {
                if turn.input && self.stopped != Some(turn.player) {
                    self.places.entry(turn.player).and_modify(|place| *place += self.stride);
                }
                self.idle_turns += u32::from(turn.is_idle);
                if let (ALICE, Some(route)) = (turn.player, &self.route) {
                    self.put(ALICE, route(turn.command, turn.fires_from.is_some()));
                }
                let muzzle = self.places.get(&turn.player).copied().unwrap_or_default();
                self.server.play(turn, muzzle, &self.game)
            }
            server::Event::Hit(hit) if self.slip.is_some() && self.times(Call::RuleOn) > 0 => {
                let damage = hit.damage;
                self.server.rule_on(hit, Some(damage))
            }
            server::Event::Hit(hit) => {
                if self.is_lethal {
                    self.server.die(hit.victim);
                }
                return self.hits.push((self.now(), hit));
            }
            server::Event::Recorded(record) => return self.records.push(*record),
            server::Event::Snapshot(due) if self.times(Call::Send) > 0 => self.send(due),
            server::Event::Datagram(id, bytes) if self.seats.contains_key(&id) => {
                return (0..self.times(Call::ServerDatagram)).for_each(|_| self.seat(id).transports[1].send(&bytes));
            }
            _ => Ok(()),
        };
        self.check(answered);
    }

    fn send(&mut self, due: server::SnapshotDue) -> Result<(), EndError> {
        if let Some(id) = self.strafer {
            let [ahead, _, up] = self.space.metres(self.places[&id]);
            self.put(id, [ahead, (2.0 * self.now() as f32).sin() * ahead / 4.0, up]);
        }
        if !self.has_own_transport {
            return self.server.send(due, &self.places, |id| id.0, &self.game);
        }
        for (id, header) in self.server.send_apart(due, &self.places, |id| id.0, &self.game)? {
            self.seats.get_mut(&id).unwrap().client.receive_snapshot(&header, self.places.clone())?;
        }
        Ok(())
    }

    fn run_client(&mut self, id: PlayerId) {
        let now = self.clock.now().mul_f64(1.02) + Duration::from_secs(1000);
        if self.moves(Call::Frame) {
            self.draw_and_fire(id, now);
        }
        while let Some(bytes) = self.seat(id).transports[0].receive() {
            (0..self.times(Call::ClientReceive)).for_each(|_| self.seat(id).client.receive(&bytes, now));
        }
        for _ in 0..self.times(Call::ClientPoll) {
            loop {
                let polled = self.seat(id).client.poll(now);
                match self.check(polled).flatten() {
                    Some(client::Event::Command(due)) => self.command(id, due, now),
                    Some(client::Event::Datagram(bytes)) => {
                        (0..self.times(Call::ClientDatagram)).for_each(|_| self.seat(id).transports[0].send(&bytes));
                    }
                    Some(event) => self.seat(id).events.push(event),
                    None => break,
                }
            }
        }
        if !self.moves(Call::Frame) && !self.moves(Call::Fire) {
            self.draw_and_fire(id, now);
        }
    }

    fn command(&mut self, id: PlayerId, due: client::CommandDue, now: Duration) {
        if self.moves(Call::Fire) {
            self.draw_and_fire(id, now);
        }
        if self.moves(Call::Command) {
            let polled = self.seat(id).client.poll(now);
            self.check(polled);
        }
        if self.times(Call::Command) > 0 {
            let controls = self.controls(id);
            let seat = self.seats.get_mut(&id).unwrap();
            let sent = seat.client.command(due, &seat.runs, &controls, &self.game);
            self.check(sent);
        }
    }

    fn draw_and_fire(&mut self, id: PlayerId, now: Duration) {
        (0..self.times(Call::Frame)).for_each(|_| _ = self.seat(id).client.frame(now));
        for _ in 0..self.times(Call::Fire) {
            let controls = self.controls(id);
            let fired = self.seats.get_mut(&id).unwrap().client.fire(&controls, &self.game);
            self.check(fired);
        }
    }

    fn controls(&self, id: PlayerId) -> Controls<'static> {
        let seat = &self.seats[&id];
        let Some(frame) = seat.client.drawn() else { return Controls::default() };
        assert_eq!(frame.newest.own, id.0);
        let unconfirmed = if seat.runs { seat.client.armoury().1 - frame.newest.commands_run } else { 0 };
        let muzzle = frame.newest.snapshot.get(&id).copied().unwrap_or_default() + self.stride * unconfirmed as f32;
        let muzzle = match (id, &self.route) {
            (ALICE, Some(route)) => self.space.point(route(seat.client.armoury().1, true)),
            _ => muzzle,
        };
        let aim = match seat.aim {
            Aim::Along(way) => self.space.point(way).coords,
            Aim::At(other) => match (frame.older.snapshot.get(&other), frame.newer.snapshot.get(&other)) {
                (Some(from), Some(to)) => from.lerp(to, frame.fraction_of(other)) - muzzle,
                _ => Vector3::zeros(),
            },
        };
        Controls { muzzle, aim, trigger: seat.trigger, claim_by_hand: seat.claims_by_hand, ..Controls::default() }
    }

    fn damage_to(&self, victim: PlayerId) -> f32 {
        self.hits.iter().filter(|(_, hit)| hit.victim == victim).map(|(_, hit)| hit.damage).sum()
    }

    fn refusals(&self, id: PlayerId) -> Vec<Foul> {
        self.server.refusals(id).map(|(foul, _)| foul).collect()
    }

    /// How many hits a client has seen since its events were last cleared, and how many of those the server has confirmed.
    fn agreement(&self, id: PlayerId) -> [usize; 2] {
        let events = &self.seats[&id].events;
        let dealt = |shot: ShotId| {
            events.iter().flat_map(move |event| match event {
                client::Event::Judged(judged, Reply::Hit(damage)) if *judged == shot => &damage[..],
                _ => &[],
            })
        };
        let seen = events.iter().flat_map(|event| match event {
            client::Event::Seen(shot, hits) => Vec::from_iter(hits.iter().map(|&hit| (*shot, hit))),
            _ => Vec::new(),
        });
        let is_confirmed = |&(shot, hit): &_| dealt(shot).any(|damage: &Damage| damage.hit == hit && !damage.splash);
        [seen.clone().count(), seen.filter(is_confirmed).count()]
    }
}

fn bad_link() -> Link {
    Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0)
}

fn ping(millis: f64) -> Link {
    Link::with_ping_ms(millis)
}
