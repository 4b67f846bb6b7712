//! Comparing what a shooter saw with what the server counted.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::cause::Cause;

/// How often a server agreed with its shooters' screens. All counts are of bullets or pellets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// Hits that a client saw or claimed: the sum of the next four.
    pub seen_hits: u64,
    /// The server hit that victim in that box.
    pub confirmed: u64,
    /// The server hit that victim in another box.
    pub wrong_box: u64,
    /// The server hit that box, but on a life that had ended by the time that the shot arrived.
    pub gone: u64,
    /// The server did not count a hit on that victim, for whatever cause.
    pub lost: u64,
    /// Those of the lost that the game's rules refused rightly, such as a dead shooter's.
    pub ruled_out: u64,
    /// Hits on the server that the client did not see.
    pub phantom: u64,
}

impl Agreement {
    /// Compares the hits of one shot that its client has `seen` with those that the server has `found`.
    ///
    /// `refusal` is the code of the reason for which the shot, or the rest of it, was refused. Unless the shot
    /// `has_pellets`, the numbers only count its victims, and a victim is the same hit under any number.
    pub fn of_shot<Victim: PartialEq, Part: PartialEq>(
        seen: &[Bullet<Victim, Part>],
        found: &[(Bullet<Victim, Part>, Effect)],
        refusal: Option<&str>,
        has_pellets: bool,
    ) -> Self {
        compare(seen, found, refusal, has_pellets).agreement
    }

    /// The percentage of seen hits that the server judged as they were seen, leaving out those that were ruled out.
    /// It is rounded down to a tenth, so that 100 means all. `None` if there were none to judge.
    pub fn percent(&self) -> Option<f64> {
        let judged = self.seen_hits.saturating_sub(self.ruled_out);
        ((self.confirmed + self.gone) * 1000).checked_div(judged).map(|permille| permille as f64 / 10.0)
    }
}

impl AddAssign for Agreement {
    fn add_assign(&mut self, other: Self) {
        self.seen_hits += other.seen_hits;
        self.confirmed += other.confirmed;
        self.wrong_box += other.wrong_box;
        self.gone += other.gone;
        self.lost += other.lost;
        self.ruled_out += other.ruled_out;
        self.phantom += other.phantom;
    }
}

/// What came of a hit that the server found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// The hit counted.
    Counted,
    /// The hit was on a life that had [ended](crate::Hit::is_on_current_life).
    Gone,
    /// The server only traced it, and no claim has named it.
    Unclaimed,
    /// The game's own rules did not let it count, as for a teammate.
    Overruled,
}

/// One bullet in one hitbox. One of Unreal's claims names only the victim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bullet<Victim = String, Part = String> {
    /// The pellet's number in its shot, if that is known.
    pub pellet: Option<u8>,
    /// Who was hit.
    #[serde(rename = "character")]
    pub victim: Victim,
    /// The hitbox, if that is known.
    #[serde(rename = "box")]
    pub hitbox: Option<Part>,
}

/// The column of an [`Agreement`] that a seen hit is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Confirmed,
    WrongBox,
    Gone,
    Lost,
    /// Lost, and ruled out.
    RuledOut(Cause),
}

/// One shot's hits on the screen, against those on the server.
#[derive(Debug)]
pub(super) struct Comparison {
    /// For each seen hit.
    pub(super) fates: Vec<Fate>,
    pub(super) agreement: Agreement,
}

/// [`Agreement::of_shot`] describes the arguments.
pub(super) fn compare<Victim: PartialEq, Part: PartialEq>(
    seen: &[Bullet<Victim, Part>],
    found: &[(Bullet<Victim, Part>, Effect)],
    refusal: Option<&str>,
    has_pellets: bool,
) -> Comparison {
    let mut all = seen.iter().chain(found.iter().map(|(hit, _)| hit));
    let counts_victims = !has_pellets && all.any(|hit| hit.pellet > Some(0));
    let mut fates = vec![Fate::Lost; seen.len()];
    let mut is_taken = vec![false; found.len()];
    // The same boxes are paired first, which matters where pellets have no numbers.
    for wants_same_box in [true, false] {
        for (seen, fate) in seen.iter().zip(&mut fates).filter(|(_, fate)| **fate == Fate::Lost) {
            let fits = |index: &usize| {
                let (hit, effect) = &found[*index];
                let is_same_bullet =
                    seen.victim == hit.victim && (counts_victims || may_be_same(&seen.pellet, &hit.pellet));
                let is_free = !is_taken[*index] && *effect != Effect::Unclaimed;
                is_same_bullet && is_free && may_be_same(&seen.hitbox, &hit.hitbox) == wants_same_box
            };
            let Some(index) = (0..found.len()).find(fits) else { continue };
            is_taken[index] = true;
            *fate = match (found[index].1, wants_same_box) {
                (Effect::Overruled, _) => Fate::RuledOut(Cause::Overruled),
                (Effect::Gone, true) => Fate::Gone,
                (Effect::Gone, false) => Fate::Lost,
                (_, true) => Fate::Confirmed,
                (_, false) => Fate::WrongBox,
            };
        }
    }

    // Where the server says which hits its rules refused, the others were lost for another cause.
    let names_its_hits = found.iter().any(|&(_, effect)| effect == Effect::Overruled);
    let rightful = refusal.map(Cause::of_refusal).filter(|&cause| cause.is_rightful());
    if let Some(cause) = rightful.filter(|&cause| cause != Cause::Overruled || !names_its_hits) {
        fates.iter_mut().filter(|fate| **fate == Fate::Lost).for_each(|fate| *fate = Fate::RuledOut(cause));
    }

    let count = |fate: Fate| fates.iter().filter(|&&other| other == fate).count() as u64;
    let ruled_out = fates.iter().filter(|fate| matches!(fate, Fate::RuledOut(_))).count() as u64;
    let unpaired = found.iter().zip(is_taken).filter(|&(_, is_taken)| !is_taken).map(|((hit, _), _)| hit);
    let agreement = Agreement {
        seen_hits: seen.len() as u64,
        confirmed: count(Fate::Confirmed),
        wrong_box: count(Fate::WrongBox),
        gone: count(Fate::Gone),
        lost: count(Fate::Lost) + ruled_out,
        ruled_out,
        phantom: count_unseen(seen, unpaired, counts_victims),
    };
    Comparison { fates, agreement }
}

fn may_be_same<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
    one.is_none() || other.is_none() || one == other
}

/// A pellet counts once, however often the server has traced it.
fn count_unseen<'a, Victim: PartialEq + 'a, Part: 'a>(
    seen: &[Bullet<Victim, Part>],
    unpaired: impl Iterator<Item = &'a Bullet<Victim, Part>>,
    counts_victims: bool,
) -> u64 {
    let mut pellets: Vec<Option<u8>> = Vec::new();
    for hit in unpaired {
        let covers = |seen: &Bullet<Victim, Part>| match seen.pellet {
            Some(_) if counts_victims => seen.victim == hit.victim,
            Some(_) => seen.pellet == hit.pellet,
            None => seen.hitbox.is_none() && seen.victim == hit.victim,
        };
        if !seen.iter().any(covers) && (hit.pellet.is_none() || !pellets.contains(&hit.pellet)) {
            pellets.push(hit.pellet);
        }
    }
    pellets.len() as u64
}
