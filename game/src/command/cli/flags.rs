//! Flags that several commands share.

use std::error::Error;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use clap::value_parser;
use hitreg::files::printable;
use hitreg::rig::Rig;
use hitreg_net::RoundTrips;

use super::choices::{TRACE_UNITS, one_of};
use crate::lab::range::{Range, TraceHints, TraceSummary, load_trace};
use crate::{Link, Rules};

const SECRET_VARIABLE: &str = "HITREG_SECRET";

#[derive(clap::Args)]
pub(super) struct MatchFlags {
    /// A TOML file of your own weapons
    #[arg(long, value_name = "FILE")]
    weapons: Option<PathBuf>,
    /// A TOML file of your own hitboxes
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// yard, tower, train, a .glb, .gltf or .obj, or a level's TOML [default: yard]
    #[arg(long, value_name = "NAME_OR_FILE")]
    level: Option<PathBuf>,
    /// Centimetres to one unit of the level's mesh [default: as its TOML says, or 100 for glTF and 1 for OBJ]
    #[arg(long, value_name = "CM", requires = "level", value_parser = up_to::<1_000_000>)]
    level_scale: Option<f64>,
    /// Opt everyone out of lag compensation, so that only the interpolation delay is corrected
    #[arg(long)]
    opt_out: bool,
}

#[derive(clap::Args)]
pub(super) struct ServerFlags {
    /// Trace in the present above this ping
    #[arg(long, value_name = "MS", value_parser = up_to::<10_000>)]
    max_ping: Option<f64>,
    /// Refuse a hit on a victim who has been behind cover for longer
    #[arg(long, value_name = "MS", value_parser = up_to::<10_000>)]
    cover_limit: Option<f64>,
    /// Let players die and respawn
    #[arg(long)]
    deathmatch: bool,
    /// Refuse every shot that arrives after its shooter's death
    #[arg(long)]
    no_trades: bool,
}

#[derive(clap::Args)]
pub(super) struct BotFlags {
    /// The weapon to fire; may be repeated [default: each in the weapon file, or else each built-in one; for bot, smg]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub(super) weapon: Vec<String>,
    /// Trigger pulls for each weapon, of all players together
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u64).range(1..=100_000_000))]
    shots: u64,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..=256))]
    players: u32,
    /// The same seed gives a range the same output
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Frames that each bot draws in a second, and aims and fires at
    #[arg(long, value_name = "N", default_value_t = 144.0, value_parser = within::<1, 1000>)]
    fps: f64,
    #[command(flatten)]
    pub(super) link: LinkFlags,
    /// Print a line of JSON for each run
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(clap::Args)]
pub(super) struct LinkFlags {
    /// The round trip; may be a list [default: 120; for bot, 0]
    #[arg(long, value_name = "MS", value_parser = up_to::<10_000>, value_delimiter = ',')]
    ping: Vec<f64>,
    /// Plus or minus, each way [default: 20; for bot, 0]
    #[arg(long, value_name = "MS", value_parser = up_to::<10_000>)]
    jitter: Option<f64>,
    /// Datagrams lost, each way [default: 5; for bot, 0]
    #[arg(long, value_name = "PERCENT", value_parser = up_to::<100>)]
    loss: Option<f64>,
    /// Datagrams lost in a row, on average
    #[arg(long, value_name = "N", value_parser = up_to::<1000>)]
    burst: Option<f64>,
    /// Replay measured round trips: the output of ping, a CSV of time,rtt_ms, or one number a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ping", "jitter", "loss", "burst"])]
    pub(super) trace: Option<PathBuf>,
    /// The seconds between the trace's pings, where its file does not say [default: 1]
    #[arg(long, value_name = "S", requires = "trace", value_parser = interval)]
    trace_interval: Option<f64>,
    /// The unit of the trace's round trips, where its file does not say [default: ms]
    #[arg(long, value_name = "UNIT", requires = "trace", value_parser = one_of(TRACE_UNITS), ignore_case = true)]
    trace_unit: Option<f64>,
}

#[derive(clap::Args)]
pub(super) struct SecretFlags {
    /// A file that holds the join secret [default: the variable HITREG_SECRET, or none]
    #[arg(long, value_name = "FILE")]
    pub(super) secret_file: Option<PathBuf>,
}

pub(super) fn up_to<const LIMIT: u32>(text: &str) -> Result<f64, String> {
    within::<0, LIMIT>(text)
}

pub(super) fn within<const LEAST: u32, const MOST: u32>(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (f64::from(LEAST)..=f64::from(MOST)).contains(number));
    number.ok_or_else(|| format!("must be a number from {LEAST} to {MOST}, without a unit"))
}

fn interval(text: &str) -> Result<f64, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (1e-4..=1e4).contains(seconds));
    seconds.ok_or("must be a number from 0.0001 to 10000, without a unit")
}

pub(super) fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.trim().to_socket_addrs().map_err(|error| format!("{error}; write it as 127.0.0.1:7777"))?;
    // A server listens on IPv4 unless it is told otherwise.
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "the name has no address".to_owned())
}

/// Returns their names.
pub(super) fn add_weapons(rules: &mut Rules, path: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let names = rules.weapons.add_file(path)?;
    rules.weapons.warnings().iter().for_each(|warning| super::output::aside("warning", &warning.to_string()));
    Ok(names)
}

/// Those that were `asked` for by `flag`, or else `usual`.
pub(super) fn chosen_weapons(
    rules: &Rules,
    (flag, asked): (&str, &[String]),
    usual: Vec<String>,
) -> Result<Vec<String>, Box<dyn Error>> {
    if let Some(unknown) = asked.iter().find(|name| rules.weapons.get(name).is_none()) {
        if Path::new(unknown).is_file() {
            return Err(format!("{flag} takes a name; give the file {unknown:?} to --weapons").into());
        }
        let all: Vec<&str> = rules.weapons.names().collect();
        return Err(format!("{flag}: there is no weapon named {unknown:?}; choose from {}", all.join(", ")).into());
    }
    Ok(if asked.is_empty() { usual } else { asked.to_vec() })
}

impl MatchFlags {
    /// Returns the names in the weapon file, if there is one.
    pub(super) fn apply(&self, rules: &mut Rules) -> Result<Option<Vec<String>>, Box<dyn Error>> {
        rules.opt_out = self.opt_out;
        if let Some(level) = &self.level {
            rules.arena = super::level::load(level, self.level_scale.map(|scale| scale as f32), &rules.movement)?;
        }
        if let Some(path) = &self.rig {
            rules.rig = Rig::load(path)?;
            if rules.rig.lacks_poses() {
                let cause = "it has no `model` and no [[bone]], so the game has nothing to pose its hitboxes with";
                return Err(format!("{}: {cause}; import it with --model", path.display()).into());
            }
        }
        let names = self.weapons.as_ref().map(|path| add_weapons(rules, path)).transpose()?;
        if let (Some(names), Some(_)) = (&names, &self.level) {
            super::level::check_surfaces(rules, names);
        }
        Ok(names)
    }

    /// The files that were read for `rules`.
    pub(super) fn inputs<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = &'a Path> {
        self.weapons
            .iter()
            .chain(&self.rig)
            .chain(rules.rig.model_sources())
            .chain(rules.arena.sources())
            .map(PathBuf::as_path)
    }
}

impl ServerFlags {
    pub(super) fn apply(&self, rules: &mut Rules) {
        (rules.lethal, rules.trades) = (self.deathmatch, !self.no_trades);
        [rules.max_ping, rules.cover_limit] = [self.max_ping, self.cover_limit].map(|ms| Some(ms? / 1000.0));
    }
}

/// What bots are to play on.
pub(super) struct Course {
    pub(super) links: Vec<Link>,
    /// What is replayed in place of those.
    pub(super) round_trips: Option<RoundTrips>,
    /// A line that describes the set-up.
    pub(super) title: String,
    pub(super) trace: Option<TraceSummary>,
}

impl LinkFlags {
    /// `usual` is the ping, jitter and loss.
    pub(super) fn course(&self, usual: [f64; 3]) -> Result<Course, Box<dyn Error>> {
        let hints = TraceHints { interval: self.trace_interval, unit: self.trace_unit };
        let (round_trips, trace) = self.trace.as_ref().map(|path| load_trace(path, hints)).transpose()?.unzip();
        if let Some(TraceSummary { median_ms: median @ ..1.0, is_unit_assumed: true, .. }) = trace {
            let doubt =
                format!("a round trip of {median} ms is no real link; if the trace is in seconds, add --trace-unit s");
            super::output::aside("warning", &doubt);
        }
        let pings = if self.ping.is_empty() { &usual[..1] } else { &self.ping };
        let jitter = self.jitter.unwrap_or(usual[1]);
        let loss = self.loss.unwrap_or(usual[2]);
        let burst = self.burst.unwrap_or(1.0);
        let link = |&ping: &f64| {
            Link::with_ping_ms(ping).jitter_ms(jitter).loss_percent(loss).each_way(|way| way.burst = burst)
        };
        let title = match self.trace.as_ref().zip(trace) {
            Some((path, TraceSummary { median_ms, loss_percent, interval_s, .. })) => format!(
                "the round trips of {} (median {median_ms} ms, {loss_percent}% lost, every {interval_s} s)",
                printable(&path.display().to_string())
            ),
            None => {
                let pings: Vec<String> = pings.iter().map(f64::to_string).collect();
                format!("{} ms ping, {jitter} ms jitter, {loss}% loss", pings.join("/"))
            }
        };
        Ok(Course { links: pings.iter().map(link).collect(), round_trips, title, trace })
    }
}

impl BotFlags {
    /// `usual` is the ping, jitter and loss.
    pub(super) fn apply(&self, range: &mut Range, usual: [f64; 3]) -> Result<Course, Box<dyn Error>> {
        (range.players, range.shots, range.seed) = (self.players, self.shots, self.seed);
        range.fps = self.fps;
        let course = self.link.course(usual)?;
        range.round_trips.clone_from(&course.round_trips);
        Ok(Course { title: format!("{} players at {} fps, {}", self.players, self.fps, course.title), ..course })
    }

    /// Those that were asked for, or else `usual`.
    pub(super) fn weapons(&self, rules: &Rules, usual: Vec<String>) -> Result<Vec<String>, Box<dyn Error>> {
        chosen_weapons(rules, ("--weapon", &self.weapon), usual)
    }
}

impl SecretFlags {
    /// Empty if there is none. One that is given but empty is an error, so that a mistake cannot open a server.
    pub(super) fn read(&self) -> Result<String, Box<dyn Error>> {
        let (place, secret) = match (&self.secret_file, std::env::var_os(SECRET_VARIABLE)) {
            (Some(path), _) => (path.display().to_string(), hitreg::files::load(path, 1, |text| Ok(text.to_owned()))?),
            (None, Some(secret)) => (SECRET_VARIABLE.to_owned(), secret.to_string_lossy().into_owned()),
            (None, None) => return Ok(String::new()),
        };
        match secret.trim() {
            "" => Err(format!("{place}: the join secret is empty").into()),
            secret => Ok(secret.to_owned()),
        }
    }
}
