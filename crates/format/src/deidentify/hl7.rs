//! Builds the de-identified form of an HL7 message, with the standard delimiters.

use std::iter;

use super::codes::has_shape;
use super::numbers::Observed;
use super::replacer::{Kind, Replacer};
use super::{hl7_rules, numbers};
use crate::Charset;
use crate::formats::hl7::{Element, Message, escaped};
use crate::patients::hl7::{of_pid, patients};

/// What parts an element at each depth, from a segment down.
const SEPARATORS: [&str; 4] = ["|", "~", "^", "&"];
const FIELD: usize = 1;
const NULL: &str = "\"\"";
/// The rule for what the operator has asked to keep.
const KEEP: &str = "keep";

/// Whether it is the path of a field or a component, with no index.
pub fn can_keep(path: &str) -> bool {
    let Some((segment, place)) = path.split_once('-') else {
        return false;
    };
    let is_place = |number: &str| numbers::is_digits(number) && !number.starts_with('0');
    has_shape(segment, "AXX") && place.splitn(2, '.').all(is_place)
}

pub fn rewrite(message: &Message, replacer: &mut Replacer, keep: &[String]) -> String {
    // What stands before the first PID is about that patient too.
    let first = patients(message).into_iter().next().unwrap_or_default();
    replacer.shift = replacer.shift_of(&first.identifiers);
    let mut text = String::new();
    for (name, segment) in message.known_segments() {
        // A line of a note that reads "ZOE" passes for a segment with no fields.
        let is_word = segment.is_empty() && hl7_rules::of_segment(name).is_none();
        if is_word || matches!(name, "FHS" | "BHS" | "BTS" | "FTS" | "ADD") {
            continue;
        }
        if name == "PID" {
            replacer.shift = replacer.shift_of(&of_pid(segment).identifiers);
        }
        let fields = SegmentWriter::new(name, segment, replacer, keep).fields(segment);
        let start = if name == "MSH" { "|^~\\&|" } else { "|" };
        text.extend([name, start, &fields, "\r"]);
    }
    text
}

struct SegmentWriter<'a, 'r> {
    name: &'a str,
    replacer: &'a mut Replacer<'r>,
    keep: &'a [String],
    /// The number of the field in hand.
    field: usize,
    /// In an OBX, the rule for its value, and the highest that it may be.
    value: &'static str,
    most: Option<f64>,
}

impl<'a, 'r> SegmentWriter<'a, 'r> {
    fn new(
        name: &'a str,
        segment: Element,
        replacer: &'a mut Replacer<'r>,
        keep: &'a [String],
    ) -> Self {
        let (mut value, mut most) = ("-", None);
        if name == "OBX" {
            let code = segment.part(3).part(1);
            let by = |at: usize| Observed::by(&code.part(at).text(), &code.part(at + 1).text());
            let observed = by(1).max(by(4));
            most = numbers::oldest_age(&segment.part(6).text(), observed == Observed::Age);
            value = hl7_rules::of_value(&segment.part(2).text()).unwrap_or("finding");
            let may_stay = matches!(value, "amount" | "finding" | "code" | "CWE" | "SN");
            if may_stay && observed == Observed::Identifier {
                value = "-";
            }
        }
        Self {
            name,
            replacer,
            keep,
            field: 0,
            value,
            most,
        }
    }

    fn fields(&mut self, segment: Element) -> String {
        let rules = padded(hl7_rules::of_segment(self.name).unwrap_or("-"));
        let delimiters = if self.name == "MSH" { 2 } else { 0 };
        let mut written = Vec::new();
        for (place, (field, rule)) in segment.parts().zip(rules).enumerate().skip(delimiters) {
            self.field = place + 1;
            let rule = match rule {
                _ if self.is_kept(None) => KEEP,
                "value" => self.value,
                rule => rule,
            };
            let repetitions = field.parts().map(|it| self.element(it, rule, field));
            written.push(joined(repetitions.collect(), FIELD));
        }
        joined(written, 0)
    }

    /// A repetition, a component or a subcomponent, which is a part of `parent`.
    fn element(&mut self, element: Element, rule: &'static str, parent: Element) -> String {
        let depth = element.depth();
        let has_parts = depth < SEPARATORS.len();
        let is_repetition = depth == FIELD + 1;
        let rules = match hl7_rules::of_type(rule) {
            _ if element.is_empty() => return String::new(),
            Some(rules) => rules,
            None if is_repetition || rule == KEEP && has_parts => rule,
            None => return self.leaf(&element.text(), rule, parent),
        };
        let mut written = Vec::new();
        for (place, (part, own)) in element.parts().zip(padded(rules)).enumerate() {
            let is_kept = rule == KEEP || is_repetition && self.is_kept(Some(place + 1));
            let own = match is_kept {
                true => KEEP,
                false => own,
            };
            written.push(self.element(part, own, element));
        }
        joined(written, depth)
    }

    fn leaf(&mut self, value: &str, rule: &str, parent: Element) -> String {
        let replaced = match rule {
            _ if value == NULL || is_structural(value, rule) => Some(value.to_owned()),
            KEEP => Some(value.to_owned()),
            "coded" => self.coded(value, parent),
            "zip" => {
                let country = parent.part(6).text();
                self.replacer
                    .replace(Kind::Zip { country: &country }, value)
            }
            _ => (self.kind(rule)).and_then(|kind| self.replacer.replace(kind, value)),
        };
        escaped(&replaced.unwrap_or_default())
    }

    /// A code's system stands two components after it.
    fn coded(&mut self, value: &str, parent: Element) -> Option<String> {
        let place = if parent.text() == value { 3 } else { 6 };
        let system = parent.part(place).text();
        match self.most {
            Some(most) if value.parse().is_ok_and(|age: f64| age > most) && self.field == 5 => None,
            _ => self.replacer.replace(Kind::Code { system: &system }, value),
        }
    }

    fn kind(&self, rule: &str) -> Option<Kind<'static>> {
        let most = self.most;
        Some(match rule {
            "id" => Kind::Identifier,
            "name" => Kind::Name,
            "organization" => Kind::Organization,
            "street" => Kind::Street,
            "state" => Kind::State,
            "contact" => Kind::Contact,
            "area" => Kind::AreaCode,
            "local" => Kind::LocalNumber,
            "time" => Kind::Hl7Time,
            "code" => Kind::Code { system: "" },
            "unit" => Kind::Unit,
            "n" => Kind::Number { most: None },
            "amount" => Kind::Number { most },
            "result" => Kind::Result { most: None },
            "finding" => Kind::Result { most },
            _ => return None,
        })
    }

    fn is_kept(&self, component: Option<usize>) -> bool {
        let (name, field) = (self.name, self.field);
        self.keep.iter().any(|path| match component {
            Some(component) => *path == format!("{name}-{field}.{component}"),
            None => *path == format!("{name}-{field}"),
        })
    }
}

/// Whether it is one of the values that say how to read the message.
fn is_structural(value: &str, rule: &str) -> bool {
    let is_step = |step: &str| step.len() <= 2 && numbers::is_digits(step);
    match rule {
        "event" => has_shape(value, "AXX") || has_shape(value, "AAA_AXX"),
        "version" => value.len() <= 6 && value.split('.').all(is_step),
        "type" => hl7_rules::of_value(value).is_some(),
        "sign" => value.len() <= 2 && value.chars().all(|c| "<>=-+/:.".contains(c)),
        "charset" => Charset::named(value).is_some_and(|charset| !charset.is_wide()),
        _ => false,
    }
}

fn padded(rules: &'static str) -> impl Iterator<Item = &'static str> {
    rules.split(' ').chain(iter::repeat("-"))
}

/// The parts of an element at this depth, without the empty ones at its end.
fn joined(mut parts: Vec<String>, depth: usize) -> String {
    while parts.pop_if(|part| part.is_empty()).is_some() {}
    parts.join(SEPARATORS.get(depth).unwrap_or(&""))
}
