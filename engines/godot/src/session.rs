//! One peer's part in a match, and its datagrams over Godot's multiplayer.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use godot::classes::Time;
use godot::prelude::*;
use hitreg::PlayerId;
use hitreg::referee::Rulebook;

use crate::cast::{Cast, peer_of};
use crate::client::Client;
use crate::clock::Clock;
use crate::server::Server;

const HOST: PlayerId = PlayerId(1);
/// A peer that starts afresh costs the server a scene, so it may do so only this often.
const REJOIN_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) type Outcome = Result<(), Box<dyn Error>>;

/// A connection outlasts its scenes, so each datagram names the two ends that it is between. A later end has a greater number.
pub(crate) struct Datagram {
    pub(crate) sender: i32,
    pub(crate) client_number: i64,
    /// The number is 0 from a client that has not heard from a server.
    pub(crate) server_number: i64,
    pub(crate) bytes: PackedByteArray,
}

pub(crate) struct Session {
    pub(crate) cast: Cast,
    pub(crate) server: Option<Server>,
    pub(crate) client: Option<Client>,
    rulebook: Rulebook,
    player_scene: Option<Gd<PackedScene>>,
    clock: Clock,
    client_number: i64,
    server_number: i64,
    /// On a server, the number of each peer's client, and when that joined.
    links: BTreeMap<PlayerId, (i64, Duration)>,
}

fn next_number() -> i64 {
    Time::singleton().get_ticks_usec() as i64 + 1
}

impl Session {
    pub(crate) fn new(cast: Cast, rulebook: Rulebook, player_scene: Option<Gd<PackedScene>>) -> Self {
        let clock = Clock::new(rulebook.tick_rate);
        let links = BTreeMap::new();
        Self {
            cast,
            server: None,
            client: None,
            rulebook,
            player_scene,
            clock,
            client_number: 0,
            server_number: 0,
            links,
        }
    }

    pub(crate) fn serve(&mut self, host_plays: bool) -> Outcome {
        // Halfway between two of Godot's ticks, so that each of those runs exactly one.
        let server = self.server.insert(Server::new(&self.rulebook, self.clock.tick() / 2)?);
        self.server_number = next_number();
        if host_plays {
            self.client = Some(Client::new(&self.rulebook, true)?);
            server.join(&mut self.cast, HOST, self.player_scene.as_ref())?;
        }
        Ok(())
    }

    pub(crate) fn join(&mut self) -> Outcome {
        if let Some(old) = self.client.replace(Client::new(&self.rulebook, false)?) {
            old.close(&mut self.cast);
        }
        (self.client_number, self.server_number) = (next_number(), 0);
        Ok(())
    }

    pub(crate) fn close(mut self) {
        self.client.take().into_iter().for_each(|client| client.close(&mut self.cast));
        self.server.take().into_iter().for_each(Server::close);
    }

    pub(crate) fn tick(&mut self, inbox: Vec<Datagram>) -> Outcome {
        let now = self.clock.next_tick();
        self.cast.refresh();
        self.fire_and_receive(inbox)?;
        let client_result = self.client.as_mut().map_or(Ok(()), |client| client.tick(&mut self.cast, now));
        self.send();
        if let Some(server) = &mut self.server {
            let peers = self.cast.node.get_multiplayer().map(|multiplayer| multiplayer.get_peers()).unwrap_or_default();
            for (id, _) in self.links.extract_if(.., |&id, _| !peers.contains(peer_of(id))) {
                server.leave(&mut self.cast, id);
            }
            server.tick(&mut self.cast, now)?;
            self.send();
        }
        Ok(client_result?)
    }

    pub(crate) fn frame(&mut self, inbox: Vec<Datagram>) -> Outcome {
        self.cast.drop_the_freed();
        self.fire_and_receive(inbox)?;
        let now = self.clock.next_frame();
        if let Some(client) = &mut self.client {
            client.draw(&mut self.cast, self.player_scene.as_ref(), now);
        }
        Ok(())
    }

    fn fire_and_receive(&mut self, inbox: Vec<Datagram>) -> Outcome {
        if let Some(client) = &mut self.client {
            client.fire(&mut self.cast)?;
        }
        let receive = if self.server.is_some() { Self::receive_on_server } else { Self::receive_on_client };
        inbox.iter().try_for_each(|datagram| receive(self, datagram))
    }

    fn receive_on_client(&mut self, datagram: &Datagram) -> Outcome {
        if datagram.sender != 1
            || datagram.client_number != self.client_number
            || datagram.server_number < self.server_number
        {
            return Ok(());
        }
        if self.server_number != 0 && datagram.server_number > self.server_number {
            return self.join();
        }
        self.server_number = datagram.server_number;
        self.client.iter_mut().for_each(|client| client.receive(datagram.bytes.as_slice(), self.clock.now()));
        Ok(())
    }

    fn receive_on_server(&mut self, datagram: &Datagram) -> Outcome {
        let (Some(server), sender @ 2..) = (&mut self.server, datagram.sender) else { return Ok(()) };
        let (id, now) = (PlayerId(sender as u32), self.clock.now());
        if ![0, self.server_number].contains(&datagram.server_number) {
            // Any reply tells the client that its server is gone.
            self.post(sender, datagram.client_number, &[]);
            return Ok(());
        }
        let is_newer =
            |&(number, since): &(i64, Duration)| datagram.client_number > number && now - since > REJOIN_INTERVAL;
        if self.links.get(&id).is_none_or(is_newer) {
            self.links.insert(id, (datagram.client_number, now));
            server.leave(&mut self.cast, id);
            server.join(&mut self.cast, id, self.player_scene.as_ref())?;
        }
        if self.links[&id].0 == datagram.client_number {
            server.receive(id, datagram.bytes.as_slice(), now);
        }
        Ok(())
    }

    fn send(&mut self) {
        let now = self.clock.now();
        for bytes in self.client.as_mut().map(|client| std::mem::take(&mut client.datagrams)).unwrap_or_default() {
            match &mut self.server {
                Some(server) => server.receive(HOST, &bytes, now),
                None => self.post(1, self.client_number, &bytes),
            }
        }
        for (id, bytes) in self.server.as_mut().map(|server| std::mem::take(&mut server.datagrams)).unwrap_or_default()
        {
            match (self.links.get(&id), &mut self.client) {
                (Some(&(client_number, _)), _) => self.post(peer_of(id), client_number, &bytes),
                (None, Some(client)) if id == HOST => client.receive(&bytes, now),
                (None, _) => {}
            }
        }
    }

    fn post(&mut self, peer: i32, client_number: i64, bytes: &[u8]) {
        let arguments = vslice![client_number, self.server_number, PackedByteArray::from(bytes)];
        if self.cast.node.is_inside_tree() {
            self.cast.node.rpc_id(peer.into(), "_datagram", arguments);
        }
    }
}
