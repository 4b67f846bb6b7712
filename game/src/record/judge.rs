//! Judging a scene's requests.

use hitreg::hecs::Entity;
use hitreg::record::{NamedVerdict, Names, ShotNotes, ShotRecord, Units};
use hitreg::{HitTime, Impact, Level, Refusal, Trace, Verdict, Viewpoint};

use super::scene::{Claim, Scene};

type Confirm = fn(&mut Scene, &Claim) -> Result<Vec<Verdict>, Refusal>;

impl Claim {
    fn viewpoint(&self) -> Viewpoint<'static> {
        self.stepped_from.into_iter().fold(self.hit_time.into(), Viewpoint::stepping_from)
    }
}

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
    pub fn judge_as_original(self) -> impl Iterator<Item = NamedVerdict> {
        self.each(|scene, claim| scene.rule(claim, Self::confirm_as_original))
    }

    /// As [`judge`](Self::judge), with all that explains each verdict. The scene's newest frame is the arrival.
    pub fn records(self) -> impl ExactSizeIterator<Item = ShotRecord> {
        self.each(Self::record)
    }

    fn each<T>(mut self, judge: fn(&mut Self, &Claim) -> T) -> impl ExactSizeIterator<Item = T> {
        std::mem::take(&mut self.claims).into_iter().map(move |claim| judge(&mut self, &claim))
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
        claim.request.confirm(&mut self.timeline.rewind(claim.viewpoint(), &self.physics)?, &victims)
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
        let (request, names) = (&claim.request, SceneNames(self));
        let mut notes = ShotNotes::new(request.name(), None, self.timeline.now().unwrap_or_default(), Units::UNREAL);
        let victims = claim.victims.iter().map(|name| self.entities.get(name).copied().unwrap_or(Entity::DANGLING));
        notes.claim(&request.claim(victims.collect()), &names);
        if let Ok(volley) = request.volley() {
            notes.volley(request.trace_start, &volley, request.last_step());
        }
        notes.moment(claim.hit_time, claim.stepped_from.map(HitTime::from));
        match verdicts {
            Ok(verdicts) => notes.verdicts(&verdicts, &names),
            Err(refusal) => notes.foul(refusal),
        }
        notes.look(|hit_time| self.timeline.past(hit_time, &self.physics), &names);
        notes.finish()
    }
}
