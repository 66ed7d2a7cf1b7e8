//! Content as named fields, compared with its outputs, and always as text.

use super::browser::ENTER;
use super::site::Site;
use crate::harness::*;

const NAME: &str = "<img src=x onerror=window.ran=1><script>window.ran=1</script>";

const TRANSFORM: &str = r#"
export default function (message) {
  if (message.get("MSH-10") === "THROW") throw new Error(message.get("PID-5"));
  const edited = message.toString()
    .replace("000-12-3456", "")
    .replace("OBX|1|NM|NA||140\rOBX|2|", "OBX|1|")
    .replace("^Pat", "^PAT");
  return [
    output(edited + "ZPI|new\r", { to: "lab" }),
    output(`{"name": ${JSON.stringify(message.get("PID-5"))}, "dose": 1.50}`, { to: "web", format: "json" }),
  ];
}"#;

#[test]
fn content_is_named_and_compared_and_a_name_made_of_html_stays_text() {
    let lab = MllpReceiver::accepting();
    let web = HttpReceiver::scripted(|_, _| Response::status(400).body(NAME));
    let (site, port) = (Site::new(""), free_port());
    let channel = format!(
        "transform: edit.js\nindex: {{ family: PID-5.1 }}\n{}  - {{ name: web, type: http, url: '{}' }}",
        forwarding(port, lab.port()),
        web.url("/")
    );
    site.project.write("edit.js", TRANSFORM);
    site.project.write_channel("adt", &channel);
    let _engine = site.project.start();
    let pid = format!("PID|1||7||{NAME}^Pat||||||||||||||000-12-3456");
    let note = format!("NTE|1||left\u{202e}right{}end", "x".repeat(5000));
    let segments = [&pid, "OBX|1|NM|NA||140", "OBX|2|NM|K||4.1", &note];
    let mut sender = MllpClient::connect(port);
    sender.send(hl7("ORU^R01", "M1", &segments));
    sender.send(hl7("ORU^R01", "THROW", &[&pid]));
    site.project.wait_for_states(&["failed", "failed"]);

    let browser = site.signed_in_as("operator");
    let stays_text = |selector| {
        browser.sees_in(selector, NAME);
        let markup = browser.texts("body script, body img:not(.brand img)");
        assert!(markup.is_empty() && browser.run("window.ran").is_null());
    };
    browser.sees("2 messages failed");
    browser.press(&format!("/{NAME}"));
    stays_text(".finder");
    browser.press(ENTER);
    browser.sees("2 rows");
    browser.click("2");
    browser.sees("The transform failed");
    browser.never_shows(NAME);
    browser.click("Show content");
    stays_text(".quoted");

    browser.visit("/messages/1");
    browser.sees_in("h1", "Message 1");
    browser.click("Show content");
    stays_text(".quoted");
    stays_text(".panes > :last-child");
    browser.sees_in(".panes tr", "/dose 1.50");

    browser.click("Received");
    browser.sees_in(".fields tr", "PID Patient identification");
    browser.sees_in(".fields tr", "MSH-10 Message control ID M1");
    browser.sees_in(".fields tr", "OBX[2]-5 Observation value 4.1");
    browser.click("PID-5");
    browser.sees_in(".fields tr", "PID-5.2 Given name Pat");
    stays_text(".component");
    browser.sees_in(".fields tr", "left\\u202eright");
    browser.never_shows("xend");
    browser.click("Show 4,413 more characters");
    browser.sees("xend");
    browser.click("Raw");
    stays_text(".raw");

    browser.click("To lab");
    browser.click("8 changes");
    let changed = browser.texts(".whole.changed th");
    assert_eq!(changed, ["PID-5", "OBX-1"]);
    let removed = browser.texts(".whole.removed th");
    assert_eq!(removed, ["PID-19", "OBX-1", "OBX-2", "OBX-3", "OBX-5"]);
    assert_eq!(browser.texts(".whole.added"), ["ZPI-1 new"]);
    stays_text("ins");
    browser.click("Hide content");
    browser.never_shows(NAME);

    browser.click("Clear…");
    browser.confirm("Clear", NAME);
    browser.sees_in(".heading", "Cleared");
    browser.click("Audit trail");
    stays_text("q");

    // Even a script of the console's own could neither write markup nor reach another origin.
    assert_eq!(browser.errors(), [""; 0]);
    let write = "(() => { try { document.body.innerHTML = '<b>' } catch (e) { return e.name } })()";
    assert_eq!(browser.run(write), "TypeError");
    let elsewhere = format!("fetch('{}', {{ mode: 'no-cors' }})", web.url("/elsewhere"));
    assert_eq!(browser.run(&format!("{elsewhere}.catch(() => 0)")), 0);
    assert_eq!(web.requests().len(), 1);
    assert!(browser.errors().concat().contains("connect-src"));
}

#[test]
fn continued_lines_are_shown_in_the_segment_that_they_belong_to() {
    let (site, port, lab) = (Site::new(""), free_port(), MllpReceiver::accepting());
    site.project
        .write_channel("adt", &forwarding(port, lab.port()));
    let _engine = site.project.start();
    let pid = "PID|1||7||Sample||||||1 High St\r\nFlat 2||||||||000-12-3456";
    let segments = [pid, "NTE|1||first ", "ADD|second", "ZPID|odd"];
    MllpClient::connect(port).send(hl7("ORU^R01", "M1", &segments));
    site.project.wait_for_states(&["delivered"]);

    let browser = site.signed_in_as("operator");
    browser.visit("/messages/1");
    browser.click("Show content");
    browser.sees_in(".fields tr", "PID-19");
    browser.sees_in(".fields tr", "first second");
    browser.sees_in(".fields tr", "ZPID-1 odd");
}
