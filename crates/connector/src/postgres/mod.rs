//! `type: postgres`: the database source, destination and look-up on PostgreSQL.

mod driver;
mod error;
mod query;
mod session;
mod table;
mod wrapped_query;

use std::collections::BTreeSet;
use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    ChannelFacts, Destination, DestinationConnector, Endpoint, Findings, Lookup, LookupConnector,
    LookupLimits, Source, SourceConnector, database,
};
use pathways_format::Charset;
use pathways_model::{Format, Secret};
use pathways_tls::postgres::Server;

/// A server, beside the keys that every database source, destination or look-up has.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Postgres{Shared}")]
pub struct Settings<Shared> {
    /// `postgres://USER:PASSWORD@HOST:PORT/DATABASE`, best given as `${NAME}`.
    url: Secret,
    /// A private CA or a client certificate. A server on another machine is verified by default.
    tls: Option<pathways_tls::ClientSettings>,
    #[serde(rename = "*")]
    #[schemars(flatten)]
    shared: Shared,
}

impl<Shared> Settings<Shared> {
    fn server(&self) -> anyhow::Result<Server> {
        Server::new(&self.url, self.tls.as_ref())
    }

    fn server_endpoint(&self) -> Endpoint {
        // The address needs no certificate to be read.
        let endpoint = Server::new(&self.url, None).map(Endpoint::at);
        endpoint.unwrap_or_default().with_tls(self.tls.as_ref())
    }

    fn check_server(&self, findings: &mut Findings) {
        match self.server() {
            Ok(server) => findings.warn_if(
                server.is_exposed,
                "with sslmode=disable, rows cross the network in plaintext; remove it from `url`",
            ),
            Err(error) => findings.faults.push(format!("{error:#}")),
        }
    }
}

#[async_trait]
impl SourceConnector for Settings<database::SourceSettings> {
    fn check(&self, channel: ChannelFacts<'_>, findings: &mut Findings) {
        self.check_server(findings);
        self.shared.check(channel, findings);
    }

    fn endpoint(&self) -> Endpoint {
        self.server_endpoint()
    }

    fn charsets(&self) -> (Option<Charset>, Option<Charset>) {
        (self.shared.charset, self.shared.default_charset)
    }

    async fn open(&self) -> anyhow::Result<Option<Source>> {
        Ok(Some(database::source(self.server()?, &self.shared)))
    }
}

impl DestinationConnector for Settings<database::DestinationSettings> {
    fn check(&self, format: Option<Format>, findings: &mut Findings) {
        self.check_server(findings);
        self.shared.check(format, findings);
    }

    fn endpoint(&self) -> Endpoint {
        self.server_endpoint()
    }

    fn reads_received(&self) -> bool {
        false
    }

    fn open(&self, timeout: Duration) -> anyhow::Result<Option<Box<dyn Destination>>> {
        let server = self.server()?;
        Ok(Some(database::destination(server, &self.shared, timeout)))
    }
}

impl LookupConnector for Settings<database::LookupSettings> {
    fn check(&self, findings: &mut Findings) {
        self.check_server(findings);
        self.shared.check(findings);
    }

    fn endpoint(&self) -> Endpoint {
        self.server_endpoint()
    }

    fn arguments(&self) -> BTreeSet<String> {
        self.shared.arguments()
    }

    fn open(&self, limits: LookupLimits) -> anyhow::Result<Box<dyn Lookup>> {
        Ok(database::lookup(self.server()?, &self.shared, limits))
    }
}
