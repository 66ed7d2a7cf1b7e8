//! What a batch holds: choosing its outputs, and joining them again at each attempt. Both go
//! through the store a page at a time, so a batch takes little memory however large it is.

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use sha2::{Digest, Sha256};
use tokio::task::block_in_place;

use super::worker::{BatchWorker, Halt};
use crate::config::BatchSettings;
use crate::engine::queue::sender::{DeliverySender, Ready};
use crate::engine::queue::step::taken_entries;
use pathways_connector::Outgoing;
use pathways_format::{Fit, JoinSettings, Joiner};
use pathways_model::{
    BatchLabel, DeliveryId, Ending, MessageId, Output, Payload, QueueState, Verdict,
};
use pathways_store::batches::{Batch, Member, Members};
use pathways_store::{Opened, Transaction};

/// A batch may end after a few outputs, so pages start small.
const FIRST_PAGE: usize = 16;

/// An output with today's grant on it, or why it cannot go.
type Prepared = Result<Outgoing, Ending>;

struct Pages {
    which: Members,
    after: DeliveryId,
    size: usize,
}

impl Pages {
    fn of(which: Members) -> Self {
        Self {
            which,
            after: DeliveryId(0),
            size: FIRST_PAGE,
        }
    }

    /// Empty at the end. A pause or a revocation takes effect here.
    async fn next(&mut self, worker: &BatchWorker) -> Result<Vec<(Member, Prepared)>, Halt> {
        worker.check_lease()?;
        let (sender, which, after, size) =
            (worker.sender.clone(), self.which, self.after, self.size);
        let page = worker.read(move |t, queue| {
            if t.queue_status(queue)?.state != QueueState::Active {
                return Ok(None);
            }
            let members = t.members(queue, which, after, size)?;
            load(t, &sender, members).map(Some)
        });
        let page = page.await?.ok_or(Halt::Interrupted)?;
        self.after = page.last().map_or(after, |(member, _)| member.id);
        self.size = size.saturating_mul(2);
        Ok(page)
    }
}

fn load(
    transaction: &mut Transaction,
    sender: &DeliverySender,
    members: Vec<Member>,
) -> Result<Vec<(Member, Prepared)>> {
    let ids = Vec::from_iter(members.iter().map(|it| it.id));
    let outputs = transaction.load_outputs(&ids)?;
    let mut taken = taken_entries(transaction, &ids, &outputs)?;
    let prepare = |(member, output): (Member, Opened<Output>)| {
        let prepared = prepare(sender, &member, output).map(|outgoing| Outgoing {
            taken: taken.remove(&member.id).unwrap_or_default(),
            ..outgoing
        });
        (member, prepared)
    };
    Ok(members.into_iter().zip(outputs).map(prepare).collect())
}

fn prepare(sender: &DeliverySender, member: &Member, output: Opened<Output>) -> Prepared {
    let output = output.map_err(|damage| Ending::unsendable("unreadable", damage.to_string()))?;
    let event_id = member.event_id.clone();
    match sender.prepare(member.message, member.received_at, event_id, output, None)? {
        Ready::Outgoing(outgoing) => Ok(*outgoing),
        Ready::Hop(_) => unreachable!("a hop has no `batch`"),
    }
}

/// What an output adds to its batch.
fn part_of(worker: &BatchWorker, outgoing: &Outgoing) -> Payload {
    match &worker.sender.destination.connector {
        Some(connector) => connector.untaken(outgoing),
        None => outgoing.payload.clone(),
    }
}

fn add_to_digest(digest: &mut Sha256, bytes: &[u8]) {
    digest.update(bytes.len().to_be_bytes());
    digest.update(bytes);
}

/// The outputs that have joined a batch so far.
struct Gathering {
    settings: JoinSettings,
    most: u64,
    /// With the message of the first output, and when that was received.
    joiner: Option<(Joiner, MessageId, Timestamp)>,
    outputs: u64,
    bytes: usize,
    digest: Sha256,
    is_full: bool,
}

impl Gathering {
    /// `None` if the destination has no `batch`.
    fn new(worker: &BatchWorker, batch: &Batch) -> Option<Self> {
        let destination = &worker.sender.destination.config.settings;
        let (settings, connector) = (
            destination.batch.as_ref()?,
            destination.connector.batching()?,
        );
        let zone = settings.schedule.as_ref().map(|it| it.zone());
        let limits = [
            settings.size.map(|size| size.get().into()),
            (connector.is_request).then_some(BatchSettings::MAX_OUTPUTS_IN_REQUEST.into()),
            worker.size_limit,
        ];
        Some(Self {
            settings: JoinSettings {
                id: batch.id,
                closed_at: batch
                    .closed_at
                    .to_zoned_datetime(zone.unwrap_or(TimeZone::UTC)),
                charset: connector.charset,
                is_request: connector.is_request,
                ndjson: settings.ndjson,
            },
            most: limits.into_iter().flatten().min().unwrap_or(u64::MAX),
            joiner: None,
            outputs: 0,
            bytes: 0,
            digest: Sha256::new(),
            is_full: false,
        })
    }

    /// Returns whether it has joined.
    fn admit(&mut self, member: &Member, output: &Payload) -> Result<bool, Ending> {
        let bytes = self.bytes + output.content.len();
        let is_too_large = self.settings.is_request && bytes > BatchSettings::MAX_BYTES_IN_REQUEST;
        let fit = match &mut self.joiner {
            Some(_) if is_too_large => Ok(Fit::Full),
            Some((joiner, ..)) => joiner.admit(output),
            None => Joiner::new(&self.settings, output).map(|joiner| {
                self.joiner = Some((joiner, member.message, member.received_at));
                Fit::Joined
            }),
        };
        let fit = fit.map_err(|fault| match fault.summary.code.as_str() {
            "unencodable" => Ending::unsendable("unencodable", fault.reason()),
            _ => Ending::unsendable("cannot-batch", fault.reason()),
        })?;
        if fit == Fit::Joined {
            (self.outputs, self.bytes) = (self.outputs + 1, bytes);
            add_to_digest(&mut self.digest, &output.content);
        }
        self.is_full = fit == Fit::Full || self.outputs == self.most;
        Ok(fit == Fit::Joined)
    }

    /// Returns those of a page that have joined, and those that can never go.
    fn admit_page(
        &mut self,
        worker: &BatchWorker,
        page: Vec<(Member, Prepared)>,
    ) -> (Vec<Member>, Vec<(Member, Ending)>) {
        let (mut joined, mut unusable) = (Vec::new(), Vec::new());
        for (member, prepared) in page {
            match prepared.and_then(|it| self.admit(&member, &part_of(worker, &it))) {
                Ok(true) => joined.push(member),
                Ok(false) => {}
                Err(ending) => unusable.push((member, ending)),
            }
            if self.is_full {
                break;
            }
        }
        (joined, unusable)
    }
}

/// All that it takes to write a batch, apart from its outputs.
pub struct Contents {
    pub joiner: Joiner,
    /// The batch as its connector sees it, without its bytes.
    pub outgoing: Outgoing,
    /// None for a request.
    pub path: Option<String>,
    pub outputs: u64,
    outputs_digest: Sha256,
}

impl Contents {
    /// Goes through the deliveries. Of those that are due, it puts into the batch the ones that fit,
    /// and fails the ones that can never go. `None` if none fits.
    pub async fn gather(
        worker: &BatchWorker,
        batch: &Batch,
        which: Members,
    ) -> Result<Option<Self>, Halt> {
        let Some(mut gathering) = Gathering::new(worker, batch) else {
            return Ok(None);
        };
        let mut pages = Pages::of(which);
        while !gathering.is_full {
            let page = pages.next(worker).await?;
            if page.is_empty() {
                break;
            }
            let (joined, unusable) = block_in_place(|| gathering.admit_page(worker, page));
            if let Members::Due(_) = which {
                record_choice(worker, batch, joined, unusable).await?;
            }
        }
        Ok(Self::new(worker, batch, gathering))
    }

    /// Of a batch that was closed earlier. `None` if it no longer comes out the same.
    pub async fn recall(worker: &BatchWorker, batch: &Batch) -> Result<Option<Self>, Halt> {
        let Some(contents) = Self::gather(worker, batch, Members::Waiting(batch.id)).await? else {
            return Ok(None);
        };
        let (batch, digest) = (batch.clone(), contents.digest());
        let is_same = worker.read(move |t, _| Ok(t.was_closed_with(&batch, &digest)));
        Ok(is_same.await?.then_some(contents))
    }

    fn new(worker: &BatchWorker, batch: &Batch, gathering: Gathering) -> Option<Self> {
        let (joiner, message_id, received_at) = gathering.joiner?;
        let (extension, media_type) = joiner.kind();
        let outgoing = Outgoing {
            message_id,
            event_id: batch.event_id.clone(),
            received_at,
            payload: joiner.payload(Vec::new()),
            meta: Default::default(),
            received: None,
            verbatim: false,
            taken: Default::default(),
            batch: Some(BatchLabel {
                id: batch.id,
                day: batch.day,
                extension,
                media_type,
            }),
        };
        let connector = worker.sender.destination.connector.as_deref();
        let files = connector.and_then(|it| it.batch_files());
        Some(Self {
            // A template that cannot be filled fails the attempt, which says why.
            path: files.map(|files| files.path(&outgoing).unwrap_or_default()),
            joiner,
            outgoing,
            outputs: gathering.outputs,
            outputs_digest: gathering.digest,
        })
    }

    /// It changes with anything that changes the batch's name or bytes.
    pub fn digest(&self) -> [u8; 32] {
        let mut digest = self.outputs_digest.clone();
        let (path, charset) = (self.path.as_deref(), &self.outgoing.payload.charset);
        add_to_digest(&mut digest, &self.joiner.head());
        add_to_digest(&mut digest, path.unwrap_or_default().as_bytes());
        add_to_digest(&mut digest, charset.as_deref().unwrap_or("").as_bytes());
        digest.finalize().into()
    }

    pub fn body(&self, batch: &Batch) -> Body<'_> {
        Body {
            contents: self,
            pages: Pages::of(Members::Waiting(batch.id)),
            place: 0,
            digest: Sha256::new(),
        }
    }
}

async fn record_choice(
    worker: &BatchWorker,
    batch: &Batch,
    joined: Vec<Member>,
    unusable: Vec<(Member, Ending)>,
) -> Result<(), Halt> {
    let (sender, id) = (&worker.sender, batch.id);
    let failure = |(member, ending): (Member, Ending)| {
        let attempt = sender.attempt(member.id, member.message, ending.into(), Verdict::Failed);
        sender.report(&attempt);
        attempt
    };
    // In two commits, since each must lock its messages in order of id.
    if !unusable.is_empty() {
        let failures = unusable.into_iter().map(failure).collect();
        if !worker.record(failures, |_| Ok(())).await? {
            return Err(Halt::Interrupted);
        }
    }
    worker
        .write(move |t, _| t.set_batch(&joined, Some(id)))
        .await
}

/// A batch's bytes, as they are joined.
pub struct Body<'a> {
    contents: &'a Contents,
    pages: Pages,
    place: usize,
    digest: Sha256,
}

pub enum Piece {
    /// With the outputs that are in it.
    Next(Vec<u8>, Vec<(Member, Outgoing)>),
    Last(Vec<u8>),
    /// The outputs are not those that the batch was closed with. None of it may be handed over.
    Changed,
}

impl Body<'_> {
    pub async fn next(&mut self, worker: &BatchWorker) -> Result<Piece, Halt> {
        let page = self.pages.next(worker).await?;
        let joined = block_in_place(|| self.join(worker, page));
        Ok(joined.unwrap_or(Piece::Changed))
    }

    fn join(&mut self, worker: &BatchWorker, page: Vec<(Member, Prepared)>) -> Option<Piece> {
        let joiner = &self.contents.joiner;
        if page.is_empty() {
            let closed_with = self.contents.outputs_digest.clone();
            let is_same = self.digest.clone().finalize() == closed_with.finalize();
            return is_same.then(|| Piece::Last(joiner.tail()));
        }
        let (mut bytes, mut outputs) = (Vec::new(), Vec::new());
        if self.place == 0 {
            bytes = joiner.head();
        }
        for (member, prepared) in page {
            let outgoing = prepared.ok()?;
            let part = part_of(worker, &outgoing);
            add_to_digest(&mut self.digest, &part.content);
            bytes.extend(joiner.piece(self.place, &part).ok()?);
            self.place += 1;
            outputs.push((member, outgoing));
        }
        Some(Piece::Next(bytes, outputs))
    }
}
