//! The values that a script gives a look-up, and the placeholders that take them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::Unanswered;
use crate::Findings;

/// The arguments of one question, each as its JSON, so that a number keeps its digits.
pub struct Arguments(BTreeMap<String, Box<RawValue>>);

/// The same for equal questions to one look-up.
pub type QuestionDigest = [u8; 32];

/// One of the arguments.
#[derive(Clone, Copy)]
pub(crate) struct Argument<'a> {
    name: &'a str,
    pub json: &'a str,
}

impl Arguments {
    /// Reads a JSON object, and keeps the members that the look-up takes.
    pub fn read(json: &str, taken: &BTreeSet<String>) -> Result<Self, Unanswered> {
        let given: Option<BTreeMap<String, Box<RawValue>>> = serde_json::from_str(json)
            .map_err(|_| Unanswered::bad_argument("give the arguments as one object"))?;
        let mut given = given.unwrap_or_default();
        given.retain(|name, _| taken.contains(name));
        let arguments = Self(given);
        for name in taken {
            arguments.get(name)?;
        }
        Ok(arguments)
    }

    pub fn digest(&self) -> QuestionDigest {
        let mut hash = Sha256::new();
        for value in self.0.values() {
            hash.update(value.get());
            // No JSON holds this byte.
            hash.update([0]);
        }
        hash.finalize().into()
    }

    pub(crate) fn get<'a>(&'a self, name: &'a str) -> Result<Argument<'a>, Unanswered> {
        let value = self.0.get(name).ok_or_else(|| {
            Unanswered::bad_argument(format!(
                "the argument `{name}` is missing or undefined; give it in `context.lookup`"
            ))
        })?;
        let json = value.get();
        Ok(Argument { name, json })
    }
}

impl Argument<'_> {
    pub fn is_null(self) -> bool {
        self.json == "null"
    }

    /// A string as itself, and a number or a boolean as it is written.
    pub fn text(self) -> Result<String, Unanswered> {
        let what = match self.json.bytes().next() {
            Some(b'"') => {
                let text = serde_json::from_str(self.json);
                return text.map_err(|_| self.wrong("holds half of a character"));
            }
            Some(b'{') => "an object",
            Some(b'[') => "an array",
            Some(b'n') => "null",
            _ => return Ok(self.json.to_owned()),
        };
        Err(self.wrong(&format!("is {what}; give a string, a number or a boolean")))
    }

    /// As `text`, for a place where an empty value would ask about every patient.
    pub fn search_text(self) -> Result<String, Unanswered> {
        let text = self.text()?;
        if pathways_format::is_blank(&text) {
            return Err(self.wrong(
                "is empty, which would widen the question; have the script ask only with a value",
            ));
        }
        Ok(text)
    }

    pub fn wrong(self, why: &str) -> Unanswered {
        Unanswered::bad_argument(format!("the argument `{}` {why}", self.name))
    }
}

/// Whether a script can write it as `{ name }`.
pub(super) fn is_argument_name(name: &str) -> bool {
    let fits = |sign: char| sign.is_ascii_alphanumeric() || sign == '_';
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(fits)
}

/// Notes each placeholder that is written as a destination's would be, such as `{PID-3}`.
pub(crate) fn check_placeholders(names: &BTreeSet<String>, findings: &mut Findings) {
    for name in names.iter().filter(|name| !is_argument_name(name)) {
        findings.faults.push(format!(
            "{{{name}}} is no argument's name; write one such as {{mrn}}, and have the script \
             give its value to `context.lookup`"
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Arguments {
        /// `value` is the JSON of the only argument, `a`.
        pub(crate) fn with_a(value: &str) -> Self {
            let taken = BTreeSet::from(["a".to_owned()]);
            Self::read(&format!(r#"{{"unused":1,"a":{value}}}"#), &taken).unwrap()
        }
    }

    fn text(value: &str) -> String {
        let text = Arguments::with_a(value).get("a").unwrap().text();
        text.unwrap_or_else(|error| error.to_string())
    }

    #[test]
    fn a_number_keeps_its_digits() {
        assert_eq!(text("12345678901234567890.50"), "12345678901234567890.50");
    }

    #[test]
    fn only_a_plain_value_is_text() {
        assert_eq!(text(r#""a\"b""#), "a\"b");
        assert_eq!(text("false"), "false");
        for wrong in ["null", "[1]", "{}", r#""\ud800""#] {
            assert!(text(wrong).starts_with("the argument `a`"), "{wrong}");
        }
    }

    #[test]
    fn questions_are_equal_only_if_the_arguments_that_count_are() {
        let taken = BTreeSet::from(["a".to_owned(), "b".to_owned()]);
        let digest = |json| Arguments::read(json, &taken).unwrap().digest();
        let first = digest(r#"{"a":1,"b":23}"#);
        assert_eq!(first, digest(r#"{"b": 23, "c": 0, "a": 1}"#));
        assert_ne!(first, digest(r#"{"a":12,"b":3}"#));
    }
}
