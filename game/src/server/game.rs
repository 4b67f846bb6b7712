//! The match as all players share it: characters, their history, and damage.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use hitreg::hecs::{Entity, Ref};
use hitreg::nalgebra::Point3;
use hitreg::referee::Turn;
use hitreg::{HitTime, Past, Refusal, ServerTime, Tick, Timeline, Viewpoint};

use super::character::Character;
use super::events::ServerEvent;
use super::status::Status;
use crate::protocol::{CharacterState, Command, Damage, Launch, PlayerId, ShotId};
use crate::rules::{Rules, RulesError};
use crate::weapons::Strike;
use crate::world::{Animator, Arena, Stage, Terrain};

/// Events that are kept for a caller who does not poll. Older ones make way.
const MAX_EVENTS: usize = 16_384;
const IN_MATCH: &str = "a character lasts as long as its player or target";

pub(super) struct Game {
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
    pub(super) keeps_records: bool,
    /// Its counts, since it was last taken.
    pub(super) status: Status,
    animator: Animator,
    spawns: u32,
}

impl Game {
    pub(super) fn new(rules: Rules) -> Result<Self, RulesError> {
        Ok(Self {
            stage: Stage::new(&rules.arena, &rules.rig, Timeline::new(rules.history)?, true),
            animator: Animator::new(&rules.rig),
            terrain: Arc::new(Terrain::new(&rules.arena, rules.tick_seconds())),
            characters: BTreeMap::new(),
            rules: Arc::new(rules),
            tick: Tick(0),
            events: VecDeque::new(),
            launched: Vec::new(),
            landed: Vec::new(),
            spawns: 0,
            keeps_records: false,
            status: Status::default(),
        })
    }

    pub(super) fn now(&self) -> ServerTime {
        self.rules.time_of(self.tick)
    }

    pub(super) fn viewpoint(&self, shooter: Entity, hit_time: HitTime) -> Viewpoint<'static> {
        if self.rules.checks.self_hit { Viewpoint::of(shooter, hit_time) } else { hit_time.into() }
    }

    pub(super) fn past(&self, shooter: Entity, hit_time: HitTime) -> Result<Past<'_>, Refusal> {
        self.stage.timeline.past(self.viewpoint(shooter, hit_time), &self.stage.physics)
    }

    pub(super) fn report(&mut self, event: ServerEvent) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    pub(super) fn next_spawn_point(&mut self) -> Point3<f32> {
        self.spawns = self.spawns.wrapping_add(1);
        Arena::spawn_point(self.spawns)
    }

    pub(super) fn spawn(&mut self, id: PlayerId) -> Entity {
        let feet = self.next_spawn_point();
        let mut character = Character::new(id, feet);
        let entity = self.stage.show(&character.state(&self.animator, self.now(), feet));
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
        character.motion.run(&self.rules, &self.terrain, turn.number, command.movement, turn.is_late);
    }

    pub(super) fn respawn(&mut self, entity: Entity, feet: Point3<f32>) {
        let (now, animator, character) = (self.now(), self.animator.clone(), self.character(entity));
        character.respawn(feet);
        // Shown at once, so that no claim which arrives before the next frame can reach the new life.
        let state = character.state(&animator, now, character.motion.body.feet);
        self.stage.show(&state);
    }

    /// Respawns those who are due, poses everyone as they will be sent, and records the tick.
    pub(super) fn record(&mut self) -> Vec<CharacterState> {
        let (now, respawn_delay) = (self.now(), self.rules.respawn_delay);
        let (rules, terrain, animator) = (Arc::clone(&self.rules), Arc::clone(&self.terrain), self.animator.clone());
        let characters: Vec<Entity> = self.characters.values().copied().collect();
        let states = characters.into_iter().map(|entity| {
            let character = self.character(entity);
            if character.died_at.is_some_and(|died| now.0 - died.0 >= respawn_delay) {
                let feet = self.next_spawn_point();
                self.respawn(entity, feet);
            }
            let character = self.character(entity);
            let feet = character.motion.end_tick(&rules, &terrain);
            let state = character.state(&animator, now, feet);
            self.stage.show(&state);
            state
        });
        let states = tracing::trace_span!("posing").in_scope(|| states.collect());
        self.stage.record(self.tick, now);
        states
    }

    /// Applies one confirmed bullet, after the rewind has ended.
    pub(super) fn damage(&mut self, killer: PlayerId, strike: &Strike) -> Option<Damage> {
        let &Strike { pellet, ref hit, amount, splash, .. } = strike;
        let bullet = self.stage.bullet_hit(pellet, hit)?;
        let gone = !hit.is_on_current_life(&self.stage.world) || self.character(hit.victim).died_at.is_some();
        if !gone {
            let (now, least) = (self.now(), if self.rules.lethal { 0.0 } else { 1.0 });
            let victim = self.character(hit.victim);
            victim.health = (victim.health - amount).max(least);
            if victim.health == 0.0 {
                victim.die(now);
                self.report(ServerEvent::Died { victim: bullet.victim, killer });
            }
        }
        Some(Damage { hit: bullet, amount, gone, splash, trade: false, behind_cover_ms: 0 })
    }
}
