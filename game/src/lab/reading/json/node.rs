//! Reading a document's values, with the path to each.

use std::fmt;

use hitreg::FileError;
use hitreg::limits::MAX_COORDINATE;
use hitreg::nalgebra::Vector3;

use super::document::{Json, Value};

/// A value and the way to it.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    json: &'a Json,
    index: usize,
    parent: Option<(&'a Node<'a>, Step<'a>)>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl Json {
    pub(crate) fn root(&self) -> Node<'_> {
        Node { json: self, index: 0, parent: None }
    }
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
        let Value::Object { .. } = self.value() else { return Err(self.error("must be an object")) };
        let wanted = self.json.children(self.index).filter(move |&index| is_wanted(self.json.key(index)));
        Ok(wanted.map(move |index| {
            self.json.note_read(index);
            let key = self.json.key(index);
            (key, self.child(index, Step::Key(key)))
        }))
    }

    pub(crate) fn items(&self) -> Result<impl Iterator<Item = Node<'_>>, FileError> {
        let Value::List { .. } = self.value() else { return Err(self.error("must be a list")) };
        Ok(self.json.children(self.index).enumerate().map(move |(place, index)| self.child(index, Step::Index(place))))
    }

    /// A list's items, or else itself alone.
    #[cfg(feature = "command")]
    pub(crate) fn one_or_many(&self) -> impl Iterator<Item = Node<'_>> {
        let items = self.items().ok();
        let itself = items.is_none().then_some(*self);
        items.into_iter().flatten().chain(itself)
    }

    fn child<'a>(&'a self, index: usize, step: Step<'a>) -> Node<'a> {
        Node { json: self.json, index, parent: Some((self, step)) }
    }

    pub(crate) fn value(&self) -> Value {
        self.json.value(self.index)
    }

    /// `null` counts as absent.
    pub(crate) fn optional(&self, key: &str) -> Result<Option<Node<'_>>, FileError> {
        Ok(self.written(key)?.filter(|node| !matches!(node.value(), Value::Null)))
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
        let Value::Number(number) = self.value() else { return Err(self.error("must be a number, without quotes")) };
        Ok(number)
    }

    pub(crate) fn flag(&self) -> Result<bool, FileError> {
        let Value::Flag(flag) = self.value() else { return Err(self.error("must be true or false")) };
        Ok(flag)
    }

    pub(crate) fn text(&self) -> Result<&str, FileError> {
        self.json.text(self.index).ok_or_else(|| self.error("must be a string"))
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
