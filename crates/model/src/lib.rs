//! Ids, states and the pure rules that every other crate shares. Nothing here does I/O.

/// An enum whose variants are stored, printed and parsed as kebab-case words.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$each:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($(#[$each])* $variant,)* }
    };
}

mod access;
mod alert;
mod attempt;
mod batch;
mod fault;
mod ids;
mod listen;
mod message;
mod moment;
mod outcome;
mod policy;
mod private;
pub mod record;
mod report;
mod revision;
mod sequence;
mod skipped;
mod state;
mod units;
mod violation;

pub use access::*;
pub use alert::*;
pub use attempt::*;
pub use batch::*;
pub use fault::*;
pub use ids::*;
pub use listen::*;
pub use message::*;
pub use moment::*;
pub use outcome::*;
pub use policy::*;
pub use private::*;
pub use report::*;
pub use revision::*;
pub use sequence::*;
pub use skipped::*;
pub use state::*;
pub use units::*;
pub use violation::*;
