use std::collections::BTreeMap;

use serde_json::json;

use super::*;

fn load<T: DeserializeOwned>(text: &str) -> Result<T, Finding> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let loaded = SettingsFile::load(file.path(), None, &[]);
    loaded
        .map(|(_, it)| it)
        .map_err(|mut faults| faults.findings.remove(0))
}

#[test]
fn scalar_keeps_its_text_after_wide_letters_and_through_an_alias() {
    let text =
        "å: ${TEST_UNSET:-x}\nb: &version 1.10 # note\nc: *version\nd: True\n404: ~\nnull: 0x1F";
    let values: BTreeMap<String, String> = load(text).unwrap();
    let expected =
        json!({ "å": "x", "b": "1.10", "c": "1.10", "d": "True", "404": "~", "null": "0x1F" });
    assert_eq!(json!(values), expected);
}

#[test]
fn key_without_a_value_is_not_null() {
    for text in [
        "a:\nb: x",
        "a:",
        "{ a: , b: x }",
        "{ a }",
        "a: # note\nnull: x",
        "a: &x\nb: x",
    ] {
        let fault = load::<BTreeMap<String, Option<String>>>(text).unwrap_err();
        assert_eq!(fault.message, "a: it has no value", "{text}");
    }
}

#[test]
fn fault_of_syntax_quotes_no_value() {
    let values = [
        "!hunter2",
        "!hunter2 x",
        "!a!hunter2",
        "*hunter2",
        "@hunter2",
        "\"hunter2",
        "!!int hunter2",
        "{ [hunter2]: 1 }",
    ];
    for value in values {
        let fault = load::<serde_json::Value>(&format!("a: 1\npassword: {value}")).unwrap_err();
        assert!(!fault.message.contains("hunter2"), "{fault}");
        assert_eq!(fault.line, Some(2), "{fault}");
    }
}

#[test]
fn one_anchor_may_be_used_often_but_not_to_multiply() {
    let often = format!("a: &a {{ b: 1 }}\nc: [{}]", "*a,".repeat(500));
    load::<serde_json::Value>(&often).unwrap();

    let level = |at: usize| format!("k{at}: &k{at} [{}]\n", format!("*k{},", at - 1).repeat(9));
    let multiplied = "k0: &k0 x\n".to_owned() + &(1..12).map(level).collect::<String>();
    load::<serde_json::Value>(&multiplied).unwrap_err();
}

#[test]
fn key_is_given_twice_whether_or_not_it_is_quoted() {
    let fault = load::<serde_json::Value>("a: 1\nb: { 404: x, '404': y }").unwrap_err();
    assert_eq!(fault.message, "a key is given twice: \"404\"");
    assert_eq!(fault.line, Some(2));
}
