//! A channel's profile, and the names of fields in a message's own version.

use super::site::Site;
use crate::harness::*;

#[test]
fn operator_sees_the_names_of_a_version_and_writes_a_profile() {
    let (site, port) = (Site::new(""), free_port());
    site.project
        .write_channel("adt", &forwarding(port, free_port()));
    let _engine = site.project.start();
    let message = hl7("ADT^A08", "M1", &["PID|1||P1|||||F", "UAC|KERB"]);
    MllpClient::connect(port).send(message.replace("|2.5\r", "|2.7.1\r"));

    let browser = site.signed_in_as("operator");
    browser.visit("/messages/1");
    browser.click("Show content");
    browser.sees_in(".fields tr", "User authentication credential type code");
    browser.visit("/channels/adt");
    browser.click("Write a profile…");
    eventually("the profile is shown", || {
        let text = browser.run("document.querySelector('textarea')?.value ?? ''");
        text.as_str()
            .unwrap()
            .contains("PID-8: { required: true } # Administrative sex")
    });
}
