//! The messages that a search could not judge, and why.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use pathways_model::MessageId;
use pathways_store::messages::Unopened;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = NotSearchedCode)]
pub enum Cause {
    /// The channel's `index` lacks a name that was searched for.
    NoIndex,
    /// The channel's file is gone, or has a fault.
    ChannelNotLoaded,
    /// Their content was dropped after delivery, or erased.
    ContentDropped,
    /// They are sealed with a key that this machine lacks.
    MissingKey,
    /// Their source stored only their beginning, and that does not match.
    StoredInPart,
    /// Their content is damaged, or cannot be parsed. In a search by index names alone, it may
    /// also have been dropped before they were indexed.
    Unreadable,
}

/// Messages within the search's other filters, of which some may match and not be listed.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NotSearched {
    pub channel: String,
    pub code: Cause,
    pub messages: u64,
    /// The newest of them.
    pub up_to: MessageId,
    /// Why, and what to do.
    pub reason: String,
}

impl fmt::Display for NotSearched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, channel) = (self.messages, &self.channel);
        let (up_to, reason) = (self.up_to, &self.reason);
        let noun = if count == 1 { "message" } else { "messages" };
        write!(
            f,
            "Not searched: {count} {noun} of channel {channel}, up to id {up_to}: {reason}."
        )
    }
}

/// What stands in the way of judging a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    NameNotInIndex(String),
    NoSuchColumn(String),
    ChannelBroken,
    ChannelGone,
    NotIndexed,
    Unopened(Unopened),
    Unparsed,
    Partial,
}

impl Gap {
    fn code(&self) -> Cause {
        match self {
            Self::NameNotInIndex(_) | Self::NoSuchColumn(_) => Cause::NoIndex,
            Self::ChannelBroken | Self::ChannelGone => Cause::ChannelNotLoaded,
            Self::Unopened(Unopened::Dropped) => Cause::ContentDropped,
            Self::Unopened(Unopened::MissingKey) => Cause::MissingKey,
            Self::Partial => Cause::StoredInPart,
            Self::Unopened(Unopened::Damaged) | Self::NotIndexed | Self::Unparsed => {
                Cause::Unreadable
            }
        }
    }

    fn reason(&self) -> String {
        let fixed = match self {
            Self::NameNotInIndex(name) => {
                return format!(
                    "the channel has no \"{name}\" under `index:`; add it to search them"
                );
            }
            Self::NoSuchColumn(name) => return format!("they have no column \"{name}\""),
            Self::ChannelBroken => "the channel's file has a fault; see `pathways check`",
            Self::ChannelGone => "the channel's file is gone; put it back to search them",
            Self::NotIndexed => {
                "they are not indexed under this name, and their content is dropped or cannot be \
                 read"
            }
            Self::Unopened(Unopened::Dropped) => {
                "their content was dropped or erased; find them by time or by an indexed name"
            }
            Self::Unopened(Unopened::MissingKey) => {
                "they are sealed with a key that is missing here; put that key back"
            }
            Self::Unopened(Unopened::Damaged) => "their content is damaged; run `pathways doctor`",
            Self::Partial => "only their beginning is stored; `pathways messages show` says why",
            Self::Unparsed => "they cannot be read in their format or their character set",
        };
        fixed.to_owned()
    }
}

/// The messages that were not searched, by channel and cause.
#[derive(Clone, Default)]
pub struct Tally(Vec<(Gap, NotSearched)>);

impl Tally {
    pub fn add(&mut self, channel: &str, gap: &Gap, messages: u64, up_to: MessageId) {
        let mut all = self.0.iter_mut();
        if let Some((_, known)) = all.find(|(known, it)| known == gap && it.channel == channel) {
            known.messages += messages;
            known.up_to = known.up_to.max(up_to);
            return;
        }
        let new = NotSearched {
            channel: channel.to_owned(),
            code: gap.code(),
            messages,
            up_to,
            reason: gap.reason(),
        };
        self.0.push((gap.clone(), new));
    }

    pub fn into_list(self) -> Vec<NotSearched> {
        let mut list = Vec::from_iter(self.0.into_iter().map(|(_, it)| it));
        list.sort_by(|one, other| one.channel.cmp(&other.channel));
        list
    }
}
