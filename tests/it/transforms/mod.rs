//! What a transform is given, what it can do, and what it cannot.

mod cache;
mod context;
mod destinations;
mod encoding;
mod errors;
mod examples;
mod hl7;
mod host;
mod keys;
mod limits;
mod modules;
mod neighbours;
mod numbers;
mod outputs;
mod purity;
mod reasons;
mod requests;
mod tables;
mod time;
pub mod trial;
mod typescript;
mod wasi;
mod xml;
