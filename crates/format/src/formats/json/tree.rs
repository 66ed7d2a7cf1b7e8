//! A whole document as a tree, in which numbers keep their digits.

use std::fmt;

use super::{Level, RESOURCE_TYPE};

pub(crate) enum Node {
    /// In order, and with any repeated key.
    Object(Vec<(String, Node)>),
    Array(Vec<Node>),
    Text(String),
    /// A number, `true`, `false` or `null`, as it was written.
    Literal(String),
}

impl Node {
    /// Reads valid JSON. A string or a key that is not valid Unicode makes its value `null`.
    pub fn read(text: &str) -> Self {
        let null = || Self::Literal("null".to_owned());
        match Level::of(text) {
            Some(Level::Object(members)) => {
                let read = |(key, value)| (key, Self::read(value));
                Self::Object(members.into_iter().map(read).collect())
            }
            Some(Level::Array(items)) => Self::Array(items.into_iter().map(Self::read).collect()),
            Some(Level::Scalar) if text.trim_start().starts_with('"') => {
                serde_json::from_str(text).map_or_else(|_| null(), Self::Text)
            }
            Some(Level::Scalar) => Self::Literal(text.trim().to_owned()),
            None => null(),
        }
    }

    pub fn members(&self) -> &[(String, Self)] {
        match self {
            Self::Object(members) => members,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let member = self.members().iter().find(|(name, _)| name == key);
        member.map(|(_, value)| value)
    }

    /// The elements of a member. One that is no array is its own only element.
    pub fn each(&self, key: &str) -> &[Self] {
        match self.get(key) {
            Some(Self::Array(items)) => items,
            Some(only) => std::slice::from_ref(only),
            None => &[],
        }
    }

    /// A member that is a string or a literal; otherwise empty.
    pub fn text(&self, key: &str) -> &str {
        match self.get(key) {
            Some(Self::Text(text)) => text,
            Some(Self::Literal(text)) if text != "null" => text,
            _ => "",
        }
    }

    /// Empty unless it is a FHIR resource.
    pub fn resource_type(&self) -> &str {
        self.text(RESOURCE_TYPE)
    }

    /// Calls `visit` with this and every object below it, outermost first.
    pub fn for_each_object<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Object(members) => {
                visit(self);
                for (_, value) in members {
                    value.for_each_object(visit);
                }
            }
            Self::Array(items) => items.iter().for_each(|item| item.for_each_object(visit)),
            Self::Text(_) | Self::Literal(_) => {}
        }
    }
}

/// As compact JSON.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Object(members) => {
                let member = |(key, value): &(String, Self)| format!("{}:{value}", quoted(key));
                let members = Vec::from_iter(members.iter().map(member));
                write!(f, "{{{}}}", members.join(","))
            }
            Self::Array(items) => {
                let items = Vec::from_iter(items.iter().map(Self::to_string));
                write!(f, "[{}]", items.join(","))
            }
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Literal(text) => f.write_str(text),
        }
    }
}
