//! Joining outputs into a batch, whatever their format. The first output decides that.

use jiff::ZonedDateTime;

use crate::formats::{Join, cannot_batch, syntax_of};
use crate::{Charset, Fit, JoinSettings, Reading, properties, transcode};
use pathways_model::{BatchId, Content, Fault, Format, Payload, Stage};

/// A batch of one output or more.
pub struct Joiner {
    format: Format,
    /// The destination's.
    charset: Option<Charset>,
    join: Box<dyn Join>,
}

/// Whether outputs in this format can be joined.
pub fn can_be_joined(format: Format) -> bool {
    let any = JoinSettings {
        id: BatchId(0),
        closed_at: ZonedDateTime::default(),
        charset: None,
        is_request: false,
        ndjson: false,
    };
    syntax_of(format).join(&any).is_some()
}

impl Joiner {
    /// A batch of one output.
    pub fn new(settings: &JoinSettings, first: &Payload) -> Result<Self, Fault> {
        let format = first.format;
        let join = syntax_of(format).join(settings).ok_or_else(|| {
            cannot_batch(format_args!(
                "{format} outputs cannot be joined; send them to a destination without `batch`"
            ))
        })?;
        let mut joiner = Self {
            format,
            charset: settings.charset,
            join,
        };
        joiner.admit(first)?;
        Ok(joiner)
    }

    /// A fault is that output's alone, and leaves the batch as it was.
    pub fn admit(&mut self, output: &Payload) -> Result<Fit, Fault> {
        if output.format != self.format {
            return Ok(Fit::OtherKind);
        }
        let admitted = self.converted(output).and_then(|it| self.join.admit(&it));
        admitted.map_err(|fault| match fault.summary.stage {
            Stage::Delivery => fault,
            _ => cannot_batch(fault.reason()),
        })
    }

    pub fn head(&self) -> Vec<u8> {
        self.join.head()
    }

    /// The bytes of an output that was admitted. `place` counts those from 0.
    pub fn piece(&self, place: usize, output: &Payload) -> Result<Vec<u8>, Fault> {
        self.join.piece(place, &self.converted(output)?)
    }

    /// In the destination's character set, and never in UTF-16, which cannot be joined as bytes.
    fn converted(&self, output: &Payload) -> Result<Payload, Fault> {
        let is_wide = Reading::of(self.format).charset(output)?.is_wide();
        match self.charset.or(is_wide.then_some(Charset::UTF_8)) {
            Some(charset) => transcode(output, charset),
            None => Ok(output.clone()),
        }
    }

    pub fn tail(&self) -> Vec<u8> {
        self.join.tail()
    }

    /// The batch's bytes, with what it takes to read them.
    pub fn payload(&self, bytes: Vec<u8>) -> Payload {
        Payload {
            content: Content::new(bytes),
            format: self.format,
            charset: (self.join.charset().map(Charset::name)).map(str::to_owned),
        }
    }

    /// Its file extension and its media type.
    pub fn kind(&self) -> (&'static str, &'static str) {
        let of_one = properties(self.format);
        let kind = self.join.kind();
        kind.unwrap_or((of_one.extension, of_one.media_type))
    }

    /// Whether a receiver that refuses it has kept no part of it.
    pub fn is_all_or_nothing(&self) -> bool {
        self.join.is_all_or_nothing()
    }

    /// For each output of a request, the part of the reply that answers it, if any does. `None`
    /// if the reply is about the batch as a whole.
    pub fn part_reply(&self, reply: &Payload) -> Option<Vec<Option<Payload>>> {
        self.join.part_reply(reply)
    }
}
