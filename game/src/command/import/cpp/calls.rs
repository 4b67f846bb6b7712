//! Which statements run when the engine calls a method.

use std::collections::{BTreeMap, HashSet};

use crate::command::import::class::Class;
use crate::command::import::tokens::{Method, Statement};

impl<'a> Class<'a> {
    /// The statements of the methods called `names`, and of all that those call.
    pub(in crate::command::import) fn run_by(&self, names: &[&str]) -> Vec<&'a Statement> {
        self.reached(names, false)
    }

    /// The same, with those of the methods that they give to a timer or a delegate.
    pub(in crate::command::import) fn set_off_by(&self, names: &[&str]) -> Vec<&'a Statement> {
        self.reached(names, true)
    }

    fn reached(&self, names: &[&str], follows_delegates: bool) -> Vec<&'a Statement> {
        let mut overrides: BTreeMap<&str, Vec<&'a Method>> = BTreeMap::new();
        for &method in &self.methods {
            overrides.entry(&method.name).or_default().push(method);
        }
        let latest = |name: &str| overrides.get(name)?.last().copied();
        // From a method of the class at `level` of the lineage, or any further up.
        let level_of = |class: &str| self.lineage.iter().position(|name| name.eq_ignore_ascii_case(class));
        let from = |name: &str, level: usize| {
            overrides.get(name)?.iter().rfind(|method| level_of(&method.owner) >= Some(level)).copied()
        };
        let mut open: Vec<&Method> = names.iter().rev().filter_map(|name| latest(name)).collect();
        let mut seen = HashSet::new();
        let mut statements = Vec::new();
        while let Some(method) = open.pop() {
            if !seen.insert(std::ptr::from_ref(method)) {
                continue;
            }
            statements.extend(&method.statements);
            for statement in &method.statements {
                let words = [&["", "", ""], &statement.texts()[..], &[""]].concat();
                open.extend(words.windows(5).filter_map(|words| match *words {
                    ["&", _, "::", name, _] if follows_delegates => latest(name),
                    [_, "Super", "::", name, "("] => from(name, level_of(&method.owner)? + 1),
                    [_, class, "::", name, "("] => from(name, level_of(class.get(1..)?)?),
                    [_, "this", "->", name, "("] => latest(name),
                    [_, _, "." | "->", ..] => None,
                    [.., name, "("] => latest(name),
                    _ => None,
                }));
            }
        }
        statements
    }
}
