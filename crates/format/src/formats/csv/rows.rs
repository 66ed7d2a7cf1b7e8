//! Text to rows that know their line, and rows to text.
//!
//! The `csv` crate only writes here. Its reader takes any later quote for the end of an open one,
//! and so gives one row the cells of another without a word.

use std::borrow::Cow;

use csv::{StringRecord, Terminator, WriterBuilder};

use super::settings::CsvSettings;
use super::shape::are_alike;
use crate::text::line_at;

/// The separators that are tried where the settings name none.
pub(super) const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

const LINE_ENDS: [char; 2] = ['\r', '\n'];

pub(super) struct Row {
    pub cells: StringRecord,
    /// The line on which it starts, from 1.
    pub line: u64,
    /// How many cells hold something.
    pub filled: usize,
    /// How many cells there are up to the last that holds something.
    pub width: usize,
    pub bad_quote: Option<Box<BadQuote>>,
}

/// A quote that leaves in doubt where a row's cells end.
pub(super) struct BadQuote {
    pub hint: String,
    /// The row as it was written, since its cells are only a guess.
    pub text: String,
}

impl Row {
    fn new(cells: StringRecord, line: u64, bad_quote: Option<BadQuote>) -> Self {
        let filled = || (1..).zip(&cells).filter(|(_, it)| !it.trim().is_empty());
        Self {
            filled: filled().count(),
            width: filled().last().map_or(0, |(number, _)| number),
            cells,
            line,
            bad_quote: bad_quote.map(Box::new),
        }
    }

    pub fn values(&self) -> Vec<&str> {
        self.cells.iter().collect()
    }

    /// Whether it has a cell for each of so many columns, and only empty ones beyond.
    pub fn fits(&self, columns: usize) -> bool {
        self.bad_quote.is_none() && (self.width..=self.cells.len()).contains(&columns)
    }
}

/// The rows that are not blank.
pub(super) struct Rows<'a> {
    text: &'a str,
    separator: char,
    trust_quotes: bool,
    at: usize,
    line: u64,
    /// How far the last open quote reached. A row before that may be the rest of its cell.
    doubtful_until: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: char, first_line: u64, settings: &CsvSettings) -> Self {
        Self {
            text,
            separator,
            trust_quotes: settings.trust_quotes,
            at: 0,
            line: first_line,
            doubtful_until: 0,
        }
    }

    fn read(&mut self) -> Option<Row> {
        let (start, line) = (self.at, self.line);
        if start == self.text.len() {
            return None;
        }
        let may_be_a_rest = start < self.doubtful_until;
        let cells = self.cells();
        let text = &self.text[start..self.at];
        self.line += line_at(text, text.len());
        let rest = &self.text[self.at..];
        self.at += match rest.starts_with("\r\n") {
            true => 2,
            false => rest.len().min(1),
        };

        let last = self.line - 1;
        let hint = match cells {
            None => format!(
                "a quote on line {last} is left open, or text follows its end; close it, and \
                 write a quote within a cell as two"
            ),
            Some(_) if may_be_a_rest && text.matches('"').count() % 2 == 1 => {
                format!("line {line} may be the rest of a cell whose quote is left open above it")
            }
            Some(cells) if last > line && self.swallows_rows(&cells) => format!(
                "a quote on line {line} is left open until line {last}, over what look like \
                 rows of their own; close it or, if they are one cell, set `csv.trustQuotes`"
            ),
            Some(cells) => return Some(Row::new(cells, line, None)),
        };
        let guessed = text.split([self.separator, '\r', '\n']);
        let guessed = guessed.map(|it| it.trim_matches('"'));
        let (cells, text) = (guessed.collect(), text.to_owned());
        Some(Row::new(cells, line, Some(BadQuote { hint, text })))
    }

    fn swallows_rows(&self, cells: &StringRecord) -> bool {
        let holds_rows = |place| holds_rows(cells, place, self.separator);
        !self.trust_quotes && cells.len() > 1 && (0..cells.len()).any(holds_rows)
    }

    /// Reads to the end of the row. `None` if a quote does not close; then the row ends with that
    /// quote's line, and the next line starts afresh.
    fn cells(&mut self) -> Option<StringRecord> {
        let mut cells = StringRecord::new();
        loop {
            let rest = &self.text[self.at..];
            match cell(rest, self.separator) {
                Ok((value, after)) => {
                    cells.push_field(&value);
                    self.at = self.text.len() - after.len();
                    if !after.starts_with(self.separator) {
                        return Some(cells);
                    }
                    self.at += 1;
                }
                Err(after) => {
                    self.doubtful_until = self.text.len() - after.len();
                    self.at += rest.find(LINE_ENDS).unwrap_or(rest.len());
                    return None;
                }
            }
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        std::iter::from_fn(|| self.read()).find(|row| row.filled > 0 || row.bad_quote.is_some())
    }
}

/// The cell that the text starts with, and what follows it. A quoted cell must end with its quote;
/// if it does not, the error is the text after that quote.
fn cell(text: &str, separator: char) -> Result<(Cow<'_, str>, &str), &str> {
    let ends_cell = |c: char| c == separator || LINE_ENDS.contains(&c);
    let is_blank = |c: char| c == ' ' && c != separator;
    let Some(quoted) = text.trim_start_matches(is_blank).strip_prefix('"') else {
        let (value, after) = text.split_at(text.find(ends_cell).unwrap_or(text.len()));
        return Ok((value.into(), after));
    };
    let mut end = quoted.find('"').ok_or("")?;
    while quoted[end + 1..].starts_with('"') {
        end += 2 + quoted[end + 2..].find('"').ok_or("")?;
    }
    let after = quoted[end + 1..].trim_start_matches(is_blank);
    if !after.chars().next().is_none_or(ends_cell) {
        return Err(after);
    }
    Ok((quoted[..end].replace("\"\"", "\"").into(), after))
}

/// Two stray quotes make one valid cell of the rows between them. That shows when, without the
/// quotes, a later line of the cell would be a whole row, and the first line would start another.
fn holds_rows(cells: &StringRecord, place: usize, separator: char) -> bool {
    let Some((first, later)) = cells[place].split_once(LINE_ENDS) else {
        return false;
    };
    // A separator with a space after it is punctuation, unless the row's own are written so too.
    let is_spaced = |piece: &str| piece.starts_with(' ');
    let row_is_spaced = cells.get(place + 1).is_some_and(is_spaced);
    let separators = |line: &str| {
        let pieces = line.split(separator).skip(1);
        pieces.filter(|it| row_is_spaced || !is_spaced(it)).count()
    };
    let after = cells.len() - 1 - place;
    let first_goes_on = separators(first) > 0 || after == 0;
    let key = match place {
        0 => first_cell(first, separator),
        _ => &cells[0],
    };
    let looks_like_row = |line: &str, cells_after: usize| {
        let within = separators(line);
        let is_whole = 1 + within + cells_after == cells.len();
        let starts_alike =
            (within > 0 || first_goes_on) && are_alike(key, first_cell(line, separator));
        // Two columns are too little to go by: any line with one comma would do.
        is_whole && (starts_alike || first_goes_on && cells.len() > 2)
    };
    let (middle, last) = later.rsplit_once(LINE_ENDS).unwrap_or(("", later));
    looks_like_row(last, after) || middle.split(LINE_ENDS).any(|line| looks_like_row(line, 0))
}

/// A cell without the spaces around it.
pub(super) fn trimmed(cell: &str) -> &str {
    cell.trim_matches([' ', '\t', '\u{a0}'])
}

fn first_cell(line: &str, separator: char) -> &str {
    line.split_once(separator).map_or(line, |(cell, _)| cell)
}

/// A header and its rows as RFC 4180 has them.
pub(super) fn join<Cells>(header: &[String], rows: impl Iterator<Item = Cells>) -> String
where
    Cells: IntoIterator<Item: AsRef<[u8]>>,
{
    lines([header]) + &lines(rows)
}

/// Rows without a header.
pub(super) fn lines<Cells>(rows: impl IntoIterator<Item = Cells>) -> String
where
    Cells: IntoIterator<Item: AsRef<[u8]>>,
{
    const INFALLIBLE: &str = "text is written to memory, with any number of cells";
    let mut builder = WriterBuilder::new();
    builder.flexible(true).terminator(Terminator::CRLF);
    let mut writer = builder.from_writer(Vec::new());
    for cells in rows {
        writer.write_record(cells).expect(INFALLIBLE);
    }
    String::from_utf8(writer.into_inner().expect(INFALLIBLE)).expect(INFALLIBLE)
}
