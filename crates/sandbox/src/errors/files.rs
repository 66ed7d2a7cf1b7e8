//! A script's files, and the places in them that a stack trace names.

use std::collections::BTreeMap;
use std::sync::Arc;

use swc_sourcemap::SourceMap;

use crate::reader::{Module, Pieces, Text, Wording};

#[derive(Clone, Default)]
pub struct Files {
    pub entry: String,
    modules: BTreeMap<String, Arc<Module>>,
}

/// A byte of the code that the interpreter was given.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    name: &'a str,
    module: &'a Module,
    offset: usize,
}

impl Files {
    pub fn new(entry: &str) -> Self {
        Self {
            entry: entry.to_owned(),
            modules: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, name: &str, module: Arc<Module>) {
        self.modules.insert(name.to_owned(), module);
    }

    /// The place in a line of a stack trace: `at f (FILE:3:10)` or `at FILE:3:10`.
    pub(super) fn place_in(&self, frame: &str) -> Option<Place<'_>> {
        let (rest, column) = frame.trim_end_matches(')').rsplit_once(':')?;
        let (rest, line) = rest.rsplit_once(':')?;
        let (line, column): (usize, usize) = (line.parse().ok()?, column.parse().ok()?);
        let (name, module) = self.modules.iter().find(|(name, _)| {
            let before = rest.strip_suffix(name.as_str());
            before.is_some_and(|before| before.ends_with('(') || before.trim() == "at")
        })?;
        let mut lines = module.code.split('\n');
        let above = lines.by_ref().take(line.checked_sub(1)?);
        let start: usize = above.map(|line| line.len() + 1).sum();
        let within = column.saturating_sub(1);
        (within <= lines.next()?.len()).then(|| Place {
            name,
            module,
            offset: module.code.floor_char_boundary(start + within),
        })
    }

    /// A line of a stack trace, with its place as it is in the file that the user wrote.
    pub(super) fn frame_as_written(&self, frame: &str) -> String {
        let rewritten = self.place_in(frame).and_then(|place| {
            let (before, _) = frame.rsplit_once(place.name)?;
            let after = if frame.ends_with(')') { ")" } else { "" };
            Some(format!("{before}{}{after}", place.as_written()))
        });
        rewritten.unwrap_or_else(|| frame.to_owned())
    }

    /// Every wording in the script, each with the place where it starts.
    pub(super) fn wordings(&self) -> impl Iterator<Item = (Place<'_>, &Wording)> {
        self.modules.iter().flat_map(|(name, module)| {
            module
                .wordings
                .uses
                .iter()
                .map(move |wording| (Place::new(name, module, wording.span.start), wording))
        })
    }

    /// What a wording can say. A constant may be declared in any of the script's files.
    pub(super) fn texts_of<'a>(&'a self, wording: &'a Wording) -> Vec<&'a Pieces> {
        match &wording.text {
            Text::Written(pieces) => vec![pieces],
            Text::Constant(name) => {
                let files = self.modules.values().map(|module| &module.wordings);
                let values = files.filter_map(|file| file.constants.get(name));
                values.flatten().collect()
            }
        }
    }
}

impl<'a> Place<'a> {
    pub fn new(name: &'a str, module: &'a Module, offset: usize) -> Self {
        Self {
            name,
            module,
            offset,
        }
    }

    /// `FILE:LINE:COLUMN` in the file that the user wrote.
    pub fn as_written(&self) -> String {
        let before = &self.module.code[..self.offset];
        let line = before.matches('\n').count() as u32;
        let column = before[self.line_start()..].encode_utf16().count() as u32;
        let (line, column) = self.mapped(line, column).unwrap_or((line, column));
        format!("{}:{}:{}", self.name, line + 1, column + 1)
    }

    fn mapped(&self, line: u32, column: u32) -> Option<(u32, u32)> {
        let map = SourceMap::from_slice(self.module.source_map.as_ref()?.as_bytes()).ok()?;
        Some(map.lookup_token(line, column)?.get_src())
    }

    /// The line of code that it is on.
    pub fn line(&self) -> &'a str {
        let rest = &self.module.code[self.line_start()..];
        rest.split_once('\n').map_or(rest, |(line, _)| line)
    }

    fn line_start(&self) -> usize {
        let before = &self.module.code[..self.offset];
        before.rfind('\n').map_or(0, |end| end + 1)
    }

    /// Whether it lies in the `length` bytes from `start`.
    pub fn is_within(&self, start: Place<'_>, length: usize) -> bool {
        self.name == start.name && (start.offset..start.offset + length).contains(&self.offset)
    }
}
