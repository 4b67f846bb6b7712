//! A number, and where it came from.

use std::fmt::Display;

use crate::command::import::cpp::evaluate;
use crate::command::import::facts::Fact;
use crate::command::import::tokens::Statement;
use crate::command::import::uasset::Value;

/// This starts the source of a guess.
pub(super) const ASSUMED: &str = "assumed: ";

#[derive(Clone)]
pub(super) struct Sourced {
    pub(super) number: f64,
    pub(super) source: String,
}

impl Sourced {
    pub(super) fn of(fact: &Fact) -> Option<Self> {
        Some(Self { number: fact.number()?, source: fact.source() })
    }

    pub(super) fn assumed(number: f64, why: &str) -> Self {
        Self { number, source: format!("{ASSUMED}{why}") }
    }

    /// Another number, that comes from this one in the way that `how` says.
    pub(super) fn made(&self, number: f64, how: impl Display) -> Self {
        Self { number, source: format!("{}, {how}", self.source) }
    }

    /// What `words` in `statement` come to, where `named` gives each member.
    pub(super) fn worked_out(
        words: &[&str],
        statement: &Statement,
        mut named: impl FnMut(&str) -> Option<Self>,
    ) -> Option<Self> {
        let mut members: Vec<Self> = Vec::new();
        let value = evaluate(words, &mut |path| {
            members.push(named(path)?);
            members.last().map(|member| Value::Number(member.number))
        });
        let number = match value? {
            Value::Number(number) if number.is_finite() => number,
            Value::Flag(flag) => f64::from(flag),
            _ => return None,
        };
        let source = match &members[..] {
            [] => statement.origin(),
            [only] if only.number == number => only.source.clone(),
            _ => {
                let sources: Vec<&str> = members.iter().map(|member| member.source.as_str()).collect();
                format!("{}, worked out in {}", sources.join(" and "), statement.origin())
            }
        };
        Some(Self { number, source })
    }
}
