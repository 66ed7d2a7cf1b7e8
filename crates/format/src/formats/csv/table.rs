//! One CSV message: its rows as objects for a script, and a script's objects as rows.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::dialect;
use super::formula::escape_formula;
use super::header::Header;
use super::rows::{self, Row};
use super::settings::CsvSettings;
use crate::formats::syntax::Input;
use crate::text::{utf8, without_marks};
use crate::{Body, Parsed, Path, refusal};
use pathways_model::{Fault, Format, Payload, Stage};

/// A header and rows that all fit it.
pub struct Table {
    header: Header,
    /// What a script calls each column.
    keys: Vec<String>,
    rows: Vec<Row>,
    grouped: bool,
    keep_spaces: bool,
}

impl Table {
    pub(super) fn read(input: &Input) -> Result<Self, Fault> {
        let (text, settings) = (without_marks(&input.text), &input.reading.csv);
        // Only a payload that was written here knows its character set.
        let found = match input.payload.charset {
            Some(_) => dialect::standard(text, settings)?,
            None => dialect::find(text, settings)?,
        };
        let (header, below) = found.ok_or_else(|| refusal("not-csv", "the message is empty"))?;
        let mut rows = Vec::new();
        for row in below {
            header.check(&row)?;
            rows.push(row);
            header.check_size(rows.len())?;
        }
        Ok(Self {
            keys: keys(&header, settings),
            grouped: settings.group_by.is_some(),
            keep_spaces: settings.keep_spaces,
            header,
            rows,
        })
    }

    fn value<'a>(&self, cell: &'a str) -> &'a str {
        match self.keep_spaces {
            true => cell,
            false => rows::trimmed(cell),
        }
    }

    /// What a script receives: the row as an object of strings or, for a group, an array of those.
    pub fn to_json(&self) -> Value {
        let object = |row: &Row| -> Value {
            let values = row.cells.iter().map(|cell| self.value(cell));
            self.keys.iter().map(String::as_str).zip(values).collect()
        };
        match &self.rows[..] {
            [row] if !self.grouped => object(row),
            rows => rows.iter().map(object).collect(),
        }
    }

    pub(super) fn names(&self) -> &[String] {
        &self.header.names
    }

    /// Each row's cells, as they were written.
    pub(super) fn cells(&self) -> impl Iterator<Item = Vec<&str>> {
        self.rows.iter().map(|row| self.header.cells(row))
    }

    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.header.place(name)
    }

    /// The table's text with these columns emptied.
    pub(super) fn redact(&self, columns: &[usize]) -> String {
        let lines = self.rows.iter().map(|row| {
            let mut cells = self.header.cells(row);
            for &place in columns {
                cells[place] = "";
            }
            cells
        });
        rows::join(&self.header.names, lines)
    }
}

impl Parsed for Table {
    fn into_body(self: Box<Self>) -> Body {
        Body::Csv(*self)
    }

    fn fits(&self, path: &Path) -> bool {
        self.column(path.as_str()).is_some()
    }

    fn all(&self, path: &Path) -> Vec<String> {
        let place = self.column(path.as_str());
        let cells = self.rows.iter().filter_map(|row| row.cells.get(place?));
        cells.map(|cell| self.value(cell).to_owned()).collect()
    }

    /// Every cell, under its column's name and, after the first, its row's number.
    fn fields(&self) -> Option<Vec<(String, String)>> {
        let mut found = Vec::new();
        for (number, row) in (1..).zip(&self.rows) {
            for (name, cell) in self.header.names.iter().zip(&row.cells) {
                let path = match number {
                    1 => name.clone(),
                    _ => format!("{name}[{number}]"),
                };
                found.push((path, cell.to_owned()));
            }
        }
        Some(found)
    }
}

/// The settings' spelling of each name, or else the name in lower case with single spaces.
fn keys(header: &Header, settings: &CsvSettings) -> Vec<String> {
    let tidy = |name: &String| {
        Vec::from_iter(name.split_whitespace())
            .join(" ")
            .to_lowercase()
    };
    let mut keys: Vec<String> = header.names.iter().map(tidy).collect();
    // Of two spellings, the one that is listed first stays.
    for name in settings.wanted().rev() {
        if let Some(place) = header.place(name) {
            keys[place].clone_from(name);
        }
    }
    keys
}

/// An object, or an array of objects, as CSV with a header. No cell can act as a formula.
pub fn write(value: &Value) -> Result<Payload, Fault> {
    let rows = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let rows: Option<Vec<&Map<String, Value>>> = rows.iter().map(Value::as_object).collect();
    let rows = rows.ok_or_else(|| unwritable("each row must be an object"))?;
    let mut seen = HashSet::new();
    let keys = rows.iter().flat_map(|row| row.keys());
    let keys: Vec<&String> = keys.filter(|key| seen.insert(*key)).collect();
    if keys.is_empty() {
        return Err(unwritable("there must be at least one column"));
    }
    let mut values = rows.iter().flat_map(|row| row.values());
    if values.any(|it| it.is_object() || it.is_array()) {
        let why = "a cell must be a string, a number, a boolean or null";
        return Err(unwritable(why));
    }
    let header = Vec::from_iter(keys.iter().map(|key| escape_formula(key)));
    let lines = rows
        .iter()
        .map(|row| keys.iter().map(|key| cell(row.get(*key))));
    Ok(utf8(rows::join(&header, lines), Format::Csv))
}

fn unwritable(why: &str) -> Fault {
    Fault::new(Stage::Transform, "invalid-output").with_hint(format!("to be written as CSV, {why}"))
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => escape_formula(text),
        Some(other) => other.to_string(),
    }
}
