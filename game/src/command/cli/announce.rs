//! What a server prints for its operator: how to join it, and how it is doing.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use hitreg_net::quic::{Endpoint, UdpTraffic};
use serde::Serialize;
use tracing_appender::non_blocking::{NonBlocking, WorkerGuard};

use super::output;
use crate::{Server, Status};

const USUAL_INTERVAL: f64 = 10.0;

pub(super) fn how_to_join(endpoint: &Endpoint, json: bool) -> io::Result<()> {
    let addresses = joinable(endpoint.address()?);
    let fingerprint = endpoint.fingerprint().to_string();
    if json {
        let line = serde_json::json!({"address": addresses[0], "addresses": addresses, "fingerprint": fingerprint});
        return output::json_line(&line);
    }
    let command = |address: &SocketAddr| format!("    hitreg bot {address} --fingerprint {fingerprint}\n");
    output::line(&format!("Listening. Join with:\n\n{}", addresses.iter().map(command).collect::<String>()))
}

/// The addresses that reach a socket which is bound to `bound`, with loopback last.
fn joinable(bound: SocketAddr) -> Vec<SocketAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound];
    }
    let loopback: IpAddr = if bound.is_ipv4() { [127, 0, 0, 1].into() } else { std::net::Ipv6Addr::LOCALHOST.into() };
    // Where the system will not list them, loopback still works.
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let outward =
        interfaces.iter().filter(|found| found.is_oper_up() && !found.is_loopback() && !found.is_link_local());
    let ips = outward.map(if_addrs::Interface::ip).filter(|ip| ip.is_ipv4() == bound.is_ipv4());
    ips.chain([loopback]).map(|ip| SocketAddr::new(ip, bound.port())).collect()
}

pub(super) struct StatusLines {
    /// 0 for never.
    interval: Duration,
    last_at: Duration,
    /// Standard output, on another thread, so that a reader who stalls does not stall the match.
    json: Option<(NonBlocking, WorkerGuard)>,
}

#[derive(Serialize)]
struct Line {
    seconds: f64,
    #[serde(flatten)]
    status: Status,
    udp: UdpTraffic,
}

impl StatusLines {
    /// A script that did not ask for an interval gets no more lines of JSON than it expects.
    pub(super) fn new(interval: Option<f64>, json: bool) -> Self {
        Self {
            interval: Duration::from_secs_f64(interval.unwrap_or(USUAL_INTERVAL)),
            last_at: Duration::ZERO,
            json: (json && interval.is_some()).then(|| tracing_appender::non_blocking(io::stdout())),
        }
    }

    pub(super) fn tick(&mut self, server: &mut Server, endpoint: &mut Endpoint, now: Duration) {
        if self.interval.is_zero() || now < self.last_at + self.interval {
            return;
        }
        self.last_at = now;
        let line = Line {
            seconds: now.as_millis() as f64 / 1000.0,
            status: server.take_status(),
            udp: endpoint.take_traffic(),
        };
        match &mut self.json {
            Some((writer, _)) => {
                let text = serde_json::to_string(&line).expect("it is plain data") + "\n";
                writer.write_all(text.as_bytes()).ok();
            }
            None => tracing::info!("{}", line.status),
        }
    }
}
