//! The page of one patient, and exporting a search.

use super::site::Site;
use crate::harness::*;

#[test]
fn admin_exports_a_search_and_erases_a_patient() {
    let (site, port, lab) = (Site::new(""), free_port(), MllpReceiver::accepting());
    site.project
        .write_channel("feed", &forwarding(port, lab.port()));
    let _engine = site.project.start();
    MllpClient::connect(port).send(admission("A", "7300451"));
    site.project.wait_for_states(&["delivered"]);
    let browser = site.signed_in_as("admin");

    browser.visit("/messages");
    browser.click("Export…");
    browser.sees_in("dialog", "1 message");
    // The archive stays in the page, so that no file is left in the browser's folder.
    let keep = "function () { window.saved = this.download; }";
    browser.run(&format!(
        "void (HTMLAnchorElement.prototype.click = {keep})"
    ));
    browser.confirm("Download", "for the vendor");
    eventually("it is saved", || {
        browser.run("window.saved ?? null") == "export.tar"
    });
    assert_eq!(site.audited("export")[0]["details"]["deidentified"], true);

    browser.visit("/patient");
    browser.fill("Identifier", "7300451");
    browser.click("Show report");
    browser.sees_in("tbody", "7300451 (NORTH)");
    assert!(!browser.address().contains("7300451"));
    browser.click("Erase this patient…");
    browser.sees("Erases 1 message");
    browser.confirm("Erase", "asked for");
    browser.sees("A check found nothing left");
    browser.sees("feed/lab");
}
