//! Recorded players, for targets to replay.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::Rotator;
use hitreg::{FileError, files};

use crate::lab::reading::csv_table::{Table, check_line_count};
use crate::protocol::PlayerId;
use crate::server::{Server, ServerFull};

const MAX_FILE_MIB: u64 = 256;
const MAX_LINES: usize = 8_000_000;
const MAX_PLAYERS: usize = 256;

/// The movement of recorded players, moved so that it is centred on the arena and its lowest point is on the floor.
#[derive(Clone, Debug, PartialEq)]
pub struct Moves {
    /// For each player, in order of time, which starts at 0.
    tracks: Arc<[Vec<Key>]>,
    duration: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    time: f64,
    feet: Point3<f32>,
    facing: Rotator,
}

impl Moves {
    /// Reads a CSV of `time,player,x,y,z,yaw,pitch`, of at most 256 MiB and 8,000,000 lines.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        files::load(path.as_ref(), MAX_FILE_MIB, Self::parse)
    }

    fn parse(text: &str) -> Result<Self, FileError> {
        check_line_count(text, MAX_LINES)?;
        let table = Table::find(text, |row| row.has("player") || (row.has("x") && row.has("y")))
            .ok_or_else(|| FileError::at("line 1", "expected the header `time,player,x,y,z,yaw,pitch`"))?;
        let time = table.column("time")?;
        let player = table.column("player")?;
        let columns =
            ["x", "y", "z", "yaw", "pitch"].iter().map(|name| table.column(name)).collect::<Result<Vec<_>, _>>()?;
        // The bits of a time that is not negative are in its order.
        let mut tracks: BTreeMap<String, BTreeMap<u64, Key>> = BTreeMap::new();
        for row in table.rows() {
            let row = row?;
            let number = |index: usize| table.number(&row, columns[index], -1e7..=1e7).map(|number| number as f32);
            let key = Key {
                time: table.number(&row, time, 0.0..=1e10)?.abs(),
                feet: Point3::new(number(0)?, number(1)?, number(2)?),
                facing: Rotator::new(shortest(number(4)?), number(3)?, 0.0),
            };
            let earlier = tracks.entry(row.text(player).to_lowercase()).or_default().insert(key.time.to_bits(), key);
            if row.text(player).is_empty() {
                return Err(row.error("`player` is empty"));
            }
            if earlier.is_some_and(|earlier| earlier != key) {
                return Err(row.error("this player is in another place at the same time"));
            }
            if tracks.len() > MAX_PLAYERS {
                return Err(row.error(format_args!("there are over {MAX_PLAYERS} players")));
            }
        }
        Self::centred(tracks.into_values().map(|track| track.into_values().collect()).collect())
            .ok_or_else(|| FileError::new("it needs rows for at least two times"))
    }

    fn centred(mut tracks: Vec<Vec<Key>>) -> Option<Self> {
        let keys = || tracks.iter().flatten();
        let (start, end) = (keys().map(|key| key.time).reduce(f64::min)?, keys().map(|key| key.time).reduce(f64::max)?);
        let low = keys().map(|key| key.feet).reduce(|low, feet| low.inf(&feet))?;
        let high = keys().map(|key| key.feet).reduce(|high, feet| high.sup(&feet))?;
        let origin = Vector3::new(low.x.midpoint(high.x), low.y.midpoint(high.y), low.z);
        for key in tracks.iter_mut().flatten() {
            (key.time, key.feet) = (key.time - start, key.feet - origin);
        }
        (end > start).then(|| Self { tracks: tracks.into(), duration: end - start })
    }

    /// Adds a target for each recorded player.
    pub fn spawn(&self, server: &mut Server) -> Result<Vec<PlayerId>, ServerFull> {
        self.tracks.iter().map(|track| server.add_target(track[0].feet)).collect()
    }

    /// Puts the `targets` from [`spawn`](Self::spawn) where they are in the server's next tick. Call it before
    /// each one. The recording loops, by a teleport.
    pub fn drive(&self, server: &mut Server, targets: &[PlayerId]) {
        let now = server.next_tick_at().as_secs_f64() % self.duration;
        let has_looped = now < server.rules().tick_seconds();
        for (track, &target) in self.tracks.iter().zip(targets) {
            let later = track.partition_point(|key| key.time <= now);
            let (from, to) = (track[later.saturating_sub(1)], track[later.min(track.len() - 1)]);
            let fraction = if to.time > from.time { ((now - from.time) / (to.time - from.time)) as f32 } else { 0.0 };
            let turn = |from: f32, to: f32| from + shortest(to - from) * fraction;
            let feet = from.feet.lerp(&to.feet, fraction);
            if has_looped {
                server.teleport(target, feet);
            }
            let facing =
                Rotator::new(turn(from.facing.pitch, to.facing.pitch), turn(from.facing.yaw, to.facing.yaw), 0.0);
            server.move_target(target, feet, facing);
        }
    }
}

/// The same angle, from -180 to 180 degrees.
fn shortest(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}
