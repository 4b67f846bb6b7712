//! What a class's declaration, its constructor and its first moments of play make of its parent.

use std::collections::{BTreeMap, HashSet};

use super::expression::{evaluate, path_of};
use super::outline::{Member, NativeClass, Sources};
use crate::command::import::class::{CAPSULE, Class, MESH, SOCKET};
use crate::command::import::facts::{Fact, leaf_of};
use crate::command::import::tokens::{Statement, arguments, literal};
use crate::command::import::uasset::Value;

const NUMBER_TYPES: [&str; 9] = ["float", "double", "int", "int16", "int32", "int64", "uint8", "uint16", "uint32"];
/// The longest chain of parents.
const MAX_CHAIN: usize = 32;
/// How deeply structs may nest, and how many members one class may have through them.
const MAX_STRUCT_DEPTH: usize = 4;
const MAX_MEMBERS: usize = 16_384;
/// The most components whose own classes are looked at.
const MAX_COMPONENTS: usize = 512;
/// What the engine calls as an actor enters play.
pub(in crate::command::import) const BEGINNINGS: [&str; 2] = ["PostInitializeComponents", "BeginPlay"];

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

/// Makes one class, as the engine would.
pub(in crate::command::import) struct Builder<'a> {
    pub(in crate::command::import) class: Class<'a>,
    sources: &'a Sources,
    /// The name of the component that each variable points to.
    variables: BTreeMap<String, String>,
    followed: HashSet<*const Statement>,
    members_left: usize,
}

impl<'a> Builder<'a> {
    /// Runs the constructors of the class called `name`. Without its C++, it has only its name.
    pub(in crate::command::import) fn new(sources: &'a Sources, name: &str) -> Self {
        let parent_of = |name: &String| sources.class(name)?.parent.clone();
        let lineage: Vec<String> = std::iter::successors(Some(name.to_owned()), parent_of).take(MAX_CHAIN).collect();
        let mut builder = Self::bare(sources);
        for native in lineage.iter().rev().filter_map(|name| sources.class(name)) {
            builder.construct(native, 0);
            builder.class.methods.extend(&native.methods);
        }
        builder.class.lineage = lineage;
        builder
    }

    fn bare(sources: &'a Sources) -> Self {
        let (class, variables, followed) = Default::default();
        Self { class, sources, variables, followed, members_left: MAX_MEMBERS }
    }

    /// Follows what it sets as it enters play, which comes after its Blueprints' values.
    pub(in crate::command::import) fn finish(mut self) -> Class<'a> {
        let methods = self.class.methods.clone();
        let is_beginning = |name: &str| BEGINNINGS.contains(&name);
        let running: HashSet<*const Statement> =
            self.class.run_by(&BEGINNINGS).into_iter().map(std::ptr::from_ref).collect();
        let beginnings =
            methods.iter().filter(|method| is_beginning(&method.name)).flat_map(|method| &method.statements);
        for statement in beginnings.filter(|&statement| running.contains(&std::ptr::from_ref(statement))) {
            self.follow(statement, false);
        }
        let later = methods.iter().filter(|method| !method.name.starts_with("PostEditChange"));
        for statement in self.class.constructors.iter().copied().chain(later.flat_map(|method| &method.statements)) {
            if self.followed.contains(&std::ptr::from_ref(statement)) {
                continue;
            }
            let words = [&[""], &statement.texts()[..]].concat();
            for words in words.windows(3) {
                // With a type before it, it is a new variable.
                if ["=", "+=", "*="].contains(&words[2]) && !NUMBER_TYPES.contains(&words[0]) {
                    self.class.changes.set(Fact::new(words[1], None, statement.origin()));
                }
            }
        }
        for component in self.class.components.values_mut().take(MAX_COMPONENTS) {
            let native = Self::new(self.sources, &component.class).class;
            component.base = native.base().to_owned();
            let own = std::mem::replace(&mut component.facts, native.defaults);
            component.facts.set_all(&own);
        }
        self.class
    }

    /// The constructor's statements count with those of each method of its own that it calls with no arguments.
    fn construct(&mut self, native: &'a NativeClass, depth: usize) {
        for member in &native.members {
            self.declare(member, depth);
        }
        let mut uncalled: BTreeMap<&str, &[Statement]> =
            native.methods.iter().map(|method| (method.name.as_str(), &method.statements[..])).collect();
        for statement in &native.constructor {
            match statement.texts()[..] {
                [method, "(", ")"] if statement.depth == 0 => {
                    uncalled.remove(method).into_iter().flatten().for_each(|statement| self.follow(statement, true));
                }
                _ => self.follow(statement, true),
            }
        }
        self.class.constructors.extend(&native.constructor);
    }

    fn declare(&mut self, Member { kind, name, value }: &Member, depth: usize) {
        let Some(left) = self.members_left.checked_sub(1) else { return };
        self.members_left = left;
        let words = value.texts();
        if depth < MAX_STRUCT_DEPTH
            && let Some(structure) = self.sources.structure(kind)
        {
            let members_left = left.saturating_sub(structure.constructor.len());
            let mut inner = Self { members_left, ..Self::bare(self.sources) };
            let parent = structure.parent.as_ref().and_then(|parent| self.sources.structure(parent));
            parent.into_iter().chain([structure]).for_each(|native| inner.construct(native, depth + 1));
            self.members_left = inner.members_left;
            if words.first() == Some(&"{") {
                for (member, given) in
                    structure.members.iter().zip(arguments(&words)).filter(|(_, given)| !given.is_empty())
                {
                    inner.class.defaults.set(self.fact(&member.name, &given, value));
                }
            }
            for fact in inner.class.defaults.iter() {
                self.class.defaults.set(Fact { name: format!("{name}.{}", fact.name), ..fact.clone() });
            }
            return;
        }
        let is_enum = kind.strip_prefix('E').is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let zero = match kind.as_str() {
            "bool" => Some(Value::Flag(false)),
            kind if NUMBER_TYPES.contains(&kind) => Some(Value::Number(0.0)),
            _ if is_enum && !words.is_empty() => None,
            _ => return,
        };
        let fact = match words[..] {
            [] | ["{", "}"] => {
                let origin = format!("{}, where it has no value", value.origin());
                Fact { is_blank: true, ..Fact::new(name, zero, origin) }
            }
            _ => self.fact(name, &words, value),
        };
        self.class.defaults.set(fact);
    }

    /// What is under a condition may not always run. After the constructor, only what can be worked out is followed.
    fn follow(&mut self, statement: &'a Statement, is_constructing: bool) {
        let words = statement.texts();
        let words = words.strip_prefix(&["this", "->"]).unwrap_or(&words);
        let (component, words) = match words {
            _ if statement.depth > 0 => return,
            ["GetMesh", "(", ")", "->", rest @ ..] => (Some(MESH.to_owned()), rest),
            ["GetCapsuleComponent", "(", ")", "->", rest @ ..] => (Some(CAPSULE.to_owned()), rest),
            [variable, "->", rest @ ..] if self.variables.contains_key(*variable) => {
                (self.variables.get(*variable).cloned(), rest)
            }
            _ => (None, words),
        };
        let facts = match (words.iter().position(|&word| word == "="), words) {
            (Some(at), _) if component.is_none() && self.points(&words[..at], &words[at + 1..]) => Vec::new(),
            (Some(at), _) => {
                let target = &words[..at];
                let declares_number = is_constructing && target.iter().any(|word| NUMBER_TYPES.contains(word));
                let local = if declares_number { target.last() } else { None };
                let name = path_of(target).or(local.map(|&name| name.to_owned()));
                Vec::from_iter(name.map(|name| self.fact(&name, &words[at + 1..], statement)))
            }
            (None, ["SetupAttachment", call @ ..]) => {
                Vec::from_iter(arguments(call).get(1).map(|socket| self.fact(SOCKET, socket, statement)))
            }
            (None, [method, call @ ..]) => {
                let names = SETTERS.iter().filter(|(setter, _)| setter == method).flat_map(|(_, names)| names.iter());
                names.zip(arguments(call)).map(|(name, value)| self.fact(name, &value, statement)).collect()
            }
            (None, []) => Vec::new(),
        };
        for fact in facts.into_iter().filter(|fact| is_constructing || fact.value.is_some()) {
            self.followed.insert(statement);
            match &component {
                Some(component) => self.class.component(component, "").facts.set(fact),
                None => self.class.defaults.set(fact),
            }
        }
    }

    /// Whether `value` makes a component or names one, to which `target` then points.
    fn points(&mut self, target: &[&str], value: &[&str]) -> bool {
        let making = value.iter().position(|word| word.starts_with("Create") && word.ends_with("DefaultSubobject"));
        let component = match making.map_or(value, |at| &value[at + 1..]) {
            ["<", kind, ">", call @ ..] => {
                let name = arguments(call).iter().find_map(|argument| match literal(argument)? {
                    Value::Name(name) => Some(name),
                    _ => None,
                });
                let Some(name) = name.or(target.last().map(|&variable| variable.to_owned())) else { return false };
                self.class.component(&name, kind.strip_prefix('U').unwrap_or(kind)).is_declared = true;
                Some(name)
            }
            [variable] => self.variables.get(*variable).cloned(),
            _ => None,
        };
        let Some((variable, component)) = target.last().zip(component) else { return false };
        self.variables.insert((*variable).to_owned(), component);
        true
    }

    /// A value may use the members, as they are by now.
    fn fact(&self, name: &str, value: &[&str], statement: &Statement) -> Fact {
        let mut origin = statement.origin();
        let value = evaluate(value, &mut |path| {
            let known = self.known(path)?;
            origin += &format!(", from {} in {}", leaf_of(path), known.first_origin());
            known.value.clone()
        });
        Fact::new(name, value, origin)
    }

    fn known(&self, path: &str) -> Option<&Fact> {
        let of_component = || {
            let (variable, member) = path.split_once('.')?;
            self.class.components.get(&self.variables.get(variable)?.to_ascii_lowercase())?.facts.get(&[member])
        };
        self.class.defaults.get(&[path]).or_else(of_component).or_else(|| self.sources.defines.get(&[path]))
    }
}
