//! Everyone's bounds at each tick, as a tree. It is a cache of the frames, which only recording writes.
//!
//! Neighbouring ticks' trees nearly always have the same shape, so a trace walks the two ticks of its view together.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::geometry::{Bounds, FourBounds, Probe, take_nearest};

/// Ticks after which characters have moved enough for the tree to be sorted again.
const SORT_EVERY: u32 = 64;
/// The newest ticks, which most shots are for, are given each new shape. The rest keep theirs, so that a sort costs no
/// more with a longer window.
const ROWS_RESHAPED: usize = 40;
/// The nodes that a search tests together. A branch or a wait for memory costs more than a node does.
const BATCH: usize = 16;
/// A tree has no level above the first with this few nodes.
const MAX_TOP_NODES: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Index {
    /// Oldest first.
    rows: VecDeque<Row>,
    /// Oldest first. The last is for new rows.
    shapes: VecDeque<Arc<Shape>>,
    unsorted_ticks: u32,
    /// Kept so that steady recording does not allocate.
    spare_nodes: Vec<FourBounds>,
    by_slot: Vec<Bounds>,
}

#[derive(Debug)]
struct Row {
    shape: Arc<Shape>,
    /// The leaves, then each level above, up to the top.
    nodes: Vec<FourBounds>,
}

#[derive(Clone, Debug, Default)]
struct Shape {
    /// The slot in each lane of the leaves. Neighbours in space are neighbours here.
    order: Vec<u32>,
    /// The lane of each slot.
    lanes: Vec<u32>,
    /// Where each level lies in a row.
    levels: Vec<Range<usize>>,
}

impl Index {
    /// Adds a tick with the `bounds` of each slot, and keeps `rows` ticks in all.
    pub(super) fn push(&mut self, bounds: &[Bounds], rows: usize) {
        while self.rows.len() >= rows
            && let Some(oldest) = self.rows.pop_front()
        {
            self.spare_nodes = oldest.nodes;
        }
        self.unsorted_ticks += 1;
        let shape = match self.shapes.back() {
            Some(shape) if shape.order.len() == bounds.len() && self.unsorted_ticks < SORT_EVERY => Arc::clone(shape),
            _ => self.sort(bounds),
        };
        let mut nodes = std::mem::take(&mut self.spare_nodes);
        shape.fill(&mut nodes, bounds);
        self.rows.push_back(Row { shape, nodes });
    }

    fn sort(&mut self, bounds: &[Bounds]) -> Arc<Shape> {
        self.unsorted_ticks = 0;
        let unused = self.shapes.iter().take_while(|shape| Arc::strong_count(shape) == 1).count();
        let mut shape = self.shapes.drain(..unused).next().unwrap_or_default();
        Arc::make_mut(&mut shape).fit(bounds);
        for row in self.rows.iter_mut().rev().take(ROWS_RESHAPED) {
            self.by_slot.clear();
            self.by_slot.resize(bounds.len(), Bounds::EMPTY);
            for (slots, leaf) in row.shape.order.chunks(4).zip(&row.nodes) {
                slots.iter().zip(leaf.lanes()).for_each(|(&slot, bounds)| self.by_slot[slot as usize] = bounds);
            }
            shape.fill(&mut row.nodes, &self.by_slot);
            row.shape = Arc::clone(&shape);
        }
        self.shapes.push_back(Arc::clone(&shape));
        shape
    }

    /// Calls `meet` with each slot of the first of `rows` that `probe` may reach anywhere between them, roughly nearest
    /// first. `meet` returns how far the search must still go.
    #[inline]
    pub(super) fn search<const N: usize>(
        &self,
        rows: [usize; N],
        probe: &Probe,
        mut within: f32,
        mut meet: impl FnMut(usize) -> f32,
    ) {
        let rows = rows.map(|row| &self.rows[row]);
        let shape = &rows[0].shape;
        if !rows[1..].iter().all(|row| Arc::ptr_eq(&row.shape, shape)) {
            search_leaves(&rows, probe, within, &mut meet);
        } else if let Some(top) = shape.levels.last() {
            let all: [u32; MAX_TOP_NODES] = std::array::from_fn(|node| node as u32);
            let rows = rows.map(|row| &row.nodes[..]);
            shape.descend(&rows, shape.levels.len() - 1, &all[..top.len()], probe, &mut within, &mut meet);
        }
    }
}

/// For rows whose trees differ.
#[cold]
fn search_leaves(rows: &[&Row], probe: &Probe, mut within: f32, meet: &mut dyn FnMut(usize) -> f32) {
    for slot in 0..rows[0].shape.order.len() {
        let bounds_in =
            |row: &&Row| row.shape.lanes.get(slot).map(|&lane| row.nodes[lane as usize / 4].lanes()[lane as usize % 4]);
        let bounds = rows.iter().filter_map(bounds_in).fold(Bounds::EMPTY, |all, bounds| all.union(&bounds));
        if probe.may_reach(&bounds, within) {
            within = meet(slot);
        }
    }
}

impl Shape {
    /// There are never fewer `bounds` than before.
    fn fit(&mut self, bounds: &[Bounds]) {
        self.order.extend(self.order.len() as u32..bounds.len() as u32);
        split(&mut self.order, bounds);
        self.lanes.resize(bounds.len(), 0);
        self.order.iter().zip(0..).for_each(|(&slot, lane)| self.lanes[slot as usize] = lane);
        self.levels.clear();
        let mut start = 0;
        let mut nodes = bounds.len().div_ceil(4);
        while nodes > 0 {
            self.levels.push(start..start + nodes);
            start += nodes;
            nodes = if nodes <= MAX_TOP_NODES { 0 } else { nodes.div_ceil(4) };
        }
    }

    fn fill(&self, nodes: &mut Vec<FourBounds>, by_slot: &[Bounds]) {
        nodes.clear();
        nodes.reserve_exact(self.levels.last().map_or(0, |top| top.end));
        let leaf = |slots: &[u32]| {
            std::array::from_fn(|lane| slots.get(lane).map_or(Bounds::EMPTY, |&slot| by_slot[slot as usize]))
        };
        nodes.extend(self.order.chunks(4).map(|slots| FourBounds::new(leaf(slots))));
        for below in &self.levels[..self.levels.len().saturating_sub(1)] {
            for first in below.clone().step_by(4) {
                let children = &nodes[first..below.end];
                nodes.push(FourBounds::new(std::array::from_fn(|lane| {
                    children.get(lane).map_or(Bounds::EMPTY, FourBounds::whole)
                })));
            }
        }
    }

    /// Searches up to [`BATCH`] `nodes` of one level, and all that lies below them.
    fn descend<const N: usize>(
        &self,
        rows: &[&[FourBounds]; N],
        level: usize,
        nodes: &[u32],
        probe: &Probe,
        within: &mut f32,
        meet: &mut impl FnMut(usize) -> f32,
    ) {
        let start = self.levels[level].start;
        let mut lanes = 0;
        let mut entries = [[0.0; 4]; BATCH];
        for (index, (&node, entries)) in nodes.iter().zip(&mut entries).enumerate() {
            let at = start + node as usize;
            let (bits, enter) = probe.enter_bounds(rows.map(|row| &row[at]), *within);
            lanes |= u64::from(bits) << (4 * index);
            *entries = enter.to_array();
        }
        let child = |lane: usize| nodes[lane / 4] * 4 + lane as u32 % 4;
        if level == 0 {
            while let Some(lane) = take_nearest(&mut lanes, entries.as_flattened(), *within) {
                *within = meet(self.order[child(lane) as usize] as usize);
            }
            return;
        }
        while lanes != 0 {
            let mut children = [0; BATCH];
            let mut count = 0;
            while lanes != 0 && count < BATCH {
                children[count] = child(lanes.trailing_zeros() as usize);
                lanes &= lanes - 1;
                count += 1;
            }
            self.descend(rows, level - 1, &children[..count], probe, within, meet);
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

#[cfg(test)]
mod tests {
    use nalgebra::Point3;

    use super::*;

    #[test]
    fn a_spawn_rebuilds_only_the_newest_rows_and_old_shapes_are_let_go() {
        let mut bounds = vec![Bounds::of_sphere(&Point3::origin(), 1.0); 9];
        let mut index = Index::default();
        (0..10_000).for_each(|_| index.push(&bounds, 3840));
        bounds.push(bounds[0]);
        index.push(&bounds, 3840);
        assert_eq!(index.rows.iter().filter(|row| row.shape.order.len() == 10).count(), 41);
        assert!(index.shapes.len() <= 3840 / 64 + 3, "{}", index.shapes.len());
    }
}
