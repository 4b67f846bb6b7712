//! Unreal's conventions: X forward, Y right, Z up, centimetres and degrees.
//!
//! They follow the engine's public source and documentation; nothing here was run in Unreal.
//!
//! # The component's names
//!
//! | Unreal | Here |
//! |---|---|
//! | `ULagCompensationComponent` | `LagCompensation`, a hecs component |
//! | `HitCollisionBoxes`, `SetupCollisionBoxes` | `Layout` of `Hitbox`, or a `Rig` |
//! | `FFramePackage`, `FBoxInformation`, `FrameHistory` | `FramePackage`, `BoxInformation`, `LagCompensation::frames` |
//! | `MaxRecordTime` | `Settings::max_record_time` |
//! | `TickComponent`, `SaveFramePackage` | `Timeline::record`, once for the whole world |
//! | `GetFrameToCheck`, `FrameInterpolation` | `Past::sample` |
//! | `MoveBoxes`, `ResetBoxes`, `EnableCharacterMeshCollision` | `Timeline::rewind`, a guard; `LagCompensation::with_mesh` |
//! | `ConfirmHit`, `ProjectileConfirmHit`, `ShotgunConfirmHit` | `Rewind::confirm_hit`, `confirm_projectile`, `confirm_shotgun` |
//! | `FServerSideRewindResult`, `FShotgunServerSideRewindResult` | `Verdict`, `ShotgunVerdict::counts` |
//! | `PredictProjectilePath` | `Ballistics::path`, with its defaults in `Ballistics::UNREAL`. A gravity of 0 means none, not the world's. |
//! | `TraceEndWithScatter` | `referee::Armoury::fire`, which is seeded so that the server can repeat it; `scatter` in the weapon file |
//! | `FRotator`, `FVector_NetQuantize` | `unreal::Rotator`, `unreal::NetQuantize` |
//! | `GetServerTime`, `SingleTripTime` | `ClockSync::peer_time`, `single_trip_time` |
//! | `bUseServerSideRewind`, `ApplyDamage` | `server_side_rewind` in the weapon file, `protocol::Damage` |
//!
//! # Deliberate differences
//!
//! Copies of the component differ. In the first column, "Party" marks a fault that is only in the copy in the game
//! Deathmatch Party. "Both" marks one that is also in the course's copy, which most projects use.
//!
//! | Copy | The original | Here | Why it matters |
//! |---|---|---|---|
//! | Party | The frame search ends on the oldest frames, and a fraction of 0 gives the younger one. | The two frames around the time are blended. | That is what was drawn. |
//! | Party | An old or NaN time, a history of one frame, or a shotgun hit with no head pellet crashes. | Each gets a `Refusal` or a verdict. | A client must not be able to stop the server. |
//! | Both | The head is tested alone first, and a pellet can count twice. | The nearest thing wins. | A ray through the chest is no headshot. |
//! | Both | Shotgun damage comes from the victim's weapon. Party's copy also swaps that of the head and the body. | It comes from the weapon that fired. | Damage should not depend on what the victim holds. |
//! | Party | A bullet can do damage by its claim and by the server's own copy. | A shot is claimed or traced, never both. | It would count twice. |
//! | Both | A projectile's reach is tied to the history's length. | With a stream of commands, each step is traced as its command arrives. | A flight can outlast the window. |
//! | Both | The client traces the mesh from its exact muzzle, and the server traces boxes from a rounded one. | Both ends trace the same boxes along the same line. | Otherwise edges disagree. |
//! | Both | Time is an `f32`, one late ping skews the clock, and the interpolation delay is ignored. | Time is an `f64`, the clock is filtered, and shots name views. | Each of those faults loses hits. |
//! | Both | Corpses can be killed again, and a reset turns their collision on and compounds scale. | The dead are left out, and the live world is only read. | A rewind must leave no trace. |
//! | Both | A victim who is listed twice is damaged twice, and teleports are blended. | Each pellet counts once, and a teleport is a break. | Both count hits that nobody made. |
//! | Both | Walls, muzzle, ammunition, rate, repeats and time are never checked. | The referee checks them all. | A modified client could claim any hit. |

mod quantize;
mod rotator;

pub use quantize::{NetQuantize, NetQuantize10, NetQuantize100, NetQuantizeNormal, Quantized};
pub use rotator::Rotator;
