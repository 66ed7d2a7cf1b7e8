//! A CSV file's header: matching its names, and saying why a row does not fit it.

use std::collections::HashMap;

use super::rows::Row;
use crate::refusal;
use crate::text::without_bom;
use pathways_model::Fault;

/// As many as a spreadsheet has.
pub(super) const MAX_COLUMNS: usize = 16_384;
const MAX_NAME: usize = 1024;
const MAX_CELLS: usize = 1_000_000;

pub(super) struct Header {
    /// As they were written, trimmed.
    pub names: Vec<String>,
    places: HashMap<String, usize>,
}

/// A column's name without what makes no difference: case, spaces and underscores.
pub(super) fn normalized(name: &str) -> String {
    let kept = name.chars().filter(|&c| !c.is_whitespace() && c != '_');
    kept.flat_map(char::to_lowercase).collect()
}

impl Header {
    pub fn new(row: &Row) -> Result<Self, Fault> {
        let mut names: Vec<&str> = row.cells.iter().map(str::trim).collect();
        while names.pop_if(|name| name.is_empty()).is_some() {}
        if let Some(quote) = &row.bad_quote {
            return Err(bad_header(&quote.hint));
        }
        if names.len() > MAX_COLUMNS {
            return Err(bad_header(&format!(
                "there are more than {MAX_COLUMNS} columns"
            )));
        }
        if names.iter().any(|name| name.len() > MAX_NAME) {
            return Err(bad_header(&format!(
                "a column's name is longer than {MAX_NAME} bytes"
            )));
        }
        let named = (1..).zip(names).map(|(number, name)| match name {
            "" => format!("column{number}"),
            _ => name.to_owned(),
        });
        let names: Vec<String> = named.collect();
        let mut places = HashMap::new();
        for (place, name) in names.iter().enumerate() {
            if let Some(other) = places.insert(normalized(name), place) {
                return Err(bad_header(&format!(
                    "columns {} and {} on line {} have the same name; rename one or, if that line \
                     is not the header, set `csv.skipRows`",
                    other + 1,
                    place + 1,
                    row.line
                )));
            }
        }
        Ok(Self { names, places })
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(&normalized(name)).copied()
    }

    /// Whether the row is this header again, as in files that were joined.
    pub fn is_repeated_by(&self, row: &Row) -> bool {
        let cells = row.cells.iter().map(|cell| without_bom(cell).trim());
        let names = self.names.iter().map(String::as_str);
        row.width > 1 && cells.take(row.width).eq(names)
    }

    /// A row's cells, less the empty ones past the last column.
    pub fn cells<'a>(&self, row: &'a Row) -> Vec<&'a str> {
        let mut cells: Vec<&str> = row.cells.iter().collect();
        while cells.len() > self.names.len() && cells.pop_if(|it| it.trim().is_empty()).is_some() {}
        cells
    }

    /// Refuses a message of so many rows if they are too many.
    pub fn check_size(&self, rows: usize) -> Result<(), Fault> {
        if rows * self.names.len() <= MAX_CELLS {
            return Ok(());
        }
        let hint =
            format!("one message would hold more than {MAX_CELLS} cells; check `csv.groupBy`");
        Err(refusal("too-many-cells", hint))
    }

    pub fn check(&self, row: &Row) -> Result<(), Fault> {
        let (line, found, wanted) = (row.line, self.cells(row).len(), self.names.len());
        let hint = if let Some(quote) = &row.bad_quote {
            quote.hint.clone()
        } else if found != wanted && row.cells.as_slice().contains(['\r', '\n']) {
            format!(
                "the row on line {line} has {found} cells and the header {wanted}; a quote in it \
                 runs over several lines, and may have been left open"
            )
        } else if found > wanted {
            format!(
                "line {line} has {found} cells and the header {wanted}; \
                 a cell that holds the separator must be in quotes"
            )
        } else if found < wanted {
            format!(
                "line {line} has only {found} of the header's {wanted} cells; \
                 it may be cut off, or be a note or a total"
            )
        } else {
            return Ok(());
        };
        Err(refusal("csv-row", hint))
    }
}

pub(super) fn bad_header(hint: &str) -> Fault {
    refusal("csv-header", hint)
}
