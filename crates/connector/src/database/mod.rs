//! Rows of a database, in and out. The source, the destination and the look-up work on any
//! [`Database`], which connectors such as `postgres` give them.
//!
//! Values travel only as bound parameters, never as SQL.

mod destination;
mod driver;
mod error;
mod lookup;
mod parameters;
mod settings;
mod source;
mod value;

pub use destination::destination;
pub use driver::*;
pub use error::{Cause, DatabaseError, Refusal};
pub use lookup::lookup;
pub use settings::{DestinationSettings, LookupSettings, SourceSettings};
pub use source::source;
pub use value::SqlValue;
