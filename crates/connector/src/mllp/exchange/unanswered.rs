//! The messages on one connection that count as delivered, and that its receiver may yet refuse.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{Request, with_reply};
use crate::network::Address;
use pathways_format::hl7::ack::Reply;
use pathways_model::{Answer, Ending, EventId, LateRefusal, MessageId};

/// How often at most a connection logs a refusal that it cannot credit to a message.
const BETWEEN_WARNINGS: Duration = Duration::from_secs(30);
/// A connection is replaced rather than remember more.
const MAX_UNANSWERED: usize = 20_000;

/// What all connections to one receiver learn of it.
pub struct Receiver {
    pub address: Address,
    /// Those that are yet to be recorded.
    pub late_refusals: Mutex<Vec<LateRefusal>>,
    /// Tells of a new refusal, or of a connection that has become idle and may bring one.
    pub changed: Notify,
    /// Whether it has left MSA-2 empty, so that two messages must not await an answer at once.
    omits_control_id: AtomicBool,
}

impl Receiver {
    pub fn at(address: Address) -> Self {
        Self {
            address,
            late_refusals: Mutex::default(),
            changed: Notify::new(),
            omits_control_id: AtomicBool::new(false),
        }
    }

    pub(super) fn note_empty_control_id(&self) {
        self.omits_control_id.store(true, Ordering::Relaxed);
    }
}

pub(super) struct Unanswered {
    receiver: Arc<Receiver>,
    /// By control id. The output is missing once it is refused, or if two have shared the id.
    outputs: HashMap<Vec<u8>, Option<(MessageId, EventId)>>,
    /// The last control id, for a receiver that acknowledges twice.
    previous: Option<Vec<u8>>,
    warned_at: Option<Instant>,
}

impl Unanswered {
    pub fn new(receiver: Arc<Receiver>) -> Self {
        Self {
            receiver,
            outputs: HashMap::new(),
            previous: None,
            warned_at: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.outputs.len() >= MAX_UNANSWERED
    }

    pub fn awaits_reply_to(&self, control_id: &[u8]) -> bool {
        self.outputs.contains_key(control_id) || self.previous.as_deref() == Some(control_id)
    }

    /// Whether an answer to an earlier message could pass for the answer to this one.
    pub fn could_be_taken_for(&self, request: &Request) -> bool {
        let Some(control_id) = &request.control_id else {
            return !self.is_empty();
        };
        let is_unnamed = self.receiver.omits_control_id.load(Ordering::Relaxed);
        self.awaits_reply_to(control_id) || (is_unnamed && !self.is_empty())
    }

    pub fn note_sent(&mut self, request: &Request, may_be_answered: bool) {
        self.previous.clone_from(&request.control_id);
        let Some(control_id) = request.control_id.clone().filter(|_| may_be_answered) else {
            return;
        };
        match self.outputs.entry(control_id) {
            Entry::Vacant(entry) => *entry.insert(None) = request.output.clone(),
            Entry::Occupied(mut shared) => *shared.get_mut() = None,
        }
    }

    /// Takes in an acknowledgement that no send waits for. `content` is the frame that held it.
    pub fn note_reply(&mut self, reply: &Reply, content: &[u8]) {
        if reply.code.is_positive() {
            return;
        }
        let output = if reply.control_id.is_empty() && self.outputs.len() == 1 {
            self.outputs.values_mut().next()
        } else {
            self.outputs.get_mut(&reply.control_id)
        };
        if let Some((message, event_id)) = output.and_then(Option::take) {
            let mut refusals = self.receiver.late_refusals.lock();
            if refusals.len() < MAX_UNANSWERED {
                let sent = with_reply(Ending::Answered(Answer::Ack(reply.code)), content);
                refusals.push(LateRefusal {
                    message,
                    event_id,
                    sent,
                });
                return self.receiver.changed.notify_one();
            }
        }
        if (self.warned_at).is_none_or(|at| at.elapsed() > BETWEEN_WARNINGS) {
            self.warned_at = Some(Instant::now());
            tracing::warn!(
                code = "late-refusal",
                "{} answered {}, and its MSA-2 does not tell to which message; see its log, and \
                 set `ack: always` or `application` to wait for each answer",
                self.receiver.address,
                reply.code
            );
        }
    }
}
