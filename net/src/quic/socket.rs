//! A UDP socket with an optional simulated link before it.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::BytesMut;
use quinn_proto::Transmit;

use super::udp::{MAX_READS, Route, Udp};
use crate::simulator::{Link, SimulatedTransport, VirtualClock};
use crate::transport::Transport;

pub(super) struct Socket {
    pub(super) udp: Udp,
    detour: Option<Detour>,
}

/// Everything to and from the server crosses a simulated link first.
struct Detour {
    server: Route,
    clock: VirtualClock,
    started: Instant,
    near: SimulatedTransport,
    far: SimulatedTransport,
}

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        Ok(Self { udp: Udp::bind(address)?, detour: None })
    }

    pub(super) fn impair(&mut self, server: SocketAddr, link: Link, seed: u64, now: Instant) {
        let clock = VirtualClock::default();
        let (near, far, _) = link.connect(&clock, seed);
        self.detour = Some(Detour { server: Route { remote: server, local: None }, clock, started: now, near, far });
    }

    /// Moves the simulated link on.
    pub(super) fn advance(&mut self, now: Instant) {
        let Some(detour) = &mut self.detour else { return };
        detour.clock.advance_to(now.saturating_duration_since(detour.started));
        while let Some(datagram) = detour.far.receive() {
            self.udp.send(&datagram, None, detour.server);
        }
        for (route, datagram) in std::iter::from_fn(|| self.udp.receive()).take(MAX_READS) {
            if route.remote == detour.server.remote {
                detour.far.send(&datagram);
            }
        }
    }

    /// Sends what the simulated link holds, and stops it from holding anything more.
    pub(super) fn go_direct(&mut self) {
        if let Some(detour) = &self.detour {
            detour.clock.advance_to(Duration::MAX);
            self.advance(detour.started);
        }
        self.detour = None;
    }

    /// Sends what quinn has written into `buffer`.
    pub(super) fn send(&mut self, transmit: &Transmit, buffer: &[u8]) {
        let contents = &buffer[..transmit.size];
        let route = Route { remote: transmit.destination, local: transmit.src_ip };
        match &mut self.detour {
            Some(detour) => contents
                .chunks(transmit.segment_size.unwrap_or(usize::MAX))
                .for_each(|datagram| detour.near.send(datagram)),
            None => self.udp.send(contents, transmit.segment_size, route),
        }
    }

    pub(super) fn is_impaired(&self) -> bool {
        self.detour.is_some()
    }

    pub(super) fn receive(&mut self) -> Option<(Route, BytesMut)> {
        match &mut self.detour {
            Some(detour) => Some((detour.server, detour.near.receive()?[..].into())),
            None => self.udp.receive(),
        }
    }
}
