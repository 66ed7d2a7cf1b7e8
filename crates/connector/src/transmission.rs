//! What a sender sent at once, in a frame or a request, parted into its messages.

use std::borrow::Cow;

use crate::Incoming;
use pathways_format::{Acknowledgements, Charset, Part, Reading, own_acknowledgements};
use pathways_model::{Fault, Payload, Private, Stage};

/// A transmission is one commit, for which every other channel's senders wait.
const MAX_MESSAGES: usize = 100_000;

#[derive(Default)]
pub struct Transmission {
    pub messages: Vec<Incoming>,
    /// All that came, if it had the envelope of a batch.
    pub batch: Option<Payload>,
}

impl From<Incoming> for Transmission {
    fn from(message: Incoming) -> Self {
        Self {
            messages: vec![message],
            batch: None,
        }
    }
}

impl Transmission {
    /// All of it as one message, to be stored as failed.
    pub fn refused(whole: Incoming, fault: Fault) -> Self {
        Self::from(Incoming {
            refusal: Some(fault),
            ..whole
        })
    }

    /// The messages in a body or an uploaded file. It blocks for as long as that is large.
    pub fn of_body(whole: &Incoming, reading: &Reading) -> Self {
        let mut reading = Cow::Borrowed(reading);
        if let Some(declared) = whole.payload.charset.as_deref().and_then(Charset::named) {
            reading.to_mut().charset = Some(declared);
        }
        let parts = match pathways_format::split(whole.payload.content.0.clone(), &reading) {
            Ok(parts) => parts,
            Err(fault) => return Self::refused(whole.clone(), fault),
        };
        let acks = own_acknowledgements(reading.format);
        let is_batch = acks.is_some_and(|acks| acks.has_envelope(&whole.payload.content));
        if parts.is_empty() && !is_batch {
            return Self::refused(whole.clone(), refusal("empty", "the body holds no message"));
        }
        if parts.len() > MAX_MESSAGES {
            return Self::refused(whole.clone(), too_many());
        }
        let messages = parts.into_iter().map(|part| message_in(whole, part));
        Self {
            messages: messages.collect(),
            batch: is_batch.then(|| whole.payload.clone()),
        }
    }

    /// A frame is one message, byte for byte, unless it holds a batch or several headers.
    pub fn of_frame(whole: &Incoming, reading: &Reading) -> Self {
        let (Some(acks), None) = (own_acknowledgements(reading.format), &whole.refusal) else {
            return whole.clone().into();
        };
        let split = Self::of_body(whole, reading);
        let has_header = |message: &&Incoming| acks.has_header(&message.payload.content);
        let is_batch = match &split.messages[..] {
            _ if split.batch.is_some() => true,
            [only] => only.refusal.as_ref().is_some_and(|it| *it == too_many()),
            several => several.iter().filter(has_header).nth(1).is_some(),
        };
        if is_batch {
            return split;
        }
        whole.clone().into()
    }

    pub fn acknowledgements(&self) -> &'static dyn Acknowledgements {
        let first = self.payloads().chain(&self.batch).next();
        pathways_format::acknowledgements(first.map(|it| it.format).unwrap_or_default())
    }

    pub fn payloads(&self) -> impl Iterator<Item = &Payload> {
        self.messages.iter().map(|message| &message.payload)
    }

    /// Refuses the whole if it holds more messages than its source can take at once.
    pub fn within_limits(self, whole: Incoming, relays: bool) -> Self {
        match self.messages.len() {
            2.. if relays => {
                let hint = "a source with `respond` takes one message at a time";
                Self::refused(whole, refusal("several-messages", hint))
            }
            _ if self.is_overfull() => Self::refused(whole, too_many()),
            _ => self,
        }
    }

    /// The bytes of its messages.
    pub fn size(&self) -> usize {
        self.payloads().map(|each| each.content.len()).sum()
    }

    pub fn is_overfull(&self) -> bool {
        self.messages.len() > MAX_MESSAGES
    }
}

/// The character set that the sender named is stored with each message, for a replay to find.
fn message_in(whole: &Incoming, part: Part) -> Incoming {
    let (mut payload, mut origin) = (part.payload, whole.origin.0.clone());
    payload.charset = payload.charset.or_else(|| whole.payload.charset.clone());
    origin.row = part.row;
    Incoming {
        payload,
        origin: Private(origin),
        refusal: part.refusal,
        identity: None,
    }
}

fn too_many() -> Fault {
    let hint = format!("at most {MAX_MESSAGES} messages may come at once; send smaller pieces");
    refusal("too-many-messages", &hint)
}

fn refusal(code: &str, hint: &str) -> Fault {
    Fault::new(Stage::Source, code).with_hint(hint)
}
