//! One weapon's keys, each with where its value came from.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::mends::{How, Mend, plain_name};
use super::names::{Names, OF_HITS, OF_LOOKS};
use super::scope::Scope;
use super::sourced::{ASSUMED, Sourced};
use crate::command::import::facts::{Fact, mentions};
use crate::command::import::uasset::Value;
use crate::command::import::{GRAVITY, commented, quoted};

/// The most unused values that one line names.
const MAX_LISTED: usize = 40;
/// The keys of a weapon file that are true or false.
const SWITCHES: [&str; 5] = ["server_side_rewind", "quick", "reflects", "sticks", "bounces_off_players"];

/// What a value is taken to be where the project does not give it.
#[derive(Clone, Copy)]
pub(super) enum Usual {
    /// The value is left out.
    Nothing,
    /// The engine's own default.
    Engine(f64),
    /// The default of the Blaster course. It is assumed only without the C++.
    Course(f64),
}

pub(super) struct Sheet<'a> {
    pub(super) name: String,
    lines: Vec<String>,
    /// The keys that have been decided, whether or not they were written.
    keys: BTreeSet<String>,
    assumed: Vec<String>,
    /// The source of each value that has been looked at.
    used: BTreeSet<String>,
    pub(super) notes: Vec<String>,
    /// The names of what it fires, and of the parents of that.
    pub(super) projectiles: Vec<String>,
    pub(super) mends: Vec<&'a Mend>,
    /// What the user's flags give. `None` leaves a key out.
    given: BTreeMap<String, Option<Sourced>>,
}

impl Usual {
    /// The course's damage of a headshot is assumed only where nothing multiplies the damage.
    pub(super) fn head_damage(multiplier: Option<&Sourced>) -> Self {
        if multiplier.is_some() { Self::Nothing } else { Self::Course(40.0) }
    }
}

impl<'a> Sheet<'a> {
    /// A weapon is named after its asset, without `BP_`.
    pub(super) fn new(asset: &str, mends: &'a [Mend]) -> Self {
        let name = plain_name(asset).to_owned();
        let lines = vec![commented(&format!("name = {}", quoted(&name)), asset)];
        let mends = mends.iter().filter(|mend| mend.is_for(asset)).collect();
        let (keys, assumed, used, notes, projectiles, given) = Default::default();
        Self { name, lines, keys, assumed, used, notes, projectiles, mends, given }
    }

    /// Takes what the user's flags set, or name among `scopes`.
    pub(super) fn take_mends(&mut self, scopes: &[&Scope]) {
        for mend in self.mends.clone() {
            let value = match &mend.how {
                How::Scale(_) => continue,
                How::Map(name) if name.is_empty() => None,
                How::Map(name) => {
                    let fact = scopes.iter().find_map(|scope| scope.find(&[name]));
                    let Some(found) = fact.and_then(|fact| self.take(fact)) else { continue };
                    Some(found.made(found.number, format_args!("by {}", mend.source())))
                }
                How::Set(text) => {
                    let Ok(number) = text.parse() else { continue };
                    Some(Sourced { number, source: mend.source() })
                }
            };
            mend.is_used.set(true);
            let (key, convert): (&str, fn(f64) -> f64) = match mend.key.as_str() {
                "rpm" => ("fire_delay", |rpm| 60.0 / rpm),
                "rounds_per_second" => ("fire_delay", f64::recip),
                "gravity_scale" => ("gravity", |scale| scale * GRAVITY),
                key => (key, |same| same),
            };
            self.given.insert(key.to_owned(), value.map(|value| Sourced { number: convert(value.number), ..value }));
        }
    }

    pub(super) fn is_given(&self, key: &str) -> bool {
        self.given.get(key).is_some_and(Option::is_some)
    }

    pub(super) fn has_key(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    /// What `--set` gives `key`, if that is no number.
    pub(super) fn given_text(&self, key: &str) -> Option<(&'a str, &'a Mend)> {
        self.mends.iter().rev().find_map(|&mend| match &mend.how {
            How::Set(text) if mend.key == key && text.parse::<f64>().is_err() => Some((text.as_str(), mend)),
            _ => None,
        })
    }

    /// `found`, unless the user's flags say otherwise of `key`.
    pub(super) fn mended(&self, key: &str, found: Option<Sourced>) -> Option<Sourced> {
        let value = self.given.get(key).cloned().unwrap_or(found)?;
        Some(self.mends.iter().fold(value, |value, mend| match mend.how {
            How::Scale(factor) if mend.key == key => {
                mend.is_used.set(true);
                value.made(value.number * factor, format_args!("times {factor} by {}", mend.source()))
            }
            _ => value,
        }))
    }

    /// Counts it as used. One that the C++ computes gets a note.
    pub(super) fn take(&mut self, fact: &Fact) -> Option<Sourced> {
        if self.used.insert(fact.source()) && fact.value.is_none() {
            self.note(format!("{} is not a literal, and was not read", fact.source()));
        }
        Sourced::of(fact).or_else(|| Some(Sourced { number: f64::from(fact.flag()?), source: fact.source() }))
    }

    /// The value gets a note if the code also changes it.
    pub(super) fn find<'f>(&mut self, scope: &Scope<'f>, names: &[&str]) -> Option<&'f Fact> {
        let fact = scope.find(names);
        let leaf = fact.map_or(names[0], Fact::leaf);
        if let Some(change) = scope.change_of(leaf) {
            self.note(format!("{leaf} is also set in {}, which was not followed", change.origin));
        }
        self.take(fact?);
        fact.filter(|fact| fact.value.is_some())
    }

    pub(super) fn number(&mut self, scope: &Scope, names: Names, usual: Usual) -> Option<Sourced> {
        let is_unknown = scope.lacks_source || scope.find(names).is_some();
        self.find(scope, names).and_then(Sourced::of).or_else(|| match usual {
            Usual::Engine(number) => Some(Sourced { number, source: format!("the engine's {}", names[0]) }),
            Usual::Course(number) if is_unknown => {
                Some(Sourced::assumed(number, &format!("the course's {}", names[0])))
            }
            _ => None,
        })
    }

    /// Unreal's users leave 0 in a value that does not apply.
    pub(super) fn positive(&mut self, scope: &Scope, names: Names, usual: Usual) -> Option<Sourced> {
        self.number(scope, names, usual).filter(|value| value.number > 0.0)
    }

    /// The source of the flag, if it is true.
    pub(super) fn switch(&mut self, scope: &Scope, names: Names) -> Option<String> {
        self.find(scope, names).filter(|fact| fact.flag() == Some(true)).map(Fact::source)
    }

    /// A word, which is quoted here, or `true`.
    pub(super) fn put(&mut self, key: &str, word: &str, source: &str) {
        let given = self.given_text(key).inspect(|(_, mend)| mend.is_used.set(true));
        let (word, source) = given.map_or((word, source.to_owned()), |(word, mend)| (word, mend.source()));
        let is_toml = ["true", "false"].contains(&word) || word.starts_with(['[', '{', '"']);
        if self.keys.insert(key.to_owned()) && !self.given.contains_key(key) {
            self.write(key, if is_toml { word.to_owned() } else { quoted(word) }, &source);
        }
    }

    /// Returns what was written.
    pub(super) fn put_number(&mut self, key: &str, found: Option<Sourced>) -> Option<Sourced> {
        let value = self.mended(key, found)?;
        let text = if SWITCHES.contains(&key) {
            (value.number != 0.0).to_string()
        } else {
            ((value.number * 1e6).round() / 1e6).to_string()
        };
        if self.keys.insert(key.to_owned()) {
            self.write(key, text, &value.source);
        }
        Some(value)
    }

    fn write(&mut self, key: &str, value: impl Display, source: &str) {
        self.assumed.extend(source.starts_with(ASSUMED).then(|| format!("{key} = {value}")));
        self.lines.push(commented(&format!("{key} = {value}"), source));
    }

    /// The `multiplier` gives the damage of a headshot unless `in_head` does. Returns the damage.
    pub(super) fn put_damage(
        &mut self,
        damage: Option<Sourced>,
        in_head: Option<Sourced>,
        multiplier: Option<Sourced>,
    ) -> Option<Sourced> {
        let damage = self.put_number("damage", damage);
        let in_head = if self.given.contains_key("head_multiplier") { None } else { in_head };
        let multiplier = self.mended("head_multiplier", multiplier);
        let multiplied = damage.as_ref().zip(multiplier).map(|(damage, multiplier)| Sourced {
            number: damage.number * multiplier.number,
            source: format!("the damage times {} ({})", multiplier.number, multiplier.source),
        });
        if let Some(zero) = damage.as_ref().filter(|damage| damage.number == 0.0) {
            self.note(format!("it does no damage ({}); if your code sets it later, give it with --set", zero.source));
        }
        self.put_number("head_damage", in_head.or(multiplied));
        damage
    }

    /// `None` unless some value of `scope` is a plain hit's damage.
    pub(super) fn damage(&mut self, scope: &Scope) -> Option<Sourced> {
        let fact = scope.damage()?;
        self.find(scope, &[&fact.name]).and_then(Sourced::of)
    }

    pub(super) fn remark(&mut self, text: &str) {
        self.lines.push(commented("", text));
    }

    /// The note is printed, and stands in the file too.
    pub(super) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.remark(&format!("Note: {note}."));
            self.notes.push(note);
        }
    }

    pub(super) fn note_graphs(&mut self, calls: &[String]) {
        if !calls.is_empty() {
            self.note(format!("graphs are not read, and it has calls of {}", calls.join(", ")));
        }
    }

    /// Names the values that nothing has looked at. Those that may bear on a hit get a note.
    pub(super) fn list_unused(&mut self, scope: &Scope) {
        let mut of_hits = Vec::new();
        let mut others = Vec::new();
        for fact in scope.facts.iter().filter(|fact| !fact.is_blank && !self.used.contains(&fact.source())) {
            let curve = fact.name.strip_suffix(".EditorCurveData.Keys").or(fact.name.strip_suffix(".ExternalCurve"));
            let (name, what) = match (&fact.value, curve) {
                (_, Some(curve)) => (curve, "a curve".to_owned()),
                _ if fact.name.contains(".EditorCurveData.") => continue,
                (Some(Value::Number(number)), _) if *number != 0.0 => (fact.name.as_str(), number.to_string()),
                (Some(Value::Flag(true)), _) => (fact.name.as_str(), "true".to_owned()),
                (Some(Value::Object(Some(_))), _) if fact.name.ends_with("Curve") => {
                    (fact.name.as_str(), "a curve".to_owned())
                }
                _ => continue,
            };
            let line = format!("{name} ({what}, in {})", fact.first_origin());
            match mentions(fact.name.as_str(), OF_HITS) && !mentions(name, OF_LOOKS) {
                true => of_hits.push(line),
                false if !name.contains('.') => others.push(line),
                false => {}
            }
        }
        if !of_hits.is_empty() {
            self.note(format!("not used: {}", listed(&of_hits)));
        }
        if !others.is_empty() {
            self.remark(&format!("Not used: {}", listed(&others)));
        }
    }

    /// Adds the keys that only the user's flags give, and a note of what was assumed.
    pub(super) fn finish(mut self) -> Self {
        for key in self.given.keys().filter(|&key| key != "head_multiplier").cloned().collect::<Vec<_>>() {
            self.put_number(&key, None);
        }
        for mend in self.mends.clone() {
            if let Some((word, _)) = self.given_text(&mend.key) {
                self.put(&mend.key, word, "");
            }
        }
        self.notes.extend((!self.assumed.is_empty()).then(|| format!("assumed: {}", self.assumed.join(", "))));
        self
    }

    pub(super) fn to_toml(&self) -> String {
        format!("\n[[weapon]]\n{}\n", self.lines.join("\n"))
    }
}

fn listed(items: &[String]) -> String {
    let more = items.len().saturating_sub(MAX_LISTED);
    let end = if more > 0 { format!(", and {more} more") } else { String::new() };
    items[..items.len() - more].join(", ") + &end
}
