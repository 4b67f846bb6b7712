//! The client end, over the scene's characters.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use godot::prelude::*;
use hitreg::client::{Controls, Event};
use hitreg::evidence::Mark;
use hitreg::protocol::{BulletHit, Ending, Reply, ShotId};
use hitreg::referee::{Foul, Rulebook};
use hitreg::weapons::Volley;
use hitreg::{ClientEnd, EndError, Layout, PlayerId, RulebookError, Tick};

use crate::cast::{Cast, Entry, Input, Key, Member, despawn, peer_of};
use crate::convert::{self, in_godot};
use crate::prediction::Prediction;

const VICTIMS_REMEMBERED: usize = 256;

pub(crate) struct Client {
    end: ClientEnd<Cast>,
    weapons: Vec<String>,
    /// A host's client shares the server's scene, so it moves nothing, and its shots are judged in the present.
    is_host: bool,
    prediction: Prediction,
    corrected_by: Option<Tick>,
    spawned: BTreeMap<PlayerId, Gd<Node>>,
    /// Those whom the server does not have.
    hidden: BTreeSet<Key>,
    /// Whether the scene still shows the latest frame.
    is_on_screen: bool,
    /// The weapon of the latest controls.
    weapon: String,
    complaints: BTreeSet<String>,
    /// The hitboxes of the latest victims, who may be freed before the server's word comes.
    victims: VecDeque<(PlayerId, Layout)>,
    pub(crate) datagrams: Vec<Vec<u8>>,
}

impl Client {
    pub(crate) fn new(rulebook: &Rulebook, is_host: bool) -> Result<Self, RulebookError> {
        let mut rulebook = rulebook.clone();
        if is_host {
            rulebook.interpolation_delay = 0.0..=0.0;
        }
        Ok(Self {
            end: ClientEnd::new(&rulebook)?,
            weapons: rulebook.weapons.iter().map(|weapon| weapon.name.clone()).collect(),
            is_host,
            prediction: Prediction::default(),
            corrected_by: None,
            spawned: BTreeMap::new(),
            hidden: BTreeSet::new(),
            is_on_screen: false,
            weapon: String::new(),
            complaints: BTreeSet::new(),
            victims: VecDeque::new(),
            datagrams: Vec::new(),
        })
    }

    pub(crate) fn close(self, cast: &mut Cast) {
        self.spawned.into_values().for_each(despawn);
        cast.drop_the_freed();
        for (key, member) in &mut cast.members {
            member.character.bind_mut().is_local = false;
            if self.hidden.contains(key) {
                member.figure.body.show();
            }
        }
    }

    pub(crate) fn receive(&mut self, datagram: &[u8], now: Duration) {
        self.end.receive(datagram, now);
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        self.end.ending()
    }

    pub(crate) fn projectiles(&self) -> PackedVector3Array {
        self.end.projectiles().into_iter().map(|(_, location)| in_godot(location)).collect()
    }

    /// Returns `None` until the body is where the server has it.
    fn own<'a>(&self, cast: &'a mut Cast) -> Option<&'a mut Member> {
        cast.member(self.end.player()?).filter(|member| member.character.bind().is_local)
    }

    fn complain(&mut self, complaint: String) {
        if self.complaints.insert(complaint.clone()) {
            godot_error!("hitreg: {complaint}");
        }
    }

    /// Returns them without the names, which [`named`] adds.
    fn controls(&mut self, member: Option<&mut Member>, is_drawn: bool) -> (Controls<'static>, bool) {
        let Some(member) = member else { return (Controls::default(), false) };
        let mut eye = member.eye();
        let place = if is_drawn { eye.get_global_transform_interpolated() } else { eye.get_global_transform() };
        let character = member.character.bind();
        let first = character.loadout.get(0).map(String::from).or_else(|| self.weapons.first().cloned());
        self.weapon =
            if character.weapon.is_empty() { first.unwrap_or_default() } else { character.weapon.to_string() };
        if self.end.weapon(&self.weapon).is_none() {
            let unknown = std::mem::take(&mut self.weapon);
            self.complain(hitreg::files::unknown("weapon", &unknown, self.weapons.iter().map(String::as_str)));
        }
        let controls = Controls {
            muzzle: convert::point(place.origin),
            aim: member.aim(),
            aims: character.aims,
            opt_out: self.is_host,
            ..Controls::default()
        };
        (controls, character.trigger)
    }

    /// Fires at the frame that is on the screen, before anything has moved.
    pub(crate) fn fire(&mut self, cast: &mut Cast) -> Result<(), EndError> {
        if std::mem::take(&mut self.is_on_screen) {
            let (controls, trigger) = self.controls(self.own(cast), true);
            self.end.fire(&named(controls, &self.weapon, trigger, false), cast)?;
            self.tell(cast);
        }
        Ok(())
    }

    pub(crate) fn tick(&mut self, cast: &mut Cast, now: Duration) -> Result<(), EndError> {
        self.correct(cast);
        if let Some(due) = self.end.start_tick(now) {
            let (mut input, mut reloads) = (Input::default(), false);
            if let Some(member) = self.own(cast) {
                let mut character = member.character.bind_mut();
                input = Input::new(character.walk, character.buttons);
                reloads = std::mem::take(&mut character.wants_reload);
                drop(character);
                if !self.is_host {
                    let aim = in_godot(self.end.aim_of_turn(member.aim()));
                    self.prediction.step(member, due.number, input, aim, self.end.modifiers(None));
                }
            }
            let (controls, trigger) = self.controls(self.own(cast), false);
            self.end.command(due, &input, &named(controls, &self.weapon, trigger, reloads), cast)?;
        }
        self.tell(cast);
        Ok(())
    }

    fn correct(&mut self, cast: &mut Cast) -> Option<()> {
        let (newest, player) = self.end.newest().zip(self.end.player())?;
        let entry = newest.snapshot.iter().find(|entry| entry.id == player)?;
        let others = cast.members.iter_mut().filter(|(key, member)| **key != entry.key && member.is_present());
        others.for_each(|(_, former)| former.character.bind_mut().is_local = false);
        let member = cast.members.get_mut(&entry.key).filter(|member| member.is_present())?;
        if !member.character.bind().is_local {
            member.figure.place(&entry.stance.root());
            member.possess();
            self.corrected_by = None;
        }
        if self.is_host || self.corrected_by.replace(newest.tick) == Some(newest.tick) {
            return None;
        }
        cast.keys.insert(player, entry.key);
        self.prediction.correct(member, entry, newest.own, newest.commands_run);
        if member.is_present() {
            member.show_life(entry, newest.is_dead(player), newest.team(player));
        }
        Some(())
    }

    pub(crate) fn draw(&mut self, cast: &mut Cast, scene: Option<&Gd<PackedScene>>, now: Duration) {
        let Some(frame) = self.end.frame(now) else { return };
        self.is_on_screen = true;
        if !self.is_host {
            let (older, newer) = (frame.older.snapshot.clone(), frame.newer.snapshot.clone());
            self.spawn(cast, scene, &older);
            self.draw_others(cast, &older, &newer);
        }
        if let Some((member, state)) = self.own(cast).zip(self.end.weapon(&self.weapon)) {
            member.character.bind_mut().weapon_state = vdict! {
                "ammunition" => state.ammunition.map_or(-1, i64::from),
                "reserve" => state.reserve.map_or(-1, i64::from),
                "recoil" => Vector2::new(state.recoil[1], state.recoil[0]),
                "charge" => state.held,
                "sights" => state.aim,
            };
        }
        self.tell(cast);
    }

    fn spawn(&mut self, cast: &mut Cast, scene: Option<&Gd<PackedScene>>, entries: &[Entry]) {
        let own_key = self.end.player().and_then(|player| Some((player, *cast.keys.get(&player)?)));
        cast.keys = own_key.into_iter().chain(entries.iter().map(|entry| (entry.id, entry.key))).collect();
        let gone = self.spawned.extract_if(.., |&id, _| entries.iter().all(|entry| entry.id != id));
        gone.for_each(|(_, body)| despawn(body));
        let Some(scene) = scene else { return };
        for entry in entries.iter().filter(|entry| peer_of(entry.id) > 0) {
            if !cast.members.contains_key(&entry.key) && !self.spawned.contains_key(&entry.id) {
                self.spawned.extend(cast.spawn(scene, peer_of(entry.id)).map(|body| (entry.id, body)));
            }
        }
    }

    fn draw_others(&mut self, cast: &mut Cast, older: &[Entry], newer: &[Entry]) {
        cast.refresh();
        let player = self.end.player();
        let others = || older.iter().filter(|entry| Some(entry.id) != player);
        let Some((past, stage)) = self.end.past(cast) else { return };
        let mut poses = BTreeMap::new();
        for entry in others() {
            let later = newer.iter().find(|later| later.id == entry.id).map(|later| &later.stance);
            let sample = stage.entity(entry.id).and_then(|entity| past.sample(entity));
            if let Some((member, sample)) = cast.members.get(&entry.key).zip(sample) {
                poses.extend(
                    member
                        .figure
                        .puppet
                        .draw(&entry.stance, later, &sample)
                        .map(|locals| (entry.key, (sample.root(), locals))),
                );
            }
        }
        drop(past);

        for (key, member) in cast.members.iter_mut().filter(|(_, member)| !member.character.bind().is_local) {
            let pose = poses.get(key);
            if let Some((root, locals)) = pose {
                member.figure.place(root);
                member.figure.draw_nodes(locals);
                member.figure.draw_bones(locals);
            }
            let has_changed = if pose.is_some() { self.hidden.remove(key) } else { self.hidden.insert(*key) };
            if has_changed {
                member.figure.body.set_visible(pose.is_some());
            }
        }
        self.hidden.retain(|key| cast.members.contains_key(key));
        for entry in others() {
            let (Some(member), Some(frame)) = (cast.member(entry.id), self.end.drawn()) else { continue };
            let (is_dead, team) = (frame.older.is_dead(entry.id), frame.older.team(entry.id));
            if member.figure.puppet.digest() != entry.stance.puppet() {
                self.complain(format!(
                    "{} has other hitboxes or bones on the server, and is hidden.",
                    member.figure.body.get_name()
                ));
            }
            member.set_state(&entry.state);
            member.show_life(entry, is_dead, team);
        }
    }

    fn bullet(&mut self, cast: &mut Cast, shot: ShotId, hit: &BulletHit) -> VarDictionary {
        if let Some(member) = cast.member(hit.victim) {
            self.victims.truncate(VICTIMS_REMEMBERED - 1);
            self.victims.push_front((hit.victim, member.figure.puppet.layout().clone()));
        }
        let known = self.victims.iter().find(|(victim, _)| *victim == hit.victim);
        let hitbox = known.and_then(|(_, layout)| layout.hitboxes().get(usize::from(hit.hitbox)));
        vdict! {
            "shot" => shot.0,
            "pellet" => hit.pellet,
            "victim" => &cast.body(hit.victim),
            "hitbox" => hitbox.map_or("", |hitbox| hitbox.name()),
            "is_headshot" => hitbox.is_some_and(|hitbox| hitbox.is_head()),
        }
    }

    /// Turns the end's events into the match's signals.
    fn tell(&mut self, cast: &mut Cast) {
        let own = self.end.player().map(|player| cast.body(player)).unwrap_or_default();
        let mut signals: Vec<(&str, VarDictionary)> = Vec::new();
        while let Some(event) = self.end.poll_event() {
            match event {
                Event::Datagram(datagram) => self.datagrams.push(datagram),
                Event::Fired(shot) => {
                    let ends = if let Volley::Rays(ends) = &shot.volley { &ends[..] } else { &[] };
                    let ends: PackedVector3Array = ends.iter().map(|&end| in_godot(end)).collect();
                    let mut fired = fired(&own, &self.weapon, in_godot(shot.muzzle));
                    fired.extend_dictionary(&vdict! { "shot" => shot.id.0, "ends" => &ends }, true);
                    signals.push(("shot_fired", fired));
                }
                Event::Sighted(sighted) => {
                    let shooter = cast.body(sighted.shooter);
                    signals.extend(
                        sighted.muzzle.map(|muzzle| ("shot_fired", fired(&shooter, &sighted.weapon, in_godot(muzzle)))),
                    );
                    signals.extend(sighted.marks.iter().filter_map(|mark| marked(&shooter, mark)));
                }
                Event::Seen(shot, hits) => {
                    signals.extend(hits.iter().map(|hit| ("hit_seen", self.bullet(cast, shot, hit))))
                }
                Event::Denied { shot, hits, .. } => {
                    signals.extend(hits.iter().map(|hit| ("hit_denied", self.bullet(cast, shot, hit))))
                }
                Event::Judged(shot, Reply::Hit(all)) => {
                    for damage in all.iter().filter(|damage| !damage.gone) {
                        let mut hit = self.bullet(cast, shot, &damage.hit);
                        hit.extend_dictionary(
                            &vdict! { "damage" => damage.amount, "is_splash" => damage.splash },
                            true,
                        );
                        if damage.splash {
                            hit.set("is_headshot", false);
                        }
                        signals.push(("hit_confirmed", hit));
                    }
                }
                Event::Judged(shot, Reply::Refused(foul)) => {
                    if foul == Foul::FarMuzzle {
                        self.complain("a shot was refused, since the server has the eye elsewhere. Move a player only in `stepped`.".to_owned());
                    }
                    signals.push(("shot_refused", vdict! { "shot" => shot.0, "reason" => foul.code() }));
                }
                _ => {}
            }
        }
        signals.extend(self.end.take_marks().iter().filter_map(|mark| marked(&own, mark)));
        for (name, details) in signals {
            if cast.node.is_inside_tree() {
                cast.node.emit_signal(name, vslice![details]);
            }
        }
        cast.drop_the_freed();
    }
}

fn named<'a>(controls: Controls<'a>, weapon: &'a str, trigger: bool, reloads: bool) -> Controls<'a> {
    let weapon = Some(weapon).filter(|name| !name.is_empty());
    let [trigger, reload] = [trigger, reloads].map(|is_held| if is_held { weapon } else { None });
    Controls { weapon, trigger, reload, ..controls }
}

fn fired(shooter: &Variant, weapon: &str, muzzle: Vector3) -> VarDictionary {
    vdict! { "shooter" => shooter, "weapon" => weapon, "muzzle" => muzzle }
}

fn marked(shooter: &Variant, mark: &Mark) -> Option<(&'static str, VarDictionary)> {
    let mut details = match *mark {
        Mark::Line { from, to } => vdict! { "kind" => "line", "from" => in_godot(from), "to" => in_godot(to) },
        Mark::Beam { from, to } => vdict! { "kind" => "beam", "from" => in_godot(from), "to" => in_godot(to) },
        Mark::Impact { location, normal } => {
            vdict! { "kind" => "impact", "location" => in_godot(location), "normal" => in_godot(normal) }
        }
        Mark::Blast { centre, radius } => {
            vdict! { "kind" => "blast", "location" => in_godot(centre), "radius" => radius }
        }
        _ => return None,
    };
    details.set("shooter", shooter);
    Some(("marked", details))
}
