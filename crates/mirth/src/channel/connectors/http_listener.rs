//! The HTTP Listener.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Connector, duration, listen, refuse_if};
use crate::channel::Draft;
use crate::js::Object;
use crate::settings::Setting;
use crate::usage::{Map, Use};

/// Pathways never stores these, so no script can read them.
const CREDENTIALS: [&str; 3] = ["authorization", "proxy-authorization", "cookie"];

pub fn listener(draft: &mut Draft<'_>, properties: Setting<'_>) -> Connector {
    properties.ignore(&[
        "parseMultipart",
        "includeMetadata",
        "responseHeadersVariable",
    ]);
    let mut source = Connector::new("http", "http");
    listen(draft, properties, &mut source);
    let setting = properties.get("contextPath");
    let path = draft.fixed(setting, "path");
    let path = path.trim_matches('/');
    let is_plain = path.starts_with("${")
        || path
            .chars()
            .all(|sign| sign.is_ascii_alphanumeric() || "-_./~".contains(sign));
    refuse_if(
        draft,
        !is_plain,
        setting,
        "The source answers every path. Write its `path`.",
    );
    if is_plain && !path.is_empty() {
        source.set("path", format!("/{path}/*"));
    }
    source.set("methods", json!(["GET", "POST", "PUT", "PATCH", "DELETE"]));
    source.set("headers", Vec::from_iter(headers_read(draft)));
    if let Some(milliseconds) = properties.get("timeout").number().filter(|it| *it > 0) {
        source.set("idleTimeout", duration(milliseconds));
    }
    source.set("respond", "transform");
    admit(draft, properties, &mut source);
    describe_request(draft, properties, &mut source);
    describe_answer(draft, properties, &mut source);
    source
}

/// The headers that scripts ask for, and those that the library needs.
fn headers_read(draft: &mut Draft<'_>) -> BTreeSet<String> {
    let mut names = BTreeSet::from(["content-type", "host"].map(str::to_owned));
    let is_name = |name: &String| {
        !name.is_empty()
            && name
                .chars()
                .all(|sign| sign.is_ascii_alphanumeric() || "-_".contains(sign))
    };
    let mut reads = draft.usage.reads.iter();
    let all = reads.find(|it| {
        it.key.as_deref() == Some("headers") && matches!(it.map, Map::Any | Map::Source)
    });
    let unnamed = all.filter(|_| draft.usage.headers.is_empty());
    let unnamed = unnamed.map(|it| Use {
        arguments: Vec::new(),
        place: it.place.clone(),
    });
    for call in draft.usage.headers.iter().chain(&unnamed) {
        match call.argument(0).map(str::to_lowercase).filter(is_name) {
            Some(name) if CREDENTIALS.contains(&name.as_str()) => draft.findings.needs_work(
                &call.place,
                "The script reads a header with credentials, which Pathways never stores.",
                "Have the source check them with `auth`, and remove the script's own check.",
            ),
            Some(name) => _ = names.insert(name),
            None => draft.findings.needs_work(
                &call.place,
                "The script reads headers that it does not name, and sees only those that the source lists.",
                "Add the ones that it needs to the source's `headers`.",
            ),
        }
    }
    names
}

fn admit(draft: &mut Draft<'_>, properties: Setting<'_>, source: &mut Connector) {
    let plugins = properties.get("pluginProperties").items();
    let Some(basic) = plugins
        .into_iter()
        .find(|it| it.kind() == "BasicHttpAuthProperties")
    else {
        return;
    };
    basic.ignore(&["authType", "realm", "credentialsVariable"]);
    let is_variable = basic.get("isUseCredentialsVariable");
    let login = |(user, password): (&str, Setting<'_>)| {
        let password_variable = draft.password(user, password);
        json!({ "user": draft.fixed_text(user, password, "user"), "password": password_variable })
    };
    let mut logins = Vec::from_iter(basic.get("credentials").entries().into_iter().map(login));
    if is_variable.is_on() || logins.is_empty() {
        refuse_if(
            draft,
            true,
            basic,
            "List the senders' logins under `auth.basic`.",
        );
        logins = vec![json!({ "user": "user", "password": draft.password("source", basic) })];
    }
    source.set("auth", json!({ "basic": logins }));
}

fn describe_request(draft: &mut Draft<'_>, properties: Setting<'_>, source: &mut Connector) {
    let (as_xml, only_body) = (properties.get("xmlBody"), properties.get("bodyOnly"));
    let remedy = "Scripts get the body alone. Have them read the rest from the source map.";
    refuse_if(draft, as_xml.is_on(), as_xml, remedy);
    refuse_if(draft, only_body.is_off(), only_body, remedy);
    let resources = properties.get("staticResources");
    refuse_if(
        draft,
        !resources.whole().children.is_empty(),
        resources,
        "Serve those paths from a script, or from a web server.",
    );

    let types = properties.get("binaryMimeTypes").text();
    let starts = types
        .split(',')
        .map(|it| format!("{}.*", it.trim().replace('+', "\\+")));
    let pattern = match properties.get("binaryMimeTypesRegex").is_on() {
        true => types.to_owned(),
        false => Vec::from_iter(starts).join("|"),
    };
    if !types.is_empty() {
        source.described.set("binaryTypes", pattern.as_str());
    }
    draft.findings.note(
        &properties.place(),
        "A body that is not text in UTF-8 or in the character set that it names is refused, and so are HEAD and OPTIONS.",
        "If senders post Latin-1 without saying so, or files such as PDFs, try the channel with those first.",
    );
}

fn describe_answer(draft: &mut Draft<'_>, properties: Setting<'_>, source: &mut Connector) {
    let (mut answer, mut headers) = (Object::default(), Object::default());
    let (content_type, status) = (
        properties.get("responseContentType"),
        properties.get("responseStatusCode"),
    );
    let text = Some(content_type.text())
        .filter(|it| !it.is_empty())
        .unwrap_or("text/plain");
    headers.set(
        "Content-Type",
        draft.template(text, content_type, &mut source.usage),
    );
    for (name, value) in properties.get("responseHeaders").entries() {
        let count = headers.count();
        headers.set(name, draft.template(value.text(), value, &mut source.usage));
        let is_repeated = headers.count() == count && name != "Content-Type";
        refuse_if(
            draft,
            is_repeated || name.contains('$'),
            value,
            "An answer's header has a fixed name and one value. Write it so in channel.js.",
        );
    }
    let variable = properties.get("useResponseHeadersVariable");
    refuse_if(
        draft,
        variable.is_on(),
        variable,
        "List the headers under `answer` in channel.js.",
    );
    if !status.text().is_empty() {
        answer.set(
            "status",
            draft.template(status.text(), status, &mut source.usage),
        );
    }
    answer.set("headers", headers);
    answer.flag("isBase64", properties.get("responseDataTypeBinary").is_on());
    source.describe_charset(draft, properties.get("charset"));
    source.described.set("answer", answer);
}
