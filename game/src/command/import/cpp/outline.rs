//! The classes of some C++ files, with their members and the statements of their methods.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::command::import::class::{Fact, Facts};
use crate::command::import::tokens::{Statement, Token, arguments, is_in_word, literal, tokens};
use crate::command::import::uasset::Value;

const NUMBER_TYPES: [&str; 9] = ["float", "double", "int", "int16", "int32", "int64", "uint8", "uint16", "uint32"];

/// All that has been read. Nothing in C++ is an error here: what is not plain is not taken.
#[derive(Default)]
pub(in crate::command::import) struct Sources {
    /// By the lower-case name that Unreal gives them, which lacks the first letter.
    classes: BTreeMap<String, NativeClass>,
    /// Those that stand for a literal.
    pub(in crate::command::import) defines: Facts,
}

#[derive(Default)]
pub(in crate::command::import) struct NativeClass {
    /// Without the first letter. It is `None` until the class's declaration has been read.
    pub(in crate::command::import) parent: Option<String>,
    pub(super) members: Facts,
    pub(super) constructor: Vec<Statement>,
    /// Each other method that is defined outside the class.
    pub(in crate::command::import) methods: Vec<(String, Vec<Statement>)>,
}

impl Sources {
    pub(in crate::command::import) fn class(&self, name: &str) -> Option<&NativeClass> {
        self.classes.get(&name.to_ascii_lowercase()).filter(|class| class.parent.is_some())
    }

    pub(in crate::command::import) fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    pub(in crate::command::import) fn add(&mut self, file: &str, text: &str) {
        let file: Rc<str> = file.into();
        let (directives, tokens): (Vec<Token>, Vec<Token>) =
            tokens(text).into_iter().partition(|token| token.text.starts_with('#'));
        directives.iter().for_each(|directive| self.add_define(&file, directive));
        let mut start = 0;
        let mut at = 0;
        while at < tokens.len() {
            let head: Vec<&str> = match tokens[at].text {
                "{" => tokens[start..at].iter().map(|token| token.text).collect(),
                _ => Vec::new(),
            };
            // What is in a namespace is read as if it were not.
            if tokens[at].text == "{" && !head.contains(&"namespace") {
                let body = &tokens[at + 1..][..length_of_block(&tokens[at + 1..])];
                self.add_block(&file, &head, tokens[at].line, body);
                at += body.len() + 1;
                start = at + 1;
            } else if ["{", "}", ";"].contains(&tokens[at].text) {
                start = at + 1;
            }
            at += 1;
        }
    }

    fn add_define(&mut self, file: &str, directive: &Token) {
        let words: Vec<&str> = tokens(&directive.text[1..]).iter().map(|token| token.text).collect();
        if let ["define", name, value @ ..] = &words[..]
            && let Some(value) = literal(value.strip_suffix(&[";"]).unwrap_or(value))
        {
            self.defines.set(Fact::new(name, value, format!("{file}:{}", directive.line)));
        }
    }

    fn add_block(&mut self, file: &Rc<str>, head: &[&str], line: usize, body: &[Token]) {
        if let Some((name, parent)) = declared_class(head) {
            let class = self.classes.entry(key_of(name)).or_default();
            class.parent = Some(without_prefix(parent).to_owned());
            members(file, body).into_iter().for_each(|member| class.members.set(member));
        } else if let Some(at) = head.windows(4).position(|words| words[1] == "::" && words[3] == "(") {
            let owner = head[at];
            let method = head[at + 2];
            let class = self.classes.entry(key_of(owner)).or_default();
            if owner == method {
                class.constructor.extend(initialisers(file, &head[at..], line));
                class.constructor.extend(statements(file, body));
            } else {
                class.methods.push((method.to_owned(), statements(file, body)));
            }
        }
    }
}

fn without_prefix(class: &str) -> &str {
    class.strip_prefix(['A', 'U']).unwrap_or(class)
}

fn key_of(class: &str) -> String {
    without_prefix(class).to_ascii_lowercase()
}

/// The count of tokens before the brace that closes it.
fn length_of_block(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        depth < 0
    };
    tokens.iter().position(closes).unwrap_or(tokens.len())
}

/// Its name and its first parent.
fn declared_class<'a>(head: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let head = &head[head.iter().rposition(|&word| word == "class")?..];
    let colon = head.iter().position(|&word| word == ":")?;
    let name = head[..colon].iter().rfind(|&&word| word != "final")?;
    if let [":", "public", parent, ..] = head[colon..] { Some((name, parent)) } else { None }
}

fn statements(file: &Rc<str>, body: &[Token]) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut depth = 0_usize;
    for part in body.split_inclusive(|token| ["{", "}", ";"].contains(&token.text)) {
        let (last, words) = part.split_last().expect("no part is empty");
        if let Some(first) = words.first() {
            let words = words.iter().map(|token| token.text.to_owned()).collect();
            statements.push(Statement { words, depth, file: Rc::clone(file), line: first.line });
        }
        depth = (depth + usize::from(last.text == "{")).saturating_sub(usize::from(last.text == "}"));
    }
    statements
}

/// A constructor's list, such as `: Damage(20)`, as assignments.
fn initialisers(file: &Rc<str>, head: &[&str], line: usize) -> Vec<Statement> {
    let list = head.iter().position(|&word| word == ":").map_or(&[][..], |colon| &head[colon..]);
    let assignment = |item: Vec<&str>| {
        let [name, "(", value @ .., ")"] = &item[..] else { return None };
        let words = [&[*name, "="], value].concat().into_iter().map(str::to_owned).collect();
        Some(Statement { words, depth: 0, file: Rc::clone(file), line })
    };
    arguments(list).into_iter().filter_map(assignment).collect()
}

/// The numbers, flags and enums that a class declares. One whose value is not a literal has none.
fn members(file: &str, body: &[Token]) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut at = 0;
    let mut brackets = 0;
    while let Some(token) = body.get(at) {
        brackets += i32::from(token.text == "(") - i32::from(token.text == ")");
        if token.text == "{" {
            at += length_of_block(&body[at + 1..]) + 1;
        } else if brackets == 0 {
            facts.extend(member(file, &body[at..]));
        }
        at += 1;
    }
    facts
}

/// If `tokens` start with a type and a name.
fn member(file: &str, tokens: &[Token]) -> Option<Fact> {
    const LONGEST: usize = 16;
    let words: Vec<&str> =
        tokens.iter().take(LONGEST).map(|token| token.text).take_while(|&word| word != ";").collect();
    let [kind, name, rest @ ..] = &words[..] else { return None };
    let is_enum = kind.strip_prefix('E').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let zero = match *kind {
        _ if !name.starts_with(is_in_word) => return None,
        "bool" => Some(Value::Flag(false)),
        _ if NUMBER_TYPES.contains(kind) => Some(Value::Number(0.0)),
        _ if is_enum => None,
        _ => return None,
    };
    let origin = format!("{file}:{}", tokens[0].line);
    match rest {
        [] => Some(Fact::new(name, zero?, format!("{origin}, where it has no value"))),
        ["=", value @ ..] | ["{", value @ .., "}"] => {
            Some(Fact { name: (*name).to_owned(), value: literal(value), origin })
        }
        _ => None,
    }
}
