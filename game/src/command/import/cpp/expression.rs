//! Sums and products of numbers and named values.

use crate::command::import::tokens::{is_in_word, literal};
use crate::command::import::uasset::Value;

/// The most words of one expression. This also bounds how deeply it is taken apart.
const MAX_WORDS: usize = 64;

/// `named` gives the value of a member, by a path such as `Config.Damage`, or of a call such as `GetDamage()`.
pub(in crate::command::import) fn evaluate(
    words: &[&str],
    named: &mut dyn FnMut(&str) -> Option<Value>,
) -> Option<Value> {
    if words.len() > MAX_WORDS {
        return None;
    }
    if let Some(value) = literal(words) {
        return Some(value);
    }
    let mut number = |words: &[&str]| match evaluate(words, named)? {
        Value::Number(number) => Some(number),
        _ => None,
    };
    if let Some(at) = last_operator(words, ["+", "-"]).or_else(|| last_operator(words, ["*", "/"])) {
        let (left, right) = (number(&words[..at])?, number(&words[at + 1..])?);
        let is_whole = |words: &[&str]| matches!(words, [digits] if digits.parse::<i64>().is_ok());
        return Some(Value::Number(match words[at] {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            _ if is_whole(&words[..at]) && is_whole(&words[at + 1..]) => (left / right).trunc(),
            _ => left / right,
        }));
    }
    match words {
        ["-", rest @ ..] => number(rest).map(|number| Value::Number(-number)),
        ["(", "float" | "double", ")", inner @ ..]
        | ["float" | "double", "(", inner @ .., ")"]
        | ["(", inner @ .., ")"]
        | ["{", inner @ .., "}"] => evaluate(inner, named),
        [getter, "(", ")"] => named(&format!("{getter}()")),
        _ => named(&path_of(words)?),
    }
}

/// As in `Config.Damage`, for `this->Config.Damage`.
pub(super) fn path_of(words: &[&str]) -> Option<String> {
    let words = words.strip_prefix(&["this", "->"]).unwrap_or(words);
    let is_in_place = |(position, word): (usize, &&str)| match position % 2 {
        0 => word.starts_with(is_in_word),
        _ => [".", "->"].contains(word),
    };
    let is_path = words.len() % 2 == 1 && words.iter().enumerate().all(is_in_place);
    is_path.then(|| words.iter().step_by(2).copied().collect::<Vec<_>>().join("."))
}

/// Outside all brackets, and with a value before it.
fn last_operator(words: &[&str], operators: [&str; 2]) -> Option<usize> {
    let mut depth = 0;
    (1..words.len()).rev().find(|&at| {
        depth += i32::from(words[at] == ")") - i32::from(words[at] == "(");
        let follows_value = words[at - 1] == ")" || words[at - 1].ends_with(|last| is_in_word(last) || last == '.');
        depth == 0 && operators.contains(&words[at]) && follows_value
    })
}
