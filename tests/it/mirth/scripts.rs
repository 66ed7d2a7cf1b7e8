//! Rewritten scripts give what they give in Mirth.
//!
//! Each line of the files in `scripts/` is a synthetic script, and what it returned in Open
//! Integration Engine 4.5.2, or `null` if it threw.

use std::{env, fs};

use pathways_mirth::script::rewrite;
use serde::Deserialize;
use serde_json::Value;

use crate::harness::*;

/// What the cases of the language start with.
const DOCUMENT: &str =
    r#"var x = new XML('<a><b id="1"><c>two</c></b><b id="2"/><name>n</name></a>');"#;

#[derive(Deserialize)]
struct Case {
    script: String,
    gives: Option<String>,
}

/// What a transform over `pathways:mirth` returns, as JSON.
fn result_of(expression: &str) -> Value {
    let transform = format!(
        "\"use mirth\";\nimport {{ dataType, inventory, resetXml }} from 'pathways:mirth';\n\
         export default () => JSON.stringify({expression});"
    );
    let channel = format!(
        "format: text\ntransform: main.js\n{}",
        forwarding(2575, 2576)
    );
    let project = Project::empty().settings("").channel("cases", &channel);
    let project = project.file("main.js", transform).file("message", "any");
    let tried = project.json(&["try", "cases", "message"]);
    let output = tried["messages"][0]["outputs"][0]["body"].as_str();
    serde_json::from_str(output.unwrap_or_else(|| panic!("{tried}"))).unwrap()
}

fn assert_as_in_mirth(file: &str, start: &str) {
    let text =
        fs::read_to_string(repository(&format!("tests/it/mirth/scripts/{file}.jsonl"))).unwrap();
    let cases: Vec<Case> =
        Vec::from_iter(text.lines().map(|line| serde_json::from_str(line).unwrap()));
    let functions = Vec::from_iter(cases.iter().map(|case| {
        let rewritten = rewrite(&format!("{start}{}", case.script));
        assert!(
            rewritten.parses,
            "{}: {:?}",
            case.script, rewritten.findings
        );
        format!("function () {{ {}\n}}", rewritten.code)
    }));
    let run = "(run) => { resetXml(); try { return String(run()); } catch { return null; } }";
    let results = result_of(&format!("[{}].map({run})", functions.join(",\n")));

    let results = cases.iter().zip(results.as_array().unwrap());
    let differing = results.filter(|(case, result)| result.as_str() != case.gives.as_deref());
    let report = differing
        .map(|(case, ours)| format!("{}\nMirth: {:?}\nours: {ours}\n\n", case.script, case.gives));
    let report = String::from_iter(report);
    assert!(report.is_empty(), "{report}");
}

#[test]
fn syntax_and_operators_mean_what_they_do_in_rhino() {
    assert_as_in_mirth("language", DOCUMENT);
}

#[test]
fn trees_are_read_changed_and_written_as_in_mirth() {
    assert_as_in_mirth("trees", "");
}

#[test]
fn serializers_give_the_bytes_of_mirth_under_any_settings() {
    assert_as_in_mirth("serializers", "");
}

#[test]
fn generated_list_of_what_scripts_can_use_is_the_librarys_own() {
    let path = repository("crates/mirth/src/script/provided.json");
    let current = format!("{:#}\n", result_of("inventory()"));
    if env::var_os("PATHWAYS_TEST_REWRITE").is_some() {
        fs::write(&path, &current).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == current,
        "provided.json is not current; rewrite it with `PATHWAYS_TEST_REWRITE=1 make test TEST=generated`"
    );
}
