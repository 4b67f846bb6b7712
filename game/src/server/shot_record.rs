//! Writing down one shot, while its moment is still in the history.

use hitreg::hecs::Entity;
use hitreg::nalgebra::{UnitQuaternion, Vector3};
use hitreg::referee::{Shot, Volley};
use hitreg::unreal::Rotator;
use hitreg::{Ballistics, Hit, HitTime, Past, View, Viewpoint};

use super::game::{Game, Shooter};
use super::judge::Judgement;
use crate::protocol::{PlayerId, Reply, WeaponId};
use crate::record::{NamedHit, NamedVerdict, ShotRecord, VerdictKind};
use crate::request::{Request, RequestKind};
use crate::weapons::{Kind, Strike, Weapon};
use crate::world::Stage;

/// What a command says of its trigger pull.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub(super) shooter: Shooter,
    pub(super) weapon: WeaponId,
    pub(super) aim: Rotator,
    /// What its client drew, if it has said.
    pub(super) view: Option<View>,
    /// For a projectile's step, what it drew in the command before.
    pub(super) view_before: Option<View>,
}

/// Its hits are those of `judgement`. Without one, it has none.
pub(super) fn draft(game: &mut Game, pull: Pull, shot: Option<&Shot>, judgement: Option<&Judgement>) -> ShotRecord {
    let name = game.rules.weapons.by_id(pull.weapon).map_or("unknown", Weapon::name);
    let mut record = ShotRecord::new(name, Some(name_of(&game.stage, pull.shooter.entity)), game.now());
    record.rewind_by = Some(game.rules.rewind_by.to_string());
    let Some(shot) = shot else { return record };
    let weapon = game.rules.weapons.of(shot);
    let request = request_of(shot, weapon, game.rules.tick_rate);
    record.spread = request.directions().map(|direction| spread(pull.aim, direction)).collect();
    record.view = if let HitTime::View(view) = shot.hit_time { Some(view) } else { None };
    record.hit_time = match shot.hit_time {
        HitTime::View(view) => Some(game.rules.time_of_view(view)),
        HitTime::Time(time) => Some(time),
        _ => game.stage.timeline.now(),
    };

    // A time that is refused still gets the present, to show where everyone was.
    let hit_time = if game.past(pull.shooter, shot.hit_time).is_ok() { shot.hit_time } else { HitTime::Present };
    let viewpoint =
        shot.stepped_from.into_iter().fold(game.viewpoint(pull.shooter, hit_time), Viewpoint::stepping_from);
    let past_of = |viewpoint: Viewpoint<'static>| game.stage.timeline.past(viewpoint, &game.stage.physics);
    let Ok(past) = past_of(viewpoint.clone()) else { return record };
    let hits = judgement.map(|judgement| direct_hits(&judgement.strikes)).unwrap_or_default();
    let mut victims = shot.victims.clone();
    victims.retain(|&victim| game.stage.player(victim).is_some());
    if victims.is_empty() {
        victims.extend(hits.iter().map(|hit| hit.victim));
    }
    let evidence = past.evidence(&request.traces(), &victims);
    let subject = evidence.bodies.first().map(|body| body.entity());
    if victims.is_empty() && evidence.closest.is_some() {
        victims.extend(subject);
    }
    let view_before = pull.view_before.filter(|_| shot.stepped_from.is_some());
    let drawn =
        |view: View| view_before.into_iter().fold(game.viewpoint(pull.shooter, view.into()), Viewpoint::stepping_from);
    if let Some(screen) = pull.view.and_then(|view| past_of(drawn(view)).ok()) {
        record.seen = Some(named(&game.stage, &hits_on(&screen, weapon, shot)));
        let subject = subject.and_then(|subject| screen.sample(subject)).filter(|_| record.view != pull.view);
        record.seen_boxes = subject.map(|subject| subject.hitboxes().map(|(_, placed)| placed).collect());
    }

    let (stage, mesh) = (&mut game.stage, game.rules.arena.mesh());
    record.verdict = if hits.is_empty() {
        // A shot that nobody claimed has no victim to be blocked from, so ask about whoever it came nearest to.
        let verdicts = match judgement.and_then(|judgement| judgement.verdicts.clone()) {
            Some(verdicts) => Ok(verdicts),
            None => {
                let rewind = stage.timeline.rewind(viewpoint, &stage.physics);
                rewind.and_then(|mut rewind| request.confirm(&mut rewind, &victims))
            }
        };
        NamedVerdict::of(verdicts, |entity| name_of(stage, entity), stage.landmarks, mesh)
    } else {
        NamedVerdict::of_hits(named(stage, &hits))
    };
    record.attach(request, &victims, evidence, |entity| name_of(stage, entity));
    record
}

pub(super) fn add_reply(record: &mut ShotRecord, reply: &Reply) {
    match reply {
        &Reply::Refused(reason) => record.refuse(reason),
        Reply::Hit(damage) => {
            if damage.iter().all(|damage| damage.splash) {
                record.verdict.kind = VerdictKind::Splash;
            }
            let dealt = damage.iter().filter(|damage| !damage.gone);
            record.damage = dealt.map(|damage| (name_of_player(damage.hit.victim), damage.amount)).collect();
        }
        Reply::Blocked | Reply::Miss => {}
    }
}

fn name_of_player(player: PlayerId) -> String {
    format!("player{}", player.0)
}

fn name_of(stage: &Stage, entity: Entity) -> String {
    let mover = stage.movers().find(|&(mover, _)| mover == entity).map(|(_, mover)| mover.name.as_str());
    stage.player(entity).map_or_else(|| format!("the {}", mover.unwrap_or("door")), name_of_player)
}

fn named(stage: &Stage, hits: &[Hit]) -> Vec<NamedHit> {
    hits.iter().map(|hit| NamedHit::new(hit, |entity| name_of(stage, entity))).collect()
}

fn direct_hits(strikes: &[Strike]) -> Vec<Hit> {
    strikes.iter().filter(|strike| !strike.splash).map(|strike| strike.hit.clone()).collect()
}

fn hits_on(screen: &Past, weapon: &Weapon, shot: &Shot) -> Vec<Hit> {
    match shot.last_trace() {
        Some(step) => Vec::from_iter(screen.trace(&step).and_then(|impact| impact.into_hit())),
        None => direct_hits(&weapon.strikes(screen, shot.muzzle, &shot.volley)),
    }
}

fn request_of(shot: &Shot, weapon: &Weapon, tick_rate: u32) -> Request {
    let kind = match (&shot.volley, weapon.kind) {
        (Volley::Rays(locations), Kind::Hitscan { .. }) if locations.len() == 1 => RequestKind::Hitscan(locations[0]),
        (Volley::Rays(locations), _) => RequestKind::Shotgun(locations.clone()),
        (Volley::Projectile(path), _) => RequestKind::Projectile {
            initial_velocity: path.initial_velocity(),
            ballistics: weapon.ballistics(tick_rate).unwrap_or(Ballistics::UNREAL),
            last_step: Some(shot.last_step.unwrap_or(0)),
        },
        (Volley::Direction(direction), Kind::Melee { range, .. }) => {
            RequestKind::Swing(shot.muzzle + direction * range)
        }
        _ => RequestKind::Swing(shot.muzzle),
    };
    Request { trace_start: shot.muzzle, kind }
}

/// Degrees to the right of the aim, and above it.
fn spread(aim: Rotator, direction: Vector3<f32>) -> [f32; 2] {
    let off = Rotator::facing(UnitQuaternion::from(aim).inverse() * direction);
    [off.yaw, off.pitch].map(|degrees| (degrees * 100.0).round() / 100.0)
}
