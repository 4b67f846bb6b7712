//! Comparing what a client saw with what the server told it.

use std::collections::BTreeMap;
use std::time::Duration;

use hitreg::record::{Agreement, Bullet, Effect};
use hitreg::referee::{Armoury, Foul, RewindBy};
use hitreg_net::Traffic;
use serde::{Serialize, Serializer};

use super::cheats::CheatScore;
use super::kills::Kills;
use super::trace::TraceSummary;
use crate::client::ClientEvent;
use crate::protocol::{Body, BulletHit, Damage, PlayerId, Reply, ShotId};

/// A shot this many commands old can get no more replies: its flight is over, and the connection's queues are shorter.
const SETTLED_AFTER: u32 = 16_384;

/// How often the server agreed with honest clients, for one weapon. All but `shots` count bullets or pellets.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The weapon's name.
    pub weapon: String,
    /// How the server chose the time.
    pub rewind_by: RewindBy,
    /// The round trip of the simulated link in milliseconds, unless it replayed a trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ping_ms: Option<f64>,
    /// The frames that each client drew in a second.
    #[serde(serialize_with = "whole_if_it_is")]
    pub fps: f64,
    /// Trigger pulls.
    pub shots: u64,
    /// Hits on the shooter's screen: the sum of the next four.
    pub seen_hits: u64,
    /// The server damaged that victim in that box.
    pub confirmed: u64,
    /// The server damaged that victim in another box.
    pub wrong_box: u64,
    /// The server did not damage that victim.
    pub lost: u64,
    /// Judged rightly, but on a life that had ended.
    pub gone: u64,
    /// Those of the lost that the game's rules refused rightly, such as a dead shooter's.
    pub ruled_out: u64,
    /// Missed on the screen, but hit on the server.
    pub phantom: u64,
    /// Victims of blasts, which no other count includes.
    pub splash: u64,
    /// Characters killed.
    pub deaths: u64,
    /// Times that one bot's damage to one victim added up to a full health, with no break of over 2.5 s besides its
    /// weapon's own waits. They are counted whether or not players die.
    pub kills: u64,
    /// The median of those, in seconds from the first shot that hit, with its charge, to the last hit. With none, it is
    /// [projected](hitreg::record::Engagements::median) from steady damage.
    pub time_to_kill_s: Option<f64>,
    /// Hits that counted although their shooter had died by the time that they arrived.
    pub trades: u64,
    /// Hits that counted although their victim was behind cover by the time that they arrived.
    pub behind_cover: u64,
    /// The longest that such a victim had been there.
    pub longest_behind_cover_ms: u16,
    /// Seen hits whose shooter stood on something that moves.
    pub riding: u64,
    /// Times that a player left the level. Against a real server it is not known, and 0.
    pub fell_out: u64,
    /// The speed of the bots over the ground, or over what they ride, in centimetres a second.
    pub mean_speed: f64,
    /// Refused shots and requests, by reason.
    pub refused: BTreeMap<&'static str, u64>,
    /// The bytes that each honest client sent in a second, without the headers of UDP and QUIC.
    pub bytes_up: Vec<u64>,
    /// The bytes that each received in a second.
    pub bytes_down: Vec<u64>,
    /// Against a real server: how old the bots' newest snapshots were, as a mean for each 5 s.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) snapshot_age_ms: Vec<u32>,
    /// What the command made of the trace that it replayed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) trace: Option<TraceSummary>,
    /// After a pause of the server: from when it resumed to the firing of the last seen hit that was lost, or 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recovered_ms: Option<u64>,
    /// What the bots did with a loadout, if they had one.
    #[serde(flatten)]
    pub loadout: Option<LoadoutScore>,
    /// What came of the cheat, if one client cheated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cheat: Option<CheatScore>,
}

/// What bots with a loadout did besides firing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LoadoutScore {
    /// Times that one went from one weapon to another.
    pub switches: u64,
    /// Times that one used an ability.
    pub dashes: u64,
    /// Times that one's predicted position was corrected for anything but a teleport, a death or another's push.
    pub corrections: u64,
}

fn whole_if_it_is<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { serializer.serialize_u64(*number as u64) } else { serializer.serialize_f64(*number) }
}

/// One client's shots that may still get replies.
#[derive(Default)]
pub(super) struct Tally {
    accounts: BTreeMap<ShotId, Account>,
    /// How long ago the server resumed, if it has paused.
    pub(super) since_pause: Option<Duration>,
    /// After the last tick.
    body: Option<Body>,
    centimetres: f64,
    ticks: u64,
    /// After the last tick, with the sum of its cooldowns.
    in_hand: Option<usize>,
    cooldowns: f64,
}

#[derive(Default)]
struct Account {
    fired_after_pause: Option<Duration>,
    has_reply: bool,
    was_riding: bool,
    /// Whether the shot is one bullet or one swing.
    is_single: bool,
    refusal: Option<Foul>,
    seen: Vec<BulletHit>,
    damaged: Vec<Damage>,
    audited: Vec<BulletHit>,
    overruled: Vec<BulletHit>,
}

impl Score {
    /// The shot's counts of hits, which are defined as a record's are.
    pub fn agreement(&self) -> Agreement {
        let mut agreement = Agreement::default();
        agreement.seen_hits = self.seen_hits;
        agreement.confirmed = self.confirmed;
        agreement.wrong_box = self.wrong_box;
        agreement.gone = self.gone;
        agreement.lost = self.lost;
        agreement.ruled_out = self.ruled_out;
        agreement.phantom = self.phantom;
        agreement
    }

    fn add(&mut self, shot: Agreement) {
        self.seen_hits += shot.seen_hits;
        self.confirmed += shot.confirmed;
        self.wrong_box += shot.wrong_box;
        self.gone += shot.gone;
        self.lost += shot.lost;
        self.ruled_out += shot.ruled_out;
        self.phantom += shot.phantom;
    }

    pub(super) fn settle(&mut self, tallies: impl Iterator<Item = Tally>, tick_rate: u32) {
        let mut centimetres = 0.0;
        let mut ticks = 0;
        for tally in tallies {
            centimetres += tally.centimetres;
            ticks += tally.ticks;
            tally.accounts.into_values().for_each(|account| account.settle(self));
        }
        self.mean_speed = (centimetres * f64::from(tick_rate) / ticks.max(1) as f64).round();
    }

    pub(super) fn note_kills(&mut self, kills: &Kills) {
        self.kills = kills.engagements.kills().len() as u64;
        self.time_to_kill_s = kills.engagements.median();
    }

    pub(super) fn note_traffic(&mut self, traffic: Traffic, duration: Duration) {
        let rate = |bytes: u64| (bytes as f64 / duration.as_secs_f64()).round() as u64;
        self.bytes_up.push(rate(traffic.bytes_sent));
        self.bytes_down.push(rate(traffic.bytes_received));
    }
}

impl Tally {
    pub(super) fn note(&mut self, event: ClientEvent, score: &mut Score) {
        match event {
            ClientEvent::Fired(shot) => {
                score.shots += 1;
                let account = self.accounts.entry(shot.id).or_default();
                account.is_single = shot.hit_locations.len() <= 1;
                account.fired_after_pause = self.since_pause;
                account.was_riding = self.body.is_some_and(|body| body.ride.is_some());
                while let Some(old) =
                    self.accounts.first_entry().filter(|old| old.key().0.saturating_add(SETTLED_AFTER) < shot.id.0)
                {
                    old.remove().settle(score);
                }
            }
            ClientEvent::Seen(shot, hits) => self.accounts.entry(shot).or_default().seen.extend(hits),
            ClientEvent::Audited(shot, hits) => self.accounts.entry(shot).or_default().audited.extend(hits),
            ClientEvent::Judged(shot, reply) => {
                let account = self.accounts.entry(shot).or_default();
                account.has_reply = true;
                match reply {
                    Reply::Hit(damage) => account.damaged.extend(damage),
                    Reply::Refused(reason) => {
                        account.refusal.get_or_insert(reason);
                        *score.refused.entry(reason.code()).or_default() += 1;
                    }
                    _ => {}
                }
            }
            ClientEvent::Corrected { is_jolt: false, .. } => {
                score.loadout.iter_mut().for_each(|score| score.corrections += 1)
            }
            ClientEvent::HitsRefused { shot, reason, overruled } => {
                let account = self.accounts.entry(shot).or_default();
                account.refusal = Some(reason);
                account.overruled = overruled;
            }
            _ => {}
        }
    }

    /// For a client that leaves with shots still on their way.
    #[cfg(feature = "command")]
    pub(super) fn forget_unanswered(&mut self) {
        self.accounts.retain(|_, account| account.has_reply || account.seen.is_empty());
    }

    /// Notes the switches and abilities of a tick.
    pub(super) fn follow_loadout(&mut self, (armoury, command): (&Armoury, u32), score: &mut LoadoutScore) {
        let last = std::mem::replace(&mut self.in_hand, armoury.in_hand());
        score.switches += u64::from(last.is_some() && last != self.in_hand);
        let cooldowns: f64 = (0..).map_while(|ability| armoury.cooldown(command, ability)).sum();
        score.dashes += u64::from(cooldowns > std::mem::replace(&mut self.cooldowns, cooldowns));
    }

    /// Notes where a tick has left its player.
    pub(super) fn follow(&mut self, body: Option<Body>) {
        if let Some((from, to)) = std::mem::replace(&mut self.body, body).zip(body)
            && (from.ride, from.teleports) == (to.ride, to.teleports)
        {
            self.centimetres += f64::from((to.feet - from.feet).xy().norm());
            self.ticks += 1;
        }
    }
}

impl Account {
    fn settle(mut self, score: &mut Score) {
        score.splash += self.damaged.extract_if(.., |damage| damage.splash).count() as u64;
        for damage in self.damaged.iter().filter(|damage| !damage.gone) {
            score.trades += u64::from(damage.trade);
            score.behind_cover += u64::from(damage.behind_cover_ms > 0);
            score.longest_behind_cover_ms = score.longest_behind_cover_ms.max(damage.behind_cover_ms);
        }
        let effect = |damage: &Damage| if damage.gone { Effect::Gone } else { Effect::Counted };
        let damaged = self.damaged.iter().map(|damage| (bullet(&damage.hit), effect(damage)));
        let overruled = self.overruled.iter().map(|hit| (bullet(hit), Effect::Overruled));
        let audited = self.audited.iter().map(|hit| (bullet(hit), Effect::Unclaimed));
        let found: Vec<_> = damaged.chain(overruled).chain(audited).collect();
        let seen: Vec<_> = self.seen.iter().map(bullet).collect();
        let agreement = Agreement::of_shot(&seen, &found, self.refusal.map(Foul::code), !self.is_single);
        score.add(agreement);
        score.riding += if self.was_riding { agreement.seen_hits } else { 0 };
        if agreement.lost > 0
            && let Some(after) = self.fired_after_pause
        {
            score.recovered_ms = score.recovered_ms.max(Some(after.as_millis() as u64));
        }
    }
}

fn bullet(hit: &BulletHit) -> Bullet<PlayerId, u8> {
    Bullet { pellet: Some(hit.pellet), victim: hit.victim, hitbox: Some(hit.hitbox) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn damage(hit: BulletHit, gone: bool, splash: bool) -> Damage {
        hitreg_net::from_bytes(&hitreg_net::to_bytes(&(hit, 1.0_f32, gone, splash, false, 0_u16, 0_u16)).unwrap())
            .unwrap()
    }

    #[test]
    fn a_victim_of_one_bullet_is_confirmed_whoever_it_went_through_before() {
        let hit = |pellet, victim| BulletHit { pellet, victim: PlayerId(victim), hitbox: 5 };
        let account = Account {
            is_single: true,
            seen: vec![hit(0, 1), hit(1, 2)],
            damaged: vec![damage(hit(0, 2), false, false), damage(hit(1, 3), false, false)],
            ..Account::default()
        };
        let mut score = Score::default();
        account.settle(&mut score);
        assert_eq!([score.confirmed, score.lost, score.phantom], [1, 1, 1]);
    }

    #[test]
    fn each_pellet_lands_in_one_column() {
        let hit = |pellet, victim, hitbox| BulletHit { pellet, victim: PlayerId(victim), hitbox };
        let shot = ShotId(3);
        let mut tally = Tally::default();
        let mut score = Score::default();
        let damaged = vec![
            damage(hit(0, 1, 5), false, false),
            damage(hit(1, 1, 6), false, false),
            damage(hit(2, 2, 5), false, false),
            damage(hit(4, 1, 5), true, false),
            damage(hit(5, 1, 5), false, false),
            damage(hit(3, 1, 5), false, true),
        ];
        for event in [
            ClientEvent::Seen(shot, (0..5).map(|pellet| hit(pellet, 1, 5)).collect()),
            ClientEvent::Judged(shot, Reply::Hit(damaged)),
            ClientEvent::Audited(shot, vec![hit(0, 1, 5), hit(5, 1, 5), hit(6, 1, 5)]),
            ClientEvent::Judged(ShotId(4), Reply::Refused(Foul::FarMuzzle)),
        ] {
            tally.note(event, &mut score);
        }
        score.settle([tally].into_iter(), 64);
        let refused = BTreeMap::from([("far-muzzle", 1)]);
        let expected = Score {
            seen_hits: 5,
            confirmed: 1,
            wrong_box: 1,
            lost: 2,
            gone: 1,
            phantom: 2,
            splash: 1,
            refused,
            ..Score::default()
        };
        assert_eq!(score, expected);
    }
}
