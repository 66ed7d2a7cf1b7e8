//! The way from a request to the store, which HTTP and webhook sources share.

mod answer;
mod body;
mod request;
mod route;
mod scripted;
mod settings;
pub mod upload;

use std::net::SocketAddr;
use std::sync::Arc;

use async_trait::async_trait;
use axum::Router;
use axum::body::Body;
use axum::extract::{ConnectInfo, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use tokio_util::sync::CancellationToken;

use super::{media, serve};
use crate::acknowledge::{Acknowledger, outcomes};
use crate::network::Listener;
use crate::transmission::Transmission;
use crate::{Incoming, Intake, ListeningSource, Reservation, Source, Unavailable, off_the_workers};
use pathways_format::{Charset, Reading, own_acknowledgements};
use pathways_model::{Content, Origin, Payload, Private};

pub use answer::Refusal;
use body::Compression;
pub use settings::InboxSettings;

/// A request whose body has been read.
pub struct Posted {
    pub headers: HeaderMap,
    pub body: Bytes,
    /// The body as it came, if that was compressed.
    pub packed: Option<Bytes>,
    pub origin: Private<Origin>,
    pub reading: Arc<Reading>,
    /// The one that Content-Type names, unless the channel forces its own.
    pub charset: Option<Charset>,
    /// Whether a destination's reply will be the answer.
    pub relays: bool,
}

impl Posted {
    /// The whole body as one message, with the request's character set for a replay to find.
    pub fn whole(&self) -> Incoming {
        let payload = Payload {
            content: Content::new(self.body.clone()),
            format: self.reading.format,
            charset: self.charset.map(|charset| charset.name().to_owned()),
        };
        Incoming {
            origin: self.origin.clone(),
            ..payload.into()
        }
    }
}

/// What sets one kind of source apart: whom it admits, and what it makes of a body.
pub trait Protocol: Send + Sync + 'static {
    const NAME: &'static str;

    /// The methods that it takes in place of POST and PUT.
    fn methods(&self) -> &[Method] {
        &[]
    }

    /// Judges a request before any of its body is read.
    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal>;

    /// The messages to store. It may block, for as long as the body is large.
    fn messages(&self, posted: Posted) -> Result<Transmission, Refusal>;
}

/// Binds the port. The `acknowledger` answers the requests that ask for an acknowledgement.
pub fn open(
    settings: &InboxSettings,
    protocol: impl Protocol,
    acknowledger: Option<Acknowledger>,
) -> anyhow::Result<Source> {
    let listener = Listener::bind(&settings.listener)?;
    let rules = Rules {
        protocol: Arc::new(protocol),
        settings: settings.clone(),
        acknowledger,
    };
    Ok(Source::Listening(Box::new(Inbox { listener, rules })))
}

/// A source that takes messages from requests.
struct Inbox<P> {
    listener: Listener,
    rules: Rules<P>,
}

struct Rules<P> {
    protocol: Arc<P>,
    settings: InboxSettings,
    acknowledger: Option<Acknowledger>,
}

#[async_trait]
impl<P: Protocol> ListeningSource for Inbox<P> {
    fn describe(&self) -> String {
        let secure = if self.listener.is_tls() { "s" } else { "" };
        let (address, route) = (self.listener.address(), &self.rules.settings.path);
        format!("listens for {} on http{secure}://{address}{route}", P::NAME)
    }

    async fn run(self: Box<Self>, intake: Arc<dyn Intake>, stop: CancellationToken) {
        let idle_timeout = self.rules.settings.idle_timeout.0;
        let handler = Arc::new(Handler {
            rules: self.rules,
            intake: intake.clone(),
            stop: stop.clone(),
        });
        let router = Router::new().fallback(
            move |ConnectInfo(peer): ConnectInfo<SocketAddr>, request: Request| async move {
                handler.answer(request, peer).await
            },
        );
        serve(self.listener, router, idle_timeout, intake, stop).await;
    }
}

struct Handler<P> {
    rules: Rules<P>,
    intake: Arc<dyn Intake>,
    stop: CancellationToken,
}

impl<P: Protocol> Handler<P> {
    async fn answer(&self, request: Request, peer: SocketAddr) -> Response {
        let (head, body) = request.into_parts();
        let media_type = media::media_type(&head.headers);
        let mut memory = Reservation::default();
        let transmission = match self.take(head, body, peer, &mut memory).await {
            Ok(transmission) => transmission,
            Err(refusal) => {
                let text = format!("a request from {}: {}", peer.ip(), refusal.reason);
                self.intake.incident(refusal.code, &text);
                return refusal.into_response();
            }
        };
        let answer = self.store(transmission, &media_type).await;
        answer.unwrap_or_else(|Unavailable| Refusal::unavailable().into_response())
    }

    async fn store(
        &self,
        transmission: Transmission,
        media_type: &str,
    ) -> Result<Response, Unavailable> {
        let acks = own_acknowledgements(self.intake.reading().format);
        let is_asked = acks.is_some_and(|acks| acks.is_asked_for_by(media_type));
        let size = transmission.size();
        let Some(acknowledger) = self.rules.acknowledger.as_ref().filter(|_| is_asked) else {
            let receipts = self.intake.accept(transmission.messages, None).await?;
            return Ok(off_the_workers(size, || answer::to_receipts(&receipts)));
        };
        let outcomes = if acknowledger.can_share_a_commit(&transmission) {
            let messages = transmission.messages.clone();
            let receipts = self.intake.accept(messages, None).await?;
            if let Some(response) = answer::from_script(&receipts) {
                return Ok(response);
            }
            outcomes(receipts, &transmission.messages)
        } else {
            acknowledger.store(&*self.intake, &[&transmission]).await?
        };
        let ack = off_the_workers(size, || acknowledger.answers(&transmission, &outcomes)).pop();
        let first = transmission.payloads().zip(&outcomes).next();
        Ok(answer::to_ack(ack, media_type, first))
    }

    async fn take(
        &self,
        head: Parts,
        body: Body,
        peer: SocketAddr,
        memory: &mut Reservation,
    ) -> Result<Transmission, Refusal> {
        self.admit(&head)?;
        let mut origin = request::origin(&head, peer, &self.rules.settings.headers)?;
        if !self.rules.protocol.methods().is_empty() {
            origin.0.method = Some(head.method.to_string());
            origin.0.raw_query = head.uri.query().map(str::to_owned);
        }
        let reading = self.intake.reading();
        let charset = request::charset(&head.headers, &reading)?;
        let body = self.read_body(&head.headers, body, memory);
        let body = self.stop.run_until_cancelled(body).await;
        let (body, packed) = body.ok_or_else(Refusal::unavailable)??;
        let posted = Posted {
            headers: head.headers,
            body,
            packed,
            origin,
            reading,
            charset,
            relays: self.intake.relays(),
        };
        let protocol = self.rules.protocol.clone();
        let messages = tokio::task::spawn_blocking(move || protocol.messages(posted)).await;
        messages.map_err(|_| Refusal::unavailable())?
    }

    /// The body, and its compressed form if it came in one.
    async fn read_body(
        &self,
        headers: &HeaderMap,
        body: Body,
        memory: &mut Reservation,
    ) -> Result<(Bytes, Option<Bytes>), Refusal> {
        let compression = Compression::of(headers)?;
        let limit = self.intake.size_limit();
        let sent = body::read(body, limit, self.rules.settings.idle_timeout.0, memory).await?;
        let Some(compression) = compression else {
            return Ok((sent, None));
        };
        let unpacked = compression.unpack(sent.clone(), limit, memory).await?;
        Ok((unpacked, Some(sent)))
    }

    fn admit(&self, head: &Parts) -> Result<(), Refusal> {
        if !self.rules.settings.path.matches(head.uri.path()) {
            let reason = "no channel listens at this path; compare it with the source's `path`";
            return Err(Refusal::new(StatusCode::NOT_FOUND, "not-found", reason));
        }
        let methods = match self.rules.protocol.methods() {
            [] => &[Method::POST, Method::PUT],
            listed => listed,
        };
        if !methods.contains(&head.method) {
            let names = Vec::from_iter(methods.iter().map(Method::as_str));
            let reason = format!("a message must be sent with {}", names.join(" or "));
            let refusal =
                Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "method-not-allowed", reason);
            return Err(refusal.with_header("allow", &names.join(", ")));
        }
        self.rules.protocol.admit(&head.headers)
    }
}
