//! Runs a message from Mirth's export, and compares each output with the one that Mirth sent.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};

use super::expected::{Difference, payload};
use super::outside::Outside;
use super::runner::ChannelRunner;
use super::trial::Trial;
use pathways_mirth::messages::{Case, Delivery, Outcome, with_varying_parts_of};
use pathways_model::{Format, Message, MessageId, Meta, Origin, Private};

/// The label in which `pathways:mirth` finds the source map of an exported message.
const SOURCE_LABEL: &str = "mirthExport";

/// The texts to compare, by their destination. The answer to the sender has none.
type Texts = BTreeMap<Option<String>, String>;

pub struct MirthCase<'a> {
    case: Case,
    runner: &'a ChannelRunner,
    /// Shared by a channel's cases, so that each sees the state that those before it left.
    outside: &'a Arc<Outside>,
}

impl<'a> MirthCase<'a> {
    pub fn read(file: &Path, runner: &'a ChannelRunner, outside: &'a Arc<Outside>) -> Result<Self> {
        let parse = || {
            let text = pathways_format::edited_text(&fs::read(file)?)
                .map_err(|cause| anyhow!("it {cause}"))?;
            anyhow::Ok(serde_json::from_str(&text)?)
        };
        Ok(Self {
            case: parse().with_context(|| format!("cannot read {}", file.display()))?,
            runner,
            outside,
        })
    }

    pub fn run(&self) -> Result<(Trial, Vec<Difference>)> {
        let destinations = self.case.destinations.iter();
        let replies = destinations.filter_map(|(name, it)| Some((name.clone(), it.reply.clone()?)));
        self.outside.start_message(replies.collect())?;
        let trial = self.run_at(self.case.received_at, 0)?;
        let (mirths, mut ours) = (self.mirths_texts(), self.texts_in(&trial));
        if ours
            .iter()
            .any(|(key, text)| mirths.get(key).is_some_and(|it| it != text))
        {
            self.take_varying_parts(&mirths, &mut ours)?;
        }
        let mut differences = self.differing_outcomes(&trial);
        for (key, text) in &ours {
            let mirth = mirths.get(key).unwrap_or(text);
            differences.extend(differing_fields(key, mirth, text));
        }
        Ok((trial, differences))
    }

    fn run_at(&self, time: Timestamp, variant: u8) -> Result<Trial> {
        // Mirth keeps a message as text, even if its source read bytes or rows.
        let format = match self.runner.channel.reading.format {
            Format::Hl7v2 => Format::Hl7v2,
            _ => Format::Text,
        };
        let source = serde_json::to_string(&self.case.source)?;
        let mut seed = i128::from(self.case.id).to_be_bytes();
        seed[0] = variant;
        let message = Message {
            id: MessageId(self.case.id),
            received_at: time,
            seed: Private(seed),
            payload: payload(&self.case.raw, format),
            origin: Private(Origin::default()),
            meta: Private(Meta::from([(SOURCE_LABEL.to_owned(), source)])),
        };
        self.outside.undo_message();
        self.runner.run_message(&message, self.outside)
    }

    /// Mirth's clock ran while it worked, and its random numbers were others.
    fn take_varying_parts(&self, mirths: &Texts, ours: &mut Texts) -> Result<()> {
        let Case {
            received_at,
            finished_at,
            ..
        } = self.case;
        let has_same_fraction =
            received_at.subsec_millisecond() == finished_at.subsec_millisecond();
        let end = finished_at.checked_add(SignedDuration::from_millis(has_same_fraction.into()))?;
        let later = self.texts_in(&self.run_at(end, 0)?);
        let reseeded = self.texts_in(&self.run_at(received_at, 1)?);
        // The next message must find the state of the first run.
        self.run_at(received_at, 0)?;
        for (key, text) in ours {
            if let [Some(mirth), Some(later), Some(reseeded)] =
                [mirths, &later, &reseeded].map(|texts| texts.get(key))
            {
                *text = with_varying_parts_of(mirth, text, later, reseeded);
            }
        }
        Ok(())
    }

    fn mirths_texts(&self) -> Texts {
        let destinations = self.case.destinations.iter();
        let bodies =
            destinations.filter_map(|(name, it)| Some((Some(name.clone()), it.body.clone()?)));
        let response = self.case.response.clone().map(|text| (None, text));
        bodies.chain(response).collect()
    }

    fn texts_in(&self, trial: &Trial) -> Texts {
        let mut texts = Texts::new();
        for output in &trial.outputs {
            if let Some(delivery) = self.case.destinations.get(&output.destination) {
                let text = text_of(&output.body, output.format, Some(delivery));
                texts.insert(Some(output.destination.clone()), text);
            }
        }
        let response = trial.response.as_ref();
        texts.extend(response.map(|it| (None, text_of(&it.body, it.format, None))));
        texts
    }

    fn differing_outcomes(&self, trial: &Trial) -> Vec<Difference> {
        let has_failed = !trial.errors.is_empty() && trial.outputs.is_empty();
        let failed_whole = trial.errors.iter().any(|it| it.destination.is_none());
        if self.case.failed != failed_whole && !(self.case.failed && has_failed) {
            let word = |failed| if failed { "failed" } else { "processed" };
            return vec![difference(
                &None,
                "message",
                word(self.case.failed),
                word(failed_whole),
            )];
        }
        let destinations = self.case.destinations.iter().filter(|_| !self.case.failed);
        let differing = destinations.filter_map(|(name, delivery)| {
            let ours = outcome_in(trial, name);
            let mirths = match delivery.outcome {
                Outcome::Refused if ours == FAILED => FAILED,
                Outcome::Sent | Outcome::Refused => SENT,
                Outcome::Filtered => NOTHING,
                Outcome::Failed => FAILED,
            };
            (mirths != ours).then(|| difference(&Some(name.clone()), "outputs", mirths, ours))
        });
        differing.collect()
    }
}

const SENT: &str = "one";
const NOTHING: &str = "none";
const FAILED: &str = "an error";

fn outcome_in(trial: &Trial, name: &str) -> &'static str {
    let is_own = |destination: &String| destination == name;
    let has_failed = (trial.errors.iter()).any(|it| it.destination.as_ref().is_some_and(is_own));
    match trial
        .outputs
        .iter()
        .filter(|it| is_own(&it.destination))
        .count()
    {
        0 if has_failed => FAILED,
        0 if trial.blocked.iter().any(|it| is_own(&it.destination)) => "none, since it still waits",
        0 => NOTHING,
        1 => SENT,
        _ => "several",
    }
}

/// An output as the text that Mirth kept of its own.
fn text_of(body: &str, format: Format, delivery: Option<&Delivery>) -> String {
    if format != Format::Binary {
        return body.to_owned();
    }
    let bytes = BASE64_STANDARD.decode(body).unwrap_or_default();
    match delivery {
        Some(delivery) => delivery.text_of(&bytes),
        None => String::from_utf8_lossy(&bytes).into_owned(),
    }
}

fn differing_fields(destination: &Option<String>, mirth: &str, ours: &str) -> Vec<Difference> {
    let format = match mirth.trim_start().chars().next() {
        Some('<') => Format::Xml,
        Some('{' | '[') => Format::Json,
        _ if mirth.starts_with("MSH") => Format::Hl7v2,
        _ => Format::Text,
    };
    let fields = pathways_format::differences(&payload(mirth, format), &payload(ours, format));
    let place = if destination.is_some() {
        ""
    } else {
        "response "
    };
    let described = fields.iter().map(|field| {
        let path = format!("{place}{}", field.path);
        difference(destination, &path, &field.before, &field.after)
    });
    described.collect()
}

fn difference(destination: &Option<String>, path: &str, mirth: &str, ours: &str) -> Difference {
    Difference {
        message: 1,
        destination: destination.clone(),
        path: path.to_owned(),
        expected: mirth.to_owned(),
        actual: ours.to_owned(),
    }
}
