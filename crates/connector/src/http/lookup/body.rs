//! The body of a look-up's request. An argument is encoded for its place, and so stays one value.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::http::client::{as_fhir_search_text, as_url_text};
use crate::lookup::{Argument, TextTemplate};
use crate::{Arguments, Unanswered};
use pathways_format::of_media_type;
use pathways_model::Format;

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Value", title = "text or keys")]
pub struct Body(TextTemplate);

/// How values are written in a body.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Json,
    Xml,
    Form,
    /// There is no rule, so only a whole body can be an argument.
    Unknown,
}

impl Encoding {
    pub fn of(content_type: Option<&str>) -> Self {
        let media_type = content_type.and_then(|it| it.split(';').next());
        match media_type.map(|it| it.trim().to_ascii_lowercase()) {
            None => Self::Json,
            Some(name) if name == "application/x-www-form-urlencoded" => Self::Form,
            Some(name) if of_media_type(&name) == Format::Json => Self::Json,
            Some(name) if of_media_type(&name) == Format::Xml => Self::Xml,
            Some(_) => Self::Unknown,
        }
    }
}

impl TryFrom<Value> for Body {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        match written {
            Value::String(text) => Ok(Self(text.into())),
            _ if has_bare_placeholder(&written) => {
                Err("a placeholder needs quotes here, as in \"{mrn}\"")
            }
            _ => Ok(Self(written.to_string().into())),
        }
    }
}

/// YAML reads `{mrn}` without quotes as a map with one key and no value.
fn has_bare_placeholder(value: &Value) -> bool {
    match value {
        Value::Object(map) if map.len() == 1 && map.values().all(Value::is_null) => true,
        Value::Object(map) => map.values().any(has_bare_placeholder),
        Value::Array(items) => items.iter().any(has_bare_placeholder),
        _ => false,
    }
}

impl Body {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.names()
    }

    pub fn fault(&self, encoding: Encoding) -> Option<&'static str> {
        let is_json = || serde_json::from_str::<IgnoredAny>(&self.0.sample("0")).is_ok();
        let is_mixed = self.names().next().is_some() && self.0.only_name().is_none();
        match encoding {
            Encoding::Json if !is_json() => Some(
                "it is not JSON; correct it, writing each brace once, or name another \
                 Content-Type in `headers`",
            ),
            Encoding::Unknown if is_mixed => Some(
                "arguments can be encoded only for JSON, XML and forms; for this Content-Type, \
                 build the body in the script, and write only its placeholder here",
            ),
            _ => None,
        }
    }

    pub fn fill(
        &self,
        arguments: &Arguments,
        encoding: Encoding,
        fhir: Option<bool>,
    ) -> Result<String, Unanswered> {
        if let Some(name) = self.0.only_name().filter(|_| encoding != Encoding::Json) {
            return arguments.get(name)?.text();
        }
        let mut is_in_string = false;
        self.0.fill(|name, before| {
            let argument = arguments.get(name)?;
            is_in_string ^= has_unpaired_quote(before);
            match encoding {
                Encoding::Json if is_in_string => in_json_string(argument),
                Encoding::Json => Ok(argument.json.to_owned()),
                Encoding::Xml => in_xml(argument),
                Encoding::Form | Encoding::Unknown => {
                    let is_search = fhir.unwrap_or_else(|| before.contains("identifier="));
                    in_form(argument, is_search)
                }
            }
        })
    }
}

fn has_unpaired_quote(json: &str) -> bool {
    let unescaped = json.replace("\\\\", "").replace("\\\"", "");
    unescaped.matches('"').count() % 2 == 1
}

fn in_json_string(argument: Argument<'_>) -> Result<String, Unanswered> {
    let quoted = Value::String(argument.text()?).to_string();
    Ok(quoted[1..quoted.len() - 1].to_owned())
}

fn in_xml(argument: Argument<'_>) -> Result<String, Unanswered> {
    let text = argument.text()?;
    if text.contains(|sign: char| sign < ' ' && !"\t\r\n".contains(sign)) {
        return Err(argument.wrong("holds a control character, which XML cannot carry"));
    }
    Ok(quick_xml::escape::escape(text).into_owned())
}

/// A form is a query by other means, and the same rules keep it from widening.
fn in_form(argument: Argument<'_>, is_fhir_search: bool) -> Result<String, Unanswered> {
    match argument.search_text()? {
        text if is_fhir_search => Ok(as_fhir_search_text(&text)),
        text => Ok(as_url_text(&text)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn filled(body: Value, content_type: Option<&str>, value: &str) -> String {
        let (body, encoding) = (Body::try_from(body).unwrap(), Encoding::of(content_type));
        assert_eq!(body.fault(encoding), None);
        let arguments = Arguments::with_a(value);
        body.fill(&arguments, encoding, None).unwrap()
    }

    proptest! {
        #[test]
        fn any_text_stays_one_json_value(text in r#"[\\"{}a,:\n\x00é]{0,12}"#) {
            let body = json!(r#"{"q\"\\": "<{a}>", "whole": {a}, "last": "{a}"}"#);
            let sent = filled(body, None, &json!(text).to_string());
            let expected = json!({ "q\"\\": format!("<{text}>"), "whole": text, "last": text });
            prop_assert_eq!(serde_json::from_str::<Value>(&sent).unwrap(), expected);
        }
    }

    #[test]
    fn a_value_adds_no_element_or_field() {
        let xml = filled(json!("<id>{a}</id>"), Some("text/xml"), r#""</id>&""#);
        assert_eq!(xml, "<id>&lt;/id&gt;&amp;</id>");
        let form = Some("application/x-www-form-urlencoded");
        let sent = filled(json!("identifier={a}"), form, r#""1,2&b=3""#);
        assert_eq!(sent, "identifier=1%5C%2C2%26b%3D3");
    }

    #[test]
    fn a_body_with_no_rule_for_values_can_only_be_a_whole_argument() {
        let mixed = Body::try_from(json!("id {a}")).unwrap();
        assert!(mixed.fault(Encoding::of(Some("text/plain"))).is_some());
        assert_eq!(filled(json!("{a}"), Some("text/plain"), r#""<&>""#), "<&>");
    }
}
