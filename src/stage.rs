//! The characters and props that a game poses from its snapshots.

use std::fmt;

use foldhash::HashMap;
use hecs::Entity;
use nalgebra::Isometry3;

use crate::component::{LagCompensation, PoseError};
use crate::layout::{Hitbox, Layout};
use crate::past::Hit;
use crate::protocol::{BulletHit, Missile, PlayerId, Status, Statuses};
use crate::referee::Rulebook;
use crate::roster::Roster;
use crate::time::{ServerTime, Tick};
use crate::timeline::Timeline;
use crate::weapons::Strike;

/// Something on a [`Stage`]. A [`PlayerId`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Actor {
    /// A player or a target, which takes damage.
    Character(PlayerId),
    /// Moving [cover](crate::Hitbox::cover) under a number of your own, such as a door. It only stops shots.
    Prop(u64),
}

impl From<PlayerId> for Actor {
    fn from(id: PlayerId) -> Self {
        Self::Character(id)
    }
}

/// The components of one end, and their history. [`Game::pose`](crate::Game::pose) poses them for each snapshot.
///
/// Whoever is posed for the first time has joined, and whoever is not posed has left. Deaths, respawns and teleports
/// are declared to the [server end](crate::ServerEnd::die), which passes them on to every stage.
pub struct Stage {
    pub(crate) timeline: Timeline,
    /// Whether anyone has had a team. Until then no shot looks for its own.
    pub(crate) has_teams: bool,
    tick: Tick,
    roster: Roster<Actor>,
    members: HashMap<Actor, Member>,
}

struct Member {
    is_posed: bool,
    /// What its component has been told.
    status: Status,
}

impl fmt::Debug for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Stage").field("actors", &self.members.len()).finish_non_exhaustive()
    }
}

impl Stage {
    pub(crate) fn new(timeline: Timeline) -> Self {
        Self { timeline, has_teams: false, tick: Tick(0), roster: Roster::default(), members: HashMap::default() }
    }

    /// The tick whose snapshot is being posed, for whatever moves by the clock.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Poses an actor rigidly, with each hitbox of `layout` at its offset from `root`.
    pub fn place(
        &mut self,
        actor: impl Into<Actor>,
        layout: &Layout,
        root: impl Into<Isometry3<f32>>,
    ) -> Result<(), PoseError> {
        let component = self.component(actor, || LagCompensation::new(layout));
        if !component.has_layout(layout) {
            component.set_layout(layout);
        }
        component.place(root)
    }

    /// The component of an actor who is in this snapshot, to pose box by box or on a rig. `make` makes a newcomer's.
    pub fn component(
        &mut self,
        actor: impl Into<Actor>,
        make: impl FnOnce() -> LagCompensation,
    ) -> &mut LagCompensation {
        let actor = actor.into();
        let newcomer = || {
            self.roster.insert(actor, make());
            Member { is_posed: true, status: Status::default() }
        };
        self.members.entry(actor).or_insert_with(newcomer).is_posed = true;
        self.roster.get_mut(&actor).expect("every member is in the roster")
    }

    /// The entity to [sample](crate::Past::sample) an actor by. One who has left has it until the history forgets them.
    pub fn entity(&self, actor: impl Into<Actor>) -> Option<Entity> {
        self.roster.entity(&actor.into())
    }

    /// Whose entity that is, as in a [`Hit`].
    pub fn actor(&self, entity: Entity) -> Option<Actor> {
        self.roster.id(entity).copied()
    }

    /// The same, if it is a character's.
    pub fn player(&self, entity: Entity) -> Option<PlayerId> {
        if let Actor::Character(id) = self.actor(entity)? { Some(id) } else { None }
    }

    /// The history, for a [`StateHistory`](crate::StateHistory) or a query of your own.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(crate) fn start_posing(&mut self, tick: Tick) {
        self.tick = tick;
        self.members.values_mut().for_each(|member| member.is_posed = false);
    }

    /// Poses the projectiles that can be shot, after the game has posed their owners.
    pub(crate) fn pose_missiles(&mut self, missiles: &[Missile], rulebook: &Rulebook) {
        for missile in missiles.iter().filter(|missile| missile.id.is_projectile()) {
            let weapon = rulebook.weapons.get(usize::from(missile.weapon));
            let Some((_, radius)) = weapon.and_then(|weapon| weapon.target) else { continue };
            let layout = || Layout::new([Hitbox::sphere("projectile", radius)]).expect("the file bounds its radius");
            let owner = self.entity(missile.owner);
            let component = self.component(missile.id, || LagCompensation::new(&layout()));
            component.let_through(owner, missile.team);
            component.place(rulebook.units().of_wire(missile.location)).ok();
        }
    }

    pub(crate) fn is_posed(&self, id: PlayerId) -> bool {
        self.members.get(&id.into()).is_some_and(|member| member.is_posed)
    }

    /// Saves the poses as a frame. Whoever was not posed leaves, except for the dead, who may yet respawn.
    pub(crate) fn record(&mut self, time: ServerTime, statuses: &Statuses) {
        let mut leaving: Vec<Actor> = Vec::new();
        for (&actor, member) in &mut self.members {
            let status = if let Actor::Character(id) = actor { statuses.get(&id).copied() } else { None };
            let status = status.unwrap_or_default();
            self.has_teams |= status.team.is_some();
            if member.is_posed || status.is_dead {
                member.declare(status, &mut self.roster, actor);
            } else {
                leaving.push(actor);
            }
        }
        // In order, so that a match goes the same way on every run.
        leaving.sort_unstable();
        for actor in leaving {
            self.members.remove(&actor);
            self.roster.remove(&actor);
        }
        self.roster.record(&mut self.timeline, self.tick, time).expect("an end's ticks only grow");
    }

    /// Tells a component at once, so that no shot which is judged before the next frame can miss the news.
    pub(crate) fn declare(&mut self, id: PlayerId, status: Status) {
        if let Some(member) = self.members.get_mut(&id.into()) {
            member.declare(status, &mut self.roster, id.into());
        }
    }

    pub(crate) fn dead(&self) -> impl Iterator<Item = Entity> {
        let dead = self.members.iter().filter(|(_, member)| member.status.is_dead);
        dead.filter_map(|(&actor, _)| self.entity(actor))
    }

    pub(crate) fn is_living(&self, hit: &Hit) -> bool {
        hit.is_on_current_life(self.roster.world())
    }

    /// The direct hits among `strikes`, as they are sent.
    pub(crate) fn bullet_hits(&self, strikes: &[Strike]) -> Vec<BulletHit> {
        strikes.iter().filter(|strike| !strike.is_splash).filter_map(|strike| self.bullet_hit(strike)).collect()
    }

    pub(crate) fn bullet_hit(&self, strike: &Strike) -> Option<BulletHit> {
        let victim = self.player(strike.hit.victim)?;
        Some(BulletHit { pellet: strike.pellet, victim, hitbox: strike.hit.hitbox_index as u8 })
    }
}

impl Member {
    fn declare(&mut self, status: Status, roster: &mut Roster<Actor>, actor: Actor) {
        let before = std::mem::replace(&mut self.status, status);
        if status == before {
            return;
        }
        let component = roster.get_mut(&actor).expect("every member is in the roster");
        if status.team != before.team {
            component.set_team(status.team);
        }
        if status.respawns != before.respawns || (before.is_dead && !status.is_dead) {
            component.respawn();
        } else if status.teleports != before.teleports {
            component.teleport();
        }
        if status.is_dead {
            component.die();
        }
    }
}
