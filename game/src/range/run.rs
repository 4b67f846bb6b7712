//! One run of the range.

use std::collections::BTreeMap;
use std::time::Duration;

use hitreg_net::Link;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::bot::Bot;
use super::tally::{Score, Tally};
use crate::harness::Harness;
use crate::protocol::PlayerId;
use crate::rules::{Rules, RulesError};
use crate::server::ServerEvent;
use crate::world::Arena;

const MAX_PLAYERS: u32 = 256;
/// Each bot is teleported about this often.
const SECONDS_BETWEEN_TELEPORTS: f64 = 8.0;
/// The run fails if nobody can fire for this long, which is more than any weapon's delay or reload.
const PATIENCE: Duration = Duration::from_secs(90);

/// The set-up of a range. The default is 8 bots among cover at 120 ms, 20 ms jitter and 5% loss.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Range {
    /// The match. By default nobody dies, and misses are audited.
    pub rules: Rules,
    /// Every bot's link.
    pub link: Link,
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
    #[error("a range needs from 2 to {MAX_PLAYERS} players")]
    Players,
    /// So little gets through the link that the bots cannot play.
    #[error("no bot could fire for {} s: too little gets through the link", PATIENCE.as_secs())]
    LinkTooBad,
}

impl Default for Range {
    fn default() -> Self {
        Self {
            rules: Rules { arena: Arena::with_cover(), lethal: false, audit_shots: true, ..Rules::default() },
            link: Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0),
            players: 8,
            shots: 500,
            seed: 1,
        }
    }
}

impl Range {
    /// Has every bot fire `weapon` until the shots are spent. `progress` is told how many have been fired.
    pub fn run(&self, weapon: &str, mut progress: impl FnMut(u64)) -> Result<Score, RangeError> {
        let weapon = self.rules.weapons.get(weapon).ok_or_else(|| RangeError::UnknownWeapon(weapon.to_owned()))?;
        if !(2..=MAX_PLAYERS).contains(&self.players) {
            return Err(RangeError::Players);
        }
        let mut dice = Pcg64Mcg::seed_from_u64(self.seed);
        let mut game = Harness::new(self.rules.clone(), dice.next_u64())?;
        let mut bots: BTreeMap<PlayerId, (Bot, Tally)> = (0..self.players)
            .map(|index| {
                let player = game.join(self.link.clone(), Arena::spawn_point(index));
                (player, (Bot::new(weapon.clone(), dice.next_u64()), Tally::default()))
            })
            .collect();
        // Long enough for the last reply to cross any link on which a shot can count.
        let wind_down = Duration::from_secs_f64(weapon.flight_seconds() + 3.0)
            + 2 * (self.link.up.latency + self.link.down.latency);

        let mut score = Score { weapon: weapon.name().to_owned(), rewind_by: self.rules.rewind_by, ..Score::default() };
        let (mut fired, mut last_shot_at) = (0, Duration::ZERO);
        while fired < self.shots || game.now() < last_shot_at + wind_down {
            let fired_before = fired;
            game.step_with(|player, client, controls| {
                if let Some((bot, _)) = bots.get_mut(&player) {
                    fired += u64::from(bot.play(client, controls, fired < self.shots));
                }
            });
            for (&player, (_, tally)) in &mut bots {
                game.events(player).drain(..).for_each(|event| tally.note(event, &mut score));
                if dice.random_bool(self.rules.tick_seconds() / SECONDS_BETWEEN_TELEPORTS) {
                    game.server().teleport(player, Arena::spawn_point(dice.random()));
                }
            }
            while let Some(event) = game.server().poll_event() {
                score.deaths += u64::from(matches!(event, ServerEvent::Died { .. }));
            }
            if fired > fired_before {
                last_shot_at = game.now();
                progress(fired);
            } else if fired < self.shots && game.now() > last_shot_at + PATIENCE {
                return Err(RangeError::LinkTooBad);
            }
        }
        bots.into_values().for_each(|(_, tally)| tally.settle(&mut score));
        Ok(score)
    }
}
