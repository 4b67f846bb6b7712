use hitreg_game::protocol::Ending;
use hitreg_game::{Arena, Client, Server, ServerEvent};
use hitreg_net::{Call, Connection, Delivery, Outbox, Transport, VirtualClock};

use super::*;

#[test]
fn a_client_with_other_weapons_or_rules_says_so_and_leaves() {
    let cases = [
        (Rules::default(), None),
        (rules_with_weapon("kind = 'hitscan'\ndamage = 1"), Some(Ending::WrongWeapons)),
        (
            rules(|rules| {
                rules.rig = hitreg::rig::Rig::from_toml("hitbox = [{ bone = 'head', extent = [1, 1, 1] }]").unwrap()
            }),
            Some(Ending::WrongRig),
        ),
        (rules(|rules| rules.arena = Arena::with_cover()), Some(Ending::WrongRules)),
        (rules(|rules| rules.interpolation_delay = 0.1..=0.3), Some(Ending::WrongRules)),
    ];
    for (rules, ending) in cases {
        let (client_end, server_end, _) = Link::default().connect(&VirtualClock::default(), 1);
        let mut server = Server::new(Rules::default(), 1).unwrap();
        let mut client = Client::new(rules, client_end).unwrap();
        server.accept(server_end).unwrap();
        server.catch_up(server.next_tick_at());
        client.receive(ms(0));
        server.catch_up(server.next_tick_at());
        assert_eq!((client.ending(), server.players().count()), (ending, usize::from(ending.is_none())));
    }
}

#[test]
fn a_server_of_another_version_is_named() {
    for in_datagram in [false, true] {
        let (client_end, mut server_end, _) = Link::default().connect(&VirtualClock::default(), 1);
        if in_datagram {
            server_end.send(&[7, 0, 0]);
        }
        let mut server = Connection::new(server_end);
        server
            .send(
                Call::encode(Delivery::Reliable, 0, &if in_datagram { hitreg::protocol::VERSION } else { 7 }).unwrap(),
            )
            .unwrap();
        server.flush(ms(0));
        let mut client = Client::new(Rules::default(), client_end).unwrap();
        client.receive(ms(0));
        assert_eq!(client.ending(), Some(Ending::WrongVersion(7)));
    }
}

#[test]
fn a_silent_client_times_out_on_both_ends_and_can_rejoin() {
    let mut duel = Duel::new(rules(|rules| rules.timeout = 2.0));
    duel.game.link(duel.shooter).set(Link::default().loss_percent(100.0));
    duel.game.run(1.9);
    assert_eq!(duel.game.server().poll_event(), None);
    duel.game.run(0.3);
    assert_eq!(duel.game.server().poll_event(), Some(ServerEvent::Left(duel.shooter)));
    assert!(duel.game.client(duel.shooter).ending().is_some());

    duel.shooter = duel.game.join(Link::with_ping_ms(120.0), [0.0; 3]);
    duel.game.aim_at(duel.shooter, duel.target, "head");
    duel.game.run(1.0);
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
}

#[test]
fn a_client_gives_up_on_a_server_that_never_answers() {
    let (client_end, _server_end, _) = Link::default().connect(&VirtualClock::default(), 1);
    let mut client = Client::new(Rules::default(), client_end).unwrap();
    let endings = [100_000, 114_000, 116_000].map(|now| (client.receive(ms(now)), client.ending()).1);
    assert_eq!(endings, [None, None, Some(Ending::TimedOut)]);
}

#[test]
fn a_match_holds_512_characters() {
    let mut server = Server::new(Rules::default(), 1).unwrap();
    assert_eq!((0..600).filter(|_| server.add_target([0.0; 3]).is_ok()).count(), 512);
}

#[test]
fn ticks_that_catch_up_after_a_hitch_do_not_delay_later_shots() {
    let mut duel = Duel::new(Rules::default());
    duel.game.freeze(duel.shooter, ms(500));
    duel.game.run(0.5);
    // Its clock is ahead of the harness's by an offset that we find from its estimate of the server's.
    let now = duel.game.now().as_secs_f64();
    let client = duel.game.client(duel.shooter);
    let own = Duration::from_secs_f64(now - client.connection().clock().peer_time(ms(0)).unwrap());
    for _ in 0..32 {
        client.receive(own);
        client.send(&Default::default());
    }
    duel.game.run(0.5);
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
}

#[test]
fn a_banned_address_is_kicked_as_it_joins_and_the_mode_never_hears_of_it() {
    use hitreg_game::{Client, Controls, GameMode, Match, Server};
    use hitreg_net::{SimulatedTransport, Transport, VirtualClock};

    struct From(&'static str, SimulatedTransport);
    impl Transport for From {
        fn send(&mut self, datagram: &[u8]) {
            self.1.send(datagram);
        }
        fn receive(&mut self) -> Option<Vec<u8>> {
            self.1.receive()
        }
        fn peer_address(&self) -> Option<std::net::SocketAddr> {
            self.0.parse().ok()
        }
    }
    struct Bouncer(u32);
    impl GameMode for Bouncer {
        fn on_spawn(&mut self, game: &mut Match, player: PlayerId) {
            self.0 += 1;
            if player.0 < 2 {
                game.set_banned(game.address(player).unwrap(), true);
                game.kick(player, "test");
            }
        }
    }

    let clock = VirtualClock::default();
    let mut server = Server::new(Rules::default(), 1).unwrap();
    server.set_mode(Bouncer(0));
    let stays = |server: &mut Server, address| {
        let (near, far, _) = Link::default().connect(&clock, 1);
        let player = server.accept(From(address, far)).unwrap();
        let mut client = Client::new(Rules::default(), near).unwrap();
        for _ in 0..5 {
            clock.advance_to(server.next_tick_at());
            server.catch_up(clock.now());
            client.receive(clock.now());
            client.send(&Controls::default());
        }
        assert_eq!(client.ending(), server.health(player).is_none().then_some(Ending::Kicked));
        client.ending().is_none()
    };
    let first = ["192.0.2.1:1", "[2001:db8::1]:1"];
    let again = ["192.0.2.1:2", "[::ffff:192.0.2.1]:3", "[2001:db8::2]:1"];
    assert!(first.into_iter().chain(again).all(|address| !stays(&mut server, address)));
    assert!(stays(&mut server, "192.0.2.2:1") && stays(&mut server, "[2001:db8:0:1::1]:1"));
    server.set_banned([192, 0, 2, 1].into(), false);
    assert!(stays(&mut server, "192.0.2.1:1"));
    assert_eq!(server.mode::<Bouncer>().unwrap().0, 5);
}
