//! The HTTP source: takes messages that are posted to it.

use async_trait::async_trait;
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use schemars::JsonSchema;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};

use super::credentials::{Login, check_token};
use super::destination::Method;
use super::inbox::{self, InboxSettings, Posted, Protocol, Refusal, upload};
use crate::acknowledge::Acknowledger;
use crate::network::ListenerSettings;
use crate::transmission::Transmission;
use crate::{ChannelFacts, Endpoint, Findings, Source, SourceConnector};
use pathways_format::{Acknowledge, Charset, is_acknowledgement};
use pathways_model::{Payload, Secret, Span};

/// Takes messages that are sent with POST or PUT.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "HttpSource")]
pub struct SourceSettings {
    #[serde(rename = "*")]
    #[schemars(flatten)]
    pub inbox: InboxSettings,
    /// The tokens or logins that senders must show. By default none is asked for.
    pub auth: Option<Admitted>,
    /// The methods to take, for a channel that answers queries. A request without a body is then an
    /// empty message. POST and PUT by default.
    #[serde(default)]
    pub methods: Vec<Method>,
    /// Who answers the request: `transform`, or the destination of this name. By default Pathways answers.
    pub respond: Option<String>,
    /// How long a sender is kept waiting with `respond: transform`, before it is told to send again.
    /// 10s by default.
    pub respond_timeout: Option<Span>,
    /// Processes the HL7 ACK messages that arrive. By default they are only recorded.
    #[serde(default)]
    pub forward_acks: bool,
}

/// The credentials that a source accepts. A sender needs any one of them.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Admitted {
    /// A bearer token, or a list of them.
    #[serde(default)]
    #[schemars(extend("type" = ["string", "array"]))]
    pub bearer: Vec<Secret>,
    /// A `user` and `password`, or a list of them.
    #[serde(default)]
    #[schemars(extend("type" = ["object", "array"]))]
    pub basic: Vec<Login>,
}

#[async_trait]
impl SourceConnector for SourceSettings {
    fn check(&self, _: ChannelFacts<'_>, findings: &mut Findings) {
        self.inbox.check(findings);
        if let Some(auth) = &self.auth {
            auth.check(findings);
        }
        let ListenerSettings {
            listen, tls, allow, ..
        } = &self.inbox.listener;
        let asks_for_certificate = tls.as_ref().is_some_and(|tls| tls.client_ca.is_some());
        let is_guarded = self.auth.is_some() || asks_for_certificate || allow.is_some();
        if !is_guarded && !listen.0.ip().is_loopback() {
            findings.warnings.push(format!(
                "{listen} takes messages from anyone; set `auth`, `tls.clientCa` or `allow`"
            ));
        }
    }

    fn endpoint(&self) -> Endpoint {
        self.inbox.listener.endpoint()
    }

    fn charsets(&self) -> (Option<Charset>, Option<Charset>) {
        (self.inbox.charset, self.inbox.default_charset)
    }

    async fn open(&self) -> anyhow::Result<Option<Source>> {
        let methods = self.methods.iter().map(|method| method.as_ref().parse());
        let protocol = Http {
            guard: self.auth.as_ref().map(Guard::new),
            methods: methods.collect::<Result<_, _>>()?,
        };
        let acknowledger = Acknowledger::new(Acknowledge::AsResponse, self.respond.is_some());
        inbox::open(&self.inbox, protocol, Some(acknowledger)).map(Some)
    }

    fn respond(&self) -> Option<&str> {
        self.respond.as_deref()
    }

    fn respond_timeout(&self) -> Option<Span> {
        self.respond_timeout
    }

    fn only_records(&self, payload: &Payload) -> bool {
        !self.forward_acks && is_acknowledgement(payload)
    }
}

impl Admitted {
    fn check(&self, findings: &mut Findings) {
        self.bearer.iter().for_each(|it| check_token(it, findings));
        self.basic.iter().for_each(|it| it.check(findings));
        findings.fault_if(
            self.basic.iter().any(|it| it.password.expose().is_empty()),
            "auth: a `password` must not be empty",
        );
        findings.fault_if(
            self.bearer.is_empty() && self.basic.is_empty(),
            "`auth` needs `bearer` or `basic`; for client certificates, set `tls.clientCa`",
        );
    }
}

struct Http {
    guard: Option<Guard>,
    methods: Vec<axum::http::Method>,
}

impl Protocol for Http {
    const NAME: &'static str = "HTTP";

    fn methods(&self) -> &[axum::http::Method] {
        &self.methods
    }

    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        match &self.guard {
            Some(guard) => guard.admit(headers),
            None => Ok(()),
        }
    }

    fn messages(&self, posted: Posted) -> Result<Transmission, Refusal> {
        let transmission = match upload::is_upload(&posted) {
            true => messages_of_upload(&posted),
            false if posted.body.is_empty() && !self.methods.is_empty() => posted.whole().into(),
            false => Transmission::of_body(&posted.whole(), &posted.reading),
        };
        Ok(transmission.within_limits(posted.whole(), posted.relays))
    }
}

fn messages_of_upload(posted: &Posted) -> Transmission {
    let files = match upload::files(posted) {
        Ok(files) => files,
        Err(fault) => return Transmission::refused(posted.whole(), fault),
    };
    let mut all = Transmission::default();
    for file in &files {
        let own = Transmission::of_body(file, &posted.reading);
        all.messages.extend(own.messages);
        if all.is_overfull() {
            break;
        }
    }
    all
}

/// Compares digests, so that the time taken tells nothing of a credential, not even its length.
struct Guard {
    digests: Vec<[u8; 32]>,
    challenge: &'static str,
}

impl Guard {
    fn new(admitted: &Admitted) -> Self {
        let tokens = admitted.bearer.iter();
        let logins = admitted.basic.iter();
        let mut digests = Vec::from_iter(tokens.map(|token| digest("bearer", token.expose())));
        digests.extend(logins.map(|login| digest("basic", &login.encoded())));
        // Some clients send their password only after they have been asked for it.
        let challenge = if admitted.basic.is_empty() {
            "Bearer"
        } else {
            "Basic realm=\"Pathways\", charset=\"UTF-8\""
        };
        Self { digests, challenge }
    }

    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let reason = match headers.get(AUTHORIZATION).map(|value| value.to_str()) {
            Some(Ok(value)) if self.knows(value) => return Ok(()),
            Some(_) => "the credentials are not among those in the source's `auth`",
            None => "the Authorization header is missing",
        };
        let refusal = Refusal::new(StatusCode::UNAUTHORIZED, "unauthenticated", reason);
        Err(refusal.with_header("www-authenticate", self.challenge))
    }

    fn knows(&self, authorization: &str) -> bool {
        let (scheme, credential) = authorization.split_once(' ').unwrap_or_default();
        let shown = digest(&scheme.to_ascii_lowercase(), credential.trim());
        let comparisons = self.digests.iter().map(|known| known.ct_eq(&shown));
        comparisons.fold(Choice::from(0), |a, b| a | b).into()
    }
}

fn digest(scheme: &str, credential: &str) -> [u8; 32] {
    Sha256::digest(format!("{scheme} {credential}")).into()
}
