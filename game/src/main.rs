//! The `hitreg` command. It lives in the library, so that what only it needs can stay private.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    hitreg_game::run_command()
}
