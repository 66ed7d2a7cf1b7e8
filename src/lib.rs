//! Pathways, a message-integration engine for healthcare feeds.
//!
//! The public interface is the command line, the project's files and HTTP, not these types. The
//! lower layers are the crates in `crates/`. Here, a module imports only from those listed before it.

mod config;

mod lookups;

mod pipeline;

mod operations;

mod engine;

mod web;

mod cli;

pub use cli::main;
