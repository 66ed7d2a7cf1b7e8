//! Where HTTP requests go, and how they get there: the settings of every HTTP client.

use schemars::JsonSchema;
use serde::Deserialize;
use url::{Host, Url};

use super::transport::{parse_proxy, parse_url};
use super::{Auth, Headers, UrlTemplate};
use crate::{Endpoint, Findings};
use pathways_format::Template;
use pathways_model::Secret;

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "HttpTarget")]
pub struct Target {
    /// Where to send. In a destination, its path and query take `{messageId}`, `{eventId}`,
    /// `{receivedAt}`, `{meta.NAME}` and `{PATH}`. In a look-up, they take its arguments, as `{NAME}`.
    pub url: UrlTemplate,
    /// Further headers, whose values are templates like `url`. They override Content-Type and
    /// Idempotency-Key. None by default.
    #[serde(default)]
    pub headers: Headers,
    /// A private CA or a client certificate for an https `url`. By default the system's CAs are
    /// trusted.
    pub tls: Option<pathways_tls::ClientSettings>,
    /// One of `basic`, `bearer`, `oauth2` and `smart`. None by default.
    pub auth: Option<Auth>,
    /// The proxy to go through, as `http://[USER:PASSWORD@]HOST:PORT`. None by default. Proxy
    /// variables in the environment are ignored.
    pub proxy: Option<Secret>,
}

impl Target {
    /// Only the scheme, host and port. The path and the query may hold a secret.
    pub fn endpoint(&self) -> Endpoint {
        Endpoint::at(self.url.origin().origin().ascii_serialization())
            .with_tls(self.tls.as_ref())
            .with_tls(self.auth.as_ref().and_then(Auth::tls))
    }

    pub fn check(&self, findings: &mut Findings) {
        self.headers.check(findings);
        findings.check_tls(self.tls.as_ref());
        if let Some(auth) = &self.auth {
            auth.check(findings);
        }
        if let Some(Err(fault)) = self.proxy.as_ref().map(parse_proxy) {
            findings.faults.push(fault.to_string());
        }
        findings.fault_if(
            self.tls.is_some() && self.url.origin().scheme() == "http",
            "`tls` is set, but `url` starts with http; use https",
        );
        findings.fault_if(
            self.auth.is_some() && self.headers.has("authorization"),
            "`auth` and an Authorization header are both set; keep one",
        );
        findings.warn_if(
            is_exposed(self.url.origin()),
            "`url` sends messages over the network in plaintext; use https",
        );
        let token_url = self.auth.as_ref().and_then(Auth::token_url).map(parse_url);
        findings.warn_if(
            token_url.is_some_and(|url| url.is_ok_and(|url| is_exposed(&url))),
            "`tokenUrl` sends credentials in plaintext; use https",
        );
    }

    pub fn reads_received(&self) -> bool {
        self.url.has_paths() || self.headers.have_paths()
    }

    /// The name in each pair of braces.
    pub fn placeholders(&self) -> impl Iterator<Item = String> {
        let templates = self.url.templates().chain(self.headers.templates());
        templates.flat_map(Template::names)
    }

    pub fn seems_fhir(&self) -> bool {
        matches!(self.auth, Some(Auth::Smart(_))) || self.headers.mention("/fhir+")
    }

    pub(super) fn tls_for_tokens(&self, token_url: &Url) -> pathways_tls::ClientSettings {
        if let Some(own) = self.auth.as_ref().and_then(Auth::tls) {
            return own.clone();
        }
        let mut inherited = self.tls.clone().unwrap_or_default();
        if token_url.host() != self.url.origin().host() {
            inherited.server_name = None;
        }
        inherited
    }
}

/// Whether what is sent there crosses a network in plaintext.
pub fn is_exposed(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    };
    url.scheme() == "http" && !is_loopback
}
