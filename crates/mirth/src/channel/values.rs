//! Settings whose text is a Velocity template. Some are filled for each message, and others are fixed.

use serde_json::Value;

use super::Draft;
use crate::finding::Finding;
use crate::js::{Js, quoted_lines};
use crate::names::in_capitals;
use crate::secrets::{self, Variable};
use crate::settings::Setting;
use crate::usage::{MapUse, Usage};
use crate::velocity;

const OF_EVERY_MESSAGE: [&str; 10] = [
    "message",
    "date",
    "DATE",
    "UUID",
    "SYSTIME",
    "COUNT",
    "HASH",
    "maps",
    "originalFilename",
    "XmlUtil",
];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Piece<'a> {
    Text(&'a str),
    /// As it is written, such as `${a.b()}`.
    Reference(&'a str),
}

/// A line of a template, such as a URL, in its text and its references.
pub fn pieces(mut rest: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some((start, length)) =
        (rest.match_indices('$')).find_map(|(at, _)| Some((at, reference_length(&rest[at..])?)))
    {
        pieces.extend((start > 0).then(|| Piece::Text(&rest[..start])));
        pieces.push(Piece::Reference(&rest[start..start + length]));
        rest = &rest[start + length..];
    }
    pieces.extend((!rest.is_empty()).then_some(Piece::Text(rest)));
    pieces
}

fn reference_length(text: &str) -> Option<usize> {
    let body = text[1..].trim_start_matches('!');
    let length = match body.starts_with('{') {
        true => body.find('}')? + 1,
        false if body.starts_with(|sign: char| sign.is_ascii_alphabetic()) => {
            let name = body.find(|sign: char| !sign.is_ascii_alphanumeric() && sign != '_');
            let name = name.unwrap_or(body.len());
            // Where a property or a call follows, only Velocity can tell where it ends.
            if body[name..].starts_with('.') {
                body.len()
            } else {
                name
            }
        }
        false => return None,
    };
    Some(text.len() - body.len() + length)
}

/// The key that a reference names, and whether that is all of it.
fn key_of(reference: &str) -> (&str, bool) {
    let inner = reference
        .trim_start_matches(['$', '!', '{'])
        .trim_end_matches('}');
    let key = inner.split(['.', '[', '(']).next().unwrap_or_default();
    (key, key == inner)
}

/// Text in which the settings' reader finds no variable.
pub fn literal(text: &str) -> String {
    text.replace("${", "$${")
}

impl Draft<'_> {
    /// A template that the library fills for each message.
    pub fn template(&mut self, text: &str, setting: Setting<'_>, usage: &mut Usage) -> Js {
        let template = velocity::check(text);
        let at_setting = |it: Finding| Finding {
            line: setting.line + it.line - 1,
            ..it
        };
        (usage.findings).extend_in_export(template.findings.into_iter().map(at_setting));
        for reference in &template.references {
            usage.take_reference(reference, setting.place());
        }
        self.text(text, setting)
    }

    /// Text for channel.js, without its secrets.
    pub fn text(&mut self, text: &str, setting: Setting<'_>) -> Js {
        if secrets::find(text).is_empty() {
            return if text.is_empty() {
                "".into()
            } else {
                Js::Code(quoted_lines(text))
            };
        }
        let place = format!("the template at line {} of the export", setting.line);
        let ask = |name: &str, value: &str| self.variables.for_script(name, value, &place);
        Js::Code(format!(
            "() => {}",
            secrets::replaced(text, quoted_lines, ask).join(" + ")
        ))
    }

    /// Whether a reference has the same value for every message, as far as the export shows.
    pub fn is_fixed(&self, reference: &str) -> bool {
        let (key, is_plain) = key_of(reference);
        let is_worked_out =
            self.deployed_under(key).next().is_some() && self.deployed_constant(key).is_none();
        is_plain
            && !OF_EVERY_MESSAGE.contains(&key)
            && !self.usage.writes_key(key)
            && !is_worked_out
    }

    fn deployed_under(&self, key: &str) -> impl Iterator<Item = &MapUse> {
        (self.deployed.iter()).filter(move |it| it.key.as_deref() == Some(key))
    }

    fn deployed_constant(&self, key: &str) -> Option<&String> {
        let mut writes = self.deployed_under(key);
        let only = writes.next().filter(|_| writes.next().is_none())?;
        only.value.as_ref()
    }

    /// What a deploy script or the configuration map has for a key.
    fn constant(&self, key: &str) -> Option<&String> {
        self.deployed_constant(key)
            .or(self.server.configuration_map.get(key))
    }

    pub fn is_configured(&self, reference: &str) -> bool {
        let key = key_of(reference).0;
        self.is_fixed(reference) && self.constant(key).is_some()
    }

    /// A setting that Pathways reads once. `example` stands in for what is not in the export.
    pub fn fixed(&mut self, setting: Setting<'_>, example: &str) -> String {
        self.fixed_text(setting.text(), setting, example)
    }

    pub fn fixed_text(&mut self, text: &str, setting: Setting<'_>, example: &str) -> String {
        let mut value = String::new();
        for piece in pieces(text) {
            value += &match piece {
                Piece::Text(text) => literal(text),
                Piece::Reference(it) if self.is_fixed(it) => self.fixed_value(it, setting, example),
                Piece::Reference(_) => {
                    self.findings.needs_work(
                        &setting.place(),
                        format!("<{}> is worked out by a script or for each message, and here it is fixed.", setting.kind()),
                        "Write its value into the settings. For several values, give each a destination.",
                    );
                    return example.to_owned();
                }
            };
        }
        value
    }

    fn fixed_value(&mut self, reference: &str, setting: Setting<'_>, example: &str) -> String {
        let key = match key_of(reference).0 {
            "channelName" => return literal(self.mirth_name),
            "channelId" => return literal(self.id),
            key => key,
        };
        if let Some(known) = self.constant(key).cloned() {
            return self.unless_secret(key, &known);
        }
        let name = self.configuration_variable(key, example);
        self.findings.note(
            &setting.place(),
            format!("<{}> uses {key:?}, which is taken to be a fixed value of Mirth's configuration map.", setting.kind()),
            format!("Set the environment variable {name} to it."),
        );
        format!("${{{name}}}")
    }

    /// A value of the configuration map, if that was exported too.
    pub fn known_configuration(&mut self, key: &str) -> Option<String> {
        let value = self.server.configuration_map.get(key)?;
        Some(self.unless_secret(key, value))
    }

    fn unless_secret(&mut self, key: &str, value: &str) -> String {
        let is_secret = secrets::is_secret_name(key) || !secrets::find(value).is_empty();
        match is_secret {
            true => format!(
                "${{{}}}",
                self.configuration_variable(key, &secrets_example(key, value))
            ),
            false => literal(value),
        }
    }

    pub fn configuration_variable(&mut self, key: &str, example: &str) -> String {
        let name = format!("CONFIGURATION_MAP__{}", in_capitals(key));
        self.variables.share(Variable {
            name: name.clone(),
            meaning: format!("The value of {key:?} in Mirth's configuration map."),
            example: example.to_owned(),
        });
        name
    }

    /// A password of a connector.
    pub fn password(&mut self, owner: &str, setting: Setting<'_>) -> Value {
        let meaning = format!("The password at line {} of the export.", setting.line);
        self.variables
            .password(&format!("{owner}-password"), meaning)
            .into()
    }

    /// Text for the channel's settings, with a variable for each secret in it.
    pub fn without_secrets(&mut self, text: &str, owner: &str, setting: Setting<'_>) -> String {
        let variable = |name: &str, _: &str| {
            let meaning = format!("The {name} at line {} of the export.", setting.line);
            self.variables.password(&format!("{owner}-{name}"), meaning)
        };
        secrets::replaced(text, str::to_owned, variable).concat()
    }
}

/// An address keeps its shape, so that the example can be read as one.
fn secrets_example(key: &str, value: &str) -> String {
    match secrets::is_secret_name(key) {
        true => "change-me".to_owned(),
        false => secrets::replaced(value, str::to_owned, |_, _| "change-me".to_owned()).concat(),
    }
}
