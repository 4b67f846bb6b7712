//! Clients that store their shots up, or hide how distant they are.

use hitreg_game::ServerEvent;
use hitreg_net::{Transport, VirtualClock};

use super::*;

/// Both ways for a shot to be judged in the present. The link's round trip is 120 ms.
const IN_THE_PRESENT: [(bool, Option<f64>); 2] = [(true, None), (false, Some(0.05))];

/// The shooter aims along X, holds a trigger that fires ten times a second, and has just cut its uplink.
fn with_uplink_cut((opt_out, max_ping): (bool, Option<f64>)) -> Duel {
    let mut rules = rules_with_weapon("kind = 'hitscan'\ndamage = 1");
    rules.max_ping = max_ping;
    rules.respawn_delay = 60.0;
    let mut duel = Duel::new(rules);
    let mut link = Link::with_ping_ms(120.0);
    link.up.loss = 1.0;
    duel.game.link(duel.shooter).set(link);
    let controls = duel.game.controls(duel.shooter);
    controls.aim = Aim::At([1000.0, 0.0, 130.0].into());
    controls.opt_out = opt_out;
    controls.trigger = Some("custom".into());
    duel
}

fn restore_uplink(duel: &mut Duel) {
    duel.game.controls(duel.shooter).trigger = None;
    duel.game.link(duel.shooter).set(Link::with_ping_ms(120.0));
}

#[test]
fn of_ten_seconds_of_stored_shots_only_those_of_the_last_half_second_are_judged() {
    for way in IN_THE_PRESENT {
        let mut duel = with_uplink_cut(way);
        duel.game.server().teleport(duel.target, [1000.0, 500.0, 0.0]);
        duel.game.run(9.9);
        duel.game.server().teleport(duel.target, [1000.0, 0.0, 0.0]);
        duel.game.run(0.1);
        restore_uplink(&mut duel);
        let hits = 100.0 - duel.health();
        assert!((1.0..=5.0).contains(&hits), "{way:?}: {hits}");
    }
}

#[test]
fn stored_shots_are_no_trade_for_one_who_has_been_dead_for_seconds() {
    for way in IN_THE_PRESENT {
        let mut duel = with_uplink_cut(way);
        duel.game.aim_at(duel.target, duel.shooter, "head");
        duel.game.run(2.0);
        duel.game.fire(duel.target, "sniper").unwrap();
        duel.game.run(2.5);
        assert_eq!(duel.game.server().health(duel.shooter), Some(0.0));
        restore_uplink(&mut duel);
        assert_eq!(duel.health(), 100.0, "{way:?}");
    }
}

#[test]
fn a_distant_player_who_is_judged_in_the_present_can_still_play() {
    let mut rules = rules_with_weapon("kind = 'hitscan'\ndamage = 1");
    rules.max_ping = Some(0.2);
    let mut duel = Duel::over(Link::with_ping_ms(900.0).jitter_ms(30.0).loss_percent(5.0), rules);
    duel.game.run(2.0);
    duel.game.controls(duel.shooter).trigger = Some("custom".into());
    duel.game.run(3.0);
    duel.game.controls(duel.shooter).trigger = None;
    assert_eq!((duel.health(), duel.refusals()), (70.0, vec![]));
}

/// Says that it held each ping for 200 ms, which is the whole round trip.
struct HeldPongs<T>(T);

impl<T: Transport> Transport for HeldPongs<T> {
    fn send(&mut self, datagram: &[u8]) {
        let after_number = |at: usize| at + [1, 3, 5, 9][usize::from(datagram[at].saturating_sub(250))];
        // Past the version, the serial and two sequence numbers.
        let flags = after_number(1) + 4;
        if datagram[flags] & 2 == 0 {
            return self.0.send(datagram);
        }
        let held = after_number(after_number(after_number(flags + 1)));
        self.0.send(&[&datagram[..held], &[252], &200_000_u32.to_le_bytes(), &datagram[after_number(held)..]].concat());
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        self.0.receive()
    }
}

#[test]
fn max_ping_applies_to_a_client_that_says_it_held_each_pong_for_the_whole_round_trip() {
    let clock = VirtualClock::default();
    let rules = rules(|rules| rules.max_ping = Some(0.1));
    let (client_end, server_end, _) = Link::with_ping_ms(200.0).connect(&clock, 1);
    let mut server = hitreg_game::Server::new(rules.clone(), 1).unwrap();
    let mut client = hitreg_game::Client::new(rules, HeldPongs(client_end)).unwrap();
    let shooter = server.accept(server_end).unwrap();
    server.teleport(shooter, [0.0; 3]);
    let mut controls = hitreg_game::Controls::default();
    controls.aim = Aim::AtHitbox(server.add_target([1000.0, 0.0, 0.0]).unwrap(), 0);
    for tick in 0..256 {
        clock.advance_to(server.next_tick_at());
        server.catch_up(server.next_tick_at());
        controls.trigger = (tick == 200).then(|| "pistol".into());
        client.receive(clock.now());
        client.send(&controls);
    }
    let Some(ServerEvent::Judged { rewound, .. }) = server.poll_event() else { panic!() };
    // The newest frame is one tick old.
    assert_eq!(rewound, Some(1.0 / 64.0));
}
