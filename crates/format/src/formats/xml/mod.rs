//! XML as a tree that keeps namespaces, mixed content, comments and order. No DTD is ever read.

mod declaration;
mod format;
mod names;
mod path;
mod read;
mod shape;
mod write;

use std::sync::Arc;

use serde::Serialize;

pub(super) use format::Xml;
pub use shape::write;

const MAX_DEPTH: usize = 100;

/// A document.
pub struct Tree {
    /// The root element, with the comments and instructions around it.
    nodes: Vec<Node>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Node {
    Comment(String),
    Instruction(String),
    #[serde(untagged)]
    Element(Box<Element>),
    #[serde(untagged)]
    Text(String),
}

#[derive(Serialize)]
pub(super) struct Element {
    /// As it is written, with any prefix.
    name: String,
    #[serde(serialize_with = "shape::as_text")]
    namespace: Option<Arc<str>>,
    /// With the `xmlns` declarations among them.
    #[serde(serialize_with = "shape::as_object")]
    attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

impl Node {
    fn element(&self) -> Option<&Element> {
        match self {
            Self::Element(element) => Some(element),
            _ => None,
        }
    }
}

impl Element {
    pub fn local_name(&self) -> &str {
        names::local(&self.name)
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(Node::element)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(each, _)| each == name);
        found.map(|(_, value)| value.as_str())
    }

    /// Without the text of the elements in it.
    pub fn own_text(&self) -> String {
        let texts = self.children.iter().filter_map(|node| match node {
            Node::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }
}

impl Tree {
    pub(super) fn root(&self) -> Option<&Element> {
        self.nodes.iter().find_map(Node::element)
    }

    /// The root's name, without a prefix.
    pub(crate) fn root_name(&self) -> &str {
        self.root().map_or("", Element::local_name)
    }
}
