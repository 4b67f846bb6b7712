//! `hitreg range`.

use std::path::PathBuf;
use std::time::Duration;

use hitreg::record::ShotRecord;

use super::Outcome;
use super::choices::{CHEATS, METHODS, one_of};
use super::files::Files;
use super::flags::{BotFlags, Course, MatchFlags, ServerFlags, chosen_weapons, up_to};
use super::keeping::{Recorder, ReportFlags};
use super::scores::Scoreboard;
use crate::lab::range::{Armament, Cheat, Moves, Range};
use crate::{Ability, RewindBy};

/// Have bots shoot at each other over a simulated network, and count how often the server agrees
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(after_long_help = "\
Keys of --json:
  shots            Trigger pulls. The other keys count bullets or pellets.
  seen_hits        Hits on the shooter's screen: the sum of confirmed, wrong_box, lost and gone
  ruled_out        Those of the lost that the game meant to refuse, such as a dead shooter's
  phantom          Misses on the screen that hit on the server. The range traces every shot to find these.
  splash           Victims of blasts, which no other count includes
  kills            How often one bot's damage to one victim added up to full health. A break of over 2.5 s, besides
                   the weapon's own waits, starts the count again. A death that several bots share is nobody's.
  time_to_kill_s   The median time that this took from the first hit, with any charge. With no kill it is projected.
  deaths, trades   With --deathmatch: deaths, and hits that counted after their shooter's death
  behind_cover     Hits whose victim was hidden when they arrived, with longest_behind_cover_ms
  bytes_up         Bytes a second from each client, and in bytes_down to each, without UDP and QUIC headers
  riding           Seen hits whose shooter stood on a mover
  mean_speed       Centimetres a second, relative to what the bots stand on. fell_out counts falls out of the level.
  fps              The frames that each client drew in a second
  recovered_ms     With --pause: from when the server resumes to the firing of the last seen hit that was lost
  trace            With --trace: its median_ms, loss_percent and interval_s
  corrections      With --loadout, beside switches and dashes: corrections of a bot's predicted position, for
                   anything but a teleport, a death or another's push
  cheat            With --cheat: attempts, succeeded, gained_cm and gained_ms
  refused          Refusals, by reason")]
pub(super) struct Arguments {
    #[command(flatten)]
    bots: BotFlags,
    /// How the server chooses the time of a shot; may be a list [default: snapshots, and also none in a table without --record]
    #[arg(long, value_name = "METHOD", value_parser = one_of(METHODS), ignore_case = true, value_delimiter = ',')]
    rewind_by: Vec<RewindBy>,
    /// Shoot at targets that replay a CSV of time,player,x,y,z,yaw,pitch
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// Give each bot these weapons and a dash, to switch, aim, reload and dash with
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with = "weapon")]
    loadout: Vec<String>,
    /// Have one client cheat
    #[arg(long, value_name = "NAME", value_parser = one_of(CHEATS), ignore_case = true)]
    cheat: Option<Cheat>,
    /// Stop the server for this many seconds, once, 2 s into the run
    #[arg(long, value_name = "S", value_parser = up_to::<14>)]
    pause: Option<f64>,
    #[command(flatten)]
    shared: MatchFlags,
    #[command(flatten)]
    server: ServerFlags,
    /// Keep every shot, for `hitreg explain`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let mut range = Range::default();
    let Course { links, title, trace, .. } = arguments.bots.apply(&mut range, [120.0, 20.0, 5.0])?;
    if range.players < 2 {
        return Err("--players: a range needs at least 2".into());
    }
    range.moves = arguments.moves.as_ref().map(Moves::load).transpose()?;
    range.cheat = arguments.cheat;
    range.pause = arguments.pause.map(Duration::from_secs_f64);
    arguments.server.apply(&mut range.rules);
    let from_file = arguments.shared.apply(&mut range.rules)?;
    let all = range.rules.weapons.names().map(str::to_owned).collect();
    let weapons = arguments.bots.weapons(&range.rules, from_file.unwrap_or(all))?;
    let loadout = chosen_weapons(&range.rules, ("--loadout", &arguments.loadout), Vec::new())?;
    let loadout: Vec<&str> = loadout.iter().map(String::as_str).collect();
    let mut armaments: Vec<Armament> = weapons.iter().map(|weapon| Armament::One(weapon)).collect();
    if !loadout.is_empty() {
        range.rules.abilities.push(Ability::dash());
        armaments = vec![Armament::Loadout(&loadout)];
    }
    let methods = match &arguments.rewind_by[..] {
        [] if arguments.bots.json || range.cheat.is_some() || arguments.record.is_some() => vec![RewindBy::Snapshots],
        [] => vec![RewindBy::Snapshots, RewindBy::None],
        methods => methods.to_vec(),
    };

    range.rules.check()?;

    let replayed = arguments.moves.iter().chain(&arguments.bots.link.trace).map(PathBuf::as_path);
    let mut files = Files::new(arguments.report.force, arguments.shared.inputs(&range.rules).chain(replayed));
    let mut page = arguments.report.start(&mut files)?;
    let mut recorder = files.output(arguments.record.as_deref())?.map(Recorder::start).transpose()?;
    let is_recorded = page.is_some() || recorder.is_some();
    let mut kept = 0;
    let mut keep = |shot: ShotRecord| {
        recorder.iter_mut().for_each(|recorder| recorder.write(&shot));
        page.iter_mut().for_each(|page| page.report.add(kept, &shot));
        kept += 1;
    };
    let runs = armaments.len() * methods.len() * links.len();
    let mut board = Scoreboard::new(range.shots * runs as u64, arguments.bots.json)?;
    board.trace = trace;
    board.outlasts_its_reader = is_recorded;
    for &armament in &armaments {
        for &method in &methods {
            for link in &links {
                (range.rules.rewind_by, range.link) = (method, link.clone());
                board
                    .add(|progress| range.play(armament, progress, if is_recorded { Some(&mut keep) } else { None }))?;
            }
        }
    }
    // Each is tried, so that one that fails costs no other.
    let recorded = recorder.map_or(Ok(()), Recorder::finish);
    let reported = page.map_or(Ok(()), |page| page.save(&title));
    let printed = board.finish(&title);
    recorded.and(reported).and(printed)
}
