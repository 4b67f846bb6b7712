//! Each hit that was seen and did not count is in the record, with its cause.

use hitreg::record::{Agreement, Cause, RecordWriter, ShotRecord, VerdictKind};
use hitreg_game::range::Range;
use hitreg_game::{Arena, ConfirmedHit, GameMode, Match, RewindBy};
use hitreg_net::RoundTrips;

use super::*;

fn recorded(link: Link, rules: Rules) -> Duel {
    let mut duel = Duel::over(link, rules);
    duel.game.server().keep_records(true);
    duel
}

fn usual() -> Duel {
    recorded(Link::with_ping_ms(120.0), Rules::default())
}

/// The causes of the duel's only shot, and its seen, lost and ruled out hits.
fn outcome(mut duel: Duel) -> (Vec<Cause>, [u64; 3]) {
    let [shot] = &duel.records()[..] else { panic!("there is not one record") };
    let Agreement { seen_hits, lost, ruled_out, .. } = shot.agreement();
    assert!(shot.is_disputed() && shot.evidence().is_some_and(|evidence| evidence.closest.is_some()));
    (shot.causes(), [seen_hits, lost, ruled_out])
}

#[test]
fn a_hit_that_comes_too_late_or_from_the_dead_is_disputed_whatever_the_kind_of_weapon() {
    for weapon in ["pistol", "rifle", "rocket"] {
        let mut stalled = usual();
        stalled.game.link(stalled.shooter).stall(ms(900));
        stalled.fire(weapon);
        assert_eq!(outcome(stalled), (vec![Cause::TooOld], [1, 1, 0]), "{weapon}");
    }
    // A rocket is refused before it can be seen to hit.
    for weapon in ["pistol", "rifle"] {
        let mut dead = usual();
        dead.game.server().hurt(dead.shooter, dead.target, 100.0);
        dead.game.run(0.03);
        dead.fire(weapon);
        assert_eq!(outcome(dead), (vec![Cause::DeadShooter], [1, 1, 1]), "{weapon}");
    }
}

#[test]
fn a_hit_on_a_life_that_had_ended_is_disputed_but_agrees() {
    let mut duel = usual();
    duel.fire("pistol");
    duel.game.server().hurt(duel.target, duel.shooter, 100.0);
    let shot = duel.records().remove(0);
    assert_eq!((shot.causes(), shot.agreement().percent()), (vec![Cause::VictimDead], Some(100.0)));
}

#[test]
fn a_claim_that_the_server_misses_or_finds_blocked_is_disputed_though_it_knows_no_view() {
    let by_single_trip = rules(|rules| rules.rewind_by = RewindBy::SingleTrip);
    let mut missed = recorded(Link::with_ping_ms(200.0), by_single_trip.clone()).strafing();
    missed.fire("pistol");
    let words = missed.records()[0].explain().join(" ");
    assert!(
        words.contains("as its client reported. It is disputed, because a hit on the screen was a miss"),
        "{words}"
    );
    assert!(!words.contains("traced it again"), "{words}");

    // The cover is there at the time that is judged, and not yet on the screen.
    let mut blocked = recorded(Link::with_ping_ms(200.0), by_single_trip);
    blocked.game.server().spawn_cover("shield", [300.0, 0.0, 100.0], [5.0, 90.0, 100.0], Rotator::default());
    blocked.game.run(0.14);
    blocked.fire("pistol");
    assert_eq!(outcome(blocked), (vec![Cause::Blocked], [1, 1, 0]));
}

#[test]
fn a_hit_is_never_claimed_only_if_no_claim_comes_within_the_window() {
    let mut silent = usual();
    silent.fire_unclaimed("pistol");
    assert_eq!(outcome(silent), (vec![Cause::NeverClaimed], [1, 1, 0]));

    let mut slow = usual();
    let shot = slow.fire_unclaimed("pistol");
    slow.game.run(0.1);
    slow.claim(&shot);
    let records = slow.records();
    assert!(records.len() == 1 && !records[0].is_disputed() && records[0].damage() == 30.0);
}

#[test]
fn a_false_claim_is_kept_apart_from_what_the_client_reported_even_if_it_comes_after_the_record() {
    for (wait, expected) in [(0.0, vec![true]), (0.1, vec![false, true])] {
        let walled = rules(|rules| rules.arena = Arena::default().wall([500.0, 0.0, 150.0], [10.0, 200.0, 150.0], 0.0));
        let mut duel = recorded(Link::with_ping_ms(120.0), walled);
        let shot = duel.fire_unclaimed("pistol");
        duel.game.run(wait);
        duel.claim(&shot);
        let records = duel.records();
        assert_eq!(records.iter().map(ShotRecord::is_disputed).collect::<Vec<_>>(), expected);
        let last = records.last().unwrap();
        assert!(last.causes() == [Cause::Blocked] && last.explain()[1] == "Its client claimed a hit on player1.");
    }
}

#[test]
fn a_hit_that_the_rules_refuse_behind_one_that_counts_is_ruled_out_on_both_ends() {
    struct SpareTheSecond;
    impl GameMode for SpareTheSecond {
        fn on_hit(&mut self, _: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
            (hit.strike.pellet == 0).then_some(1.0)
        }
    }
    let mut duel = recorded(Link::default(), rules_with_weapon("kind = 'hitscan'\ndamage = 1\npenetration = 1"));
    duel.game.join(Link::default(), [1100.0, 0.0, 0.0]);
    duel.game.server().set_mode(SpareTheSecond);
    duel.game.run(1.0);
    let shot = duel.fire("custom").id;
    let record = duel.records().remove(0);
    assert_eq!((record.verdict().kind, record.causes()), (VerdictKind::Hit, vec![Cause::Overruled]));
    assert_eq!((record.agreement().seen_hits, record.agreement().percent()), (2, Some(100.0)));
    let is_told = |event: &ClientEvent| matches!(event, ClientEvent::HitsRefused { shot: id, overruled, .. } if *id == shot && overruled.len() == 1);
    assert!(duel.game.events(duel.shooter).iter().any(is_told));
}

#[test]
fn pellets_that_the_server_misses_are_not_ruled_out_along_with_those_that_its_rules_refuse() {
    struct Truce;
    impl GameMode for Truce {
        fn on_hit(&mut self, _: &mut Match, _: &ConfirmedHit) -> Option<f32> {
            None
        }
    }
    let mut duel = recorded(Link::with_ping_ms(120.0), rules(|rules| rules.rewind_by = RewindBy::SingleTrip));
    duel.game.server().set_mode(Truce);
    duel.game.aim_at(duel.shooter, duel.target, "spine_02");
    duel.game.controls(duel.target).walk.y = 0.5;
    duel.game.run(0.6);
    duel.fire("shotgun");
    let record = duel.records().remove(0);
    assert!(record.causes().starts_with(&[Cause::Missed, Cause::Overruled]), "{:?}", record.explain());
    assert!(record.agreement().ruled_out < record.agreement().lost && record.agreement().percent() == Some(0.0));
}

#[test]
fn a_projectile_that_met_its_victim_in_another_step_is_not_said_to_be_blocked_or_stopped_by_them() {
    // The target runs at the shooter, so the server finds them nearer than the screen did.
    let mut slow = rules_with_weapon("kind = 'projectile'\ndamage = 1\nspeed = 2000\ngravity = 0");
    slow.rewind_by = RewindBy::SingleTrip;
    for (towards, cause) in [(-1.0, Cause::Refused), (1.0, Cause::Missed)] {
        let mut duel = recorded(Link::with_ping_ms(200.0), slow.clone());
        duel.game.aim_at(duel.shooter, duel.target, "spine_03");
        duel.game.controls(duel.target).walk.x = towards;
        duel.game.run(0.5);
        duel.fire("custom");
        let record = duel.records().remove(0);
        let words = record.explain().join(" ");
        assert!(record.causes() == [cause] && !words.contains("was stopped by player1"), "{words}");
        assert!(towards > 0.0 || words.contains("own flight met player1, but in another step"), "{words}");
    }
}

#[test]
fn the_shot_of_a_player_who_leaves_is_recorded_as_far_as_it_came() {
    let mut duel = usual();
    duel.game.controls(duel.shooter).aim = Aim::Along(Rotator::new(45.0, 0.0, 0.0));
    duel.fire("rocket");
    duel.game.run(0.3);
    duel.game.leave(duel.shooter);
    assert_eq!(duel.records().iter().map(|shot| shot.verdict().kind).collect::<Vec<_>>(), [VerdictKind::Miss]);
}

/// The range counts on its clients, from their own screens and the replies. The records count on the server.
#[test]
fn the_range_and_its_records_count_alike_in_a_deathmatch_and_through_outages() {
    let mut deathmatch = Range::default();
    deathmatch.shots = 60;
    deathmatch.rules.lethal = true;
    deathmatch.rules.weapons.add(include_str!("../../../examples/arsenal.toml")).unwrap();
    let mut outages = deathmatch.clone();
    outages.round_trips = RoundTrips::new((0..30).map(|tenth| (ms(100 * tenth), (tenth > 7).then_some(ms(80)))));
    deathmatch.rules.cover_limit = Some(0.0);
    let mut all = Agreement::default();
    for (mut range, method) in
        [(deathmatch.clone(), RewindBy::SingleTrip), (deathmatch, RewindBy::None), (outages, RewindBy::Snapshots)]
    {
        range.rules.rewind_by = method;
        for weapon in ["smg", "shotgun", "rifle", "grenade", "sword"] {
            let mut sum = Agreement::default();
            let mut shots = 0;
            let add = |shot: ShotRecord| {
                assert_eq!(shot.is_disputed(), !shot.causes().is_empty());
                assert!(shot.is_disputed() || shot.agreement().lost == 0);
                sum += shot.agreement();
                shots += 1;
            };
            let score = range.run_recorded(weapon, |_| {}, add).unwrap();
            assert_eq!((sum, shots), (score.agreement(), score.shots), "{weapon} by {method}");
            all += sum;
        }
    }
    assert!(
        [all.wrong_box, all.gone, all.lost - all.ruled_out, all.ruled_out, all.phantom].iter().all(|&count| count > 0)
    );
}

#[test]
fn a_deathmatch_agrees_fully_and_takes_under_2_kb_a_shot() {
    let mut range = Range::default();
    range.shots = 200;
    range.rules.lethal = true;
    let mut bytes = Vec::new();
    let mut writer = RecordWriter::new(&mut bytes).unwrap();
    let score = range.run_recorded("smg", |_| {}, |shot| writer.write(&shot).unwrap()).unwrap();
    assert!(score.lost > 0 && score.lost == score.ruled_out && score.agreement().percent() == Some(100.0), "{score:?}");
    assert!(bytes.len() < 200 * 2000, "{}", bytes.len());
}
