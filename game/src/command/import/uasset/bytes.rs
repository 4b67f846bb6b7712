//! Little-endian numbers and strings, with the place of any error.

use std::fmt;

use hitreg::FileError;

/// Unreal's own limit for a name, in characters.
const MAX_TEXT: usize = 1024;

#[derive(Clone)]
pub(super) struct Bytes<'a> {
    /// From the start of the file to the end of what may be read.
    all: &'a [u8],
    at: usize,
}

impl<'a> Bytes<'a> {
    pub(super) fn new(all: &'a [u8], at: usize) -> Self {
        Self { all, at }
    }

    pub(super) fn error(&self, cause: impl fmt::Display) -> FileError {
        FileError::at(format_args!("byte {}", self.at), cause)
    }

    pub(super) fn left(&self) -> usize {
        self.all.len().saturating_sub(self.at)
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8], FileError> {
        let taken = self.all.get(self.at..).and_then(|rest| rest.get(..count));
        let taken = taken.ok_or_else(|| self.error("the asset is cut short or damaged"))?;
        self.at += count;
        Ok(taken)
    }

    /// The next `count` bytes, to be read by themselves.
    pub(super) fn part(&mut self, count: usize) -> Result<Self, FileError> {
        let start = self.at;
        self.take(count)?;
        Ok(Self { all: &self.all[..self.at], at: start })
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], FileError> {
        Ok(self.take(N)?.try_into().expect("it has that length"))
    }

    pub(super) fn byte(&mut self) -> Result<u8, FileError> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn int(&mut self) -> Result<i32, FileError> {
        self.array().map(i32::from_le_bytes)
    }

    pub(super) fn size(&mut self) -> Result<usize, FileError> {
        let number = self.int()?;
        usize::try_from(number).map_err(|_| self.error(format_args!("a size of {number} is negative")))
    }

    pub(super) fn long_size(&mut self) -> Result<usize, FileError> {
        let number = self.array().map(i64::from_le_bytes)?;
        usize::try_from(number).map_err(|_| self.error(format_args!("a size of {number} is negative")))
    }

    /// A float is given as the shortest decimal that the editor would show for it.
    pub(super) fn real(&mut self, is_double: bool) -> Result<f64, FileError> {
        let number = match is_double {
            true => self.array().map(f64::from_le_bytes)?,
            false => self.array().map(f32::from_le_bytes)?.to_string().parse().unwrap_or(f64::NAN),
        };
        Ok(number)
    }

    pub(super) fn reals<const N: usize>(&mut self, is_double: bool) -> Result<[f64; N], FileError> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.real(is_double)?;
        }
        Ok(numbers)
    }

    /// A text's length counts a closing zero, and is negative for UTF-16. Otherwise it is Latin-1.
    pub(super) fn text(&mut self) -> Result<String, FileError> {
        let length = self.int()?;
        let count = length.unsigned_abs() as usize;
        if count > MAX_TEXT + 1 {
            return Err(self.error(format_args!("a name has over {MAX_TEXT} characters")));
        }
        let units: Vec<u16> = match length < 0 {
            true => self.take(2 * count)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
            false => self.take(count)?.iter().copied().map(u16::from).collect(),
        };
        Ok(String::from_utf16_lossy(&units[..count.saturating_sub(1)]))
    }
}
