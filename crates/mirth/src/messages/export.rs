//! Reads the messages of an export, one at a time.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};

use encoding_rs::Encoding;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::values::{entries, fields, source_map};
use super::{Case, Delivery, Outcome};
use crate::xml::{self, Element};

pub const BASE64: &str = "base64";

/// An export holds about ten copies of a message's content.
const MAX_MESSAGE_SIZE: u64 = 512 << 20;

const NOT_AN_EXPORT: &str = "is not a message export; in Mirth's message browser choose Export \
    Results, with the content \"XML serialized message\"";

/// Why a message gives no case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unusable {
    Encrypted,
    WithoutContent,
    Unfinished,
    Repeated,
    UnknownChannel,
}

impl Unusable {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Encrypted => "the content is encrypted; export it again without Encrypt",
            Self::WithoutContent => {
                "Mirth did not keep what it received or sent; set the channel's message storage to \
                 Production, have it keep content, and export later messages"
            }
            Self::Unfinished => "Mirth had not finished with it",
            Self::Repeated => "it was reprocessed or imported, perhaps for only some destinations",
            Self::UnknownChannel => "its channel is not in this project; import that first",
        }
    }
}

pub struct ExportedMessage(Element);

/// Calls `visit` for each message of a file. An error is in words that follow the file's name.
///
/// Mirth writes the file in its server's character set, and does not say which that is.
pub fn read(
    mut input: impl BufRead,
    charset: Option<&str>,
    visit: &mut dyn FnMut(ExportedMessage) -> Result<(), String>,
) -> Result<(), String> {
    let encoding = charset.and_then(|name| Encoding::for_label(name.as_bytes()));
    let mut count = 0;
    loop {
        let bytes = next_document(&mut input)?;
        if bytes.trim_ascii().is_empty() {
            return Ok(());
        }
        let roots = parse(&bytes, encoding).map_err(|why| match count {
            0 => why,
            _ => format!("has {count} whole messages, and what follows them {why}"),
        })?;
        for root in roots {
            let messages = match root.name.as_str() {
                "list" => root.children,
                _ => vec![root],
            };
            for message in messages {
                if message.child("connectorMessages").is_none() {
                    return Err(NOT_AN_EXPORT.to_owned());
                }
                visit(ExportedMessage(message))?;
                count += 1;
            }
        }
    }
}

/// Only a root's end tag starts a line, since Mirth indents the others and escapes content.
fn next_document(input: &mut impl BufRead) -> Result<Vec<u8>, String> {
    let mut limited = input.take(MAX_MESSAGE_SIZE);
    let mut bytes = Vec::new();
    loop {
        let start = bytes.len();
        let length = (limited.read_until(b'\n', &mut bytes))
            .map_err(|error| format!("cannot be read: {error}"))?;
        if limited.limit() == 0 {
            return Err("holds a message of over 512MiB; export the others".to_owned());
        }
        if length == 0 || bytes[start..].trim_ascii_end() == b"</message>" {
            return Ok(bytes);
        }
    }
}

fn parse(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Vec<Element>, String> {
    let is_unicode = Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok();
    let first = bytes.trim_ascii_start().first();
    match encoding {
        _ if first.is_some_and(u8::is_ascii_alphanumeric) => Err(NOT_AN_EXPORT.to_owned()),
        _ if is_unicode => xml::parse_all(bytes),
        Some(encoding) => xml::parse_all(encoding.decode(bytes).0.as_bytes()),
        None => Err(
            "is not in UTF-8; give the character set of Mirth's server, as in \
            --charset windows-1252"
                .to_owned(),
        ),
    }
}

impl ExportedMessage {
    pub fn channel_id(&self) -> &str {
        self.0.text_of("channelId")
    }

    fn connectors(&self) -> impl Iterator<Item = &Element> {
        let entries = self.0.items_of("connectorMessages").iter();
        entries.filter_map(|entry| entry.child("connectorMessage"))
    }

    fn connector(&self, id: u64) -> Option<&Element> {
        (self.connectors()).find(|it| it.text_of("metaDataId").parse() == Ok(id))
    }

    /// `destinations` has the name of each destination in Pathways, by its id in Mirth.
    pub fn case(&self, destinations: &BTreeMap<u64, String>) -> Result<Case, Unusable> {
        let source = self.connector(0).ok_or(Unusable::WithoutContent)?;
        let raw = content(source, "raw")?.ok_or(Unusable::WithoutContent)?;
        let map = source_map(source.child("sourceMapContent"));
        if map.values.contains_key("reprocessed") || self.0.child("importId").is_some() {
            return Err(Unusable::Repeated);
        }
        if self.0.text_of("processed") != "true" {
            return Err(Unusable::Unfinished);
        }
        let received_at = times(&self.0).min().ok_or(Unusable::WithoutContent)?;
        let named =
            |(id, name): (&u64, &String)| Ok((name.clone(), delivery(self.connector(*id))?));
        Ok(Case {
            id: (self.0.text_of("messageId").parse()).or(Err(Unusable::WithoutContent))?,
            received_at,
            finished_at: self
                .connectors()
                .flat_map(times)
                .fold(received_at, Ord::max),
            raw: raw.to_owned(),
            source: map,
            failed: source.text_of("status") == "ERROR",
            destinations: destinations.iter().map(named).collect::<Result<_, _>>()?,
            response: response_text(source)?,
        })
    }
}

fn times(element: &Element) -> impl Iterator<Item = Timestamp> {
    let dates = ["receivedDate", "sendDate", "responseDate"].into_iter();
    dates.filter_map(|name| {
        let milliseconds = element.child(name)?.text_of("time").parse().ok()?;
        Timestamp::from_millisecond(milliseconds).ok()
    })
}

fn content<'a>(connector: &'a Element, kind: &str) -> Result<Option<&'a str>, Unusable> {
    match connector.child(kind) {
        Some(stored) if stored.text_of("encrypted") == "true" => Err(Unusable::Encrypted),
        stored => Ok(stored.map(|it| it.text_of("content"))),
    }
}

/// Content that is itself a serialized object.
fn object(connector: &Element, kind: &str) -> Result<Option<Element>, Unusable> {
    Ok(content(connector, kind)?.and_then(|text| xml::parse(text.as_bytes()).ok()))
}

fn response_text(connector: &Element) -> Result<Option<String>, Unusable> {
    Ok(object(connector, "response")?.map(|it| it.text_of("message").to_owned()))
}

fn delivery(connector: Option<&Element>) -> Result<Delivery, Unusable> {
    let without_output = |outcome| Delivery {
        outcome,
        body: None,
        encoding: None,
        reply: None,
    };
    // A destination that was removed from the set leaves no trace.
    let Some(connector) = connector else {
        return Ok(without_output(Outcome::Filtered));
    };
    let (outcome, sent) = match (connector.text_of("status"), object(connector, "sent")?) {
        ("FILTERED", None) => return Ok(without_output(Outcome::Filtered)),
        ("ERROR", None) => return Ok(without_output(Outcome::Failed)),
        ("SENT", None) => return Err(Unusable::WithoutContent),
        (_, None) => return Err(Unusable::Unfinished),
        ("ERROR", Some(sent)) => (Outcome::Refused, sent),
        (_, Some(sent)) => (Outcome::Sent, sent),
    };
    let (body, encoding) = match sent.child("script") {
        Some(_) => (content(connector, "encoded")?.map(str::to_owned), None),
        None => body_in(&sent),
    };
    Ok(Delivery {
        outcome,
        body,
        encoding,
        reply: reply(connector)?,
    })
}

/// What Mirth keeps as sent is the connector's settings, with their templates filled.
fn body_in(sent: &Element) -> (Option<String>, Option<String>) {
    let has_no_body = matches!(sent.text_of("method"), "get" | "delete")
        || sent
            .text_of("contentType")
            .contains("x-www-form-urlencoded");
    let names = ["template", "channelTemplate", "content", "envelope", "body"];
    let template = names.into_iter().find_map(|name| sent.child(name));
    let Some(template) = template.filter(|_| !has_no_body) else {
        return (None, None);
    };
    if [sent.text_of("binary"), sent.text_of("dataTypeBinary")].contains(&"true") {
        let digits = template.text.split_whitespace().collect();
        return (Some(digits), Some(BASE64.to_owned()));
    }
    let charset = sent.child("charsetEncoding").or(sent.child("charset"));
    let charset = charset.filter(|it| it.text != "DEFAULT_ENCODING");
    (
        Some(template.text.clone()),
        charset.map(|it| it.text.clone()),
    )
}

fn reply(connector: &Element) -> Result<Option<Value>, Unusable> {
    let Some(body) = response_text(connector)? else {
        return Ok(None);
    };
    let mut reply = Map::new();
    for (key, value) in entries(connector.child("connectorMapContent")) {
        if key == "responseStatusLine" {
            let status = value.text.split(' ').nth(1).map(str::parse::<u16>);
            reply.insert("status".to_owned(), json!(status.and_then(Result::ok)));
        } else if key == "responseHeaders" {
            reply.insert(
                "headers".to_owned(),
                json!(BTreeMap::from_iter(fields(value))),
            );
        }
    }
    let code = body
        .split(['\r', '\n'])
        .find_map(|it| it.strip_prefix("MSA")?.get(1..3));
    if let Some(code) = code.filter(|it| it.parse::<pathways_model::AckCode>().is_ok()) {
        reply.insert("code".to_owned(), json!(code));
    }
    if reply.is_empty() && body.is_empty() {
        return Ok(None);
    }
    reply.insert("body".to_owned(), json!(body));
    Ok(Some(reply.into()))
}
