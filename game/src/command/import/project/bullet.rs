//! A projectile's values, where its weapon may hand it others.

use std::collections::BTreeSet;

use super::assembly::Assembly;
use super::folder::Project;
use super::scope::Scope;
use super::sheet::Sheet;
use super::sourced::Sourced;
use crate::command::import::class::Class;
use crate::command::import::facts::leaf_of;
use crate::command::import::tokens::Statement;

pub(super) struct Reader<'a, 'm> {
    pub(super) sheet: &'a mut Sheet<'m>,
    pub(super) project: &'a Project,
    pub(super) bullet: &'a Class<'a>,
    pub(super) own: &'a Scope<'a>,
    pub(super) mover: &'a Scope<'a>,
    pub(super) weapon: Option<(&'a Assembly<'a>, &'a Scope<'a>)>,
}

impl Reader<'_, '_> {
    /// The projectile's member at `path`, or what its weapon gives it in place of that.
    pub(super) fn member(&mut self, path: &str) -> Option<Sourced> {
        let own = self.own.member(path).or(self.project.sources.defines.get(&[path]));
        let own = own.and_then(|fact| self.sheet.take(fact)).or_else(|| self.local(path));
        let leaf = leaf_of(path);
        let Some((weapon, scope)) = self.weapon else { return own };
        let setters = setters_of(self.bullet, leaf);
        let handing =
            weapon.statements().find_map(|statement| Some((statement, handed_on(statement, leaf, &setters)?)));
        if let Some((statement, words)) = handing {
            let given = Sourced::worked_out(&words, statement, |path| self.sheet.take(scope.member(path)?));
            if let Some(given) = given {
                if let Some(own) = own.filter(|own| own.number != 0.0 && own.number != given.number) {
                    let (number, source, origin) = (own.number, own.source, statement.origin());
                    self.sheet
                        .note(format!("its projectile's {number} ({source}) was not used, since {origin} replaces it"));
                }
                return Some(given.made(given.number, format_args!("handed on in {}", statement.origin())));
            }
            self.sheet.note(format!("{leaf} is also set in {}, which was not followed", statement.origin()));
        } else if let Some(configured) = scope.find(&[leaf]).filter(|fact| fact.name.contains('.') && leaf != path) {
            // Both have a struct of settings, and the weapon's is copied over the projectile's.
            return self.sheet.take(configured);
        } else if let Some(change) = self.own.change_of(leaf) {
            self.sheet.note(format!("{leaf} is also set in {}, which was not followed", change.origin));
        }
        own
    }

    /// The first value of a method's own variable.
    fn local(&self, name: &str) -> Option<Sourced> {
        self.bullet.statements().find_map(|statement| match statement.texts()[..] {
            [.., "float" | "double", declared, "=", value] if declared == name => {
                Sourced::worked_out(&[value], statement, |_| None)
            }
            _ => None,
        })
    }

    /// An argument of one of the projectile's calls.
    pub(super) fn argument(&mut self, words: &[&str], statement: &Statement) -> Option<Sourced> {
        Sourced::worked_out(words, statement, |path| self.member(path))
    }
}

/// The methods of `class` that assign to its `member`.
fn setters_of<'a>(class: &'a Class, member: &str) -> BTreeSet<&'a str> {
    let assigns = |statement: &Statement| matches!(statement.texts()[..], [left, "=", _] if left == member);
    let setters = class.methods.iter().filter(|method| method.statements.iter().any(assigns));
    setters.map(|method| method.name.as_str()).collect()
}

/// What `statement` gives to another object's `member`: by assignment, or as a setter's only or namesake argument.
fn handed_on<'a>(statement: &'a Statement, member: &str, setters: &BTreeSet<&str>) -> Option<Vec<&'a str>> {
    match &statement.texts()[..] {
        [_, "->", name, "=", value @ ..] if name.eq_ignore_ascii_case(member) => Some(value.to_vec()),
        [_, "->", method, "(", ..] if setters.contains(method) => {
            let arguments = statement.call(method)?;
            let is_only = arguments.len() == 1;
            arguments.into_iter().find(|words| is_only || words[..] == [member])
        }
        _ => None,
    }
}
