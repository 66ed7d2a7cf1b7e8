//! The configuration reference, from the JSON Schemas of the settings files.
//!
//! A key's meaning is its doc comment. Its default is the schema's, or else what a sentence of
//! the comment says, as "The default is 5s.", "5s by default." or "By default, all." A type's
//! `title` in the schema is its name here.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{description, is_required, items, properties, types};

const INTRODUCTION: &str = "\
<!-- Do not edit: CONTRIBUTING.md says how this page is generated from the settings' doc comments. -->

# Configuration reference

This page lists every key. [Configuration](../configuration.md) has examples, and explains how to write durations,
sizes, paths and `${…}`. The same keys are in the JSON Schemas of [the project](project.schema.json) and of
[a channel](channel.schema.json).

A name with a dot is a key inside another: `retry.delay` is written `retry: { delay: 5s }`. `[]` stands for each item of
a list. A key inside another is required only if you write the outer one.
";
const TABLE_HEADING: &str = "| Key | Type | Default | Meaning |\n|---|---|---|---|\n";

pub fn reference(project: &Value, channel: &Value) -> String {
    let mut page = Page::default();
    page.section("pathways.yaml", project, &[]);
    page.section("Channel", channel, &[]);
    for (title, schema) in std::mem::take(&mut page.tls) {
        page.section(title, schema, &[]);
    }
    let (titles, texts): (Vec<_>, String) = page.sections.into_iter().unzip();
    let contents = Vec::from_iter(titles.iter().map(|title| link(title, title)));
    format!(
        "{INTRODUCTION}\nSections: {}.\n{texts}",
        contents.join(", ")
    )
}

#[derive(Default)]
struct Page<'a> {
    /// Each with its title.
    sections: Vec<(String, String)>,
    /// The two kinds of `tls`, which are listed once however many connectors take them.
    tls: BTreeMap<&'static str, &'a Value>,
}

impl<'a> Page<'a> {
    /// Adds a section, before those of the connectors that it mentions.
    fn section(&mut self, title: &str, schema: &'a Value, left_out: &[&str]) {
        let position = self.sections.len();
        let mut text = format!("\n## {title}\n");
        if !title.starts_with("TLS") {
            text += &format!("\n{}\n", description(schema));
        }
        let keys = properties(schema).filter(|(key, _)| !left_out.contains(&key.as_str()));
        let rows: String = keys
            .map(|(key, value)| self.rows(key, value, is_required(schema, key)))
            .collect();
        text += &match rows.is_empty() {
            true => "\nIt has no keys of its own.\n".to_owned(),
            false => format!("\n{TABLE_HEADING}{rows}"),
        };
        self.sections.insert(position, (title.to_owned(), text));
    }

    /// The row of a key, and those of the keys inside it.
    fn rows(&mut self, name: &str, property: &'a Value, is_required: bool) -> String {
        // Any further alternative only lets editors accept `${…}`, or one value for a list.
        let schema = property["anyOf"].get(0).unwrap_or(property);
        let is_list = schema["items"].is_object();
        let inner = forms(if is_list { &schema["items"] } else { schema });
        let key = name.rsplit('.').next().unwrap();
        let (kind, nested) = if key == "tls" {
            (self.tls_link(schema), String::new())
        } else if key == "lookups" {
            (self.lookups_link(schema), String::new())
        } else if inner.iter().all(|form| connector_type(form).is_some()) {
            let links = self.connectors(key.trim_end_matches('s'), &inner);
            (
                if is_list {
                    format!("list of {links}")
                } else {
                    links
                },
                String::new(),
            )
        } else {
            let prefix = format!("{name}{}", if is_list { "[]" } else { "" });
            (type_name(schema), self.nested_rows(&prefix, &inner))
        };
        let (meaning, stated) = split_default(&description(property));
        let default = match &schema["default"] {
            _ if is_required => "required".to_owned(),
            Value::String(text) if !text.is_empty() => format!("`{text}`"),
            value @ (Value::Bool(_) | Value::Number(_)) => format!("`{value}`"),
            _ => stated.unwrap_or_default(),
        };
        let meaning = meaning + &explained_choices(&inner);
        let cells: [&str; 4] = [&format!("`{name}`"), &kind, &default, meaning.trim()];
        let cells = cells.map(|cell| cell.replace('|', "\\|"));
        format!("| {} |\n{nested}", cells.join(" | "))
    }

    fn nested_rows(&mut self, prefix: &str, forms: &[&'a Value]) -> String {
        let mut rows = String::new();
        for &form in forms {
            for (key, value) in properties(form) {
                let is_required = forms.len() == 1 && is_required(form, key);
                rows += &self.rows(&format!("{prefix}.{key}"), value, is_required);
            }
        }
        rows
    }

    /// Both files take look-ups, which are listed once.
    fn lookups_link(&mut self, schema: &'a Value) -> String {
        if !self.sections.iter().any(|(title, _)| title == "Look-up") {
            self.connectors("look-up", &forms(&schema["additionalProperties"]));
        }
        format!("map of {}", link("look-up", "Look-up"))
    }

    fn tls_link(&mut self, schema: &'a Value) -> String {
        let is_client = schema["properties"]["serverName"].is_object();
        let (title, other) = match is_client {
            true => ("TLS for clients", "`true` or "),
            false => ("TLS for listeners", ""),
        };
        self.tls.insert(title, schema);
        format!("{other}{}", link("TLS keys", title))
    }

    /// Adds a section for the keys that all have, and one for each. It returns links to them.
    fn connectors(&mut self, role: &str, connectors: &[&'a Value]) -> String {
        let is_common = |(key, value): &(&String, &Value)| {
            (connectors.iter()).all(|each| each["properties"][key.as_str()] == **value)
        };
        let common = Vec::from_iter(properties(connectors[0]).filter(is_common));
        let title = role[..1].to_uppercase() + &role[1..];
        let position = self.sections.len();
        let mut left_out = Vec::from_iter(common.iter().map(|(key, _)| key.as_str()));
        left_out.push("type");
        let mut links = Vec::new();
        for &connector in connectors {
            let kind = connector_type(connector).unwrap();
            let title = format!("{kind} {role}");
            self.section(&title, connector, &left_out);
            links.push(link(&format!("`{kind}`"), &title));
        }
        let mut rows = format!(
            "| `type` | {} | required | It decides which further keys there are. |\n",
            links.join(", ")
        );
        for (key, value) in common {
            rows += &self.rows(key, value, key == "name");
        }
        let text = format!("\n## {title}\n\nEvery {role} has these keys.\n\n{TABLE_HEADING}{rows}");
        self.sections.insert(position, (title.clone(), text));
        link(role, &title)
    }
}

fn link(text: &str, title: &str) -> String {
    let anchor = title.to_lowercase().replace('.', "").replace(' ', "-");
    format!("[{text}](#{anchor})")
}

/// The ways in which a value may be written, apart from `null`.
fn forms(schema: &Value) -> Vec<&Value> {
    match schema.get("anyOf").or(schema.get("oneOf")) {
        Some(alternatives) => items(alternatives).iter().flat_map(forms).collect(),
        None if schema["type"] == "null" => Vec::new(),
        None => vec![schema],
    }
}

fn connector_type(form: &Value) -> Option<&str> {
    form["properties"]["type"]["const"].as_str()
}

fn type_name(schema: &Value) -> String {
    let mut names = Vec::new();
    for form in forms(schema) {
        let words = items(&form["enum"]).iter().chain([&form["const"]]);
        let words = Vec::from_iter(words.filter_map(Value::as_str));
        match form["title"].as_str() {
            Some(title) => names.push(title.to_owned()),
            None if !words.is_empty() => names.extend(words.iter().map(|word| format!("`{word}`"))),
            None => names.extend(types(form).filter_map(|name| basic_name(name, form))),
        }
    }
    names.dedup();
    match names.split_last() {
        None => "any value".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

fn basic_name(name: &str, form: &Value) -> Option<String> {
    Some(match name {
        "null" => return None,
        "string" | "object" if form["items"].is_object() => return None,
        "string" => "text".to_owned(),
        "array" => format!("list of {}", type_name(&form["items"])),
        "object" if form["properties"].is_object() => "keys".to_owned(),
        "object" => format!("map of {}", type_name(&form["additionalProperties"])),
        _ => name.to_owned(),
    })
}

/// What each word of a choice means, where its variant has a doc comment.
fn explained_choices(forms: &[&Value]) -> String {
    let explain = |form: &&Value| {
        let word = form["const"].as_str()?;
        Some(format!(" `{word}`: {}", description(form)))
    };
    forms.iter().filter_map(explain).collect()
}

/// A doc comment without the sentence that states the default, and that default.
fn split_default(comment: &str) -> (String, Option<String>) {
    let (mut meaning, mut default) = (String::new(), None);
    for sentence in comment.split_inclusive(". ") {
        let words = sentence.trim_end().trim_end_matches('.');
        let stated = (words.strip_prefix("The default is "))
            .or(words.strip_prefix("By default"))
            .or(words.strip_suffix(" by default"));
        match stated {
            Some(stated) => default = Some(stated.trim_matches([',', ' ']).to_owned()),
            None => meaning += sentence,
        }
    }
    (meaning.trim_end().to_owned(), default)
}
