//! A transport of your own: plain UDP on loopback. It neither encrypts nor authenticates, so it suits a LAN at most.

use std::net::UdpSocket;

use hitreg_game::{Aim, Client, Controls, Metronome, Rules, Server};
use hitreg_net::{MAX_DATAGRAM_BYTES, Transport};

struct Udp(UdpSocket);

impl Transport for Udp {
    fn send(&mut self, datagram: &[u8]) {
        // A transport may lose datagrams. The layer above resends what matters.
        self.0.send(datagram).ok();
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        self.0.recv(&mut buffer).ok().map(|length| buffer[..length].to_vec())
    }
}

fn pair() -> std::io::Result<(Udp, Udp)> {
    let client = UdpSocket::bind("127.0.0.1:0")?;
    let server = UdpSocket::bind("127.0.0.1:0")?;
    for (own, peer) in [(&client, &server), (&server, &client)] {
        own.connect(peer.local_addr()?)?;
        own.set_nonblocking(true)?;
    }
    Ok((Udp(client), Udp(server)))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (rules, (client_end, server_end)) = (Rules::default(), pair()?);
    let mut server = Server::new(rules.clone(), 1)?;
    let mut client = Client::new(rules.clone(), client_end)?;
    server.accept(server_end)?;
    let target = server.add_target([0.0, 0.0, 0.0])?;

    let mut metronome = Metronome::new(&rules);
    let mut controls = Controls::default();
    for _ in 0..rules.tick_rate / 2 {
        let now = metronome.wait(|_| {});
        server.catch_up(now);
        client.receive(now);
        if let Some(head) = client.drawn_hitbox(target, "head") {
            (controls.aim, controls.trigger) = (Aim::At(head.location), Some("pistol".to_owned()));
        }
        client.send(&controls);
    }
    println!("after half a second over UDP, the target has {} health", server.health(target).ok_or("no target")?);
    Ok(())
}
