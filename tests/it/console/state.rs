//! The page of what scripts remember.

use super::site::Site;

#[test]
fn operator_sees_changes_and_deletes_an_entry_of_state() {
    let site = Site::new("");
    let set = ["state", "set", "--shared", "<b>dose</b>", "1.10"];
    site.project.run(&set).succeeds();
    let _engine = site.project.start();
    let browser = site.signed_in_as("operator");
    browser.visit("/state");
    browser.sees("The audit log records that you looked");
    assert!(site.audited("state-list").is_empty());

    browser.click("Show state");
    browser.sees_in("tbody", "<b>dose</b>");
    browser.sees_in("tbody", "1.10");
    browser.click("Change…");
    browser.fill("Value, as JSON", "2.50");
    browser.confirm("Set", "corrected");
    browser.sees_in("tbody", "2.50");
    browser.click("Delete…");
    browser.confirm("Delete", "done with");
    browser.sees("No entry matches");
    assert_eq!(site.audited("state-delete")[0]["user"], "operator");
}
