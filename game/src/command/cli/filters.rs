//! Choosing among the shots of a record.

use std::collections::BTreeSet;

use hitreg::files::unknown;
use hitreg::record::{Cause, ShotRecord, VerdictKind};

use super::choices::{VERDICTS, causes, one_of};

#[derive(clap::Args)]
pub(super) struct Filters {
    /// List only the shots of this weapon
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// List only the shots by or at this player
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// List only the shots that have this number on their own client
    #[arg(long, value_name = "N")]
    id: Option<u32>,
    /// List only the shots that hurt this player
    #[arg(long, value_name = "NAME")]
    victim: Option<String>,
    /// List only the shots that killed; with --victim, that player's deaths
    #[arg(long)]
    pub(super) kills: bool,
    /// List only the shots with this verdict
    #[arg(long, value_parser = one_of(VERDICTS), ignore_case = true)]
    verdict: Option<VerdictKind>,
    /// List only the shots on which the server and the shooter's screen disagree
    #[arg(long)]
    disputed: bool,
    /// List only the shots that are disputed for this cause; may be a list
    #[arg(long, value_parser = causes(), ignore_case = true, value_delimiter = ',')]
    cause: Vec<Cause>,
}

/// The names that a record has, so that a misspelt one is not taken for a player who never died.
#[derive(Default)]
pub(super) struct Names {
    weapons: BTreeSet<String>,
    players: BTreeSet<String>,
}

impl Names {
    pub(super) fn add(&mut self, shot: &ShotRecord) {
        self.weapons.insert(shot.weapon().to_owned());
        self.players.extend(players_of(shot).map(str::to_owned));
    }
}

impl Filters {
    /// Whether shots are chosen by what became of them, so that their agreement would mean nothing.
    pub(super) fn are_by_outcome(&self) -> bool {
        self.verdict.is_some() || self.disputed || !self.cause.is_empty() || self.victim.is_some() || self.kills
    }

    pub(super) fn pass(&self, shot: &ShotRecord) -> bool {
        let is_victim = |name: &str| self.victim.as_ref().is_none_or(|victim| is_called(name, victim));
        self.weapon.as_ref().is_none_or(|weapon| weapon.eq_ignore_ascii_case(shot.weapon()))
            && self.player.as_ref().is_none_or(|player| players_of(shot).any(|name| is_called(name, player)))
            && self.id.is_none_or(|id| shot.id() == Some(id))
            && (self.victim.is_none() || shot.hurt().into_iter().any(is_victim))
            && (!self.kills || shot.kills().iter().any(|name| is_victim(name)))
            && self.verdict.is_none_or(|verdict| verdict == shot.verdict().kind)
            && (!self.disputed || shot.is_disputed())
            && (self.cause.is_empty() || shot.causes().iter().any(|cause| self.cause.contains(cause)))
    }

    pub(super) fn check(&self, names: &Names) -> Result<(), String> {
        let (weapons, players) = (&names.weapons, &names.players);
        for (kind, given, known) in
            [("weapon", &self.weapon, weapons), ("player", &self.player, players), ("player", &self.victim, players)]
        {
            if let Some(given) = given.as_ref().filter(|given| !known.iter().any(|name| is_called(name, given))) {
                return Err(unknown(kind, given, known.iter().map(String::as_str)));
            }
        }
        Ok(())
    }
}

fn players_of(shot: &ShotRecord) -> impl Iterator<Item = &str> {
    shot.shooter().into_iter().chain(shot.victims().iter().map(String::as_str)).chain(shot.hurt())
}

fn is_called(name: &str, given: &str) -> bool {
    name.to_lowercase() == given.to_lowercase() || name.strip_prefix("player") == Some(given)
}
