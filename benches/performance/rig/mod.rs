//! What is measured, and what measures it: engine, floor, database, sender and receiver.

pub mod copies;
pub mod engine;
pub mod floor;
pub mod load;
mod mllp;
pub mod postgres;
pub mod process;
pub mod sink;
pub mod workload;
