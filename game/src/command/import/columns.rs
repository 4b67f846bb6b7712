//! Which column of a DataTable gives each field of a weapon.

use std::collections::{BTreeMap, BTreeSet};

use hitreg::{FileError, files};

use super::data_table::DataTable;
use super::facts::without_guid;
use crate::lab::reading::csv_table::{folded, parse_number};

/// Words in a weapon's type that tell its kind. The first that fits counts.
pub(super) const KINDS: [(&str, &str); 21] = [
    ("shotgun", "shotgun"),
    ("hitscan", "hitscan"),
    ("projectile", "projectile"),
    ("grenade", "projectile"),
    ("rocket", "projectile"),
    ("melee", "melee"),
    ("sword", "melee"),
    ("knife", "melee"),
    ("dagger", "melee"),
    ("axe", "melee"),
    ("katana", "melee"),
    ("spear", "melee"),
    ("hammer", "melee"),
    ("mace", "melee"),
    ("club", "melee"),
    ("crowbar", "melee"),
    ("machete", "melee"),
    ("blade", "melee"),
    ("fist", "melee"),
    ("baton", "melee"),
    ("wrench", "melee"),
];
/// Words in the type of a gun, whose numbers tell its kind.
pub(super) const GUNS: [&str; 11] =
    ["gun", "pistol", "rifle", "revolver", "carbine", "sniper", "smg", "lmg", "sidearm", "launcher", "bow"];
/// The longest `fire_delay`. A greater rate cannot be one.
const MAX_DELAY: f64 = 60.0;
/// A column whose unit its name does not tell.
const RATE: &str = "rate";
const RATES: [&str; 4] = ["fire_delay", "rpm", "rounds_per_second", RATE];
/// The fields of each set are ways to say one thing.
const RIVALS: [&[&str]; 3] = [&RATES, &["head_damage", "head_multiplier"], &["gravity", "gravity_scale"]];

/// Each field, and the usual names of its column besides its own.
const FIELDS: [(&str, &str); 26] = [
    ("name", "rowname"),
    ("kind", "weapontype firetype weaponkind damagemethod attacktype"),
    ("is_projectile", "bprojectile bisprojectile projectile buseprojectile useprojectile bfiresprojectile"),
    ("is_hitscan", "bhitscan bishitscan hitscan busehitscan usehitscan binstanthit"),
    ("gravity", "projectilegravity"),
    ("gravity_scale", "projectilegravityscale"),
    ("damage", "basedamage bodydamage damageamount bulletdamage weapondamage hitdamage dmg"),
    ("head_damage", "headshotdamage headshotdmg"),
    ("head_multiplier", "headshotmultiplier headshotdamagemultiplier headdamagemultiplier"),
    ("fire_delay", "timebetweenshots fireinterval shotdelay refiretime refiredelay cooldown cooldowntime"),
    ("rpm", "roundsperminute fireraterpm rateoffirerpm shotsperminute"),
    ("rounds_per_second", "shotspersecond"),
    (RATE, "rateoffire firerate rof"),
    ("magazine", "magcapacity magazinesize magazinecapacity magsize clipsize ammoperclip clipcapacity"),
    ("reserve", "reserveammo carriedammo"),
    ("reload_time", "reloadduration reloadtimeseconds reloadseconds"),
    ("pellets", "numberofpellets pelletcount numpellets pelletspershot bulletspercartridge"),
    ("speed", "muzzlespeed muzzlevelocity projectilespeed initialspeed bulletspeed"),
    ("range", "maxrange weaponrange tracerange tracedistance maxdamagerange"),
    ("scatter", "sphereradius scatterradius"),
    ("scatter_distance", "distancetosphere"),
    ("use_scatter", "busescatter"),
    ("automatic", "bautomatic isautomatic bisautomatic"),
    ("blast_inner", "damageinnerradius innerradius"),
    ("blast_outer", "damageouterradius outerradius explosionradius blastradius"),
    ("server_side_rewind", "buseserversiderewind useserversiderewind"),
];

/// What the user says of a table or a project, by field.
#[derive(Debug, Default)]
pub(crate) struct Choices {
    /// An empty column leaves the field out.
    pub(crate) map: Vec<(String, String)>,
    pub(crate) set: Vec<(String, String)>,
    pub(crate) scale: Vec<(String, String)>,
    /// The names of rows.
    pub(crate) skip: Vec<String>,
}

/// The column of each field.
pub(super) type Columns = BTreeMap<&'static str, usize>;

impl Choices {
    pub(super) fn knows(&self, name: &str) -> bool {
        field_of(name).is_some() || self.map.iter().any(|(_, column)| key_of(column) == key_of(name))
    }

    /// What each field is multiplied by.
    pub(super) fn factors(&self) -> Result<BTreeMap<&'static str, f64>, FileError> {
        self.scale.iter().map(|(field, factor)| Ok((named_field("--scale", field)?, Self::factor(factor)?))).collect()
    }

    pub(super) fn factor(text: &str) -> Result<f64, FileError> {
        let number = text.parse().ok().filter(|number| (1e-9..=1e9).contains(number));
        number.ok_or_else(|| FileError::at("--scale", format_args!("{text:?} is not a number above 0")))
    }

    /// The constants become columns of `table`, and the skipped rows leave it.
    pub(super) fn choose(&self, table: &mut DataTable) -> Result<Columns, FileError> {
        let own = table.columns.clone();
        let mut given: BTreeMap<&str, Option<usize>> = BTreeMap::new();
        for (field, column) in &self.map {
            let found = (!column.is_empty()).then(|| named_column(&own, column)).transpose()?;
            given.insert(named_field("--map", field)?, found);
        }
        for (field, value) in &self.set {
            given.insert(named_field("--set", field)?, Some(table.add_constant(format!("--set {field}"), value)));
        }
        let mut columns = recognise(&own, &given)?;
        // A column called `Projectile` may also name a class.
        let holds_flags = |column: usize| table.rows.iter().all(|row| flag_in(row.text(column)).is_ok());
        columns.retain(|field, column| !field.starts_with("is_") || given.contains_key(field) || holds_flags(*column));
        let is_free = |column: usize| columns.values().all(|&used| used != column);
        let is_unnamed = own.first().is_some_and(String::is_empty) && !given.contains_key("name");
        if is_free(0) && !own.is_empty() && (is_unnamed || !columns.contains_key("name")) {
            columns.insert("name", 0);
        } else if !columns.contains_key("name") {
            let free = (0..own.len()).find(|&column| is_free(column) && holds_names(table, column));
            columns.extend(free.map(|column| ("name", column)));
        }
        if !columns.contains_key("kind") && !given.contains_key("kind") {
            let is_free = |column: usize| columns.values().all(|&used| used != column);
            let found = (0..own.len()).find(|&column| is_free(column) && holds_kinds(table, column));
            let by_blades = || (0..own.len()).find(|&column| is_free(column) && is_type_with_blades(table, column));
            let found = found.or_else(by_blades);
            columns.extend(found.map(|column| ("kind", column)));
        }
        require(&columns, "name", &["name"], &own)?;
        self.skip_rows(table, columns["name"])?;
        if let Some(column) = columns.remove(RATE) {
            columns.insert(unit_of_rate(table, column)?, column);
        }
        let is_empty = |column: usize| table.rows.iter().all(|row| row.text(column).is_empty());
        if let Some(&column) = columns.get("damage").filter(|&&column| is_empty(column)) {
            let remedy = "give it with --set damage=VALUE, or name another column with --map damage=COLUMN";
            return Err(FileError::new(format_args!("`{}` is empty in every row; {remedy}", table.columns[column])));
        }
        require(&columns, "damage", &["damage"], &own)?;
        require(&columns, "fire_delay (or rpm)", &RATES, &own)?;
        Ok(columns)
    }

    fn skip_rows(&self, table: &mut DataTable, names: usize) -> Result<(), FileError> {
        let rows = || table.rows.iter().map(|row| row.text(names));
        if let Some(name) = self.skip.iter().find(|name| !rows().any(|row| row.eq_ignore_ascii_case(name))) {
            return Err(FileError::at("--skip", files::unknown("row", name, rows())));
        }
        table.rows.retain(|row| !self.skip.iter().any(|name| row.text(names).eq_ignore_ascii_case(name)));
        if table.rows.is_empty() { Err(FileError::at("--skip", "no row is left")) } else { Ok(()) }
    }
}

fn key_of(column: &str) -> String {
    folded(without_guid(column))
}

fn field_of(column: &str) -> Option<&'static str> {
    let key = key_of(column);
    FIELDS
        .iter()
        .find(|(field, usual)| folded(field) == key || usual.split(' ').any(|name| name == key))
        .map(|&(field, _)| field)
}

fn named_field(flag: &str, field: &str) -> Result<&'static str, FileError> {
    let fields = || FIELDS.iter().map(|&(field, _)| field).filter(|&field| field != RATE);
    let found = fields().find(|known| folded(known) == folded(field));
    found.ok_or_else(|| FileError::at(flag, files::unknown("field", field, fields())))
}

fn named_column(names: &[String], column: &str) -> Result<usize, FileError> {
    let exact = names.iter().position(|name| name == column);
    let found = exact.or_else(|| names.iter().position(|name| key_of(name) == key_of(column)));
    found.ok_or_else(|| FileError::at("--map", files::unknown("column", column, names.iter().map(String::as_str))))
}

/// Adds the columns that have usual names to those that are `given`.
fn recognise(names: &[String], given: &BTreeMap<&'static str, Option<usize>>) -> Result<Columns, FileError> {
    let rivals = |a: &str, b: &str| a == b || RIVALS.iter().any(|set| set.contains(&a) && set.contains(&b));
    let mut columns: Columns = given.iter().filter_map(|(&field, &column)| Some((field, column?))).collect();
    for (column, name) in
        names.iter().enumerate().filter(|&(column, _)| given.values().all(|&used| used != Some(column)))
    {
        let Some(field) = field_of(name).or((name == "---").then_some("name")) else { continue };
        match columns.iter().find(|(other, _)| rivals(field, other)) {
            _ if given.keys().any(|other| rivals(field, other)) => {}
            // Projects have a weapon's type, such as a pistol, beside the way that it fires.
            Some(_) if key_of(name) == "firetype" => _ = columns.insert(field, column),
            Some(_) if ["name", "kind", "gravity", "gravity_scale"].contains(&field) => {}
            Some((other, &earlier)) => {
                let earlier = &names[earlier];
                let other = if *other == RATE { "rpm" } else { other };
                let cause = format!("`{earlier}` and `{name}` both give {other}; choose with --map {other}=COLUMN");
                return Err(FileError::new(cause));
            }
            None => _ = columns.insert(field, column),
        }
    }
    Ok(columns)
}

/// `None` for an empty cell.
pub(super) fn flag_in(cell: &str) -> Result<Option<bool>, FileError> {
    match cell.to_ascii_lowercase().as_str() {
        "" => Ok(None),
        "true" | "yes" | "1" => Ok(Some(true)),
        "false" | "no" | "0" => Ok(Some(false)),
        other => Err(FileError::new(format_args!("is {other:?}, but must be True or False"))),
    }
}

fn holds_names(table: &DataTable, column: usize) -> bool {
    let mut names = BTreeSet::new();
    let mut cells = table.rows.iter().map(|row| row.text(column));
    cells.all(|cell| !cell.is_empty() && parse_number(cell).is_none() && names.insert(cell))
}

fn holds_kinds(table: &DataTable, column: usize) -> bool {
    let is_kind = |cell: &str| ["melee", "hitscan", "projectile"].iter().any(|kind| kind.eq_ignore_ascii_case(cell));
    table.rows.iter().any(|row| is_kind(row.text(column)))
}

/// As in `Two Handed Axe`. A column called `Type` may also be anything else.
fn is_type_with_blades(table: &DataTable, column: usize) -> bool {
    let is_blade = |cell: &str| KINDS.iter().any(|&(word, kind)| kind == "melee" && folded(cell).contains(word));
    key_of(&table.columns[column]) == "type" && table.rows.iter().any(|row| is_blade(row.text(column)))
}

fn require(columns: &Columns, what: &str, fields: &[&str], names: &[String]) -> Result<(), FileError> {
    if fields.iter().any(|field| columns.contains_key(field)) {
        return Ok(());
    }
    let constant = if fields == RATES { "rpm" } else { fields[0] };
    Err(FileError::new(format_args!(
        "no column is known to give {what}; give it with --set {constant}=VALUE, or name one with --map {}=COLUMN, from {}",
        fields[0],
        names.join(", ")
    )))
}

fn unit_of_rate(table: &DataTable, column: usize) -> Result<&'static str, FileError> {
    let rates: Vec<f64> =
        table.rows.iter().filter_map(|row| table.number(row, column).transpose()).collect::<Result<_, _>>()?;
    if rates.iter().any(|&rate| rate > MAX_DELAY) && rates.iter().all(|&rate| rate >= 10.0) {
        return Ok("rpm");
    }
    let name = &table.columns[column];
    Err(FileError::new(format_args!(
        "`{name}` could be a delay in seconds or rounds a minute; say which with --map fire_delay={name}, --map rpm={name} or --map rounds_per_second={name}"
    )))
}
