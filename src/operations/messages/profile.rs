//! Writing a profile for `validate` from a channel's stored messages.

use anyhow::{Result, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use crate::operations::operator::{Operator, Refusal};
use crate::operations::selection::{NotSearched, Order, Selection, Walk};
use pathways_format::hl7::Survey;
use pathways_format::{Body, Document, properties};

pub const DEFAULT_SAMPLE: u64 = 10_000;
/// So many messages are in memory at once.
const AT_ONCE: u64 = 16;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WrittenProfile {
    /// How many messages it was made from.
    pub messages: u64,
    /// How many more were selected, but have no content or cannot be read.
    pub unreadable: u64,
    /// YAML, which holds no patient's data.
    pub profile: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_searched: Vec<NotSearched>,
}

/// Reads the newest `limit` of the selection, which must name a channel.
pub fn write_profile(
    operator: &Operator,
    selection: &Selection,
    limit: u64,
    progress: impl Fn(u64, u64),
) -> Result<WrittenProfile> {
    let name = selection.channel.as_deref().unwrap_or_default();
    let channel = operator.channel(name)?;
    let not_hl7 = format!(
        "a profile is for HL7 version 2, and channel {name} reads {}",
        channel.reading.format
    );
    ensure!(
        properties(channel.reading.format).has_profiles,
        Refusal::invalid(not_hl7)
    );
    let mut walk = Walk::new(operator, selection, Order::NewestFirst)?;
    let (mut survey, mut unreadable) = (Survey::default(), 0);
    while survey.messages() < limit
        && let Some(ids) = walk.next(AT_ONCE.min(limit - survey.messages()) as usize)?
    {
        for message in operator.store.read(|reader| reader.load_messages(&ids))? {
            let read = message
                .ok()
                .and_then(|it| Document::read(&it.payload, &channel.reading).ok());
            match read.map(Document::into_body) {
                Some(Body::Hl7(message)) => survey.add(&message),
                _ => unreadable += 1,
            }
        }
        progress(survey.messages(), limit.min(walk.progress().total));
    }
    let entry = operator
        .entry("profile", "written")
        .detail("messages", survey.messages());
    let entry = operator
        .store
        .read(|reader| Ok(selection.describe(reader, entry)))?;
    operator.record(entry)?;
    let none = format!("channel {name} has no stored message to make a profile from");
    ensure!(survey.messages() > 0, Refusal::not_found(none));
    Ok(WrittenProfile {
        messages: survey.messages(),
        unreadable,
        profile: survey.profile(),
        not_searched: walk.not_searched()?,
    })
}
