//! One weapon's keys, each with where its value came from.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::command::import::class::{Class, Fact, Facts};
use crate::command::import::{commented, quoted};

pub(super) type Names = &'static [&'static str];

/// A number, and the words for where it came from.
#[derive(Clone)]
pub(super) struct Sourced {
    pub(super) number: f64,
    pub(super) source: String,
}

/// What a value is taken to be where the project does not give it.
#[derive(Clone, Copy)]
pub(super) enum Usual {
    /// It is left out.
    Nothing,
    /// The engine's own default.
    Engine(f64),
    /// The default of the course that these projects come from. It is assumed only without the C++.
    Course(f64),
}

pub(super) struct Sheet {
    pub(super) name: String,
    lines: Vec<String>,
    /// The properties that have been looked at, in lower case.
    used: BTreeSet<String>,
    pub(super) notes: Vec<String>,
}

impl Sourced {
    pub(super) fn of(fact: &Fact) -> Option<Self> {
        Some(Self { number: fact.number()?, source: fact.source() })
    }

    pub(super) fn assumed(number: f64, why: &str) -> Self {
        Self { number, source: format!("assumed: {why}") }
    }
}

impl Sheet {
    /// A weapon is named after its Blueprint, without `BP_`.
    pub(super) fn new(blueprint: &str) -> Self {
        let name = blueprint.strip_prefix("BP_").filter(|rest| !rest.is_empty()).unwrap_or(blueprint).to_owned();
        let lines = vec![commented(&format!("name = {}", quoted(&name)), blueprint)];
        Self { name, lines, used: BTreeSet::new(), notes: Vec::new() }
    }

    /// One that the C++ computes gets a note, and is not found.
    pub(super) fn find<'a>(&mut self, facts: &'a Facts, names: &[&str]) -> Option<&'a Fact> {
        let fact = facts.get(names)?;
        if self.used.insert(fact.name.to_ascii_lowercase()) && fact.value.is_none() {
            self.notes.push(format!("{} is not a literal, and was not read", fact.source()));
        }
        Some(fact).filter(|fact| fact.value.is_some())
    }

    pub(super) fn number(&mut self, class: &Class, facts: &Facts, names: Names, usual: Usual) -> Option<Sourced> {
        let is_unknown = !class.has_source || facts.get(names).is_some();
        self.find(facts, names).and_then(Sourced::of).or_else(|| match usual {
            Usual::Engine(number) => Some(Sourced::assumed(number, &format!("the engine's {}", names[0]))),
            Usual::Course(number) if is_unknown => {
                Some(Sourced::assumed(number, &format!("the course's {}", names[0])))
            }
            _ => None,
        })
    }

    pub(super) fn put(&mut self, key: &str, value: impl Display, source: &str) {
        self.lines.push(commented(&format!("{key} = {value}"), source));
    }

    pub(super) fn put_number(&mut self, key: &str, value: Option<Sourced>) {
        if let Some(Sourced { number, source }) = value {
            self.put(key, (number * 1e6).round() / 1e6, &source);
        }
    }

    /// The `multiplier` gives the damage of a headshot unless `in_head` does.
    pub(super) fn put_damage(
        &mut self,
        damage: Option<Sourced>,
        in_head: Option<Sourced>,
        multiplier: Option<Sourced>,
    ) {
        let multiplied = damage.as_ref().zip(multiplier).map(|(damage, multiplier)| Sourced {
            number: damage.number * multiplier.number,
            source: format!("the damage times {} ({})", multiplier.number, multiplier.source),
        });
        if let Some(zero) = damage.as_ref().filter(|damage| damage.number == 0.0) {
            self.notes.push(format!("it does no damage ({}); if your code sets it later, write it in", zero.source));
        }
        self.put_number("damage", damage);
        self.put_number("head_damage", in_head.or(multiplied));
    }

    pub(super) fn remark(&mut self, text: &str) {
        self.lines.push(commented("", text));
    }

    /// Lists the numbers, flags and curves that a Blueprint of `class` sets, and that nothing has looked at.
    pub(super) fn remark_on_unused(&mut self, class: &Class) {
        let is_unused = |fact: &&Fact| {
            let is_plain = fact.number().is_some() || fact.flag().is_some();
            let is_curve = fact.object().is_some() && fact.name.ends_with("Curve");
            (is_plain || is_curve)
                && class.lineage.contains(&fact.origin)
                && !self.used.contains(&fact.name.to_ascii_lowercase())
        };
        let unused: Vec<&str> = class.defaults.iter().filter(is_unused).map(|fact| fact.name.as_str()).collect();
        if !unused.is_empty() {
            self.remark(&format!("Not used from {}: {}", class.name(), unused.join(", ")));
        }
    }

    pub(super) fn to_toml(&self) -> String {
        format!("\n[[weapon]]\n{}\n", self.lines.join("\n"))
    }
}
