//! The built-in kinds. Each has a file, with the keys that it reads.

mod blast;
mod hitscan;
mod homing;
mod melee;
mod projectile;
mod shotgun;

use hitreg::FileError;
use hitreg::files::Keys;

use super::kind::AnyKind;
use super::mistakes::centimetres;
use super::profile::Profile;

/// Reads a kind's own keys, given the weapon's `damage`.
pub(super) type ReadKind = fn(&mut Keys, f32) -> Result<AnyKind, FileError>;

pub(super) const BUILT_IN: &[(&str, ReadKind)] =
    &[("hitscan", hitscan::read), ("shotgun", shotgun::read), ("projectile", projectile::read), ("melee", melee::read)];

/// The nearest victims of one swing or blast that are hurt.
const MAX_VICTIMS: usize = 40;

fn range(keys: &mut Keys) -> Result<f32, FileError> {
    Ok(centimetres(keys, "range", 100.0..=1e6, 1000.0)?.map_or(Profile::USUAL_RANGE, |range| range as f32))
}
