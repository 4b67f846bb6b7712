//! Sizes past which input is refused.

/// The largest magnitude of a coordinate, extent or velocity, in your world's units.
pub const MAX_COORDINATE: f32 = 1e9;
/// The most hitboxes in one layout.
pub const MAX_HITBOXES: usize = 128;
/// The most pellets in one shotgun request, and the most victims that it may name.
pub const MAX_PELLETS: usize = 256;
/// The most weapons that two ends share.
pub(crate) const MAX_WEAPONS: usize = 256;
/// The most hits of one shot between two ends, so that its reply fits one call.
pub(crate) const MAX_STRIKES: usize = 48;
/// The nearest victims of one swing or blast that are hurt.
pub(crate) const MAX_VICTIMS: usize = 40;
/// The centimetres ahead of the muzzle at which a weapon file measures scatter.
pub const SCATTER_DISTANCE: f32 = 800.0;
/// The most steps in one projectile path.
pub const MAX_PROJECTILE_STEPS: u32 = 4096;
/// The most snapshots that one command can acknowledge. Of more, the last ones count.
pub const MAX_ACKNOWLEDGED: usize = 128;
/// The longest history window, in seconds.
pub const MAX_WINDOW_SECONDS: f64 = 60.0;
/// The longest history window, in ticks.
pub(crate) const MAX_WINDOW_TICKS: u32 = 8192;

/// False for NaN too.
#[inline]
pub(crate) fn in_range(vector: &nalgebra::Vector3<f32>) -> bool {
    (vector.x.abs() <= MAX_COORDINATE) & (vector.y.abs() <= MAX_COORDINATE) & (vector.z.abs() <= MAX_COORDINATE)
}
