//! The frames that the listener sends back for a frame.

use super::framing::{COMMITTED, END, NOT_COMMITTED, START, holds_frame_edge};
use crate::acknowledge::{Acknowledger, not_stored};
use crate::transmission::Transmission;
use pathways_format::Outcome;

/// A frame that was read, with the messages in it.
pub struct Received {
    pub transmission: Transmission,
    /// A sender that broke a frame off would take its answer for that of the next.
    pub awaits_answer: bool,
}

pub struct Answers {
    pub acknowledger: Acknowledger,
    /// Whether each frame gets the commit acknowledgement of MLLP release 2.
    pub commit_acks: bool,
}

impl Answers {
    /// There is an outcome for each message of the frames, in order.
    pub fn stored(&self, frames: &[Received], outcomes: Vec<Outcome>) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut outcomes = outcomes.into_iter().map(fit_for_a_frame);
        for frame in frames {
            let own = Vec::from_iter(outcomes.by_ref().take(frame.transmission.messages.len()));
            if !frame.awaits_answer {
                continue;
            }
            if self.commit_acks {
                append(&mut bytes, COMMITTED);
            }
            self.acknowledge(&mut bytes, frame, &own);
        }
        bytes
    }

    /// `None` if one of the frames may not be answered, so its sender would never learn of the loss.
    pub fn not_stored(&self, frames: &[Received]) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        for frame in frames.iter().filter(|frame| frame.awaits_answer) {
            if self.commit_acks {
                append(&mut bytes, NOT_COMMITTED);
            } else if self.acknowledger.can_ask_again(&frame.transmission) {
                let outcomes = vec![not_stored(); frame.transmission.messages.len()];
                self.acknowledge(&mut bytes, frame, &outcomes);
            } else {
                return None;
            }
        }
        Some(bytes)
    }

    fn acknowledge(&self, bytes: &mut Vec<u8>, frame: &Received, outcomes: &[Outcome]) {
        for answer in self.acknowledger.answers(&frame.transmission, outcomes) {
            append(bytes, &answer);
        }
    }
}

/// A reply that would break its frame gives way to an acknowledgement with the same verdict.
fn fit_for_a_frame(mut outcome: Outcome) -> Outcome {
    if (outcome.reply.take_if(|reply| holds_frame_edge(reply))).is_some() {
        let reason = "the reply does not fit an MLLP frame";
        outcome.reason.get_or_insert_with(|| reason.to_owned());
    }
    outcome
}

fn append(bytes: &mut Vec<u8>, content: &[u8]) {
    bytes.reserve(START.len() + content.len() + END.len());
    for piece in [START, content, END] {
        bytes.extend_from_slice(piece);
    }
}
