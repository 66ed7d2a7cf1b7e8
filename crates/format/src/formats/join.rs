//! What a format must provide for its outputs to be joined into one file or request.
//!
//! A batch may not fit in memory, so its outputs are gone through twice: each is admitted, and
//! later written as a piece between a head and a tail.

use std::borrow::Cow;

use jiff::ZonedDateTime;

use super::Reading;
use crate::Charset;
use crate::text::without_marks;
use pathways_model::{BatchId, Fault, Payload, Stage};

/// All that a batch's bytes depend on, apart from its outputs.
#[derive(Clone, Debug)]
pub struct JoinSettings {
    pub id: BatchId,
    pub closed_at: ZonedDateTime,
    /// The destination's `charset`. It must not be UTF-16.
    pub charset: Option<Charset>,
    /// Whether a server acts on it and answers, as opposed to its being a file.
    pub is_request: bool,
    /// Whether FHIR resources too are written one to a line.
    pub ndjson: bool,
}

/// Whether an output that is sound can be in this batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Joined,
    /// It is of another kind, and goes in a batch of that kind.
    OtherKind,
    /// It must go after the outputs so far, and so the batch ends before it.
    Full,
}

/// The outputs of one batch so far. Each is in the destination's character set, if that has one.
pub(crate) trait Join: Send + Sync {
    /// Changes nothing unless the output is joined. The first always is, unless it has a fault.
    fn admit(&mut self, output: &Payload) -> Result<Fit, Fault>;

    /// The bytes of an output that was admitted. `place` counts those from 0.
    fn piece(&self, place: usize, output: &Payload) -> Result<Vec<u8>, Fault>;

    fn head(&self) -> Vec<u8> {
        Vec::new()
    }

    fn tail(&self) -> Vec<u8> {
        Vec::new()
    }

    /// The set that all of its bytes are in, if there is one.
    fn charset(&self) -> Option<Charset>;

    /// Its file extension and media type, where they are not those of one message.
    fn kind(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    /// Whether a receiver that refuses it has kept no part of it.
    fn is_all_or_nothing(&self) -> bool {
        false
    }

    /// For each output of a request, the part of the reply that answers it, if any does. `None`
    /// if the reply is about the batch as a whole.
    fn part_reply(&self, _reply: &Payload) -> Option<Vec<Option<Payload>>> {
        None
    }
}

pub(crate) fn cannot_batch(why: impl std::fmt::Display) -> Fault {
    Fault::new(Stage::Delivery, "cannot-batch")
        .with_hint(format!("it was left out of its batch: {why}"))
}

/// An output's text, without a byte order mark.
pub(super) fn text_of(output: &Payload) -> Result<Cow<'_, str>, Fault> {
    Ok(match Reading::of(output.format).decode(output)?.0 {
        Cow::Borrowed(text) => without_marks(text).into(),
        Cow::Owned(text) => without_marks(&text).to_owned().into(),
    })
}

impl JoinSettings {
    /// The set of a format whose messages do not each name their own.
    pub(super) fn text_charset(&self) -> Charset {
        self.charset.unwrap_or(Charset::UTF_8)
    }

    pub(super) fn encode(&self, text: String) -> Result<Vec<u8>, Fault> {
        let charset = self.text_charset();
        charset.encode(text).ok_or_else(|| unencodable_in(charset))
    }
}

pub(crate) fn unencodable_in(charset: Charset) -> Fault {
    Fault::new(Stage::Delivery, "unencodable").with_hint(format!(
        "the output holds text that {charset} cannot hold; set the destination's `charset` \
         to UTF-8, or replace the text in a transform"
    ))
}
