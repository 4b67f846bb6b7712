//! One run of the range.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::bot::Bot;
use super::cheater::Cheater;
use super::setup::{PATIENCE, Range, RangeError};
use super::tally::{Score, Tally};
use crate::harness::Harness;
use crate::protocol::PlayerId;
use crate::record::ShotRecord;
use crate::rules::RulesError;
use crate::server::ServerEvent;
use crate::weapons::Weapon;
use crate::world::Arena;

/// Each bot is teleported about this often.
const SECONDS_BETWEEN_TELEPORTS: f64 = 8.0;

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
        let lag = if self.round_trips.is_some() {
            Duration::from_secs(30)
        } else {
            self.link.up.latency + self.link.down.latency
        };
        let wind_down = Duration::from_secs_f64(weapon.flight_seconds() + 3.0) + 2 * lag;
        let mut last_shot_at = Duration::ZERO;
        while run.fired < self.shots {
            let fired_before = run.fired;
            run.tick();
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
            run.tick();
        }
        Ok(run.finish())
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

    fn tick(&mut self) {
        let Self { keep, range, dice, game, bots, cheater, targets, fired, score } = self;
        if let Some(moves) = &range.moves {
            moves.drive(game.server(), targets);
        }
        game.tick_with(|player, client, controls| match (bots.get_mut(&player), &mut *cheater) {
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
