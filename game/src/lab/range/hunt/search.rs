//! Running plans, and shrinking one that gains.

use std::fmt;
use std::sync::Arc;

use hitreg_net::Link;
use serde::Serialize;

use super::bout::Bout;
use super::oracle::Breach;
use super::plan::Plan;
use crate::lab::harness::Harness;
use crate::level::Arena;
use crate::rules::{Rules, RulesError};
use crate::server::{GameMode, Server};
use crate::world::Ability;

/// A search for a client that gains within the protocol. Each seed is a match of 9 s in virtual time, in which one
/// client tells a few random lies beside an honest one. An oracle judges the effects without asking the referee.
///
/// ```
/// let mut hunt = hitreg_game::range::Hunt::default();
/// assert_eq!(hunt.run(1)?, None);
///
/// hunt.rules.checks.muzzle = false;
/// let finding = (1..500).find_map(|seed| hunt.run(seed).transpose()).expect("the hole is found")?;
/// println!("{finding}");
/// # Ok::<(), hitreg_game::RulesError>(())
/// ```
///
/// | Invariant | What must hold. The window here has three ticks more. |
/// |---|---|
/// | `clear-line` | No hit passes through a wall, or through a door that was shut for the whole window. Its victim was there within the window. |
/// | `muzzle` | A shot that does damage starts within 50 cm of where the others were sent its shooter, except in the window after a teleport, a push or a death. |
/// | `stance` | If it is fired standing, they are sent the shooter standing within 0.25 s. |
/// | `dead-shooter` | Its shooter has been dead for at most the window. |
/// | `speed` | Nobody gets further ahead of the speed of the stance that is shown than 0.7 s of running and the `slack`. |
/// | `hover` | A player in the air falls at 75% of the true rate or more, after 1.2 windows. |
/// | `rate-of-fire`, `ammunition` | Shots that do damage keep to their delays, bursts and reloads within the window and 0.15 s, and to their reserve. |
/// | `loadout`, `cooldown` | A weapon does damage only for a player who had it within the window, and who has taken the time to switch to it. An ability keeps to its cooldown. |
/// | `damage`, `scatter` | A claimed shot does no more than its pellets can, and those land no closer to the aim than its scatter allows. |
/// | `honest-hits` | The honest player loses hits only to their own link or death, or to the game's rules. |
///
/// It does not check riders against doors, or speed beside a mover, which may shove. A kind of your own that passes
/// through walls must say so in `Strike::from`, or it is a finding.
#[derive(Clone)]
#[non_exhaustive]
pub struct Hunt {
    /// The match. By default it has the range's cover, a dash, and two more weapons that take time to switch.
    pub rules: Rules,
    /// Both clients' link. Default: 120 ms, 20 ms jitter and 5% loss.
    pub link: Link,
    set_mode: Arc<dyn Fn(&mut Server) + Send + Sync>,
}

/// A client that gained, cut down to the fewest lies that still do. It displays as a paragraph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The seed that repeats it.
    pub seed: u64,
    /// The name of the rule that was broken, such as `speed`. [`Hunt`] lists them.
    pub invariant: &'static str,
    /// What the oracle saw.
    pub effect: String,
    /// The liar's weapon.
    pub weapon: String,
    /// What the liar does. If there is nothing, an honest client has the same effect.
    pub tricks: Vec<String>,
    /// What the server has to do for it to work.
    pub happenings: Vec<String>,
}

impl Default for Hunt {
    fn default() -> Self {
        let mut rules = Rules { arena: Arena::with_cover(), abilities: vec![Ability::dash()], ..Rules::default() };
        rules.weapons.add(include_str!("weapons.toml")).expect("it is valid");
        Self { rules, link: Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(5.0), set_mode: Arc::new(|_| {}) }
    }
}

impl fmt::Debug for Hunt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Hunt").field("rules", &self.rules).field("link", &self.link).finish_non_exhaustive()
    }
}

impl Hunt {
    /// Has every match played under a mode that `make` gives.
    pub fn set_mode<M: GameMode>(&mut self, make: impl Fn() -> M + Send + Sync + 'static) {
        self.set_mode = Arc::new(move |server| server.set_mode(make()));
    }

    /// Plays the match of one seed, and returns what it finds.
    pub fn run(&self, seed: u64) -> Result<Option<Finding>, RulesError> {
        self.rules.check()?;
        let mut plan = Plan::new(&self.rules, seed);
        let Some(mut breach) = self.play(&plan) else { return Ok(None) };
        while let Some(simpler) = self.simplify(&plan, &breach) {
            (plan, breach) = simpler;
        }
        Ok(Some(Finding {
            seed,
            invariant: breach.invariant.name(),
            effect: breach.what,
            weapon: self.rules.weapons.names().nth(plan.weapons[0]).unwrap_or_default().to_owned(),
            tricks: plan.spells.iter().map(ToString::to_string).collect(),
            happenings: plan.happenings.iter().map(|(tick, happening)| format!("{happening} in tick {tick}")).collect(),
        }))
    }

    pub(super) fn play(&self, plan: &Plan) -> Option<Breach> {
        let mut game = Harness::new(self.rules.clone(), plan.seed).expect("the rules have been checked");
        (self.set_mode)(game.server());
        Bout::new(plan, &self.link, game).run()
    }

    fn simplify(&self, plan: &Plan, breach: &Breach) -> Option<(Plan, Breach)> {
        plan.simpler().into_iter().find_map(|plan| {
            let same = self.play(&plan).filter(|other| other.invariant == breach.invariant)?;
            Some((plan, same))
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Seed {} breaks the rule \"{}\": {}. ", self.seed, self.invariant, self.effect)?;
        let tricks = if self.tricks.is_empty() { "needs no trick".to_owned() } else { self.tricks.join("; it ") };
        write!(out, "The client has the {}. It {tricks}.", self.weapon)?;
        self.happenings.iter().try_for_each(|happening| write!(out, " The server {happening}."))
    }
}
