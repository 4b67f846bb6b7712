//! The server's RPC handlers.

use std::sync::Arc;

use hitreg::unreal::{NetQuantize, NetQuantize100};

use super::caller::Caller;
use super::claims::{Claim, ClaimedTrace};
use crate::protocol::{Command, PlayerId, ServerHandler, ShotId, Sight};

impl ServerHandler for Caller<'_> {
    fn command(&mut self, command: Command) {
        let number = self.player.commands_run;
        self.player.commands_run = number.saturating_add(1);
        self.player.open_shots.retain(|open| number <= open.expires);

        let (rules, terrain, now) = (Arc::clone(&self.game.rules), Arc::clone(&self.game.terrain), self.game.now());
        let acknowledged = self.acknowledge(&command);
        self.player.clock.advance(acknowledged.map(|tick| rules.time_of(tick)), now);
        let is_stale = self.player.clock.is_stale(now, self.player.ping());

        let character = self.game.character(self.player.entity);
        if let Some(newest) = acknowledged {
            character.motion.acknowledge(newest);
        }
        character.facing = command.facing;
        tracing::trace_span!("movement")
            .in_scope(|| character.motion.run(&rules, &terrain, number, command.movement, is_stale));

        self.close_unclaimed_cases();
        self.player.drawn = if let Sight::View(view) = command.sight { Some(view) } else { command.drawn };
        let hit_time = self.look(command.sight);
        if let Some(trigger) = command.trigger {
            self.pull_trigger(ShotId(number), trigger, &command, hit_time);
        }
        if let Some((id, weapon)) = command.reload.and_then(|id| Some((id, rules.weapons.by_id(id)?))) {
            self.player.armoury.reload(id, weapon, number);
        }
        self.fly_in_view(hit_time);
    }

    fn score_request(
        &mut self,
        shot: ShotId,
        hit_character: PlayerId,
        trace_start: NetQuantize,
        hit_location: NetQuantize,
        sight: Sight,
    ) {
        self.claim(
            shot,
            Claim { victims: vec![hit_character], trace_start, trace: ClaimedTrace::Hitscan(hit_location), sight },
        );
    }

    fn projectile_score_request(
        &mut self,
        shot: ShotId,
        hit_character: PlayerId,
        trace_start: NetQuantize,
        initial_velocity: NetQuantize100,
        last_step: u32,
        sight: Sight,
    ) {
        let trace = ClaimedTrace::Projectile { initial_velocity, last_step };
        self.claim(shot, Claim { victims: vec![hit_character], trace_start, trace, sight });
    }

    fn shotgun_score_request(
        &mut self,
        shot: ShotId,
        victims: Vec<PlayerId>,
        trace_start: NetQuantize,
        hit_locations: Vec<NetQuantize>,
        sight: Sight,
    ) {
        self.claim(shot, Claim { victims, trace_start, trace: ClaimedTrace::Shotgun(hit_locations), sight });
    }
}
