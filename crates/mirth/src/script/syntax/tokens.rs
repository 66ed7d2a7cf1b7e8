//! Cuts a script into tokens. Its caller knows where an operand is due, and so what a `/` starts.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A number, a string or a regular expression.
    Literal,
    Sign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

/// Any other sign is one character here, since the pass treats all of its characters alike.
const LONG_SIGNS: [&str; 8] = ["...", "..", "::", "++", "--", "<<", "<=", "=>"];

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Takes white space and comments.
    pub fn space(&mut self) -> &'a str {
        let mut rest = self.rest;
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || is_invisible(c));
            if rest.starts_with("//") {
                rest = rest.trim_start_matches(|c| c != '\n');
            } else if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment.split_once("*/").map_or("", |(_, after)| after);
            } else {
                return self.take(self.rest.len() - rest.len());
            }
        }
    }

    /// The next token, after any space.
    pub fn next(&mut self, is_operand_due: bool) -> Token<'a> {
        self.space();
        let rest = self.rest;
        let mut characters = rest.chars();
        let (kind, length) = match (characters.next(), characters.next()) {
            (None, _) => (Kind::End, 0),
            (Some('0'..='9'), _) | (Some('.'), Some('0'..='9')) => (Kind::Literal, number(rest)),
            (Some(quote @ ('"' | '\'' | '`')), _) => (Kind::Literal, quoted(rest, quote)),
            (Some('/'), _) if is_operand_due => (Kind::Literal, quoted(rest, '/')),
            (Some(first), _) if is_in_word(first) => (Kind::Word, word(rest)),
            (Some(first), _) => {
                let long = LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign));
                (Kind::Sign, long.map_or(first.len_utf8(), |sign| sign.len()))
            }
        };
        let text = self.take(length);
        Token { kind, text }
    }

    /// Takes these tokens if they come next.
    pub fn take_all(&mut self, expected: &[&str]) -> bool {
        let mut ahead = *self;
        let is_next = expected.iter().all(|text| ahead.next(false).text == *text);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn peek(mut self) -> Token<'a> {
        self.next(false)
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '\\') || is_invisible(character)
}

/// Unicode's format characters, which come with text pasted from a web page.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2064}' | '\u{2066}'..='\u{206f}' | '\u{feff}')
}

/// Rhino skips those everywhere but in a string.
pub fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !is_invisible(*character))
}

fn word(text: &str) -> usize {
    text.find(|c| !is_in_word(c)).unwrap_or(text.len())
}

/// It has one point at most, so that `1..toString()` is no search for descendants.
fn number(text: &str) -> usize {
    let whole = word(text);
    match text[whole..].strip_prefix('.') {
        Some(fraction) => whole + 1 + word(fraction),
        None => whole,
    }
}

/// One that is not closed ends with its line, and is left for the parser to refuse.
fn quoted(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    let mut is_in_class = false;
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' if quote != '`' => return at,
            '[' | ']' if quote == '/' => is_in_class = character == '[',
            '/' if quote == '/' && !is_in_class => return at + 1 + word(&text[at + 1..]),
            _ if character == quote && !is_in_class => return at + 1,
            _ => {}
        }
    }
    text.len()
}
