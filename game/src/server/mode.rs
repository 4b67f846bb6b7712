//! A user's own rules, as code.

use std::any::Any;

use hitreg::referee::Foul;
use hitreg::{HitTime, Past};
use hitreg_net::{Call, DecodeError};

use super::state::{Match, Sight};
use crate::protocol::{PlayerId, PlayerState, ShotId};
use crate::weapons::Strike;

/// Your game's rules, which run on the server. Give them to [`Server::set_mode`](crate::Server::set_mode).
///
/// What one method causes, such as a death, reaches the others once it has returned.
///
/// ```
/// use hitreg_game::protocol::{PlayerId, Property};
/// use hitreg_game::{ConfirmedHit, GameMode, Match};
///
/// const IS_DODGING: Property<bool> = Property::new("is dodging");
///
/// struct Teams;
///
/// impl GameMode for Teams {
///     fn on_spawn(&mut self, game: &mut Match, player: PlayerId) {
///         game.set_team(player, Some(player.0 as u8 % 2));
///     }
///
///     fn on_hit(&mut self, _game: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
///         let is_friendly = hit.shooter.now.team() == hit.victim.now.team();
///         // A dodge beats the shot, even if the shooter had not seen it yet.
///         let is_dodged = hit.victim.seen.get(IS_DODGING) || hit.victim.now.get(IS_DODGING);
///         (!is_friendly && !is_dodged).then_some(hit.strike.damage)
///     }
/// }
/// ```
#[doc(alias = "AGameMode")]
pub trait GameMode: Any + Send {
    /// A player or target has joined or respawned.
    fn on_spawn(&mut self, _game: &mut Match, _player: PlayerId) {}

    /// Returns the health that a hit on a living victim costs them, or `None` if it does not count.
    #[doc(alias = "ReceiveDamage")]
    fn on_hit(&mut self, _game: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
        Some(hit.strike.damage)
    }

    /// A character's health has run out.
    fn on_death(&mut self, _game: &mut Match, _victim: PlayerId, _killer: PlayerId) {}

    /// A player has left. Their character and properties are removed when this returns.
    fn on_leave(&mut self, _game: &mut Match, _player: PlayerId) {}

    /// A client has made a call of your own [`rpc!`](hitreg_net::rpc). Implement its handler for [`Caller`], or for
    /// `(&mut YourMode, Caller)`, and return what `dispatch` does.
    ///
    /// A call that is [`Invalid`](DecodeError::Invalid) drops its sender, and another error counts as malformed.
    fn on_call(&mut self, _caller: Caller, call: &Call) -> Result<(), DecodeError> {
        Err(DecodeError::UnknownCall(call.number()))
    }

    /// Runs in each tick, after the players' calls and before the tick is recorded and sent.
    fn on_tick(&mut self, _game: &mut Match) {}
}

/// A hit that has passed every check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConfirmedHit<'a> {
    /// Who fired.
    pub shooter: Combatant,
    /// Who was hit.
    pub victim: Combatant,
    /// The weapon's name.
    pub weapon: &'a str,
    /// Which of the shooter's shots.
    pub shot: ShotId,
    /// The hitbox, the place, and the weapon's damage there.
    pub strike: &'a Strike,
}

/// One of the two players in a hit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Combatant {
    /// Who they are.
    pub id: PlayerId,
    /// Their team and properties at the moment that the shooter saw.
    pub seen: PlayerState,
    /// The same, as they are now.
    pub now: PlayerState,
}

/// The sender of a call, and the match to act on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Caller<'a> {
    /// The match.
    pub game: &'a mut Match,
    /// Who has called. They may be dead.
    pub player: PlayerId,
    pub(super) sight: Sight,
}

impl Caller<'_> {
    /// The moment that was on their screen when they called, if the referee accepts it. For an unreliable call, it is
    /// the latest that they have named.
    pub fn view(&self) -> Result<HitTime, Foul> {
        self.sight.moment
    }

    /// The world in that [view](Self::view), without the caller.
    pub fn past(&self) -> Result<Past<'_>, Foul> {
        self.game.past_in(self.player, self.sight)
    }
}

/// What a mode has yet to hear of.
#[derive(Clone, Copy)]
pub(super) enum Notice {
    Spawned(PlayerId),
    Died { victim: PlayerId, killer: PlayerId },
    Left(PlayerId),
}

impl Match {
    /// Runs a method of the mode, unless one is running, and then tells it what has happened.
    pub(super) fn ask_mode<T>(&mut self, ask: impl FnOnce(&mut dyn GameMode, &mut Self) -> T) -> Option<T> {
        let mut mode = self.mode.take()?;
        let answer = ask(&mut *mode, self);
        // What these cause in turn waits for the next time, so that two methods cannot set each other off for ever.
        for notice in std::mem::take(&mut self.notices) {
            match notice {
                Notice::Spawned(player) => mode.on_spawn(self, player),
                Notice::Died { victim, killer } => mode.on_death(self, victim, killer),
                Notice::Left(player) => mode.on_leave(self, player),
            }
        }
        self.mode = Some(mode);
        Some(answer)
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        self.notices.push(notice);
        self.ask_mode(|_, _| {});
    }
}

/// The rules of a server that has been given none.
pub(super) struct Plain;

impl GameMode for Plain {}
