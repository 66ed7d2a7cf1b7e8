//! `lookups`, in a channel or for the whole project: the keys that every look-up has.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use pathways_connector::{LookupLimits, LookupSettings};
use pathways_model::{Size, Span};

/// By the names that scripts ask for.
pub type WrittenLookups = BTreeMap<String, Lookup>;

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Lookup {
    /// Its `type`, and every key that is not listed here.
    #[serde(rename = "*")]
    pub connector: LookupSettings,
    /// How long one question may take, from 1ms to 1h. The default is 10s.
    #[serde(default = "default_timeout")]
    pub timeout: Span,
    /// How long an answer is given again to the same question. It is kept in memory only.
    /// None by default.
    pub cache: Option<Span>,
    /// The memory for `cache`. The oldest answers make room for new ones. The default is 16MiB.
    #[serde(default = "default_cache_size")]
    pub cache_size: Size,
    /// A larger answer fails its message. Up to 16MiB. The default is 1MiB.
    #[serde(default = "default_max_size")]
    pub max_size: Size,
    /// How many questions a node asks at once, and so how many connections it opens, up to 256.
    /// The default is 64 for `http`, and 32 otherwise.
    #[schemars(with = "Option<u32>", range(min = 1))]
    pub concurrency: Option<NonZeroU32>,
    /// Whether it is written in `pathways.yaml`.
    #[serde(skip)]
    pub is_shared: bool,
    /// What is wrong with it. Recorded answers can still be replayed, but nothing can be asked.
    #[serde(skip)]
    pub fault: Option<String>,
}

fn default_timeout() -> Span {
    Span::seconds(10)
}

fn default_cache_size() -> Size {
    Size::mebibytes(16)
}

fn default_max_size() -> Size {
    Size::mebibytes(1)
}

impl Lookup {
    pub fn concurrency(&self) -> u32 {
        let usual = || self.connector.usual_concurrency();
        self.concurrency.map_or_else(usual, NonZeroU32::get)
    }

    pub fn limits(&self) -> LookupLimits {
        LookupLimits {
            timeout: self.timeout.0,
            max_size: self.max_size,
        }
    }
}
