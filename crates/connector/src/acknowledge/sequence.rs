//! The receiver's side of the sequence number protocol of HL7 chapter 2: MSH-13 and MSA-4.
//!
//! Many senders fill MSH-13 without following the protocol. Numbers are therefore enforced only
//! for a sender that has started its link, with a bare header numbered 0 or -1.

use tokio::sync::Mutex;

use super::outcome;
use crate::transmission::Transmission;
use crate::{Checkpoint, Incoming, Intake, Unavailable};
use pathways_format::hl7::{Header, ack};
use pathways_format::{Outcome, Verdict};
use pathways_model::{Fault, Format, Private, Stage};

/// Asks which number is expected.
const START: i64 = 0;
/// In MSH-13 it has the last number forgotten, and in MSA-4 it says that any number will do.
const ANY: i64 = -1;
/// MSH-13 has at most 15 digits.
const HIGHEST: i64 = 999_999_999_999_999;

/// A message with a number in MSH-13.
pub struct Numbered<'a> {
    message: &'a Incoming,
    number: i64,
    /// Names the two applications, as the key of their checkpoint.
    link: Vec<u8>,
}

impl<'a> Numbered<'a> {
    pub fn find(transmission: &'a Transmission) -> Option<Self> {
        let [message] = &transmission.messages[..] else {
            return None;
        };
        let is_whole = message.refusal.is_none() && transmission.batch.is_none();
        if !is_whole || message.payload.format != Format::Hl7v2 {
            return None;
        }
        let header = Header::read(&message.payload.content)?;
        let number = str::from_utf8(header.field(13)).ok()?.trim().parse().ok()?;
        let applications = [3, 4, 5, 6].map(|field| header.field(field));
        let counts = (ANY..=HIGHEST).contains(&number) && !ack::is_acknowledgement(&header);
        counts.then(|| Self {
            message,
            number,
            link: [&b"sequence\r"[..], &applications.join(&b'\r')].concat(),
        })
    }

    /// Such a header only manages the link, and is no message.
    fn starts_link(&self) -> bool {
        let text = self.message.payload.content.trim_ascii();
        self.number <= START && memchr::memchr2(b'\r', b'\n', text).is_none()
    }

    fn checkpoint(&self, link: Link) -> Option<Checkpoint> {
        Some(Checkpoint {
            key: Private(self.link.clone()),
            position: link.last.unwrap_or(0) * 2 + i64::from(link.is_started),
        })
    }
}

/// What is known of one sender. It is committed with each of its messages.
#[derive(Clone, Copy, Default)]
struct Link {
    is_started: bool,
    last: Option<i64>,
}

impl Link {
    fn at(position: i64) -> Self {
        Self {
            is_started: position % 2 == 1,
            last: Some(position / 2).filter(|&last| last > 0),
        }
    }

    fn expected(self) -> i64 {
        self.last.map_or(ANY, |last| last + 1)
    }

    fn turns_away(self, number: i64) -> bool {
        self.is_started && number > START && ![ANY, number].contains(&self.expected())
    }

    fn after(self, numbered: &Numbered) -> Self {
        Self {
            is_started: self.is_started || numbered.starts_link(),
            last: match numbered.number {
                START => self.last,
                ANY => None,
                number => Some(number),
            },
        }
    }
}

impl Numbered<'_> {
    /// `turn` keeps a sender that reconnects and repeats a message from overtaking its first copy.
    pub async fn store(
        &self,
        intake: &dyn Intake,
        turn: &Mutex<()>,
    ) -> Result<Outcome, Unavailable> {
        let turn = turn.lock().await;
        let position = intake.position(&self.link).await?;
        let link = position.map(Link::at).unwrap_or_default();
        if link.turns_away(self.number) {
            return self.refuse(intake, link.expected()).await;
        }
        let link = link.after(self);
        let _turn = link.is_started.then_some(turn);

        let messages = Vec::from_iter((!self.starts_link()).then(|| self.message.clone()));
        let mut receipts = intake.accept(messages, self.checkpoint(link)).await?;
        let mut outcome = match receipts.pop() {
            Some(receipt) => outcome::of(receipt, self.message),
            None => Outcome::accepted(None),
        };
        if outcome.verdict != Verdict::Accepted {
            // The sender may mend this message or go on to the next, so either number will do.
            let open = Link { last: None, ..link };
            intake.accept(Vec::new(), self.checkpoint(open)).await?;
        }
        outcome.sequence_number = Some(match self.number {
            START | ANY => link.expected(),
            number => number,
        });
        Ok(outcome)
    }

    /// The protocol has the sender hear AR or CE, with the number that is expected.
    async fn refuse(&self, intake: &dyn Intake, expected: i64) -> Result<Outcome, Unavailable> {
        let hint = match self.number < expected {
            true => "the sequence number in MSH-13 was already taken, so this is a repeat",
            false => {
                "the sequence number in MSH-13 skips some, so messages before this are missing"
            }
        };
        let hint = format!("{hint}; the sender must go on from MSA-4, or send -1 to start afresh");
        let refused = Incoming {
            refusal: Some(Fault::new(Stage::Source, "out-of-sequence").with_hint(hint)),
            ..self.message.clone()
        };
        let receipt = intake.accept(vec![refused], None).await?.pop();
        Ok(Outcome {
            verdict: Verdict::Unavailable,
            sequence_number: Some(expected),
            ..outcome::of(receipt.ok_or(Unavailable)?, self.message)
        })
    }
}
