//! How a bot gets about a level that has a mesh.

use std::sync::Arc;

use hitreg::nalgebra::{Point3, Vector2};

use crate::client::Client;
use crate::level::Paths;
use crate::protocol::PlayerId;
use crate::rules::Rules;

/// Centimetres within which a place on a route has been reached.
const NEAR: f32 = 45.0;
/// Places in a ramble.
const RAMBLE: usize = 12;

pub(super) struct Roaming {
    rules: Rules,
    paths: Arc<Paths>,
    /// Last place first.
    route: Vec<Point3<f32>>,
}

impl Roaming {
    pub(super) fn new(rules: &Rules) -> Option<Self> {
        Some(Self { paths: rules.arena.paths(&rules.movement)?, rules: rules.clone(), route: Vec::new() })
    }

    /// Sets out for the nearest other player if it `seeks` one, and otherwise towards `heading`.
    pub(super) fn plan(&mut self, client: &Client, heading: Vector2<f32>, seeks: bool) {
        let Some((feet, newest)) = client.position().zip(client.end.newest()) else { return };
        let is_sought = |id: PlayerId| Some(id) != client.player() && !newest.is_dead(id);
        let others = newest.snapshot.characters.iter().filter(|other| is_sought(other.id) && other.ride.is_none());
        let others = others.map(|other| other.feet.point());
        let route = seeks.then(|| self.paths.route(feet, others)).flatten().filter(|route| route.len() > 1);
        self.route = route.or_else(|| self.paths.ramble(feet, heading, RAMBLE)).unwrap_or_default();
        // It stands at the first place already, unless something has pushed it aside.
        self.route.pop();
    }

    /// The way to walk in this tick, or `None` once it has nowhere to go. A rider keeps `heading`, unless that leads off.
    pub(super) fn course(&mut self, client: &Client, heading: &mut Vector2<f32>) -> Option<Vector2<f32>> {
        let body = client.body()?;
        let Some(mover) = body.ride.map(|mover| &self.rules.arena.movers()[usize::from(mover)]) else {
            let way_to = |place: &Point3<f32>| (place - body.feet).xy();
            while self.route.pop_if(|place| way_to(place).norm() < NEAR).is_some() {}
            return self.route.last().map(way_to);
        };
        let deck = mover.mesh.bounds();
        let margin = 2.0 * self.rules.movement.radius;
        for axis in 0..2 {
            if body.feet[axis] < deck.mins[axis] + margin {
                heading[axis] = heading[axis].abs();
            } else if body.feet[axis] > deck.maxs[axis] - margin {
                heading[axis] = -heading[axis].abs();
            }
        }
        let turn = mover.pose_at(self.rules.time_of(hitreg::Tick(body.clock))).rotation.cast::<f32>();
        Some((turn * heading.push(0.0)).xy())
    }
}
