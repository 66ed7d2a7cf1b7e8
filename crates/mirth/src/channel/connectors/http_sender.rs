//! The HTTP Sender.

use serde_json::json;

use super::{Connector, address, charset, duration, port, refuse, refuse_if};
use crate::channel::values::{Piece, literal, pieces};
use crate::channel::{Draft, Keys};
use crate::js::{Js, Object};
use crate::secrets;
use crate::settings::Setting;

const FORM: &str = "application/x-www-form-urlencoded";
const EXAMPLE_ORIGIN: &str = "https://unknown.invalid";

/// The sender while its settings are read.
struct Sender<'d, 'a> {
    draft: &'d mut Draft<'a>,
    name: &'d str,
    destination: Connector,
    labels: Object,
}

pub fn sender(draft: &mut Draft<'_>, properties: Setting<'_>, name: &str) -> Option<Connector> {
    let setting = properties.get("method");
    let method = setting.text().to_uppercase();
    if !["GET", "POST", "PUT", "PATCH", "DELETE"].contains(&method.as_str()) {
        return refuse(draft, setting, "this HTTP method");
    }
    properties.ignore(&[
        "headersVariable",
        "parametersVariable",
        "usePreemptiveAuthentication",
        "responseParseMultipart",
        "responseIncludeMetadata",
        "responseBinaryMimeTypes",
        "responseBinaryMimeTypesRegex",
        "proxyAddress",
        "proxyPort",
        "username",
        "password",
        "authenticationType",
        "content",
        "charset",
    ]);
    for key in [
        "multipart",
        "useHeadersVariable",
        "useParametersVariable",
        "responseXmlBody",
        "includeHeadersInResponse",
    ] {
        let setting = properties.get(key);
        refuse_if(
            draft,
            setting.is_on(),
            setting,
            "Write the request in the destination's keys, and read the reply's body as it comes.",
        );
    }
    let (destination, labels) = (Connector::new("http", "http"), Object::default());
    Some(
        Sender {
            draft,
            name,
            destination,
            labels,
        }
        .read(properties, &method),
    )
}

impl Sender<'_, '_> {
    fn read(mut self, properties: Setting<'_>, method: &str) -> Connector {
        let has_body = !matches!(method, "GET" | "DELETE");
        let is_form = properties
            .get("contentType")
            .text()
            .to_lowercase()
            .starts_with(FORM)
            && has_body;
        let parameters = properties.get("parameters").entries();
        let url = self.url(
            properties.get("host"),
            if is_form { &[] } else { &parameters },
        );
        self.destination.set("url", url);
        self.destination.set("method", method);
        let headers = self.headers(properties, has_body);
        if !headers.is_empty() {
            self.destination.set("headers", headers);
        }
        // Mirth escapes no value for a FHIR search.
        self.destination.set("fhir", false);
        self.connection(properties);
        if is_form {
            let fields = Vec::from_iter(
                parameters
                    .iter()
                    .map(|(name, value)| self.field(name, *value)),
            );
            self.destination.described.set("fields", fields);
        } else if has_body {
            self.destination
                .set_content(self.draft, properties.get("content"));
        }
        self.destination
            .describe_charset(self.draft, properties.get("charset"));
        self.destination.described.flag(
            "isBase64",
            properties.get("dataTypeBinary").is_on() && !is_form,
        );
        self.destination
            .described
            .set_unless_empty("labels", self.labels);
        self.destination.is_answered = true;
        self.destination
    }

    fn field(&mut self, name: &str, value: Setting<'_>) -> Js {
        let template = match secrets::is_secret_name(name) && !value.raw().contains('$') {
            true => {
                let place = format!("the form at line {} of the export", value.line);
                Js::Code(format!(
                    "() => {}",
                    self.draft.variables.for_script(name, value.raw(), &place)
                ))
            }
            false => self
                .draft
                .template(value.raw(), value, &mut self.destination.usage),
        };
        Js::List(vec![name.into(), template])
    }

    /// A placeholder for what the library works out for each message.
    fn label(&mut self, kind: &str, template: &str, setting: Setting<'_>) -> String {
        let label = format!("{kind}{}", self.labels.count() + 1);
        let template = self
            .draft
            .template(template, setting, &mut self.destination.usage);
        self.labels.set(&label, template);
        format!("{{meta.{label}}}")
    }

    /// Mirth's parameters take the place of the address's own query.
    fn url(&mut self, setting: Setting<'_>, parameters: &[(&str, Setting<'_>)]) -> String {
        let mut text = setting.text().split('#').next().unwrap_or_default();
        if !parameters.is_empty() {
            text = text.split('?').next().unwrap_or_default();
        }
        let after_scheme = text.find("://").map_or(0, |at| at + 3);
        let end = text[after_scheme..]
            .find(['/', '?'])
            .map_or(text.len(), |at| after_scheme + at);
        let mut url = self.origin(&text[..end], setting);
        for piece in pieces(&text[end..]) {
            url += &match piece {
                Piece::Text(text) => self.text(text, setting),
                Piece::Reference(it) if self.draft.is_configured(it) => {
                    self.draft.fixed_text(it, setting, "")
                }
                Piece::Reference(it) if url.contains('?') => self.label("url", it, setting),
                Piece::Reference(it) => self.label("path", it, setting),
            };
        }
        for ((name, value), at) in parameters.iter().zip(0..) {
            let value = self.value("query", name, *value, in_query);
            url += &format!(
                "{}{}={value}",
                if at == 0 { '?' } else { '&' },
                in_query(name)
            );
        }
        if url.contains("{meta.") {
            self.draft.findings.note(
                &setting.place(),
                "Values in the URL are percent-encoded. A delivery fails if one is empty, or would change the path or add a parameter.",
                "Try the channel with a message that lacks each value.",
            );
        }
        url
    }

    fn origin(&mut self, text: &str, setting: Setting<'_>) -> String {
        // Mirth does not use a login in the address either.
        let text = match text.split_once("://").zip(text.rsplit_once('@')) {
            Some(((scheme, _), (_, host))) => format!("{scheme}://{host}"),
            None => text.to_owned(),
        };
        let example = if !text.contains("://") {
            EXAMPLE_ORIGIN
        } else if text.ends_with('}') && text.contains(":$") {
            "8443"
        } else {
            "unknown.invalid"
        };
        let origin = self.draft.fixed_text(&text, setting, example);
        let is_valid = url::Url::parse(&origin)
            .is_ok_and(|it| matches!(it.scheme(), "http" | "https"))
            && !origin.contains('{');
        if is_valid || origin.contains("${") {
            return origin;
        }
        refuse_if(
            self.draft,
            origin != example,
            setting,
            "It is not an address. Write one in `url`.",
        );
        EXAMPLE_ORIGIN.to_owned()
    }

    /// Fixed text within a URL or a header.
    fn text(&mut self, text: &str, setting: Setting<'_>) -> String {
        let text = literal(&text.replace('{', "{{").replace('}', "}}"));
        self.draft.without_secrets(&text, self.name, setting)
    }

    /// The value of a parameter or a header.
    fn value(
        &mut self,
        kind: &str,
        name: &str,
        value: Setting<'_>,
        encode: fn(&str) -> String,
    ) -> String {
        let text = value.raw();
        if pieces(text)
            .iter()
            .any(|it| matches!(it, Piece::Reference(_)))
        {
            return self.label(kind, text, value);
        }
        if secrets::is_secret_name(name) && secrets::find(text).is_empty() && !text.is_empty() {
            let meaning = format!("The {kind} {name:?} at line {} of the export.", value.line);
            return self
                .draft
                .variables
                .password(&format!("{}-{name}", self.name), meaning);
        }
        self.text(&encode(text), value)
    }

    fn headers(&mut self, properties: Setting<'_>, has_body: bool) -> Keys {
        let mut headers = Keys::new();
        for (name, value) in properties.get("headers").entries() {
            let (name, lower) = (name.trim(), name.trim().to_lowercase());
            let is_name = !name.is_empty()
                && name
                    .chars()
                    .all(|sign| sign.is_ascii_alphanumeric() || "-_".contains(sign));
            let is_usable = is_name
                && !value.text().contains(char::is_control)
                && !headers.contains_key(name)
                && !["content-length", "transfer-encoding"].contains(&lower.as_str());
            refuse_if(
                self.draft,
                !is_usable,
                value,
                "Write this header in `headers`, with a fixed name and one value.",
            );
            if is_usable && lower != "content-type" {
                let value = self.value("header", name, value, |text| text.trim().to_owned());
                headers.insert(name.to_owned(), value.into());
            }
        }
        let setting = properties.get("contentType");
        if has_body {
            let mut value = self.value("header", "", setting, |text| text.trim().to_owned());
            let encoding = properties.get("charset");
            let names_none = encoding.text() == "NONE" || properties.get("dataTypeBinary").is_on();
            let own = setting.text().to_lowercase();
            let name = charset(self.draft, encoding);
            let is_other = own.contains("charset=") && !own.contains(&name.to_lowercase());
            refuse_if(
                self.draft,
                is_other,
                setting,
                "It names another character set than the connector. Set `charset` in channel.js to match it.",
            );
            if !own.contains("charset=") && !names_none {
                value += &format!("; charset={name}");
            }
            headers.insert("Content-Type".to_owned(), value.into());
        }
        headers
    }

    fn connection(&mut self, properties: Setting<'_>) {
        let wait = properties.get("socketTimeout").number();
        self.destination.set(
            "timeout",
            duration(wait.map_or(30_000, |it| if it == 0 { u64::MAX } else { it })),
        );
        if properties.get("useProxyServer").is_on() {
            let (host, port) = (
                properties.get("proxyAddress"),
                port(self.draft, properties.get("proxyPort")),
            );
            self.destination.set(
                "proxy",
                format!("http://{}", address(self.draft, host.text(), &port, host)),
            );
        }
        if properties.get("useAuthentication").is_on() {
            let kind = properties.get("authenticationType");
            refuse_if(
                self.draft,
                kind.text() == "Digest",
                kind,
                "Pathways sends a basic login. Check that the server takes one.",
            );
            let user = self.draft.fixed(properties.get("username"), "user");
            let password = self.draft.password(self.name, properties.get("password"));
            self.destination.set(
                "auth",
                json!({ "basic": { "user": user, "password": password } }),
            );
        }
    }
}

fn in_query(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
