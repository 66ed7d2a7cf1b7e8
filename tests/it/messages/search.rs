//! `messages --where` and `pathways index`.

use serde_json::json;

use super::*;

const BY_MRN: &str = "index: { mrn: PID-3.1 }";

#[test]
fn encrypted_messages_are_found_by_any_repetition_of_an_indexed_value() {
    let mut feed = Feed::start(BY_MRN);
    let two_numbers = hl7("ADT^A08", "C", &["PID|1||X9^^^A~MRN70001^^^B"]);
    feed.send([
        admission("A", "MRN70001"),
        admission("B", "MRN70002"),
        two_numbers,
    ]);

    assert_eq!(feed.found("--where mrn=MRN70001"), [3, 1]);
    assert_eq!(feed.found("--where mrn=MRN70001 --channel adt"), [3, 1]);
    assert_eq!(feed.found("--where mrn=MRN70001 --where mrn=X9"), [3]);
    assert_eq!(feed.found("--where mrn=MRN70001 --limit 1 --before 3"), [1]);
    assert!(feed.found("--where mrn=MRN7000").is_empty());
    assert!(
        feed.found("--where mrn=MRN70001 --status failed")
            .is_empty()
    );
    feed.engine.stop();
    assert!(!stored_in_the_clear(&feed.project, "MRN7000"));
}

#[test]
fn control_id_and_type_are_always_indexed() {
    let feed = Feed::start("");
    feed.send([admission("A=1", "P1"), adt("B"), hl7("ORU^R01", "C", &[])]);
    assert_eq!(feed.found("--where controlId=A=1"), [1]);
    assert_eq!(feed.found("--where type=ADT"), [2, 1]);
    assert_eq!(feed.found("--where type=ADT^A08"), [2]);
}

#[test]
fn search_spans_the_buckets_of_the_index() {
    let feed = Feed::start(BY_MRN);
    feed.send([admission("A", "P7")]);
    feed.project.session().set_last_message_id(99_999);
    feed.send([admission("B", "P7"), admission("C", "P8")]);

    assert_eq!(feed.found("--where mrn=P7"), [100_000, 1]);
    assert_eq!(feed.found("--where mrn=P7 --since 1h"), [100_000, 1]);
    let first = feed.json("messages --where mrn=P7 --limit 1");
    assert_eq!(first["nextBefore"], 100_000);
}

#[test]
fn name_in_no_index_is_refused_and_not_answered_with_nothing() {
    let feed = Feed::start(BY_MRN);
    feed.send([admission("A", "P1")]);
    let refused = feed.run("messages --where ssn=000-12-3456").exits(2);
    refused.says("\"ssn\" is in no channel's index; search by controlId, mrn, type");
    feed.run("messages --where mrn").exits(2).says("NAME=VALUE");
    feed.run("messages --where mrn=").exits(2);
}

#[test]
fn index_added_or_changed_later_is_filled_in() {
    let feed = Feed::start("");
    feed.send([admission("A", "P1"), admission("B", "P2")]);
    feed.rewrite(BY_MRN);
    assert_eq!(feed.found("--where mrn=P1"), [1]);

    let filled = feed.run("index").succeeds();
    filled.says("channel adt: 2 messages examined, 2 updated");
    assert_eq!(feed.found("--where mrn=P1"), [1]);
    assert_eq!(feed.found("--where controlId=B"), [2]);
    assert_eq!(feed.json("index")["channels"][0]["updated"], 0);

    feed.rewrite("index: { mrn: PID-3.4 }");
    assert!(feed.found("--where mrn=P1").is_empty());
    feed.run("index --channel adt").succeeds();
    assert_eq!(feed.found("--where mrn=NORTH"), [2, 1]);
    assert!(feed.found("--where mrn=P1").is_empty());
    assert_eq!(feed.audited("index")[0]["outcome"], "finished");
    feed.run("index --channel oru").exits(4);
}

#[test]
fn stopped_index_run_goes_on_where_it_was() {
    let feed = Feed::start("    dryRun: true");
    feed.send((1..=210).map(|number| admission(&format!("M{number}"), "P1")));
    feed.rewrite(BY_MRN);
    let in_second_batch = "new.message_id = 5";
    (feed.project.session()).obstruct("INSERT", "search_terms", in_second_batch);
    feed.run("index").exits(1);
    assert_eq!(feed.found("--where mrn=P1 --limit 1000").len(), 210);

    feed.project.session().remove_obstacle();
    let expected = json!([
        { "channel": "adt", "resumed": true, "examined": 210, "updated": 210, "unreadable": 0 }
    ]);
    assert_eq!(feed.json("index")["channels"], expected);
    assert_eq!(feed.found("--where mrn=P1 --limit 1000").len(), 210);
}

#[test]
fn index_counts_messages_whose_content_is_gone() {
    let feed = Feed::start("storage: { content: dropAfterDelivery }");
    feed.send_adt(&["A"]);
    feed.wait_for(&["delivered"]);
    feed.rewrite(BY_MRN);
    feed.run("index")
        .succeeds()
        .says("1 without readable content");
}

#[test]
fn index_takes_terms_in_whatever_order_they_were_stored() {
    let feed = Feed::start(BY_MRN);
    feed.send([admission("A", "P1")]);
    let session = feed.project.session();
    let terms = session.blobs("SELECT terms FROM messages").remove(0);
    let reversed = Vec::from_iter(terms.rchunks(8)).concat();
    let reversed = session.literal(&reversed);
    session.execute(&format!("UPDATE messages SET terms = {reversed}"));

    feed.rewrite("index: { mrn: PID-3.1, name: PID-5.1 }");
    feed.run("index").succeeds();
    assert_eq!(feed.found("--where name=Sample --where mrn=P1"), [1]);
}

#[test]
fn search_by_time_finds_messages_that_arrived_while_the_clock_was_wrong() {
    let feed = Feed::start("");
    for (id, last) in [
        ("A", 50_000),
        ("B", 100_000),
        ("C", 150_000),
        ("D", 200_000),
    ] {
        feed.send_adt(&[id]);
        feed.project.session().set_last_message_id(last);
    }
    let set_back = "UPDATE messages SET received_at = 1577836800000 WHERE id IN (50001, 100001)";
    alter(&feed.project, set_back);

    assert_eq!(feed.found("--since 1h"), [150_001, 1]);
    assert_eq!(feed.found("--until 1h"), [100_001, 50_001]);
    assert_eq!(feed.found("--since 1h --where controlId=A"), [1]);
}

#[test]
fn search_finds_each_message_once_straight_after_its_acknowledgement_and_a_kill() {
    let mut feed = Feed::start(BY_MRN);
    feed.send((1..=150).map(|number| admission(&format!("M{number}"), "P1")));
    assert_eq!(feed.found("--where controlId=M150"), [150]);
    feed.send([admission("LAST", "P1")]);
    feed.engine.kill();

    let all = Vec::from_iter((1..=151).rev());
    for flags in ["", " --channel adt", " --since 1h"] {
        let search = |more: &str| feed.found(&format!("--where mrn=P1{flags} {more}"));
        assert_eq!(search("--limit 1000"), all);
        assert_eq!(search("--limit 30 --before 140"), all[12..42]);
        assert_eq!(search("--where controlId=LAST"), [151]);
    }
    assert!(feed.found("--where mrn=P1 --status failed").is_empty());
}
