//! The values of an Unreal object, each with where it came from.

use std::collections::BTreeMap;

use super::uasset::{Properties, Reference, Value};

/// The most bytes in the name of a value within structs and lists.
const MAX_PATH_BYTES: usize = 512;

#[derive(Clone, Debug)]
pub(super) struct Fact {
    /// A struct's member has its path, as in `Config.Damage`, and a list's item its position.
    pub(super) name: String,
    /// `None` where the C++ computes it.
    pub(super) value: Option<Value>,
    /// An asset, or a line of C++.
    pub(super) origin: String,
    /// Whether it is declared, and is zero only because nothing gives it a value.
    pub(super) is_blank: bool,
}

/// By name, which ignores case and spaces.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts(BTreeMap<String, Fact>);

impl Fact {
    pub(super) fn new(name: &str, value: impl Into<Option<Value>>, origin: String) -> Self {
        Self { name: name.to_owned(), value: value.into(), origin, is_blank: false }
    }

    /// Without where that had it from in its turn.
    pub(super) fn first_origin(&self) -> &str {
        self.origin.split(", ").next().unwrap_or_default()
    }

    /// The fact's own name, without the structs that it is in.
    pub(super) fn leaf(&self) -> &str {
        leaf_of(&self.name)
    }

    /// Whether `name` is its path, or the end of that.
    pub(super) fn is_called(&self, name: &str) -> bool {
        let (own, name) = (key_of(&self.name), key_of(name));
        own.strip_suffix(&name).is_some_and(|start| start.is_empty() || start.ends_with('.'))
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
    pub(super) fn of(properties: Properties, origin: &str) -> Self {
        let mut facts = Self::default();
        for (name, value) in properties {
            facts.add(without_guid(&name), value, origin);
        }
        facts
    }

    fn add(&mut self, name: &str, value: Value, origin: &str) {
        match value {
            _ if name.len() > MAX_PATH_BYTES => {}
            Value::Members(members) => {
                for (member, value) in members {
                    self.add(&format!("{name}.{}", without_guid(&member)), value, origin);
                }
            }
            Value::List(items) => {
                // A list replaces its parent's whole, which may have been longer.
                self.set(Fact::new(name, Value::List(Vec::new()), origin.to_owned()));
                for (position, item) in items.into_iter().enumerate() {
                    self.add(&format!("{name}.{position}"), item, origin);
                }
            }
            value => self.set(Fact::new(name, value, origin.to_owned())),
        }
    }

    pub(super) fn set(&mut self, fact: Fact) {
        let key = key_of(&fact.name);
        if matches!(fact.value, Some(Value::List(_))) {
            let items: Vec<String> = self.within(&key).map(|item| key_of(&item.name)).collect();
            items.iter().for_each(|item| _ = self.0.remove(item));
        }
        self.0.insert(key, fact);
    }

    pub(super) fn set_all(&mut self, others: &Self) {
        others.iter().for_each(|fact| self.set(fact.clone()));
    }

    /// The first of `names` that it has. Each is a whole path.
    pub(super) fn get(&self, names: &[&str]) -> Option<&Fact> {
        names.iter().find_map(|name| self.0.get(&key_of(name)))
    }

    /// The members of the struct or list called `name`.
    pub(super) fn within(&self, name: &str) -> impl Iterator<Item = &Fact> {
        let name = key_of(name);
        self.0.range(format!("{name}.")..format!("{name}/")).map(|(_, fact)| fact)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Fact> {
        self.0.values()
    }
}

pub(super) fn leaf_of(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}

/// Whether `text` has any of `words`, which are in lower case.
pub(super) fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_ascii_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// Without what a Blueprint struct adds to a member's name, as in `Damage_2_` and 32 hexadecimal digits.
pub(super) fn without_guid(name: &str) -> &str {
    match name.rsplitn(3, '_').collect::<Vec<_>>()[..] {
        [guid, _, plain] if guid.len() == 32 => plain,
        _ => name,
    }
}

fn key_of(name: &str) -> String {
    name.to_ascii_lowercase().replace(' ', "")
}
