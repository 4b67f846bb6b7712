//! A DataTable's rows, from CSV or JSON.

use hitreg::FileError;

use crate::json::{Json, Node, Value};
use crate::table::{Row, Table, number_in};

const MAX_ROWS: usize = 256;
const MAX_COLUMNS: usize = 1024;

pub(super) struct DataTable {
    /// The first holds the rows' names.
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Record>,
    has_decimal_commas: bool,
}

pub(super) struct Record {
    pub(super) place: String,
    cells: Vec<String>,
}

impl Record {
    pub(super) fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }
}

fn too_large() -> FileError {
    FileError::new(format_args!("the table has over {MAX_ROWS} rows or {MAX_COLUMNS} columns"))
}

impl DataTable {
    /// A CSV's header is the first row with a column that `is_known`.
    pub(super) fn parse(text: &str, is_known: impl Fn(&str) -> bool) -> Result<Self, FileError> {
        let table = if Json::starts(text) {
            Self::from_json(&Json::parse(text)?.root())?
        } else {
            Self::from_csv(text, is_known)?
        };
        if table.rows.is_empty() { Err(FileError::new("the table has no rows")) } else { Ok(table) }
    }

    fn from_csv(text: &str, is_known: impl Fn(&str) -> bool) -> Result<Self, FileError> {
        let is_header =
            |row: &Row| row.cells().nth(1).is_some() && row.names().any(|cell| cell == "---" || is_known(cell));
        let table = Table::find(text, is_header)
            .ok_or_else(|| FileError::at("line 1", "expected a header, such as `---,Damage,FireDelay`"))?;
        let rows: Vec<Row> = table.rows().take(MAX_ROWS + 1).collect::<Result<_, _>>()?;
        // A spreadsheet may leave any number of empty columns.
        let mut is_used: Vec<bool> = table.columns().map(|column| !column.name.is_empty()).collect();
        for row in &rows {
            is_used.iter_mut().zip(row.cells()).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
        }
        let used: Vec<_> =
            table.columns().zip(is_used).filter_map(|(column, is_used)| is_used.then_some(column)).collect();
        if rows.len() > MAX_ROWS || used.len() > MAX_COLUMNS {
            return Err(too_large());
        }
        let record = |row: &Row| Record {
            place: row.place(),
            cells: used.iter().map(|&column| row.text(column).to_owned()).collect(),
        };
        let (columns, rows) =
            (used.iter().map(|column| column.name.to_owned()).collect(), rows.iter().map(record).collect());
        Ok(Self { columns, rows, has_decimal_commas: table.has_decimal_commas() })
    }

    /// Unreal writes a list of rows, each with its `Name`. FModel writes an export with a map of `Rows`.
    fn from_json(root: &Node) -> Result<Self, FileError> {
        let mut table = Self { columns: vec!["Name".to_owned()], rows: Vec::new(), has_decimal_commas: false };
        for item in root.one_or_many() {
            match item.optional("Rows")? {
                Some(rows) => rows.entries()?.try_for_each(|(name, row)| table.add(name, &row))?,
                None => table.add(item.get("Name")?.text()?, &item)?,
            }
        }
        Ok(table)
    }

    fn add(&mut self, name: &str, row: &Node) -> Result<(), FileError> {
        if self.rows.len() == MAX_ROWS {
            return Err(too_large());
        }
        let mut cells = vec![name.to_owned()];
        for (key, value) in row.entries()?.filter(|(key, _)| !key.eq_ignore_ascii_case("Name")) {
            let column =
                self.columns.iter().position(|column| column.eq_ignore_ascii_case(key)).unwrap_or(self.columns.len());
            self.columns.extend((column == self.columns.len()).then(|| key.to_owned()));
            cells.resize(cells.len().max(column + 1), String::new());
            if !cells[column].is_empty() || column == MAX_COLUMNS {
                return Err(row.error(format_args!("has `{key}` twice, or over {MAX_COLUMNS} keys")));
            }
            cells[column] = match value.value() {
                Value::Null => String::new(),
                Value::Flag(flag) => flag.to_string(),
                Value::Number(number) => number.to_string(),
                Value::Text { .. } => value.text()?.to_owned(),
                Value::List { .. } | Value::Object { .. } => "(a struct or list)".to_owned(),
            };
        }
        self.rows.push(Record { place: row.to_string(), cells });
        Ok(())
    }

    /// `None` for an empty cell.
    pub(super) fn number(&self, row: &Record, column: usize) -> Result<Option<f64>, FileError> {
        let cell = Some(row.text(column)).filter(|cell| !cell.is_empty());
        let number = cell.map(|cell| number_in(cell, &self.columns[column], self.has_decimal_commas, 0.0..=1e9));
        number.transpose().map_err(|cause| FileError::at(&row.place, cause))
    }
}
