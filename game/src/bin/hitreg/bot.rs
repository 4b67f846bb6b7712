//! `hitreg bot`.

use std::net::SocketAddr;

use hitreg_game::RewindBy;
use hitreg_game::range::{Range, Remote};
use hitreg_net::quic::Fingerprint;

use crate::Outcome;
use crate::flags::{self, BotFlags, MatchFlags, SecretFlags};
use crate::scores::Scoreboard;

/// Have bots join a real server, and count how often it agrees with them
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Arguments {
    /// Where the server listens, such as 127.0.0.1:7777
    #[arg(value_parser = flags::address)]
    address: SocketAddr,
    /// As the server printed it
    #[arg(long, value_name = "HEX")]
    fingerprint: Fingerprint,
    #[command(flatten)]
    secret: SecretFlags,
    #[command(flatten)]
    bots: BotFlags,
    /// The server's method
    #[arg(long, value_name = "METHOD", ignore_case = true, default_value_t)]
    rewind_by: RewindBy,
    #[command(flatten)]
    shared: MatchFlags,
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let (mut range, mut remote) = (Range::default(), Remote::new(arguments.address, arguments.fingerprint));
    let (links, title) = arguments.bots.apply(&mut range, [0.0; 3])?;
    (remote.secret, range.rules.rewind_by) = (arguments.secret.read()?, arguments.rewind_by);
    let from_file = arguments.shared.apply(&mut range.rules)?;
    let weapons = arguments.bots.weapons(&range.rules, from_file.unwrap_or(vec!["smg".to_owned()]))?;

    let mut board = Scoreboard::new(range.shots * (weapons.len() * links.len()) as u64, arguments.bots.json)?;
    for weapon in &weapons {
        for link in &links {
            range.link = link.clone();
            let run = |progress: &mut dyn FnMut(u64)| range.run_against(&remote, weapon, progress);
            board.add(|progress| run(progress).map_err(|error| format!("{}: {error}", remote.address)))?;
        }
    }
    board.finish(&format!("{title} added"))
}
