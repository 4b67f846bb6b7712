//! Judging a scene's requests.

use hitreg::hecs::Entity;
use hitreg::{HitTime, Impact, Level, Refusal, Trace, Verdict, Viewpoint};

use super::scene::{Claim, Scene};
use super::shot::ShotRecord;
use super::verdict::NamedVerdict;
use crate::request::RequestKind;

type Confirm = fn(&mut Scene, &Claim) -> Result<Vec<Verdict>, Refusal>;

impl Claim {
    fn viewpoint(&self) -> Viewpoint<'static> {
        self.stepped_from.into_iter().fold(self.hit_time.into(), Viewpoint::stepping_from)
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
        NamedVerdict::of(confirm(self, claim), |entity| self.names[&entity].clone(), self.landmarks, self.mesh.as_ref())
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
        let kind = match claim.request.kind {
            RequestKind::Shotgun(_) => "shotgun",
            RequestKind::Projectile { .. } => "projectile",
            _ => "hitscan",
        };
        let mut record = ShotRecord::new(kind, None, self.timeline.now().unwrap_or_default());
        let verdicts = self.confirm(claim);
        (record.hit_time, record.cause) = (Some(claim.hit_time), verdicts.as_ref().err().map(Refusal::to_string));
        let name_of = |entity: Entity| self.names[&entity].clone();
        record.verdict = NamedVerdict::of(verdicts, name_of, self.landmarks, self.mesh.as_ref());
        let past = self
            .timeline
            .past(claim.viewpoint(), &self.physics)
            .or_else(|_| self.timeline.past(HitTime::Present, &self.physics));
        if let (Ok(past), Ok(victims)) = (past, self.victims(claim)) {
            let evidence = past.evidence(&claim.request.traces(), &victims);
            record.attach(claim.request.clone(), &victims, evidence, name_of);
        }
        record
    }
}
