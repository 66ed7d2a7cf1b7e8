//! A transform's argument in each format, and what it may return.

use serde_json::{Value, json};

use super::trial::*;
use crate::harness::*;

#[test]
fn documented_typescript_transform_changes_three_fields_and_filters_the_rest() {
    let script = std::fs::read(repository("transforms/adt-to-lab.ts")).unwrap();
    let project = transformed_by("main.ts", script, "");
    let admit = admission("ID1", "P7");
    let trials = trials(&project, admit.clone() + &hl7("ORU^R01", "ID2", &[]));

    let expected = admit
        .replace("|EHR|", "|LAB|")
        .replace("Sample^Pat", "SAMPLE^Pat")
        .replace("000-12-3456", "");
    assert_eq!(sent_to("lab", &trials[0]), [expected]);
    assert!(sent_to("lab", &trials[1]).is_empty());
}

#[test]
fn argument_follows_the_format() {
    let cases: [(&str, &[u8], &str, Value); 6] = [
        ("json", br#"{"a":[1,"x"]}"#, "it.a", json!([1, "x"])),
        ("json", b"7", "it", json!(7)),
        ("xml", b"<a n='1'/>", "it.get('@n')", json!("1")),
        ("text", "é\r\n\0".as_bytes(), "it", json!("é\r\n\0")),
        ("binary", b"\0\xff", "[...it]", json!([0, 255])),
        (
            "csv",
            b"MRN,Family Name\n7,Sample\n",
            "[it, it.mrn, it.MRN, it['M R N'], it.familyName, it.ward]",
            json!([{ "mrn": "7", "family name": "Sample" }, "7", "7", "7", "Sample", null]),
        ),
    ];
    for (format, file, expression, expected) in cases {
        let script = format!("export default (it) => ({{ value: {expression} }});");
        let project = transformed_by("main.js", script, &format!("format: {format}"));
        assert_eq!(json_of(&trials(&project, file)[0])["value"], expected);
    }
}

#[test]
fn csv_cell_is_written_under_any_spelling_of_its_column() {
    let script = "export default (row) => {
        row.FAMILY_NAME = 'Other';
        row.ward = 'North';
        return output(row, { format: 'csv' });
    };";
    let keys = "format: csv\ncsv: { columns: [MRN] }\nindex: { mrn: mrn }";
    let trials = trials(
        &transformed_by("main.js", script, keys),
        "Mrn,Family Name\n7,Sample\n",
    );
    let expected = "MRN,family name,ward\r\n7,Other,North\r\n";
    assert_eq!(sent_to("lab", &trials[0]), [expected]);
}

#[test]
fn each_kind_of_value_is_sent_in_its_format() {
    let message = adt("ID1");
    let xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<a>1 &lt; 2</a>\n";
    let cases = [
        ("message", "hl7v2", message.as_str()),
        ("message.toString()", "hl7v2", &message),
        ("Promise.resolve().then(() => message)", "hl7v2", &message),
        ("'MSH is no header'", "text", "MSH is no header"),
        ("new Uint8Array([9, 0, 255]).subarray(1)", "binary", "AP8="),
        ("new XmlElement('a', {}, '1 < 2')", "xml", xml),
        ("{ a: 1.50, b: 'é' }", "json", r#"{"a":1.5,"b":"é"}"#),
        ("output([1, 2])", "json", "[1,2]"),
        ("output('{ }', { format: 'json' })", "json", "{ }"),
        (
            "output([{ a: 1 }, { b: 2 }], { format: 'csv' })",
            "csv",
            "a,b\r\n1,\r\n,2\r\n",
        ),
    ];
    let trials = each(&message, &cases.map(|case| format!("return {};", case.0)));
    for ((value, format, body), trial) in cases.iter().zip(&trials) {
        assert_eq!(sent_to("lab", trial), [*body], "{value}");
        assert_eq!(trial["outputs"][0]["format"], *format, "{value}");
    }
}

#[test]
fn array_is_several_outputs_and_nothing_filters() {
    let bodies = [
        "return ['a', null, { b: 1 }, 'c'];",
        "return null;",
        "return;",
        "return [];",
        "return output(null, { to: 'lab' });",
    ];
    let trials = each(&adt("ID1"), &bodies);

    assert_eq!(sent_to("lab", &trials[0]), ["a", r#"{"b":1}"#, "c"]);
    let filtered = json!({ "outputs": [], "skipped": [], "errors": [], "console": [] });
    assert_eq!(trials[1..], [&filtered; 4].map(Value::clone));
}

#[test]
fn output_goes_only_to_the_destinations_that_it_names() {
    let bodies = [
        "return [output('a', { to: 'lab' }), 'b', output('c', { to: ['audit'] }), output('d', { to: [] })];",
        "return output('a', { to: 'audit', meta: { ward: 7, gone: null } });",
    ];
    let trials = each(&adt("ID1"), &bodies);

    assert_eq!(sent_to("lab", &trials[0]), ["a", "b"]);
    assert_eq!(sent_to("audit", &trials[0]), ["b", "c"]);
    let skipped = json!([{ "destination": "lab", "reason": "not-routed" }]);
    assert_eq!(trials[1]["skipped"], skipped);
    assert_eq!(trials[1]["outputs"][0]["meta"], json!({ "ward": "7" }));
}

#[test]
fn what_cannot_be_sent_fails_the_message() {
    let kinds = "a transform returns";
    let cases = [
        ("return true;", kinds),
        ("return 7;", kinds),
        ("return new Map();", kinds),
        ("return message.segment('PID');", kinds),
        ("return [message, [message]];", kinds),
        ("return [Promise.resolve(message)];", kinds),
        ("return output('a', { to: 'labs' });", "it has: audit, lab"),
        ("return output('a', { format: 'pdf' });", "`format` is"),
        ("return output('a', { format: 'json' });", "is not json"),
        ("return output('<a>', { format: 'xml' });", "is not xml"),
        ("return output({}, { format: 'hl7v2' });", "is not hl7v2"),
        (
            "return output({ a: [] }, { format: 'csv' });",
            "a cell must",
        ),
        ("return new XmlElement('a b');", "name of an element"),
    ];
    assert_failures(&adt("ID1"), "invalid-output", &cases);
}

#[test]
fn slip_in_the_options_never_sends_to_everyone() {
    let cases = [
        ("return output('a', { to: undefined });", "`to` must be"),
        ("return output('a', { To: 'lab' });", "{ to, format, meta }"),
        ("return output('a', 'lab');", "{ to, format, meta }"),
    ];
    assert_failures(&adt("ID1"), "thrown", &cases);
}

#[test]
fn json_is_the_same_whether_or_not_its_data_is_plain() {
    let values = [
        r#"{ a: [1, -0, 1.5, NaN, decimal("1.50"), true, null, {}, []], b: undefined, 'k"\n': "é\\\0€\ud800" }"#,
        "{ b: 1, 2: 2, 1: 3, 4000000000: 4 }",
        "[[1, , 3], [undefined], Object.assign([1], { length: 3 }), [() => 1]]",
        "[Object.assign([1], { length: 2 })]",
        "{ get a() { return 1; } }",
        "{ a: { toJSON: () => 1 }, b: new Date(0), c: new String('c'), [Symbol()]: 1 }",
        "Object.defineProperty({ a: 1 }, 'hidden', { value: 2 })",
        "((it) => (delete it.a, it))({ a: 1, b: 'x'.repeat(600) + 'y'.repeat(9000) })",
        "(Object.prototype.toJSON = () => 'mine', [1])",
    ];
    // With a replacer, even plain data takes the interpreter's own way.
    let compared = values.map(|value| {
        format!("const it = {value}; return String(JSON.stringify(it) === JSON.stringify(it, (_, part) => part));")
    });
    for (value, trial) in values.iter().zip(each(&adt("ID1"), &compared)) {
        assert_eq!(sent_to("lab", &trial), ["true"], "{value}");
    }
}
