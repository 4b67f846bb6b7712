//! The settings of a match, which the server and its clients share.

mod settings;
mod validation;

pub(crate) use settings::MAX_HEALTH;
pub use settings::Rules;
pub use validation::RulesError;
