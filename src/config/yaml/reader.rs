//! Reads settings from a tree.
//!
//! A scalar becomes whatever its key asks for, and one value will do for a list. A connector is
//! chosen by its `type`, and a struct's field named `*` takes the keys that the struct does not know.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error, IgnoredAny, IntoDeserializer, Visitor};
use serde_path_to_error::Segment;

use super::error::Problem;
use super::tree::{KeyPath, Kind, Node};

const OTHER_KEYS: &str = "*";
/// The name of the enums whose variant is told by `type`.
const CONNECTOR: &str = "Connector";

const TAKEN_FOR_NUMBER: &str = "YAML takes this for a number, which is not the same as what is \
    written; put it in quotes to keep it as text, or write the number plainly, as 2.1 for 2.10";
const TAKEN_FOR_NULL: &str =
    "YAML takes this for no value; put it in quotes to keep it as text, or write null";

type Names = &'static [&'static str];

/// The settings, or their first fault and where it is.
pub fn read<T: DeserializeOwned>(root: &Node) -> Result<T, (KeyPath, Problem)> {
    serde_path_to_error::deserialize(Reader::new(root)).map_err(|error| {
        let (mut path, mut node) = (KeyPath::new(), root);
        // Not every step of serde's is in the file: `*`, a connector, or one value read as a list.
        for segment in error.path() {
            let key = match segment {
                Segment::Seq { index } if node.kind == Kind::List => index.to_string(),
                Segment::Map { key } => key.clone(),
                Segment::Enum { variant } if node.get("type").is_none() => variant.clone(),
                _ => continue,
            };
            if let Some(child) = node.get(&key) {
                node = child;
                path.push(key);
            }
        }
        let problem = error.into_inner();
        match &problem {
            Problem::UnknownKey(key, _) => path.push(key.clone()),
            Problem::Type(_) => path.push("type".to_owned()),
            _ => {}
        }
        (path, problem)
    })
}

#[derive(Clone)]
struct Reader<'a> {
    node: &'a Node,
    /// The keys of this map that others have read.
    taken: Vec<&'static str>,
}

impl<'a> Reader<'a> {
    fn new(node: &'a Node) -> Self {
        let taken = Vec::new();
        Self { node, taken }
    }

    fn without(&self, keys: Names) -> Self {
        let mut rest = self.clone();
        rest.taken.extend(keys);
        rest
    }

    fn text(&self) -> Result<&'a str, Problem> {
        let fault = match self.node.kind {
            Kind::Null if self.node.text.is_empty() => "it has no value",
            Kind::List => "expected one value, not a list",
            Kind::Map => "expected one value, not keys; a value that starts with { needs quotes",
            _ => return Ok(&self.node.text),
        };
        Err(Problem::custom(fault))
    }

    fn entries(&self) -> Result<Vec<(&'a str, Self)>, Problem> {
        let fault = match self.node.kind {
            Kind::Map | Kind::Null => {
                let children = self.node.children.iter();
                let entries = children.map(|child| (child.key.as_str(), Self::new(child)));
                return Ok(entries
                    .filter(|(key, _)| !self.taken.contains(key))
                    .collect());
            }
            Kind::List => "expected keys with values, not a list",
            _ => "expected keys with values, each written as `key: value`",
        };
        Err(Problem::custom(fault))
    }

    /// A connector's `type`, and its other keys.
    fn connector(&self, types: Names) -> Result<(&'a str, Self), Problem> {
        self.entries()?;
        let node = self.node.get("type").ok_or_else(|| Problem::MissingKey {
            key: "type",
            advice: format!("; it is one of: {}", types.join(", ")),
        })?;
        let problem = match Self::new(node).text() {
            Ok(word) if types.contains(&word) => return Ok((word, self.without(&["type"]))),
            Ok(word) => Problem::unknown_variant(word, types),
            Err(problem) => problem,
        };
        Err(Problem::Type(problem.to_string()))
    }
}

impl IntoDeserializer<'_, Problem> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Whether a script that prints the number gets the text back.
fn is_written_plainly(number: &serde_json::Number, text: &str) -> bool {
    number
        .as_f64()
        .is_some_and(|value| value.to_string() == text)
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            let (least, most) = (<$type>::MIN, <$type>::MAX);
            let expected = |_| match u16::try_from(most) {
                Ok(_) => Problem::Value(format!("expected a whole number from {least} to {most}")),
                Err(_) => Problem::custom("expected a whole number"),
            };
            visitor.$visit(self.text()?.trim().parse().map_err(expected)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Problem;

    // No setting has one of these types.
    serde::forward_to_deserialize_any! {
        i8 i16 i32 f32 f64 char bytes byte_buf unit_struct tuple tuple_struct identifier ignored_any
    }

    whole_numbers! {
        deserialize_u8 visit_u8 u8;
        deserialize_u16 visit_u16 u16;
        deserialize_u32 visit_u32 u32;
        deserialize_u64 visit_u64 u64;
        deserialize_i64 visit_i64 i64;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let text = self.node.text.as_str();
        match &self.node.kind {
            Kind::List => self.deserialize_seq(visitor),
            Kind::Map => self.deserialize_map(visitor),
            Kind::Null if matches!(text, "Null" | "NULL") => Err(Problem::custom(TAKEN_FOR_NULL)),
            Kind::Null => visitor.visit_unit(),
            Kind::Bool(value) => visitor.visit_bool(*value),
            Kind::Number(Some(number)) if is_written_plainly(number, text) => {
                number.deserialize_any(visitor).map_err(Problem::custom)
            }
            Kind::Number(Some(_)) => Err(Problem::custom(TAKEN_FOR_NUMBER)),
            Kind::Number(None) | Kind::Text => visitor.visit_str(text),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let value = boolean(self.text()?);
        visitor.visit_bool(value.ok_or_else(|| Problem::custom("expected true or false"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_str(self.text()?)
    }

    /// Only `null` and an unset `${NAME:-}` leave a key out: a bare `tls:` must not mean plaintext.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let left_out = match &self.node.unfilled {
            Some(written) => self.node.text.is_empty() && written.ends_with(":-}"),
            None => !self.node.text.is_empty() && self.node.kind == Kind::Null,
        };
        if left_out {
            return visitor.visit_none();
        }
        visitor.visit_some(self)
    }

    /// A connector or a choice without settings takes no keys.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_struct("", &[], IgnoredAny)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let items = match self.node.kind {
            Kind::List | Kind::Null => self.node.children.as_slice(),
            _ => std::slice::from_ref(self.node),
        };
        visitor.visit_seq(SeqDeserializer::new(items.iter().map(Reader::new)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_map(MapDeserializer::new(self.entries()?.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let (mut known, unknown): (Vec<_>, Vec<_>) = self
            .entries()?
            .into_iter()
            .partition(|(key, _)| fields.contains(key) && *key != OTHER_KEYS);
        if fields.contains(&OTHER_KEYS) {
            known.insert(0, (OTHER_KEYS, self.without(fields)));
        } else if let Some((key, _)) = unknown.first() {
            let names = fields.iter().chain(&self.taken).copied();
            let names = names.filter(|name| *name != OTHER_KEYS);
            return Err(Problem::UnknownKey((*key).to_owned(), names.collect()));
        }
        visitor.visit_map(MapDeserializer::new(known.into_iter()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let variant = match self.node.kind {
            _ if name == CONNECTOR => self.connector(variants)?,
            _ if self.node.is_scalar() => {
                return visitor.visit_enum(self.text()?.into_deserializer());
            }
            Kind::Map if self.node.children.len() == 1 => self.entries()?.remove(0),
            _ => {
                let text = format!("expected just one of: {}", variants.join(", "));
                return Err(Problem::custom(text));
            }
        };
        let entry = MapDeserializer::new(std::iter::once(variant));
        visitor.visit_enum(MapAccessDeserializer::new(entry))
    }
}
