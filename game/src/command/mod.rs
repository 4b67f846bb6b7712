//! What only the `hitreg` command uses: its subcommands, and the importers behind one of them.

pub(crate) mod cli;
pub(crate) mod import;
