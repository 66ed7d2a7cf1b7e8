//! Repairing and erasing the outputs that wait for a batch, or are in one.

use std::sync::Mutex;
use std::sync::mpsc::channel;

use super::*;

const REPAIR: [&str; 5] = ["replay", "--channel", "adt", "--changed", "--yes"];
const ERASE: [&str; 7] = [
    "patient",
    "erase",
    "GONE77",
    "--undelivered",
    "--yes",
    "--reason",
    "asked",
];

impl Billing {
    /// Has the transform give message A the control id FIXED.
    fn fix_transform(&self) {
        let body = "if (m.get('MSH-10') === 'A') m.set('MSH-10', 'FIXED'); return m;";
        self.write("billing.js", format!("export default (m) => {{ {body} }};"));
    }

    fn send_one_to_erase(&self) {
        let messages = [("A", "P1"), ("B", "GONE77"), ("C", "P1")];
        self.send_messages(messages.map(|(id, patient)| admission(id, patient)));
    }
}

#[test]
fn an_output_that_is_repaired_a_day_late_goes_in_the_file_of_its_own_day() {
    let keys = "type: file, directory: out, fileName: '{batchDate}.hl7', \
                batch: { schedule: { cron: '0 0 * * *' } }";
    let billing = Billing::transforming("return message;", keys);
    let mut engine = billing.start();
    billing.control("pause");
    billing.send(&["A", "B"]);
    billing.wait_for_states(&["queued"; 2]);
    engine.stop();
    // At noon on 2 January 2025.
    (billing.session()).execute("UPDATE deliveries SET queued_at = 1735819200000");
    billing.fix_transform();
    billing.run(&REPAIR).succeeds();
    billing.control("resume");
    let _engine = billing.start();
    billing.wait_for_states(&["delivered"; 2]);
    assert_eq!(billing.file_names("out"), ["20250102.hl7"]);
    assert_eq!(billing.batches("out"), [["FIXED", "B"]]);
}

#[test]
fn a_closed_batch_is_made_anew_after_a_repair_and_an_erasure() {
    let keys = "type: file, directory: out/in, batch: { size: 3 }";
    let billing = Billing::transforming("return message;", keys);
    let _engine = billing.start();
    billing.write("out", "");
    billing.send_one_to_erase();
    billing.wait_for_states(&["retrying", "queued", "queued"]);
    billing.fix_transform();
    billing.run(&REPAIR).succeeds();
    billing.run(&ERASE).succeeds();
    fs::remove_file(billing.path("out")).unwrap();
    eventually_eq(|| billing.show(3)["state"].clone(), "delivered");
    assert_eq!(billing.batches("out/in"), [["FIXED", "C"]]);
    billing.run(&["doctor"]).succeeds();
}

#[test]
fn the_reply_to_a_batch_is_not_stored_for_a_message_that_was_erased_meanwhile() {
    let (answer, wait) = channel::<()>();
    let wait = Mutex::new(wait);
    let receiver = HttpReceiver::scripted(move |_, _| {
        let _ = wait.lock().unwrap().recv();
        Response::status(200)
    });
    let url = receiver.url("/");
    let billing = Billing::new(&format!("type: http, url: '{url}', batch: {{ size: 3 }}"));
    let _engine = billing.start();
    billing.send_one_to_erase();
    receiver.wait_for(1);
    billing.run(&ERASE).succeeds();
    drop(answer);
    eventually_eq(|| billing.show(3)["state"].clone(), "delivered");
    assert_eq!(billing.session().count("replies"), 2);
    billing.run(&["doctor"]).succeeds();
}
