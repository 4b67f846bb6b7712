//! What a match's records call things.

use hitreg::Impact;
use hitreg::hecs::Entity;
use hitreg::record::Names;

use crate::server::state::Match;

pub(super) struct MatchNames<'a>(pub(super) &'a Match);

impl Names for MatchNames<'_> {
    fn entity(&self, entity: Entity) -> String {
        let game = self.0;
        if let Some(player) = game.stage.player(entity) {
            return format!("player{}", player.0);
        }
        let mover = game.stage.movers().find(|&(mover, _)| mover == entity).map(|(_, mover)| mover.name.as_str());
        let other = if entity == Entity::DANGLING { "unknown character" } else { "door" };
        format!("the {}", mover.or(game.name_of_cover(entity)).unwrap_or(other))
    }

    fn wall(&self, impact: &Impact) -> Option<String> {
        self.0.stage.landmarks.name_of(impact, self.0.rules.arena.mesh())
    }
}
