//! Which separator a user's CSV file has, and on which line its header stands.
//!
//! The top of the file is read with each usual separator. `csv-nose` always names a winner, even
//! for a single column or a file that is no table, so it only confirms the wider of two that fit.

use std::cmp::Reverse;

use super::header::{Header, bad_header};
use super::rows::{Row, Rows, SEPARATORS};
use super::settings::CsvSettings;
use super::shape::looks_like_row;
use super::title;
use pathways_model::Fault;

const SAMPLE_ROWS: usize = 20;
const SAMPLE_BYTES: usize = 64 * 1024;

/// A header and the rows below it; `None` if the text is blank.
type Found<'a> = Option<(Header, Rows<'a>)>;

type TitleCheck = fn(&Layout) -> Result<(), Fault>;

/// Reads CSV that was written here: with commas, and no title.
pub(super) fn standard<'a>(text: &'a str, settings: &CsvSettings) -> Result<Found<'a>, Fault> {
    let mut rows = Rows::new(text, ',', 1, settings);
    let header = rows.next().map(|first| Header::new(&first)).transpose()?;
    Ok(header.map(|header| (header, rows)))
}

/// Reads a user's file.
pub(super) fn find<'a>(text: &'a str, settings: &CsvSettings) -> Result<Found<'a>, Fault> {
    find_with(text, settings, Layout::check_is_no_title)
}

/// Reads a file that has no settings. Since they could not settle a doubt, a first line that can
/// be the header is taken for it.
pub(super) fn find_without_settings(text: &str) -> Result<Found<'_>, Fault> {
    find_with(text, &CsvSettings::default(), |_| Ok(()))
}

fn find_with<'a>(
    text: &'a str,
    settings: &CsvSettings,
    check_title: TitleCheck,
) -> Result<Found<'a>, Fault> {
    let named = separator_named_by_excel(text);
    let skip = settings.skip_rows.unwrap_or(0).max(named.is_some().into());
    let below = after_lines(text, skip);
    let open = |separator| Rows::new(below, separator, (skip as u64).saturating_add(1), settings);
    let read = |separator| Layout::new(open(separator), separator, settings);
    let layout = match named.or(settings.separator.map(|separator| separator.0)) {
        Some(separator) => read(separator.into()),
        None => choose(SEPARATORS.into_iter().filter_map(read).collect(), below)?,
    };
    let Some(layout) = layout else {
        let has_skipped = skip > usize::from(named.is_some()) && !text.trim().is_empty();
        return match has_skipped {
            true => Err(bad_header("nothing is left below `csv.skipRows`; lower it")),
            false => Ok(None),
        };
    };
    let header = layout.checked_header(settings, check_title)?;
    let mut rows = open(layout.separator);
    rows.nth(layout.title);
    Ok(Some((header, rows)))
}

/// A first line of `sep=;`, which saving the file again may have quoted or padded.
fn separator_named_by_excel(text: &str) -> Option<u8> {
    let line = text.split(['\r', '\n']).next()?.trim_start_matches('"');
    let (key, value) = line.split_once('=')?;
    let (&separator, padding) = value.as_bytes().split_first()?;
    let is_padding = |byte: &u8| [separator, b'"', b',', b' '].contains(byte);
    let fits = separator.is_ascii() && padding.iter().all(is_padding);
    (key.eq_ignore_ascii_case("sep") && fits).then_some(separator)
}

fn after_lines(mut text: &str, count: usize) -> &str {
    for _ in 0..count {
        let Some(end) = text.find(['\r', '\n']) else {
            return "";
        };
        text = text[end..].strip_prefix("\r\n").unwrap_or(&text[end + 1..]);
    }
    text
}

/// The reading that gives a table or, failing that, the widest header.
fn choose(layouts: Vec<Layout>, text: &str) -> Result<Option<Layout>, Fault> {
    let (mut tables, others): (Vec<_>, Vec<_>) = layouts.into_iter().partition(|it| it.is_table);
    tables.sort_by_key(|it| (it.unfitting_rows(), it.header().line, Reverse(it.width())));
    let mut tables = tables.into_iter();
    let Some(best) = tables.next() else {
        return Ok(others.into_iter().min_by_key(|it| Reverse(it.width())));
    };
    let Some(rival) = tables.find(|it| it.header().line == best.header().line) else {
        return Ok(Some(best));
    };
    let is_wider = best.width() > rival.width();
    if is_wider && (best.separator == ',' || sniffed(text) == Some(best.separator)) {
        return Ok(Some(best));
    }
    let (one, other) = (name(best.separator), name(rival.separator));
    Err(bad_header(&format!(
        "both {one} and {other} part the file into columns; set `csv.separator` to the right one"
    )))
}

/// `None` if the library finds no dialect, which leaves the file ambiguous.
fn sniffed(text: &str) -> Option<char> {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let found = csv_nose::Sniffer::new().sniff_bytes(sample.as_bytes());
    Some(found.ok()?.dialect.delimiter.into())
}

fn name(separator: char) -> String {
    match separator {
        '\t' => "tab".to_owned(),
        _ => format!("\"{separator}\""),
    }
}

/// The top of a file, read with one separator.
struct Layout {
    separator: char,
    /// How many rows stand above the header.
    title: usize,
    /// The header and the first rows.
    sample: Vec<Row>,
    /// Whether the header has several columns, which the settings or most of the rows confirm.
    is_table: bool,
}

impl Layout {
    /// `None` if there are no rows.
    fn new(rows: Rows<'_>, separator: char, settings: &CsvSettings) -> Option<Self> {
        let mut sample = Vec::from_iter(rows.take(SAMPLE_ROWS));
        let title = match settings.skip_rows {
            Some(_) => 0,
            None => title::length(&sample, settings),
        };
        sample.drain(..title);
        let (header, below) = sample.split_first()?;
        let is_confirmed = match settings.wanted().next() {
            Some(_) => title::names_all(header, settings),
            None => most_fit(below, header),
        };
        Some(Self {
            is_table: header.width > 1 && header.bad_quote.is_none() && is_confirmed,
            separator,
            title,
            sample,
        })
    }

    fn header(&self) -> &Row {
        &self.sample[0]
    }

    fn width(&self) -> usize {
        self.header().width
    }

    fn unfitting_rows(&self) -> usize {
        let width = self.width();
        self.sample.iter().filter(|row| !row.fits(width)).count()
    }

    fn checked_header(
        &self,
        settings: &CsvSettings,
        check_title: TitleCheck,
    ) -> Result<Header, Fault> {
        if settings.wanted().next().is_none() {
            self.check_single_column()?;
            if settings.skip_rows.is_none() {
                self.check_header_line()?;
                check_title(self)?;
            }
        }
        let header = Header::new(self.header())?;
        match settings.wanted().find(|name| header.place(name).is_none()) {
            None => Ok(header),
            Some(name) => Err(bad_header(&format!(
                "the header on line {} has no column \"{name}\"; check that the file has a header, \
                 and `csv.columns`, `csv.groupBy`, `csv.separator` and `csv.skipRows`",
                self.header().line
            ))),
        }
    }

    /// A header of one cell is refused if another separator stands in it, or in most rows.
    fn check_single_column(&self) -> Result<(), Fault> {
        let parts_the_file = |&other: &char| {
            let holds = |row: &Row| row.cells.as_slice().contains(other);
            let holding = self.sample.iter().filter(|row| holds(row)).count();
            let most_hold = holding > 1 && holding * 2 > self.sample.len();
            other != self.separator && (holds(self.header()) || most_hold)
        };
        match SEPARATORS.into_iter().find(parts_the_file).map(name) {
            Some(name) if self.width() == 1 => Err(bad_header(&format!(
                "the header is a single cell; if {name} parts the cells, set `csv.separator` to \
                 {name}, and otherwise name the one column in `csv.columns`"
            ))),
            _ => Ok(()),
        }
    }

    fn check_header_line(&self) -> Result<(), Fault> {
        let (header, below) = (self.header(), &self.sample[1..]);
        let mut readable = below.iter().filter(|row| row.bad_quote.is_none());
        let is_sparse = readable.any(|row| header.filled * 2 <= row.filled);
        let first = below.iter().find(|row| row.fits(header.width));
        let why = if is_sparse && (header.filled < header.width || !most_fit(below, header)) {
            "has too few cells to be the header, and no line below is plainly one"
        } else if first.is_some_and(|row| looks_like_row(&header.values(), &row.values())) {
            "looks like the rows below it, so the file may lack its header"
        } else {
            return Ok(());
        };
        Err(self.doubt(why))
    }

    fn check_is_no_title(&self) -> Result<(), Fault> {
        if !title::is_in_doubt(&self.sample) {
            return Ok(());
        }
        Err(self.doubt("may be a title, since the line below it looks like a header too"))
    }

    fn doubt(&self, why: &str) -> Fault {
        bad_header(&format!(
            "line {} {why}; set `csv.skipRows` to the number of lines above the header, \
             which may be 0",
            self.header().line
        ))
    }
}

fn most_fit(rows: &[Row], header: &Row) -> bool {
    let fitting = rows.iter().filter(|row| row.fits(header.width));
    fitting.count() * 2 >= rows.len()
}
