//! Weapons from the columns of a DataTable.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use hitreg::{FileError, internal};

use super::data_table::{DataTable, Record};
use super::quoted;
use crate::table::folded;
use crate::weapons::{SCATTER_DISTANCE, Weapons};

const MAX_FILE_MIB: u64 = 16;
/// The longest `fire_delay`. A greater rate cannot be one.
const MAX_DELAY: f64 = 60.0;
/// A column whose unit its name does not tell.
const RATE: &str = "rate";
const RATES: [&str; 4] = ["fire_delay", "rpm", "rounds_per_second", RATE];

/// Each field, and the usual names of its column besides its own.
const FIELDS: [(&str, &str); 20] = [
    ("name", "rowname"),
    ("damage", "basedamage bodydamage damageamount bulletdamage weapondamage hitdamage dmg"),
    ("head_damage", "headshotdamage headshotdmg"),
    ("head_multiplier", "headshotmultiplier headshotdamagemultiplier headdamagemultiplier"),
    ("fire_delay", "timebetweenshots fireinterval shotdelay refiretime refiredelay cooldown"),
    ("rpm", "roundsperminute fireraterpm rateoffirerpm shotsperminute"),
    ("rounds_per_second", "shotspersecond"),
    (RATE, "rateoffire firerate rof"),
    ("magazine", "magcapacity magazinesize magazinecapacity magsize clipsize ammoperclip clipcapacity"),
    ("reload_time", "reloadduration"),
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

/// Weapons that have been imported, as a weapon file that is known to load.
#[derive(Clone, Debug)]
pub(crate) struct WeaponsDraft {
    toml: String,
    notes: Vec<String>,
}

/// The column of each field.
type Columns = BTreeMap<&'static str, usize>;

impl WeaponsDraft {
    /// Reads a DataTable's CSV or JSON, of at most 16 MiB. `map` pairs fields with the columns that are not
    /// recognised. `docs/porting.md` lists the fields.
    pub(crate) fn load(path: impl AsRef<Path>, map: &[(String, String)]) -> Result<Self, FileError> {
        internal::load(path.as_ref(), MAX_FILE_MIB, |text| {
            let is_known =
                |name: &str| field_of(name).is_some() || map.iter().any(|(_, column)| key_of(column) == key_of(name));
            Self::from_table(&DataTable::parse(text, is_known)?, map)
        })
    }

    /// The weapon file.
    pub(crate) fn toml(&self) -> &str {
        &self.toml
    }

    /// Which column gave each field, and what was left out.
    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    fn from_table(table: &DataTable, map: &[(String, String)]) -> Result<Self, FileError> {
        let (columns, mut draft) =
            (choose_columns(table, map)?, Self { toml: "version = 1\n".to_owned(), notes: Vec::new() });
        draft.notes.extend(
            columns.iter().map(|(field, &column)| format!("{field} is from the column `{}`", table.columns[column])),
        );
        let unused = table.columns.iter().enumerate().filter(|(column, _)| columns.values().all(|used| used != column));
        let unused: Vec<&str> = unused.map(|(_, name)| name.as_str()).collect();
        draft.notes.extend((!unused.is_empty()).then(|| format!("not used: {}", unused.join(", "))));
        let mut names = HashSet::new();
        let mut weapons = Weapons::built_in();
        for row in &table.rows {
            if ["total", "totals", "sum"].contains(&folded(row.text(columns["name"])).as_str()) {
                draft.notes.push(format!("skipped {}, which is a spreadsheet's total", row.place));
                continue;
            }
            let weapon = weapon(table, &columns, row, &mut draft.notes)?;
            let added = weapons.add(&weapon).map_err(|error| FileError::at(&row.place, error.cause()))?;
            if !names.insert(added[0].to_ascii_lowercase()) {
                return Err(FileError::at(
                    &row.place,
                    format_args!("two rows are named {:?} (names ignore case)", added[0]),
                ));
            }
            draft.toml += &weapon;
        }
        Ok(draft)
    }
}

/// Without what a Blueprint struct adds, as in `Damage_2_` and 32 hexadecimal digits.
fn key_of(column: &str) -> String {
    let parts: Vec<&str> = column.rsplitn(3, '_').collect();
    folded(
        if let [guid, _, name] = parts[..]
            && guid.len() == 32
        {
            name
        } else {
            column
        },
    )
}

fn field_of(column: &str) -> Option<&'static str> {
    let key = key_of(column);
    FIELDS
        .iter()
        .find(|(field, usual)| folded(field) == key || usual.split(' ').any(|name| name == key))
        .map(|&(field, _)| field)
}

fn choose_columns(table: &DataTable, map: &[(String, String)]) -> Result<Columns, FileError> {
    let (names, fields) = (
        || table.columns.iter().map(String::as_str),
        || FIELDS.iter().map(|&(field, _)| field).filter(|&field| field != RATE),
    );
    let mut mapped = Columns::new();
    for (field, column) in map {
        let field = fields()
            .find(|known| folded(known) == folded(field))
            .ok_or_else(|| FileError::at("--map", internal::unknown("field", field, fields())))?;
        let found =
            names().position(|name| name == column).or_else(|| names().position(|name| key_of(name) == key_of(column)));
        mapped
            .insert(field, found.ok_or_else(|| FileError::at("--map", internal::unknown("column", column, names())))?);
    }
    // The rate's fields are one choice, and so are the head's.
    let rivals = |a: &str, b: &str| {
        a == b
            || [&RATES[..], &["head_damage", "head_multiplier"]].iter().any(|set| set.contains(&a) && set.contains(&b))
    };
    let mut columns = mapped.clone();
    for (column, name) in names().enumerate().filter(|(column, _)| mapped.values().all(|used| used != column)) {
        let Some(field) = field_of(name).or((name == "---").then_some("name")) else { continue };
        match columns.iter().find(|(other, _)| rivals(field, other)) {
            Some((other, _)) if mapped.contains_key(other) || field == "name" => {}
            Some((other, &earlier)) => {
                let (earlier, other) = (&table.columns[earlier], if *other == RATE { "rpm" } else { other });
                return Err(FileError::new(format_args!(
                    "`{earlier}` and `{name}` both give {other}; choose with --map {other}=COLUMN"
                )));
            }
            None => drop(columns.insert(field, column)),
        }
    }
    if columns.values().all(|&column| column != 0)
        && (table.columns[0].is_empty() && !mapped.contains_key("name") || !columns.contains_key("name"))
    {
        columns.insert("name", 0);
    }
    if let Some(column) = columns.remove(RATE) {
        columns.insert(unit_of_rate(table, column)?, column);
    }
    let needs = [("name", &["name"][..]), ("damage", &["damage"]), ("fire_delay (or rpm)", &RATES)];
    match needs.iter().find(|(_, fields)| fields.iter().all(|field| !columns.contains_key(field))) {
        Some((what, fields)) => Err(FileError::new(format_args!(
            "no column is known to give {what}; name one with --map {}=COLUMN, from {}",
            fields[0],
            table.columns.join(", ")
        ))),
        None => Ok(columns),
    }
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

fn weapon(table: &DataTable, columns: &Columns, row: &Record, notes: &mut Vec<String>) -> Result<String, FileError> {
    let number = |field: &str| columns.get(field).map_or(Ok(None), |&column| table.number(row, column));
    // Unreal fills a cell that does not apply with 0.
    let positive = |field: &str| Ok::<_, FileError>(number(field)?.filter(|&number| number > 0.0));
    let flag = |field: &str| match columns.get(field).map(|&column| row.text(column).to_ascii_lowercase()).as_deref() {
        None | Some("") => Ok(None),
        Some("true" | "1") => Ok(Some(true)),
        Some("false" | "0") => Ok(Some(false)),
        Some(other) => Err(FileError::at(&row.place, format_args!("{field} is {other:?}, but must be True or False"))),
    };
    let (name, damage, pellets, speed) = (
        row.text(columns["name"]),
        number("damage")?,
        positive("pellets")?.filter(|&count| count != 1.0),
        positive("speed")?,
    );
    let kind = if pellets.is_some() {
        "shotgun"
    } else if speed.is_some() {
        "projectile"
    } else {
        "hitscan"
    };
    notes.extend(pellets.and(speed).map(|_| format!("{name} has pellets, which are rays, so its speed is not used")));
    let by_rate = positive("rpm")?.map(|rpm| 60.0 / rpm).or(positive("rounds_per_second")?.map(f64::recip));
    // Unreal's shotgun scatters whatever the flag says.
    let is_scattered = pellets.is_some() || flag("use_scatter")? != Some(false);
    let scatter = positive("scatter")?.or(pellets.and(Some(75.0))).filter(|_| is_scattered);
    let scatter_scale = positive("scatter_distance")?.map_or(1.0, |distance| f64::from(SCATTER_DISTANCE) / distance);
    let mut keys = vec![
        ("damage", damage),
        (
            "head_damage",
            positive("head_damage")?
                .or(positive("head_multiplier")?.zip(damage).map(|(factor, damage)| factor * damage)),
        ),
        ("fire_delay", number("fire_delay")?.or(by_rate)),
        ("magazine", positive("magazine")?),
        ("reload_time", number("reload_time")?),
        ("scatter", scatter.map(|scatter| scatter * scatter_scale)),
        ("pellets", pellets),
    ];
    let mut toml = format!("\n[[weapon]]\nname = {}\nkind = \"{kind}\"\n", quoted(name));
    if kind == "projectile" {
        let blast = positive("blast_outer")?;
        keys.extend([("speed", speed), ("blast_inner", blast.and(number("blast_inner")?)), ("blast_outer", blast)]);
        toml += blast.map_or("", |_| "flight = \"owner-view\"\n");
    } else {
        keys.push(("range", positive("range")?));
    }
    toml.extend(keys.iter().filter_map(|&(key, number)| Some(format!("{key} = {}\n", (number? * 1e6).round() / 1e6))));
    for (field, line) in
        [("automatic", "fire_mode = \"semi\"\n"), ("server_side_rewind", "server_side_rewind = false\n")]
    {
        toml.extend((flag(field)? == Some(false)).then_some(line));
    }
    Ok(toml)
}
