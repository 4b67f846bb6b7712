//! `hitreg bot`.

use std::net::SocketAddr;

use hitreg_net::quic::Fingerprint;

use super::choices::{METHODS, one_of};
use super::flags::{self, BotFlags, Course, MatchFlags, SecretFlags};
use super::scores::Scoreboard;
use super::{Outcome, interrupt, output};
use crate::RewindBy;
use crate::lab::range::{Range, Remote};

/// Have bots join a real server, and count how often it agrees with them
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Arguments {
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
    #[arg(long, value_name = "METHOD", value_parser = one_of(METHODS), ignore_case = true, default_value = "snapshots")]
    rewind_by: RewindBy,
    #[command(flatten)]
    shared: MatchFlags,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let mut range = Range::default();
    let Course { links, title, trace, .. } = arguments.bots.apply(&mut range, [0.0; 3])?;
    let remote = Remote {
        address: arguments.address,
        fingerprint: arguments.fingerprint,
        secret: arguments.secret.read()?,
        must_leave: interrupt::has_come,
    };
    range.rules.rewind_by = arguments.rewind_by;
    let from_file = arguments.shared.apply(&mut range.rules)?;
    let weapons = arguments.bots.weapons(&range.rules, from_file.unwrap_or(vec!["smg".to_owned()]))?;

    let mut board = Scoreboard::new(range.shots * (weapons.len() * links.len()) as u64, arguments.bots.json)?;
    board.trace = trace;
    interrupt::catch()?;
    let runs = weapons.iter().flat_map(|weapon| links.iter().map(move |link| (weapon, link)));
    for (weapon, link) in runs.take_while(|_| !interrupt::has_come()) {
        range.link = link.clone();
        let run = |progress: &mut dyn FnMut(u64)| range.run_against(&remote, weapon, progress);
        board.add(|progress| run(progress).map_err(|error| format!("{}: {error}", remote.address)))?;
    }
    if interrupt::has_come() {
        output::aside("note", "interrupted: the bots have left, and hits that had no reply yet are not counted");
    }
    board.finish(&format!("{title} added"))
}
