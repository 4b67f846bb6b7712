//! Where on a player a shot starts.

use hitreg::nalgebra::Vector3;
use hitreg::protocol::Facing;
use hitreg::rig::Rig;

use super::rig::Animator;

/// The most centimetres from the feet on each axis.
pub(crate) const MAX_MUZZLE_OFFSET: f32 = 2000.0;

/// A muzzle that is not at the eye. It depends only on what a client predicts: its crouch and its aim.
pub(crate) enum Socket {
    /// While standing. It sinks with the eye.
    Fixed(Vector3<f32>),
    /// In the first pose of the rig's `idle` or `crouch`, since the phase of a clip is the server's.
    OnBone(Animator),
}

impl Socket {
    pub(crate) fn of(muzzle: Option<Vector3<f32>>, rig: &Rig) -> Option<Self> {
        let on_bone = || rig.muzzle(&Default::default()).map(|_| Self::OnBone(Animator::new(rig)));
        muzzle.map(Self::Fixed).or_else(on_bone)
    }

    /// In the character's own space. A crouch has lowered the eye by `crouch`.
    pub(super) fn offset(&self, crouch: f32, facing: Facing) -> Vector3<f32> {
        let aim = facing.rotator();
        let own = match self {
            Self::Fixed(offset) => offset - Vector3::z() * crouch,
            Self::OnBone(animator) => animator.muzzle(crouch > 0.0, aim.pitch).unwrap_or_default().coords,
        };
        // A clip may have an absurd key.
        own.map(|part| if part.abs() <= MAX_MUZZLE_OFFSET { part } else { 0.0 })
    }
}
