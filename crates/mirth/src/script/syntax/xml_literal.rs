//! Copies an XML literal into a template literal, as far as its end or its next `{…}`.

use super::tokens::{Tokens, visible};

const VERBATIM: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];

/// How far a literal has been read.
#[derive(Clone, Copy, Default)]
pub struct XmlLiteral {
    open_elements: usize,
    tag: Option<Tag>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Start,
    End,
}

pub enum Stop {
    End,
    /// JavaScript follows, up to a `}`.
    Expression,
    Unclosed,
}

impl XmlLiteral {
    pub fn copy(&mut self, tokens: &mut Tokens<'_>, code: &mut String) -> Stop {
        loop {
            if tokens.rest.starts_with('{') {
                tokens.take(1);
                code.push_str("${");
                return Stop::Expression;
            }
            let Some(length) = self.advance(tokens.rest) else {
                return Stop::Unclosed;
            };
            let piece = String::from_iter(visible(tokens.take(length))).replace('\\', r"\\");
            code.push_str(&piece.replace('`', r"\`").replace("${", r"\${"));
            if self.open_elements == 0 && self.tag.is_none() {
                code.push('`');
                return Stop::End;
            }
        }
    }

    /// The length of the next piece.
    fn advance(&mut self, text: &str) -> Option<usize> {
        let through = |from: usize, end: &str| Some(from + text[from..].find(end)? + end.len());
        let first = text.chars().next()?;
        let Some(tag) = self.tag else {
            if let Some((start, end)) = VERBATIM.iter().find(|(start, _)| text.starts_with(start)) {
                return through(start.len(), end);
            }
            if first == '<' {
                self.tag = Some(if text.starts_with("</") {
                    Tag::End
                } else {
                    Tag::Start
                });
            }
            return Some(first.len_utf8());
        };
        match first {
            '"' | '\'' => return through(1, &text[..1]),
            '/' if tag == Tag::Start && text.starts_with("/>") => {
                self.tag = None;
                return Some(2);
            }
            '>' if tag == Tag::Start => self.open_elements += 1,
            '>' => self.open_elements = self.open_elements.checked_sub(1)?,
            _ => return Some(first.len_utf8()),
        }
        self.tag = None;
        Some(1)
    }
}
