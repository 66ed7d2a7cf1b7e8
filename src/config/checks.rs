//! The cross-checks within one channel.

use std::path::{Path, absolute};
use std::time::Duration;

use super::yaml::SettingsFile;
use super::{Channel, Destination, DuplicateKey, Responder, sequence, suggestion};
use pathways_connector::{ChannelFacts, Findings, Replies};
use pathways_format::properties;
use pathways_model::{Answer, ContentPolicy, DuplicateAction, Format, Size, Span};

const NAME_RULE: &str =
    "1 to 64 letters, digits, `-`, `_` and `.`, starting with a letter or digit";
const SHORTEST: Span = Span(Duration::from_millis(1));
const MAX_CONCURRENCY: u32 = 256;

pub fn check(channel: &Channel, file: &mut SettingsFile) {
    if !is_name(&channel.name) {
        file.fault(
            "",
            format!("rename this file; a channel's name is {NAME_RULE}"),
        );
    }
    check_source(channel, file);
    check_transform(channel.transform.as_deref(), "transform", file);
    if file.has("csv") && !properties(channel.reading.format).has_columns {
        file.warn("csv", "these settings apply only with `format: csv`");
    }
    check_limits(channel, file);
    check_paths(channel, file);
    check_respond(channel, file);
    if channel.catalog.is_some() && channel.storage.content == ContentPolicy::DropAfterDelivery {
        file.fault(
            "catalog",
            "it needs the content that `dropAfterDelivery` drops; set `storage: { content: keep }`",
        );
    }
    if channel.destinations.is_empty() && !channel.transform_responds() {
        file.warn(
            "destinations",
            "there are none, so messages are only stored",
        );
    }
    for (at, destination) in channel.destinations.iter().enumerate() {
        let place = format!("destinations.{at}");
        if channel.destinations[..at]
            .iter()
            .any(|earlier| earlier.name == destination.name)
        {
            file.fault(
                &format!("{place}.name"),
                "an earlier destination has this name; each needs its own",
            );
        }
        check_destination(channel, destination, &place, file);
        check_queue(channel, destination, &place, file);
        check_batch(channel, destination, &place, file);
        check_loop(channel, destination, &place, file);
        check_grant(channel, destination, &place, file);
        sequence::check(channel, destination, &place, file);
    }
}

fn is_name(name: &str) -> bool {
    let fits = |sign: char| sign.is_ascii_alphanumeric() || "-_.".contains(sign);
    name.len() <= 64 && name.starts_with(char::is_alphanumeric) && name.chars().all(fits)
}

fn check_transform(transform: Option<&Path>, keys: &str, file: &mut SettingsFile) {
    let Some(path) = transform else { return };
    let extension = path.extension().and_then(|end| end.to_str());
    if !matches!(
        extension,
        Some("js" | "mjs" | "ts" | "mts" | "wasm" | "wat")
    ) {
        file.fault(keys, "expected a .js, .ts, .wasm or .wat file");
    } else if !path.is_file() {
        let advice = if path.to_string_lossy().contains('\\') {
            "write paths with / in place of \\"
        } else {
            "paths start at the project's folder"
        };
        file.files.push(path.to_owned());
        file.fault(
            keys,
            format!("there is no file {}; {advice}", path.display()),
        );
    }
}

fn check_limits(channel: &Channel, file: &mut SettingsFile) {
    let (limits, mebibytes) = (channel.limits, Size::mebibytes);
    file.require_within("limits.time", limits.time, SHORTEST..=Span::seconds(3600));
    file.require_within(
        "limits.memory",
        limits.memory,
        mebibytes(4)..=mebibytes(4096),
    );
    file.require_within(
        "limits.messageSize",
        limits.message_size,
        Size(64)..=mebibytes(512),
    );
    file.require_within("limits.lookups", limits.lookups, 1..=10_000);
    file.require_within(
        "limits.recordSize",
        limits.record_size,
        Size(64 << 10)..=mebibytes(256),
    );
}

fn check_paths(channel: &Channel, file: &mut SettingsFile) {
    for (keys, path) in channel.paths() {
        if let Err(fault) = path.check(channel.reading.format) {
            file.fault(&keys, fault);
        }
    }
    for name in channel.index.keys().filter(|name| !is_name(name)) {
        file.fault(&format!("index.{name}"), format!("a name is {NAME_RULE}"));
    }
    if channel.duplicates.key == DuplicateKey::Paths(Vec::new()) {
        file.fault(
            "duplicates.key",
            "list at least one path, or leave the key out",
        );
    }
}

fn check_respond(channel: &Channel, file: &mut SettingsFile) {
    if channel.source.respond_timeout().is_some() && !channel.transform_responds() {
        let text = "it applies only with `respond: transform`; a destination has its own `timeout`";
        file.fault("source.respondTimeout", text);
    }
    match channel.responder() {
        None => {}
        Some(Responder::Destination(name)) => check_responding_destination(channel, name, file),
        Some(Responder::Transform { timeout }) => {
            let allowed = SHORTEST..=Span::seconds(3600);
            file.require_within("source.respondTimeout", timeout, allowed);
            if channel.transform.is_none() {
                let text = "this channel has no `transform` to give the answer; name one";
                file.fault("source.respond", text);
            }
        }
    }
}

fn check_responding_destination(channel: &Channel, name: &str, file: &mut SettingsFile) {
    let fault = match channel.destination(name) {
        None => {
            let names = channel.destinations.iter().map(|each| each.name.as_str());
            let names = names.chain(channel.transform.as_ref().map(|_| "transform"));
            format!(
                "this channel has no destination {name:?}; {}",
                suggestion(name, names)
            )
        }
        Some(destination) if destination.connector.replies() == Replies::None => {
            let kind = destination.connector.kind();
            format!("{name:?} is a {kind} destination, which gives no reply to pass on")
        }
        Some(destination) if destination.dry_run => {
            format!("{name:?} has `dryRun`, so it never gives a reply to pass on")
        }
        Some(_) if channel.duplicates.action == DuplicateAction::Skip => {
            "the sender owns the retry, which `duplicates` would acknowledge and skip; \
             set `action: flag`"
                .to_owned()
        }
        Some(_) => return,
    };
    file.fault("source.respond", fault);
}

fn check_source(channel: &Channel, file: &mut SettingsFile) {
    let facts = ChannelFacts {
        reading: &channel.reading,
        content: channel.storage.content,
    };
    let mut findings = Findings::default();
    channel.source.check(facts, &mut findings);
    file.report(findings, "source");
}

fn check_destination(
    channel: &Channel,
    destination: &Destination,
    place: &str,
    file: &mut SettingsFile,
) {
    let key = |name: &str| format!("{place}.{name}");
    if !is_name(&destination.name) {
        file.fault(&key("name"), format!("a name is {NAME_RULE}"));
    } else if destination.name.parse::<u64>().is_ok() {
        file.fault(
            &key("name"),
            "a number would be taken for a place in the list; add a letter",
        );
    }
    let (format, mut findings) = (output_format(channel, destination), Findings::default());
    // No path into a message may stand in the templates of a batch, which `check_batch` sees to.
    let format = format.filter(|_| destination.batch.is_none());
    destination.connector.check(format, &mut findings);
    file.report(findings, place);
    check_transform(destination.transform.as_deref(), &key("transform"), file);
    check_transform(destination.on_reply.as_deref(), &key("onReply"), file);
    let (kind, replies) = (
        destination.connector.kind(),
        destination.connector.replies(),
    );
    for answer in destination.outcomes.0.keys() {
        let fits = match answer {
            Answer::Ack(_) => replies != Replies::None,
            Answer::Status(_) => replies == Replies::Http,
        };
        if !fits {
            let text = format!("a destination of type {kind} never gets this answer");
            file.fault(&key(&format!("outcomes.{answer}")), text);
        }
    }
}

fn check_batch(channel: &Channel, destination: &Destination, place: &str, file: &mut SettingsFile) {
    let Some(batch) = &destination.batch else {
        return;
    };
    let key = |name: &str| format!("{place}.{name}");
    let Some(connector) = destination.connector.batching() else {
        let text = "this destination takes one output at a time; only file, sftp, and http with \
                    POST, PUT or PATCH can send a batch, and a file's `onExists` must be `suffix` or `fail`";
        return file.fault(&key("batch"), text);
    };
    batch.check(&connector, output_format(channel, destination), place, file);
    if channel.source.respond() == Some(&destination.name) {
        let text = "the source answers with this destination's reply, which therefore cannot wait \
                    for a batch; remove `batch` or `respond`";
        file.fault(&key("batch"), text);
    }
    for name in ["concurrency", "orderBy"] {
        if file.has(&key(name)) {
            let text = "it has no effect: batches go one at a time, in the order of the queue";
            file.warn(&key(name), text);
        }
    }
}

fn check_loop(channel: &Channel, destination: &Destination, place: &str, file: &mut SettingsFile) {
    let (Some(from), Some(to)) = (
        channel.source.watched_directory(),
        destination.connector.local_directory(),
    ) else {
        return;
    };
    if absolute(from.path).ok() != absolute(to).ok() {
        return;
    }
    let keys = format!("{place}.directory");
    if from.takes_every_name {
        file.fault(
            &keys,
            "the source would read every output again; choose another folder",
        );
    } else {
        file.warn(
            &keys,
            "the source reads this folder; no output's name may fit its `pattern`",
        );
    }
}

fn check_queue(channel: &Channel, destination: &Destination, place: &str, file: &mut SettingsFile) {
    let key = |name: &str| format!("{place}.{name}");
    let (retry, concurrency) = (&destination.retry, destination.concurrency.get());
    file.require_within(
        &key("timeout"),
        destination.timeout,
        SHORTEST..=Span::days(1),
    );
    file.require_within(&key("retry.delay"), retry.delay, SHORTEST..=Span::days(30));
    file.require_within(&key("concurrency"), concurrency, 1..=MAX_CONCURRENCY);
    if retry.max_delay < retry.delay && file.has(&key("retry.maxDelay")) {
        let text = format!("it is less than `delay`, so every wait is {}", retry.delay);
        file.warn(&key("retry.maxDelay"), text);
    }
    let has_patients = !properties(channel.reading.format).patient.is_empty();
    let has_order = has_patients || destination.order_by.is_some() || destination.batch.is_some();
    if concurrency > 1 && !has_order {
        let text = "without `orderBy`, messages other than HL7 arrive in no particular order";
        file.warn(&key("concurrency"), text);
    }
}

fn check_grant(channel: &Channel, destination: &Destination, place: &str, file: &mut SettingsFile) {
    if destination.grant.events.as_ref().is_some_and(Vec::is_empty) {
        let text = "none is listed, so this destination is sent nothing";
        file.warn(&format!("{place}.grant.events"), text);
    }
    let Some(format) = output_format(channel, destination) else {
        return;
    };
    for (at, path) in destination.grant.redact.iter().enumerate() {
        if let Err(fault) = path.check(format) {
            file.fault(&format!("{place}.grant.redact.{at}"), fault);
        }
    }
}

/// The format of a destination's outputs, unless a transform may give them any.
fn output_format(channel: &Channel, destination: &Destination) -> Option<Format> {
    let is_untouched = channel.transform.is_none() && destination.transform.is_none();
    is_untouched.then_some(channel.reading.format)
}
