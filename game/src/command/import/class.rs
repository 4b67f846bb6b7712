//! An Unreal class with all that it inherits, where each value knows where it came from.

use std::collections::BTreeMap;

use hitreg::FileError;

use super::tokens::Statement;
use super::uasset::{Package, Reference, Value};

/// The names of a character's own components, and of the property that holds a component's bone.
pub(super) const MESH: &str = "CharacterMesh0";
pub(super) const CAPSULE: &str = "CollisionCylinder";
pub(super) const SOCKET: &str = "AttachSocketName";
/// It ends the name of a component that was added in a Blueprint.
const ADDED: &str = "_GEN_VARIABLE";

#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub(super) name: String,
    /// `None` where the C++ computes it.
    pub(super) value: Option<Value>,
    /// A Blueprint, or a line of C++.
    pub(super) origin: String,
}

/// By name, which ignores case.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts(BTreeMap<String, Fact>);

#[derive(Default)]
pub(super) struct Class<'a> {
    /// Its own name, and then each parent's as far as they are known.
    pub(super) lineage: Vec<String>,
    /// Whether the C++ of its nearest native parent was found.
    pub(super) has_source: bool,
    pub(super) defaults: Facts,
    /// By name in lower case.
    pub(super) components: BTreeMap<String, Component>,
    /// Those of its C++, by name.
    pub(super) methods: Vec<&'a (String, Vec<Statement>)>,
}

#[derive(Default)]
pub(super) struct Component {
    pub(super) name: String,
    /// As in `BoxComponent`.
    pub(super) class: String,
    pub(super) facts: Facts,
    /// Whether we have read the C++ or the Blueprint that adds it, which is where its bone is given.
    pub(super) is_declared: bool,
}

/// What a Blueprint changes of its parent.
pub(super) struct Blueprint {
    pub(super) name: String,
    pub(super) parent: Reference,
    defaults: Facts,
    components: Vec<Component>,
}

impl Fact {
    pub(super) fn new(name: &str, value: Value, origin: String) -> Self {
        Self { name: name.to_owned(), value: Some(value), origin }
    }

    /// Without where that had it from in its turn.
    pub(super) fn first_origin(&self) -> &str {
        self.origin.split(", ").next().unwrap_or_default()
    }

    pub(super) fn number(&self) -> Option<f64> {
        if let Some(Value::Number(number)) = self.value { Some(number).filter(|n| n.is_finite()) } else { None }
    }

    pub(super) fn flag(&self) -> Option<bool> {
        if let Some(Value::Flag(flag)) = self.value { Some(flag) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Some(Value::Name(text)) = &self.value { Some(text) } else { None }
    }

    pub(super) fn object(&self) -> Option<&Reference> {
        if let Some(Value::Object(reference)) = &self.value { reference.as_ref() } else { None }
    }

    /// As in `Damage in BP_Pistol`.
    pub(super) fn source(&self) -> String {
        format!("{} in {}", self.name, self.origin)
    }
}

impl Facts {
    pub(super) fn set(&mut self, fact: Fact) {
        self.0.insert(fact.name.to_ascii_lowercase(), fact);
    }

    /// The first of `names` that it has.
    pub(super) fn get(&self, names: &[&str]) -> Option<&Fact> {
        names.iter().find_map(|name| self.0.get(&name.to_ascii_lowercase()))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Fact> {
        self.0.values()
    }
}

impl Class<'_> {
    pub(super) fn name(&self) -> &str {
        self.lineage.first().map_or("", String::as_str)
    }

    /// Whether it or a parent has `word`, which is in lower case, in its name.
    pub(super) fn is_kind_of(&self, word: &str) -> bool {
        self.lineage.iter().any(|name| name.to_ascii_lowercase().contains(word))
    }

    /// It is added if it is new. An empty `class` leaves its class as it is.
    pub(super) fn component(&mut self, name: &str, class: &str) -> &mut Component {
        let component = self.components.entry(name.to_ascii_lowercase()).or_default();
        component.name = name.to_owned();
        if !class.is_empty() {
            component.class = class.to_owned();
        }
        component
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.methods.iter().flat_map(|(_, statements)| statements)
    }
}

impl Blueprint {
    /// `None` if the package holds none.
    pub(super) fn read(package: &Package) -> Result<Option<Self>, FileError> {
        let Some(generated) = package.find_export("BlueprintGeneratedClass") else { return Ok(None) };
        let name = generated.name.strip_suffix("_C").unwrap_or(&generated.name).to_owned();
        let parent = package.reference(generated.parent_class);
        let parent = parent.ok_or_else(|| FileError::new(format_args!("the Blueprint {name} has no parent")))?;
        let mut blueprint = Self { name, parent, defaults: Facts::default(), components: Vec::new() };
        let mut unread = package.size();
        for export in &package.exports {
            let class = package.class_of(export);
            let is_inherited = package.exported(export.outer).is_some_and(|outer| outer.is_default_object);
            let is_component = is_inherited || export.name.ends_with(ADDED);
            if !export.is_default_object && !is_component && class != "SCS_Node" {
                continue;
            }
            unread = unread.checked_sub(export.body.len()).ok_or_else(|| FileError::new("its objects overlap"))?;
            let mut facts = Facts::default();
            for (name, value) in package.properties(export)? {
                facts.set(Fact::new(&name, value, blueprint.name.clone()));
            }
            if export.is_default_object {
                blueprint.defaults = facts;
            } else if is_component {
                let name = export.name.trim_end_matches(ADDED).to_owned();
                blueprint.components.push(Component { name, class: class.to_owned(), facts, is_declared: false });
            } else {
                blueprint.components.extend(added_by_node(&facts));
            }
        }
        Ok(Some(blueprint))
    }

    pub(super) fn apply_to(&self, class: &mut Class) {
        self.defaults.iter().for_each(|fact| class.defaults.set(fact.clone()));
        for own in &self.components {
            let component = class.component(&own.name, &own.class);
            component.is_declared |= own.is_declared;
            own.facts.iter().for_each(|fact| component.facts.set(fact.clone()));
        }
    }
}

/// A node of a Blueprint's construction script adds a component, and names its bone.
fn added_by_node(node: &Facts) -> Option<Component> {
    let name = node.get(&["InternalVariableName", "VariableName"])?.text()?.to_owned();
    let mut component = Component { name, is_declared: true, ..Component::default() };
    if let Some(bone) = node.get(&["AttachToName"]) {
        component.facts.set(Fact { name: SOCKET.to_owned(), ..bone.clone() });
    }
    Some(component)
}
