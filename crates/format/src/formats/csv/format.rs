//! CSV as the engine sees any format.

use super::header::Header;
use super::join::CsvJoin;
use super::rows::{self, Row};
use super::table::Table;
use super::{dialect, groups};
use crate::formats::join::{Join, JoinSettings};
use crate::formats::syntax::{Input, Parsed, Properties, ScriptClass, Syntax};
use crate::part::Parts;
use crate::text::{utf8, without_marks};
use crate::{Charset, Part, Path, Reading, refusal};
use pathways_model::{Fault, Format, Payload};

pub(crate) struct Csv;

impl Syntax for Csv {
    fn properties(&self) -> &'static Properties {
        &Properties {
            extension: "csv",
            media_type: "text/csv",
            script_class: ScriptClass::CsvRows,
            has_columns: true,
            ..Properties::TEXT
        }
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Parsed>, Fault> {
        Ok(Box::new(Table::read(input)?))
    }

    /// Makes each row or `groupBy` group a CSV of its own: UTF-8, commas, and the header on top.
    fn split(&self, whole: &Payload, reading: &Reading, parts: &mut Parts) -> Result<(), Fault> {
        if is_workbook(&whole.content) {
            let hint = "this is a workbook or an archive; save the sheet as CSV";
            return Err(refusal("not-csv", hint));
        }
        let (text, _) = reading.decode(whole)?;
        let Some((header, rows)) = dialect::find(without_marks(&text), &reading.csv)? else {
            return Ok(());
        };
        let mut rows = rows.filter(|row| !header.is_repeated_by(row));
        let mut emit = |group: &[Row]| parts.push(part(&header, group));
        let group_by = reading.csv.group_by.as_ref();
        match group_by.and_then(|name| header.place(name)) {
            Some(column) => groups::for_each(rows, &header, column, emit),
            None => rows.try_for_each(|row| emit(&[row])),
        }
    }

    fn join(&self, settings: &JoinSettings) -> Option<Box<dyn Join>> {
        Some(Box::new(CsvJoin::new(settings)))
    }

    /// Any text may be the name of a column.
    fn check_path(&self, _: &str) -> Option<Result<(), String>> {
        Some(Ok(()))
    }

    fn unescaped(&self, input: &Input) -> Result<Option<String>, Fault> {
        let has_quotes = input.text.contains("\"\"");
        Ok(has_quotes.then(|| input.text.replace("\"\"", "\"")))
    }

    fn redact(&self, input: &Input, paths: &[Path]) -> Result<(String, Charset), Fault> {
        let table = Table::read(input)?;
        let columns = input.own_paths(paths, |name| table.column(name))?;
        Ok((table.redact(&columns), input.charset))
    }
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..])
}

/// One bad row refuses its whole group, which would otherwise pass for complete.
fn part(header: &Header, group: &[Row]) -> Part {
    let (broken, intact): (Vec<&Row>, _) = group.iter().partition(|row| row.bad_quote.is_some());
    let mut text = rows::join(&header.names, intact.iter().map(|row| header.cells(row)));
    // A bad quote is stored as it came, so that a replay cannot deliver a guess at its cells.
    for quote in broken.iter().flat_map(|row| &row.bad_quote) {
        text.extend([quote.text.as_str(), "\r\n"]);
    }
    Part {
        payload: utf8(text, Format::Csv),
        row: group.first().map(|row| row.line),
        refusal: group.iter().find_map(|row| header.check(row).err()),
    }
}
