//! Reading and changing what scripts remember.
//!
//! Keys and values are content. So every look is audited first, and the log names an entry by its id.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::operator::{Operator, Refusal, RefusalKind};
use super::page::page;
use super::storage::wipe_with_retries;
use pathways_model::record::{Json, MAX_STATE_KEY, MAX_STATE_VALUE};
use pathways_model::{MessageId, Private, Span};
use pathways_store::audit::Entry;
use pathways_store::state::{StateChange, StateEntry, StateName};
use pathways_store::{Millis, Transaction, retry_deadlocks};

/// A listing leaves out larger values.
const MAX_LISTED_VALUE: usize = 200;

/// Whose state is meant.
#[derive(Clone, Debug)]
pub enum Owner {
    Channel(String),
    Shared,
}

impl Owner {
    /// `None` if neither is given.
    pub fn of(channel: Option<String>, shared: bool) -> Result<Option<Self>, Refusal> {
        match (channel, shared) {
            (Some(_), true) => Err(Refusal::invalid("give `channel` or `shared`, not both")),
            (Some(name), _) if name.is_empty() => Err(Refusal::invalid("`channel` is empty")),
            (Some(name), _) => Ok(Some(Self::Channel(name))),
            (None, _) => Ok(shared.then_some(Self::Shared)),
        }
    }

    fn channel(&self) -> Option<&str> {
        match self {
            Self::Channel(name) => Some(name),
            Self::Shared => None,
        }
    }
}

/// The name of one entry, as a command or a request gives it.
pub fn name(channel: Option<String>, shared: bool, key: String) -> Result<StateName, Refusal> {
    let whose = || Refusal::invalid("say whose state it is, with `channel` or `shared`");
    let owner = Owner::of(channel, shared)?.ok_or_else(whose)?;
    if key.is_empty() || key.len() > MAX_STATE_KEY.0 {
        let text = format!("a key is not empty, and takes {MAX_STATE_KEY} at most");
        return Err(Refusal::invalid(text));
    }
    Ok(StateName {
        channel: owner.channel().map(str::to_owned),
        key: Private(key),
    })
}

#[derive(Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = StateEntry)]
pub struct ShownEntry {
    /// What the audit log calls it.
    pub id: i64,
    /// Null for shared state.
    pub channel: Option<String>,
    pub key: String,
    /// A listing leaves out a value of over 200 bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<serde_json::Value>)]
    pub value: Option<Json>,
    /// The same value as text, in which no digit of a number can be lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json: Option<String>,
    pub bytes: usize,
    pub written_at: Millis,
    pub expires_at: Option<Millis>,
    /// The message that last wrote it.
    pub message_id: Option<MessageId>,
}

impl ShownEntry {
    fn of(entry: StateEntry, max_value: usize) -> Self {
        let bytes = entry.value.text().len();
        let value = (bytes <= max_value).then_some(entry.value);
        Self {
            id: entry.id,
            channel: entry.name.channel,
            key: entry.name.key.0,
            json: value.as_ref().map(|value| value.text().to_owned()),
            value,
            bytes,
            written_at: Millis(entry.written_at),
            expires_at: entry.expires_at.map(Millis),
            message_id: entry.message,
        }
    }
}

pub struct StateFilter {
    /// `None` is everyone's.
    pub owner: Option<Owner>,
    /// What the keys begin with.
    pub prefix: Private<String>,
    pub before: Option<i64>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatePage {
    /// Newest first.
    pub entries: Vec<ShownEntry>,
    pub next_before: Option<i64>,
    /// How many entries were passed over, because they cannot be opened.
    pub damaged: usize,
}

/// Keys are sealed, so a prefix is found by opening one entry after another.
pub fn list(operator: &Operator, filter: &StateFilter, limit: usize) -> Result<StatePage> {
    let of = filter.owner.as_ref().map(Owner::channel);
    let (mut before, mut damaged) = (filter.before.unwrap_or(i64::MAX), 0);
    let (entries, last) = page(limit, |wanted| {
        let mut found = Vec::new();
        while found.len() < wanted {
            let batch = operator.store.read(|t| t.state_before(of, before))?;
            let Some((last, _)) = batch.last() else { break };
            before = *last;
            damaged += batch.iter().filter(|(_, entry)| entry.is_err()).count();
            let opened = batch.into_iter().filter_map(|(_, entry)| entry.ok());
            let matching = opened.filter(|entry| entry.name.key.starts_with(&*filter.prefix));
            found.extend(matching.map(|entry| ShownEntry::of(entry, MAX_LISTED_VALUE)));
        }
        Ok(found)
    })?;
    let entry = (operator.entry("state-list", "shown")).channel_if_any(of.flatten());
    let entry = entry.detail("shared", (of == Some(None)).then_some(true));
    operator.record_view([entry.detail("entries", entries.len())])?;
    Ok(StatePage {
        entries,
        next_before: last.map(|entry| entry.id),
        damaged,
    })
}

pub fn get(operator: &Operator, name: &StateName) -> Result<ShownEntry> {
    let found = operator.store.read(|t| match t.state_entry(name)? {
        Some(Ok(entry)) => Ok(entry),
        Some(Err(_)) => {
            let text = "that entry is damaged; replace it with `pathways state set`, or delete it";
            bail!(RefusalKind::Conflict.because("unreadable", text))
        }
        None => bail!(missing(name)),
    });
    let refused = audit_entry(operator, ("state-get", "refused"), name, None);
    let found = operator.audit_refusal(found, refused)?;
    let shown = audit_entry(operator, ("state-get", "shown"), name, Some(&found));
    operator.record_view([shown])?;
    Ok(ShownEntry::of(found, usize::MAX))
}

/// Without `keep`, an entry that exists expires when it would have. It also stays linked to the
/// message that last wrote it, whose patient it is likely to be about.
pub fn set(
    operator: &Operator,
    name: &StateName,
    json: String,
    keep: Option<Span>,
) -> Result<ShownEntry> {
    let too_large = Refusal::invalid(format!("a value takes {MAX_STATE_VALUE} at most"));
    ensure!(json.len() <= MAX_STATE_VALUE.0, too_large);
    let not_json = r#"the value is not JSON; write text in double quotes, as in '"text"'"#;
    let value = Json::parse(json).ok_or(Refusal::invalid(not_json))?;
    if let Some(channel) = &name.channel {
        require_known(operator, channel)?;
    }
    let set = |transaction: &mut Transaction| {
        transaction.lock_state_of(name.channel.as_deref())?;
        let before = transaction.state_entry(name)?.and_then(Result::ok);
        let expires_at = match keep {
            Some(keep) => transaction.now().checked_add(keep.0).ok(),
            None => before.as_ref().and_then(|entry| entry.expires_at),
        };
        let change = StateChange {
            value: Some(value.clone()),
            expires_at,
            message: before.and_then(|entry| entry.message),
        };
        transaction.change_state(&BTreeMap::from([(name.clone(), change)]))?;
        let now = transaction.state_entry(name)?.and_then(Result::ok);
        let now = now.ok_or(Refusal::invalid("`keep` must be longer than that"))?;
        transaction.audit(audit_entry(
            operator,
            ("state-set", "set"),
            name,
            Some(&now),
        ))?;
        Ok(now)
    };
    let now = retry_deadlocks(|| operator.store.write(set))?;
    Ok(ShownEntry::of(now, usize::MAX))
}

#[derive(Serialize, ToSchema)]
pub struct StateDeleted {
    /// Always true.
    pub deleted: bool,
}

pub fn delete(operator: &Operator, name: &StateName) -> Result<StateDeleted> {
    let delete = |transaction: &mut Transaction| {
        transaction.lock_state_of(name.channel.as_deref())?;
        let before = transaction.state_entry(name)?;
        let before = before.ok_or_else(|| missing(name))?.ok();
        transaction.change_state(&BTreeMap::from([(name.clone(), StateChange::default())]))?;
        let action = ("state-delete", "deleted");
        transaction.audit(audit_entry(operator, action, name, before.as_ref()))
    };
    let refused = audit_entry(operator, ("state-delete", "refused"), name, None);
    operator.audit_refusal(retry_deadlocks(|| operator.store.write(delete)), refused)?;
    // If a reader keeps it in the files for now, an engine finishes the erasure.
    wipe_with_retries(&operator.store)?;
    Ok(StateDeleted { deleted: true })
}

/// A misspelled channel would take the value, and no script would ever see it.
fn require_known(operator: &Operator, channel: &str) -> Result<()> {
    match operator.channel(channel) {
        Err(error) if error.is::<Refusal>() => Err(error),
        _ => Ok(()),
    }
}

fn missing(name: &StateName) -> Refusal {
    let whose = match &name.channel {
        Some(channel) => format!("the state of channel {channel}"),
        None => "shared state".to_owned(),
    };
    Refusal::not_found(format!(
        "{whose} has no such key, or it has expired; `pathways state list` shows the keys"
    ))
}

fn audit_entry(
    operator: &Operator,
    (action, outcome): (&str, &str),
    name: &StateName,
    found: Option<&StateEntry>,
) -> Entry {
    let entry = (operator.entry(action, outcome))
        .channel_if_any(name.channel.as_deref())
        .detail("shared", name.channel.is_none().then_some(true))
        .detail("entry", found.map(|it| it.id));
    match found.and_then(|it| it.message) {
        Some(message) => entry.message(message),
        None => entry,
    }
}
