//! The server's RPC handlers.

use hitreg::unreal::{NetQuantize, NetQuantize100};

use super::caller::Caller;
use super::character::Character;
use super::claims::{Claim, ClaimedTrace};
use crate::protocol::{Command, PlayerId, ServerHandler, ShotId, Sight};

impl ServerHandler for Caller<'_> {
    fn command(&mut self, command: Command) {
        let number = self.player.commands_run;
        self.player.commands_run = number.saturating_add(1);
        self.player.open_shots.retain(|open| number <= open.expires);

        let acknowledged = command.acknowledged.iter().max().copied();
        self.player.clock.advance(&self.game.rules, acknowledged, self.game.now());

        let character = self.game.stage.world.query_one_mut::<&mut Character>(self.player.entity);
        let character = character.expect("a player's character lasts as long as the player");
        if let Some(newest) = acknowledged {
            character.acknowledge(newest);
        }
        character.facing = command.facing;
        character.walk(&self.game.terrain, command.stride);

        if let Some(trigger) = command.trigger {
            self.pull_trigger(ShotId(number), trigger, &command);
        }
        self.fly_in_view(self.hit_time(command.sight));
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
            &Claim { victims: vec![hit_character], trace_start, trace: ClaimedTrace::Hitscan(hit_location), sight },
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
        self.claim(shot, &Claim { victims: vec![hit_character], trace_start, trace, sight });
    }

    fn shotgun_score_request(
        &mut self,
        shot: ShotId,
        victims: Vec<PlayerId>,
        trace_start: NetQuantize,
        hit_locations: Vec<NetQuantize>,
        sight: Sight,
    ) {
        self.claim(shot, &Claim { victims, trace_start, trace: ClaimedTrace::Shotgun(hit_locations), sight });
    }
}
