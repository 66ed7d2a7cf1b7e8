//! Listing the revisions that a channel has run, and finding one by the start of its hash.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use serde::Serialize;
use utoipa::ToSchema;

use super::operator::{Operator, Refusal};
use pathways_model::ConfigRevision;
use pathways_store::Millis;
use pathways_store::revisions::StoredRevision;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RevisionList {
    pub channel: String,
    /// Newest first.
    pub revisions: Vec<ListedRevision>,
    /// The stored messages that no transform has run on, or that are older than these records.
    pub without_revision: u64,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedRevision {
    pub hash: ConfigRevision,
    pub first_run_at: Millis,
    /// When an engine last loaded it. Null if only a command, such as a replay, has run it.
    pub loaded_at: Option<Millis>,
    /// Whether it is the one that an engine loaded last.
    pub current: bool,
    /// How many stored messages have it.
    pub messages: u64,
    /// The files in which it differs from the revision before it, and `vars`.
    pub changed: Vec<String>,
}

pub fn list(operator: &Operator, channel: &str) -> Result<RevisionList> {
    let (mut stored, uses) =
        (operator.store).read(|t| Ok((t.revisions()?, t.revision_uses(channel)?)))?;
    stored.retain(|it| it.channel == channel);
    // A channel's revisions and messages outlive its file.
    if stored.is_empty() && uses.is_empty() {
        operator.channel(channel)?;
    }
    let having = |revision: Option<&ConfigRevision>| {
        let own = uses.iter().filter(|it| match revision {
            Some(revision) => it.revisions.0.contains(revision),
            None => it.revisions.0.is_empty(),
        });
        own.map(|it| it.messages).sum()
    };
    let latest_load = stored.iter().filter_map(|it| it.loaded_at).max();
    let listed = |(place, it): (usize, &StoredRevision)| ListedRevision {
        hash: it.revision.clone(),
        first_run_at: Millis(it.first_run_at),
        loaded_at: it.loaded_at.map(Millis),
        current: it.loaded_at.is_some() && it.loaded_at == latest_load,
        messages: having(Some(&it.revision)),
        changed: match stored[..place].last() {
            Some(before) => changed_parts(&before.parts, &it.parts),
            None => Vec::new(),
        },
    };
    Ok(RevisionList {
        channel: channel.to_owned(),
        revisions: stored.iter().enumerate().rev().map(listed).collect(),
        without_revision: having(None),
    })
}

fn changed_parts(old: &BTreeMap<String, String>, new: &BTreeMap<String, String>) -> Vec<String> {
    let names = BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter();
    let changed = names.filter(|name| old.get(*name) != new.get(*name));
    changed.cloned().collect()
}

/// The one revision, of this channel or of any, whose hash begins so.
pub fn resolve(operator: &Operator, channel: Option<&str>, prefix: &str) -> Result<ConfigRevision> {
    let prefix = prefix.trim().to_lowercase();
    let mut found = operator.store.read(|t| t.revisions())?;
    found.retain(|it| channel.is_none_or(|name| name == it.channel));
    found.retain(|it| !prefix.is_empty() && it.revision.0.starts_with(&prefix));
    match &found[..] {
        [only] => Ok(only.revision.clone()),
        [] => bail!(Refusal::invalid(format!(
            "no revision begins with \"{prefix}\"; `pathways revisions {}` lists them",
            channel.unwrap_or("CHANNEL")
        ))),
        several => {
            let hashes = Vec::from_iter(several.iter().map(|it| it.revision.0.as_str()));
            bail!(Refusal::invalid(format!(
                "several revisions begin with \"{prefix}\": {}; give more of the hash",
                hashes.join(", ")
            )))
        }
    }
}
