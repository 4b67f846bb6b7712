//! Going on past the nearest thing: through walls, through limbs, and out of one who stands in the muzzle.

use super::impact::{Hit, Impact};
use super::query::Past;
use crate::geometry::{Contact, Trace};
use crate::history::Sample;

impl Past<'_> {
    /// Follows a bullet that penetrates, and returns what stops it, if anything does.
    ///
    /// `passes` is given each character, piece of cover and wall in turn, with the length of the way through it, and
    /// says whether the bullet goes on. That length is infinite for a solid that it never [leaves](Self::exit). A
    /// character comes once, with the first hitbox that the bullet enters.
    pub fn trace_through(&self, trace: &Trace, mut passes: impl FnMut(&Impact, f32) -> bool) -> Option<Impact> {
        let mut victims = Vec::new();
        for impact in self.trace_all(trace) {
            let impact = self.past_limb(trace, impact);
            if let Impact::Character(hit) = &impact {
                if victims.contains(&hit.victim) {
                    continue;
                }
                victims.push(hit.victim);
            }
            let thickness = self.exit(trace, &impact).map_or(f32::INFINITY, |exit| (exit - impact.location()).norm());
            if !passes(&impact, thickness) {
                return Some(impact);
            }
        }
        None
    }

    /// Whether [the viewpoint](super::Viewpoint::ignoring_behind_start) leaves out a contact with a hitbox of `sample`.
    #[inline]
    pub(crate) fn is_behind_start(&self, trace: &Trace, sample: &Sample, contact: &Contact) -> bool {
        let Some(up) = self.viewpoint.up_for_behind else { return false };
        if contact.distance != 0.0 {
            return false;
        }
        let up = up.cast::<f64>();
        let ahead = trace.direction - up * trace.direction.dot(&up);
        self.viewpoint.since.is_none() && (sample.root().translation.vector.cast() - trace.origin).dot(&ahead) < 0.0
    }

    /// What `impact` counts as, if the viewpoint [sees through](super::Viewpoint::seeing_through) its hitbox.
    #[inline]
    pub(super) fn past_limb(&self, trace: &Trace, impact: Impact) -> Impact {
        match (&impact, self.viewpoint.sheer_group) {
            (Impact::Character(hit), Some(group)) => self.behind(trace, hit, group).unwrap_or(impact),
            _ => impact,
        }
    }

    fn behind(&self, trace: &Trace, hit: &Hit, group: &str) -> Option<Impact> {
        let is_sheer = |other: &Hit| other.victim == hit.victim && other.hitbox().group().eq_ignore_ascii_case(group);
        if !is_sheer(hit) {
            return None;
        }
        let victim = self.sample(hit.victim)?;
        // A projectile's step may end between the two.
        let length = 2.0 * victim.bounds().padded().1.norm();
        let onward = Trace { origin: hit.location.coords.cast(), length, ..*trace };
        let mut impacts = self.trace_all(&onward).into_iter();
        let next = impacts.find(|impact| !matches!(impact, Impact::Character(other) if is_sheer(other)))?;
        next.into_hit().filter(|next| next.victim == hit.victim).map(Impact::Character)
    }
}
