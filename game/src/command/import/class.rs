//! An Unreal class with all that it inherits, and the assets that it is made from.

use std::collections::BTreeMap;

use hitreg::FileError;

use super::facts::{Fact, Facts, mentions};
use super::tokens::{Method, Statement};
use super::uasset::{Package, Reference};

/// The names of a character's own components, and of the property that holds a component's bone.
pub(super) const MESH: &str = "CharacterMesh0";
pub(super) const CAPSULE: &str = "CollisionCylinder";
pub(super) const SOCKET: &str = "AttachSocketName";
/// This ends the name of a component that was added in a Blueprint.
const ADDED: &str = "_GEN_VARIABLE";
/// The functions that bear on a hit when a Blueprint's graph calls them.
const GRAPH_CALLS: [&str; 9] = [
    "ApplyDamage",
    "ApplyPointDamage",
    "ApplyRadialDamage",
    "ApplyRadialDamageWithFalloff",
    "LineTraceSingle",
    "LineTraceMulti",
    "SphereTraceSingle",
    "SetLifeSpan",
    "K2_DestroyActor",
];

#[derive(Default)]
pub(super) struct Class<'a> {
    /// The class's own name, and then each parent's as far as they are known.
    pub(super) lineage: Vec<String>,
    /// Whether its nearest native parent is the project's own, and its C++ was not found.
    pub(super) lacks_source: bool,
    pub(super) defaults: Facts,
    /// What its C++ assigns only under some condition, or later on, by the member's own name.
    pub(super) changes: Facts,
    /// By name in lower case.
    pub(super) components: BTreeMap<String, Component>,
    /// Those of its C++. A parent's come first.
    pub(super) methods: Vec<&'a Method>,
    /// The statements of its constructors.
    pub(super) constructors: Vec<&'a Statement>,
    /// Each call in a Blueprint's graph that bears on a hit, as in `ApplyDamage in BP_Gun`.
    pub(super) graph_calls: Vec<String>,
    /// The other Blueprints that its own name anywhere.
    pub(super) acquaintances: Vec<Reference>,
}

#[derive(Default)]
pub(super) struct Component {
    pub(super) name: String,
    /// As in `BoxComponent`.
    pub(super) class: String,
    /// The engine's class that it comes from, or else the last that is known.
    pub(super) base: String,
    pub(super) facts: Facts,
    /// Whether we have read the C++ or the Blueprint that adds it, which is where its bone is given.
    pub(super) is_declared: bool,
}

/// What a Blueprint changes of its parent, or a data asset of its class.
pub(super) struct Blueprint {
    pub(super) name: String,
    pub(super) parent: Reference,
    defaults: Facts,
    components: Vec<Component>,
    graph_calls: Vec<String>,
    acquaintances: Vec<Reference>,
}

impl Class<'_> {
    pub(super) fn name(&self) -> &str {
        self.lineage.first().map_or("", String::as_str)
    }

    /// The engine's class that it comes from, or else the last that is known.
    pub(super) fn base(&self) -> &str {
        self.lineage.last().map_or("", String::as_str)
    }

    /// Whether it or a parent has `word`, which is in lower case, in its name.
    pub(super) fn is_kind_of(&self, word: &str) -> bool {
        self.lineage.iter().any(|name| mentions(name, &[word]))
    }

    /// The component is added if it is new. An empty `class` leaves its class as it is.
    pub(super) fn component(&mut self, name: &str, class: &str) -> &mut Component {
        let component = self.components.entry(name.to_ascii_lowercase()).or_default();
        component.name = name.to_owned();
        if !class.is_empty() {
            component.class = class.to_owned();
            component.base = class.to_owned();
        }
        component
    }

    /// What makes it fly, if it is a projectile. Without the C++ only the name of its class can tell.
    pub(super) fn mover(&self) -> Option<&Component> {
        self.components.values().find(|component| match component.base.as_str() {
            "ProjectileMovementComponent" => true,
            base => {
                base.ends_with("MovementComponent")
                    && !mentions(base, &["character", "pawn", "rotating", "interp", "vehicle"])
            }
        })
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.methods.iter().flat_map(|method| &method.statements)
    }
}

impl Blueprint {
    /// `None` if the package holds none.
    pub(super) fn read(package: &Package) -> Result<Option<Self>, FileError> {
        let Some(generated) = package.find_export("BlueprintGeneratedClass") else { return Self::of_data(package) };
        let name = generated.name.strip_suffix("_C").unwrap_or(&generated.name).to_owned();
        let parent = package.reference(generated.parent_class);
        let parent = parent.ok_or_else(|| FileError::new(format_args!("the Blueprint {name} has no parent")))?;
        let mut blueprint = Self::new(name, parent, Facts::default());
        let mut unread = package.size();
        for export in &package.exports {
            let class = package.class_of(export);
            let is_inherited = package.exported(export.outer).is_some_and(|outer| outer.is_default_object);
            let is_component = is_inherited || export.name.ends_with(ADDED);
            if !export.is_default_object && !is_component && class != "SCS_Node" {
                continue;
            }
            unread = unread.checked_sub(export.body.len()).ok_or_else(|| FileError::new("its objects overlap"))?;
            let facts = Facts::of(package.properties(export)?, &blueprint.name);
            if export.is_default_object {
                blueprint.defaults = facts;
            } else if is_component {
                let name = export.name.trim_end_matches(ADDED).to_owned();
                blueprint.components.push(Component { name, class: class.to_owned(), facts, ..Component::default() });
            } else {
                blueprint.components.extend(added_by_node(&facts));
            }
        }
        let calls = GRAPH_CALLS.iter().filter(|call| package.has_name(call));
        blueprint.graph_calls = calls.map(|call| format!("{call} in {}", blueprint.name)).collect();
        blueprint.acquaintances = package.imports_of("BlueprintGeneratedClass").collect();
        Ok(Some(blueprint))
    }

    fn of_data(package: &Package) -> Result<Option<Self>, FileError> {
        let Some((export, class)) = package.data_asset() else { return Ok(None) };
        Ok(Some(Self::new(export.name.clone(), class, Facts::of(package.properties(export)?, &export.name))))
    }

    fn new(name: String, parent: Reference, defaults: Facts) -> Self {
        let (components, graph_calls, acquaintances) = Default::default();
        Self { name, parent, defaults, components, graph_calls, acquaintances }
    }

    pub(super) fn apply_to(self, class: &mut Class) {
        class.defaults.set_all(&self.defaults);
        for own in &self.components {
            let component = class.component(&own.name, &own.class);
            component.is_declared |= own.is_declared;
            component.facts.set_all(&own.facts);
        }
        class.graph_calls.extend(self.graph_calls);
        class.acquaintances.extend(self.acquaintances);
        class.lineage.insert(0, self.name);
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
