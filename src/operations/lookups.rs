//! Testing the connection of a look-up, with the settings that are on disk.

use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::block_on;
use super::operator::{Operator, Refusal};
use crate::config::Lookup;
use crate::lookups;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LookupTest {
    /// Null if the project's look-up was tested.
    pub channel: Option<String>,
    pub lookup: String,
    pub ok: bool,
    pub duration_ms: u64,
    /// What is wrong, and what to do.
    pub error: Option<String>,
}

/// Tests a channel's look-up, or else the project's. The result goes to the audit log.
pub fn test(operator: &Operator, channel: Option<&str>, name: &str) -> Result<LookupTest> {
    let settings = find(operator, channel, name)?;
    let start = Instant::now();
    let failure = block_on(lookups::test(&settings))?.err();
    let result = LookupTest {
        channel: channel.map(str::to_owned),
        lookup: name.to_owned(),
        ok: failure.is_none(),
        duration_ms: start.elapsed().as_millis() as u64,
        error: failure.map(|why| why.to_string()),
    };
    let outcome = if result.ok { "passed" } else { "failed" };
    let entry = (operator.entry("lookup-test", outcome))
        .channel_if_any(channel)
        .detail("lookup", name)
        .detail("durationMs", result.duration_ms)
        .detail("hint", &result.error);
    operator.record(entry)?;
    Ok(result)
}

/// A secret that only another connector lacks does not stand in the way.
fn find(operator: &Operator, channel: Option<&str>, name: &str) -> Result<Lookup> {
    if let Some(channel) = channel {
        let known = &operator.channel(channel)?.lookups;
        let found = known.get(name).map(|lookup| Lookup::clone(lookup));
        return Ok(found.ok_or_else(|| Refusal::no_such("look-up", name, known.keys()))?);
    }
    if let Some(found) = operator.project.lookups.get(name) {
        return Ok(found.clone());
    }
    if let Some(faults) = operator.project.left_out.get("lookups") {
        return Err(faults.clone().into());
    }
    let mut known = Vec::from_iter(operator.project.lookups.keys().cloned());
    for channel in operator.channels().valid.values() {
        let own = channel.lookups.iter().filter(|(_, it)| !it.is_shared);
        known.extend(own.map(|(name, _)| format!("{}/{name}", channel.name)));
    }
    Err(Refusal::no_such("look-up", name, known).into())
}
