//! The server's RPC handlers.

use std::sync::Arc;

use hitreg::unreal::{NetQuantize, NetQuantize100};

use super::caller::Caller;
use super::claims::{Claim, ClaimedTrace};
use crate::protocol::{Command, PlayerId, ReportedTime, ServerHandler, ShotId};

impl ServerHandler for Caller<'_> {
    fn command(&mut self, command: Command) {
        if self.game.rules.checks.speed && !self.player.clock.has_time(self.game.now(), self.player.ping()) {
            self.player.waiting = Some(command);
            return;
        }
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
        self.player.drawn = if let ReportedTime::View(view) = command.reported { Some(view) } else { command.drawn };
        let hit_time = self.look(command.reported);
        if let Some(trigger) = command.trigger {
            self.pull_trigger(ShotId(number), trigger, &command, hit_time);
        }
        if let Some(weapon) = command.reload {
            self.player.armoury.reload(weapon, number);
        }
        self.fly_in_view(hit_time);
    }

    fn score_request(
        &mut self,
        shot: ShotId,
        hit_character: PlayerId,
        trace_start: NetQuantize,
        hit_location: NetQuantize,
        reported: ReportedTime,
    ) {
        self.claim(
            shot,
            Claim { victims: vec![hit_character], trace_start, trace: ClaimedTrace::Hitscan(hit_location), reported },
        );
    }

    fn projectile_score_request(
        &mut self,
        shot: ShotId,
        hit_character: PlayerId,
        trace_start: NetQuantize,
        initial_velocity: NetQuantize100,
        last_step: u32,
        reported: ReportedTime,
    ) {
        let trace = ClaimedTrace::Projectile { initial_velocity, last_step };
        self.claim(shot, Claim { victims: vec![hit_character], trace_start, trace, reported });
    }

    fn shotgun_score_request(
        &mut self,
        shot: ShotId,
        victims: Vec<PlayerId>,
        trace_start: NetQuantize,
        hit_locations: Vec<NetQuantize>,
        reported: ReportedTime,
    ) {
        self.claim(shot, Claim { victims, trace_start, trace: ClaimedTrace::Shotgun(hit_locations), reported });
    }
}
