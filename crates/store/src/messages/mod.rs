//! Messages: storing them as they arrive, their content, finding them, and erasing them.

mod compression;
mod content;
mod duplicate_index;
mod erase;
mod identities;
mod index_coverage;
mod intake;
mod lock;
mod new_message;
mod records;
mod reply;
mod search;
mod senders;
mod terms;
mod time_range;
mod transform_mark;
mod transforms;
mod unindexed;

pub(crate) use compression::Compressed;
pub use compression::CompressedOutputs;
pub(crate) use duplicate_index::fingerprint;
pub use identities::DUPLICATE_CONFLICT;
pub(crate) use identities::{IdentityMatch, conflict_with};
pub use index_coverage::{Coverage, IndexedPath};
pub use intake::Stored;
pub use lock::Locked;
pub use new_message::{Identity, NewMessage};
pub use records::{MessageRecord, MessageSummary, revision};
pub use reply::StoredReply;
pub(crate) use search::FEW;
pub use search::MessageFilter;
pub use senders::FirstAnswer;
pub use terms::Indexed;
pub use transform_mark::{Interruption, TransformMark};
pub use transforms::{Received, Transformed};
pub use unindexed::{Unindexed, incomplete_term};
