//! Everyone's bounds at each tick, as a tree. It is a cache of the frames, which only recording writes.
//!
//! Every tick's tree has the same shape, so a trace walks the two ticks of its view together.

use std::collections::VecDeque;

use crate::geometry::{Bounds, FourBounds, Probe, take_nearest};

/// Ticks after which characters have moved enough for the tree to be sorted again.
const SORT_EVERY: u32 = 64;

#[derive(Debug, Default)]
pub(super) struct Index {
    /// Oldest first. Each holds the leaves, then each level above, up to the root.
    rows: VecDeque<Vec<FourBounds>>,
    /// The slot in each lane of the leaves. Neighbours in space are neighbours here.
    order: Vec<u32>,
    /// Where each level starts in a row.
    levels: Vec<usize>,
    unsorted_ticks: u32,
    /// Kept so that steady recording does not allocate.
    spare_row: Vec<FourBounds>,
    old_order: Vec<u32>,
    by_slot: Vec<Bounds>,
}

impl Index {
    /// Adds a tick with the `bounds` of each slot, and keeps `rows` ticks in all.
    pub(super) fn push(&mut self, bounds: &[Bounds], rows: usize) {
        while self.rows.len() >= rows {
            self.spare_row = self.rows.pop_front().unwrap_or_default();
        }
        self.unsorted_ticks += 1;
        if bounds.len() != self.order.len() || self.unsorted_ticks >= SORT_EVERY {
            self.sort(bounds);
        }
        fill(&mut self.spare_row, &self.order, &self.levels, bounds);
        self.rows.push_back(std::mem::take(&mut self.spare_row));
    }

    fn sort(&mut self, bounds: &[Bounds]) {
        self.unsorted_ticks = 0;
        self.old_order.clone_from(&self.order);
        self.order.extend(self.order.len() as u32..bounds.len() as u32);
        split(&mut self.order, bounds);
        self.levels.clear();
        let (mut start, mut nodes) = (0, bounds.len().div_ceil(4));
        while nodes > 0 {
            self.levels.push(start);
            (start, nodes) = (start + nodes, if nodes == 1 { 0 } else { nodes.div_ceil(4) });
        }
        self.by_slot.clear();
        self.by_slot.resize(bounds.len(), Bounds::EMPTY);
        for row in &mut self.rows {
            for (slots, leaf) in self.old_order.chunks(4).zip(row.iter()) {
                slots.iter().zip(leaf.lanes()).for_each(|(&slot, bounds)| self.by_slot[slot as usize] = bounds);
            }
            fill(row, &self.order, &self.levels, &self.by_slot);
        }
    }

    /// Calls `meet` with each slot that `probe` may reach between two rows, roughly nearest first.
    /// `meet` returns how far the search must still go.
    #[inline]
    pub(super) fn search(&self, rows: [usize; 2], probe: &Probe, mut within: f32, mut meet: impl FnMut(usize) -> f32) {
        if let Some(root) = self.levels.len().checked_sub(1) {
            self.descend(rows.map(|row| &self.rows[row][..]), (root, 0), probe, &mut within, &mut meet);
        }
    }

    fn descend(
        &self,
        rows: [&[FourBounds]; 2],
        (level, node): (usize, usize),
        probe: &Probe,
        within: &mut f32,
        meet: &mut impl FnMut(usize) -> f32,
    ) {
        let at = self.levels[level] + node;
        let (mut lanes, entries) = probe.enter_bounds(&rows[0][at].union(&rows[1][at]), *within);
        while let Some(lane) = take_nearest(&mut lanes, entries.as_array(), *within) {
            match level.checked_sub(1) {
                Some(below) => self.descend(rows, (below, node * 4 + lane), probe, within, meet),
                None => *within = meet(self.order[node * 4 + lane] as usize),
            }
        }
    }
}

fn fill(row: &mut Vec<FourBounds>, order: &[u32], levels: &[usize], by_slot: &[Bounds]) {
    row.clear();
    row.reserve_exact(levels.last().map_or(0, |root| root + 1));
    let leaf = |slots: &[u32]| {
        std::array::from_fn(|lane| slots.get(lane).map_or(Bounds::EMPTY, |&slot| by_slot[slot as usize]))
    };
    row.extend(order.chunks(4).map(|slots| FourBounds::new(leaf(slots))));
    for below in levels.windows(2) {
        for first in (below[0]..below[1]).step_by(4) {
            let children = &row[first..below[1]];
            row.push(FourBounds::new(std::array::from_fn(|lane| {
                children.get(lane).map_or(Bounds::EMPTY, FourBounds::whole)
            })));
        }
    }
}

/// Halves `slots` along their widest axis, at powers of two, so that each node's children are close together.
fn split(slots: &mut [u32], bounds: &[Bounds]) {
    if slots.len() <= 4 {
        return;
    }
    let middle = |slot: &u32, axis: usize| bounds[*slot as usize].middle(axis);
    let width = |axis: usize| {
        let along = || slots.iter().map(|slot| middle(slot, axis));
        along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)
    };
    let (axis, _) = (0..3).map(|axis| (axis, width(axis))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let half = slots.len().next_power_of_two() / 2;
    slots.select_nth_unstable_by(half, |a, b| middle(a, axis).total_cmp(&middle(b, axis)));
    let (first, second) = slots.split_at_mut(half);
    split(first, bounds);
    split(second, bounds);
}
