//! Searching all text in the console, and acting on what is found.

use super::browser::{Browser, ENTER};
use super::site::Site;
use crate::harness::*;

fn choose(browser: &Browser, name: &str, value: &str) {
    browser.run(&format!(
        "Object.assign(document.querySelector('select[name={name}]'), {{ value: '{value}' }})
           .dispatchEvent(new Event('change', {{ bubbles: true }}))"
    ));
}

#[test]
fn operator_finds_a_message_by_any_text_and_clears_what_was_found() {
    let (site, port) = (Site::new(""), free_port());
    let lab = MllpReceiver::scripted(|_, _| Reply::Code("AE"));
    (site.project).write_channel("adt", &forwarding(port, lab.port()));
    let _engine = site.project.start();
    MllpClient::connect(port).send(admission("FIRST", "MRN-1"));
    MllpClient::connect(port).send(admission("SECOND", "MRN-2"));
    site.project.wait_for_states(&["failed"; 2]);
    let browser = site.signed_in_as("operator");

    browser.press(&format!("/mrn-2{ENTER}"));
    browser.click("Search all text");
    browser.sees("1 row");
    browser.sees_in("tbody", "ADT^A01");
    browser.sees_in("tbody", "SECOND");
    assert!(!browser.address().contains("mrn-2"));

    choose(&browser, "status", "failed");
    browser.click("Clear all failed…");
    browser.sees_in("dialog", "1 of 1 failed message would be cleared");
    browser.confirm("Clear 1 message", "entered by hand");
    site.project.wait_for_states(&["failed", "cleared"]);
}

#[test]
fn scan_shows_its_progress_and_can_be_stopped_and_continued() {
    let (site, port, lab) = (Site::new(""), free_port(), MllpReceiver::accepting());
    (site.project).write_channel("adt", &forwarding(port, lab.port()));
    let _engine = site.project.start();
    MllpClient::connect(port).send(admission("FIRST", "MRN-1"));
    let browser = site.signed_in_as("operator");
    browser.visit("/messages");
    browser.sees("1 row");
    // The page is answered as by a store that takes for ever to scan.
    browser.run(
        "(window.real = fetch, window.fetch = async (url, request) => {
          if (!url.endsWith('/messages/search')) return real(url, request);
          await new Promise((resolve) => setTimeout(resolve, 200));
          return Response.json({ messages: [], nextBefore: 9, unfinished: { examined: 1, total: 900 } });
        }, true)",
    );
    choose(&browser, "by", "*text");
    browser.fill("Value", &format!("mrn-1{ENTER}"));
    browser.sees("of at most 900 messages, and found 0");
    browser.click("Stop");
    browser.sees("No message that was searched has this text");

    browser.run("(window.fetch = window.real, true)");
    browser.click("Show older");
    browser.sees_in("tbody", "FIRST");
}
