//! Turns Mirth Connect's exports into a Pathways project.
//!
//! An imported channel gives the bytes that Mirth gave, or the import names the line that it could
//! not carry over. No imported code is run here.

pub mod data_type;
pub mod finding;
pub mod messages;
pub mod script;
pub mod velocity;
pub mod xml;
