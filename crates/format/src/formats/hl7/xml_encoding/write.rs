//! A message as XML: an element for each group, segment, field and component.

use super::ESCAPE;
use crate::formats::hl7::groups::{Child, Group};
use crate::formats::hl7::message::Level;
use crate::formats::hl7::names::{is_header, leading_name};
use crate::formats::hl7::standard::Standard;
use crate::formats::hl7::{Error, Message};

/// Names the components of a value whose type has none, or is not known.
const UNKNOWN: &str = "UNKNOWN";

impl Message {
    pub fn to_xml(&self) -> Result<String, Error> {
        let root = self.groups();
        let mut writer = Writer {
            message: self,
            standard: Standard::nearest(&self.version()),
            names: self.segments().map(|(name, _)| name).collect(),
            structure: root.name,
            xml: format!("<{} xmlns=\"urn:hl7-org:v2xml\">", root.name),
        };
        writer.children(&root)?;
        Ok(format!("{}</{}>", writer.xml, root.name))
    }
}

struct Writer<'a> {
    message: &'a Message,
    standard: &'static Standard,
    names: Vec<&'a str>,
    structure: &'static str,
    xml: String,
}

impl Writer<'_> {
    fn element<T>(&mut self, name: &str, content: impl FnOnce(&mut Self) -> T) -> T {
        self.xml.extend(["<", name, ">"]);
        let result = content(self);
        self.xml.extend(["</", name, ">"]);
        result
    }

    fn children(&mut self, group: &Group) -> Result<(), Error> {
        group.children.iter().try_for_each(|child| match child {
            Child::Group(inner) => {
                let name = format!("{}.{}", self.structure, inner.name);
                self.element(&name, |it| it.children(inner))
            }
            &Child::Segment(place) => self.element(self.names[place], |it| it.fields(place)),
        })
    }

    fn fields(&mut self, place: usize) -> Result<(), Error> {
        let (message, segment) = (self.message, self.names[place]);
        let is_header = is_header(leading_name(segment.as_bytes()).ok_or(Error::UnnamedLine)?);
        let defined = self.standard.fields(segment);
        for (raw, number) in message
            .fields_at(place)
            .zip(1..)
            .filter(|(raw, _)| !raw.is_empty())
        {
            let name = format!("{segment}.{number}");
            if is_header && number <= 2 {
                self.element(&name, |it| it.xml += &quick_xml::escape::escape(raw));
                continue;
            }
            let data_type =
                message.data_type(place, defined.get(number - 1).map_or("", |it| it.data_type));
            for raw in message.split(raw, Level::Repetition) {
                self.element(&name, |it| it.value(raw, &data_type, Level::Repetition));
            }
        }
        Ok(())
    }

    fn value(&mut self, raw: &str, data_type: &str, level: Level) {
        let defined = self.standard.components(data_type);
        let has_parts = || {
            let mut levels = [Level::Component, Level::Subcomponent].into_iter();
            levels.any(|level| self.message.split(raw, level).nth(1).is_some())
        };
        let Some(below) = level.below().filter(|_| !defined.is_empty() || has_parts()) else {
            return self.text(raw);
        };
        let owner = if defined.is_empty() {
            UNKNOWN
        } else {
            data_type
        };
        for (raw, number) in self
            .message
            .split(raw, below)
            .zip(1..)
            .filter(|(raw, _)| !raw.is_empty())
        {
            let data_type = defined.get(number - 1).map_or("", |it| it.data_type);
            self.element(&format!("{owner}.{number}"), |it| {
                it.value(raw, data_type, below)
            });
        }
    }

    fn text(&mut self, raw: &str) {
        for piece in self.message.pieces_of(raw) {
            match piece {
                Ok(text) => text.chars().for_each(|c| self.character(c)),
                Err(code) => self.escape(code),
            }
        }
    }

    /// XML allows few control characters, and its readers change line ends.
    fn character(&mut self, character: char) {
        match character {
            '&' => self.xml += "&amp;",
            '<' => self.xml += "&lt;",
            '>' => self.xml += "&gt;",
            c if c.is_ascii_control() && c != '\t' => self.escape(&format!("X{:02X}", c as u8)),
            c => self.xml.push(c),
        }
    }

    fn escape(&mut self, code: &str) {
        self.xml.extend([
            "<",
            ESCAPE,
            " V=\"",
            &quick_xml::escape::escape(code),
            "\"/>",
        ]);
    }
}
