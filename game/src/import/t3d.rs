//! Unreal's text format: nested objects, with a property on each line.

use std::collections::HashMap;

use hitreg::FileError;

use crate::json::{Json, Node, last_segment};

const MAX_DEPTH: usize = 32;

/// Unreal names each object twice, first with its class and then with its properties. This is both.
#[derive(Default)]
pub(super) struct Object<'a> {
    pub(super) name: &'a str,
    /// Without its package, as in `BoxComponent`.
    pub(super) class: &'a str,
    pub(super) parent: Option<usize>,
    pub(super) properties: Vec<Property<'a>>,
}

pub(super) struct Property<'a> {
    pub(super) key: &'a str,
    pub(super) text: &'a str,
    line: usize,
}

/// Every object, in the order in which each is first named.
pub(super) fn parse(text: &str) -> Result<Vec<Object<'_>>, FileError> {
    let (mut objects, mut known, mut open) = (Vec::<Object>::new(), HashMap::new(), Vec::<(usize, usize)>::new());
    for (content, line) in text.lines().map(str::trim).zip(1..) {
        let error = |cause: &str| FileError::at(format_args!("line {line}"), cause);
        let (first, parent) =
            (content.split_whitespace().next().unwrap_or_default(), open.last().map(|&(object, _)| object));
        if first.eq_ignore_ascii_case("Begin") {
            let name = attribute(content, "name").unwrap_or_default();
            let index = *known.entry((parent, name)).or_insert(objects.len());
            if index == objects.len() {
                objects.push(Object { name, parent, ..Object::default() });
            }
            objects[index].class = attribute(content, "class").map_or(objects[index].class, last_segment);
            open.push((index, line));
            if open.len() > MAX_DEPTH {
                return Err(error("objects are nested over 32 deep"));
            }
        } else if first.eq_ignore_ascii_case("End") {
            open.pop().ok_or_else(|| error("this `End` has no `Begin`"))?;
        } else if let Some((parent, (key, text))) = parent.zip(content.split_once('=')) {
            objects[parent].properties.push(Property { key: key.trim(), text: text.trim(), line });
        }
    }
    match open.last() {
        Some((_, line)) => {
            Err(FileError::at(format_args!("line {line}"), "this `Begin` has no `End`; is the file cut short?"))
        }
        None if objects.is_empty() => {
            Err(FileError::new("it is not Unreal text (there is no `Begin Object`), FModel JSON or glTF"))
        }
        None => Ok(objects),
    }
}

fn attribute<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let start = line.to_ascii_lowercase().find(&format!(" {key}="))? + key.len() + 2;
    line[start..]
        .strip_prefix('"')
        .map_or_else(|| line[start..].split_whitespace().next(), |rest| rest.split('"').next())
}

impl Object<'_> {
    /// The last value given for `key`.
    pub(super) fn property(&self, key: &str) -> Option<&Property<'_>> {
        self.properties.iter().rfind(|property| property.key.eq_ignore_ascii_case(key))
    }
}

impl Property<'_> {
    /// Parses its value, and gives any error its line.
    pub(super) fn read<T>(&self, read: impl FnOnce(&Node) -> Result<T, FileError>) -> Result<T, FileError> {
        let mut rest = self.text;
        let parsed = value(&mut rest, 0)
            .filter(|_| rest.trim().is_empty())
            .ok_or_else(|| FileError::new(format_args!("{}: its brackets, quotes or commas do not match", self.key)));
        let wrapped = parsed.map(|json| Json::Object(vec![(self.key.to_owned().into(), json)]));
        let result = wrapped.and_then(|json| read(&json.root().get(self.key)?));
        result.map_err(|error| FileError::at(format_args!("line {}", self.line), error))
    }
}

/// Takes one value off the front of `rest`: `(Key=value,...)`, `(value,...)`, a string, or a bare word or number.
fn value(rest: &mut &str, depth: usize) -> Option<Json> {
    let Some(inside) = rest.trim_start().strip_prefix('(') else {
        let word = word(rest)?;
        return Some(match (word.strip_prefix('"'), word.parse::<f64>()) {
            (Some(text), _) => Json::Text(text.strip_suffix('"').unwrap_or(text).replace("\\\"", "\"")),
            (None, Ok(number)) if number.is_finite() => Json::Number(number),
            _ => Json::Text(word.to_owned()),
        });
    };
    *rest = inside.trim_start();
    let (mut entries, mut items) = (Vec::new(), Vec::new());
    while !rest.starts_with(')') {
        let after_key = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let key = after_key.trim_start().strip_prefix('=').map(|after| {
            let whole = std::mem::replace(rest, after);
            &whole[..whole.len() - after_key.len()]
        });
        let item = (depth < MAX_DEPTH).then(|| value(rest, depth + 1))??;
        match key {
            Some(key) => entries.push((key.to_owned().into(), item)),
            None => items.push(item),
        }
        *rest = rest.trim_start();
        *rest = rest.strip_prefix(',').or(rest.starts_with(')').then_some(rest))?.trim_start();
    }
    *rest = &rest[1..];
    // A number among named fields is the rest of a decimal comma.
    match (entries.is_empty(), items.is_empty()) {
        (_, true) => Some(Json::Object(entries)),
        (true, false) => Some(Json::List(items)),
        (false, false) => None,
    }
}

/// Up to the next comma or closing bracket that is outside quotes and brackets.
fn word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    let end = rest.find(|c: char| {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            ',' | ')' if depth == 0 => return true,
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        false
    });
    let word;
    (word, *rest) = rest.split_at(end.unwrap_or(rest.len()));
    (!is_quoted && depth == 0).then_some(word.trim())
}
