//! One player, and the order in which their calls run.

mod playing;
mod replies;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use hecs::Entity;
use hitreg_net::{Call, Channel};
use nalgebra::Vector3;

use super::allowance::Allowance;
use super::cadence::Cadence;
use super::context::Context;
use super::events::Sight;
use super::grants::{Grants, Loadouts};
use super::idling::Idling;
use super::inbox::{Inbox, Message};
use super::own_blasts::OwnBlasts;
use super::refusals::Refusals;
use super::rides::Rides;
use super::settling::{Effects, Seat};
use super::shots::Shots;
use super::whereabouts::Trail;
use crate::protocol::{BulletHit, Command, Facing, Picture, PlayerId, Ride};
use crate::referee::{self, Referee};
use crate::scene::{Scenery, Shooter};
use crate::time::Tick;
use crate::weapons::PlayerKinds;

/// Calls that are run for one player in one tick. The rest wait.
const MAX_CALLS_A_TICK: usize = 256;
/// Bytes of a user's own calls that are run for one player in a burst, and in each second. A game may send each on to
/// every client, whose connections must keep up.
const OWN_BURST: f64 = 2048.0;
const OWN_RATE: f64 = 4096.0;
/// What each counts for at least.
const LEAST_CALL_BYTES: usize = 16;

pub(super) struct Player {
    pub(super) id: PlayerId,
    /// Their character, once that has been posed. It outlasts their departure.
    pub(super) entity: Option<Entity>,
    pub(super) channel: Channel,
    pub(super) inbox: Inbox,
    pub(super) referee: Referee,
    pub(super) shots: Shots,
    pub(super) presence: Presence,
    pub(super) cadence: Cadence,
    pub(super) refusals: Refusals,
    pub(super) commands_run: u32,
    /// The newest snapshot that they have acknowledged.
    pub(super) known: Option<Tick>,
    pub(super) respawns: Grants,
    pub(super) resupplies: Grants,
    pub(super) loadouts: Loadouts,
    /// What their own blasts have added to their velocity since their last turn.
    push: Vector3<f32>,
    own_blasts: OwnBlasts,
    pub(super) trail: Trail,
    pub(super) idling: Idling,
    /// Where they looked in their latest command.
    pub(super) facing: Facing,
    /// What they drew in their latest command.
    pub(super) sight: Sight,
    /// The same, or the frame that they have named since.
    picture: Picture,
    /// The hitboxes that their next claim names.
    named: Vec<BulletHit>,
    rides: Rides,
    kinds: PlayerKinds,
    /// By the number of the command that fired, for shots that have had strikes and have not ended.
    effects: BTreeMap<u32, Effects>,
    own_calls: Allowance,
    calls_run: usize,
    /// Whether the latest turn had a shot that passed.
    pub(super) has_fired: bool,
    /// The first tick that has waited for them.
    joined_at: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Playing,
    /// They are told so at the end of this tick.
    Kicked,
    /// They are dropped for this reason as soon as their calls have run.
    Leaving(&'static str),
    /// Only their projectiles are left.
    Gone,
}

/// A call that the game has a part in.
pub(super) enum Due {
    Command(Command, referee::Turn),
    Own(Call, Sight),
}

impl Player {
    pub(super) fn new(seat: Seat, id: PlayerId, context: &Context, scatter_seed: u64) -> Self {
        Self {
            id,
            entity: None,
            channel: Channel::default(),
            inbox: Inbox::default(),
            referee: Referee::in_end(Arc::clone(&context.rulebook), scatter_seed, context.now()),
            shots: Shots::new(seat, id),
            presence: Presence::Playing,
            cadence: Cadence::default(),
            refusals: Refusals::default(),
            commands_run: 0,
            known: None,
            respawns: Grants::default(),
            resupplies: Grants::default(),
            loadouts: Loadouts::default(),
            push: Vector3::zeros(),
            own_blasts: OwnBlasts::default(),
            trail: Trail::default(),
            idling: Idling::default(),
            facing: Facing::default(),
            sight: Sight::PRESENT,
            picture: Picture::default(),
            named: Vec::new(),
            rides: Rides::default(),
            kinds: PlayerKinds::default(),
            effects: BTreeMap::new(),
            own_calls: Allowance::new(OWN_BURST, OWN_RATE),
            calls_run: 0,
            has_fired: false,
            joined_at: None,
        }
    }

    /// Returns `None` while they may stay.
    pub(super) fn why_gone(&mut self, context: &Context) -> Option<&'static str> {
        let now = context.clock;
        let joined_at = *self.joined_at.get_or_insert(now);
        let silence = now.saturating_sub(self.channel.last_heard().unwrap_or(joined_at));
        match self.presence {
            Presence::Leaving(why) => Some(why),
            Presence::Playing if self.channel.has_overflowed() => Some("too many calls went unacknowledged"),
            Presence::Playing if silence.as_secs_f64() > context.rulebook.timeout => Some("it fell silent"),
            _ => None,
        }
    }

    /// Runs the calls that have arrived and are due, up to the next one that the game has a part in.
    pub(super) fn next_due(&mut self, context: &mut Context, scenery: &dyn Scenery) -> Option<Due> {
        if let (0, Some(ping)) = (self.calls_run, self.channel.clock().full_round_trip_time()) {
            self.referee.handle_ping(ping.as_secs_f64());
        }
        while self.calls_run < MAX_CALLS_A_TICK && self.presence == Presence::Playing {
            self.calls_run += 1;
            let message = match self.inbox.poll(&mut self.channel, &context.stage, context.rulebook.units()) {
                Ok(message) => message?,
                Err(error) => {
                    self.note_malformed(context, error);
                    continue;
                }
            };
            match message {
                Message::Command(command) if self.trail.hides_a_shot(&context.rulebook) => {
                    return self.wait(Message::Command(command));
                }
                Message::Command(command) => {
                    match self.referee.handle_command(context.now(), &command.acknowledged, command.picture.drawn) {
                        Some(turn) => return Some(Due::Command(command, turn)),
                        None => return self.wait(Message::Command(command)),
                    }
                }
                Message::Claim(shot, claim, drawn) => self.run_claim(context, scenery, shot.0, claim, drawn),
                Message::Goodbye(mismatch) => self.presence = Presence::Leaving(mismatch.for_server()),
                Message::Hitboxes(hits) => self.named = hits,
                Message::Drawing(piece) if context.keeps_records => self.shots.recorder.hear_drawing(piece),
                Message::Drawing(_) => {}
                Message::Frame(picture) => self.picture = picture,
                Message::Own(call) if self.can_afford(context, &call) => return Some(self.own_call(context, call)),
                Message::Own(call) if call.is_reliable() => return self.wait(Message::Own(call)),
                Message::Own(_) => {}
            }
        }
        None
    }

    fn wait(&mut self, message: Message) -> Option<Due> {
        self.inbox.put_back(message);
        None
    }

    fn can_afford(&mut self, context: &Context, call: &Call) -> bool {
        self.own_calls.spend(context.now().0, call.size().max(LEAST_CALL_BYTES) as f64)
    }

    fn own_call(&self, context: &Context, call: Call) -> Due {
        let hit_time = self.referee.check_frame(context.now(), self.picture.drawn);
        // A frame lies in the tick before its command's ride.
        let is_in_step = |(frame, checked): (Ride, Ride)| {
            (frame.vehicle, frame.tick.wrapping_add(1)) == (checked.vehicle, checked.tick)
        };
        let ride = if self.picture.ride.zip(self.sight.ride).is_some_and(is_in_step) {
            self.picture.ride
        } else {
            self.sight.ride
        };
        Due::Own(call, Sight { hit_time, ride })
    }

    pub(super) fn shooter(&self, ride: Option<Ride>) -> Shooter {
        Shooter { entity: self.entity.unwrap_or(Entity::DANGLING), ride }
    }
}
