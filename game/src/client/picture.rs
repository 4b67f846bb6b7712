//! What a client draws, for whoever renders it or aims by it.

use hitreg::nalgebra::Point3;
use hitreg::{BoxInformation, Past, ServerTime, Stage, View};

use super::driver::Client;
use crate::protocol::{Body, CoverId, PlayerId, PlayerState};
use crate::world::Prop;

impl Client {
    /// The snapshots that it is drawing, once it has enough.
    pub fn view(&self) -> Option<View> {
        self.end.drawn().map(|frame| frame.view)
    }

    /// The time on the server's clock that it is drawing.
    pub fn view_time(&self) -> Option<ServerTime> {
        self.view().map(|view| self.rules.time_of_view(view))
    }

    /// The time on the server's clock now, by its own estimate: for a cooldown that ends at a replicated time.
    #[doc(alias = "GetServerTime")]
    pub fn server_time(&self) -> Option<ServerTime> {
        self.end.server_time()
    }

    /// The seconds by which it aims to draw others late, on top of its latency.
    pub fn interpolation_delay(&self) -> f64 {
        self.end.interpolation_delay()
    }

    /// Where it draws its own feet: where it predicts them, less any correction that is still being eased in.
    pub fn position(&self) -> Option<Point3<f32>> {
        self.prediction.drawn_feet()
    }

    /// The player's health, in the newest snapshot.
    pub fn health(&self) -> Option<f32> {
        self.end.newest().map(|newest| newest.own.health)
    }

    /// A player's team and properties: its own as soon as they arrive, and another's as that player is drawn.
    pub fn state(&self, player: PlayerId) -> PlayerState {
        self.replicas.of(player)
    }

    /// Where it draws one hitbox of another player.
    pub fn drawn_hitbox(&mut self, player: PlayerId, name: &str) -> Option<BoxInformation> {
        let (past, stage) = self.draw()?;
        past.sample(stage.entity(player)?)?.hitbox(name)
    }

    /// Every hitbox that it draws, with its owner. A door or spawned cover has none. Movers are [apart](Self::drawn_movers).
    pub fn drawn_hitboxes(&mut self) -> Vec<(Option<PlayerId>, BoxInformation)> {
        let Some((past, stage)) = self.end.past(&self.world) else { return Vec::new() };
        let mut boxes: Vec<(Option<PlayerId>, BoxInformation)> = Vec::new();
        for sample in past.samples() {
            let prop = stage.actor(sample.entity()).and_then(|actor| Prop::of(actor, &self.rules.arena));
            if !matches!(prop, Some(Prop::Mover(_))) {
                boxes.extend(
                    sample.hitboxes().map(|(hitbox, placed)| (stage.player(sample.entity()), placed.along_z(hitbox))),
                );
            }
        }
        boxes
    }

    /// Each piece of [spawned cover](crate::Match::spawn_cover) that it draws. The server can send its id in a call.
    pub fn drawn_cover(&mut self) -> Vec<(CoverId, BoxInformation)> {
        let Some((past, stage)) = self.end.past(&self.world) else { return Vec::new() };
        let drawn =
            past.samples().filter_map(|sample| match Prop::of(stage.actor(sample.entity())?, &self.rules.arena)? {
                Prop::Cover(id) => Some((id, sample.hitboxes().next()?.1)),
                _ => None,
            });
        drawn.collect()
    }

    /// The triangles of every lift and vehicle, where it draws them.
    pub fn drawn_movers(&mut self) -> Vec<[Point3<f32>; 3]> {
        let Some((past, stage)) = self.end.past(&self.world) else { return Vec::new() };
        let drawn =
            past.samples().filter_map(|sample| match Prop::of(stage.actor(sample.entity())?, &self.rules.arena)? {
                Prop::Mover(mover) => Some((sample.root(), mover)),
                _ => None,
            });
        drawn
            .flat_map(|(pose, mover)| mover.mesh.triangles().map(move |corners| corners.map(|corner| pose * corner)))
            .collect()
    }

    /// The player's body, as their client predicts it.
    pub(crate) fn body(&self) -> Option<Body> {
        self.prediction.body()
    }

    /// The owner and location of each projectile in flight: as [`ClientEnd::projectiles`](hitreg::ClientEnd::projectiles)
    /// gives them.
    pub fn projectiles(&self) -> Vec<(PlayerId, Point3<f32>)> {
        self.end.projectiles()
    }

    /// The player's eye in the latest tick or frame.
    pub fn eye(&self) -> Option<Point3<f32>> {
        self.prediction.eye(self.facing)
    }

    /// Where a shot leaves from in the latest tick or frame: its eye, unless there is a [socket](crate::Rules::muzzle).
    pub fn muzzle(&self) -> Option<Point3<f32>> {
        self.prediction.muzzle(self.facing)
    }

    pub(crate) fn draw(&mut self) -> Option<(Past<'_>, &Stage)> {
        self.end.past(&self.world)
    }
}
