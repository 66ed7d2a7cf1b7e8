//! Builds the de-identified form of a FHIR resource or Bundle.

use std::collections::HashMap;

use super::codes::is_among;
use super::dates::Shift;
use super::fhir_rules::{self, Rule, is_resource};
use super::numbers::{self, Observed};
use super::replacer::{Kind, Replacer};
use crate::formats::json::Node;
use crate::patients::fhir::{Target, of_resource, patients, subject, subject_element};

/// Stands for the address of any server.
const BASE: &str = "https://example.invalid/fhir";

/// The elements in which a result stays as it is.
const RESULTS: &str = "valueCode valueCodeableConcept valueCoding valueDecimal valueInteger \
    valuePositiveInt valueQuantity valueRange valueRatio valueString";

/// Whether it is the names of one or more elements, each after a slash.
pub fn can_keep(path: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
    (path.strip_prefix('/')).is_some_and(|names| names.split('/').all(is_name))
}

/// `None` if it is no resource that the allow-list knows.
pub fn rewrite(root: &Node, replacer: &mut Replacer, keep: &[String]) -> Option<String> {
    if !is_resource(root.resource_type()) {
        return None;
    }
    // A resource that names no patient is taken to be about the first.
    let first = patients(root).into_iter().next().unwrap_or_default();
    replacer.shift = replacer.shift_of(&first.identifiers);
    let mut entries = HashMap::new();
    root.for_each_object(&mut |entry| {
        let resource = entry.get("resource");
        if let Some(patient) = resource.filter(|it| it.resource_type() == "Patient") {
            let shift = replacer.shift_of(&of_resource(patient).identifiers);
            entries.insert(entry.text("fullUrl"), shift);
        }
    });
    entries.remove("");
    let mut writer = Writer {
        replacer,
        keep,
        entries,
        path: Vec::new(),
        observed: Observed::default(),
    };
    Some(format!("{}\n", writer.object(root)?))
}

struct Writer<'a, 'r> {
    replacer: &'a mut Replacer<'r>,
    keep: &'a [String],
    /// The shift of each Patient in a Bundle, by its `fullUrl`.
    entries: HashMap<&'a str, Shift>,
    /// The names of the elements down to the one in hand.
    path: Vec<&'a str>,
    /// What the observation or the question in hand is of.
    observed: Observed,
}

impl<'a> Writer<'a, '_> {
    /// `None` if nothing is left of it, since FHIR allows no empty element.
    fn object(&mut self, object: &'a Node) -> Option<Node> {
        let resource = object.resource_type();
        if !resource.is_empty() && !is_resource(resource) {
            return None;
        }
        let outer = (self.replacer.shift, self.observed);
        if let Some(shift) = self.shift_of(object) {
            self.replacer.shift = shift;
        }
        self.observed = match object.text("linkId") {
            "" => self.observed.max(observed_in(object)),
            question => observed_in(object).max(Observed::by(question, object.text("text"))),
        };
        let mut members = Vec::new();
        for (name, value) in object.members() {
            self.path.push(name);
            let written = self.element(value, object);
            members.extend(written.map(|value| (name.clone(), value)));
            self.path.pop();
        }
        (self.replacer.shift, self.observed) = outer;
        (!members.is_empty()).then_some(Node::Object(members))
    }

    fn shift_of(&mut self, object: &Node) -> Option<Shift> {
        let identifiers = match object.resource_type() {
            "" => return None,
            "Patient" => of_resource(object).identifiers,
            _ => match self.entries.get(subject_element(object)?.text("reference")) {
                Some(shift) => return Some(*shift),
                None => vec![subject(object)?],
            },
        };
        (!identifiers.is_empty()).then(|| self.replacer.shift_of(&identifiers))
    }

    /// The value of the last element in the path, which is a member of `parent`.
    fn element(&mut self, value: &'a Node, parent: &Node) -> Option<Node> {
        if self.is_kept() {
            return Some(Node::Literal(value.to_string()));
        }
        let name = *self.path.last()?;
        if self.observed == Observed::Identifier && is_among(name, RESULTS) {
            return None;
        }
        let rule = fhir_rules::of_element(name)?;
        match value {
            Node::Object(_) => self.object(value),
            Node::Array(items) => {
                let items = Vec::from_iter(items.iter().filter_map(|it| self.element(it, parent)));
                (!items.is_empty()).then_some(Node::Array(items))
            }
            Node::Text(text) => self.value(text, rule, parent).map(Node::Text),
            Node::Literal(text) => match text.as_str() {
                "null" => None,
                "true" | "false" => Some(Node::Literal(text.clone())),
                number => self.value(number, rule, parent).map(number_or_text),
            },
        }
    }

    fn value(&mut self, value: &str, rule: Rule, parent: &Node) -> Option<String> {
        let kind = match rule {
            Rule::Group => return None,
            Rule::Reference => return self.reference(value),
            Rule::ByPlace => return self.by_place(value, parent),
            Rule::Identifier => Kind::Identifier,
            Rule::Name => Kind::Name,
            Rule::Organization => Kind::Organization,
            Rule::Street => Kind::Street,
            Rule::State => Kind::State,
            Rule::Time => Kind::IsoTime,
            Rule::Word => Kind::Word,
            Rule::Code => Kind::Code { system: "" },
            Rule::Unit => Kind::Unit,
            Rule::Number => Kind::Number {
                most: self.most(parent),
            },
        };
        let replaced = self.replacer.replace(kind, value)?;
        match rule == Rule::Time && value.ends_with('Z') {
            true => Some(replaced.replace("+00:00", "Z")),
            false => Some(replaced),
        }
    }

    fn by_place(&mut self, value: &str, parent: &Node) -> Option<String> {
        let (name, above) = self.path.split_last()?;
        let within = above
            .last()
            .map_or_else(String::new, |it| it.to_lowercase());
        let is_contact = matches!(within.as_str(), "telecom" | "valuecontactpoint");
        let is_quantity = matches!(parent.get("value"), Some(Node::Literal(_)));
        let is_identifier = within.ends_with("identifier") || within == "requisition";
        let kind = match *name {
            "resourceType" | "type" if is_resource(value) => return Some(value.to_owned()),
            "method" if is_among(value, "GET POST PUT PATCH DELETE") => {
                return Some(value.to_owned());
            }
            "endpoint" => return Some(BASE.to_owned()),
            "postalCode" => Kind::Zip {
                country: parent.text("country"),
            },
            "system" if is_contact => Kind::Word,
            "system" => Kind::System,
            "value" if is_contact => Kind::Contact,
            "value" if is_quantity && !is_identifier => Kind::Number {
                most: self.most(parent),
            },
            "value" => Kind::Identifier,
            "valueString" => Kind::Result {
                most: self.most(parent),
            },
            "code" if is_quantity => Kind::Unit,
            "code" => Kind::Code {
                system: parent.text("system"),
            },
            _ => Kind::Word,
        };
        self.replacer.replace(kind, value)
    }

    /// The highest that a quantity may be, if it could be an age.
    fn most(&self, quantity: &Node) -> Option<f64> {
        let is_age = self.observed == Observed::Age
            || self
                .path
                .iter()
                .any(|it| *it == "age" || it.ends_with("Age"));
        let by_unit = |key| numbers::oldest_age(quantity.text(key), false);
        (by_unit("code").or(by_unit("unit"))).or(numbers::oldest_age("", is_age))
    }

    /// A reference that leads to the same resource, under its replaced id.
    fn reference(&mut self, value: &str) -> Option<String> {
        if is_resource(value) {
            return Some(value.to_owned());
        }
        let is_full = self.path.last() == Some(&"fullUrl");
        let mut replace = |kind, value: &str| self.replacer.replace(kind, value);
        match Target::read(value)? {
            Target::Contained(id) => Some(format!("#{}", replace(Kind::Identifier, id)?)),
            Target::Uuid(uuid) => Some(format!("urn:uuid:{}", replace(Kind::Uuid, uuid)?)),
            Target::Resource { kind, id } if is_resource(kind) => {
                let relative = format!("{kind}/{}", replace(Kind::Identifier, id)?);
                Some(if is_full {
                    format!("{BASE}/{relative}")
                } else {
                    relative
                })
            }
            Target::Search {
                kind,
                system,
                value,
            } if kind.is_empty() || is_resource(kind) => {
                let system = match self
                    .keep
                    .iter()
                    .any(|it| matches!(it.as_str(), "/system" | "/identifier/system"))
                {
                    true => Some(system).filter(|it| !it.is_empty()),
                    false => replace(Kind::System, &system),
                };
                let system = system.map(|it| it + "|").unwrap_or_default();
                let query = format!("identifier={system}{}", replace(Kind::Identifier, &value)?);
                Some(if kind.is_empty() {
                    query
                } else {
                    format!("{kind}?{query}")
                })
            }
            _ => None,
        }
    }

    fn is_kept(&self) -> bool {
        let names = |path: &'a String| Some(Vec::from_iter(path.strip_prefix('/')?.split('/')));
        let mut kept = self.keep.iter().filter_map(names);
        kept.any(|names| self.path.ends_with(&names))
    }
}

/// What the `code` of an observation, a component or a question says that it is of.
fn observed_in(object: &Node) -> Observed {
    let by_coding = |it: &Node| Observed::by(it.text("code"), it.text("display"));
    let by_concept = |concept: &Node| {
        let codings = concept.each("coding").iter().map(by_coding);
        codings.fold(Observed::by("", concept.text("text")), Observed::max)
    };
    let concepts = object.each("code").iter();
    concepts.map(by_concept).max().unwrap_or_default()
}

/// What took the place of a number may be a word, or a number that JSON cannot write.
fn number_or_text(text: String) -> Node {
    match text.parse::<serde_json::Number>() {
        Ok(_) => Node::Literal(text),
        Err(_) => Node::Text(text),
    }
}
