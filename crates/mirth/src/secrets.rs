//! Finds passwords in an export's text, and names the environment variables that take their place.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::names::{Names, in_capitals};

/// How the name of a secret ends, in lower case and without punctuation.
const ENDINGS: [&str; 17] = [
    "password",
    "passwd",
    "pwd",
    "pass",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "subscriptionkey",
    "authorization",
    "auth",
    "credentials",
    "cookie",
    "signature",
];
const SCHEMES: [&str; 2] = ["Bearer ", "Basic "];

/// An environment variable that the written settings use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub meaning: String,
    /// A value with which `pathways check` passes.
    pub example: String,
}

/// The variables of one channel or code template.
pub struct Variables {
    prefix: String,
    names: Names,
    pub list: Vec<Variable>,
    /// The secrets that scripts and templates ask for, by the text that each stands for.
    in_scripts: Vec<(String, String)>,
}

impl Variables {
    pub fn new(owner: &str) -> Self {
        Self {
            prefix: in_capitals(owner),
            names: Names::default(),
            list: Vec::new(),
            in_scripts: Vec::new(),
        }
    }

    /// A new variable's name. Two underscores end the owner's part, so no other owner has it.
    pub fn add(&mut self, label: &str, meaning: String, example: &str) -> String {
        let own = self.names.claim(&in_capitals(label)).replace('-', "_");
        self.names.reserve(&own);
        let name = format!("{}__{own}", self.prefix);
        self.share(Variable {
            name: name.clone(),
            meaning,
            example: example.to_owned(),
        });
        name
    }

    /// Lists a variable that others may use too.
    pub fn share(&mut self, variable: Variable) {
        if !self.list.iter().any(|known| known.name == variable.name) {
            self.list.push(variable);
        }
    }

    /// What a setting has in place of a password.
    pub fn password(&mut self, label: &str, meaning: String) -> String {
        format!("${{{}}}", self.add(label, meaning, "change-me"))
    }

    /// What a script has in place of a secret.
    pub fn for_script(&mut self, label: &str, value: &str, place: &str) -> String {
        let known = self.in_scripts.iter().find(|(text, _)| text == value);
        let name = known.map(|(_, name)| name.clone()).unwrap_or_else(|| {
            let name = self.add(label, format!("The secret in {place}."), "change-me");
            self.in_scripts.push((value.to_owned(), name.clone()));
            name
        });
        format!("secret(\"{name}\")")
    }

    pub fn names_in_scripts(&self) -> impl Iterator<Item = &str> {
        self.in_scripts.iter().map(|(_, name)| name.as_str())
    }

    /// Takes over those of a code template that the channel uses.
    pub fn include(&mut self, other: &Self) {
        other.list.iter().for_each(|it| self.share(it.clone()));
        for secret in &other.in_scripts {
            if !self.in_scripts.contains(secret) {
                self.in_scripts.push(secret.clone());
            }
        }
    }
}

pub fn is_secret_name(name: &str) -> bool {
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    let name = letters.collect::<String>().to_ascii_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending)) && !name.ends_with("bypass")
}

/// The secrets in a URL, a form, JSON, XML or a comment, each with the name that it goes by.
pub fn find(text: &str) -> Vec<(Range<usize>, &str)> {
    let mut found: Vec<(Range<usize>, &str)> = Vec::new();
    for (at, _) in text.match_indices([':', '=', '>', ' ']) {
        if found.last().is_some_and(|(range, _)| at < range.end) {
            continue;
        }
        let secret = (in_user_info(text, at))
            .or_else(|| after_scheme(text, at))
            .or_else(|| after_name(text, at));
        // A reference to a variable is no secret itself.
        let is_text = |(range, _): &(Range<usize>, _)| !text[range.clone()].starts_with(['$', '{']);
        found.extend(
            secret
                .filter(|(range, _)| !range.is_empty())
                .filter(is_text),
        );
    }
    found
}

/// From `start` up to the first sign that ends a value.
fn until(text: &str, start: usize, ends: impl Fn(char) -> bool) -> Range<usize> {
    start..text[start..].find(ends).map_or(text.len(), |at| start + at)
}

fn ends_bare_value(sign: char) -> bool {
    sign.is_whitespace() || "&;\"'<\\".contains(sign)
}

/// `://user:password@host`
fn in_user_info(text: &str, at: usize) -> Option<(Range<usize>, &str)> {
    text[at..].strip_prefix("://")?;
    let authority = until(text, at + 3, |sign| {
        "/\"'".contains(sign) || sign.is_whitespace()
    });
    let end = authority.start + text[authority.clone()].rfind('@')?;
    let colon = authority.start + text[authority.start..end].find(':')?;
    Some((colon + 1..end, "password"))
}

/// `Bearer eyJ…`, as opposed to words such as `Basic settings`.
fn after_scheme(text: &str, at: usize) -> Option<(Range<usize>, &str)> {
    SCHEMES.iter().find(|it| text[..=at].ends_with(*it))?;
    let value = until(text, at + 1, ends_bare_value);
    let is_word = text[value.clone()]
        .chars()
        .skip(1)
        .all(|sign| sign.is_lowercase() || ".,".contains(sign));
    (!is_word).then_some((value, "token"))
}

/// `password=…`, `"password": "…"` or `<password>…</password>`
fn after_name(text: &str, at: usize) -> Option<(Range<usize>, &str)> {
    let sign = text[at..].chars().next().filter(|sign| *sign != ' ')?;
    let before = match sign {
        '>' => opening_tag(&text[..at])?,
        _ => text[..at].trim_end_matches([' ', '"', '\'', '\\']),
    };
    let in_name = |sign: char| sign.is_ascii_alphanumeric() || "_-".contains(sign);
    let name = &before[before.trim_end_matches(in_name).len()..];
    if !is_secret_name(name) {
        return None;
    }
    if sign == '>' {
        let value = until(text, at + 1, |sign| sign == '<' || sign == '\n');
        let is_text = text[value.end..].starts_with("</") && !text[value.clone()].trim().is_empty();
        return is_text.then_some((value, name));
    }
    let rest = text[at + 1..].trim_start_matches([' ', '\\']);
    let quote = rest.chars().next().filter(|sign| "\"'".contains(*sign));
    let start = text.len() - rest.len() + quote.map_or(0, char::len_utf8);
    let value = match quote {
        Some(quote) => until(text, start, |sign| sign == quote || "\n\\".contains(sign)),
        None => until(text, start, ends_bare_value),
    };
    let is_other = SCHEMES.iter().any(|it| text[start..].starts_with(it))
        || ["null", "true", "false", "[", "<", "="]
            .iter()
            .any(|it| rest.starts_with(it));
    // In a sentence or in SQL, what follows such a name is seldom a secret.
    let is_tight = sign == '=' && start == at + 1 && !text[start..].starts_with('?');
    let is_likely = quote.is_some() || is_tight || text[value.clone()].contains(char::is_numeric);
    (is_likely && !is_other).then_some((value, name))
}

/// The name of the tag that the text ends in, unless that closes an element.
fn opening_tag(text: &str) -> Option<&str> {
    let start = text.floor_char_boundary(text.len().saturating_sub(300));
    let (_, tag) = text[start..].rsplit_once('<')?;
    let name = tag.split_whitespace().next()?;
    (!tag.starts_with('/') && !tag.ends_with('/') && !tag.contains('>')).then_some(name)
}

/// The text with each secret replaced, and what lies between them passed through `keep`.
pub fn replaced(
    text: &str,
    keep: impl Fn(&str) -> String,
    mut replace: impl FnMut(&str, &str) -> String,
) -> Vec<String> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (range, name) in find(text) {
        if done < range.start {
            pieces.push(keep(&text[done..range.start]));
        }
        pieces.push(replace(name, &text[range.clone()]));
        done = range.end;
    }
    if done < text.len() {
        pieces.push(keep(&text[done..]));
    }
    pieces
}

/// For text that only people read, such as a comment.
pub fn hidden(line: &str) -> String {
    let lower = line.to_ascii_lowercase();
    let takes_login = [
        "databaseconnection(",
        "getconnection(",
        "password(",
        "authorization'",
        "authorization\"",
    ];
    match takes_login
        .iter()
        .find_map(|call| Some(lower.find(call)? + call.len()))
    {
        Some(end) if line[end..].contains(['"', '\'']) => format!("{}…", &line[..end]),
        _ => replaced(line, str::to_owned, |_, _| "…".to_owned()).concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_found_wherever_a_name_or_a_scheme_marks_them() {
        for (text, expected) in [
            (
                "https://ann:p@ss@h.test/a?api_key=k1&x=1",
                "https://ann:…@h.test/a?api_key=…&x=1",
            ),
            (
                r#"{"client_secret": "a b", "n": 1}"#,
                r#"{"client_secret": "…", "n": 1}"#,
            ),
            (
                "<a:Password t='x'>s3</a:Password> ok",
                "<a:Password t='x'>…</a:Password> ok",
            ),
            ("Authorization: Bearer aB3.x", "Authorization: Bearer …"),
            (
                "token=${token} in Basic settings",
                "token=${token} in Basic settings",
            ),
        ] {
            assert_eq!(hidden(text), expected);
        }
    }
}
