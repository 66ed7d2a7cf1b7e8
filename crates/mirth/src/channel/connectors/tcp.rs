//! The TCP Listener and the TCP Sender, with MLLP's framing.

use super::{Connector, address, charset, duration, listen, port, refuse, refuse_if};
use crate::channel::Draft;
use crate::settings::Setting;

/// Whether it uses MLLP release 2, or `None` if it does not use MLLP at all.
fn framing(draft: &mut Draft<'_>, properties: Setting<'_>) -> Option<bool> {
    let mode = properties.get("transmissionModeProperties");
    mode.ignore(&["ackBytes", "nackBytes", "maxRetries"]);
    let has = |name, bytes: &str| mode.get(name).text().eq_ignore_ascii_case(bytes);
    let is_plain = matches!(mode.get("pluginPointName").text(), "MLLP" | "Basic");
    if !(is_plain && has("startOfMessageBytes", "0B") && has("endOfMessageBytes", "1C0D")) {
        return refuse(draft, mode, "TCP with other framing than MLLP's");
    }
    let is_release_2 = mode.get("useMLLPv2").is_on();
    let is_usual = has("ackBytes", "06") && has("nackBytes", "15");
    refuse_if(
        draft,
        is_release_2 && !is_usual,
        mode,
        "Pathways confirms a frame with 06, and refuses one with 15.",
    );
    Some(is_release_2)
}

pub fn listener(
    draft: &mut Draft<'_>,
    properties: Setting<'_>,
    responds: bool,
) -> Option<Connector> {
    let is_release_2 = framing(draft, properties)?;
    if properties.get("serverMode").is_off() {
        return refuse(
            draft,
            properties.get("serverMode"),
            "a TCP Listener that connects to its sender",
        );
    }
    properties.ignore(&[
        "remoteAddress",
        "remotePort",
        "overrideLocalBinding",
        "reconnectInterval",
        "bufferSize",
        "responseAddress",
        "responsePort",
    ]);
    let mut source = Connector::new("mllp", "tcp");
    listen(draft, properties, &mut source);
    source.set("charset", charset(draft, properties.get("charsetEncoding")));
    if let Some(count) = properties
        .get("maxConnections")
        .number()
        .filter(|it| (1..65_536).contains(it))
    {
        source.set("maxConnections", count);
    }
    // Mirth takes an ACK for a message like any other.
    source.set("forwardAcks", true);
    source.set("ack", if responds { "once" } else { "never" });
    if responds {
        source.set("respond", "transform");
        source.describe_charset(draft, properties.get("charsetEncoding"));
    }
    if is_release_2 {
        source.set("commitAcks", true);
    }
    if properties.get("dataTypeBinary").is_on() {
        source.keys.remove("charset");
        source.format = Some("binary");
        refuse_if(
            draft,
            responds,
            properties.get("dataTypeBinary"),
            "The response is sent as text, and not decoded from base64.",
        );
    }
    carry_over_connections(draft, properties, &mut source);
    Some(source)
}

fn carry_over_connections(draft: &mut Draft<'_>, properties: Setting<'_>, source: &mut Connector) {
    let elsewhere = properties.get("respondOnNewConnection");
    refuse_if(
        draft,
        elsewhere.number().is_some_and(|mode| mode > 0),
        elsewhere,
        "Pathways answers on the sender's own connection.",
    );
    let (keeps_open, idle) = (
        properties.get("keepConnectionOpen"),
        properties.get("receiveTimeout"),
    );
    if !keeps_open.is_off() {
        return;
    }
    if let Some(milliseconds) = idle.number().filter(|it| *it > 0) {
        source.set("idleTimeout", duration(milliseconds));
    }
    draft.findings.note(
        &keeps_open.place(),
        "Mirth closes the connection after each message, and Pathways leaves that to the sender.",
        "If the sender waits for it, set a short `idleTimeout`.",
    );
}

pub fn sender(draft: &mut Draft<'_>, properties: Setting<'_>) -> Option<Connector> {
    framing(draft, properties)?;
    if properties.get("serverMode").is_on() {
        return refuse(
            draft,
            properties.get("serverMode"),
            "a TCP Sender that waits for its receiver to connect",
        );
    }
    properties.ignore(&[
        "localAddress",
        "localPort",
        "sendTimeout",
        "bufferSize",
        "keepConnectionOpen",
        "checkRemoteHost",
        "maxConnections",
        "queueOnResponseTimeout",
    ]);
    let binding = properties.get("overrideLocalBinding");
    if binding.is_on() {
        let problem = "Pathways lets the system choose the address and port that it connects from.";
        draft.findings.note(
            &binding.place(),
            problem,
            "Check that the receiver and any firewall admit those.",
        );
    }
    let mut destination = Connector::new("mllp", "tcp");
    let (host, port) = (
        properties.get("remoteAddress"),
        port(draft, properties.get("remotePort")),
    );
    destination.set("address", address(draft, host.text(), &port, host));
    // Mirth waits without limit for 0.
    let wait = properties.get("responseTimeout").number();
    destination.set(
        "timeout",
        duration(wait.map_or(5000, |it| if it == 0 { u64::MAX } else { it })),
    );
    destination.is_answered = !properties.get("ignoreResponse").is_on();
    destination.set(
        "ack",
        if destination.is_answered {
            "any"
        } else {
            "never"
        },
    );
    destination.set_content(draft, properties.get("template"));
    destination.describe_charset(draft, properties.get("charsetEncoding"));
    destination
        .described
        .flag("isBase64", properties.get("dataTypeBinary").is_on());
    Some(destination)
}
