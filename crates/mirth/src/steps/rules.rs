//! A filter's rules. Each is a function of its own, and their results are joined by AND and OR.

use super::{Code, condition, enabled, heading, indented, loop_head};
use crate::settings::Setting;

pub struct Rule {
    /// What joins it to the rule before it.
    pub operator: &'static str,
    pub code: Code,
}

pub fn filter(filter: Setting<'_>) -> Vec<Rule> {
    let rule = |element: Setting<'_>| {
        let mut code = Code::default();
        code.text = heading(element) + &code.rule(element, 0);
        let operator = operator(element);
        Rule { operator, code }
    };
    let rules = enabled(filter.get_or("elements", "rules"));
    rules.into_iter().map(rule).collect()
}

fn operator(rule: Setting<'_>) -> &'static str {
    match rule.get("operator").text() {
        "AND" => "&&",
        _ => "||",
    }
}

impl Code {
    fn rule(&mut self, element: Setting<'_>, depth: usize) -> String {
        let built = match element.kind() {
            "RuleBuilderRule" => condition(element, |field| format!("{field}.length")),
            "IteratorRule" => return self.iterator_rule(element.get("properties"), depth),
            _ => None,
        };
        match built {
            Some(test) => format!("if ({test}) return true;\nreturn false;"),
            None => self.script_of(element),
        }
    }

    /// It accepts if any item passes its rules, or with `intersectIterations` if all do.
    fn iterator_rule(&mut self, iterator: Setting<'_>, depth: usize) -> String {
        let needs_all = iterator.get("intersectIterations").is_on();
        let stop = if iterator.get("breakEarly").is_on() {
            " break;"
        } else {
            ""
        };
        let (head, _) = loop_head(iterator);
        let mut test = String::new();
        for child in enabled(iterator.get("children")) {
            let joint = format!(" {} ", operator(child));
            let body = indented(&(heading(child) + &self.rule(child, depth + 1)), 2);
            test += if test.is_empty() { "" } else { &joint };
            test += &format!("(function () {{\n{body}\n}})() == true");
        }
        if test.is_empty() {
            return format!("return {needs_all};");
        }
        let (verdict, not) = (
            format!("iteratorVerdict{depth}"),
            if needs_all { "!" } else { "" },
        );
        let body = format!("if ({not}({test})) {{ {verdict} = {};{stop} }}", !needs_all);
        let body = indented(&body, 2);
        format!("var {verdict} = {needs_all};\n{head} {{\n{body}\n}}\nreturn {verdict};")
    }
}
