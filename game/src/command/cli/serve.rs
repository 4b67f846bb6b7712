//! `hitreg serve`.

use std::error::Error;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::value_parser;
use hitreg::{FileError, files};
use hitreg_net::quic::{Certificate, Endpoint};
use serde::Serialize;

use super::announce::{self, StatusLines};
use super::choices::{METHODS, one_of};
use super::files::Files;
use super::flags::{self, MatchFlags, SecretFlags, ServerFlags, up_to};
use super::keeping::Recorder;
use super::log::Log;
use super::spooler::Spooler;
use super::{Outcome, interrupt, output};
use crate::lab::range::Range;
use crate::{RewindBy, Server, ServerEvent};

/// How long a server with no players lets its ticks gather. It is well short of what would count as a pause.
const EMPTY_NAP: Duration = Duration::from_millis(175);

/// Run a real server, until it is interrupted
#[derive(clap::Args)]
#[command(after_long_help = "\
With --json, the first line has address, addresses and fingerprint, and the last has joined and judged. Each status
between them counts since the one before, and has these keys:
  seconds            The time since the server started
  players            How many are connected
  ticks              Ticks that were run. late_ticks began over 2 ms late, and skipped_ticks were lost to a pause.
  udp                datagrams_in, datagrams_out, bytes_in and bytes_out, with QUIC's headers
  tick_ms, ping_ms   Each has median, mean and worst, or is null. A tick's time leaves out QUIC.
  shots, hits        Trigger pulls, and those that hit someone
  refused            Refusals, by reason")]
pub(super) struct Arguments {
    /// Where to listen. Port 0 takes any free one; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0", value_parser = flags::address)]
    listen: SocketAddr,
    /// End after this long
    #[arg(long, value_name = "N", value_parser = up_to::<10_000_000>)]
    seconds: Option<f64>,
    /// Turn further clients away
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u16).range(1..=256))]
    max_players: u16,
    #[command(flatten)]
    secret: SecretFlags,
    /// Keep the certificate and its key in this PEM file, so that a restart keeps the fingerprint. It is made if it is missing
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Seconds between status lines, or 0 for none. With --json they are JSON, on standard output [default: 10, in the log]
    #[arg(long, value_name = "S", value_parser = up_to::<10_000_000>)]
    status_interval: Option<f64>,
    /// How to choose the time of a shot
    #[arg(long, value_name = "METHOD", value_parser = one_of(METHODS), ignore_case = true, default_value = "snapshots")]
    rewind_by: RewindBy,
    #[command(flatten)]
    shared: MatchFlags,
    #[command(flatten)]
    server: ServerFlags,
    /// Keep every shot, for `hitreg explain`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Print the address and fingerprint as a line of JSON, and the totals as another
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Totals {
    joined: u64,
    judged: u64,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let mut rules = Range::default().rules;
    rules.rewind_by = arguments.rewind_by;
    arguments.server.apply(&mut rules);
    arguments.shared.apply(&mut rules)?;
    let mut server = Server::new(rules, getrandom::u64().map_err(|error| format!("no random seed: {error}"))?)?;
    let secret = arguments.secret.read()?;
    let kept_certificate = arguments.certificate.as_deref().filter(|path| path.exists());
    let certificate = kept_certificate.map_or_else(|| Ok(Certificate::generate()?), load_certificate)?;

    let secrets = arguments.secret.secret_file.as_deref().into_iter().chain(kept_certificate);
    let mut files = Files::new(arguments.force, arguments.shared.inputs(server.rules()).chain(secrets));
    let new_certificate =
        if kept_certificate.is_none() { files.output(arguments.certificate.as_deref())? } else { None };
    let record = files.output(arguments.record.as_deref())?;
    let endpoint =
        Endpoint::listen_with(&certificate, arguments.listen, &secret, arguments.max_players.into(), Instant::now())
            .map_err(|error| format!("--listen {}: {error}", arguments.listen))?;

    if let Some(output) = new_certificate {
        output.secret().save(certificate.pem().as_bytes())?;
    }
    let mut recorder = record.map(Recorder::start).transpose()?;
    server.keep_records(recorder.is_some());
    interrupt::catch()?;
    interrupt::outlive_terminal()?;
    announce::how_to_join(&endpoint, arguments.json)?;
    // A server is as likely to be killed as to end, so its record cannot wait for the end.
    recorder.as_mut().map_or(Ok(()), Recorder::publish)?;
    let mut spooler = recorder.map(Spooler::start);

    // It outlasts the spooler, whose thread may have an error to log.
    let mut log = Log::start();
    if secret.is_empty() && !arguments.listen.ip().is_loopback() {
        tracing::warn!("there is no join secret, so anyone who can reach this address can join; see --secret-file");
    }
    let totals = play(arguments, server, endpoint, spooler.as_mut(), &mut log);
    spooler.map_or(Ok(()), Spooler::finish)?;
    if arguments.json {
        return Ok(output::json_line(&totals)?);
    }
    Ok(output::line(&format!("{} players joined, and {} shots were judged.", totals.joined, totals.judged))?)
}

fn load_certificate(path: &Path) -> Result<Certificate, Box<dyn Error>> {
    Ok(files::load(path, 1, |pem| Certificate::from_pem(pem).map_err(FileError::new))?)
}

fn play(
    arguments: &Arguments,
    mut server: Server,
    mut endpoint: Endpoint,
    mut spooler: Option<&mut Spooler>,
    log: &mut Log,
) -> Totals {
    let mut status = StatusLines::new(arguments.status_interval, arguments.json);
    let started = Instant::now();
    let mut totals = Totals::default();
    server.time_ticks(Instant::now);
    tracing::info!(address = endpoint.address().ok().map(tracing::field::display), "listening");
    let why = loop {
        let nap = if server.players().next().is_none() { EMPTY_NAP } else { Duration::ZERO };
        let now = endpoint.wait_until(started + server.next_tick_at() + nap) - started;
        if interrupt::has_come() {
            break "it was interrupted";
        }
        if arguments.seconds.is_some_and(|seconds| now.as_secs_f64() >= seconds) {
            break "its time is up";
        }
        if server.end.tick().0 == u32::MAX {
            break "the match has run out of ticks";
        }
        while let Some(client) = endpoint.poll_turned_away() {
            tracing::warn!(address = %client.address, "turned away: {client}");
        }
        // First, or a client that joins after a pause would count as silent for the ticks that are skipped.
        server.catch_up(now);
        while let Some(transport) = endpoint.poll_joined() {
            totals.joined += u64::from(server.accept(transport).is_ok());
        }
        while let Some(event) = server.poll_event() {
            match (event, &mut spooler) {
                (ServerEvent::Judged { .. }, _) => totals.judged += 1,
                (ServerEvent::Recorded(shot), Some(spooler)) => spooler.write(shot),
                _ => {}
            }
        }
        status.tick(&mut server, &mut endpoint, now);
        log.tick(now);
    };
    tracing::info!(players = server.players().count(), "ending: {why}");
    totals
}
