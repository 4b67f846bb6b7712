//! Pulling the trigger, at a frame or at a tick.

use hitreg::client::FireError;
use hitreg::evidence::Mark;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::{NetQuantize, Rotator};

use super::controls::{Aim, Controls};
use super::driver::Client;
use crate::protocol::PlayerId;

const AIM_ROUNDS: usize = 6;
/// Degrees. A direction that is any steeper would lose its yaw.
const MAX_PITCH: f32 = 89.999;

impl Client {
    /// Fires at the frame that was last [drawn](Self::draw_frame), if `controls` hold a trigger whose weapon is ready.
    /// Call it once for each frame, as soon as you have read the input.
    ///
    /// The shot has that frame's view and muzzle, and the aim of `controls`. It leaves with the next
    /// [`send`](Self::send). A trigger that is still held there fires in the tick's own view if no frame has fired it,
    /// so the rate of fire does not depend on the frame rate.
    pub fn pull_trigger(&mut self, controls: &Controls) {
        let facing = self.facing;
        self.turn(controls.aim);
        if self.end.fire(&self.hands(controls), &self.world) == Ok(true) {
            self.frame_shot =
                Some((self.prediction.frame_step().unwrap_or(self.wanted_step(controls)), controls.opt_out));
            self.run_events();
        } else {
            self.facing = facing;
        }
    }

    /// Whether holding the trigger of the weapon called `name` would fire in the next [`send`](Self::send) or
    /// [`pull_trigger`](Self::pull_trigger).
    pub fn can_fire(&self, name: &str) -> Result<(), FireError> {
        self.end.can_fire(name)
    }

    /// The shots that the weapon called `name` has left: 0 during a reload, and `None` if they are endless.
    pub fn ammunition(&self, name: &str) -> Option<u32> {
        self.end.weapon(name)?.ammunition
    }

    /// The shots that the weapon called `name` has besides its magazine. `None` if they are endless.
    pub fn reserve(&self, name: &str) -> Option<u32> {
        self.end.weapon(name)?.reserve
    }

    /// The name of the weapon that it holds, or is switching to.
    pub fn in_hand(&self) -> Option<&str> {
        self.rules.weapons.names().nth(self.end.armoury().0.in_hand()?)
    }

    /// How far the sights of that weapon are up, from 0 to 1.
    pub fn sights(&self) -> f32 {
        self.end.armoury().0.aim()
    }

    /// The seconds until the ability called `name` is ready, if there is one.
    pub fn cooldown(&self, name: &str) -> Option<f64> {
        self.end.cooldown(name)
    }

    /// How far recoil would turn a shot that the weapon called `name` fired now, for a crosshair or a camera.
    pub fn recoil(&self, name: &str) -> Rotator {
        let [up, right] = self.end.weapon(name).map_or([0.0; 2], |weapon| weapon.recoil);
        Rotator::new(up, right, 0.0)
    }

    /// What its own shots have left to be drawn since the last call, or the latest 1,024 of those marks.
    pub fn take_marks(&mut self) -> Vec<Mark> {
        self.end.take_marks()
    }

    /// The [`Pull::held`](crate::Pull::held) of a shot that the weapon called `name` fired now.
    pub fn held(&self, name: &str) -> f64 {
        self.end.weapon(name).map_or(0.0, |weapon| weapon.held)
    }

    /// `controls` as the end takes them, from where it is and faces now. An unknown weapon does not fire.
    pub(super) fn hands<'a>(&self, controls: &'a Controls) -> hitreg::client::Controls<'a> {
        let known = |name: &'a Option<String>| name.as_deref().filter(|name| self.rules.weapons.get(name).is_some());
        let Rotator { pitch, yaw, .. } = self.facing.rotator();
        hitreg::client::Controls {
            muzzle: self.muzzle().unwrap_or_default(),
            aim: Rotator::new(pitch.clamp(-MAX_PITCH, MAX_PITCH), yaw, 0.0).forward(),
            eye: self.eye(),
            eye_height: self.prediction.eye_height(self.facing),
            weapon: known(&controls.weapon),
            aims: controls.aims,
            ability: None,
            trigger: known(&controls.trigger),
            reload: known(&controls.reload),
            opt_out: controls.opt_out,
            claim_by_hand: controls.claim_by_hand,
        }
    }

    pub(super) fn turn(&mut self, aim: Aim) {
        match aim {
            Aim::Along(rotator) => self.facing = rotator.into(),
            Aim::At(point) => _ = self.face(point),
            Aim::AtHitbox(player, index) => _ = self.centre_of(player, index).and_then(|centre| self.face(centre)),
        }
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
        let (past, stage) = self.draw()?;
        let sample = past.sample(stage.entity(player)?)?;
        Some(sample.hitbox(sample.layout().hitboxes().get(hitbox)?.name())?.location)
    }
}
