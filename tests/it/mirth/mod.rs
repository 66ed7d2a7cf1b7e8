//! Importing from Mirth Connect.

mod connectors;
mod export;
mod import;
mod scripts;
