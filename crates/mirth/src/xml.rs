//! Reads the XML of an export into elements that know their lines. It resolves no entity.

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

/// Mirth nests only Iterator steps, by four levels each.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Self>,
    /// Empty if it has children.
    pub text: String,
    pub line: usize,
}

impl Element {
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The children of a child, which is how Mirth writes a list.
    pub fn items_of(&self, name: &str) -> &[Self] {
        self.child(name).map_or(&[], |list| &list.children)
    }

    /// Empty if there is no such child.
    pub fn text_of(&self, name: &str) -> &str {
        self.child(name).map_or("", |child| &child.text)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value.as_str())
    }
}

/// The root element, or what is wrong with the file, in words that follow its name.
pub fn parse(bytes: &[u8]) -> Result<Element, String> {
    let mut roots = parse_all(bytes)?;
    match (roots.pop(), roots.is_empty()) {
        (Some(root), true) => Ok(root),
        _ => Err("holds several XML documents; give each a file of its own".to_owned()),
    }
}

/// The root of each document in a file. There is at least one.
pub fn parse_all(bytes: &[u8]) -> Result<Vec<Element>, String> {
    let text = decoded(bytes)?;
    let text = text.trim_end_matches(['\0', '\x1A']);
    let mut reader = Reader::from_str(text);
    let mut tree = Tree::default();
    let (mut line, mut counted) = (1, 0);
    loop {
        let at = reader.buffer_position() as usize;
        let passed = text.as_bytes().get(counted..at).unwrap_or_default();
        line += passed.iter().filter(|&&byte| byte == b'\n').count();
        counted = at;
        let unreadable = |why: &str| format!("cannot be read at line {line}: {why}");
        match reader.read_event().map_err(|_| unreadable(MALFORMED))? {
            Event::Eof => return tree.finish().map_err(unreadable),
            event => tree.take(event, line).map_err(unreadable)?,
        }
    }
}

const MALFORMED: &str = "the XML is malformed or cut off; export it again";
const NOT_XML: &str = "it is not XML; give a file that Mirth has exported";
const ENTITY: &str = "it uses an XML entity, which Mirth never writes and an import does not \
    resolve; export it again";

/// The text with line feeds for its line ends, as XML has it. Mirth writes a real CR as `&#xd;`.
fn decoded(bytes: &[u8]) -> Result<String, String> {
    let declared = declared_encoding(bytes).unwrap_or(encoding_rs::UTF_8);
    let (text, _, is_malformed) = declared.decode(bytes);
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\x1f\x8b") {
        return Err("is an archive; unpack it, and give the XML files in it".to_owned());
    }
    if is_malformed || text.trim_end_matches('\0').contains('\0') {
        return Err("is not text in UTF-8; export it again, or save it as UTF-8".to_owned());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event() else {
        return None;
    };
    let label = declaration.encoding()?.ok()?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    encoding_rs::Encoding::for_label(label.as_bytes()).map(encoding_rs::Encoding::output_encoding)
}

#[derive(Default)]
struct Tree {
    open: Vec<Element>,
    roots: Vec<Element>,
}

impl Tree {
    fn take(&mut self, event: Event<'_>, line: usize) -> Result<(), &'static str> {
        match event {
            Event::Start(start) => self.start(&start, line),
            Event::Empty(start) => self.start(&start, line).map(|()| self.end()),
            Event::End(_) => {
                self.end();
                Ok(())
            }
            Event::Text(text) => self.text(&text.into_inner()),
            Event::CData(text) => self.text(&text.into_inner()),
            Event::GeneralRef(reference) => self.text(&character(&reference).ok_or(ENTITY)?),
            _ => Ok(()),
        }
    }

    fn start(&mut self, start: &BytesStart<'_>, line: usize) -> Result<(), &'static str> {
        if self.open.len() == MAX_DEPTH {
            return Err("the XML is nested more than 200 levels deep");
        }
        let mut attributes = Vec::new();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.or(Err(MALFORMED))?;
            let value = quick_xml::escape::unescape(&attribute.value).or(Err(ENTITY))?;
            attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
        }
        self.open.push(Element {
            name: start.name().as_ref().to_owned(),
            attributes,
            line,
            ..Element::default()
        });
        Ok(())
    }

    fn end(&mut self) {
        let Some(mut element) = self.open.pop() else {
            return;
        };
        if !element.children.is_empty() {
            element.text = String::new();
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(element),
            None => self.roots.push(element),
        }
    }

    fn text(&mut self, text: &str) -> Result<(), &'static str> {
        match self.open.last_mut() {
            Some(element) => element.text.push_str(text),
            None if text.trim_start_matches('\u{feff}').trim().is_empty() => {}
            None => return Err(NOT_XML),
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<Element>, &'static str> {
        match (self.open.is_empty(), self.roots.is_empty()) {
            (false, _) => Err(MALFORMED),
            (true, true) => Err(NOT_XML),
            (true, false) => Ok(self.roots),
        }
    }
}

/// Mirth also writes references to control characters, such as `&#x1c;`, which XML forbids.
fn character(reference: &BytesRef<'_>) -> Option<String> {
    let name: &str = reference;
    let code = match name.strip_prefix('#') {
        None => return resolve_xml_entity(name).map(str::to_owned),
        Some(number) => match number.strip_prefix('x') {
            Some(digits) => u32::from_str_radix(digits, 16),
            None => number.parse(),
        },
    };
    char::from_u32(code.ok()?).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carriage_return_survives_only_as_a_reference() {
        let root = parse(b"<a>\r\n<b>x&#xd;\r\ny&#x1c;&lt;</b></a>").unwrap();
        assert_eq!(root.text_of("b"), "x\r\ny\x1c<");
        assert_eq!(root.children[0].line, 2);
    }

    #[test]
    fn entity_is_refused_and_never_resolved() {
        let error = parse(b"<!DOCTYPE a [<!ENTITY e \"x\">]><a>&e;</a>").unwrap_err();
        assert!(error.contains("XML entity"), "{error}");
    }
}
