//! The protocols. A connector knows neither the store nor retries: a source hands what it reads to
//! an [`Intake`], a [`Destination`] reports how one send ended, and a [`Lookup`] answers one question.
//! `kinds.rs` lists the connectors.

mod acknowledge;
mod batch;
mod channel;
mod database;
mod destination;
mod discard;
mod file;
mod findings;
mod hl7_reply;
pub mod http;
mod intake;
mod kinds;
mod lookup;
mod memory;
pub mod mllp;
pub mod network;
pub mod notice;
mod postgres;
mod schedule;
mod settings;
mod sftp;
mod shortage;
mod source;
mod timer;
mod transmission;
mod webhook;

pub use batch::{BatchFile, BatchFiles, Batching, Whereabouts};
pub use destination::*;
pub use findings::Findings;
pub use intake::*;
pub use kinds::*;
pub use lookup::{Answered, Arguments, Lookup, LookupLimits, QuestionDigest, Unanswered};
pub use memory::{Reservation, off_the_workers};
pub use schedule::{Schedule, Timetable, Timing};
pub use settings::*;
pub use shortage::Shortage;
pub use source::*;
