//! XML as a message. Only the numbers in the names count, so no definitions are needed.

use super::ESCAPE;
use crate::formats::hl7::Message;
use crate::formats::hl7::delimiters::Delimiters;
use crate::formats::hl7::names::{is_header, leading_name};
use crate::formats::xml::{Element, Node, Tree};
use crate::refusal;
use pathways_model::Fault;

/// So many empty parts may lie between two others, so that a short name cannot make a huge message.
/// The numbers themselves have no limit, since a waveform has a component for each sample.
const MAX_GAP: usize = 250;

impl Message {
    pub fn from_xml(xml: &str) -> Result<Self, Fault> {
        let tree = Tree::parse(xml)?;
        let unreadable =
            |why: &str| refusal("not-hl7", format!("the XML is not HL7 version 2: {why}"));
        Self::parse(&encoded(&tree).map_err(unreadable)?)
    }
}

fn encoded(tree: &Tree) -> Result<String, &'static str> {
    let mut segments = Vec::new();
    tree.root()
        .map_or(Ok(()), |root| collect_segments(root, &mut segments))?;
    let header = segments.first().filter(|it| it.local_name() == "MSH");
    let header = header.ok_or("its first segment is not MSH")?;
    let given = |name: &str, usual: &str| {
        let element = header.elements().find(|it| it.local_name() == name);
        element.map_or(usual.to_owned(), Element::own_text)
    };
    let marks = given("MSH.1", "|") + &given("MSH.2", "^~\\&");
    let delimiters = Delimiters::read(&marks).filter(|it| marks.matches(it.field).count() == 1);
    let delimiters = delimiters.filter(|_| !marks.contains(['\r', '\n']));
    let delimiters = delimiters.ok_or("MSH.1 and MSH.2 do not hold usable delimiters")?;
    let mut writer = Writer {
        delimiters,
        text: String::new(),
    };
    for segment in segments {
        let name = segment.local_name();
        writer.text += name;
        let is_header = leading_name(name.as_bytes()).is_some_and(is_header);
        if is_header {
            writer.text += &marks;
        }
        writer.parts(segment, 0, if is_header { 2 } else { 0 })?;
        writer.text.push('\r');
    }
    Ok(writer.text)
}

/// Whatever is not a segment is a group.
fn collect_segments<'a>(
    group: &'a Element,
    found: &mut Vec<&'a Element>,
) -> Result<(), &'static str> {
    refuse_loose_text(group)?;
    for element in group.elements() {
        match element.local_name() {
            name if name.len() == 3 && leading_name(name.as_bytes()).is_some() => {
                found.push(element)
            }
            _ => collect_segments(element, found)?,
        }
    }
    Ok(())
}

fn refuse_loose_text(element: &Element) -> Result<(), &'static str> {
    match element.own_text().trim().is_empty() {
        true => Ok(()),
        false => Err("it has text outside the fields, or beside their components"),
    }
}

fn number_of(element: &Element) -> Result<usize, &'static str> {
    let number = element
        .local_name()
        .rsplit_once('.')
        .and_then(|(_, it)| it.parse().ok());
    (number.filter(|it: &usize| *it > 0))
        .ok_or("a field or a component is not named like PID.5 or XPN.1")
}

struct Writer {
    delimiters: Delimiters,
    text: String,
}

impl Writer {
    /// Writes the fields of a segment at depth 0, and components and subcomponents below. Those up
    /// to the number `written` are there already.
    fn parts(
        &mut self,
        parent: &Element,
        depth: usize,
        written: usize,
    ) -> Result<(), &'static str> {
        refuse_loose_text(parent)?;
        let [field, repetition, component, subcomponent] = self.delimiters.levels();
        let separator = [field, component, subcomponent]
            .get(depth)
            .copied()
            .flatten();
        let numbered = parent.elements().map(|it| Ok((number_of(it)?, it)));
        let mut parts = numbered.collect::<Result<Vec<_>, &str>>()?;
        parts.retain(|(number, _)| *number > written);
        parts.sort_by_key(|(number, _)| *number);
        // The first component needs no separator before it, unlike the first field.
        let (mut at, mut last) = (if depth == 0 { written } else { 1 }, 0);
        for (number, part) in parts {
            let (mark, count) = match number == last {
                true => (repetition.filter(|_| depth == 0), 1),
                false => (separator, number - at),
            };
            if count > MAX_GAP {
                return Err("a field's or a component's number is far above the one before it");
            } else if count > 0 {
                let mark = mark.ok_or("a component repeats, or lies deeper than HL7 can write")?;
                self.text.extend(std::iter::repeat_n(mark, count));
            }
            (at, last) = (number, number);
            self.value(part, depth + 1)?;
        }
        Ok(())
    }

    fn value(&mut self, element: &Element, depth: usize) -> Result<(), &'static str> {
        if element.elements().any(|it| it.local_name() != ESCAPE) {
            return self.parts(element, depth, 0);
        }
        let lacks_escape = "MSH.2 has no escape character, and a value needs one";
        for node in &element.children {
            match node {
                Node::Text(text) => {
                    self.text += &self.delimiters.escape(text).map_err(|_| lacks_escape)?
                }
                Node::Element(escape) => {
                    let mark = self.delimiters.escape.ok_or(lacks_escape)?;
                    let code = escape
                        .attribute("V")
                        .filter(|it| self.delimiters.is_escape_code(it));
                    let code = code.ok_or("an escape has no usable V")?;
                    self.text += &format!("{mark}{code}{mark}");
                }
                Node::Comment(_) | Node::Instruction(_) => {}
            }
        }
        Ok(())
    }
}
