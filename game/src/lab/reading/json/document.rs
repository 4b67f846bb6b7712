//! A document's values, in one flat list. A tree of lists and strings would take fifteen times its text.

use std::cell::Cell;
use std::collections::BTreeSet;

/// At 24 bytes each. No scene of 64 MiB needs as many.
const MAX_VALUES: usize = 1 << 24;

/// Unlike `serde_json::Value`, it keeps a key that is given twice, so that we can refuse it.
#[derive(Default)]
pub(crate) struct Json {
    /// In the order of the text, so that a list or an object is followed by all that it holds.
    entries: Vec<Entry>,
    /// Each entry's key, in turn. An item of a list has an empty one.
    keys: String,
    texts: String,
}

struct Entry {
    value: Value,
    key_start: u32,
    /// So that a misspelling can be reported.
    is_read: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) enum Value {
    Null,
    Flag(bool),
    Number(f64),
    /// Where it is in `texts`.
    Text {
        start: u32,
        end: u32,
    },
    /// `end` is the first entry that it does not hold.
    List {
        end: u32,
    },
    Object {
        end: u32,
    },
}

#[derive(Debug, thiserror::Error)]
#[error("it has over {MAX_VALUES} values, or over 4 GiB of text")]
pub(crate) struct TooLarge;

fn offset(length: usize) -> Result<u32, TooLarge> {
    u32::try_from(length).map_err(|_| TooLarge)
}

impl Json {
    /// Adds a null, to be [set](Self::set) once all that it holds has been added. Returns its index.
    pub(crate) fn add(&mut self, key: &str) -> Result<usize, TooLarge> {
        if self.entries.len() == MAX_VALUES {
            return Err(TooLarge);
        }
        self.entries.push(Entry { value: Value::Null, key_start: offset(self.keys.len())?, is_read: Cell::new(false) });
        self.keys.push_str(key);
        Ok(self.entries.len() - 1)
    }

    pub(crate) fn set(&mut self, index: usize, value: Value) {
        self.entries[index].value = value;
    }

    pub(crate) fn add_text(&mut self, text: &str) -> Result<Value, TooLarge> {
        let start = offset(self.texts.len())?;
        self.texts.push_str(text);
        Ok(Value::Text { start, end: offset(self.texts.len())? })
    }

    /// The `end` of a list or an object that closes now.
    pub(crate) fn end(&self) -> u32 {
        self.entries.len() as u32
    }

    pub(super) fn value(&self, index: usize) -> Value {
        self.entries[index].value
    }

    pub(super) fn text(&self, index: usize) -> Option<&str> {
        let Value::Text { start, end } = self.value(index) else { return None };
        Some(&self.texts[start as usize..end as usize])
    }

    pub(super) fn key(&self, index: usize) -> &str {
        let end = self.entries.get(index + 1).map_or(self.keys.len(), |next| next.key_start as usize);
        &self.keys[self.entries[index].key_start as usize..end]
    }

    pub(super) fn note_read(&self, index: usize) {
        self.entries[index].is_read.set(true);
    }

    pub(super) fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let end = self.after(index);
        let inside = move |child: usize| (child < end).then_some(child);
        std::iter::successors(inside(index + 1), move |&child| inside(self.after(child)))
    }

    fn after(&self, index: usize) -> usize {
        match self.value(index) {
            Value::List { end } | Value::Object { end } => end as usize,
            _ => index + 1,
        }
    }

    /// The first `count` in order of the keys that nobody has read, without those within them.
    pub(crate) fn unread_keys(&self, count: usize) -> Vec<String> {
        let mut unread = BTreeSet::new();
        let mut open = vec![0];
        while let Some(index) = open.pop() {
            let has_keys = matches!(self.value(index), Value::Object { .. });
            for child in self.children(index) {
                if has_keys && !self.entries[child].is_read.get() {
                    unread.insert(self.key(child));
                    if unread.len() > count {
                        unread.pop_last();
                    }
                } else if self.children(child).next().is_some() {
                    open.push(child);
                }
            }
        }
        unread.into_iter().map(str::to_owned).collect()
    }
}
