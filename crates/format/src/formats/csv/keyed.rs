//! A CSV file whose rows are found by their first cell: a table that scripts read.

use std::collections::HashMap;

use serde::Serializer;

use super::dialect;
use super::format::is_workbook;
use super::rows::{Row, trimmed};
use crate::Charset;
use crate::text::{edited_text, without_marks};
use pathways_model::Fault;

const MAX_REPEATS_SHOWN: usize = 10;

pub struct KeyedRows {
    columns: Vec<String>,
    /// Every cell, row after row.
    cells: String,
    /// Where each cell starts, and where the last one ends.
    starts: Vec<usize>,
    rows: HashMap<Box<str>, Place>,
}

#[derive(Clone, Copy)]
struct Place {
    first_cell: usize,
    line: u64,
}

impl KeyedRows {
    /// `charset` is that of a file that is not in Unicode. An error says what is wrong and what to
    /// do. It names lines, and quotes no cell.
    pub fn read(bytes: &[u8], charset: Option<Charset>) -> Result<Self, String> {
        if is_workbook(bytes) {
            return Err("this is a workbook; save the sheet as \"CSV UTF-8\"".to_owned());
        }
        let text = edited_text(bytes).or_else(|_| text_in(charset, bytes))?;
        let found = dialect::find_without_settings(without_marks(&text)).map_err(explained)?;
        let (header, rows) = found.ok_or("the file is empty; its first line names the columns")?;
        let mut table = Self {
            columns: header.names.clone(),
            cells: String::new(),
            starts: vec![0],
            rows: HashMap::new(),
        };
        let mut repeats = Vec::new();
        for row in rows.filter(|row| !header.is_repeated_by(row)) {
            header.check(&row).map_err(explained)?;
            repeats.extend(table.add(&row)?.map(|first| (row.line, first.line)));
        }
        match repeats.is_empty() {
            true => Ok(table),
            false => Err(repeated_keys(&repeats)),
        }
    }

    /// The row as a JSON object of strings.
    pub fn get(&self, key: &str) -> Option<String> {
        let starts = &self.starts[self.rows.get(trimmed(key))?.first_cell..];
        let cells = starts.windows(2).map(|cell| &self.cells[cell[0]..cell[1]]);
        let mut json = serde_json::Serializer::new(Vec::new());
        json.collect_map(self.columns.iter().zip(cells)).ok()?;
        String::from_utf8(json.into_inner()).ok()
    }

    /// Adds a row that fits the header, or gives the earlier row that has its key.
    fn add(&mut self, row: &Row) -> Result<Option<Place>, String> {
        let (key, line) = (trimmed(&row.cells[0]), row.line);
        if key.is_empty() {
            return Err(format!(
                "line {line} has nothing in the first column, which is the key; fill it in, or \
                 delete the row"
            ));
        }
        if let Some(first) = self.rows.get(key) {
            return Ok(Some(*first));
        }
        let first_cell = self.starts.len() - 1;
        self.rows.insert(key.into(), Place { first_cell, line });
        for cell in row.cells.iter().take(self.columns.len()) {
            self.cells.push_str(trimmed(cell));
            self.starts.push(self.cells.len());
        }
        Ok(None)
    }
}

/// Excel's plain "CSV" is in the code page of the machine that saved it, which the file does not name.
fn text_in(charset: Option<Charset>, bytes: &[u8]) -> Result<String, String> {
    let Some(charset) = charset.filter(|_| Charset::from_bom(bytes).is_none()) else {
        return Err(not_unicode(bytes));
    };
    let text = charset.decode(bytes);
    let text = text.and_then(|text| edited_text(text.as_bytes()).ok());
    text.ok_or_else(|| {
        format!("the file is in neither UTF-8 nor {charset}; save it as \"CSV UTF-8\"")
    })
}

fn not_unicode(bytes: &[u8]) -> String {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let end = valid.find('\0').unwrap_or(valid.len());
    let line = crate::text::line_at(valid, end);
    format!(
        "line {line} has a character that is not in UTF-8; save the file as \"CSV UTF-8\", or name \
         its character set in pathways.yaml, as in `tables: {{ charset: windows-1252 }}`"
    )
}

/// The reader's own advice may name settings of a channel, which a table does not have.
fn explained(fault: Fault) -> String {
    match fault.reason().split_once("; ") {
        Some((cause, advice)) if advice.contains("`csv.") => format!(
            "{cause}; give each column a name of its own on the first line, part the cells with \
             commas, and put quotes around a cell that holds a comma, a semicolon or a tab"
        ),
        _ => fault.reason().to_owned(),
    }
}

fn repeated_keys(repeats: &[(u64, u64)]) -> String {
    let shown = repeats.iter().take(MAX_REPEATS_SHOWN);
    let mut list = Vec::from_iter(
        shown.map(|(line, first)| format!("line {line} repeats the key of line {first}")),
    );
    if repeats.len() > MAX_REPEATS_SHOWN {
        list.push(format!("and {} more", repeats.len() - MAX_REPEATS_SHOWN));
    }
    let list = list.join(", ");
    format!("{list}; the first column is the key, so keep one row for each value in it")
}

#[cfg(test)]
mod tests {
    use super::*;

    const GLUCOSE: &str = r#"{"Code":"GLU","LOINC":"2345-7","Unit":"µmol/L"}"#;

    #[test]
    fn every_way_of_saving_gives_the_same_row() {
        let plain = "Code,LOINC,Unit\nGLU,2345-7,µmol/L\nNA,2951-2,\n";
        let wide = format!("\u{feff}{}", plain.replace(',', "\t"));
        for file in [
            plain.into(),
            format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes(),
            plain.replace('\n', "\r").into(),
            format!("sep=;\n{}", plain.replace(',', ";")).into(),
            format!("{},,,\n", plain.replace('\n', ",,\n")).into(),
            plain.replace("GLU,", "\"GLU \", ").into(),
            Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)),
        ] {
            let table = KeyedRows::read(&file, None).unwrap();
            assert_eq!(table.get("GLU").unwrap(), GLUCOSE);
            assert_eq!(table.get("glu"), None);
        }
    }

    #[test]
    fn fault_names_the_line_and_neither_a_cell_nor_a_setting() {
        for (file, expected) in [
            (
                &b"a,b\nGLU,x\nK,y\nGLU,z\n"[..],
                "line 4 repeats the key of line 2",
            ),
            (
                b"a,b\nGLU,x\n,y\n",
                "line 3 has nothing in the first column",
            ),
            (b"a,b\nGLU,x\nK", "line 3 has only 1 of"),
            (b"a,b\r\nGLU,\xb5g\r\n", "line 2 has a character"),
            (b"a,A\nGLU,x\n", "have the same name"),
            (b"", "the file is empty"),
        ] {
            let fault = KeyedRows::read(file, None).err().unwrap();
            assert!(fault.contains(expected), "{fault}");
            assert!(!fault.contains("GLU") && !fault.contains("csv."), "{fault}");
        }
    }
}
