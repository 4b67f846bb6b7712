//! Unreal's text format: nested objects, with a property on each line.

use std::collections::HashMap;

use hitreg::FileError;

use crate::lab::reading::json::{Json, Node, Value, last_segment};

const MAX_DEPTH: usize = 32;
const MAX_LINES: usize = 4_000_000;

/// Unreal names each object twice, first with its class and then with its properties. This is both.
#[derive(Default)]
pub(super) struct Object<'a> {
    pub(super) name: &'a str,
    /// Without its package, as in `BoxComponent`.
    pub(super) class: &'a str,
    /// What it differs from, if it says.
    pub(super) archetype: &'a str,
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
    if text.lines().nth(MAX_LINES).is_some() {
        return Err(FileError::new(format_args!("it has over {MAX_LINES} lines")));
    }
    let mut objects = Vec::<Object>::new();
    let mut known = HashMap::new();
    let mut open = Vec::<(usize, usize)>::new();
    for (content, line) in text.lines().map(str::trim).zip(1..) {
        let error = |cause: &str| FileError::at(format_args!("line {line}"), cause);
        let first = content.split_whitespace().next().unwrap_or_default();
        let parent = open.last().map(|&(object, _)| object);
        if first.eq_ignore_ascii_case("Begin") {
            let name = attribute(content, "name").unwrap_or_default();
            let index = *known.entry((parent, name)).or_insert(objects.len());
            if index == objects.len() {
                objects.push(Object { name, parent, ..Object::default() });
            }
            objects[index].class = attribute(content, "class").map_or(objects[index].class, last_segment);
            objects[index].archetype = attribute(content, "archetype").unwrap_or(objects[index].archetype);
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
        let result = match self.parse() {
            Some(json) => json.root().get(self.key).and_then(|node| read(&node)),
            None => Err(FileError::new(format_args!(
                "{}: its brackets, quotes or commas do not match, or are too many",
                self.key
            ))),
        };
        result.map_err(|error| FileError::at(format_args!("line {}", self.line), error))
    }

    /// As an object with one key, so that errors name it.
    fn parse(&self) -> Option<Json> {
        let mut json = Json::default();
        let mut rest = self.text;
        let root = json.add("").ok()?;
        add_value(&mut json, self.key, &mut rest, 0)?;
        json.set(root, Value::Object { end: json.end() });
        rest.trim().is_empty().then_some(json)
    }
}

/// Takes one value off the front of `rest`: `(Key=value,...)`, `(value,...)`, a string, or a bare word or number.
fn add_value(json: &mut Json, key: &str, rest: &mut &str, depth: usize) -> Option<()> {
    let index = json.add(key).ok()?;
    let value = match rest.trim_start().strip_prefix('(') {
        Some(inside) => {
            *rest = inside.trim_start();
            add_contents(json, rest, depth)?
        }
        None => {
            let word = word(rest)?;
            match (word.strip_prefix('"'), word.parse::<f64>()) {
                (Some(text), _) => json.add_text(&text.strip_suffix('"').unwrap_or(text).replace("\\\"", "\"")).ok()?,
                (None, Ok(number)) if number.is_finite() => Value::Number(number),
                _ => json.add_text(word).ok()?,
            }
        }
    };
    json.set(index, value);
    Some(())
}

/// Up to and with the closing bracket.
fn add_contents(json: &mut Json, rest: &mut &str, depth: usize) -> Option<Value> {
    let mut has_keys = false;
    let mut has_items = false;
    while !rest.starts_with(')') {
        let after_key = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let key = after_key.trim_start().strip_prefix('=').map(|after| {
            let whole = std::mem::replace(rest, after);
            &whole[..whole.len() - after_key.len()]
        });
        if depth == MAX_DEPTH {
            return None;
        }
        add_value(json, key.unwrap_or_default(), rest, depth + 1)?;
        has_keys |= key.is_some();
        has_items |= key.is_none();
        *rest = rest.trim_start();
        *rest = rest.strip_prefix(',').or(rest.starts_with(')').then_some(rest))?.trim_start();
    }
    *rest = &rest[1..];
    // A number among named fields is the rest of a decimal comma.
    match (has_keys, has_items) {
        (_, false) => Some(Value::Object { end: json.end() }),
        (false, true) => Some(Value::List { end: json.end() }),
        (true, true) => None,
    }
}

/// Up to the next comma or closing bracket that is outside quotes and brackets.
fn word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut is_escaped = false;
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
