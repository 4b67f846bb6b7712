//! A match, and the rules of a user's own that act on it.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use hitreg::referee::Foul;
use hitreg::server::Sight;
use hitreg::{HitTime, Past, ServerEnd, ServerTime};
use hitreg_net::{Call, DecodeError};

use super::character::Character;
use super::events::ServerEvent;
use super::facts::Fact;
use super::hit::ConfirmedHit;
use super::mail::Mail;
use super::peer::Peer;
use super::properties::Properties;
use crate::protocol::{CoverId, CoverState, PlayerId};
use crate::rules::{Rules, RulesError};
use crate::world::{Reference, Terrain};

/// Events that are kept for a caller who does not poll. Older ones make way.
const MAX_EVENTS: usize = 16_384;

/// The match on a server: what a [`GameMode`] is given to act on, and what a [`Server`](crate::Server) derefs to.
///
/// Units are centimetres and seconds. A method that is given a player who has left does nothing.
///
/// Spawned cover stops shots until you remove it, and is judged as the shooter saw it. After `set_cover_owner`, it lets
/// that player and their team fire through. A shot that was fired before the cover appeared on the shooter's screen
/// passes through. To favour the defender, refuse such a hit:
///
/// ```
/// use hitreg_game::hitreg::unreal::Rotator;
/// use hitreg_game::protocol::{CoverId, PlayerId};
/// use hitreg_game::{ConfirmedHit, GameMode, Match};
///
/// fn raise_shield(game: &mut Match, player: PlayerId) -> Option<CoverId> {
///     let facing = Rotator::new(0.0, game.aim(player)?.yaw, 0.0);
///     let mut centre = game.position(player)? + facing.forward() * 150.0;
///     centre.z += 100.0;
///     game.spawn_cover("shield", centre, [5.0, 100.0, 100.0], facing)
/// }
///
/// struct FavourTheDefender;
///
/// impl GameMode for FavourTheDefender {
///     fn on_hit(&mut self, game: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
///         let shield = game.cover_between(hit.strike.from, hit.strike.hit.location);
///         shield.is_none().then_some(hit.strike.damage)
///     }
/// }
/// ```
pub struct Match {
    pub(super) rules: Rules,
    pub(crate) end: ServerEnd<Reference>,
    pub(super) world: Reference,
    pub(super) terrain: Terrain,
    /// The characters of players and of targets.
    pub(super) characters: BTreeMap<PlayerId, Character>,
    pub(super) peers: BTreeMap<PlayerId, Peer>,
    pub(super) banned: BTreeSet<IpAddr>,
    pub(super) events: VecDeque<ServerEvent>,
    /// `None` unless someone takes them.
    pub(super) facts: Option<Vec<(PlayerId, Fact)>>,
    pub(super) mail: Mail,
    /// By victim and attacker.
    pub(super) wounds: BTreeMap<(PlayerId, PlayerId), Wound>,
    /// `None` while one of its methods runs.
    pub(super) mode: Option<Box<dyn GameMode>>,
    notices: Vec<Notice>,
    pub(super) properties: Properties,
    pub(super) cover: BTreeMap<CoverId, CoverState>,
    pub(super) removed_cover: VecDeque<CoverId>,
    pub(super) cover_spawned: u32,
    pub(super) characters_spawned: u32,
    pub(super) spawns: u32,
    /// The height below which a player has left the level.
    pub(super) bottom: f32,
}

/// What one player has done to another in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Wound {
    pub(super) amount: f32,
    pub(super) health: f32,
}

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

    /// A player has pulled a trigger, and the referee has passed that. It comes before the shot's hits.
    fn on_fire(&mut self, _game: &mut Match, _shooter: PlayerId, _weapon: &str) {}

    /// Returns the health that a hit on a living victim costs them, or `None` if it does not count. A negative amount
    /// heals them, up to their full health.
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

/// The sender of a call, and the match to act on.
///
/// An `if` after a call's arguments validates them, and the server drops a client whose call fails it. The server runs
/// 2 KiB of a client's calls in a burst and 4 KiB a second, and counts each as at least 16 bytes. Beyond that, reliable
/// ones wait and hold up that client's commands, and unreliable ones are dropped. A connection carries 8 KiB of
/// reliable calls in each round trip, and closes at a backlog of 2,048.
///
/// ```
/// use hitreg_game::hitreg_net::{Call, DecodeError, rpc};
/// use hitreg_game::protocol::Property;
/// use hitreg_game::{Caller, ConfirmedHit, GameMode, Harness, Link, Match, Rules};
///
/// const ARMOUR: Property<f32> = Property::new("armour");
///
/// rpc! {
///     struct ShopStub;
///     trait Shop {
///         Reliable fn buy_armour(share: f32) if (0.0..=0.5).contains(&share);
///     }
/// }
///
/// #[derive(Default)]
/// struct Armoured {
///     sales: u32,
/// }
///
/// impl GameMode for Armoured {
///     fn on_hit(&mut self, _game: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
///         Some(hit.strike.damage * (1.0 - hit.victim.seen.get(ARMOUR)))
///     }
///
///     fn on_call(&mut self, caller: Caller, call: &Call) -> Result<(), DecodeError> {
///         (self, caller).dispatch(call)
///     }
/// }
///
/// impl Shop for (&mut Armoured, Caller<'_>) {
///     fn buy_armour(&mut self, share: f32) {
///         let (mode, caller) = self;
///         mode.sales += 1;
///         caller.game.set(caller.player, ARMOUR, share).unwrap();
///     }
/// }
///
/// let mut game = Harness::new(Rules::default(), 1).unwrap();
/// game.server().set_mode(Armoured::default());
/// let shooter = game.join(Link::with_ping_ms(100.0), [0.0, 0.0, 0.0]);
/// let buyer = game.join(Link::with_ping_ms(100.0), [1000.0, 0.0, 0.0]);
/// game.aim_at(shooter, buyer, "head");
///
/// ShopStub(game.client(buyer)).buy_armour(0.5).unwrap();
/// game.run_until(|game| game.client(shooter).state(buyer).get(ARMOUR) == 0.5);
/// let shot = game.fire(shooter, "pistol").unwrap();
/// assert_eq!(game.expect_hit(shooter, shot.id, buyer), 15.0);
/// ```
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
        self.sight.hit_time
    }

    /// The world in that [view](Self::view), without the caller.
    pub fn past(&self) -> Result<Past<'_>, Foul> {
        self.game.end.past(self.player, self.sight, &self.game.world)
    }
}

/// What a mode has yet to hear of.
#[derive(Clone, Copy)]
pub(super) enum Notice {
    Spawned(PlayerId),
    Died { victim: PlayerId, killer: PlayerId },
    Left(PlayerId),
}

/// The rules of a server that has been given none.
struct Plain;

impl GameMode for Plain {}

impl fmt::Debug for Match {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Match").field("tick", &self.end.tick()).finish_non_exhaustive()
    }
}

impl Match {
    pub(super) fn new(rules: Rules, seed: u64) -> Result<Self, RulesError> {
        let end = ServerEnd::new(&rules.check()?, seed, Duration::ZERO)?;
        // Now, and not in the tick in which the first player joins.
        rules.arena.spawn_point(0, ServerTime(0.0), &rules.movement);
        Ok(Self {
            end,
            world: rules.world(),
            terrain: rules.terrain(),
            bottom: rules.arena.bottom(),
            rules,
            characters: BTreeMap::new(),
            peers: BTreeMap::new(),
            banned: BTreeSet::new(),
            events: VecDeque::new(),
            facts: None,
            mail: Mail::default(),
            wounds: BTreeMap::new(),
            mode: Some(Box::new(Plain)),
            notices: Vec::new(),
            properties: Properties::default(),
            cover: BTreeMap::new(),
            removed_cover: VecDeque::new(),
            cover_spawned: 0,
            characters_spawned: 0,
            spawns: 0,
        })
    }

    /// Returns the facts since the last call. None are kept before the first.
    pub(crate) fn take_facts(&mut self) -> Vec<(PlayerId, Fact)> {
        self.facts.replace(Vec::new()).unwrap_or_default()
    }

    pub(super) fn note(&mut self, player: PlayerId, fact: impl FnOnce() -> Fact) {
        if let Some(facts) = &mut self.facts {
            facts.push((player, fact()));
        }
    }

    pub(super) fn report(&mut self, event: ServerEvent) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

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
