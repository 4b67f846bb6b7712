//! The built-in kinds. Each file has one, with the keys that it reads.

mod hitscan;
mod melee;
mod projectile;
mod shotgun;

use hitreg::FileError;
use hitreg::internal::Keys;

use super::kind::AnyKind;
use super::profile::Profile;

/// Reads a kind's own keys, given the weapon's `damage`.
pub(super) type ReadKind = fn(&mut Keys, f32) -> Result<AnyKind, FileError>;

pub(super) const BUILT_IN: &[(&str, ReadKind)] =
    &[("hitscan", hitscan::read), ("shotgun", shotgun::read), ("projectile", projectile::read), ("melee", melee::read)];

/// The nearest victims of one swing or blast that are hurt.
const MAX_VICTIMS: usize = 40;

fn range(keys: &mut Keys) -> Result<f32, FileError> {
    Ok(keys.number("range", 100.0..=1e6)?.map_or(Profile::USUAL_RANGE, |range| range as f32))
}
