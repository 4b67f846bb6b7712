//! The C interface to [`hitreg`]. Its API is `include/hitreg.h`, whose first comment is the contract that every function
//! here relies on. Rust programs use `hitreg` itself.
#![deny(clippy::undocumented_unsafe_blocks)]
#![expect(missing_debug_implementations, reason = "no Rust program uses these types")]
#![doc(hidden)]

// The header follows this order, so blank lines keep rustfmt from sorting it.
pub mod status;

pub mod space;

pub mod time;

pub mod layout;

pub mod world;

pub mod characters;

pub mod walls;

pub mod names;

pub mod stage;

pub mod game;

pub mod server;

pub mod client;

pub mod viewpoint;

pub mod impact;

pub mod confirm;

pub mod queries;

pub mod rulebook;

pub mod referee;

pub mod triggers;

pub mod claims;

pub mod drawing;
pub mod flights;

pub mod playback;

pub mod armoury;

pub mod record;

pub mod notes;

pub mod arguments;
mod c_text;
mod object;
