//! Judging a scene's requests.

use hitreg::hecs::Entity;
use hitreg::limits::MAX_WINDOW_SECONDS;
use hitreg::record::{NamedVerdict, Names, ShotNotes, ShotRecord, Units};
use hitreg::{HitTime, Impact, Level, Refusal, Settings, Tick, Timeline, Trace, Verdict, Viewpoint, Window};

use super::request::RequestKind;
use super::scene::{Claim, Scene};

type Confirm = fn(&mut Scene, &Claim) -> Result<Vec<Verdict>, Refusal>;

struct SceneNames<'a>(&'a Scene);

impl Names for SceneNames<'_> {
    fn entity(&self, entity: Entity) -> String {
        self.0.names.get(&entity).map_or("an unknown character", String::as_str).to_owned()
    }

    fn wall(&self, impact: &Impact) -> Option<String> {
        self.0.landmarks.name_of(impact, self.0.mesh.as_ref())
    }
}

impl Scene {
    /// Judges each request, in order, with the code that the RPC handlers use.
    pub fn judge(self) -> impl Iterator<Item = NamedVerdict> {
        self.each(|scene, claim| scene.rule(claim, Self::confirm))
    }

    /// Judges as Unreal's component means to: only the named victims exist, and a trace that touches a head
    /// anywhere along it is a headshot.
    ///
    /// As there, all of the history counts, a later time is judged on the newest frame, and a projectile flies for
    /// `maxRecordTime` unless the scene gives its `maxSimTime`.
    pub fn judge_as_original(mut self) -> impl Iterator<Item = NamedVerdict> {
        let mut settings = Settings::default();
        settings.max_record_time = Window::Seconds(MAX_WINDOW_SECONDS);
        self.timeline = Timeline::new(settings).expect("that is the longest window");
        for claim in &mut self.claims {
            claim.hit_time.0 = claim.hit_time.0.min(self.now.0);
            if let RequestKind::Projectile { ballistics, .. } = &mut claim.request.kind {
                let of_history = self.max_record_time.filter(|&seconds| seconds > 0.0 && !self.has_sim_time);
                ballistics.max_sim_time = of_history.unwrap_or(ballistics.max_sim_time);
            }
        }
        self.each(|scene, claim| scene.rule(claim, Self::confirm_as_original))
    }

    /// Tells whether the request of a number names no shooter, and starts where the character of a name has stood.
    #[cfg(feature = "command")]
    pub(crate) fn likely_shooters(&self) -> impl Fn(usize, &str) -> bool + use<> {
        /// Centimetres from a muzzle to the middle of its owner.
        const REACH: f32 = 200.0;
        let starts: Vec<_> =
            self.claims.iter().map(|claim| claim.shooter.is_none().then_some(claim.request.trace_start)).collect();
        let roots_of = |(&entity, name): (&Entity, &String)| {
            let history = self.world.get::<&hitreg::LagCompensation>(entity).ok()?;
            Some((name.clone(), history.frames().map(|frame| frame.root().translation.vector).collect::<Vec<_>>()))
        };
        let roots: std::collections::HashMap<_, _> = self.names.iter().filter_map(roots_of).collect();
        move |request, name| {
            let places = starts[request].zip(roots.get(name));
            places.is_some_and(|(start, roots)| roots.iter().any(|root| (root - start.coords).norm() < REACH))
        }
    }

    /// As [`judge`](Self::judge), with all that explains each verdict. The scene's newest frame is the arrival.
    pub fn records(self) -> impl ExactSizeIterator<Item = ShotRecord> {
        self.each(Self::record)
    }

    fn each<T>(mut self, judge: fn(&mut Self, &Claim) -> T) -> impl ExactSizeIterator<Item = T> {
        self.timeline.record(&mut self.world, Tick(0), self.now).expect("it is the first tick, at a finite time");
        std::mem::take(&mut self.claims).into_iter().map(move |claim| judge(&mut self, &claim))
    }

    fn viewpoint(&self, claim: &Claim, hit_time: HitTime) -> Result<Viewpoint<'static>, Refusal> {
        let Some(shooter) = &claim.shooter else { return Ok(hit_time.into()) };
        Ok(Viewpoint::of(*self.entities.get(shooter).ok_or(Refusal::UnknownCharacter)?, hit_time))
    }

    fn rule(&mut self, claim: &Claim, confirm: Confirm) -> NamedVerdict {
        let verdicts = confirm(self, claim);
        NamedVerdict::new(verdicts.as_deref().map_err(|&refusal| refusal), &SceneNames(self))
    }

    fn victims(&self, claim: &Claim) -> Result<Vec<Entity>, Refusal> {
        claim.victims.iter().map(|name| self.entities.get(name).copied().ok_or(Refusal::UnknownCharacter)).collect()
    }

    fn confirm(&mut self, claim: &Claim) -> Result<Vec<Verdict>, Refusal> {
        let victims = self.victims(claim)?;
        let viewpoint = self.viewpoint(claim, claim.hit_time.into())?;
        let viewpoint = claim.stepped_from.into_iter().fold(viewpoint, Viewpoint::stepping_from);
        claim.request.confirm(&mut self.timeline.rewind(viewpoint, &self.physics)?, &victims)
    }

    fn confirm_as_original(&mut self, claim: &Claim) -> Result<Vec<Verdict>, Refusal> {
        // For its refusals, where the original would crash.
        self.confirm(claim)?;
        let victims = self.victims(claim)?;
        let is_named = |entity: Entity| victims.contains(&entity);
        let past = self.timeline.past(Viewpoint::from(claim.hit_time).seeing_only(&is_named), Level::EMPTY)?;
        let verdict = |path: &Vec<Trace>| {
            let hits = path.iter().flat_map(|step| past.trace_all(step)).filter_map(Impact::into_hit);
            hits.min_by_key(|hit| !hit.hitbox().is_head()).map_or(Verdict::Miss, Verdict::Hit)
        };
        Ok(claim.request.paths()?.iter().map(verdict).collect())
    }

    fn record(&mut self, claim: &Claim) -> ShotRecord {
        let verdicts = self.confirm(claim);
        let request = &claim.request;
        let names = SceneNames(self);
        let mut notes = ShotNotes::new(request.name(), None, self.timeline.now().unwrap_or_default(), Units::UNREAL);
        let victims = claim.victims.iter().map(|name| self.entities.get(name).copied().unwrap_or(Entity::DANGLING));
        notes.claim(&request.claim(victims.collect()), &names);
        if let Ok(volley) = request.volley() {
            notes.volley(request.trace_start, &volley, request.last_step());
        }
        notes.hit_time(claim.hit_time, claim.stepped_from.map(HitTime::from));
        match verdicts {
            Ok(verdicts) => notes.verdicts(&verdicts, &names),
            Err(refusal) => notes.foul(refusal),
        }
        notes.gather_evidence(|hit_time| self.timeline.past(self.viewpoint(claim, hit_time)?, &self.physics), &names);
        notes.finish()
    }
}
