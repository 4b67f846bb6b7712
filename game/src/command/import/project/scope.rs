//! The values among which one of a weapon's is looked for.

use super::names::{DAMAGE, Names};
use crate::command::import::class::{Class, Component};
use crate::command::import::facts::{Fact, mentions};

/// Words in the name of a damage that is not a plain hit's.
const OTHER_DAMAGES: Names = &["head", "min", "max", "high", "crit", "self", "falloff", "bonus", "debug", "melee"];

pub(super) struct Scope<'a> {
    /// The first counts, of two with the same name.
    pub(super) facts: Vec<&'a Fact>,
    classes: &'a [Class<'a>],
    pub(super) lacks_source: bool,
}

impl<'a> Scope<'a> {
    /// With their components whose classes are the project's own.
    pub(super) fn of(classes: &'a [Class<'a>]) -> Self {
        let of_class = |class: &'a Class| {
            let own_parts = class.components.values().filter(|part| part.base != part.class);
            let own_parts = own_parts.filter(|part| !part.base.ends_with("MovementComponent"));
            let mut facts: Vec<&Fact> =
                class.defaults.iter().chain(own_parts.flat_map(|part| part.facts.iter())).collect();
            facts.sort_by_key(|fact| fact.name.matches('.').count());
            facts
        };
        Self {
            facts: classes.iter().flat_map(of_class).collect(),
            classes,
            lacks_source: classes.first().is_some_and(|class| class.lacks_source),
        }
    }

    pub(super) fn of_component(component: Option<&'a Component>, owner: &'a Class) -> Self {
        let facts = component.iter().flat_map(|component| component.facts.iter()).collect();
        Self { facts, classes: std::slice::from_ref(owner), lacks_source: owner.lacks_source }
    }

    /// One that has been given a value comes before one that has not.
    pub(super) fn find(&self, names: &[&str]) -> Option<&'a Fact> {
        let named = names.iter().flat_map(|name| self.facts.iter().copied().filter(move |fact| fact.is_called(name)));
        named.min_by_key(|fact| fact.is_blank)
    }

    /// The member at `path`, or the one that a call such as `GetDamage()` does nothing but return.
    pub(super) fn member(&self, path: &str) -> Option<&'a Fact> {
        let Some(getter) = path.strip_suffix("()") else { return self.find(&[path]) };
        let method = self.classes.first()?.methods.iter().rfind(|method| method.name == getter)?;
        let [only] = &method.statements[..] else { return None };
        if let ["return", member] = only.texts()[..] { self.find(&[member]) } else { None }
    }

    pub(super) fn has(&self, names: Names) -> bool {
        self.find(names).is_some_and(|fact| !fact.is_blank)
    }

    /// By a usual name, or else by one such as `PelletDamage`.
    pub(super) fn damage(&self) -> Option<&'a Fact> {
        let is_plain = |fact: &&Fact| {
            let is_positive = fact.number().is_some_and(|number| number > 0.0);
            is_positive && fact.leaf().ends_with("Damage") && !mentions(fact.leaf(), OTHER_DAMAGES)
        };
        let named = self.find(DAMAGE);
        named.into_iter().chain(self.facts.iter().copied().find(is_plain)).min_by_key(|fact| fact.is_blank)
    }

    /// Where the code assigns the member called `leaf`.
    pub(super) fn change_of(&self, leaf: &str) -> Option<&'a Fact> {
        self.classes.iter().find_map(|class| class.changes.get(&[leaf]))
    }
}
