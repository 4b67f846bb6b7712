//! Suggesting the name that was meant.

/// Best first.
fn ranked<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Vec<(f64, &'a str)> {
    let short = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let given = short(given);
    let mut scored: Vec<_> =
        known.map(|name| (strsim::normalized_damerau_levenshtein(&given, &short(name)), name)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored
}

/// The known name that `given` is probably a misspelling of.
pub(crate) fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    ranked(given, known).first().filter(|&&(score, _)| score >= 0.6).map(|&(_, name)| name)
}

/// Says that there is no `kind` called `given`, and lists the nearest names.
pub fn unknown<'a>(kind: &str, given: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut ranked = ranked(given, known);
    // `head` means `DEF-head` sooner than `hand`.
    ranked.sort_by_key(|(_, name)| !name.to_lowercase().contains(&given.to_lowercase()));
    let names: Vec<String> = ranked.iter().take(3).map(|(_, name)| format!("{name:?}")).collect();
    if names.is_empty() {
        return format!("there is no {kind} {given:?}, nor any other");
    }
    format!("there is no {kind} {given:?}; the nearest are {}", names.join(", "))
}
