//! `hitreg serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use clap::value_parser;
use hitreg_net::quic::Endpoint;

use super::choices::{METHODS, one_of};
use super::files::Files;
use super::flags::{self, MatchFlags, SecretFlags, ServerFlags, up_to};
use super::keeping::Recorder;
use super::{Outcome, output};
use crate::range::Range;
use crate::{Metronome, RewindBy, Server, ServerEvent};

/// Run a real server in the range's level, until it is interrupted
#[derive(clap::Args)]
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

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let mut rules = Range::default().rules;
    rules.rewind_by = arguments.rewind_by;
    arguments.server.apply(&mut rules);
    arguments.shared.apply(&mut rules)?;
    let mut server = Server::new(rules, getrandom::u64().map_err(|error| format!("no random seed: {error}"))?)?;
    let mut endpoint =
        Endpoint::listen(arguments.listen, &arguments.secret.read()?, arguments.max_players.into(), Instant::now())
            .map_err(|error| format!("--listen {}: {error}", arguments.listen))?;

    let inputs = arguments.shared.inputs(server.rules()).chain(arguments.secret.secret_file.as_deref());
    let record = Files::new(arguments.force, inputs).output(arguments.record.as_deref())?;
    let mut recorder = record.map(Recorder::start).transpose()?;
    server.keep_records(recorder.is_some());
    let is_ending = Arc::new(AtomicBool::new(false));
    let signalled = Arc::clone(&is_ending);
    ctrlc::set_handler(move || signalled.store(true, Ordering::Relaxed))?;
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    announce(&endpoint, arguments.json)?;
    recorder.as_mut().map_or(Ok(()), Recorder::publish)?;

    let (mut metronome, mut joined, mut judged) = (Metronome::new(server.rules()), 0_u64, 0_u64);
    while !is_ending.load(Ordering::Relaxed) {
        let now = metronome.wait(|now| endpoint.poll(now));
        if arguments.seconds.is_some_and(|seconds| now.as_secs_f64() >= seconds) {
            break;
        }
        while let Some(transport) = endpoint.poll_joined() {
            joined += u64::from(server.accept(transport).is_ok());
        }
        server.catch_up(now);
        while let Some(event) = server.poll_event() {
            match (event, &mut recorder) {
                (ServerEvent::Judged { .. }, _) => judged += 1,
                (ServerEvent::Recorded(shot), Some(recorder)) => recorder.write(&shot),
                _ => {}
            }
        }
    }
    drop(endpoint);
    recorder.map_or(Ok(()), Recorder::finish)?;
    if arguments.json {
        return Ok(output::json_line(&serde_json::json!({"joined": joined, "judged": judged}))?);
    }
    Ok(output::line(&format!("{joined} players joined, and {judged} shots were judged."))?)
}

fn announce(endpoint: &Endpoint, json: bool) -> Outcome {
    let (address, fingerprint) = (endpoint.address()?, endpoint.fingerprint());
    if json {
        return Ok(output::json_line(
            &serde_json::json!({"address": address, "fingerprint": fingerprint.to_string()}),
        )?);
    }
    Ok(output::line(&format!("Listening. Join with:\n\n    hitreg bot {address} --fingerprint {fingerprint}\n"))?)
}
