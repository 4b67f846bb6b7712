//! Posing a rig from what snapshots say about a character.

use std::sync::LazyLock;

use hitreg::nalgebra::{Isometry3, Point3};
use hitreg::rig::{Animation, ClipId, Rig};
use hitreg::{BoxInformation, LagCompensation, PoseError, ServerTime};

use crate::protocol::{CharacterState, Gait, Playing};

pub(crate) fn built_in_rig() -> Rig {
    static RIG: LazyLock<Rig> = LazyLock::new(|| Rig::from_toml(include_str!("character.toml")).expect("it is valid"));
    RIG.clone()
}

/// The clips that the game asks a rig for, in the order of [`Gait`], each followed by those that can stand in.
const CLIPS: [&[&str]; 5] =
    [&["idle"], &["run", "idle"], &["crouch", "idle"], &["crouch_walk", "crouch", "run", "idle"], &["jump", "idle"]];

#[derive(Clone)]
pub(crate) struct Animator {
    rig: Rig,
    clips: [Option<ClipId>; CLIPS.len()],
}

impl Animator {
    pub(crate) fn new(rig: &Rig) -> Self {
        Self { rig: rig.clone(), clips: CLIPS.map(|names| names.iter().find_map(|name| rig.clip(name))) }
    }

    pub(super) fn component(&self) -> LagCompensation {
        LagCompensation::new(self.rig.layout())
    }

    /// `gait`, `seconds` after it began, as it is sent.
    pub(crate) fn playing(&self, gait: Gait, seconds: f64) -> Playing {
        let loops = self.clips[gait as usize].map_or(0.0, |clip| seconds / self.rig.duration(clip));
        Playing { gait, phase: (loops.fract() * 256.0) as u8 }
    }

    fn animation(&self, Playing { gait, phase }: Playing) -> Animation {
        let playing = |clip: ClipId| Animation::playing(clip, f64::from(phase) / 256.0 * self.rig.duration(clip));
        self.clips[gait as usize].map(playing).unwrap_or_default()
    }

    pub(super) fn muzzle(&self, is_crouched: bool, pitch: f32) -> Option<Point3<f32>> {
        let gait = if is_crouched { Gait::Crouch } else { Gait::Idle };
        self.rig.muzzle(&self.animation(Playing { gait, phase: 0 }).aiming(pitch))
    }

    pub(super) fn pose(
        &self,
        component: &mut LagCompensation,
        state: &CharacterState,
        root: Isometry3<f32>,
    ) -> Result<(), PoseError> {
        let facing = state.facing.rotator();
        let mut animation = self.animation(state.playing);
        if let Some((earlier, weight)) = state.fading {
            animation = animation.fading_from(self.animation(earlier), f32::from(weight) / 256.0);
        }
        self.rig.animate(component, root, &animation.aiming(facing.pitch))
    }

    /// The rig's hitboxes in a few poses of each clip, which two rigs share only if they are the same.
    pub(crate) fn samples(&self) -> Result<impl serde::Serialize + use<>, PoseError> {
        let mut component = self.component();
        let clips = self
            .clips
            .iter()
            .flat_map(|clip| [0.0, 0.23, 0.71].map(|seconds| Some(Animation::playing((*clip)?, seconds))));
        for (animation, index) in clips.zip(0..) {
            self.rig.animate(&mut component, [0.0; 3], &animation.unwrap_or_default().aiming(30.0))?;
            component.save_frame(ServerTime(index.into()))?;
        }
        let hitboxes = self.rig.layout().hitboxes();
        let numbers = |(placed, hitbox): (BoxInformation, _)| (placed.along_z(hitbox).pose(), placed.extent);
        let poses: Vec<_> = component.frames().flat_map(|frame| frame.boxes().zip(hitboxes).map(numbers)).collect();
        let names =
            self.rig.layout().hitboxes().iter().map(|hitbox| [hitbox.name(), hitbox.group()].map(str::to_owned));
        Ok((names.collect::<Vec<_>>(), poses, self.muzzle(false, 30.0)))
    }
}
