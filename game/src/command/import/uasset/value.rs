//! What a property holds.

use super::package::Reference;

/// What a property holds, if that is of a kind that we read.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::command::import) enum Value {
    Number(f64),
    Flag(bool),
    /// A name or an enumerator.
    Name(String),
    /// A vector, or a rotation's pitch, yaw and roll.
    Triple([f64; 3]),
    /// `None` for no object.
    Object(Option<Reference>),
    /// An object of the same package, by its name.
    Sibling(String),
    /// A struct's members, or a map's entries.
    Members(Properties),
    List(Vec<Value>),
}

pub(in crate::command::import) type Properties = Vec<(String, Value)>;

impl Value {
    /// As FModel would export it. `name` is that of its property, which tells a rotator from a vector.
    pub(in crate::command::import) fn to_json(&self, name: &str) -> serde_json::Value {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Flag(flag) => (*flag).into(),
            Self::Name(text) => text.as_str().into(),
            Self::Triple(parts) => {
                let keys = if ["Rotation", "Orientation"].contains(&name) {
                    ["Pitch", "Yaw", "Roll"]
                } else {
                    ["X", "Y", "Z"]
                };
                keys.into_iter().zip(*parts).collect()
            }
            Self::Object(_) => serde_json::Value::Null,
            Self::Sibling(name) => serde_json::json!({"ObjectName": name}),
            Self::Members(members) => members.iter().map(|(name, value)| (name, value.to_json(name))).collect(),
            Self::List(items) => items.iter().map(|item| item.to_json(name)).collect(),
        }
    }
}
