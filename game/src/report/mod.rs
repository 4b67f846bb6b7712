//! One HTML page about many shots.

mod detail;
mod page;
mod statistics;

pub(crate) use page::Report;
