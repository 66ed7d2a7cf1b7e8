//! What makes a revision: the channel's file as it is written, its `vars`, scripts and tables, and
//! the project's look-ups.
//!
//! Of what `${…}` brings in, only `vars` count. An address or a password may differ from node to
//! node, and changes no output.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::tables::Tables;
use crate::config::Channel;
use pathways_model::{Private, RevisionDigests};
use pathways_sandbox::Sources;

pub fn digests(channel: &Channel, sources: &Sources, tables: &Tables) -> RevisionDigests {
    let settings = [
        (channel.file.display().to_string(), channel.text_hash),
        ("vars".to_owned(), vars_digest(channel)),
    ];
    let scripts = sources.digests().iter();
    let scripts = scripts.map(|(file, digest)| (file.display().to_string(), *digest));
    // Only a script can ask a look-up.
    let lookups = (channel.shared_lookups_hash).filter(|_| !sources.digests().is_empty());
    let lookups = lookups.map(|digest| ("lookups".to_owned(), digest));
    let parts = (settings.into_iter().chain(lookups))
        .chain(scripts)
        .chain(tables.digests());
    let parts = BTreeMap::from_iter(parts.map(|(name, digest)| (name, Private(digest))));
    let mut whole = Sha256::new();
    for (name, digest) in &parts {
        whole.update(name);
        whole.update(digest.0);
    }
    let whole = Private(whole.finalize().into());
    RevisionDigests { whole, parts }
}

/// A destination that only inherits the channel's adds nothing, so adding one changes no `vars`.
fn vars_digest(channel: &Channel) -> [u8; 32] {
    let of_destinations = channel.destinations.iter().map(|it| &it.vars);
    let own = of_destinations.filter(|vars| **vars != channel.vars);
    let all = Vec::from_iter([&channel.vars].into_iter().chain(own));
    Sha256::digest(serde_json::to_vec(&all).expect("vars are JSON values")).into()
}
