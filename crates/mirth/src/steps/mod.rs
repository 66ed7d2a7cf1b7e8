//! Writes a connector's rules and steps as the JavaScript that Mirth runs for them.

mod message_builder;
pub mod rules;
mod transformer;

use crate::finding::Finding;
use crate::names::one_line;
use crate::settings::Setting;

pub use transformer::transformer;

/// The code of a rule or step, and what could not be carried over, by its lines in the export.
#[derive(Default)]
pub struct Code {
    pub text: String,
    pub findings: Vec<Finding>,
}

/// The rules or steps in a list that are enabled.
fn enabled(list: Setting<'_>) -> Vec<Setting<'_>> {
    let mut items = list.items();
    items.retain(|item| {
        item.ignore(&["sequenceNumber"]);
        let is_off = item.get("enabled").is_off();
        if is_off {
            item.whole();
        }
        !is_off
    });
    items
}

/// A comment with its name, unless it has none.
fn heading(element: Setting<'_>) -> String {
    match one_line(element.get("name").text()) {
        name if name.is_empty() => String::new(),
        name => format!("// {name}\n"),
    }
}

impl Code {
    /// The script that an element holds. Before 3.5, every rule and step was exported with its code.
    fn script_of(&mut self, element: Setting<'_>) -> String {
        element.ignore(&["data", "field", "values"]);
        let kind = match element.kind() {
            "step" | "rule" => element.get("type").text(),
            other => other,
        };
        let has_code = matches!(
            kind,
            "JavaScriptStep"
                | "JavaScriptRule"
                | "JavaScript"
                | "Mapper"
                | "Message Builder"
                | "Rule Builder"
        );
        if has_code && element.get("script").exists() {
            return with_line_feeds(element.get("script").raw());
        }
        element.whole();
        let remedy = match kind.contains("External") {
            true => {
                "Paste the script from its file on Mirth's server into a JavaScript step, and import again."
            }
            false => "Write it in JavaScript where the script now throws an error.",
        };
        let problem = format!("A rule or step of the type {kind:?} cannot be carried over.");
        (self.findings).push(Finding::needs_work(element.line, problem, remedy));
        "throw new Error(\"a rule or step could not be imported\");".to_owned()
    }
}

pub fn with_line_feeds(code: &str) -> String {
    code.replace("\r\n", "\n").replace('\r', "\n")
}

/// An expression that the author typed into a field. A comment at its end must not take more with it.
fn expression(setting: Setting<'_>) -> String {
    match with_line_feeds(setting.text()) {
        text if text.is_empty() => "''".to_owned(),
        text if text.contains("//") => format!("{text}\n"),
        text => text,
    }
}

/// The test of a Rule Builder or a Destination Set Filter, given how each takes a length.
fn condition(element: Setting<'_>, length_of: fn(&str) -> String) -> Option<String> {
    let field = expression(element.get("field"));
    let mut values = Vec::from_iter(element.get("values").items().into_iter().map(expression));
    if values.is_empty() {
        values.push("''".to_owned());
    }
    let (test, joint): (fn(&str, &str) -> String, _) = match element.get("condition").text() {
        "EXISTS" => return Some(format!("{} > 0", length_of(&field))),
        "NOT_EXIST" => return Some(format!("{} == 0", length_of(&field))),
        "EQUALS" => (|field, value| format!("{field} == {value}"), " || "),
        "NOT_EQUAL" => (|field, value| format!("{field} != {value}"), " && "),
        "CONTAINS" => (
            |field, value| format!("{field}.indexOf({value}) != -1"),
            " || ",
        ),
        "NOT_CONTAIN" => (
            |field, value| format!("{field}.indexOf({value}) == -1"),
            " && ",
        ),
        _ => return None,
    };
    Some(Vec::from_iter(values.iter().map(|value| test(&field, value))).join(joint))
}

/// The head of an Iterator's loop, and its index variable.
fn loop_head(iterator: Setting<'_>) -> (String, &str) {
    iterator.ignore(&["prefixSubstitutions"]);
    let (index, target) = (
        iterator.get("indexVariable").text(),
        expression(iterator.get("target")),
    );
    let head = format!("for (var {index} = 0; {index} < getArrayOrXmlLength({target}); {index}++)");
    (head, index)
}

/// Code is left where it is if a string or an XML literal in it could run over several lines.
pub fn indented(code: &str, by: usize) -> String {
    let has_tag = |line: &str| line.trim_start().starts_with('<') || line.trim_end().ends_with('>');
    if code.contains('`') || code.contains("\\\n") || code.lines().any(has_tag) {
        return code.to_owned();
    }
    let line = |line: &str| match line.is_empty() {
        true => String::new(),
        false => format!("{:by$}{line}", ""),
    };
    Vec::from_iter(code.split('\n').map(line)).join("\n")
}

/// Whether a script has nothing but comments and this statement, as those that Mirth offers have.
pub fn does_only(script: &str, statement: &str) -> bool {
    let (mut rest, mut code) = (script, String::new());
    while let Some(at) = rest.find('/') {
        code += &rest[..at];
        let end = match &rest[at..] {
            comment if comment.starts_with("//") => {
                comment.find(['\n', '\r']).unwrap_or(comment.len())
            }
            comment if comment.starts_with("/*") => {
                comment[2..].find("*/").map_or(comment.len(), |end| end + 4)
            }
            _ => return false,
        };
        rest = &rest[at + end..];
    }
    code += rest;
    one_line(&code).trim_end_matches([';', ' ']) == statement
}
