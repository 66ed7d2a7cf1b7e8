//! A revision: one version of a channel's settings, scripts and tables.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Private;

/// Names a revision within one store. It is a keyed hash, so it tells nothing of the settings.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct ConfigRevision(pub String);

impl fmt::Display for ConfigRevision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A plain hash. A guess at a secret could be checked against it, so it is never stored or shown.
pub type PlainDigest = Private<[u8; 32]>;

/// What a revision is made of.
#[derive(Clone, Debug)]
pub struct RevisionDigests {
    pub whole: PlainDigest,
    /// By file, and `vars`.
    pub parts: BTreeMap<String, PlainDigest>,
}
