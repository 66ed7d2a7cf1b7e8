//! Sending a corrected copy of a message.

use super::*;

#[test]
fn correction_needs_both_scopes_and_a_reason_and_may_be_large() {
    let site = Site::new();
    let _engine = site.start();
    site.fail(1);
    let client = site.token("fixer", &["messages:write", "content:read"]);
    let note = format!("NTE|1||{}", "x".repeat(100_000));
    let content = hl7("ADT^A08", "FIXED", &[&note]).replace('\r', "\n");
    let edit = |client: &Client, mut body: Value| {
        body["content"] = json!(content);
        client.post("/messages/1/edit", body)
    };

    let blind = site.token("blind", &["messages:write"]);
    edit(&blind, json!({ "dryRun": true })).refused(403, "insufficient_scope");
    edit(&client, json!({})).refused(400, "reason_required");
    let preview = edit(&client, json!({ "dryRun": true })).ok();
    assert_eq!(preview["id"], Value::Null);
    assert!(
        each(&preview["changes"], "after")
            .to_string()
            .contains("FIXED")
    );

    assert_eq!(edit(&client, json!({ "reason": "typo" })).ok()["id"], 2);
    edit(&client, json!({ "reason": "typo" })).refused(409, "corrected");
    let copy = site.show_content(2);
    assert_eq!(copy["content"]["received"], content.replace('\n', "\r"));
    assert!(
        site.audited("edit")
            .iter()
            .all(|it| it["user"] == "token:fixer")
    );
}
