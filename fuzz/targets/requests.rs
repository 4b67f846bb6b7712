//! Any calls from a client that is in play. Each is a byte for its number and a shot to fire first, a byte of length,
//! then its arguments.
#![no_main]

use hitreg_game::{Harness, Link, Rules};
use hitreg_net::{Call, Delivery};
use serde::ser::{Serialize, SerializeTuple, Serializer};

/// Encodes as these very bytes.
struct Raw<'a>(&'a [u8]);

impl Serialize for Raw<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

thread_local!(static RULES: Rules = Rules::default());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&switches, mut rest)) = data.split_first() else { return };
    let mut rules = RULES.with(Rules::clone);
    // With checks off, a forged number reaches the rewind itself.
    let (checks, is_on) = (&mut rules.checks, |bit: u8| switches >> bit & 1 == 1);
    (checks.view, checks.muzzle, checks.scatter, checks.projectile, checks.weapon) = (is_on(0), is_on(1), is_on(2), is_on(3), is_on(4));
    (rules.audit_shots, rules.cover_limit) = (is_on(5), is_on(6).then_some(0.1));
    let mut game = Harness::new(rules, 1).unwrap();
    let player = game.join(Link::default(), [0.0; 3]);
    game.server().add_target([200.0, 0.0, 0.0]).unwrap();
    game.controls(player).claim_by_hand = true;
    game.run(0.2);

    while let [number, length, after @ ..] = rest {
        let arguments;
        (arguments, rest) = after.split_at(after.len().min((*length).into()));
        game.fire(player, ["none", "pistol", "shotgun", "rifle"][usize::from(number >> 6)]).ok();
        game.client(player).server().0.send(Call::encode(Delivery::Reliable, number % 4, &Raw(arguments)).unwrap()).ok();
    }
    game.run(0.1);
    assert!(game.server().position(player).is_none_or(|feet| feet.iter().all(|part| part.is_finite())));
});
