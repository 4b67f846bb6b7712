//! The Unreal component's three call sites, both ends, ported as `docs/porting.md` describes.
//!
//! It judges time and geometry. Ammunition, rate of fire, the muzzle and repeats are your game's to check.

use std::error::Error;
use std::time::Duration;

use hitreg::hecs::{Entity, World};
use hitreg::nalgebra::{Isometry3, Point3};
use hitreg::rig::Rig;
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg::{
    Ballistics, LagCompensation, Level, Refusal, Rewind, ServerTime, Tick, Timeline, Trace, Verdict, View, Viewpoint,
};
use hitreg_net::{Connection, Link, VirtualClock};

hitreg_net::rpc! {
    struct ServerStub;
    trait ServerHandler {
        Reliable fn score_request(hit_character: u8, trace_start: NetQuantize, hit_location: NetQuantize, view: View);
        Reliable fn projectile_score_request(hit_character: u8, trace_start: NetQuantize, initial_velocity: NetQuantize100, last_step: u32, view: View);
        Reliable fn shotgun_score_request(hit_characters: Vec<u8>, trace_start: NetQuantize, hit_locations: Vec<NetQuantize>, view: View);
    }
}

/// Both ends keep one: the server records its ticks, and the client its snapshots.
struct Game {
    world: World,
    timeline: Timeline,
    rig: Rig,
    /// By their numbers on the wire.
    characters: Vec<Entity>,
    /// The client's own character, whose boxes must not stop its shots.
    shooter: Entity,
}

/// One step for each of the client's ticks. Unreal's default is 15 a second.
fn bullet() -> Ballistics {
    let mut ballistics = Ballistics::UNREAL;
    ballistics.sim_frequency = 60.0;
    ballistics
}

impl Game {
    /// `SetupCollisionBoxes`. The rig is what `hitreg import rig` made of the physics asset beside it.
    fn new() -> Result<Self, Box<dyn Error>> {
        let rig = Rig::from_toml(include_str!("unreal/guard.toml"))?;
        let mut world = World::new();
        let characters = vec![world.spawn((LagCompensation::new(rig.layout()), 100.0_f32))];
        let shooter = world.spawn((LagCompensation::new(rig.layout()),));
        Ok(Self { world, timeline: Timeline::default(), rig, characters, shooter })
    }

    /// `TickComponent`, with bones from your own animation.
    fn record(&mut self, tick: u32) -> Result<(), Box<dyn Error>> {
        let root = Isometry3::translation(1000.0, tick as f32 * 10.0, 0.0);
        let bone = |name: &str| root * Isometry3::translation(0.0, 0.0, if name == "head" { 164.0 } else { 115.0 });
        self.rig.pose(&mut *self.world.get::<&mut LagCompensation>(self.characters[0])?, root, bone)?;
        Ok(self.timeline.record(&mut self.world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?)
    }

    /// Whom a trace hits on the client's screen.
    fn seen(&self, view: View, trace: &Trace) -> Option<u8> {
        let hit = self.timeline.past(Viewpoint::of(self.shooter, view), Level::EMPTY).ok()?.trace(trace)?.into_hit()?;
        self.characters.iter().position(|&character| character == hit.victim).map(|number| number as u8)
    }

    /// What the three `_Implementation`s share: rewind, confirm, and `ApplyDamage` by `[body, head]`.
    fn judge(
        &mut self,
        victims: &[u8],
        view: View,
        damage: [f32; 2],
        confirm: impl FnOnce(&mut Rewind, &[Entity]) -> Result<Vec<Verdict>, Refusal>,
    ) {
        let victims: Option<Vec<Entity>> =
            victims.iter().map(|&number| self.characters.get(usize::from(number)).copied()).collect();
        // In a game, pass your rapier world as the level.
        let seen = Viewpoint::of(self.shooter, view);
        let verdicts = victims
            .ok_or(Refusal::UnknownCharacter)
            .and_then(|victims| confirm(&mut self.timeline.rewind(seen, Level::EMPTY)?, &victims));
        for hit in
            verdicts.inspect_err(|refusal| println!("refused: {refusal}")).iter().flatten().filter_map(Verdict::hit)
        {
            if hit.is_on_current_life(&self.world)
                && let Ok(health) = self.world.query_one_mut::<&mut f32>(hit.victim)
            {
                *health -= damage[usize::from(hit.hitbox().is_head())];
                println!("a hit on {} leaves {health} health", hit.hitbox().name());
            }
        }
    }
}

impl ServerHandler for Game {
    fn score_request(&mut self, hit_character: u8, start: NetQuantize, hit_location: NetQuantize, view: View) {
        self.judge(&[hit_character], view, [20.0, 30.0], |rewind, victims| {
            Ok(vec![rewind.confirm_hit(victims[0], start.point(), hit_location.point())?])
        });
    }

    fn projectile_score_request(
        &mut self,
        hit_character: u8,
        start: NetQuantize,
        velocity: NetQuantize100,
        last_step: u32,
        view: View,
    ) {
        self.judge(&[hit_character], view, [20.0, 40.0], |rewind, victims| {
            Ok(vec![rewind.confirm_projectile(
                victims[0],
                &bullet().path(start.point(), velocity.vector())?,
                Some(last_step),
            )?])
        });
    }

    fn shotgun_score_request(
        &mut self,
        hit_characters: Vec<u8>,
        start: NetQuantize,
        hit_locations: Vec<NetQuantize>,
        view: View,
    ) {
        let locations: Vec<_> = hit_locations.iter().map(|location| location.point()).collect();
        self.judge(&hit_characters, view, [8.0, 15.0], |rewind, victims| {
            Ok(rewind.confirm_shotgun(victims, start.point(), &locations)?.pellets)
        });
    }
}

/// The client's three call sites. It is drawing the victim at y = 100, between its snapshots of every second tick.
fn fire(client: &Game, mut server: ServerStub) -> Result<(), Box<dyn Error>> {
    let view_at = |tick: u32| View::between(Tick(tick / 2 * 2), Tick(tick / 2 * 2 + 2), (tick % 2) as f32 / 2.0);
    let [muzzle, head, chest] =
        [[0.0, 0.0, 170.0], [1000.0, 100.0, 170.0], [1000.0, 100.0, 130.0]].map(NetQuantize::from);
    let seen =
        |location: NetQuantize| client.seen(view_at(10), &Trace::through(muzzle.point(), location.point()).ok()?);
    // A hitscan weapon's `Fire`. It sends the rounded point that it traced through, not `ImpactPoint`.
    server.score_request(seen(head).ok_or("missed")?, muzzle, head, view_at(10))?;
    // `AShotgun::FireShotgun`
    server.shotgun_score_request(
        [head, chest].into_iter().filter_map(seen).collect(),
        muzzle,
        vec![head, chest],
        view_at(10),
    )?;
    // `AProjectileBullet::OnHit`: a step each tick, counted from 0, in that tick's view.
    let velocity = NetQuantize100::from((Point3::new(1000.0, 130.0, 130.0) - muzzle.point()) * 15.0);
    let path = bullet().path(muzzle.point(), velocity.vector())?;
    let hit = path.steps().zip(0..).find_map(|(trace, step)| Some((client.seen(view_at(10 + step), &trace)?, step)));
    let (victim, step) = hit.ok_or("missed")?;
    Ok(server.projectile_score_request(victim, muzzle, velocity, step, view_at(10 + step))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut server, mut client, clock) = (Game::new()?, Game::new()?, VirtualClock::default());
    let (client_end, server_end, _) = Link::with_ping_ms(120.0).connect(&clock, 1);
    let (mut to_server, mut from_client) = (Connection::new(client_end), Connection::new(server_end));
    (0..26).try_for_each(|tick| server.record(tick))?;
    (0..20).step_by(2).try_for_each(|tick| client.record(tick))?;

    fire(&client, ServerStub(&mut to_server))?;
    to_server.flush(clock.now());
    clock.advance_to(Duration::from_millis(60));
    from_client.receive(clock.now());
    while let Some(call) = from_client.poll_call() {
        server.dispatch(&call)?;
    }
    Ok(())
}
