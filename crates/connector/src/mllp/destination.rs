//! The MLLP sender: a connection for each send under way, kept for the sends that follow.

use std::future::poll_fn;
use std::mem;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::exchange::{MAX_REPLY_SIZE, Receiver, Request, Session};
use super::framing::holds_frame_edge;
use super::settings::DestinationSettings;
use crate::network::{self, TlsClient};
use crate::{Destination, Outgoing, encoded, off_the_workers};
use pathways_format::own_acknowledgements;
use pathways_model::{Ending, LateRefusal, Payload, Sent, Size};

/// How often at most idle connections are read for refusals that no send waits for.
const BETWEEN_IDLE_READS: Duration = Duration::from_millis(100);

pub struct Client {
    settings: DestinationSettings,
    security: Option<TlsClient>,
    receiver: Arc<Receiver>,
    pub(super) max_reply_size: Size,
    /// A send takes its session out of here, so one that is dropped half-way closes it.
    idle: Mutex<Vec<Session>>,
}

impl Client {
    /// Does not connect.
    pub fn new(settings: &DestinationSettings) -> anyhow::Result<Self> {
        let security = |tls| TlsClient::new(tls, &settings.address);
        Ok(Self {
            security: settings.tls.as_ref().map(security).transpose()?,
            settings: settings.clone(),
            receiver: Arc::new(Receiver::at(settings.address.clone())),
            max_reply_size: MAX_REPLY_SIZE,
            idle: Mutex::default(),
        })
    }

    /// Sends one message, its segments ending in CR, and waits for the reply.
    pub async fn send_message(&self, payload: &Payload, timeout: Duration) -> Sent {
        let sent = self.deliver(payload, None, Instant::now() + timeout).await;
        sent.unwrap_or_else(Sent::from)
    }

    pub(super) async fn deliver(
        &self,
        payload: &Payload,
        outgoing: Option<&Outgoing>,
        deadline: Instant,
    ) -> Result<Sent, Ending> {
        let verbatim = outgoing.is_some_and(|it| it.verbatim);
        let content = off_the_workers(payload.content.len(), || self.encode(payload, verbatim))?;
        let output = outgoing.map(|it| (it.message_id, it.event_id.clone()));
        let request = Request::new(content, self.settings.ack, output);
        let mut session = match self.idle_session(&request).await {
            Some(session) => session,
            None => self.connect(deadline).await?,
        };
        let sent = session.exchange(&request, deadline).await;
        if matches!(sent.ending, Ending::Done | Ending::Answered(_)) {
            self.idle.lock().push(session);
            self.receiver.changed.notify_one();
        }
        Ok(sent)
    }

    fn encode(&self, payload: &Payload, verbatim: bool) -> Result<Bytes, Ending> {
        let payload = encoded(payload, self.settings.charset)?;
        let mut content = payload.content.0;
        if content.starts_with(b"\xff\xfe") || content.starts_with(b"\xfe\xff") {
            let hint = "the output is in UTF-16, which MLLP cannot carry; set `charset: utf-8`";
            return Err(Ending::unsendable("unframeable", hint));
        }
        if let Some(acks) = own_acknowledgements(payload.format).filter(|_| !verbatim) {
            content = acks.with_wire_endings(&content);
        }
        if holds_frame_edge(&content) {
            let hint = "the output holds the bytes that end or start an MLLP frame (0x1C, 0x0B); \
                remove or encode them in a transform";
            return Err(Ending::unsendable("unframeable", hint));
        }
        Ok(content)
    }

    pub(super) fn close_idle(&self) {
        self.idle.lock().clear();
    }

    async fn idle_session(&self, request: &Request) -> Option<Session> {
        loop {
            let session = self.idle.lock().pop()?;
            if let Some(session) = session.reuse_for(request).await {
                return Some(session);
            }
        }
    }

    /// Takes in what comes on the idle connections, until there is a refusal or another connection.
    async fn read_idle_sessions(&self) {
        let mut changed = pin!(self.receiver.changed.notified());
        let reading = poll_fn(|context| {
            let mut idle = self.idle.lock();
            idle.retain_mut(|session| session.read_late_replies(context).is_ok());
            changed.as_mut().poll(context)
        });
        reading.await
    }

    async fn connect(&self, deadline: Instant) -> Result<Session, Ending> {
        let address = &self.settings.address;
        let stream = network::connect(address, self.security.as_ref(), deadline).await?;
        Ok(Session::new(
            stream,
            self.receiver.clone(),
            self.max_reply_size,
        ))
    }
}

#[async_trait]
impl Destination for Client {
    async fn send(&self, outgoing: &Outgoing, deadline: Instant) -> Sent {
        let sent = self
            .deliver(&outgoing.payload, Some(outgoing), deadline)
            .await;
        sent.unwrap_or_else(Sent::from)
    }

    async fn test(&self, deadline: Instant) -> Sent {
        let probe = async { self.connect(deadline).await?.probe().await };
        probe.await.err().unwrap_or(Ending::Done).into()
    }

    async fn late_refusals(&self) -> Vec<LateRefusal> {
        loop {
            self.read_idle_sessions().await;
            let refusals = mem::take(&mut *self.receiver.late_refusals.lock());
            if !refusals.is_empty() {
                return refusals;
            }
            sleep(BETWEEN_IDLE_READS).await;
        }
    }
}
