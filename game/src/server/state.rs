//! The match as all players share it: its characters and their history.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::Arc;

use hitreg::hecs::{Entity, Ref};
use hitreg::nalgebra::Point3;
use hitreg::referee::{Foul, Turn};
use hitreg::{HitTime, Past, Refusal, ServerTime, Tick, Timeline, Viewpoint};

use super::character::Character;
use super::cover::SpawnedCover;
use super::events::ServerEvent;
use super::mail::Mail;
use super::mode::{GameMode, Notice, Plain};
use super::properties::Properties;
use super::status::Status;
use super::watched::Watched;
use crate::protocol::{Body, CharacterState, Command, CoverState, Launch, PlayerId, Ride, ShotId};
use crate::rules::{Rules, RulesError};
use crate::world::{Animator, Stage, Terrain};

/// Events that are kept for a caller who does not poll. Older ones make way.
const MAX_EVENTS: usize = 16_384;
const IN_MATCH: &str = "a character lasts as long as its player or target";

/// The match on a server: what a [`GameMode`] is given to act on, and what a [`Server`](crate::Server) derefs to.
///
/// Units are centimetres and seconds. A method that is given a player who has left does nothing.
pub struct Match {
    pub(super) rules: Arc<Rules>,
    pub(super) stage: Stage,
    pub(super) terrain: Arc<Terrain>,
    /// Of players and of targets.
    pub(super) characters: BTreeMap<PlayerId, Entity>,
    /// The tick being run, or the next to run. It is not recorded yet.
    pub(super) tick: Tick,
    pub(super) events: VecDeque<ServerEvent>,
    /// What the other players are to be told at the end of this tick.
    pub(super) launched: Vec<Launch>,
    pub(super) landed: Vec<(PlayerId, ShotId)>,
    pub(super) mail: Mail,
    /// Who is to be dropped, and why.
    pub(super) kicks: BTreeMap<PlayerId, String>,
    /// By victim and attacker.
    pub(super) wounds: BTreeMap<(PlayerId, PlayerId), Wound>,
    /// `None` while one of its methods runs.
    pub(super) mode: Option<Box<dyn GameMode>>,
    pub(super) notices: Vec<Notice>,
    pub(super) properties: Properties,
    pub(super) cover: SpawnedCover,
    pub(super) keeps_records: bool,
    pub(super) test_ping_ms: Option<f64>,
    pub(super) watched: Watched,
    /// Its counts, since it was last taken.
    pub(super) status: Status,
    pub(super) animator: Animator,
    spawns: u32,
    /// The height below which a player has left the level.
    bottom: f32,
}

/// Who fires, and what they drew themselves riding.
#[derive(Clone, Copy)]
pub(crate) struct Shooter {
    pub(super) entity: Entity,
    pub(super) ride: Option<Ride>,
}

/// What a player draws, as the referee has checked it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub(super) moment: Result<HitTime, Foul>,
    pub(super) ride: Option<Ride>,
}

/// What one player has done to another in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Wound {
    pub(super) amount: f32,
    pub(super) health: f32,
}

impl fmt::Debug for Match {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Match").field("tick", &self.tick).finish_non_exhaustive()
    }
}

impl Match {
    pub(super) fn new(rules: Rules) -> Result<Self, RulesError> {
        let rules = Arc::new(rules);
        // Now, and not in the tick in which the first player joins.
        rules.arena.spawn_point(0, ServerTime(0.0), &rules.movement);
        Ok(Self {
            bottom: rules.arena.bottom(),
            stage: Stage::new(&rules, Timeline::new(rules.history)?),
            animator: Animator::new(&rules.rig),
            terrain: Arc::new(rules.terrain()),
            characters: BTreeMap::new(),
            rules,
            tick: Tick(0),
            events: VecDeque::new(),
            launched: Vec::new(),
            landed: Vec::new(),
            mail: Mail::default(),
            kicks: BTreeMap::new(),
            wounds: BTreeMap::new(),
            mode: Some(Box::new(Plain)),
            notices: Vec::new(),
            properties: Properties::default(),
            cover: SpawnedCover::default(),
            watched: Watched::default(),
            spawns: 0,
            keeps_records: false,
            test_ping_ms: None,
            status: Status::default(),
        })
    }

    pub(super) fn viewpoint(&self, shooter: Shooter, hit_time: HitTime) -> Viewpoint<'static> {
        let viewpoint =
            if self.rules.checks.self_hit { Viewpoint::of(shooter.entity, hit_time) } else { hit_time.into() };
        self.stage.viewpoint(viewpoint, shooter.ride)
    }

    pub(super) fn past(&self, shooter: Shooter, hit_time: HitTime) -> Result<Past<'_>, Refusal> {
        self.stage.timeline.past(self.viewpoint(shooter, hit_time), &self.stage.physics)
    }

    pub(super) fn past_in(&self, player: PlayerId, sight: Sight) -> Result<Past<'_>, Foul> {
        let entity = self.stage.entity(player).ok_or(Refusal::UnknownCharacter)?;
        Ok(self.past(Shooter { entity, ride: sight.ride }, sight.moment?)?)
    }

    /// With the targets moving from where they were at the step before.
    pub(super) fn past_of_step(
        &self,
        shooter: Shooter,
        hit_time: HitTime,
        stepped_from: Option<HitTime>,
    ) -> Result<Past<'_>, Refusal> {
        let viewpoint = stepped_from.into_iter().fold(self.viewpoint(shooter, hit_time), Viewpoint::stepping_from);
        self.stage.timeline.past(viewpoint, &self.stage.physics)
    }

    pub(super) fn report(&mut self, event: ServerEvent) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    fn next_spawn_point(&mut self) -> Point3<f32> {
        self.spawns = self.spawns.wrapping_add(1);
        self.spawn_point(self.spawns)
    }

    pub(super) fn body_at(&self, feet: Point3<f32>) -> Body {
        self.terrain.place(feet, self.tick.0)
    }

    /// Where a body is shown in the coming tick.
    pub(super) fn feet_of(&self, body: &Body) -> Point3<f32> {
        self.terrain.feet_of(&Body { clock: self.tick.0, ..*body })
    }

    pub(super) fn spawn(&mut self, id: PlayerId) -> Entity {
        let feet = self.next_spawn_point();
        let body = self.body_at(feet);
        let mut character = Character::new(id, body, self.rules.health);
        let entity = self.stage.show(&character.state(&self.animator, self.now(), body), self.now());
        self.characters.insert(id, entity);
        self.stage.world.insert_one(entity, character).expect("it was just spawned");
        entity
    }

    pub(super) fn character(&mut self, entity: Entity) -> &mut Character {
        self.stage.world.query_one_mut::<&mut Character>(entity).expect(IN_MATCH)
    }

    pub(super) fn read_character(&self, entity: Entity) -> Ref<'_, Character> {
        self.stage.world.get::<&Character>(entity).expect(IN_MATCH)
    }

    pub(super) fn move_player(&mut self, entity: Entity, command: &Command, turn: Turn) {
        let character = self.stage.world.query_one_mut::<&mut Character>(entity).expect(IN_MATCH);
        character.facing = command.facing;
        character.motion.run(&self.rules, &self.terrain, turn.command, command.movement, turn.is_late);
    }

    pub(super) fn remove(&mut self, player: PlayerId) {
        self.notify(Notice::Left(player));
        self.characters.remove(&player);
        self.kicks.remove(&player);
        self.properties.remove(player);
        self.report(ServerEvent::Left(player));
    }

    pub(super) fn respawn_those_due(&mut self) {
        let is_at_risk = |character: &&Character| character.died_at.is_some() || character.motion.body.rise < 0.0;
        let everyone = self.stage.world.query_mut::<&Character>().into_iter();
        let mut at_risk: Vec<PlayerId> = everyone.filter(is_at_risk).map(|character| character.id).collect();
        at_risk.sort_unstable();
        for id in at_risk {
            let Some((body, died_at)) = self.read(id, |character| (character.motion.body, character.died_at)) else {
                continue;
            };
            // A target never falls, so it may be put anywhere.
            let has_fallen_out = body.rise < 0.0 && !body.dead && self.feet_of(&body).z <= self.bottom;
            if has_fallen_out {
                self.report(ServerEvent::FellOut(id));
            }
            if has_fallen_out || died_at.is_some_and(|died| self.now().0 - died.0 >= self.rules.respawn_delay) {
                let feet = self.next_spawn_point();
                self.respawn(id, feet);
            }
        }
    }

    /// In the order of their ids.
    fn pose_characters(&mut self, now: ServerTime) -> Vec<CharacterState> {
        let mut states = Vec::with_capacity(self.characters.len());
        for character in self.stage.world.query_mut::<&mut Character>() {
            let shown = character.motion.end_tick(&self.rules, &self.terrain);
            states.push(character.state(&self.animator, now, shown));
        }
        states.sort_unstable_by_key(|state| state.id);
        for state in &states {
            self.stage.show(state, now);
        }
        states
    }

    /// Poses everything as it will be sent, and records the tick. No code of the mode runs in between.
    pub(super) fn record(&mut self) -> (Vec<CharacterState>, Vec<CoverState>) {
        let now = self.now();
        let states = tracing::trace_span!("posing").in_scope(|| self.pose_characters(now));
        let cover = self.cover.states();
        self.stage.cover.show(&mut self.stage.world, &cover);
        tracing::trace_span!("recording").in_scope(|| self.stage.record(self.tick, now));
        self.properties.record(&self.stage.timeline);
        (states, cover)
    }
}
