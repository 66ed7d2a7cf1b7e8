//! A message read from top to bottom: segments, fields, repetitions, components and subcomponents.

use std::borrow::Cow;

use super::Message;
use crate::formats::hl7::names::{is_header, is_known};

/// A segment, or a part of one at any depth.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    message: &'a Message,
    raw: &'a str,
    /// Which of the separators parts it: 0 for a segment, and 4 for a subcomponent, which has none.
    depth: usize,
}

impl Message {
    /// The standard segments and Z-segments, each with its name. Its parts are its fields, from 1.
    pub(crate) fn known_segments(&self) -> impl Iterator<Item = (&str, Element<'_>)> {
        self.segments.iter().filter_map(|(name, text)| {
            let name = name.filter(|name| is_known(*name))?;
            // A header's first field is the separator itself, which here reads as empty.
            let start = name.len() + usize::from(!is_header(name));
            let segment = Element {
                message: self,
                raw: text.get(start..).unwrap_or_default(),
                depth: 0,
            };
            Some((text.get(..name.len())?, segment))
        })
    }
}

impl<'a> Element<'a> {
    pub fn depth(self) -> usize {
        self.depth
    }

    pub fn is_empty(self) -> bool {
        self.raw.is_empty()
    }

    /// There is at least one.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let levels = self.message.delimiters.levels();
        let separator = levels.get(self.depth).copied().flatten();
        let parts = self.raw.split(move |c| Some(c) == separator);
        parts.map(move |raw| self.below(raw))
    }

    /// Counts from 1. One that is absent is empty.
    pub fn part(self, number: usize) -> Self {
        self.parts().nth(number - 1).unwrap_or(self.below(""))
    }

    /// Its first leaf, unescaped.
    pub fn text(self) -> Cow<'a, str> {
        self.message.value(self.raw)
    }

    fn below(self, raw: &'a str) -> Self {
        let depth = self.depth + 1;
        Self { raw, depth, ..self }
    }
}
