//! What a client end does with the server's calls.

use std::time::Duration;

use hitreg_net::{DecodeError, from_bytes};

use super::ClientEnd;
use crate::client::events::Event;
use crate::client::gun::Gun;
use crate::end_error::EndError;
use crate::game::Game;
use crate::protocol::{
    BulletHit, ClientHandler, ClientStub, Ending, Launch, Mismatch, Offer, Piece, PlayerId, Reply, Report, ServerStub,
    ShotId, VERSION,
};
use crate::referee::Foul;
use crate::time::Tick;

/// Events that are kept for a caller who does not poll. Older ones make way.
const MAX_EVENTS: usize = 16_384;

impl<G: Game> ClientEnd<G> {
    /// Takes in a datagram from the server.
    pub fn receive(&mut self, datagram: &[u8], now: Duration) {
        self.pace.now = self.pace.now.max(now);
        match self.channel.handle_datagram(datagram, self.pace.now) {
            Err(DecodeError::Version(version)) if self.player.is_none() => {
                self.end(Ending::WrongVersion(version.into()))
            }
            Err(error) => self.events.push_back(Event::Malformed(error)),
            Ok(()) => {}
        }
        while self.ending.is_none()
            && let Some(call) = self.channel.poll_call()
        {
            if !call.is_for::<ClientStub>() {
                self.events.push_back(Event::Call(call));
            } else if let Err(error) = Handler(self).dispatch(&call) {
                self.events.push_back(Event::Malformed(error));
            }
        }
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
    }

    /// Takes in a snapshot that has come by [your own transport](crate::ServerEnd::send_apart), with its header.
    pub fn receive_snapshot(&mut self, header: &[u8], snapshot: G::Snapshot) -> Result<(), EndError> {
        let (tick, header) = from_bytes(header)?;
        if self.player.is_some() {
            self.screen.insert(&self.rulebook, tick, header, snapshot);
        }
        Ok(())
    }

    /// Says that the transport has closed, which [ends](Self::ending) the client.
    pub fn close(&mut self) {
        self.end(Ending::Closed);
    }

    /// A snapshot is drawn and acknowledged only when it is whole.
    fn take_in(&mut self, tick: Tick) {
        if self.player.is_none() || !self.headers.is_whole(tick) || !self.snapshots.is_whole(tick) {
            return;
        }
        match (from_bytes(&self.headers.take(tick)), from_bytes(&self.snapshots.take(tick))) {
            (Ok(header), Ok(snapshot)) => self.screen.insert(&self.rulebook, tick, header, snapshot),
            (Err(error), _) | (_, Err(error)) => self.events.push_back(Event::Malformed(error)),
        }
    }

    /// Leaves a match that it cannot play in, and tells the server why.
    fn decline(&mut self, mismatch: Mismatch) {
        ServerStub(&mut self.channel).goodbye(mismatch).expect("it is small and unreliable");
        self.flush();
        self.end(mismatch.for_client());
    }
}

struct Handler<'a, G: Game>(&'a mut ClientEnd<G>);

impl<G: Game> ClientHandler for Handler<'_, G> {
    fn version(&mut self, version: u32) {
        if version != VERSION {
            self.0.decline(Mismatch::Version(version));
        }
    }

    fn welcome(&mut self, player: PlayerId, scatter_seed: u64, offer: Offer) {
        if let Err(mismatch) = self.0.offer.check_against(&offer) {
            return self.0.decline(mismatch);
        }
        self.0.player = Some(player);
        self.0.gun = Gun::new(&self.0.rulebook, scatter_seed);
    }

    fn snapshot(&mut self, piece: Piece) {
        let tick = piece.tick;
        self.0.snapshots.add(piece);
        self.0.take_in(tick);
    }

    fn header(&mut self, piece: Piece) {
        let tick = piece.tick;
        self.0.headers.add(piece);
        self.0.take_in(tick);
    }

    fn shot_judged(&mut self, shot: ShotId, reply: Reply) {
        if let Reply::Refused(_) = reply {
            self.0.gun.end_flight(shot);
        }
        let denial = self.0.gun.markers.note_reply(shot, &reply);
        self.0.events.push_back(Event::Judged(shot, reply));
        self.0.events.extend(denial);
    }

    fn hits_refused(&mut self, shot: ShotId, reason: Foul, overruled: Vec<BulletHit>) {
        self.0.gun.end_flight(shot);
        self.0.events.push_back(Event::HitsRefused { shot, reason, overruled });
    }

    fn shot_audited(&mut self, shot: ShotId, hits: Vec<BulletHit>) {
        self.0.events.push_back(Event::Audited(shot, hits));
    }

    fn projectile_launched(&mut self, launch: Launch) {
        self.0.projectiles.launch(&self.0.rulebook, &launch);
    }

    fn projectile_ended(&mut self, owner: PlayerId, shot: ShotId) {
        self.0.projectiles.end(owner, shot);
    }

    fn shots(&mut self, number: u32, tick: Tick, reports: Vec<Report>) {
        if self.0.sightings.is_first_copy(number) {
            self.blasts(tick, reports);
        }
    }

    fn blasts(&mut self, tick: Tick, reports: Vec<Report>) {
        self.0.sightings.add(self.0.player, tick, reports);
    }

    fn kicked(&mut self) {
        self.0.end(Ending::Kicked);
    }
}
