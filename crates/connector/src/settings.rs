//! What the rest of Pathways asks of a connector's settings.
//!
//! A method has a default only where a connector that leaves it out lacks the feature. Settings
//! hold each secret as a `Secret`, which prints nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;

use crate::{Batching, Destination, Findings, Lookup, LookupLimits, Source};
use pathways_format::{Charset, Reading};
use pathways_model::{ContentPolicy, Format, Listen, Payload, Span};

#[async_trait]
pub trait SourceConnector: Send + Sync {
    /// Notes what is wrong with the settings, or risky. It may read files, but connects nowhere.
    fn check(&self, channel: ChannelFacts<'_>, findings: &mut Findings);

    /// Where it takes messages.
    fn endpoint(&self) -> Endpoint;

    /// Its `charset` and `defaultCharset`.
    fn charsets(&self) -> (Option<Charset>, Option<Charset>);

    /// Binds its port, if it has one. It does not connect: a server that is down must not keep the
    /// engine from starting. `None` is for `type: channel`, which the engine itself serves.
    async fn open(&self) -> anyhow::Result<Option<Source>>;

    /// Who answers the sender: a destination's name, or `transform`.
    fn respond(&self) -> Option<&str> {
        None
    }

    /// How long a sender waits for the transform, if the source says so.
    fn respond_timeout(&self) -> Option<Span> {
        None
    }

    /// Whether a message is only recorded, and goes to no destination: an HL7 ACK, which answers
    /// some other message, or a test event.
    fn only_records(&self, _: &Payload) -> bool {
        false
    }

    /// Whether equal content is no sign of a repeat. A repeat is then known only by the `identity`
    /// that its message carries, if any, and is skipped.
    fn has_own_identities(&self) -> bool {
        false
    }

    /// Whether `pathways send` can reach it. What it takes is then forwarded byte for byte.
    fn speaks_mllp(&self) -> bool {
        false
    }

    fn takes_from_channels(&self) -> bool {
        false
    }

    /// The directory on this machine that it reads, to which its channel should not write.
    fn watched_directory(&self) -> Option<WatchedDirectory<'_>> {
        None
    }
}

pub trait DestinationConnector: Send + Sync {
    /// Notes what is wrong with the settings, or risky. It may read files, but connects nowhere.
    /// `format` is that of the outputs, unless a transform decides it.
    fn check(&self, format: Option<Format>, findings: &mut Findings);

    /// Where it sends.
    fn endpoint(&self) -> Endpoint;

    /// Whether a template may need the message as it was received. Only then is it loaded.
    fn reads_received(&self) -> bool;

    /// Makes the destination, which does not connect yet. `timeout` is for clients and servers that
    /// must be told it beforehand. `None` is for `type: channel`, which the engine itself serves.
    fn open(&self, timeout: Duration) -> anyhow::Result<Option<Box<dyn Destination>>>;

    /// What its receiver answers, for `outcomes` and a source's `respond`.
    fn replies(&self) -> Replies {
        Replies::None
    }

    /// `None` if it cannot carry several outputs at once, so that `batch` is refused.
    fn batching(&self) -> Option<Batching> {
        None
    }

    fn next_channel(&self) -> Option<&str> {
        None
    }

    /// The directory on this machine that it writes to.
    fn local_directory(&self) -> Option<&Path> {
        None
    }
}

pub trait LookupConnector: Send + Sync {
    /// Notes what is wrong with the settings, or risky. It may read files, but connects nowhere.
    fn check(&self, findings: &mut Findings);

    /// Whom it asks.
    fn endpoint(&self) -> Endpoint;

    /// The names of its placeholders. A script must give each, and no other reaches the connector.
    fn arguments(&self) -> BTreeSet<String>;

    /// Makes the look-up, which does not connect yet.
    fn open(&self, limits: LookupLimits) -> anyhow::Result<Box<dyn Lookup>>;

    /// How many questions such a server is asked at once, unless `concurrency` is set.
    fn usual_concurrency(&self) -> u32 {
        32
    }
}

#[derive(Default)]
pub struct Endpoint {
    /// For an operator. It must hold no secret, as a URL's path and query may.
    pub address: Option<String>,
    /// A source with a port runs on every node, and any other on one node at a time.
    pub listen: Option<Listen>,
    /// The files whose expiry is worth a warning.
    pub certificate_files: Vec<PathBuf>,
}

impl Endpoint {
    pub fn at(address: impl ToString) -> Self {
        Self {
            address: Some(address.to_string()),
            ..Self::default()
        }
    }

    pub fn with_tls(mut self, tls: Option<&pathways_tls::ClientSettings>) -> Self {
        let files = tls.into_iter().flat_map(|tls| tls.certificate_files());
        self.certificate_files.extend(files);
        self
    }
}

/// The settings of its channel that a source's check may depend on.
#[derive(Clone, Copy)]
pub struct ChannelFacts<'a> {
    pub reading: &'a Reading,
    pub content: ContentPolicy,
}

pub struct WatchedDirectory<'a> {
    pub path: &'a Path,
    pub takes_every_name: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replies {
    None,
    /// HL7 acknowledgements.
    Acks,
    /// HTTP statuses, with bodies that may hold HL7 acknowledgements.
    Http,
}
