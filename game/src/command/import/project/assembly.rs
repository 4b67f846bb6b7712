//! A weapon with the assets that hold its values: data assets, rows, abilities and their effects.

use std::collections::BTreeSet;

use hitreg::FileError;

use super::folder::Project;
use super::names::{Names, PROJECTILE};
use super::scope::Scope;
use crate::command::import::class::Class;
use crate::command::import::facts::{Fact, mentions};
use crate::command::import::tokens::Statement;
use crate::command::import::uasset::{Reference, Value};

const MAX_PARTS: usize = 32;
/// The most assets that are opened for one weapon.
const MAX_OPENED: usize = 128;
/// The engine's classes of which a weapon's parts are.
const PARTS: Names = &["Object", "DataAsset", "PrimaryDataAsset", "GameplayAbility", "GameplayEffect", "DataTable"];
/// Words in the name of a part that gives a weapon a second way to fire.
const SECOND_FIRES: Names = &["secondary", "alternate", "altfire"];
/// Words in the name of what flies and does no harm, or is a twin of the real projectile.
pub(super) const NOT_FIRED: Names = &["casing", "shell", "eject", "tracer", "rewind", "ssr", "pickup", "drop"];
/// Where a gameplay effect has the size of its change.
const MAGNITUDE: &str = "ScalableFloatMagnitude.Value";

pub(super) struct Assembly<'a> {
    /// The weapon itself, and then its parts, nearest first.
    pub(super) classes: Vec<Class<'a>>,
    /// The names of the parts that give a second way to fire.
    pub(super) left_out: Vec<String>,
}

/// What a weapon fires, and the words for how we know.
pub(super) struct Fired<'a> {
    pub(super) class: Class<'a>,
    pub(super) source: String,
}

pub(super) fn is_part(class: &Class) -> bool {
    PARTS.contains(&class.base())
}

impl<'a> Assembly<'a> {
    pub(super) fn of(project: &'a Project, root: Class<'a>) -> Self {
        let mut opened = BTreeSet::from([root.name().to_owned()]);
        let mut assembly = Self { classes: vec![root], left_out: Vec::new() };
        let mut next = 0;
        while next < assembly.classes.len() && assembly.classes.len() < MAX_PARTS {
            let scope = Scope::of(&assembly.classes[next..=next]);
            let mut parts = Vec::new();
            for (fact, reference) in scope.facts.iter().filter_map(|fact| Some((fact, fact.object()?))) {
                let name = reference.name.trim_end_matches("_C");
                if !project.may_hold_values(reference) || opened.len() == MAX_OPENED || !opened.insert(name.to_owned())
                {
                    continue;
                }
                match part(project, &scope, fact, reference).filter(is_part) {
                    Some(_) if mentions(name, SECOND_FIRES) => assembly.left_out.push(name.to_owned()),
                    part => parts.extend(part.map(with_damage)),
                }
            }
            assembly.classes.extend(parts);
            next += 1;
        }
        assembly
    }

    pub(super) fn root(&self) -> &Class<'a> {
        &self.classes[0]
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.classes.iter().flat_map(Class::statements)
    }

    /// Whether its C++ or a graph traces a line.
    pub(super) fn traces(&self) -> bool {
        let words = self.statements().flat_map(|statement| &statement.words);
        let calls = self.classes.iter().flat_map(|class| &class.graph_calls);
        words.chain(calls).any(|word| is_trace(word))
    }

    /// A class among its values, or else one that its graphs name.
    pub(super) fn projectile(&self, project: &'a Project) -> Result<Option<Fired<'a>>, FileError> {
        let scope = Scope::of(&self.classes);
        let by_value =
            |fact: &Fact, class: Class<'a>| Fired { source: format!("{} is {}", fact.source(), class.name()), class };
        if let Some((fact, reference)) = scope.find(PROJECTILE).and_then(|fact| Some((fact, fact.object()?))) {
            return Ok(Some(by_value(fact, project.class(reference)?)));
        }
        let flying = |reference: &Reference| {
            let is_fired = reference.name.ends_with("_C") && !mentions(&reference.name, NOT_FIRED);
            is_fired.then(|| project.class(reference).ok()).flatten().filter(|class| class.mover().is_some())
        };
        let objects = scope.facts.iter().filter(|fact| !mentions(&fact.name, NOT_FIRED));
        let mut objects = objects.filter_map(|fact| Some((fact, fact.object()?))).take(MAX_OPENED);
        let named = objects.find_map(|(fact, reference)| Some(by_value(fact, flying(reference)?)));
        let has_own_trace = self.root().statements().flat_map(|statement| &statement.words).any(|word| is_trace(word));
        if named.is_some() || has_own_trace {
            return Ok(named);
        }
        let known = self.classes.iter().flat_map(|class| class.acquaintances.iter().map(move |other| (class, other)));
        Ok(known.take(MAX_OPENED).find_map(|(owner, reference)| {
            let class = flying(reference)?;
            Some(Fired { source: format!("assumed: the graph of {} names {}", owner.name(), class.name()), class })
        }))
    }
}

fn is_trace(call: &str) -> bool {
    ["LineTraceSingle", "LineTraceMulti", "SphereTraceSingle", "SweepSingle", "SweepMulti"]
        .iter()
        .any(|start| call.starts_with(start))
}

/// A table is named together with one of its rows.
fn part<'a>(project: &'a Project, scope: &Scope, fact: &Fact, reference: &Reference) -> Option<Class<'a>> {
    let Some(handle) = fact.name.strip_suffix(".DataTable") else { return project.class(reference).ok() };
    let row = scope.find(&[&format!("{handle}.RowName")])?.text()?;
    project.rows(project.find(reference).ok()?.0).ok()?.into_iter().find(|class| class.name().eq_ignore_ascii_case(row))
}

/// A gameplay effect's damage is the size of its change.
fn with_damage(mut class: Class) -> Class {
    let is_size = |fact: &&Fact| fact.is_called(MAGNITUDE) && fact.number().is_some_and(|size| size != 0.0);
    let size = class.defaults.iter().find(is_size).cloned();
    let is_damage_effect = class.base() == "GameplayEffect" && class.is_kind_of("damage");
    if is_damage_effect && let Some(size) = size {
        let value = size.number().map(|size| Value::Number(size.abs()));
        class.defaults.set(Fact::new("Damage", value, size.origin));
    }
    class
}
