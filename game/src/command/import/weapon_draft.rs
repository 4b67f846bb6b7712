//! Weapons from the rows of a DataTable.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use hitreg::limits::SCATTER_DISTANCE;
use hitreg::weapons::Weapons;
use hitreg::{FileError, files};

use super::columns::{Choices, Columns, GUNS, KINDS, flag_in};
use super::data_table::{DataTable, Record};
use super::{GRAVITY, MAX_LIFETIME, quoted};
use crate::lab::reading::csv_table::folded;

const MAX_FILE_MIB: u64 = 16;
/// The seconds that a projectile can be given.
const LIFETIMES: [f64; 2] = [0.01, MAX_LIFETIME];
/// The fields in centimetres.
const LENGTHS: [&str; 5] = ["range", "speed", "gravity", "blast_inner", "blast_outer"];

/// Weapons that have been imported, as a weapon file that is known to load.
#[derive(Clone, Debug, Default)]
pub(crate) struct WeaponsDraft {
    pub(crate) toml: String,
    /// Which column gave each field, and what was left out.
    pub(crate) notes: Vec<String>,
    /// What can hardly be meant.
    pub(crate) warnings: Vec<String>,
}

/// One row, read by field.
struct Row<'a> {
    table: &'a DataTable,
    columns: &'a Columns,
    factors: &'a BTreeMap<&'static str, f64>,
    record: &'a Record,
}

impl WeaponsDraft {
    /// Reads a DataTable's CSV or JSON, of at most 16 MiB. `hitreg import weapons --help` lists the fields.
    pub(crate) fn load(path: impl AsRef<Path>, choices: &Choices) -> Result<Self, FileError> {
        files::load(path.as_ref(), MAX_FILE_MIB, |text| {
            Self::from_table(DataTable::parse(text, |name| choices.knows(name))?, choices)
        })
    }

    fn from_table(mut table: DataTable, choices: &Choices) -> Result<Self, FileError> {
        let columns = choices.choose(&mut table)?;
        let factors = choices.factors()?;
        if let Some(field) = factors.keys().find(|field| !columns.contains_key(*field)) {
            return Err(FileError::at("--scale", format_args!("no column gives {field}")));
        }
        let mut draft = Self { toml: "version = 1\n".to_owned(), ..Self::default() };
        for (field, &column) in columns.iter().filter(|&(_, &column)| !table.columns[column].starts_with("--set")) {
            draft.notes.push(format!("{field} is from the column `{}`", table.columns[column]));
        }
        let unused = table.columns.iter().enumerate().filter(|(column, _)| columns.values().all(|used| used != column));
        let unused: Vec<&str> = unused.map(|(_, name)| name.as_str()).collect();
        draft.notes.extend((!unused.is_empty()).then(|| format!("not used: {}", unused.join(", "))));

        let mut names = HashSet::new();
        let mut weapons = Weapons::built_in();
        for record in &table.rows {
            let row = Row { table: &table, columns: &columns, factors: &factors, record };
            let name = row.text("name");
            if ["total", "totals", "sum"].contains(&folded(name).as_str()) {
                draft.notes.push(format!("skipped {}, which is a spreadsheet's total", record.place));
                continue;
            }
            let toml = row.weapon(&mut draft.notes).map_err(|error| row.refusal(error.cause()))?;
            weapons.add(&toml).map_err(|error| row.refusal(&row.with_column(error.cause())))?;
            if !names.insert(name.to_ascii_lowercase()) {
                return Err(FileError::at(
                    &record.place,
                    format_args!("two rows are named {name:?} (names ignore case)"),
                ));
            }
            draft
                .warnings
                .extend(weapons.warnings().iter().map(|doubt| format!("{name}: {}", row.with_column(doubt.cause()))));
            draft.toml += &toml;
        }
        Ok(draft)
    }
}

impl Row<'_> {
    fn text(&self, field: &str) -> &str {
        self.columns.get(field).map_or("", |&column| self.record.text(column))
    }

    fn number(&self, field: &str) -> Result<Option<f64>, FileError> {
        let number = self.columns.get(field).map_or(Ok(None), |&column| self.table.number(self.record, column))?;
        Ok(number.map(|number| number * self.factors.get(field).unwrap_or(&1.0)))
    }

    /// Unreal fills a cell that does not apply with 0.
    fn positive(&self, field: &str) -> Result<Option<f64>, FileError> {
        match self.number(field)? {
            Some(number) if number < 0.0 => Err(FileError::new(self.with_column(&format!("`{field}` is negative")))),
            number => Ok(number.filter(|&number| number > 0.0)),
        }
    }

    fn flag(&self, field: &str) -> Result<Option<bool>, FileError> {
        flag_in(self.text(field)).map_err(|error| FileError::new(format_args!("{field} {error}")))
    }

    fn refusal(&self, cause: &str) -> FileError {
        let name: String = self.text("name").chars().take(120).collect();
        let advice =
            if name.is_empty() { String::new() } else { format!(". Mend {name}, or drop it with --skip {name:?}") };
        FileError::at(&self.record.place, format_args!("{cause}{advice}"))
    }

    /// Adds the column and the cell of the field that `cause` starts with, and the flags that would change it.
    fn with_column(&self, cause: &str) -> String {
        let field = cause.strip_prefix('`').and_then(|rest| rest.split(['`', ' ']).next()).unwrap_or_default();
        let Some(&column) = self.columns.get(field) else { return cause.to_owned() };
        let scale = if LENGTHS.contains(&field) {
            format!("if that is in metres, add --scale {field}=100; ")
        } else {
            String::new()
        };
        let name = &self.table.columns[column];
        let cell = self.text(field);
        format!("{cause} (the column `{name}` is {cell}; {scale}--map {field}= leaves it out)")
    }

    /// By a flag or its type if those tell, or else by which numbers it has.
    fn kind(&self, has_pellets: bool, has_speed: bool, notes: &mut Vec<String>) -> Result<&'static str, FileError> {
        let name = self.text("name");
        let told = folded(self.text("kind").rsplit("::").next().unwrap_or_default());
        let by_type = KINDS.iter().find(|(word, _)| told.contains(word)).map(|&(_, kind)| kind);
        let flies = self.flag("is_projectile")?.or(self.flag("is_hitscan")?.map(|is_hitscan| !is_hitscan));
        let is_known = told.is_empty() || by_type.is_some() || GUNS.iter().any(|word| told.contains(word));
        if !is_known && flies.is_none() {
            let kind = self.text("kind");
            notes.push(format!("{name} has the type {kind:?}, which is not known, so its numbers tell its kind"));
        }
        let by_flag = flies.map(|flies| if flies { "projectile" } else { "hitscan" });
        Ok(match by_flag.or(by_type) {
            _ if by_type == Some("melee") && flies != Some(true) => "melee",
            _ if has_pellets => "shotgun",
            Some("projectile") if !has_speed => {
                let cause = "it is a projectile, which needs a speed: give --set speed=VALUE or --map speed=COLUMN";
                return Err(FileError::new(cause));
            }
            Some("hitscan") => "hitscan",
            _ if has_speed => "projectile",
            Some("shotgun") => {
                notes.push(format!(
                    "{name} is a shotgun with no count of pellets, so it fires one ray; see --map pellets=COLUMN"
                ));
                "hitscan"
            }
            _ => "hitscan",
        })
    }

    fn weapon(&self, notes: &mut Vec<String>) -> Result<String, FileError> {
        let name = self.text("name");
        let damage = self.number("damage")?;
        let pellets = self.positive("pellets")?.filter(|&count| count != 1.0);
        let speed = self.positive("speed")?;
        let kind = self.kind(pellets.is_some(), speed.is_some(), notes)?;
        match kind {
            _ if speed.is_none() => {}
            "shotgun" => notes.push(format!("{name} has pellets, which are rays, so its speed is not used")),
            "hitscan" | "melee" => notes.push(format!("{name} is {kind}, so its speed is not used")),
            _ => {}
        }
        let pellets = if kind == "shotgun" { pellets } else { None };
        if pellets.is_some() && self.positive("scatter")?.is_none() {
            notes.push(format!("{name} has pellets and no scatter, so it gets the usual 75; see --map scatter=COLUMN"));
        }
        let by_rate =
            self.positive("rpm")?.map(|rpm| 60.0 / rpm).or(self.positive("rounds_per_second")?.map(f64::recip));
        let multiplied = self.positive("head_multiplier")?.zip(damage).map(|(factor, damage)| factor * damage);
        let mut keys = vec![
            ("damage", damage),
            ("head_damage", self.positive("head_damage")?.or(multiplied)),
            ("fire_delay", self.number("fire_delay")?.or(by_rate)),
            ("magazine", self.positive("magazine")?),
            ("reserve", self.positive("magazine")?.and(self.positive("reserve")?)),
            ("reload_time", self.number("reload_time")?),
            ("scatter", self.scatter(pellets.is_some())?),
            ("pellets", pellets),
        ];
        let mut toml = format!("\n[[weapon]]\nname = {}\nkind = \"{kind}\"\n", quoted(name));
        match speed {
            Some(speed) if kind == "projectile" => {
                toml += self.positive("blast_outer")?.map_or("", |_| "flight = \"owner-view\"\n");
                keys.extend(self.flight(speed, notes)?);
            }
            _ => keys.push(("range", self.positive("range")?)),
        }
        toml.extend(
            keys.iter().filter_map(|&(key, number)| Some(format!("{key} = {}\n", (number? * 1e6).round() / 1e6))),
        );
        for (field, line) in
            [("automatic", "fire_mode = \"semi\"\n"), ("server_side_rewind", "server_side_rewind = false\n")]
        {
            toml.extend((self.flag(field)? == Some(false)).then_some(line));
        }
        Ok(toml)
    }

    /// Unreal's shotgun scatters whatever the flag says.
    fn scatter(&self, has_pellets: bool) -> Result<Option<f64>, FileError> {
        let is_scattered = has_pellets || self.flag("use_scatter")? != Some(false);
        let radius = self.positive("scatter")?.or(has_pellets.then_some(75.0));
        let scale = self.positive("scatter_distance")?.map_or(1.0, |distance| f64::from(SCATTER_DISTANCE) / distance);
        Ok(if is_scattered { radius.map(|radius| radius * scale) } else { None })
    }

    fn flight(&self, speed: f64, notes: &mut Vec<String>) -> Result<[(&'static str, Option<f64>); 5], FileError> {
        let blast = self.positive("blast_outer")?;
        let flown = self.positive("range")?.map(|range| range / speed);
        let lifetime = flown.map(|seconds| seconds.clamp(LIFETIMES[0], LIFETIMES[1]));
        if lifetime != flown
            && let Some(seconds) = lifetime
        {
            notes.push(format!("{} flies for {seconds} s, which is as near to its range as can be", self.text("name")));
        }
        Ok([
            ("speed", Some(speed)),
            ("gravity", self.number("gravity")?.or(self.number("gravity_scale")?.map(|scale| scale * GRAVITY))),
            ("lifetime", lifetime),
            ("blast_inner", blast.and(self.number("blast_inner")?)),
            ("blast_outer", blast),
        ])
    }
}
