//! The preprocessor: `#define` of a literal, and the branches of `#if`.

use crate::command::import::facts::{Fact, Facts};
use crate::command::import::tokens::{Token, literal, tokens};

/// One `#if` that is open.
#[derive(Clone, Copy)]
struct Branch {
    is_taken: bool,
    was_any_taken: bool,
    /// Whether its condition is not known. Its first branch is read.
    is_doubtful: bool,
}

/// The tokens of `text` that a game's build compiles. What it defines is added to `defines`.
pub(super) fn compiled<'a>(file: &str, text: &'a str, defines: &mut Facts) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    let mut outers: Vec<Branch> = Vec::new();
    let whole_file = Branch { is_taken: true, was_any_taken: true, is_doubtful: false };
    let mut branch = whole_file;
    for token in tokens(text) {
        let Some(directive) = token.text.strip_prefix('#') else {
            kept.extend(branch.is_taken.then_some(Token { is_doubtful: branch.is_doubtful, ..token }));
            continue;
        };
        let words: Vec<&str> = tokens(directive).iter().map(|token| token.text).collect();
        let enter = |outer: Branch, was_any_taken: bool, holds: Option<bool>| {
            let is_taken = outer.is_taken && !was_any_taken && holds != Some(false);
            Branch {
                is_taken,
                was_any_taken: was_any_taken || is_taken,
                is_doubtful: outer.is_doubtful || holds.is_none(),
            }
        };
        let outer = outers.last().copied().unwrap_or(whole_file);
        match &words[..] {
            [kind @ ("if" | "ifdef" | "ifndef"), condition @ ..] => {
                let is_defined = defines.get(condition).is_some();
                let holds = match *kind {
                    "if" => holds(condition, defines),
                    "ifdef" => is_defined.then_some(true),
                    _ => Some(!is_defined),
                };
                outers.push(branch);
                branch = enter(branch, false, holds);
            }
            ["elif", condition @ ..] => branch = enter(outer, branch.was_any_taken, holds(condition, defines)),
            ["else", ..] => branch = enter(outer, branch.was_any_taken, Some(true)),
            ["endif", ..] => branch = outers.pop().unwrap_or(whole_file),
            ["define", name, value @ ..] if branch.is_taken => {
                if let Some(value) = literal(value.strip_suffix(&[";"]).unwrap_or(value)) {
                    defines.set(Fact::new(name, value, format!("{file}:{}", token.line)));
                }
            }
            _ => {}
        }
    }
    kept
}

/// `None` if it depends on the build.
fn holds(condition: &[&str], defines: &Facts) -> Option<bool> {
    let of_word = |word: &str| match word {
        "0" | "false" | "WITH_EDITOR" | "WITH_EDITORONLY_DATA" => Some(false),
        "1" | "true" | "WITH_SERVER_CODE" => Some(true),
        name => Some(defines.get(&[name])?.number()? != 0.0),
    };
    match condition {
        [word] | ["(", word, ")"] => of_word(word),
        ["!", word] => of_word(word).map(|holds| !holds),
        _ => None,
    }
}
