//! A sphere that holds a rig's hitboxes in every pose: at any time of any clip, in any cross-fade, at any pitch.
//!
//! Each bone's origin stays within a sphere that follows from its parent's. A parent that hardly turns carries the
//! sphere along, and one that swings widens it by the length of the bone.

use nalgebra::{Matrix3, Point3, Vector3, Vector4};

use super::clip::{Channel, Interpolation, Track};
use super::posing::Parts;
use crate::geometry::Sphere;

/// With this, no pose is deferred.
pub(super) const UNKNOWN: Sphere = Sphere { centre: Point3::new(0.0, 0.0, 0.0), radius: f32::INFINITY };

/// Beyond this, rounding or an overflow could spoil a pose whose numbers are all finite.
const MAX_VALUE: f32 = 1e12;
const ROUNDING: f32 = 1.01;

/// The most by which two rotations can differ, as a share of the length that they turn.
const ANY_TURN: f32 = 2.0;

/// Where a bone can be in the root's frame.
#[derive(Clone, Copy)]
struct Freedom {
    origin: Sphere,
    /// The bone's rotation and scale in a usual pose.
    usual: Matrix3<f32>,
    /// How far any pose can move a child at distance 1 from where `usual` puts it.
    stray: f32,
    /// The most by which any pose, or `usual`, lengthens its children.
    stretch: f32,
}

/// The box around all the values that a bone's translation or scale takes.
struct Spread {
    middle: Vector3<f32>,
    half: Vector3<f32>,
}

impl Spread {
    fn of<'a>(rest: Vector3<f32>, channels: impl Iterator<Item = &'a Channel>) -> Self {
        let mut low = rest;
        let mut high = rest;
        for channel in channels {
            let overshoot = overshoot(channel);
            for key in channel.keys() {
                low = low.inf(&key.xyz().add_scalar(-overshoot));
                high = high.sup(&key.xyz().add_scalar(overshoot));
            }
        }
        Self { middle: (low + high) / 2.0, half: (high - low) / 2.0 }
    }
}

/// How far a cubic curve can leave the line between two keys.
fn overshoot(channel: &Channel) -> f32 {
    if channel.interpolation != Interpolation::Cubic {
        return 0.0;
    }
    let at = |(key, times): (usize, &[f32])| {
        let steepest = channel.values[3 * key + 2].amax().max(channel.values[3 * key + 3].amax());
        steepest * (times[1] - times[0]) / 4.0
    };
    channel.times.windows(2).enumerate().map(at).fold(0.0, f32::max)
}

/// How far a bone's own rotation can move a point at distance 1 from where `rest` puts it.
fn turn<'a>(rest: Vector4<f32>, channels: impl Iterator<Item = &'a Channel>) -> f32 {
    let mut widest: f32 = 0.0;
    for channel in channels {
        // A cubic curve between opposite quaternions goes the long way round.
        let is_wild = channel.interpolation == Interpolation::Cubic;
        let sine = |key: &Vector4<f32>| key.try_normalize(1e-6).map_or(1.0, |key| (key - rest * key.dot(&rest)).norm());
        widest = widest.max(if is_wild { ANY_TURN } else { 2.0 * channel.keys().map(sine).fold(0.0, f32::max) });
    }
    // Blends stay between their keys only while those are within a quarter turn of `rest`.
    if widest < 1.4 { widest } else { ANY_TURN }
}

fn tracks(parts: &Parts, node: usize) -> impl Iterator<Item = &Track> {
    parts.clips.iter().filter_map(move |clip| clip.track(node))
}

impl Freedom {
    fn child(&self, parts: &Parts, node: usize) -> Self {
        let rest = &parts.nodes[node].rest;
        let way = Spread::of(rest.translation, tracks(parts, node).flat_map(|track| &track.translation));
        let scale = Spread::of(rest.scale, tracks(parts, node).flat_map(|track| &track.scale));
        let turn = turn(rest.rotation.coords, tracks(parts, node).flat_map(|track| &track.rotation));

        let is_carried = self.stray < self.stretch;
        let origin = Sphere {
            centre: if is_carried { self.origin.centre + self.usual * way.middle } else { self.origin.centre },
            radius: self.origin.radius
                + self.stray.min(self.stretch) * way.middle.norm()
                + self.stretch * way.half.norm(),
        };
        let largest_scale = (scale.middle.abs() + scale.half).max();
        let stretch = self.stretch * largest_scale;
        let aim = if parts.aim_shares[node] == 0.0 { 0.0 } else { ANY_TURN };
        Self {
            origin,
            usual: self.usual * rest.rotation.to_rotation_matrix().matrix() * Matrix3::from_diagonal(&scale.middle),
            stray: self.stray * largest_scale + self.stretch * scale.half.max() + stretch * (turn + aim),
            stretch,
        }
    }
}

fn is_moderate(parts: &Parts) -> bool {
    let tracks = parts.clips.iter().flat_map(|clip| &clip.tracks);
    let channels = tracks.flat_map(|(_, track)| [&track.translation, &track.rotation, &track.scale]).flatten();
    let keys = channels.flat_map(|channel| channel.times.iter().chain(channel.values.iter().flatten()));
    let rests = parts.nodes.iter().map(|node| &node.rest);
    let rests = rests.flat_map(|rest| rest.translation.iter().chain(&rest.rotation.coords).chain(&rest.scale));
    keys.chain(rests).chain(&parts.aim_shares).all(|number| number.abs() < MAX_VALUE)
}

pub(super) fn of(parts: &Parts) -> Sphere {
    let base = Freedom {
        origin: Sphere { centre: parts.base.translation.vector.into(), radius: 0.0 },
        usual: parts.base.rotation.to_rotation_matrix().into_inner(),
        stray: 0.0,
        stretch: 1.0,
    };
    let mut bones: Vec<Freedom> = Vec::with_capacity(parts.nodes.len());
    for (index, node) in parts.nodes.iter().enumerate() {
        bones.push(node.parent.map_or(&base, |parent| &bones[parent]).child(parts, index));
    }
    if !is_moderate(parts) || !bones.iter().all(|bone| bone.stretch < MAX_VALUE) {
        return UNKNOWN;
    }

    let hitboxes = parts.layout.hitboxes().iter().zip(&parts.carriers);
    let spheres = hitboxes.map(|(hitbox, &node)| {
        let Sphere { centre, radius } = bones[node].origin;
        Sphere { centre, radius: radius + hitbox.offset.translation.vector.norm() + hitbox.reach(&hitbox.extent) }
    });
    let Sphere { centre, radius } = spheres.reduce(enclose).unwrap_or(base.origin);
    Sphere { centre, radius: radius * ROUNDING + centre.coords.norm() * (ROUNDING - 1.0) }
}

/// The smallest sphere around two.
fn enclose(first: Sphere, second: Sphere) -> Sphere {
    let [large, small] = if first.radius >= second.radius { [first, second] } else { [second, first] };
    let apart = (small.centre - large.centre).norm();
    let growth = (apart + small.radius - large.radius) / 2.0;
    if growth <= 0.0 {
        return large;
    }
    Sphere { centre: large.centre.lerp(&small.centre, growth / apart), radius: large.radius + growth }
}

#[cfg(test)]
mod tests {
    use nalgebra::{Isometry3, UnitQuaternion};
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::frame::{ClipTime, PoseInputs, Poser};
    use crate::rig::clip::Clip;
    use crate::rig::skeleton::{Local, Node};
    use crate::{Hitbox, Layout};

    fn vector(dice: &mut Pcg64Mcg, most: f32) -> Vector3<f32> {
        Vector3::from_fn(|_, _| dice.random_range(-most..most))
    }

    /// Keys that lie up to `most` from `usual`, if it has any.
    fn channel(dice: &mut Pcg64Mcg, usual: Vector4<f32>, most: f32) -> Option<Channel> {
        let interpolation = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic][dice.random_range(0..3)];
        let is_cubic = interpolation == Interpolation::Cubic;
        let most = most * [0.01, 0.3, 1.0][dice.random_range(0..3)];
        let value = |index: usize| match vector(dice, most).push(0.0) {
            tangent if is_cubic && index % 3 != 1 => tangent * 20.0,
            change => usual + change,
        };
        let values = (0..if is_cubic { 9 } else { 3 }).map(value).collect();
        dice.random_bool(0.3).then(|| Channel { times: [0.0, 0.3, 1.0].into(), values, interpolation })
    }

    /// A chain of bones, with a hitbox on the last.
    fn rig(dice: &mut Pcg64Mcg) -> Parts {
        let count: usize = dice.random_range(1..4);
        let node = |index: usize| {
            let scale = Vector3::new(1.0, dice.random_range(-1.5..1.5), 1.0);
            let rest =
                Local { translation: vector(dice, 50.0), rotation: UnitQuaternion::new(vector(dice, 2.0)), scale };
            Node { name: String::new(), parent: index.checked_sub(1), rest }
        };
        let nodes: Vec<Node> = (0..count).map(node).collect();
        let mut track = |Node { rest, .. }: &Node| Track {
            translation: channel(dice, rest.translation.push(0.0), 20.0),
            rotation: channel(dice, rest.rotation.coords, 1.0),
            scale: channel(dice, rest.scale.push(0.0), 0.5),
        };
        let mut clip =
            || Clip { name: String::new(), length: 1.0, tracks: nodes.iter().map(&mut track).enumerate().collect() };
        Parts {
            clips: vec![clip(), clip()],
            layout: Layout::new([Hitbox::cuboid("box", [1.0; 3]).at(vector(dice, 5.0))]).unwrap(),
            nodes,
            carriers: vec![count - 1],
            muzzle: None,
            aim_shares: (0..count).map(|_| f32::from(dice.random_bool(0.2))).collect(),
            pitch_axis: Vector3::y(),
            base: Isometry3::new(vector(dice, 50.0), vector(dice, 2.0)),
            model_sources: Vec::new(),
            is_fed: false,
            reach: UNKNOWN,
        }
    }

    #[test]
    fn it_holds_every_pose_of_any_rig_and_a_quarter_of_them_nearly_fill_it() {
        let mut dice = Pcg64Mcg::seed_from_u64(1);
        let mut tight = 0;
        for _ in 0..2000 {
            let parts = rig(&mut dice);
            let Sphere { centre, radius } = of(&parts);
            let mut furthest: f32 = 0.0;
            for _ in 0..50 {
                let [playing, earlier] =
                    [(); 2].map(|()| ClipTime { clip: dice.random_range(0..3), seconds: dice.random() });
                let fading = dice.random_bool(0.5).then(|| (earlier, dice.random()));
                let inputs = PoseInputs { playing, fading, pitch: dice.random_range(-180.0..180.0) };
                parts.pose(&Isometry3::identity(), &inputs, &mut |_, placed| {
                    furthest = furthest.max((placed.translation.vector - centre.coords).norm() + 3.0_f32.sqrt());
                });
            }
            assert!(furthest <= radius, "{furthest} is beyond {radius} in {parts:?}");
            tight += usize::from(furthest > 0.7 * radius);
        }
        assert!(tight > 500, "{tight}");
    }
}
