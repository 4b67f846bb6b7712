//! The server end, over the scene's characters.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::time::Duration;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use hitreg::record::RecordWriter;
use hitreg::referee::Rulebook;
use hitreg::server::{Event, HitEvent, SnapshotDue, Turn};
use hitreg::{EndError, HitTime, Level, PlayerId, RulebookError, ServerEnd};

use crate::cast::{Cast, Entry, Input, despawn, peer_of};
use crate::character::Order;
use crate::convert::{self, in_godot};

pub(crate) struct Server {
    end: ServerEnd<Cast>,
    weapons: Vec<String>,
    /// Each peer who has joined, and the body that was made for them.
    players: BTreeMap<PlayerId, Option<Gd<Node>>>,
    /// What the end has been told of each id: its character, and that one's loadout.
    told: BTreeMap<PlayerId, Option<(InstanceId, PackedStringArray)>>,
    record: (GString, Option<RecordWriter<File>>),
    pub(crate) shows_rewinds: bool,
    pub(crate) datagrams: Vec<(PlayerId, Vec<u8>)>,
}

impl Server {
    pub(crate) fn new(rulebook: &Rulebook, now: Duration) -> Result<Self, RulebookError> {
        // Scripts may have seeded Godot's own numbers, which clients would then know.
        let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), now);
        let end = ServerEnd::new(rulebook, seed, now)?;
        let (players, told, record, datagrams) = Default::default();
        let weapons = rulebook.weapons.iter().map(|weapon| weapon.name.clone()).collect();
        Ok(Self { end, weapons, players, told, record, shows_rewinds: false, datagrams })
    }

    pub(crate) fn join(
        &mut self,
        cast: &mut Cast,
        id: PlayerId,
        scene: Option<&Gd<PackedScene>>,
    ) -> Result<(), EndError> {
        self.end.join(id)?;
        if peer_of(id) == 1 {
            self.end.send_every_tick(id)?;
        }
        self.told.remove(&id);
        let body = scene.and_then(|scene| cast.spawn(scene, peer_of(id)));
        self.players.insert(id, body.clone());
        cast.node.emit_signal("player_joined", vslice![peer_of(id), body]);
        Ok(())
    }

    pub(crate) fn leave(&mut self, cast: &mut Cast, id: PlayerId) {
        let Some(body) = self.players.remove(&id) else { return };
        // The end has dropped some by itself.
        self.end.leave(id).ok();
        cast.node.emit_signal("player_left", vslice![peer_of(id)]);
        body.into_iter().for_each(despawn);
    }

    pub(crate) fn close(self) {
        self.players.into_values().flatten().for_each(despawn);
    }

    pub(crate) fn receive(&mut self, id: PlayerId, datagram: &[u8], now: Duration) {
        self.end.receive(id, datagram, now);
    }

    /// Appends to the file, so that no restart loses a record. An empty path stops it.
    pub(crate) fn record_to(&mut self, path: &GString) {
        if *path == self.record.0 {
            return;
        }
        let open = || {
            OpenOptions::new()
                .create(true)
                .append(true)
                .open(ProjectSettings::singleton().globalize_path(path).to_string())
        };
        let writer = (!path.is_empty()).then(|| open().and_then(RecordWriter::new)).transpose();
        self.record =
            (path.clone(), writer.inspect_err(|error| godot_error!("hitreg: {path}: {error}")).ok().flatten());
        self.end.keep_records(self.record.1.is_some());
    }

    pub(crate) fn tick(&mut self, cast: &mut Cast, now: Duration) -> Result<(), EndError> {
        self.take_orders(cast);
        while let Some(event) = self.end.poll(now, cast)? {
            match event {
                Event::Turn(turn) => self.play(cast, turn)?,
                Event::Hit(hit) => self.hit(cast, hit)?,
                Event::Snapshot(due) => self.send(cast, due)?,
                Event::Datagram(id, datagram) => self.datagrams.push((id, datagram)),
                Event::Left(id, _) => self.leave(cast, id),
                Event::Recorded(shot) => {
                    if let (path, Some(Err(error))) =
                        (&self.record.0, self.record.1.as_mut().map(|file| file.write(&shot)))
                    {
                        godot_error!("hitreg: {path}: {error}");
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Tells the end what scripts have done to the characters. A player who has none is dead to it.
    fn take_orders(&mut self, cast: &mut Cast) {
        cast.drop_the_freed();
        cast.number();
        self.told.retain(|id, _| self.players.contains_key(id) || cast.keys.contains_key(id));
        for &id in self.players.keys().filter(|id| !cast.keys.contains_key(id)) {
            if self.told.insert(id, None) != Some(None) {
                self.end.die(id);
            }
        }
        for (&id, key) in &cast.keys {
            let node = &mut cast.members.get_mut(key).expect("it was just numbered").character;
            let instance = node.instance_id();
            let mut character = node.bind_mut();
            let before = self.told.insert(id, Some((instance, character.loadout.clone()))).flatten();
            if before.as_ref().is_none_or(|&(known, _)| known != instance) {
                character.orders =
                    [Order::Respawn].into_iter().chain(character.is_dead.then_some(Order::Die)).collect();
            }
            for order in character.orders.drain(..) {
                match order {
                    Order::Die => self.end.die(id),
                    Order::Respawn => self.end.respawn(id),
                    Order::Teleport => self.end.teleport(id),
                    Order::Resupply => _ = self.end.resupply(id),
                }
            }
            self.end.set_team(id, u8::try_from(character.team).ok());
            if self.players.contains_key(&id) && before.is_none_or(|(_, loadout)| loadout != character.loadout) {
                let names: Vec<String> = character.loadout.as_slice().iter().map(GString::to_string).collect();
                let names: Vec<&str> = names.iter().map(String::as_str).collect();
                let names = if names.is_empty() { self.weapons.iter().map(String::as_str).collect() } else { names };
                if let Err(error) = self.end.set_loadout(id, &names) {
                    godot_error!("hitreg: in a loadout, {error}");
                }
            }
        }
    }

    fn play(&mut self, cast: &mut Cast, turn: Turn<Input>) -> Result<(), EndError> {
        if let Some(member) = cast.member(turn.player) {
            member.step(turn.input, in_godot(turn.aim()), &turn.modifiers);
            if member.is_present() && member.has_met_a_mover() {
                self.end.shove(turn.player);
            }
        }
        self.take_orders(cast);
        let eye = cast.member(turn.player).map(|member| member.eye().get_global_position());
        self.end.play(turn, convert::point(eye.unwrap_or_default()), cast)
    }

    fn hit(&mut self, cast: &mut Cast, hit: HitEvent) -> Result<(), EndError> {
        let Some(victim) = cast.member(hit.victim) else { return self.end.rule_on(hit, None) };
        let mut character = victim.character.clone();
        let details = vdict! {
            "shooter" => &cast.body(hit.shooter),
            "victim" => &cast.body(hit.victim),
            "weapon" => hit.weapon.as_str(),
            "hitbox" => hit.hitbox.as_str(),
            "is_headshot" => hit.strike.hit.hitbox().is_head() && !hit.strike.is_splash,
            "is_splash" => hit.strike.is_splash,
            "damage" => hit.damage,
            "location" => in_godot(hit.location),
        };
        if self.shows_rewinds {
            self.show_rewind(cast, &hit);
        }
        // The match's script may change the damage before the victim's takes it.
        cast.node.emit_signal("hit", vslice![details]);
        let damage = details.get("damage").and_then(|damage| damage.try_to_relaxed::<f32>().ok());
        if let (Some(victim), Some(_)) = (cast.member(hit.victim), damage) {
            victim.push(in_godot(hit.strike.push));
            character.emit_signal("hurt", vslice![details]);
        }
        self.end.rule_on(hit, damage)?;
        self.take_orders(cast);
        Ok(())
    }

    fn show_rewind(&self, cast: &mut Cast, hit: &HitEvent) -> Option<()> {
        let sample = self.end.rewound(&hit.strike.hit)?;
        let boxes: Array<Transform3D> =
            sample.hitboxes().map(|(_, placed)| convert::transform(&placed.pose(), Vector3::ONE)).collect();
        let arguments = [
            cast.keys.get(&hit.victim)?.to_variant(),
            boxes.to_variant(),
            (hit.strike.hit.hitbox_index as u32).to_variant(),
        ];
        cast.node.call("_show_rewound", &arguments);
        if peer_of(hit.shooter) > 1 && self.players.contains_key(&hit.shooter) {
            cast.node.rpc_id(peer_of(hit.shooter).into(), "_show_rewound", &arguments);
        }
        Some(())
    }

    fn send(&mut self, cast: &mut Cast, due: SnapshotDue) -> Result<(), EndError> {
        cast.refresh();
        self.take_orders(cast);
        let mut entries: Vec<Entry> = Vec::new();
        for (&id, &key) in &cast.keys {
            let member = cast.members.get_mut(&key).expect("it was just numbered");
            let lives = member.character.bind().lives;
            entries.push(Entry { id, key, stance: member.figure.capture(), lives, state: member.state() });
        }
        let motion = |id: PlayerId| cast.keys.get(&id).map(|key| cast.members[key].motion()).unwrap_or_default();
        self.end.send(due, &entries, motion, cast)?;

        // A host's shots meet this snapshot, so its screen must not run on to the next.
        let stage = self.end.stage();
        let Ok(present) = stage.timeline().past(HitTime::Present, Level::EMPTY) else { return Ok(()) };
        for entry in entries.iter().filter(|entry| peer_of(entry.id) != 1 && self.players.contains_key(&PlayerId(1))) {
            let figure = &mut cast.members.get_mut(&entry.key).expect("it was just captured").figure;
            let sample = stage.entity(entry.id).and_then(|entity| present.sample(entity));
            let locals = sample.and_then(|sample| figure.puppet.draw(&entry.stance, None, &sample));
            figure.draw_bones(&locals.unwrap_or_default());
        }
        Ok(())
    }
}
