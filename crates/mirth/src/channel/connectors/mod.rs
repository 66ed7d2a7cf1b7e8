//! Mirth's connectors as those of Pathways. To add one, write its file, and name it in the two lists here.

mod channel;
pub mod database;
mod file;
mod http_listener;
mod http_sender;
mod javascript;
mod queue;
mod schedule;
mod tcp;

use serde_json::Value;

use crate::channel::{Draft, Keys};
use crate::js::Object;
use crate::settings::Setting;
use crate::usage::Usage;

/// What a connector has become.
#[derive(Default)]
pub struct Connector {
    /// For the channel's YAML file.
    pub keys: Keys,
    /// For the library, in channel.js.
    pub described: Object,
    pub usage: Usage,
    /// A source's `format`, if the connector decides it.
    pub format: Option<&'static str>,
    /// Whether a destination gets a reply with content.
    pub is_answered: bool,
    /// Whether Mirth queued a destination's messages without trying them first.
    pub is_queued: bool,
    pub runs_script: bool,
}

impl Connector {
    /// With its `type` in Pathways, and the library's word for Mirth's connector.
    fn new(kind: &str, described_as: &str) -> Self {
        let mut connector = Self::default();
        connector.set("type", kind);
        connector.described.set("connector", described_as);
        connector
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.keys.insert(key.to_owned(), value.into());
    }

    pub fn kind(&self) -> &str {
        self.keys
            .get("type")
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    /// The template of what a destination sends.
    fn set_content(&mut self, draft: &mut Draft<'_>, setting: Setting<'_>) {
        let content = draft.template(setting.raw(), setting, &mut self.usage);
        self.described.set("content", content);
    }

    /// The character set in which the library writes.
    fn describe_charset(&mut self, draft: &mut Draft<'_>, setting: Setting<'_>) {
        match charset(draft, setting).as_str() {
            "UTF-8" => {}
            name if is_single_byte(name) => self.described.set("charset", name),
            name => draft.findings.needs_work(
                &setting.place(),
                format!("Imported scripts cannot write {name}, so this is in UTF-8."),
                "Give the destination that `charset`, and check that the receiver accepts MSH-18 being set to match.",
            ),
        }
    }
}

pub fn source(draft: &mut Draft<'_>, connector: Setting<'_>, responds: bool) -> Connector {
    let properties = connector.get("properties");
    let made = match connector.get("transportName").text() {
        "TCP Listener" => tcp::listener(draft, properties, responds),
        "HTTP Listener" => Some(http_listener::listener(draft, properties)),
        "File Reader" => file::reader(draft, properties),
        "Channel Reader" => Some(Connector::new("channel", "channel")),
        "Database Reader" => database::reader(draft, properties),
        "JavaScript Reader" => Some(javascript::reader(draft, properties)),
        _ => lacking(draft, connector),
    };
    finish(made, properties, Connector::new("channel", "channel"))
}

pub fn destination(draft: &mut Draft<'_>, connector: Setting<'_>, name: &str) -> Connector {
    let properties = connector.get("properties");
    let made = match connector.get("transportName").text() {
        "TCP Sender" => tcp::sender(draft, properties),
        "HTTP Sender" => http_sender::sender(draft, properties, name),
        "File Writer" => file::writer(draft, properties, name),
        "Channel Writer" => Some(channel::writer(draft, properties)),
        "JavaScript Writer" => Some(javascript::writer(draft, properties.get("script"), name)),
        "Database Writer" => database::writer(draft, properties, name),
        _ => lacking(draft, connector),
    };
    let mut stand_in = Connector::new("discard", "none");
    stand_in.described.set("content", "${message.encodedData}");
    let mut made = finish(made, properties, stand_in);
    queue::carry_over(draft, connector, &mut made);
    made
}

/// A connector that could not be made has been reported, and its settings need no finding each.
fn finish(made: Option<Connector>, properties: Setting<'_>, stand_in: Connector) -> Connector {
    for plugin in properties.get("pluginProperties").items() {
        let is_off = plugin.peek().text_of("enabled") == "false";
        match plugin.kind() {
            "NoneHttpAuthProperties" | "AdvancedClusteringConnectorPluginProperties" => {
                _ = plugin.whole()
            }
            _ if is_off => _ = plugin.whole(),
            _ => {}
        }
    }
    made.unwrap_or_else(|| {
        properties.whole();
        stand_in
    })
}

fn lacking(draft: &mut Draft<'_>, connector: Setting<'_>) -> Option<Connector> {
    let kind = connector.get("transportName");
    refuse(draft, kind, &format!("the connector {:?}", kind.text()))
}

/// Reports a connector that Pathways lacks. Its scripts are imported all the same.
fn refuse<T>(draft: &mut Draft<'_>, setting: Setting<'_>, what: &str) -> Option<T> {
    draft.findings.needs_work(
        &setting.place(),
        format!("The import has nothing for {what}, so a `channel` source or a `discard` destination stands in for it."),
        "Replace that with a connector that the other system can use, or leave this channel in Mirth.",
    );
    None
}

/// Reports a setting that is on, and that Pathways has no equal of.
fn refuse_if(draft: &mut Draft<'_>, is_used: bool, setting: Setting<'_>, remedy: &str) {
    if is_used {
        let problem = format!("The setting <{}> is not carried over.", setting.kind());
        draft.findings.needs_work(&setting.place(), problem, remedy);
    }
}

/// The name of a character set, as Pathways writes it.
fn charset(draft: &mut Draft<'_>, setting: Setting<'_>) -> String {
    let name = match setting.text() {
        "" | "DEFAULT_ENCODING" | "NONE" => draft.server.options.charset(),
        name => name,
    };
    let known = pathways_format::Charset::named(name);
    refuse_if(
        draft,
        known.is_none(),
        setting,
        "Pathways does not know that character set. Choose another.",
    );
    known.map_or("UTF-8", |charset| charset.name()).to_owned()
}

fn is_single_byte(charset: &str) -> bool {
    ["US-ASCII", "ISO-8859-", "windows-125"]
        .iter()
        .any(|start| charset.starts_with(start))
}

/// Milliseconds as a duration, within the limits of a `timeout`.
fn duration(milliseconds: u64) -> String {
    match milliseconds.clamp(1, 86_400_000) {
        whole if whole % 60_000 == 0 => format!("{}m", whole / 60_000),
        whole if whole % 1000 == 0 => format!("{}s", whole / 1000),
        other => format!("{other}ms"),
    }
}

/// A port, or what stands for it.
fn port(draft: &mut Draft<'_>, setting: Setting<'_>) -> String {
    // Each stand-in differs, so that two channels with one do not seem to share a port.
    let seed = if setting.text().contains("${") {
        setting.text()
    } else {
        draft.name
    };
    let number = seed
        .bytes()
        .fold(0, |sum, byte| (sum * 31 + u32::from(byte)) % 9973);
    let example = (20_000 + number).to_string();
    let port = draft.fixed(setting, &example);
    let is_valid = port.starts_with("${") || port.parse::<u16>().is_ok_and(|port| port > 0);
    if is_valid {
        return port;
    }
    let name = draft.variables.add(
        "port",
        format!("The port at line {} of the export.", setting.line),
        &example,
    );
    let problem = "The export has no number for the port.";
    draft.findings.note(
        &setting.place(),
        problem,
        format!("Set the environment variable {name}."),
    );
    format!("${{{name}:-{example}}}")
}

/// `HOST:PORT` for a listener, which needs an address and not a name.
fn listen(draft: &mut Draft<'_>, properties: Setting<'_>, connector: &mut Connector) {
    let listener = properties.get("listenerConnectorProperties");
    let (setting, port) = (listener.get("host"), port(draft, listener.get("port")));
    let host = match draft.fixed(setting, "0.0.0.0") {
        host if host.is_empty() => "0.0.0.0".to_owned(),
        host if host.parse::<std::net::Ipv6Addr>().is_ok() => format!("[{host}]"),
        host if host.starts_with("${") || host.parse::<std::net::Ipv4Addr>().is_ok() => host,
        host => {
            refuse_if(
                draft,
                host != "localhost",
                setting,
                "Write this machine's address in `listen`.",
            );
            "127.0.0.1".to_owned()
        }
    };
    if let Ok(number) = port.parse::<u16>() {
        connector
            .described
            .set("sourceMap", serde_json::json!({ "localPort": number }));
    }
    connector.set("listen", format!("{host}:{port}"));
}

/// `HOST:PORT` for a destination.
fn address(draft: &mut Draft<'_>, host: &str, port: &str, setting: Setting<'_>) -> String {
    let host = draft.fixed_text(host, setting, "localhost");
    let is_name = !host.is_empty()
        && host
            .chars()
            .all(|sign| sign.is_ascii_alphanumeric() || "-._".contains(sign));
    if host.parse::<std::net::Ipv6Addr>().is_ok() {
        return format!("[{host}]:{port}");
    }
    let is_usable = is_name || (host.contains("${") && !host.contains("$${"));
    refuse_if(
        draft,
        !is_usable,
        setting,
        "It is not the name of a host. Write one in `address`.",
    );
    format!(
        "{}:{port}",
        if is_usable { &host } else { "unknown.invalid" }
    )
}
