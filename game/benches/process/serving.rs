//! One real server with its bots, measured from outside.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde::Serialize;
use serde_json::Value;

use crate::{Outcome, processor_seconds};

/// Status lines, which come once a second. The smg's magazine and reload take about four.
const WARM_UP: usize = 2;
const MEASURED: usize = 12;
/// Of IPv4 and UDP.
const HEADER_BYTES: f64 = 28.0;

/// Counts are for each second.
#[derive(Serialize)]
pub(crate) struct Cost {
    pub(crate) core_percent: f64,
    tick_percent: f64,
    /// Of a loop that only sends and receives the same datagrams.
    pub(crate) bare_percent: Option<f64>,
    peak_mib: f64,
    shots: f64,
    late_ticks: f64,
    pub(crate) udp: Udp,
    bytes_with_headers_in: f64,
    bytes_with_headers_out: f64,
    seen_hits: u64,
    confirmed: u64,
}

#[derive(Serialize)]
pub(crate) struct Udp {
    pub(crate) datagrams_in: f64,
    pub(crate) bytes_in: f64,
    pub(crate) datagrams_out: f64,
    pub(crate) bytes_out: f64,
}

/// It is killed if the benchmark fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Running {
    fn start(program: &str, arguments: &[&str]) -> Outcome<(Self, impl Iterator<Item = Value> + use<>)> {
        let mut child = Command::new(program).args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let lines = BufReader::new(child.stdout.take().ok_or("it has no output")?).lines();
        Ok((Self(child), lines.map_while(|line| line.ok()?.parse().ok())))
    }

    /// Of all of its threads.
    fn processor_seconds(&self) -> Outcome<f64> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.0.id()))?;
        threads.map(|thread| processor_seconds(thread?.path().join("schedstat"))).sum()
    }

    fn peak_mib(&self) -> Outcome<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("there is no VmHWM")?;
        Ok((peak.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0).round())
    }
}

pub(crate) fn serve(program: &str, players: usize, records: bool) -> Outcome<Cost> {
    let folder = tempfile::tempdir()?;
    let record = folder.path().join("shots.jsonl");
    let mut arguments = vec!["serve", "--json", "--status-interval", "1"];
    if records {
        arguments.extend(["--record", record.to_str().ok_or("the temporary folder's name is not text")?]);
    }
    let (server, mut lines) = Running::start(program, &arguments)?;
    let place = lines.next().ok_or("the server did not start")?;
    let [address, fingerprint] = ["address", "fingerprint"].map(|key| place[key].as_str().unwrap_or_default());
    let count = players.to_string();
    let arguments = ["bot", address, "--fingerprint", fingerprint, "--players", &count, "--shots", "1000000", "--json"];
    let bots = (players > 0).then(|| Running::start(program, &arguments)).transpose()?;
    lines
        .by_ref()
        .take(30)
        .filter(|line| line["players"] == players)
        .nth(WARM_UP)
        .ok_or("the bots did not all join")?;

    let (started, used) = (Instant::now(), server.processor_seconds()?);
    let statuses: Vec<Value> = lines.by_ref().take(MEASURED).collect();
    let (seconds, used) = (started.elapsed().as_secs_f64(), server.processor_seconds()? - used);
    let peak_mib = server.peak_mib()?;
    let mut score = Value::Null;
    if let Some((bots, mut scores)) = bots {
        Command::new("kill").args(["-INT", &bots.0.id().to_string()]).status()?;
        score = scores.next().ok_or("the bots failed")?;
    }

    // A baseline may lack a key. Its figure is then null.
    let number = |status: &Value, key: &str| status.pointer(key).and_then(Value::as_f64).unwrap_or(f64::NAN);
    let rate = |of: &dyn Fn(&Value) -> f64| rounded(statuses.iter().map(of).sum::<f64>() / seconds);
    let rate_of = |key: &str| rate(&|status| number(status, key));
    let udp = Udp {
        datagrams_in: rate_of("/udp/datagrams_in"),
        bytes_in: rate_of("/udp/bytes_in"),
        datagrams_out: rate_of("/udp/datagrams_out"),
        bytes_out: rate_of("/udp/bytes_out"),
    };
    Ok(Cost {
        core_percent: rounded(100.0 * used / seconds),
        tick_percent: rate(&|status| number(status, "/ticks") * number(status, "/tick_ms/mean") / 10.0),
        bare_percent: None,
        peak_mib,
        shots: rate_of("/shots"),
        late_ticks: rate_of("/late_ticks"),
        bytes_with_headers_in: (udp.bytes_in + HEADER_BYTES * udp.datagrams_in).round(),
        bytes_with_headers_out: (udp.bytes_out + HEADER_BYTES * udp.datagrams_out).round(),
        udp,
        seen_hits: score["seen_hits"].as_u64().unwrap_or(0),
        confirmed: score["confirmed"].as_u64().unwrap_or(0),
    })
}

pub(crate) fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
