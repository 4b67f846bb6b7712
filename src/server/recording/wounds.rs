//! A settlement's hits, from the side of their victims.

use std::time::Duration;

use crate::protocol::PlayerId;
use crate::record::{Names, Wound};
use crate::scene::Scene;
use crate::server::settling::Settlement;
use crate::time::Tick;

/// One for each victim who was hurt. `known` is the newest snapshot that the shooter has acknowledged.
pub(in crate::server) fn wounds(
    scene: Scene,
    settlement: &Settlement,
    known: Option<Tick>,
    ping_of: &dyn Fn(PlayerId) -> Option<Duration>,
) -> Vec<Wound> {
    let rulebook = scene.rulebook;
    let seconds_of = |player: PlayerId| ping_of(player).unwrap_or_default().as_secs_f64();
    let millis = |seconds: f64| (seconds * 1000.0).round() as u32;
    let rewound = scene.now.0 - settlement.time.0;
    // A shot that was lost on its way has waited longer, and that is its link's doing.
    let next_snapshot = known.map(|known| rulebook.time_of(Tick(known.0.saturating_add(rulebook.ticks_a_snapshot))));
    let longest_delay = next_snapshot.map_or(0.0, |next| next.0 - settlement.time.0);
    let interpolation_ms = millis((rewound - seconds_of(settlement.shooter)).min(longest_delay));

    let mut wounds: Vec<Wound> = Vec::new();
    for (strike, damage, exposure) in settlement.damage.iter().filter(|(_, damage, _)| damage.amount > 0.0) {
        // A bullet that has gone through a wall is not held to the cover limit, but its victim was hidden all the same.
        let is_through_wall = strike.from == strike.hit.location && !strike.is_splash && !settlement.is_projectile;
        let past = is_through_wall.then(|| scene.stage.timeline.past(settlement.time, scene.scenery.walls()).ok());
        let exposure = past.flatten().map_or(*exposure, |past| past.exposure(&strike.hit, settlement.muzzle));
        let wound = Wound {
            victim: scene.entity(strike.hit.victim),
            hidden_ms: millis(exposure.seconds),
            past_edge: exposure.distance,
            jump: exposure.jump,
            victim_ping_ms: millis(seconds_of(damage.hit.victim)),
            shooter_ping_ms: millis(rewound).saturating_sub(interpolation_ms),
            interpolation_ms,
        };
        // They were in sight for as long as the spot of any pellet was.
        match wounds.iter_mut().find(|other| other.victim == wound.victim) {
            Some(other) if wound.hidden_ms < other.hidden_ms => *other = wound,
            Some(_) => {}
            None => wounds.push(wound),
        }
    }
    wounds
}
