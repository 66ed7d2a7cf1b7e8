//! Signing in, what each role is offered, and the end of a session.

use super::browser::{Browser, ENTER};
use super::site::{PASSWORD, Site};
use crate::harness::*;

/// The buttons and links that the message's and the destination's pages offer.
fn offered(browser: &Browser) -> Vec<String> {
    browser.visit("/messages/1");
    browser.sees_in(".timeline", "Rejected AE");
    let mut offers = browser.texts(".bar nav a:not(:first-child), main button");
    browser.visit("/channels/adt/lab");
    browser.sees("1 row");
    offers.extend(browser.texts("main button"));
    offers.retain(|text| text != "Refresh");
    offers
}

/// The status of a request that the page makes by itself, with its cookie.
fn status_of_post(browser: &Browser, path: &str, csrf: &str) -> serde_json::Value {
    browser.run(&format!(
        "fetch('api/v1/session').then((it) => it.json()).then((session) =>
            fetch('api/v1{path}', {{ method: 'POST', headers: {{ 'X-CSRF-Token': {csrf} }} }})
         ).then((it) => it.status)"
    ))
}

#[test]
fn each_role_is_offered_what_it_may_do_and_an_ended_session_leaves_nothing_on_the_page() {
    let lab = MllpReceiver::scripted(|_, _| Reply::Code("AE"));
    let (site, port) = (Site::new("signInLink: true"), free_port());
    (site.project).write_channel("adt", &forwarding(port, lab.port()));
    let mut engine = site.project.start();
    for role in ["viewer", "operator", "admin"] {
        site.add_user(role);
    }
    MllpClient::connect(port).send(adt("A1"));
    site.project.wait_for_states(&["failed"]);

    let made = site.project.json(&["user", "link"]);
    let link = made["url"].as_str().unwrap();
    let browser = Browser::at(link);
    browser.sees("1 message failed");
    assert!(!browser.address().contains("link"));
    browser.click("Sign out");
    browser.sees("You are signed out");
    browser.open(link);
    browser.sees_in(".notice", "link");

    browser.fill("User", "viewer");
    browser.fill("Password", &format!("not the password{ENTER}"));
    browser.sees_in(".notice.bad", "password");
    browser.sign_in("viewer");
    assert_eq!(offered(&browser), ["Messages"]);
    browser.visit("/audit");
    browser.sees("Your role cannot read the audit log");
    let content = "/messages/1/content";
    assert_eq!(status_of_post(&browser, content, "session.csrfToken"), 403);

    browser.click("Sign out");
    browser.sign_in("operator");
    let mut offers = vec![
        "Messages",
        "Patient",
        "State",
        "Audit log",
        "Clear…",
        "Replay message…",
        "Correct…",
        "Replay to lab…",
        "Show content",
        "Test delivery",
        "Replay failed…",
        "Pause…",
        "Replay…",
    ];
    assert_eq!(offered(&browser), offers);
    assert_eq!(status_of_post(&browser, content, "session.csrfToken"), 200);
    assert_eq!(status_of_post(&browser, content, "'wrong'"), 403);
    assert_eq!(browser.run("document.cookie"), "");

    browser.click("Sign out");
    browser.sign_in("admin");
    offers.insert(offers.len() - 1, "Revoke…");
    assert_eq!(offered(&browser), offers);
    browser.click("Audit log");
    browser.click("Verify the log");
    browser.sees("The log is intact");

    browser.visit("/messages/1");
    browser.click("Show content");
    browser.sees("Sample^Pat");
    site.project.run(&["user", "remove", "admin"]).succeeds();
    browser.sees("Your session has ended");
    browser.never_shows("Sample");
    browser.sign_in("operator");
    browser.sees_in("h1", "Message 1");
    browser.click("Sign out");
    browser.sees("You are signed out");

    engine.stop();
    let settings = site.project.read("pathways.yaml");
    let brief = settings.replace("signInLink: true", "sessionLifetime: 3s");
    site.project.write("pathways.yaml", brief);
    let _engine = site.project.start();
    browser.fill("User", "viewer");
    browser.fill("Password", &format!("{PASSWORD}{ENTER}"));
    browser.sees("Your session has ended");
}
