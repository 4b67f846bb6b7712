//! The client end, over the world's characters.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Real, Time};
use bevy_transform::components::Transform;
use hitreg::client::{self, CommandDue, Event};
use hitreg::protocol::Modifiers;
use hitreg::referee::Rulebook;
use hitreg::{ClientEnd, EndError, PlayerId, RulebookError, Tick};

use crate::cast::{Cast, Walls, for_puppets};
use crate::figure::{Figure, in_bevy};
use crate::parts::{Dead, Incoming, Outgoing, Rules, Step};

/// Insert it to play in a match.
#[derive(Resource)]
pub struct Client<R: Rules> {
    end: ClientEnd<Cast<R>>,
    cast: Cast<R>,
    /// The commands that the server has yet to run, each with its number.
    unconfirmed: VecDeque<(u32, R::Input, Vec3, Modifiers)>,
    /// The body that was last put where a snapshot has it.
    corrected_by: Option<(Entity, Tick)>,
    drawn: BTreeSet<PlayerId>,
    /// Those of them whose hitboxes or joints are not the server's.
    mismatched: BTreeSet<PlayerId>,
}

/// What the player does. Set it in `Update`, and a shot leaves at the frame that is on the screen.
#[derive(Resource)]
pub struct Controls<R: Rules> {
    /// The input, which is sent with each tick.
    pub input: R::Input,
    /// The direction to look and fire in.
    pub aim: Vec3,
    /// The name of the weapon to hold.
    pub weapon: Option<String>,
    /// Whether its trigger is held.
    pub trigger: bool,
    /// Whether to reload it before it is empty.
    pub reloads: bool,
    /// Whether to aim down its sights.
    pub aims: bool,
    /// The name of an ability to use if it is ready.
    pub ability: Option<String>,
}

/// On a client, what has come of a shot.
#[derive(Message, Debug)]
pub struct News(pub Event);

/// On a client, a character has come into the picture. Spawn them with the model and the hitboxes that the server has.
#[derive(Message, Debug)]
pub struct Appeared(pub PlayerId);

/// On a client, a character has left the picture.
#[derive(Message, Debug)]
pub struct Vanished(pub PlayerId);

impl<R: Rules> Default for Controls<R> {
    fn default() -> Self {
        let input = R::Input::default();
        Self { input, aim: Vec3::NEG_Z, weapon: None, trigger: false, reloads: false, aims: false, ability: None }
    }
}

impl<R: Rules> Client<R> {
    /// A client of a server that has the same rulebook and walls.
    pub fn new(rulebook: &Rulebook, walls: Walls) -> Result<Self, RulebookError> {
        let end = ClientEnd::new(&for_puppets(rulebook))?;
        Ok(Self {
            end,
            cast: Cast::new(walls),
            unconfirmed: VecDeque::new(),
            corrected_by: None,
            drawn: BTreeSet::new(),
            mismatched: BTreeSet::new(),
        })
    }

    /// The end itself, for the player's id, ammunition, projectiles and ending.
    pub fn end(&self) -> &ClientEnd<impl hitreg::Game + use<R>> {
        &self.end
    }

    fn own(&self, world: &World) -> Option<&Figure> {
        self.cast.figure(world, self.end.player()?)
    }

    fn controls<'a>(&self, world: &'a World) -> client::Controls<'a> {
        let given = world.resource::<Controls<R>>();
        // Until the server has placed the body, a shot would be refused.
        let is_placed = |figure: &&Figure| self.corrected_by.is_some_and(|(body, _)| body == figure.body);
        let muzzle = self.own(world).filter(is_placed).map(|figure| figure.eye(world));
        let weapon = given.weapon.as_deref();
        client::Controls {
            muzzle: muzzle.unwrap_or_default(),
            aim: given.aim.to_array().into(),
            weapon,
            trigger: if given.trigger && muzzle.is_some() { weapon } else { None },
            reload: if given.reloads { weapon } else { None },
            aims: given.aims,
            ability: given.ability.as_deref(),
            ..client::Controls::default()
        }
    }

    /// Starts from the server's word, and runs the commands that it has not run yet.
    fn predict(&mut self, world: &mut World) -> Option<()> {
        let (newest, player) = self.end.newest().zip(self.end.player())?;
        self.unconfirmed.retain(|&(number, ..)| number >= newest.commands_run);
        let (entity, root) = (self.own(world)?.body, newest.snapshot.get(&player)?.root());
        if self.corrected_by.replace((entity, newest.tick)) == Some((entity, newest.tick)) {
            return None;
        }
        world.get_mut::<Transform>(entity)?.translation = in_bevy(root.translation.vector);
        newest.own.iter().for_each(|motion| _ = world.entity_mut(entity).insert(motion.clone()));
        show_life(world, entity, newest.is_dead(player));
        for (_, input, aim, modifiers) in self.unconfirmed.iter().cloned() {
            Step::<R> { entity, input, aim, modifiers, is_replay: true }.run(world);
        }
        Some(())
    }

    fn command(&mut self, world: &mut World, due: CommandDue) -> Result<(), EndError> {
        let given = world.resource::<Controls<R>>();
        let input = given.input.clone();
        let aim = in_bevy(self.end.aim_of_turn(given.aim.to_array().into()));
        let modifiers = self.end.modifiers(given.ability.as_deref());
        if let Some(entity) = self.own(world).map(|figure| figure.body) {
            Step::<R> { entity, input: input.clone(), aim, modifiers, is_replay: false }.run(world);
        }
        self.unconfirmed.push_back((due.number, input.clone(), aim, modifiers));
        self.end.command(due, &input, &self.controls(world), &self.cast)
    }

    fn draw(&mut self, world: &mut World, now: Duration) -> Option<()> {
        let player = self.end.player();
        let frame = self.end.frame(now)?;
        let (older, newer) = (frame.older.snapshot.clone(), frame.newer.snapshot.clone());
        let before = std::mem::replace(&mut self.drawn, older.keys().copied().collect());
        world.write_message_batch(self.drawn.difference(&before).copied().map(Appeared));
        world.write_message_batch(before.difference(&self.drawn).copied().map(Vanished));
        for (&id, figure) in self.cast.figures.iter().filter(|&(&id, _)| Some(id) != player) {
            show_life(world, figure.body, frame.older.is_dead(id));
            let differs = older.get(&id).is_some_and(|stance| stance.puppet() != figure.puppet.digest());
            let has_loaded = !figure.puppet.layout().hitboxes().is_empty();
            if differs && has_loaded && self.mismatched.insert(id) {
                tracing::error!("character {} has other hitboxes or joints on the server, and is not drawn", id.0);
            }
        }
        self.mismatched.retain(|id| self.drawn.contains(id));

        let (past, stage) = self.end.past(&self.cast)?;
        for (&id, figure) in self.cast.figures.iter().filter(|&(&id, _)| Some(id) != player) {
            if let Some((stance, sample)) = older.get(&id).zip(stage.entity(id).and_then(|entity| past.sample(entity)))
                && let Some(locals) = figure.puppet.draw(stance, newer.get(&id), &sample)
            {
                figure.draw(world, sample.root(), locals);
            }
        }
        Some(())
    }

    fn run(&mut self, world: &mut World) -> Result {
        let now = world.resource::<Time<Real>>().elapsed();
        self.cast.refresh(world)?;
        // Before anything moves, since the player has aimed at the last frame.
        self.end.fire(&self.controls(world), &self.cast)?;
        for Incoming(_, datagram) in world.resource_mut::<Messages<Incoming>>().drain() {
            self.end.receive(&datagram, now);
        }
        self.predict(world);
        while let Some(event) = self.end.poll(now)? {
            match event {
                Event::Command(due) => self.command(world, due)?,
                Event::Datagram(datagram) => _ = world.write_message(Outgoing(None, datagram)),
                event => _ = world.write_message(News(event)),
            }
        }
        self.draw(world, now);
        Ok(())
    }
}

fn show_life(world: &mut World, body: Entity, is_dead: bool) {
    let Ok(mut body) = world.get_entity_mut(body) else { return };
    match (body.contains::<Dead>(), is_dead) {
        (false, true) => _ = body.insert(Dead),
        (true, false) => _ = body.remove::<Dead>(),
        _ => {}
    }
}

pub(crate) fn run<R: Rules>(world: &mut World) -> Result {
    world.try_resource_scope(|world, mut client: Mut<Client<R>>| client.run(world)).unwrap_or(Ok(()))
}
