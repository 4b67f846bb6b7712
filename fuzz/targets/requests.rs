//! Calls from a client that is in play. The first byte picks an honest call for a shot that has just been fired, and
//! the rest is laid over its bytes, so that most inputs get past decoding and name a real shot.
#![no_main]

use std::cell::{RefCell};

use hitreg_game::protocol::{PlayerId};
use hitreg_game::{Harness, Link, Rules};
use hitreg_net::{Call, Delivery};
use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};
use serde::ser::{Serialize, SerializeTuple, Serializer};

const WEAPONS: &str = "weapon = [
    { name = 'ray', kind = 'hitscan', damage = 1, fire_delay = 0 },
    { name = 'ball', kind = 'projectile', damage = 1, fire_delay = 0, speed = 15000, lifetime = 0.1 },
    { name = 'rays', kind = 'shotgun', damage = 1, fire_delay = 0, pellets = 3 },
]";
/// Starting a match costs far more than an input, so each serves this many.
const INPUTS_A_MATCH: u32 = 500;

/// Encodes as these very bytes.
struct Raw(Vec<u8>);

impl Serialize for Raw {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(usize::MAX, Raw(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Raw {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("bytes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<Self, A::Error> {
        Ok(Raw(std::iter::from_fn(|| bytes.next_element::<u8>().ok().flatten()).collect()))
    }
}

fn bytes_of(arguments: &impl Serialize) -> Vec<u8> {
    Call::encode(Delivery::Reliable, 0, arguments).unwrap().arguments::<Raw>("raw").unwrap().0
}

fn new_match(inputs: u32) -> (Harness, PlayerId, PlayerId) {
    let mut rules = Rules::default();
    let is_checked = inputs / INPUTS_A_MATCH % 2 == 0;
    rules.weapons.add(WEAPONS).unwrap();
    // With checks off, a forged number reaches the rewind itself.
    let checks = &mut rules.checks;
    [checks.view, checks.muzzle, checks.scatter, checks.projectile, checks.weapon, checks.speed] = [is_checked; 6];
    (rules.lethal, rules.cover_limit) = (false, Some(0.1));
    let mut game = Harness::new(rules, 1).unwrap();
    let player = game.join(Link::default(), [0.0; 3]);
    let target = game.server().add_target([200.0, 0.0, 0.0]).unwrap();
    game.controls(player).claim_by_hand = true;
    game.run(0.2);
    (game, player, target)
}

thread_local!(static MATCH: RefCell<(u32, (Harness, PlayerId, PlayerId))> = RefCell::new((0, new_match(0))));

libfuzzer_sys::fuzz_target!(|data: &[u8]| MATCH.with_borrow_mut(|(inputs, current)| {
    let Some((&choice, noise)) = data.split_first() else { return };
    *inputs += 1;
    let number = choice % 4;
    let weapon = ["ray", "ray", "ball", "rays"][usize::from(choice % 4)];
    let fired = current.0.fire(current.1, weapon).ok().filter(|_| *inputs % INPUTS_A_MATCH != 0);
    let Some(shot) = fired else { return *current = new_match(*inputs) };
    let game = &mut current.0;
    let player = current.1;
    let target = current.2;
    let mut bytes = match number {
        0 => Vec::new(),
        1 => bytes_of(&(shot.id, target, shot.trace_start, shot.hit_locations[0], shot.hit_time)),
        2 => bytes_of(&(shot.id, target, shot.trace_start, shot.initial_velocity, 0, shot.hit_time)),
        _ => bytes_of(&(shot.id, vec![target], shot.trace_start, shot.hit_locations, shot.hit_time)),
    };
    bytes.resize(bytes.len().max(noise.len().min(1000)), 0);
    bytes.iter_mut().zip(noise).for_each(|(byte, noise)| *byte ^= noise);
    game.client(player).server().0.send(Call::encode(Delivery::Reliable, number, &Raw(bytes)).unwrap()).ok();
    assert!(game.server().position(player).is_none_or(|feet| feet.iter().all(|part| part.is_finite())));
    // A command that the client did not count puts its shots out of step.
    if number == 0 && game.server().refusals(player).any(|(reason, count)| reason.code() == "unknown-shot" && count > 100) {
        *current = new_match(*inputs);
    }
}));
