//! What a selection asks of the inside of a message, and how each channel can answer that.

use std::collections::BTreeSet;

use super::Selection;
use super::not_searched::Gap;
use crate::config::{Channel, Channels};
use crate::operations::operator::Refusal;
use crate::pipeline::index_terms;
use pathways_format::{CONTROL_ID, Document, Path, Reading, SearchText, TYPE, properties};
use pathways_model::{Format, MessageId, Payload};
use pathways_store::messages::{Coverage, IndexedPath};

/// A value under a name of the index.
struct Term {
    name: String,
    value: String,
    /// It is the selection's type or control id, which a channel need not have in its index.
    is_label: bool,
}

/// How a channel's messages stand to the criteria.
pub enum Reach {
    Searchable,
    /// Its format has no such path, type or control id.
    CannotMatch,
    /// Only those that its index once covered can be found.
    Unsearchable(Gap),
}

pub struct Criteria {
    pub channels: Channels,
    terms: Vec<Term>,
    paths: Vec<(Path, String)>,
    text: Option<SearchText>,
}

impl Criteria {
    pub fn new(selection: &Selection, channels: Channels) -> Result<Self, Refusal> {
        let text = selection.contains.as_ref().map(|text| text.as_str());
        if (selection.values().map(|(_, value)| value).chain(text)).any(str::is_empty) {
            return Err(Refusal::invalid("a value to search for cannot be empty"));
        }
        let (mut terms, mut paths) = (Vec::new(), Vec::new());
        for (name, value) in selection.terms.iter() {
            match as_path(name, &channels, selection) {
                Some(path) => {
                    check_format(&path, &channels, selection)?;
                    paths.push((path, value.clone()));
                }
                None => terms.push(Term::new(name, value, false)),
            }
        }
        if let Some(kind) = &selection.kind {
            // MSH-9 may name the structure as well, as in `ADT^A08^ADT_A01`.
            let event = Vec::from_iter(kind.split('^').take(2)).join("^");
            terms.push(Term::new(TYPE, &event, true));
        }
        if let Some(id) = &selection.control_id {
            terms.push(Term::new(CONTROL_ID, id, true));
        }
        Ok(Self {
            channels,
            terms,
            paths,
            text: text.map(SearchText::new),
        })
    }

    /// The names and values for the index to look up.
    pub fn index_terms(&self) -> Vec<(String, String)> {
        let pair = |term: &Term| (term.name.clone(), term.value.clone());
        self.terms.iter().map(pair).collect()
    }

    /// Whether even a message that the index has found must be read.
    pub fn needs_content(&self) -> bool {
        !self.paths.is_empty() || self.text.is_some()
    }

    /// Whether they ask for more than the type and the control id, which open a message.
    pub fn reach_past_header(&self) -> bool {
        let is_label = |term: &Term| [TYPE, CONTROL_ID].contains(&term.name.as_str());
        self.needs_content() || !self.terms.iter().all(is_label)
    }

    pub fn reach(&self, name: &str) -> Reach {
        let Some(channel) = self.channels.valid.get(name) else {
            return match self.channels.broken.contains_key(name) {
                _ if self.terms.is_empty() => Reach::Searchable,
                true => Reach::Unsearchable(Gap::ChannelBroken),
                false => Reach::Unsearchable(Gap::ChannelGone),
            };
        };
        let format = channel.reading.format;
        let mut lacking = Vec::from_iter(&self.terms);
        lacking.retain(|term| !channel.index.contains_key(&term.name));
        lacking.retain(|term| !(term.is_type() && properties(format).has_events));
        let is_foreign = |path: &Path| has_notation(path) && !path.names_value(format);
        if self.paths.iter().any(|(path, _)| is_foreign(path))
            || lacking.iter().any(|term| term.is_label)
        {
            return Reach::CannotMatch;
        }
        let name = lacking.first().map(|term| term.name.clone());
        match name.or_else(|| self.column_lacking_in(format)) {
            Some(name) => Reach::Unsearchable(Gap::NameNotInIndex(name)),
            None => Reach::Searchable,
        }
    }

    /// A plain name is a column in one format. In the others it could only be a name of the index.
    fn column_lacking_in(&self, format: Format) -> Option<String> {
        if properties(format).has_columns {
            return None;
        }
        let column = self
            .paths
            .iter()
            .find(|(path, _)| !path.names_value(format) && !has_notation(path));
        column.map(|(path, _)| path.to_string())
    }

    /// The id from which the index can answer for a channel's messages.
    pub fn start_of_index(&self, coverage: &Coverage, channel: &str) -> MessageId {
        let index = self.channels.valid.get(channel).map(|it| &it.index);
        let start = |Term { name, .. }: &Term| match index.and_then(|index| index.get(name)) {
            Some(path) => coverage.start(channel, &IndexedPath::index(name, path)),
            None => coverage.start_of_name(channel, name),
        };
        let latest = self.terms.iter().map(start).max();
        latest.unwrap_or(MessageId(i64::MAX))
    }

    /// Whether a message meets them. `has_terms` says that the index has vouched for the terms.
    pub fn are_met(&self, channel: &str, payload: &Payload, has_terms: bool) -> Result<bool, Gap> {
        let channel = self.channels.valid.get(channel);
        let reading = match channel {
            Some(channel) => &*channel.reading,
            None => &Reading::of(payload.format),
        };
        if let Some(text) = &self.text
            && !text.is_in(payload, reading).map_err(|_| Gap::Unparsed)?
        {
            return Ok(false);
        }
        let indexing = channel.filter(|_| !has_terms && !self.terms.is_empty());
        if indexing.is_none() && self.paths.is_empty() {
            return Ok(true);
        }
        let document = Document::read(payload, reading).map_err(|_| Gap::Unparsed)?;
        Ok(self.has_paths(&document, payload.format)?
            && indexing.is_none_or(|channel| self.has_terms(channel, &document)))
    }

    fn has_paths(&self, document: &Document, format: Format) -> Result<bool, Gap> {
        if let Some(name) = self.column_lacking_in(format) {
            return Err(Gap::NameNotInIndex(name));
        }
        for (path, value) in &self.paths {
            // Any word could name a column, so this is where a mistyped name shows.
            if properties(format).has_columns && !document.fits(path) && !has_notation(path) {
                return Err(Gap::NoSuchColumn(path.to_string()));
            }
            if !document.has(path, value) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn has_terms(&self, channel: &Channel, document: &Document) -> bool {
        let found = index_terms(channel, document);
        let is_found = |term: &Term| match channel.index.contains_key(&term.name) {
            true => (found.iter()).any(|(name, value)| *name == term.name && *value == term.value),
            false => document.event().is_some_and(|event| event == term.value),
        };
        self.terms.iter().all(is_found)
    }

    /// The refusal of a name that is neither in an index nor a path. An empty result would suggest
    /// that no message has the value.
    pub fn unknown_name(&self, selection: &Selection) -> Option<Refusal> {
        let searched = Vec::from_iter(in_scope(&self.channels, selection));
        let is_searched = |name| selection.channel.as_ref().is_none_or(|only| only == name);
        // What a broken or removed channel had in its index is not known.
        if searched.is_empty() || self.channels.broken.keys().any(is_searched) {
            return None;
        }
        let known = BTreeSet::from_iter(searched.iter().flat_map(|channel| channel.index.keys()));
        let is_unknown = |term: &&Term| !term.is_label && !known.contains(&term.name);
        let name = &self.terms.iter().find(is_unknown)?.name;
        let place = match &selection.channel {
            Some(channel) => format!("not in the index of channel {channel}"),
            None => "in no channel's index".to_owned(),
        };
        let names = String::from_iter(known.iter().map(|name| format!("{name}, ")));
        let others = match names.is_empty() {
            true => names,
            false => format!("{names}or by "),
        };
        Some(Refusal::invalid(format!(
            "\"{name}\" is {place}; search by {others}a path such as OBR-3.1 or /patient/id, or \
             search for any text with --contains"
        )))
    }
}

impl Term {
    fn new(name: &str, value: &str, is_label: bool) -> Self {
        Self {
            name: name.to_owned(),
            value: value.to_owned(),
            is_label,
        }
    }

    fn is_type(&self) -> bool {
        self.is_label && self.name == TYPE
    }
}

/// A name of `--where` is a path, unless one of the selected channels has it in its index.
pub fn as_path(name: &str, channels: &Channels, selection: &Selection) -> Option<Path> {
    let path: Path = name.parse().ok()?;
    let searched = Vec::from_iter(in_scope(channels, selection));
    let is_indexed = searched.iter().any(|it| it.index.contains_key(name));
    let is_column = (searched.iter()).any(|it| properties(it.reading.format).has_columns);
    (!is_indexed && (has_notation(&path) || is_column)).then_some(path)
}

/// Refuses a path that the one selected channel cannot have, since nothing would be searched.
fn check_format(path: &Path, channels: &Channels, selection: &Selection) -> Result<(), Refusal> {
    let only = (selection.channel.as_ref()).and_then(|name| channels.valid.get(name));
    match only.filter(|channel| !path.names_value(channel.reading.format)) {
        Some(channel) => Err(Refusal::invalid(format!(
            "\"{path}\" is no path in {}, the format of channel {}; give one that is, or search \
             for any text with --contains",
            channel.reading.format, channel.name
        ))),
        None => Ok(()),
    }
}

/// Whether it can be told for a path by its looks, as the name of a column cannot.
fn has_notation(path: &Path) -> bool {
    let mut formats = pathways_format::all().filter(|&format| !properties(format).has_columns);
    formats.any(|format| path.names_value(format))
}

fn in_scope<'a>(
    channels: &'a Channels,
    selection: &Selection,
) -> impl Iterator<Item = &'a Channel> {
    let only = selection.channel.as_ref();
    let all = channels.valid.values().map(|channel| &**channel);
    all.filter(move |channel| only.is_none_or(|only| *only == channel.name))
}
