//! What HL7 defines in each version: segments, data types, message structures and tables.
//!
//! A version is parsed when it is first asked for, so a channel that needs none pays nothing.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use super::Path;

macro_rules! versions {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("data/", $name, ".json")))),*]
    };
}

/// Each version, oldest first, with its definitions as JSON.
pub(super) static VERSIONS: [(&str, &str); 10] = versions![
    "2.3", "2.3.1", "2.4", "2.5", "2.5.1", "2.6", "2.7", "2.8", "2.8.1", "2.8.2"
];

/// For a message that names no version, and for a name where no message is at hand.
const USUAL: &str = "2.5.1";

/// Tables that HL7 leaves open, or that are kept elsewhere, though fields of the type ID use them.
const OPEN_TABLES: [u16; 19] = [
    3, 53, 76, 78, 104, 105, 191, 203, 207, 211, 291, 296, 301, 354, 356, 359, 396, 399, 834,
];
/// Sex and patient class. HL7 only suggests their codes, but nearly every site keeps to those.
const CUSTOMARY_TABLES: [u16; 2] = [1, 4];

#[derive(Deserialize)]
#[serde(bound = "'de: 'static")]
pub struct Standard {
    segments: HashMap<&'static str, Segment>,
    /// The components of each composite type.
    types: HashMap<&'static str, Vec<Field>>,
    structures: HashMap<&'static str, Vec<Member>>,
    /// The structure of each message type that is not named after it: `ADT_A08` has `ADT_A01`.
    events: HashMap<&'static str, &'static str>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'static")]
pub struct Segment {
    pub name: String,
    pub fields: Vec<Field>,
}

/// A field, or a component.
#[derive(Deserialize)]
pub struct Field {
    pub name: String,
    pub data_type: &'static str,
    pub is_required: bool,
    pub repeats: bool,
    pub max_length: Option<usize>,
    pub table: Option<u16>,
}

/// A segment or a group in a message structure.
#[derive(Deserialize)]
pub struct Member {
    /// A choice of segments is `OBR|RXO`, and any segment is `*`.
    pub name: &'static str,
    pub is_required: bool,
    pub repeats: bool,
    /// Only a group has any.
    pub members: Vec<Member>,
}

impl Standard {
    /// The definitions for a version in MSH-12: those of the latest version that is not after it.
    pub fn nearest(version: &str) -> &'static Self {
        static PARSED: [OnceLock<Standard>; 10] = [const { OnceLock::new() }; 10];
        let place = place_of(version);
        let parse = || serde_json::from_str(VERSIONS[place].1).expect("the definitions are valid");
        PARSED[place].get_or_init(parse)
    }

    /// The same definitions, as they are kept.
    pub fn json(version: &str) -> &'static str {
        VERSIONS[place_of(version)].1
    }

    /// Whether [`nearest`](Self::nearest) has that very version. 2.7.1 only amends 2.7.
    pub fn covers(version: &str) -> bool {
        version == "2.7.1" || VERSIONS.iter().any(|(name, _)| *name == version)
    }

    pub fn segment(&self, name: &str) -> Option<&Segment> {
        self.segments.get(name)
    }

    /// The fields of a segment; none if it is not HL7's.
    pub fn fields(&self, segment: &str) -> &[Field] {
        self.segment(segment).map_or(&[], |it| &it.fields)
    }

    /// None for a primitive type.
    pub fn components(&self, data_type: &str) -> &[Field] {
        self.types.get(data_type).map_or(&[], Vec::as_slice)
    }

    /// The structure for the three components of MSH-9, with its name. Senders use events of other
    /// versions than they name, so the usual version stands in.
    pub fn structure(&'static self, kind: [&str; 3]) -> Option<(&'static str, &'static [Member])> {
        (self.own_structure(kind)).or_else(|| Self::nearest(USUAL).own_structure(kind))
    }

    fn own_structure(
        &'static self,
        [code, trigger, structure]: [&str; 3],
    ) -> Option<(&'static str, &'static [Member])> {
        let event = match (code, trigger) {
            ("ACK", _) => code.to_owned(),
            ("ORU", "") => "ORU_R01".to_owned(),
            ("ORM", "") => "ORM_O01".to_owned(),
            _ => format!("{code}_{trigger}"),
        };
        let mut names = [structure, &event].into_iter();
        let found = names.find_map(|name| {
            (self.structures).get_key_value(self.events.get(name).copied().unwrap_or(name))
        });
        found.map(|(name, members)| (*name, members.as_slice()))
    }
}

fn place_of(version: &str) -> usize {
    let version = if version.starts_with("2.") {
        version
    } else {
        USUAL
    };
    (VERSIONS.iter().rposition(|(name, _)| *name <= version)).unwrap_or(0)
}

impl Field {
    /// The codes that HL7 lists for it, in any version, in order.
    pub fn listed_codes(&self) -> Option<&'static [String]> {
        static TABLES: LazyLock<HashMap<u16, Vec<String>>> = LazyLock::new(|| {
            serde_json::from_str(include_str!("data/tables.json")).expect("the tables are valid")
        });
        TABLES.get(&self.table?).map(Vec::as_slice)
    }

    pub fn lists(&self, code: &str) -> bool {
        (self.listed_codes()).is_some_and(|all| all.iter().any(|it| it == code))
    }

    /// The listed codes, if no others are allowed.
    pub fn allowed_codes(&self) -> Option<&'static [String]> {
        let table = self.table?;
        let is_closed = self.data_type == "ID" && !OPEN_TABLES.contains(&table);
        (is_closed || CUSTOMARY_TABLES.contains(&table)).then(|| self.listed_codes())?
    }
}

/// Whether any version has this trigger event, which EVN-1 holds.
pub(super) fn is_trigger(code: &str) -> bool {
    let all = Standard::nearest(USUAL).fields("EVN")[0].listed_codes();
    all.is_some_and(|all| all.iter().any(|it| it == code))
}

/// What HL7 calls the field at a path such as `OBX[2]-5`, in the usual version or else the newest.
pub fn field_name(path: &str) -> Option<&'static str> {
    let path: Path = path.parse().ok()?;
    let (segment, place) = (str::from_utf8(&path.segment).ok()?, path.field? - 1);
    let mut versions = [USUAL, VERSIONS[VERSIONS.len() - 1].0].into_iter();
    let field = versions.find_map(|it| Standard::nearest(it).fields(segment).get(place))?;
    Some(&field.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_version_knows_the_common_messages() {
        for (version, _) in VERSIONS {
            let standard = Standard::nearest(version);
            assert_eq!(standard.fields("PID")[4].data_type, "XPN", "{version}");
            let name = |kind| standard.structure(kind).map(|(name, _)| name);
            assert_eq!(name(["ADT", "A08", ""]), Some("ADT_A01"), "{version}");
            assert_eq!(
                name(["ORM", "O01", "nonsense"]),
                Some("ORM_O01"),
                "{version}"
            );
            assert_eq!(name(["ZZZ", "Z01", ""]), None, "{version}");
        }
        assert_eq!(field_name("OBX[2]-5"), Some("Observation value"));
        assert_eq!(field_name("ZPI-1"), None);
    }
}
