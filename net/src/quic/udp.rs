//! A UDP socket that never blocks, and knows which of the machine's addresses each datagram came to.

use std::collections::VecDeque;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use bytes::BytesMut;
use quinn_udp::{RecvMeta, Transmit, UdpSocketState};

/// Asked of the system, so that a tick's datagrams from every player fit.
const RECEIVE_BUFFER_BYTES: usize = 4 << 20;
/// The system may join datagrams from one sender, up to this.
const MAX_READ_BYTES: usize = 1 << 16;
/// Datagrams read in one poll, so that a flood cannot hold up a tick.
pub(super) const MAX_READS: usize = 1024;

pub(super) struct Udp {
    socket: UdpSocket,
    state: UdpSocketState,
    buffer: Vec<u8>,
    unread: VecDeque<(Route, BytesMut)>,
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
        Ok(Self { socket, state, buffer: vec![0; MAX_READ_BYTES], unread: VecDeque::new() })
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// A datagram that the system cannot take is lost, like any other.
    pub(super) fn send(&self, contents: &[u8], route: Route) {
        let transmit =
            Transmit { destination: route.remote, src_ip: route.local, contents, ecn: None, segment_size: None };
        self.state.try_send((&self.socket).into(), &transmit).ok();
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
        let mut found = [RecvMeta::default()];
        self.state.recv((&self.socket).into(), &mut [IoSliceMut::new(&mut self.buffer)], &mut found)?;
        let [RecvMeta { addr, dst_ip, len, stride, .. }] = found;
        let route = Route { remote: addr, local: dst_ip };
        self.unread.extend(self.buffer[..len].chunks(stride.max(1)).map(|datagram| (route, datagram.into())));
        Ok(())
    }
}
