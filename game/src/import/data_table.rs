//! A DataTable's rows, from CSV or JSON.

use hitreg::FileError;

use crate::json::{Json, Node};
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

impl DataTable {
    /// A CSV's header is the first row with a column that `is_known`.
    pub(super) fn parse(text: &str, is_known: impl Fn(&str) -> bool) -> Result<Self, FileError> {
        let table = if Json::starts(text) {
            Self::from_json(&Json::parse(text)?.root())?
        } else {
            Self::from_csv(text, is_known)?
        };
        match table.rows.len() {
            0 => Err(FileError::new("the table has no rows")),
            rows if rows > MAX_ROWS || table.columns.len() > MAX_COLUMNS => {
                Err(FileError::new(format_args!("the table has over {MAX_ROWS} rows or {MAX_COLUMNS} columns")))
            }
            _ => Ok(table),
        }
    }

    fn from_csv(text: &str, is_known: impl Fn(&str) -> bool) -> Result<Self, FileError> {
        let is_header =
            |row: &Row| row.cells().nth(1).is_some() && row.cells().any(|cell| cell == "---" || is_known(cell));
        let table = Table::find(text, is_header)
            .ok_or_else(|| FileError::at("line 1", "expected a header, such as `---,Damage,FireDelay`"))?;
        let rows: Vec<Row> = table.rows().take(MAX_ROWS + 1).collect::<Result<_, _>>()?;
        // A spreadsheet may leave empty columns on the left.
        let used: Vec<_> = table
            .columns()
            .skip_while(|&column| column.name.is_empty() && rows.iter().all(|row| row.text(column).is_empty()))
            .collect();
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
        let items: Vec<Node> = if root.items().is_ok() { root.items()?.collect() } else { vec![*root] };
        for item in items.iter().take(MAX_ROWS + 1) {
            match item.optional("Rows")? {
                Some(rows) => rows.entries()?.take(MAX_ROWS + 1).try_for_each(|(name, row)| table.add(name, &row))?,
                None => table.add(item.get("Name")?.text()?, item)?,
            }
        }
        Ok(table)
    }

    fn add(&mut self, name: &str, row: &Node) -> Result<(), FileError> {
        let mut cells = vec![name.to_owned()];
        for (key, value) in row.entries()?.filter(|(key, _)| !key.eq_ignore_ascii_case("Name")) {
            let column =
                self.columns.iter().position(|column| column.eq_ignore_ascii_case(key)).unwrap_or(self.columns.len());
            self.columns.extend((column == self.columns.len()).then(|| key.to_owned()));
            cells.resize(cells.len().max(column + 1), String::new());
            if !cells[column].is_empty() || column > MAX_COLUMNS {
                return Err(row.error(format_args!("has `{key}` twice, or over {MAX_COLUMNS} keys")));
            }
            cells[column] = match value.json {
                Json::Null => String::new(),
                Json::Flag(flag) => flag.to_string(),
                Json::Number(number) => number.to_string(),
                Json::Text(text) => text.clone(),
                Json::List(_) | Json::Object(_) => "(a struct or list)".to_owned(),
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
