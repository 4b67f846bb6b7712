//! Real links and real movement.

use hitreg_game::range::{Moves, load_round_trips};
use hitreg_net::RoundTrips;

use super::*;

#[test]
fn the_interpolation_delay_follows_the_jitter_within_its_bounds() {
    // With so long a window the server never doubles its snapshots, which would hide the jitter.
    let mut duel = Duel::new(rules(|rules| rules.history.max_record_time = hitreg::Window::Seconds(4.0)));
    let steady = (0.0, 0.0, 0.05..=0.05);
    for (jitter, loss, delays) in [steady.clone(), (100.0, 0.0, 0.06..=0.11), (100.0, 65.0, 0.13..=0.15), steady] {
        duel.game.link(duel.shooter).set(Link::with_ping_ms(300.0).jitter_ms(jitter).loss_percent(loss));
        duel.game.run(30.0);
        let delay = duel.game.client(duel.shooter).interpolation_delay();
        assert!(delays.contains(&delay), "{jitter}: {delay}");
    }
}

#[test]
fn only_a_client_that_is_both_distant_and_lossy_is_sent_more_snapshots() {
    let bytes_down = |ping, loss| {
        let link = Link::with_ping_ms(ping).jitter_ms(40.0).loss_percent(loss);
        let score = range::run("pistol", 1000, |range| (range.link, range.players) = (link, 16));
        score.bytes_down[0] as f64 / (1.0 - loss / 100.0)
    };
    let usual = bytes_down(100.0, 0.0);
    assert!(bytes_down(100.0, 10.0) < 1.2 * usual && bytes_down(250.0, 0.0) < 1.2 * usual);
    assert!(bytes_down(250.0, 20.0) > 1.4 * usual);
}

#[test]
fn the_view_never_runs_backwards_and_recovers_from_stalls_and_clock_drift() {
    for rate in [0.99, 1.0, 1.01] {
        let link = Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0);
        let mut duel = Duel::over(link.clone(), Rules::default());
        duel.game.set_clock_rate(duel.shooter, rate);
        let mut drawn = 0.0;
        for tick in 0..64 * 60 {
            match tick {
                500 => duel.game.link(duel.shooter).stall(ms(2000)),
                1000 => duel.game.link(duel.shooter).set(Link::with_ping_ms(500.0)),
                1500 => duel.game.link(duel.shooter).set(link.clone()),
                _ => duel.game.tick(),
            }
            let now = duel.game.client(duel.shooter).view_time().unwrap().0;
            assert!(now >= std::mem::replace(&mut drawn, now));
        }
        assert!((0.1..0.2).contains(&(duel.game.now().as_secs_f64() - drawn)), "{rate}");
        duel.game.controls(duel.shooter).trigger = Some("sniper".into());
        duel.game.run(0.15);
        assert_eq!(duel.game.server().health(duel.target), Some(0.0), "{rate}");
    }
}

/// Fires all through `trace`. Returns the longest from its recovering to the firing of a shot that is confirmed.
fn slowest_recovery(trace: &RoundTrips) -> Duration {
    let mut rules = rules_with_weapon("kind = 'hitscan'\ndamage = 0");
    rules.audit_shots = true;
    let mut duel = Duel::over(Link::replaying(trace, ms(0)), rules).strafing();
    let mut shots = Vec::new();
    while duel.game.now() < trace.period() {
        duel.game.controls(duel.target).walk.y = (duel.game.now().as_secs_f32() * 2.0).sin();
        shots.extend(duel.game.fire(duel.shooter, "custom").map(|shot| (duel.game.now(), shot.id)));
        duel.game.tick();
    }
    duel.game.run(30.0);
    let mut stalled_at = None;
    let mut slowest = ms(0);
    for (fired_at, shot) in shots {
        if trace.at(fired_at).is_none_or(|ping| ping > ms(250)) {
            stalled_at = Some(fired_at);
        }
        match duel.game.reply(duel.shooter, shot).unwrap() {
            Reply::Hit(damage) => {
                assert_eq!(duel.game.seen(duel.shooter, shot), [damage[0].hit]);
                slowest = slowest.max(fired_at - stalled_at.take().unwrap_or(fired_at));
            }
            other => assert_eq!(other, Reply::Refused(hitreg::Refusal::TooOld.into())),
        }
    }
    slowest
}

#[test]
fn hits_confirm_again_within_1_s_of_a_stall_of_10_s() {
    let pings = (0..400).map(|index| {
        (ms(index * 50), Some(ms(30 + if index >= 100 { 15_000_u64.saturating_sub(index * 50) } else { 0 })))
    });
    assert!((ms(1)..ms(1000)).contains(&slowest_recovery(&RoundTrips::new(pings).unwrap())));
}

#[test]
#[ignore = "needs a measured trace, named by HITREG_TRACE"]
fn hits_confirm_again_within_1_s_of_each_stall_in_a_measured_trace() {
    let slowest = slowest_recovery(&load_round_trips(std::env::var("HITREG_TRACE").unwrap()).unwrap());
    println!("the slowest recovery took {slowest:?}");
    assert!(slowest < ms(1000));
}

#[test]
fn agreement_holds_with_64_players_and_bursts_of_loss_and_the_bytes_are_counted() {
    let run = |burst| range::run("smg", 1500, |range| (range.players, range.link.down.burst) = (64, burst));
    range::assert_agrees(&run(3.0));
    // Bursts of three ticks, which are too short to have any client sent more snapshots.
    let score = run(1.5);
    range::assert_agrees(&score);
    // 63 others of 8 to 13 bytes, 32 times a second, 400 shots of 30 bytes, of which some come twice, and the replies.
    assert_eq!(score.bytes_down.len(), 64);
    assert!(score.bytes_down.iter().all(|bytes| (28_000..42_000).contains(bytes)), "{score:?}");
    assert!((2_000..5_500).contains(&(score.bytes_up.iter().sum::<u64>() / 64)), "{score:?}");
}

fn trace(name: &str, text: &str) -> Result<Vec<Option<u128>>, String> {
    let trace = load_round_trips(saved(name, text)).map_err(|error| error.to_string())?;
    let seconds = 0..trace.period().as_secs_f64().round() as u64;
    Ok(seconds.map(|second| trace.at(ms(second * 1000 + 500)).map(|ping| (ping.as_micros() + 50) / 100)).collect())
}

#[test]
fn every_form_of_a_trace_reads_alike() {
    let forms = [
        "time,rtt_ms\n0,20\n1,\n2,31\n3,lost\n",
        "\u{feff}Measured on Monday;\r\n\r\nRTT (ms);Time;note\r\n20,0;10;\r\n;11;x\r\n31;12,0;\r\n;13;\r\n",
        "seconds,latency\n0,20\n1,\n2,31\n3,\n",
        "PING h: 56 octets\n64 octets de h : seq=0 ttl=64 temps=20,0 ms\n64 octets de h : seq=2 ttl=64 temps=31,0 ms\n\
         --- statistiques ping h ---\n4 paquets transmis, 2 reçus, 50% de perte\n",
        "time\trtt_ms\n0\t20\n1\tNaN\n2\t31\n3\t-1",
        "Ping\r\n20\r\n*\r\n31,0\r\ntimeout\r\n",
        "PING h (10.0.0.1) 56(84) bytes of data.\n64 bytes from h: icmp_seq=1 ttl=64 time=20.0 ms\n\
         64 bytes from h: icmp_seq=1 ttl=64 time=90.0 ms (DUP!)\n64 bytes from h: icmp_seq=3 ttl=64 time=31.0 ms\n\n\
         --- h ping statistics ---\n4 packets transmitted, 2 received, 50% packet loss, time 3000ms\n\
         rtt min/avg/max/mdev = 20.0/25.5/31.0/5.5 ms\n",
        "PING h (10.0.0.1): 56 data bytes\n64 bytes from h: icmp_seq=0 ttl=64 time=20.000 ms\n\
         Request timeout for icmp_seq 1\n64 bytes from h: icmp_seq=2 ttl=64 time=31.000 ms\nRequest timeout for icmp_seq 3\n",
        "\r\nPinging h with 32 bytes of data:\r\nReply from h: bytes=32 time=20ms TTL=64\r\nRequest timed out.\r\n\
         Reply from h: bytes=32 time=31ms TTL=64\r\nReply from g: Destination host unreachable.\r\n\r\n\
         Ping statistics for h:\r\n    Minimum = 20ms, Maximum = 31ms, Average = 25ms\r\n",
        "Ping für h mit 32 Bytes Daten:\nAntwort von h: Bytes=32 Zeit=20ms TTL=64\nZeitüberschreitung.\n\
         Antwort von h: Bytes=32 Zeit=31ms TTL=64\nZeitüberschreitung.\n",
    ];
    for form in forms {
        assert_eq!(trace("form.txt", form), Ok(vec![Some(200), None, Some(310), None]), "{form}");
    }
}

#[test]
fn a_trace_that_cannot_be_read_gets_the_line_and_the_cause() {
    let cases = [
        (
            "time,rtt_ms\r\n0,20\r\n\r\n1,fast\r\n",
            "line 4: `rtt_ms` is \"fast\", but must be a number from 0 to 600000",
        ),
        ("time,rtt_ms\n0,20,5\n", "line 2: it has 3 cells, but the header has 2"),
        ("time,rtt_ms\n0,\"1,234\"\n", "line 2: `rtt_ms` is \"1,234\", which could be thousands or decimals"),
        ("when,rtt_ms\n0,20\n", "line 1: there is no column `time`"),
        ("time,delay\n0,20\n", "line 2: expected a round trip in milliseconds"),
        ("20\n-5\n", "line 2: expected a round trip in milliseconds"),
        ("Request timeout for icmp_seq 0\n", "no ping in it was answered"),
        ("", "no ping in it was answered"),
    ];
    for (text, message) in cases {
        let error = trace("bad.txt", text).unwrap_err();
        assert!(error.contains(&format!("bad.txt: {message}")), "{error}");
    }
}

const MOVES: &str = "time,player,x,y,z,yaw,pitch\n0,a,0,0,50,170,0\n0,b,0,800,50,0,0\n2,a,1000,0,50,-170,0.5\n";

#[test]
fn targets_replay_recorded_players_and_loop_by_a_teleport() {
    let moves = Moves::load(saved("moves.csv", MOVES)).unwrap();
    let mut game = Harness::new(Rules::default(), 1).unwrap();
    let targets = moves.spawn(game.server()).unwrap();
    let watcher = game.join(Link::default(), [0.0; 3]);
    for _ in 0..300 {
        moves.drive(game.server(), &targets);
        game.tick();
        let Some(now) = game.client(watcher).view_time() else { continue };
        let x = game.client(watcher).drawn_hitbox(targets[0], "pelvis").unwrap().location.x;
        // It holds for up to a snapshot before the teleport.
        assert!((-0.5..16.0).contains(&(now.0 as f32 % 2.0 * 500.0 - 500.0 - x)), "{now:?} {x}");
    }
    range::assert_agrees(&range::run("pistol", 300, |range| range.moves = Some(moves)));
}

#[test]
fn a_movement_file_reads_as_a_spreadsheet_saves_it_or_gets_the_line_and_the_cause() {
    let load = |text: &str| Moves::load(saved("saved.csv", text)).map_err(|error| error.to_string());
    let european = MOVES.replace(',', ";").replace('.', ",").replace('\n', "\r\n").to_uppercase();
    assert_eq!(load(&format!("Round 3\r\n{european}")).unwrap(), load(MOVES).unwrap());
    for (from, to, message) in [
        (",yaw", ",heading", "line 1: there is no column `yaw`"),
        ("1000", "NaN", "line 4: `x` is \"NaN\", but must be a number"),
        ("0,b", "0,a", "line 3: this player is in another place at the same time"),
        ("2,a", "0,c", "it needs rows for at least two times"),
    ] {
        assert!(load(&MOVES.replace(from, to)).unwrap_err().contains(message), "{message}");
    }
}
