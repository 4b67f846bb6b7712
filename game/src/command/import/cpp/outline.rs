//! The classes and structs of some C++ files, with their members and the statements of their methods.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::directives::compiled;
use crate::command::import::facts::{Fact, Facts};
use crate::command::import::tokens::{Method, Statement, Token, arguments, is_in_word, literal};

/// All that has been read. Nothing in C++ is an error here: what is not plain is not taken.
#[derive(Default)]
pub(in crate::command::import) struct Sources {
    /// By the lower-case name that Unreal gives them, which lacks the first letter.
    classes: BTreeMap<String, NativeClass>,
    /// By their name in lower case.
    structs: BTreeMap<String, NativeClass>,
    /// The macros and constants that stand for a literal.
    pub(in crate::command::import) defines: Facts,
}

#[derive(Default)]
pub(in crate::command::import) struct NativeClass {
    /// A class's lacks its first letter. It is `None` until the declaration has been read.
    pub(in crate::command::import) parent: Option<String>,
    pub(super) members: Vec<Member>,
    pub(super) constructor: Vec<Statement>,
    pub(in crate::command::import) methods: Vec<Method>,
}

pub(super) struct Member {
    /// The last word of its type.
    pub(super) kind: String,
    pub(super) name: String,
    /// The value has no words if the member is given no value.
    pub(super) value: Statement,
}

/// What stands before a `;`, or before a block.
struct Declaration<'a> {
    head: &'a [Token<'a>],
    block: Option<&'a [Token<'a>]>,
}

impl Sources {
    pub(in crate::command::import) fn class(&self, name: &str) -> Option<&NativeClass> {
        self.classes.get(&name.to_ascii_lowercase()).filter(|class| class.parent.is_some())
    }

    /// The struct's `name` has its first letter.
    pub(super) fn structure(&self, name: &str) -> Option<&NativeClass> {
        self.structs.get(&name.to_ascii_lowercase())
    }

    pub(in crate::command::import) fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    pub(in crate::command::import) fn add(&mut self, file: &str, text: &str) {
        let tokens = compiled(file, text, &mut self.defines);
        let file: Rc<str> = file.into();
        for Declaration { head, block } in declarations(&tokens) {
            let words = texts(head);
            match (block, &words[..]) {
                (Some(body), _) => self.add_block(&file, head, body),
                (None, [.., "const" | "constexpr", _, name, "=", value]) => {
                    let origin = format!("{file}:{}", head[0].line);
                    self.defines.set(Fact::new(name, literal(&[value]), origin));
                }
                (None, _) => {}
            }
        }
    }

    fn entry(&mut self, name: &str) -> &mut NativeClass {
        match name.starts_with('F') {
            true => self.structs.entry(name.to_ascii_lowercase()).or_default(),
            false => self.classes.entry(without_prefix(name).to_ascii_lowercase()).or_default(),
        }
    }

    fn add_block(&mut self, file: &Rc<str>, head: &[Token], body: &[Token]) {
        let words = texts(head);
        if let Some(at) = words.windows(4).position(|words| words[1] == "::" && words[3] == "(") {
            self.entry(words[at]).add_method(file, words[at], &head[at + 2..], body);
        } else if let Some((name, parent)) = declared_type(&words) {
            let class = self.entry(name);
            class.parent = Some(without_prefix(parent).to_owned());
            for Declaration { head, block } in declarations(body) {
                let head = without_macros(head);
                let first_mark = head.iter().position(|token| ["(", "="].contains(&token.text));
                match (first_mark.filter(|&at| at > 0 && head[at].text == "("), block) {
                    (Some(open), Some(body)) => class.add_method(file, name, &head[open - 1..], body),
                    (None, None) => class.members.extend(member(file, head)),
                    _ => {}
                }
            }
        }
    }
}

impl NativeClass {
    /// `head` starts with the method's name.
    fn add_method(&mut self, file: &Rc<str>, class: &str, head: &[Token], body: &[Token]) {
        let words = texts(head);
        if words[0] != class {
            let (owner, name) = (without_prefix(class).to_owned(), words[0].to_owned());
            self.methods.push(Method { owner, name, statements: statements(file, body) });
        } else if !class.starts_with('F') || words.get(2) == Some(&")") {
            self.constructor.extend(initialisers(file, &words, head[0].line));
            self.constructor.extend(statements(file, body));
        }
    }
}

fn texts<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    tokens.iter().map(|token| token.text).collect()
}

fn without_prefix(class: &str) -> &str {
    class.strip_prefix(['A', 'U']).unwrap_or(class)
}

/// The count of tokens before the `close` that ends them.
fn length_within(tokens: &[Token], [open, close]: [&str; 2]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.text == open) - i32::from(token.text == close);
        depth < 0
    };
    tokens.iter().position(closes).unwrap_or(tokens.len())
}

/// What is in a namespace is read as if it were not. Braces that hold a value are part of the head.
fn declarations<'a>(tokens: &'a [Token<'a>]) -> Vec<Declaration<'a>> {
    let mut declarations = Vec::new();
    let (mut start, mut at) = (0, 0);
    // Whether the head so far opens a namespace, a type or a function.
    let (mut is_namespace, mut is_type, mut is_function) = (false, false, false);
    while let Some(token) = tokens.get(at) {
        let head = &tokens[start..at];
        let mut ends = true;
        match token.text {
            "{" if is_namespace => {}
            "{" => {
                let body = &tokens[at + 1..][..length_within(&tokens[at + 1..], ["{", "}"])];
                let before = head.last().map_or("", |token| token.text);
                ends = is_type || (is_function && [")", "}", "const", "override", "final"].contains(&before));
                declarations.extend(ends.then_some(Declaration { head, block: Some(body) }));
                at += body.len() + 1;
            }
            ";" => declarations.push(Declaration { head, block: None }),
            "}" => {}
            "(" => {
                at += length_within(&tokens[at + 1..], ["(", ")"]) + 1;
                (is_type, is_function, ends) = (false, true, false);
            }
            word => {
                is_namespace |= word == "namespace";
                is_type |= ["class", "struct", "enum"].contains(&word);
                ends = false;
            }
        }
        at += 1;
        if ends {
            (start, is_namespace, is_type, is_function) = (at.min(tokens.len()), false, false, false);
        }
    }
    declarations
}

/// Without the `public:`, `UPROPERTY(...)` and `GENERATED_BODY()` before it.
fn without_macros<'a>(mut head: &'a [Token<'a>]) -> &'a [Token<'a>] {
    loop {
        let is_macro = |name: &str| name.len() > 3 && !name.contains(char::is_lowercase);
        head = match head {
            [access, _, rest @ ..] if ["public", "protected", "private"].contains(&access.text) => rest,
            [name, open, rest @ ..] if is_macro(name.text) && open.text == "(" => {
                rest.get(length_within(rest, ["(", ")"]) + 1..).unwrap_or_default()
            }
            _ => return head,
        };
    }
}

/// The type's name and its first parent. A struct needs none.
fn declared_type<'a>(head: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let head = &head[head.iter().rposition(|word| ["class", "struct"].contains(word))?..];
    let colon = head.iter().position(|&word| word == ":").unwrap_or(head.len());
    let name = head[1..colon].iter().rfind(|&&word| word != "final")?;
    match head[colon..] {
        [":", "public", parent, ..] => Some((name, parent)),
        _ => name.starts_with('F').then_some((name, "")),
    }
}

fn member(file: &Rc<str>, head: &[Token]) -> Option<Member> {
    let words = texts(head);
    let end = words.iter().position(|word| ["=", "{", ":"].contains(word)).unwrap_or(words.len());
    let [.., kind, name] = words[..end] else { return None };
    // A field of one bit is a flag.
    let (kind, rest) = words[end..].strip_prefix(&[":", "1"]).map_or((kind, &words[end..]), |rest| ("bool", rest));
    let value = rest.strip_prefix(&["="]).unwrap_or(rest).iter().map(|&word| word.to_owned()).collect();
    let value = Statement { words: value, depth: 0, file: Rc::clone(file), line: head[end - 1].line };
    name.starts_with(is_in_word).then(|| Member { kind: kind.to_owned(), name: name.to_owned(), value })
}

fn statements(file: &Rc<str>, body: &[Token]) -> Vec<Statement> {
    let mut statements = Vec::new();
    // How many conditions each open block is under.
    let mut depths: Vec<usize> = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(token) = body.get(at) {
        let words = &body[start..at];
        let holds_value = words.last().is_some_and(|last| last.text == "=");
        match token.text {
            "(" => at += length_within(&body[at + 1..], ["(", ")"]) + 1,
            "{" if holds_value => at += length_within(&body[at + 1..], ["{", "}"]) + 1,
            mark @ ("{" | "}" | ";") => {
                let depth = depths.last().copied().unwrap_or(0);
                if let Some(first) = words.first() {
                    let depth = depth + usize::from(first.is_doubtful);
                    let words = words.iter().map(|token| token.text.to_owned()).collect();
                    statements.push(Statement { words, depth, file: Rc::clone(file), line: first.line });
                }
                match mark {
                    "{" => depths.push(depth + usize::from(!always_holds(&texts(words)))),
                    "}" => _ = depths.pop(),
                    _ => {}
                }
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    statements
}

/// Whether a server runs the block that follows: it has no condition, or asks for authority or for a pointer.
fn always_holds(head: &[&str]) -> bool {
    let is_flag = |name: &str| name.strip_prefix('b').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    match head {
        [] | ["if", "(", "HasAuthority", "(", ")", ")"] | ["if", "(", _, "!=", "nullptr", ")"] => true,
        ["if", "(", name, ")"] => !is_flag(name) && ["Comp", "Movement", "Mesh"].iter().any(|word| name.contains(word)),
        _ => false,
    }
}

/// A constructor's list, such as `: Damage(20)`, as assignments.
fn initialisers(file: &Rc<str>, head: &[&str], line: usize) -> Vec<Statement> {
    let list = head.iter().position(|&word| word == ":").map_or(&[][..], |colon| &head[colon..]);
    let assignment = |item: Vec<&str>| {
        let ([name, "(", value @ .., ")"] | [name, "{", value @ .., "}"]) = &item[..] else { return None };
        let words = [&[*name, "="], value].concat().into_iter().map(str::to_owned).collect();
        Some(Statement { words, depth: 0, file: Rc::clone(file), line })
    };
    arguments(list).into_iter().filter_map(assignment).collect()
}
