//! The range's bots against a real server, in real time.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hitreg::weapons::Weapon;
use hitreg_net::quic::{Endpoint, Fingerprint, QuicError};

use super::bot::Bot;
use super::kills::Kills;
use super::setup::{PATIENCE, Range, RangeError};
use super::tally::{Score, Tally};
use crate::client::{Client, Controls};
use crate::lab::harness::FrameTimes;
use crate::metronome::Metronome;
use crate::protocol::Ending;

const AGE_SECONDS: u64 = 5;

/// A real server, and what it takes to join.
pub(crate) struct Remote {
    /// Where it listens.
    pub(crate) address: SocketAddr,
    /// As it printed.
    pub(crate) fingerprint: Fingerprint,
    /// Empty if it has none.
    pub(crate) secret: String,
    /// Whether the bots are to leave before they have finished.
    pub(crate) must_leave: fn() -> bool,
}

/// Why bots could not play on a real server.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RemoteError {
    #[error(transparent)]
    Range(#[from] RangeError),
    #[error("cannot open a socket: {0}")]
    Socket(#[from] io::Error),
    #[error(transparent)]
    Quic(#[from] QuicError),
    #[error(transparent)]
    Ended(#[from] Ending),
}

struct Seat {
    endpoint: Endpoint,
    client: Client,
    controls: Controls,
    bot: Bot,
    frames: FrameTimes,
    tally: Tally,
    /// Our clock less the server's, at the least round trip so far. A later estimate would hide a growing queue.
    offset: Option<(Duration, f64)>,
}

impl Range {
    /// As [`run`](Self::run), but the bots join `remote`, which has the same rules. Their link is added to the real
    /// one, beneath QUIC. One bot is enough, and `moves`, `cheat` and `pause` are not used.
    pub(crate) fn run_against(
        &self,
        remote: &Remote,
        weapon: &str,
        mut progress: impl FnMut(u64),
    ) -> Result<Score, RemoteError> {
        let weapon = self.check(weapon, 1)?;
        let mut seats =
            (0..self.players).map(|index| self.seat(remote, weapon, index)).collect::<Result<Vec<_>, _>>()?;
        let mut score = self.blank_score(weapon);
        let mut kills = Kills::new(&self.rules, weapon);
        let mut metronome = Metronome::new(&self.rules);
        let wind_down = Duration::from_secs_f64(weapon.profile().lifetime() + 1.5);
        let mut fired = 0;
        let mut last_shot_at = Duration::ZERO;
        let mut ages = Vec::<(f64, f64)>::new();
        let mut last_tick: Option<(Duration, Instant)> = None;
        let played = loop {
            let fired_before = fired;
            let now = metronome.wait(|instant| {
                for seat in &mut seats {
                    seat.endpoint.receive(instant);
                    if let Some((tick, tick_instant)) = last_tick {
                        let since_tick = instant.saturating_duration_since(tick_instant);
                        fired += u64::from(seat.draw_frame(tick, since_tick, fired < self.shots));
                    }
                }
            });
            last_tick = Some((now, Instant::now()));
            if fired > fired_before {
                last_shot_at = now;
                progress(fired);
            }
            ages.resize((now.as_secs() / AGE_SECONDS) as usize + 1, (0.0, 0.0));
            for seat in &mut seats {
                seat.tick(now, &mut score, &mut kills)?;
                if let Some((age, (sum, count))) = seat.snapshot_age(self, now).zip(ages.last_mut()) {
                    (*sum, *count) = (*sum + age, *count + 1.0);
                }
            }
            if (remote.must_leave)() {
                seats.iter_mut().for_each(|seat| seat.tally.forget_unanswered());
                break now;
            }
            match now - last_shot_at {
                idle if fired == self.shots && idle > wind_down => break now,
                idle if idle > PATIENCE + Duration::from_secs_f64(weapon.longest_wait()) => {
                    return Err(RangeError::LinkTooBad.into());
                }
                _ => {}
            }
        };
        score.snapshot_age_ms = ages.iter().map(|(sum, count)| (sum / count * 1000.0).round() as u32).collect();
        seats.iter().for_each(|seat| score.note_traffic(seat.client.connection().traffic(), played));
        score.note_kills(&kills);
        score.settle(seats.into_iter().map(|seat| seat.tally), self.rules.tick_rate);
        Ok(score)
    }

    fn seat(&self, remote: &Remote, weapon: &Weapon, index: u32) -> Result<Seat, RemoteError> {
        let seed = self.seed.wrapping_mul(1000).wrapping_add(index.into());
        let (mut endpoint, transport) =
            Endpoint::connect(remote.address, remote.fingerprint, &remote.secret, Instant::now())?;
        endpoint.impair(self.link_of(index), seed);
        let client = Client::new(self.rules.clone(), transport).map_err(RangeError::from)?;
        let bot = Bot::new(&self.rules, weapon.clone(), Vec::new(), !seed);
        let frames = FrameTimes::new(self.fps, seed, Duration::ZERO);
        Ok(Seat { endpoint, client, controls: Controls::default(), bot, frames, tally: Tally::default(), offset: None })
    }
}

impl Seat {
    /// Draws a frame if one is due, and returns whether it fired at that.
    fn draw_frame(&mut self, tick: Duration, since_tick: Duration, may_fire: bool) -> bool {
        if std::iter::from_fn(|| self.frames.poll(tick + since_tick)).count() == 0 {
            return false;
        }
        self.client.draw_frame(since_tick, &self.controls);
        let fires = self.bot.shoot(&mut self.client, &mut self.controls, may_fire);
        self.client.pull_trigger(&self.controls);
        fires
    }

    fn tick(&mut self, now: Duration, score: &mut Score, kills: &mut Kills) -> Result<(), RemoteError> {
        self.client.receive(now);
        match (self.client.ending(), self.endpoint.failure()) {
            // The endpoint knows why a connection closed, unless the client closed it for a reason of its own.
            (None | Some(Ending::Closed), Some(failure)) => return Err(failure.clone().into()),
            (Some(ending), _) => return Err(ending.into()),
            (None, None) => {}
        }
        self.bot.steer(&self.client, &mut self.controls);
        self.client.send(&self.controls);
        self.endpoint.flush(Instant::now());
        while let Some(event) = self.client.poll_event() {
            kills.note(&event, self.client.player());
            self.tally.note(event, score);
        }
        self.tally.follow(self.client.body());
        Ok(())
    }

    fn snapshot_age(&mut self, range: &Range, now: Duration) -> Option<f64> {
        let clock = self.client.connection().clock();
        let ping = clock.round_trip_time()?;
        let offset = now.as_secs_f64() - clock.peer_time(now)?;
        let (_, offset) =
            *self.offset.insert(self.offset.filter(|&(least, _)| least <= ping).unwrap_or((ping, offset)));
        Some(now.as_secs_f64() - offset - range.rules.time_of(self.client.end.newest()?.tick).0)
    }
}
