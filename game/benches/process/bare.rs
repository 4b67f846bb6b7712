//! The physical limit: a loop that sends and receives a server's datagrams, and does nothing else.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use crate::serving::{Udp, rounded};
use crate::{Outcome, processor_seconds};

const TICK_RATE: u32 = 64;
const TICKS: u32 = 5 * TICK_RATE;

/// In each tick it empties its sockets, and sends its share of `datagrams` and `bytes` a second along `routes` in turn.
fn exchange(sockets: &[UdpSocket], routes: &[(&UdpSocket, SocketAddr)], datagrams: f64, bytes: f64, start: Instant) {
    let payload = vec![0; (bytes / datagrams.max(1.0)) as usize];
    let mut buffer = [0; 1500];
    let mut routes = routes.iter().cycle();
    let due_by = |tick: u32| (datagrams * f64::from(tick) / f64::from(TICK_RATE)) as usize;
    for tick in 0..TICKS {
        std::thread::sleep(
            (start + Duration::from_secs(tick.into()) / TICK_RATE).saturating_duration_since(Instant::now()),
        );
        for socket in sockets {
            while socket.recv_from(&mut buffer).is_ok() {}
        }
        for (socket, address) in routes.by_ref().take(due_by(tick + 1) - due_by(tick)) {
            socket.send_to(&payload, address).ok();
        }
    }
}

pub(crate) fn core_percent(players: usize, udp: &Udp) -> Outcome<f64> {
    let open = |_| UdpSocket::bind("127.0.0.1:0").and_then(|socket| socket.set_nonblocking(true).map(|()| socket));
    let sockets: Vec<UdpSocket> = (0..=players).map(open).collect::<Result<_, _>>()?;
    let addresses: Vec<SocketAddr> = sockets.iter().map(UdpSocket::local_addr).collect::<Result<_, _>>()?;
    let (server, clients) = sockets.split_at(1);
    let up = Vec::from_iter(clients.iter().map(|client| (client, addresses[0])));
    let down = Vec::from_iter(addresses[1..].iter().map(|&client| (&server[0], client)));
    let start = Instant::now();
    std::thread::scope(|scope| {
        // Half a tick apart, so that the two do not contend.
        let later = start + Duration::from_secs(1) / (2 * TICK_RATE);
        scope.spawn(move || exchange(clients, &up, udp.datagrams_in, udp.bytes_in, later));
        let used = processor_seconds("/proc/thread-self/schedstat")?;
        exchange(server, &down, udp.datagrams_out, udp.bytes_out, start);
        let used = processor_seconds("/proc/thread-self/schedstat")? - used;
        Ok(rounded(100.0 * used / start.elapsed().as_secs_f64()))
    })
}
