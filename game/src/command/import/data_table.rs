//! A DataTable's rows, from CSV or JSON.

use hitreg::FileError;

use crate::lab::reading::csv_table::{Row, Table, could_group_thousands, number_in, parse_number};
use crate::lab::reading::json::{Json, Node, Value};

const MAX_ROWS: usize = 256;
const MAX_COLUMNS: usize = 1024;
/// Bytes of the name of a struct whose members get columns.
const MAX_PREFIX: usize = 100;

#[derive(Default)]
pub(super) struct DataTable {
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Record>,
    /// Whether any number has a comma, and whether any has a point, that can only be a decimal mark.
    has_decimal_commas: bool,
    has_decimal_points: bool,
    /// Spreadsheets save these where the decimal mark is a comma, and a point may group thousands.
    has_semicolons: bool,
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

/// Whether all its values are objects. One row by itself would have some number or text.
fn is_keyed_by_name(node: &Node) -> Result<bool, FileError> {
    Ok(node.entries()?.all(|(_, row)| matches!(row.value(), Value::Object { .. })))
}

impl DataTable {
    /// A CSV's header is the first row with a column that `is_known`.
    pub(super) fn parse(text: &str, is_known: impl Fn(&str) -> bool) -> Result<Self, FileError> {
        let mut table = if Json::starts(text) {
            Self::from_json(&Json::parse(text)?.root())?
        } else {
            Self::from_csv(text, is_known)?
        };
        let has_decimal = |mark: char| {
            let is_decimal =
                |cell: &String| parse_number(cell).is_some() && !could_group_thousands(&cell.replace(mark, ","));
            table.rows.iter().flat_map(|row| &row.cells).filter(|cell| cell.contains(mark)).any(is_decimal)
        };
        [table.has_decimal_commas, table.has_decimal_points] = [',', '.'].map(has_decimal);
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
        let columns = used.iter().map(|column| column.name.to_owned()).collect();
        let rows = rows.iter().map(record).collect();
        Ok(Self { columns, rows, has_semicolons: table.has_semicolons(), ..Self::default() })
    }

    /// Unreal writes a list of rows, each with its `Name`. FModel writes an export with a map of `Rows`.
    fn from_json(root: &Node) -> Result<Self, FileError> {
        let mut table = Self { columns: vec!["Name".to_owned()], ..Self::default() };
        for item in root.one_or_many() {
            match item.optional("Rows")? {
                Some(rows) => rows.entries()?.try_for_each(|(name, row)| table.add(name, &row))?,
                None if matches!(root.value(), Value::Object { .. }) && is_keyed_by_name(&item)? => {
                    item.entries()?.try_for_each(|(name, row)| table.add(name, &row))?
                }
                None => {
                    let name = item.optional("Name")?;
                    table.add(name.as_ref().map(Node::text).transpose()?.unwrap_or_default(), &item)?
                }
            }
        }
        if table.rows.iter().all(|row| row.text(0).is_empty()) {
            table.columns.remove(0);
            table.rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
        }
        Ok(table)
    }

    fn add(&mut self, name: &str, row: &Node) -> Result<(), FileError> {
        if self.rows.len() == MAX_ROWS {
            return Err(too_large());
        }
        let mut cells = vec![name.to_owned()];
        self.add_cells("", row, &mut cells)?;
        self.rows.push(Record { place: row.to_string(), cells });
        Ok(())
    }

    /// What is in a struct gets a column such as `Stats.Damage`, if there is room.
    fn add_cells(&mut self, prefix: &str, row: &Node, cells: &mut Vec<String>) -> Result<(), FileError> {
        for (key, value) in row.entries()?.filter(|(key, _)| !prefix.is_empty() || !key.eq_ignore_ascii_case("Name")) {
            if !prefix.is_empty() && self.columns.len() >= MAX_COLUMNS / 2 {
                break;
            }
            let key = format!("{prefix}{key}");
            let known = self.columns.iter().position(|column| column.eq_ignore_ascii_case(&key));
            let column = known.unwrap_or(self.columns.len());
            self.columns.extend(known.is_none().then(|| key.clone()));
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
            if matches!(value.value(), Value::Object { .. }) && key.len() < MAX_PREFIX {
                self.add_cells(&format!("{key}."), &value, cells)?;
            }
        }
        Ok(())
    }

    /// Adds a column that has `text` in every row, and returns it.
    pub(super) fn add_constant(&mut self, name: String, text: &str) -> usize {
        let column = self.columns.len();
        self.columns.push(name);
        for row in &mut self.rows {
            row.cells.resize(column, String::new());
            row.cells.push(text.to_owned());
        }
        column
    }

    /// `None` for an empty cell. A mark before three digits is a decimal mark only if the table's others agree.
    pub(super) fn number(&self, row: &Record, column: usize) -> Result<Option<f64>, FileError> {
        let cell = row.text(column);
        let name = &self.columns[column];
        let has_only_commas = self.has_decimal_commas && !self.has_decimal_points;
        let doubts_points = (self.has_decimal_commas || self.has_semicolons) && !self.has_decimal_points;
        if doubts_points && cell.contains('.') && could_group_thousands(&cell.replace('.', ",")) {
            let cause = format!("`{name}` is {cell:?}, which could be thousands or decimals; write it without a point");
            return Err(FileError::at(&row.place, cause));
        }
        let number = (!cell.is_empty()).then(|| number_in(cell, name, has_only_commas, -1e9..=1e9));
        number.transpose().map_err(|cause| FileError::at(&row.place, cause))
    }
}
