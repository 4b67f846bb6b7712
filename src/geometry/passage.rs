//! Where a trace enters and leaves a solid, each time that it does.

use std::collections::BTreeMap;

use super::composite::{Composite, Piece};
use super::contact::Contact;
use super::solid::Solid;
use super::trace::Trace;
use super::triangle::{SEAM, face_normal};
use crate::limits::MAX_COORDINATE;

/// One wall of a solid.
#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub(crate) entry: Contact,
    /// The distance at which the trace, continued, is clear of it. Infinite if it never is.
    pub(crate) exit: f64,
    /// For triangles: whether it came at their fronts or at their backs, unless it met both.
    facing: Option<bool>,
}

impl Solid<'_> {
    /// Each wall that `trace` enters, in order.
    ///
    /// Pieces that touch or overlap are one wall. A mesh has no inside, so its triangles pair up as brackets do, and one
    /// that is left over has no thickness. Which way is in comes from the first triangle, so either winding works.
    pub(crate) fn passages(&self, trace: &Trace) -> Vec<Passage> {
        let touches = self.touches(trace);
        let inward = touches.iter().find_map(|touch| touch.facing);
        let mut passages: Vec<Passage> = Vec::new();
        let mut entered: Vec<usize> = Vec::new();
        for touch in touches {
            let is_inward = touch.facing.map(|facing| Some(facing) == inward);
            if let Some(opening) = entered.pop_if(|_| is_inward == Some(false)) {
                passages.truncate(opening + 1);
                passages[opening].exit = touch.exit;
            } else {
                entered.extend((is_inward == Some(true)).then_some(passages.len()));
                passages.push(touch);
            }
        }
        passages.retain(|passage| passage.entry.distance <= trace.length);
        passages
    }

    /// The stretches of the endless line along which it touches this, in order.
    fn touches(&self, trace: &Trace) -> Vec<Passage> {
        let sphere = self.shape.compute_local_bounding_sphere();
        let size = f64::from(sphere.center.length() + sphere.radius).min(MAX_COORDINATE.into());
        let length = (self.centre() - trace.origin).norm() + 2.0 * (size + trace.radius);
        let onward = Trace { length, ..*trace };
        let back = Trace { origin: trace.origin + trace.direction * length, direction: -trace.direction, ..onward };
        let exits = self.contacts(&back);
        let exit_of = |entry: &Contact| match exits.get(&entry.piece) {
            Some(exit) if exit.distance == 0.0 => f64::INFINITY,
            exit => exit.map_or(entry.distance, |exit| (length - exit.distance).max(entry.distance)),
        };
        let touch = |entry: Contact| Passage { entry, exit: exit_of(&entry), facing: self.facing(&entry, trace) };
        let mut touches: Vec<Passage> = self.contacts(&onward).into_values().map(touch).collect();
        touches.sort_by(|a, b| a.entry.distance.total_cmp(&b.entry.distance));
        touches.dedup_by(|later, earlier| {
            let is_joined = later.entry.distance <= earlier.exit + 4.0 * SEAM * size;
            if is_joined {
                earlier.exit = earlier.exit.max(later.exit);
                if earlier.facing != later.facing {
                    earlier.facing = None;
                }
            }
            is_joined
        });
        touches
    }

    /// The first contact with each piece.
    pub(crate) fn contacts(&self, trace: &Trace) -> BTreeMap<Option<u32>, Contact> {
        let mut contacts = BTreeMap::new();
        self.search(trace, trace.length, |contact| {
            contacts.insert(contact.piece, contact);
            trace.length
        });
        contacts
    }

    fn facing(&self, contact: &Contact, trace: &Trace) -> Option<bool> {
        let Piece::Triangle(corners) = Composite::of(self.shape)?.piece(contact.piece?)? else { return None };
        Some((self.pose.rotation.cast() * face_normal(&corners)?).dot(&trace.direction) < 0.0)
    }
}
