//! Turns Mirth Connect's exports into a Pathways project.
//!
//! An imported channel gives the bytes that Mirth gave, or the import names the line that it could
//! not carry over. No imported code is run here. What is written runs on the library
//! `pathways:mirth`, which is in the sandbox's `guest/library/mirth/`.

mod channel;
mod channel_file;
mod code_templates;
pub mod data_type;
mod export;
pub mod finding;
mod import;
mod js;
mod listing;
pub mod messages;
mod names;
mod options;
pub mod project;
mod report;
pub mod script;
mod secrets;
mod settings;
mod steps;
mod usage;
pub mod velocity;
pub mod xml;

pub use export::Exports;
pub use import::{ENVIRONMENT, REPORT, Summary, import};
pub use options::Options;
pub use report::{ChannelReport, Grade};
