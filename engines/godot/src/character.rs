//! The node that makes its parent a character.

use godot::classes::{BoneAttachment3D, Engine};
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use crate::figure::Figure;
use crate::rig_file;

/// What was made from a rig file, or why it could not be.
type RigNodes = Result<Vec<Gd<BoneAttachment3D>>, String>;

pub(crate) const GROUP: &str = "hitreg_characters";
/// Metres from the body's upright axis within which a flick of the aim cannot take an eye out of the server's reach.
const EYE_OFF_AXIS: f32 = 0.1;
/// Seconds between two checks of the set-up in the editor.
const CHECK_INTERVAL: f64 = 0.5;

/// What the server's scripts have asked for, until the match takes it.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    Die,
    Respawn,
    Teleport,
    Resupply,
}

/// Wrapping counts, by which a client hears of a death and a respawn between two snapshots.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Lives {
    pub(crate) deaths: u8,
    pub(crate) respawns: u8,
}

/// Makes its parent, the body, a character that shots can hit. The server moves and animates it, and clients draw that.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub(crate) struct HitregCharacter {
    /// Where a player's shots start. They go along its -Z. A Camera3D becomes current for its own player.
    #[export]
    pub(crate) eye: Option<Gd<Node3D>>,
    /// A rig file, whose hitboxes are added to the body's skeleton.
    #[export(file = "*.toml")]
    rig_file: GString,
    /// Whether the body and the eye are turned to the player's aim before each step.
    #[export]
    #[init(val = true)]
    pub(crate) turns_to_aim: bool,
    /// Whether snapshots carry every bone. If not, a client's own animation has those that move no hitbox.
    #[export]
    #[init(val = true)]
    sends_all_bones: bool,
    /// On the server, its team from 0 to 255, or -1 for none.
    #[export(range = (-1.0, 255.0))]
    #[init(val = -1)]
    pub(crate) team: i32,
    /// On the server, the names of the weapons that its player has. If it is empty, they have every one.
    #[export]
    pub(crate) loadout: PackedStringArray,

    /// The multiplayer peer who plays it, or 0. Set it on the server.
    #[var]
    pub(crate) peer: i32,
    /// Any value of yours that holds no object, such as health. Set it on the server, and every client has it.
    #[var]
    pub(crate) state: Variant,

    /// On its player's client, the way to walk. Its length is cut to 1.
    #[var]
    pub(crate) walk: Vector2,
    /// On its player's client, 32 flags of yours.
    #[var]
    pub(crate) buttons: u32,
    /// On its player's client, the name of the weapon to hold. If it is empty, that is the first that they have.
    #[var]
    pub(crate) weapon: GString,
    /// On its player's client, whether the trigger is held.
    #[var]
    pub(crate) trigger: bool,
    /// On its player's client, whether to aim down the sights.
    #[var]
    pub(crate) aims: bool,

    /// Whether this peer plays it.
    #[var(no_set)]
    pub(crate) is_local: bool,
    #[var(no_set)]
    pub(crate) is_dead: bool,
    /// The direction of its player's aim in the latest step.
    #[var(no_set)]
    pub(crate) aim: Vector3,
    /// Whether the step is being run again, after a correction. Play no sound in such a step.
    #[var(no_set)]
    pub(crate) is_replaying: bool,
    /// On its player's client, the weapon's `ammunition`, `reserve`, `recoil`, `charge` and `sights`.
    #[var(no_set)]
    pub(crate) weapon_state: VarDictionary,

    pub(crate) orders: Vec<Order>,
    pub(crate) lives: Lives,
    /// On a client, those that its signals have told of.
    pub(crate) shown_lives: Option<Lives>,
    pub(crate) is_stepping: bool,
    pub(crate) wants_reload: bool,
    /// The rig file that was last read, and what came of it.
    rig: Option<(GString, RigNodes)>,
    warnings: Vec<String>,
    until_check: f64,
    base: Base<Node>,
}

#[godot_api]
impl HitregCharacter {
    /// Move the body by one physics tick of its player's input. The server and that player's client both emit it.
    #[signal]
    pub(crate) fn stepped(walk: Vector2, buttons: u32, delta: f64);
    /// On the server, a shot has hit it. See HitregMatch.hit.
    #[signal]
    pub(crate) fn hurt(hit: VarDictionary);
    #[signal]
    pub(crate) fn died();
    #[signal]
    pub(crate) fn respawned();

    /// On the server, ends its life. Shots then pass through it, and its player fires no more.
    #[func]
    fn die(&mut self) {
        if !self.is_dead && self.order(Order::Die) {
            self.is_dead = true;
            self.lives.deaths = self.lives.deaths.wrapping_add(1);
            self.signals().died().emit();
        }
    }

    /// On the server, starts its next life at a global position, with full magazines.
    #[func]
    fn respawn(&mut self, position: Vector3) {
        if self.order(Order::Respawn) {
            self.is_dead = false;
            self.lives.respawns = self.lives.respawns.wrapping_add(1);
            self.jump(position);
            self.signals().respawned().emit();
        }
    }

    /// On the server, moves it to a global position. Clients never draw it on the way there.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        if self.order(Order::Teleport) {
            self.jump(position);
        }
    }

    /// On the server, refills its player's weapons.
    #[func]
    fn resupply(&mut self) {
        self.order(Order::Resupply);
    }

    /// On its player's client, reloads the weapon before it is empty.
    #[func]
    fn reload(&mut self) {
        self.wants_reload = true;
    }

    /// What is wrong with its set-up. The editor shows the same as warnings.
    #[func]
    fn find_faults(&mut self) -> PackedStringArray {
        self.faults().iter().map(GString::from).collect()
    }
}

#[godot_api]
impl INode for HitregCharacter {
    fn enter_tree(&mut self) {
        self.base_mut().add_to_group(GROUP);
    }

    fn ready(&mut self) {
        self.base_mut().set_process(Engine::singleton().is_editor_hint());
    }

    fn process(&mut self, delta: f64) {
        self.until_check -= delta;
        if self.until_check <= 0.0 {
            self.until_check = CHECK_INTERVAL;
            let warnings = self.faults();
            if std::mem::replace(&mut self.warnings, warnings) != self.warnings {
                self.base_mut().update_configuration_warnings();
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings.iter().map(GString::from).collect()
    }
}

impl HitregCharacter {
    fn body(&self) -> Option<Gd<Node3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// Returns false on a client. A step runs on both ends, so it is no mistake there.
    fn order(&mut self, order: Order) -> bool {
        let is_server = self.base().get_multiplayer().is_none_or(|multiplayer| multiplayer.is_server());
        if is_server {
            self.orders.push(order);
        } else if !self.is_stepping {
            godot_error!("hitreg: only the server can kill, respawn, teleport or resupply a character.");
        }
        is_server
    }

    fn jump(&mut self, position: Vector3) {
        if let Some(mut body) = self.body() {
            body.set_global_position(position);
            body.reset_physics_interpolation();
        }
    }

    pub(crate) fn figure(&mut self) -> Result<Figure, String> {
        let body = self.body().ok_or("A HitregCharacter must be a child of its body, which is a Node3D.")?;
        if self.rig.as_ref().is_none_or(|(path, _)| *path != self.rig_file) {
            let old = self.rig.take().and_then(|(_, attachments)| attachments.ok()).unwrap_or_default();
            old.into_iter().filter(Gd::is_instance_valid).for_each(Gd::free);
            let attached =
                if self.rig_file.is_empty() { Ok(Vec::new()) } else { rig_file::attach(&self.rig_file, &body) };
            self.rig = Some((self.rig_file.clone(), attached));
        }
        // One that has failed is read again, since its file may have been mended.
        if let Some((_, Err(fault))) = self.rig.take_if(|(_, attached)| attached.is_err()) {
            return Err(fault);
        }
        self.eye.take_if(|eye| !eye.is_instance_valid());
        if self.eye.as_ref().is_some_and(|eye| !body.is_ancestor_of(eye)) {
            return Err("The eye must be a node inside the body.".to_owned());
        }
        Figure::of(&body, self.eye.as_ref(), self.sends_all_bones)
    }

    fn faults(&mut self) -> Vec<String> {
        match self.figure() {
            Ok(figure) => self.fault_of_eye(&figure.body).map(str::to_owned).into_iter().collect(),
            Err(fault) => vec![fault],
        }
    }

    /// The server must find the eye where its client has it.
    pub(crate) fn fault_of_eye(&self, body: &Gd<Node3D>) -> Option<&'static str> {
        let eye = self.eye.as_ref()?;
        let mut parents = std::iter::successors(eye.get_parent(), |node| node.get_parent());
        let offset = eye.get_global_position() - body.get_global_position();
        if parents.any(|node| node.try_cast::<BoneAttachment3D>().is_ok()) {
            Some("The eye must not be on a bone. A client cannot predict that, so its shots would be refused.")
        } else if offset.x.hypot(offset.z) > EYE_OFF_AXIS {
            Some("The eye must be straight above the body's origin, or shots in a quick turn would be refused.")
        } else {
            None
        }
    }
}
