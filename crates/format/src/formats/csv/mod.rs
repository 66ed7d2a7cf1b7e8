//! CSV: files parted into rows, rows as objects for scripts, and objects written as rows.

mod dialect;
mod format;
mod formula;
mod groups;
mod header;
mod join;
mod keyed;
mod rows;
mod settings;
mod shape;
mod table;
#[cfg(test)]
mod tests;
mod title;

pub(super) use format::Csv;
pub use keyed::KeyedRows;
pub use settings::CsvSettings;
pub use table::{Table, write};
