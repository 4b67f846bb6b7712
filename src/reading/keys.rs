//! Reading a TOML table key by key, so that every error has its line and every key is accounted for.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::names::nearest;
use super::text::FileError;

/// One table of a TOML file. Keys ignore ASCII case.
///
/// Ask for each key that may be there, then call [`Keys::finish`]. A key that is absent gives `None` or an empty list,
/// and a value of the wrong kind gives an error with its line.
///
/// ```
/// let mut keys = hitreg::files::Keys::parse("speed = 600\nheigth = 180")?;
/// assert_eq!(keys.number("speed", 0.0..=5000.0)?, Some(600.0));
/// assert_eq!(keys.number("height", 0.0..=500.0)?, None);
/// let error = keys.finish("a player").unwrap_err();
/// assert_eq!(error.to_string(), "line 2: a player has no key `heigth`; did you mean `height`?");
/// # Ok::<(), hitreg::FileError>(())
/// ```
#[derive(Debug)]
pub struct Keys<'a> {
    text: &'a str,
    start: usize,
    unread: Vec<(Spanned<String>, Spanned<DeValue<'a>>)>,
    asked: Vec<&'static str>,
    missing: Option<&'static str>,
    doubts: Vec<FileError>,
    /// Where the last value that was read starts.
    last: usize,
}

/// A value under a name of the user's.
#[derive(Debug)]
pub struct Entry<T> {
    /// The name, as it is written.
    pub name: String,
    /// The value under that name.
    pub value: T,
    /// The byte at which the name starts, for [`Keys::error_at`].
    pub offset: usize,
}

impl<'a> Keys<'a> {
    /// The top-level table of a file's text.
    pub fn parse(text: &'a str) -> Result<Self, FileError> {
        let text = text.trim_start_matches('\u{feff}');
        let table = DeTable::parse(text)
            .map_err(|error| FileError::at_offset(text, error.span().map_or(0, |span| span.start), error.message()))?;
        Ok(Self::new(text, 0, table.into_inner()))
    }

    fn new(text: &'a str, start: usize, table: DeTable<'a>) -> Self {
        let entries =
            table.into_iter().map(|(key, value)| (Spanned::new(key.span(), key.get_ref().to_string()), value));
        let mut unread: Vec<_> = entries.collect();
        unread.sort_by_key(|(key, _)| key.span().start);
        Self { text, start, unread, asked: Vec::new(), missing: None, doubts: Vec::new(), last: start }
    }

    /// An error at the table's own line.
    pub fn error(&self, cause: impl std::fmt::Display) -> FileError {
        FileError::at_offset(self.text, self.start, cause)
    }

    /// An error at the line that holds byte `offset`.
    pub fn error_at(&self, offset: usize, cause: impl std::fmt::Display) -> FileError {
        FileError::at_offset(self.text, offset, cause)
    }

    /// Where the last value that was read starts, for an error that is found later.
    pub fn offset(&self) -> usize {
        self.last
    }

    /// An error at the last value that was read.
    pub(crate) fn error_here(&self, cause: impl std::fmt::Display) -> FileError {
        self.error_at(self.last, cause)
    }

    /// Notes that the last value that was read is allowed, but can hardly be meant.
    pub fn doubt(&mut self, cause: impl std::fmt::Display) {
        self.doubts.push(self.error_here(cause));
    }

    /// Removes and returns the doubts that have been noted.
    pub fn take_doubts(&mut self) -> Vec<FileError> {
        std::mem::take(&mut self.doubts)
    }

    /// The keys that have been asked for, in order.
    pub(crate) fn asked(&self) -> &[&'static str] {
        &self.asked
    }

    /// The first key that nobody has asked for, and where it starts.
    pub(crate) fn first_unread(&self) -> Option<(&str, usize)> {
        self.unread.first().map(|(key, _)| (key.get_ref().as_str(), key.span().start))
    }

    /// Refuses a file of a later format than `newest`.
    pub fn version(&mut self, newest: u32) -> Result<(), FileError> {
        match self.count("version", 1..=u32::MAX)? {
            Some(version) if version > newest => Err(FileError::new(format_args!(
                "the file has version {version}, but this hitreg reads up to {newest}"
            ))),
            _ => Ok(()),
        }
    }

    /// `convert` gives `None` for a value that is not what `expected` describes.
    fn read<T>(
        &mut self,
        key: &'static str,
        expected: impl std::fmt::Display,
        convert: impl FnOnce(DeValue<'a>, usize) -> Option<T>,
    ) -> Result<Option<T>, FileError> {
        self.asked.push(key);
        let Some(index) = self.unread.iter().position(|(name, _)| name.get_ref().eq_ignore_ascii_case(key)) else {
            return Ok(None);
        };
        let value = self.unread.remove(index).1;
        let start = value.span().start;
        self.last = start;
        let error = || FileError::at_offset(self.text, start, format_args!("`{key}` must be {expected}"));
        convert(value.into_inner(), start).map(Some).ok_or_else(error)
    }

    /// A number within `range`.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>, FileError> {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, expected, |value, _| as_number(&value).filter(|number| range.contains(number)))
    }

    /// A number of centimetres, or centimetres a second, within `range`. One that is not 0 and is under `likely` is
    /// [doubted](Self::doubt), since metres were probably meant.
    pub fn centimetres(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f64>,
        likely: f64,
    ) -> Result<Option<f64>, FileError> {
        let Some(number) = self.number(key, range)? else { return Ok(None) };
        if number != 0.0 && number.abs() < likely {
            let unit = match key {
                "speed" | "knockback" => "m/s",
                "gravity" => "m/s²",
                _ => "m",
            };
            let metres = (number / 100.0) as f32;
            self.doubt(format_args!("`{key} = {number}` is only {metres} {unit}, since lengths are in centimetres"));
        }
        Ok(Some(number))
    }

    /// A whole number within `range`.
    pub fn count(&mut self, key: &'static str, range: RangeInclusive<u32>) -> Result<Option<u32>, FileError> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        let whole = |number: f64| Some(number as u32).filter(|&count| f64::from(count) == number);
        self.read(key, expected, |value, _| as_number(&value).and_then(whole).filter(|count| range.contains(count)))
    }

    /// Three numbers, as a list or under the names `parts`.
    pub fn triple(&mut self, key: &'static str, parts: [&str; 3]) -> Result<Option<[f32; 3]>, FileError> {
        self.read(key, format_args!("three numbers, [{}]", parts.join(", ")), |value, _| as_triple(&value, parts))
    }

    /// A list of one or more triples.
    pub fn triples(&mut self, key: &'static str, parts: [&str; 3]) -> Result<Option<Vec<[f32; 3]>>, FileError> {
        self.read(key, format_args!("a list of one or more [{}]", parts.join(", ")), |value, _| {
            as_triples(&value, parts)
        })
    }

    /// A list of pairs of numbers, each of which is at most `most` either way.
    pub(crate) fn pairs(
        &mut self,
        key: &'static str,
        parts: [&str; 2],
        most: f64,
    ) -> Result<Option<Vec<[f32; 2]>>, FileError> {
        let number = |value: &Spanned<DeValue>| Some(as_number(value.get_ref()).filter(|n| n.abs() <= most)? as f32);
        let pair = |item: &Spanned<DeValue>| {
            item.get_ref().as_array()?.iter().map(number).collect::<Option<Vec<f32>>>()?.try_into().ok()
        };
        let expected = format!("a list of [{}], with numbers from -{most} to {most}", parts.join(", "));
        self.read(key, expected, |value, _| value.as_array()?.iter().map(pair).collect())
    }

    /// A path, with any backslash turned into a slash.
    pub fn path(&mut self, key: &'static str) -> Result<Option<String>, FileError> {
        self.read(key, "a path in quotes", |value, _| value.as_str().map(|path| path.replace('\\', "/")))
    }

    /// A table of values under distinct names of the user's.
    fn entries<T>(
        &mut self,
        key: &'static str,
        expected: &str,
        convert: impl Fn(&DeValue) -> Option<T>,
    ) -> Result<Vec<Entry<T>>, FileError> {
        let table =
            self.read(key, "a table", |value, _| if let DeValue::Table(table) = value { Some(table) } else { None })?;
        let mut names = HashSet::new();
        let entry = |(name, value): (Spanned<_>, Spanned<DeValue>)| {
            let offset = name.span().start;
            let name = String::from(name.into_inner());
            if !names.insert(name.to_ascii_lowercase()) {
                return Err(self.error_at(offset, format_args!("`{key}` has `{name}` twice (names ignore case)")));
            }
            let error = || self.error_at(offset, format_args!("`{key}.{name}` must be {expected}"));
            Ok(Entry { value: convert(value.get_ref()).ok_or_else(error)?, name, offset })
        };
        table.into_iter().flatten().map(entry).collect()
    }

    /// A table of numbers within `range`, under names of the user's.
    pub(crate) fn numbers_by_name(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f64>,
    ) -> Result<Vec<Entry<f32>>, FileError> {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.entries(key, &expected, |value| {
            as_number(value).filter(|number| range.contains(number)).map(|number| number as f32)
        })
    }

    /// A table of names, under names of the user's. A whole number counts as its digits.
    pub fn names_by_name(&mut self, key: &'static str) -> Result<Vec<Entry<String>>, FileError> {
        self.entries(key, "a name in quotes, or an index", |value| {
            value.as_str().or(value.as_integer().map(|index| index.as_str())).map(|name| name.trim().to_owned())
        })
    }

    /// A table of lists of triples, under names of the user's.
    pub(crate) fn triples_by_name(
        &mut self,
        key: &'static str,
        parts: [&str; 3],
    ) -> Result<Vec<Entry<Vec<[f32; 3]>>>, FileError> {
        self.entries(key, &format!("a list of one or more [{}]", parts.join(", ")), |value| as_triples(value, parts))
    }

    /// `true` or `false`.
    pub fn flag(&mut self, key: &'static str) -> Result<Option<bool>, FileError> {
        self.read(key, "true or false", |value, _| value.as_bool())
    }

    /// A name of 1 to 128 characters, without the spaces around it.
    pub fn name(&mut self, key: &'static str) -> Result<Option<String>, FileError> {
        let fits = |name: &&str| (1..=128).contains(&name.chars().count());
        self.read(key, "1 to 128 characters in quotes", |value, _| {
            value.as_str().map(str::trim).filter(fits).map(str::to_owned)
        })
    }

    /// The one of `choices` whose name is given, in any case.
    pub(crate) fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Result<Option<T>, FileError> {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        self.read(key, format_args!("one of {}", names.join(", ")), |value, _| {
            let given = value.as_str()?.trim();
            choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)).map(|&(_, choice)| choice)
        })
    }

    /// The tables headed `[[key]]`, or the one headed `[key]`.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Self>, FileError> {
        let text = self.text;
        let table = |value: DeValue<'a>, start: usize| match value {
            DeValue::Table(table) => Some(Self::new(text, start, table)),
            _ => None,
        };
        let tables = self.read(key, format_args!("a table, headed [[{key}]]"), |value, start| match value {
            DeValue::Array(items) => items
                .into_iter()
                .map(|item| (item.span().start, item))
                .map(|(start, item)| table(item.into_inner(), start))
                .collect(),
            value => Some(vec![table(value, start)?]),
        })?;
        Ok(tables.unwrap_or_default())
    }

    /// Notes that the key just asked for is required. Its absence is reported by [`Keys::finish`],
    /// after any unknown key, which is probably its misspelling.
    pub fn required<T: Default>(&mut self, value: Option<T>) -> T {
        if value.is_none() {
            self.missing = self.missing.or(self.asked.last().copied());
        }
        value.unwrap_or_default()
    }

    /// Refuses a key that nobody asked for, and a missing one. `owner` names the table.
    pub fn finish(&self, owner: &str) -> Result<(), FileError> {
        if let Some((key, _)) = self.unread.first() {
            let given = key.get_ref();
            let cause = match nearest(given, self.asked.iter().copied()) {
                Some(known) if known.eq_ignore_ascii_case(given) => {
                    format!("`{known}` is given twice (keys ignore case)")
                }
                Some(known) => format!("{owner} has no key `{given}`; did you mean `{known}`?"),
                None => format!("{owner} has no key `{given}`; its keys are {}", self.asked.join(", ")),
            };
            return Err(FileError::at_offset(self.text, key.span().start, cause));
        }
        self.missing.map_or(Ok(()), |key| Err(self.error(format_args!("{owner} needs `{key}`"))))
    }
}

fn as_number(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Integer(integer) => {
            i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(|whole| whole as f64)
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

fn as_triples(value: &DeValue, parts: [&str; 3]) -> Option<Vec<[f32; 3]>> {
    let items = value.as_array().filter(|items| !items.is_empty())?;
    items.iter().map(|item| as_triple(item.get_ref(), parts)).collect()
}

fn as_triple(value: &DeValue, parts: [&str; 3]) -> Option<[f32; 3]> {
    let number = |value: &Spanned<DeValue>| {
        as_number(value.get_ref()).filter(|number| number.abs() <= 1e6).map(|number| number as f32)
    };
    let numbers: Option<Vec<f32>> = match value {
        DeValue::Array(items) => items.iter().map(number).collect(),
        DeValue::Table(table) if table.len() == 3 => {
            let part =
                |part: &&str| number(table.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(part))?.1);
            parts.iter().map(part).collect()
        }
        _ => None,
    };
    numbers?.try_into().ok()
}
