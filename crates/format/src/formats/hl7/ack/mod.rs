//! Acknowledgements: which one a sender asks for, writing it, and reading a receiver's.

mod answers;
mod envelope;
mod errors;

use jiff::Timestamp;

use super::Header;
use super::header::{Version, split};
use super::lines::first_segment;
use crate::{Charset, Outcome, Verdict};
use pathways_model::AckCode;

/// Whether the message is itself a general acknowledgement.
pub fn is_acknowledgement(header: &Header) -> bool {
    (header.component(9, 1).trim_ascii()).eq_ignore_ascii_case(b"ACK")
}

/// The codes that the sender of this header expects for the verdict, in order.
///
/// With MSH-15 empty it is original mode. Otherwise the sender gets the commit acknowledgement if
/// MSH-15 asks for one, and the application acknowledgement if MSH-16 does. A refused commit ends
/// the exchange, and no application answers an acknowledgement.
pub fn all_expected(header: Option<&Header>, verdict: Verdict) -> Vec<AckCode> {
    let (commit, application) = codes_for(verdict);
    let asks = |field| asks(header?, field, verdict);
    let is_ack = header.is_some_and(is_acknowledgement);
    match (asks(15), asks(16)) {
        (Some(true), Some(true)) if verdict == Verdict::Accepted && !is_ack => {
            vec![commit, application]
        }
        (Some(true), _) => vec![commit],
        (None, _) | (_, Some(true)) if !is_ack => vec![application],
        _ => Vec::new(),
    }
}

/// The codes for a message that was committed, and that the application then refused. If the sender
/// wants no word from the application, the commit acknowledgement has to carry the refusal.
fn expected_for_rejection(header: &Header, verdict: Verdict) -> Vec<AckCode> {
    if asks(header, 16, verdict) != Some(true) || is_acknowledgement(header) {
        return all_expected(Some(header), verdict);
    }
    let asks_for_commit = asks(header, 15, Verdict::Accepted) == Some(true);
    let commit = asks_for_commit.then_some(AckCode::CA);
    let (_, application) = codes_for(verdict);
    commit.into_iter().chain([application]).collect()
}

/// That of the commit, and that of the application.
fn codes_for(verdict: Verdict) -> (AckCode, AckCode) {
    match verdict {
        Verdict::Accepted => (AckCode::CA, AckCode::AA),
        Verdict::Refused => (AckCode::CR, AckCode::AE),
        Verdict::Unavailable => (AckCode::CE, AckCode::AR),
    }
}

/// Whether MSH-15 or MSH-16 asks to hear this verdict; `None` if the field says nothing.
fn asks(header: &Header, field: usize, verdict: Verdict) -> Option<bool> {
    match header.field(field).trim_ascii() {
        b"AL" => Some(true),
        b"NE" => Some(false),
        b"SU" => Some(verdict == Verdict::Accepted),
        b"ER" => Some(verdict != Verdict::Accepted),
        _ => None,
    }
}

/// An acknowledgement in the delimiters, version and character set of the message that it answers.
/// Its own MSH-10 is the message's id, with the suffix.
fn written(code: AckCode, suffix: &str, header: Option<&Header>, outcome: &Outcome) -> Vec<u8> {
    let standard = Header::standard();
    let header = header.unwrap_or(standard);
    let version = header.version().unwrap_or([2, 5, 0]);
    let own_id = match outcome.id {
        Some(id) => format!("{id}{suffix}"),
        None => format!("N{}", rand::random::<u32>()),
    };
    // `ack: always` is for a sender that must hear of no error.
    let is_glossed_over = code.is_positive() && outcome.verdict != Verdict::Accepted;
    let reason = outcome.reason.as_deref().filter(|_| !is_glossed_over);
    let reason = reason.map(|reason| encoded(&as_value(reason, header), outcome.charset));
    // Version 2.7 withdrew MSA-3.
    let text = reason.as_deref().filter(|_| version < [2, 7, 0]);

    let mut bytes = msh(&own_id, header, standard, version);
    bytes.extend(msa(code, header, text, outcome.sequence_number));
    let error = reason.and_then(|reason| match &outcome.violations[..] {
        [] => err(code, header, &reason, version),
        violations => Some(errors::pointing_to(violations, header, version)),
    });
    bytes.extend(error.unwrap_or_default());
    bytes
}

fn msh(own_id: &str, header: &Header, standard: &Header, version: Version) -> Vec<u8> {
    let echo = |field: usize| match header.field(field) {
        [] => standard.field(field),
        given => given,
    };
    let (time, kind) = (time_of(Timestamp::now()), message_type(header, version));
    // From MSH-2 on: the receiver becomes the sender.
    let mut fields = vec![b"MSH", echo(2), echo(5), echo(6), echo(3), echo(4)];
    fields.extend([time.as_bytes(), b"", &kind, own_id.as_bytes()]);
    fields.extend([echo(11), echo(12), b"", b"", b"", b"", b"", echo(18)]);
    segment(&fields, header)
}

fn msa(code: AckCode, header: &Header, text: Option<&[u8]>, number: Option<i64>) -> Vec<u8> {
    let (code, text) = (code.to_string(), text.unwrap_or_default());
    let number = number.map(|number| number.to_string()).unwrap_or_default();
    let (code, number) = (code.as_bytes(), number.as_bytes());
    segment(&[b"MSA", code, header.control_id(), text, number], header)
}

/// ERR-1 held the error from version 2.2; ERR-3, ERR-4 and ERR-8 have since 2.5.
fn err(code: AckCode, header: &Header, reason: &[u8], version: Version) -> Option<Vec<u8>> {
    let (f, c) = (header.delimiters.field, header.delimiters.component);
    if version >= [2, 5, 0] {
        let severity = if code.is_positive() { 'W' } else { 'E' };
        let start =
            format!("ERR{f}{f}{f}207{c}Application error{c}HL70357{f}{severity}{f}{f}{f}{f}");
        return Some([start.as_bytes(), reason, b"\r"].concat());
    }
    let s = (header.delimiters.subcomponent).filter(|_| version >= [2, 2, 0])?;
    let (start, end) = (format!("ERR{f}{c}{c}{c}207{s}"), format!("{s}HL70357\r"));
    Some([start.as_bytes(), reason, end.as_bytes()].concat())
}

/// A character that the sender's set lacks becomes a question mark.
fn encoded(text: &str, charset: Option<Charset>) -> Vec<u8> {
    // The rest of an acknowledgement is never in UTF-16.
    let charset = charset.filter(|it| !it.is_wide()).unwrap_or(Charset::ASCII);
    let is_lacking = |c: char| !c.is_ascii() && charset.encode(c.into()).is_none();
    (charset.encode(text.replace(is_lacking, "?"))).unwrap_or_default()
}

fn time_of(at: Timestamp) -> String {
    at.strftime("%Y%m%d%H%M%S+0000").to_string()
}

/// MSH-9 gained the trigger in version 2.2, and the structure in 2.3.1.
fn message_type(header: &Header, version: Version) -> Vec<u8> {
    let components: &[&[u8]] = match header.component(9, 2) {
        trigger if version >= [2, 3, 1] => &[b"ACK", trigger, b"ACK"],
        trigger if version >= [2, 2, 0] && !trigger.is_empty() => &[b"ACK", trigger],
        _ => &[b"ACK"],
    };
    components.join(header.delimiters.component.to_string().as_bytes())
}

fn as_value(reason: &str, header: &Header) -> String {
    match header.delimiters.escape(reason) {
        Ok(escaped) => escaped.into_owned(),
        Err(_) => reason.replace(|c: char| !c.is_alphanumeric(), " "),
    }
}

/// Empty fields at the end are left out, but never the required MSA-2.
fn segment(fields: &[&[u8]], header: &Header) -> Vec<u8> {
    let last = fields.iter().rposition(|field| !field.is_empty());
    let required = if fields[0] == b"MSA" { 2 } else { 0 };
    let mut bytes =
        fields[..=last.unwrap_or(0).max(required)].join(&(header.delimiters.field as u8));
    bytes.push(b'\r');
    bytes
}

/// The reply with another control id in MSA-2; `None` if it has no MSA, or cannot hold that id.
fn with_msa_2(reply: &[u8], control_id: &[u8]) -> Option<Vec<u8>> {
    let separator = Header::read(reply)?.delimiters.field as u8;
    if control_id.contains(&separator) {
        return None;
    }
    let mut line_starts = memchr::memchr2_iter(b'\r', b'\n', reply).map(|end| end + 1);
    let start = line_starts.find(|&at| reply[at..].starts_with(&[b'M', b'S', b'A', separator]))?;
    let end = memchr::memchr2(b'\r', b'\n', &reply[start..]).map_or(reply.len(), |at| start + at);
    let mut fields = Vec::from_iter(reply[start..end].split(|&byte| byte == separator));
    fields.resize(fields.len().max(3), b"");
    fields[2] = control_id;
    Some([&reply[..start], &fields.join(&separator), &reply[end..]].concat())
}

/// What a receiver's MSA segment says.
#[derive(Clone, PartialEq, Eq)]
pub struct Reply {
    pub code: AckCode,
    /// MSA-2, as it was encoded.
    pub control_id: Vec<u8>,
}

impl Reply {
    /// Every acknowledgement in an answer, which may be a batch.
    pub fn read_all(answer: &[u8]) -> Vec<Self> {
        let line_starts = memchr::memchr2_iter(b'\r', b'\n', answer).map(|end| end + 1);
        let headers = line_starts.filter(|&at| answer[at..].starts_with(b"MSH"));
        let edges = Vec::from_iter([0].into_iter().chain(headers).chain([answer.len()]));
        let messages = edges.windows(2).map(|edge| &answer[edge[0]..edge[1]]);
        messages.filter_map(Self::read).collect()
    }

    /// `None` unless the bytes have a header and an MSA segment with a known code.
    pub fn read(reply: &[u8]) -> Option<Self> {
        let separator = Header::read(reply)?.delimiters.field;
        let lines = reply[first_segment(reply)..].split(|byte| matches!(byte, b'\r' | b'\n'));
        let mut segments = lines.map(|line| split(line, Some(separator)));
        let mut msa = segments.find_map(|mut it| (it.next()? == b"MSA").then_some(it))?;
        let code = str::from_utf8(msa.next()?).ok()?.trim();
        Some(Self {
            code: code.to_ascii_uppercase().parse().ok()?,
            control_id: msa.next().unwrap_or_default().trim_ascii().to_vec(),
        })
    }
}
