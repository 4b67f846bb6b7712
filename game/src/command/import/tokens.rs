//! C++ as words, numbers, strings and marks, without its comments.

use std::rc::Rc;

use super::uasset::{Reference, Value};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) line: usize,
    /// Whether it is compiled only in some builds.
    pub(super) is_doubtful: bool,
}

/// The tokens between two of `;`, `{` and `}`, outside all round brackets.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub(super) words: Vec<String>,
    /// How many conditions it is under.
    pub(super) depth: usize,
    pub(super) file: Rc<str>,
    pub(super) line: usize,
}

pub(super) struct Method {
    /// The function's class, without the first letter.
    pub(super) owner: String,
    pub(super) name: String,
    pub(super) statements: Vec<Statement>,
}

/// A line for the preprocessor is one token.
pub(super) fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut line = 1;
    while let Some(first) = text.chars().next() {
        let (token, rest) = text.split_at(length_of_token(text, first));
        if !first.is_whitespace() && !token.starts_with("//") && !token.starts_with("/*") {
            tokens.push(Token { text: token, line, is_doubtful: false });
        }
        line += token.matches('\n').count();
        text = rest;
    }
    tokens
}

fn length_of_token(text: &str, first: char) -> usize {
    let until = |is_end: &dyn Fn(char) -> bool| text.find(is_end).unwrap_or(text.len());
    let starts_number = text.trim_start_matches('.').starts_with(|next: char| next.is_ascii_digit());
    match first {
        '/' if text.starts_with("//") => until(&|next| next == '\n'),
        '/' if text.starts_with("/*") => text[2..].find("*/").map_or(text.len(), |end| end + 4),
        '#' => length_until_unescaped(text, |next| next == '\n'),
        '"' | '\'' => length_until_unescaped(text, |next| next == first || next == '\n'),
        '.' if text.starts_with("..") => 1,
        _ if starts_number => {
            let is_part = |(at, next): (usize, char)| {
                next.is_alphanumeric()
                    || ".'".contains(next)
                    || ("+-".contains(next) && text[..at].ends_with(['e', 'E']))
            };
            text.char_indices().find(|&part| !is_part(part)).map_or(text.len(), |(at, _)| at)
        }
        _ if is_in_word(first) => until(&|next| !is_in_word(next)),
        _ if ["::", "->", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "&&"]
            .iter()
            .any(|mark| text.starts_with(mark)) =>
        {
            2
        }
        _ => first.len_utf8(),
    }
}

/// From the second character on, and with the one that ends it.
fn length_until_unescaped(text: &str, is_end: impl Fn(char) -> bool) -> usize {
    let mut is_escaped = false;
    for (at, next) in text.char_indices().skip(1).filter(|&(_, next)| next != '\r') {
        if is_end(next) && !is_escaped {
            return at + next.len_utf8();
        }
        is_escaped = next == '\\' && !is_escaped;
    }
    text.len()
}

pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl Statement {
    /// As in `Weapon.h:12`.
    pub(super) fn origin(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    pub(super) fn texts(&self) -> Vec<&str> {
        self.words.iter().map(String::as_str).collect()
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    /// The arguments with which it calls `function`, if it does.
    pub(super) fn call(&self, function: &str) -> Option<Vec<Vec<&str>>> {
        let open = self.words.windows(2).position(|pair| pair[0] == function && pair[1] == "(")? + 1;
        Some(arguments(&self.texts()[open..]))
    }
}

/// What is between the commas of the brackets that `words` start with.
pub(super) fn arguments<'a>(words: &[&'a str]) -> Vec<Vec<&'a str>> {
    let mut arguments = vec![Vec::new()];
    let mut depth = 0;
    for &word in words.iter().skip(1) {
        depth += i32::from(["(", "{"].contains(&word)) - i32::from([")", "}"].contains(&word));
        match word {
            _ if depth < 0 => break,
            "," if depth == 0 => arguments.push(Vec::new()),
            _ => arguments.last_mut().expect("there is one from the start").push(word),
        }
    }
    arguments
}

/// A number, flag, enumerator, name, vector or rotator that is written out.
pub(super) fn literal(words: &[&str]) -> Option<Value> {
    let plain = |words: &[&str]| match words {
        ["-", digits] => number(digits).map(|number| -number),
        [digits] => number(digits),
        _ => None,
    };
    match words {
        [flag @ ("true" | "false")] => Some(Value::Flag(*flag == "true")),
        [class, "::", "StaticClass", "(", ")"] => {
            let name = class.get(1..)?.to_owned();
            Some(Value::Object(Some(Reference { package: "/Script/".to_owned(), name, class: "Class".to_owned() })))
        }
        ["nullptr" | "NULL"] => Some(Value::Object(None)),
        [kind, "::", enumerator] if kind.starts_with('E') => Some(Value::Name(format!("{kind}::{enumerator}"))),
        [text] | ["TEXT" | "FName", "(", text, ")"] | ["FName", "(", "TEXT", "(", text, ")", ")"]
            if text.starts_with('"') =>
        {
            Some(Value::Name(text.trim_matches('"').to_owned()))
        }
        ["FVector" | "FRotator", "(", .., ")"] => {
            match arguments(&words[1..]).iter().map(|part| plain(part)).collect::<Option<Vec<f64>>>()?[..] {
                [all] => Some(Value::Triple([all; 3])),
                [x, y, z] => Some(Value::Triple([x, y, z])),
                _ => None,
            }
        }
        _ => plain(words).map(Value::Number),
    }
}

fn number(word: &str) -> Option<f64> {
    let digits = word.trim_end_matches(['f', 'F', 'u', 'U', 'l', 'L']).replace('\'', "");
    let is_number = word.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    if is_number { digits.parse().ok() } else { None }
}
