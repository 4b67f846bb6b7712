//! A model's nodes and clips.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gltf::json::animation::{self, Property};
use gltf::json::validation::Checked::Valid;
use nalgebra::{Isometry3, Vector3, Vector4};

use super::document::Document;
use super::space::Space;
use crate::reading::FileError;
use crate::rig::clip::{Channel, Clip, Interpolation, Track, find_clip};
use crate::rig::skeleton::{self, Node, Placed};

const MAX_NODES: usize = 16_384;

/// The skeleton and clips of a `.glb` or `.gltf` file, in Unreal's space, for tools. A server needs only a
/// [`Rig`](crate::rig::Rig).
///
/// A bone is a joint of any skin, or any node if there is no skin. One with no name, or with an earlier one's name,
/// is called `node` plus its index. A clip with no name is called by its index.
pub struct Model {
    pub(in crate::rig) nodes: Vec<Node>,
    pub(in crate::rig) clips: Vec<Clip>,
    /// Where each of the file's nodes is in `nodes`.
    pub(super) positions: Vec<usize>,
    /// Positions in `nodes`, in order.
    pub(super) bones: Vec<usize>,
    pub(super) document: Document,
    pub(super) space: Space,
    pub(super) path: PathBuf,
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Model").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Model {
    /// Reads a model of at most 512 MiB. Its external buffers must be in its own folder or below.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::load_scaled(path, 1.0)
    }

    /// Reads a model with every length multiplied by `scale`.
    pub fn load_scaled(path: impl AsRef<Path>, scale: f32) -> Result<Self, FileError> {
        Self::load_in(path.as_ref(), Space { is_unreal: true, scale })
    }

    pub(in crate::rig) fn load_in(path: &Path, space: Space) -> Result<Self, FileError> {
        let read = || {
            let document = Document::read(path)?;
            let (nodes, positions, bones, clips) = Default::default();
            let mut model = Self { nodes, clips, positions, bones, document, space, path: path.to_owned() };
            model.read_nodes(space)?;
            model.clips = (0..model.document.root.animations.len())
                .map(|index| model.clip(index, space))
                .collect::<Result<_, _>>()?;
            Ok(model)
        };
        read().map_err(|error: FileError| error.in_file(path))
    }

    /// The files that were read: its own, and then those of its buffers.
    pub fn sources(&self) -> &[PathBuf] {
        &self.document.sources
    }

    /// Each bone's name, and the position in this list of its nearest ancestor. Parents come first.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = (&str, Option<usize>)> {
        self.bones.iter().map(|&node| {
            let mut ancestors = std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent);
            (self.nodes[node].name.as_str(), ancestors.find_map(|node| self.bones.binary_search(&node).ok()))
        })
    }

    /// Each clip's name, and its seconds from time 0 to its last key.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        self.clips.iter().map(|clip| (clip.name.as_str(), clip.length.into()))
    }

    /// Every bone in the model's scene, at `time` on the keys of `clip`, which is a name or an index.
    /// Past its last key a clip loops. With no clip it is the rest pose.
    pub fn pose(&self, clip: Option<&str>, time: f64) -> Result<Vec<Isometry3<f32>>, FileError> {
        let clip = clip.map(|name| find_clip(&self.clips, name)).transpose();
        let clip = clip.map_err(|cause| FileError::new(cause).in_file(&self.path))?.map(|index| &self.clips[index]);
        let looped = |clip: &Clip| if time as f32 > clip.length { clip.looped(time) } else { time as f32 };
        let placed = self.place(clip.map(|clip| (clip, looped(clip))));
        Ok(self.bones.iter().map(|&node| placed[node].pose).collect())
    }

    /// How each bone is scaled at rest, with its ancestors, along its own axes. A mirrored axis is negative.
    pub fn scales(&self) -> Vec<Vector3<f32>> {
        let placed = self.place(None);
        let scale = |bone: &Placed| Vector3::from_fn(|axis, _| bone.linear.column(axis).norm() * bone.signs[axis]);
        self.bones.iter().map(|&node| scale(&placed[node]) * self.space.scale).collect()
    }

    pub(super) fn place(&self, clip: Option<(&Clip, f32)>) -> Vec<Placed> {
        let local =
            |index: usize, node: &Node| clip.map_or(node.rest, |(clip, time)| clip.sample(index, &node.rest, time));
        skeleton::place(&self.nodes, Isometry3::identity(), local, |_, _| {})
    }

    fn read_nodes(&mut self, space: Space) -> Result<(), FileError> {
        let (root, error) =
            (&self.document.root, |node: usize, cause: &str| FileError::at(format_args!("nodes[{node}]"), cause));
        if root.nodes.len() > MAX_NODES {
            return Err(FileError::new(format_args!("it has over {MAX_NODES} nodes")));
        }
        let children = |node: usize| root.nodes[node].children.iter().flatten().map(|child| child.value());
        let mut parents = vec![None; root.nodes.len()];
        for (node, child) in (0..root.nodes.len()).flat_map(|node| children(node).map(move |child| (node, child))) {
            if parents.get_mut(child).is_none_or(|parent| parent.replace(node).is_some()) {
                return Err(error(node, "a child of it does not exist, or has another parent"));
            }
        }
        let joints: BTreeSet<usize> =
            root.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.value()).collect();
        if let Some(&missing) = joints.range(root.nodes.len()..).next() {
            return Err(error(missing, "a skin names it, but it does not exist"));
        }
        // Joints choose their names first, since a mesh often shares one with a bone.
        let mut taken = HashSet::new();
        let mut names = BTreeMap::new();
        for node in joints.iter().copied().chain(0..root.nodes.len()) {
            let own = || {
                root.nodes[node].name.as_deref().map(str::trim).filter(|name| !name.is_empty() && taken.insert(*name))
            };
            names.entry(node).or_insert_with(own);
        }

        self.positions = vec![usize::MAX; root.nodes.len()];
        let mut pending: Vec<usize> = (0..root.nodes.len()).rev().filter(|&node| parents[node].is_none()).collect();
        while let Some(node) = pending.pop() {
            let rest = space
                .rest(&root.nodes[node])
                .ok_or_else(|| error(node, "its transform is not finite, or has no rotation"))?;
            self.positions[node] = self.nodes.len();
            self.bones.extend((joints.is_empty() || joints.contains(&node)).then_some(self.nodes.len()));
            let name = names[&node].map_or_else(|| format!("node{node}"), str::to_owned);
            self.nodes.push(Node { name, parent: parents[node].map(|parent| self.positions[parent]), rest });
            pending.extend(children(node).rev());
        }
        self.positions
            .iter()
            .position(|&position| position == usize::MAX)
            .map_or(Ok(()), |node| Err(error(node, "its ancestors form a loop")))
    }

    fn clip(&self, index: usize, space: Space) -> Result<Clip, FileError> {
        let source = &self.document.root.animations[index];
        let mut tracks = BTreeMap::<usize, Track>::new();
        let mut length = 0.0_f32;
        for (number, channel) in source.channels.iter().enumerate() {
            let error = |cause: &str| FileError::at(format_args!("animations[{index}].channels[{number}]"), cause);
            let node =
                self.positions.get(channel.target.node.value()).ok_or_else(|| error("its node does not exist"))?;
            let sampler =
                source.samplers.get(channel.sampler.value()).ok_or_else(|| error("its sampler does not exist"))?;
            let document = &self.document;
            let track = tracks.entry(*node).or_default();
            let vectors = |convert: fn(Space, [f32; 3]) -> Vector3<f32>| {
                Ok::<_, FileError>(
                    document.items(sampler.output)?.into_iter().map(|item| convert(space, item).push(0.0)).collect(),
                )
            };
            let (slot, values): (_, Arc<[Vector4<f32>]>) = match channel.target.path {
                Valid(Property::Translation) => (&mut track.translation, vectors(Space::position)?),
                Valid(Property::Scale) => (&mut track.scale, vectors(Space::scale)?),
                Valid(Property::Rotation) => (
                    &mut track.rotation,
                    document.items(sampler.output)?.into_iter().map(|item| space.quaternion(item)).collect(),
                ),
                _ => continue,
            };
            let (interpolation, values_a_key) = match sampler.interpolation {
                Valid(animation::Interpolation::Step) => (Interpolation::Step, 1),
                Valid(animation::Interpolation::Linear) => (Interpolation::Linear, 1),
                Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
                _ => return Err(error("its interpolation is unknown")),
            };
            let times: Arc<[f32]> = document.items::<1>(sampler.input)?.as_flattened().into();
            if !times.is_sorted() || times.len() * values_a_key != values.len() {
                return Err(error("its times are out of order, or are not as many as its values"));
            }
            if let Some(&last) = times.last() {
                length = length.max(last);
                *slot = Some(Channel { times, values, interpolation });
            }
        }
        let name = source.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| index.to_string());
        Ok(Clip { name, length, tracks: tracks.into_iter().collect() })
    }
}
