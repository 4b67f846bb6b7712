//! The library alone on both ends of your own netcode: snapshots at 20 Hz, 100 ms of ping, and some of them lost.

use std::collections::VecDeque;
use std::error::Error;

use hitreg::hecs::{Entity, World};
use hitreg::nalgebra::Point3;
use hitreg::{
    Hitbox, LagCompensation, Layout, Level, Playback, ServerTime, Settings, Tick, Timeline, Trace, View, ViewCheck,
    Viewpoint,
};

const TICK_SECONDS: f64 = 1.0 / 60.0;
const TICKS_A_TRIP: u32 = 3;
const MAX_DELAY: f64 = 0.15;
const MUZZLE: Point3<f32> = Point3::new(0.0, 1.7, 20.0);

#[derive(Clone, Copy)]
struct Snapshot {
    tick: Tick,
    target_x: f32,
}

/// One for each of the client's ticks. Send these reliably and in order.
struct Command {
    acknowledged: Vec<Tick>,
    view: Option<View>,
    /// The point that a bullet was traced through, if it hit on the screen.
    claim: Option<Point3<f32>>,
}

fn time_of(tick: Tick) -> ServerTime {
    ServerTime(f64::from(tick.0) * TICK_SECONDS)
}

/// Both ends pose and record with this code, which is why they agree.
struct Stage {
    world: World,
    timeline: Timeline,
    shooter: Entity,
    target: Entity,
}

impl Stage {
    fn new() -> Result<Self, Box<dyn Error>> {
        let (mut world, layout) = (World::new(), Layout::new([Hitbox::sphere("head", 0.12).at([0.0, 1.7, 0.0])])?);
        let [shooter, target] = [(); 2].map(|()| world.spawn((LagCompensation::new(&layout),)));
        Ok(Self { world, timeline: Timeline::default(), shooter, target })
    }

    fn record(&mut self, snapshot: &Snapshot) -> Result<(), Box<dyn Error>> {
        if self.timeline.now() < Some(time_of(snapshot.tick)) {
            self.world.get::<&mut LagCompensation>(self.target)?.place([snapshot.target_x, 0.0, 0.0])?;
            self.timeline.record(&mut self.world, snapshot.tick, time_of(snapshot.tick))?;
        }
        Ok(())
    }
}

/// `arriving` is the client's estimate of the server's clock, less one trip.
fn client_tick(
    (stage, playback): &mut (Stage, Playback<Snapshot>),
    received: Option<Snapshot>,
    arriving: ServerTime,
) -> Result<Command, Box<dyn Error>> {
    let kept = received.filter(|&snapshot| playback.insert(snapshot.tick, time_of(snapshot.tick), snapshot));
    playback.advance(TICK_SECONDS, arriving);
    let mut command =
        Command { acknowledged: kept.iter().map(|kept| kept.tick).collect(), view: playback.view(), claim: None };
    let Some((view, drawn)) = playback.view().zip(playback.drawn()) else { return Ok(command) };
    drawn.into_iter().try_for_each(|snapshot| stage.record(snapshot))?;

    let screen = stage.timeline.past(Viewpoint::of(stage.shooter, view), Level::EMPTY)?;
    let aim = screen.sample(stage.target).and_then(|target| target.hitbox("head")).ok_or("not drawn")?.location;
    command.claim = screen.trace(&Trace::through(MUZZLE, aim)?).and_then(|impact| impact.into_hit()).map(|_| aim);
    Ok(command)
}

/// Whether the command's claim is confirmed.
fn run_command((stage, check): &mut (Stage, ViewCheck), command: &Command) -> Result<bool, Box<dyn Error>> {
    // A real server first drops any tick that it never sent.
    command.acknowledged.iter().for_each(|&tick| check.acknowledge(tick, time_of(tick)));
    check.advance(TICK_SECONDS);
    let Some(view) = command.view else { return Ok(false) };
    check.check(view)?;
    let Some(aim) = command.claim else { return Ok(false) };
    let mut rewind = stage.timeline.rewind(Viewpoint::of(stage.shooter, view), Level::EMPTY)?;
    Ok(rewind.confirm_hit(stage.target, MUZZLE, aim)?.hit().is_some())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut server = (Stage::new()?, ViewCheck::new(&Settings::default(), MAX_DELAY));
    let mut client = (Stage::new()?, Playback::new(&Settings::default(), 0.06..=MAX_DELAY));
    let mut down: VecDeque<Option<Snapshot>> = (0..TICKS_A_TRIP).map(|_| None).collect();
    let mut up: VecDeque<Option<Command>> = (0..TICKS_A_TRIP).map(|_| None).collect();
    let (mut seen, mut confirmed) = (0, 0);
    for tick in 0..600 {
        if let Some(command) = up.pop_front().flatten() {
            seen += u32::from(command.claim.is_some());
            confirmed += u32::from(run_command(&mut server, &command)?);
        }
        let snapshot = Snapshot { tick: Tick(tick), target_x: (tick as f32 / 20.0).sin() * 3.0 };
        server.0.record(&snapshot)?;
        let is_lost = tick % 31 < 6;
        down.push_back(Some(snapshot).filter(|_| tick % 3 == 0 && !is_lost));

        let arriving = time_of(Tick(tick.saturating_sub(TICKS_A_TRIP)));
        up.push_back(Some(client_tick(&mut client, down.pop_front().flatten(), arriving)?));
    }
    println!("{confirmed} of {seen} seen headshots were confirmed");
    Ok(())
}
