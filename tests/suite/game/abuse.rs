//! Floods and garbage from one client, while another plays.

use std::sync::{Arc, Mutex};

use hitreg::referee::Drawn;
use hitreg_game::protocol::ShotId;
use hitreg_game::{Client, Controls};
use hitreg_net::{SimulatedTransport, Transport, VirtualClock};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

#[test]
fn a_flood_is_counted_in_full_but_reported_at_a_limited_rate() {
    let mut duel = Duel::new(Rules::default());
    for _ in 0..128 {
        let mut server = duel.game.client(duel.target).server();
        for _ in 0..200 {
            server
                .score_request(ShotId(9), duel.shooter, Default::default(), Default::default(), Drawn::Nothing)
                .unwrap();
        }
        duel.game.tick();
    }
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
    assert_eq!(duel.game.server().refusals(duel.target).collect::<Vec<_>>(), [(Foul::UnknownShot, 128 * 200)]);
    // A burst of 512, 16 a second for two seconds, and the honest shot.
    assert!((540..=546).contains(&std::iter::from_fn(|| duel.game.server().poll_event()).count()));
}

/// Sends a mutated copy before each datagram, so that the server takes whichever of its calls still decode.
struct Mutator {
    inner: SimulatedTransport,
    dice: Pcg64Mcg,
    sent: Arc<Mutex<u64>>,
}

impl Transport for Mutator {
    fn send(&mut self, datagram: &[u8]) {
        for _ in 0..4 {
            let mut bytes = datagram.to_vec();
            for _ in 0..self.dice.random_range(1..4) {
                let at = self.dice.random_range(0..bytes.len());
                match self.dice.random_range(0..8) {
                    0 => bytes.insert(at, self.dice.random()),
                    1 => bytes.truncate(at + 1),
                    2 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
                    3 | 4 => bytes[at] = self.dice.random(),
                    _ => bytes[at] ^= 1 << self.dice.random_range(0..8),
                }
            }
            self.inner.send(&bytes);
            *self.sent.lock().unwrap() += 1;
        }
        self.inner.send(datagram);
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        self.inner.receive()
    }
}

/// Each round, four vandals join for three seconds and fire every weapon. Their server's replies are mutated too.
fn survive_mutations(messages: u64) {
    let mut duel = Duel::new(rules(|rules| rules.lethal = false));
    let sent = Arc::new(Mutex::new(0));
    let mut reasons = std::collections::BTreeSet::new();
    let weapons: Vec<String> = Rules::default().weapons.names().map(str::to_owned).collect();
    for round in (0..).take_while(|_| *sent.lock().unwrap() < messages) {
        let mut vandals: Vec<(PlayerId, Client)> = Vec::from_iter((0..4).map(|index| {
            let (client_end, server_end, _) = Link::default().connect(&VirtualClock::default(), 1);
            let mutate = |inner, sent| Mutator { inner, dice: Pcg64Mcg::seed_from_u64(round * 4 + index), sent };
            let server = duel.game.server();
            let id =
                if index == 0 { server.accept(mutate(server_end, Arc::default())) } else { server.accept(server_end) };
            server.teleport(id.unwrap(), [1000.0, 2000.0 + 200.0 * index as f32, 0.0]);
            (id.unwrap(), Client::new(Rules::default(), mutate(client_end, Arc::clone(&sent))).unwrap())
        }));
        let mut controls = Controls::default();
        (controls.aim, controls.trigger) =
            (Aim::At([1000.0, 0.0, 120.0].into()), Some(weapons[round as usize % weapons.len()].clone()));
        for tick in 0..192 {
            controls.walk.x = (tick / 20 % 3 - 1) as f32;
            for (_, client) in &mut vandals {
                client.receive(duel.game.now());
                client.send(&controls);
            }
            duel.game.tick();
        }
        let shot = duel.fire("pistol");
        duel.game.run(0.3);
        assert!(matches!(duel.game.reply(duel.shooter, shot.id), Some(Reply::Hit(_))));
        duel.game.events(duel.shooter).clear();
        vandals
            .iter()
            .for_each(|(id, _)| reasons.extend(duel.game.server().refusals(*id).map(|(reason, _)| reason.code())));
    }
    println!("{reasons:?}");
    assert!(reasons.len() >= 4, "the mutations must reach the handlers");
}

#[test]
fn mutated_messages_cause_no_panic_and_honest_shots_are_still_judged() {
    survive_mutations(40_000);
}

#[test]
#[ignore = "slow"]
fn a_million_mutated_messages() {
    survive_mutations(1_000_000);
}
