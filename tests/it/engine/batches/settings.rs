//! What `check` says of `batch`.

use super::*;

#[test]
fn check_refuses_a_batch_that_could_not_work_and_says_what_to_do() {
    let http = "type: http, url: 'https://lab.test/in'";
    for (connector, keys, fault) in [
        (
            "type: mllp, address: 'lab.test:1'",
            "batch: { size: 2 }",
            "one output at a time",
        ),
        (
            "type: discard",
            "batch: { size: 2 }",
            "one output at a time",
        ),
        (
            http,
            "method: GET, batch: { size: 2 }",
            "POST, PUT or PATCH",
        ),
        (http, "batch: { size: 10001 }", "10000"),
        (TO_FOLDER, "batch: {}", "say when a batch goes"),
        (TO_FOLDER, "batch: { size: 0 }", "size"),
        (
            TO_FOLDER,
            "batch: { schedule: { cron: '0 0 30 2 *' } }",
            "never comes",
        ),
        (TO_FOLDER, "charset: UTF-16LE, batch: { size: 2 }", "UTF-16"),
        (
            TO_FOLDER,
            "fileName: '{PID-3}', batch: { size: 2 }",
            "{PID-3} differs among",
        ),
        (TO_FOLDER, "fileName: '{batchId}'", "{batchId}"),
    ] {
        let billing = Billing::new(&format!("{connector}, {keys}"));
        let checked = billing.run(&["check"]).says(fault);
        assert_ne!(checked.code, 0, "{keys}");
    }
}

#[test]
fn check_refuses_a_batch_of_xml_and_one_that_a_sender_would_wait_for() {
    let destination =
        "destinations: [{ name: a, type: http, url: 'https://lab.test', batch: { size: 2 } }]";
    for (lines, fault) in [
        (
            "format: xml\nsource: { type: file, directory: in }",
            "xml outputs cannot be joined",
        ),
        (
            "source: { type: mllp, listen: 2575, respond: a }",
            "cannot wait for a batch",
        ),
    ] {
        let project = Project::on_sqlite().channel("adt", &format!("{lines}\n{destination}"));
        assert_ne!(project.run(&["check"]).says(fault).code, 0);
    }
}
