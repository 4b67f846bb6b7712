//! A change of movement that a player asks for, and that both ends predict.

use hitreg::nalgebra::Vector3;

/// Something that a player does to their own movement, such as a dash. Put it in [`Rules::abilities`](crate::Rules::abilities),
/// and name it in [`Controls::ability`](crate::Controls::ability). It starts at once on their screen, with no correction.
///
/// ```
/// use hitreg_game::hitreg::nalgebra::Vector3;
/// use hitreg_game::{Ability, Rules};
///
/// let mut rules = Rules::default();
/// rules.abilities.push(Ability::new("double jump", 1.0, |runner| Vector3::z() * (420.0 - runner.velocity.z)));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ability {
    /// What controls call it. Names ignore ASCII case.
    pub name: String,
    /// The seconds from one use to the next, which the referee counts in commands.
    pub cooldown: f64,
    /// Returns the velocity to add, as for [`Match::push`](crate::Match::push). Both ends run it, and run it again to
    /// correct a prediction, so it must depend on nothing but its argument.
    pub push: fn(&Runner) -> Vector3<f32>,
}

/// A player who uses an [`Ability`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Runner {
    /// The level unit vector in which they walk, or in which they face if they stand still.
    pub heading: Vector3<f32>,
    /// The unit vector in which they look.
    pub aim: Vector3<f32>,
    /// Their velocity from jumps, falls and pushes, without their walking.
    pub velocity: Vector3<f32>,
    /// Whether they stand on something.
    pub is_grounded: bool,
}

impl Ability {
    /// An ability of your own.
    pub fn new(name: &str, cooldown: f64, push: fn(&Runner) -> Vector3<f32>) -> Self {
        Self { name: name.to_owned(), cooldown, push }
    }

    /// `dash`, which adds 1,200 cm/s along the heading every 2 s. On the ground that is about 3.6 m.
    pub fn dash() -> Self {
        Self::new("dash", 2.0, |runner| runner.heading * 1200.0)
    }
}
