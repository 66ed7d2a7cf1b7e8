//! Turning the selected messages into files, oldest first, and noting those that cannot be.

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::config::Channels;
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::operations::selection::{Cursor, NotSearched, Order, Progress, Selection, Walk};
use pathways_format::{Deidentifier, Reading, as_file, properties};
use pathways_model::{Fault, MessageId, Payload, Stage};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::messages::{StoredContent, Unopened};

const ACTION: &str = "export";
const BATCH: usize = 250;
const IDS_LISTED: usize = 20;
/// Numbers of one length sort in the order of the messages.
const NUMBER_DIGITS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportOptions {
    pub deidentify: bool,
    /// The paths that de-identification leaves as they are.
    pub keep: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExportReport {
    /// The id of its first audit entry. Null in a dry run.
    pub run: Option<i64>,
    pub deidentified: bool,
    /// False if it was stopped before the end.
    pub complete: bool,
    #[serde(flatten)]
    pub totals: ExportTotals,
    pub not_searched: Vec<NotSearched>,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExportTotals {
    pub exported: u64,
    pub bytes: u64,
    pub not_exported: Vec<NotExported>,
}

/// Selected messages that have no file, for one cause.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct NotExported {
    pub channel: String,
    pub code: String,
    pub reason: String,
    pub messages: u64,
    /// The first 20 of them.
    pub ids: Vec<MessageId>,
}

/// How far an export has come. It holds no content.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    /// The last message that was dealt with.
    through: Option<MessageId>,
    /// The first that arrived too late.
    before: Option<MessageId>,
    pub totals: ExportTotals,
}

pub struct Export {
    pub(super) operator: Operator,
    selection: Selection,
    options: ExportOptions,
    channels: Channels,
    deidentifier: Option<Deidentifier>,
    walk: Walk,
    pub(super) run: Option<i64>,
    pub(super) checkpoint: Checkpoint,
}

impl Export {
    /// Checks the request. It reads no content yet.
    pub fn new(operator: &Operator, selection: Selection, options: ExportOptions) -> Result<Self> {
        Self::resume(operator, selection, options, Checkpoint::default())
    }

    /// It goes through the earlier messages again without writing them, since the dates of a later
    /// one shift by what they said of its patient.
    pub(super) fn resume(
        operator: &Operator,
        selection: Selection,
        options: ExportOptions,
        mut checkpoint: Checkpoint,
    ) -> Result<Self> {
        let channels = operator.channels();
        let cursor = Cursor {
            after: None,
            before: checkpoint.before,
        };
        let walk = Walk::resume(operator, &selection, Order::OldestFirst, cursor)?;
        checkpoint.before = walk.cursor().before;
        Ok(Self {
            deidentifier: deidentifier(operator, &selection, &options, &channels)?,
            operator: operator.clone(),
            selection,
            options,
            channels,
            walk,
            run: None,
            checkpoint,
        })
    }

    /// Makes every file and keeps none, so that it finds all that an export would leave out.
    pub fn dry_run(mut self, progress: impl Fn(u64, u64)) -> Result<ExportReport> {
        while self.step(|_, _| Ok(()))? {
            let Progress { examined, total } = self.progress();
            progress(examined, total);
        }
        self.end("previewed")
    }

    /// Hands the name and the bytes of each next file to `write`. Says whether there may be more.
    pub(super) fn step(
        &mut self,
        mut write: impl FnMut(&str, &[u8]) -> Result<()>,
    ) -> Result<bool> {
        let Some(mut ids) = self.walk.next(BATCH)? else {
            return Ok(false);
        };
        let (through, store) = (self.checkpoint.through, self.operator.store.clone());
        ids.retain(|id| Some(*id) > through || self.deidentifier.is_some());
        for (id, stored) in ids.clone().into_iter().zip(store.contents(ids)?) {
            let Some(StoredContent {
                channel,
                payload,
                is_partial,
            }) = stored?
            else {
                continue;
            };
            let file = match payload {
                Err(cause) => Err(unopened(cause)),
                Ok(_) if is_partial => Err(partial()),
                Ok(payload) => self.prepare(&channel, &payload),
            };
            if Some(id) <= through {
                continue;
            }
            let totals = &mut self.checkpoint.totals;
            match file {
                Ok(file) => {
                    write(
                        &file_name(totals.exported + 1, &channel, &file),
                        &file.content,
                    )?;
                    totals.exported += 1;
                    totals.bytes += file.content.len() as u64;
                }
                Err(fault) => totals.leave_out(id, channel, &fault),
            }
            self.checkpoint.through = Some(id);
        }
        Ok(true)
    }

    fn prepare(&mut self, channel: &str, payload: &Payload) -> Result<Payload, Fault> {
        let plain = Reading::of(payload.format);
        let reading = self
            .channels
            .valid
            .get(channel)
            .map_or(&plain, |it| &*it.reading);
        let mut file = match &mut self.deidentifier {
            Some(deidentifier) => deidentifier.apply(payload, reading)?,
            None => payload.clone(),
        };
        file.content.0 = as_file(&file, reading);
        Ok(file)
    }

    pub fn progress(&self) -> Progress {
        self.walk.progress()
    }

    pub(super) fn entry(&self, transaction: &Transaction, outcome: &str) -> Entry {
        let ExportOptions { deidentify, keep } = &self.options;
        let entry = self.operator.entry(ACTION, outcome);
        (self.selection.describe(transaction, entry))
            .detail("run", self.run)
            .detail("deidentified", deidentify)
            .detail("keep", (!keep.is_empty()).then_some(keep))
    }

    pub(super) fn end(&self, outcome: &str) -> Result<ExportReport> {
        let totals = self.checkpoint.totals.clone();
        let left_out: u64 = totals.not_exported.iter().map(|it| it.messages).sum();
        self.operator.store.write(|transaction| {
            let entry = self
                .entry(transaction, outcome)
                .detail("exported", totals.exported);
            transaction.audit(entry.detail("notExported", left_out))
        })?;
        Ok(ExportReport {
            run: self.run,
            deidentified: self.options.deidentify,
            complete: self.walk.is_finished(),
            totals,
            not_searched: self.walk.not_searched()?,
        })
    }
}

impl ExportTotals {
    fn leave_out(&mut self, id: MessageId, channel: String, fault: &Fault) {
        let code = &fault.summary.code;
        let mut groups = self.not_exported.iter_mut();
        let Some(group) = groups.find(|it| it.channel == channel && it.code == *code) else {
            self.not_exported.push(NotExported {
                channel,
                code: code.clone(),
                reason: fault.reason().to_owned(),
                messages: 1,
                ids: vec![id],
            });
            return;
        };
        group.messages += 1;
        if group.ids.len() < IDS_LISTED {
            group.ids.push(id);
        }
    }
}

fn deidentifier(
    operator: &Operator,
    selection: &Selection,
    options: &ExportOptions,
    channels: &Channels,
) -> Result<Option<Deidentifier>, Refusal> {
    if !options.deidentify {
        return match options.keep.is_empty() {
            true => Ok(None),
            false => Err(Refusal::invalid("`keep` applies only with `deidentify`")),
        };
    }
    let only = (selection.channel.as_ref()).and_then(|name| channels.valid.get(name));
    if let Some(channel) = only
        && let Err(fault) = Deidentifier::check(channel.reading.format)
    {
        let text = format!(
            "channel {}: {}; nothing was exported",
            channel.name,
            fault.reason()
        );
        return Err(RefusalKind::Conflict.because("cannot_deidentify", text));
    }
    let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
    let made = Deidentifier::new(operator.store.pseudonym_hash(), today, &options.keep);
    made.map(Some).map_err(Refusal::invalid)
}

fn unopened(cause: Unopened) -> Fault {
    let (code, hint) = match cause {
        Unopened::Dropped => ("content-dropped", "the content was dropped or erased"),
        Unopened::MissingKey => (
            "missing-key",
            "the key that seals it is missing; put it back",
        ),
        Unopened::Damaged => ("damaged", "the content is damaged; run `pathways doctor`"),
    };
    Fault::new(Stage::Source, code).with_hint(hint)
}

/// As a file it would pass for a whole message, and `send` would deliver it.
fn partial() -> Fault {
    let hint = "only the beginning is stored; see it with `pathways messages show ID --content`";
    Fault::new(Stage::Source, "stored-in-part").with_hint(hint)
}

/// It tells neither the message's id nor its time, from which a shifted date could be worked out.
fn file_name(number: u64, channel: &str, file: &Payload) -> String {
    let extension = properties(file.format).extension;
    format!("{number:0NUMBER_DIGITS$}-{channel}.{extension}")
}

/// The number in the name of an exported file. Other files often begin with a date, which is as long
/// but has no leading zero.
pub(super) fn number_of(file_name: &str) -> Option<u64> {
    let (number, _) = file_name.split_once('-')?;
    let is_ours = number.len() == NUMBER_DIGITS && number.starts_with('0');
    number.parse().ok().filter(|_| is_ours)
}
