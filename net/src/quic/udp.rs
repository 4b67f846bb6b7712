//! A UDP socket that never blocks, and knows which of the machine's addresses each datagram came to.

use std::collections::VecDeque;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::Duration;

use bytes::BytesMut;
use quinn_udp::{BATCH_SIZE, RecvMeta, Transmit, UdpSocketState};
use rustix::event::{PollFd, PollFlags, Timespec};
use serde::Serialize;

/// Asked of the system, so that a tick's datagrams from every player fit.
const RECEIVE_BUFFER_BYTES: usize = 4 << 20;
/// The system may join datagrams from one sender, up to this.
const MAX_READ_BYTES: usize = 1 << 16;
const MAX_SEGMENTS: usize = 8;
/// Datagrams read in one poll, so that a flood cannot hold up a tick.
pub(super) const MAX_READS: usize = 1024;

pub(super) struct Udp {
    socket: UdpSocket,
    state: UdpSocketState,
    /// Room for a batch. Only the pages that datagrams have reached take memory.
    buffer: Vec<u8>,
    unread: VecDeque<(Route, BytesMut)>,
    pub(super) traffic: UdpTraffic,
}

/// What has crossed a socket. Bytes include QUIC's headers, and not those of UDP and IP.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UdpTraffic {
    /// Datagrams received.
    pub datagrams_in: u64,
    /// Bytes received.
    pub bytes_in: u64,
    /// Datagrams sent.
    pub datagrams_out: u64,
    /// Bytes sent.
    pub bytes_out: u64,
}

/// The two ends of a datagram. A client drops a reply that comes from another address than the one that it dialled.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub(super) remote: SocketAddr,
    pub(super) local: Option<IpAddr>,
}

impl Udp {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        let state = UdpSocketState::new((&socket).into())?;
        // A system that refuses keeps its default.
        state.set_recv_buffer_size((&socket).into(), RECEIVE_BUFFER_BYTES).ok();
        Ok(Self {
            socket,
            state,
            buffer: vec![0; BATCH_SIZE * MAX_READ_BYTES],
            unread: VecDeque::new(),
            traffic: UdpTraffic::default(),
        })
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Sends `contents` as datagrams of `segment_size`, or as one. What the system cannot take is lost, like any other.
    pub(super) fn send(&mut self, contents: &[u8], segment_size: Option<usize>, route: Route) {
        let transmit = Transmit { destination: route.remote, src_ip: route.local, contents, ecn: None, segment_size };
        self.state.try_send((&self.socket).into(), &transmit).ok();
        self.traffic.datagrams_out += segment_size.map_or(1, |size| contents.len().div_ceil(size)) as u64;
        self.traffic.bytes_out += contents.len() as u64;
    }

    /// How many datagrams to one peer can be sent at once.
    pub(super) fn max_segments(&self) -> usize {
        self.state.max_gso_segments().min(MAX_SEGMENTS)
    }

    /// Sleeps until a datagram has come, or for `longest`. A signal may end it sooner.
    pub(super) fn wait(&self, longest: Duration) {
        let timeout = Timespec::try_from(longest).ok();
        rustix::event::poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], timeout.as_ref()).ok();
    }

    pub(super) fn receive(&mut self) -> Option<(Route, BytesMut)> {
        for _ in 0..MAX_READS {
            if !self.unread.is_empty() {
                break;
            }
            // Windows reports an earlier datagram that was not delivered as an error, so read on past those.
            if self.read().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
                break;
            }
        }
        self.unread.pop_front()
    }

    fn read(&mut self) -> io::Result<()> {
        let mut found = [RecvMeta::default(); BATCH_SIZE];
        let mut parts = self.buffer.chunks_mut(MAX_READ_BYTES).map(IoSliceMut::new);
        let mut parts: [IoSliceMut; BATCH_SIZE] =
            std::array::from_fn(|_| parts.next().expect("it has a part for each"));
        let count = self.state.recv((&self.socket).into(), &mut parts, &mut found)?;
        for (&RecvMeta { addr, dst_ip, len, stride, .. }, part) in found.iter().zip(&parts).take(count) {
            for datagram in part[..len].chunks(stride.max(1)) {
                self.unread.push_back((Route { remote: addr, local: dst_ip }, datagram.into()));
                self.traffic.datagrams_in += 1;
                self.traffic.bytes_in += datagram.len() as u64;
            }
        }
        Ok(())
    }
}
