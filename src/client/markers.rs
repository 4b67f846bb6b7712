//! Finding the hit markers that the server's replies deny.

use std::collections::BTreeMap;

use super::events::Event;
use crate::protocol::{BulletHit, PlayerId, Reply, ShotId};

/// The latest shots, whose replies may still come.
const MAX_SHOTS: usize = 1024;

#[derive(Default)]
pub(super) struct Markers(BTreeMap<ShotId, Marked>);

/// A projectile that is flown in the present can have its reply before it is seen to hit.
enum Marked {
    Seen(Vec<BulletHit>),
    Judged(Reply),
}

impl Markers {
    pub(super) fn note_seen(&mut self, shot: ShotId, hits: &[BulletHit]) -> Option<Event> {
        match self.entry(shot) {
            Marked::Seen(seen) => {
                seen.extend(hits);
                None
            }
            Marked::Judged(reply) => denial(shot, hits, reply),
        }
    }

    /// Only the first reply about a shot counts.
    pub(super) fn note_reply(&mut self, shot: ShotId, reply: &Reply) -> Option<Event> {
        let marked = self.entry(shot);
        let Marked::Seen(seen) = marked else { return None };
        let denial = denial(shot, seen, reply);
        *marked = Marked::Judged(reply.clone());
        denial
    }

    fn entry(&mut self, shot: ShotId) -> &mut Marked {
        if self.0.len() > MAX_SHOTS {
            self.0.pop_first();
        }
        self.0.entry(shot).or_insert(Marked::Seen(Vec::new()))
    }
}

fn denial(shot: ShotId, seen: &[BulletHit], reply: &Reply) -> Option<Event> {
    let damage = if let Reply::Hit(damage) = reply { &damage[..] } else { &[] };
    let direct = damage.iter().filter(|damage| !damage.splash);
    // The pellets that follow a killing one are `gone`, and their shot has counted all the same.
    let is_hurt = |victim: PlayerId| direct.clone().any(|damage| damage.hit.victim == victim && !damage.gone);
    let is_confirmed = |seen: &BulletHit| {
        direct.clone().any(|damage| (damage.hit.pellet, damage.hit.victim) == (seen.pellet, seen.victim))
    };
    let counted = |seen: &BulletHit| is_confirmed(seen) && is_hurt(seen.victim);
    let hits: Vec<BulletHit> = seen.iter().copied().filter(|seen| !counted(seen)).collect();
    (!hits.is_empty()).then(|| Event::Denied { shot, hits, reply: reply.clone() })
}
