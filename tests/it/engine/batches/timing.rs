//! When a batch goes, and for which day it is named.

use jiff::{Timestamp, ToSpan};

use super::*;

#[test]
fn full_batches_go_at_once_and_the_rest_waits_for_its_time() {
    let billing = Billing::new(&format!("{TO_FOLDER}, batch: {{ size: 2 }}"));
    let engine = billing.start();
    billing.send(&["A", "B", "C", "D", "E"]);
    billing.wait_for_states(&["delivered", "delivered", "delivered", "delivered", "queued"]);
    assert_eq!(billing.batches("out"), [["A", "B"], ["C", "D"]]);
    let listed = |batch| billing.json(&["messages", "--in-batch", batch])["messages"].clone();
    let ids =
        |list: Value| Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["id"].clone()));
    assert_eq!(ids(listed("2")), [4, 3]);
    assert!(ids(listed("9")).is_empty());

    billing.configure(
        &format!("{TO_FOLDER}, batch: {{ size: 2, every: 100ms }}"),
        "",
    );
    engine.reload();
    billing.wait_for_states(&["delivered"; 5]);
    assert_eq!(billing.batches("out")[2], ["E"]);
}

#[test]
fn a_schedule_sends_what_has_gathered() {
    let keys = format!("{TO_FOLDER}, batch: {{ schedule: {{ cron: '* * * * * *' }} }}");
    let billing = Billing::new(&keys);
    let _engine = billing.start();
    billing.send(&["A"]);
    billing.wait_for_states(&["delivered"]);
    assert_eq!(billing.batches("out"), [["A"]]);
}

#[test]
fn each_day_that_was_missed_gets_its_own_file_in_its_own_folder_and_an_empty_day_none() {
    let billing = Billing::new(&format!("{TO_FOLDER}, {ON_LEAP_DAYS}"));
    let mut engine = billing.start();
    billing.send(&["A", "B", "C", "D"]);
    billing.wait_until_gathered(&engine, 4);
    engine.stop();
    for (message, time) in [
        (1, "2025-03-07T00:00:00-06:00"),
        (2, "2025-03-07T23:59:59-06:00"),
        (3, "2025-03-09T00:00:00-06:00"),
        (4, "2025-03-09T23:59:59-05:00"),
    ] {
        let time = time.parse::<Timestamp>().unwrap().as_millisecond();
        let update =
            format!("UPDATE deliveries SET queued_at = {time} WHERE message_id = {message}");
        billing.session().execute(&update);
    }
    let server = PasswordServer::start(&billing, "secret");
    let keys = "directory: 'in/{batchDate}', fileName: 'charges-{batchDate}.hl7', \
                batch: { schedule: { cron: '0 0 * * *', timeZone: America/Chicago } }";
    billing.configure(&format!("{}, {keys}", sftp(&server, server.port)), "");
    let _engine = billing.start();
    billing.wait_for_states(&["delivered"; 4]);
    assert_eq!(billing.file_names("in/20250307"), ["charges-20250307.hl7"]);
    assert_eq!(billing.batches("in/20250307"), [["A", "B"]]);
    assert_eq!(billing.batches("in/20250309"), [["C", "D"]]);
    assert_eq!(fs::read_dir(billing.path("in")).unwrap().count(), 2);
}

#[test]
fn gathered_outputs_are_no_backlog_and_status_says_when_they_go() {
    let billing = Billing::new(&format!("{TO_FOLDER}, batch: {{ every: 2h }}"));
    let engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_until_gathered(&engine, 2);
    let queue = engine.destination("adt", "billing");
    assert!(queue["oldestPendingSeconds"].is_null());
    let due_at: Timestamp = queue["batch"]["dueAt"].as_str().unwrap().parse().unwrap();
    assert!(due_at > Timestamp::now() + 1.hour());
    assert_eq!(engine.health()["status"], "ok");
    (billing.run(&["status"])).says("adt/billing: 2 gathered for the next batch, which is due at");
}

#[test]
fn only_a_queue_without_batches_raises_an_alert_for_the_same_outputs() {
    let pager = HttpReceiver::accepting();
    let billing = Billing::new(TO_FOLDER);
    let url = pager.url("/");
    billing.write_settings(&format!(
        "alerts:
  recipients: [{{ name: pager, type: webhook, url: '{url}' }}]
  rules: [{{ queueDepth: 2 }}]"
    ));
    let down = format!(
        "  - {{ name: lab, type: mllp, address: '127.0.0.1:{}' }}",
        free_port()
    );
    billing.configure(&format!("{TO_FOLDER}, {ON_LEAP_DAYS}"), &down);
    let engine = billing.start();
    billing.send(&["A"]);
    billing.wait_until_gathered(&engine, 1);
    billing.send(&["B"]);
    assert!(pager.wait_for(1)[0].text().contains("adt/lab"));
    billing
        .run(&["alerts", "list"])
        .says("adt/lab")
        .never_says("billing");
}
