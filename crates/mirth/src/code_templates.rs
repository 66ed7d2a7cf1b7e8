//! Code templates as modules, and which of their functions a script reaches.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::export::Exports;
use crate::js::Js;
use crate::listing::Listing;
use crate::names::{Names, in_camel_case, one_line, slug};
use crate::project::File;
use crate::script::{Declared, Rewritten};
use crate::secrets::Variables;
use crate::xml::Element;

pub const FOLDER: &str = "code-templates";

pub struct CodeTemplate {
    pub file: File,
    /// The name under which scripts import it.
    pub binding: String,
    pub listing: Listing,
    pub variables: Variables,
    reach: Reach,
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
            reach: Reach::of(&listing.script),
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
        self.reach.declared.contains(name)
    }

    /// Whether a scope needs it, given the names that its code uses.
    pub fn is_needed(&self, used: &BTreeSet<&str>) -> bool {
        let mut declared = self.reach.declared.iter();
        self.reach.always_runs || declared.any(|it| used.contains(it.as_str()))
    }

    /// Tells whether a line can run, given the names that are used. All can but an unused function.
    pub fn reached_lines(&self, used: &BTreeSet<&str>) -> impl Fn(usize) -> bool + use<> {
        let is_unused = |it: &Declared| it.is_function && !used.contains(it.name.as_str());
        let mut reached = vec![true; self.reach.lines + 1];
        // A line that two declarations share counts if either does.
        for verdict in [false, true] {
            let declared = self.listing.script.declared.iter();
            for declaration in declared.filter(|it| is_unused(it) != verdict) {
                (reached
                    .get_mut(declaration.lines.clone())
                    .unwrap_or_default())
                .fill(verdict);
            }
        }
        move |line| reached.get(line).is_none_or(|it| *it)
    }

    /// The names that its reachable lines use, of its own functions and of others'.
    pub fn names_used<'a>(&'a self, used: &BTreeSet<&str>) -> Vec<&'a str> {
        let uses = self.reach.uses.iter();
        let reached =
            uses.filter(|(function, _)| function.as_deref().is_none_or(|it| used.contains(it)));
        reached
            .flat_map(|(_, names)| names)
            .map(String::as_str)
            .collect()
    }
}

/// What leads to what in a template. It is worked out once, since every script of every channel asks.
struct Reach {
    lines: usize,
    declared: BTreeSet<String>,
    /// Whether it does something besides declaring.
    always_runs: bool,
    /// The names that each function uses, and under `None` those that the other lines use.
    uses: BTreeMap<Option<String>, BTreeSet<String>>,
}

impl Reach {
    fn of(script: &Rewritten) -> Self {
        let lines = Vec::from_iter(script.code.split('\n'));
        let declared = BTreeSet::from_iter(script.declared.iter().map(|it| it.name.clone()));
        let mut around = vec![Vec::new(); lines.len() + 1];
        for declaration in &script.declared {
            let function = declaration.is_function.then_some(&declaration.name);
            let own = around
                .get_mut(declaration.lines.clone())
                .unwrap_or_default();
            own.iter_mut().for_each(|owners| owners.push(function));
        }
        let owners_of = |line: usize| around.get(line).map_or(&[][..], Vec::as_slice);

        let is_gap = |sign: char| !sign.is_alphanumeric() && sign != '_' && sign != '$';
        let words = lines
            .iter()
            .zip(1..)
            .flat_map(|(text, line)| text.split(is_gap).map(move |word| (word, line)));
        let own = words.filter(|(word, _)| declared.contains(*word));
        let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
        for (name, line) in own.chain(script.free.iter().map(|it| (it.name.as_str(), it.line))) {
            let owners = Some(owners_of(line)).filter(|it| !it.is_empty());
            for owner in owners.unwrap_or(&[None]) {
                uses.entry(owner.cloned())
                    .or_default()
                    .insert(name.to_owned());
            }
        }
        let mut active =
            (script.free.iter().map(|it| it.line)).chain(script.calls.iter().map(|it| it.line));
        Self {
            lines: lines.len(),
            always_runs: !script.parses || active.any(|line| owners_of(line).is_empty()),
            declared,
            uses,
        }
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
