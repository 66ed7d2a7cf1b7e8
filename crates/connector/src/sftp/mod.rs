//! `type: sftp`: the file source and destination on an SFTP server.

mod file_system;
mod host_key;
mod known_hosts;
mod login;

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use self::file_system::SftpFileSystem;
use self::host_key::HostKeys;
use self::known_hosts::KnownHosts;
use self::login::Login;
use crate::network::Address;
use crate::{
    Batching, ChannelFacts, Destination, DestinationConnector, Endpoint, Findings, Source,
    SourceConnector, file,
};
use pathways_format::Charset;
use pathways_model::{Format, Secret};

/// A login, beside the keys that every file source or destination has.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Sftp{Shared}")]
pub struct Settings<Shared> {
    /// The server, such as `sftp.example.org:22`.
    address: Address,
    /// The account on the server.
    user: String,
    /// Its password, which also answers keyboard-interactive prompts. Set this, `keyFile` or both.
    password: Option<Secret>,
    /// A file with its Ed25519, ECDSA or RSA private key, in OpenSSH, PEM or PuTTY form. It is read
    /// at each login.
    key_file: Option<PathBuf>,
    /// What `keyFile` is encrypted with. None by default.
    passphrase: Option<Secret>,
    /// The server's public key, its `SHA256:` fingerprint, or the lines of a known-hosts file.
    host_key: KnownHosts,
    #[serde(rename = "*")]
    #[schemars(flatten)]
    shared: Shared,
}

impl<Shared> Settings<Shared> {
    fn login(&self) -> Login {
        Login {
            address: self.address.clone(),
            user: self.user.clone(),
            password: self.password.clone(),
            key_file: self.key_file.clone(),
            passphrase: self.passphrase.clone(),
            host_keys: HostKeys::new(&self.host_key, &self.address),
            password_refused_at: Default::default(),
        }
    }
}

#[async_trait]
impl SourceConnector for Settings<file::RemoteSourceSettings> {
    fn check(&self, channel: ChannelFacts<'_>, findings: &mut Findings) {
        self.shared.files.check_files(channel, findings);
        findings.faults.extend(self.login().check());
    }

    fn endpoint(&self) -> Endpoint {
        Endpoint::at(&self.address)
    }

    fn charsets(&self) -> (Option<Charset>, Option<Charset>) {
        self.shared.files.charsets()
    }

    async fn open(&self) -> anyhow::Result<Option<Source>> {
        let server = SftpFileSystem::new(self.login(), self.shared.timeout.0);
        Ok(Some(file::remote_source(server, &self.shared.files)))
    }
}

impl DestinationConnector for Settings<file::DestinationSettings> {
    fn check(&self, format: Option<Format>, findings: &mut Findings) {
        self.shared.check_files(format, findings);
        findings.faults.extend(self.login().check());
    }

    fn endpoint(&self) -> Endpoint {
        Endpoint::at(&self.address)
    }

    fn reads_received(&self) -> bool {
        self.shared.has_paths()
    }

    fn batching(&self) -> Option<Batching> {
        self.shared.file_batching()
    }

    fn open(&self, timeout: Duration) -> anyhow::Result<Option<Box<dyn Destination>>> {
        let server = SftpFileSystem::new(self.login(), timeout);
        file::destination(server, &self.shared).map(Some)
    }
}
