//! Reading users' CSV and JSON, with the place of any fault.

pub(crate) mod csv_table;
pub(crate) mod json;
