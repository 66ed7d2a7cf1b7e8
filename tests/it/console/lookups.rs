//! A look-up's outage, and the record of what it answered.

use serde_json::json;

use super::site::Site;
use crate::harness::*;

const NAME: &str = "<img src=x onerror=window.ran=1>";

const TRANSFORM: &str = r#"
export default async function (message, context) {
  const { body } = await context.lookup("patient", { mrn: message.get("PID-3") });
  console.warn("known as", body.name);
  await context.state.set("last", body.name, { keep: "30d" });
  for (let n = 0; n < 200; n++) console.log("line", n);
  return message;
}"#;

fn write_asking_channel(site: &Site, port: u16, index_port: u16) {
    let channel = format!(
        "source: {{ type: mllp, listen: {port} }}
lookups: {{ patient: {{ type: http, url: 'http://127.0.0.1:{index_port}/{{mrn}}', cache: 10m }} }}
transform: ask.js
destinations: [{{ name: lab, type: discard }}]"
    );
    site.project.write("ask.js", TRANSFORM);
    site.project.write_channel("adt", &channel);
}

#[test]
fn outage_names_the_look_up_and_its_answer_is_shown_as_text_to_those_who_may_read_content() {
    let (site, port, index_port) = (Site::new(""), free_port(), free_port());
    write_asking_channel(&site, port, index_port);
    let _engine = site.project.start();
    MllpClient::connect(port).send(adt("M1"));

    let browser = site.signed_in_as("operator");
    browser.sees_in(".troubles", "\"patient\": nothing listens");
    browser.click("Messages wait for a look-up");
    browser.sees_in("[data-key=Look-ups]", "patient Down http");
    browser.click("Test patient");
    browser.sees_in(".toast", "Test of patient: Failed");
    browser.visit("/messages/1");
    browser.sees_in(".timeline", "Messages wait for a look-up");

    let answer = Response::status(200).body(format!(r#"{{"name":{},"dose":1.50}}"#, json!(NAME)));
    let _index = HttpReceiver::at(Endpoint::port(index_port), move |_, _| answer.clone());
    site.project.wait_for_states(&["delivered"]);
    browser.click("Refresh");
    browser.sees_in(".heading", "Delivered");
    browser.never_shows("onerror");
    browser.click("Show content");
    browser.click("Record");
    browser.sees_in(".record tr", r#"look-up patient {"mrn":"P1"}"#);
    browser.sees_in(".record tr", r#""dose":1.50"#);
    browser.sees_in(".record tr", &format!("log warn known as {NAME}"));
    browser.sees_in(".record tr", "kept for 30d");
    browser.never_shows("line 199");
    browser.click("Show more of the other 3 steps");
    browser.sees("line 199");
    assert!(browser.texts(".record img").is_empty() && browser.run("window.ran").is_null());
    assert_eq!(site.audited("view-content").len(), 1);

    let viewer = site.signed_in_as("viewer");
    viewer.visit("/messages/1");
    viewer.sees("Your role cannot see what messages hold.");
    viewer.never_shows("onerror");
}

#[test]
fn operator_skips_the_message_that_a_look_up_holds_up() {
    let (site, port, index_port) = (Site::new(""), free_port(), free_port());
    write_asking_channel(&site, port, index_port);
    let _engine = site.project.start();
    let mut sender = MllpClient::connect(port);
    sender.send(adt("M1"));
    sender.send(adt("M2"));

    let browser = site.signed_in_as("operator");
    browser.visit("/messages/2");
    browser.click("Skip…");
    browser.confirm("Skip", "out of turn");
    browser.sees("Message 1 is the first");
    browser.click("Cancel");
    browser.visit("/messages/1");
    browser.click("Skip…");
    browser.confirm("Skip", "never answered");
    browser.sees_in(".heading", "Failed");
    site.project.wait_for_states(&["failed", "received"]);
}
