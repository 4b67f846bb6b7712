//! Reading a TOML table key by key, so that every error has its line and every key is accounted for.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::FileError;

/// One table. Keys ignore ASCII case. Ask for each key that may be there, then call [`Keys::finish`].
pub struct Keys<'a> {
    text: &'a str,
    start: usize,
    unread: Vec<(Spanned<String>, Spanned<DeValue<'a>>)>,
    asked: Vec<&'static str>,
    missing: Option<&'static str>,
}

impl<'a> Keys<'a> {
    pub fn parse(text: &'a str) -> Result<Self, FileError> {
        let table = DeTable::parse(text)
            .map_err(|error| FileError::at_offset(text, error.span().map_or(0, |span| span.start), error.message()))?;
        Ok(Self::new(text, 0, table.into_inner()))
    }

    fn new(text: &'a str, start: usize, table: DeTable<'a>) -> Self {
        let entries =
            table.into_iter().map(|(key, value)| (Spanned::new(key.span(), key.get_ref().to_string()), value));
        let mut unread: Vec<_> = entries.collect();
        unread.sort_by_key(|(key, _)| key.span().start);
        Self { text, start, unread, asked: Vec::new(), missing: None }
    }

    /// An error at the table's own line.
    pub fn error(&self, cause: impl std::fmt::Display) -> FileError {
        FileError::at_offset(self.text, self.start, cause)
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
        let error = || FileError::at_offset(self.text, start, format_args!("`{key}` must be {expected}"));
        convert(value.into_inner(), start).map(Some).ok_or_else(error)
    }

    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>, FileError> {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, expected, |value, _| as_number(&value).filter(|number| range.contains(number)))
    }

    pub fn count(&mut self, key: &'static str, range: RangeInclusive<u32>) -> Result<Option<u32>, FileError> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        let whole = |number: f64| Some(number as u32).filter(|&count| f64::from(count) == number);
        self.read(key, expected, |value, _| as_number(&value).and_then(whole).filter(|count| range.contains(count)))
    }

    /// A table of numbers under names of the user's, in lower case.
    pub fn numbers_by_name(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f64>,
    ) -> Result<BTreeMap<String, f32>, FileError> {
        let expected =
            format!("distinct names with numbers from {} to {}, as in {{ limb = 0.5 }}", range.start(), range.end());
        let numbers = self.read(key, expected, |value, _| {
            let table = value.as_table()?;
            let entries = table.iter().map(|(name, number)| {
                let number = as_number(number.get_ref()).filter(|number| range.contains(number))?;
                Some((name.get_ref().to_ascii_lowercase(), number as f32))
            });
            entries.collect::<Option<BTreeMap<_, _>>>().filter(|numbers| numbers.len() == table.len())
        });
        Ok(numbers?.unwrap_or_default())
    }

    pub fn flag(&mut self, key: &'static str) -> Result<Option<bool>, FileError> {
        self.read(key, "true or false", |value, _| value.as_bool())
    }

    pub fn name(&mut self, key: &'static str) -> Result<Option<String>, FileError> {
        let fits = |name: &&str| (1..=64).contains(&name.chars().count());
        self.read(key, "1 to 64 characters in quotes", |value, _| {
            value.as_str().map(str::trim).filter(fits).map(str::to_owned)
        })
    }

    pub fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Result<Option<T>, FileError> {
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

fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let given: String = given.chars().take(64).collect::<String>().to_ascii_lowercase();
    let scored = known.map(|name| (strsim::normalized_damerau_levenshtein(&given, name), name));
    scored.filter(|&(score, _)| score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
