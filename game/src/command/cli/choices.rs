//! The values of flags that take one of a list. They are here so that clap is no part of the API.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hitreg::record::{Cause, VerdictKind};
use hitreg::referee::RewindBy;

use crate::lab::range::Cheat;

/// Each value, its name and its help.
type Choices<T> = &'static [(T, &'static str, &'static str)];

pub(super) const METHODS: Choices<RewindBy> = &[
    (RewindBy::Snapshots, "snapshots", "The two snapshots and the fraction that the client drew"),
    (RewindBy::Timestamp, "timestamp", "The time that the client drew"),
    (RewindBy::Tick, "tick", "The tick nearest to the time that the client drew"),
    (RewindBy::Ping, "ping", "The ping that the server measures, plus the interpolation delay that the client reports"),
    (RewindBy::SingleTrip, "single-trip", "Server time less one trip, as in Unreal's component"),
    (RewindBy::None, "none", "No rewind: shots are traced in the present"),
];

pub(super) const CHEATS: Choices<Cheat> = &[
    (Cheat::Backtrack, "backtrack", "Shoot at what was drawn 50 to 200 ms ago"),
    (Cheat::Future, "future", "Name snapshots that have not arrived"),
    (Cheat::StretchedView, "stretched-view", "Blend two snapshots that are not neighbours"),
    (Cheat::FarMuzzle, "far-muzzle", "Shoot from right in front of the victim"),
    (Cheat::Wallbang, "wallbang", "Claim hits through walls"),
    (Cheat::RapidFire, "rapid-fire", "Fire in every tick"),
    (Cheat::Replay, "replay", "Claim each hit five times"),
    (Cheat::ExtraPellets, "extra-pellets", "Add pellets to a shotgun's"),
    (Cheat::TightSpread, "tight-spread", "Put every pellet on the victim"),
    (Cheat::FastBullet, "fast-bullet", "Claim that a projectile arrived at once"),
    (Cheat::WeaponSwap, "weapon-swap", "Claim a single bullet as a shotgun's volley"),
    (Cheat::SelfHit, "self-hit", "Claim hits on oneself"),
    (Cheat::SpeedHack, "speed-hack", "Run a fast clock, and claim to have stopped further on"),
    (Cheat::LagSwitch, "lag-switch", "Store shots up and send them at once, by view and opted out"),
    (Cheat::ThroughCover, "through-cover", "Claim a projectile beyond the player that stopped it"),
    (Cheat::Flood, "flood", "Send the legal commands that cost the server most"),
    (Cheat::HoldView, "hold-view", "Withhold acknowledgements and shoot at the held picture; reports its gain"),
    (Cheat::DragView, "drag-view", "Run the view slow until it trails as far as it may; reports its gain"),
    (Cheat::GhostMuzzle, "ghost-muzzle", "Acknowledge a teleport late, and fire from the old place"),
    (Cheat::DeadTrade, "dead-trade", "Pose as a distant player, and fire long after dying"),
    (Cheat::StopWalk, "stop-walk", "Move at a run while crouched, by reporting stops"),
    (Cheat::SeedHunt, "seed-hunt", "Use up a shotgun's bad patterns with another weapon"),
    (Cheat::Hover, "hover", "Jump, and then send next to no commands"),
    (Cheat::CrouchTap, "crouch-tap", "Stand only between two snapshots, and fire then"),
];

/// The milliseconds in each.
pub(super) const TRACE_UNITS: Choices<f64> = &[(1.0, "ms", "Milliseconds"), (1000.0, "s", "Seconds")];

pub(super) const VERDICTS: Choices<VerdictKind> = &[
    (VerdictKind::Hit, "hit", "A bullet hit a character that it names"),
    (VerdictKind::Splash, "splash", "A projectile hit nobody, but its blast did"),
    (VerdictKind::Blocked, "blocked", "Something stood before the victim"),
    (VerdictKind::Miss, "miss", "It led to no victim"),
    (VerdictKind::Refused, "refused", "It was not judged"),
];

pub(super) fn causes() -> impl TypedValueParser<Value = Cause> {
    let choice = |cause: &Cause| {
        let aliases = (*cause == Cause::DeadShooter).then_some("shooter-dead");
        (*cause, PossibleValue::new(cause.code()).aliases(aliases).help(cause.meaning()))
    };
    parser(Cause::ALL.iter().map(choice).collect())
}

pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &[(T, &'static str, &'static str)],
) -> impl TypedValueParser<Value = T> + use<T> {
    parser(choices.iter().map(|&(value, name, help)| (value, PossibleValue::new(name).help(help))).collect())
}

fn parser<T: Copy + Send + Sync + 'static>(choices: Vec<(T, PossibleValue)>) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|(_, name)| name.clone()));
    names.map(move |given| choices.iter().find(|(_, name)| name.matches(&given, true)).expect("clap has checked it").0)
}
