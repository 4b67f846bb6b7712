//! The settings of a match, which the server and its clients share.

mod checks;
mod refereeing;
mod rewind_by;
mod settings;
mod validation;

pub use checks::Checks;
pub use rewind_by::RewindBy;
pub(crate) use settings::MAX_HEALTH;
pub use settings::Rules;
pub use validation::RulesError;
