//! The characters in the scene, and the game that they make for the two ends.

use std::collections::{BTreeMap, HashMap, HashSet};

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{Camera3D, CharacterBody3D, CollisionObject3D, KinematicCollision3D};
use godot::prelude::*;
use hitreg::protocol::Modifiers;
use hitreg::referee::Terms;
use hitreg::{Actor, Game, Impact, Level, PlayerId, PoseError, Puppet, Stage, Stance};
use serde::{Deserialize, Serialize};

use crate::character::{GROUP, HitregCharacter, Lives};
use crate::convert::{Vector, in_godot, vector};
use crate::figure::Figure;
use crate::parts::parts_of;
use crate::walls::{Physics, wall_of};

/// A peer's id is below this, and it is their character's too. Ids from here on come from paths.
const FIRST_UNPLAYED: u32 = 1 << 31;
const WALK_STEPS: f32 = 127.0;

/// A digest of a character's path from the match, which is the same on every peer.
pub(crate) type Key = u32;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Input {
    walk: [i8; 2],
    buttons: u32,
    /// A client that has yet to be told of its body aims nowhere.
    has_aim: bool,
}

/// One character in a snapshot.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) id: PlayerId,
    pub(crate) key: Key,
    pub(crate) stance: Stance,
    pub(crate) lives: Lives,
    #[serde(with = "serde_bytes")]
    pub(crate) state: Vec<u8>,
}

/// What a player's client needs to predict a CharacterBody3D, besides its place.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Motion {
    pub(crate) velocity: [f32; 3],
    pub(crate) is_on_floor: bool,
}

pub(crate) struct Member {
    pub(crate) character: Gd<HitregCharacter>,
    pub(crate) figure: Figure,
    colliders: Vec<Rid>,
}

pub(crate) struct Cast {
    /// The match.
    pub(crate) node: Gd<Node3D>,
    pub(crate) members: BTreeMap<Key, Member>,
    /// Who each id was in the latest snapshot that was sent or drawn.
    pub(crate) keys: BTreeMap<PlayerId, Key>,
    pub(crate) physics: Physics,
    characters_collide: bool,
    /// By their digests. They outlast their members, whom a snapshot may still hold.
    puppets: HashMap<u32, Puppet>,
    /// Those that have had an error.
    faulty: HashSet<InstanceId>,
}

impl Input {
    pub(crate) fn new(walk: Vector2, buttons: u32) -> Self {
        let walk = (walk.limit_length(None) * WALK_STEPS).to_array().map(|steps| steps.round() as i8);
        Self { walk, buttons, has_aim: true }
    }

    fn walk(self) -> Vector2 {
        (Vector2::from_array(self.walk.map(f32::from)) / WALK_STEPS).limit_length(None)
    }
}

pub(crate) fn peer_of(id: PlayerId) -> i32 {
    if id.0 < FIRST_UNPLAYED { id.0 as i32 } else { 0 }
}

impl Cast {
    pub(crate) fn new(node: Gd<Node3D>, physics: Physics, characters_collide: bool) -> Self {
        let (members, keys, puppets, faulty) = Default::default();
        Self { node, members, keys, physics, characters_collide, puppets, faulty }
    }

    /// Takes in the characters that have entered the tree, and forgets those that have left it.
    pub(crate) fn refresh(&mut self) {
        self.drop_the_freed();
        // A script can change the scene in the middle of a tick.
        let characters = self.node.get_tree_or_null().map(|tree| tree.get_nodes_in_group(GROUP)).unwrap_or_default();
        for character in characters.iter_shared().filter_map(|node| node.try_cast::<HitregCharacter>().ok()) {
            let is_known = self.members.values().any(|member| member.character == character);
            let is_ours = character.get_multiplayer() == self.node.get_multiplayer();
            if is_ours && !is_known && !self.faulty.contains(&character.instance_id()) {
                self.add(character);
            }
        }
        self.physics.excluded = self.members.values().flat_map(|member| member.colliders.iter().copied()).collect();
    }

    /// Call it after any signal, whose script may have freed nodes.
    pub(crate) fn drop_the_freed(&mut self) {
        self.members.retain(|_, member| member.is_present());
    }

    fn add(&mut self, mut character: Gd<HitregCharacter>) {
        let path = self.node.get_path_to(&character).to_string();
        let key = Terms::digest(path.bytes()) as Key;
        let figure = character.bind_mut().figure();
        let mut figure = match figure {
            Ok(figure) if !self.members.contains_key(&key) => figure,
            other => {
                let fault = other.err().unwrap_or("Its path has the digest of another's, so rename it.".to_owned());
                self.faulty.insert(character.instance_id());
                return godot_error!("hitreg: {path} is left out of the match. {fault}");
            }
        };
        if let Some(fault) = character.bind().fault_of_eye(&figure.body) {
            godot_error!("hitreg: {path}: {fault}");
        }
        // Godot's own blend would move it away from where shots meet it.
        figure.body.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let colliders = parts_of::<CollisionObject3D>(&figure.body).iter().map(|collider| collider.get_rid()).collect();
        let member = Member { character, figure, colliders };
        if let (Some(mut walker), false) = (member.walker(), self.characters_collide) {
            for mut other in self.members.values().filter_map(Member::walker) {
                walker.add_collision_exception_with(&other);
                other.add_collision_exception_with(&walker);
            }
        }
        self.puppets.entry(member.figure.puppet.digest()).or_insert_with(|| member.figure.puppet.clone());
        self.members.insert(key, member);
    }

    /// On the server, gives each member an id. Of two who name one peer, the second is played by nobody.
    pub(crate) fn number(&mut self) {
        self.keys.clear();
        for (&key, member) in &self.members {
            let peer = u32::try_from(member.character.bind().peer).ok().filter(|&peer| peer > 0);
            let free = peer.map(PlayerId).filter(|id| !self.keys.contains_key(id));
            if peer.is_some() && free.is_none() && self.faulty.insert(member.character.instance_id()) {
                godot_error!("hitreg: two characters have one peer. If you spawn players, leave `player_scene` empty.");
            }
            self.keys.insert(free.unwrap_or(PlayerId(FIRST_UNPLAYED + key / 4)), key);
        }
    }

    pub(crate) fn member(&mut self, id: PlayerId) -> Option<&mut Member> {
        self.members.get_mut(self.keys.get(&id)?).filter(|member| member.is_present())
    }

    /// For a signal. It is null if they have left.
    pub(crate) fn body(&mut self, id: PlayerId) -> Variant {
        self.member(id).map(|member| member.figure.body.to_variant()).unwrap_or_default()
    }

    /// Adds a peer's instance of the match's player scene.
    pub(crate) fn spawn(&mut self, scene: &Gd<PackedScene>, peer: i32) -> Option<Gd<Node>> {
        let mut body = scene.instantiate()?;
        body.set_name(&format!("Player{peer}"));
        match body.get_children().iter_shared().find_map(|child| child.try_cast::<HitregCharacter>().ok()) {
            Some(mut character) => character.bind_mut().peer = peer,
            None => godot_error!("hitreg: the root of the player scene needs a HitregCharacter as its child."),
        }
        self.node.add_child(&body);
        self.refresh();
        Some(body)
    }
}

/// At once, so that its name is free.
pub(crate) fn despawn(mut body: Gd<Node>) {
    if body.is_instance_valid() {
        body.get_parent().into_iter().for_each(|mut parent| parent.remove_child(&body));
        body.queue_free();
    }
}

impl Member {
    pub(crate) fn is_present(&self) -> bool {
        self.character.is_instance_valid() && self.character.is_inside_tree() && self.figure.is_whole()
    }

    fn walker(&self) -> Option<Gd<CharacterBody3D>> {
        self.figure.body.clone().try_cast().ok()
    }

    pub(crate) fn eye(&self) -> Gd<Node3D> {
        self.character.bind().eye.clone().filter(Gd::is_instance_valid).unwrap_or_else(|| self.figure.body.clone())
    }

    pub(crate) fn aim(&self) -> Vector {
        vector(-self.eye().get_global_basis().col_c())
    }

    pub(crate) fn possess(&mut self) {
        self.character.bind_mut().is_local = true;
        if self.character.bind().eye.is_none() {
            godot_error!(
                "hitreg: the character of {} has no eye, so its shots start at its origin.",
                self.figure.body.get_name()
            );
        }
        self.figure.body.set_physics_interpolation_mode(PhysicsInterpolationMode::INHERIT);
        if let Ok(mut camera) = self.eye().try_cast::<Camera3D>() {
            camera.make_current();
        }
    }

    /// On a client, takes over what the server says of it.
    pub(crate) fn show_life(&mut self, entry: &Entry, is_dead: bool, team: Option<u8>) {
        let mut character = self.character.bind_mut();
        character.team = team.map_or(-1, i32::from);
        character.peer = peer_of(entry.id);
        character.is_dead = is_dead;
        let known = character.shown_lives.replace(entry.lives);
        drop(character);
        let died = ("died", known.map_or(is_dead, |known| known.deaths != entry.lives.deaths));
        let respawned = ("respawned", known.is_some_and(|known| known.respawns != entry.lives.respawns));
        for (signal, has_happened) in if is_dead { [respawned, died] } else { [died, respawned] } {
            if has_happened && self.is_present() {
                self.character.emit_signal(signal, &[]);
            }
        }
    }

    pub(crate) fn push(&mut self, velocity: Vector3) {
        if let Some(mut walker) = self.walker() {
            let before = walker.get_velocity();
            walker.set_velocity(before + velocity);
        }
    }

    /// Whether its last step was on or against something that moves, which its client has in another place.
    pub(crate) fn has_met_a_mover(&self) -> bool {
        let Some(walker) = self.walker() else { return false };
        let is_carried = walker.get_platform_velocity() != Vector3::ZERO;
        let collisions = (0..walker.get_slide_collision_count()).filter_map(|index| walker.get_slide_collision(index));
        let is_moving = |collision: Gd<KinematicCollision3D>| {
            let is_walker = collision.get_collider().is_some_and(|other| other.is_class("CharacterBody3D"));
            is_walker || collision.get_collider_velocity() != Vector3::ZERO
        };
        is_carried || collisions.into_iter().any(is_moving)
    }

    pub(crate) fn motion(&self) -> Motion {
        let motion = |walker: Gd<CharacterBody3D>| Motion {
            velocity: walker.get_velocity().to_array(),
            is_on_floor: walker.is_on_floor(),
        };
        self.walker().map(motion).unwrap_or_default()
    }

    pub(crate) fn reset(&mut self, position: Vector3, motion: Motion) {
        self.figure.body.set_global_position(position);
        let Some(mut walker) = self.walker() else { return };
        // Only a move can change what `is_on_floor` says.
        if walker.is_on_floor() != motion.is_on_floor {
            let up = walker.get_up_direction();
            walker.set_velocity(if motion.is_on_floor { -up } else { up });
            walker.move_and_slide();
            walker.set_global_position(position);
        }
        walker.set_velocity(in_godot(motion.velocity));
    }

    pub(crate) fn state(&self) -> Vec<u8> {
        let state = self.character.bind().state.clone();
        if state.is_nil() { Vec::new() } else { godot::global::var_to_bytes(&state).to_vec() }
    }

    pub(crate) fn set_state(&mut self, bytes: &[u8]) {
        if self.state() != bytes {
            let state = if bytes.is_empty() { Variant::nil() } else { godot::global::bytes_to_var(&bytes.into()) };
            self.character.bind_mut().state = state;
        }
    }

    /// Has the body's script move it by one command. Where its own player is looking is left as it was.
    pub(crate) fn step(&mut self, input: Input, aim: Vector3, modifiers: &Modifiers) {
        let (mut body, mut eye) = (self.figure.body.clone(), self.eye());
        let look = [body.get_rotation(), eye.get_rotation()];
        let (turns, is_local, is_dead) = {
            let mut character = self.character.bind_mut();
            character.aim = if input.has_aim { aim } else { -eye.get_global_basis().col_c().normalized_or_zero() };
            (character.turns_to_aim && input.has_aim && !character.is_dead, character.is_local, character.is_dead)
        };
        if turns {
            let yaw = (-aim.x).atan2(-aim.z);
            body.set_global_rotation(Vector3::new(0.0, yaw, 0.0));
            let pitch = if eye == body { 0.0 } else { aim.y.clamp(-1.0, 1.0).asin() };
            eye.set_global_rotation(Vector3::new(pitch, yaw, 0.0));
        }
        self.push(in_godot(modifiers.push));
        let input = if is_dead { Input::default() } else { input };
        let delta = body.get_physics_process_delta_time();
        self.character.bind_mut().is_stepping = true;
        self.character.signals().stepped().emit(input.walk() * modifiers.speed, input.buttons, delta);
        if !self.is_present() {
            return;
        }
        self.character.bind_mut().is_stepping = false;
        if turns && is_local {
            body.set_rotation(look[0]);
            eye.set_rotation(look[1]);
        }
    }
}

impl Game for Cast {
    type Input = Input;
    type Snapshot = Vec<Entry>;
    type Own = Motion;

    /// A client that has yet to make a character's node neither draws nor traces them.
    fn pose(&self, entries: &Vec<Entry>, stage: &mut Stage) -> Result<(), PoseError> {
        let known = entries.iter().filter_map(|entry| Some((self.puppets.get(&entry.stance.puppet())?, entry)));
        known.into_iter().try_for_each(|(puppet, entry)| puppet.pose(&entry.stance, stage, entry.id))
    }

    fn walls(&self) -> Level<'_> {
        Level::hosted(&self.physics)
    }

    fn speed(&self, input: &Input) -> f32 {
        input.walk().length()
    }

    fn name(&self, actor: Actor) -> String {
        let member = if let Actor::Character(id) = actor { self.keys.get(&id) } else { None };
        let member = member.and_then(|key| self.members.get(key)).filter(|member| member.is_present());
        member.map_or("someone who has left".to_owned(), |member| member.figure.body.get_name().to_string())
    }

    fn surface(&self, _: Option<Actor>, impact: &Impact) -> Option<&str> {
        let wall = wall_of(impact)?;
        self.physics.surfaces.iter().map(String::as_str).find(|&group| wall.is_in_group(group))
    }

    fn wall_name(&self, impact: &Impact) -> Option<String> {
        Some(wall_of(impact)?.get_name().to_string())
    }
}
