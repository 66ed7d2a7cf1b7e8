//! Code templates as modules, and which of their functions a script reaches.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::export::Exports;
use crate::js::Js;
use crate::listing::Listing;
use crate::names::{Names, in_camel_case, one_line, slug};
use crate::project::File;
use crate::secrets::Variables;
use crate::xml::Element;

pub const FOLDER: &str = "code-templates";

pub struct CodeTemplate {
    pub file: File,
    /// The name under which scripts import it.
    pub binding: String,
    pub listing: Listing,
    pub variables: Variables,
    /// The kinds of script that get it. `None` is all of them.
    contexts: Option<Vec<String>>,
    /// The libraries that list it. Without one, it is taken to be for every channel.
    libraries: Vec<Audience>,
}

/// The channels that get a library.
#[derive(Clone)]
struct Audience {
    enabled: Vec<String>,
    disabled: Vec<String>,
    includes_others: bool,
}

impl Audience {
    fn of(library: &Element) -> Self {
        Self {
            enabled: texts(library.items_of("enabledChannelIds")),
            disabled: texts(library.items_of("disabledChannelIds")),
            includes_others: library.text_of("includeNewChannels") == "true",
        }
    }

    fn has(&self, channel: &str) -> bool {
        let is_in = |ids: &[String]| ids.iter().any(|id| id == channel);
        is_in(&self.enabled) || (self.includes_others && !is_in(&self.disabled))
    }
}

fn texts(elements: &[Element]) -> Vec<String> {
    elements
        .iter()
        .map(|it| it.text.trim().to_owned())
        .collect()
}

/// One template as the exports have it, perhaps several times and once with only its id.
struct Found<'a> {
    element: &'a Element,
    library: &'a str,
    audiences: Vec<Audience>,
}

pub fn all(exports: &Exports) -> Vec<CodeTemplate> {
    let in_libraries = exports.libraries.iter().flat_map(|library| {
        let templates = library.items_of("codeTemplates").iter();
        templates.map(move |template| (template, Some(library)))
    });
    let loose = exports.code_templates.iter().map(|it| (it, None));
    let revision = |it: &Element| it.text_of("revision").parse::<u64>().ok();
    let (mut found, mut places) = (Vec::<Found<'_>>::new(), BTreeMap::new());
    for (element, library) in in_libraries.chain(loose) {
        let id = element
            .child("id")
            .map_or(element.text_of("name"), |id| &id.text);
        let at = *places.entry(id).or_insert(found.len());
        if at == found.len() {
            let library = library.map_or("", |it| it.text_of("name"));
            found.push(Found {
                element,
                library,
                audiences: Vec::new(),
            });
        }
        if revision(element) > revision(found[at].element) {
            found[at].element = element;
        }
        found[at].audiences.extend(library.map(Audience::of));
    }
    let mut names = Names::default();
    found
        .into_iter()
        .filter_map(|it| CodeTemplate::new(it, &mut names))
        .collect()
}

impl CodeTemplate {
    /// `None` for one that is only dragged into the editor, and never runs by itself.
    fn new(found: Found<'_>, names: &mut Names) -> Option<Self> {
        let Found {
            element,
            library,
            audiences,
        } = found;
        let properties = element.child("properties").unwrap_or(element);
        let code = properties.text_of("code");
        if !matches!(properties.text_of("type"), "FUNCTION" | "COMPILED_CODE")
            || code.trim().is_empty()
        {
            return None;
        }
        let title = element.text_of("name");
        let name = names.claim(&slug(title, "template"));
        let path = format!("transforms/{FOLDER}/{}/{name}.js", slug(library, "library"));
        let mut listing = Listing::new(code, &path);
        let mut variables = Variables::new(&format!("template-{name}"));
        let text = module(title, &mut listing, &mut variables);
        Some(Self {
            file: File { path, text },
            binding: in_camel_case(&format!("template-{name}")),
            listing,
            variables,
            contexts: element
                .child("contextSet")
                .map(|set| texts(set.items_of("delegate"))),
            libraries: audiences,
        })
    }

    pub fn is_for(&self, channel: &str, context: &str) -> bool {
        let has_channel =
            self.libraries.is_empty() || self.libraries.iter().any(|it| it.has(channel));
        has_channel && (self.contexts.as_ref()).is_none_or(|all| all.iter().any(|it| it == context))
    }

    pub fn declares(&self, name: &str) -> bool {
        self.listing
            .script
            .declared
            .iter()
            .any(|it| it.name == name)
    }

    /// Whether a scope needs it, given the names that its code uses.
    pub fn is_needed(&self, used: &BTreeSet<&str>) -> bool {
        let script = &self.listing.script;
        let is_outside = |line: usize| !script.declared.iter().any(|it| it.lines.contains(&line));
        !script.parses
            || script
                .declared
                .iter()
                .any(|it| used.contains(it.name.as_str()))
            || script.free.iter().any(|it| is_outside(it.line))
            || script.calls.iter().any(|it| is_outside(it.line))
    }

    /// Whether a line can run, given the names that are used. All does but an unused function.
    pub fn reaches(&self, line: usize, used: &BTreeSet<&str>) -> bool {
        let declared = self.listing.script.declared.iter();
        let mut around = declared.filter(|it| it.lines.contains(&line)).peekable();
        around.peek().is_none()
            || around.any(|it| !it.is_function || used.contains(it.name.as_str()))
    }

    /// The names that its reachable lines use, of its own functions and of others'.
    pub fn names_used<'a>(&'a self, used: &BTreeSet<&str>) -> Vec<&'a str> {
        let script = &self.listing.script;
        let lines = script.code.split('\n').zip(1..);
        let reached = lines.filter(|(_, line)| self.reaches(*line, used));
        let is_gap = |sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '$';
        let words = reached.flat_map(|(text, _)| text.split(is_gap));
        let free = script.free.iter().filter(|it| self.reaches(it.line, used));
        let own = words.filter(|word| !word.is_empty() && self.declares(word));
        own.chain(free.map(|it| it.name.as_str())).collect()
    }
}

/// Functions alone are exported as they are. Anything else must run anew in each scope.
fn module(title: &str, listing: &mut Listing, variables: &mut Variables) -> String {
    let mut text = format!(
        "\"use mirth\";\n// The code template {:?}.\n\n",
        one_line(title)
    );
    let declared = listing.script.declared.iter();
    let names = BTreeMap::from_iter(declared.map(|it| (it.name.clone(), it.is_function)));
    let script = &listing.script;
    let secluded = script
        .declared
        .iter()
        .filter(|it| it.is_function && it.has_own_scope);
    // Rhino hides the message's default namespace from such a function, which matters only for XML.
    let secluded = BTreeSet::from_iter(secluded.map(|it| it.name.clone()));
    let ending = match secluded.is_empty() {
        true => String::new(),
        false => format!(
            "\nexport const withoutDefaultNamespace = {};\n",
            Js::from(json!(secluded)).written(0)
        ),
    };
    if script.parses && !script.has_statements && names.len() == script.declared.len() {
        listing.write(&mut text, 0, variables);
        return format!(
            "{text}\nexport {{ {} }};\n{ending}",
            Vec::from_iter(names.into_keys()).join(", ")
        );
    }
    text += "export default function () {\n";
    listing.write(&mut text, 2, variables);
    let member = |(name, is_function): (String, bool)| match is_function {
        true => format!("    {name},\n"),
        false => format!(
            "    get {name}() {{ return {name}; }},\n    set {name}(_) {{ {name} = _; }},\n"
        ),
    };
    format!(
        "{text}\n  return {{\n{}  }};\n}}\n{ending}",
        String::from_iter(names.into_iter().map(member))
    )
}
