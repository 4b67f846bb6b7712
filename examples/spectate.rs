//! A spectator picks a player by pointing: the read-only past, for something other than a shot.

use hitreg::hecs::World;
use hitreg::nalgebra::Point3;
use hitreg::{
    Compensated, HitTime, Hitbox, Impact, LagCompensation, Layout, Level, ServerTime, Tick, Timeline, Trace, View,
};

/// A message of the game's own protocol.
struct Follow {
    camera: Point3<f32>,
    towards: Point3<f32>,
    view: Option<View>,
}

impl Compensated for Follow {
    fn hit_time(&self) -> HitTime {
        self.view.map_or(HitTime::Present, HitTime::View)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Two players run in file, 1.2 m apart.
    let mut world = World::new();
    let mut timeline = Timeline::default();
    let body = Layout::new([Hitbox::capsule("body", 34.0, 88.0)])?;
    let players = ["the leader", "the follower"].map(|name| world.spawn((LagCompensation::new(&body), name)));
    for tick in 0..=60 {
        for (player, behind) in players.into_iter().zip([0.0, 120.0]) {
            world.get::<&mut LagCompensation>(player)?.place([1000.0, tick as f32 * 10.0 - behind, 88.0])?;
        }
        timeline.record(&mut world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
    }

    // The spectator clicked on the leader 200 ms ago. The follower is in that spot now.
    for (label, view) in [("with", Some(View::between(Tick(47), Tick(49), 0.5))), ("without", None)] {
        let request =
            Follow { camera: Point3::new(0.0, 480.0, 300.0), towards: Point3::new(1000.0, 480.0, 88.0), view };
        let pointer = Trace::through(request.camera, request.towards)?;
        let picked = timeline.past(&request, Level::EMPTY)?.trace(&pointer).and_then(Impact::into_hit);
        let name = picked.map_or(Ok("nobody"), |hit| world.get::<&&str>(hit.victim).map(|name| *name))?;
        println!("a request {label} its view follows {name}");
    }
    Ok(())
}
