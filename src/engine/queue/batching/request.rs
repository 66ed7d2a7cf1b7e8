//! One attempt at a batch that is a request. Where the reply answers each output, each has an
//! outcome of its own.

use jiff::Timestamp;

use super::contents::{Contents, Piece};
use super::outcome;
use super::worker::{BatchWorker, Halt};
use crate::engine::queue::sender;
use pathways_connector::{Destination, Outgoing};
use pathways_model::{BatchState, Payload, Sent, Verdict};
use pathways_store::batches::{Batch, Member};
use pathways_store::deliveries::Attempt;

/// A larger reply to the batch as a whole is kept only with its first output.
const MAX_SHARED_REPLY: usize = 4096;

const TOO_LARGE: u16 = 413;
/// The statuses with which a server says that something in a transaction is at fault.
const ENTRY_AT_FAULT: [u16; 5] = [400, 404, 409, 412, 422];

pub async fn send(
    worker: &mut BatchWorker,
    mut batch: Batch,
    contents: &Contents,
) -> Result<(), Halt> {
    let sender = worker.sender.clone();
    let joined = join(worker, &batch, contents).await?;
    let (Some(connector), Some(Request { whole, members })) =
        (&sender.destination.connector, joined)
    else {
        return outcome::dissolve(worker, batch).await;
    };
    worker.hand_over(&mut batch).await?;
    let (started_at, settings) = (Timestamp::now(), &sender.destination.config.settings);
    let sent = sender::send(&**connector, &whole, settings.timeout.0).await;
    let duration = outcome::time_since(started_at);
    let parts = reply_parts(contents, &sent);

    let mut attempts = Vec::new();
    for (place, (member, outgoing)) in members.iter().enumerate() {
        let part = parts.as_ref().map(|parts| parts[place].clone());
        let own = share_of(&**connector, outgoing, &sent, part);
        let number = Some(member.attempts.max(batch.attempts) + 1);
        let own = sender.ask_script(member.id, member.message, outgoing, own, number);
        let mut own = own.await;
        let is_shared = place > 0 && parts.is_none();
        (own.reply).take_if(|reply| is_shared && reply.content.len() > MAX_SHARED_REPLY);
        let verdict = sender.judge(&own, number);
        attempts.push(Attempt {
            started_at,
            duration,
            ..sender.attempt(member.id, member.message, own, verdict)
        });
    }
    sender.mark.clear();
    let is_retry = |it: &Attempt| matches!(it.verdict, Verdict::RetryAfter(_));
    if parts.is_none() && attempts.iter().all(is_retry) {
        batch.is_handed_over = sent.ending.may_have_acted();
        return outcome::retry(worker, batch, attempts.into_iter().next()).await;
    }
    let is_refused = attempts.iter().all(|it| it.verdict == Verdict::Failed);
    if is_refused && batch.outputs > 1 && may_pass_in_halves(contents, &sent) {
        worker.size_limit = Some(batch.outputs / 2);
        return outcome::dissolve(worker, batch).await;
    }
    finish(worker, batch, attempts).await
}

struct Request {
    whole: Outgoing,
    members: Vec<(Member, Outgoing)>,
}

/// `None` if the outputs are not those that it was closed with.
async fn join(
    worker: &BatchWorker,
    batch: &Batch,
    contents: &Contents,
) -> Result<Option<Request>, Halt> {
    let (mut body, mut bytes, mut members) = (contents.body(batch), Vec::new(), Vec::new());
    loop {
        match body.next(worker).await? {
            Piece::Next(piece, outputs) => {
                bytes.extend(piece);
                members.extend(outputs);
            }
            Piece::Last(piece) => break bytes.extend(piece),
            Piece::Changed => return Ok(None),
        }
    }
    let whole = Outgoing {
        payload: contents.joiner.payload(bytes),
        ..contents.outgoing.clone()
    };
    Ok(Some(Request { whole, members }))
}

fn reply_parts(contents: &Contents, sent: &Sent) -> Option<Vec<Option<Payload>>> {
    let is_success = matches!(sent.status, Some(200..=299));
    (contents.joiner).part_reply(sent.reply.as_ref().filter(|_| is_success)?)
}

/// How the send of one output ended. `part` is set if the reply answers each output apart.
fn share_of(
    connector: &dyn Destination,
    member: &Outgoing,
    whole: &Sent,
    part: Option<Option<Payload>>,
) -> Sent {
    let mut own = Sent {
        ending: whole.ending.clone(),
        reply: whole.reply.clone(),
        headers: whole.headers.clone(),
        taken: member.taken.clone(),
        ..*whole
    };
    let Some(part) = part else {
        return own;
    };
    own.reply = part;
    connector.judge_part(member, own)
}

/// Only where the receiver is known to have kept nothing, since the halves would be a repeat.
fn may_pass_in_halves(contents: &Contents, sent: &Sent) -> bool {
    let is_atomic = contents.joiner.is_all_or_nothing();
    (sent.status).is_some_and(|it| it == TOO_LARGE || (is_atomic && ENTRY_AT_FAULT.contains(&it)))
}

/// Records every outcome in one commit. Outputs that are to be tried again go in a later batch.
async fn finish(
    worker: &mut BatchWorker,
    mut batch: Batch,
    attempts: Vec<Attempt>,
) -> Result<(), Halt> {
    batch.attempts += 1;
    batch.state = BatchState::Failed;
    for attempt in &attempts {
        worker.sender.report(attempt);
        match attempt.verdict {
            Verdict::Delivered => batch.state = BatchState::Delivered,
            Verdict::RetryAfter(wait) => worker.back_off(wait),
            // The search for the output at fault is over.
            Verdict::Failed => worker.size_limit = None,
        }
    }
    let recorded = worker.record(attempts, move |t| t.finish_batch(&batch));
    recorded.await.map(drop)
}
