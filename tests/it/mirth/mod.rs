//! Importing from Mirth Connect.

mod connectors;
mod engine;
mod export;
mod import;
mod messages;
mod scripts;
