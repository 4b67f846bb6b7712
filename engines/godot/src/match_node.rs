//! The node for a match.

use std::error::Error;

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use hitreg::referee::Rulebook;
use hitreg::weapons::{Teammates, Weapons};
use hitreg::{Sampling, Units, Window};

use crate::cast::{Cast, Key};
use crate::figure::Figure;
use crate::session::{Datagram, Outcome, Session};
use crate::walls::Physics;
use crate::{convert, debug_view};

/// Datagrams that are kept while the match is paused, and the bytes of one.
const MAX_WAITING: usize = 16_384;
const MAX_DATAGRAM_BYTES: usize = 1500;
const SNAPSHOTS_A_SECOND: f64 = 30.0;

/// Runs lag compensation for every HitregCharacter, as the server or as a client, over the scene's multiplayer peer.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub(crate) struct HitregMatch {
    /// The weapons, in the file that `hitreg range --weapons` takes. Its lengths are in centimetres.
    #[export(file = "*.toml")]
    weapon_file: GString,
    /// What is made for each player on every peer. Its root is a body that has a HitregCharacter.
    #[export]
    player_scene: Option<Gd<PackedScene>>,
    /// Whether the server has a player of its own. Turn it off for a dedicated server.
    #[export]
    #[init(val = true)]
    host_plays: bool,
    /// The physics layers that stop shots. The characters' own colliders never do.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    wall_mask: u32,
    /// The groups that a weapon's `surface_penetration` can name. A wall is made of the first that it is in.
    #[export]
    surfaces: PackedStringArray,
    /// Whether shots hurt teammates. If not, they pass through them.
    #[export]
    #[init(val = true)]
    friendly_fire: bool,
    /// Whether CharacterBody3Ds block each other. A client cannot predict that, so a shot during a bump can be refused.
    #[export]
    characters_collide: bool,
    /// The seconds that are kept to rewind. They must cover a player's ping and 0.2 s more.
    #[export(range = (0.25, 2.0))]
    #[init(val = 0.5)]
    history: f64,
    /// On the server, whether each hit draws its victim's rewound hitboxes, there and on the shooter's screen.
    #[export]
    debug_view: bool,
    /// On the server, a file to which every shot is added, for `hitreg explain`.
    #[export]
    record_path: GString,
    /// On a peer that plays, where to draw each projectile in this frame.
    #[var(no_set)]
    projectiles: PackedVector3Array,

    session: Option<Session>,
    /// The multiplayer peer and the id that the session is for.
    connection: Option<(InstanceId, i32)>,
    has_ended: bool,
    inbox: Vec<Datagram>,
    rewinds: Vec<(Key, Array<Transform3D>, u32)>,
    last_error: String,
    base: Base<Node3D>,
}

#[godot_api]
impl HitregMatch {
    /// On the server. `body` is their instance of the player scene, if there is one.
    #[signal]
    fn player_joined(peer: i32, body: Option<Gd<Node>>);
    /// On the server.
    #[signal]
    fn player_left(peer: i32);
    /// On the server, a shot has hit. Change its `damage` for armour, or set that to null to refuse it.
    #[signal]
    fn hit(hit: VarDictionary);
    /// On a peer that plays, anyone has fired.
    #[signal]
    fn shot_fired(shot: VarDictionary);
    /// On a peer that plays, a shot has left a tracer, a beam, an impact or a blast to draw.
    #[signal]
    fn marked(mark: VarDictionary);
    /// For the shooter, a bullet has hit on the screen.
    #[signal]
    fn hit_seen(hit: VarDictionary);
    /// For the shooter, the server has counted a hit.
    #[signal]
    fn hit_confirmed(hit: VarDictionary);
    /// For the shooter, a hit that was seen did not count.
    #[signal]
    fn hit_denied(hit: VarDictionary);
    /// For the shooter, the server has refused a shot.
    #[signal]
    fn shot_refused(refusal: VarDictionary);
    /// On a client, it is no longer in the match.
    #[signal]
    fn ended(reason: GString);

    #[rpc(any_peer, call_remote, unreliable)]
    fn _datagram(&mut self, client_number: i64, server_number: i64, bytes: PackedByteArray) {
        let sender = self.base().get_multiplayer().map_or(0, |multiplayer| multiplayer.get_remote_sender_id());
        if self.inbox.len() < MAX_WAITING && bytes.len() <= MAX_DATAGRAM_BYTES {
            self.inbox.push(Datagram { sender, client_number, server_number, bytes });
        }
    }

    #[rpc(authority, call_remote, reliable)]
    fn _show_rewound(&mut self, key: Key, boxes: Array<Transform3D>, hit: u32) {
        self.rewinds.push((key, boxes, hit));
    }

    /// What is wrong with its set-up. The editor shows the same as warnings.
    #[func]
    fn find_faults(&self) -> PackedStringArray {
        let (fault, warnings) = match self.rulebook() {
            Ok((_, warnings)) => (None, warnings),
            Err(fault) => (Some(fault.to_string()), Vec::new()),
        };
        fault.iter().chain(&warnings).map(GString::from).collect()
    }
}

#[godot_api]
impl INode3D for HitregMatch {
    fn ready(&mut self) {
        let is_running = !Engine::singleton().is_editor_hint();
        let mut node = self.base_mut();
        node.set_process(is_running);
        node.set_physics_process(is_running);
        // Scripts then see the frame that is drawn, and a snapshot has all that they have done in its tick.
        node.set_process_priority(i32::MIN);
        node.set_physics_process_priority(i32::MAX);
    }

    fn physics_process(&mut self, _: f64) {
        self.follow_connection();
        let (record_path, debug_view) = (self.record_path.clone(), self.debug_view);
        self.run(|session, inbox| {
            if let Some(server) = &mut session.server {
                server.record_to(&record_path);
                server.shows_rewinds = debug_view;
            }
            session.tick(inbox)
        });
    }

    fn process(&mut self, _: f64) {
        if self.current_connection() == self.connection {
            self.run(Session::frame);
        }
        let rewinds = std::mem::take(&mut self.rewinds);
        let Some(session) = &mut self.session else { return };
        session.cast.drop_the_freed();
        for (key, boxes, hit) in rewinds {
            let figure: Option<&Figure> = session.cast.members.get(&key).map(|member| &member.figure);
            figure
                .into_iter()
                .for_each(|figure| debug_view::show_rewound(&mut session.cast.node.clone(), figure, &boxes, hit));
        }
        let Some(client) = &session.client else { return };
        self.projectiles = client.projectiles();
        if let Some(ending) = client.ending() {
            self.end(&ending.to_string());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.find_faults()
    }

    /// Only to have the editor ask for its warnings again.
    fn on_set(&mut self, _: StringName, _: Variant) -> bool {
        if Engine::singleton().is_editor_hint() {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
        false
    }
}

impl HitregMatch {
    /// Also returns what can hardly be meant in the weapon file.
    fn rulebook(&self) -> Result<(Rulebook, Vec<String>), Box<dyn Error>> {
        if ProjectSettings::singleton().get_setting("physics/3d/run_on_separate_thread").booleanize() {
            return Err("Shots meet the walls in every frame, so physics must not run on a separate thread.".into());
        }
        if self.weapon_file.is_empty() {
            return Err("Give the match a weapon file.".into());
        }
        let mut weapons = Weapons::new(Units::METRES_Y_UP);
        convert::load(&self.weapon_file, |text| weapons.add(text))?;
        let mut rulebook = Rulebook::of(&weapons, Engine::singleton().get_physics_ticks_per_second().into());
        rulebook.ticks_a_snapshot = ((rulebook.tick_rate / SNAPSHOTS_A_SECOND) as u32).max(1);
        rulebook.history.max_record_time = Window::Seconds(self.history);
        rulebook.history.sampling = Sampling::InRootFrame;
        rulebook.teammates = if self.friendly_fire { Teammates::TakeHits } else { Teammates::LetThrough };
        // Only a host opts out, and it draws the present.
        rulebook.correct_opted_out = false;
        Ok((rulebook, weapons.warnings().iter().map(|warning| format!("{}: {warning}", self.weapon_file)).collect()))
    }

    fn current_connection(&self) -> Option<(InstanceId, i32)> {
        let peer = self.base().get_multiplayer()?.get_multiplayer_peer()?;
        (peer.get_connection_status() == ConnectionStatus::CONNECTED)
            .then(|| (peer.instance_id(), peer.get_unique_id()))
    }

    /// Starts afresh whenever the scene has another multiplayer peer.
    fn follow_connection(&mut self) {
        let connection = self.current_connection();
        let before = std::mem::replace(&mut self.connection, connection);
        if before == connection {
            return;
        }
        if let Some(session) = self.session.take() {
            let _scripts_may_run = self.base_mut();
            session.close();
        }
        if before.is_some_and(|(_, id)| id != 1) {
            self.end("the connection was closed");
        }
        let Some((_, id)) = connection else { return };
        self.has_ended = false;
        match self.new_session() {
            Ok(session) => self.session = Some(session),
            Err(error) => godot_error!("hitreg: {error}"),
        }
        let host_plays = self.host_plays;
        self.run(|session, _| if id == 1 { session.serve(host_plays) } else { session.join() });
    }

    fn new_session(&self) -> Result<Session, Box<dyn Error>> {
        let (rulebook, warnings) = self.rulebook()?;
        warnings.iter().for_each(|warning| godot_warn!("hitreg: {warning}"));
        let space = self.base().get_world_3d().ok_or("the match is in no world")?.get_space();
        let surfaces = self.surfaces.as_slice().iter().map(GString::to_string).collect();
        let physics = Physics { space, mask: self.wall_mask, excluded: Vec::new(), surfaces };
        let cast = Cast::new(self.to_gd().upcast(), physics, self.characters_collide);
        Ok(Session::new(cast, rulebook, self.player_scene.clone()))
    }

    /// The session's signals run scripts, which must be free to use this node.
    fn run(&mut self, work: impl FnOnce(&mut Session, Vec<Datagram>) -> Outcome) {
        let inbox = std::mem::take(&mut self.inbox);
        let Some(mut session) = self.session.take() else { return };
        let scripts_may_run = self.base_mut();
        let outcome = work(&mut session, inbox);
        drop(scripts_may_run);
        self.session = Some(session);
        if let Err(error) = outcome
            && std::mem::replace(&mut self.last_error, error.to_string()) != self.last_error
        {
            godot_error!("hitreg: {error}");
        }
    }

    fn end(&mut self, reason: &str) {
        if !std::mem::replace(&mut self.has_ended, true) {
            self.signals().ended().emit(reason);
        }
    }
}
