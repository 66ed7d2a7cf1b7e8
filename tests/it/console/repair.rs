//! Repairing a bad deployment, and replacing a receiver.

use super::site::Site;
use crate::harness::*;

#[test]
fn operator_replays_what_a_fix_changes_and_moves_a_backlog() {
    let (site, port, lab) = (Site::new(""), free_port(), MllpReceiver::accepting());
    let name = |name: &str| format!("export default (m) => m.set('PID-5.1', '{name}')");
    let channel = forwarding(port, lab.port()) + "    transform: name.js\n";
    site.project.write("name.js", name("Wrong"));
    site.project.write_channel("adt", &channel);
    let engine = site.project.start_with(&["--no-watch"]);
    MllpClient::connect(port).send(adt("M1"));
    site.project.wait_for_states(&["delivered"]);
    site.project.write("name.js", name("Mended"));
    site.project
        .run(&["destination", "pause", "adt/lab"])
        .succeeds();

    let browser = site.signed_in_as("operator");
    browser.visit("/channels/adt");
    browser.click("Replay changed…");
    browser.sees_in("dialog", "1 of 1 message would come out differently");
    browser.never_shows("Mended");
    browser.click("Show values");
    browser.sees_in("dialog ins", "Mended");
    browser.confirm("Replay 1 message", "mended");
    browser.sees_in(".toast", "1 of 1 queued");

    site.project
        .write_channel("adt", &(channel + "  - { name: lis, type: discard }"));
    engine.reload();
    browser.visit("/channels/adt/lab");
    browser.click("Move backlog…");
    browser.sees_in("dialog", "1 delivery would move to lis");
    browser.confirm("Move", "replaced");
    site.project.wait_for_states(&["delivered"]);
    browser.visit("/messages/1");
    browser.sees_in(".timeline", "Processed by revision");
    assert_eq!(browser.errors(), [""; 0]);
}
