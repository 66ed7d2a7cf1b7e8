//! Runs messages through a channel as the engine would, up to what each destination is sent.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::config::Channel;
use crate::pipeline::{NoState, Pipeline, Progress, ReadState, grant};
use pathways_format::{Charset, Document, Part, Reading, properties};
use pathways_model::record::Known;
use pathways_model::{
    ErrorSummary, Fault, Format, Message, MessageId, Meta, Origin, Payload, Planned, Private,
    Routed, Skipped, Stage,
};
use pathways_sandbox::{hint_is_redundant, on_large_stack};

/// A channel, ready to try messages.
pub struct ChannelRunner {
    pub channel: Arc<Channel>,
    pipeline: Pipeline,
    /// What a transform's clock reads.
    received_at: Timestamp,
}

/// What became of one message.
#[derive(Default, Serialize)]
pub struct Trial {
    pub outputs: Vec<Output>,
    pub skipped: Vec<Skipped>,
    pub errors: Vec<Failure>,
    pub console: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub destination: String,
    pub format: Format,
    /// Left out for UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub charset: Option<String>,
    #[serde(default, skip_serializing_if = "Meta::is_empty")]
    pub meta: Meta,
    /// Its text; in base64 if it is binary.
    pub body: String,
}

#[derive(Serialize)]
pub struct Failure {
    /// Without one, the whole message failed.
    pub destination: Option<String>,
    #[serde(flatten)]
    pub summary: ErrorSummary,
    /// What the script threw.
    pub detail: Option<String>,
}

impl ChannelRunner {
    pub fn new(channel: &Arc<Channel>, received_at: Timestamp) -> anyhow::Result<Self> {
        Ok(Self {
            pipeline: Pipeline::load(channel)?,
            channel: channel.clone(),
            received_at,
        })
    }

    /// Tries the messages of a file. The same file and time always give the same result.
    pub fn run(&self, file: &Path, parts: Vec<Part>) -> anyhow::Result<Vec<Trial>> {
        let numbered = (1..).zip(parts);
        let trials = numbered.map(|(id, part)| self.run_one(MessageId(id), file, part));
        on_large_stack(|| trials.collect())?
    }

    fn run_one(&self, id: MessageId, file: &Path, part: Part) -> anyhow::Result<Trial> {
        let (routed, console) = match self.refusal(&part) {
            Some(fault) => (Err(fault), Vec::new()),
            None => {
                let state: Arc<dyn ReadState> = Arc::new(NoState);
                let message = self.message(id, file, part);
                match self
                    .pipeline
                    .route(&message, None, &mut Known::default(), &state)
                {
                    Progress::Asking(_) => anyhow::bail!("no look-up can be made here"),
                    Progress::Done(done) => {
                        let logs = done.effects.record.logs();
                        (
                            done.result,
                            logs.map(|(_, line)| line.text.0.clone()).collect(),
                        )
                    }
                }
            }
        };
        let mut trial = Trial {
            console,
            ..Trial::default()
        };
        match routed {
            Ok(routed) => self.record(routed, &mut trial),
            Err(fault) if fault.is_host_trouble() => anyhow::bail!("{}", fault.reason()),
            Err(fault) => trial.errors.push(Failure::of(None, fault)),
        }
        Ok(trial)
    }

    /// Why the channel would not take the message in.
    fn refusal(&self, part: &Part) -> Option<Fault> {
        let limit = self.channel.limits.message_size;
        if part.payload.content.len() > limit.0 {
            let hint = format!("the message is larger than `limits.messageSize`, {limit}");
            return Some(Fault::new(Stage::Source, "too-large").with_hint(hint));
        }
        let unreadable = || Document::read(&part.payload, &self.channel.reading).err();
        part.refusal.clone().or_else(unreadable)
    }

    fn message(&self, id: MessageId, file: &Path, part: Part) -> Message {
        let file_name = file.file_name().unwrap_or_default().to_string_lossy();
        let hash = Sha256::digest(format!("{file_name} {id}"));
        let origin = Origin {
            file_name: Some(file_name.into_owned()),
            row: part.row,
            ..Origin::default()
        };
        Message {
            id,
            received_at: self.received_at,
            seed: Private(std::array::from_fn(|at| hash[at])),
            payload: part.payload,
            origin: Private(origin),
            meta: Private::default(),
        }
    }

    fn record(&self, routed: Routed, trial: &mut Trial) {
        trial.skipped = routed.skipped;
        for planned in routed.deliveries {
            let name = planned.destination.clone();
            match self.granted(planned) {
                Ok(output) => trial.outputs.push(output),
                Err(fault) => trial.errors.push(Failure::of(Some(name), fault)),
            }
        }
    }

    fn granted(&self, planned: Planned) -> Result<Output, Fault> {
        let output = planned.output?;
        let payload = match self.channel.destination(&planned.destination) {
            Some(destination) => grant::apply(&destination.grant, &output)?,
            None => output.payload,
        };
        Ok(Output::of(planned.destination, &payload, output.meta.0))
    }
}

impl Output {
    fn of(destination: String, payload: &Payload, meta: Meta) -> Self {
        let (format, body, charset) = match Reading::of(payload.format).decode(payload) {
            Ok((text, charset)) if properties(payload.format).is_text => {
                (payload.format, text.into_owned(), charset)
            }
            _ => (
                Format::Binary,
                BASE64_STANDARD.encode(&payload.content.0),
                Charset::UTF_8,
            ),
        };
        Self {
            destination,
            format,
            charset: (charset != Charset::UTF_8).then(|| charset.to_string()),
            meta,
            body,
        }
    }
}

impl Failure {
    fn of(destination: Option<String>, fault: Fault) -> Self {
        Self {
            destination,
            summary: *fault.summary,
            detail: fault.detail.map(|detail| detail.0),
        }
    }

    /// The summary, and under it what the script threw.
    pub fn text(&self) -> String {
        let subject = match &self.destination {
            Some(name) => format!("{name}: "),
            None => String::new(),
        };
        let Some(detail) = &self.detail else {
            return format!("{subject}failed in {}", self.summary);
        };
        let mut summary = self.summary.clone();
        summary.hint.take_if(|hint| hint_is_redundant(hint, detail));
        let detail = crate::cli::output::indented(detail);
        format!("{subject}failed in {summary}\n{detail}")
    }
}
