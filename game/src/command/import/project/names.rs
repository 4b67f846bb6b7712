//! What authors call each value of a weapon, with the likeliest name first.

pub(super) type Names = &'static [&'static str];

pub(super) const DAMAGE: Names =
    &["Damage", "BaseDamage", "BodyDamage", "WeaponDamage", "HitDamage", "DamageAmount", "DefaultDamage"];
pub(super) const HEAD_DAMAGE: Names = &["HeadShotDamage", "HeadDamage"];
pub(super) const HEAD_MULTIPLIER: Names =
    &["HeadShotMultiplier", "HeadShotDamageMultiplier", "HeadDamageMultiplier", "HeadMultiplier", "Zone.WeakSpot"];
pub(super) const RANGE: Names = &[
    "MaxRange",
    "WeaponRange",
    "MaxDamageRange",
    "Range",
    "TraceRange",
    "FireRange",
    "TraceDistance",
    "TraceMaxDistance",
    "MaxTraceDistance",
    "TraceLength",
];
pub(super) const FALLOFF_CURVE: &str = "DistanceDamageFalloff";
pub(super) const PELLETS: Names =
    &["NumberOfPellets", "NumPellets", "PelletCount", "NumOfPellets", "ProjectileCount", "BulletsPerCartridge"];
pub(super) const PROJECTILE: Names = &["ProjectileClass"];
pub(super) const REWINDS: Names = &["bUseServerSideRewind", "bUseLagCompensation", "bUseSSR"];

pub(super) const DELAY: Names =
    &["FireDelay", "FireInterval", "TimeBetweenShots", "ShotDelay", "FireDelayTimeSecs", "RefireTime", "FireCooldown"];
/// These do not tell their unit.
pub(super) const RATE: Names =
    &["RoundsPerMinute", "RPM", "RateOfFire", "FireRate", "AutoFireRate", "AutomaticFireRate", "ShotsPerSecond"];
pub(super) const AUTOMATIC: Names = &["bAutomatic", "bAutomaticFireMode", "bIsAutomatic", "bAutomaticFire"];
pub(super) const FIRE_MODE: Names = &["DefaultFireMode.TagName", "FireMode", "FireType", "FireMode.TagName"];
pub(super) const BURST_SHOTS: Names = &["BurstFireCount", "BurstCount", "ShotsPerBurst"];
pub(super) const BURST_DELAY: Names = &["BurstFireInterval", "BurstFireDelay", "BurstDelay"];
pub(super) const MAGAZINE: Names = &[
    "MagCapacity",
    "MagazineCapacity",
    "MagazineSize",
    "MagSize",
    "ClipSize",
    "ClipCapacity",
    "AmmoPerClip",
    "MaxClipAmmo",
    "MaxPrimaryClipAmmo",
    "DefaultAmmo.Bullets",
];
pub(super) const ENDLESS_MAGAZINE: Names = &["bInfiniteClip"];
pub(super) const RELOAD: Names = &["ReloadTime", "ReloadDuration"];

pub(super) const SCATTERS: Names = &["bUseScatter", "bUseSpread", "bScatter"];
pub(super) const SCATTER: Names = &["SphereRadius", "SpreadRadius", "ScatterRadius", "ScatterSphereRadius"];
pub(super) const SCATTER_AT: Names =
    &["DistanceToSphere", "SpreadTraceDistance", "ScatterDistance", "DistanceToScatterSphere"];
/// These are in degrees.
pub(super) const SPREAD: Names = &[
    "WeaponSpread",
    "BulletSpread",
    "BulletsSpread",
    "BaseSpread",
    "SpreadAngle",
    "HeatToSpreadCurve.EditorCurveData.Keys.0.Value",
    "Spread",
];
pub(super) const SPREAD_STEP: Names = &["FiringSpreadIncrement"];
pub(super) const SPREAD_GAIN: Names = &["FiringSpreadMax"];

pub(super) const SPEED: Names = &["InitialSpeed", "ProjectileSpeed", "MuzzleVelocity", "BulletSpeed", "Speed"];
/// A weapon's plain `Speed` may be anything.
pub(super) const SPEED_IN_WEAPON: Names = &["InitialSpeed", "ProjectileSpeed", "MuzzleVelocity", "BulletSpeed"];
pub(super) const FUSE: Names = &["DestroyTime", "FuseTime", "ExplodeTime", "ExplosionDelay"];
pub(super) const BLAST_INNER: Names = &["DamageInnerRadius"];
pub(super) const BLAST_OUTER: Names = &["DamageOuterRadius", "DamageRadius", "ExplosionRadius", "BlastRadius"];

/// Words in the name of a value that may bear on a hit.
pub(super) const OF_HITS: Names = &[
    "damage", "spread", "scatter", "recoil", "range", "radius", "speed", "delay", "rate", "ammo", "clip", "reload",
    "falloff", "penetr", "bounc", "homing", "life", "fuse", "burst", "pellet", "charge", "shot", "gravity", "force",
];
/// Words in the name of one that bears only on what is shown or heard.
pub(super) const OF_LOOKS: Names = &[
    "debug",
    "zoom",
    "fov",
    "crosshair",
    "reticle",
    "sound",
    "shake",
    "anim.",
    "mesh",
    "tick.",
    "gcn",
    "current",
    "icon",
    "decal",
    "impact",
    "cost",
    "last",
];
