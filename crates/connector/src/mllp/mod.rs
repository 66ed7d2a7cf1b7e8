//! MLLP, the framing in which HL7 v2 travels over TCP, in and out.

mod answer;
mod connection;
mod destination;
mod exchange;
mod framing;
mod lookup;
mod settings;
mod source;
#[cfg(test)]
mod tests;

use std::time::Duration;

use async_trait::async_trait;

use self::source::MllpSource;
use crate::{
    ChannelFacts, Destination, DestinationConnector, Endpoint, Findings, Replies, Source,
    SourceConnector,
};
use pathways_format::{Acknowledge, Charset, is_acknowledgement};
use pathways_model::{Format, Payload, Span};

pub use super::network::Address;
pub use destination::Client;
pub use lookup::LookupSettings;
pub use settings::{DestinationSettings, Expect, SourceSettings};

#[async_trait]
impl SourceConnector for SourceSettings {
    fn check(&self, _: ChannelFacts<'_>, findings: &mut Findings) {
        findings.fault_if(
            self.respond.is_some() && matches!(self.ack, Acknowledge::Always | Acknowledge::Never),
            "`respond` decides the answer, so leave `ack` out",
        );
        findings.fault_if(
            self.idle_timeout.is_some_and(|idle| idle.0.is_zero()),
            "`idleTimeout` is zero; leave it out to keep idle connections",
        );
        check_charset("charset", self.charset, findings);
        check_charset("defaultCharset", self.default_charset, findings);
        self.listener.check(findings);
    }

    fn endpoint(&self) -> Endpoint {
        self.listener.endpoint()
    }

    fn charsets(&self) -> (Option<Charset>, Option<Charset>) {
        (self.charset, self.default_charset)
    }

    async fn open(&self) -> anyhow::Result<Option<Source>> {
        Ok(Some(Source::Listening(Box::new(MllpSource::bind(self)?))))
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

    fn speaks_mllp(&self) -> bool {
        true
    }
}

impl DestinationConnector for DestinationSettings {
    fn check(&self, _: Option<Format>, findings: &mut Findings) {
        findings.check_tls(self.tls.as_ref());
        check_charset("charset", self.charset, findings);
        findings.warn_if(
            self.ack == Expect::Never,
            "with `ack: never`, a message that the receiver drops counts as delivered",
        );
    }

    fn endpoint(&self) -> Endpoint {
        Endpoint::at(&self.address).with_tls(self.tls.as_ref())
    }

    fn reads_received(&self) -> bool {
        false
    }

    fn open(&self, _: Duration) -> anyhow::Result<Option<Box<dyn Destination>>> {
        Ok(Some(Box::new(Client::new(self)?)))
    }

    fn replies(&self) -> Replies {
        Replies::Acks
    }
}

fn check_charset(key: &str, charset: Option<Charset>, findings: &mut Findings) {
    if charset.is_some_and(|charset| charset.is_wide()) {
        findings.faults.push(format!(
            "`{key}` cannot be UTF-16 on MLLP, whose frame bytes occur in it; use UTF-8"
        ));
    }
}
