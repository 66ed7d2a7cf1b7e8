//! A site's profile: where its messages differ from the standard.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::formats::hl7::Path;
use crate::formats::hl7::names::{Name, leading_name};
use crate::formats::hl7::standard::Standard;
use pathways_model::Check;

/// The default is the standard alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Profile {
    /// The version to check against, whatever MSH-12 says.
    pub(super) version: Option<Version>,
    /// The standard's checks that are left out. The profile's own rules always hold.
    pub(super) ignore: Vec<Check>,
    /// The message types that are allowed, such as `ADT` or `ADT^A01`.
    pub(super) types: Option<Vec<TypeName>>,
    pub(super) segments: BTreeMap<SegmentName, Usage>,
    pub(super) fields: BTreeMap<FieldKey, Rule>,
    /// Rules for one message type, which go before the others.
    pub(super) by_type: BTreeMap<TypeName, Rules>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Rules {
    pub segments: BTreeMap<SegmentName, Usage>,
    pub fields: BTreeMap<FieldKey, Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Usage {
    Required,
    /// It may be missing, and may stand anywhere.
    Optional,
    Forbidden,
}

/// What is given takes the place of the standard's rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(super) struct Rule {
    pub required: Option<bool>,
    pub repeats: Option<bool>,
    #[serde(rename = "type")]
    pub data_type: Option<DataType>,
    pub max_length: Option<usize>,
    /// An empty list allows any.
    pub values: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Version(pub String);

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct DataType(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct SegmentName(pub Name);

/// A message type with its trigger, or without it for all of its triggers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct TypeName(String);

/// A segment with a field, a component and a subcomponent, of which the last two may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct FieldKey(pub Name, pub [usize; 3]);

impl TryFrom<String> for Version {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_known = Standard::covers(&text);
        is_known
            .then_some(Self(text))
            .ok_or("expected a version from 2.3 to 2.8.2")
    }
}

impl TryFrom<String> for DataType {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let value_types = Standard::nearest("").fields("OBX")[1].listed_codes();
        let is_known = value_types.is_some_and(|all| all.contains(&text));
        is_known
            .then_some(Self(text))
            .ok_or("expected a data type, such as ST, NM, DTM or CWE")
    }
}

impl TryFrom<String> for SegmentName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = leading_name(text.as_bytes()).filter(|name| name.len() == text.len());
        name.map(Self).ok_or(format!(
            "{text:?} is not the name of a segment, such as PV1"
        ))
    }
}

impl TryFrom<String> for TypeName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match is_type_name(&text) {
            true => Ok(Self(text)),
            false => Err(format!(
                "{text:?} is not a message type, such as ADT or ADT^A01"
            )),
        }
    }
}

/// Rules under a name such as `ADT_A01` would hold for no message, and nobody would notice.
pub(super) fn is_type_name(text: &str) -> bool {
    let is_part = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit();
    let mut parts = text.splitn(2, '^');
    parts.all(|it| !it.is_empty() && it.chars().all(is_part))
}

impl TryFrom<String> for FieldKey {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let path = text.parse::<Path>().ok();
        let path = path.filter(|it| it.occurrence.is_none() && it.repetition.is_none());
        let key = path.and_then(|it| {
            let numbers = [
                it.field?,
                it.component.unwrap_or(0),
                it.subcomponent.unwrap_or(0),
            ];
            numbers
                .iter()
                .all(|number| *number < 1000)
                .then_some(Self(it.segment, numbers))
        });
        key.ok_or(format!(
            "{text:?} is not a path such as PID-8 or PID-3.4, without brackets"
        ))
    }
}

impl Profile {
    /// The rules for a message type such as `ADT^A01`: those for all, then for `ADT`, then its own.
    pub(super) fn rules_for(&self, event: &str) -> Rules {
        let mut rules = Rules {
            segments: self.segments.clone(),
            fields: self.fields.clone(),
        };
        for (_, own) in self.by_type.iter().filter(|(kind, _)| names(kind, event)) {
            rules.segments.extend(&own.segments);
            for (key, rule) in &own.fields {
                let general = rules.fields.remove(key).unwrap_or_default();
                rules.fields.insert(*key, rule.clone().over(general));
            }
        }
        rules
    }

    /// `None` if the profile lists no types.
    pub(super) fn allows(&self, event: &str) -> Option<bool> {
        Some(self.types.as_ref()?.iter().any(|kind| names(kind, event)))
    }
}

fn names(TypeName(kind): &TypeName, event: &str) -> bool {
    kind == event || event.split('^').next() == Some(kind.as_str())
}

impl Rule {
    fn over(self, general: Self) -> Self {
        Self {
            required: self.required.or(general.required),
            repeats: self.repeats.or(general.repeats),
            data_type: self.data_type.or(general.data_type),
            max_length: self.max_length.or(general.max_length),
            values: self.values.or(general.values),
        }
    }
}

impl FieldKey {
    /// The key of a part of this one, by its number. A whole segment has only zeros.
    pub fn part(mut self, number: usize) -> Self {
        self.1[self.depth()] = number;
        self
    }

    pub fn depth(self) -> usize {
        self.1.iter().take_while(|number| **number > 0).count()
    }
}

impl Rules {
    /// The rules for the parts of a segment, a field or a component, at any depth, in order.
    pub fn within(&self, key: FieldKey) -> impl DoubleEndedIterator<Item = (&FieldKey, &Rule)> {
        let range = (key.depth() < 3).then(|| key.part(1)..key.part(usize::MAX));
        range.into_iter().flat_map(|range| self.fields.range(range))
    }
}
