//! The measurements. Rows that can share their work do, and what is compared runs in turn.

mod channels;
mod fhir;
mod large;
mod million;
mod rates;
mod scan;
mod scripts;

use crate::Result;
use crate::options::Options;
use crate::report::Report;

/// It does nothing unless one of its rows is wanted.
type Measure = fn(&Options, &mut Report) -> Result<()>;

pub const ALL: [Measure; 12] = [
    rates::idle,
    rates::one_connection,
    rates::sixteen_connections,
    rates::lanes,
    scripts::beside_loops,
    scripts::table,
    scripts::lookup,
    fhir::measure,
    channels::measure,
    large::measure,
    scan::measure,
    million::measure,
];
