//! Why a destination was given nothing of a message.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A destination that was given nothing of a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Skipped {
    pub destination: String,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SkipReason {
    /// Its own transform returned nothing.
    NoOutput,
    /// Every output named other destinations.
    NotRouted,
    /// Its grant does not list the event.
    NotGranted,
    /// A destination in its `after` was given nothing.
    ParentSkipped,
    /// The message is a corrected copy for other destinations.
    LeftOut,
    /// An operator moved its delivery to another destination.
    Moved,
}
