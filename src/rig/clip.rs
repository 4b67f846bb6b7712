//! Sampling keyframes.

use std::sync::Arc;

use nalgebra::{UnitQuaternion, Vector4};

use super::skeleton::{Local, find_name, slerp};
use crate::reading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "gltf"), allow(dead_code))]
pub(super) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the tangent in, the value, and the tangent out.
    Cubic,
}

/// One property of one bone. A vector leaves `w` unused.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    /// In order, and not empty.
    pub(super) times: Arc<[f32]>,
    pub(super) values: Arc<[Vector4<f32>]>,
    pub(super) interpolation: Interpolation,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Track {
    pub(super) translation: Option<Channel>,
    pub(super) rotation: Option<Channel>,
    pub(super) scale: Option<Channel>,
}

#[derive(Clone, Debug)]
pub(super) struct Clip {
    pub(super) name: String,
    /// From time 0, wherever its first key is.
    pub(super) length: f32,
    /// By node, in order, for those that it moves.
    pub(super) tracks: Vec<(usize, Track)>,
}

impl Channel {
    /// The channel's values, without tangents.
    pub(super) fn keys(&self) -> impl Iterator<Item = &Vector4<f32>> {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        self.values.iter().skip(is_cubic.into()).step_by(if is_cubic { 3 } else { 1 })
    }

    fn sample(&self, time: f32, blend: impl Fn(&Vector4<f32>, &Vector4<f32>, f32) -> Vector4<f32>) -> Vector4<f32> {
        let value =
            |key: usize| &self.values[if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() {
            return *value(next.saturating_sub(1));
        }
        let span = self.times[next] - self.times[next - 1];
        let from = value(next - 1);
        let to = value(next);
        let t = (time - self.times[next - 1]) / span;
        match self.interpolation {
            Interpolation::Step => *from,
            Interpolation::Linear => blend(from, to, t),
            Interpolation::Cubic => {
                let leaving = self.values[3 * next - 1];
                let arriving = self.values[3 * next];
                let rest = 1.0 - t;
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * rest - arriving * t) * (span * t * rest)
            }
        }
    }
}

impl Clip {
    /// The time of the keys, `seconds` after it began to loop.
    pub(super) fn looped(&self, seconds: f64) -> f32 {
        let into = seconds.rem_euclid(self.length.into()) as f32;
        if into.is_nan() { 0.0 } else { into }
    }

    pub(super) fn track(&self, node: usize) -> Option<&Track> {
        self.tracks.binary_search_by_key(&node, |&(node, _)| node).ok().map(|index| &self.tracks[index].1)
    }

    #[inline]
    pub(super) fn sample(&self, node: usize, rest: &Local, time: f32) -> Local {
        let Some(Track { translation, rotation, scale }) = self.track(node) else { return *rest };
        let vector = |channel: &Channel| channel.sample(time, Vector4::lerp).xyz();
        let unit = |coords: &Vector4<f32>| UnitQuaternion::new_unchecked((*coords).into());
        let turn = |channel: &Channel| channel.sample(time, |from, to, t| slerp(&unit(from), &unit(to), t).coords);
        Local {
            translation: translation.as_ref().map_or(rest.translation, vector),
            rotation: rotation
                .as_ref()
                .and_then(|channel| UnitQuaternion::try_new(turn(channel).into(), 1e-6))
                .unwrap_or(rest.rotation),
            scale: scale.as_ref().map_or(rest.scale, vector),
        }
    }
}

/// By name, or else by index.
pub(super) fn find_clip(clips: &[Clip], name: &str) -> Result<usize, String> {
    let names = clips.iter().map(|clip| clip.name.as_str());
    let found = find_name(names.clone(), name).or(name.parse().ok().filter(|&index| index < clips.len()));
    found.ok_or_else(|| reading::unknown("clip", name, names))
}
