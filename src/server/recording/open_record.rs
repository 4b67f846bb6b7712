//! One shot that is being recorded.

use hecs::Entity;

use super::drawn::Drawn;
use super::rerun::Rerun;
use super::way::{Moment, Way};
use crate::evidence::{Drawing, Stop};
use crate::layout::{Hitbox, Layout};
use crate::protocol::{BulletHit, PlayerId, Sighting};
use crate::record::{Effect, ShotNotes, ShotRecord, Wound};
use crate::referee::{Claim, Foul, Shot};
use crate::scene::{Scene, Shooter};
use crate::server::judge::Judgement;
use crate::server::settling::{KILLS_WITHIN, Settlement};
use crate::time::{HitTime, ServerTime};
use crate::weapons::{Volley, Weapon};

pub(super) struct OpenRecord {
    pub(super) notes: ShotNotes,
    pub(super) progress: Progress,
    /// The command in which its client's shot ends, at the latest.
    pub(super) over_at: u32,
    /// Whether either end has found a hit, which a claim may still name.
    pub(super) has_hit: bool,
    pub(super) may_kill_until: ServerTime,
    pub(super) rerun: Option<Rerun>,
    pub(super) lasts: bool,
    shooter: Shooter,
    /// As it was fired, or as it was claimed.
    shot: Option<(Shot, Moment)>,
    way: Way,
    /// The first victim that its client reported, and the step of the rerun in which it did.
    sighted: Option<(Entity, usize)>,
    has_claim: bool,
    is_confirmed: bool,
    has_counted: bool,
    is_refused: bool,
    /// What the notes have last looked at.
    shown: Option<Source>,
    drawn: Option<Drawn>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Flying,
    /// The server has traced all of it by this command and time, and a claim may follow.
    Traced(u32, ServerTime),
    Answered,
}

/// What a shot is explained by.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// The shot has no steps, or its claim names one.
    Shot,
    Step(usize),
    /// The server has refused to fly it.
    RerunStep(usize),
}

impl OpenRecord {
    pub(super) fn new(scene: Scene, shooter: Shooter, player: PlayerId, weapon: usize, command: u32) -> Self {
        let weapon = scene.rulebook.weapons.get(weapon);
        let weapon_name = weapon.map_or("unknown", |weapon| &weapon.name);
        let name = scene.scenery.name(player.into());
        let mut notes = ShotNotes::new(weapon_name, Some(&name), scene.now, scene.rulebook.units().clone());
        notes.method = Some(scene.rulebook.rewind_by.to_string());
        notes.id = Some(command);
        notes.test_ping_ms = scene.rulebook.test_ping_ms;
        notes.fired_at = f64::from(command) * scene.rulebook.tick_seconds();
        notes.full_health = scene.rulebook.full_health;
        notes.longest_wait = weapon.map_or(0.0, Weapon::longest_wait);
        let lifetime = weapon.map_or(0.0, Weapon::flight_seconds);
        // A second more, for reports that had to wait their turn.
        let steps = if lifetime > 0.0 { (lifetime + 1.0) * scene.rulebook.tick_rate } else { 0.0 };
        Self {
            notes,
            progress: Progress::Flying,
            over_at: command.saturating_add(steps as u32),
            has_hit: false,
            may_kill_until: ServerTime(f64::NEG_INFINITY),
            rerun: None,
            lasts: lifetime > 0.0,
            shooter,
            shot: None,
            way: Way::default(),
            sighted: None,
            has_claim: false,
            is_confirmed: false,
            has_counted: false,
            is_refused: false,
            shown: None,
            drawn: None,
        }
    }

    pub(super) fn hear_sighting(&mut self, scene: Scene, sighting: &Sighting, command: u32) {
        let entity_of = |hit: &BulletHit| scene.stage.entity(hit.victim).unwrap_or(Entity::DANGLING);
        let name_of = |hit: &BulletHit| hitbox_name(scene, entity_of(hit), hit.hitbox.into());
        self.notes.seen(sighting.hits.iter().map(|hit| (hit.pellet, entity_of(hit), name_of(hit))), &scene);
        if let (None, Some(first)) = (self.sighted, sighting.hits.first()) {
            // The rerun has yet to take this command's step.
            let step = self.rerun.as_ref().and_then(|rerun| rerun.way.latest()).map_or(0, |latest| latest + 1);
            self.sighted = Some((entity_of(first), step));
            self.has_hit = true;
            self.way.forget_gaps();
            // A picture whose moment has passed is better than one of the present.
            let is_open = |moment: Moment| moment.past(scene).is_ok();
            self.shown = self.shown.filter(|&shown| !self.moment_of(shown).is_some_and(is_open));
        }
        if sighting.is_over {
            self.over_at = self.over_at.min(command);
        }
    }

    /// Only the first counts, and only for rays, since a flight meets many pictures.
    pub(super) fn hear_drawing(&mut self, scene: Scene, victim: PlayerId, drawing: &Drawing) {
        let (Some((shot, moment)), Some(victim), None) = (&self.shot, scene.stage.entity(victim), &self.drawn) else {
            return;
        };
        let (Volley::Rays(rays), true) = (&shot.volley, drawing.is_sound()) else { return };
        self.drawn = Drawn::compare(scene, *moment, shot.muzzle, victim, drawing);
        if let (Some(Stop::Hitbox(index, _)), [_]) = (drawing.stop, &rays[..]) {
            self.notes.seen_instead([(0, victim, hitbox_name(scene, victim, index))], &scene);
            self.shown = None;
        }
    }

    pub(super) fn hear_shot(&mut self, scene: Scene, shot: &Shot) {
        self.notes.shot(shot);
        self.notes.charge_time = shot.held.min(scene.rulebook.weapons[shot.weapon].charge_time);
        self.shot = Some((shot.clone(), Moment::of(scene, self.shooter, shot)));
    }

    pub(super) fn shooter(&self) -> Shooter {
        self.shooter
    }

    pub(super) fn hear_step(&mut self, scene: Scene, shooter: Shooter, shot: &Shot, judgement: &Judgement) {
        let moment = Moment::of(scene, shooter, shot);
        self.way.add(moment, &judgement.outcome);
        self.notes.spared(&judgement.outcome.spared, &scene);
        // A shooter sees who is dead when they fire, but not who will be when a flight gets there.
        if self.lasts {
            self.notes.passed_dead(&moment.dead_in_way(scene, &judgement.outcome), &scene);
        }
        for strike in judgement.outcome.strikes.iter().filter(|strike| shot.is_claimed && !strike.is_splash) {
            self.notes.hit(strike.pellet, &strike.hit, Effect::Unclaimed, &scene);
            self.has_hit = true;
        }
    }

    /// Only the first claim is of this shot.
    pub(super) fn hear_claim(&mut self, scene: Scene, claim: &Claim) {
        if !std::mem::replace(&mut self.has_claim, true) {
            if !claim.named.is_empty() {
                let hits =
                    claim.named.iter().map(|hit| (hit.pellet, hit.victim, hitbox_name(scene, hit.victim, hit.hitbox)));
                self.notes.seen_instead(hits, &scene);
            }
            self.notes.claim(claim, &scene);
            self.shown = None;
        }
    }

    pub(super) fn hear_confirmation(&mut self, scene: Scene, shooter: Shooter, shot: &Shot, judgement: &Judgement) {
        self.shooter = shooter;
        self.hear_shot(scene, shot);
        self.is_confirmed = true;
        self.notes.verdicts(&judgement.verdicts, &scene);
        for strike in &judgement.outcome.spared {
            self.notes.hit(strike.pellet, &strike.hit, Effect::Overruled, &scene);
        }
        self.notes.spared(&judgement.outcome.spared, &scene);
    }

    pub(super) fn hear_damage(&mut self, scene: Scene, settlement: &Settlement, wounds: Vec<Wound>) {
        for wound in wounds {
            self.notes.wound(wound);
            self.may_kill_until = ServerTime(scene.now.0 + KILLS_WITHIN);
        }
        settlement.overruled().for_each(|strike| self.notes.hit(strike.pellet, &strike.hit, Effect::Overruled, &scene));
        for (strike, damage, _) in &settlement.damage {
            self.has_counted = true;
            self.notes.flight_time = f64::from(damage.step) * scene.rulebook.tick_seconds();
            let amount = (!damage.gone).then_some(damage.amount);
            match amount {
                _ if damage.splash => self.notes.splash(&strike.hit, amount, &scene),
                None => self.notes.hit(strike.pellet, &strike.hit, Effect::Gone, &scene),
                Some(amount) => {
                    self.notes.hit(strike.pellet, &strike.hit, Effect::Counted, &scene);
                    self.notes.damage(strike.hit.victim, amount, &scene);
                }
            }
        }
    }

    pub(super) fn hear_reply(&mut self, refusal: Option<Foul>) {
        self.progress = Progress::Answered;
        if let Some(reason) = refusal {
            self.notes.refusal(reason.code(), &reason.to_string());
            // The game's own rules refuse a shot only after the server has flown it.
            self.is_refused = !self.has_counted && !matches!(reason, Foul::Overruled | Foul::BehindCover);
        }
    }

    /// Takes the picture, unless a better one may come before this one's moment leaves the history.
    pub(super) fn gather_evidence(&mut self, scene: Scene, is_over: bool) {
        let source = self.source(scene);
        let moment = self.moment_of(source);
        let may_improve = match source {
            Source::Shot => self.progress != Progress::Answered && self.lasts,
            Source::Step(step) => self.progress == Progress::Flying && self.way.latest() == Some(step),
            Source::RerunStep(_) => self.sighted.is_none(),
        };
        let age = moment.and_then(|moment| moment.time(scene)).map_or(0.0, |time| scene.now.0 - time.0);
        let is_fading = age + 2.0 * scene.rulebook.tick_seconds() > scene.rulebook.window_seconds();
        let must_hurry = is_fading && matches!(source, Source::Step(_));
        if self.shown == Some(source) || (may_improve && !is_over && !must_hurry) {
            return;
        }
        self.shown = Some(source);
        if let Some(((shot, _), moment)) = self.shot.as_ref().zip(moment) {
            moment.note(scene, shot, &mut self.notes);
        }
        match (source, &self.rerun) {
            (Source::Step(step), _) => self.way.note(step, &mut self.notes),
            (Source::RerunStep(step), Some(rerun)) => rerun.way.note(step, &mut self.notes),
            _ if !self.lasts && self.way.latest().is_some() => self.way.note_marks(0, &mut self.notes),
            _ => {}
        }
        let shooter = moment.map_or(self.shooter, |moment| moment.shooter);
        self.notes.gather_evidence(|hit_time| scene.past(shooter, hit_time), &scene);
        if let Some(screen) = self.moment_on_screen(source).and_then(|moment| moment.past(scene).ok()) {
            self.notes.gather_screen(&screen);
        }
    }

    fn source(&mut self, scene: Scene) -> Source {
        let rerun_step = self.rerun.as_ref().and_then(|rerun| rerun.way.latest());
        match rerun_step {
            _ if self.is_confirmed => Source::Shot,
            Some(latest) if self.is_refused => {
                Source::RerunStep(self.sighted.map_or(latest, |(_, step)| step.min(latest)))
            }
            _ => self
                .way
                .explaining_step(scene, self.sighted.map(|(victim, _)| victim))
                .map_or(Source::Shot, Source::Step),
        }
    }

    fn moment_of(&self, source: Source) -> Option<Moment> {
        match source {
            Source::Step(step) => self.way.moment(step),
            Source::RerunStep(step) if self.lasts => self.rerun.as_ref()?.way.moment(step),
            _ => self.shot.as_ref().map(|&(_, moment)| moment),
        }
    }

    /// The view in which its client saw it hit, or else drew the same step.
    fn moment_on_screen(&self, source: Source) -> Option<Moment> {
        let way = &self.rerun.as_ref()?.way;
        let same_step = if let Source::Step(step) = source { step } else { usize::MAX };
        let step = self.sighted.map_or(same_step, |(_, step)| step).min(way.latest()?);
        way.moment(step).filter(|moment| matches!(moment.hit_time, HitTime::View(_)))
    }

    /// The record of all that is known so far.
    pub(super) fn record(&self, scene: Scene) -> ShotRecord {
        self.finish(scene, self.notes.clone())
    }

    pub(super) fn into_record(mut self, scene: Scene) -> ShotRecord {
        let notes = std::mem::replace(&mut self.notes, ShotNotes::new("", None, scene.now, Default::default()));
        self.finish(scene, notes)
    }

    fn finish(&self, scene: Scene, mut notes: ShotNotes) -> ShotRecord {
        match (self.shown, &self.rerun) {
            (Some(Source::Step(step)), _) => notes.other_marks(&self.way.other_marks(step)),
            (Some(Source::RerunStep(step)), Some(rerun)) => notes.other_marks(&rerun.way.other_marks(step)),
            _ => {}
        }
        let is_projectile = self.shot.as_ref().is_some_and(|(shot, _)| matches!(shot.volley, Volley::Projectile(_)));
        if is_projectile && let Some(impact) = self.way.last_impact() {
            notes.stopped_by(impact, &scene);
        }
        if let Some(hits) = self.rerun.as_ref().and_then(|rerun| rerun.hits.as_ref()) {
            notes.retraced(hits, &scene);
        }
        if let Some(drawn) = &self.drawn {
            notes.drawn(drawn.victim, &drawn.boxes, &drawn.difference);
        }
        notes.name_kills(&scene);
        notes.finish()
    }
}

fn hitbox_name(scene: Scene<'_>, victim: Entity, index: usize) -> &str {
    let hitboxes = scene.stage.timeline.recording.layout_of(victim).map_or(&[][..], Layout::hitboxes);
    hitboxes.get(index).map_or("unknown", Hitbox::name)
}
