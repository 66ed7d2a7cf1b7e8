//! The loop that sends one queue, while steps record outcomes and claim more beside it.
//!
//! After a success the next send starts at once. Any other outcome releases the unsent claims, so
//! that nothing more is sent until that outcome is committed.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::future::{BoxFuture, OptionFuture};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::time::Instant;

use super::sender::DeliverySender;
use super::step::{self, Request, Response};
use super::unrecorded::Unrecorded;
use super::window::Window;
use crate::engine::leases::LeaseGuard;
use crate::engine::transform::BATCH_INTERVAL;
use crate::engine::version::WAIT_FOR_LATE_REFUSAL;
use pathways_model::{ContentPolicy, DeliveryId, Verdict};
use pathways_store::deliveries::Attempt;
use pathways_store::queues::{Advance, AdvanceResult, QueueToken, SendLog};

/// No more is claimed once the window holds this many bytes.
const WINDOW_BYTES: usize = 4 << 20;

/// How long a success may wait to be recorded, so that it can share the commit of the next claim.
const RECORD_DELAY: Duration = BATCH_INTERVAL.saturating_mul(2);

const LEASE_RETRY: Duration = Duration::from_millis(250);

pub struct Worker {
    sender: Arc<DeliverySender>,
    token: QueueToken,
    log: SendLog,
    window: Window,
    unrecorded: Unrecorded,
    /// When each retry is due. A worker that takes a queue over retries at once.
    back_offs: HashMap<DeliveryId, Instant>,
    /// The queue's version, as last seen.
    version: i64,
    /// How many to claim at once. It falls after a failure, since most claims would be released
    /// again.
    claim_limit: usize,
    /// Whether the store may hold deliveries that could be claimed.
    should_poll: bool,
    /// Whether the last step left deliveries unclaimed that could be sent.
    has_backlog: bool,
    /// When the successes that no step has yet must be recorded.
    record_at: Option<Instant>,
    /// Whether claims were released since the latest step began.
    released: bool,
    retry_at: Option<Instant>,
    stopping: bool,
}

impl Worker {
    pub fn new(sender: Arc<DeliverySender>, token: QueueToken, log: SendLog) -> Self {
        let config = &sender.destination.config;
        let concurrency = config.settings.concurrency.get() as usize;
        let mut size = sender.engine.operator.project.storage.window as usize;
        // A kill loses the replies that are not committed, and their sends are then repeated.
        if config.reply_is_needed {
            size = size.min(concurrency);
        }
        Self {
            claim_limit: concurrency,
            sender,
            token,
            log,
            window: Window::new(size),
            unrecorded: Unrecorded::default(),
            back_offs: HashMap::new(),
            version: -1,
            should_poll: true,
            has_backlog: false,
            record_at: None,
            released: false,
            retry_at: None,
            stopping: false,
        }
    }

    fn concurrency(&self) -> usize {
        self.sender.destination.config.settings.concurrency.get() as usize
    }

    pub async fn run(mut self, guard: &LeaseGuard) {
        let sender = self.sender.clone();
        let queued = &sender.destination.queued;
        let mut sends = FuturesUnordered::new();
        let mut step = None;
        let mut late_refusals = pin!(sender.late_refusals());
        let mut stopped = pin!(guard.stop.cancelled());
        let mut timer = pin!(tokio::time::sleep(Duration::ZERO));
        loop {
            if !self.stopping && !guard.is_held() {
                // Nothing more is sent until the lease is confirmed again.
                self.released |= self.window.release_unsent();
                (self.should_poll, self.retry_at) = (false, Some(Instant::now() + LEASE_RETRY));
            }
            while sends.len() < self.concurrency()
                && let Some((claim, slot, prepared)) = self.window.start_next()
            {
                self.log.note_start(slot, claim.id);
                sends.push(sender.send(claim.id, claim.message, prepared, Some(claim.attempt)));
            }
            if sends.is_empty() {
                self.log.close();
                sender.mark.clear();
            }
            if step.is_none() && self.is_step_due() {
                step = Some(self.next_step());
            }
            if self.stopping && step.is_none() && sends.is_empty() && self.unrecorded.is_empty() {
                return;
            }
            let wake_at = self.retry_at.into_iter().chain(self.record_at).min();
            if let Some(at) = wake_at.filter(|at| *at != timer.deadline()) {
                timer.as_mut().reset(at);
            }
            tokio::select! {
                biased;
                () = &mut stopped, if !self.stopping => {
                    self.stopping = true;
                    self.release();
                }
                Some(response) = OptionFuture::from(step.as_mut()) => {
                    step = None;
                    if !self.on_step_done(response) {
                        return;
                    }
                }
                refusals = &mut late_refusals => {
                    late_refusals.set(sender.late_refusals());
                    self.unrecorded.add_late(refusals);
                }
                Some(attempt) = sends.next() => self.on_send_done(attempt),
                () = queued.notified(), if step.is_none() => self.should_poll = true,
                () = &mut timer, if wake_at.is_some() && step.is_none() => {
                    self.retry_at.take_if(|at| *at <= timer.deadline());
                    self.should_poll = true;
                    let has_outcomes = !self.unrecorded.is_empty();
                    self.record_at = has_outcomes.then(|| Instant::now() + RECORD_DELAY);
                }
            }
        }
    }

    fn is_step_due(&self) -> bool {
        let (attempts, late_refusals) = self.unrecorded.ready();
        if self.released || late_refusals > 0 {
            return true;
        }
        if self.stopping {
            return attempts > 0;
        }
        // A hop happens only when it is committed, and a backlog is claimed before the window is
        // empty.
        let is_hop = self.sender.destination.connector.is_none();
        let is_running_low = self.has_backlog && self.window.open() <= attempts;
        let is_parent = self.sender.destination.config.is_parent;
        let must_record_now = attempts > 0 && (is_hop || is_parent || is_running_low);
        self.should_poll || must_record_now
    }

    fn next_request(&mut self) -> Request {
        let (attempts, late_refusals) = self.unrecorded.hand_to_step();
        // A step reads the queue before it commits, so it cannot know what a failure will do to the
        // queue.
        let may_claim = self.unrecorded.are_all_delivered() && !self.stopping;
        self.should_poll = attempts.iter().any(|it| it.verdict != Verdict::Delivered);
        let room = (self.window.room() + attempts.len()).min(self.claim_limit);
        let now = Instant::now();
        self.back_offs.retain(|_, until| *until > now);
        let held_back = self.unrecorded.held_back().next();
        self.record_at = held_back.map(|_| now + RECORD_DELAY);
        let open = || self.window.open_deliveries();
        let config = &self.sender.destination.config;
        Request {
            advance: Advance {
                queue: self.sender.destination.queue.clone(),
                token: self.token,
                attempts,
                late_refusals,
                held: (open().map(|(id, _)| id).chain(self.unrecorded.held_back())).collect(),
                wanted: Vec::new(),
                version: self.version,
                hold_after: config.settings.hold_after,
                content: config.content,
            },
            count: if may_claim { room } else { 0 },
            bytes: WINDOW_BYTES.saturating_sub(self.window.open_bytes()),
            claims_are_stale: std::mem::take(&mut self.released),
            in_progress: open().chain(self.unrecorded.deliveries()).collect(),
            back_offs: self.back_offs.clone(),
        }
    }

    fn next_step(&mut self) -> BoxFuture<'static, Result<Response>> {
        let request = self.next_request();
        let sender = self.sender.clone();
        let step = async move {
            let response = step::run(sender.clone(), request).await;
            if let Err(error) = &response {
                sender.engine.pause_after_store_error(error).await;
            }
            response
        };
        step.boxed()
    }

    /// Applies a step's response, and returns whether the queue is still this worker's.
    fn on_step_done(&mut self, response: Result<Response>) -> bool {
        let Ok(response) = response else {
            // Nothing more goes out while outcomes cannot be recorded.
            self.release();
            return true;
        };
        if response.advanced == AdvanceResult::TakenOver {
            return false;
        }
        self.forget_recorded();
        self.version = response.version;
        self.retry_at = response.retry_at;
        if let AdvanceResult::Stopped(state) = response.advanced {
            self.sender.report_stop(state);
        }
        if response.advanced != AdvanceResult::Granted {
            // A stopped queue grants no step. A step that had nothing to record must not cause
            // another.
            self.released |= self.window.release_unsent();
            self.should_poll = true;
        } else if !self.released {
            self.has_backlog = response.more;
            let has_claimed = !response.claims.is_empty();
            self.window.admit(response.claims);
            self.should_poll |=
                response.more && self.window.open() == 0 && self.record_at.is_none();
            // Claims that wait for one another leave senders idle, so more are needed at once.
            if response.more && has_claimed && self.window.lanes() < self.concurrency() {
                (self.should_poll, self.claim_limit) = (true, self.claim_limit.saturating_mul(2));
            }
        }
        true
    }

    fn forget_recorded(&mut self) {
        let mut hopped = false;
        let attempts = self.unrecorded.committed();
        if !attempts.is_empty() {
            self.sender.wake_children();
        }
        for attempt in attempts {
            hopped |= attempt.hop.is_some();
            if let Some(slot) = self.window.recorded()
                && attempt.verdict != Verdict::Delivered
            {
                self.log.clear(slot);
            }
        }
        let connector = &self.sender.destination.config.settings.connector;
        let name = connector.next_channel().filter(|_| hopped);
        if let Some(next) = name.and_then(|name| self.sender.engine.channel(name)) {
            next.received.notify_one();
        }
    }

    fn on_send_done(&mut self, attempt: Attempt) {
        let slot = self.window.finish(attempt.delivery);
        if let (Verdict::Delivered, Some(slot)) = (attempt.verdict, slot) {
            // The note holds no reply, so it cannot stand in for the commit where one is needed.
            if !self.sender.destination.config.reply_is_needed {
                let (id, at) = (attempt.delivery, attempt.started_at);
                self.log.note_delivered(slot, id, at, attempt.duration);
            }
            self.claim_limit = self.claim_limit.saturating_add(2);
            self.record_at
                .get_or_insert_with(|| Instant::now() + RECORD_DELAY);
        } else {
            self.claim_limit = self.concurrency();
            self.release();
        }
        if let Verdict::RetryAfter(wait) = attempt.verdict {
            self.back_offs
                .insert(attempt.delivery, Instant::now() + wait);
        }
        let erases = self.sender.destination.config.content == ContentPolicy::DropAfterDelivery;
        let must_wait = erases && attempt.sent.may_yet_be_refused;
        let not_before = must_wait.then(|| Instant::now() + WAIT_FOR_LATE_REFUSAL);
        self.unrecorded.add(attempt, not_before);
    }

    fn release(&mut self) {
        self.window.release_unsent();
        (self.released, self.should_poll) = (true, true);
    }
}
