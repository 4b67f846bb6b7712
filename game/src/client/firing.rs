//! Pulling the trigger, at a frame or at a tick.

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::{NetQuantize, Rotator};

use super::controls::{Aim, Controls};
use super::driver::Client;
use super::gun::Pull;
use crate::protocol::{Picture, PlayerId, ShotId, Stride, Trigger, WeaponId};
use crate::weapons::{FireError, Mark};

const AIM_ROUNDS: usize = 6;

/// A shot that was fired at a frame. The next command carries it, along with the input that the frame was drawn with.
#[derive(Clone, Copy)]
pub(super) struct FrameShot {
    pub(super) trigger: Trigger,
    pub(super) stride: Stride,
    pub(super) opt_out: bool,
}

impl Client {
    /// Fires at the frame that was last [drawn](Self::draw_frame), if `controls` hold a trigger whose weapon is ready.
    /// Call it once for each frame, as soon as you have read the input.
    ///
    /// The shot has that frame's view and muzzle, and the aim of `controls`. It leaves with the next
    /// [`send`](Self::send). A trigger that is still held there fires in the tick's own view if no frame has fired it,
    /// so the rate of fire does not depend on the frame rate.
    pub fn pull_trigger(&mut self, controls: &Controls) {
        let Some(weapon) = self.weapon_to_fire(controls).filter(|_| self.commands_sent > 0) else { return };
        let Some(picture) = self.picture(controls.opt_out) else { return };
        let Some(muzzle) = self.turn(controls.aim) else { return };
        let trigger = Trigger { weapon, muzzle, frame: Some(picture) };
        let stride = self.prediction.frame_stride().unwrap_or(controls.stride());
        self.frame_shot = Some(FrameShot { trigger, stride, opt_out: controls.opt_out });
        self.fire(trigger, picture, controls);
    }

    /// Whether holding the trigger of the weapon called `name` would fire in the next [`send`](Self::send) or
    /// [`pull_trigger`](Self::pull_trigger).
    pub fn can_fire(&self, name: &str) -> Result<(), FireError> {
        let weapon = self.rules.weapons.id_of(name).ok_or_else(|| FireError::UnknownWeapon(name.to_owned()))?;
        self.check_in_play()?;
        self.gun.check(self.commands_sent, weapon)
    }

    /// The shots that the weapon called `name` has left: 0 during a reload, and `None` if they are endless.
    pub fn ammunition(&self, name: &str) -> Option<u32> {
        self.gun.armoury.ammunition(self.commands_sent, self.weapon_id(Some(name))?.index())
    }

    /// The shots that the weapon called `name` has besides its magazine. `None` if they are endless.
    pub fn reserve(&self, name: &str) -> Option<u32> {
        self.gun.armoury.reserve(self.weapon_id(Some(name))?.index())
    }

    /// How far recoil would turn a shot that the weapon called `name` fired now, for a crosshair or a camera.
    pub fn recoil(&self, name: &str) -> Rotator {
        let recoil = |weapon: WeaponId| self.gun.armoury.recoil(self.commands_sent, weapon.index());
        let [up, right] = self.weapon_id(Some(name)).map_or([0.0; 2], recoil);
        Rotator::new(up, right, 0.0)
    }

    /// What its own shots have left to be drawn since the last call, or the latest 1,024 of those marks.
    pub fn take_marks(&mut self) -> Vec<Mark> {
        std::mem::take(&mut self.gun.marks).into()
    }

    /// The [`Pull::held`](crate::Pull::held) of a shot that the weapon called `name` fired now.
    pub fn held(&self, name: &str) -> f64 {
        self.weapon_id(Some(name)).map_or(0.0, |weapon| self.gun.armoury.held(self.commands_sent, weapon.index()))
    }

    /// Aims for the command that is being made, and fires in its own picture if a weapon is held and ready.
    pub(super) fn fire_at_tick(&mut self, picture: Picture, controls: &Controls) -> Option<Trigger> {
        let muzzle = self.turn(controls.aim)?;
        let trigger = Trigger { weapon: self.weapon_to_fire(controls)?, muzzle, frame: None };
        self.fire(trigger, picture, controls);
        Some(trigger)
    }

    pub(super) fn weapon_id(&self, name: Option<&str>) -> Option<WeaponId> {
        self.rules.weapons.id_of(name?)
    }

    fn weapon_to_fire(&mut self, controls: &Controls) -> Option<WeaponId> {
        let held = self.weapon_id(controls.trigger.as_deref());
        self.gun.feel(held);
        // A charge that is let go in a tick with no command fires in the next.
        if self.sits_out {
            return None;
        }
        self.gun.wants(self.commands_sent, held).filter(|_| self.check_in_play().is_ok())
    }

    fn check_in_play(&self) -> Result<(), FireError> {
        if self.view().is_none() || self.ending().is_some() || self.prediction.body().is_none_or(|body| body.dead) {
            return Err(FireError::NotInPlay);
        }
        if self.sits_out { Err(FireError::TooSoon) } else { Ok(()) }
    }

    fn fire(&mut self, trigger: Trigger, picture: Picture, controls: &Controls) {
        let pull = Pull {
            id: ShotId(self.commands_sent),
            trigger,
            facing: self.facing,
            picture,
            claim_by_hand: controls.claim_by_hand,
        };
        self.gun.fire(pull, &mut self.screen, &mut self.events);
    }

    /// Returns where that leaves the muzzle.
    fn turn(&mut self, aim: Aim) -> Option<NetQuantize> {
        match aim {
            Aim::Along(rotator) => self.facing = rotator.into(),
            Aim::At(point) => self.face(point)?,
            Aim::AtHitbox(player, index) => {
                if let Some(centre) = self.centre_of(player, index) {
                    self.face(centre)?;
                }
            }
        }
        self.muzzle().map(NetQuantize::from)
    }

    /// A muzzle beside the eye moves as the player turns, so the aim is corrected a few times.
    fn face(&mut self, point: Point3<f32>) -> Option<()> {
        let eye = NetQuantize::from(self.eye()?).point();
        let mut aside = Vector3::zeros();
        for _ in 0..AIM_ROUNDS {
            self.facing = Rotator::facing(point - (eye + aside)).into();
            let offset = NetQuantize::from(self.muzzle()?).point() - eye;
            let forward = self.facing.rotator().forward();
            if offset == Vector3::zeros() {
                break;
            }
            aside = offset - forward * offset.dot(&forward);
        }
        Some(())
    }

    fn centre_of(&mut self, player: PlayerId, hitbox: usize) -> Option<Point3<f32>> {
        let layout = self.rules.rig.layout().clone();
        Some(self.drawn_hitbox(player, layout.hitboxes().get(hitbox)?.name())?.location)
    }
}
