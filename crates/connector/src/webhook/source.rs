//! The webhook source: a durable inbox for signed events. One body is one message.

use std::iter;

use async_trait::async_trait;
use axum::http::{HeaderMap, StatusCode};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::TEST_EVENT;
use super::signature::{self, ID, Keys, SIGNATURE, TIMESTAMP};
use crate::http::inbox::{self, InboxSettings, Posted, Protocol, Refusal};
use crate::transmission::Transmission;
use crate::{ChannelFacts, Endpoint, Findings, Source, SourceConnector};
use pathways_format::{Charset, properties};
use pathways_model::{Payload, Private, Secret, Span};

/// Takes events that carry a Standard Webhooks signature.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "WebhookSource")]
pub struct SourceSettings {
    #[serde(rename = "*")]
    #[schemars(flatten)]
    pub inbox: InboxSettings,
    /// The signing secret, `whsec_…`. During a rotation, a list: any of them is accepted.
    #[schemars(extend("type" = ["string", "array"]))]
    pub secret: Vec<Secret>,
    /// How far an event's timestamp may be from this machine's clock. 5m by default.
    #[serde(default = "default_tolerance")]
    pub tolerance: Span,
}

fn default_tolerance() -> Span {
    Span::seconds(300)
}

#[async_trait]
impl SourceConnector for SourceSettings {
    fn check(&self, _: ChannelFacts<'_>, findings: &mut Findings) {
        signature::check(&self.secret, findings);
        self.inbox.check(findings);
    }

    fn endpoint(&self) -> Endpoint {
        self.inbox.listener.endpoint()
    }

    fn charsets(&self) -> (Option<Charset>, Option<Charset>) {
        (self.inbox.charset, self.inbox.default_charset)
    }

    async fn open(&self) -> anyhow::Result<Option<Source>> {
        let protocol = Webhook {
            keys: Keys::new(&self.secret)?,
            tolerance: self.tolerance,
        };
        inbox::open(&self.inbox, protocol, None).map(Some)
    }

    fn only_records(&self, payload: &Payload) -> bool {
        is_test_event(&payload.content)
    }

    fn has_own_identities(&self) -> bool {
        true
    }
}

struct Webhook {
    keys: Keys,
    tolerance: Span,
}

impl Protocol for Webhook {
    const NAME: &'static str = "webhooks";

    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        header(headers, ID)?;
        header(headers, SIGNATURE)?;
        let apart = timestamp(headers)?.abs_diff(Timestamp::now().as_second());
        if apart > self.tolerance.0.as_secs() {
            let reason = format!(
                "{TIMESTAMP} is more than {} from the receiver's clock; check both clocks",
                self.tolerance
            );
            return Err(unauthorized("bad-timestamp", reason));
        }
        Ok(())
    }

    fn messages(&self, posted: Posted) -> Result<Transmission, Refusal> {
        let id = header(&posted.headers, ID)?;
        let timestamp = timestamp(&posted.headers)?;
        let shown = header(&posted.headers, SIGNATURE)?;
        // The specification does not say whether a sender signs before it compresses, or after.
        let mut forms = iter::once(&posted.body).chain(&posted.packed);
        if !forms.any(|body| self.keys.verify(id, timestamp, body, shown)) {
            let reason = "no signature matches; both sides need the same secret, \
                and the body must arrive unchanged";
            return Err(unauthorized("bad-signature", reason));
        }
        // A test event is JSON. A channel of another format could only store it as a failure.
        if !properties(posted.reading.format).takes_json && is_test_event(&posted.body) {
            return Ok(Transmission::default());
        }
        let mut message = posted.whole();
        message.identity = Some(Private(id.to_owned()));
        let headers = message.origin.0.headers.get_or_insert_default();
        headers.insert(ID.to_owned(), id.to_owned());
        Ok(message.into())
    }
}

fn is_test_event(body: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Event {
        r#type: String,
    }
    serde_json::from_slice(body).is_ok_and(|event: Event| event.r#type == TEST_EVENT)
}

/// Svix, where the specification comes from, sends `svix-id` for `webhook-id`, and so on.
fn header<'a>(headers: &'a HeaderMap, name: &str) -> Result<&'a str, Refusal> {
    let by_svix = || headers.get(name.replace("webhook-", "svix-"));
    let value = headers.get(name).or_else(by_svix);
    value
        .and_then(|value| str::from_utf8(value.as_bytes()).ok())
        .filter(|value| !value.is_empty())
        .ok_or_else(|| unauthorized("unsigned", format!("the {name} header is missing")))
}

fn timestamp(headers: &HeaderMap) -> Result<i64, Refusal> {
    header(headers, TIMESTAMP)?.parse().map_err(|_| {
        let reason = format!("{TIMESTAMP} must be whole seconds since 1970");
        unauthorized("bad-timestamp", reason)
    })
}

fn unauthorized(code: &'static str, reason: impl Into<String>) -> Refusal {
    Refusal::new(StatusCode::UNAUTHORIZED, code, reason)
}
