//! Which acknowledgements a sender of HL7 is given, and in which frames.

use bytes::Bytes;

use super::envelope::Envelope;
use super::{Reply, all_expected, expected_for_rejection, is_acknowledgement, with_msa_2, written};
use crate::formats::hl7::{Header, Hl7, with_cr_endings};
use crate::{Acknowledge, Acknowledgements, Outcome, Sent, Verdict};
use pathways_model::{AckCode, Private};

impl Acknowledgements for Hl7 {
    fn has_header(&self, message: &[u8]) -> bool {
        Header::read(message).is_some()
    }

    fn has_envelope(&self, transmission: &[u8]) -> bool {
        Envelope::read(transmission).is_some()
    }

    fn is_acknowledgement(&self, message: &[u8]) -> bool {
        Header::read(message).is_some_and(|header| is_acknowledgement(&header))
    }

    /// These are the names that "HL7 over HTTP" and its users give to delimited HL7.
    fn is_asked_for_by(&self, media_type: &str) -> bool {
        let name = media_type.strip_prefix("x-").unwrap_or(media_type);
        matches!(name, "application/hl7-v2" | "application/hl7-v2+er7")
    }

    /// The commit acknowledgements come first, and then those of the application.
    fn answers(&self, batch: Option<&[u8]>, sent: &[Sent], setting: Acknowledge) -> Vec<Vec<u8>> {
        let envelope = batch.and_then(Envelope::read);
        let (mut rounds, mut comment) = ([Vec::new(), Vec::new()], None);
        let mut is_owed_an_empty_batch = envelope.is_some() && setting != Acknowledge::Never;
        let is_batch = sent.len() > 1 || envelope.is_some();
        for (message, outcome) in sent {
            let header = Header::read(&message.content);
            // A refusal that names no message would be taken for that of the whole batch.
            if header.is_none() && is_batch {
                comment = comment.or(outcome.reason.as_deref());
                continue;
            }
            is_owed_an_empty_batch = false;
            let own = match is_batch && outcome.reply.is_some() {
                true => acks(header.as_ref(), &fit_for_a_batch(outcome), setting),
                false => acks(header.as_ref(), outcome, setting),
            };
            (rounds.iter_mut().zip(own)).for_each(|(round, ack)| round.push(ack));
        }
        let count = rounds.iter().filter(|acks| !acks.is_empty()).count();
        let answer = |acks: &Vec<Vec<u8>>| match &envelope {
            Some(envelope) => envelope.around(acks, comment.unwrap_or_default()),
            None => acks.concat(),
        };
        let rounds = rounds.iter().take(count.max(is_owed_an_empty_batch.into()));
        rounds.map(answer).collect()
    }

    /// Puts the control id that the sender used into MSA-2, even if a transform changed MSH-10.
    fn readdressed(&self, reply: &[u8], sent: &[u8], received: &[u8]) -> Option<Vec<u8>> {
        let (received, msa) = (Header::read(received)?, Reply::read(reply)?);
        let names = |header: &Header| header.control_id().trim_ascii() == msa.control_id;
        let is_ours = msa.control_id.is_empty() || Header::read(sent).as_ref().is_none_or(names);
        (is_ours && !names(&received)).then(|| with_msa_2(reply, received.control_id()))?
    }

    fn with_wire_endings(&self, message: &Bytes) -> Bytes {
        with_cr_endings(message)
    }
}

/// A reply among others must be a message, and end its last segment.
fn fit_for_a_batch(outcome: &Outcome) -> Outcome {
    let ended = |reply: &[u8]| [reply.strip_suffix(b"\r").unwrap_or(reply), b"\r"].concat();
    let reply = outcome
        .reply
        .as_ref()
        .filter(|it| Header::read(it).is_some());
    Outcome {
        reply: reply.map(|reply| Private(ended(reply).into())),
        ..outcome.clone()
    }
}

fn acks(header: Option<&Header>, outcome: &Outcome, setting: Acknowledge) -> Vec<Vec<u8>> {
    let Some(reply) = &outcome.reply else {
        let codes = match header {
            Some(header) if outcome.is_rejected && setting == Acknowledge::Auto => {
                expected_for_rejection(header, outcome.verdict)
            }
            _ => codes(header, outcome.verdict, setting),
        };
        let ack = |(code, suffix)| written(code, suffix, header, outcome);
        return codes.into_iter().zip(["", "A"]).map(ack).collect();
    };
    let is_commit = |reply: Reply| matches!(reply.code, AckCode::CA | AckCode::CE | AckCode::CR);
    let asks_for_both = codes(header, Verdict::Accepted, setting).len() == 2;
    if asks_for_both && !Reply::read(reply).is_some_and(is_commit) {
        let stored = Outcome::accepted(outcome.id);
        return vec![written(AckCode::CA, "", header, &stored), reply.to_vec()];
    }
    vec![reply.to_vec()]
}

fn codes(header: Option<&Header>, verdict: Verdict, setting: Acknowledge) -> Vec<AckCode> {
    let is_ack = header.is_some_and(is_acknowledgement);
    let asked = all_expected(header, verdict);
    match setting {
        Acknowledge::Auto => asked,
        Acknowledge::Never => Vec::new(),
        Acknowledge::Always if !is_ack && verdict == Verdict::Unavailable => vec![AckCode::AR],
        Acknowledge::Always if !is_ack => vec![AckCode::AA],
        Acknowledge::AsResponse if !is_ack && asked.is_empty() => all_expected(None, verdict),
        _ => asked.into_iter().take(1).collect(),
    }
}
