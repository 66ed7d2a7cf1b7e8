//! A feed is stuck at night, and one patient's result has not arrived.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::browser::{ENTER, ESCAPE};
use super::site::Site;
use crate::harness::*;

fn result(control_id: &str, mrn: &str) -> String {
    let pid = format!("PID|1||{mrn}||Sample^Pat");
    hl7("ORU^R01", control_id, &[&pid, "OBX|1|NM|K^Potassium||6.1"])
}

#[test]
fn an_operator_sends_a_result_again_to_the_one_system_that_lacks_it() {
    by_keyboard_alone("operator");
}

#[test]
fn an_admin_does_the_same() {
    by_keyboard_alone("admin");
}

#[test]
fn a_viewer_sees_why_it_did_not_arrive_and_no_more() {
    by_keyboard_alone("viewer");
}

fn by_keyboard_alone(role: &str) {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mended = is_mended.clone();
    let ehr = MllpReceiver::scripted(move |message, _| {
        match (mended.load(Ordering::SeqCst), &*field(message, "MSH-10")) {
            (false, "R2") => Reply::Code("AE"),
            (false, "R3") => Reply::Code("AR"),
            _ => Reply::Code("AA"),
        }
    });
    let (archive, port) = (MllpReceiver::accepting(), free_port());
    let site = Site::new("");
    let channel = format!(
        "source: {{ type: mllp, listen: {port} }}
index: {{ mrn: PID-3.1 }}
destinations:
  - {{ name: archive, type: mllp, address: '{}' }}
  - {{ name: ehr, type: mllp, address: '{}', retry: {{ delay: 1h }} }}",
        archive.address(),
        ehr.address()
    );
    site.project.write_channel("results", &channel);
    let quiet = forwarding(free_port(), free_port());
    site.project.write_channel("admissions", &quiet);
    let _engine = site.project.start();
    let mut lab = MllpClient::connect(port);
    for (control_id, mrn) in [("R1", "MRN-501"), ("R2", "MRN-777"), ("R3", "MRN-502")] {
        lab.send(result(control_id, mrn));
    }
    (site.project).wait_for_states(&["delivered", "failed", "retrying"]);

    let browser = site.signed_in_as(role);
    browser.sees("1 of 2 channels needs attention");
    assert_eq!(browser.texts(".flow tbody th"), ["results", "admissions"]);
    browser.sees_in(".troubles a", "ehr ");
    browser.sees_in(".troubles", "1 message failed");

    browser.press(&format!("/MRN-777{ENTER}"));
    browser.sees("1 row");
    assert!(!browser.address().contains("MRN-777"));
    browser.press(&format!("j{ENTER}"));
    browser.sees_in("h1", "Message 2");
    browser.sees_in(".timeline > .good", "To archive Delivered");
    browser.sees_in(".timeline > .bad", "To ehr Failed");
    browser.sees_in(".timeline > .bad .attempts", "Rejected AE");

    browser.never_shows("Potassium");
    assert!(site.audited("view-content").is_empty());
    browser.press("c");
    if role == "viewer" {
        browser.press("jjr");
        browser.has_no("dialog");
        assert_eq!(browser.texts("main button"), ["Refresh"]);
        return browser.never_shows("Potassium");
    }
    browser.sees_in(".quoted", "MSA|AE|R2");
    browser.sees_in(".fields tr", "OBX-5 Observation value 6.1");
    assert_eq!(site.audited("view-content")[0]["user"], role);

    is_mended.store(true, Ordering::SeqCst);
    browser.press("jjr");
    browser.sees_in("dialog", "Only ehr gets it");
    browser.press(&format!("{ENTER}ward 4 called{ENTER}"));
    browser.sees("Replay to ehr: Running");

    // It waits behind the delivery that is stuck, which is now tried at once.
    browser.press(&format!("/results/ehr{ENTER}"));
    browser.sees_in("tbody tr", "Retrying");
    browser.press("jjr");
    browser.sees_in("dialog", "It is still in the queue");
    browser.press(&format!("the receiver is back{ENTER}"));
    browser.sees("Replay to ehr: Succeeded");
    site.project.wait_for_states(&["delivered"; 3]);
    assert_eq!(ehr.control_ids(), ["R1", "R2", "R3", "R3", "R2"]);
    assert_eq!(archive.control_ids(), ["R1", "R2", "R3"]);

    browser.has_no("dialog");
    browser.press("ga");
    browser.sees_in("tbody tr", &format!("{role} replay replayed message 2"));
    browser.sees("ward 4 called");
    browser.press("?");
    browser.sees_in("dialog", "Next and previous row");
    browser.press(&format!("{ESCAPE}go"));
    browser.sees("2 channels, none in trouble");
}
