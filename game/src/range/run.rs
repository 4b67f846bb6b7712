//! One run of the range.

use std::collections::BTreeMap;
use std::time::Duration;

use hitreg_net::{Link, RoundTrips};
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::bot::Bot;
use super::cheat::Cheat;
use super::cheater::Cheater;
use super::moves::Moves;
use super::tally::{Score, Tally};
use crate::harness::Harness;
use crate::protocol::{Ending, PlayerId};
use crate::record::ShotRecord;
use crate::rules::{Rules, RulesError};
use crate::server::ServerEvent;
use crate::weapons::Weapon;
use crate::world::Arena;

const MAX_PLAYERS: u32 = 256;
/// Each bot is teleported about this often.
const SECONDS_BETWEEN_TELEPORTS: f64 = 8.0;
/// The run fails if nobody can fire for this long, which is more than any weapon's delay or reload.
pub(super) const PATIENCE: Duration = Duration::from_secs(90);

/// The set-up of a range. The default is 8 bots among cover at 120 ms, 20 ms jitter and 5% loss.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Range {
    /// The match. By default nobody dies, and misses are audited.
    pub rules: Rules,
    /// Every bot's link.
    pub link: Link,
    /// Measured round trips to replay in place of `link`. The bots start at even intervals through them.
    pub trace: Option<RoundTrips>,
    /// Recorded players. The bots then shoot at those, and not at each other.
    pub moves: Option<Moves>,
    /// How the first bot cheats. Its shots are left out of the counts.
    pub cheat: Option<Cheat>,
    /// Bots, from 2 to 256.
    pub players: u32,
    /// Trigger pulls, of all bots together. Default: 500.
    pub shots: u64,
    /// The same seed gives the same run.
    pub seed: u64,
}

/// Why a range did not run to its end.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RangeError {
    /// The rules are out of range.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// The table has no weapon of this name.
    #[error("there is no weapon named {0:?}")]
    UnknownWeapon(String),
    /// There are too few or too many players.
    #[error("a range takes up to {MAX_PLAYERS} players, and needs one to shoot at")]
    Players,
    /// So little gets through the link that the bots cannot play.
    #[error("no bot could fire for {} s: too little gets through the link, or no target is in reach", PATIENCE.as_secs())]
    LinkTooBad,
    /// A bot's socket could not be opened, for this reason.
    #[error("cannot open a socket: {0}")]
    Socket(String),
    /// A bot could not join a real server, or lost it.
    #[error(transparent)]
    #[cfg(feature = "quic")]
    Quic(#[from] hitreg_net::quic::QuicError),
    /// A bot did not agree with a real server, or lost it.
    #[error(transparent)]
    Ended(#[from] Ending),
}

impl Default for Range {
    fn default() -> Self {
        Self {
            rules: Rules { arena: Arena::with_cover(), lethal: false, audit_shots: true, ..Rules::default() },
            link: Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0),
            trace: None,
            moves: None,
            cheat: None,
            players: 8,
            shots: 500,
            seed: 1,
        }
    }
}

impl Range {
    /// Has every bot fire `weapon` until the shots are spent. `progress` is told how many have been fired.
    pub fn run(&self, weapon: &str, progress: impl FnMut(u64)) -> Result<Score, RangeError> {
        self.play(weapon, progress, None)
    }

    /// As [`run`](Self::run), and hands over the server's record of each shot.
    pub fn run_recorded(
        &self,
        weapon: &str,
        progress: impl FnMut(u64),
        mut keep: impl FnMut(ShotRecord),
    ) -> Result<Score, RangeError> {
        self.play(weapon, progress, Some(&mut keep))
    }

    fn play<'a>(&'a self, weapon: &str, mut progress: impl FnMut(u64), keep: Keep<'a>) -> Result<Score, RangeError> {
        let weapon = self.check(weapon, 2)?;
        let mut run = Run::new(self, weapon, keep)?;
        // Long enough for the last reply to cross any link on which a shot can count, or the longest usual stall.
        let lag =
            if self.trace.is_some() { Duration::from_secs(30) } else { self.link.up.latency + self.link.down.latency };
        let wind_down = Duration::from_secs_f64(weapon.flight_seconds() + 3.0) + 2 * lag;
        let mut last_shot_at = Duration::ZERO;
        while run.fired < self.shots {
            let fired_before = run.fired;
            run.step();
            if run.fired > fired_before {
                last_shot_at = run.game.now();
                progress(run.fired);
            } else if run.game.now() > last_shot_at + PATIENCE {
                return Err(RangeError::LinkTooBad);
            }
        }
        for &player in run.bots.keys() {
            run.score.note_traffic(run.game.client(player).connection().traffic(), last_shot_at);
        }
        while run.game.now() < last_shot_at + wind_down {
            run.step();
        }
        Ok(run.finish())
    }

    pub(super) fn check(&self, weapon: &str, least_players: u32) -> Result<&Weapon, RangeError> {
        if !(least_players..=MAX_PLAYERS).contains(&self.players) {
            return Err(RangeError::Players);
        }
        self.rules.weapons.get(weapon).ok_or_else(|| RangeError::UnknownWeapon(weapon.to_owned()))
    }

    pub(super) fn blank_score(&self, weapon: &Weapon) -> Score {
        let ping = self.link.up.latency + self.link.down.latency;
        let ping_ms = self.trace.is_none().then(|| (ping.as_secs_f64() * 1e6).round() / 1e3);
        Score { weapon: weapon.name().to_owned(), rewind_by: self.rules.rewind_by, ping_ms, ..Score::default() }
    }

    pub(super) fn link_of(&self, index: u32) -> Link {
        let replay = |trace: &RoundTrips| Link::replaying(trace, trace.period() / self.players * index);
        self.trace.as_ref().map_or_else(|| self.link.clone(), replay)
    }
}

type Keep<'a> = Option<&'a mut dyn FnMut(ShotRecord)>;

struct Run<'a> {
    keep: Keep<'a>,
    range: &'a Range,
    dice: Pcg64Mcg,
    game: Harness,
    bots: BTreeMap<PlayerId, (Bot, Tally)>,
    cheater: Option<Cheater>,
    targets: Vec<PlayerId>,
    fired: u64,
    score: Score,
}

impl<'a> Run<'a> {
    fn new(range: &'a Range, weapon: &Weapon, keep: Keep<'a>) -> Result<Self, RulesError> {
        let mut dice = Pcg64Mcg::seed_from_u64(range.seed);
        let mut game = Harness::new(range.rules.clone(), dice.next_u64())?;
        game.server().keep_records(keep.is_some());
        let targets = range
            .moves
            .as_ref()
            .map(|moves| moves.spawn(game.server()).expect("a recording and a range fit a match"))
            .unwrap_or_default();
        let mut bots: BTreeMap<PlayerId, (Bot, Tally)> = (0..range.players)
            .map(|index| {
                let player = game.join(range.link_of(index), Arena::spawn_point(index));
                (player, (Bot::new(weapon.clone(), targets.clone(), dice.next_u64()), Tally::default()))
            })
            .collect();
        let cheater = range.cheat.and_then(|cheat| Some(Cheater::new(bots.pop_first()?.0, cheat, &range.rules)));
        let score = range.blank_score(weapon);
        Ok(Self { keep, range, dice, game, bots, cheater, targets, fired: 0, score })
    }

    fn step(&mut self) {
        let Self { keep, range, dice, game, bots, cheater, targets, fired, score } = self;
        if let Some(moves) = &range.moves {
            moves.drive(game.server(), targets);
        }
        game.step_with(|player, client, controls| match (bots.get_mut(&player), &mut *cheater) {
            (Some((bot, _)), _) => *fired += u64::from(bot.play(client, controls, *fired < range.shots)),
            (None, Some(cheater)) => cheater.play(&range.rules, client, controls),
            (None, None) => {}
        });
        for (&player, (_, tally)) in bots {
            game.events(player).drain(..).for_each(|event| tally.note(event, score));
            if dice.random_bool(range.rules.tick_seconds() / SECONDS_BETWEEN_TELEPORTS) {
                game.server().teleport(player, Arena::spawn_point(dice.random()));
            }
        }
        if let Some(cheater) = cheater {
            cheater.watch(&range.rules, game);
        }
        while let Some(event) = game.server().poll_event() {
            match (event, &mut *keep) {
                (ServerEvent::Died { .. }, _) => score.deaths += 1,
                (ServerEvent::Recorded(record), Some(keep)) => keep(*record),
                _ => {}
            }
        }
    }

    fn finish(mut self) -> Score {
        self.bots.into_values().for_each(|(_, tally)| tally.settle(&mut self.score));
        Score { cheat: self.cheater.map(|cheater| cheater.score(&self.range.rules)), ..self.score }
    }
}
