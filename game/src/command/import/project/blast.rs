//! A projectile's damage, by a direct hit or by a blast.

use super::bullet::Reader;
use super::names::{BLAST_INNER, BLAST_OUTER, DAMAGE, HEAD_DAMAGE, HEAD_MULTIPLIER, Names};
use super::sheet::Usual;
use super::sourced::Sourced;
use crate::command::import::cpp::BEGINNINGS;
use crate::command::import::facts::mentions;
use crate::command::import::tokens::Statement;

const PLAIN: &str = "ApplyRadialDamage";
const FALLING: &str = "ApplyRadialDamageWithFalloff";
/// What the engine or a delegate calls on a projectile, besides its beginnings.
const EVENTS: Names =
    &["OnHit", "NotifyHit", "NotifyActorBeginOverlap", "Tick", "LifeSpanExpired", "Destroyed", "EndPlay"];
/// Words in the name of a projectile's shooter.
const SHOOTERS: Names = &["owner", "instigator", "firingpawn"];

struct Blast {
    damage: Option<Sourced>,
    least: Option<Sourced>,
    inner: Option<Sourced>,
    outer: Option<Sourced>,
    self_damage: Sourced,
}

pub(super) fn is_blast(statement: &Statement) -> bool {
    statement.has(PLAIN) || statement.has(FALLING)
}

impl Reader<'_, '_> {
    /// Returns whether it explodes.
    pub(super) fn damage(&mut self) -> bool {
        let bound = self.bullet.constructors.iter().flat_map(|statement| statement.words.windows(4));
        let bound = bound.filter(|words| words[0] == "&" && words[2] == "::").map(|words| words[3].as_str());
        let entries: Vec<&str> = EVENTS.iter().copied().chain(BEGINNINGS).chain(bound).collect();
        let call = self.bullet.set_off_by(&entries).into_iter().find(|statement| is_blast(statement));
        let Some(blast) = call.map(|statement| self.called_blast(statement)).or_else(|| self.guessed_blast()) else {
            let damage = self.plain_damage();
            let multiplier = self.named(HEAD_MULTIPLIER, Usual::Nothing);
            let in_head = self.named(HEAD_DAMAGE, Usual::head_damage(multiplier.as_ref()));
            self.sheet.put_damage(damage, in_head, multiplier);
            return false;
        };
        let damage = self.sheet.put_damage(blast.damage, None, None);
        let least = blast.least.filter(|least| damage.as_ref().is_some_and(|damage| least.number <= damage.number));
        self.sheet.put_number("blast_least_damage", least);
        self.sheet.put_number("blast_inner", blast.inner);
        self.sheet.put_number("blast_outer", blast.outer);
        self.sheet.put_number("self_damage", Some(blast.self_damage));
        true
    }

    /// The projectile's own, or else its weapon's.
    fn named(&mut self, names: Names, usual: Usual) -> Option<Sourced> {
        match (self.own.find(names), self.weapon) {
            (Some(fact), _) => self.member(&fact.name),
            (None, Some((_, scope))) if scope.lacks_source || names != HEAD_DAMAGE => {
                self.sheet.number(scope, names, usual)
            }
            (None, _) => self.sheet.number(self.own, names, usual),
        }
    }

    fn plain_damage(&mut self) -> Option<Sourced> {
        let own = self.own.damage().and_then(|fact| self.member(&fact.name));
        let of_weapon = || {
            let (_, scope) = self.weapon?;
            let damage = self.sheet.damage(scope)?;
            let why = format!("{} is its projectile's too", damage.source);
            Some(if scope.lacks_source { damage } else { Sourced::assumed(damage.number, &why) })
        };
        own.or_else(of_weapon).or_else(|| self.named(DAMAGE, Usual::Course(20.0)))
    }

    /// Where the call is in a graph, or in C++ that is missing.
    fn guessed_blast(&mut self) -> Option<Blast> {
        let bullet = self.bullet;
        let is_of_course = bullet.lacks_source && ["rocket", "grenade"].iter().any(|word| bullet.is_kind_of(word));
        let has_graph = !bullet.graph_calls.is_empty();
        let has_radius = has_graph && self.own.has(BLAST_OUTER);
        if !is_of_course && !has_radius {
            return None;
        }
        let least = match is_of_course {
            true => Sourced::assumed(10.0, "the course's least damage"),
            false => Sourced::assumed(0.0, "its graph was not read, so the damage falls evenly"),
        };
        Some(Blast {
            damage: self.plain_damage(),
            least: Some(least),
            inner: self.sheet.number(self.own, BLAST_INNER, Usual::Course(200.0)),
            outer: self.sheet.number(self.own, BLAST_OUTER, Usual::Course(500.0)),
            self_damage: Sourced::assumed(1.0, "radial damage does not spare its owner"),
        })
    }

    fn called_blast(&mut self, statement: &Statement) -> Blast {
        let falling = statement.call(FALLING);
        let arguments = falling.clone().or(statement.call(PLAIN)).unwrap_or_default();
        let mut argument = |position: usize, usual: f64| {
            let read = arguments.get(position).and_then(|words| self.argument(words, statement));
            read.unwrap_or_else(|| {
                let why = format!("argument {} in {} was not understood", position + 1, statement.origin());
                self.sheet.note(why.clone());
                Sourced::assumed(usual, &why)
            })
        };
        let damage = argument(1, 20.0);
        let (least, inner, outer, exponent) = match falling {
            Some(_) => (Some(argument(2, 10.0)), Some(argument(4, 200.0)), argument(5, 500.0), argument(6, 1.0)),
            None => {
                let in_full = arguments.get(8).map(|_| argument(8, 0.0));
                let exponent = in_full.unwrap_or(Sourced { number: 0.0, source: String::new() });
                (None, None, argument(3, 500.0), Sourced { number: 1.0 - exponent.number, ..exponent })
            }
        };
        let least = match exponent.number {
            0.0 => self
                .sheet
                .mended("damage", Some(damage.clone()))
                .map(|damage| exponent.made(damage.number, "so it does not fall")),
            1.0 => least,
            other => {
                let source = &exponent.source;
                self.sheet.note(format!(
                    "the falloff's exponent of {other} ({source}) was not used, so its blast falls evenly"
                ));
                least
            }
        };
        let spared = arguments.get(if falling.is_some() { 8 } else { 5 }).map_or(&[][..], Vec::as_slice);
        let self_damage = match self.sparing_shooter(spared, statement) {
            Some(origin) => {
                Sourced { number: 0.0, source: format!("{origin} has its owner among the actors to ignore") }
            }
            None => Sourced { number: 1.0, source: format!("{} does not spare its owner", statement.origin()) },
        };
        Blast { damage: Some(damage), least, inner, outer: Some(outer), self_damage }
    }

    /// Where the shooter is put in the list that `spared` is or names.
    fn sparing_shooter(&self, spared: &[&str], call: &Statement) -> Option<String> {
        if spared.iter().any(|word| mentions(word, SHOOTERS)) {
            return Some(call.origin());
        }
        let [list] = spared else { return None };
        let fills = |statement: &&Statement| {
            !is_blast(statement) && statement.has(list) && statement.words.iter().any(|word| mentions(word, SHOOTERS))
        };
        self.bullet.statements().find(fills).map(Statement::origin)
    }
}
