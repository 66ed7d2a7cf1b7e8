//! A connector's data type as the library's `dataType` takes it, and what of it we lack.

use serde_json::{Map, Value};

use crate::finding::Finding;
use crate::xml::Element;

/// A setting's name in an export, and its value in a new channel.
type Defaults = &'static [(&'static str, &'static str)];

const HL7_READING: Defaults = &[
    ("handleRepetitions", "true"),
    ("handleSubcomponents", "true"),
    ("convertLineBreaks", "true"),
    ("segmentDelimiter", r"\r"),
];
const HL7_WRITING: Defaults = &[("segmentDelimiter", r"\r")];
const XML_READING: Defaults = &[("stripNamespaces", "false")];
const EDI_READING: Defaults = &[
    ("segmentDelimiter", "~"),
    ("elementDelimiter", "*"),
    ("subelementDelimiter", ":"),
    ("inferX12Delimiters", "true"),
];
const DELIMITED: Defaults = &[
    ("columnDelimiter", ","),
    ("recordDelimiter", r"\n"),
    ("columnWidths", ""),
    ("quoteToken", "\""),
    ("escapeWithDoubleQuote", "true"),
    ("quoteEscapeToken", r"\"),
    ("columnNames", ""),
    ("numberedRows", "false"),
    ("ignoreCR", "true"),
];

/// HL7's settings that count only with the strict parser.
const STRICT_ONLY: [&str; 2] = ["useStrictValidation", "stripNamespaces"];

#[derive(Debug, Default)]
pub struct DataType {
    /// `type`, and under `serialization` and `deserialization` the settings that are not Mirth's defaults.
    pub settings: Map<String, Value>,
    /// Whether Mirth parses inbound messages of this type even if there is no filter and no step.
    pub forces_parsing_inbound: bool,
    /// The same, if it is the outbound type.
    pub forces_parsing_outbound: bool,
    /// Their lines are those of the export.
    pub findings: Vec<Finding>,
}

/// `properties` is `<inboundProperties>` or `<outboundProperties>`. `is_parsed` says that the
/// connector has a filter, a step or a template, or changes the type.
pub fn describe(name: &str, properties: Option<&Element>, is_parsed: bool) -> DataType {
    let mut described = DataType::default();
    described.settings.insert("type".into(), name.into());
    let (reading, writing): (Defaults, Defaults) = match name {
        "HL7V2" => (HL7_READING, HL7_WRITING),
        "XML" | "HL7V3" => (XML_READING, &[]),
        "EDI/X12" => (EDI_READING, &[]),
        "DELIMITED" => (DELIMITED, DELIMITED),
        "JSON" | "RAW" => return described,
        "NCPDP" | "DICOM" if !is_parsed => return described,
        _ => {
            let line = properties.map_or(1, |properties| properties.line);
            let problem = format!("Pathways cannot parse or write the data type {name}.");
            let remedy = "Take the message as raw text, and rewrite the steps for that.";
            described
                .findings
                .push(Finding::needs_work(line, problem, remedy));
            return described;
        }
    };
    let Some(properties) = properties else {
        return described;
    };
    let has_own_reading = described.add(properties, "serialization", reading);
    let has_own_writing = described.add(properties, "deserialization", writing);
    described.forces_parsing_inbound = name == "DELIMITED" && has_own_reading;
    described.forces_parsing_outbound = name == "DELIMITED" && has_own_writing;
    described
}

impl DataType {
    /// Whether any setting of the group is not the default.
    fn add(&mut self, properties: &Element, group: &str, defaults: Defaults) -> bool {
        let mut changed = Map::new();
        for setting in properties.items_of(&format!("{group}Properties")) {
            let text = text_of(setting);
            match defaults.iter().find(|(name, _)| *name == setting.name) {
                Some((_, default)) if *default == text => {}
                Some((_, "true" | "false")) => {
                    drop(changed.insert(setting.name.clone(), (text == "true").into()))
                }
                Some(_) => drop(changed.insert(setting.name.clone(), text.into())),
                None if is_used(properties, group) => self.findings.extend(judge_other(setting)),
                None => {}
            }
        }
        let is_changed = !changed.is_empty();
        if is_changed {
            self.settings.insert(group.to_owned(), changed.into());
        }
        is_changed
    }
}

/// Inbound messages are never written. The outbound type reads its template, but a strict parser
/// there is of no use without a strict writer.
fn is_used(properties: &Element, group: &str) -> bool {
    properties.name != "inboundProperties" || group == "serialization"
}

/// A list, such as the names of columns, has commas between its items.
fn text_of(setting: &Element) -> String {
    match &setting.children[..] {
        [] => setting.text.clone(),
        items => Vec::from_iter(items.iter().map(|item| item.text.as_str())).join(","),
    }
}

fn judge_other(setting: &Element) -> Option<Finding> {
    let (problem, remedy) = match (setting.name.as_str(), setting.text.as_str()) {
        ("useStrictParser", "true") => (
            "Pathways does not have Mirth's strict HL7 parser, whose XML has groups and data types.".to_owned(),
            "Rewrite the steps for the usual parser's XML, and compare the outputs.",
        ),
        ("useStrictParser", _) => return None,
        (name, _) if STRICT_ONLY.contains(&name) => return None,
        (name, _) => (
            format!("The data type has the setting `{name}`, which Pathways does not know."),
            "Check whether it changes the channel's outputs.",
        ),
    };
    Some(Finding::needs_work(setting.line, problem, remedy))
}
