//! Files in a directory, in and out. The source and the destination work on any [`FileSystem`]:
//! `type: file` gives them this machine's, and connectors such as `sftp` give them a server's.

mod batch;
mod claim;
mod connector;
mod destination;
mod directory;
mod error;
mod file_system;
mod local;
mod name;
mod pattern;
mod poller;
mod reading;
mod seen;
mod settings;
mod source;
mod storing;
mod taking;
#[cfg(test)]
mod tests;
mod writer;

pub use destination::destination;
pub use file_system::{Entry, Existing, FileSystem, Stamp};
pub use settings::{DestinationSettings, RemoteSourceSettings, SourceSettings};
pub use source::remote_source;
