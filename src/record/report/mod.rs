//! One HTML page about many shots.

mod detail;
mod level;
mod page;
mod statistics;

pub use page::Report;
