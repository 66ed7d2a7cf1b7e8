//! The File Reader and the File Writer, on this machine or over SFTP.

mod reader;
mod writer;

use super::{Connector, address, refuse};
use crate::channel::Draft;
use crate::settings::Setting;

pub use reader::reader;
pub use writer::writer;

const EXAMPLE_HOST_KEY: &str = "SHA256:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

/// The connector with its login if it has one, and the directory as Mirth has it.
fn open(
    draft: &mut Draft<'_>,
    properties: Setting<'_>,
    owner: &str,
) -> Option<(Connector, String)> {
    properties.ignore(&[
        "anonymous",
        "username",
        "password",
        "timeout",
        "secure",
        "passive",
        "validateConnection",
        "keepConnectionOpen",
        "maxIdleTime",
    ]);
    let (scheme, host) = (properties.get("scheme"), properties.get("host"));
    let place = host.text().replace('\\', "/");
    match scheme.text().to_uppercase().as_str() {
        "FILE" => {
            properties.ignore(&["schemeProperties"]);
            if place.starts_with("//") || place.get(1..2) == Some(":") {
                let remedy = "Set `directory` to where that folder is on this machine.";
                draft
                    .findings
                    .note(&host.place(), "The directory is a Windows path.", remedy);
            }
            Some((Connector::new("file", "file"), place))
        }
        "SFTP" => {
            let (server, directory) = place.split_once('/').unwrap_or((&place, ""));
            let connector = sftp(draft, properties, server, owner);
            Some((connector, directory.to_owned()))
        }
        other => refuse(draft, scheme, &format!("files over {other}")),
    }
}

fn sftp(draft: &mut Draft<'_>, properties: Setting<'_>, server: &str, owner: &str) -> Connector {
    let mut connector = Connector::new("sftp", "file");
    let (setting, options) = (properties.get("host"), properties.get("schemeProperties"));
    options.ignore(&[
        "hostKeyChecking",
        "knownHostsFile",
        "keyFile",
        "passPhrase",
        "configurationSettings",
    ]);
    let with_port = server
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let (host, port) = with_port.unwrap_or((server, "22"));
    connector.set("address", address(draft, host, port, setting));
    let user = draft.fixed(properties.get("username"), "user");
    connector.set("user", if user.is_empty() { "anonymous" } else { &user });
    let uses_key = options.get("keyAuth").is_on();
    if !options.get("passwordAuth").is_off() || !uses_key {
        connector.set(
            "password",
            draft.password(owner, properties.get("password")),
        );
    }
    if uses_key {
        connector.set(
            "keyFile",
            draft.fixed(options.get("keyFile"), "secrets/sftp.key"),
        );
    }
    if uses_key && !options.get("passPhrase").text().is_empty() {
        connector.set(
            "passphrase",
            draft.password(&format!("{owner}-key"), options.get("passPhrase")),
        );
    }
    let meaning = "The SFTP server's public key, or its fingerprint.".to_owned();
    let name = draft
        .variables
        .add(&format!("{owner}-host-key"), meaning, EXAMPLE_HOST_KEY);
    connector.set("hostKey", format!("${{{name}}}"));
    let problem = "Pathways always checks the SFTP server's key, which the export lacks.";
    draft.findings.note(
        &setting.place(),
        problem,
        format!("Set the environment variable {name}."),
    );
    connector
}

fn or_here(directory: String) -> String {
    if directory.is_empty() {
        ".".to_owned()
    } else {
        directory
    }
}
