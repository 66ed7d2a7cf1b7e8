//! `pathways send`: the HL7 messages in files, to any MLLP listener. It needs no project.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, ensure};
use serde::Serialize;
use serde_json::json;

use super::output::{counted, indented, one_line};
use super::tls_flags::TlsFlags;
use super::{Context, Exit, input};
use pathways_connector::mllp::{self, Address};
use pathways_format::{Document, Part, Reading, hl7};
use pathways_model::{AckCode, Answer, Ending, Format, Payload, Sent, Span};

#[derive(clap::Args)]
pub struct Args {
    /// Files of one or more HL7 messages, or folders of .hl7 files; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The MLLP listener
    #[arg(long, value_name = "HOST:PORT")]
    to: Address,

    /// How long to wait for each acknowledgement
    #[arg(long, default_value = "30s")]
    timeout: Span,

    /// Print each reply whole
    #[arg(long)]
    replies: bool,

    /// Use TLS; each of the flags below implies it
    #[arg(long, help_heading = "TLS")]
    tls: bool,

    #[command(flatten, next_help_heading = "TLS")]
    tls_flags: TlsFlags,
}

/// What became of one message.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    file: String,
    control_id: String,
    accepted: bool,
    /// MSA-1.
    code: Option<String>,
    reason: Option<String>,
    reply: Option<String>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let files = args.files.iter().map(|path| files_at(path, context));
    let files = files.collect::<anyhow::Result<Vec<_>>>()?.concat();
    let mut messages = Vec::new();
    for file in &files {
        let parts = input::messages(&context.file(file), &Reading::of(Format::Hl7v2))?;
        messages.extend(parts.into_iter().map(|part| (file, part)));
    }
    let plain_tls = args.tls.then(pathways_tls::ClientSettings::default);
    let settings = mllp::DestinationSettings {
        address: args.to,
        tls: args.tls_flags.settings(context).or(plain_tls),
        charset: None,
        ack: mllp::Expect::Auto,
    };
    let client = mllp::Client::new(&settings)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let mut outcomes = Vec::new();
    for (file, part) in &messages {
        let sent = runtime.block_on(send(&client, part, args.timeout.0));
        let outcome = Outcome::of(file, part, &sent);
        context.say(outcome.text(args.replies));
        outcomes.push(outcome);
        // Going on would put later messages before this one.
        if matches!(sent.ending, Ending::Unsent { .. } | Ending::Unclear { .. }) {
            break;
        }
    }
    let accepted = outcomes.iter().filter(|outcome| outcome.accepted).count();
    let (total, untried) = (messages.len(), messages.len() - outcomes.len());
    let rest = match untried {
        0 => String::new(),
        _ => format!("; {untried} not tried"),
    };
    context.report(
        &json!({ "total": total, "accepted": accepted, "results": outcomes }),
        format_args!("{accepted} of {} accepted{rest}", counted(total, "message")),
    );
    Ok(Exit::done_if(accepted == total))
}

/// The file itself, or a folder's HL7 files in order of name.
fn files_at(path: &Path, context: &Context) -> anyhow::Result<Vec<PathBuf>> {
    let (folder, shown) = (context.file(path), path.display());
    if !folder.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {shown}"))? {
        files.push(path.join(entry?.file_name()));
    }
    files.retain(|file| {
        file.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("hl7"))
    });
    files.sort();
    ensure!(!files.is_empty(), "the folder {shown} holds no .hl7 file");
    Ok(files)
}

async fn send(client: &mllp::Client, part: &Part, timeout: Duration) -> Sent {
    match &part.refusal {
        Some(fault) => Ending::unsendable("unreadable", fault.reason()).into(),
        None => client.send_message(&part.payload, timeout).await,
    }
}

impl Outcome {
    fn of(file: &Path, part: &Part, sent: &Sent) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let header = hl7::Header::read(&part.payload.content);
        let accepted = matches!(
            sent.ending,
            Ending::Done | Ending::Answered(Answer::Ack(AckCode::AA | AckCode::CA))
        );
        let reason = || {
            let hint = sent.ending.error().hint.map(with_flag_names);
            hint.or_else(|| sent.reply.as_ref().and_then(reason_in))
        };
        Self {
            file: file.display().to_string(),
            control_id: header.map_or_else(String::new, |header| text(header.control_id())),
            accepted,
            code: sent.ending.reply(),
            reason: if accepted { None } else { reason() },
            reply: sent.reply.as_ref().map(|reply| text(&reply.content)),
        }
    }

    fn text(&self, with_reply: bool) -> String {
        let code = match self.code.as_deref() {
            Some(code) => code,
            None if self.accepted => "sent, asking for no acknowledgement",
            None => "failed",
        };
        let name = format!("{} {}", self.file, self.control_id);
        let mut text = one_line(&format!("{}: {code}", name.trim_end()));
        if let Some(reason) = &self.reason {
            text += &format!(": {}", one_line(reason));
        }
        match &self.reply {
            Some(reply) if with_reply => format!("{text}\n{}", indented(reply)),
            _ => text,
        }
    }
}

/// The connector's hints name YAML keys, which are flags in this command.
fn with_flag_names(hint: String) -> String {
    let flags = [
        ("`address`", "--to"),
        ("`timeout`", "--timeout"),
        ("`tls`", "--tls"),
        ("`ca`", "--ca"),
        ("`cert`", "--cert"),
        ("`key`", "--key"),
        ("`serverName`", "--server-name"),
    ];
    (flags.iter()).fold(hint, |hint, (key, flag)| hint.replace(key, flag))
}

/// The receiver's own words, from whichever field its version puts them in.
fn reason_in(reply: &Payload) -> Option<String> {
    let document = Document::read(reply, &Reading::of(Format::Hl7v2)).ok()?;
    let paths = ["MSA-3", "ERR-8", "ERR-7", "ERR-3.2", "ERR-1.4.2"].into_iter();
    let mut texts = paths.filter_map(|path| Some(document.first(&path.parse().ok()?)));
    texts.find(|text| !text.is_empty())
}
