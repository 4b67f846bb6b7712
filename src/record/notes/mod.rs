//! Writing down one shot as it is judged.

mod picture;

use hecs::Entity;
use nalgebra::{Point3, Vector3};

use super::agreement::{Bullet, Effect};
use super::cause::Cause;
use super::engagements::DamageTiming;
use super::names::{Names, name_of};
use super::request::{MAX_LEGS, Request, RequestKind};
use super::shot::{ShotRecord, Splash};
use super::verdict::{NamedHit, NamedVerdict, VerdictKind};
use super::way::{self, Contact, Role};
use super::wound::Wound;
use crate::evidence::Mark;
use crate::geometry::Trace;
use crate::limits::MAX_PELLETS;
use crate::past::{Hit, Impact};
use crate::referee::{Claim, Drawn, Foul, Shot, Trigger, Volley};
use crate::rewind::Verdict;
use crate::time::{HitTime, ServerTime};
use crate::units::Units;
use crate::weapons::Strike;

/// Centimetres for which an aim that has no range is drawn.
const AIM_LENGTH: f32 = 300.0;

/// What a server notes of one shot as it judges it, to [`finish`](Self::finish) as a [`ShotRecord`].
///
/// Note whatever you know, in any order, and then call [`gather_evidence`](Self::gather_evidence) while the shot's
/// moment is still in the history. Numbers that are not finite are left out, and so is all beyond 256 hits.
///
/// ```
/// use hitreg::record::{Cause, ShotNotes, Units};
/// # use hitreg::referee::{Claim, MuzzleZone, Referee, Rulebook, Weapon};
/// # use hitreg::{hecs::World, Hitbox, LagCompensation, Layout, Level, ServerTime, Tick, Timeline, Viewpoint};
/// # let (mut world, mut timeline, now) = (World::new(), Timeline::default(), ServerTime(0.1));
/// # let layout = Layout::new([Hitbox::sphere("head", 0.12)])?;
/// # let (alice, bob) = (world.spawn(()), world.spawn((LagCompensation::new(&layout),)));
/// # world.get::<&mut LagCompensation>(bob)?.place([0.2, 1.7, -10.0])?;
/// # timeline.record(&mut world, Tick(0), now)?;
/// # let mut referee = Referee::new(&Rulebook::new(60.0, 0.05..=0.15, [Weapon::hitscan(300.0, 0.1)]), 42, now)?;
/// # let (eye, names) = ([0.0, 1.7, 0.0], |entity| if entity == bob { "bob" } else { "alice" }.to_owned());
/// # let claim = Claim::hitscan(bob, eye.into(), [0.0, 1.7, -10.0].into());
/// # let past = |hit_time| timeline.past(Viewpoint::of(alice, hit_time), Level::EMPTY);
/// # let shot = referee.handle_request(now, 0, claim.clone(), now, [MuzzleZone::around(eye, 0.1)], past)?;
/// # let verdicts = shot.confirm(&mut timeline.rewind(Viewpoint::of(alice, shot.hit_time), Level::EMPTY)?)?;
///
/// let mut notes = ShotNotes::new("pistol", Some("alice"), now, Units::METRES_Y_UP);
/// notes.claim(&claim, &names);
/// notes.shot(&shot);
/// notes.verdicts(&verdicts, &names);
/// notes.gather_evidence(|hit_time| timeline.past(Viewpoint::of(alice, hit_time), Level::EMPTY), &names);
///
/// let record = notes.finish();
/// assert_eq!(record.causes(), [Cause::Missed]);
/// assert!(record.explain().concat().contains("It passed 0.080 m from the head of bob."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// | If you want | Also give the notes |
/// |---|---|
/// | Times to kill | `damage`, and the fields `full_health` and `fired_at` |
/// | Hits on the dead, and your own refusals | `hit` with `Effect::Gone` or `Effect::Overruled`, and `refusal` |
/// | Hitboxes and pellets in the agreement, or weapons that make no claims | `seen`, from a report that your client sends. A claim names only its victims, so it counts as one seen hit for each. |
/// | The age and the scene of a shot that is too old | The field `asked_for`, since its view is no longer in the history |
/// | Projectiles | `shot`, with the shot that `handle_claim` returns. If there is none, give the shot of a `Step`: the last one, or the nearest to a target by `Past::gap`. Set `arrived` to the time of that step, set `flight_time`, and call `stopped_by`. |
/// | Swings, blasts and bounces | `marks`, which takes `evidence::Mark`, and `splash` and `traces` |
/// | Records with no referee | `volley` and `hit_time`, in place of `shot` |
#[derive(Clone, Debug)]
pub struct ShotNotes {
    /// The number by which its client knows it.
    pub id: Option<u32>,
    /// When it was judged. For a flight, move it on to the step that you explain.
    pub arrived: ServerTime,
    /// The time that its view stands for. Set it if you want a view that is too old to have one.
    pub asked_for: Option<ServerTime>,
    /// A name for how the server chose the time. A report has a row for each.
    pub method: Option<String>,
    /// The ping of a test run, in milliseconds. A report has a row for each, so leave it out on a real server.
    pub test_ping_ms: Option<f64>,
    /// For the time to kill: when it was fired, in seconds on any clock that all of its shooter's shots share. At first
    /// it is the arrival.
    pub fired_at: f64,
    /// For the time to kill: the seconds from then to its last damage.
    pub flight_time: f64,
    /// For the time to kill: the damage that makes a kill. At first it is 100.
    pub full_health: f32,
    /// For the time to kill: the longest that the weapon must wait between two shots, as for a reload.
    pub longest_wait: f64,
    /// For the time to kill: how long it was charged before it was fired.
    pub(crate) charge_time: f64,
    record: ShotRecord,
    aim: Option<Vector3<f32>>,
    moment: Option<HitTime>,
    stepped_from: Option<HitTime>,
    awaits_claim: bool,
    has_claim: bool,
    /// Once the server has given its own, the picture does not decide whether the shot was blocked.
    has_verdicts: bool,
    claimed: Vec<(Entity, Bullet)>,
    found: Vec<Found>,
    splashed: Vec<Entity>,
    killed: Vec<Entity>,
    blocks: Vec<Contact>,
    refusal_code: Option<String>,
}

#[derive(Clone, Debug)]
struct Found {
    victim: Entity,
    pellet: u8,
    hit: NamedHit,
    effect: Effect,
}

impl ShotNotes {
    /// For a shot that has `arrived` at the server.
    pub fn new(weapon: &str, shooter: Option<&str>, arrived: ServerTime, units: Units) -> Self {
        let shooter = shooter.map(str::to_owned);
        Self {
            id: None,
            arrived,
            asked_for: None,
            method: None,
            test_ping_ms: None,
            fired_at: arrived.0,
            flight_time: 0.0,
            full_health: 100.0,
            longest_wait: 0.0,
            charge_time: 0.0,
            record: ShotRecord { weapon: weapon.to_owned(), shooter, units, ..ShotRecord::default() },
            aim: None,
            moment: None,
            stepped_from: None,
            awaits_claim: false,
            has_claim: false,
            has_verdicts: false,
            claimed: Vec::new(),
            found: Vec::new(),
            splashed: Vec::new(),
            killed: Vec::new(),
            blocks: Vec::new(),
            refusal_code: None,
        }
    }

    /// Notes the aim, which gives the spread. If the shot is refused before it has a volley, it is drawn along that
    /// aim, in the trigger's frame.
    pub fn trigger(&mut self, trigger: &Trigger) {
        if let (None, Some(Drawn::View(view))) = (self.moment, trigger.frame) {
            self.moment = Some(view.into());
        }
        self.aim = trigger.aim.try_normalize(0.0);
        if self.record.request.is_none()
            && let Some(aim) = self.aim
        {
            let end = trigger.muzzle + aim * self.record.units.of_centimetres(AIM_LENGTH);
            self.set_request(Request { trace_start: trigger.muzzle, kind: RequestKind::Swing(end) });
        }
    }

    /// Notes where a shot goes and in which moment, as the referee gave it. For one that it refused, ask
    /// [`Referee::shot`](crate::referee::Referee::shot). A projectile is noted as far as its latest step.
    pub fn shot(&mut self, shot: &Shot) {
        self.volley(shot.muzzle, &shot.volley, shot.last_step);
        self.hit_time(shot.hit_time, shot.stepped_from);
        self.awaits_claim = shot.is_claimed;
        self.has_claim |= !shot.victims.is_empty();
    }

    /// Notes where a shot goes, on a server that has no referee.
    pub fn volley(&mut self, muzzle: Point3<f32>, volley: &Volley, last_step: Option<u32>) {
        let request = Request::issued(muzzle, volley, last_step, self.record.units.of_centimetres(AIM_LENGTH));
        if let Some(aim) = self.aim {
            let angles = request.directions().into_iter().filter_map(|way| spread(aim, way, &self.record.units));
            self.record.spread = angles.take(MAX_PELLETS).collect();
        }
        self.set_request(request);
    }

    /// Notes the moment of a shot, on a server that has no referee. The arguments are as in a [`Shot`].
    pub fn hit_time(&mut self, hit_time: impl Into<HitTime>, stepped_from: Option<HitTime>) {
        self.moment = Some(hit_time.into());
        self.stepped_from = stepped_from;
    }

    /// Notes the traces of a weapon whose own code chooses them, such as one that bounces: those of its `earlier`
    /// steps, and those of the step that you explain. Call it after [`shot`](Self::shot).
    pub fn traces(&mut self, earlier: &[Trace], latest: &[Trace]) {
        let latest = &latest[..latest.len().min(MAX_LEGS / 2)];
        let earlier = &earlier[earlier.len().saturating_sub(MAX_LEGS / 2)..];
        let Some(first) = earlier.first().or(latest.first()) else { return };
        // A shot that keeps to what was issued is stored so, which is short, and which a scene can judge.
        if !latest.is_empty() && self.record.request.as_ref().is_none_or(|issued| issued.traces() != latest) {
            let kind = way::traced(earlier, latest, &self.record.units);
            self.set_request(Request { trace_start: first.start(), kind });
        }
    }

    /// Notes the marks of the step that you explain. A miss is measured from its cones, arcs and blasts.
    pub fn marks(&mut self, marks: &[Mark]) {
        let each = marks.chunks(1).flat_map(|mark| way::thinned(mark, &self.record.units));
        self.record.marks = each.take(MAX_PELLETS).collect();
    }

    /// Notes the marks of all other steps, which are only drawn.
    pub fn other_marks(&mut self, marks: &[Mark]) {
        self.record.other_marks = way::thinned(marks, &self.record.units);
    }

    /// Notes what ended a projectile's flight.
    pub fn stopped_by(&mut self, impact: &Impact, names: &impl Names) {
        self.record.stopped_by = Some(name_of(impact, names));
    }

    /// Notes whom the client claims to have hit, whether or not the referee takes the claim.
    pub fn claim(&mut self, claim: &Claim, names: &impl Names) {
        self.has_claim = true;
        self.record.claimed.get_or_insert_default();
        for &victim in claim.victims().iter().take(MAX_PELLETS) {
            if self.claimed.iter().all(|&(other, _)| other != victim) {
                self.claimed.push((victim, Bullet { pellet: None, victim: names.entity(victim), hitbox: None }));
            }
        }
        let has_volley = self.record.request.as_ref().is_some_and(|known| !matches!(known.kind, RequestKind::Swing(_)));
        if !has_volley && let Some((muzzle, rays)) = claim.rays() {
            self.volley(muzzle, &rays, None);
        }
    }

    /// Notes what a client reports to have hit on its screen: each pellet, victim and hitbox. That is more than a
    /// claim says, and it is there for weapons that make no claims. An empty report says that it saw a miss.
    pub fn seen<'a>(&mut self, hits: impl IntoIterator<Item = (u8, Entity, &'a str)>, names: &impl Names) {
        self.record.claimed.get_or_insert_default();
        for (pellet, victim, hitbox) in hits.into_iter().take(MAX_PELLETS.saturating_sub(self.claimed.len())) {
            self.claimed.retain(|(other, claimed)| *other != victim || claimed.pellet.is_some());
            let bullet = Bullet { pellet: Some(pellet), victim: names.entity(victim), hitbox: Some(hitbox.to_owned()) };
            self.claimed.push((victim, bullet));
        }
    }

    /// As [`seen`](Self::seen), for the word of an engine's own hit test. It replaces that of the client end.
    pub(crate) fn seen_instead<'a>(
        &mut self,
        hits: impl IntoIterator<Item = (u8, Entity, &'a str)>,
        names: &impl Names,
    ) {
        self.claimed.clear();
        self.seen(hits, names);
    }

    /// Notes the server's verdict on each bullet of a claim. Its hits count, unless [`hit`](Self::hit) then says
    /// otherwise.
    pub fn verdicts(&mut self, verdicts: &[Verdict], names: &impl Names) {
        self.has_verdicts = true;
        for (pellet, verdict) in (0..=u8::MAX).zip(verdicts) {
            match verdict {
                Verdict::Hit(hit) => self.hit(pellet, hit, Effect::Counted, names),
                Verdict::Blocked(impact) => self.blocks.push(Contact::new(pellet.into(), impact, Role::Blocked, names)),
                Verdict::Miss => {}
            }
        }
    }

    /// Notes a direct hit that the server found, in place of any earlier one of that pellet on that victim.
    pub fn hit(&mut self, pellet: u8, hit: &Hit, effect: Effect, names: &impl Names) {
        self.found.retain(|found| (found.pellet, found.victim) != (pellet, hit.victim));
        self.found.push(Found { victim: hit.victim, pellet, hit: NamedHit::new(hit, names), effect });
        self.found.truncate(MAX_PELLETS);
    }

    /// Notes the damage of a direct hit.
    pub fn damage(&mut self, victim: Entity, amount: f32, names: &impl Names) {
        if amount.is_finite() && self.record.damage.len() < MAX_PELLETS {
            self.record.damage.push((names.entity(victim), amount));
        }
    }

    /// Notes a victim of a blast, and its `damage` unless that life had ended.
    pub fn splash(&mut self, hit: &Hit, damage: Option<f32>, names: &impl Names) {
        if self.splashed.len() < MAX_PELLETS {
            let damage = damage.map(|amount| if amount.is_finite() { amount } else { 0.0 });
            self.splashed.push(hit.victim);
            self.record.splashes.push(Splash { hit: NamedHit::new(hit, names), damage });
            damage.into_iter().for_each(|amount| self.damage(hit.victim, amount, names));
        }
    }

    /// Notes the teammates whom it has met directly.
    pub(crate) fn spared(&mut self, strikes: &[Strike], names: &impl Names) {
        let direct = strikes.iter().filter(|strike| !strike.is_splash);
        add_names(&mut self.record.teammates, direct.map(|strike| strike.hit.victim), names);
    }

    pub(crate) fn passed_dead(&mut self, dead: &[Entity], names: &impl Names) {
        add_names(&mut self.record.passed_dead, dead.iter().copied(), names);
    }

    /// A later wound of the same victim replaces an earlier one.
    pub(crate) fn wound(&mut self, wound: Wound) {
        self.record.wounds.retain(|other| other.victim != wound.victim);
        self.record.wounds.push(wound);
    }

    pub(crate) fn kill(&mut self, victim: Entity) {
        self.killed.push(victim);
    }

    pub(crate) fn name_kills(&mut self, names: &impl Names) {
        self.record.kills = self.killed.iter().map(|&victim| names.entity(victim)).collect();
    }

    /// Notes that the referee or the rewind refused the shot.
    pub fn foul(&mut self, foul: impl Into<Foul>) {
        let foul = foul.into();
        self.refusal(foul.code(), &foul.to_string());
    }

    /// Notes that your own rules refused the shot, or all of it that has not counted. `words` can follow "because".
    ///
    /// With the codes `dead-shooter`, `overruled` and `behind-cover`, each hit on someone who has no
    /// [`damage`](Self::damage) is [ruled out](super::Agreement::ruled_out), and does not lower the agreement.
    pub fn refusal(&mut self, code: &str, words: &str) {
        self.refusal_code = Some(code.to_owned());
        self.record.refusal = Some(words.to_owned());
    }

    /// The record.
    pub fn finish(mut self) -> ShotRecord {
        self.take_back_refused_hits();
        if self.refusal_code.is_none() && self.found.iter().any(|found| found.effect == Effect::Overruled) {
            self.refusal("overruled", Cause::Overruled.meaning());
        }
        let counted = !self.awaits_claim || self.has_claim || self.refusal_code.is_some();
        let verdict = self.verdict(counted);
        let timing = DamageTiming {
            fired_at: self.fired_at - self.charge_time,
            flight: self.flight_time + self.charge_time,
            full_health: self.full_health,
            longest_wait: self.longest_wait,
        };
        let is_sound =
            (timing.fired_at + timing.flight + timing.longest_wait + f64::from(timing.full_health)).is_finite();
        let found = self.found.into_iter().map(|Found { pellet, hit, effect, .. }| {
            (Bullet { pellet: Some(pellet), victim: hit.character, hitbox: Some(hit.hitbox) }, effect)
        });
        let claimed: Vec<Bullet> = self.claimed.into_iter().map(|(_, bullet)| bullet).collect();
        let mut record = ShotRecord {
            arrived: Some(self.arrived).filter(|arrived| arrived.0.is_finite()).unwrap_or_default(),
            id: self.id,
            rewind_by: self.method,
            ping_ms: self.test_ping_ms.filter(|ping| ping.is_finite()),
            hit_time: self.record.hit_time.or(self.asked_for).filter(|time| time.0.is_finite()),
            rest_refused: if verdict.kind == VerdictKind::Refused { None } else { self.refusal_code },
            verdict,
            counted,
            timing: (is_sound && !self.record.damage.is_empty()).then_some(timing),
            claimed: self.record.claimed.is_some().then_some(claimed),
            found: Some(found.collect()),
            ..self.record
        };
        record.list_victims();
        record
    }

    fn take_back_refused_hits(&mut self) {
        let effect = match self.refusal_code.as_deref().map(Cause::of_refusal) {
            Some(Cause::Overruled) => Effect::Overruled,
            Some(Cause::DeadShooter) => Effect::Unclaimed,
            _ => return,
        };
        for found in self.found.iter_mut().filter(|found| found.effect == Effect::Counted) {
            if self.record.damage.iter().all(|(victim, _)| *victim != found.hit.character) {
                found.effect = effect;
            }
        }
    }

    fn verdict(&self, counted: bool) -> NamedVerdict {
        let hits = self.found.iter().filter(|found| match found.effect {
            Effect::Counted | Effect::Gone => true,
            Effect::Unclaimed => !counted,
            Effect::Overruled => false,
        });
        let contacts = if self.has_verdicts { &self.blocks } else { &self.record.contacts };
        let blocked_by = contacts.iter().find(|contact| contact.role == Role::Blocked).map(|by| by.name.clone());
        let blocked_by = blocked_by.or_else(|| self.record.teammates.first().cloned());
        let verdict = NamedVerdict::of(hits.map(|found| found.hit.clone()).collect(), blocked_by);
        match &self.refusal_code {
            _ if verdict.kind == VerdictKind::Hit => verdict,
            _ if !self.splashed.is_empty() => NamedVerdict { kind: VerdictKind::Splash, ..verdict },
            Some(code) => NamedVerdict::refused(code),
            None => verdict,
        }
    }

    fn set_request(&mut self, request: Request) {
        if request.paths().is_ok_and(|paths| paths.len() <= MAX_PELLETS)
            && Trace::ray(request.trace_start, request.trace_start).is_ok()
        {
            self.record.request = Some(request);
        }
    }
}

impl ShotRecord {
    fn list_victims(&mut self) {
        let claimed = self.claimed.iter().flatten().map(|bullet| bullet.victim.as_str());
        let hit = self.verdict.hits.iter().chain(self.splashes.iter().map(|splash| &splash.hit));
        let mut victims: Vec<String> = Vec::new();
        for name in claimed.chain(hit.map(|hit| hit.character.as_str())) {
            if victims.iter().all(|victim| victim != name) {
                victims.push(name.to_owned());
            }
        }
        if victims.is_empty() {
            victims.extend(self.subject().map(|subject| subject.name.to_owned()));
        }
        self.victims = victims;
    }
}

fn add_names(list: &mut Vec<String>, entities: impl Iterator<Item = Entity>, names: &impl Names) {
    for name in entities.map(|entity| names.entity(entity)) {
        if !list.contains(&name) && list.len() < MAX_PELLETS {
            list.push(name);
        }
    }
}

/// Degrees to the right of the aim, and above it.
fn spread(aim: Vector3<f32>, direction: Vector3<f32>, units: &Units) -> Option<[f32; 2]> {
    let [aim, direction] = [aim, direction].map(|way| units.to_unreal().vector(way).normalize());
    let right = Vector3::z().cross(&aim).try_normalize(0.0).unwrap_or_else(Vector3::y);
    let angles = [direction.dot(&right).atan2(direction.dot(&aim)), direction.dot(&aim.cross(&right)).asin()];
    let degrees = angles.map(|angle| (angle.to_degrees() * 100.0).round() / 100.0);
    degrees.iter().all(|angle| angle.is_finite()).then_some(degrees)
}
