//! A request's text, in which `{name}` stands for an argument. Any other brace is itself, so that
//! JSON can be written as it is.

use std::convert::Infallible;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::is_argument_name;

#[derive(Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(with = "String")]
pub struct TextTemplate {
    /// Each placeholder's name, after the text that comes before it.
    places: Vec<(String, String)>,
    end: String,
}

impl From<String> for TextTemplate {
    fn from(text: String) -> Self {
        let mut pieces = text.split('{');
        let (mut places, mut literal) = (Vec::new(), String::from_iter(pieces.next()));
        for piece in pieces {
            match piece.split_once('}') {
                Some((name, after)) if is_argument_name(name) => {
                    let before = std::mem::replace(&mut literal, after.to_owned());
                    places.push((before, name.to_owned()));
                }
                _ => literal.extend(["{", piece]),
            }
        }
        let end = literal;
        Self { places, end }
    }
}

impl TextTemplate {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.places.iter().map(|(_, name)| name.as_str())
    }

    /// The name of its placeholder, if it has nothing else.
    pub fn only_name(&self) -> Option<&str> {
        match &self.places[..] {
            [(before, name)] if before.is_empty() && self.end.trim().is_empty() => Some(name),
            _ => None,
        }
    }

    /// `value` is given each name, and the literal text since the placeholder before it.
    pub fn fill<E>(
        &self,
        mut value: impl FnMut(&str, &str) -> Result<String, E>,
    ) -> Result<String, E> {
        let mut text = String::new();
        for (before, name) in &self.places {
            text += before;
            text += &value(name, before)?;
        }
        Ok(text + &self.end)
    }

    /// The text with one value in every place, for checks.
    pub fn sample(&self, value: &str) -> String {
        let Ok(text) = self.fill::<Infallible>(|_, _| Ok(value.to_owned()));
        text
    }
}

/// A request may hold a secret.
impl fmt::Debug for TextTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[template]")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_in_braces_is_a_placeholder() {
        let template = TextTemplate::from(r#"{"a":{"b":{n}}} {} { id } {1} {x_1}{"#.to_owned());
        assert_eq!(Vec::from_iter(template.names()), ["n", "x_1"]);
        assert_eq!(template.sample("7"), r#"{"a":{"b":7}} {} { id } {1} 7{"#);
    }
}
