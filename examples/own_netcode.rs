//! The library alone on both ends of your own netcode, with every check on.
//!
//! The server ticks 60 times a second and sends 20 snapshots, some of which are lost. The ping is 100 ms, and the
//! client draws 144 frames a second, with a clock that is 2% fast. It plays one honest match, and then one for each of
//! five forgeries.
//!
//! It records every shot in metres, with Y up, for `hitreg explain`. That takes the feature `record`. Give it the name
//! of a new file, or it uses `own_netcode.jsonl` in the temporary folder.

use std::collections::VecDeque;
use std::error::Error;
use std::fs::File;

use hitreg::hecs::{Entity, World};
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::record::{RecordWriter, ShotNotes, ShotRecord, Units};
use hitreg::referee::{Armoury, Claim, Foul, MuzzleZone, Referee, Rulebook, Trigger, Volley, Weapon};
use hitreg::{
    Hitbox, LagCompensation, Layout, Level, Playback, ServerTime, Tick, Timeline, Trace, Verdict, View, ViewError,
    Viewpoint,
};

const TICK_RATE: f64 = 60.0;
const FRAME_RATE: f64 = 144.0;
const TICKS_A_TRIP: u32 = 3;
const EYE: Point3<f32> = Point3::new(0.0, 1.7, 20.0);
const PISTOL: usize = 0;
/// A real server picks one for each client, and sends it on joining.
const SCATTER_SEED: u64 = 42;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy)]
struct Snapshot {
    tick: Tick,
    target_x: f32,
    /// The latest command that was run, if the next ones are waiting because the client is ahead.
    ahead_after: Option<u32>,
}

/// One for each of the client's ticks. Send these reliably and in order.
struct Command {
    acknowledged: Vec<Tick>,
    view: Option<View>,
    pull: Option<Pull>,
}

/// A trigger pull, as the frame on the screen showed it.
struct Pull {
    muzzle: Point3<f32>,
    aim: Vector3<f32>,
    frame: View,
    /// The point that its bullet was traced through, if it hit on the screen.
    claims: Vec<Point3<f32>>,
}

fn rulebook() -> Rulebook {
    let mut pistol = Weapon::hitscan(300.0, 0.1);
    pistol.scatter = 0.01;
    Rulebook::new(TICK_RATE, 0.06..=0.15, [pistol])
}

fn time_of(tick: Tick) -> ServerTime {
    ServerTime(f64::from(tick.0) / TICK_RATE)
}

/// There is only one to hit.
fn name_of(_: Entity) -> String {
    "bob".to_owned()
}

/// Both ends pose and record with this code, which is why they agree.
struct Stage {
    world: World,
    timeline: Timeline,
    shooter: Entity,
    target: Entity,
}

impl Stage {
    fn new() -> Fallible<Self> {
        let mut world = World::new();
        let layout = Layout::new([Hitbox::sphere("head", 0.12).at([0.0, 1.7, 0.0])])?;
        let [shooter, target] = [(); 2].map(|()| world.spawn((LagCompensation::new(&layout),)));
        Ok(Self { world, timeline: Timeline::default(), shooter, target })
    }

    fn record(&mut self, snapshot: &Snapshot) -> Fallible {
        if self.timeline.now() < Some(time_of(snapshot.tick)) {
            self.world.get::<&mut LagCompensation>(self.target)?.place([snapshot.target_x, 0.0, 0.0])?;
            self.timeline.record(&mut self.world, snapshot.tick, time_of(snapshot.tick))?;
        }
        Ok(())
    }
}

struct Server {
    stage: Stage,
    referee: Referee,
    inbox: VecDeque<Command>,
    latest_command: Option<u32>,
    confirmed: usize,
    fouls: Vec<Foul>,
    records: Vec<ShotRecord>,
}

impl Server {
    /// Runs the commands that are due. One that is ahead of the clock stays in the inbox.
    fn run_commands(&mut self, now: ServerTime) {
        while let Some(command) = self.inbox.front() {
            let Some(turn) = self.referee.handle_command(now, &command.acknowledged, command.view) else { break };
            self.latest_command = Some(turn.command);
            let Some(pull) = self.inbox.pop_front().and_then(|command| command.pull) else { continue };
            let mut notes = ShotNotes::new("pistol", Some("alice"), now, Units::METRES_Y_UP);
            if let Err(foul) = self.judge(now, turn.command, &pull, &mut notes) {
                notes.foul(foul);
                self.fouls.push(foul);
            }
            self.referee.shot(turn.command).into_iter().for_each(|shot| notes.shot(shot));
            let Stage { timeline, shooter, .. } = &self.stage;
            notes.gather_evidence(|hit_time| timeline.past(Viewpoint::of(*shooter, hit_time), Level::EMPTY), &name_of);
            self.records.push(notes.finish());
        }
    }

    fn judge(&mut self, now: ServerTime, command: u32, pull: &Pull, notes: &mut ShotNotes) -> Result<(), Foul> {
        let Stage { timeline, shooter, target, .. } = &mut self.stage;
        let trigger = Trigger::new(PISTOL, pull.muzzle, pull.aim).in_frame(pull.frame);
        let claims: Vec<Claim> = pull.claims.iter().map(|&point| Claim::hitscan(*target, pull.muzzle, point)).collect();
        notes.trigger(&trigger);
        notes.asked_for = Some(pull.frame.time(time_of(pull.frame.older()), time_of(pull.frame.newer())));
        claims.iter().for_each(|claim| notes.claim(claim, &name_of));

        let past = |hit_time| timeline.past(Viewpoint::of(*shooter, hit_time), Level::EMPTY);
        self.referee.handle_trigger(&trigger, [MuzzleZone::around(EYE, 0.1)], past)?;
        for claim in claims {
            let shot = self.referee.handle_claim(now, command, claim, pull.frame)?;
            let verdicts = shot.confirm(&mut timeline.rewind(Viewpoint::of(*shooter, shot.hit_time), Level::EMPTY)?)?;
            self.confirmed += verdicts.iter().filter_map(Verdict::hit).count();
            notes.verdicts(&verdicts, &name_of);
        }
        Ok(())
    }

    /// Records the tick, and returns its snapshot if one is to be sent.
    fn record(&mut self, tick: Tick) -> Fallible<Option<Snapshot>> {
        let ahead_after = self.latest_command.filter(|_| self.inbox.len() > 1);
        let snapshot = Snapshot { tick, target_x: (tick.0 as f32 / 20.0).sin() * 3.0, ahead_after };
        self.stage.record(&snapshot)?;
        if !tick.0.is_multiple_of(3) {
            return Ok(None);
        }
        self.referee.handle_snapshot(tick, time_of(tick));
        Ok(Some(snapshot))
    }
}

struct Client {
    stage: Stage,
    playback: Playback<Snapshot>,
    armoury: Armoury,
    commands_sent: u32,
    /// The count of commands when it last sat out a tick.
    sat_out_at: u32,
    is_ahead: bool,
    /// From its own clock to the time of a snapshot that would arrive now.
    clock_offset: Option<f64>,
    acknowledged: Vec<Tick>,
    /// It leaves with the next command.
    pull: Option<Pull>,
    seen: usize,
}

impl Client {
    fn receive(&mut self, snapshot: Snapshot, own_time: f64) {
        let offset = time_of(snapshot.tick).0 - own_time;
        let smoothed = self.clock_offset.get_or_insert(offset);
        *smoothed += (offset - *smoothed) * 0.1;
        // Until the server has run a later command, it cannot have noticed the last tick that was sat out.
        self.is_ahead |= snapshot.ahead_after >= Some(self.sat_out_at);
        if self.playback.insert(snapshot.tick, time_of(snapshot.tick), snapshot) {
            self.acknowledged.push(snapshot.tick);
        }
    }

    /// `None` if it sits this tick out.
    fn tick(&mut self, own_time: f64) -> Option<Command> {
        if std::mem::take(&mut self.is_ahead) {
            self.sat_out_at = self.commands_sent;
            return None;
        }
        self.playback.advance(1.0 / TICK_RATE, ServerTime(own_time + self.clock_offset.unwrap_or_default()));
        self.commands_sent += 1;
        let acknowledged = std::mem::take(&mut self.acknowledged);
        Some(Command { acknowledged, view: self.playback.view(), pull: self.pull.take() })
    }

    /// Draws a frame, and fires at the head in it if the pistol is ready.
    fn draw_frame(&mut self, since_tick: f64) -> Fallible {
        let Some(frame) = self.playback.frame(since_tick) else { return Ok(()) };
        self.playback.drawn().into_iter().flatten().try_for_each(|snapshot| self.stage.record(snapshot))?;
        let screen = self.stage.timeline.past(Viewpoint::of(self.stage.shooter, frame), Level::EMPTY)?;
        let head = screen.sample(self.stage.target).and_then(|target| target.hitbox("head")).ok_or("not drawn")?;
        if self.armoury.check(self.commands_sent, PISTOL).is_err() {
            return Ok(());
        }

        let aim = head.location - EYE;
        let Volley::Rays(mut claims) = self.armoury.fire(self.commands_sent, &Trigger::new(PISTOL, EYE, aim))? else {
            return Err("a pistol fires rays".into());
        };
        claims.retain(|&location| Trace::through(EYE, location).is_ok_and(|ray| screen.trace(&ray).is_some()));
        self.seen += claims.len();
        self.pull = Some(Pull { muzzle: EYE, aim, frame, claims });
        Ok(())
    }
}

/// Ten seconds of play. `forge` may change each command on its way.
fn play(forge: fn(&mut Command)) -> Fallible<(Client, Server)> {
    let rulebook = rulebook();
    let mut server = Server {
        stage: Stage::new()?,
        referee: Referee::new(&rulebook, SCATTER_SEED, time_of(Tick(0)))?,
        inbox: VecDeque::new(),
        latest_command: None,
        confirmed: 0,
        fouls: Vec::new(),
        records: Vec::new(),
    };
    let mut client = Client {
        stage: Stage::new()?,
        playback: Playback::new(&rulebook.history, rulebook.interpolation_delay.clone()),
        armoury: Armoury::new(&rulebook, SCATTER_SEED)?,
        commands_sent: 0,
        sat_out_at: 0,
        is_ahead: false,
        clock_offset: None,
        acknowledged: Vec::new(),
        pull: None,
        seen: 0,
    };
    let mut down: VecDeque<Option<Snapshot>> = (0..TICKS_A_TRIP).map(|_| None).collect();
    let mut up: VecDeque<Vec<Command>> = (0..TICKS_A_TRIP).map(|_| Vec::new()).collect();
    let mut frames = (0..1440).map(|frame| f64::from(frame) / FRAME_RATE).peekable();
    for tick in (0..610).map(Tick) {
        server.inbox.extend(up.pop_front().unwrap_or_default());
        server.run_commands(time_of(tick));
        let is_lost = tick.0 % 31 < 6;
        down.push_back(server.record(tick)?.filter(|_| !is_lost));

        let own_time = time_of(tick).0 * 1.02;
        down.pop_front().flatten().into_iter().for_each(|snapshot| client.receive(snapshot, own_time));
        let own_ticks = if tick.0 % 50 == 49 { 2 } else { 1 };
        let mut commands: Vec<Command> = (0..own_ticks).filter_map(|_| client.tick(own_time)).collect();
        commands.iter_mut().for_each(forge);
        up.push_back(commands);
        while let Some(frame_at) = frames.next_if(|&at| at < time_of(Tick(tick.0 + 1)).0) {
            client.draw_frame(frame_at - time_of(tick).0)?;
        }
    }
    Ok((client, server))
}

fn forge_muzzle(command: &mut Command) {
    command.pull.iter_mut().for_each(|pull| pull.muzzle.z = 1.0);
}

fn forge_rate(command: &mut Command) {
    let extra = command.view.map(|frame| Pull { muzzle: EYE, aim: -Vector3::z(), frame, claims: Vec::new() });
    command.pull = command.pull.take().or(extra);
}

fn forge_repeat(command: &mut Command) {
    command.pull.iter_mut().for_each(|pull| pull.claims.extend_from_within(..));
}

fn forge_scatter(command: &mut Command) {
    command.pull.iter_mut().for_each(|pull| pull.claims = vec![EYE + pull.aim]);
}

fn forge_view(command: &mut Command) {
    command.pull.iter_mut().for_each(|pull| pull.frame = View::holding(pull.frame.older()));
}

fn main() -> Fallible {
    let given = std::env::args_os().nth(1);
    let path = given.clone().map_or(std::env::temp_dir().join("own_netcode.jsonl"), Into::into);
    let mut writer = RecordWriter::new(if given.is_some() { File::create_new(&path)? } else { File::create(&path)? })?;

    let (client, server) = play(|_| {})?;
    println!("{} of {} seen headshots were confirmed", server.confirmed, client.seen);
    assert!(server.confirmed == client.seen && server.fouls.is_empty());
    assert!(server.inbox.len() < 4, "{} commands are waiting", server.inbox.len());
    server.records.iter().try_for_each(|record| writer.write(record))?;

    for (name, forge, expected) in [
        ("muzzle", forge_muzzle as fn(&mut Command), Foul::FarMuzzle),
        ("rate", forge_rate, Foul::RateOfFire),
        ("repeat", forge_repeat, Foul::AlreadyClaimed),
        ("scatter", forge_scatter, Foul::WrongScatter),
        ("view", forge_view, ViewError::FrameOutOfPlace.into()),
    ] {
        let (_, server) = play(forge)?;
        let refused = server.fouls.iter().filter(|&&foul| foul == expected).count();
        println!("a forged {name} was refused {refused} times: {expected}");
        assert!(refused > 0);
        server.records.iter().try_for_each(|record| writer.write(record))?;
    }
    println!("Every shot is in the record. Try: hitreg explain {} --disputed", path.display());
    Ok(())
}
