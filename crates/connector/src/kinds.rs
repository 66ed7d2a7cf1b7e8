//! The list of connectors. A new one adds a line here, whose name in lower case is its `type`.

use std::ops::Deref;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{DestinationConnector, LookupConnector, SourceConnector};
use crate::{channel, database, discard, file, http, mllp, postgres, sftp, timer, webhook};
use pathways_model::Listen;

/// Declares an enum of settings, on which the methods of the settings' trait can be called.
macro_rules! connectors {
    ($(#[$meta:meta])* $name:ident: $connector:ident { $($(#[$doc:meta])* $kind:ident($settings:ty),)* }) => {
        #[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema, strum::IntoStaticStr)]
        #[serde(rename = "Connector", rename_all = "lowercase", deny_unknown_fields)]
        #[strum(serialize_all = "lowercase")]
        // Settings are read once for each channel, so their size does not matter.
        #[allow(clippy::large_enum_variant)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$doc])* $kind($settings),)*
        }

        impl $name {
            /// Its `type`.
            pub fn kind(&self) -> &'static str {
                self.into()
            }

            pub fn address(&self) -> Option<String> {
                self.endpoint().address
            }

            pub fn certificate_files(&self) -> Vec<PathBuf> {
                self.endpoint().certificate_files
            }
        }

        impl Deref for $name {
            type Target = dyn $connector;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$kind(settings) => settings,)*
                }
            }
        }
    };
}

connectors! {
    /// Where a channel's messages come from.
    #[schemars(rename = "Source", tag = "type")]
    SourceSettings: SourceConnector {
        /// Listens for HL7 over MLLP.
        Mllp(mllp::SourceSettings),
        /// Reads files from a folder.
        File(file::SourceSettings),
        /// Reads files from an SFTP server.
        Sftp(sftp::Settings<file::RemoteSourceSettings>),
        /// Listens for HTTP requests.
        Http(http::SourceSettings),
        /// Listens for signed webhooks.
        Webhook(webhook::SourceSettings),
        /// Takes rows from PostgreSQL.
        Postgres(postgres::Settings<database::SourceSettings>),
        /// Takes what other channels send it.
        Channel(channel::SourceSettings),
        /// Makes a message at set times. One that is missed while the engine is down is made up once.
        Timer(timer::SourceSettings),
    }
}

impl SourceSettings {
    pub fn listen(&self) -> Option<Listen> {
        self.endpoint().listen
    }
}

connectors! {
    /// Where a destination's outputs go.
    #[schemars(rename = "DestinationConnector", tag = "type")]
    DestinationSettings: DestinationConnector {
        /// Sends HL7 over MLLP.
        Mllp(mllp::DestinationSettings),
        /// Writes files to a folder.
        File(file::DestinationSettings),
        /// Writes files to an SFTP server.
        Sftp(sftp::Settings<file::DestinationSettings>),
        /// Sends HTTP requests.
        Http(http::DestinationSettings),
        /// Sends signed webhooks.
        Webhook(webhook::DestinationSettings),
        /// Runs a statement on PostgreSQL.
        Postgres(postgres::Settings<database::DestinationSettings>),
        /// Hands outputs to another channel.
        Channel(channel::DestinationSettings),
        /// Runs its transform and sends nothing. Each output counts as delivered.
        Discard(discard::DestinationSettings),
    }
}

connectors! {
    /// Whom a look-up asks.
    #[schemars(rename = "LookupConnector", tag = "type")]
    LookupSettings: LookupConnector {
        /// Sends an HTTP request, and gives the script its `status`, `headers` and `body`.
        Http(http::LookupSettings),
        /// Runs a query on PostgreSQL, and gives the script its rows.
        Postgres(postgres::Settings<database::LookupSettings>),
        /// Sends an HL7 query over MLLP, and gives the script the reply's `code` and `body`.
        Mllp(mllp::LookupSettings),
    }
}
