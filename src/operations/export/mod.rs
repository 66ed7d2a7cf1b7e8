//! Exporting a selection of messages as files, which `send` and `test` read.

pub mod archive;
mod files;
pub mod folder;

pub use files::{Export, ExportOptions, ExportReport};
