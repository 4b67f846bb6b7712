//! One run of the range.

use std::collections::BTreeMap;
use std::time::Duration;

use hitreg::record::ShotRecord;
use hitreg::weapons::Weapon;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::bot::Bot;
use super::cheats::Cheater;
use super::kills::Kills;
use super::setup::{PATIENCE, Range, RangeError};
use super::tally::{LoadoutScore, Score, Tally};
use crate::client::{Client, Controls};
use crate::lab::harness::{Harness, Pilot};
use crate::protocol::PlayerId;
use crate::rules::{Rules, RulesError};
use crate::server::ServerEvent;

/// Each bot is teleported and resupplied about this often.
const SECONDS_BETWEEN_TELEPORTS: f64 = 8.0;
const PAUSE_AT: Duration = Duration::from_secs(2);

impl Range {
    /// Has every bot fire `weapon` until the shots are spent. `progress` is told how many have been fired.
    pub fn run(&self, weapon: &str, progress: impl FnMut(u64)) -> Result<Score, RangeError> {
        self.play(Armament::One(weapon), progress, None)
    }

    /// As [`run`](Self::run), but each bot has a loadout of `weapons`. The bots switch, aim down sights, reload, lean, lie
    /// down and use the rules' abilities as they fight.
    pub fn run_loadout(&self, weapons: &[&str], progress: impl FnMut(u64)) -> Result<Score, RangeError> {
        self.play(Armament::Loadout(weapons), progress, None)
    }

    /// As [`run`](Self::run), and hands over the server's record of each shot.
    pub fn run_recorded(
        &self,
        weapon: &str,
        progress: impl FnMut(u64),
        mut keep: impl FnMut(ShotRecord),
    ) -> Result<Score, RangeError> {
        self.play(Armament::One(weapon), progress, Some(&mut keep))
    }

    pub(crate) fn play<'a>(
        &'a self,
        armament: Armament,
        mut progress: impl FnMut(u64),
        keep: Keep<'a>,
    ) -> Result<Score, RangeError> {
        let names = match &armament {
            Armament::One(name) => std::slice::from_ref(name),
            Armament::Loadout(names) => names,
        };
        let weapons: Vec<Weapon> = names.iter().map(|name| self.check(name, 2).cloned()).collect::<Result<_, _>>()?;
        let mut run = Run::new(self, weapons.first().ok_or(RangeError::UnknownWeapon(String::new()))?, keep)?;
        if let Armament::Loadout(_) = armament {
            run.give(&weapons);
        }
        let longest =
            |seconds: fn(&Weapon) -> f64| Duration::from_secs_f64(weapons.iter().map(seconds).fold(0.0, f64::max));
        let patience = PATIENCE + longest(|weapon| weapon.longest_wait() + weapon.equip_time + weapon.holster_time);
        // Long enough for the last reply to cross any link on which a shot can count, or the longest usual stall.
        let lag = if self.round_trips.is_some() {
            Duration::from_secs(30)
        } else {
            self.link.up.latency + self.link.down.latency
        };
        let wind_down = longest(|weapon| weapon.profile().lifetime() + 3.0) + 2 * lag;
        let mut last_shot_at = Duration::ZERO;
        while run.crew.fired < self.shots {
            let fired_before = run.crew.fired;
            run.tick();
            if run.crew.fired > fired_before {
                last_shot_at = run.game.now();
                progress(run.crew.fired);
            } else if run.game.now() > last_shot_at + patience {
                return Err(RangeError::LinkTooBad);
            }
        }
        for &player in run.crew.bots.keys() {
            run.score.note_traffic(run.game.client(player).connection().traffic(), last_shot_at);
        }
        while run.game.now() < last_shot_at + wind_down {
            run.tick();
        }
        Ok(run.finish())
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Armament<'a> {
    One(&'a str),
    Loadout(&'a [&'a str]),
}

type Keep<'a> = Option<&'a mut dyn FnMut(ShotRecord)>;

struct Run<'a> {
    keep: Keep<'a>,
    range: &'a Range,
    dice: Pcg64Mcg,
    game: Harness,
    crew: Crew,
    targets: Vec<PlayerId>,
    /// When the server's pause ends, once it has begun.
    resumes_at: Option<Duration>,
    kills: Kills,
    score: Score,
}

/// Everyone who plays.
struct Crew {
    bots: BTreeMap<PlayerId, (Bot, Tally)>,
    cheater: Option<Cheater>,
    fired: u64,
    /// How many shots they may have fired by now.
    allowed: u64,
}

impl Pilot for Crew {
    fn see_frame(&mut self, player: PlayerId, client: &mut Client, controls: &mut Controls) {
        if let Some((bot, _)) = self.bots.get_mut(&player) {
            self.fired += u64::from(bot.shoot(client, controls, self.fired < self.allowed));
        }
    }

    fn end_tick(&mut self, player: PlayerId, client: &mut Client, controls: &mut Controls) {
        if let Some((bot, _)) = self.bots.get_mut(&player) {
            bot.steer(client, controls);
            client.send(controls);
        } else if let Some(cheater) = &mut self.cheater {
            cheater.play(player, client, controls);
        }
    }
}

impl<'a> Run<'a> {
    fn new(range: &'a Range, weapon: &Weapon, keep: Keep<'a>) -> Result<Self, RulesError> {
        let mut dice = Pcg64Mcg::seed_from_u64(range.seed);
        let score = Score { recovered_ms: range.pause.map(|_| 0), ..range.blank_score(weapon) };
        let mut game = Harness::new(Rules { test_ping_ms: score.ping_ms, ..range.rules.clone() }, dice.next_u64())?;
        game.server().keep_records(keep.is_some());
        let targets = range
            .moves
            .as_ref()
            .map(|moves| moves.spawn(game.server()).expect("a recording and a range fit a match"))
            .unwrap_or_default();
        let mut crew = Crew { bots: BTreeMap::new(), cheater: None, fired: 0, allowed: 0 };
        for index in 0..range.players {
            let feet = game.server().spawn_point(index);
            let player = game.join(range.link_of(index), feet);
            if let (0, Some(cheat)) = (index, range.cheat) {
                crew.cheater = Some(Cheater::new(cheat, player, range.link_of(index), &mut game));
                continue;
            }
            game.set_frame_rate(player, range.fps);
            crew.bots.insert(
                player,
                (Bot::new(&range.rules, weapon.clone(), targets.clone(), dice.next_u64()), Tally::default()),
            );
        }
        let kills = Kills::new(&range.rules, weapon);
        Ok(Self { keep, range, dice, game, crew, targets, resumes_at: None, kills, score })
    }

    fn give(&mut self, weapons: &[Weapon]) {
        let names: Vec<&str> = weapons.iter().map(|weapon| weapon.name.as_str()).collect();
        self.score.weapon = names.join(",");
        self.score.loadout = Some(LoadoutScore::default());
        for (&player, (bot, _)) in &mut self.crew.bots {
            bot.give(&self.range.rules, weapons.to_vec());
            self.game.server().set_loadout(player, &names).expect("they are from the table");
        }
    }

    fn tick(&mut self) {
        let since_pause = self.follow_pause();
        let Self { keep, range, dice, game, crew, targets, kills, score, .. } = self;
        if let Some(moves) = &range.moves {
            moves.drive(game.server(), targets);
        }
        crew.allowed = if range.pause.is_some() && since_pause.is_none() { range.shots / 2 } else { range.shots };
        game.tick_piloted(crew);
        for (&player, (_, tally)) in &mut crew.bots {
            tally.since_pause = since_pause;
            for event in game.events(player).drain(..) {
                kills.note(&event, Some(player));
                tally.note(event, score);
            }
            tally.follow(game.client(player).body());
            if let Some(loadout) = &mut score.loadout {
                tally.follow_loadout(game.client(player).end.armoury(), loadout);
            }
            if dice.random_bool(range.rules.tick_seconds() / SECONDS_BETWEEN_TELEPORTS) {
                let feet = game.server().spawn_point(dice.random());
                game.server().teleport(player, feet);
                game.server().resupply(player);
            }
        }
        // A burst goes on without another pull.
        crew.fired = crew.fired.max(score.shots.min(range.shots));
        if let Some(cheater) = &mut crew.cheater {
            cheater.watch(game);
        }
        while let Some(event) = game.server().poll_event() {
            match (event, &mut *keep, &mut crew.cheater) {
                (ServerEvent::Died { .. }, ..) => score.deaths += 1,
                (ServerEvent::FellOut(_), ..) => score.fell_out += 1,
                (ServerEvent::Recorded(record), Some(keep), _) => keep(*record),
                (event, _, Some(cheater)) => cheater.note(&event),
                _ => {}
            }
        }
    }

    /// Starts the pause when it is due, and returns how long before the coming tick it ended.
    fn follow_pause(&mut self) -> Option<Duration> {
        let pause = self.range.pause?;
        let now = self.game.now();
        if self.resumes_at.is_none() && now >= PAUSE_AT {
            self.game.pause_server(pause);
            self.resumes_at = Some(now + pause);
        }
        (now + Duration::from_secs_f64(self.range.rules.tick_seconds())).checked_sub(self.resumes_at?)
    }

    fn finish(mut self) -> Score {
        self.score.note_kills(&self.kills);
        self.score.settle(self.crew.bots.into_values().map(|(_, tally)| tally), self.range.rules.tick_rate);
        Score { cheat: self.crew.cheater.map(|cheater| cheater.score()), ..self.score }
    }
}
