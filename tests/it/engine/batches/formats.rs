//! How each format's outputs are joined, and what becomes of one that does not fit.

use serde_json::json;

use super::*;

/// Sends a message with each id, has them go together, and waits until they are in these states.
fn one_run(billing: &Billing, ids: &[&str], states: &[&str]) {
    let engine = billing.start();
    billing.send(ids);
    billing.wait_until_gathered(&engine, ids.len());
    billing.control("resume");
    billing.wait_for_states(states);
}

fn to_folder(transform: &str) -> Billing {
    Billing::transforming(transform, &format!("{TO_FOLDER}, {ON_LEAP_DAYS}"))
}

#[test]
fn hl7_gets_one_envelope_with_its_counts_and_each_message_shows_its_batch() {
    let billing = Billing::new(&format!("{TO_FOLDER}, batch: {{ size: 2 }}"));
    let _engine = billing.start();
    let with_line_feeds = adt("ID2").replace('\r', "\n");
    billing.send_messages([adt("ID1").trim_end(), &with_line_feeds]);
    billing.wait_for_states(&["delivered"; 2]);

    let [file] = &billing.files("out")[..] else {
        panic!("there is not one file");
    };
    let time = file.split('|').nth(6).unwrap();
    let header = |name| format!("{name}|^~\\&|LAB|NORTH|EHR|SOUTH|{time}||||1\r");
    let envelope = header("FHS") + &header("BHS");
    assert_eq!(
        *file,
        envelope + &adt("ID1") + &adt("ID2") + "BTS|2\rFTS|1\r"
    );
    assert!(billing.hidden_files("out").is_empty());

    let batch = billing.delivery(1)["batch"].clone();
    assert_eq!((&batch["id"], &batch["outputs"]), (&json!(1), &json!(2)));
    assert_eq!(
        batch["file"],
        format!("out/{}", billing.file_names("out")[0])
    );
    assert_eq!(billing.delivery(2)["batch"], batch);
    (billing.run(&["messages", "show", "2"])).says("1: delivered, 2 outputs");
}

#[test]
fn csv_has_one_header_with_every_column_that_a_row_has() {
    let billing = to_folder(
        "const rows = {
             A: { id, amount: 5 },
             B: [{ Amount: 7, ID: id, note: 'a, \"b\"' }, { ID: id }],
             C: { id },
         };
         return output(rows[id], { format: 'csv' });",
    );
    one_run(&billing, &["A", "B", "C"], &["delivered"; 3]);
    let expected = "id,amount,note\r\nA,5,\r\nB,7,\"a, \"\"b\"\"\"\r\nB,,\r\nC,,\r\n";
    assert_eq!(billing.files("out"), [expected]);
}

#[test]
fn json_is_written_one_document_to_a_line_with_its_numbers_unchanged() {
    let billing = to_folder(
        r#"return output(`{\n  "id": "${id}",\r\n  "amount": 1.50\n}`, { format: 'json' });"#,
    );
    one_run(&billing, &["A", "B"], &["delivered"; 2]);
    let line = |id| format!("{{\"id\": \"{id}\",\"amount\": 1.50}}\n");
    assert_eq!(billing.files("out"), [line("A") + &line("B")]);
    assert!(billing.file_names("out")[0].ends_with(".ndjson"));
}

#[test]
fn fhir_resources_are_a_collection_in_a_file_unless_ndjson_is_asked_for() {
    let patient = "return { resourceType: 'Patient', id };";
    let billing = to_folder(patient);
    one_run(&billing, &["A", "B"], &["delivered"; 2]);
    let bundle: Value = serde_json::from_str(&billing.files("out")[0]).unwrap();
    assert_eq!(bundle["type"], "collection");
    assert_eq!(bundle["entry"][1]["resource"]["id"], "B");
    assert_ne!(bundle["entry"][0]["fullUrl"], bundle["entry"][1]["fullUrl"]);

    let keys = format!("{TO_FOLDER}, batch: {{ size: 9, ndjson: true }}");
    let billing = Billing::transforming(patient, &keys);
    one_run(&billing, &["A", "B"], &["delivered"; 2]);
    assert_eq!(billing.files("out")[0].lines().count(), 2);
}

#[test]
fn an_output_that_cannot_be_joined_fails_alone_and_one_of_another_format_gets_its_own_file() {
    let billing = to_folder(
        "if (id === 'XML') return output('<a/>', { format: 'xml' });
         return id === 'JSON' ? { id } : message;",
    );
    let states = ["failed", "delivered", "delivered", "failed", "delivered"];
    one_run(&billing, &["XML", "A", "JSON", "XML", "B"], &states);
    let files = billing.files("out");
    assert_eq!(control_ids(&files[0]), ["A", "B"]);
    assert_eq!(files[1..], ["{\"id\":\"JSON\"}\n"]);
    assert_eq!(billing.delivery(4)["lastError"]["code"], "cannot-batch");
    assert!(billing.delivery(4)["batch"].is_null());
}

#[test]
fn a_message_that_the_character_set_cannot_hold_fails_alone() {
    let keys = format!("{TO_FOLDER}, charset: ISO-8859-1, batch: {{ size: 3 }}");
    let billing = Billing::new(&keys);
    let _engine = billing.start();
    let named = |id, name| adt(id).replace("Sample", name);
    billing.send_messages([named("A", "Åström"), named("B", "山田"), adt("C")]);
    billing.wait_for_states(&["delivered", "failed", "delivered"]);
    assert_eq!(billing.delivery(2)["lastError"]["code"], "unencodable");
    let file = billing.path("out").join(&billing.file_names("out")[0]);
    let text = String::from_iter(fs::read(file).unwrap().into_iter().map(char::from));
    assert_eq!(control_ids(&text), ["A", "C"]);
    assert!(text.contains("Åström"));
}

#[test]
fn a_batch_of_many_pages_keeps_its_order() {
    let billing = Billing::new(&format!("{TO_FOLDER}, batch: {{ size: 600 }}"));
    let engine = billing.start();
    let ids = Vec::from_iter((1..=600).map(|n| format!("ID{n}")));
    billing.send_messages(ids.iter().map(|id| adt(id)));
    eventually_eq(
        || engine.destination("adt", "billing")["delivered"].clone(),
        600,
    );
    assert_eq!(billing.batches("out"), [ids]);
}
