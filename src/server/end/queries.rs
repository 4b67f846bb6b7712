//! What a game can ask of its server end.

use hecs::Entity;
use hitreg_net::{Channel, Outbox};

use super::ServerEnd;
use crate::game::Game;
use crate::history::Sample;
use crate::past::{Hit, Level, Past};
use crate::protocol::{PlayerId, ShotId};
use crate::record::ShotRecord;
use crate::referee::{Armoury, Foul};
use crate::scene::Shooter;
use crate::server::events::{Counts, Sight};
use crate::stage::Stage;
use crate::time::{ServerTime, Tick, View};

impl<G: Game> ServerEnd<G> {
    /// The tick that is running, or else the next. Its time is its number over the tick rate.
    pub fn tick(&self) -> Tick {
        self.context.tick
    }

    /// The characters and their history.
    pub fn stage(&self) -> &Stage {
        &self.context.stage
    }

    /// What a player drew in their latest command. Any other character sees the present.
    pub fn sight(&self, character: PlayerId) -> Sight {
        self.players.get(character).map_or(Sight::PRESENT, |player| player.sight)
    }

    /// The world as a character saw it, without themselves.
    pub fn past<'a>(&'a self, character: PlayerId, sight: Sight, game: &'a G) -> Result<Past<'a>, Foul> {
        let entity = self.context.stage.entity(character).unwrap_or(Entity::DANGLING);
        Ok(self.context.scene(game).past(Shooter { entity, ride: sight.ride }, sight.hit_time?)?)
    }

    /// The victim of a hit as they were rewound, to draw their hitboxes.
    pub fn rewound(&self, hit: &Hit) -> Option<Sample<'_>> {
        let tick = |time: ServerTime| Tick((time.0 * self.context.rulebook.tick_rate).round() as u32);
        let view = View::between(tick(hit.frames.older), tick(hit.frames.newer), hit.frames.fraction);
        self.context.stage.timeline.past(view, Level::EMPTY).ok()?.sample(hit.victim)
    }

    /// A player's weapons and cooldowns, and the number of their next command.
    pub fn armoury(&self, player: PlayerId) -> Option<(&Armoury, u32)> {
        self.players.get(player).map(|player| (player.referee.armoury(), player.commands_run))
    }

    /// A player's ping, traffic and backlog of calls.
    pub fn channel(&self, player: PlayerId) -> Option<&Channel> {
        Some(&self.players.get(player)?.channel)
    }

    /// For the stub of a call of your own on a player's client. It leaves at the end of the tick.
    pub fn outbox(&mut self, player: PlayerId) -> Option<&mut dyn Outbox> {
        Some(&mut self.players.get_mut(player).ok()?.channel)
    }

    /// How often each foul has been given to a player, in a flood too.
    pub fn refusals(&self, player: PlayerId) -> impl Iterator<Item = (Foul, u64)> {
        let counts = self.players.get(player).into_iter().flat_map(|player| &player.refusals.counts);
        counts.map(|(&foul, &count)| (foul, count))
    }

    /// Returns the counts since the last call.
    pub fn take_counts(&mut self) -> Counts {
        std::mem::take(&mut self.context.counts)
    }

    /// Starts or stops [keeping a record](crate::server::Event::Recorded) of every shot, misses too.
    ///
    /// A record comes once the shot has ended on both ends. If a hit awaits its claim, it waits for one window.
    pub fn keep_records(&mut self, keeps: bool) {
        self.context.keeps_records = keeps;
    }

    /// Has one shot recorded for a test, if it has not arrived yet. The latest 256 are kept.
    pub fn watch(&mut self, shooter: PlayerId, shot: ShotId) {
        self.context.watched.add(shooter, shot);
    }

    /// The record of a [watched](Self::watch) shot that has ended, and whether its shooter has been sent a reply.
    pub fn watched(&self, shooter: PlayerId, shot: ShotId) -> Option<(&ShotRecord, bool)> {
        let watch = self.context.watched.get(shooter, shot)?;
        Some((watch.record.as_ref()?, watch.has_reply))
    }
}
