//! The settings of `type: mllp`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::network::{Address, ListenerSettings};
use pathways_format::{Acknowledge, Charset};
use pathways_model::Span;

/// Listens for MLLP, and acknowledges each message once it is stored.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "MllpSource")]
pub struct SourceSettings {
    #[serde(rename = "*")]
    #[schemars(flatten)]
    pub listener: ListenerSettings,
    /// Closes a connection that has sent nothing for so long. Never by default.
    pub idle_timeout: Option<Span>,
    /// The character set of every message, whatever MSH-18 says.
    pub charset: Option<Charset>,
    /// The character set of a message whose MSH-18 is empty. UTF-8 by default.
    pub default_charset: Option<Charset>,
    /// Which acknowledgements to send. `auto` by default.
    #[serde(default)]
    pub ack: Acknowledge,
    /// Confirms each frame as MLLP release 2 does, before any HL7 acknowledgement. Off by default.
    #[serde(default)]
    pub commit_acks: bool,
    /// Processes the ACK messages that arrive. By default they are only recorded.
    #[serde(default)]
    pub forward_acks: bool,
    /// Who answers the sender: `transform`, or the destination of this name. By default Pathways answers.
    pub respond: Option<String>,
    /// How long a sender is kept waiting with `respond: transform`, before it is told to send again.
    /// 10s by default.
    pub respond_timeout: Option<Span>,
}

/// Sends over MLLP, on connections that stay open.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "MllpDestination")]
pub struct DestinationSettings {
    /// The receiver, such as `lab.example.org:2575`.
    pub address: Address,
    /// `true`, or the CAs to trust and a certificate to show. By default connections are not encrypted.
    pub tls: Option<pathways_tls::ClientSettings>,
    /// The character set to send, with MSH-18 to match. By default the bytes are not changed.
    pub charset: Option<Charset>,
    /// Which reply to wait for. `auto` by default.
    #[serde(default)]
    pub ack: Expect,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    /// The acknowledgement that the message's MSH-15 and MSH-16 ask for, if any.
    #[default]
    Auto,
    /// The first acknowledgement, whatever MSH-15 and MSH-16 say.
    Always,
    /// The application's acknowledgement or response, which may follow a CA.
    Application,
    /// Any frame, for a receiver that does not answer in HL7.
    Any,
    /// None: a message is delivered once it is written.
    Never,
}
