//! A weapon's values as the keys of a weapon file.

use hitreg::FileError;

use super::assembly::{Assembly, Fired, is_part};
use super::folder::Project;
use super::mends::{How, Mend};
use super::names::{
    DELAY, FALLOFF_CURVE, HEAD_MULTIPLIER, MAGAZINE, Names, PELLETS, RANGE, RATE, REWINDS, SCATTER, SPREAD,
};
use super::scope::Scope;
use super::sheet::{Sheet, Usual};
use super::sourced::Sourced;
use super::{names, pace, projectile, scatter};
use crate::command::import::class::Class;
use crate::command::import::facts::{Fact, mentions};

/// Each call that does a hit's damage, and the position of that among its arguments.
const DAMAGE_CALLS: [(&str, usize); 3] = [("ApplyPointDamage", 1), ("ApplyDamage", 1), ("TakeDamage", 0)];
/// Centimetres below which a factor in a trace's end is no range.
const LEAST_RANGE: f64 = 500.0;

/// Whether a parent's name says that it is a weapon.
pub(super) fn is_called_a_weapon(class: &Class) -> bool {
    let mut parents = class.lineage.iter().skip(1).map(|parent| parent.to_ascii_lowercase());
    parents.any(|parent| ["weapon", "weaponbase", "gun"].iter().any(|word| parent.ends_with(word)))
}

/// How many of a weapon's values it has. It is 0 for what is no weapon.
pub(super) fn completeness(project: &Project, weapon: &Assembly, mends: &[Mend]) -> usize {
    let scope = Scope::of(&weapon.classes);
    let is_mapped =
        |mend: &Mend| matches!(&mend.how, How::Map(name) if !name.is_empty() && scope.find(&[name]).is_some());
    let others =
        [DELAY, RATE, MAGAZINE, RANGE, SPREAD, SCATTER, PELLETS].into_iter().filter(|names| scope.has(names)).count();
    let has_damage = scope.damage().is_some() || mends.iter().any(is_mapped);
    if is_called_a_weapon(weapon.root()) || (has_damage && weapon.traces()) {
        return 1 + usize::from(has_damage) + others;
    }
    let hurts = others > 0 && (has_damage || !matches!(weapon.projectile(project), Ok(None)));
    if hurts { 1 + usize::from(has_damage) + others } else { 0 }
}

pub(super) fn read<'a>(project: &Project, weapon: &Assembly, mends: &'a [Mend]) -> Result<Sheet<'a>, FileError> {
    let mut sheet = Sheet::new(weapon.root().name(), mends);
    let scope = Scope::of(&weapon.classes);
    let may_fly = sheet.given_text("kind").is_none_or(|(kind, _)| kind == "projectile");
    let mut has_pellets = false;
    match if may_fly { weapon.projectile(project)? } else { None } {
        Some(Fired { class, source }) => {
            sheet.put("kind", "projectile", &source);
            projectile::read(&mut sheet, project, class, Some((weapon, &scope)))?;
        }
        None => {
            sheet.take_mends(&[&scope]);
            has_pellets = rays(&mut sheet, project, weapon, &scope)?;
        }
    }
    pace::read(&mut sheet, &scope);
    scatter::read(&mut sheet, weapon, &scope, has_pellets);
    if let Some(fact) = scope.find(REWINDS) {
        sheet.take(fact);
        if fact.flag() == Some(false) {
            sheet.remark(&format!(
                "{} is false. Here it is rewound, unless you add server_side_rewind = false.",
                fact.source()
            ));
        }
    }
    if !weapon.left_out.is_empty() {
        sheet.note(format!("its other ways to fire were left out: {}", weapon.left_out.join(", ")));
    }
    let calls = weapon.classes.iter().flat_map(|class| &class.graph_calls);
    sheet.note_graphs(&calls.filter(|call| !call.contains("Destroy")).cloned().collect::<Vec<_>>());
    sheet.list_unused(&scope);
    Ok(sheet.finish())
}

/// What a character throws, which no weapon fires.
pub(super) fn read_thrown<'a>(
    project: &Project,
    grenade: Class,
    given_by: &Fact,
    mends: &'a [Mend],
) -> Result<Sheet<'a>, FileError> {
    let mut sheet = Sheet::new(grenade.name(), mends);
    sheet.put("kind", "projectile", &given_by.source());
    projectile::read(&mut sheet, project, grenade, None)?;
    sheet.put_number("fire_delay", Some(Sourced::assumed(1.0, "it is the length of the throw's animation")));
    Ok(sheet.finish())
}

/// Returns whether it fires pellets.
fn rays(sheet: &mut Sheet, project: &Project, weapon: &Assembly, scope: &Scope) -> Result<bool, FileError> {
    let root = weapon.root();
    let parent_with = |words: Names| root.lineage.iter().skip(1).find(|name| mentions(name, words));
    // A plain object that is named after a shotgun says by its own values how many pellets it has.
    let is_shotgun = root.base() != "Object" && parent_with(&["shotgun"]).is_some();
    let pellets = sheet.number(scope, PELLETS, if is_shotgun { Usual::Course(10.0) } else { Usual::Nothing });
    let pellets = pellets.or(is_shotgun.then(|| Sourced::assumed(10.0, "no count of pellets was found")));
    let has_pellets = sheet.mended("pellets", pellets.clone()).is_some_and(|pellets| pellets.number > 1.0);
    let why = match parent_with(&["shotgun", "hitscan", "instant"]) {
        Some(parent) => format!("it derives from {parent}"),
        None if weapon.traces() => "it traces a line".to_owned(),
        None if has_pellets || scope.has(RANGE) || weapon.classes.iter().any(is_part) => {
            "assumed: it names no projectile".to_owned()
        }
        None if sheet.given_text("kind").is_some() => String::new(),
        None => {
            let remedy = format!("--set {}.kind=hitscan", sheet.name);
            return Err(FileError::new(format_args!(
                "it names no projectile and traces no line; if it fires, give {remedy}"
            )));
        }
    };
    sheet.put("kind", if has_pellets { "shotgun" } else { "hitscan" }, &why);

    let mut named = |path: &str| Sourced::of(scope.member(path).or(project.sources.defines.get(&[path]))?);
    let in_call = weapon.statements().find_map(|statement| {
        let words = DAMAGE_CALLS.iter().find_map(|&(call, position)| statement.call(call)?.get(position).cloned())?;
        Sourced::worked_out(&words, statement, &mut named)
    });
    let in_trace = weapon.statements().filter(|statement| is_end_of_trace(&statement.texts())).find_map(|statement| {
        let words = statement.texts();
        let factor = words.rsplit(|&word| word == "*").next()?;
        let factor = factor.strip_suffix(&[")"]).unwrap_or(factor);
        Sourced::worked_out(factor, statement, &mut named).filter(|range| range.number >= LEAST_RANGE)
    });

    let damage = sheet.damage(scope).or(in_call).or_else(|| sheet.number(scope, names::DAMAGE, Usual::Course(20.0)));
    let multiplier = sheet.number(scope, HEAD_MULTIPLIER, Usual::Nothing);
    let in_head = sheet.number(scope, names::HEAD_DAMAGE, Usual::head_damage(multiplier.as_ref()));
    sheet.put_damage(damage, in_head, multiplier);
    if has_pellets {
        sheet.put_number("pellets", pellets);
    }
    let defined = project.sources.defines.get(&["TRACE_LENGTH"]).and_then(Sourced::of);
    let range = sheet.positive(scope, RANGE, Usual::Nothing).or(in_trace).or(defined);
    sheet.put_number("range", range.or(Some(Sourced::assumed(80_000.0, "no range was found"))));
    falloff(sheet, scope);
    Ok(has_pellets)
}

/// As in `End = Start + Way * Range`.
fn is_end_of_trace(words: &[&str]) -> bool {
    let target = words.windows(2).find(|pair| pair[1] == "=").map(|pair| pair[0]);
    target.is_some_and(|name| name.contains("End")) && words.contains(&"+")
}

/// From a curve of the share of the damage at each distance.
fn falloff(sheet: &mut Sheet, scope: &Scope) {
    let part = |key: usize, part: &str| scope.find(&[&format!("{FALLOFF_CURVE}.EditorCurveData.Keys.{key}.{part}")]);
    let key = |key: usize| Some([part(key, "Time")?.number()?, part(key, "Value")?.number()?]);
    let keys: Vec<[f64; 2]> = (0..32).map_while(key).collect();
    let Some((&[_, 1.0], &[_, least])) = keys.first().zip(keys.last()) else { return };
    let start = keys.iter().take_while(|[_, share]| *share == 1.0).count() - 1;
    let end = keys.len() - keys.iter().rev().take_while(|[_, share]| *share == least).count();
    let Some(curve) = scope.find(&[&format!("{FALLOFF_CURVE}.EditorCurveData.Keys")]) else { return };
    let source = format!("{FALLOFF_CURVE} in {}", curve.origin);
    if start < end && least < 1.0 {
        sheet.take(curve);
        for (key, number) in
            [("falloff_start", keys[start][0]), ("falloff_end", keys[end][0]), ("falloff_damage", least)]
        {
            sheet.put_number(key, Some(Sourced { number, source: source.clone() }));
        }
        if end > start + 1 {
            sheet.note(format!("the damage falls evenly here, and by steps in {source}"));
        }
    }
}
