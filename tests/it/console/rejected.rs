//! A message that its transform rejected.

use super::site::Site;
use crate::harness::*;

#[test]
fn operator_finds_a_rejected_message_reads_its_reason_and_replays_it() {
    let (site, port) = (Site::new(""), free_port());
    let channel = format!(
        "source: {{ type: mllp, listen: {port}, respond: transform }}
transform: t.js
destinations: [{{ name: lab, type: discard }}]"
    );
    (site.project).write("t.js", "export default () => reject('No <b>provider</b>')");
    site.project.write_channel("adt", &channel);
    let _engine = site.project.start();
    assert_eq!(MllpClient::connect(port).send(adt("M1")).code, "AE");

    let browser = site.signed_in_as("operator");
    browser.visit("/messages?status=rejected");
    browser.sees_in("tbody", "Rejected");
    browser.visit("/messages/1");
    browser.sees_in(".timeline", "Rejected by its transform");
    browser.never_shows("provider");
    browser.click("Show content");
    browser.click("Record");
    browser.sees_in(".record tr", "No <b>provider</b>");
    browser.click("Replay message…");
    browser.sees("Check that its sender has not sent it again");
    browser.confirm("Replay", "trying again");
    browser.sees_in(".toast", "Its transform rejected it");
}
