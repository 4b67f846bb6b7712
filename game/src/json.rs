//! Walking a JSON document whose keys ignore case, with the path to any fault.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt;

use hitreg::FileError;
use hitreg::limits::MAX_COORDINATE;
use hitreg::nalgebra::Vector3;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// Unlike `serde_json::Value`, it keeps a key that is given twice, so that we can refuse it.
pub(crate) enum Json {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(Key, Json)>),
}

/// It notes whether it was read, so that a misspelling can be reported.
pub(crate) struct Key {
    name: String,
    is_read: Cell<bool>,
}

impl From<String> for Key {
    fn from(name: String) -> Self {
        Self { name, is_read: Cell::new(false) }
    }
}

/// A value and the way to it.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) json: &'a Json,
    parent: Option<(&'a Node<'a>, Step<'a>)>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl Json {
    pub(crate) fn parse(text: &str) -> Result<Self, FileError> {
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| FileError::new(format_args!("not JSON: {error}")))
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node { json: self, parent: None }
    }

    /// Adds the keys that nobody has read, but not those within them.
    pub(crate) fn gather_unread<'a>(&'a self, unread: &mut BTreeSet<&'a str>) {
        match self {
            Self::List(items) => items.iter().for_each(|item| item.gather_unread(unread)),
            Self::Object(entries) => {
                for (key, json) in entries {
                    if key.is_read.get() {
                        json.gather_unread(unread);
                    } else {
                        unread.insert(&key.name);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether `text` is meant as JSON, and not as another format.
    #[cfg(feature = "command")]
    pub(crate) fn starts(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').trim_start().starts_with(['[', '{'])
    }
}

/// The object's own name in a reference such as `"/Script/Engine.Class'Package.Asset:Name'"`.
pub(crate) fn last_segment(reference: &str) -> &str {
    reference.trim().trim_end_matches(['"', '\'']).rsplit(['.', ':', '\'', '"', '/']).next().unwrap_or_default()
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.parent {
            None => formatter.write_str("the top level"),
            Some((parent, Step::Key(key))) if parent.parent.is_none() => formatter.write_str(key),
            Some((parent, Step::Key(key))) => write!(formatter, "{parent}.{key}"),
            Some((parent, Step::Index(index))) => write!(formatter, "{parent}[{index}]"),
        }
    }
}

impl Node<'_> {
    pub(crate) fn error(&self, cause: impl fmt::Display) -> FileError {
        FileError::at(self, cause)
    }

    pub(crate) fn entries(&self) -> Result<impl Iterator<Item = (&str, Node<'_>)>, FileError> {
        self.entries_named(|_| true)
    }

    fn entries_named(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<impl Iterator<Item = (&str, Node<'_>)>, FileError> {
        let Json::Object(entries) = self.json else { return Err(self.error("must be an object")) };
        Ok(entries.iter().filter(move |(key, _)| is_wanted(&key.name)).map(move |(key, json)| {
            key.is_read.set(true);
            (key.name.as_str(), Node { json, parent: Some((self, Step::Key(&key.name))) })
        }))
    }

    pub(crate) fn items(&self) -> Result<impl Iterator<Item = Node<'_>>, FileError> {
        let Json::List(items) = self.json else { return Err(self.error("must be a list")) };
        Ok(items.iter().enumerate().map(move |(index, json)| Node { json, parent: Some((self, Step::Index(index))) }))
    }

    /// `null` counts as absent.
    pub(crate) fn optional(&self, key: &str) -> Result<Option<Node<'_>>, FileError> {
        Ok(self.written(key)?.filter(|node| !matches!(node.json, Json::Null)))
    }

    /// Whatever is written at `key`, even `null`.
    pub(crate) fn written(&self, key: &str) -> Result<Option<Node<'_>>, FileError> {
        let mut matches = self.entries_named(|name| name.eq_ignore_ascii_case(key))?.map(|(_, node)| node);
        match (matches.next(), matches.next()) {
            (_, Some(_)) => Err(self.error(format_args!("has `{key}` twice (keys ignore case)"))),
            (first, None) => Ok(first),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Result<Node<'_>, FileError> {
        self.optional(key)?.ok_or_else(|| self.error(format_args!("needs `{key}`")))
    }

    pub(crate) fn number(&self) -> Result<f64, FileError> {
        if let Json::Number(number) = self.json {
            Ok(*number)
        } else {
            Err(self.error("must be a number, without quotes"))
        }
    }

    pub(crate) fn flag(&self) -> Result<bool, FileError> {
        if let Json::Flag(flag) = self.json { Ok(*flag) } else { Err(self.error("must be true or false")) }
    }

    pub(crate) fn text(&self) -> Result<&str, FileError> {
        if let Json::Text(text) = self.json { Ok(text) } else { Err(self.error("must be a string")) }
    }

    /// Three numbers in the library's range.
    pub(crate) fn triple(&self, keys: [&str; 3]) -> Result<Vector3<f32>, FileError> {
        let part = |key: &str| {
            let node = self.get(key)?;
            let number = Some(node.number()? as f32).filter(|number| number.abs() <= MAX_COORDINATE);
            number.ok_or_else(|| node.error(format_args!("is over the limit of {MAX_COORDINATE:e}")))
        };
        Ok(Vector3::new(part(keys[0])?, part(keys[1])?, part(keys[2])?))
    }

    pub(crate) fn vector(&self) -> Result<Vector3<f32>, FileError> {
        self.triple(["x", "y", "z"])
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(Json::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Json, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry::<String, Json>().transpose());
        entries.map(|entry| entry.map(|(key, json)| (key.into(), json))).collect::<Result<_, _>>().map(Json::Object)
    }
}
