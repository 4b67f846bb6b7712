//! Loopback sockets, driven by a clock of our own so that nothing sleeps.

use std::time::Instant;

use hitreg_net::Transport;
use hitreg_net::quic::{Certificate, Endpoint, Fingerprint, QuicError, QuicTransport};

use super::*;

struct Loopback {
    now: Instant,
    server: Endpoint,
    clients: Vec<Endpoint>,
    joined: Vec<QuicTransport>,
}

impl Loopback {
    fn new(secret: &str, max_clients: usize) -> Self {
        let now = Instant::now();
        let server = Endpoint::listen(([127, 0, 0, 1], 0).into(), secret, max_clients, now).unwrap();
        Self { now, server, clients: Vec::new(), joined: Vec::new() }
    }

    fn connect(&mut self, fingerprint: Option<Fingerprint>, secret: &str) -> QuicTransport {
        let address = self.server.address().unwrap();
        let fingerprint = fingerprint.unwrap_or(self.server.fingerprint());
        let (client, transport) = Endpoint::connect(address, fingerprint, secret, self.now).unwrap();
        self.clients.push(client);
        transport
    }

    fn run(&mut self, millis: u64) {
        for _ in 0..millis / 2 {
            self.now += ms(2);
            self.clients.iter_mut().chain([&mut self.server]).for_each(|endpoint| endpoint.poll(self.now));
            self.joined.extend(self.server.poll_joined());
        }
    }
}

#[test]
fn only_a_client_with_the_fingerprint_and_the_secret_joins_and_only_while_there_is_room() {
    let mut net = Loopback::new("sesame", 2);
    let other = "AB:".repeat(32).parse().unwrap();
    let _refused = [net.connect(Some(other), "sesame"), net.connect(None, "barley"), net.connect(None, "")];
    let _at_once = [(); 3].map(|()| net.connect(None, "sesame"));
    net.run(500);
    let _later = net.connect(None, "sesame");
    net.run(500);
    let failures: Vec<_> = net.clients.iter().map(Endpoint::failure).collect();
    let secret = Some(&QuicError::WrongSecret);
    let full = Some(&QuicError::Full);
    assert_eq!(failures, [Some(&QuicError::WrongFingerprint), secret, secret, None, None, full, full]);
    assert_eq!(net.joined.len(), 2);
    let mut turned_away: Vec<_> = std::iter::from_fn(|| net.server.poll_turned_away()).collect();
    for client in net.clients.iter().filter(|client| client.failure().is_some()) {
        let told = turned_away.extract_if(.., |turned| turned.address == client.address().unwrap());
        assert_eq!(told.map(|turned| turned.cause).collect::<Vec<_>>(), [client.failure().unwrap().clone()]);
    }
    assert_eq!(turned_away, []);
    assert_eq!(net.server.fingerprint().to_string().parse(), Ok(net.server.fingerprint()));
    assert!("abc".parse::<Fingerprint>().is_err());
}

#[test]
fn one_address_has_64_guesses_at_the_secret_in_a_minute() {
    let mut net = Loopback::new("sesame", 2);
    let mut answered = 0;
    for _ in 0..10 {
        let _guesses = [(); 8].map(|()| net.connect(None, "barley"));
        net.run(200);
        answered += net.clients.drain(..).filter(|client| client.failure() == Some(&QuicError::WrongSecret)).count();
    }
    assert_eq!(answered, 64);
    net.now += ms(60_000);
    net.run(10);
    let _right = net.connect(None, "sesame");
    net.run(200);
    assert_eq!(net.joined.len(), 1);
}

#[test]
fn a_crowd_joins_at_once() {
    let mut net = Loopback::new("", 64);
    let _transports: Vec<_> = (0..64).map(|_| net.connect(None, "")).collect();
    net.run(200);
    assert_eq!(net.joined.len(), 64);
}

#[test]
fn an_end_that_is_dropped_closes_at_once_and_one_that_falls_silent_times_out() {
    let mut net = Loopback::new("", 8);
    let [leaving, _silent] = [(); 2].map(|()| net.connect(None, ""));
    net.run(100);
    let _stopped = net.clients.pop();
    drop(leaving);
    net.run(100);
    assert_eq!(net.joined.iter().map(Transport::is_closed).collect::<Vec<_>>(), [true, false]);
    net.run(15_100);
    let causes: Vec<_> = net.joined.iter().map(Transport::why_closed).collect();
    assert_eq!(causes, [Some("it closed the connection"), Some("it fell silent")]);
    assert!(net.joined[1].is_closed());
    assert_eq!(net.joined[0].peer_address(), net.clients[0].address().ok());
}

#[test]
fn a_steady_stream_neither_starves_nor_queues_under_loss_and_noise() {
    let mut net = Loopback::new("", 8);
    let mut client = net.connect(None, "");
    net.clients[0].impair(Link::with_ping_ms(120.0).loss_percent(10.0), 1);
    net.run(3000);
    let noise = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut ages = Vec::new();
    for tick in 0..640_u32 {
        noise.send_to(&[tick as u8; 1300][..1300 - tick as usize % 3 * 600], net.server.address().unwrap()).unwrap();
        (0..2).for_each(|_| net.joined[0].send(&tick.to_le_bytes().repeat(275)));
        net.run(16);
        ages.extend(
            std::iter::from_fn(|| client.receive())
                .map(|bytes| tick - u32::from_le_bytes(bytes[..4].try_into().unwrap())),
        );
    }
    assert!(ages.len() > 1100 && ages.iter().all(|&ticks| ticks <= 4), "{} {:?}", ages.len(), ages.iter().max());
}

#[test]
fn acknowledgements_ride_with_the_games_datagrams() {
    let mut net = Loopback::new("", 8);
    let mut client = net.connect(None, "");
    net.run(1000);
    net.server.take_traffic();
    net.clients[0].take_traffic();
    for tick in 0..200 {
        client.send(&[1; 40]);
        if tick % 2 == 0 {
            net.joined[0].send(&[2; 500]);
        }
        net.run(16);
    }
    let [server, client] = [&mut net.server, &mut net.clients[0]].map(Endpoint::take_traffic);
    assert_eq!((server.datagrams_in, server.datagrams_out), (200, 100));
    assert_eq!((server.bytes_in, server.bytes_out), (client.bytes_out, client.bytes_in));
    assert!((100 * 500..100 * 550).contains(&server.bytes_out), "{server:?}");
}

#[test]
fn a_wait_ends_for_the_first_client_and_afterwards_only_at_its_deadline() {
    let Loopback { mut server, .. } = Loopback::new("", 8);
    let (address, fingerprint) = (server.address().unwrap(), server.fingerprint());
    let (mut client, mut transport) = Endpoint::connect(address, fingerprint, "", Instant::now()).unwrap();
    let far = Instant::now() + ms(60_000);
    let woken = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| server.wait_until(far));
        while !waiting.is_finished() {
            client.poll(Instant::now());
        }
        waiting.join().unwrap()
    });
    assert!(woken < far);
    let mut joined = server.poll_joined().unwrap();

    transport.send(b"hello");
    client.flush(Instant::now());
    let deadline = Instant::now() + ms(80);
    assert!(server.wait_until(deadline) >= deadline);
    assert_eq!(joined.receive().unwrap(), b"hello");
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_on_every_address_replies_from_the_one_that_was_dialled() {
    let mut net = Loopback::new("", 2);
    net.server = Endpoint::listen(([0, 0, 0, 0], 0).into(), "", 2, net.now).unwrap();
    let port = net.server.address().unwrap().port();
    let _transports = [2, 1, 3].map(|host| {
        let (client, transport) =
            Endpoint::connect(([127, 0, 0, host], port).into(), net.server.fingerprint(), "", net.now).unwrap();
        net.clients.push(client);
        net.run(100);
        transport
    });
    assert_eq!((net.joined.len(), net.clients[2].failure()), (2, Some(&QuicError::Full)));
}

#[test]
#[cfg(target_os = "linux")]
fn handshakes_that_one_address_abandons_keep_no_other_out() {
    let mut net = Loopback::new("", 8);
    let mut abandoned = Vec::new();
    for _ in 0..300 {
        let transport = net.connect(None, "");
        let mut client = net.clients.pop().unwrap();
        // It answers a request to prove its address, which takes a round trip, and then falls silent.
        for _ in 0..if abandoned.len() < 16 { 1 } else { 2 } {
            client.poll(net.now);
            net.server.poll(net.now);
        }
        abandoned.push((client, transport));
    }
    let port = net.server.address().unwrap().port();
    // The relay gives the newcomer another address.
    let relay = std::net::UdpSocket::bind("127.0.0.2:0").unwrap();
    relay.set_nonblocking(true).unwrap();
    let (other, _transport) =
        Endpoint::connect(relay.local_addr().unwrap(), net.server.fingerprint(), "", net.now).unwrap();
    let ends = [other.address().unwrap(), ([127, 0, 0, 1], port).into()];
    net.clients.push(other);
    let mut buffer = [0; 2048];
    for _ in 0..50 {
        net.run(2);
        while let Ok((length, from)) = relay.recv_from(&mut buffer) {
            relay.send_to(&buffer[..length], ends[usize::from(from == ends[0])]).unwrap();
        }
    }
    assert_eq!(Vec::from_iter(net.joined.iter().map(Transport::peer_address)), [relay.local_addr().ok()]);
}

#[test]
fn a_server_that_keeps_its_certificate_keeps_its_fingerprint() {
    let [kept, other] = [(); 2].map(|()| Certificate::generate().unwrap());
    let mut net = Loopback::new("", 1);
    let listen = |certificate, now| Endpoint::listen_with(certificate, ([127, 0, 0, 1], 0).into(), "", 1, now).unwrap();
    let fingerprint = listen(&kept, net.now).fingerprint();
    let reread = Certificate::from_pem(&format!("Our server\n{}", kept.pem()).replace('\n', "\r\n")).unwrap();
    net.server = listen(&reread, net.now);
    let _transport = net.connect(Some(fingerprint), "");
    net.run(100);
    assert_eq!(net.joined.len(), 1);
    assert!(!format!("{kept:?}").contains("PRIVATE"));

    let [(certificate, key), (_, other_key)] =
        [&kept, &other].map(|both| both.pem().split_at(both.pem().find("-----BEGIN PRIVATE").unwrap()));
    let mixed = format!("{certificate}{other_key}");
    for (pem, cause) in
        [(key, "needs a certificate"), (certificate, "needs a private key"), (&mixed, "belong together")]
    {
        let error = Certificate::from_pem(pem).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
