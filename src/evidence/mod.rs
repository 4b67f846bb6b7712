//! What a shot was judged on, as plain data to store and show. See [`Past::evidence`](crate::Past::evidence).

mod data;
mod gather;

pub use data::{Body, Closest, Evidence, Part, Posture};
