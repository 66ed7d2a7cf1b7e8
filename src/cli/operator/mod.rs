//! The commands that work on the database, beside a running engine or without one.

mod alerts;
mod audit;
mod bulk_failures;
mod channels;
mod deliveries;
mod destinations;
mod export;
mod failures;
mod flags;
mod interrupt;
mod lookups;
mod messages;
mod patient;
mod replay;
mod revisions;
mod selection;
mod state;
mod storage;
mod terminal;
mod tokens;
mod users;

use anyhow::Result;

use super::output::note;
use super::{Context, Exit};
use crate::operations::operator::{Operator, Refusal};
use pathways_model::{ErrorSummary, Stage};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find messages, or show one
    Messages(messages::Args),
    /// List deliveries
    Deliveries(deliveries::Args),
    /// List who did what, or verify that log
    Audit(audit::Args),
    /// Send stored messages again, through today's transforms or as they were
    Replay(Box<replay::Args>),
    /// Mark failed messages as dealt with; nothing is sent
    Clear(Box<replay::messages::ClearArgs>),
    /// Write messages to files that `send` and `test` read, de-identified if you wish
    Export(Box<export::Args>),
    /// List what was received and sent about one patient, or erase it
    #[command(subcommand)]
    Patient(patient::Command),
    /// List, purge or safely resubmit failures
    #[command(subcommand)]
    Failures(failures::Command),
    /// Pause or resume a channel's source, or skip a message
    #[command(subcommand)]
    Channel(channels::Command),
    /// Pause, resume, test or revoke a destination, skip a delivery, or move a backlog
    #[command(subcommand)]
    Destination(destinations::Command),
    /// Test the connection of a look-up
    #[command(subcommand)]
    Lookup(lookups::Command),
    /// List, read or change what scripts remember
    State(state::Args),
    /// List the open alerts, or send a test notice
    #[command(subcommand)]
    Alerts(alerts::Command),
    /// Compare what the transforms on disk would make of stored messages with what was made
    Diff(messages::diff::Args),
    /// List each version of a channel's config, scripts and tables that has run
    Revisions(revisions::Args),
    /// Write a profile for `validate` from a channel's stored messages
    Profile(messages::profile::Args),
    /// Make stored messages findable by names that were added to `index` later
    Index(messages::index::Args),
    /// Show what retention would remove, or run it now
    Retention(storage::retention::Args),
    /// Rotate the key that seals stored content
    #[command(subcommand)]
    Keys(storage::keys::Command),
    /// Write a consistent, encrypted copy of the database
    Backup(storage::backup::Args),
    /// Check the project and its database, and say how to mend what is wrong
    Doctor(storage::doctor::Args),
    /// Move the SQLite database to PostgreSQL
    Migrate(storage::migrate::Args),
    /// Make, list or revoke tokens for the API
    Token(tokens::Args),
    /// Add, list, change or remove users of the console and the API
    User(users::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Messages(args) => messages::run(args, context),
            Self::Deliveries(args) => deliveries::run(args, context),
            Self::Audit(args) => audit::run(args, context),
            Self::Replay(args) => replay::run(*args, context),
            Self::Clear(args) => replay::messages::clear(*args, context),
            Self::Export(args) => export::run(*args, context),
            Self::Patient(command) => patient::run(command, context),
            Self::Failures(command) => failures::run(command, context),
            Self::Channel(command) => channels::run(command, context),
            Self::Destination(command) => destinations::run(command, context),
            Self::Lookup(command) => lookups::run(command, context),
            Self::State(args) => state::run(args, context),
            Self::Alerts(command) => alerts::run(command, context),
            Self::Diff(args) => messages::diff::run(args, context),
            Self::Revisions(args) => revisions::run(args, context),
            Self::Profile(args) => messages::profile::run(args, context),
            Self::Index(args) => messages::index::run(args, context),
            Self::Retention(args) => storage::retention::run(args, context),
            Self::Keys(storage::keys::Command::Rotate(why)) => storage::keys::rotate(why, context),
            Self::Backup(args) => storage::backup::run(args, context),
            Self::Doctor(args) => storage::doctor::run(args, context),
            Self::Migrate(args) => storage::migrate::run(args, context),
            Self::Token(args) => tokens::run(args, context),
            Self::User(args) => users::run(args, context),
        }
    }
}

/// Explains an empty listing. It is no error, since a channel's messages outlive its file.
fn note_unknown_channel(operator: &Operator, name: Option<&str>) {
    let error = name.and_then(|name| operator.channel(name).err());
    if let Some(unknown) = error.filter(anyhow::Error::is::<Refusal>) {
        note(format_args!("note: {unknown}"));
    }
}

/// An error for a table's cell. Only its hint says why a script failed.
fn error_cell(error: &ErrorSummary) -> String {
    match (&error.reply, &error.hint) {
        (Some(reply), _) => format!("{} {reply}", error.code),
        (None, Some(hint)) if error.stage == Stage::Transform => format!("{}: {hint}", error.code),
        (None, _) => error.code.clone(),
    }
}
