//! What a class's declaration and constructor make of its parent.

use std::collections::BTreeMap;

use super::outline::NativeClass;
use crate::command::import::class::{CAPSULE, Class, Fact, MESH, SOCKET};
use crate::command::import::tokens::{Statement, arguments, literal};
use crate::command::import::uasset::Value;

/// Each method that sets properties of a component, and the property that each of its first arguments gives.
const SETTERS: [(&str, &[&str]); 13] = [
    ("SetBoxExtent", &["BoxExtent"]),
    ("InitBoxExtent", &["BoxExtent"]),
    ("SetSphereRadius", &["SphereRadius"]),
    ("InitSphereRadius", &["SphereRadius"]),
    ("SetCapsuleSize", &["CapsuleRadius", "CapsuleHalfHeight"]),
    ("InitCapsuleSize", &["CapsuleRadius", "CapsuleHalfHeight"]),
    ("SetCapsuleRadius", &["CapsuleRadius"]),
    ("SetCapsuleHalfHeight", &["CapsuleHalfHeight"]),
    ("SetRelativeLocation", &["RelativeLocation"]),
    ("SetRelativeRotation", &["RelativeRotation"]),
    ("SetRelativeLocationAndRotation", &["RelativeLocation", "RelativeRotation"]),
    ("SetRelativeScale3D", &["RelativeScale3D"]),
    ("SetWorldScale3D", &["RelativeScale3D"]),
];

impl NativeClass {
    /// `variables` has the name of the component that each member points to, and gains this class's.
    pub(in crate::command::import) fn apply_to(&self, class: &mut Class, variables: &mut BTreeMap<String, String>) {
        self.members.iter().for_each(|member| class.defaults.set(member.clone()));
        for statement in self.construction() {
            let component_of = |variable: &str| variables.get(variable).cloned();
            match &statement.texts()[..] {
                [variable, "=", "CreateDefaultSubobject", "<", kind, ">", call @ ..] => {
                    if let Some(Value::Name(name)) = literal(&arguments(call)[0]) {
                        class.component(&name, kind.strip_prefix('U').unwrap_or(kind)).is_declared = true;
                        variables.insert((*variable).to_owned(), name);
                    }
                }
                [name, "=", value @ ..] => class.defaults.set(fact(class, name, value, statement)),
                ["GetMesh", "(", ")", "->", rest @ ..] => set(class, MESH, rest, statement),
                ["GetCapsuleComponent", "(", ")", "->", rest @ ..] => set(class, CAPSULE, rest, statement),
                [variable, "->", rest @ ..] => {
                    component_of(variable).into_iter().for_each(|component| set(class, &component, rest, statement));
                }
                _ => {}
            }
        }
    }

    /// The constructor's statements, with those of each method of its own that it calls with no arguments.
    fn construction(&self) -> Vec<&Statement> {
        // What is within further braces may not always run.
        let always_runs = |statement: &&Statement| statement.depth == 0;
        let mut uncalled: BTreeMap<&str, &[Statement]> =
            self.methods.iter().map(|(name, statements)| (name.as_str(), &statements[..])).collect();
        let mut statements = Vec::new();
        for statement in self.constructor.iter().filter(always_runs) {
            match statement.texts()[..] {
                [method, "(", ")"] => {
                    statements.extend(uncalled.remove(method).into_iter().flatten().filter(always_runs))
                }
                _ => statements.push(statement),
            }
        }
        statements
    }
}

/// `words` follow the arrow after a component.
fn set(class: &mut Class, component: &str, words: &[&str], statement: &Statement) {
    let facts: Vec<Fact> = match words {
        [name, "=", value @ ..] => vec![fact(class, name, value, statement)],
        ["SetupAttachment", call @ ..] => {
            Vec::from_iter(arguments(call).get(1).map(|socket| fact(class, SOCKET, socket, statement)))
        }
        [method, call @ ..] => {
            let names = SETTERS.iter().filter(|(setter, _)| setter == method).flat_map(|(_, names)| names.iter());
            names.zip(arguments(call)).map(|(name, value)| fact(class, name, &value, statement)).collect()
        }
        [] => Vec::new(),
    };
    facts.into_iter().for_each(|fact| class.component(component, "").facts.set(fact));
}

/// A value may be a literal, or a member as it is while the constructor runs.
fn fact(class: &Class, name: &str, value: &[&str], statement: &Statement) -> Fact {
    let member = if let [member] = value { class.defaults.get(&[member]) } else { None };
    let origin =
        member.map_or(statement.origin(), |member| format!("{}, from {}", statement.origin(), member.first_origin()));
    Fact { name: name.to_owned(), value: member.map_or_else(|| literal(value), |member| member.value.clone()), origin }
}
