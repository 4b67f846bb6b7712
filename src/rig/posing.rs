//! A rig, and the two ways to pose a component with it.

use std::path::PathBuf;
use std::sync::Arc;

use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};

use super::clip::Clip;
use super::skeleton::{self, Node, Placed, find_name};
use crate::component::{LagCompensation, PoseError};
use crate::frame::{BoxInformation, ClipTime, PoseInputs, Poser};
use crate::geometry::Sphere;
use crate::layout::Layout;

const AT_REST: ClipTime = ClipTime { clip: u32::MAX, seconds: 0.0 };

/// Hitboxes on bones, with the clips that move them. Cloning is cheap.
///
/// It keeps only the bones that carry hitboxes or the muzzle, and their ancestors, so fingers and faces cost nothing.
///
/// ```
/// use hitreg::LagCompensation;
/// use hitreg::rig::{Animation, Rig};
///
/// let rig = Rig::from_toml(
///     r#"
///     bone = [{ name = "neck", location = [0, 0, 150] }]
///     hitbox = [{ name = "head", bone = "neck", shape = "sphere", radius = 12, location = [0, 0, 15] }]
///     "#,
/// )?;
/// let mut component = LagCompensation::new(rig.layout());
/// rig.animate(&mut component, [1000.0, 0.0, 0.0], &Animation::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rig(pub(super) Arc<Parts>);

#[derive(Debug)]
pub(super) struct Parts {
    pub(super) layout: Layout,
    pub(super) nodes: Vec<Node>,
    /// The node of each hitbox.
    pub(super) carriers: Vec<usize>,
    /// The muzzle's node, and its place on that.
    pub(super) muzzle: Option<(usize, Point3<f32>)>,
    pub(super) clips: Vec<Clip>,
    /// How much of the aim's pitch each node takes.
    pub(super) aim_shares: Vec<f32>,
    /// Turning about this raises the aim.
    pub(super) pitch_axis: Vector3<f32>,
    /// From the model's space to the root's.
    pub(super) base: Isometry3<f32>,
    pub(super) model_sources: Vec<PathBuf>,
    /// Whether its file has no bones, which its user is to place.
    pub(super) is_fed: bool,
    /// A sphere that holds every hitbox in every pose, relative to the root.
    pub(super) reach: Sphere,
}

/// One of a rig's clips. With another rig it means nothing, but does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClipId(usize);

/// The inputs of a pose. The default is the rest pose. Send these to clients, quantized, in place of boxes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Animation {
    playing: Option<(ClipId, f64)>,
    fading: Option<(Option<(ClipId, f64)>, f32)>,
    pitch: f32,
}

impl Animation {
    /// `clip`, `seconds` after it began. It loops.
    pub fn playing(clip: ClipId, seconds: f64) -> Self {
        Self { playing: Some((clip, seconds)), ..Self::default() }
    }

    /// Mixes in the clip of `earlier`, by `weight` from 0 to 1, for a cross-fade.
    pub fn fading_from(self, earlier: Self, weight: f32) -> Self {
        Self { fading: Some((earlier.playing, weight.clamp(0.0, 1.0))), ..self }
    }

    /// Bends the rig's `aim` bones, to look this many degrees upwards.
    pub fn aiming(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }
}

impl Rig {
    /// The rig's hitboxes, for [`LagCompensation::new`].
    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// The clip that the rig's file calls `name`, ignoring ASCII case.
    pub fn clip(&self, name: &str) -> Option<ClipId> {
        find_name(self.0.clips.iter().map(|clip| clip.name.as_str()), name).map(ClipId)
    }

    /// The seconds after which `clip` repeats. 0 for one that is a single pose.
    pub fn duration(&self, clip: ClipId) -> f64 {
        self.0.clips.get(clip.0).map_or(0.0, |clip| clip.length.into())
    }

    /// Poses `component` at `root`, which is the entity's position and facing. Every machine gets the same bits.
    ///
    /// It only keeps `animation`. The boxes are made when a query first comes near that frame, or reads it.
    pub fn animate(
        &self,
        component: &mut LagCompensation,
        root: impl Into<Isometry3<f32>>,
        animation: &Animation,
    ) -> Result<(), PoseError> {
        let root = root.into();
        let inputs = self.inputs(animation);
        if component.defer(root, inputs, &self.0, &self.0.layout) {
            return Ok(());
        }
        let placed = self.0.place_bones(&inputs);
        self.attach(component, root, |node, offset| placed[node].carry(&root, offset))
    }

    /// Where its `[muzzle]` is in that pose, relative to the root, if it has one.
    #[doc(alias = "GetSocketTransform")]
    pub fn muzzle(&self, animation: &Animation) -> Option<Point3<f32>> {
        let (node, location) = self.0.muzzle?;
        let bone = self.0.place_bones(&self.inputs(animation))[node];
        Some(bone.pose * Point3::from(location.coords.component_mul(&bone.signs)))
    }

    fn inputs(&self, animation: &Animation) -> PoseInputs {
        let clip_time = |playing: Option<(ClipId, f64)>| {
            let (ClipId(index), seconds) = playing?;
            Some(ClipTime { clip: index as u32, seconds: self.0.clips.get(index)?.looped(seconds) })
        };
        PoseInputs {
            playing: clip_time(animation.playing).unwrap_or(AT_REST),
            fading: animation.fading.map(|(earlier, weight)| (clip_time(earlier).unwrap_or(AT_REST), weight)),
            pitch: animation.pitch,
        }
    }

    /// Poses `component` from your own animation. `bone` gives the place in the world of the bone with that name.
    pub fn pose(
        &self,
        component: &mut LagCompensation,
        root: impl Into<Isometry3<f32>>,
        mut bone: impl FnMut(&str) -> Isometry3<f32>,
    ) -> Result<(), PoseError> {
        self.attach(component, root.into(), |node, offset| bone(&self.0.nodes[node].name) * offset)
    }

    fn attach(
        &self,
        component: &mut LagCompensation,
        root: Isometry3<f32>,
        mut place: impl FnMut(usize, &Isometry3<f32>) -> Isometry3<f32>,
    ) -> Result<(), PoseError> {
        let hitboxes = self.0.layout.hitboxes().iter().zip(&self.0.carriers);
        let boxes: Vec<_> =
            hitboxes.map(|(hitbox, &node)| BoxInformation::new(place(node, &hitbox.offset), hitbox.extent)).collect();
        component.pose(root, &boxes)
    }
}

impl Poser for Parts {
    fn pose(&self, root: &Isometry3<f32>, inputs: &PoseInputs, place: &mut dyn FnMut(usize, Isometry3<f32>)) {
        let bones = self.place_bones(inputs);
        for (index, (hitbox, &node)) in self.layout.hitboxes().iter().zip(&self.carriers).enumerate() {
            place(index, bones[node].carry(root, &hitbox.offset));
        }
    }

    fn reach(&self) -> Sphere {
        self.reach
    }
}

impl Parts {
    fn place_bones(&self, inputs: &PoseInputs) -> Vec<Placed> {
        let local = |index: usize, node: &Node| {
            let sample = |ClipTime { clip, seconds }: ClipTime| {
                self.clips.get(clip as usize).map_or(node.rest, |clip| clip.sample(index, &node.rest, seconds))
            };
            let playing = sample(inputs.playing);
            inputs.fading.map_or(playing, |(earlier, weight)| playing.blend(&sample(earlier), weight))
        };
        let bend = |index: usize, placed: &mut Placed| {
            let share = self.aim_shares[index];
            if share != 0.0 {
                let (sin, cos) = libm::sincosf((inputs.pitch * share).to_radians() / 2.0);
                placed.turn(UnitQuaternion::new_unchecked(Quaternion::from_parts(cos, self.pitch_axis * sin)));
            }
        };
        skeleton::place(&self.nodes, self.base, local, bend)
    }

    /// Drops every node that neither a hitbox nor the muzzle depends on.
    pub(super) fn pruned(mut self) -> Self {
        let mut is_needed = vec![false; self.nodes.len()];
        for carrier in self.carriers.iter().copied().chain(self.muzzle.map(|(node, _)| node)) {
            std::iter::successors(Some(carrier), |&node| self.nodes[node].parent)
                .for_each(|node| is_needed[node] = true);
        }
        let kept: Vec<usize> = (0..self.nodes.len()).filter(|&node| is_needed[node]).collect();
        let renumbered = |node: usize| kept.partition_point(|&earlier| earlier < node);
        let node = |&old: &usize| Node { parent: self.nodes[old].parent.map(renumbered), ..self.nodes[old].clone() };
        (self.nodes, self.aim_shares) =
            (kept.iter().map(node).collect(), kept.iter().map(|&old| self.aim_shares[old]).collect());
        self.carriers.iter_mut().for_each(|carrier| *carrier = renumbered(*carrier));
        self.muzzle = self.muzzle.map(|(node, location)| (renumbered(node), location));
        for clip in &mut self.clips {
            clip.tracks.retain(|&(node, _)| is_needed[node]);
            clip.tracks.iter_mut().for_each(|(node, _)| *node = renumbered(*node));
        }
        self
    }
}
