//! The projectiles in flight: removing them, and those that can be shot down or reflected.

use super::ServerEnd;
use crate::game::Game;
use crate::protocol::{MAX_MISSILES, Missile, PlayerId, Status};
use crate::server::settling::Seat;

impl<G: Game> ServerEnd<G> {
    /// Removes each projectile in flight for whose owner and weapon `goes` is true, as at the end of a round. None
    /// explodes, and each owner is told that the game's rules have refused it.
    pub fn remove_projectiles(&mut self, mut goes: impl FnMut(PlayerId, &str) -> bool) {
        for player in &mut self.players.by_seat {
            let weapons = &self.context.rulebook.weapons;
            let going = player.shots.projectiles().filter(|&(_, weapon)| goes(player.id, &weapons[weapon].name));
            for (command, _) in going.collect::<Vec<(u32, usize)>>() {
                player.remove_shot(&mut self.context, command);
            }
        }
    }

    /// Returns those that this tick's snapshot shows.
    pub(super) fn gather_missiles(&self) -> Vec<Missile> {
        let all = self.players.by_seat.iter().flat_map(|player| player.shots.missiles(&self.context.rulebook));
        all.take(MAX_MISSILES).collect()
    }

    /// Applies a hit on missile `id`, by a weapon of the player in `seat`.
    pub(super) fn hit_missile(&mut self, id: PlayerId, (seat, weapon): (Seat, usize), damage: f32, game: &G) {
        let context = &mut self.context;
        let reflects = context.rulebook.weapons[weapon].reflects;
        let damage = if reflects { f32::INFINITY } else { damage };
        let ended = self.players.by_seat.iter_mut().find_map(|owner| {
            let command = owner.shots.hurt_missile(id, damage)?;
            owner.remove_shot(context, command)
        });
        let Some(flight) = ended else { return };
        context.stage.declare(id, Status { is_dead: true, ..Status::default() });
        if reflects {
            self.players.by_seat[seat].take_over(context, game, &flight);
        }
    }
}
