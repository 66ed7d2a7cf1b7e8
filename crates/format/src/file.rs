//! A stored message as a file that its channel reads as the same message.

use bytes::Bytes;

use crate::text::BOM;
use crate::{Charset, Reading, properties, transcode};
use pathways_model::Payload;

/// The bytes as they were received, unless a file would lose what it takes to read them: a character
/// set that the sender named apart from the message, or the layout that a CSV had before it was split.
pub fn as_file(payload: &Payload, reading: &Reading) -> Bytes {
    let rewritten = match &payload.charset {
        None => None,
        Some(_) if properties(payload.format).has_columns => table(payload, reading),
        Some(_) => in_assumed_charset(payload, reading),
    };
    rewritten.unwrap_or_else(|| payload.content.0.clone())
}

fn in_assumed_charset(payload: &Payload, reading: &Reading) -> Option<Bytes> {
    let bare = Payload::new(payload.content.clone(), payload.format);
    let (text, _) = reading.decode(payload).ok()?;
    if reading.decode(&bare).is_ok_and(|(read, _)| read == text) {
        return None;
    }
    let utf8 = transcode(payload, Charset::UTF_8).ok()?;
    Some(marked(&utf8.content, reading))
}

fn table(payload: &Payload, reading: &Reading) -> Option<Bytes> {
    let above = "\r\n".repeat(reading.csv.skip_rows.unwrap_or(0).min(1000));
    let mut bytes = above.into_bytes();
    let Some(separator) = reading.csv.separator else {
        bytes.extend_from_slice(&payload.content);
        return Some(marked(&bytes, reading));
    };
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.delimiter(separator.0).from_writer(bytes);
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).from_reader(&payload.content[..]);
    for row in reader.into_byte_records() {
        writer.write_byte_record(&row.ok()?).ok()?;
    }
    Some(marked(&writer.into_inner().ok()?, reading))
}

/// UTF-8, with a byte order mark if the channel would assume another set.
fn marked(utf8: &[u8], reading: &Reading) -> Bytes {
    let assumed = reading.charset.or(reading.default_charset);
    match assumed.is_some_and(|charset| charset != Charset::UTF_8) {
        true => [BOM.to_string().as_bytes(), utf8].concat().into(),
        false => Bytes::copy_from_slice(utf8),
    }
}
