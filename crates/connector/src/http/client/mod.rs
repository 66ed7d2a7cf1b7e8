//! The way from an output to a receiver, which HTTP and webhook destinations and look-ups share.

mod assertion;
mod auth;
mod batch;
mod failure;
mod packing;
mod probe;
mod refusal;
mod target;
mod template;
mod tokens;
mod transport;
mod tree;

use std::time::Duration;

use anyhow::anyhow;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Method, StatusCode};
use tokio::time::Instant;
use url::Url;

use self::refusal::Answered;
use self::tokens::{Proof, Tokens};
use self::transport::{Transport, parse_url, sensitive};
use super::media;
use crate::{Outgoing, encoded, off_the_workers};
use pathways_format::{Charset, properties};
use pathways_model::{Answer, Ending, Payload, Sent, Size};

pub use auth::Auth;
pub use batch::Batch;
pub use packing::Unread;
pub use target::{Target, is_exposed};
pub use template::{Headers, UrlTemplate, Values, as_fhir_search_text, as_url_text};
pub use transport::Reply;

/// A request that lacks only its credentials.
pub struct Request {
    url: Url,
    pub headers: HeaderMap,
    pub payload: Payload,
    /// Set when the payload is a FHIR batch whose entries are accounted for one by one.
    pub batch: Option<Batch>,
}

pub struct Client {
    method: Method,
    target: Target,
    /// By default the bytes are not changed.
    pub charset: Option<Charset>,
    /// Whether requests are FHIR's. `None` leaves it to each request.
    pub fhir: Option<bool>,
    transport: Transport,
    credentials: Credentials,
}

enum Credentials {
    Fixed(Option<HeaderValue>),
    Fetched(Box<Tokens>),
}

impl Client {
    pub fn new(target: &Target, method: Method, timeout: Duration) -> anyhow::Result<Self> {
        let tls = target.tls.clone().unwrap_or_default();
        Ok(Self {
            method,
            target: target.clone(),
            charset: None,
            fhir: Some(false),
            transport: Transport::new(&tls, target.proxy.as_ref(), timeout)?,
            credentials: Credentials::new(target, timeout)?,
        })
    }

    /// A larger body is not read.
    pub fn limit_replies_to(&mut self, size: Size) {
        self.transport.max_reply_size = size.0;
    }

    /// The request for an output, in the destination's character set.
    pub fn prepare(&self, outgoing: &Outgoing) -> Result<Request, Ending> {
        let charset = self.charset.filter(|_| outgoing.batch.is_none());
        let payload = encoded(&outgoing.payload, charset)?;
        self.prepare_with(&Values::Message(outgoing.values()), payload)
    }

    pub fn prepare_with(&self, values: &Values<'_>, payload: Payload) -> Result<Request, Ending> {
        let mut headers = self.target.headers.fill(values)?;
        let mut content_type = media::content_type(&payload);
        if let Values::Message(values) = values
            && let Some(batch) = values.batch
        {
            let of_one = properties(payload.format).media_type;
            content_type = content_type.replace(of_one, batch.media_type);
        }
        if self.fhir == Some(true) {
            content_type = content_type
                .replace("/json", "/fhir+json")
                .replace("/xml", "/fhir+xml");
        }
        if let Ok(value) = HeaderValue::try_from(content_type) {
            headers.entry(CONTENT_TYPE).or_insert(value);
        }
        let url = &self.target.url;
        let seems_fhir = || url.searches_by_identifier() || is_fhir_resource(&payload);
        Ok(Request {
            url: url.fill(values, self.fhir.unwrap_or_else(seems_fhir))?,
            headers,
            payload,
            batch: None,
        })
    }

    pub async fn send(&self, request: &Request, deadline: Instant) -> Sent {
        let reply = self.fetch(request, deadline).await;
        reply.map_or_else(Sent::from, |reply| Self::judge(request, reply))
    }

    /// Makes the request with its credentials, and does not judge the reply.
    pub async fn fetch(&self, request: &Request, deadline: Instant) -> Result<Reply, Ending> {
        match &self.credentials {
            Credentials::Fixed(fixed) => self.exchange(request, fixed.as_ref(), deadline).await,
            Credentials::Fetched(tokens) => self.send_with_token(request, tokens, deadline).await,
        }
    }

    /// A status counts only if the body does not take it back.
    fn judge(request: &Request, reply: Reply) -> Sent {
        let (status, unread) = (reply.status.as_u16(), reply.body.as_ref().err().copied());
        let mut sent = Sent::from(reply);
        let mut answered = Answered {
            status,
            sent: &request.payload,
            batch: request.batch.as_ref(),
            taken: Vec::new(),
        };
        let bytes = sent.reply.as_ref().map_or(0, |it| it.content.len());
        let ending = off_the_workers(bytes, || match (status, &sent.reply) {
            (200..=299, Some(reply)) => answered.judge(reply),
            (200..=299, None) if unread == Some(Unread::TooLarge) => answered.judge_unread(),
            (200..=299, None) if is_answered_in_the_body(request) => {
                let hint = "the reply was cut off or could not be unpacked, and may have held a \
                    refusal; check the receiver's log";
                Some(Ending::unclear("unreadable-reply", hint))
            }
            (500, Some(reply)) => answered.judge_server_error(reply),
            _ => None,
        });
        sent.taken.0.extend(answered.taken);
        sent.ending = ending.unwrap_or(sent.ending);
        sent
    }

    /// As `judge`, for one output of a batch, with its own part of a reply whose status is a success.
    pub fn judge_part(output: &Payload, batch: Option<&Batch>, mut part: Sent) -> Sent {
        let status = part.status.unwrap_or(StatusCode::OK.as_u16());
        let mut answered = Answered {
            status,
            sent: output,
            batch,
            taken: Vec::new(),
        };
        let refusal = part.reply.as_ref().and_then(|reply| answered.judge(reply));
        part.ending = refusal.unwrap_or(Ending::Answered(Answer::Status(status)));
        part.taken.0.extend(answered.taken);
        part
    }

    /// Fetches a token, if one is needed, and connects. The receiver is sent no message.
    pub async fn probe(&self, deadline: Instant) -> Result<(), Ending> {
        if let Credentials::Fetched(tokens) = &self.credentials {
            tokens.authorization(None, deadline).await?;
        }
        let origin = self.target.url.origin();
        if self.transport.through_proxy {
            return probe::through_proxy(origin, &self.transport, deadline).await;
        }
        let tls = self.target.tls.clone().unwrap_or_default();
        probe::directly(origin, &tls, deadline).await
    }

    /// A 401 may only mean that the token was withdrawn early, so a new one gets a second try.
    async fn send_with_token(
        &self,
        request: &Request,
        tokens: &Tokens,
        deadline: Instant,
    ) -> Result<Reply, Ending> {
        let token = tokens.authorization(None, deadline).await?;
        let reply = self.exchange(request, Some(&token), deadline).await?;
        if reply.status != StatusCode::UNAUTHORIZED {
            return Ok(reply);
        }
        let renewed = tokens.authorization(Some(&token), deadline).await?;
        self.exchange(request, Some(&renewed), deadline).await
    }

    async fn exchange(
        &self,
        request: &Request,
        authorization: Option<&HeaderValue>,
        deadline: Instant,
    ) -> Result<Reply, Ending> {
        let mut headers = request.headers.clone();
        headers.extend(authorization.map(|value| (AUTHORIZATION, value.clone())));
        let (transport, url) = (&self.transport, request.url.clone());
        let mut builder = transport.request(self.method.clone(), url);
        if matches!(self.method, Method::GET | Method::DELETE) {
            headers.remove(CONTENT_TYPE);
        } else {
            builder = builder.body(packing::pack(&request.payload.content, &headers)?);
        }
        transport.exchange(builder.headers(headers), deadline).await
    }
}

fn is_fhir_resource(payload: &Payload) -> bool {
    let mark = properties(payload.format).fhir_mark;
    mark.is_some_and(|mark| memchr::memmem::find(&payload.content, mark.as_bytes()).is_some())
}

/// Whether the request is of a kind that receivers refuse under a status of success.
fn is_answered_in_the_body(request: &Request) -> bool {
    properties(request.payload.format).is_refused_in_body || request.batch.is_some()
}

impl Credentials {
    fn new(target: &Target, timeout: Duration) -> anyhow::Result<Self> {
        let fixed = |text| Ok(Self::Fixed(Some(sensitive(text)?)));
        let (token_url, proof) = match &target.auth {
            None => return Ok(Self::Fixed(None)),
            Some(Auth::Basic(login)) => return fixed(format!("Basic {}", login.encoded())),
            Some(Auth::Bearer(token)) => return fixed(format!("Bearer {}", token.expose())),
            Some(Auth::Oauth2(it)) => (&it.token_url, Proof::Secret(it.clone())),
            Some(Auth::Smart(it)) => (&it.token_url, Proof::Assertion(it.clone())),
        };
        let url = parse_url(token_url).map_err(|fault| anyhow!("`tokenUrl` {fault}"))?;
        let transport =
            Transport::new(&target.tls_for_tokens(&url), target.proxy.as_ref(), timeout)?;
        Ok(Self::Fetched(Box::new(Tokens::new(proof, url, transport))))
    }
}
