//! The `hitreg` command.
#![warn(clippy::print_stdout, clippy::print_stderr, reason = "those macros panic when the stream is full")]

mod announce;
mod barrage;
mod bones;
mod bot;
mod check;
mod choices;
mod explain;
mod files;
mod filters;
mod flags;
mod hunt;
mod import;
mod interrupt;
mod keeping;
mod level;
mod log;
mod output;
mod range;
mod scores;
mod serve;
mod spooler;
mod ttk;

use std::error::Error;
use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Server-side lag compensation for shooters
#[derive(Parser)]
#[command(name = "hitreg", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Range(Box<range::Arguments>),
    Hunt(Box<hunt::Arguments>),
    Ttk(ttk::Arguments),
    Check(check::Arguments),
    Explain(explain::Arguments),
    Serve(Box<serve::Arguments>),
    Bot(Box<bot::Arguments>),
    Bones(bones::Arguments),
    Import(import::Arguments),
}

type Outcome = Result<(), Box<dyn Error>>;

/// The binary's `main`. It is not part of the API.
pub fn run_command() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Range(arguments) => range::run(&arguments),
        Command::Hunt(arguments) => match hunt::run(&arguments) {
            Ok(code) => return code,
            Err(error) => Err(error),
        },
        Command::Ttk(arguments) => ttk::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Bot(arguments) => bot::run(&arguments),
        Command::Bones(arguments) => bones::run(&arguments),
        Command::Import(arguments) => import::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let output_error = error.downcast_ref::<io::Error>().map(io::Error::kind);
    // The reader has all that it wants, as with `| head`.
    if output_error == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    output::aside("error", &error.to_string());
    ExitCode::from(if output_error.is_some() { 1 } else { 2 })
}
