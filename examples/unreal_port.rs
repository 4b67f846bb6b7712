//! The Unreal component's three call sites, ported as `docs/porting.md` describes, with the library alone.

use std::error::Error;

use hitreg::hecs::{Entity, World};
use hitreg::nalgebra::{Isometry3, Point3};
use hitreg::rapier3d::prelude::PhysicsWorld;
use hitreg::rig::Rig;
use hitreg::unreal::{NetQuantize, NetQuantize100};
use hitreg::{Ballistics, Hit, LagCompensation, Refusal, ServerTime, Tick, Timeline, View, Viewpoint};
use hitreg_game::import::RigDraft;

#[derive(Default)]
struct Server {
    world: World,
    physics: PhysicsWorld,
    timeline: Timeline,
}

/// What the original RPCs knew from their owner, and the view that replaces `HitTime`.
#[derive(Clone, Copy)]
struct Shot {
    shooter: Entity,
    trace_start: NetQuantize,
    view: View,
}

impl Server {
    /// `ServerScoreRequest_Implementation`
    fn score_request(&mut self, shot: Shot, hit_character: Entity, hit_location: NetQuantize) -> Result<(), Refusal> {
        let viewpoint = Viewpoint::of(shot.shooter, shot.view);
        let verdict = self.timeline.rewind(viewpoint, &self.physics)?.confirm_hit(
            hit_character,
            shot.trace_start.point(),
            hit_location.point(),
        )?;
        verdict.hit().into_iter().for_each(|hit| self.apply_damage(hit, 20.0, 30.0));
        Ok(())
    }

    /// `ProjectileServerScoreRequest_Implementation`
    fn projectile_score_request(
        &mut self,
        shot: Shot,
        hit_character: Entity,
        initial_velocity: NetQuantize100,
        last_step: u32,
    ) -> Result<(), Refusal> {
        let path = Ballistics::default().path(shot.trace_start.point(), initial_velocity.vector())?;
        let viewpoint = Viewpoint::of(shot.shooter, shot.view);
        let verdict = self.timeline.rewind(viewpoint, &self.physics)?.confirm_projectile(
            hit_character,
            &path,
            Some(last_step),
        )?;
        verdict.hit().into_iter().for_each(|hit| self.apply_damage(hit, 20.0, 40.0));
        Ok(())
    }

    /// `ShotgunServerScoreRequest_Implementation`
    fn shotgun_score_request(
        &mut self,
        shot: Shot,
        hit_characters: &[Entity],
        hit_locations: &[NetQuantize],
    ) -> Result<(), Refusal> {
        let locations: Vec<_> = hit_locations.iter().map(|location| location.point()).collect();
        let viewpoint = Viewpoint::of(shot.shooter, shot.view);
        let verdict = self.timeline.rewind(viewpoint, &self.physics)?.confirm_shotgun(
            hit_characters,
            shot.trace_start.point(),
            &locations,
        )?;
        verdict.pellets.iter().filter_map(|pellet| pellet.hit()).for_each(|hit| self.apply_damage(hit, 8.0, 15.0));
        Ok(())
    }

    /// `UGameplayStatics::ApplyDamage`
    fn apply_damage(&mut self, hit: &Hit, body: f32, head: f32) {
        if hit.is_on_current_life(&self.world)
            && let Ok(health) = self.world.query_one_mut::<&mut f32>(hit.victim)
        {
            *health -= if hit.hitbox().is_head() { head } else { body };
            println!("a hit on {} leaves {health} health", hit.hitbox().name());
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // `SetupCollisionBoxes`. You would run `hitreg import rig` once, and `Rig::load` its file.
    let rig = Rig::from_toml(&RigDraft::from_unreal(include_str!("unreal/PA_Guard.T3D"))?.to_toml(None))?;
    let mut server = Server::default();
    let [shooter, victim] = [(); 2].map(|()| server.world.spawn((LagCompensation::new(rig.layout()), 100.0_f32)));

    // `TickComponent`, with bones from your own animation.
    for tick in 0..30 {
        let root = Isometry3::translation(1000.0, tick as f32 * 10.0, 0.0);
        let bone = |name: &str| root * Isometry3::translation(0.0, 0.0, if name == "head" { 164.0 } else { 115.0 });
        rig.pose(&mut *server.world.get::<&mut LagCompensation>(victim)?, root, bone)?;
        server.timeline.record(&mut server.world, Tick(tick), ServerTime(f64::from(tick) / 60.0))?;
    }

    // The client drew the victim at y = 110.
    let (muzzle, head, chest) =
        (Point3::new(0.0, 0.0, 170.0), Point3::new(1000.0, 110.0, 170.0), Point3::new(1000.0, 110.0, 130.0));
    let shot = Shot { shooter, trace_start: muzzle.into(), view: View::between(Tick(10), Tick(12), 0.5) };
    server.score_request(shot, victim, head.into())?;
    server.projectile_score_request(shot, victim, ((chest - muzzle) * 10.0).into(), 1)?;
    server.shotgun_score_request(shot, &[victim], &[head.into(), chest.into()])?;
    Ok(())
}
