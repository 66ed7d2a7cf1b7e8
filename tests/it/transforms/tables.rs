//! The tables in `tables/`: reading them, checking them, and saving one beside a running engine.

use serde_json::json;

use super::trial::*;
use crate::harness::*;

const CODES: &str = "Code,LOINC,Display name\nP1,2345-7,Glucose\n7,2951-2,\"Sodium, serum\"\n";
const TABLE: &str = "tables/codes.csv";
const MAPPING: &str = "export default (message, context) => {
  const row = context.table('codes').get(message.get('PID-3'));
  if (!row) throw new Error('unknown code');
  return message.set('MSH-5', row.loinc);
};";

fn mapping(table: impl AsRef<[u8]>) -> Project {
    transformed_by("main.js", MAPPING, "").file(TABLE, table)
}

#[test]
fn row_is_an_object_of_strings_under_any_spelling_of_its_columns() {
    let script = "export default (message, { table, vars }) => {
      const codes = table(['codes'][0]);
      const [row, absent] = [codes.get(' P1 '), [codes.get('p1'), codes.get(undefined)]];
      return { row, name: codes.get(7).displayName, absent, has: [codes.has('7'), codes.has('8')] };
    };";
    let project = transformed_by("main.js", script, "")
        .file(TABLE, CODES)
        .file("tables/~$codes.csv", [0xff, 0]);
    let row = json!({ "Code": "P1", "LOINC": "2345-7", "Display name": "Glucose" });
    assert_eq!(
        json_of(&trials(&project, adt("ID1"))[0]),
        json!({ "row": row, "name": "Sodium, serum", "absent": [null, null], "has": [true, false] })
    );
    project.run(&["check"]).succeeds();
}

#[test]
fn check_finds_a_misspelt_table_or_look_up_at_its_place_in_typescript() {
    let script = "type Unused = string;\nexport default async (m: Hl7Message, c: Context) => {
  c.table('code').get('x');\n  await c.lookup('patient');\n};";
    let project = transformed_by("main.ts", script, "").file(TABLE, CODES);
    project
        .run(&["check"])
        .exits(3)
        .says("main.ts:3:3: there is no table tables/code.csv; did you mean \"codes\"?")
        .says("main.ts:4:9: there is no look-up \"patient\"");
}

#[test]
fn scripts_own_lookup_and_table_are_left_alone() {
    let script = "const own = { lookup: (x) => x, table: (x) => x }, { lookup } = own;
    export default () => own.lookup('a') + own.table('b') + lookup('c');";
    let project = transformed_by("main.js", script, "");
    assert_eq!(sent_to("lab", &trials(&project, adt("ID1"))[0]), ["abc"]);
}

#[test]
fn check_finds_repeated_keys_once_in_every_table_and_quotes_none() {
    let project =
        mapping(format!("{CODES}P1,1-8,Other\n")).file("tables/spare.csv", "a,b\nx,1\nx,2");
    let checked = project.run(&["check"]).exits(3).never_says("P1");
    checked
        .says("tables/codes.csv: line 4 repeats the key of line 2")
        .says("tables/spare.csv: line 3 repeats the key of line 2")
        .says("2 faults");
}

#[test]
fn table_that_is_named_by_the_message_is_kept_out_of_the_reason() {
    let script = "export default (m, context) => context.table(m.get('PID-5')).get('x');";
    let project = transformed_by("main.js", script, "").file(TABLE, CODES);
    let error = &trials(&project, adt("ID1"))[0]["errors"][0];
    assert_eq!(error["code"], "unknown-table");
    let hint = error["hint"].as_str().unwrap();
    assert!(hint.contains("codes") && !hint.contains("Sample"), "{hint}");
}

#[test]
fn reading_more_rows_than_the_record_holds_fails_with_advice() {
    let bodies = [
        "for (let n = 0; n < 5000; n++) context.table('codes').get('P1'); return message;",
        "for (let n = 0; n < 5000; n++) context.table('codes').get(n); return message;",
    ];
    let project = transformed_by("main.js", in_turn(&bodies), "limits: { recordSize: 64KiB }");
    let tried = trials(&project.file(TABLE, CODES), adt("ID1").repeat(2));
    assert_eq!(sent_to("lab", &tried[0]).len(), 1);
    assert_eq!(tried[1]["errors"][0]["code"], "record-limit");
}

#[test]
fn saved_table_is_used_at_once_and_a_broken_one_leaves_the_last_good_in_force() {
    let (port, lab) = (free_port(), MllpReceiver::accepting());
    let project = listening(port, &lab, MAPPING, "").file(TABLE, CODES);
    let engine = project.start();
    let mut sender = MllpClient::connect(port);
    sender.send(admission("ID1", "Zq7Marker"));
    project.wait_for_states(&["failed"]);
    let reason = "unknown code (a key was not found in tables/codes.csv)";
    assert_eq!(project.show(1)["error"]["hint"], reason);

    project.write(
        TABLE,
        "Code,LOINC,Display name\nP1,9999-9,Glucose\nZq7Marker,11",
    );
    engine.wait_for_log("tables/codes.csv: line 3 has only 2");
    sender.send(admission("ID2", "P1"));
    assert_eq!(field(&lab.wait_for(1)[0], "MSH-5"), "2345-7");

    project.write(TABLE, format!("{CODES}Zq7Marker,1111-1,New\n"));
    engine.wait_for_log("reloaded");
    project.run(&["replay", "1"]).succeeds();
    assert_eq!(field(&lab.wait_for(2)[1], "MSH-5"), "1111-1");
    assert!(!engine.log().contains("Zq7Marker"));
}

#[test]
fn table_in_a_code_page_is_refused_until_that_is_named_and_unicode_still_works() {
    let script = "export default (_, context) => context.table('codes').get('P1').unit;";
    let project = transformed_by("main.js", script, "");
    project.write(TABLE, b"Code,Unit\r\nP1,\xb5g \x80\r\n");
    let checked = project.run(&["check"]).exits(3);
    checked.says("line 2").says("CSV UTF-8").says("charset");

    project.write_settings("tables: { charset: windows-1252 }");
    project.run(&["check"]).succeeds();
    assert_eq!(sent_to("lab", &trials(&project, adt("ID1"))[0]), ["µg €"]);
    project.write(TABLE, "Code,Unit\nP1,µg €\n");
    assert_eq!(sent_to("lab", &trials(&project, adt("ID1"))[0]), ["µg €"]);
}

#[test]
fn table_that_is_broken_at_the_start_keeps_messages_waiting_and_turns_none_away() {
    let (port, lab) = (free_port(), MllpReceiver::accepting());
    let project = listening(port, &lab, MAPPING, "").file(TABLE, format!("{CODES}P1,1-8,Other\n"));
    let engine = project.start();
    let mut sender = MllpClient::connect(port);
    for id in ["ID1", "ID2"] {
        assert_eq!(sender.send(admission(id, "P1")).code, "AA");
    }
    let says_why = || (engine.health().to_string()).contains("line 4 repeats the key of line 2");
    eventually("health names the line", says_why);
    assert_eq!(project.states(), ["received"; 2]);

    project.write(TABLE, CODES);
    assert_eq!(field(&lab.wait_for(2)[1], "MSH-5"), "2345-7");
    assert_eq!(lab.control_ids(), ["ID1", "ID2"]);
    eventually("the fault is gone", || !says_why());
}
