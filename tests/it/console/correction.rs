//! Correcting a failed message, in an engine that runs in an environment.

use super::site::Site;
use crate::harness::*;

#[test]
fn operator_corrects_a_field_reviews_the_change_and_sends_it() {
    let (site, port, lab) = (Site::new(""), free_port(), MllpReceiver::accepting());
    let script = "export default (m) => { if (m.get('PID-3') === 'P1') throw 'no'; return m }";
    site.project.write("t.js", script);
    site.project.write("environments/production.yaml", "");
    let channel = forwarding(port, lab.port()) + "transform: t.js";
    site.project.write_channel("adt", &channel);
    let _engine = site.project.start_with(&["--env", "production"]);
    MllpClient::connect(port).send(adt("M1"));
    site.project.wait_for_states(&["failed"]);

    let browser = site.signed_in_as("operator");
    browser.sees_in(".bar", "production");
    browser.visit("/messages/1");
    browser.click("Correct…");
    browser.click("Review the changes");
    browser.sees_in("dialog", "Nothing was changed");
    browser.run("(text => text.value = text.value.replace('P1', '<b>2'))(document.querySelector('textarea'))");
    browser.click("Review the changes");
    browser.sees_in("dialog tbody", "<b>2");
    browser.confirm("Send", "wrong number");
    browser.sees("It is a corrected copy of message 1");
    assert_eq!(lab.wait_for(1), [adt("M1").replace("P1", "<b>2")]);

    browser.visit("/messages/1");
    browser.sees("In its place goes message 2");
    browser.never_shows("Correct…");
}
