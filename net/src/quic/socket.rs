//! A UDP socket that never blocks, with an optional simulated link before it.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use crate::simulator::{Link, SimulatedTransport, VirtualClock};
use crate::transport::Transport;

/// Asked of the system, so that a tick's datagrams from every player fit.
const RECEIVE_BUFFER_BYTES: usize = 4 << 20;
/// Datagrams read in one poll, so that a flood cannot hold up a tick.
pub(super) const MAX_READS: usize = 1024;

pub(super) struct Socket {
    pub(super) udp: UdpSocket,
    detour: Option<Detour>,
}

/// Everything to and from the server crosses a simulated link first.
struct Detour {
    server: SocketAddr,
    clock: VirtualClock,
    started: Instant,
    near: SimulatedTransport,
    far: SimulatedTransport,
}

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let udp = UdpSocket::bind(address)?;
        udp.set_nonblocking(true)?;
        // A system that refuses keeps its default.
        socket2::SockRef::from(&udp).set_recv_buffer_size(RECEIVE_BUFFER_BYTES).ok();
        Ok(Self { udp, detour: None })
    }

    pub(super) fn impair(&mut self, server: SocketAddr, link: Link, seed: u64, now: Instant) {
        let clock = VirtualClock::default();
        let (near, far, _) = link.connect(&clock, seed);
        self.detour = Some(Detour { server, clock, started: now, near, far });
    }

    /// Moves the simulated link on.
    pub(super) fn advance(&mut self, now: Instant) {
        let Some(detour) = &mut self.detour else { return };
        detour.clock.advance_to(now.saturating_duration_since(detour.started));
        while let Some(datagram) = detour.far.receive() {
            self.udp.send_to(&datagram, detour.server).ok();
        }
        let received = std::iter::from_fn(|| read(&self.udp)).take(MAX_READS);
        received.filter(|(from, _)| *from == detour.server).for_each(|(_, datagram)| detour.far.send(&datagram));
    }

    /// Sends what the simulated link holds, and stops it from holding anything more.
    pub(super) fn go_direct(&mut self) {
        if let Some(detour) = &self.detour {
            detour.clock.advance_to(Duration::MAX);
            self.advance(detour.started);
        }
        self.detour = None;
    }

    /// A datagram that the system cannot take is lost, like any other.
    pub(super) fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        match &mut self.detour {
            Some(detour) => detour.near.send(datagram),
            None => drop(self.udp.send_to(datagram, to)),
        }
    }

    pub(super) fn receive(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        match &mut self.detour {
            Some(detour) => Some((detour.server, detour.near.receive()?)),
            None => read(&self.udp),
        }
    }
}

fn read(udp: &UdpSocket) -> Option<(SocketAddr, Vec<u8>)> {
    let mut buffer = [0; 1500];
    // Windows reports an oversized datagram, and an earlier one that was not delivered, as errors.
    let mut attempts = std::iter::repeat_with(|| udp.recv_from(&mut buffer)).take(MAX_READS);
    let read = attempts.find(|read| read.as_ref().err().is_none_or(|error| error.kind() == io::ErrorKind::WouldBlock));
    read?.ok().map(|(length, from)| (from, buffer[..length].to_vec()))
}
