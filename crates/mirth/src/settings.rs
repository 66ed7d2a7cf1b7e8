//! Reads a channel's settings, and remembers which were read, so that no other one passes unnoticed.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::finding::{Finding, Place};
use crate::xml::Element;

static ABSENT: Element = Element {
    name: String::new(),
    attributes: Vec::new(),
    children: Vec::new(),
    text: String::new(),
    line: 0,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    Itself,
    WithChildren,
}

/// The elements that have been read, by their addresses.
#[derive(Default)]
pub struct Read(RefCell<HashMap<*const Element, Extent>>);

/// An element of an export. One that is absent reads as empty.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    element: &'a Element,
    read: &'a Read,
    /// Its line in the export, or if it is absent that of the element around it.
    pub line: usize,
}

impl<'a> Setting<'a> {
    pub fn new(element: &'a Element, read: &'a Read) -> Self {
        let line = element.line;
        Self {
            element,
            read,
            line,
        }
        .marked(Extent::Itself)
    }

    fn marked(self, extent: Extent) -> Self {
        let mut read = self.read.0.borrow_mut();
        let known = read.entry(self.element).or_insert(extent);
        *known = extent.max(*known);
        self
    }

    pub fn get(self, name: &str) -> Self {
        let element = &ABSENT;
        let child = self.element.child(name);
        child.map_or(Self { element, ..self }, |it| Self::new(it, self.read))
    }

    /// The setting, or the one that held it in an older Mirth.
    pub fn get_or(self, name: &str, older: &str) -> Self {
        let setting = self.get(name);
        if setting.exists() {
            setting
        } else {
            self.get(older)
        }
    }

    pub fn items(self) -> Vec<Self> {
        let children = self.element.children.iter();
        children.map(|it| Self::new(it, self.read)).collect()
    }

    /// Marks settings that change nothing which a sender or a receiver could see.
    pub fn ignore(self, names: &[&str]) {
        for name in names {
            self.get(name).whole();
        }
    }

    /// The element, for a caller that answers for everything in it.
    pub fn whole(self) -> &'a Element {
        self.marked(Extent::WithChildren).element
    }

    /// The element, for a look that does not count as reading it.
    pub fn peek(self) -> &'a Element {
        self.element
    }

    pub fn place(self) -> Place {
        Place::in_export(self.line)
    }

    pub fn exists(self) -> bool {
        !self.element.name.is_empty()
    }

    /// Its name without the Java package.
    pub fn kind(self) -> &'a str {
        self.element.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn raw(self) -> &'a str {
        &self.element.text
    }

    pub fn text(self) -> &'a str {
        self.raw().trim()
    }

    pub fn is_on(self) -> bool {
        self.text() == "true"
    }

    pub fn is_off(self) -> bool {
        self.text() == "false"
    }

    pub fn number(self) -> Option<u64> {
        self.text().parse().ok()
    }

    pub fn texts(self) -> Vec<&'a str> {
        self.items().into_iter().map(Self::raw).collect()
    }

    /// The entries of a map. A key that has a list of values comes once for each.
    pub fn entries(self) -> Vec<(&'a str, Self)> {
        let mut entries = Vec::new();
        for entry in self.items() {
            if let [key, value] = entry.items()[..] {
                let values = if value.kind() == "list" {
                    value.items()
                } else {
                    vec![value]
                };
                entries.extend(values.into_iter().map(|value| (key.raw(), value)));
            }
        }
        entries
    }

    /// A finding for each setting in it that nothing has read.
    pub fn unread(self) -> Vec<Finding> {
        let mut findings = Vec::new();
        collect_unread(self.element, &self.read.0.borrow(), &mut findings);
        findings
    }
}

fn collect_unread(
    parent: &Element,
    read: &HashMap<*const Element, Extent>,
    findings: &mut Vec<Finding>,
) {
    for element in &parent.children {
        match read.get(&std::ptr::from_ref(element)) {
            _ if element.attribute("reference").is_some() => findings.push(unknown(element)),
            Some(Extent::WithChildren) => {}
            Some(Extent::Itself) => collect_unread(element, read, findings),
            None => findings.push(unknown(element)),
        }
    }
}

fn unknown(element: &Element) -> Finding {
    let is_unset = element.children.is_empty()
        && element.attribute("reference").is_none()
        && matches!(element.text.trim(), "" | "false");
    let problem = format!("The import does not know the setting <{}>", element.name);
    match is_unset {
        true => Finding::note(
            element.line,
            format!("{problem}, which is empty or off."),
            "Check in Mirth that it has no effect like that.",
        ),
        false => Finding::needs_work(
            element.line,
            format!("{problem}."),
            "Look up what it does in Mirth, and set the channel to do the same.",
        ),
    }
}
