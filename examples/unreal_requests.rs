//! The Unreal component's three call sites, both ends, on the library alone, as `docs/porting.md` describes.
//!
//! It has no stream of commands, so its referee checks what `docs/security.md` lists for the three requests alone.

use std::error::Error;
use std::time::Duration;

use hitreg::hecs::{Entity, World};
use hitreg::nalgebra::{Isometry3, Point3};
use hitreg::referee::{Claim, Foul, MuzzleZone, Referee, Rulebook, Weapon};
use hitreg::rig::Rig;
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg::{Ballistics, LagCompensation, Level, ServerTime, Tick, Timeline, Trace, Verdict, View, Viewpoint};
use hitreg_net::{Connection, Link, VirtualClock};

hitreg_net::rpc! {
    struct ServerStub;
    trait ServerHandler {
        Reliable fn score_request(hit_character: u8, trace_start: NetQuantize, hit_location: NetQuantize, view: View);
        Reliable fn projectile_score_request(hit_character: u8, trace_start: NetQuantize, initial_velocity: NetQuantize100, view: View);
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

/// The server's end of one client's connection.
struct Server {
    game: Game,
    referee: Referee,
}

/// A weapon's place in the rulebook, and its damage to a body and to a head.
#[derive(Clone, Copy)]
struct Gun {
    number: usize,
    body: f32,
    head: f32,
}

const PISTOL: Gun = Gun { number: 0, body: 20.0, head: 30.0 };
const RIFLE: Gun = Gun { number: 1, body: 20.0, head: 40.0 };
const SHOTGUN: Gun = Gun { number: 2, body: 8.0, head: 15.0 };
const BULLET_SPEED: f32 = 15_000.0;
const EYE: [f32; 3] = [0.0, 0.0, 170.0];

fn rulebook() -> Rulebook {
    let weapons = [
        Weapon::hitscan(30_000.0, 0.1),
        Weapon::projectile(BULLET_SPEED, bullet(), 0.15),
        Weapon::shotgun(30_000.0, 10, 0.3),
    ];
    let mut rulebook = Rulebook::new(60.0, 0.05..=0.15, weapons);
    rulebook.rounding = 2.0;
    rulebook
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

    /// A number that names nobody gives an entity that the rewind refuses.
    fn character(&self, number: u8) -> Entity {
        self.characters.get(usize::from(number)).copied().unwrap_or(Entity::DANGLING)
    }
}

impl Server {
    /// What the three `_Implementation`s share: check, rewind, confirm, and `ApplyDamage`.
    fn judge(&mut self, gun: Gun, claim: Claim, view: View) {
        let verdicts = self.confirm(gun, claim, view).inspect_err(|foul| println!("refused: {foul}"));
        for hit in verdicts.iter().flatten().filter_map(Verdict::hit) {
            if hit.is_on_current_life(&self.game.world)
                && let Ok(health) = self.game.world.query_one_mut::<&mut f32>(hit.victim)
            {
                *health -= if hit.hitbox().is_head() { gun.head } else { gun.body };
                println!("a hit on {} leaves {health} health", hit.hitbox().name());
            }
        }
    }

    /// In a game, pass your rapier world as the level, and where the shooter has lately been as the muzzle's zone.
    fn confirm(&mut self, gun: Gun, claim: Claim, view: View) -> Result<Vec<Verdict>, Foul> {
        let Game { timeline, shooter, .. } = &mut self.game;
        let now = timeline.now().unwrap_or(ServerTime(0.0));
        let past = |hit_time| timeline.past(Viewpoint::of(*shooter, hit_time), Level::EMPTY);
        let shot = self.referee.handle_request(now, gun.number, claim, view, [MuzzleZone::around(EYE, 100.0)], past)?;
        Ok(shot.confirm(&mut timeline.rewind(Viewpoint::of(*shooter, shot.hit_time), Level::EMPTY)?)?)
    }
}

impl ServerHandler for Server {
    fn score_request(&mut self, hit_character: u8, start: NetQuantize, hit_location: NetQuantize, view: View) {
        let claim = Claim::hitscan(self.game.character(hit_character), start.point(), hit_location.point());
        self.judge(PISTOL, claim, view);
    }

    fn projectile_score_request(
        &mut self,
        hit_character: u8,
        start: NetQuantize,
        velocity: NetQuantize100,
        view: View,
    ) {
        let claim = Claim::projectile(self.game.character(hit_character), start.point(), velocity.vector(), None);
        self.judge(RIFLE, claim, view);
    }

    fn shotgun_score_request(
        &mut self,
        hit_characters: Vec<u8>,
        start: NetQuantize,
        hit_locations: Vec<NetQuantize>,
        view: View,
    ) {
        let victims = hit_characters.into_iter().map(|number| self.game.character(number)).collect();
        let locations = hit_locations.into_iter().map(NetQuantize::point).collect();
        self.judge(SHOTGUN, Claim::shotgun(victims, start.point(), locations), view);
    }
}

/// The client's three call sites. It is drawing the victim at y = 100, between its snapshots of every second tick.
fn fire(client: &Game, mut server: ServerStub) -> Result<(), Box<dyn Error>> {
    let view_at = |tick: u32| View::between(Tick(tick / 2 * 2), Tick(tick / 2 * 2 + 2), (tick % 2) as f32 / 2.0);
    let [muzzle, head, chest] = [EYE, [1000.0, 100.0, 170.0], [1000.0, 100.0, 130.0]].map(NetQuantize::from);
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
    // `AProjectileBullet::OnHit`: a step each tick, in that tick's view. It sends the view in which it hit.
    let velocity =
        NetQuantize100::from((Point3::new(1000.0, 130.0, 130.0) - muzzle.point()).normalize() * BULLET_SPEED);
    let path = bullet().path(muzzle.point(), velocity.vector())?;
    let hit = path.steps().zip(0..).find_map(|(trace, step)| Some((client.seen(view_at(10 + step), &trace)?, step)));
    let (victim, step) = hit.ok_or("missed")?;
    Ok(server.projectile_score_request(victim, muzzle, velocity, view_at(10 + step))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut server = Server { game: Game::new()?, referee: Referee::new(&rulebook(), 0, ServerTime(0.0))? };
    let mut client = Game::new()?;
    let clock = VirtualClock::default();
    let (client_end, server_end, _) = Link::with_ping_ms(120.0).connect(&clock, 1);
    let mut to_server = Connection::new(client_end);
    let mut from_client = Connection::new(server_end);
    (0..26).try_for_each(|tick| server.game.record(tick))?;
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
