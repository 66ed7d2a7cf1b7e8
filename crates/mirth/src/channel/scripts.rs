//! Writes the file for one of Mirth's scopes, and works out what its code and code templates use.

use std::collections::BTreeSet;

use super::Draft;
use crate::code_templates::CodeTemplate;
use crate::finding::{Finding, Severity};
use crate::js::Js;
use crate::listing::Listing;
use crate::names::in_camel_case;
use crate::project::File;
use crate::script::{self, Name};
use crate::secrets::Variables;
use crate::usage::Usage;

/// Mirth's names that the library does not have.
const LACKING: [&str; 2] = ["replacer", "contextFactory"];

/// The author's code for one scope.
#[derive(Default)]
pub struct Scope {
    /// The file's name, without its ending.
    pub stem: String,
    /// Mirth's word for the kind of script, by which code templates are chosen.
    pub context: &'static str,
    pub run: Option<String>,
    /// Each with the operator that joins it to the one before.
    pub rules: Vec<(&'static str, String)>,
    pub transformer: Option<String>,
}

impl Scope {
    pub fn single(stem: &str, context: &'static str, code: &str) -> Self {
        Self {
            stem: stem.to_owned(),
            context,
            run: Some(code.to_owned()),
            ..Self::default()
        }
    }
}

impl Draft<'_> {
    /// Writes the file and imports it into channel.js. It gives the name that it has there.
    pub fn script(&mut self, scope: &Scope, usage: &mut Usage) -> Js {
        usage.add(&self.write_script(scope));
        self.import(&scope.stem)
    }

    pub fn import(&mut self, stem: &str) -> Js {
        let binding = in_camel_case(&stem.replace('.', "-_"));
        self.imports
            .push(format!("import {binding} from \"./{stem}.js\";"));
        Js::Code(binding)
    }

    pub fn write_script(&mut self, scope: &Scope) -> Usage {
        let path = format!("transforms/{}/{}.js", self.name, scope.stem);
        let rules = scope.rules.iter().map(|(_, code)| code);
        let codes = rules.chain(&scope.transformer).chain(&scope.run);
        let mut listings = Vec::from_iter(codes.map(|code| Listing::new(code, &path)));

        let all = self.server.code_templates.iter();
        let offered = Vec::from_iter(all.filter(|it| it.is_for(self.id, scope.context)));
        let used = names_used(&listings, &offered);
        let needed = Vec::from_iter(offered.iter().copied().filter(|it| it.is_needed(&used)));
        let text = module(scope, &mut listings, &needed, &mut self.variables);
        self.files.push(File { path, text });

        let (mut usage, used) = (Usage::default(), names_used(&listings, &offered));
        let own = listings.iter().map(|listing| (listing, None));
        let parts = Vec::from_iter(own.chain(needed.iter().map(|it| (&it.listing, Some(*it)))));
        let (mut free, mut methods) = (Vec::new(), Vec::new());
        for &(listing, template) in &parts {
            let reached = template.map(|it| it.reached_lines(&used));
            let is_reached = |line| reached.as_ref().is_none_or(|is_reached| is_reached(line));
            listing.add_usage(&mut usage, is_reached);
            let script = &listing.script;
            for (found, names) in [
                (&mut free, &script.free),
                (&mut methods, &script.unknown_methods),
            ] {
                let reached = names.iter().filter(|it| is_reached(it.line));
                found.extend(reached.map(|name| (listing, name)));
            }
        }
        needed
            .iter()
            .for_each(|it| self.variables.include(&it.variables));
        let scripts = Vec::from_iter(parts.iter().map(|(listing, _)| &listing.script));
        free.retain(|(_, it)| {
            !scripts
                .iter()
                .any(|script| script.imported.contains(&it.name))
        });
        methods.retain(|(_, it)| {
            !scripts
                .iter()
                .any(|script| script.members.contains(&it.name))
        });
        report_names(&free, &needed, &mut usage);
        report_methods(&methods, &mut usage);
        usage
    }
}

/// The names that the code uses, directly or through code templates.
fn names_used<'a>(listings: &'a [Listing], offered: &[&'a CodeTemplate]) -> BTreeSet<&'a str> {
    let free = listings.iter().flat_map(Listing::free_names);
    let mut used = BTreeSet::from_iter(free.map(|it| it.name.as_str()));
    loop {
        let needed = offered.iter().filter(|it| it.is_needed(&used));
        let more = Vec::from_iter(needed.flat_map(|it| it.names_used(&used)));
        let before = used.len();
        used.extend(more);
        if used.len() == before {
            return used;
        }
    }
}

fn report_methods(methods: &[(&Listing, &Name)], usage: &mut Usage) {
    let mut seen = BTreeSet::new();
    for (listing, Name { name, line, .. }) in methods {
        let place = listing.place(*line);
        let is_explained = |(file, it): &(_, Finding)| {
            (file, it.line, it.severity) == (&place.file, place.line, Severity::NeedsWork)
        };
        if seen.insert(name) && !usage.findings.0.iter().any(is_explained) {
            let problem =
                format!("Nothing that Pathways gives to scripts has the method {name}().");
            usage
                .findings
                .needs_work(&place, problem, "Rewrite the line in plain JavaScript.");
        }
    }
}

fn report_names(free: &[(&Listing, &Name)], templates: &[&CodeTemplate], usage: &mut Usage) {
    let assigned = free.iter().filter(|(_, it)| it.is_assigned);
    let mut settled = BTreeSet::from_iter(assigned.map(|(_, it)| it.name.as_str()));
    for (listing, Name { name, line, .. }) in free {
        if !settled.insert(name) || templates.iter().any(|it| it.declares(name)) {
            continue;
        }
        if LACKING.contains(&name.as_str()) {
            let problem = format!("Pathways has nothing like Mirth's `{name}`.");
            (usage.findings).needs_work(
                &listing.place(*line),
                problem,
                "Rewrite the line without it.",
            );
        } else if !script::is_provided(name) {
            usage.findings.needs_work(
                &listing.place(*line),
                format!("`{name}` is defined neither in the script nor in a code template that it gets."),
                "If it is a code template, export its library too, and import both files together. Otherwise define it.",
            );
        }
    }
}

/// The listings are the scope's rules, and then its one other function.
fn module(
    scope: &Scope,
    listings: &mut [Listing],
    templates: &[&CodeTemplate],
    variables: &mut Variables,
) -> String {
    let mut text = header(templates);
    let (rules, other) = listings.split_at_mut(scope.rules.len());
    if !rules.is_empty() {
        text += "  filter() {\n";
        write_rules(scope, rules, &mut text, variables);
        text += "  },\n";
    }
    if let [listing] = other {
        text += if rules.is_empty() { "" } else { "\n" };
        text += if scope.run.is_some() {
            "  run() {\n"
        } else {
            "  transformer() {\n"
        };
        listing.write(&mut text, 4, variables);
        text += "  },\n";
    }
    text + "};\n"
}

fn header(templates: &[&CodeTemplate]) -> String {
    let mut text = "\"use mirth\";\n".to_owned();
    for CodeTemplate { binding, file, .. } in templates {
        let path = file.path.replacen("transforms/", "../", 1);
        text += &format!("import * as {binding} from \"{path}\";\n");
    }
    text += "\nexport default {\n";
    if !templates.is_empty() {
        let bindings = Vec::from_iter(templates.iter().map(|it| Js::Code(it.binding.clone())));
        text += &format!("  codeTemplates: {},\n\n", Js::List(bindings).written(2));
    }
    text
}

fn write_rules(scope: &Scope, rules: &mut [Listing], text: &mut String, variables: &mut Variables) {
    if let [only] = rules {
        return only.write(text, 4, variables);
    }
    let mut verdict = String::new();
    for ((rule, (operator, _)), number) in rules.iter_mut().zip(&scope.rules).zip(1..) {
        *text += &format!("    function filterRule{number}() {{\n");
        rule.write(text, 6, variables);
        *text += "    }\n\n";
        if number > 1 {
            verdict += &format!(" {operator} ");
        }
        verdict += &format!("filterRule{number}() == true");
    }
    *text += &format!("    return {verdict};\n");
}
