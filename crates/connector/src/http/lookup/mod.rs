//! The HTTP look-up: one request for each question.

mod answer;
mod body;

use std::collections::BTreeSet;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use reqwest::header::{ACCEPT, HeaderValue};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

use self::body::{Body, Encoding};
use super::client::{Client, Request, Target, Values};
use super::destination::Method;
use crate::lookup::check_placeholders;
use crate::{
    Answered, Arguments, Endpoint, Findings, Lookup, LookupConnector, LookupLimits, Unanswered,
    off_the_workers,
};
use pathways_model::{Content, Format, Payload, Size};

/// The longest that a server's Retry-After keeps it from being asked.
const MAX_PAUSE: Duration = Duration::from_secs(60);

/// Sends a request, and gives the script its `status`, `headers` and `body`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "HttpLookup")]
pub struct LookupSettings {
    #[serde(rename = "*")]
    #[schemars(flatten)]
    target: Target,
    /// The method of each request. The default is GET, or POST with a `body`.
    method: Option<Method>,
    /// What to send, as keys that become JSON, or as text. `{NAME}` stands for an argument, which
    /// is encoded for the Content-Type in `headers`: JSON if there is none. None by default.
    body: Option<Body>,
    /// Further statuses that the script is given, and that are no outage, such as `[500]`.
    /// By default, only 2xx, and 4xx other than 401, 403, 408 and 429.
    #[serde(default)]
    answers: Vec<u16>,
    /// Asks for FHIR's media type, and escapes arguments as FHIR searches need, as on a destination.
    fhir: Option<bool>,
}

impl LookupSettings {
    fn method(&self) -> Method {
        let usual = self.body.as_ref().map_or(Method::Get, |_| Method::Post);
        self.method.unwrap_or(usual)
    }

    fn encoding(&self) -> Encoding {
        Encoding::of(self.target.headers.content_type().as_deref())
    }
}

impl LookupConnector for LookupSettings {
    fn check(&self, findings: &mut Findings) {
        self.target.check(findings);
        check_placeholders(&self.arguments(), findings);
        if let Some(body) = &self.body {
            let fault = body.fault(self.encoding());
            (findings.faults_at_keys).extend(fault.map(|text| ("body", text.to_owned())));
            findings.fault_if(
                matches!(self.method(), Method::Get | Method::Delete),
                "GET and DELETE send no `body`; use another `method`",
            );
        }
        findings.fault_if(
            self.answers.iter().any(|it| !(200..=599).contains(it)),
            "`answers` takes HTTP statuses, from 200 to 599",
        );
    }

    fn endpoint(&self) -> Endpoint {
        self.target.endpoint()
    }

    fn arguments(&self) -> BTreeSet<String> {
        let in_body = self.body.iter().flat_map(Body::names).map(str::to_owned);
        self.target.placeholders().chain(in_body).collect()
    }

    fn usual_concurrency(&self) -> u32 {
        64
    }

    fn open(&self, limits: LookupLimits) -> anyhow::Result<Box<dyn Lookup>> {
        let method = self.method().as_ref().parse()?;
        let mut client = Client::new(&self.target, method, limits.timeout)?;
        client.fhir = self.fhir.or(self.target.seems_fhir().then_some(true));
        client.limit_replies_to(limits.max_size);
        Ok(Box::new(HttpLookup {
            client,
            body: self.body.clone().map(|body| (body, self.encoding())),
            is_get: matches!(self.method(), Method::Get),
            answers: self.answers.clone(),
            max_size: limits.max_size,
            pause: Mutex::default(),
        }))
    }
}

struct HttpLookup {
    client: Client,
    body: Option<(Body, Encoding)>,
    is_get: bool,
    answers: Vec<u16>,
    max_size: Size,
    /// Until when the server wants no request, and the outage in which it said so.
    pause: Mutex<Option<(Instant, Unanswered)>>,
}

impl HttpLookup {
    fn request(&self, values: &Values<'_>, body: String) -> Result<Request, Unanswered> {
        let payload = Payload::new(Content::new(body), Format::Json);
        let mut request = self.client.prepare_with(values, payload)?;
        let accepted = HeaderValue::from_static(match self.client.fhir {
            Some(true) => "application/fhir+json",
            _ => "application/json, */*;q=0.8",
        });
        request.headers.entry(ACCEPT).or_insert(accepted);
        Ok(request)
    }
}

#[async_trait]
impl Lookup for HttpLookup {
    async fn ask(&self, arguments: &Arguments, deadline: Instant) -> Answered {
        let pause = self.pause.lock().clone();
        if let Some((_, outage)) = pause.filter(|(until, _)| *until > Instant::now()) {
            return Err(outage);
        }
        let body = match &self.body {
            Some((body, encoding)) => body.fill(arguments, *encoding, self.client.fhir)?,
            None => String::new(),
        };
        let request = self.request(&Values::Arguments(arguments), body)?;
        let reply = self.client.fetch(&request, deadline).await?;
        let bytes = reply.body.as_ref().map_or(0, |body| body.len());
        let retry_after = reply.retry_after();
        let answer = off_the_workers(bytes, || answer::read(reply, &self.answers, self.max_size));
        if let (Err(outage @ Unanswered::Outage(_)), Some(pause)) = (&answer, retry_after) {
            *self.pause.lock() = Some((Instant::now() + pause.min(MAX_PAUSE), outage.clone()));
        }
        answer
    }

    /// Only a request shows whether the server takes the login, and only a GET is safe to make up.
    async fn test(&self, deadline: Instant) -> Result<(), Unanswered> {
        if !self.is_get {
            return Ok(self.client.probe(deadline).await?);
        }
        let request = self.request(&Values::Test, String::new())?;
        match self.client.fetch(&request, deadline).await?.status.as_u16() {
            // It may only be that a made-up argument is not of the right form.
            500 => Ok(()),
            status => answer::check_status(status, &self.answers),
        }
    }
}
