//! A destination that gathers its outputs, and the batch that carried a message.

use super::site::Site;
use crate::harness::*;

#[test]
fn operator_sends_a_gathered_batch_and_follows_a_message_to_the_others_in_it() {
    let (site, port) = (Site::new(""), free_port());
    let channel = format!(
        "source: {{ type: mllp, listen: {port} }}
destinations: [{{ name: billing, type: file, directory: out, batch: {{ every: 1d }} }}]"
    );
    site.project.write_channel("adt", &channel);
    let _engine = site.project.start();
    let mut sender = MllpClient::connect(port);
    sender.send(adt("FIRST"));
    sender.send(adt("SECOND"));
    let browser = site.signed_in_as("operator");
    browser.visit("/channels/adt/billing");
    browser.sees("2 gathered. The next batch is due at");
    browser.click("Send batch now…");
    browser.confirm("Send", "month end");
    site.project.wait_for_states(&["delivered"; 2]);
    assert_eq!(site.audited("destination-resume")[0]["user"], "operator");

    sender.send(adt("THIRD"));
    site.project
        .wait_for_states(&["delivered", "delivered", "queued"]);
    browser.visit("/messages/1");
    browser.sees("It went in batch 1, of 2 outputs");
    browser.click("batch 1");
    browser.sees_in("tbody", "SECOND");
    browser.never_shows("THIRD");
}
