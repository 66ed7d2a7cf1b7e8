//! Keys from one file that are laid over those of another.

use std::fmt;
use std::path::{Path, PathBuf};

use sha2::Sha256;

use super::tree::{Kind, Node};
use super::{parser, variables};
use crate::config::Finding;

const DESTINATIONS: &str = "destinations";

/// A map in a file, before its `${…}` are filled in.
#[derive(Clone, PartialEq)]
pub struct Overlay {
    pub path: PathBuf,
    root: Node,
}

/// Its values may be secrets.
impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

impl Overlay {
    pub fn read(path: &Path) -> Result<Self, Finding> {
        let fault = |position, message| Finding::new(path, position, message);
        let text = variables::read_text(path).map_err(|message| fault(None, message))?;
        let parsed = parser::parse(&variables::shield(&text));
        let mut root = parsed.map_err(|(at, message)| fault(at, message))?;
        mark(&mut root);
        Self::of(path, root)
    }

    fn of(path: &Path, root: Node) -> Result<Self, Finding> {
        let overlay = Self {
            path: path.to_owned(),
            root,
        };
        match overlay.root.kind {
            Kind::Map | Kind::Null => Ok(overlay),
            _ => Err(overlay.finding("expected keys with values, each written as `key: value`")),
        }
    }

    /// Takes a key out, and gives each map under it with its name.
    pub fn take_each_under(&mut self, key: &str) -> Result<Vec<(String, Self)>, Finding> {
        let Some(at) = self.root.children.iter().position(|it| it.key == key) else {
            return Ok(Vec::new());
        };
        let parent = Self::of(&self.path, self.root.children.remove(at))?;
        let named = |node: Node| Ok((node.key.clone(), Self::of(&self.path, node)?));
        parent.root.children.into_iter().map(named).collect()
    }

    /// A text that is placed at the map's own key.
    pub fn finding(&self, text: impl Into<String>) -> Finding {
        Finding::new(&self.path, Some(self.root.position), text)
    }

    /// Of its keys and values alone, so that an edit elsewhere in its file does not change it.
    pub(super) fn add_to(&self, hash: &mut Sha256) {
        self.root.add_to(hash);
    }

    pub(super) fn lay_over(&self, base: &mut Node) {
        if base.kind == Kind::Null {
            base.kind = Kind::Map;
        }
        for over in &self.root.children {
            let has_destinations = over.key == DESTINATIONS && over.kind != Kind::Null;
            match base.children.iter_mut().find(|it| it.key == over.key) {
                Some(list) if has_destinations => merge_by_name(list, over),
                _ => set(base, over),
            }
        }
    }
}

fn mark(node: &mut Node) {
    node.is_from_overlay = true;
    node.children.iter_mut().for_each(mark);
}

/// Gives a map one key of the overlay. Only a written `null` removes it: a bare `tls:` must not
/// mean plaintext.
fn set(map: &mut Node, over: &Node) {
    if over.kind == Kind::Null && !over.text.is_empty() {
        return map.children.retain(|it| it.key != over.key);
    }
    match map.children.iter_mut().find(|it| it.key == over.key) {
        Some(base) => merge(base, over),
        None => map.children.push(over.clone()),
    }
}

/// Maps are merged key by key. Anything else is replaced.
fn merge(base: &mut Node, over: &Node) {
    if base.kind == Kind::Map && over.kind == Kind::Map {
        over.children.iter().for_each(|child| set(base, child));
    } else {
        *base = over.clone();
    }
}

fn merge_by_name(list: &mut Node, over: &Node) {
    let name = |item: &Node| Some(item.get("name")?.text.clone());
    let mut items = items_of(list);
    for over in items_of(over) {
        match items.iter_mut().find(|item| name(item) == name(&over)) {
            Some(item) => merge(item, &over),
            None => items.push(over),
        }
    }
    for (place, item) in items.iter_mut().enumerate() {
        (item.key, item.is_item) = (place.to_string(), true);
    }
    (list.kind, list.children) = (Kind::List, items);
}

/// One value will do for a list.
fn items_of(list: &Node) -> Vec<Node> {
    match list.kind {
        Kind::List => list.children.clone(),
        Kind::Null => Vec::new(),
        _ => vec![list.clone()],
    }
}
