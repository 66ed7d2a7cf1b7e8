//! A settings file's keys and values with their places, before they have a meaning.

use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::config::faults::Position;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// Its key, or its position from 0 if it is an item of a list.
    pub key: String,
    pub is_item: bool,
    /// Where its key is written, or where an item starts.
    pub position: Position,
    /// Whether that place is in the file that was laid over this one.
    pub is_from_overlay: bool,
    /// The bytes of the file at which its value is written.
    pub span: Range<usize>,
    pub kind: Kind,
    /// A scalar as it was typed, for a key that takes text: `1.10`, not 1.1.
    pub text: String,
    /// The text before its `${…}` were filled in, if it had any.
    pub unfilled: Option<String>,
    pub children: Vec<Node>,
}

/// What YAML takes a value for.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Text,
    Null,
    Bool(bool),
    /// `None` for one that JSON cannot hold.
    Number(Option<serde_json::Number>),
    List,
    Map,
}

/// The way from the top of a file to a node: keys, and positions in lists from 0.
pub type KeyPath = Vec<String>;

impl Node {
    /// Its keys and values, without their places in the file.
    pub fn add_to(&self, hash: &mut Sha256) {
        let kind = format!("{:?} {}", self.kind, self.children.len());
        for part in [&self.key, &self.text, &kind] {
            hash.update(part.len().to_be_bytes());
            hash.update(part);
        }
        self.children.iter().for_each(|child| child.add_to(hash));
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }

    pub fn is_scalar(&self) -> bool {
        !matches!(self.kind, Kind::List | Kind::Map)
    }

    /// Visits every scalar under this node, which is at `path`.
    pub fn visit_scalars(&mut self, path: &[String], visit: &mut dyn FnMut(&[String], &mut Self)) {
        if self.is_scalar() {
            visit(path, self);
        }
        for child in &mut self.children {
            let path = [path, std::slice::from_ref(&child.key)].concat();
            child.visit_scalars(&path, visit);
        }
    }
}
