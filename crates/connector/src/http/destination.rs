//! The HTTP destination: one request for each output.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::header::HeaderValue;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

use super::client::{Batch, Client, Target};
use crate::{
    Batching, Destination, DestinationConnector, Endpoint, Findings, Outgoing, Replies,
    off_the_workers,
};
use pathways_format::{Charset, Template};
use pathways_model::{Ending, Format, Payload, Sent};

/// Sends each output as the body of a request.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "HttpDestination")]
pub struct DestinationSettings {
    #[serde(rename = "*")]
    #[schemars(flatten)]
    pub target: Target,
    /// The method of each request. POST by default. GET and DELETE send no body.
    #[serde(default)]
    pub method: Method,
    /// The character set to send. By default the output's bytes are not changed.
    pub charset: Option<Charset>,
    /// Sends FHIR's media types, and escapes the values in the query as FHIR searches need.
    /// On by default with `auth.smart` or a header that names a FHIR media type. Values are
    /// escaped in any case for a search by identifier or a FHIR resource, unless this is `false`.
    pub fhir: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, strum::AsRefStr)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Method {
    #[default]
    #[serde(alias = "post")]
    Post,
    #[serde(alias = "put")]
    Put,
    #[serde(alias = "patch")]
    Patch,
    #[serde(alias = "get")]
    Get,
    #[serde(alias = "delete")]
    Delete,
}

impl DestinationConnector for DestinationSettings {
    fn check(&self, _: Option<Format>, findings: &mut Findings) {
        self.target.check(findings);
    }

    fn endpoint(&self) -> Endpoint {
        self.target.endpoint()
    }

    fn reads_received(&self) -> bool {
        self.target.reads_received()
    }

    fn open(&self, timeout: Duration) -> anyhow::Result<Option<Box<dyn Destination>>> {
        let mut client = Client::new(&self.target, self.method.as_ref().parse()?, timeout)?;
        client.charset = self.charset;
        client.fhir = self.fhir.or(self.target.seems_fhir().then_some(true));
        Ok(Some(Box::new(Http(client))))
    }

    fn replies(&self) -> Replies {
        Replies::Http
    }

    fn batching(&self) -> Option<Batching> {
        let Target { url, headers, .. } = &self.target;
        let in_url = url.templates().flat_map(Template::names);
        let in_headers = headers.templates().flat_map(Template::names);
        let placeholders = in_url.map(|name| ("url", name));
        let placeholders = placeholders.chain(in_headers.map(|name| ("headers", name)));
        let has_body = !matches!(self.method, Method::Get | Method::Delete);
        has_body.then(|| Batching {
            is_request: true,
            charset: self.charset,
            placeholders: placeholders.collect(),
        })
    }
}

struct Http(Client);

impl Http {
    async fn deliver(&self, outgoing: &Outgoing, deadline: Instant) -> Result<Sent, Ending> {
        let bytes = outgoing.payload.content.len();
        let mut request = off_the_workers(bytes, || self.0.prepare(outgoing))?;
        let mut key = outgoing.event_id.0.clone();
        let batch = || Batch::without(&request.payload.content, &outgoing.taken);
        request.batch = off_the_workers(bytes, batch);
        if let Some(batch) = request.batch.as_ref().filter(|batch| batch.left_out > 0) {
            if batch.entries.is_empty() {
                return Ok(Ending::Done.into());
            }
            request.payload.content = batch.content.clone();
            // It is another request, which a receiver must not answer from its memory of the first.
            key += &format!("-{}", batch.left_out);
        }
        if let Ok(key) = HeaderValue::try_from(key) {
            request.headers.entry("idempotency-key").or_insert(key);
        }
        Ok(self.0.send(&request, deadline).await)
    }
}

#[async_trait]
impl Destination for Http {
    async fn send(&self, outgoing: &Outgoing, deadline: Instant) -> Sent {
        let delivered = self.deliver(outgoing, deadline).await;
        let mut sent = delivered.unwrap_or_else(Sent::from);
        sent.taken.0.extend(outgoing.taken.iter().cloned());
        sent
    }

    async fn test(&self, deadline: Instant) -> Sent {
        let probed = self.0.probe(deadline).await;
        probed.err().unwrap_or(Ending::Done).into()
    }

    fn untaken(&self, outgoing: &Outgoing) -> Payload {
        let mut payload = outgoing.payload.clone();
        if !outgoing.taken.is_empty()
            && let Some(rest) = Batch::without(&payload.content, &outgoing.taken)
        {
            payload.content = rest.content;
        }
        payload
    }

    fn judge_part(&self, member: &Outgoing, part: Sent) -> Sent {
        let batch = Batch::without(&member.payload.content, &member.taken);
        Client::judge_part(&member.payload, batch.as_ref(), part)
    }
}
