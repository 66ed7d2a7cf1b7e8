//! Joins the guarded `catch` clauses of one `try` into one clause with a chain of `if`.

use super::tokens::Tokens;
use super::{Open, Outcome, Pass};

/// The `catch` clauses of one `try`, which become one.
#[derive(Clone, Copy)]
pub struct Catches<'a> {
    error: &'a str,
    open_blocks: usize,
    is_guarded: bool,
}

impl<'a> Pass<'a> {
    /// After the word `catch`. A clause without a guard stays as it is.
    pub(super) fn first_catch(&mut self) -> Outcome {
        let Some((ahead, error, true)) = catch_head(self.tokens) else {
            return Ok(());
        };
        self.replace(ahead, &format!(" ({error}) {{ if ("));
        self.enter(Open::Guard(Catches {
            error,
            open_blocks: 1,
            is_guarded: true,
        }))
    }

    pub(super) fn handler(&mut self, catches: Catches<'a>) -> Outcome {
        let space = self.tokens.space();
        self.write(space);
        if !self.replace_all(&["{"], "{") {
            return Err("a `catch` has no block");
        }
        self.enter(Open::Handler(catches))
    }

    pub(super) fn next_catch(&mut self, mut catches: Catches<'a>) -> Outcome {
        let mut ahead = self.tokens;
        let head = ahead.take_all(&["catch"]).then(|| catch_head(ahead));
        let Some((ahead, name, is_guarded)) = head.flatten() else {
            if catches.is_guarded {
                self.write(&format!(" else throw {};", catches.error));
            }
            self.write(&" }".repeat(catches.open_blocks));
            return Ok(());
        };
        let space = self.tokens.space();
        self.write(&format!("{space}else "));
        if name != catches.error {
            self.write(&format!("{{ let {name} = {}; ", catches.error));
            catches.open_blocks += 1;
            catches.error = name;
        }
        catches.is_guarded = is_guarded;
        self.replace(ahead, if is_guarded { "if (" } else { "" });
        // Each clause is nested in the one before it.
        (0..8).try_for_each(|_| self.count("else"))?;
        match is_guarded {
            true => self.enter(Open::Guard(catches)),
            false => self.handler(catches),
        }
    }
}

/// Reads `(error if` or `(error)`, and says whether it was the first.
fn catch_head(mut tokens: Tokens<'_>) -> Option<(Tokens<'_>, &str, bool)> {
    let error = tokens.take_all(&["("]).then(|| tokens.next(false).text)?;
    let is_guarded = tokens.take_all(&["if"]);
    tokens.rest = tokens.rest.trim_start_matches(' ');
    (is_guarded || tokens.take_all(&[")"])).then_some((tokens, error, is_guarded))
}
