//! `pathways messages show`: one message, its deliveries, and on request its content.

use std::fmt::Display;

use anyhow::Result;

use crate::cli::output::{Table, counted, indented, one_line, or_dash};
use crate::cli::{Context, Exit, record};
use crate::operations::messages::record::ShownRun;
use crate::operations::messages::{self, Encoding, MessageContent, OutputContent, ShownMessage};
use crate::operations::operator::Operator;
use pathways_model::MessageId;
use pathways_store::deliveries::{AttemptRecord, Delivery};
use pathways_store::messages::MessageRecord;

const ATTEMPTS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    id: MessageId,

    /// Also print the message as received, its outputs, the replies and its scripts' record. This is audited first
    #[arg(long)]
    content: bool,
}

pub fn run(args: Args, operator: &Operator, context: &Context) -> Result<Exit> {
    let shown = match args.content {
        true => messages::show_with_content(operator, args.id)?,
        false => messages::show(operator, args.id)?,
    };
    context.report(&shown, text(&shown).trim_end());
    if args.content && shown.content.is_none() {
        context.say("\nThere is no content to show.");
    }
    Ok(Exit::Done)
}

fn text(shown: &ShownMessage) -> String {
    let mut page = Page::default();
    page.message(&shown.message);
    page.field("revision", Some(&shown.revision));
    page.field("config revision", shown.config_revision.as_ref());
    for earlier in &shown.earlier_config_revisions {
        page.field("in part by", Some(earlier));
    }
    for delivery in &shown.deliveries {
        page.delivery(delivery);
    }
    if let Some(content) = &shown.content {
        page.content(content);
    }
    page.lines.join("\n")
}

#[derive(Default)]
struct Page {
    lines: Vec<String>,
}

impl Page {
    fn message(&mut self, message: &MessageRecord) {
        let (id, state) = (message.id, message.state);
        self.lines.push(format!("message {id}: {state}"));
        self.field("channel", Some(&message.channel));
        self.field("received", Some(message.received_at));
        self.field("changed", Some(message.changed_at));
        self.field("bytes", Some(message.bytes));
        let mut original = or_dash(message.duplicate_of);
        if message.skipped_as_duplicate {
            original += " (skipped)";
        }
        self.field("duplicate of", Some(original));
        self.field("correction of", message.correction_of);
        self.field("corrected by", message.corrected_by);
        self.field("content hash", message.content_hash.as_ref());
        self.field("content dropped", message.content_dropped_at);
        self.field("compacted", message.compacted.then_some("by a purge"));
        self.field("error", message.error.as_ref());
        for skipped in &message.skipped {
            let text = format!("{}: {}", skipped.destination, skipped.reason);
            self.field("skipped", Some(text));
        }
    }

    fn delivery(&mut self, delivery: &Delivery) {
        let (id, destination, state) = (delivery.id, &delivery.destination, delivery.state);
        let attempts = counted(delivery.attempts, "attempt");
        let mut heading = format!("\ndelivery {id} to {destination}: {state}, {attempts}");
        if delivery.superseded {
            heading += " (superseded by a replay)";
        }
        if delivery.possible_duplicate {
            heading += " (possible duplicate)";
        }
        self.lines.push(heading);
        self.field("event id", Some(&delivery.event_id));
        self.field("queued", Some(delivery.queued_at));
        let parents = delivery.after.0.join(", ");
        self.field("goes after", (!parents.is_empty()).then_some(parents));
        if let Some(batch) = &delivery.batch {
            let outputs = counted(batch.outputs, "output");
            let text = format!("{}: {}, {outputs}", batch.id, batch.state);
            self.field("batch", Some(text));
            self.field("batch file", batch.file.as_ref());
        }
        self.field("next attempt", delivery.next_attempt_at);
        self.field(&state.to_string(), delivery.finished_at);
        self.field("last error", delivery.last_error.as_ref());
        if !delivery.history.is_empty() {
            self.history(&delivery.history);
        }
    }

    fn history(&mut self, history: &[AttemptRecord]) {
        let earlier = history.len().saturating_sub(ATTEMPTS_SHOWN);
        let table = Table::of(&history[earlier..])
            .column("ATTEMPT", |it| it.number)
            .column("AT", |it| it.at)
            .column("TOOK", |it| format!("{}ms", it.duration_ms))
            .column("RESULT", |it| &it.result)
            .column("REPLY", |it| or_dash(it.reply.as_ref()))
            .column("HINT", |it| or_dash(it.hint.as_ref()));
        self.lines.push(indented(&table.to_string()));
        if earlier > 0 {
            (self.lines).push(format!("  --json also lists the {earlier} before these"));
        }
    }

    fn content(&mut self, content: &MessageContent) {
        let source = serde_json::to_string(&content.source).ok();
        self.section("source", &source.filter(|text| text != "{}"), None);
        self.section("received", &content.received, content.received_encoding);
        if content.received.is_none() {
            (self.lines).push("\nreceived: damaged, and cannot be opened".to_owned());
        }
        self.section("error text", &content.error, None);
        for output in &content.outputs {
            let whose = format!("{} (delivery {})", output.destination, output.delivery_id);
            for (what, text, encoding) in [
                ("output to", &output.body, output.body_encoding),
                ("reply headers from", &reply_head(output), None),
                ("reply from", &output.reply, output.reply_encoding),
                ("error text for", &output.error, None),
            ] {
                self.section(&format!("{what} {whose}"), text, encoding);
            }
        }
        match &content.record {
            Some(runs) => runs.iter().for_each(|run| self.run(run)),
            None => (self.lines).push("\nrecord: damaged, and cannot be opened".to_owned()),
        }
    }

    fn run(&mut self, run: &ShownRun) {
        let heading = format!("record {}, at {}", run.title, run.at);
        self.section(&heading, &Some(record::text(&run.calls)), None);
    }

    /// Adds a labelled line, if there is a value.
    fn field(&mut self, label: &str, value: Option<impl Display>) {
        let Some(value) = value else { return };
        let value = one_line(&value.to_string());
        self.lines.push(format!("  {label:<17}{value}"));
    }

    /// Content is indented, so that none of it can be mistaken for the command's own output.
    fn section(&mut self, heading: &str, text: &Option<String>, encoding: Option<Encoding>) {
        let Some(text) = text else { return };
        let (note, text) = (encoding_note(encoding), indented(text));
        self.lines.push(format!("\n{heading}{note}:\n{text}"));
    }
}

fn reply_head(output: &OutputContent) -> Option<String> {
    let headers = output.reply_headers.iter();
    let headers: String = (headers.map(|(name, value)| format!("\n{name}: {value}"))).collect();
    Some(format!("{}{headers}", output.reply_status?))
}

pub fn encoding_note(encoding: Option<Encoding>) -> &'static str {
    match encoding {
        Some(Encoding::Base64) => ", in base64",
        _ => "",
    }
}
