//! Writes JavaScript values, laid out as a person would.

use serde_json::Value;

const MAX_WIDTH: usize = 100;

#[derive(Clone)]
pub enum Js {
    Code(String),
    List(Vec<Self>),
    Object(Object),
}

#[derive(Clone, Default)]
pub struct Object(Vec<(String, Js)>);

impl Object {
    pub fn set(&mut self, key: &str, value: impl Into<Js>) {
        self.0.retain(|(known, _)| known != key);
        self.0.push((key.to_owned(), value.into()));
    }

    /// Leaves out a flag that is off.
    pub fn flag(&mut self, key: &str, is_on: bool) {
        if is_on {
            self.set(key, Value::Bool(true));
        }
    }

    /// Leaves out a list or an object that is empty.
    pub fn set_unless_empty(&mut self, key: &str, value: impl Into<Js>) {
        match value.into() {
            Js::List(items) if items.is_empty() => {}
            Js::Object(object) if object.0.is_empty() => {}
            value => self.set(key, value),
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl From<Object> for Js {
    fn from(object: Object) -> Self {
        Self::Object(object)
    }
}

impl From<Vec<Self>> for Js {
    fn from(items: Vec<Self>) -> Self {
        Self::List(items)
    }
}

impl From<&str> for Js {
    fn from(text: &str) -> Self {
        Self::Code(quoted(text))
    }
}

impl From<Value> for Js {
    fn from(value: Value) -> Self {
        match value {
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(members) => {
                let members = members.into_iter().map(|(key, value)| (key, value.into()));
                Self::Object(Object(members.collect()))
            }
            other => Self::Code(other.to_string()),
        }
    }
}

pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// A string for each line of the text, added up.
pub fn quoted_lines(text: &str) -> String {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    Vec::from_iter(text.split_inclusive(end).map(quoted)).join(" +\n")
}

impl Js {
    pub fn written(&self, indent: usize) -> String {
        let inner = indent + 2;
        let (brackets, space, items): (_, _, Vec<String>) = match self {
            Self::Code(code) => return code.replace('\n', &format!("\n{:inner$}", "")),
            Self::List(items) => (
                ['[', ']'],
                "",
                items.iter().map(|it| it.written(inner)).collect(),
            ),
            Self::Object(Object(members)) => {
                let member = |(key, value): &(String, Self)| {
                    format!("{}: {}", as_key(key), value.written(inner))
                };
                (['{', '}'], " ", members.iter().map(member).collect())
            }
        };
        let [open, close] = brackets;
        let line = format!("{open}{space}{}{space}{close}", items.join(", "));
        if inner + line.len() <= MAX_WIDTH && !line.contains('\n') {
            return line;
        }
        let lines = Vec::from_iter(items.iter().map(|item| format!("{:inner$}{item},\n", "")));
        format!("{open}\n{}{:indent$}{close}", lines.concat(), "")
    }
}

fn as_key(key: &str) -> String {
    let is_plain = key.starts_with(|sign: char| sign.is_ascii_alphabetic())
        && key.chars().all(|sign| sign.is_ascii_alphanumeric());
    if is_plain {
        key.to_owned()
    } else {
        quoted(key)
    }
}
