//! The client's RPC handlers.

use hitreg::Tick;
use hitreg::limits::MAX_ACKNOWLEDGED;
use hitreg::referee::Foul;

use super::driver::Client;
use super::events::ClientEvent;
use super::gun::Gun;
use crate::protocol::{
    BulletHit, Change, ClientHandler, Ending, Launch, Mismatch, OwnState, PlayerId, Reply, ShotId, SnapshotPart, Terms,
    VERSION,
};

impl Client {
    /// Others' properties change when the view reaches them, so that they are what the server takes as seen.
    pub(super) fn show_changes(&mut self) {
        while let Some(change) = self.replicas.poll_due(self.screen.playback.view().map(|view| view.older())) {
            self.apply(change);
        }
    }

    fn apply(&mut self, change: Change) {
        let others = self.screen.playback.newest().map_or(&[][..], |snapshot| &snapshot.others);
        let is_in_match = |player| Some(player) == self.player || others.iter().any(|other| other.id == player);
        self.events.extend(self.replicas.apply(change, is_in_match));
    }

    fn take_in(&mut self, tick: Tick) {
        let Some(snapshot) = self.player.and_then(|player| self.assembly.take(tick, player)) else { return };
        if self.screen.playback.insert(tick, self.rules.time_of(tick), snapshot) {
            if self.to_acknowledge.len() == MAX_ACKNOWLEDGED {
                self.to_acknowledge.pop_front();
            }
            self.to_acknowledge.insert(self.to_acknowledge.partition_point(|&earlier| earlier < tick), tick);
        }
    }
}

impl ClientHandler for Client {
    fn version(&mut self, version: u32) {
        if version != VERSION {
            self.decline(Mismatch::Version(version));
        }
    }

    fn welcome(&mut self, player: PlayerId, scatter_seed: u64, terms: Terms) {
        match self.terms.check_against(&terms) {
            Ok(()) => {
                self.player = Some(player);
                self.gun = Gun::new(&self.rules, scatter_seed);
            }
            Err(mismatch) => self.decline(mismatch),
        }
    }

    fn snapshot(&mut self, part: SnapshotPart) {
        let tick = part.tick;
        self.assembly.add_part(part);
        self.take_in(tick);
    }

    fn own_state(&mut self, tick: Tick, own: OwnState) {
        self.assembly.add_own(tick, own);
        self.take_in(tick);
    }

    fn shot_judged(&mut self, shot: ShotId, reply: Reply) {
        let denial = self.gun.markers.note_reply(shot, &reply);
        self.events.push_back(ClientEvent::Judged(shot, reply));
        self.events.extend(denial);
    }

    fn hits_refused(&mut self, shot: ShotId, reason: Foul, overruled: Vec<BulletHit>) {
        self.events.push_back(ClientEvent::HitsRefused { shot, reason, overruled });
    }

    fn projectile_launched(&mut self, launch: Launch) {
        self.projectiles.launch(&self.rules, &launch);
    }

    fn projectile_ended(&mut self, owner: PlayerId, shot: ShotId) {
        self.projectiles.end(owner, shot);
    }

    fn shot_audited(&mut self, shot: ShotId, hits: Vec<BulletHit>) {
        self.events.push_back(ClientEvent::Audited(shot, hits));
    }

    fn hurt(&mut self, by: PlayerId, amount: f32, health: f32) {
        self.events.push_back(ClientEvent::Hurt { by, amount, health });
    }

    fn replicate(&mut self, change: Change) {
        if Some(change.player) == self.player { self.apply(change) } else { self.replicas.delay(change) }
    }

    fn kicked(&mut self) {
        self.end(Ending::Kicked);
    }
}
