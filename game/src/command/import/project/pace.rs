//! How often a weapon fires and reloads.

use super::names::{AUTOMATIC, BURST_DELAY, BURST_SHOTS, DELAY, ENDLESS_MAGAZINE, FIRE_MODE, MAGAZINE, RATE, RELOAD};
use super::scope::Scope;
use super::sheet::{Sheet, Usual};
use super::sourced::Sourced;
use crate::command::import::facts::{Fact, mentions};

pub(super) fn read(sheet: &mut Sheet, scope: &Scope) {
    let delay = sheet.positive(scope, DELAY, Usual::Nothing);
    let rate = sheet.positive(scope, RATE, Usual::Nothing);
    let delay = delay.or(rate.map(|rate| delay_of(&rate)));
    let delay = delay.unwrap_or(Sourced::assumed(0.15, "no delay between shots was found"));
    let mode = sheet.find(scope, FIRE_MODE);
    let saying = |words: &[&str]| mode.filter(|mode| mode.text().is_some_and(|text| mentions(text, words)));
    let automatic = sheet.find(scope, AUTOMATIC);
    if let Some(burst) = saying(&["burst"]) {
        sheet.put("fire_mode", "burst", &burst.source());
        let [shots, within] = [BURST_SHOTS, BURST_DELAY].map(|names| sheet.number(scope, names, Usual::Nothing));
        let within = within.unwrap_or(delay.clone());
        let pause = burst_pause(&delay, &within, shots.as_ref());
        sheet.put_number("fire_delay", Some(within));
        sheet.put_number("burst_shots", shots);
        sheet.put_number("burst_pause", Some(pause));
    } else {
        sheet.put_number("fire_delay", Some(delay));
        let is_semi = automatic.and_then(Fact::flag) == Some(false) || saying(&["semi", "single"]).is_some();
        let source = saying(&["semi", "single", "auto"]).or(automatic).map(Fact::source);
        let source = source.unwrap_or("assumed: nothing says whether it is automatic".to_owned());
        sheet.put("fire_mode", if is_semi { "semi" } else { "auto" }, &source);
    }
    let magazine = sheet.positive(scope, MAGAZINE, Usual::Nothing);
    let is_endless = sheet.switch(scope, ENDLESS_MAGAZINE).is_some();
    if sheet.put_number("magazine", if is_endless { None } else { magazine }).is_none() {
        return sheet.remark("No size of its magazine was found, so that is endless.");
    }
    if !sheet.is_given("reserve") {
        sheet.note("spare ammunition is not read, so it is endless unless you --set reserve".to_owned());
    }
    if sheet.is_given("round_reload_time") {
        return;
    }
    if sheet.has_key("pellets") {
        sheet.note("it reloads all rounds at once, unless you --set its round_reload_time".to_owned());
    }
    let reload = sheet.positive(scope, RELOAD, Usual::Nothing);
    sheet.put_number("reload_time", reload.or(Some(Sourced::assumed(1.5, "it is the length of an animation"))));
}

/// The rate's size tells its unit.
fn delay_of(rate: &Sourced) -> Sourced {
    match rate.number {
        rpm if rpm > 30.0 => rate.made(60.0 / rpm, "as rounds a minute"),
        seconds if seconds <= 1.0 => Sourced::assumed(seconds, &format!("{} is in seconds", rate.source)),
        each_second => Sourced::assumed(each_second.recip(), &format!("{} is rounds a second", rate.source)),
    }
}

/// The course starts its timer at the trigger pull, and our pause starts at a burst's last shot.
fn burst_pause(delay: &Sourced, within: &Sourced, shots: Option<&Sourced>) -> Sourced {
    let length = within.number * (shots.map_or(3.0, |shots| shots.number) - 1.0);
    let why = format!("{} ({}) runs from a burst's first shot", delay.number, delay.source);
    Sourced::assumed((delay.number - length).max(within.number), &why)
}
