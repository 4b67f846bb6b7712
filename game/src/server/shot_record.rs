//! Writing down one shot, while its moment is still in the history.

use hitreg::hecs::Entity;
use hitreg::nalgebra::{UnitQuaternion, Vector3};
use hitreg::referee::{Shot, Volley};
use hitreg::unreal::Rotator;
use hitreg::{Ballistics, Hit, HitTime, Impact, Past, View, Viewpoint};

use super::game::{Match, Shooter};
use super::judge::Judgement;
use crate::protocol::{PlayerId, Reply, WeaponId};
use crate::record::{NamedHit, NamedVerdict, ShotRecord, VerdictKind};
use crate::request::{Request, RequestKind};
use crate::weapons::{Flight, Leg, Profile, Strike, Weapon};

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

/// How a shot has come to the step that is recorded.
#[derive(Clone, Copy)]
pub(super) struct Way<'a> {
    /// As it was before that step.
    pub(super) flight: Option<&'a Flight>,
    pub(super) legs: &'a [Leg],
    /// How many of those were in earlier steps.
    pub(super) earlier: usize,
}

impl<'a> Way<'a> {
    pub(super) fn before(flight: Option<&'a Flight>) -> Self {
        Self { flight, legs: &[], earlier: 0 }
    }
}

/// Its hits are those of `judgement`. Without one, it has none.
pub(super) fn draft(
    game: &mut Match,
    pull: Pull,
    shot: Option<&Shot>,
    way: Way,
    judgement: Option<&Judgement>,
) -> ShotRecord {
    let name = game.rules.weapons.by_id(pull.weapon).map_or("unknown", Weapon::name);
    let mut record = ShotRecord::new(name, Some(name_of(game, pull.shooter.entity)), game.now());
    record.rewind_by = Some(game.rules.rewind_by.to_string());
    let Some(shot) = shot else { return record };
    let issued = as_issued(shot, game.rules.weapons.at(shot.weapon).profile, game.rules.tick_rate);
    record.spread = issued.directions().map(|direction| spread(pull.aim, direction)).collect();
    let request = as_traced(issued, way);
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
    let Ok(past) = game.stage.timeline.past(viewpoint.clone(), &game.stage.physics) else { return record };
    let hits = judgement.map(|judgement| direct_hits(&judgement.outcome.strikes)).unwrap_or_default();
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
    let view_before = pull.view_before.filter(|_| shot.stepped_from.is_some()).map(HitTime::from);
    if let Some(screen) = pull.view.and_then(|view| game.past_of_step(pull.shooter, view.into(), view_before).ok()) {
        record.seen = Some(named(game, &hits_on(game, &screen, way.flight)));
        let subject = subject.and_then(|subject| screen.sample(subject)).filter(|_| record.view != pull.view);
        record.seen_boxes = subject.map(|subject| subject.hitboxes().map(|(_, placed)| placed).collect());
    }

    record.verdict = if hits.is_empty() {
        // A shot that nobody claimed has no victim to be blocked from, so ask about whoever it came nearest to.
        let verdicts = match judgement.and_then(|judgement| judgement.verdicts.clone()) {
            Some(verdicts) => Ok(verdicts),
            None => {
                let rewind = game.stage.timeline.rewind(viewpoint, &game.stage.physics);
                let verdicts = rewind.and_then(|mut rewind| request.confirm(&mut rewind, &victims));
                // Its kind did not strike, whatever lay on its line.
                verdicts.map(|verdicts| verdicts.into_iter().filter(|verdict| verdict.hit().is_none()).collect())
            }
        };
        NamedVerdict::of(verdicts, |entity| name_of(game, entity), game.stage.landmarks, game.rules.arena.mesh())
    } else {
        NamedVerdict::of_hits(named(game, &hits))
    };
    record.attach(request, &victims, evidence, |entity| name_of(game, entity));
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

/// What `impact` is, as in `the shield`.
pub(super) fn name_of_obstacle(game: &Match, impact: &Impact) -> Option<String> {
    NamedVerdict::obstacle(impact, |entity| name_of(game, entity), game.stage.landmarks, game.rules.arena.mesh())
}

fn name_of_player(player: PlayerId) -> String {
    format!("player{}", player.0)
}

fn name_of(game: &Match, entity: Entity) -> String {
    if let Some(player) = game.stage.player(entity) {
        return name_of_player(player);
    }
    let mover = game.stage.movers().find(|&(mover, _)| mover == entity).map(|(_, mover)| mover.name.as_str());
    format!("the {}", mover.or(game.name_of_cover(entity)).unwrap_or("door"))
}

fn named(game: &Match, hits: &[Hit]) -> Vec<NamedHit> {
    hits.iter().map(|hit| NamedHit::new(hit, |entity| name_of(game, entity))).collect()
}

fn direct_hits(strikes: &[Strike]) -> Vec<Hit> {
    strikes.iter().filter(|strike| !strike.is_splash).map(|strike| strike.hit.clone()).collect()
}

fn hits_on<'a>(game: &'a Match, screen: &Past<'a>, flight: Option<&Flight>) -> Vec<Hit> {
    let outcome = flight.and_then(|flight| flight.clone().step(&game.rules, &game.stage, screen).ok());
    direct_hits(&outcome.unwrap_or_default().strikes)
}

/// A shot that keeps to what was issued is stored so, which is short, and which a scene can judge.
fn as_traced(issued: Request, way: Way) -> Request {
    let latest = &way.legs[way.earlier..];
    let is_as_issued = latest.is_empty() || latest.iter().map(|leg| leg.trace).eq(issued.traces());
    let Some((last, before)) = way.legs.split_last().filter(|_| !is_as_issued) else { return issued };
    // A leg that ends on a surface would not be found to reach it.
    let end = |leg: &Leg| if matches!(leg.impact, Some(Impact::Character(_))) { leg.trace.end() } else { leg.end() };
    let ends = |leg: &Leg| [leg.trace.start(), end(leg)];
    // A grenade that lies still would fill the record.
    let mut legs: Vec<_> =
        before[..way.earlier].iter().map(ends).filter(|[from, to]| (to - from).norm() > 1.0).collect();
    let earlier = legs.len();
    legs.extend(before[way.earlier..].iter().map(ends).chain([[last.trace.start(), last.trace.end()]]));
    let kind = RequestKind::Traced { legs, earlier, radius: last.trace.radius() };
    Request { kind, ..issued }
}

fn as_issued(shot: &Shot, profile: Profile, tick_rate: u32) -> Request {
    let kind = match (&shot.volley, profile.pellets) {
        (Volley::Rays(locations), None) if locations.len() == 1 => RequestKind::Hitscan(locations[0]),
        (Volley::Rays(locations), _) => RequestKind::Shotgun(locations.clone()),
        (Volley::Projectile(path), _) => RequestKind::Projectile {
            initial_velocity: path.initial_velocity(),
            ballistics: profile.ballistics(tick_rate).unwrap_or(Ballistics::UNREAL),
            last_step: Some(shot.last_step.unwrap_or(0)),
        },
        (Volley::Direction(direction), _) => RequestKind::Swing(shot.muzzle + direction * profile.range),
        _ => RequestKind::Swing(shot.muzzle),
    };
    Request { trace_start: shot.muzzle, kind }
}

/// Degrees to the right of the aim, and above it.
fn spread(aim: Rotator, direction: Vector3<f32>) -> [f32; 2] {
    let off = Rotator::facing(UnitQuaternion::from(aim).inverse() * direction);
    [off.yaw, off.pitch].map(|degrees| (degrees * 100.0).round() / 100.0)
}
