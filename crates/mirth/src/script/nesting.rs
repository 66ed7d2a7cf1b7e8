//! Bounds how deep a script's tree can be, from its tokens alone.
//!
//! The parser and whatever walks its tree recurse. A statement's tree is no deeper than the
//! statement has tokens, so scripts within the bound fit a stack of known size.

/// Only as much of it is touched as a script needs.
pub const STACK_SIZE: usize = 512 << 20;

/// Enough for one sum of 5,000 strings, or a chain of 1,500 `else if`.
const MAX_DEPTH: usize = 12_000;
/// A bracket takes the parser through all of its levels of expressions.
const BRACKET: usize = 40;

/// After a `;` or a `}`, these words start a statement that is no part of the one before.
const STARTS_ANEW: [&str; 6] = ["function", "if", "for", "try", "switch", "var"];

#[derive(Clone, Copy, Default)]
struct Level {
    /// The depth at its opening bracket.
    outer: usize,
    /// The words since the statement began that nest another statement in it.
    statements: usize,
    /// The tokens since the expression began.
    expression: usize,
    /// Whether it holds the properties of an object, where a colon ends no label.
    is_object: bool,
}

#[derive(Default)]
pub struct Nesting<'a> {
    current: Level,
    outer: Vec<Level>,
    previous: &'a str,
}

impl<'a> Nesting<'a> {
    /// Whether the script is still within the bound after this token.
    pub fn allows(&mut self, token: &'a str) -> bool {
        let previous = std::mem::replace(&mut self.previous, token);
        let level = &mut self.current;
        let has_ended = match previous {
            ";" => !matches!(token, "else" | "while"),
            "}" => STARTS_ANEW.contains(&token),
            _ => false,
        };
        if has_ended {
            (level.statements, level.expression) = (0, 0);
        }
        level.expression += 1;
        match token {
            "," => level.expression = 0,
            ":" if level.is_object => {}
            "if" | "else" | "for" | "while" | "do" | "with" | ":" => level.statements += 1,
            "(" | "[" | "{" => self.open(previous),
            ")" | "]" | "}" => self.current = self.outer.pop().unwrap_or(self.current),
            _ => {}
        }
        self.depth() <= MAX_DEPTH
    }

    fn open(&mut self, previous: &str) {
        let is_value = matches!(previous, "=" | "," | "[" | "return" | "?");
        let inner = Level {
            outer: self.depth() + BRACKET,
            is_object: is_value || previous == "(" || (previous == ":" && self.current.is_object),
            ..Level::default()
        };
        self.outer.push(std::mem::replace(&mut self.current, inner));
    }

    fn depth(&self) -> usize {
        self.current.outer + self.current.statements + self.current.expression
    }
}
