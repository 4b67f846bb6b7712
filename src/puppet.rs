//! Characters whom an engine animates on the server, and whom clients draw from the snapshots alone.

use nalgebra::{Isometry3, UnitQuaternion, Vector3, Vector4};
use serde::{Deserialize, Serialize};

use crate::component::{LagCompensation, PoseError};
use crate::frame::BoxInformation;
use crate::geometry::{lerp, nlerp};
use crate::history::Sample;
use crate::layout::{Hitbox, Layout, LayoutError};
use crate::referee::Terms;
use crate::stage::{Actor, Stage};

/// The share of its distance from its parent by which a joint can be off its rest, and still be sent as resting.
const RESTING: f32 = 1e-3;
/// The steps on each side of zero of a quaternion's three least parts. With the number of the greatest, they fill 32 bits.
const TURN_STEPS: f32 = 511.0;

/// A tree of joints, and the hitboxes on them. Cloning it copies the joints.
///
/// The server [captures](Self::capture) a [`Stance`] for each snapshot, however the engine came by that pose. Both ends
/// [pose](Self::pose) the stage from it, and a client [draws](Self::draw) joints that put each hitbox where shots meet it.
///
/// ```
/// use hitreg::nalgebra::Isometry3;
/// use hitreg::{Hitbox, Joint, Puppet};
///
/// let neck = Joint { parent: None, rest: [0.0, 1.5, 0.0].into(), scale: 1.0 };
/// let puppet = Puppet::new(1.0, vec![neck], [(Some(0), Hitbox::sphere("head", 0.12).at([0.0, 0.15, 0.0]))])?;
/// let stance = puppet.capture(Isometry3::translation(4.0, 0.0, 0.0), [Isometry3::translation(0.0, 1.5, 0.0)]);
/// assert_eq!(stance.puppet(), puppet.digest());
/// # Ok::<(), hitreg::LayoutError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puppet {
    joints: Vec<Joint>,
    /// For each joint, the length in the world of one unit of its parent.
    units: Vec<f32>,
    layout: Layout,
    /// For each hitbox, its joint.
    carriers: Vec<Option<usize>>,
    digest: u32,
}

/// A bone, or anything else that moves relative to a character's root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// An earlier joint, or `None` for the root.
    pub parent: Option<usize>,
    /// The joint's usual place in its parent's frame. It takes four bytes of a snapshot there, and 17 anywhere else.
    pub rest: Vector3<f32>,
    /// The joint's own scale, which is the same on every axis and never changes.
    pub scale: f32,
}

/// One pose of a [`Puppet`], for a snapshot. Each joint's rotation is rounded by up to 0.2 degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    puppet: u32,
    root: Isometry3<f32>,
    turns: Vec<[u8; 4]>,
    /// The joints that are not at rest.
    moved: Vec<(u32, Vector3<f32>)>,
}

impl Puppet {
    /// `scale` is the root's. Each hitbox comes with its joint, or `None` for the root, and is in that joint's own frame
    /// and scale.
    pub fn new(
        scale: f32,
        joints: Vec<Joint>,
        hitboxes: impl IntoIterator<Item = (Option<usize>, Hitbox)>,
    ) -> Result<Self, LayoutError> {
        let mut units: Vec<f32> = Vec::with_capacity(joints.len());
        let scale_of = |joint: Option<usize>, units: &[f32]| match joint {
            Some(index) => Some(units.get(index)? * joints[index].scale),
            None => Some(scale),
        };
        for (index, joint) in joints.iter().enumerate() {
            let unit = scale_of(joint.parent, &units).filter(|&unit| unit.is_normal() && unit > 0.0);
            units.push(unit.ok_or(LayoutError::BadJoint(index))?);
        }
        let (mut carriers, mut sized) = (Vec::new(), Vec::new());
        for (joint, mut hitbox) in hitboxes {
            let scale = scale_of(joint, &units).ok_or(LayoutError::BadJoint(joint.unwrap_or(0)))?;
            hitbox.extent *= scale;
            hitbox.offset.translation.vector *= scale;
            carriers.push(joint);
            sized.push(hitbox);
        }
        let layout = Layout::new(sized)?;
        let digest = digest(&joints, &layout, &carriers);
        Ok(Self { joints, units, layout, carriers, digest })
    }

    /// The puppet's hitboxes, at their sizes in the world.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// A number that two puppets share if their joints and hitboxes are the same.
    pub fn digest(&self) -> u32 {
        self.digest
    }

    /// Takes each joint's place in its parent's frame, without its scale.
    pub fn capture(&self, root: Isometry3<f32>, joints: impl IntoIterator<Item = Isometry3<f32>>) -> Stance {
        let mut stance = Stance { puppet: self.digest, root, turns: Vec::new(), moved: Vec::new() };
        for ((local, joint), index) in joints.into_iter().zip(&self.joints).zip(0..) {
            stance.turns.push(packed(&local.rotation));
            if (local.translation.vector - joint.rest).norm() > RESTING * joint.rest.norm() {
                stance.moved.push((index, local.translation.vector));
            }
        }
        stance
    }

    /// Puts an actor on the stage, for [`Game::pose`](crate::Game::pose).
    pub fn pose(&self, stance: &Stance, stage: &mut Stage, actor: impl Into<Actor>) -> Result<(), PoseError> {
        let mut placed: Vec<Isometry3<f32>> = Vec::with_capacity(self.joints.len());
        for (joint, local) in self.joints.iter().zip(self.locals(stance).ok_or(PoseError::WrongPuppet)?) {
            placed.push(joint.parent.map_or(stance.root, |parent| placed[parent]) * local);
        }
        let place = |(hitbox, carrier): (&Hitbox, &Option<usize>)| {
            let mut pose = carrier.map_or(stance.root, |joint| placed[joint]) * hitbox.offset;
            pose.rotation.renormalize_fast();
            BoxInformation::new(pose, hitbox.extent)
        };
        let boxes: Vec<BoxInformation> = self.layout.hitboxes().iter().zip(&self.carriers).map(place).collect();
        let component = stage.component(actor, || LagCompensation::new(&self.layout));
        if !component.has_layout(&self.layout) {
            component.set_layout(&self.layout);
        }
        component.pose(stance.root, &boxes)
    }

    /// Returns each joint's place in its parent's frame, for a character whose root you put at that of `sample`. That is
    /// from [`ClientEnd::past`](crate::ClientEnd::past), and the stances are those of the frame's two snapshots.
    ///
    /// The first hitbox of each joint is then exactly where shots meet it. Returns `None` for another puppet's `older`.
    pub fn draw(&self, older: &Stance, newer: Option<&Stance>, sample: &Sample) -> Option<Vec<Isometry3<f32>>> {
        if !sample.layout().blends_with(&self.layout) {
            return None;
        }
        let mut locals = self.locals(older)?;
        let fraction = sample.frames().fraction;
        for (local, newer) in locals.iter_mut().zip(newer.and_then(|newer| self.locals(newer)).unwrap_or_default()) {
            local.translation = lerp(&local.translation.vector, &newer.translation.vector, fraction).into();
            local.rotation = nlerp(&local.rotation, &newer.rotation, fraction);
        }

        // Boxes blend along straight lines and joints along arcs, so each joint gives way to its box.
        let mut placed: Vec<Isometry3<f32>> = Vec::with_capacity(locals.len());
        let root = sample.root();
        for (index, (joint, local)) in self.joints.iter().zip(&mut locals).enumerate() {
            let parent = joint.parent.map_or(root, |parent| placed[parent]);
            if let Some(hitbox) = self.carriers.iter().position(|&carrier| carrier == Some(index)) {
                *local = parent.inv_mul(&sample.blend(hitbox).pose()) * self.layout.hitboxes()[hitbox].offset.inverse();
                local.rotation.renormalize();
            }
            placed.push(parent * *local);
            local.translation.vector /= self.units[index];
        }
        Some(locals)
    }

    /// In the world's unit.
    fn locals(&self, stance: &Stance) -> Option<Vec<Isometry3<f32>>> {
        if stance.puppet != self.digest || stance.turns.len() != self.joints.len() {
            return None;
        }
        let resting = |(joint, &turn): (&Joint, &[u8; 4])| Isometry3::from_parts(joint.rest.into(), unpacked(turn));
        let mut locals: Vec<Isometry3<f32>> = self.joints.iter().zip(&stance.turns).map(resting).collect();
        for &(index, place) in &stance.moved {
            locals.get_mut(index as usize)?.translation.vector = place;
        }
        locals.iter_mut().zip(&self.units).for_each(|(local, &unit)| local.translation.vector *= unit);
        Some(locals)
    }
}

impl Stance {
    /// The [digest](Puppet::digest) of its puppet.
    pub fn puppet(&self) -> u32 {
        self.puppet
    }

    /// The character's position and facing.
    pub fn root(&self) -> Isometry3<f32> {
        self.root
    }
}

/// Numbers count to four digits, since two builds of an engine may import a model with other last bits.
fn digest(joints: &[Joint], layout: &Layout, carriers: &[Option<usize>]) -> u32 {
    let mut text = format!("{carriers:?}");
    for joint in joints {
        text += &format!("{:?} {:.3e} {:.3e}", joint.parent, joint.rest.norm(), joint.scale);
    }
    for hitbox in layout.hitboxes() {
        let half: [f32; 3] = hitbox.half_sizes(&hitbox.extent).into();
        let offset = (hitbox.offset * nalgebra::Point3::from(half)).coords;
        text += &format!("{:?} {:.3e}", (hitbox.name(), hitbox.group(), hitbox.shape()), offset.norm() + offset.amax());
    }
    Terms::digest(text.bytes()) as u32
}

/// The greatest part of a quaternion follows from the other three, none of which is over the root of a half.
fn packed(rotation: &UnitQuaternion<f32>) -> [u8; 4] {
    let greatest = rotation.coords.iamax();
    let parts = rotation.coords * (rotation.coords[greatest].signum() * std::f32::consts::SQRT_2 * TURN_STEPS);
    let steps = (1..4).map(|after| (parts[(greatest + after) % 4].round() + TURN_STEPS) as u32 & 1023);
    steps.fold(greatest as u32, |bits, steps| bits << 10 | steps).to_le_bytes()
}

fn unpacked(bytes: [u8; 4]) -> UnitQuaternion<f32> {
    let bits = u32::from_le_bytes(bytes);
    let greatest = (bits >> 30) as usize;
    let mut parts: Vector4<f32> = Vector4::zeros();
    for after in 1..4 {
        let steps = (bits >> (30 - 10 * after) & 1023) as f32 - TURN_STEPS;
        parts[(greatest + after) % 4] = steps / (std::f32::consts::SQRT_2 * TURN_STEPS);
    }
    parts[greatest] = (1.0 - parts.norm_squared()).max(0.0).sqrt();
    UnitQuaternion::new_normalize(parts.into())
}
