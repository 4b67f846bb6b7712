//! The set-up of a range.

use std::time::Duration;

use hitreg::weapons::Weapon;
use hitreg_net::{Link, RoundTrips};

use super::cheats::Cheat;
use super::moves::Moves;
use super::tally::Score;
use crate::lab::harness::FRAME_RATES;
use crate::level::Arena;
use crate::rules::{Rules, RulesError};

const MAX_PLAYERS: u32 = 256;
/// The run fails if nobody can fire for this much longer than the weapon's own waits.
pub(super) const PATIENCE: Duration = Duration::from_secs(90);

/// The set-up of a range. The default is 8 bots among cover at 144 frames a second, 120 ms, 20 ms jitter and 5% loss.
///
/// ```
/// let mut range = hitreg_game::range::Range::default();
/// range.shots = 50;
/// let score = range.run("smg", |_fired| {})?;
/// assert!(score.seen_hits > 0 && score.confirmed == score.seen_hits);
/// # Ok::<(), hitreg_game::range::RangeError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Range {
    /// The match. By default nobody dies, and misses are audited.
    pub rules: Rules,
    /// Every bot's link.
    pub link: Link,
    /// Measured round trips to replay in place of `link`. The bots start at even intervals through them.
    pub round_trips: Option<RoundTrips>,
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
    /// The frames that each bot draws in a second, from 1 to 1,000. It aims and fires at those. Default: 144.
    pub fps: f64,
    /// How long the server stops for, once, 2 s into the run. The bots keep half of their shots for after it.
    pub pause: Option<Duration>,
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
    #[error("no bot could fire for {} s: too little gets through the link, no target is in reach, or the ammunition is spent", PATIENCE.as_secs())]
    LinkTooBad,
    /// The frame rate is out of range.
    #[error("a frame rate is from 1 to 1,000")]
    FrameRate,
    /// The clients would give the server up before its pause ended.
    #[error("a pause must be at least a second shorter than the timeout, or the clients leave")]
    PauseTooLong,
}

impl Default for Range {
    fn default() -> Self {
        Self {
            rules: Rules { arena: Arena::with_cover(), lethal: false, audit_shots: true, ..Rules::default() },
            link: Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0),
            round_trips: None,
            moves: None,
            cheat: None,
            players: 8,
            shots: 500,
            seed: 1,
            fps: 144.0,
            pause: None,
        }
    }
}

impl Range {
    pub(super) fn check(&self, weapon: &str, least_players: u32) -> Result<&Weapon, RangeError> {
        if !(least_players..=MAX_PLAYERS).contains(&self.players) {
            return Err(RangeError::Players);
        }
        if !FRAME_RATES.contains(&self.fps) {
            return Err(RangeError::FrameRate);
        }
        if self.pause.is_some_and(|pause| pause.as_secs_f64() > self.rules.timeout - 1.0) {
            return Err(RangeError::PauseTooLong);
        }
        self.rules.weapons.get(weapon).ok_or_else(|| RangeError::UnknownWeapon(weapon.to_owned()))
    }

    pub(super) fn blank_score(&self, weapon: &Weapon) -> Score {
        let ping = self.link.up.latency + self.link.down.latency;
        let ping_ms = self.round_trips.is_none().then(|| (ping.as_secs_f64() * 1e6).round() / 1e3);
        Score {
            weapon: weapon.name.clone(),
            rewind_by: self.rules.rewind_by,
            ping_ms,
            fps: self.fps,
            ..Score::default()
        }
    }

    pub(super) fn link_of(&self, index: u32) -> Link {
        let replay = |trips: &RoundTrips| Link::replaying(trips, trips.period() / self.players * index);
        self.round_trips.as_ref().map_or_else(|| self.link.clone(), replay)
    }
}
