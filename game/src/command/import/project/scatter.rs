//! How widely a weapon's shots spread.

use hitreg::limits::SCATTER_DISTANCE;

use super::assembly::Assembly;
use super::names::{SCATTER, SCATTER_AT, SCATTERS, SPREAD, SPREAD_GAIN, SPREAD_STEP};
use super::scope::Scope;
use super::sheet::{Sheet, Usual};
use super::sourced::Sourced;
use crate::command::import::facts::mentions;
use crate::command::import::tokens::Statement;

pub(super) fn read(sheet: &mut Sheet, weapon: &Assembly, scope: &Scope, has_pellets: bool) {
    match if scope.has(SCATTER_AT) { None } else { sheet.positive(scope, SPREAD, Usual::Nothing) } {
        Some(degrees) => cone(sheet, weapon, scope, &degrees),
        None => sphere(sheet, scope, has_pellets),
    }
}

/// The code tells whether the angle is the cone's whole or its half.
fn cone(sheet: &mut Sheet, weapon: &Assembly, scope: &Scope, degrees: &Sourced) {
    let conversion = weapon.statements().find(|statement| {
        let angle = statement.call("DegreesToRadians").unwrap_or_default().concat();
        angle.iter().any(|word| mentions(word, &["spread"]))
    });
    // Unreal's functions for cones take the half.
    let is_in_cone =
        |statement: &Statement| statement.has("Spread") && statement.words.iter().any(|word| word.contains("Cone"));
    let is_whole = conversion.map_or(!weapon.statements().any(is_in_cone), |statement| {
        statement.words.windows(2).any(|pair| match pair[0].as_str() {
            "*" => pair[1].trim_start_matches('0').starts_with(".5"),
            "/" => pair[1].starts_with('2'),
            _ => false,
        })
    });
    let width = |degrees: f64| {
        let half = if is_whole { degrees / 2.0 } else { degrees };
        f64::from(SCATTER_DISTANCE) * half.to_radians().sin()
    };
    let angle = format!("as a cone's {} angle in degrees", if is_whole { "whole" } else { "half" });
    let scatter = match conversion {
        // A projectile's weapon may only inherit the spread of a parent that traces.
        Some(statement) if !sheet.has_key("speed") => {
            degrees.made(width(degrees.number), format_args!("{angle} by {}", statement.origin()))
        }
        _ => Sourced::assumed(width(degrees.number), &format!("{}, {angle}", degrees.source)),
    };
    sheet.put_number("scatter", Some(scatter));
    let [step, gain] = [SPREAD_STEP, SPREAD_GAIN].map(|names| sheet.positive(scope, names, Usual::Nothing));
    if let Some((step, gain)) = step.zip(gain) {
        sheet.put_number("bloom", Some(step.made(width(step.number), &angle)));
        sheet.put_number("max_scatter", Some(gain.made(width(degrees.number + gain.number), "added to the spread")));
    }
}

/// The course aims at a point in a sphere. Its shotgun scatters whatever its flag says.
fn sphere(sheet: &mut Sheet, scope: &Scope, has_pellets: bool) {
    let scatters = sheet.switch(scope, SCATTERS).is_some();
    let radius = sheet.number(scope, SCATTER, Usual::Course(75.0));
    let distance = sheet.positive(scope, SCATTER_AT, Usual::Course(800.0));
    let has_no_flag = !scope.lacks_source && scope.find(SCATTERS).is_none();
    let scatter = match radius.zip(distance) {
        Some((radius, distance)) if scatters || has_pellets || has_no_flag => Sourced {
            number: radius.number * f64::from(SCATTER_DISTANCE) / distance.number,
            source: format!("{} ({}) at {} ({})", radius.number, radius.source, distance.number, distance.source),
        },
        None if scatters || has_pellets => Sourced::assumed(75.0, "its radius or distance was not found"),
        _ => return,
    };
    sheet.put_number("scatter", Some(scatter));
}
