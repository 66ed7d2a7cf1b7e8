//! URLs and headers filled from a message or a look-up's arguments. A value stays text: it cannot
//! change the host, climb the path, add a parameter or a header, or widen a search.

use std::collections::BTreeMap;
use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{CONNECTION, CONTENT_LENGTH, HOST, HeaderMap, HeaderName, TRANSFER_ENCODING};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::transport::{encode_strictly, parse_url, sensitive};
use crate::lookup::Argument;
use crate::{Arguments, Findings, Unanswered};
use pathways_format::{Piece, Template};
use pathways_model::Ending;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// What templates are filled from.
pub enum Values<'a> {
    Message(pathways_format::Values<'a>),
    Arguments(&'a Arguments),
    /// Every placeholder reads `test`.
    Test,
}

impl Values<'_> {
    fn fill(
        &self,
        template: &Template,
        escape: impl FnMut(&str) -> String,
    ) -> Result<String, Ending> {
        match self {
            Self::Message(values) => template
                .fill(values, escape)
                .map_err(|fault| Ending::unsendable("template", fault.reason())),
            Self::Arguments(arguments) => {
                with_arguments(template, arguments, escape).map_err(unfit)
            }
            Self::Test => Ok(sample(template)),
        }
    }

    /// Without its value, `/patients/{PID-3}` would name every patient, so none may be blank.
    fn fill_address(
        &self,
        template: &Template,
        setting: &str,
        escape: fn(&str) -> String,
    ) -> Result<String, Ending> {
        if let Self::Arguments(arguments) = self {
            for name in template.names() {
                let text = arguments.get(&name).and_then(Argument::search_text);
                text.map_err(unfit)?;
            }
        }
        let mut has_blank = false;
        let filled = self.fill(template, |value| {
            has_blank |= pathways_format::is_blank(value);
            escape(value)
        })?;
        if has_blank {
            let hint = format!(
                "a placeholder in {setting} is empty for this message, which would widen the \
                 request; fill it or filter the message in a transform"
            );
            return Err(Ending::unsendable("empty-value", hint));
        }
        Ok(filled)
    }
}

fn with_arguments(
    template: &Template,
    arguments: &Arguments,
    mut escape: impl FnMut(&str) -> String,
) -> Result<String, Unanswered> {
    let mut text = String::new();
    for piece in template.pieces() {
        if let Piece::Literal(literal) = piece {
            text += literal;
        } else if let Some(name) = piece.name() {
            text += &escape(&arguments.get(&name)?.text()?);
        }
    }
    Ok(text)
}

fn unfit(argument: Unanswered) -> Ending {
    Ending::unsendable("template", argument.to_string())
}

fn sample(template: &Template) -> String {
    let texts = template.pieces().iter().map(|piece| match piece {
        Piece::Literal(text) => text.as_str(),
        _ => "test",
    });
    texts.collect()
}

pub fn as_url_text(value: &str) -> String {
    utf8_percent_encode(value, RESERVED).to_string()
}

/// A FHIR server looks for its separators after it has percent-decoded the query.
pub fn as_fhir_search_text(value: &str) -> String {
    let mut escaped = String::new();
    for c in value.chars() {
        if matches!(c, '\\' | ',' | '|' | '$') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    as_url_text(&escaped)
}

/// An address with a fixed scheme, host and port.
#[derive(Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", title = "URL template")]
pub struct UrlTemplate {
    origin: Url,
    path: Template,
    query: Option<Template>,
}

impl UrlTemplate {
    pub fn origin(&self) -> &Url {
        &self.origin
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        [&self.path].into_iter().chain(&self.query)
    }

    pub fn has_paths(&self) -> bool {
        self.templates().any(Template::has_paths)
    }

    pub fn searches_by_identifier(&self) -> bool {
        self.query.as_ref().is_some_and(|query| {
            query.pieces().len() > 1 && query.literals().any(|text| text.contains("identifier="))
        })
    }

    pub fn fill(&self, values: &Values<'_>, is_fhir: bool) -> Result<Url, Ending> {
        let path = values.fill_address(&self.path, "`url`", as_url_text)?;
        // Percent-encoding does not help here: `%2E%2E` climbs as well.
        if path.split('/').any(|segment| matches!(segment, "." | "..")) {
            let hint = "a placeholder in `url` makes a path segment of only dots, \
                which would lead to another address";
            return Err(Ending::unsendable("unsafe-value", hint));
        }
        let mut url = self.origin.clone();
        url.set_path(&path);
        if let Some(query) = &self.query {
            let escape = if is_fhir {
                as_fhir_search_text
            } else {
                as_url_text
            };
            url.set_query(Some(&values.fill_address(query, "`url`", escape)?));
        }
        let url = encode_strictly(url);
        if url.as_str().parse::<hyper::Uri>().is_err() {
            let hint = "the filled `url` is longer than 64KiB, or otherwise not a valid address";
            return Err(Ending::unsendable("unsafe-value", hint));
        }
        Ok(url)
    }
}

impl TryFrom<String> for UrlTemplate {
    type Error = String;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim();
        let (address, query) = match text.split_once('?') {
            Some((address, query)) => (address, Some(query)),
            None => (text, None),
        };
        let path_start = address.match_indices('/').nth(2);
        let (origin, path) = address.split_at(path_start.map_or(address.len(), |(at, _)| at));
        if origin.contains(['{', '}']) {
            return Err("a placeholder cannot stand in the scheme, host or port".to_owned());
        }
        let in_address = |fault| format!("the address {fault}");
        let url = Self {
            origin: parse_url(origin).map_err(in_address)?,
            path: path.parse()?,
            query: query.map(str::parse).transpose()?,
        };
        parse_url(&sample(&text.parse()?)).map_err(in_address)?;
        let is_plain = url.origin.path() == "/" && !sample(&url.path).contains('\\');
        if !is_plain || url.fill(&Values::Test, false).is_err() {
            return Err("expected an address without backslashes, `.` or `..`".to_owned());
        }
        Ok(url)
    }
}

/// A path or query may hold a secret.
impl fmt::Debug for UrlTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}…", self.origin)
    }
}

/// Header names, each with a template for its value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Headers(BTreeMap<String, Template>);

impl Headers {
    pub fn check(&self, findings: &mut Findings) {
        for (name, value) in &self.0 {
            let fault = header_fault(name, value).map(|fault| format!("headers: {fault}"));
            findings.faults.extend(fault);
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.keys().any(|key| key.eq_ignore_ascii_case(name))
    }

    /// The literal text of Content-Type, if that is set.
    pub fn content_type(&self) -> Option<String> {
        let mut headers = self.0.iter();
        let (_, value) = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type"))?;
        Some(value.literals().collect())
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.0.values()
    }

    pub fn have_paths(&self) -> bool {
        self.0.values().any(Template::has_paths)
    }

    pub fn mention(&self, words: &str) -> bool {
        let mut literals = self.0.values().flat_map(Template::literals);
        literals.any(|text| text.contains(words))
    }

    pub fn fill(&self, values: &Values<'_>) -> Result<HeaderMap, Ending> {
        let mut headers = HeaderMap::new();
        for (name, template) in &self.0 {
            // FHIR's conditional create carries a search in this header.
            let text = if name.eq_ignore_ascii_case("if-none-exist") {
                values.fill_address(template, name, as_fhir_search_text)?
            } else if is_condition(name) {
                values.fill_address(template, name, str::to_owned)?
            } else {
                values.fill(template, str::to_owned)?
            };
            let (Ok(name), Ok(value)) = (HeaderName::try_from(name), sensitive(text)) else {
                let hint = format!(
                    "the value for the header {name} holds a line break or a control character"
                );
                return Err(Ending::unsendable("unsafe-value", hint));
            };
            headers.append(name, value);
        }
        Ok(headers)
    }
}

/// Without its value, such a header would let a request overwrite a record or pass for a repeat.
fn is_condition(header: &str) -> bool {
    let name = header.to_ascii_lowercase();
    name.starts_with("if-") || name == "idempotency-key"
}

fn header_fault(name: &str, value: &Template) -> Option<String> {
    let Ok(parsed) = HeaderName::try_from(name) else {
        return Some("a name may hold only letters, digits and hyphens".to_owned());
    };
    let has_placeholder = value.pieces().len() > value.literals().count();
    let fault = if [CONTENT_LENGTH, TRANSFER_ENCODING].contains(&parsed) {
        "is set by Pathways; remove it"
    } else if has_placeholder && [HOST, CONNECTION].contains(&parsed) {
        "cannot take a placeholder"
    } else if sensitive(sample(value)).is_err() {
        "holds a line break or a control character"
    } else {
        return None;
    };
    Some(format!("{name} {fault}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The path and query, or the code of the refusal.
    fn filled(template: &str, value: &str, is_fhir: bool) -> String {
        let url = UrlTemplate::try_from(format!("https://lab.test{template}")).unwrap();
        match url.fill(
            &Values::Message(crate::Outgoing::with_value(value).values()),
            is_fhir,
        ) {
            Ok(url) => url[url::Position::BeforePath..].to_owned(),
            Err(ending) => ending.error().code.to_string(),
        }
    }

    #[test]
    fn a_value_adds_no_segment_or_parameter() {
        assert_eq!(
            filled("/p/{meta.value}", "a/b?c#", false),
            "/p/a%2Fb%3Fc%23"
        );
        assert_eq!(
            filled("/p?id={meta.value}", "1&all=1", false),
            "/p?id=1%26all%3D1"
        );
    }

    #[test]
    fn a_value_does_not_widen_a_fhir_search() {
        assert_eq!(
            filled("/p?id=s|{meta.value}", "1,2", true),
            "/p?id=s%7C1%5C%2C2"
        );
    }

    #[test]
    fn a_blank_or_climbing_value_is_refused() {
        assert_eq!(filled("/p/{meta.value}", " ", false), "empty-value");
        assert_eq!(filled("/p/{meta.value}", "..", false), "unsafe-value");
    }

    #[test]
    fn a_placeholder_cannot_choose_the_host() {
        assert!(UrlTemplate::try_from("https://{meta.value}.test/p".to_owned()).is_err());
    }
}
