//! The game's answers to a turn, a hit and the end of a tick.

use hitreg_net::{Call, to_bytes};
use nalgebra::Point3;
use tracing::trace_span;

use super::{Asked, AskedTurn, Phase, ServerEnd};
use crate::end_error::EndError;
use crate::game::Game;
use crate::limits::MAX_WINDOW_SECONDS;
use crate::protocol::{ClientStub, MAX_PAYLOAD_BYTES, Piece, PlayerId};
use crate::server::context::Context;
use crate::server::events::{HitEvent, SnapshotDue, Turn};
use crate::server::lives::Lives;
use crate::server::player::Player;
use crate::server::sending;
use crate::server::settling::Seat;
use crate::server::whereabouts::Whereabouts;
use crate::time::Tick;

impl<G: Game> ServerEnd<G> {
    /// Plays a turn whose movement has left the player's muzzle at `muzzle`.
    ///
    /// A shot must start within 10 cm of the way that this has gone in the last two turns, with no wall between. For
    /// one window after a [teleport](Self::teleport) or a hit that pushes, it may also start near where the player was.
    ///
    /// Who can shoot can be shot. If a player fires and then turns back or ducks, their later turns wait until a snapshot
    /// has shown them there.
    ///
    /// Each answer uses its event up, so none can be given twice:
    ///
    /// ```compile_fail,E0382
    /// fn twice<G: hitreg::Game>(server: &mut hitreg::ServerEnd<G>, turn: hitreg::server::Turn<G::Input>, game: &G) {
    ///     server.play(turn, [0.0; 3], game).ok();
    ///     server.play(turn, [0.0; 3], game).ok();
    /// }
    /// ```
    pub fn play(&mut self, turn: Turn<G::Input>, muzzle: impl Into<Point3<f32>>, game: &G) -> Result<(), EndError> {
        let (seat, asked) = self.take_turn(&turn)?;
        let mut trail = std::mem::take(&mut self.players.by_seat[seat].trail);
        let has_moved = trail.advance(muzzle.into(), self.context.now(), &self.context.rulebook);
        if turn.late_input.is_some() || (turn.is_idle && has_moved) {
            trail.lost_at = Some(self.context.tick);
        }
        if let Some(asked) = asked {
            self.run_turn(asked, &trail, game);
            if self.players.by_seat[seat].has_fired {
                trail.note_shot();
            }
        }
        turn.acknowledged.into_iter().for_each(|snapshot| trail.acknowledge(snapshot));
        self.players.by_seat[seat].trail = trail;
        Ok(())
    }

    /// As [`play`](Self::play), for a game that knows better where the muzzle can have been. No turn then waits for a
    /// snapshot, so it is for you to show the others each place and stance that a turn [fires from](Turn::fires_from).
    pub fn play_with(&mut self, turn: Turn<G::Input>, whereabouts: &dyn Whereabouts, game: &G) -> Result<(), EndError> {
        if let (_, Some(asked)) = self.take_turn(&turn)? {
            self.run_turn(asked, whereabouts, game);
        }
        Ok(())
    }

    /// Says what a hit has really cost its victim, or with `None` that your rules do not let it count. The shooter's
    /// reply and the record then say so. A hit that you do not rule on counts as it is.
    pub fn rule_on(&mut self, hit: HitEvent, damage: Option<f32>) -> Result<(), EndError> {
        self.take_asked(hit.serial, "rule_on")?;
        self.context.settlements.rule(damage);
        Ok(())
    }

    /// Ends a tick: records what `snapshot` poses, and sends it to each client that is due one, along with what `own`
    /// gives for that player.
    pub fn send(
        &mut self,
        due: SnapshotDue,
        snapshot: &G::Snapshot,
        mut own: impl FnMut(PlayerId) -> G::Own,
        game: &G,
    ) -> Result<(), EndError> {
        self.take_asked(due.serial, "send")?;
        let recorded = self.record(snapshot, game);
        // Encoded once for all clients.
        let mut pieces: Vec<Call> = Vec::new();
        self.end_tick(|context, lives, player| {
            recorded.clone()?;
            if pieces.is_empty() {
                let bytes = EndError::check_size("the snapshot", to_bytes(snapshot)?, MAX_PAYLOAD_BYTES)?;
                Piece::cut(context.tick, bytes).try_for_each(|piece| ClientStub(&mut pieces).snapshot(piece))?;
            }
            let header = to_bytes(&sending::header(context, lives, player, own(player.id)))?;
            let header = EndError::check_size("a player's own state", header, MAX_PAYLOAD_BYTES)?;
            Piece::cut(context.tick, header).try_for_each(|piece| ClientStub(&mut player.channel).header(piece))?;
            Ok(pieces.iter().try_for_each(|piece| player.channel.send_copy(piece))?)
        })
        .and(recorded)
    }

    /// As [`send`](Self::send), for a game that has its own transport for snapshots. Send the snapshot yourself to each
    /// player that is returned, along with their header, and give both to [`receive_snapshot`](crate::ClientEnd::receive_snapshot).
    pub fn send_apart(
        &mut self,
        due: SnapshotDue,
        snapshot: &G::Snapshot,
        mut own: impl FnMut(PlayerId) -> G::Own,
        game: &G,
    ) -> Result<Vec<(PlayerId, Vec<u8>)>, EndError> {
        self.take_asked(due.serial, "send")?;
        let recorded = self.record(snapshot, game);
        let mut headers: Vec<(PlayerId, Vec<u8>)> = Vec::new();
        self.end_tick(|context, lives, player| {
            recorded.clone()?;
            let header = sending::header(context, lives, player, own(player.id));
            headers.push((player.id, to_bytes(&(context.tick, header))?));
            Ok(())
        })?;
        recorded.map(|()| headers)
    }

    fn take_asked(&mut self, serial: u64, call: &'static str) -> Result<Asked, EndError> {
        let is_latest = serial == self.serial;
        self.asked.take_if(|_| is_latest).ok_or(EndError::Stale(call))
    }

    /// An idle turn has only its seat.
    fn take_turn(&mut self, turn: &Turn<G::Input>) -> Result<(Seat, Option<AskedTurn>), EndError> {
        match self.take_asked(turn.serial, "play")? {
            Asked::Turn(asked) => Ok((asked.seat, Some(asked))),
            Asked::Idle(seat) => Ok((seat, None)),
            _ => Err(EndError::Stale("play")),
        }
    }

    pub(super) fn run_turn(&mut self, asked: AskedTurn, whereabouts: &dyn Whereabouts, game: &G) {
        let player = &mut self.players.by_seat[asked.seat];
        player.play(&mut self.context, game, (&asked.command, asked.turn), asked.unsteadiness, whereabouts);
    }

    fn record(&mut self, snapshot: &G::Snapshot, game: &G) -> Result<(), EndError> {
        let tick = self.context.tick;
        let now = self.context.now();
        self.context.missiles = self.gather_missiles();
        let stage = &mut self.context.stage;
        stage.start_posing(tick);
        trace_span!("posing").in_scope(|| game.pose(snapshot, stage))?;
        stage.pose_missiles(&self.context.missiles, &self.context.rulebook);
        let is_hidden = |id: PlayerId| !stage.is_posed(id) && !self.lives.is_dead(id);
        if let Some(id) = self.players.present().map(|player| player.id).find(|&id| is_hidden(id)) {
            return Err(EndError::NotPosed(id));
        }

        let _span = trace_span!("recording").entered();
        let horizon = Tick(tick.0.saturating_sub((MAX_WINDOW_SECONDS * self.context.rulebook.tick_rate) as u32));
        self.lives.retain(tick, horizon, |id| stage.is_posed(id) || self.players.has(id));
        stage.record(now, &self.lives.statuses);
        self.context.settlements.departed.clear();
        for player in self.players.present().filter(|player| player.entity.is_none() && stage.is_posed(player.id)) {
            player.entity = stage.entity(player.id);
        }
        Ok(())
    }

    /// Has `tell` give each player who is due a snapshot theirs. The tick ends even if that fails.
    pub(super) fn end_tick(
        &mut self,
        mut tell: impl FnMut(&Context, &Lives, &mut Player) -> Result<(), EndError>,
    ) -> Result<(), EndError> {
        let _span = trace_span!("sending").entered();
        let mut told = Ok(());
        let is_sent_to_all = self.context.tick.0.is_multiple_of(self.context.rulebook.ticks_a_snapshot);
        self.context.reports.end_tick(self.context.tick, is_sent_to_all);
        for player in self.players.present() {
            if is_sent_to_all {
                player.trail.note_shown();
            }
            if player.cadence.is_due(&self.context.rulebook, self.context.tick) {
                told = told.and(tell(&self.context, &self.lives, player));
            }
            sending::flush(&mut self.context, player);
        }
        self.context.news.launched.clear();
        self.context.news.landed.clear();
        self.context.advance(1);
        self.phase = Phase::BetweenTicks;
        told
    }
}
