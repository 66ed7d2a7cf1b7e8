//! Exports, and one patient's report and erasure, through the API.

use std::io::Read;

use super::*;

#[test]
fn export_is_an_archive_of_the_selection_with_its_report() {
    let site = Site::new();
    let _engine = site.start();
    site.send([admission("A", "P1"), admission("B", "P2")]);
    let dry_run = json!({ "dryRun": true, "deidentify": true });
    assert_eq!(
        site.api.post("/messages/export", dry_run).ok()["exported"],
        2
    );
    let wrong = json!({ "deidentify": true, "keep": ["PID"] });
    site.api
        .post("/messages/export", wrong)
        .refused(400, "invalid_request");

    let request = site.api.request(Method::POST, "/messages/export");
    let response = request
        .json(&json!({ "where": { "mrn": "P2" } }))
        .send()
        .unwrap();
    let mut files = Vec::new();
    for entry in tar::Archive::new(response).entries().unwrap() {
        let (mut entry, mut text) = (entry.unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        files.push((entry.path().unwrap().display().to_string(), text));
    }
    assert_eq!(
        files[0],
        ("00000001-adt.hl7".to_owned(), admission("B", "P2"))
    );
    assert_eq!((files.len(), files[1].0.as_str()), (2, ".report.json"));
    let last = site.audited("export").pop().unwrap();
    assert!(last["user"] == "token:all" && last["details"]["exported"] == 1);
}

#[test]
fn erasure_needs_a_reason_and_the_count_that_the_caller_saw() {
    let site = Site::new();
    let _engine = site.start();
    site.send([admission("A", "P1"), admission("B", "P2")]);
    site.api.deliveries("delivered", 2);
    let report = || {
        site.api
            .post("/patients/report", json!({ "value": "P1" }))
            .ok()
    };
    assert_eq!(each(&report()["messages"], "id"), json!([1]));

    let erase = |body| site.api.post("/patients/erase", body);
    assert_eq!(
        erase(json!({ "value": "P1", "dryRun": true })).ok()["applied"],
        false
    );
    erase(json!({ "value": "P1" })).refused(400, "reason_required");
    erase(json!({ "value": " ", "reason": "asked" })).refused(400, "invalid_request");
    erase(json!({ "value": "P1", "total": 2, "reason": "asked" })).refused(409, "count_changed");
    assert_eq!(
        erase(json!({ "value": "P1", "total": 1, "reason": "asked" })).ok()["verified"],
        true
    );
    assert_eq!(report()["messages"], json!([]));
}
