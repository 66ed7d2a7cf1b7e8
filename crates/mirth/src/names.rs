//! Names for channels, destinations, files and variables, made from Mirth's free text.

use std::collections::BTreeSet;

/// Leaves room for a suffix within the 64 characters of a name.
const MAX_LENGTH: usize = 48;

const ACCENTED: &str = "àáâãäåçèéêëìíîïñòóôõöøùúûüýÿ";
const PLAIN: &str = "aaaaaaceeeeiiiinoooooouuuuyy";

/// Lower-case words with hyphens between them, or `fallback` if the text has no Latin letter.
pub fn slug(text: &str, fallback: &str) -> String {
    let without_accent = |letter: char| {
        let mut pairs = ACCENTED.chars().zip(PLAIN.chars());
        pairs
            .find(|(it, _)| *it == letter)
            .map_or(letter, |(_, plain)| plain)
    };
    let text: String = text.to_lowercase().chars().map(without_accent).collect();
    let words = text.split(|sign: char| !sign.is_ascii_alphanumeric());
    let mut name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    if !name.contains(char::is_alphabetic) {
        name = format!("{fallback}-{name}");
    }
    name.truncate(MAX_LENGTH);
    name.trim_end_matches('-').to_owned()
}

/// As a part of an environment variable's name.
pub fn in_capitals(text: &str) -> String {
    let name = slug(text, "value").replace('-', "_").to_uppercase();
    match name.starts_with(char::is_numeric) {
        true => format!("MIRTH_{name}"),
        false => name,
    }
}

/// `lab-writer` as `labWriter`.
pub fn in_camel_case(slug: &str) -> String {
    let mut words = slug.split(['-', '.']).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| {
        // Without it, `a-1-2` and `a-12` would be one name.
        let joint = if word.starts_with(char::is_numeric) {
            "_"
        } else {
            ""
        };
        format!("{name}{joint}{}{}", word[..1].to_uppercase(), &word[1..])
    })
}

/// Hands out names, each of them once.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    pub fn reserve(&mut self, name: &str) {
        self.0.insert(name.to_owned());
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let (mut name, mut count) = (wanted.to_owned(), 1);
        while !self.0.insert(name.clone()) {
            count += 1;
            name = format!("{wanted}-{count}");
        }
        name
    }
}

/// Text that stays within a comment or a line of the report.
pub fn one_line(text: &str) -> String {
    let is_break = |sign: char| sign.is_whitespace() || sign.is_control();
    Vec::from_iter(text.split(is_break).filter(|word| !word.is_empty())).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_a_name_that_stays_in_its_folder() {
        assert_eq!(
            slug("../Admisión: ADT → Lab", "channel"),
            "admision-adt-lab"
        );
        assert_eq!(slug("検査", "channel"), "channel");
        assert_eq!(slug("42", "destination"), "destination-42");
    }
}
