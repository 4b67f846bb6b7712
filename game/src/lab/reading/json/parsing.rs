//! Filling a document from JSON text.

use std::borrow::Cow;
use std::fmt;

use hitreg::FileError;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::document::{Json, Value};

impl Json {
    pub(crate) fn parse(text: &str) -> Result<Self, FileError> {
        let mut json = Self::default();
        let mut parser = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
        match (Next { json: &mut json, key: "" }).deserialize(&mut parser).and_then(|()| parser.end()) {
            Ok(()) => Ok(json),
            Err(error) if error.is_data() => Err(FileError::new(error)),
            Err(error) => Err(FileError::new(format_args!("not JSON: {error}"))),
        }
    }

    /// Whether `text` is meant as JSON, and not as another format.
    #[cfg(feature = "command")]
    pub(crate) fn starts(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').trim_start().starts_with(['[', '{'])
    }
}

/// Adds the next value under `key`.
struct Next<'a> {
    json: &'a mut Json,
    key: &'a str,
}

/// Adds what a value holds.
struct Contents<'a>(&'a mut Json);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> DeserializeSeed<'de> for Next<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let index = self.json.add(self.key).map_err(Error::custom)?;
        let value = deserializer.deserialize_any(Contents(self.json))?;
        self.json.set(index, value);
        Ok(())
    }
}

impl<'de> Visitor<'de> for Contents<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.0.add_text(text).map_err(Error::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        while items.next_element_seed(Next { json: self.0, key: "" })?.is_some() {}
        Ok(Value::List { end: self.0.end() })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        while let Some(Key(key)) = entries.next_key()? {
            entries.next_value_seed(Next { json: self.0, key: &key })?;
        }
        Ok(Value::Object { end: self.0.end() })
    }
}
