//! Joining tables under one header. It has every column that any of them has, so no cell is lost.

use std::collections::HashMap;

use super::header::{MAX_COLUMNS, normalized};
use super::rows;
use super::table::Table;
use crate::formats::join::{Fit, Join, JoinSettings, cannot_batch};
use crate::{Charset, Reading};
use pathways_model::{Fault, Format, Payload};

pub(super) struct CsvJoin {
    settings: JoinSettings,
    /// In the order in which they first came.
    names: Vec<String>,
    places: HashMap<String, usize>,
}

impl CsvJoin {
    pub fn new(settings: &JoinSettings) -> Self {
        Self {
            settings: settings.clone(),
            names: Vec::new(),
            places: HashMap::new(),
        }
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.places.get(&normalized(name)).copied()
    }
}

fn table_of(output: &Payload) -> Result<Table, Fault> {
    Table::read(&Reading::of(Format::Csv).input(output)?)
}

impl Join for CsvJoin {
    fn admit(&mut self, output: &Payload) -> Result<Fit, Fault> {
        let table = table_of(output)?;
        let new = table.names().iter().filter(|it| self.place(it).is_none());
        let new = Vec::from_iter(new);
        if self.names.len() + new.len() > MAX_COLUMNS {
            let why = format!("with its columns, the batch would have more than {MAX_COLUMNS}");
            return Err(cannot_batch(why));
        }
        for name in new {
            self.places.insert(normalized(name), self.names.len());
            self.names.push(name.clone());
        }
        Ok(Fit::Joined)
    }

    fn head(&self) -> Vec<u8> {
        // Each name was part of an output that could be encoded.
        let encoded = self.settings.encode(rows::lines([&self.names]));
        encoded.unwrap_or_default()
    }

    fn piece(&self, _: usize, output: &Payload) -> Result<Vec<u8>, Fault> {
        let table = table_of(output)?;
        let places: Option<Vec<_>> = table.names().iter().map(|it| self.place(it)).collect();
        let places = places.ok_or_else(|| cannot_batch("the header lacks one of its columns"))?;
        let widened = table.cells().map(|cells| {
            let mut row = vec![""; self.names.len()];
            for (&place, cell) in places.iter().zip(cells) {
                row[place] = cell;
            }
            row
        });
        self.settings.encode(rows::lines(widened))
    }

    fn charset(&self) -> Option<Charset> {
        Some(self.settings.text_charset())
    }
}
