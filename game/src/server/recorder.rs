//! Following each shot from its trigger to its verdict, to record it. Every hook does nothing if there is no case.

use hitreg::nalgebra::Vector3;
use hitreg::{HitTime, Trace};

use super::caller::Caller;
use super::case::{Case, Moment};
use super::drafting::name_of_player;
use super::events::ServerEvent;
use crate::protocol::{Facing, PlayerId, Reason, Reply, ShotId, Trigger};
use crate::record::VerdictKind;
use crate::weapons::Volley;

impl Caller<'_> {
    pub(super) fn open_case(
        &mut self,
        shot: ShotId,
        trigger: Trigger,
        facing: Facing,
        hit_time: Result<HitTime, Reason>,
    ) {
        if self.game.keeps_records {
            let moment = hit_time.ok().map(|hit_time| Moment { hit_time, step: 0, drawn: self.player.drawn });
            let case = Case {
                trigger,
                facing,
                volley: None,
                claimed: None,
                moment,
                least_gap: f32::MAX,
                draft: None,
                is_audited: false,
            };
            self.player.cases.insert(shot, case);
        }
    }

    pub(super) fn note_volley(&mut self, shot: ShotId, volley: &Volley) {
        self.player.cases.entry(shot).and_modify(|case| case.volley = Some(volley.clone()));
    }

    pub(super) fn note_moment(&mut self, shot: ShotId, hit_time: HitTime, step: u32) {
        let moment = Some(Moment { hit_time, step, drawn: self.player.drawn });
        self.player.cases.entry(shot).and_modify(|case| (case.moment, case.draft) = (moment, None));
    }

    pub(super) fn note_claim(
        &mut self,
        shot: ShotId,
        victims: &[PlayerId],
        hit_time: Result<HitTime, Reason>,
        step: u32,
    ) {
        self.player.cases.entry(shot).and_modify(|case| (case.claimed, case.draft) = (Some(victims.to_vec()), None));
        hit_time.into_iter().for_each(|hit_time| self.note_moment(shot, hit_time, step));
    }

    /// A projectile is explained by the step that hits, or else by the one that comes nearest to anyone.
    pub(super) fn note_step(&mut self, shot: ShotId, index: u32, step: &Trace, hit_time: HitTime, is_hit: bool) {
        let Some((case, past)) = self.player.cases.get(&shot).and_then(|case| Some((case, self.past(hit_time).ok()?)))
        else {
            return;
        };
        let middle = step.start().lerp(&step.end(), 0.5) - Vector3::z() * 100.0;
        let characters = past.samples().filter(|sample| self.game.stage.player(sample.entity()).is_some());
        let gap =
            characters.map(|sample| (sample.root().translation.vector - middle.coords).norm()).fold(f32::MAX, f32::min);
        if is_hit || gap < case.least_gap {
            self.note_moment(shot, hit_time, index);
            self.player.cases.entry(shot).and_modify(|case| case.least_gap = gap);
        } else {
            self.draft(shot);
        }
    }

    pub(super) fn note_audit(&mut self, shot: ShotId, refusal: Option<Reason>) {
        if let Some(case) = self.draft(shot) {
            case.is_audited = true;
            case.draft.iter_mut().zip(refusal).for_each(|(draft, reason)| draft.refuse(reason));
        }
    }

    pub(super) fn close_unclaimed_cases(&mut self) {
        while let Some((&shot, _)) = self.player.cases.iter().find(|(_, case)| case.is_audited) {
            self.close_case(shot, None);
        }
    }

    pub(super) fn close_case(&mut self, shot: ShotId, reply: Option<&Reply>) {
        self.draft(shot);
        let Some(mut record) = self.player.cases.remove(&shot).and_then(|case| case.draft) else { return };
        match reply {
            Some(&Reply::Refused(reason)) => record.refuse(reason),
            Some(Reply::Hit(damage)) => {
                if damage.iter().all(|damage| damage.splash) {
                    record.verdict.kind = VerdictKind::Splash;
                }
                let dealt = damage.iter().filter(|damage| !damage.gone);
                record.damage = dealt.map(|damage| (name_of_player(damage.hit.victim), damage.amount)).collect();
            }
            _ => {}
        }
        record.counted = reply.is_some();
        self.game.report(ServerEvent::Recorded(Box::new(record)));
    }

    fn draft(&mut self, shot: ShotId) -> Option<&mut Case> {
        let mut case = self.player.cases.remove(&shot)?;
        if case.draft.is_none() {
            case.draft = Some(self.game.draft(&case, self.player.id, self.viewer()));
        }
        Some(self.player.cases.entry(shot).or_insert(case))
    }
}
