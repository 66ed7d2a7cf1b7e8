//! What became of a message, in the terms in which an acknowledgement can say it.

use bytes::Bytes;

use crate::{Disposition, Incoming, Receipt, Relayed, Scripted, Unavailable};
use pathways_format::{Outcome, Verdict, acknowledgements};
use pathways_model::{AckCode, Answer, Private};

pub fn not_stored() -> Outcome {
    Outcome::default().with(Verdict::Unavailable, &Unavailable.to_string())
}

pub fn outcomes<'a>(
    receipts: Vec<Receipt>,
    messages: impl IntoIterator<Item = &'a Incoming>,
) -> Vec<Outcome> {
    let pairs = receipts.into_iter().zip(messages);
    Vec::from_iter(pairs.map(|(receipt, message)| of(receipt, message)))
}

pub fn of(receipt: Receipt, message: &Incoming) -> Outcome {
    let stored = Outcome::accepted(Some(receipt.id));
    match receipt.disposition {
        Disposition::Accepted => stored,
        Disposition::Refused(fault) => Outcome {
            is_rejected: !fault.violations.is_empty(),
            violations: fault.violations.clone(),
            ..stored.with(Verdict::Refused, fault.reason())
        },
        Disposition::Unanswered(fault) | Disposition::GivenUp(fault) => {
            stored.with(Verdict::Unavailable, fault.reason())
        }
        Disposition::Scripted(said) => scripted(stored, *said),
        Disposition::Replied(relayed) => Outcome {
            reply: readable_reply(&relayed, message).map(Private),
            ..judged(stored, &relayed)
        },
    }
}

fn scripted(mut outcome: Outcome, said: Scripted) -> Outcome {
    if let Some(rejection) = said.rejection {
        let code = rejection.code.unwrap_or(AckCode::AE);
        outcome = outcome.with(verdict_of(Answer::Ack(code)), &rejection.reason);
        (outcome.is_rejected, outcome.charset) = (true, said.charset);
    }
    let body = said.response.map(|response| response.body.content.0);
    outcome.reply = body.filter(|body| !body.is_empty()).map(Private);
    outcome
}

fn verdict_of(refusal: Answer) -> Verdict {
    match refusal.is_temporary() {
        true => Verdict::Unavailable,
        false => Verdict::Refused,
    }
}

fn judged(stored: Outcome, relayed: &Relayed) -> Outcome {
    let answer = match (relayed.is_delivered, relayed.answer) {
        (false, Some(answer)) => answer,
        _ if relayed.body.is_none() => return stored.with(Verdict::Accepted, Relayed::BODY_LOST),
        _ => return stored,
    };
    let reason = match (answer, relayed.status) {
        (Answer::Status(judged_as), Some(status)) if judged_as != status => format!(
            "the receiver answered {status}, but refused the message in the body of its reply"
        ),
        _ => format!("the receiver answered {answer}"),
    };
    stored.with(verdict_of(answer), &reason)
}

/// A sender can read only its own format, and an HTTP body alone tells nobody of an error.
fn readable_reply(relayed: &Relayed, message: &Incoming) -> Option<Bytes> {
    let body = &relayed.body.as_ref()?.content.0;
    let acks = acknowledgements(message.payload.format);
    if acks.has_header(body) {
        return Some(acks.with_wire_endings(body));
    }
    let is_wanted = relayed.status.is_none() || !acks.has_header(&message.payload.content);
    (is_wanted && relayed.is_delivered && !body.is_empty()).then(|| body.clone())
}
